//! Spells out structured control flow as branches between blocks.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::arith::fold::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, overflow_attr};
use crate::dialects::cf::{Jump, br, cond_br, switch};
use crate::dialects::common::lanes::{self, Int};
use crate::dialects::scf::canonicalize::{expand_execute_region, unnegate};
use crate::dialects::scf::loops::{dimensions, is_consistent};
use crate::dialects::scf::{block_of, terminator_of};
use crate::ir::{
    Attr, BlockId, Ir, Loc, MlirFault, NamedAttr, Op, OpId, OpKind, OpState, Place, RegionId, Result, Type, ValueId,
};
use crate::rewrite::ConstantValue;
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops::scf::{Condition, For, IndexSwitch, Parallel};
use crate::spec::prelude::*;
use crate::spec::{ParamDef, field, ops};

type Lower = fn(&mut Rewriter, OpId) -> Matched;

const LOWERINGS: [(OpKind, Lower); 7] = [
    (ops::scf::EXECUTE_REGION, expand_execute_region),
    (ops::scf::FOR, lower_for),
    (ops::scf::FORALL, lower_nest),
    (ops::scf::IF, lower_if),
    (ops::scf::INDEX_SWITCH, lower_index_switch),
    (ops::scf::PARALLEL, lower_nest),
    (ops::scf::WHILE, lower_while),
];

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    ir.op(root).preorder().try_for_each(check_lowerable)?;
    if !ir.settings.keeps(MlirFault::StackInLoop) {
        super::loop_stack::bound(ir, root);
    }
    // Later ops go first, so that no op moves to a new block twice; outer ones too, so that no block moves twice.
    let mut pending = vec![root];
    while let Some(op) = pending.pop() {
        pending.extend(ir.op(op).children().filter(|child| !child.region_ids().is_empty()).flat_map(past_reduce));
        if let Some((_, lower)) = LOWERINGS.iter().find(|(kind, _)| ir.op(op).is(*kind)) {
            lower(&mut Rewriter::new(ir, op), op);
        }
    }
    Ok(())
}

fn check_lowerable(op: Op) -> Result {
    if op.is(ops::scf::FORALL) && !op.results().is_empty() {
        let error = op.plain_error("failed to legalize operation 'scf.forall' that was explicitly marked illegal");
        return Err(error.with_help("only a forall without shared outputs can be lowered"));
    }
    let message = "needs both bounds for each step, and initial values of the types of its results";
    if is_consistent(op) { Ok(()) } else { Err(op.error(message)) }
}

/// An `scf.reduce` goes with its loop, so the ops in it stand for it.
fn past_reduce(op: Op) -> Vec<OpId> {
    if op.is(ops::scf::REDUCE) { op.children().map(|child| child.id).collect() } else { vec![op.id] }
}

/// An op's block, cut in two before the op.
struct Cut {
    head: BlockId,
    tail: BlockId,
    region: RegionId,
}

impl Cut {
    fn before(rewriter: &mut Rewriter, op: OpId) -> Option<Cut> {
        let (head, region) = (rewriter.op(op).block()?.id, rewriter.op(op).parent_region()?.id);
        Some(Cut { head, tail: rewriter.split_block(Place::Before(op)), region })
    }

    /// Moves the block of one of the op's regions in before another. Returns it and its terminator.
    fn take(&self, rewriter: &mut Rewriter, op: OpId, region: usize, before: BlockId) -> (BlockId, OpId) {
        let (block, last) = (block_of(rewriter.op(op), region).id, terminator_of(rewriter.op(op), region).id);
        rewriter.move_block(block, self.region, Some(before));
        (block, last)
    }

    fn end_head(&self, rewriter: &mut Rewriter, branch: OpState) {
        rewriter.at(Place::End(self.head), |rewriter| rewriter.create(branch));
    }
}

/// Replaces a yield with a branch that passes its values.
fn branch_on(rewriter: &mut Rewriter, last: OpId, to: BlockId, loc: Loc, attrs: Vec<NamedAttr>) {
    let branch = br(loc, &Jump::to(to, rewriter.op(last).operands().ids())).attrs(attrs);
    rewriter.at(Place::Before(last), |rewriter| rewriter.replace_with(last, branch));
}

/// Attributes such as loop annotations, which belong on the branch that starts the next iteration.
fn llvm_attrs(op: Op) -> Vec<NamedAttr> {
    let is_llvm =
        |entry: &NamedAttr| entry.value.as_dialect().is_some_and(|(kind, _)| ParamDef::of(kind).dialect == "llvm");
    op.discardable_attrs().iter().copied().filter(is_llvm).collect()
}

