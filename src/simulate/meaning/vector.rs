//! Vectors in registers.

use super::control::mixed;
use super::{Meaning, on, same};
use crate::dialects::vector::contract::Loops;
use crate::dialects::vector::mask::masked_op;
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{Attr, Op};
use crate::simulate::coder::layout::{flat, positions};
use crate::simulate::coder::{Binary, Coded, Coder, Regs, Relation};
use crate::simulate::machine::registers::{I64, Reg, Scalar};
use crate::spec::cases::CombiningKind;
use crate::spec::ops::{llvm, vector};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub static OPS: &[Meaning] = &[
    on(&[vector::SHAPE_CAST, vector::FROM_ELEMENTS, vector::TO_ELEMENTS], same),
    on(&[vector::BITCAST, llvm::BITCAST], |c, op| c.bitcast(&c.get(op.operand(0)), &c.scalars_of(op.results())?)),
    on(&[vector::STEP, llvm::INTR_STEPVECTOR], |c, op| {
        Ok((0..).zip(c.scalars_of(op.results())?).map(|(at, ty)| c.int(ty, at)).collect())
    }),
    on(&[vector::FMA], |c, op| c.elementwise(op, |c, x, _| c.fused([x[0], x[1], x[2]]))),
    on(&[vector::BROADCAST], |c, op| {
        let shape = op.operand(0).ty().dims();
        rearrange(c, op, |at| {
            at[at.len() - shape.len()..].iter().zip(shape).map(|(index, size)| index % size).collect()
        })
    }),
    on(&[vector::TRANSPOSE], |c, op| {
        rearrange(c, op, |at| {
            let mut source = at.to_vec();
            op.ints(field::permutation).iter().zip(at).for_each(|(&dim, &index)| source[dim as usize] = index);
            source
        })
    }),
    on(&[vector::EXTRACT_STRIDED_SLICE], |c, op| rearrange(c, op, |at| moved(at, &numbers(op, field::offsets)))),
    on(&[vector::INSERT_STRIDED_SLICE], |c, op| {
        let (mut all, shape) = (c.get(op.operand(1)), op.result(0).ty().dims());
        for (at, value) in positions(op.operand(0).ty().dims()).zip(c.get(op.operand(0))) {
            let padded = [vec![0; shape.len() - at.len()], at].concat();
            all[flat(shape, moved(&padded, &numbers(op, field::offsets)))] = value;
        }
        Ok(all)
    }),
    on(&[vector::EXTRACT], |c, op| {
        let position = mixed(c, op, field::dynamic_position, field::static_position);
        extract(c, &c.get(op.operand(0)), op.operand(0).ty().dims(), &position)
    }),
    on(&[vector::INSERT], |c, op| {
        let position = mixed(c, op, field::dynamic_position, field::static_position);
        insert(c, &c.get(op.operand(0)), &c.get(op.operand(1)), op.result(0).ty().dims(), &position)
    }),
    on(&[llvm::EXTRACTELEMENT], |c, op| {
        extract(c, &c.get(op.operand(0)), op.operand(0).ty().dims(), &c.get(op.operand(1)))
    }),
    on(&[llvm::INSERTELEMENT], |c, op| {
        insert(c, &c.get(op.operand(1)), &c.get(op.operand(0)), op.result(0).ty().dims(), &c.get(op.operand(2)))
    }),
    on(&[vector::SHUFFLE, llvm::SHUFFLEVECTOR], |c, op| {
        let (all, mask, types) = (c.all(op.operands()), op.ints(field::mask), c.scalars_of(op.results())?);
        let (row, poisons) = (types.len() / mask.len().max(1), c.poisons(&types));
        let chosen = mask.iter().map(|&at| all.chunks(row).nth(at as usize).unwrap_or(&poisons[..row]));
        Ok(chosen.flatten().copied().collect())
    }),
    on(&[vector::INTERLEAVE, llvm::INTR_VECTOR_INTERLEAVE2], |c, op| {
        Ok(c.get(op.operand(0)).into_iter().zip(c.get(op.operand(1))).flat_map(<[Reg; 2]>::from).collect())
    }),
    on(&[vector::DEINTERLEAVE, llvm::INTR_VECTOR_DEINTERLEAVE2], |c, op| {
        let all = c.get(op.operand(0));
        Ok(all.iter().step_by(2).chain(all.iter().skip(1).step_by(2)).copied().collect())
    }),
    on(&[vector::CREATE_MASK], |c, op| mask(c, op, &c.all(op.operands()))),
    on(&[vector::CONSTANT_MASK], |c, op| {
        let bounds: Regs = op.ints(field::mask_dim_sizes).iter().map(|&bound| c.index(bound)).collect();
        mask(c, op, &bounds)
    }),
    on(&[vector::MASK], masked),
    on(&[vector::REDUCTION], |c, op| {
        let start = op.optional(field::acc).map(|start| c.one(start));
        let sum = reduce(c, operation(op), start, &c.get(op.operand(0)))?;
        Ok(vec![sum])
    }),
    on(&[vector::MULTI_REDUCTION], |c, op| {
        let (shape, reduced, mut sums) =
            (op.operand(0).ty().dims(), op.ints(field::reduction_dims), c.get(op.operand(1)));
        let kept = |all: &[i64]| {
            (0..).zip(all).filter(|(dim, _)| !reduced.contains(dim)).map(|(_, &it)| it).collect::<Vec<_>>()
        };
        for (number, (at, value)) in positions(shape).zip(c.get(op.operand(0))).enumerate() {
            let sum = &mut sums[flat(&kept(shape), kept(&at))];
            *sum = accumulate(c, operation(op), *sum, value, number);
        }
        Ok(sums)
    }),
    on(&[vector::OUTERPRODUCT], outer_product),
    on(&[vector::CONTRACT], contract),
    on(&[vector::SCAN], scan),
];

