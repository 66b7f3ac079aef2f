//! Checks of branches, returns and landing pads.

use crate::dialects::common::control::verify_branch_weights;
use crate::dialects::llvm::{signature, types};
use crate::ir::{Attr, Op, Result};
use crate::spec::field;
use crate::spec::ops::llvm as ops;
use crate::spec::ops::llvm::{Func, Switch};
use crate::spec::prelude::*;

pub fn switch(op: Op) -> Result {
    verify_branch_weights(op)?;
    let values = Switch(op).case_values().and_then(Attr::ty);
    if values.map_or(Some(0), |values| values.element_count()) != Some(op.successor_ids().len() as i64 - 1) {
        return Err(op.error("expects number of case values to match number of case destinations"));
    }
    if values.is_some_and(|values| values.element() != Some(op.operand(0).ty())) {
        return Err(op.plain_error("expects case value type to match condition value type"));
    }
    Ok(())
}

pub fn function_return(op: Op) -> Result {
    let Some(function) = op.enclosing(ops::FUNC) else { return Ok(()) };
    let message = match (signature(function).and_then(types::Function::value), op.operands().types().next()) {
        (expected, found) if expected == found => return Ok(()),
        (None, _) => "expected no operands",
        (_, None) => "expected 1 operand",
        _ => "mismatching result types",
    };
    Err(op.error(message).with_note(function.loc(), "when returning from function"))
}

pub fn landingpad(op: Op) -> Result {
    if op.enclosing(ops::FUNC).is_some_and(|function| Func(function).personality().is_none()) {
        return Err(op.plain_error("llvm.landingpad needs to be in a function with a personality"));
    }
    if op.attr(field::cleanup).is_none() && op.operands().is_empty() {
        return Err(op.plain_error("landingpad instruction expects at least one clause or cleanup attribute"));
    }
    // An array is a filter, and anything else is caught.
    for (index, caught) in op.operands().enumerate().filter(|(_, clause)| types::as_array(clause.ty()).is_none()) {
        match caught.defining_op() {
            Some(source) if source.is(ops::MLIR_ZERO) || source.is(ops::MLIR_ADDRESSOF) => {}
            Some(cast) if cast.is(ops::BITCAST) => {
                if cast.operands().first().and_then(|source| source.defined_by(ops::MLIR_ADDRESSOF)).is_none() {
                    let note = "global addresses expected as operand to bitcast used in clauses for landingpad";
                    return Err(op.plain_error("constant clauses expected").with_note(cast.loc(), note));
                }
            }
            _ => {
                return Err(
                    op.plain_error(format!("clause #{index} is not a known constant - null, addressof, bitcast"))
                );
            }
        }
    }
    Ok(())
}
