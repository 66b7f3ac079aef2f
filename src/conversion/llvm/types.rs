//! The llvm type that stands for each builtin type.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{Descriptor, PatternOptions};
use crate::conversion::llvm::BuildLlvm;
use crate::conversion::runtime::Program;
use crate::dialects::common::strided::Strided;
use crate::dialects::dlti::layout::DataLayout;
use crate::dialects::llvm::types as llvm;
use crate::ir::{Attr, DYNAMIC, Op, Type, TypeKind, ValueId};
use crate::rewrite::{Rewriter, TypeConverter};
use crate::spec::prelude::*;
use crate::spec::types;
use crate::verify::SymbolTables;

/// The type converter and the options of one conversion.
pub struct Lowering {
    /// The integer type that `index` becomes.
    pub index: Type,
    pub layout: DataLayout,
    pub options: PatternOptions,
    /// The number of a memory space that is not an integer.
    pub address_spaces: fn(Attr) -> Option<u32>,
    /// Converts the types of other dialects. It is asked first.
    pub other_types: fn(&Lowering, Type) -> Option<Type>,
    /// For symbols that were there before the conversion began.
    pub symbols: RefCell<SymbolTables>,
    /// What `gpu-to-llvm` must know of the whole program.
    pub program: Program,
    /// How many globals of text have needed a number in their name.
    pub(super) texts: Cell<usize>,
    converted: RefCell<FxHashMap<Type, Option<Type>>>,
}

impl Lowering {
    /// An index width of 0 takes the one of the data layout at the op.
    pub fn new(op: Op, index_bits: i64) -> Lowering {
        let layout = DataLayout::at(op);
        let bits = u32::try_from(index_bits).ok().filter(|&bits| bits > 0).unwrap_or_else(|| layout.index_bits());
        let (index, (options, symbols, texts, converted)) =
            (Type::int(bits.min(Type::MAX_INTEGER_WIDTH)), Default::default());
        Lowering {
            index,
            layout,
            program: Program::default(),
            options,
            address_spaces: |_| None,
            other_types: |_, _| None,
            symbols,
            texts,
            converted,
        }
    }

    /// For the passes that ignore the data layout: an index width of 0 stands for 64.
    pub fn without_layout(op: Op, index_bits: i64) -> Lowering {
        Lowering::new(op, if index_bits == 0 { 64 } else { index_bits })
    }

    pub fn convert(&self, ty: Type) -> Option<Type> {
        let known = self.converted.borrow().get(&ty).copied();
        known.unwrap_or_else(|| {
            let converted = (self.other_types)(self, ty).or_else(|| self.convert_builtin(ty));
            self.converted.borrow_mut().insert(ty, converted);
            converted
        })
    }

    pub fn convert_all(&self, types: impl IntoIterator<Item = Type>) -> Option<Vec<Type>> {
        types.into_iter().map(|ty| self.convert(ty)).collect()
    }

    /// The converted type of an op's first result.
    pub fn result_type(&self, op: Op) -> Option<Type> {
        self.convert(op.results().first()?.ty())
    }

    fn convert_builtin(&self, ty: Type) -> Option<Type> {
        if llvm::is_compatible(ty) {
            return Some(ty);
        }
        match ty.kind() {
            TypeKind::Index => Some(self.index),
            TypeKind::Integer(width, _) => Some(Type::int(width)),
            TypeKind::Float(kind) => (kind.width() <= 8).then(|| Type::int(kind.width())),
            TypeKind::Complex(part) => Some(llvm::structure(&[self.convert(part)?; 2])),
            TypeKind::Function { .. } => Some(llvm::ptr(0)),
            TypeKind::Vector { shape, scalable, element } => self.convert_vector(shape, scalable, element),
            TypeKind::MemRef { .. } => {
                let fields = self.descriptor_fields(ty)?;
                let arrays = [llvm::array(self.index, ty.rank() as u64); 2];
                Some(llvm::structure(&[&fields[..3], if ty.rank() == 0 { &[] } else { &arrays }].concat()))
            }
            TypeKind::UnrankedMemRef { .. } => Some(llvm::structure(&self.descriptor_fields(ty)?)),
            _ => self.convert_container(ty),
        }
    }