fn numbers(op: Op, name: FieldName) -> Vec<i64> {
    op.array(name).iter().copied().filter_map(Attr::as_i64).collect()
}

fn moved(position: &[i64], offsets: &[i64]) -> Vec<i64> {
    position.iter().zip(offsets.iter().chain(std::iter::repeat(&0))).map(|(index, offset)| index + offset).collect()
}

/// `source` maps a position of the result to one of the operand.
fn rearrange(c: &mut Coder, op: Op, source: impl Fn(&[i64]) -> Vec<i64>) -> Coded {
    let (all, shape) = (c.get(op.operand(0)), op.operand(0).ty().dims());
    Ok(positions(op.result(0).ty().dims()).map(|at| all[flat(shape, source(&at))]).collect())
}

/// For each part that the position may name, its number and whether it does; and whether it names any.
fn candidates(c: &mut Coder, shape: &[i64], position: &[Reg]) -> (Vec<(usize, Reg)>, Reg) {
    let (mut parts, mut is_inside) = (vec![(0, c.truth(true))], c.truth(true));
    for (&size, &index) in shape.iter().zip(position) {
        let index = c.resize(index, I64, false);
        let range =
            c.value_of(index).map_or(0..size, |it| it.min(size as u128) as i64..(it + 1).min(size as u128) as i64);
        let tests: Vec<_> = range.map(|at| (at as usize, c.relate_to(Relation::Eq, index, at))).collect();
        let pairs = parts.into_iter().flat_map(|part| tests.iter().map(move |&test| (part, test)));
        parts = pairs.map(|((outer, holds), (at, is_it))| (outer * size as usize + at, c.and(holds, is_it))).collect();
        let is_below = c.relate_to(Relation::Ult, index, size);
        is_inside = c.and(is_inside, is_below);
    }
    (parts, is_inside)
}

/// Poison beyond the shape.
pub fn extract(c: &mut Coder, all: &[Reg], shape: &[i64], position: &[Reg]) -> Coded {
    let length = shape[position.len().min(shape.len())..].iter().product::<i64>() as usize;
    let poisons = c.poisons(&all[..length].iter().map(|reg| reg.ty).collect::<Vec<_>>());
    let parts = candidates(c, shape, position).0.into_iter();
    Ok(parts.fold(poisons, |others, (part, is_it)| c.select_all(is_it, &all[part * length..][..length], &others)))
}

