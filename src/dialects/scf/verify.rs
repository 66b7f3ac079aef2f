//! The checks of scf ops beyond the types along their edges.

use rustc_hash::FxHashSet;

use super::{block_of, flow, is_combining, terminator_of};
use crate::dialects::common::function::first_mismatch;
use crate::dialects::common::mixed;
use crate::ir::{Op, OpKind, Result, Type, Value};
use crate::rewrite::ConstantValue;
use crate::spec::ops::scf::{For, Forall, IndexSwitch, Parallel};
use crate::spec::prelude::*;
use crate::spec::{field, ops};

fn require(holds: bool, op: Op, message: impl std::fmt::Display) -> Result {
    if holds { Ok(()) } else { Err(op.error(message)) }
}

fn require_terminator<'a>(op: Op<'a>, region: usize, kind: OpKind, message: &str) -> Result<Op<'a>> {
    let last = terminator_of(op, region);
    if last.is(kind) { Ok(last) } else { Err(op.error(message).with_note(last.loc(), "terminator here")) }
}

pub fn execute_region(op: Op) -> Result {
    require(op.body().is_some(), op, "region needs to have at least one block")?;
    require(op.region(0).arguments().is_empty(), op, "region cannot have any arguments")
}

pub fn if_else(op: Op) -> Result {
    require(op.results().is_empty() || !op.region(1).is_empty(), op, "must have an else block if defining values")
}

pub fn index_switch(op: Op) -> Result {
    let (cases, regions) = (IndexSwitch(op).cases(), op.regions().len() - 1);
    require(cases.len() == regions, op, format_args!("has {regions} case regions but {} case values", cases.len()))?;
    let mut seen = FxHashSet::default();
    cases
        .iter()
        .try_for_each(|case| require(seen.insert(case), op, format_args!("has duplicate case value: {case}")))?;
    for region in 0..=regions {
        let last = terminator_of(op, region);
        let name = || region.checked_sub(1).map_or("default region".into(), |case| format!("case region #{case}"));
        let message = format_args!("expected region to end with scf.yield, but got {}", last.name());
        require(last.is(ops::scf::YIELD), op, message)?;
        let (wanted, found) = (op.results().len(), last.operands().len());
        if wanted != found {
            let error = op
                .error(format_args!("expected each region to return {wanted} values, but {} returns {found}", name()));
            return Err(error.with_note(last.loc(), "see yield operation here"));
        }
        if let Some((index, wanted, found)) = first_mismatch(op.results().types(), last.operands().types()) {
            let error = op.error(format_args!("expected result #{index} of each region to be '{wanted}'"));
            return Err(error.with_note(last.loc(), format!("{} returns '{found}' here", name())));
        }
    }
    Ok(())
}

pub fn for_loop(op: Op) -> Result {
    let message = "mismatch in number of loop-carried values and defined values";
    require(For(op).init_args().len() == op.results().len(), op, message)?;
    require(!op.region(0).arguments().is_empty(), op, "expected body to have an argument for the induction variable")
}

pub fn for_body(op: Op) -> Result {
    let (inits, carried) = (For(op).init_args(), op.region(0).arguments().slice(1..));
    let yielded = terminator_of(op, 0).operands();
    let same_count =
        |names, left, right| require(left == right, op, format_args!("different number of {names}: {left} != {right}"));
    same_count("inits and region iter_args", inits.len(), carried.len())?;
    if !yielded.is_empty() {
        same_count("region iter_args and yielded values", carried.len(), yielded.len())?;
    }
    let same_type = |index, (first, left): (&str, Type), (second, right): (&str, Type)| {
        let message =
            format_args!("{index}-th {first} and {index}-th {second} have different type: '{left}' != '{right}'");
        require(left == right, op, message)
    };
    for (index, ty) in carried.types().enumerate() {
        same_type(index, ("init", inits.at(index).ty()), ("region iter_arg", ty))?;
        yielded
            .get(index)
            .map_or(Ok(()), |next| same_type(index, ("region iter_arg", ty), ("yielded value", next.ty())))?;
    }
    for (ty, result) in carried.types().zip(op.results().types()) {
        // MLIR says "0-th" of any of them.
        same_type(0, ("region iter_arg", ty), ("loop result", result))?;
    }
    flow::verify_edges(op)?;
    let message = "expected induction variable to be same type as bounds and step";
    require(block_of(op, 0).argument(0).ty() == op.operand(0).ty(), op, message)
}

pub fn while_loop(op: Op) -> Result {
    require_terminator(op, 0, ops::scf::CONDITION, "expects the 'before' region to terminate with 'scf.condition'")?;
    require_terminator(op, 1, ops::scf::YIELD, "expects the 'after' region to terminate with 'scf.yield'").map(drop)
}

