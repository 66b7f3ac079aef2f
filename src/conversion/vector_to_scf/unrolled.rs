//! Lowering a transfer to one transfer for each row, with no loop and no buffer.

use super::Options;
use super::transfer::{Access, Data, add_mask, extract, insert};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{Mixed, MixedLists};
use crate::dialects::scf::control::if_else;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::product;
use crate::ir::{Op, OpId, Value, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::vector;

pub fn unroll(rewriter: &mut Rewriter, access: &Access, options: Options) -> Matched {
    if !access.has_rows(rewriter, options) {
        return None;
    }
    let unrolled = &access.ty.dims()[..access.ty.rank().saturating_sub(options.target_rank)];
    rewriter.limit_pieces(access.op, product(unrolled), "rows")?;
    rewriter.take_pieces(access.op, access.ty.dims()[0], "rows")?;
    match access.data {
        Data::Read { padding } => read(rewriter, access, padding),
        Data::Written(value) => write(rewriter, access, value),
    }
}

fn position(op: Op) -> Vec<Mixed> {
    op.mixed(field::dynamic_position, field::static_position)
}

/// Passes a value through the transfer of each row that is inside the base. `transfer` is given that row's parts, its
/// number, and the value so far.
fn each_row(
    rewriter: &mut Rewriter,
    access: &Access,
    init: Option<ValueId>,
    transfer: impl Fn(&mut Rewriter, Access, i64, Option<ValueId>) -> Option<ValueId>,
) -> Option<ValueId> {
    (0..access.ty.dims()[0]).fold(init, |carried, number| {
        let row = rewriter.index_constant(number);
        let inside = |rewriter: &mut Rewriter| {
            let part = access.row(rewriter, row);
            transfer(rewriter, part, number, carried)
        };
        let guard = access.guard(rewriter, row);
        if_else(rewriter, guard, carried.map(|value| rewriter.ty(value)), inside, |_| carried)
    })
}

fn create_masked(rewriter: &mut Rewriter, whole: &Access, part: &Access, number: i64) -> OpId {
    let op = part.create(rewriter);
    if let Some(mask) = whole.mask_of_rows(rewriter) {
        add_mask(rewriter, op, |rewriter| whole.first_dim().map_or(mask, |_| rewriter.vector_extract(mask, &[number])));
    }
    op
}

/// Where the result is only inserted into a larger vector, the rows go straight into that.
fn read(rewriter: &mut Rewriter, access: &Access, padding: ValueId) -> Matched {
    let op = rewriter.op(access.op);
    let is_ready = |value: Value| {
        value.id == op.result(0).id
            || value.defining_op().is_none_or(|made| made.block() != op.block() || made.is_before(op))
    };
    let user = op.users().next().filter(|user| {
        user.is(vector::INSERT)
            && op.result(0).has_one_use()
            && user.operand(0) == op.result(0)
            && user.block() == op.block()
            && user.operands().all(is_ready)
    });
    let (user, outer, dest) = (user.map(|user| user.id), user.map(position), user.map(|user| user.operand(1).id));
    let init = dest.unwrap_or_else(|| rewriter.vector_broadcast(padding, access.ty));
    let result = each_row(rewriter, access, Some(init), |rewriter, part, number, so_far| {
        let op = create_masked(rewriter, access, &part, number);
        let row = rewriter.op(op).result(0).id;
        let row = if part.ty.rank() == 0 { rewriter.vector_extract(row, &[]) } else { row };
        Some(insert(rewriter, row, so_far?, &[outer.as_deref().unwrap_or_default(), &[number.into()]].concat()))
    })?;
    rewriter.replace(user.unwrap_or(access.op), &[result]);
    user.map_or(Some(()), |_| rewriter.erase(access.op))
}

/// Where the value is extracted from a larger vector, the rows come straight from that.
fn write(rewriter: &mut Rewriter, access: &Access, value: ValueId) -> Matched {
    let origin = rewriter.value(value).defined_by(vector::EXTRACT);
    let (source, outer) = origin.map_or((value, Vec::new()), |origin| (origin.operand(0).id, position(origin)));
    let result = each_row(rewriter, access, access.written_tensor(rewriter), |rewriter, part, number, tensor| {
        let row = extract(rewriter, source, &[&outer[..], &[number.into()]].concat());
        let row = if part.ty.rank() == 0 { rewriter.vector_broadcast(row, part.ty) } else { row };
        let part = Access { base: tensor.unwrap_or(part.base), data: Data::Written(row), ..part };
        let op = create_masked(rewriter, access, &part, number);
        tensor.map(|_| rewriter.op(op).result(0).id)
    });
    rewriter.replace(access.op, result.as_slice())
}
