//! The llvm ops for each vector op that is simple enough to have them. A vector of several dimensions is nested arrays
//! of rows, and one of none is a row of one element.

mod memory;
mod print;
mod reduce;

use super::lower::masks::{lane_type, lanes_below};
use crate::conversion::llvm::{BuildLlvm, LlvmPattern, Match, one_to_one};
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::llvm::types::structure;
use crate::dialects::vector::reshape::{interleaving, shuffle_rows};
use crate::dialects::vector::shape::{
    MAX_SPELLED_OUT, count, inner_type, lanes_as_pieces, positions, row_count, row_length, with_row_length,
};
use crate::ir::{DYNAMIC, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::vector::*;
use crate::spec::ops::{builtin, llvm};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[REDUCTION], reduce::plain),
    LlvmPattern::on(&[MASK], reduce::masked),
    LlvmPattern::on(&[LOAD, STORE], memory::plain),
    LlvmPattern::on(&[MASKEDLOAD, MASKEDSTORE], memory::masked),
    LlvmPattern::on(&[GATHER, SCATTER], memory::scattered),
    LlvmPattern::on(&[EXPANDLOAD, COMPRESSSTORE], memory::compressed),
    LlvmPattern::on(&[TYPE_CAST], memory::type_cast),
    LlvmPattern::on(&[PRINT], print::lower),
    LlvmPattern::on(&[CREATE_MASK], scalable_mask),
    LlvmPattern::on(&[BITCAST, FMA, STEP, SCALABLE_INSERT, SCALABLE_EXTRACT], on_one_row),
    LlvmPattern::on(&[VSCALE], |rewriter, matched| one_to_one(rewriter, matched, rewriter.build(llvm::INTR_VSCALE))),
    LlvmPattern::on(&[EXTRACT], extract),
    LlvmPattern::on(&[INSERT], insert),
    LlvmPattern::on(&[FROM_ELEMENTS], from_elements),
    LlvmPattern::on(&[TO_ELEMENTS], to_elements),
    LlvmPattern::on(&[BROADCAST], broadcast_scalar),
    LlvmPattern::on(&[SHUFFLE], shuffle),
    LlvmPattern::on(&[INTERLEAVE], interleave),
    LlvmPattern::on(&[DEINTERLEAVE], deinterleave),
];

/// The converted result type of an op whose result has at most one dimension.
fn row_result(rewriter: &Rewriter, matched: &Match) -> Option<Type> {
    let result = rewriter.op(matched.op).result(0).ty();
    matched.cx.convert(result).filter(|_| result.rank() <= 1)
}

fn on_one_row(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, result) = (rewriter.op(matched.op), row_result(rewriter, matched)?);
    let (operands, position) = (&matched.operands[..], op.attr(field::pos));
    let state = match op.kind() {
        BITCAST => rewriter.build(llvm::BITCAST).operands(operands),
        FMA => rewriter.build(llvm::INTR_FMULADD).operands(operands),
        STEP => result.is_scalable().then(|| rewriter.build(llvm::INTR_STEPVECTOR))?,
        SCALABLE_INSERT => {
            rewriter.build(llvm::INTR_VECTOR_INSERT).operands(&[operands[1], operands[0]]).attr(field::pos, position)
        }
        _ => rewriter.build(llvm::INTR_VECTOR_EXTRACT).operands(operands).attr(field::pos, position),
    };
    rewriter.replace_with(matched.op, state.result(result))
}

fn scalable_mask(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let mask = row_result(rewriter, matched).filter(|mask| mask.is_scalable())?;
    let lanes = mask.with_element(lane_type(matched.cx.options.narrow_lane_numbers));
    let lanes = rewriter.apply_as(llvm::INTR_STEPVECTOR, &[], lanes);
    // The comparison is made of arith ops, which take an index as it is.
    let cast = rewriter.value(matched.operands[0]).defined_by(builtin::UNREALIZED_CONVERSION_CAST);
    let index = cast.and_then(|cast| cast.operands().first()).filter(|bound| bound.ty().is_index());
    let result = lanes_below(rewriter, lanes, index.map_or(matched.operands[0], |index| index.id));
    rewriter.replace(matched.op, &[result])
}

