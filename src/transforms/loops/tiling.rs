//! `scf-parallel-loop-tiling`: splits each innermost `scf.parallel` into a loop over tiles and a loop within one.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::scf::loops::{count_trips, counter_on_trip, is_consistent};
use crate::dialects::scf::{block_of, terminator_of};
use crate::ir::{AffineExpr, AffineMap, Attr, Diagnostic, Ir, Loc, MlirFault, Op, OpId, Place, Result, Type, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::field;
use crate::spec::ops::{affine, arith, scf};
use crate::spec::prelude::*;

/// Dimensions beyond `sizes` get tiles of 1. With `guards`, every tile is whole and a test skips what lies outside.
pub fn run(ir: &mut Ir, root: OpId, sizes: &[i64], guards: bool) -> Result {
    if let Some(size) = sizes.iter().find(|&&size| size <= 0) {
        return Err(Diagnostic::error(Loc::Unknown, format!("tile size cannot be {size}")));
    }
    let is_innermost = |op: &Op| !op.preorder().skip(1).any(|inner| inner.is(scf::PARALLEL));
    let loops =
        ir.op(root).preorder().filter(|&op| op.is(scf::PARALLEL) && op.results().is_empty() && is_consistent(op));
    for id in loops.filter(is_innermost).map(|op| op.id).collect::<Vec<_>>() {
        let (op, sizes) = (scf::Parallel(ir.op(id)), sizes.iter().copied().chain(std::iter::repeat(1)));
        let bounds = op.lower_bound().zip(op.upper_bound()).zip(op.step()).zip(sizes);
        let mut axes: Vec<_> =
            bounds.map(|(((lower, upper), step), size)| Axis::new([lower.id, upper.id, step.id], size)).collect();
        let rewriter = &mut Rewriter::new(ir, id);
        axes.iter_mut().for_each(|axis| axis.count_if_risky(rewriter));
        tile(rewriter, id, &axes, guards);
    }
    Ok(())
}

struct Axis {
    lower: ValueId,
    upper: ValueId,
    step: ValueId,
    /// Iterations in a tile.
    size: i64,
    /// The loop's own bounds, where the others count its trips.
    counted: Option<[ValueId; 3]>,
}

impl Axis {
    fn new([lower, upper, step]: [ValueId; 3], size: i64) -> Axis {
        Axis { lower, upper, step, size, counted: None }
    }

    /// Tiles the numbers of the trips instead, if the step between tiles or the distance to the bound may overflow.
    fn count_if_risky(&mut self, rewriter: &mut Rewriter) {
        let bounds = [self.lower, self.upper, self.step];
        let [lower, upper, step] = bounds.map(|value| rewriter.value(value).constant_int());
        let is_assumed = rewriter.ir.settings.keeps(MlirFault::LoopBounds);
        let distance_fits = match (lower, upper) {
            (Some(lower), Some(upper)) => upper.checked_sub(lower).is_some(),
            // With steps of 1, a distance that overflows is a loop that never ends.
            _ => is_assumed || lower >= Some(0) || step == Some(1),
        };
        if !distance_fits || step.map_or(!is_assumed, |step| step.checked_mul(self.size).is_none()) {
            let (upper, [lower, step]) = (count_trips(rewriter, bounds), [0, 1].map(|it| rewriter.index_constant(it)));
            *self = Axis { counted: Some(bounds), ..Axis::new([lower, upper, step], self.size) };
        }
    }

    fn has_whole_tiles(&self, ir: &Ir) -> bool {
        let constant = |value| ir.value(value).defined_by(arith::CONSTANT)?.result(0).constant_int();
        let [Some(lower), Some(upper), Some(step @ 1..)] = [self.lower, self.upper, self.step].map(constant) else {
            return false;
        };
        (upper.wrapping_sub(lower) as u64).div_ceil(step as u64).is_multiple_of(self.size as u64)
    }

    /// Whether the iteration lies inside the loop. MLIR scales the offset by the step a second time and compares
    /// without a sign, which is right for a step of 1 from a start that is not negative.
    fn test(&self, rewriter: &mut Rewriter, start: ValueId, offset: ValueId) -> ValueId {
        let is_assumed = rewriter.ir.settings.keeps(MlirFault::LoopBounds);
        let [lower, step] = [self.lower, self.step].map(|value| rewriter.value(value).constant_int());
        if !(lower.map_or(is_assumed, |lower| lower >= 0) && step.map_or(is_assumed, |step| step == 1)) {
            let left = rewriter.apply(arith::SUBI, &[self.upper, start]);
            return rewriter.cmpi(CmpIPredicate::Ult, offset, left);
        }
        let scaled = rewriter.apply(arith::MULI, &[offset, self.step]);
        let index = rewriter.apply(arith::ADDI, &[scaled, start]);
        rewriter.cmpi(CmpIPredicate::Ult, index, self.upper)
    }
}

/// Makes a loop, goes before its terminator, and gives its counters.
fn enter_loop(rewriter: &mut Rewriter, [lower, upper, steps]: [&[ValueId]; 3]) -> Vec<ValueId> {
    let new = rewriter.create(rewriter.build(scf::PARALLEL).group(lower).group(upper).group(steps));
    let block = rewriter.create_block(rewriter.op(new).region(0).id, None, &vec![Type::INDEX; steps.len()]);
    let end = rewriter.create(rewriter.build(scf::REDUCE));
    rewriter.set_place(Place::Before(end));
    rewriter.ir.block(block).arguments().ids().to_vec()
}

fn tile(rewriter: &mut Rewriter, id: OpId, axes: &[Axis], guards: bool) {
    let each = |part: fn(&Axis) -> ValueId| axes.iter().map(part).collect::<Vec<_>>();
    let zero = rewriter.index_constant(0);
    let sizes: Vec<_> = axes.iter().map(|axis| rewriter.index_constant(axis.size)).collect();
    let strides: Vec<_> =
        axes.iter().zip(sizes).map(|(axis, size)| rewriter.apply(arith::MULI, &[axis.step, size])).collect();
    let starts = enter_loop(rewriter, [&each(|axis| axis.lower), &each(|axis| axis.upper), &strides]);

    let [stride, upper, start] = [0, 1, 2].map(AffineExpr::dim);
    let clipped = AffineMap::new(3, 0, [stride, upper - start]).to_attr();
    let length = |((axis, &stride), &start): ((&Axis, &ValueId), &ValueId)| {
        if guards || axis.has_whole_tiles(rewriter.ir) {
            return stride;
        }
        let state = rewriter.build(affine::MIN).attr(field::map, clipped).group(&[stride, axis.upper, start]);
        rewriter.emit(state.result(Type::INDEX))
    };
    let lengths: Vec<_> = axes.iter().zip(&strides).zip(&starts).map(length).collect();
    let offsets = enter_loop(rewriter, [&vec![zero; axes.len()], &lengths, &each(|axis| axis.step)]);
    let index = |((axis, &offset), &start): ((&Axis, &ValueId), &ValueId)| {
        let sum = rewriter.apply(arith::ADDI, &[offset, start]);
        axis.counted.map_or(sum, |bounds| counter_on_trip(rewriter, bounds, sum))
    };
    let indices: Vec<_> = axes.iter().zip(&offsets).zip(&starts).map(index).collect();

    if guards && !axes.iter().all(|axis| axis.has_whole_tiles(rewriter.ir)) {
        let mut is_inside = rewriter.arith_constant(Attr::bool(true));
        for (position, axis) in axes.iter().enumerate() {
            let holds = axis.test(rewriter, starts[position], offsets[position]);
            is_inside = rewriter.apply(arith::ANDI, &[is_inside, holds]);
        }
        let guard = rewriter.create(rewriter.build(scf::IF).operand(is_inside));
        rewriter.create_block(rewriter.op(guard).region(0).id, None, &[]);
        let end = rewriter.create(rewriter.build(scf::YIELD));
        rewriter.set_place(Place::Before(end));
    }
    rewriter.erase(terminator_of(rewriter.op(id), 0).id);
    rewriter.inline_block(block_of(rewriter.op(id), 0).id, rewriter.place(), &indices);
    rewriter.erase(id);
}