pub fn parallel(op: Op) -> Result {
    let (steps, variables) = (Parallel(op).step(), op.region(0).arguments());
    require(!steps.is_empty(), op, "needs at least one tuple element for lowerBound, upperBound and step")?;
    require(steps.filter_map(Value::constant_int).all(|step| step > 0), op, "constant step operand must be positive")?;
    let (found, rank) = (variables.len(), steps.len());
    let message =
        format_args!("expects the same number of induction variables: {found} as bound and step values: {rank}");
    require(found == rank, op, message)?;
    let message = "expects arguments for the induction variable to be of index type";
    require(variables.types().all(Type::is_index), op, message)?;
    let reduce = require_terminator(op, 0, ops::scf::REDUCE, "expects body to terminate with 'scf.reduce'")?;
    let (results, inits) = (op.results().len(), Parallel(op).init_vals());
    for (what, count) in [("reductions", reduce.regions().len()), ("initial values", inits.len())] {
        let message = format_args!("expects number of results: {results} to be the same as number of {what}: {count}");
        require(results == count, op, message)?;
    }
    if reduce.operands().len() == results
        && let Some((index, found, wanted)) = first_mismatch(reduce.operands().types(), op.results().types())
    {
        return Err(reduce.error(format_args!(
            "expects type of {index}-th reduction operand: '{found}' to be the same as the {index}-th result type: '{wanted}'"
        )));
    }
    Ok(())
}

pub fn reduce(op: Op) -> Result {
    let (regions, operands) = (op.regions().len(), op.operands().len());
    let message = format_args!(
        "expects number of reduction regions: {regions} to be the same as number of reduction operands: {operands}"
    );
    require(regions == operands, op, message)?;
    for (index, ty) in op.operands().types().enumerate() {
        let message = format_args!("expected two block arguments with type '{ty}' in the {index}-th reduction region");
        require(op.region(index).arguments().types().eq([ty, ty]), op, message)?;
        let message = "reduction bodies must be terminated with an 'scf.reduce.return' op";
        require(terminator_of(op, index).is(ops::scf::REDUCE_RETURN), op, message)?;
    }
    Ok(())
}

pub fn reduce_return(op: Op) -> Result {
    let Some(ty) = op.block().and_then(|block| block.arguments().types().next()) else { return Ok(()) };
    require(op.operand(0).ty() == ty, op, format_args!("must have type '{ty}' (the type of the reduction inputs)"))
}

pub fn forall(op: Op) -> Result {
    let (rank, outputs, arguments) =
        (Forall(op).static_lower_bound().len(), Forall(op).outputs(), op.region(0).arguments());
    let (results, shared) = (op.results().len(), outputs.len());
    require(results == shared, op, format_args!("produces {results} results, but has only {shared} outputs"))?;
    require(arguments.len() == rank + shared, op, format_args!("region expects {rank} arguments"))?;
    if let Some(index) = arguments.slice(..rank).types().position(|ty| !ty.is_index()) {
        return Err(op.error(format_args!("expects {index}-th block argument to be an index")));
    }
    if let Some((index, ..)) = first_mismatch(arguments.slice(rank..).types(), outputs.types()) {
        return Err(op.error(format_args!("type mismatch between {index}-th output and corresponding block argument")));
    }
    let mapping = op.array(field::mapping);
    let count = |wanted| mapping.iter().filter(|entry| entry.has_trait(wanted)).count();
    require(mapping.is_empty() || count("device_mapping") == rank, op, "mapping attribute size must match op rank")?;
    require(count("device_masking") <= 1, op, "\"mapping\" supports at most one device masking attribute")?;
    for (name, [fixed, dynamic]) in ["lower bound", "upper bound", "step"].into_iter().zip(super::FORALL_BOUNDS) {
        let fixed = op.ints(fixed);
        if fixed.len() != rank {
            return Err(op.plain_error(format!("expected {rank} {name} values, got {}", fixed.len())));
        }
        let wanted = mixed::dynamic_count(fixed);
        if op.group(dynamic).len() != wanted {
            return Err(op.plain_error(format!("expected {wanted} dynamic {name} values")));
        }
    }
    Ok(())
}

pub fn forall_results(op: Op) -> Result {
    let (outputs, tensors) = (Forall(op).outputs(), op.results().types().filter(|ty| ty.is_tensor()).count());
    let shared = outputs.len();
    let message = format_args!(
        "expected the number of tensor results ({tensors}) to be equal to the number of output tensors ({shared})"
    );
    require(tensors == shared, op, message)?;
    match first_mismatch(outputs.types(), op.results().types()) {
        Some((index, output, result)) => Err(op.error(format_args!(
            "expected type of operand #{} ('{output}') to match type of corresponding result ('{result}')",
            op.group_range(field::outputs).start + index
        ))),
        None => Ok(()),
    }
}

pub fn in_parallel(op: Op) -> Result {
    let Some(body) = op.block() else { return Ok(()) };
    let is_output = |dest: Value| dest.argument_of() == Some(body) && dest.ty().is_tensor();
    op.children().try_for_each(|update| {
        require(is_combining(update), op, "expected only ParallelCombiningOpInterface ops")?;
        require(update.operands().get(1).is_none_or(is_output), update, "may only insert into an output block argument")
    })
}