pub fn insert(c: &mut Coder, value: &[Reg], all: &[Reg], shape: &[i64], position: &[Reg]) -> Coded {
    let (mut all, (parts, is_inside)) = (all.to_vec(), candidates(c, shape, position));
    for (part, is_it) in parts {
        let place = &mut all[part * value.len()..][..value.len()];
        place.copy_from_slice(&c.select_all(is_it, value, place));
    }
    let poisons = c.poisons(&all.iter().map(|reg| reg.ty).collect::<Vec<_>>());
    Ok(c.select_all(is_inside, &all, &poisons))
}

/// A mask of no dimensions has one bound.
fn mask(c: &mut Coder, op: Op, bounds: &[Reg]) -> Coded {
    let is_set = |at: Vec<i64>| {
        bounds.iter().zip(at.into_iter().chain([0])).fold(c.truth(true), |all, (&bound, index)| {
            let is_below = c.relate_to(Relation::Sgt, bound, index);
            c.and(all, is_below)
        })
    };
    Ok(positions(op.result(0).ty().dims()).map(is_set).collect())
}

fn masked<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let mask = c.get(op.operand(0));
    c.mask = masked_op(op).map(|_| mask.clone());
    let results = c.region(op.region(0), &[]);
    c.mask = None;
    let Some(others) = op.optional(field::passthru).map(|others| c.get(others)) else { return results };
    let mask = match masked_op(op) {
        Some(read) => mask_of_result(Transfer::of(read), &mask),
        None => mask,
    };
    Ok(mask
        .into_iter()
        .zip(results?)
        .zip(others)
        .map(|((is_set, value), other)| c.select(is_set, value, other))
        .collect())
}

/// A read's mask has the dimensions that the vector runs along, in the memref's order.
fn mask_of_result(read: Transfer, mask: &[Reg]) -> Vec<Reg> {
    let (shape, along) = (read.vector.ty().dims(), |at: &usize| read.map.results[*at].as_dim());
    let mut order: Vec<usize> = (0..read.map.results.len()).filter(|at| along(at).is_some()).collect();
    order.sort_by_key(along);
    let mask_shape: Vec<i64> = order.iter().map(|&at| shape[at]).collect();
    positions(shape).map(|position| mask[flat(&mask_shape, order.iter().map(|&at| position[at]))]).collect()
}

pub fn combining(kind: CombiningKind, ty: Scalar) -> Binary {
    match kind {
        CombiningKind::Add if ty.is_float() => Binary::AddF,
        CombiningKind::Mul if ty.is_float() => Binary::MulF,
        CombiningKind::Add => Binary::Add,
        CombiningKind::Mul => Binary::Mul,
        CombiningKind::Minui => Binary::MinU,
        CombiningKind::Minsi => Binary::MinS,
        CombiningKind::Minnumf => Binary::MinNum,
        CombiningKind::Maxui => Binary::MaxU,
        CombiningKind::Maxsi => Binary::MaxS,
        CombiningKind::Maxnumf => Binary::MaxNum,
        CombiningKind::And => Binary::And,
        CombiningKind::Or => Binary::Or,
        CombiningKind::Xor => Binary::Xor,
        CombiningKind::Maximumf => Binary::Maximum,
        CombiningKind::Minimumf => Binary::Minimum,
    }
}

fn operation(op: Op) -> Binary {
    let is_float = op.result(0).ty().element_or_self().as_float();
    combining(op.get(field::kind), is_float.map_or(Scalar::Int(1), Scalar::Float))
}

/// Takes a value in, unless the mask is off at that number.
fn accumulate(c: &mut Coder, operation: Binary, sum: Reg, value: Reg, number: usize) -> Reg {
    let combined = c.binary(operation, sum, value);
    where_masked(c, number, combined, sum)
}

fn where_masked(c: &mut Coder, number: usize, value: Reg, other: Reg) -> Reg {
    c.mask.as_ref().and_then(|mask| mask.get(number).copied()).map_or(value, |is_set| c.select(is_set, value, other))
}

