//! Branches, calls and structured control flow. A parallel loop runs in order.

use super::{Meaning, lacking, nothing, on};
use crate::dialects::common::mixed::{Mixed, MixedLists};
use crate::ir::{Attr, Name, Op, Values};
use crate::simulate::coder::{Coded, Coder, Regs, Relation};
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::Reg;
use crate::spec::ops::{affine, cf, func, gpu, llvm, memref, scf, ub, vector};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub static OPS: &[Meaning] = &[
    on(&[func::RETURN, llvm::RETURN, gpu::RETURN, gpu::TERMINATOR, gpu::YIELD, affine::YIELD, vector::YIELD], nothing),
    on(&[scf::YIELD, scf::CONDITION, scf::REDUCE, scf::REDUCE_RETURN], nothing),
    on(&[scf::FORALL_IN_PARALLEL], |c, op| c.region(op.region(0), &[])),
    on(&[memref::ALLOCA_SCOPE_RETURN, memref::ATOMIC_YIELD], nothing),
    on(&[cf::BR, llvm::BR], |c, op| c.branch(op, 0)),
    on(&[cf::COND_BR, llvm::COND_BR], |c, op| {
        c.when(c.one(op.operand(0)), |c| c.branch(op, 0))?;
        c.branch(op, 1)
    }),
    on(&[cf::SWITCH, llvm::SWITCH], switch),
    on(&[cf::ASSERT], |c, op| {
        let message = op.string(field::msg).map_or("", Name::as_str);
        c.demand(c.one(op.operand(0)), Kind::Assertion, format!("fails: {}", message.escape_debug()));
        Ok(Vec::new())
    }),
    on(&[ub::UNREACHABLE, llvm::UNREACHABLE], |c, _| c.fail(Kind::Undefined, "is reached")),
    on(&[func::CONSTANT], |c, op| {
        let function = c.lookup(op, op.attr(field::value).unwrap_or(Attr::UNIT))?;
        Ok(vec![c.function_address(function)])
    }),
    on(&[func::CALL, func::CALL_INDIRECT, llvm::CALL], call),
    on(&[scf::EXECUTE_REGION, memref::ALLOCA_SCOPE], |c, op| c.region(op.region(0), &[])),
    on(&[scf::IF], |c, op| either(c, op, c.one(op.operand(0)))),
    on(&[scf::INDEX_SWITCH], |c, op| {
        let (value, cases) = (c.one(op.operand(0)), op.ints(field::cases));
        let conditions: Regs = cases.iter().map(|&case| c.relate_to(Relation::Eq, value, case)).collect();
        c.choose(&conditions, &c.scalars_of(op.results())?, |c, arm| {
            c.region(op.region((arm + 1) % (cases.len() + 1)), &[])
        })
    }),
    on(&[scf::FOR], |c, op| {
        let (range, starts) = ([0, 1, 2].map(|at| c.one(op.operand(at))), c.all(op.group(field::initArgs)));
        c.hand_over(op);
        c.count(range, !op.flag(field::unsignedCmp), &starts, |c, at, carried| {
            c.region(op.region(0), &[&[at], carried].concat())
        })
    }),
    on(&[scf::WHILE], while_loop),
    on(&[scf::PARALLEL], parallel),
    on(&[scf::FORALL], forall),
];

pub fn either<'a>(c: &mut Coder<'a>, op: Op<'a>, condition: Reg) -> Coded {
    c.choose(&[condition], &c.scalars_of(op.results())?, |c, arm| c.region(op.region(arm), &[]))
}

/// A list of numbers with operands in its open places.
pub fn mixed(c: &mut Coder, op: Op, group: FieldName, attr: FieldName) -> Regs {
    let register = |entry| match entry {
        Mixed::Static(number) => c.index(number),
        Mixed::Dynamic(value) => c.one(op.ir.value(value)),
    };
    op.mixed(group, attr).into_iter().map(register).collect()
}