fn read_lane(rewriter: &mut Rewriter, row: ValueId, lane: ValueId) -> ValueId {
    rewriter.apply_as(llvm::EXTRACTELEMENT, &[row, lane], rewriter.ty(row).element_or_self())
}

fn write_lane(rewriter: &mut Rewriter, row: ValueId, value: ValueId, lane: ValueId) -> ValueId {
    rewriter.apply_as(llvm::INSERTELEMENT, &[row, value, lane], rewriter.ty(row))
}

/// The position of an extract or insert, split where the arrays end.
struct Position {
    /// Arrays can only be indexed by numbers.
    arrays: &'static [i64],
    /// Where the position reaches a scalar, its lane, and the type to give a number.
    lane: Option<(Mixed, Type)>,
}

impl Position {
    fn of(rewriter: &Rewriter, matched: &Match, vector: Type) -> Option<Position> {
        let numbers = rewriter.op(matched.op).ints(field::static_position);
        let last = mixed::merge(numbers, rewriter.ir.values(matched.group(field::dynamic_position))).pop();
        let (arrays, lane) = match last {
            _ if numbers.len() < vector.rank() => (numbers, None),
            Some(lane) => (&numbers[..numbers.len() - 1], Some((lane, Type::I64))),
            None => (numbers, Some((Mixed::Static(0), matched.cx.index))),
        };
        (!arrays.contains(&DYNAMIC)).then_some(Position { arrays, lane })
    }

    fn lane(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let (lane, ty) = self.lane?;
        Some(lane.value().unwrap_or_else(|| rewriter.llvm_int(ty, lane.stored())))
    }

    fn read_member(&self, rewriter: &mut Rewriter, whole: ValueId) -> ValueId {
        if self.arrays.is_empty() { whole } else { rewriter.llvm_extract(whole, self.arrays) }
    }
}

fn extract(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let position = Position::of(rewriter, matched, rewriter.op(matched.op).operand(0).ty())?;
    let member = position.read_member(rewriter, matched.operands[0]);
    let result = position.lane(rewriter).map_or(member, |lane| read_lane(rewriter, member, lane));
    rewriter.replace(matched.op, &[result])
}

fn insert(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let position = Position::of(rewriter, matched, rewriter.op(matched.op).result(0).ty())?;
    let (mut member, dest) = (matched.operands[0], matched.operands[1]);
    if position.lane.is_some() {
        let row = position.read_member(rewriter, dest);
        let lane = position.lane(rewriter)?;
        member = write_lane(rewriter, row, member, lane);
    }
    let result = if position.arrays.is_empty() { member } else { rewriter.llvm_insert(dest, member, position.arrays) };
    rewriter.replace(matched.op, &[result])
}

fn from_elements(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let mut row = rewriter.llvm_poison(row_result(rewriter, matched)?);
    for (&element, lane) in matched.operands.iter().zip(0..) {
        let lane = rewriter.llvm_int(matched.cx.index, lane);
        row = write_lane(rewriter, row, element, lane);
    }
    rewriter.replace(matched.op, &[row])
}

fn to_elements(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let row = Some(matched.operands[0]).filter(|&row| rewriter.ty(row).is_vector())?;
    let mut elements = rewriter.op(matched.op).results().id_list();
    for (element, lane) in elements.iter_mut().zip(0..) {
        if !rewriter.value(*element).is_unused() {
            let lane = rewriter.llvm_int(matched.cx.index, lane);
            *element = read_lane(rewriter, row, lane);
        }
    }
    rewriter.replace(matched.op, &elements)
}