/// Whether the last step may take the counter past its type's largest value.
fn may_wrap(op: Op) -> bool {
    let (is_signed, ty) = (!For(op).unsigned_cmp(), op.operand(0).ty());
    let [lower, upper, step] = [0, 1, 2].map(|at| Int::of(op.operand(at).constant()).map(|it| it.read(is_signed)));
    let (last, end) = match (lower, upper, step) {
        (.., Some(step)) if step <= 1.into() => return false,
        (Some(lower), Some(upper), _) if lower >= upper => return false,
        (Some(lower), Some(upper), Some(step)) => (&upper - 1, &lower + (upper - &lower + &step - 1) / &step * &step),
        (_, Some(upper), Some(step)) => (&upper - 1, upper + step - 1),
        _ => return !op.ir.settings.keeps(MlirFault::CounterWrap),
    };
    // An index may yet become 32 bits wide.
    let widths = [ty.storage_width()].into_iter().chain((ty == Type::INDEX).then_some(32));
    widths.map(|width| lanes::bounds(width, is_signed).1).any(|largest| last < largest && largest < end)
}

fn lower_for(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let ([lower, upper, step], attrs, loc) = ([0, 1, 2].map(|index| op.operand(index).id), llvm_attrs(op), op.loc());
    let (inits, predicate) =
        (For(op).init_args().id_list(), if For(op).unsigned_cmp() { CmpIPredicate::Ult } else { CmpIPredicate::Slt });
    let (may_wrap, cut) = (may_wrap(op), Cut::before(rewriter, id)?);
    let (header, last) = cut.take(rewriter, id, 0, cut.tail);
    let (arguments, body) =
        (rewriter.ir.block(header).arguments().id_list(), rewriter.split_block(Place::Start(header)));
    let (counter, mut entering, mut again) = (arguments[0], vec![lower], Vec::new());
    entering.extend(inits);
    again.extend(rewriter.op(last).operands().ids());
    let mut step_on = rewriter.build(ops::arith::ADDI).operands(&[counter, step]);
    // Whether a trip follows is then decided before the step, and passed along. LLVM can still count the trips.
    let verdict = may_wrap.then(|| rewriter.ir.add_argument(header, Type::I1, loc));
    if may_wrap {
        rewriter.set_place(Place::End(cut.head));
        let mut limit = rewriter.apply(ops::arith::SUBI, &[upper, step]);
        // A loop that runs from zero or more has a positive bound, which no signed step takes below the least value.
        if predicate == CmpIPredicate::Ult || rewriter.value(lower).constant_int() < Some(0) {
            let has_room = rewriter.cmpi(predicate, limit, upper);
            limit = rewriter.apply(ops::arith::SELECT, &[has_room, limit, lower]);
        }
        entering.push(rewriter.cmpi(predicate, lower, upper));
        again.push(rewriter.at(Place::Before(last), |rewriter| rewriter.cmpi(predicate, counter, limit)));
        let promise = if predicate == CmpIPredicate::Slt { NO_SIGNED_WRAP } else { NO_UNSIGNED_WRAP };
        step_on = step_on.attr(field::overflowFlags, overflow_attr(promise));
    }
    rewriter.set_place(Place::Before(last));
    again.insert(0, rewriter.emit(step_on));
    rewriter.replace_with(last, br(loc, &Jump { block: header, operands: again }).attrs(attrs));
    cut.end_head(rewriter, br(loc, &Jump { block: header, operands: entering }));
    rewriter.set_place(Place::End(header));
    let goes_on = verdict.unwrap_or_else(|| rewriter.cmpi(predicate, counter, upper));
    rewriter.create(cond_br(loc, goes_on, &[Jump::to(body, &[]), Jump::to(cut.tail, &[])]));
    rewriter.replace(id, &arguments[1..])
}