fn switch(c: &mut Coder, op: Op) -> Coded {
    let value = op.operand(0);
    for (index, case) in
        op.attr(field::case_values).and_then(Attr::as_dense).iter().flat_map(|it| it.values()).enumerate()
    {
        let case = c.constant_value(op.ir, case, value.ty())?[0];
        let is_taken = c.relate(Relation::Eq, c.one(value), case);
        c.when(is_taken, |c| c.branch(op, index + 1))?;
    }
    c.branch(op, 0)
}

fn call<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let operands: Values = if op.is(llvm::CALL) { op.group(field::callee_operands) } else { op.operands() };
    let (mut arguments, results) = (c.all(operands), c.scalars_of(op.results())?);
    let callee = match op.attr(field::callee).map(|callee| c.lookup(op, callee)).transpose()? {
        Some(callee) if callee.regions().all(|body| body.is_empty()) => {
            return c.builtin(callee.symbol_name().map_or("", Name::as_str), &arguments, &results);
        }
        Some(callee) => c.function_address(callee),
        None => arguments.remove(0),
    };
    c.hand_over(op);
    Ok(c.call(callee, arguments, &results))
}

fn while_loop<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    c.hand_over(op);
    let (variables, top, end) = (c.variables(&c.all(op.operands())), c.label(), c.label());
    c.place(top);
    let passed = c.region(op.region(0), &variables)?;
    let (&goes_on, passed) = passed.split_first().ok_or("has no condition")?;
    c.skip_unless(goes_on, end);
    let next = c.region(op.region(1), passed)?;
    c.assign(&variables, &next);
    c.jump(top);
    c.place(end);
    Ok(passed.to_vec())
}

pub fn ranges([lower, upper, steps]: [Regs; 3]) -> Vec<[Reg; 3]> {
    lower.into_iter().zip(upper).zip(steps).map(|((lower, upper), step)| [lower, upper, step]).collect()
}

fn demand_steps(c: &mut Coder, ranges: &[[Reg; 3]]) {
    for &[.., step] in if c.is_strict() { ranges } else { &[] } {
        let advances = c.relate_to(Relation::Sgt, step, 0);
        c.demand(advances, Kind::Undefined, "has a step that is not positive");
    }
}

fn parallel<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    if op.results().types().any(|ty| ty.is_tensor()) {
        return lacking("a reduction of tensors");
    }
    let ranges = ranges([field::lowerBound, field::upperBound, field::step].map(|group| c.all(op.group(group))));
    demand_steps(c, &ranges);
    let reduce = op.body().and_then(|body| body.last_op()).ok_or("has no body")?;
    c.nest(&ranges, &[], &c.all(op.group(field::initVals)), &mut |c, counters, mut sums| {
        c.region(op.region(0), counters)?;
        let mut next = Vec::new();
        for (value, region) in reduce.operands().zip(reduce.regions()) {
            let value = c.get(value);
            let sum = sums.split_off(..value.len()).unwrap_or_default();
            next.extend(c.region(region, &[sum, &value].concat())?);
        }
        Ok(next)
    })
}

/// Each iteration sees the shared outputs as those before it have left them.
fn forall<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let lists = [
        (field::dynamicLowerBound, field::staticLowerBound),
        (field::dynamicUpperBound, field::staticUpperBound),
        (field::dynamicStep, field::staticStep),
    ];
    let ranges = ranges(lists.map(|(group, attr)| mixed(c, op, group, attr)));
    demand_steps(c, &ranges);
    let outputs = op.group(field::outputs).map(|output| Ok(c.destination(op, output)?.regs()));
    let outputs = outputs.collect::<Coded<Vec<_>>>()?;
    let (holders, outputs) = (outputs.iter().map(|output| c.keep(output)).collect(), outputs.concat());
    c.nest(&ranges, &[], &[], &mut |c, counters, _| c.region(op.region(0), &[counters, &outputs].concat()))?;
    c.let_go(holders);
    Ok(outputs)
}
