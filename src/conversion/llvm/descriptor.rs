//! The struct that a ranked memref becomes: allocated pointer, aligned pointer, offset, sizes and strides.
//! An unranked one becomes its rank and a pointer to such a struct.

use super::{Index, Lowering};
use crate::conversion::llvm::BuildLlvm;
use crate::dialects::common::strided::Strided;
use crate::dialects::llvm::types;
use crate::ir::{DYNAMIC, MlirFault, OpKind, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::{GEPNoWrapFlags, LLVMOverflowFlags};
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

#[derive(Clone, Copy)]
pub struct Descriptor(pub ValueId);

/// The sizes and strides of a new memref with the identity layout, and its number of elements.
pub struct Extents {
    pub sizes: Vec<ValueId>,
    pub strides: Vec<ValueId>,
    pub count: ValueId,
}

const ALLOCATED: i64 = 0;
const ALIGNED: i64 = 1;
const OFFSET: i64 = 2;
const SIZES: i64 = 3;
const STRIDES: i64 = 4;

/// Reading.
impl Descriptor {
    pub fn allocated(self, rewriter: &mut Rewriter) -> ValueId {
        rewriter.llvm_extract(self.0, &[ALLOCATED])
    }

    pub fn aligned(self, rewriter: &mut Rewriter) -> ValueId {
        rewriter.llvm_extract(self.0, &[ALIGNED])
    }

    pub fn offset(self, rewriter: &mut Rewriter) -> ValueId {
        rewriter.llvm_extract(self.0, &[OFFSET])
    }

    pub fn size(self, rewriter: &mut Rewriter, dim: usize) -> ValueId {
        rewriter.llvm_extract(self.0, &[SIZES, dim as i64])
    }

    pub fn stride(self, rewriter: &mut Rewriter, dim: usize) -> ValueId {
        rewriter.llvm_extract(self.0, &[STRIDES, dim as i64])
    }

    /// The size of a dimension that is known only at run time. Arrays can be indexed so only in memory.
    pub fn size_at(self, rewriter: &mut Rewriter, cx: &Lowering, dim: ValueId) -> ValueId {
        let one = rewriter.llvm_index(cx.index, 1);
        let sizes = rewriter.llvm_extract(self.0, &[SIZES]);
        let spilled = rewriter.llvm_alloca(rewriter.ty(sizes), one);
        rewriter.llvm_store(sizes, spilled);
        let address = rewriter.llvm_gep(spilled, rewriter.ty(sizes), &[Index::Constant(0), Index::Value(dim)]);
        rewriter.llvm_load(cx.index, address)
    }

    /// The values of [`Lowering::descriptor_fields`], for a ranked or unranked memref.
    pub fn unpack(self, rewriter: &mut Rewriter, memref: Type) -> Vec<ValueId> {
        let scalars = if memref.is_unranked_memref() { 2 } else { 3 };
        let mut fields: Vec<_> = (0..scalars).map(|field| rewriter.llvm_extract(self.0, &[field])).collect();
        fields.extend((0..memref.rank()).map(|dim| self.size(rewriter, dim)));
        fields.extend((0..memref.rank()).map(|dim| self.stride(rewriter, dim)));
        fields
    }

    /// The address of the first element.
    pub fn buffer(self, rewriter: &mut Rewriter, cx: &Lowering, memref: Type) -> Option<ValueId> {
        let (offset, element) = (memref.strides_and_offset()?.1, cx.element_type(memref)?);
        let aligned = self.aligned(rewriter);
        let offset = match offset {
            0 => return Some(aligned),
            DYNAMIC => self.offset(rewriter),
            offset => rewriter.llvm_index(cx.index, offset),
        };
        Some(rewriter.llvm_gep(aligned, element, &[Index::Value(offset)]))
    }

    /// The address of an element. With `in_bounds`, the arithmetic says that it does not wrap.
    pub fn element(
        self,
        rewriter: &mut Rewriter,
        cx: &Lowering,
        memref: Type,
        indices: &[ValueId],
        in_bounds: bool,
    ) -> Option<ValueId> {
        let (strides, element) = (memref.strides_and_offset()?.0, cx.element_type(memref)?);
        let base = self.buffer(rewriter, cx, memref)?;
        let trusts_dynamic = memref.layout().is_none() || rewriter.ir.settings.keeps(MlirFault::Strides);
        let is_forward = strides.iter().all(|&stride| stride >= 0 || (stride == DYNAMIC && trusts_dynamic));
        let (flags, address_flags) = match (in_bounds, is_forward) {
            (false, _) => (LLVMOverflowFlags::NONE, GEPNoWrapFlags::NONE),
            (true, false) => (LLVMOverflowFlags::NSW, GEPNoWrapFlags::INBOUNDS),
            (true, true) => {
                (LLVMOverflowFlags::NSW | LLVMOverflowFlags::NUW, GEPNoWrapFlags::INBOUNDS | GEPNoWrapFlags::NUW)
            }
        };
        let combine = |rewriter: &mut Rewriter, kind: OpKind, operands: [ValueId; 2]| {
            rewriter.emit(rewriter.build(kind).operands(&operands).with(field::overflowFlags, flags))
        };
        let mut sum = None;
        for (dim, (&index, stride)) in indices.iter().zip(strides).enumerate() {
            let stride = match stride {
                1 => None,
                DYNAMIC => Some(self.stride(rewriter, dim)),
                stride => Some(rewriter.llvm_index(cx.index, stride)),
            };
            let term = stride.map_or(index, |stride| combine(rewriter, llvm::MUL, [index, stride]));
            sum = Some(sum.map_or(term, |sum| combine(rewriter, llvm::ADD, [sum, term])));
        }
        let Some(sum) = sum else { return Some(base) };
        let state = rewriter.llvm_gep_state(base, element, &[Index::Value(sum)]);
        Some(rewriter.emit(state.with(field::noWrapFlags, address_flags)))
    }
}

/// Building.
impl Descriptor {
    pub fn poison(rewriter: &mut Rewriter, cx: &Lowering, memref: Type) -> Option<Descriptor> {
        Some(Descriptor(rewriter.llvm_poison(cx.convert(memref)?)))
    }

    fn set(&mut self, rewriter: &mut Rewriter, position: &[i64], value: ValueId) {
        self.0 = rewriter.llvm_insert(self.0, value, position);
    }

    pub fn set_allocated(&mut self, rewriter: &mut Rewriter, pointer: ValueId) {
        self.set(rewriter, &[ALLOCATED], pointer);
    }

    pub fn set_aligned(&mut self, rewriter: &mut Rewriter, pointer: ValueId) {
        self.set(rewriter, &[ALIGNED], pointer);
    }

    pub fn set_offset(&mut self, rewriter: &mut Rewriter, offset: ValueId) {
        self.set(rewriter, &[OFFSET], offset);
    }

    pub fn set_size(&mut self, rewriter: &mut Rewriter, dim: usize, size: ValueId) {
        self.set(rewriter, &[SIZES, dim as i64], size);
    }

    pub fn set_stride(&mut self, rewriter: &mut Rewriter, dim: usize, stride: ValueId) {
        self.set(rewriter, &[STRIDES, dim as i64], stride);
    }

    /// The two pointers and a constant offset.
    fn start(
        rewriter: &mut Rewriter,
        cx: &Lowering,
        memref: Type,
        pointers: [ValueId; 2],
        offset: i64,
    ) -> Option<Self> {
        let mut descriptor = Descriptor(rewriter.llvm_aggregate(cx.convert(memref)?, &pointers));
        let offset = rewriter.llvm_index(cx.index, offset);
        descriptor.set_offset(rewriter, offset);
        Some(descriptor)
    }

    /// For a memref whose shape, strides and offset are all static.
    pub fn of_static(
        rewriter: &mut Rewriter,
        cx: &Lowering,
        memref: Type,
        allocated: ValueId,
        aligned: ValueId,
    ) -> Option<Descriptor> {
        let (strides, offset) = memref.strides_and_offset()?;
        let mut descriptor = Descriptor::start(rewriter, cx, memref, [allocated, aligned], offset)?;
        for (dim, (&size, stride)) in memref.dims().iter().zip(strides).enumerate() {
            for (array, number) in [(SIZES, size), (STRIDES, stride)] {
                let value = rewriter.llvm_index(cx.index, number);
                descriptor.set(rewriter, &[array, dim as i64], value);
            }
        }
        Some(descriptor)
    }

    /// For newly allocated memory.
    pub fn of_extents(
        rewriter: &mut Rewriter,
        cx: &Lowering,
        memref: Type,
        [allocated, aligned]: [ValueId; 2],
        extents: &Extents,
    ) -> Option<Descriptor> {
        let mut descriptor = Descriptor::start(rewriter, cx, memref, [allocated, aligned], 0)?;
        extents.sizes.iter().enumerate().for_each(|(dim, &size)| descriptor.set_size(rewriter, dim, size));
        extents.strides.iter().enumerate().for_each(|(dim, &stride)| descriptor.set_stride(rewriter, dim, stride));
        Some(descriptor)
    }

    /// The inverse of [`Descriptor::unpack`].
    pub fn pack(rewriter: &mut Rewriter, cx: &Lowering, memref: Type, fields: &[ValueId]) -> Option<ValueId> {
        let (scalars, arrays) = fields.split_at(fields.len() - 2 * memref.rank());
        let mut descriptor = Descriptor(rewriter.llvm_aggregate(cx.convert(memref)?, scalars));
        for dim in 0..memref.rank() {
            descriptor.set_size(rewriter, dim, arrays[dim]);
            descriptor.set_stride(rewriter, dim, arrays[memref.rank() + dim]);
        }
        Some(descriptor.0)
    }
}

impl Extents {
    /// `dynamic` has a value for each `?` of the shape.
    pub fn new(rewriter: &mut Rewriter, cx: &Lowering, shape: &[i64], dynamic: &[ValueId]) -> Option<Extents> {
        let mut dynamic = dynamic.iter().copied();
        let size = |&dim: &i64| if dim == DYNAMIC { dynamic.next() } else { Some(rewriter.llvm_index(cx.index, dim)) };
        let sizes: Vec<_> = shape.iter().map(size).collect::<Option<_>>()?;
        let (mut known, mut count) = (Some(1i64), rewriter.llvm_index(cx.index, 1));
        let mut strides = sizes.clone();
        for (dim, &extent) in shape.iter().enumerate().rev() {
            strides[dim] = count;
            let is_first = known == Some(1);
            known = known.filter(|_| extent != DYNAMIC).map(|product| product.wrapping_mul(extent));
            known = known.filter(|&product| product != DYNAMIC);
            count = match known {
                _ if is_first => sizes[dim],
                Some(product) => rewriter.llvm_index(cx.index, product),
                None => rewriter.apply(llvm::MUL, &[count, sizes[dim]]),
            };
        }
        Some(Extents { sizes, strides, count })
    }
}

impl Lowering {
    /// The bytes that some values of an llvm type take, as the address of the one after them in an array at null.
    pub fn size_in_bytes(&self, rewriter: &mut Rewriter, element: Type, count: Index) -> ValueId {
        let null = rewriter.llvm_zero(types::ptr(0));
        let end = rewriter.llvm_gep(null, element, &[count]);
        rewriter.apply_as(llvm::PTRTOINT, &[end], self.index)
    }
}
