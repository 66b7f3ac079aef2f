//! What an op's `to_buffers` hook works with: the buffer of each tensor, its type, and new allocations.
//!
//! While ops are rewritten one by one, a `to_tensor` stands for each result that has a buffer already, and a
//! `to_buffer` for each operand that has none yet. The pass removes the pairs at the end.

use rustc_hash::FxHashMap;

use super::sizes;
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::verify_views::can_cast;
use crate::dialects::tensor::shapes::encoding;
use crate::ir::{Attr, DYNAMIC, Diagnostic, Loc, MlirFault, Name, OpId, OpState, Place, Result, Type, Value, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::{bufferization, memref};
use crate::spec::prelude::*;
use crate::syntax::well_formed;

/// The memory space of a buffer about which nothing else is known.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Spaces {
    #[default]
    Zero,
    Encoding,
    /// There is none: such a buffer is an error.
    Inferred,
}

/// The constant globals of one module.
#[derive(Default)]
pub struct Globals {
    /// By initial value and type.
    pub names: FxHashMap<(Attr, Type), Name>,
    pub next_suffix: usize,
}

#[derive(Default)]
pub struct Buffers {
    /// Of allocations and globals; 0 for none.
    pub alignment: i64,
    pub spaces: Spaces,
    /// A buffer that comes from an unknown op is taken to have the identity layout.
    pub unknown_is_contiguous: bool,
    /// The types of the buffers that tensors will get.
    pub types: FxHashMap<ValueId, Type>,
    /// For a new tensor, the one in whose memory space it belongs.
    pub placed_like: FxHashMap<ValueId, ValueId>,
    pub globals: FxHashMap<OpId, Globals>,
}

/// The memref with the shape and elements of `like`, and the identity layout.
pub fn contiguous(like: Type, space: Option<Attr>) -> Type {
    with_layout(like, None, space)
}

/// The same with any offset and strides.
pub fn any_strides(like: Type, space: Option<Attr>) -> Type {
    with_layout(like, Some(Attr::strided(DYNAMIC, &vec![DYNAMIC; like.rank()])), space)
}

pub fn with_layout(like: Type, layout: Option<Attr>, space: Option<Attr>) -> Type {
    match like.shape() {
        Some(shape) => Type::memref(shape, like.element_or_self(), layout, space),
        None => Type::unranked_memref(like.element_or_self(), space),
    }
}

/// The first place at which a value can be used.
pub fn place_after(value: Value) -> Option<Place> {
    value.defining_op().map(|op| Place::After(op.id)).or_else(|| Some(Place::Start(value.argument_of()?.id)))
}

pub fn copy(rewriter: &mut Rewriter, from: ValueId, to: ValueId) {
    rewriter.create(rewriter.build(memref::COPY).operands(&[from, to]));
}

/// The buffer itself if it has the type already.
pub fn cast(rewriter: &mut Rewriter, buffer: ValueId, ty: Type) -> ValueId {
    if rewriter.ty(buffer) == ty { buffer } else { rewriter.apply_as(memref::CAST, &[buffer], ty) }
}

pub fn to_tensor(rewriter: &mut Rewriter, buffer: ValueId, ty: Type) -> ValueId {
    rewriter.emit(OpState::new(bufferization::TO_TENSOR, rewriter.value(buffer).loc()).operand(buffer).result(ty))
}

/// Replaces an op's results; a buffer takes the place of each tensor.
pub fn replace(rewriter: &mut Rewriter, op: OpId, values: &[ValueId]) -> Result {
    let mut values = values.to_vec();
    for (value, ty) in values.iter_mut().zip(rewriter.op(op).results().type_list()).filter(|(_, ty)| ty.is_tensor()) {
        *value = rewriter.at(Place::After(op), |rewriter| to_tensor(rewriter, *value, ty));
    }
    rewriter.replace(op, &values);
    Ok(())
}

/// Whether a cast promises nothing about the layout that the source leaves open.
fn surely_fits(from: Type, to: Type, trusts_sizes: bool) -> bool {
    let Some(((strides, offset), (wanted, start))) = from.strides_and_offset().zip(to.strides_and_offset()) else {
        return false;
    };
    // The identity layout also promises that a dynamic stride is the product of the sizes after it.
    let may_have_gaps = to.layout().is_none() && from.layout().is_some() && wanted.contains(&DYNAMIC);
    let mut pairs = strides.into_iter().zip(wanted).chain([(offset, start)]);
    (trusts_sizes || !may_have_gaps) && pairs.all(|(from, to)| from != DYNAMIC || to == DYNAMIC)
}

impl Buffers {
    pub fn alignment_attr(&self) -> Option<Attr> {
        (self.alignment != 0).then(|| Attr::i64(self.alignment))
    }

