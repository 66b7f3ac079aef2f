//! Canonicalization patterns of the linalg ops.

use super::{Structured, body, inits_of, is_on_buffers, is_on_tensors, relayout};
use crate::dialects::common::mixed::Mixed;
use crate::ir::{Attr, Op, OpId, OpState, Value, ValueId};
use crate::rewrite::{ConstantValue, Matched, Pattern, Rewriter};
use crate::spec::field;
use crate::spec::ops::linalg::{BROADCAST, COPY, FILL, GENERIC, PACK, TRANSPOSE, UNPACK};
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::when(|def| def.dialect == "linalg" && def.data("structured").is_some(), erase_empty),
    Pattern::on(&[GENERIC, BROADCAST], erase_identity),
    Pattern::on(&[COPY], erase_self_copy),
    Pattern::on(&[COPY, TRANSPOSE, PACK], fill_directly),
    Pattern::on(&[COPY], skip_overwritten_fill),
    Pattern::on(&[TRANSPOSE], merge_transposes),
    Pattern::on(&[BROADCAST], merge_broadcasts),
    Pattern::on(&[PACK, UNPACK], cancel_relayouts),
    Pattern::on(&[PACK], drop_unused_padding),
    Pattern::on(&[UNPACK], skip_overwritten_dest),
];

/// Replaces an op with a named one that has one input.
fn replace_with_named(rewriter: &mut Rewriter, id: OpId, state: OpState, input: ValueId, init: ValueId) -> Matched {
    let ty = rewriter.ty(init);
    let mut state = state.operands(&[input, init]).results(ty.is_tensor().then_some(ty));
    body::add_to(rewriter.ir, &mut state).ok()?;
    rewriter.replace_with(id, state)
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
    let keeps_types = is_on_tensors(op) && sources.iter().map(|source| source.ty()).eq(op.results().types());
    let sources: Vec<_> = sources.iter().map(|source| source.id).collect();
    keeps_types.then(|| rewriter.replace(id, &sources))?
}

fn erase_self_copy(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let inputs = Structured(op).inputs().id_list();
    let results = op.results().len();
    (inputs[..] == *Structured(op).inits().ids()).then(|| rewriter.replace(id, &inputs[..results]))?
}

/// Moving the elements of a filled tensor is filling the destination.
fn fill_directly(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (value, init) = (op.operand(0).defined_by(FILL)?.operand(0), op.operands().get(1)?);
    if op.is(PACK) {
        let is_value =
            |padding: Value| padding == value || (value.constant().is_some() && padding.constant() == value.constant());
        (op.optional(field::padding_value).is_none_or(is_value) && init.has_one_use()).then_some(())?;
    }
    let (value, init) = (init.ty().element() == Some(value.ty())).then_some((value.id, init.id))?;
    replace_with_named(rewriter, id, rewriter.build(FILL), value, init)
}

fn skip_overwritten_fill(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, init) = (op.operand(0).id, op.operands().get(1)?.defined_by(FILL)?.operand(1).id);
    let state = rewriter.build(COPY).attr(field::cast, op.attr(field::cast));
    replace_with_named(rewriter, id, state, input, init)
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

/// A pack of an unpack, or the reverse, with the same tiles and no padding.
fn cancel_relayouts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let inner = op.operand(0).defined_by(if op.is(PACK) { UNPACK } else { PACK })?;
    let layout = |op: Op| {
        let tiles: Vec<Mixed> = relayout::tiles(op).into_iter().map(|tile| tile.folded(op.ir)).collect();
        (op.ints(field::inner_dims_pos), relayout::outer_order(op), tiles, relayout::is_padded(op))
    };
    let source = inner.operand(0).id;
    let cancels = inner.operand(0).ty() == op.result(0).ty() && layout(op) == layout(inner);
    cancels.then(|| rewriter.replace(id, &[source]))?
}

fn drop_unused_padding(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let is_static = op.operand(0).ty().has_static_shape() && op.group(field::inner_tiles).is_empty();
    let is_unused = relayout::is_padded(op) && is_static && !relayout::has_partial_tile(op);
    is_unused.then(|| rewriter.modify(id, |ir| ir.set_group(id, field::padding_value, &[])))
}

/// An unpack writes all of its destination, so what another op has put there does not matter.
fn skip_overwritten_dest(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let dest = rewriter.op(id).operand(1);
    let init = inits_of(dest.defining_op()?)?.get(dest.position())?.id;
    (init != dest.id).then(|| rewriter.modify(id, |ir| ir.set_operand(id, 1, init)))
}