pub fn reduce(c: &mut Coder, operation: Binary, start: Option<Reg>, values: &[Reg]) -> Coded<Reg> {
    let first = *values.first().ok_or("has no elements")?;
    let (start, skipped) = match start {
        Some(start) => (start, 0),
        None if c.mask.is_some() => (c.identity(operation, first.ty), 0),
        None => (first, 1),
    };
    Ok(values
        .iter()
        .enumerate()
        .skip(skipped)
        .fold(start, |sum, (at, &value)| accumulate(c, operation, sum, value, at)))
}

fn outer_product(c: &mut Coder, op: Op) -> Coded {
    let (columns, sums) = (c.get(op.operand(1)), op.optional(field::acc).map(|sums| c.get(sums)));
    let pairs = c.get(op.operand(0)).into_iter().flat_map(|a| columns.iter().map(move |&b| (a, b)));
    let element = |(at, (a, b)): (usize, (Reg, Reg))| {
        if let Some(sums) = sums.as_ref().filter(|_| operation(op) == Binary::AddF && !a.ty.is_wide()) {
            return c.fused([a, b, sums[at]]).map(|sum| where_masked(c, at, sum, sums[at]));
        }
        let product = c.binary(combining(CombiningKind::Mul, a.ty), a, b);
        Ok(sums.as_ref().map_or(product, |sums| accumulate(c, operation(op), sums[at], product, at)))
    };
    pairs.enumerate().map(element).collect()
}

/// Narrower factors are extended first, integers with their signs.
fn contract(c: &mut Coder, op: Op) -> Coded {
    let (loops, mut sums) = (Loops::of(op).ok_or("has maps that are no permutations")?, c.get(op.operand(2)));
    let size = |level| (0..2).find_map(|side| Some(op.operand(side).ty().dims()[loops.dimension(side, level)?]));
    let (shape, ty): (Vec<_>, _) =
        ((0..loops.reduces.len()).map(|level| size(level).unwrap_or(1)).collect(), sums[0].ty);
    c.afford(shape.iter().fold(3, |count, &size| (size as usize).saturating_mul(count)))?;
    let factors = [0, 1].map(|side| {
        let (values, is_signed) = (c.get(op.operand(side)), !op.operand(side).ty().element_or_self().is_unsigned());
        let widen = |reg: Reg| match (reg.ty.is_float(), ty.is_float()) {
            (true, true) => c.nearest(reg, ty),
            (false, true) => c.int_to_float(reg, ty, is_signed),
            _ => c.resize(reg, ty, is_signed),
        };
        values.into_iter().map(widen).collect::<Regs>()
    });
    for (number, at) in positions(&shape).enumerate() {
        let [a, b, sum] = [0, 1, 2]
            .map(|side| flat(op.operand(side).ty().dims(), loops.indexing[side].iter().map(|&level| at[level])));
        let product = c.binary(combining(CombiningKind::Mul, ty), factors[0][a], factors[1][b]);
        sums[sum] = accumulate(c, operation(op), sums[sum], product, number);
    }
    Ok(sums)
}

/// The initial value starts only an exclusive scan. The second result is the scan's last slice.
fn scan(c: &mut Coder, op: Op) -> Coded {
    let (values, mut last, shape) = (c.get(op.operand(0)), c.get(op.operand(1)), op.operand(0).ty().dims());
    let dim = op.int(field::reduction_dim).unwrap_or(0) as usize;
    let (size, inner, mut all) = (shape[dim] as usize, shape[dim + 1..].iter().product::<i64>() as usize, Vec::new());
    for at in 0..values.len() {
        let sum = &mut last[at / (inner * size) * inner + at % inner];
        *sum = match (at / inner % size, op.flag(field::inclusive)) {
            (0, true) => values[at],
            (0, false) => *sum,
            (_, true) => c.binary(operation(op), *sum, values[at]),
            (_, false) => c.binary(operation(op), *sum, values[at - inner]),
        };
        all.push(*sum);
    }
    Ok([all, last].concat())
}
