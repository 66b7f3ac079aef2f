//! Printing a vector as loops that print scalars and punctuation.

use super::transfer::extract;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::scf::control::{body, times_vscale};
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::count;
use crate::ir::{OpId, Place, Type, TypeKind, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{CmpIPredicate, PrintPunctuation};
use crate::spec::field;
use crate::spec::ops::{arith, scf, vector};
use crate::spec::prelude::*;

fn print(rewriter: &mut Rewriter, value: Option<ValueId>, punctuation: PrintPunctuation) {
    rewriter.create(rewriter.build(vector::PRINT).optional(value).with(field::punctuation, punctuation));
}

/// Back ends mishandle integers of odd widths, so those are widened to a power of two.
fn with_regular_width(rewriter: &mut Rewriter, value: ValueId) -> Option<ValueId> {
    let ty = rewriter.ty(value);
    let TypeKind::Integer(width, signedness) = ty.element_or_self().kind() else { return Some(value) };
    let regular =
        Some(width.max(8).next_power_of_two()).filter(|&regular| width > 0 && regular <= Type::MAX_INTEGER_WIDTH)?;
    let mut bits = rewriter.apply_as(vector::BITCAST, &[value], ty.with_element(Type::int(width)));
    if regular != width {
        let extend = if width == 1 || ty.element_or_self().is_unsigned() { arith::EXTUI } else { arith::EXTSI };
        bits = rewriter.apply_as(extend, &[bits], ty.with_element(Type::int(regular)));
    }
    Some(rewriter.apply_as(
        vector::BITCAST,
        &[bits],
        ty.with_element(Type::new(TypeKind::Integer(regular, signedness))),
    ))
}

/// Makes a loop between brackets that ends each round but the last with a comma. Goes to the start of its body, and
/// gives its counter.
fn bracketed_loop(rewriter: &mut Rewriter, size: i64, scalable: bool) -> Option<ValueId> {
    let [start, size, step] = [0, size, 1].map(|limit| rewriter.index_constant(limit));
    let end = if scalable { times_vscale(rewriter, size) } else { size };
    let last = rewriter.apply(arith::SUBI, &[end, step]);
    print(rewriter, None, PrintPunctuation::Open);
    let region = body(rewriter, &[Type::INDEX], |_, _| None);
    let op = rewriter.create(rewriter.build(scf::FOR).operands(&[start, end, step]).region(region));
    print(rewriter, None, PrintPunctuation::Close);

    let block = rewriter.op(op).body()?;
    let (block, counter) = (block.id, block.argument(0).id);
    rewriter.set_place(Place::Start(block));
    let has_more = rewriter.cmpi(CmpIPredicate::Ult, counter, last);
    let comma = body(rewriter, &[], |rewriter, _| {
        print(rewriter, None, PrintPunctuation::Comma);
        None
    });
    rewriter.create(rewriter.build(scf::IF).operand(has_more).region(comma));
    rewriter.set_place(Place::Start(block));
    Some(counter)
}

pub fn decompose(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (source, punctuation) = (rewriter.op(op).operands().first()?, vector::Print(rewriter.op(op)).punctuation());
    let ty = Some(source.ty()).filter(|ty| ty.is_vector() && (ty.rank() == 1 || !ty.is_scalable()))?;
    let mut value = with_regular_width(rewriter, source.id)?;
    if ty.rank() != 1 {
        value = rewriter.vector_shape_cast(value, Type::vector(&[count(ty)], rewriter.ty(value).element_or_self()));
    }
    let shape = if ty.rank() == 0 { &[1] } else { ty.dims() };
    let counters: Vec<_> =
        shape.iter().map(|&size| bracketed_loop(rewriter, size, ty.is_scalable())).collect::<Option<_>>()?;
    let (mut stride, mut index) = (1i64, None);
    for (&counter, &size) in counters.iter().zip(shape).rev() {
        let factor = rewriter.index_constant(stride);
        let term = rewriter.apply(arith::MULI, &[factor, counter]);
        index = Some(index.map_or(term, |sum| rewriter.apply(arith::ADDI, &[sum, term])));
        stride = stride.saturating_mul(size);
    }
    let element = extract(rewriter, value, &[index?.into()]);
    print(rewriter, Some(element), PrintPunctuation::NoPunctuation);
    rewriter.set_place(Place::Before(op));
    print(rewriter, None, punctuation);
    rewriter.erase(op)
}
