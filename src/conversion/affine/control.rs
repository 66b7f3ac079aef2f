//! Affine loops and conditions as scf ops.

use super::expr::{expand_expr, extremum};
use crate::dialects::affine::control::reductions;
use crate::dialects::affine::{Applied, Bound, loop_bounds, parallel_bounds};
use crate::dialects::arith::build::BuildArith;
use crate::ir::{AffineMap, Attr, OpId, OpKind, OpState, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops::affine::{For, If, Parallel};
use crate::spec::ops::{arith, scf};
use crate::spec::prelude::*;

/// Replaces an op with one that has the same results and takes over its regions.
fn replace_keeping_regions(rewriter: &mut Rewriter, op: OpId, state: OpState) -> Matched {
    let new = rewriter.create(state.results(rewriter.op(op).results().types()));
    for index in 0..rewriter.op(op).region_ids().len() {
        rewriter.inline_region(rewriter.op(op).region(index).id, rewriter.op(new).region(index).id, None);
    }
    rewriter.replace(op, &rewriter.op(new).results().id_list())
}

fn limits(rewriter: &mut Rewriter, [lower, upper]: &[Applied; 2]) -> Option<[ValueId; 2]> {
    Some([extremum(rewriter, lower, arith::MAXSI)?, extremum(rewriter, upper, arith::MINSI)?])
}

pub fn for_loop(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let [lower, upper] = limits(rewriter, &loop_bounds(rewriter.op(op)).map(Applied::from))?;
    let step = rewriter.index_constant(For(rewriter.op(op)).step());
    let state = rewriter.build(scf::FOR).operands(&[lower, upper, step]).group(For(rewriter.op(op)).inits().ids());
    replace_keeping_regions(rewriter, op, state)
}

pub fn condition(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let set = If(rewriter.op(op)).condition().as_integer_set()?;
    let map = AffineMap { dims: set.dims, symbols: set.symbols, results: set.constraints };
    let inputs = Applied::from(Bound { map, operands: rewriter.op(op).operands() });
    let (zero, mut all) = (rewriter.index_constant(0), None);
    for (&constraint, &is_equality) in set.constraints.iter().zip(set.equalities) {
        let value = expand_expr(rewriter, constraint, &inputs)?;
        let holds = rewriter.cmpi(if is_equality { CmpIPredicate::Eq } else { CmpIPredicate::Sge }, value, zero);
        all = Some(all.map_or(holds, |all| rewriter.apply(arith::ANDI, &[all, holds])));
    }
    replace_keeping_regions(rewriter, op, rewriter.build(scf::IF).operand(all?))
}

pub fn yielded(rewriter: &mut Rewriter, op: OpId) -> Matched {
    rewriter.replace_with(op, rewriter.build(scf::YIELD).group(rewriter.op(op).operands().ids()))
}

/// The op that combines two values, and the value that changes nothing.
fn reduction(kind: &str, ty: Type) -> Option<(OpKind, Attr)> {
    Some(match kind {
        "addf" => (arith::ADDF, Attr::float(ty, 0.0)),
        "mulf" => (arith::MULF, Attr::float(ty, 1.0)),
        "maximumf" => (arith::MAXIMUMF, Attr::float(ty, f64::NEG_INFINITY)),
        "minimumf" => (arith::MINIMUMF, Attr::float(ty, f64::INFINITY)),
        "addi" => (arith::ADDI, Attr::int(ty, 0)),
        "muli" => (arith::MULI, Attr::int(ty, 1)),
        "ori" => (arith::ORI, Attr::int(ty, 0)),
        "andi" => (arith::ANDI, Attr::int(ty, -1)),
        _ => return None,
    })
}

pub fn parallel(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let view = rewriter.op(op);
    let [(lower, lower_sizes), (upper, upper_sizes)] = parallel_bounds(view);
    let combined = reductions(view).zip(view.results().types()).map(|(kind, ty)| reduction(kind, ty).ok_or(kind));
    let combined: Vec<_> = match combined.collect() {
        _ if view.operands().len() != lower.map.inputs() + upper.map.inputs() => {
            return rewriter.fail(view.error("has not as many operands as its bounds have dimensions and symbols"));
        }
        Err(kind) => {
            return rewriter.fail(view.error(format!("has the reduction '{kind}', which arith cannot express")));
        }
        Ok(combined) => combined,
    };
    let bounds: Vec<_> =
        lower.split(&lower_sizes).zip(upper.split(&upper_sizes)).map(|(l, u)| [l.into(), u.into()]).collect();
    let (steps, terminator) = (Parallel(view).steps(), view.body()?.last_op()?.id);

    let limits: Vec<_> = bounds.iter().map(|bounds| limits(rewriter, bounds)).collect::<Option<_>>()?;
    let [lower, upper] = [0, 1].map(|side| limits.iter().map(|limits| limits[side]).collect::<Vec<_>>());
    let steps: Vec<_> = steps.iter().filter_map(|step| Some(rewriter.index_constant(step.as_i64()?))).collect();
    let inits: Vec<_> = combined.iter().map(|&(_, neutral)| rewriter.arith_constant(neutral)).collect();
    replace_keeping_regions(
        rewriter,
        op,
        rewriter.build(scf::PARALLEL).group(&lower).group(&upper).group(&steps).group(&inits),
    );

    rewriter.set_place(Place::Before(terminator));
    let mut reduce =
        OpState::new(scf::REDUCE, rewriter.op(terminator).loc()).group(rewriter.op(terminator).operands().ids());
    reduce.regions.extend(combined.iter().map(|_| rewriter.ir.new_region()));
    let regions = reduce.regions.clone();
    rewriter.replace_with(terminator, reduce);
    for ((region, (combine, _)), init) in regions.into_iter().zip(combined).zip(inits) {
        let block = rewriter.create_block(region, None, &[rewriter.ty(init); 2]);
        let value = rewriter.apply(combine, &rewriter.ir.block(block).arguments().id_list());
        rewriter.create(rewriter.build(scf::REDUCE_RETURN).operand(value));
    }
    Some(())
}
