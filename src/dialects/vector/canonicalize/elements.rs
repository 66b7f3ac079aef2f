//! Patterns of the ops that address elements by position.

use super::become_op;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::elements::fixed_position;
use crate::dialects::vector::reshape::{can_broadcast, repeated_source};
use crate::dialects::vector::shape::{Ints, POISON_INDEX, count, has_same_count, linearize, positions, product};
use crate::ir::{Attr, Op, OpId, Place, Use, Value, ValueId};
use crate::rewrite::{ConstantValue, MOST_PIECES, Matched, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::field;
use crate::spec::ops::arith::CMPI;
use crate::spec::ops::vector::{BROADCAST, EXTRACT, FROM_ELEMENTS, INSERT, SHAPE_CAST};
use crate::spec::prelude::*;

/// The position of an extract or insert that is all numbers in bounds.
fn known_position(op: Op) -> Option<&'static [i64]> {
    fixed_position(op).filter(|position| !position.contains(&POISON_INDEX))
}

pub fn extract_of_broadcast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (source, result) = (rewriter.op(id).operand(0), rewriter.op(id).result(0).ty());
    let repeated =
        repeated_source(source).filter(|repeated| result.is_vector() && can_broadcast(repeated.ty(), result))?;
    become_op(rewriter, id, BROADCAST, &[repeated.id])
}

pub fn extract_of_shape_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (source, result) =
        (rewriter.op(id).operand(0).defined_by(SHAPE_CAST)?.operand(0), rewriter.op(id).result(0).ty());
    let source = (result.is_vector() && has_same_count(source.ty(), result)).then_some(source.id)?;
    become_op(rewriter, id, SHAPE_CAST, &[source])
}

pub fn extract_of_from_elements(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let result = Some(op.result(0).ty()).filter(|result| result.is_vector() && !result.is_scalable())?;
    let elements = op.operand(0).defined_by(FROM_ELEMENTS)?.operands();
    let start = linearize(known_position(op)?, op.operand(0).ty().dims()) as usize;
    let elements = elements.slice(start..start + count(result) as usize).id_list();
    become_op(rewriter, id, FROM_ELEMENTS, &elements)
}

pub fn insert_of_whole(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (value, dest) = (rewriter.op(id).operand(0), rewriter.op(id).operand(1).ty());
    let value = (value.ty().is_vector() && has_same_count(value.ty(), dest)).then_some(value.id)?;
    become_op(rewriter, id, BROADCAST, &[value])
}

/// The last of a chain of inserts that leaves nothing of the first vector.
pub fn inserts_of_every_element(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let last = rewriter.op(id);
    let ty = Some(last.result(0).ty()).filter(|&ty| !ty.is_scalable() && count(ty) <= MOST_PIECES)?;
    let chain = std::iter::successors(Some(last), |insert| insert.operand(1).defined_by(INSERT));
    if last.result(0).uses().any(|Use { user, index }| user.is(INSERT) && index == 1)
        || chain.clone().skip(1).any(|insert| insert == last || !insert.result(0).has_one_use())
        || chain.clone().any(|insert| fixed_position(insert).is_none())
    {
        return None;
    }
    let (mut is_set, mut unset, mut parts) = (vec![false; count(ty) as usize], count(ty), Vec::new());
    for insert in chain {
        let (start, part) = (linearize(known_position(insert)?, ty.dims()) as usize, insert.operand(0));
        let lanes = is_set.get_mut(start..start.saturating_add(count(part.ty()) as usize))?;
        unset -= lanes.iter().filter(|&&is_set| !is_set).count() as i64;
        lanes.fill(true);
        parts.push((start, part.id));
        if unset == 0 {
            break;
        }
    }
    let mut elements = (unset == 0).then(|| vec![parts[0].1; is_set.len()])?;
    for (start, part) in parts.into_iter().rev() {
        let scalars = if rewriter.ty(part).is_vector() { rewriter.vector_elements(part) } else { vec![part] };
        elements[start..start + scalars.len()].copy_from_slice(&scalars);
    }
    become_op(rewriter, id, FROM_ELEMENTS, &elements)
}

pub fn split_of_broadcast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let whole = rewriter.op(id).operand(0);
    let source = Some(whole.defined_by(BROADCAST)?.operand(0)).filter(|source| source.ty().is_vector())?;
    let (source, shape, whole_shape) = (source.id, source.ty().dims(), whole.ty().dims());
    let scalars = rewriter.vector_elements(source);
    let origin = |position: Ints| {
        let indices = position[position.len() - shape.len()..].iter().zip(shape);
        scalars[linearize(&indices.map(|(index, size)| index % size).collect::<Ints>(), shape) as usize]
    };
    rewriter.replace(id, &positions(whole_shape).map(origin).collect::<Vec<ValueId>>())
}

pub fn from_one_scalar(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (&first, others) = rewriter.op(id).operands().ids().split_first()?;
    others.iter().all(|&other| other == first).then(|| become_op(rewriter, id, BROADCAST, &[first]))?
}

/// The scalars are, in order, all of one sub-vector of another vector.
pub fn from_consecutive_extracts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let elements = rewriter.op(id).operands();
    let first = elements.first()?.defined_by(EXTRACT)?;
    let (source, corner) = (first.operand(0), known_position(first)?);
    let shape = Some(source.ty()).filter(|ty| !ty.is_scalable() && ty.rank() == corner.len())?.dims();
    let depth = (0..shape.len()).rev().find(|&depth| product(&shape[depth..]) >= elements.len() as i64)?;
    let is_next = |(element, offset): (Value, i64)| {
        let position =
            element.defined_by(EXTRACT).filter(|extract| extract.operand(0) == source).and_then(known_position);
        position.is_some_and(|position| linearize(position, shape) == linearize(&corner[..depth], shape) + offset)
    };
    if product(&shape[depth..]) != elements.len() as i64 || !elements.zip(0..).all(is_next) {
        return None;
    }
    let part = rewriter.emit_folded(rewriter.vector_extract_state(source.id, &corner[..depth]));
    become_op(rewriter, id, SHAPE_CAST, &[part])
}

/// A comparison with a splat that no lane number reaches has one answer for all lanes.
pub fn step_compared_with_bound(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let step = Some(rewriter.op(id).result(0)).filter(|step| !step.ty().is_scalable())?;
    let last = count(step.ty()) - 1;
    let (comparison, answer) = step.uses().find_map(|Use { user, index }| {
        let bound =
            (user.is(CMPI) && index == 0).then(|| user.operand(1).constant()?.scalar_or_splat()?.as_i64())??;
        let answer = match user.get::<CmpIPredicate>(field::predicate) {
            predicate @ (CmpIPredicate::Ult | CmpIPredicate::Uge | CmpIPredicate::Eq | CmpIPredicate::Ne)
                if last < bound =>
            {
                matches!(predicate, CmpIPredicate::Ult | CmpIPredicate::Ne)
            }
            predicate @ (CmpIPredicate::Ule | CmpIPredicate::Ugt) if last <= bound => predicate == CmpIPredicate::Ule,
            _ => return None,
        };
        Some((user.id, Attr::splat(user.result(0).ty(), Attr::bool(answer))))
    })?;
    rewriter.go_to(comparison);
    rewriter.set_place(Place::After(comparison));
    let answer = rewriter.arith_constant(answer);
    rewriter.replace(comparison, &[answer])
}
