//! Rewrites that rest on the ranges of integers: `int-range-optimizations` and `arith-int-range-narrowing`.

use std::cell::RefCell;

use crate::dataflow::Facts;
use crate::dataflow::range::Range;
use crate::dataflow::ranges::{self, Fact, width_of};
use crate::dialects::arith::build::materialize;
use crate::dialects::arith::predicate::Predicate;
use crate::dialects::common::lanes::filled;
use crate::ir::{Attr, Ir, Op, OpId, Place, Result, Type, Value, ValueId};
use crate::rewrite::{ConstantValue, Greedy, Matched, Patterns, RegionSimplification, Rewriter};
use crate::spec::cases::IntegerOverflowFlags;
use crate::spec::ops::arith;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

struct Known(RefCell<Facts<Fact>>);

impl Known {
    fn of(&self, value: Value) -> Option<Range> {
        *self.0.borrow().of(value.id)?
    }

    fn copy(&self, from: Value, to: ValueId) {
        let fact = self.of(from);
        self.0.borrow_mut().set(to, fact);
    }
}

/// A merged block would serve values of other ranges, so blocks are merged only at the end.
fn apply(ir: &mut Ir, root: OpId, patterns: &mut Patterns) -> Result {
    Greedy { regions: RegionSimplification::Normal, ..Greedy::default() }.run(ir, root, patterns)?;
    let has_branches = ir.op(root).preorder().any(|op| !op.successor_ids().is_empty());
    if has_branches { Greedy::default().run(ir, root, &mut Patterns::default()).map(drop) } else { Ok(()) }
}

pub fn optimize(ir: &mut Ir, root: OpId) -> Result {
    let known = Known(RefCell::new(ranges::solve(ir.op(root))));
    let patterns = Patterns::default()
        .with_closure(&[arith::REMSI, arith::REMUI], 1, |r, op| drop_remainder(r, op, &known))
        .with_closure_where(|def| !def.has(Trait::Constant), |r, op| use_constants(r, op, &known));
    apply(ir, root, &mut { patterns })
}

fn use_constant(r: &mut Rewriter, value: ValueId, dialect: &str, known: &Known) -> Matched {
    let (view, ty) = (r.value(value), r.ty(value));
    let number = known.of(view).filter(|_| !view.is_unused())?.value()?;
    let (constant, loc) = (filled(ty, Attr::int(ty.element_or_self(), number))?, view.loc());
    let new = r.materialize(dialect, constant, ty).or_else(|| Some(r.emit(materialize(constant, ty, loc)?)))?;
    known.copy(r.value(value), new);
    r.replace_uses(value, new);
    Some(())
}

fn use_constants(r: &mut Rewriter, op: OpId, known: &Known) -> Matched {
    let (dialect, results) = (r.op(op).dialect(), r.op(op).results().id_list());
    let mut count = results.into_iter().filter_map(|result| use_constant(r, result, dialect, known)).count();
    if count > 0 && r.op(op).is_trivially_dead() {
        return r.erase(op);
    }
    for block in r.op(op).regions().flat_map(|region| region.blocks()).map(|it| it.id).collect::<Vec<_>>() {
        r.set_place(Place::Start(block));
        let arguments = r.ir.block(block).arguments().id_list();
        count += arguments.into_iter().filter_map(|argument| use_constant(r, argument, dialect, known)).count();
    }
    (count > 0).then_some(())
}

fn drop_remainder(r: &mut Rewriter, op: OpId, known: &Known) -> Matched {
    let (view, modulus) = (r.op(op), r.op(op).operand(1).constant_int()?);
    let [low, high] = known.of(view.operand(0))?.bounds(view.is(arith::REMSI));
    let dividend = (low >= 0 && high < modulus.into()).then_some(view.operand(0).id)?;
    r.replace(op, &[dividend])
}

pub fn narrow(ir: &mut Ir, root: OpId, widths: &[u32]) -> Result {
    let known = Known(RefCell::new(ranges::solve(ir.op(root))));
    let patterns = Patterns::default()
        .with_closure_where(|def| def.has(Trait::Elementwise), |r, op| narrow_op(r, op, widths, &known))
        .with_closure(&[arith::INDEX_CAST, arith::INDEX_CASTUI], 1, |r, op| drop_cast_pair(r, op, widths));
    apply(ir, root, &mut { patterns })
}

