//! Making loops and conditionals.
//!
//! As in MLIR, a body is built before the op that holds it, so the greedy driver meets its ops only in its next round.
//! The order of the constants in the output depends on that.

use crate::ir::{Place, RegionId, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::{arith, scf, vector};
use crate::spec::prelude::*;

/// What a region yields.
pub type Carried = Option<ValueId>;

/// A region of one block, which `build` fills given its arguments.
pub fn body(
    rewriter: &mut Rewriter,
    arguments: &[Type],
    build: impl FnOnce(&mut Rewriter, &[ValueId]) -> Carried,
) -> RegionId {
    let region = rewriter.ir.new_region();
    let block = rewriter.ir.append_block(region);
    let arguments: Vec<_> = arguments.iter().map(|&ty| rewriter.ir.add_argument(block, ty, rewriter.loc)).collect();
    rewriter.at(Place::End(block), |rewriter| {
        let yielded = build(rewriter, &arguments);
        rewriter.create(rewriter.build(scf::YIELD).group(yielded.as_slice()));
    });
    region
}

/// `limits` are the start, the end and the step. `build` is given the counter and the carried value.
pub fn for_loop(
    rewriter: &mut Rewriter,
    limits: [ValueId; 3],
    init: Carried,
    build: impl FnOnce(&mut Rewriter, ValueId, Carried) -> Carried,
) -> Carried {
    let ty = init.map(|init| rewriter.ty(init));
    let region = body(rewriter, &[&[Type::INDEX], ty.as_slice()].concat(), |rewriter, arguments| {
        build(rewriter, arguments[0], arguments.get(1).copied())
    });
    let op = rewriter.create(rewriter.build(scf::FOR).operands(&limits).optional(init).results(ty).region(region));
    rewriter.op(op).results().ids().first().copied()
}

/// With no condition, only `then` is built, in line.
pub fn if_else(
    rewriter: &mut Rewriter,
    condition: Option<ValueId>,
    ty: Option<Type>,
    then: impl FnOnce(&mut Rewriter) -> Carried,
    otherwise: impl FnOnce(&mut Rewriter) -> Carried,
) -> Carried {
    let Some(condition) = condition else { return then(rewriter) };
    let then = body(rewriter, &[], |rewriter, _| then(rewriter));
    let otherwise = body(rewriter, &[], |rewriter, _| otherwise(rewriter));
    let op = rewriter.create(rewriter.build(scf::IF).operand(condition).results(ty).region(then).region(otherwise));
    rewriter.op(op).results().ids().first().copied()
}

/// A scalable length from its smallest.
pub fn times_vscale(rewriter: &mut Rewriter, length: ValueId) -> ValueId {
    let vscale = rewriter.apply_as(vector::VSCALE, &[], Type::INDEX);
    rewriter.apply(arith::MULI, &[length, vscale])
}

/// A conditional with no results and no `else`.
pub fn when(rewriter: &mut Rewriter, condition: ValueId, then: impl FnOnce(&mut Rewriter)) {
    let then = body(rewriter, &[], |rewriter, _| {
        then(rewriter);
        None
    });
    rewriter.create(rewriter.build(scf::IF).operand(condition).region(then));
}
