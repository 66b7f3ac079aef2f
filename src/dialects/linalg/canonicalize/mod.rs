//! Canonicalization patterns of the linalg ops. The rows for one op are tried in MLIR's order.

mod casts;
mod fills;
mod relayouts;

use super::build::{named, replace_with_op};
use super::{Structured, is_on_buffers, is_on_tensors};
use crate::dialects::tensor::build::BuildTensor;
use crate::dialects::tensor::casts::cast_to;
use crate::dialects::tensor::verify::can_cast;
use crate::ir::{Attr, OpId, OpState, ValueId};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::ops::linalg::{BROADCAST, COPY, GENERIC, PACK, SOFTMAX, TRANSPOSE, UNPACK};
use crate::spec::ops::tensor;
use crate::spec::prelude::*;
use crate::spec::{OpDef, field};

pub fn is_structured(def: &OpDef) -> bool {
    def.dialect == "linalg" && def.data("structured").is_some()
}

/// Those that belong to no single op.
pub static OF_DIALECT: &[Pattern] = &[
    Pattern::when(is_structured, erase_empty),
    Pattern::on(&[tensor::CAST], casts::absorb_cast_of_result),
    Pattern::on(&[PACK, UNPACK], relayouts::skip_casts),
    Pattern::when(is_structured, casts::share_sizes),
];

pub static OF_FILLS: &[Pattern] = &[
    Pattern::on(&[tensor::CONCAT], fills::concat),
    Pattern::on(&[COPY, TRANSPOSE, PACK], fills::fill_directly),
    Pattern::on(&[COPY], fills::skip_overwritten_fill),
    Pattern::on(&[tensor::EXTRACT], fills::extract),
    Pattern::on(&[tensor::PAD], fills::pad),
    Pattern::on(&[tensor::COLLAPSE_SHAPE, tensor::EXPAND_SHAPE], fills::regroup),
    Pattern::on(&[tensor::INSERT_SLICE], fills::insert_without_padding),
];

/// They come before [`OF_FILLS`].
pub static PATTERNS: &[Pattern] = &[
    Pattern::when(is_structured, casts::skip_casts),
    Pattern::on(&[SOFTMAX], casts::skip_casts),
    Pattern::on(&[GENERIC, BROADCAST], erase_identity),
    Pattern::on(&[COPY], erase_self_copy),
    Pattern::on(&[TRANSPOSE], merge_transposes),
    Pattern::on(&[TRANSPOSE], transpose_before_broadcast),
    Pattern::on(&[BROADCAST], merge_broadcasts),
];

/// They come after [`OF_FILLS`].
pub static OF_RELAYOUTS: &[Pattern] = &[
    Pattern::on(&[PACK, UNPACK], relayouts::cancel_relayouts),
    Pattern::on(&[PACK], relayouts::drop_unused_padding),
    Pattern::on(&[UNPACK], relayouts::skip_overwritten_dest),
    Pattern::on(&[UNPACK], relayouts::absorb_slice),
    Pattern::on(&[PACK, UNPACK], relayouts::share_sizes),
];

/// Replaces an op with a named one that has one input.
fn replace_with_named(rewriter: &mut Rewriter, id: OpId, state: OpState, input: ValueId, init: ValueId) -> Matched {
    let new = named(rewriter, state, input, init)?;
    replace_with_op(rewriter, id, new)
}

/// An op on a memref without elements runs no iteration.
fn erase_empty(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let is_empty = rewriter.op(id).operands().types().any(|ty| ty.is_memref() && ty.dims().contains(&0));
    is_empty.then(|| rewriter.erase(id))?
}

/// An op that yields its operands' elements, each to the place where it was.
fn erase_identity(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let block = Structured(op).body()?;
    let terminator = block.first_op().filter(|first| first.next().is_none())?;
    let maps = Structured(op).maps();
    if !maps.iter().all(|map| *map == maps[0] && map.is_permutation()) {
        return None;
    }
    let sources = terminator
        .operands()
        .map(|element| (element.argument_of() == Some(block)).then(|| op.operand(element.position())));
    let sources = sources.collect::<Option<Vec<_>>>()?;
    if is_on_buffers(op) {
        let is_idle = op.operands().len() == 2 && sources.len() == 1 && op.operand(0) == op.operand(1);
        return is_idle.then(|| rewriter.erase(id))?;
    }
    let pairs: Vec<_> = sources.iter().map(|source| source.id).zip(op.results().types()).collect();
    let fits = |&(source, ty): &(ValueId, _)| rewriter.ty(source).is_tensor() && can_cast(rewriter.ty(source), ty);
    (is_on_tensors(op) && pairs.iter().all(fits)).then_some(())?;
    let sources: Vec<_> = pairs.into_iter().map(|(source, ty)| cast_to(rewriter, source, ty)).collect();
    rewriter.replace(id, &sources)
}

fn erase_self_copy(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let inputs = Structured(op).inputs().id_list();
    let results = op.results().len();
    (inputs[..] == *Structured(op).inits().ids()).then(|| rewriter.replace(id, &inputs[..results]))?
}

fn merge_transposes(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let inner = op.operand(0).defined_by(TRANSPOSE)?;
    let order = op.ints(field::permutation).iter().map(|&dim| inner.ints(field::permutation)[dim as usize]);
    let state = rewriter.build(TRANSPOSE).attr(field::permutation, Attr::i64_array(&order.collect::<Vec<_>>()));
    let (input, init) = (inner.operand(0).id, op.operand(1).id);
    replace_with_named(rewriter, id, state, input, init)
}

fn merge_broadcasts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (inner, mut added) = (op.operand(0).defined_by(BROADCAST)?, op.ints(field::dimensions).to_vec());
    let kept: Vec<_> = (0..op.operand(1).ty().rank() as i64).filter(|dim| !added.contains(dim)).collect();
    added.extend(inner.ints(field::dimensions).iter().map(|&dim| kept[dim as usize]));
    added.sort_unstable();
    let state = rewriter.build(BROADCAST).attr(field::dimensions, Attr::i64_array(&added));
    let (input, init) = (inner.operand(0).id, op.operand(1).id);
    replace_with_named(rewriter, id, state, input, init)
}

/// The transpose then moves fewer elements.
fn transpose_before_broadcast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let inner = op.operand(0).defined_by(BROADCAST).filter(|_| op.operand(0).has_one_use())?;
    let (order, added) = (op.ints(field::permutation), inner.ints(field::dimensions));
    let renumbered = |&dim: &i64| dim - added.iter().filter(|&&other| other < dim).count() as i64;
    let kept: Vec<_> = order.iter().filter(|dim| !added.contains(dim)).map(renumbered).collect();
    let places = added.iter().map(|dim| Some(order.iter().position(|other| other == dim)? as i64));
    let (places, input, init) = (places.collect::<Option<Vec<_>>>()?, inner.operand(0).id, op.operand(1).id);
    let sizes = rewriter.sizes(input);
    let empty = rewriter.empty(&kept.iter().map(|&dim| sizes[dim as usize]).collect::<Vec<_>>(), rewriter.ty(input));
    let state = rewriter.build(TRANSPOSE).attr(field::permutation, Attr::i64_array(&kept));
    let transposed = named(rewriter, state, input, empty)?;
    let (transposed, state) = (rewriter.op(transposed).result(0).id, rewriter.build(BROADCAST));
    replace_with_named(rewriter, id, state.attr(field::dimensions, Attr::i64_array(&places)), transposed, init)
}