    /// Only the last dimension stays a vector.
    fn convert_vector(&self, shape: &[i64], scalable: &[bool], element: Type) -> Option<Type> {
        let element = self.convert(element)?;
        let Some((&last, outer)) = shape.split_last() else { return Some(Type::vector(&[1], element)) };
        let (outer_scalable, last_scalable) = scalable.split_at(outer.len());
        let row = Type::scalable_vector(&[last], last_scalable, element);
        (!outer_scalable.contains(&true)).then(|| outer.iter().rfold(row, |inner, &dim| llvm::array(inner, dim as u64)))
    }

    /// An llvm type that holds types of other dialects.
    fn convert_container(&self, ty: Type) -> Option<Type> {
        if let Some((element, length)) = llvm::as_array(ty) {
            return Some(llvm::array(self.convert(element)?, length));
        }
        if let Some(function) = llvm::as_function(ty) {
            let params = self.convert_all(function.params.iter().copied())?;
            return Some(llvm::function(self.convert(function.result)?, &params, function.variadic));
        }
        let structure = llvm::as_struct(ty)?;
        let body = self.convert_all(structure.body?.iter().copied())?;
        let name = structure.name.map(|name| crate::ir::Name::new([b"_Converted.", name.bytes()].concat()));
        Some(Type::dialect(types::llvm::STRUCT, &llvm::Struct { name, body: Some(&body), ..structure }.params()))
    }

    pub fn address_space(&self, memref: Type) -> Option<u32> {
        let Some(space) = memref.memory_space() else { return Some(0) };
        let named = || space.as_dialect().filter(|_| space.has_trait("numbered_space"))?.1.first()?.int();
        space.as_i64().or_else(named).map_or_else(|| (self.address_spaces)(space), |number| u32::try_from(number).ok())
    }

    /// The type of a pointer to a memref's elements.
    pub fn pointer_type(&self, memref: Type) -> Option<Type> {
        self.address_space(memref).map(llvm::ptr)
    }

    /// The converted element type of a memref or vector.
    pub fn element_type(&self, shaped: Type) -> Option<Type> {
        self.convert(shaped.element_or_self())
    }

    /// A memref's descriptor, with its arrays spread out.
    pub fn descriptor_fields(&self, memref: Type) -> Option<Vec<Type>> {
        self.element_type(memref)?;
        if memref.is_unranked_memref() {
            return Some(vec![self.index, llvm::ptr(0)]);
        }
        memref.strides_and_offset()?;
        Some([vec![self.pointer_type(memref)?; 2], vec![self.index; 1 + 2 * memref.rank()]].concat())
    }

    /// The one pointer that can stand for a memref whose shape, strides and offset are all static.
    pub fn bare_pointer(&self, memref: Type) -> Option<Type> {
        let (strides, offset) = memref.strides_and_offset()?;
        self.element_type(memref)?;
        let is_static = memref.has_static_shape() && offset != DYNAMIC && !strides.contains(&DYNAMIC);
        self.pointer_type(memref).filter(|_| is_static)
    }

    /// A descriptor, from a bare pointer or from its fields.
    fn rebuild_descriptor(&self, rewriter: &mut Rewriter, memref: Type, inputs: &[ValueId]) -> Option<ValueId> {
        let types = rewriter.ir.values(inputs).type_list();
        match *inputs {
            [pointer] if self.bare_pointer(memref).is_some() && llvm::is_ptr(types[0]) => {
                Descriptor::of_static(rewriter, self, memref, pointer, pointer).map(|descriptor| descriptor.0)
            }
            _ if self.descriptor_fields(memref)?[..] == types[..] => Descriptor::pack(rewriter, self, memref, inputs),
            _ => None,
        }
    }
}

impl TypeConverter for Lowering {
    fn convert(&self, ty: Type) -> Option<Type> {
        Lowering::convert(self, ty)
    }

    fn materialize(&self, rewriter: &mut Rewriter, inputs: &[ValueId], ty: Type, original: Type) -> Option<ValueId> {
        if inputs.len() > 1 && original.is(types::amdgpu::TDM_DESCRIPTOR) && llvm::members(ty).is_some() {
            return Some(rewriter.llvm_aggregate(ty, inputs));
        }
        let memref = Some(original).filter(|ty| ty.is_memref() || ty.is_unranked_memref())?;
        let descriptor = self.rebuild_descriptor(rewriter, memref, inputs)?;
        Some(if rewriter.ty(descriptor) == ty { descriptor } else { rewriter.unrealized_cast(descriptor, ty) })
    }
}
