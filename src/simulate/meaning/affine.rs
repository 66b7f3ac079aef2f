//! The affine dialect.

use super::control::{either, mixed, ranges};
use super::memref::{Transfer, atomic_operation, dma};
use super::transfer::{load_vector, store_vector};
use super::{Meaning, nothing, on};
use crate::dialects::affine::{Bound, dma as affine_dma, loop_bounds, mapped, parallel_bounds};
use crate::ir::{AffineExpr, AffineExprKind, AffineOp, Attr, Op};
use crate::simulate::coder::{Binary, Coded, Coder, MemRef, Regs, Relation};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::Reg;
use crate::spec::cases::{AtomicRMWKind, Case};
use crate::spec::field;
use crate::spec::ops::affine;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[affine::APPLY], |c, op| Ok(apply(c, mapped(op)))),
    on(&[affine::MIN], |c, op| Ok(vec![extremum(c, mapped(op), Binary::MinS)?])),
    on(&[affine::MAX], |c, op| Ok(vec![extremum(c, mapped(op), Binary::MaxS)?])),
    on(&[affine::FOR], |c, op| {
        let [lower, upper] = loop_bounds(op);
        let step = c.index(op.int(field::step).unwrap_or(1));
        let range = [extremum(c, lower, Binary::MaxS)?, extremum(c, upper, Binary::MinS)?, step];
        c.hand_over(op);
        c.count(range, true, &c.all(op.group(field::inits)), |c, at, carried| {
            c.region(op.region(0), &[&[at], carried].concat())
        })
    }),
    on(&[affine::IF], |c, op| {
        let (set, inputs) =
            (op.attr(field::condition).and_then(Attr::as_integer_set).ok_or("has no set")?, c.all(op.operands()));
        let holds =
            set.constraints.iter().zip(set.equalities).fold(c.truth(true), |all, (&constraint, &is_equality)| {
                let value = evaluate(c, constraint, set.dims, &inputs);
                let holds = c.relate_to(if is_equality { Relation::Eq } else { Relation::Sge }, value, 0);
                c.and(all, holds)
            });
        either(c, op, holds)
    }),
    on(&[affine::PARALLEL], parallel),
    on(&[affine::LOAD], |c, op| {
        let (memref, indices) = element(c, op)?;
        let address = c.address(&memref, &indices);
        c.load_value(address, memref.element, None, Manner::PLAIN)
    }),
    on(&[affine::STORE], |c, op| {
        let (memref, indices) = element(c, op)?;
        let address = c.address(&memref, &indices);
        c.store_value(address, memref.element, &c.get(op.operand(0)), None, Manner::PLAIN)
    }),
    on(&[affine::VECTOR_LOAD], |c, op| {
        let (memref, indices) = element(c, op)?;
        load_vector(c, &memref, &indices, op.result(0).ty(), None)
    }),
    on(&[affine::VECTOR_STORE], |c, op| {
        let (memref, indices) = element(c, op)?;
        store_vector(c, &memref, &indices, op.operand(0), None)
    }),
    on(&[affine::PREFETCH, affine::DMA_WAIT], nothing),
    on(&[affine::DMA_START], |c, op| {
        let (accesses, rest) = affine_dma::operands(op);
        let sides = [accesses[0], accesses[1]].map(|(memref, bound)| Transfer { memref, indices: apply(c, bound) });
        dma(c, sides, &c.all(rest))
    }),
    on(&[affine::DELINEARIZE_INDEX], delinearize),
    on(&[affine::LINEARIZE_INDEX], |c, op| {
        let (indices, basis) =
            (c.all(op.group(field::multi_index)), mixed(c, op, field::dynamic_basis, field::static_basis));
        let sizes = [&indices[..indices.len() - basis.len()], &basis].concat();
        let (strides, mut sum) = (exact_strides(c, &sizes), c.index(0));
        for (&index, stride) in indices.iter().zip(strides) {
            let term = exactly(c, Binary::Mul, index, stride);
            sum = exactly(c, Binary::Add, sum, term);
        }
        for (dim, &size) in (0..indices.len()).rev().zip(basis.iter().rev()).filter(|_| op.flag(field::disjoint)) {
            // The first may be negative.
            let is_inside = c.relate(if dim == 0 { Relation::Slt } else { Relation::Ult }, indices[dim], size);
            sum = c.poison_unless(is_inside, sum);
        }
        Ok(vec![sum])
    }),
];

/// Affine arithmetic is that of whole numbers, so a result that does not fit is poison.
fn exactly(c: &mut Coder, operation: Binary, a: Reg, b: Reg) -> Reg {
    c.without_wrap(operation, a, b, [true, false])
}