fn broadcast_scalar(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let vector =
        Some(op.result(0).ty()).filter(|&ty| !op.operand(0).ty().is_vector() && count(ty) <= MAX_SPELLED_OUT)?;
    rewriter.take_pieces(matched.op, row_count(vector).max(lanes_as_pieces(row_length(vector))), "rows")?;
    let (whole, arrays) = (matched.cx.convert(vector)?, &vector.dims()[..vector.rank().saturating_sub(1)]);
    let row_type = if arrays.is_empty() { whole } else { matched.cx.convert(inner_type(vector, arrays.len()))? };
    let empty = (!arrays.is_empty()).then(|| rewriter.llvm_poison(whole));
    let poison = rewriter.llvm_poison(row_type);
    let lane = rewriter.llvm_int(Type::I32, 0);
    let first = write_lane(rewriter, poison, matched.operands[0], lane);
    let zeros = vec![0; row_length(vector) as usize];
    let result = match empty {
        None if zeros.len() == 1 && !vector.is_scalable() => first,
        None => rewriter.llvm_shuffle(first, poison, &zeros),
        Some(empty) => {
            let row = rewriter.llvm_shuffle(first, first, &zeros);
            positions(arrays).fold(empty, |whole, position| rewriter.llvm_insert(whole, row, &position))
        }
    };
    rewriter.replace(matched.op, &[result])
}

fn shuffle(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (&[first, second], mask) = (&matched.operands[..], Shuffle(op).mask()) else { return None };
    let (ty, result) = (op.operand(0).ty(), matched.cx.result_type(op)?);
    if ty.rank() <= 1 && ty == op.operand(1).ty() {
        let result = rewriter.llvm_shuffle(first, second, mask);
        return rewriter.replace(matched.op, &[result]);
    }
    let mut result = rewriter.llvm_poison(result);
    for (&pick, place) in mask.iter().zip(0..) {
        let (source, pick) = if pick < shuffle_rows(ty) { (first, pick) } else { (second, pick - shuffle_rows(ty)) };
        if ty.rank() <= 1 {
            let lane = rewriter.llvm_index(matched.cx.index, pick);
            let element = read_lane(rewriter, source, lane);
            let lane = rewriter.llvm_index(matched.cx.index, place);
            result = write_lane(rewriter, result, element, lane);
        } else if pick >= 0 {
            let member = rewriter.llvm_extract(source, &[pick]);
            result = rewriter.llvm_insert(result, member, &[place]);
        }
    }
    rewriter.replace(matched.op, &[result])
}

fn interleave(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let row = row_result(rewriter, matched).filter(|&row| count(row) <= MAX_SPELLED_OUT)?;
    rewriter.take_pieces(matched.op, lanes_as_pieces(count(row)), "pieces")?;
    let (lhs, rhs) = (matched.operands[0], matched.operands[1]);
    let result = match row.is_scalable() {
        true => rewriter.apply_as(llvm::INTR_VECTOR_INTERLEAVE2, &[lhs, rhs], row),
        false => rewriter.llvm_shuffle(lhs, rhs, &interleaving(rewriter.ty(lhs)).collect::<Vec<_>>()),
    };
    rewriter.replace(matched.op, &[result])
}

fn deinterleave(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let half = row_result(rewriter, matched).filter(|&half| count(half) <= MAX_SPELLED_OUT)?;
    rewriter.take_pieces(matched.op, lanes_as_pieces(2 * count(half)), "pieces")?;
    let source = matched.operands[0];
    let halves = if half.is_scalable() {
        let both = rewriter.apply_as(llvm::INTR_VECTOR_DEINTERLEAVE2, &[source], structure(&[half; 2]));
        [0, 1].map(|member| rewriter.llvm_extract(both, &[member]))
    } else {
        let poison = rewriter.llvm_poison(with_row_length(half, 2 * count(half)));
        [0, 1].map(|first| {
            rewriter.llvm_shuffle(source, poison, &(first..2 * count(half)).step_by(2).collect::<Vec<_>>())
        })
    };
    rewriter.replace(matched.op, &halves)
}
