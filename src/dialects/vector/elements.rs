//! The syntax and rules of the ops that address a vector's elements by position.

use super::ensure;
use super::shape::{MAX_SPELLED_OUT, POISON_INDEX, count, inner_type};
use crate::dialects::common::mixed::{Mixed, MixedLists, dynamic_count};
use crate::ir::{DYNAMIC, Op, OpState, Result, Type, Values};
use crate::spec::ops::vector::{Extract, Insert};
use crate::spec::prelude::*;
use crate::spec::{Inference, field};
use crate::syntax::{Delimiter, OpParser, OpPrinter, Token};

/// The position of an extract or insert.
pub fn position_of(op: Op) -> Vec<Mixed> {
    op.mixed(field::dynamic_position, field::static_position)
}

/// The same, where it is all numbers.
pub fn fixed_position(op: Op) -> Option<&'static [i64]> {
    Some(op.ints(field::static_position)).filter(|position| !position.contains(&DYNAMIC))
}

fn are_elements_of(elements: Values, vector: Type) -> bool {
    elements.len() as i64 == count(vector) && elements.types().all(|ty| Some(ty) == vector.element())
}

pub fn operands_fill_result(op: Op) -> bool {
    are_elements_of(op.operands(), op.result(0).ty())
}

pub fn results_fill_operand(op: Op) -> bool {
    are_elements_of(op.results(), op.operand(0).ty())
}

pub fn infer_to_elements(inference: &Inference) -> Result<Vec<Type>, String> {
    let source = inference.operand_named(field::source).ty();
    if count(source) > MAX_SPELLED_OUT {
        return Err(format!("'vector.to_elements' op would have more than {MAX_SPELLED_OUT} results"));
    }
    Ok(vec![source.element_or_self(); count(source) as usize])
}

pub fn parse_from_elements(parser: &mut OpParser, state: &mut OpState) -> Result {
    let start = parser.span();
    let elements = parser.operands(Delimiter::None)?;
    parser.attr_dict(state)?;
    parser.expect(Token::Colon)?;
    let dest = parser.type_where("builtin.vector", Type::is_vector)?;
    if dest.is_scalable() {
        let expected = "'dest' must be fixed-length vector of any type values";
        return Err(parser.error_at_name(format!("{expected}, but got '{dest}'")));
    }
    if elements.len() as i64 != count(dest) {
        let counts = format!("got {} operands and {} types", elements.len(), count(dest));
        return Err(parser.error_at(start, format!("number of operands and types do not match: {counts}")));
    }
    state.result_types.push(dest);
    parser.add_operands(state, &elements, dest.element_or_self())
}

pub fn print_from_elements(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    printer.operands(op.operands());
    printer.attr_dict(op, &[]);
    printer.text(" : ");
    printer.ty(op.result(0).ty());
}

fn verify_one_operand_for_each_marker(op: Op, position: &[i64]) -> Result {
    ensure!(
        op,
        dynamic_count(position) == op.group(field::dynamic_position).len(),
        "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) -- this \
         can only happen due to an incorrect fold/rewrite"
    );
    Ok(())
}

fn verify_indices(op: Op, position: &[i64], vector: Type, bound: &str) -> Result {
    for ((index, &size), number) in position.iter().zip(vector.dims()).zip(1..) {
        ensure!(
            op,
            *index == DYNAMIC || (POISON_INDEX..size).contains(index),
            "expected position attribute #{number} to be a non-negative integer smaller than the corresponding {bound}"
        );
    }
    Ok(())
}

fn is_zero_rank_vector(ty: Type) -> bool {
    ty.is_vector() && ty.rank() == 0
}

pub fn verify_extract(op: Op) -> Result {
    let (source, result, position) = (op.operand(0).ty(), op.result(0).ty(), Extract(op).static_position());
    if is_zero_rank_vector(result) {
        return Err(op.plain_error("expected a scalar instead of a 0-d vector as the result type"));
    }
    verify_one_operand_for_each_marker(op, position)?;
    ensure!(op, position.len() <= source.rank(), "expected position attribute of rank no greater than vector rank");
    verify_indices(op, position, source, "vector dimension or poison (-1)")?;
    // A scalar and a vector of one element may stand for each other.
    let unwrapped = |ty: Type| if ty.is_vector() && ty.dims() == [1] { ty.element_or_self() } else { ty };
    let inferred = inner_type(source, position.len());
    if inferred == result || unwrapped(inferred) == result || inferred == unwrapped(result) {
        return Ok(());
    }
    let mismatch =
        format!("inferred type(s) '{inferred}' are incompatible with return type(s) of operation '{result}'");
    Err(op.error(mismatch).then(op.error("failed to infer returned types")))
}

pub fn verify_insert(op: Op) -> Result {
    let (value, dest, position) = (op.operand(0).ty(), op.operand(1).ty(), Insert(op).static_position());
    if is_zero_rank_vector(value) {
        return Err(op.plain_error("expected a scalar instead of a 0-d vector as the source operand"));
    }
    ensure!(op, position.len() <= dest.rank(), "expected position attribute of rank no greater than dest vector rank");
    if value.is_vector() {
        let ranks_add_up = position.len() + value.rank() == dest.rank();
        ensure!(op, ranks_add_up, "expected position attribute rank + source rank to match dest vector rank");
    } else {
        ensure!(op, position.len() == dest.rank(), "expected position attribute rank to match the dest vector rank");
    }
    verify_indices(op, position, dest, "dest vector dimension")?;
    verify_one_operand_for_each_marker(op, position)
}
