//! Patterns that move what is known of sizes into the operands of linalg ops.

use crate::dialects::linalg::build::{Nest, loop_sizes, remake};
use crate::dialects::linalg::{Structured, is_on_tensors, shape_of};
use crate::dialects::tensor::casts::{cast_to, precise_source};
use crate::dialects::tensor::shapes::reshaped;
use crate::dialects::tensor::verify::refines;
use crate::ir::{Op, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::tensor::CAST;
use crate::verify::compatible_shape;

/// Replaces an op with a new one, whose results are cast to the old types.
pub fn replace_through_casts(rewriter: &mut Rewriter, old: OpId, new: OpId) -> Matched {
    let pairs = rewriter.op(new).results().id_list().into_iter().zip(rewriter.op(old).results().type_list());
    let results: Vec<_> = pairs.map(|(result, ty)| cast_to(rewriter, result, ty)).collect();
    rewriter.replace(old, &results)
}

/// Whether the op could have operands of these types. Casts may hide sizes that contradict each other.
fn admits(op: Op, types: &[Type]) -> bool {
    let Some(op) = Structured::of(op) else { return compatible_shape(types[0], types[1]) };
    loop_sizes(op.iterators().len(), op.maps().into_iter().zip(types.iter().map(|&ty| shape_of(ty)))).is_some()
}

/// Reads the sources of casts that forget sizes.
pub fn skip_casts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    op.operands().find_map(precise_source)?;
    let operands: Vec<_> = op.operands().map(|operand| precise_source(operand).unwrap_or(operand).id).collect();
    admits(op, &op.ir.values(&operands).type_list()).then_some(())?;
    let new = remake(rewriter, id, &operands);
    replace_through_casts(rewriter, id, new)
}

/// A cast that states sizes moves to the init. One in another block may not run, and so proves nothing.
pub fn absorb_cast_of_result(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let cast = rewriter.op(id);
    let (result, ty) = (cast.operand(0), cast.result(0).ty());
    let op = Structured::of(result.defining_op()?).filter(|op| op.0.block() == cast.block())?;
    let (position, place, old) = (result.position(), op.inputs().len() + result.position(), op.0.id);
    let (mut operands, mut types) = (op.0.operands().id_list(), op.0.operands().type_list());
    types[place] = ty;
    (refines(ty, result.ty()) && admits(op.0, &types)).then_some(())?;
    rewriter.go_to(old);
    operands[place] = rewriter.apply_as(CAST, &[operands[place]], ty);
    let new = remake(rewriter, old, &operands);
    replace_through_casts(rewriter, old, new);
    rewriter.replace(id, &[rewriter.op(new).result(position).id])
}

/// A size that one operand states for a loop holds for all.
pub fn share_sizes(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let is_open = |ty: Type| ty.is_tensor() && !ty.has_static_shape();
    let nest = (op.operands().types().any(is_open) && is_on_tensors(op)).then(|| Nest::of(op))?;
    nest.accesses().all(|access| access.map.is_projected_permutation(false)).then_some(())?;
    let shapes = nest.accesses().map(|access| (access.map, shape_of(rewriter.ty(access.value))));
    let sizes = loop_sizes(nest.loops.len(), shapes)?;
    let types = nest.accesses().zip(op.operands().types()).map(|(access, ty)| {
        let shape: Vec<_> = access.map.results.iter().filter_map(|dim| Some(sizes[dim.as_dim()?])).collect();
        if shape == shape_of(ty) { ty } else { reshaped(ty, &shape) }
    });
    let types = Some(types.collect::<Vec<_>>()).filter(|types| types[..] != op.operands().type_list()[..])?;
    let operands: Vec<ValueId> = nest.accesses().zip(types).map(|(it, ty)| cast_to(rewriter, it.value, ty)).collect();
    let new = remake(rewriter, id, &operands);
    replace_through_casts(rewriter, id, new)
}