fn exact_strides(c: &mut Coder, sizes: &[Reg]) -> Regs {
    let mut strides = vec![c.index(1); sizes.len()];
    for dim in (1..sizes.len()).rev() {
        let is_size = c.relate_to(Relation::Sgt, sizes[dim], 0);
        c.demand(is_size, Kind::Undefined, "has a basis that is not positive");
        strides[dim - 1] = exactly(c, Binary::Mul, strides[dim], sizes[dim]);
    }
    strides
}

pub fn evaluate(c: &mut Coder, expr: AffineExpr, dims: usize, inputs: &[Reg]) -> Reg {
    let (operation, lhs, rhs) = match expr.kind() {
        AffineExprKind::Constant(number) => return c.index(number),
        AffineExprKind::Dim(at) => return inputs[at],
        AffineExprKind::Symbol(at) => return inputs[dims + at],
        AffineExprKind::Binary(operation, lhs, rhs) => (operation, lhs, rhs),
    };
    let [lhs, rhs] = [lhs, rhs].map(|side| evaluate(c, side, dims, inputs));
    let operation = match operation {
        AffineOp::Add => return exactly(c, Binary::Add, lhs, rhs),
        AffineOp::Mul => return exactly(c, Binary::Mul, lhs, rhs),
        AffineOp::Mod => Binary::Mod,
        AffineOp::FloorDiv => Binary::FloorDivS,
        AffineOp::CeilDiv => Binary::CeilDivS,
    };
    let is_allowed = c.relate_to(Relation::Sge, rhs, 0);
    c.demand(is_allowed, Kind::Undefined, "divides by a negative number");
    c.binary(operation, lhs, rhs)
}

fn apply(c: &mut Coder, Bound { map, operands }: Bound) -> Regs {
    let inputs = c.all(operands);
    map.results.iter().map(|&result| evaluate(c, result, map.dims, &inputs)).collect()
}

fn extremum(c: &mut Coder, bound: Bound, operation: Binary) -> Coded<Reg> {
    apply(c, bound)
        .into_iter()
        .reduce(|a, b| c.binary(operation, a, b))
        .ok_or_else(|| "has a map with no results".into())
}

fn element(c: &mut Coder, op: Op) -> Coded<(MemRef, Regs)> {
    Ok((c.memref(op.operand_named(field::memref))?, apply(c, mapped(op))))
}

fn parallel<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let [(lower, lower_groups), (upper, upper_groups)] = parallel_bounds(op);
    let lower = lower.split(&lower_groups).map(|bound| extremum(c, bound, Binary::MaxS)).collect::<Coded>()?;
    let upper = upper.split(&upper_groups).map(|bound| extremum(c, bound, Binary::MinS)).collect::<Coded>()?;
    let steps = op.array(field::steps).iter().map(|step| c.index(step.as_i64().unwrap_or(1))).collect();
    let (mut operations, mut starts) = (Vec::new(), Vec::new());
    for (kind, result) in op.array(field::reductions).iter().zip(op.results()) {
        let operation =
            atomic_operation(kind.as_i64().and_then(AtomicRMWKind::from_value).ok_or("has an unknown reduction")?);
        for ty in c.scalars(result.ty())? {
            operations.push(operation);
            starts.push(c.identity(operation, ty));
        }
    }
    c.nest(&ranges([lower, upper, steps]), &[], &starts, &mut |c, counters, sums| {
        let values = c.region(op.region(0), counters)?;
        Ok(operations
            .iter()
            .zip(sums)
            .zip(values)
            .map(|((&operation, &sum), value)| c.binary(operation, sum, value))
            .collect())
    })
}

/// The first index is not bounded by its size.
fn delinearize(c: &mut Coder, op: Op) -> Coded {
    let (basis, mut rest) = (mixed(c, op, field::dynamic_basis, field::static_basis), c.one(op.operand(0)));
    let (mut indices, inner) = (Vec::new(), &basis[basis.len() + 1 - op.results().len().max(1)..]);
    let whole = exact_strides(c, &[&[rest], inner].concat())[0];
    let fits = c.relate_to(Relation::Sgt, whole, 0);
    c.demand(fits, Kind::Undefined, "has a basis whose product does not fit");
    for &size in basis.iter().rev().take(op.results().len().saturating_sub(1)) {
        indices.push(c.binary(Binary::Mod, rest, size));
        rest = c.binary(Binary::FloorDivS, rest, size);
    }
    Ok(indices.into_iter().chain([rest]).rev().collect())
}