/// In which readings, the unsigned and the signed, the op gives the same with fewer bits.
fn safe_readings(op: Op) -> [bool; 2] {
    match op.kind() {
        arith::DIVSI | arith::CEILDIVSI | arith::FLOORDIVSI | arith::REMSI | arith::SHRSI => [false, true],
        arith::MINSI | arith::MAXSI => [false, true],
        arith::DIVUI | arith::CEILDIVUI | arith::REMUI | arith::SHRUI => [true, false],
        arith::CMPI => {
            let predicate = Predicate::of(op, field::predicate);
            [!predicate.signed || predicate.is_equality(), true]
        }
        _ => [op.dialect() == "arith"; 2],
    }
}

fn cast(r: &mut Rewriter, value: ValueId, ty: Type, is_signed: bool) -> ValueId {
    let has_index = [r.ty(value), ty].iter().any(|ty| ty.element_or_self().is_index());
    let kind = match (has_index, width_of(ty) < width_of(r.ty(value)), is_signed) {
        (true, _, true) => arith::INDEX_CAST,
        (true, _, false) => arith::INDEX_CASTUI,
        (_, true, _) => arith::TRUNCI,
        (_, _, true) => arith::EXTSI,
        _ => arith::EXTUI,
    };
    r.apply_as(kind, &[value], ty)
}

fn narrow_op(r: &mut Rewriter, op: OpId, widths: &[u32], known: &Known) -> Matched {
    let (view, is_comparison) = (r.op(op), r.op(op).is(arith::CMPI));
    let values = || view.operands().chain(view.results().filter(|_| !is_comparison));
    let ty = view.operands().first().filter(|_| view.results().len() == 1)?.ty();
    let ranges = values().map(|value| known.of(value).filter(|_| value.ty() == ty)).collect::<Option<Vec<_>>>()?;
    let is_safe = |width: u32| match view.kind() {
        arith::SHLI | arith::SHRSI | arith::SHRUI => ranges[1].unsigned[1] < width.into(),
        // The least integer has no remainder by -1.
        arith::REMSI => ranges[0].signed[0] > -(1 << width >> 1) || ranges[1].signed[0] >= 0,
        _ => true,
    };
    let reading = |&width: &u32| {
        let fits = [0, 1].map(|at| ranges.iter().all(|range| range.fits(width, at == 1)));
        let is_usable = (0..2).any(|at| fits[at] && safe_readings(view)[at]);
        (is_usable && is_safe(width)).then_some((width, fits))
    };
    let (width, fits) = widths.iter().filter(|&&width| 0 < width && width < ranges[0].width).find_map(reading)?;
    let (narrow, result) =
        (if ty.is_shaped() { ty.with_element(Type::int(width)) } else { Type::int(width) }, view.result(0).id);
    let mut state = r.ir.state_of(op);
    for (operand, range) in state.operands.iter_mut().zip(ranges) {
        *operand = cast(r, *operand, narrow, !fits[0] && (is_comparison || range.signed[0] < 0));
    }
    if let Some(flags) = r.op(op).case::<IntegerOverflowFlags>(field::overflowFlags) {
        let broken =
            [IntegerOverflowFlags::NUW, IntegerOverflowFlags::NSW].into_iter().zip(fits).filter(|(_, fits)| !fits);
        state = state
            .with(field::overflowFlags, IntegerOverflowFlags(broken.fold(flags.0, |all, (flag, _)| all & !flag.0)));
    }
    if !is_comparison {
        state.result_types[0] = narrow;
    }
    let new = r.emit(state);
    let new = if is_comparison { new } else { cast(r, new, ty, !fits[0]) };
    known.copy(r.value(result), new);
    r.replace(op, &[new])
}

/// Between two narrowed ops, an integer goes to `index` and back.
fn drop_cast_pair(r: &mut Rewriter, op: OpId, widths: &[u32]) -> Matched {
    let (outer, wide) = (r.op(op), r.op(op).operand(0));
    let source = wide.defined_by(outer.kind())?.operand(0);
    let is_narrowed = source.ty().is_integer() && width_of(source.ty()).is_some_and(|width| widths.contains(&width));
    let source = (is_narrowed && source.ty() == outer.result(0).ty()).then_some(source.id)?;
    r.replace(op, &[source])
}