    /// The memory space for a tensor's buffer where nothing else decides it.
    pub fn default_space(&self, tensor: Type, loc: Loc) -> Result<Option<Attr>> {
        match self.spaces {
            Spaces::Zero => Ok(None),
            Spaces::Encoding if tensor.shape().is_some() => Ok(encoding(tensor)),
            _ => Err(Diagnostic::error(loc, "could not infer memory space")),
        }
    }

    /// The type of a tensor's buffer.
    pub fn type_of(&self, tensor: Value) -> Result<Type> {
        if let Some(buffer) = tensor.defined_by(bufferization::TO_TENSOR) {
            return Ok(buffer.operand(0).ty());
        }
        let unknown = if self.unknown_is_contiguous { contiguous } else { any_strides };
        let ty = match self.types.get(&tensor.id) {
            Some(&ty) => ty,
            None => unknown(tensor.ty(), self.default_space(tensor.ty(), tensor.loc())?),
        };
        expect_storable(ty, tensor.loc())
    }

    /// The buffer of a tensor; any other value stands for itself.
    pub fn get(&self, rewriter: &mut Rewriter, value: ValueId) -> Result<ValueId> {
        let view = rewriter.value(value);
        if let Some(wrapper) = view.defined_by(bufferization::TO_TENSOR) {
            return Ok(wrapper.operand(0).id);
        }
        let Some(place) = place_after(view).filter(|_| view.ty().is_tensor()) else { return Ok(value) };
        let state = OpState::new(bufferization::TO_BUFFER, view.loc()).operand(value).result(self.type_of(view)?);
        Ok(rewriter.at(place, |rewriter| rewriter.emit(state)))
    }

    pub fn operand(&self, rewriter: &mut Rewriter, op: OpId, position: usize) -> Result<ValueId> {
        self.get(rewriter, rewriter.op(op).operand(position).id)
    }

    pub fn operands(&self, rewriter: &mut Rewriter, op: OpId) -> Result<Vec<ValueId>> {
        (0..rewriter.op(op).operands().len()).map(|position| self.operand(rewriter, op, position)).collect()
    }

    pub fn allocate(&self, rewriter: &mut Rewriter, ty: Type, sizes: &[ValueId]) -> ValueId {
        let state = rewriter.build(memref::ALLOC).group(sizes).group(&[]).result(ty);
        rewriter.emit(state.attr(field::alignment, self.alignment_attr()))
    }

    /// A tensor of the same shape that gets a buffer of its own, with the same contents or with none.
    pub fn new_tensor(&mut self, rewriter: &mut Rewriter, like: ValueId, keeps_contents: bool) -> Result<ValueId> {
        let ty = rewriter.ty(like);
        if ty.shape().is_none() {
            return Err(Diagnostic::error(rewriter.loc, "copying of unranked tensors is not implemented"));
        }
        let sizes = if keeps_contents { Vec::new() } else { sizes::of(rewriter, like) };
        let state = rewriter.build(bufferization::ALLOC_TENSOR).group(&sizes);
        let tensor = rewriter.emit(state.optional(keeps_contents.then_some(like)).result(ty));
        self.placed_like.insert(tensor, like);
        Ok(tensor)
    }

    /// The buffer under another type: a cast where that is sure to hold, and otherwise a copy. `None` where neither
    /// can be made.
    pub fn convert(&self, rewriter: &mut Rewriter, buffer: ValueId, to: Type) -> Option<ValueId> {
        let from = rewriter.ty(buffer);
        let trusts_sizes = rewriter.ir.settings.keeps(MlirFault::WholeBuffers);
        if from == to || (can_cast(from, to) && (!to.is_memref() || surely_fits(from, to, trusts_sizes))) {
            return Some(cast(rewriter, buffer, to));
        }
        // An allocation would need a value for each symbol of the layout.
        let has_symbols = to.layout().is_some() && to.layout_map().symbols > 0;
        let allocated = if has_symbols { contiguous(to, to.memory_space()) } else { to };
        if !from.is_memref() || !to.is_memref() || (has_symbols && !surely_fits(allocated, to, false)) {
            return None;
        }
        can_cast(allocated, to).then_some(())?;
        let sizes = sizes::queried(rewriter, buffer, to);
        let new = self.allocate(rewriter, allocated, &sizes);
        copy(rewriter, buffer, new);
        Some(cast(rewriter, new, to))
    }
}

/// The type itself, if a memref can hold such elements in such a memory space.
pub fn expect_storable(buffer: Type, loc: Loc) -> Result<Type> {
    let element = buffer.element_or_self();
    well_formed::memref_element(element)
        .map_err(|_| Diagnostic::error(loc, format!("a buffer cannot hold elements of type '{element}'")))?;
    Ok(buffer)
}
