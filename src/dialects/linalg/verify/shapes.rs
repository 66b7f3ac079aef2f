//! Verifiers of the ops whose operands' shapes follow from each other.

use super::ensure;
use crate::dialects::linalg::{Structured, distinct_positions};
use crate::ir::{Op, Result, joined};
use crate::spec::field;
use crate::spec::prelude::*;
use crate::verify::compatible_shape;

pub fn map(op: Op) -> Result {
    let (inputs, arguments) = (Structured(op).inputs(), op.region(0).arguments());
    let (operands, arity) = (op.operands().len(), arguments.len());
    ensure!(
        op,
        operands == arity,
        "expects number of operands to match the arity of mapper, but got: {operands} and {arity}"
    );
    for (input, argument) in inputs.types().zip(arguments.types()) {
        let element = input.element_or_self();
        ensure!(op, element == argument, "expected element type of input '{element}' to match bbArg type '{argument}'");
    }
    let output = op.type_of(field::init).dims();
    for input in inputs.types().map(|ty| ty.dims()) {
        ensure!(
            op,
            input == output,
            "expected shape of input ({}) to match shape of output ({})",
            joined(input, ", "),
            joined(output, ", ")
        );
    }
    Ok(())
}

pub fn reduce(op: Op) -> Result {
    let count = op.operands().len();
    ensure!(op, count > 0 && count.is_multiple_of(2), "expects as many inputs as outputs, and at least one");
    let groups = [("input", Structured(op).inputs()), ("output", Structured(op).inits())];
    let [input, init] = groups.map(|(_, values)| values.at(0).ty().dims());
    for (noun, values) in groups {
        for (index, ty) in values.types().enumerate() {
            ensure!(
                op,
                ty.dims() == values.at(0).ty().dims(),
                "expects all {noun}s to have the same shapes. Shape at {noun}-index {index} is not equal to the shape \
                 at {noun}-index 0."
            );
        }
    }
    let (reduced, rank) = (op.ints(field::dimensions), input.len() as i64);
    ensure!(
        op,
        reduced.iter().all(|dim| (0..rank).contains(dim)),
        "dimensions for reduction should be in the range [0, {}].",
        rank - 1
    );
    let kept: Vec<_> = (0..).zip(input).filter(|(dim, _)| !reduced.contains(dim)).map(|(_, &size)| size).collect();
    ensure!(
        op,
        kept.len() == init.len(),
        "number of dimensions after reduction {} doesn't match the init rank {}",
        kept.len(),
        init.len()
    );
    ensure!(
        op,
        kept == init,
        "init dimensions [{}] doesn't match input dimensions after reduction [{}]",
        joined(init, ", "),
        joined(&kept, ", ")
    );
    let arguments = op.region(0).arguments();
    ensure!(op, arguments.len() == count, "mismatching number of operands and block arguments");
    for (index, (operand, argument)) in op.operands().types().zip(arguments.types()).enumerate() {
        let (noun, element) = (groups[index * 2 / count].0, operand.element_or_self());
        ensure!(
            op,
            element == argument,
            "{noun} element type '{element}' does not match corresponding block argument type '{argument}'"
        );
    }
    Ok(())
}

pub fn transpose(op: Op) -> Result {
    let (input, init, order) = (op.operand(0).ty().dims(), op.operand(1).ty().dims(), op.ints(field::permutation));
    let order = distinct_positions(order, order.len()).ok_or_else(|| op.error("permutation is not valid"))?;
    let rank = input.len();
    ensure!(op, rank == init.len(), "input rank {rank} does not match init rank {}", init.len());
    ensure!(op, rank == order.len(), "size of permutation {} does not match the argument rank {rank}", order.len());
    for (dim, (&size, from)) in init.iter().zip(order).enumerate() {
        ensure!(
            op,
            size == input[from],
            "dim(result, {dim}) = {size} doesn't match dim(input, permutation[{dim}]) = {}",
            input[from]
        );
    }
    Ok(())
}

pub fn broadcast(op: Op) -> Result {
    let (input, init, added) = (op.operand(0).ty().dims(), op.operand(1).ty().dims(), op.ints(field::dimensions));
    let rank = init.len() as i64;
    ensure!(
        op,
        input.len() + added.len() == init.len(),
        "input rank plus added dimensions does not match init rank. input rank: {}, dimensions size: {}, init rank: \
         {rank}",
        input.len(),
        added.len()
    );
    for (index, dim) in added.iter().enumerate() {
        ensure!(
            op,
            (0..rank).contains(dim),
            "dimension {index} is out of range. expected range: [0, {}], got: {dim}",
            rank - 1
        );
    }
    ensure!(op, distinct_positions(added, init.len()).is_some(), "dimensions should not contain duplicates");
    let kept = (0..).zip(init).filter(|(dim, _)| !added.contains(dim));
    for (from, (size, (to, wanted))) in input.iter().zip(kept).enumerate() {
        ensure!(op, size == wanted, "input dim {from} should match init dim {to}. input: {size}, init: {wanted}");
    }
    Ok(())
}

pub fn softmax(op: Op) -> Result {
    let (input, dimension) = (op.operand(0).ty(), op.int(field::dimension).unwrap_or_default());
    ensure!(op, compatible_shape(input, op.operand(1).ty()), "incompatible output shape");
    ensure!(op, (0..input.rank() as i64).contains(&dimension), "incorrect dimension specified");
    Ok(())
}