/// A parallel loop becomes a nest of sequential ones, with its reductions at the end of the innermost.
fn lower_nest(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (dimensions, body, last) = (dimensions(op), block_of(op, 0).id, terminator_of(op, 0).id);
    let mut carried = if op.is(ops::scf::PARALLEL) { Parallel(op).init_vals().ids().to_vec() } else { Vec::new() };
    let [lowers, uppers, steps] = [0, 1, 2].map(|part| {
        dimensions.iter().map(|dimension| rewriter.index_value(dimension.bounds[part])).collect::<Vec<_>>()
    });
    let (mut loops, mut variables, types) = (Vec::new(), Vec::new(), rewriter.op(id).results().type_list());
    for ((&lower, &upper), &step) in lowers.iter().zip(&uppers).zip(&steps) {
        let state = rewriter.build(ops::scf::FOR).operands(&[lower, upper, step]).group(&carried);
        let sequential = rewriter.create(state.results(types.iter().copied()));
        if !loops.is_empty() {
            rewriter.create(rewriter.build(ops::scf::YIELD).group(rewriter.op(sequential).results().ids()));
        }
        let block = rewriter.create_block(rewriter.op(sequential).region(0).id, None, &[Type::INDEX]);
        variables.push(rewriter.ir.block(block).argument(0).id);
        for value in &mut carried {
            *value = rewriter.ir.add_argument(block, rewriter.ty(*value), rewriter.value(*value).loc());
        }
        loops.push(sequential);
    }
    rewriter.inline_block(body, rewriter.place(), &variables);
    for (index, value) in carried.iter_mut().enumerate() {
        let (reduction, end) = (block_of(rewriter.op(last), index).id, terminator_of(rewriter.op(last), index).id);
        rewriter.inline_block(reduction, Place::Before(last), &[*value, rewriter.op(last).operand(index).id]);
        *value = rewriter.op(end).operand(0).id;
        rewriter.erase(end);
    }
    rewriter.erase(last);
    let Some(&outermost) = loops.first() else { return rewriter.erase(id) };
    rewriter.create(rewriter.build(ops::scf::YIELD).group(&carried));
    rewriter.replace(id, &rewriter.op(outermost).results().id_list());
    loops.into_iter().try_for_each(|sequential| lower_for(rewriter, sequential))
}

fn lower_if(rewriter: &mut Rewriter, id: OpId) -> Matched {
    while unnegate(rewriter.ir, id).is_some() {}
    let (condition, types, loc) = (rewriter.op(id).operand(0).id, rewriter.op(id).results().type_list(), rewriter.loc);
    let cut = Cut::before(rewriter, id)?;
    let mut join = cut.tail;
    if !types.is_empty() {
        join = rewriter.create_block(cut.region, Some(cut.tail), &types);
        rewriter.create(br(loc, &Jump::to(cut.tail, &[])));
    }
    let arms = [0, 1].map(|arm| {
        if rewriter.op(id).region(arm).is_empty() {
            return Jump::to(join, &[]);
        }
        let (block, last) = cut.take(rewriter, id, arm, join);
        branch_on(rewriter, last, join, loc, Vec::new());
        Jump::to(block, &[])
    });
    cut.end_head(rewriter, cond_br(loc, condition, &arms));
    rewriter.replace(id, &rewriter.ir.block(join).arguments().id_list())
}

/// A second region that only hands its arguments back is left out.
fn lower_while(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (inits, attrs, second_end) = (op.operands().id_list(), llvm_attrs(op), terminator_of(op, 1));
    let only_forwards =
        second_end.previous().is_none() && second_end.operands().ids() == op.region(1).arguments().ids();
    let cut = Cut::before(rewriter, id)?;
    let (first, test) = cut.take(rewriter, id, 0, cut.tail);
    cut.end_head(rewriter, br(rewriter.loc, &Jump::to(first, &inits)));
    let (next, attrs) = if only_forwards {
        (first, attrs)
    } else {
        let (second, last) = cut.take(rewriter, id, 1, cut.tail);
        branch_on(rewriter, last, first, rewriter.op(last).loc(), attrs);
        (second, Vec::new())
    };
    rewriter.go_to(test);
    let (condition, passed) = (rewriter.op(test).operand(0).id, Condition(rewriter.op(test)).args().id_list());
    let arms = [Jump::to(next, &passed), Jump::to(cut.tail, &[])];
    rewriter.replace_with(test, cond_br(rewriter.loc, condition, &arms).attrs(attrs));
    rewriter.replace(id, &passed)
}

fn lower_index_switch(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (index, values, types, loc) = (op.operand(0).id, IndexSwitch(op).cases(), op.results().type_list(), op.loc());
    let cut = Cut::before(rewriter, id)?;
    let results: Vec<ValueId> = types.into_iter().map(|ty| rewriter.ir.add_argument(cut.tail, ty, loc)).collect();
    let is_narrow = rewriter.ir.settings.keeps(MlirFault::NarrowedIndex)
        && values.iter().all(|&value| i32::try_from(value).is_ok());
    let ty = if is_narrow { Type::I32 } else { Type::I64 };
    let mut take = |region| {
        let (block, last) = cut.take(rewriter, id, region, cut.tail);
        branch_on(rewriter, last, cut.tail, rewriter.op(last).loc(), Vec::new());
        Jump::to(block, &[])
    };

    let cases: Vec<_> = values.iter().zip(1..).map(|(&value, region)| (Attr::int(ty, value), take(region))).collect();
    let default = take(0);
    rewriter.set_place(Place::End(cut.head));
    let flag = rewriter.apply_as(ops::arith::INDEX_CAST, &[index], ty);
    rewriter.create(switch(loc, flag, ty, &default, &cases));
    rewriter.replace(id, &results)
}
