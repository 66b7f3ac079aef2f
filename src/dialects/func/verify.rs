//! Checks that functions, their returns and their uses agree.

use super::signature;
use crate::dialects::common::function::{first_mismatch, verify_attrs, verify_body};
use crate::ir::{Attr, Name, Op, Result, Type};
use crate::spec::ops::func::CallIndirect;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field, ops};
use crate::verify::{SymbolTables, quoted_types};

pub fn function(op: Op) -> Result {
    let (inputs, results) = signature(op);
    verify_attrs(op, inputs, results)?;
    verify_body(op, inputs)
}

pub fn returned_values(op: Op) -> Result {
    let Some(function) = op.parent() else { return Ok(()) };
    let name = || function.symbol_name().map_or("", Name::as_str);
    let (found, results) = (op.operands(), signature(function).1);
    if found.len() != results.len() {
        let (found, wanted) = (found.len(), results.len());
        return Err(
            op.error(format_args!("has {found} operands, but enclosing function (@{}) returns {wanted}", name()))
        );
    }
    match first_mismatch(found.types(), results.iter().copied()) {
        Some((index, found, wanted)) => Err(op.plain_error(format!(
            "type of return operand {index} ('{found}') doesn't match function result type ('{wanted}') in function @{}",
            name()
        ))),
        None => Ok(()),
    }
}

/// The `func.func` that an attribute names, or else the name.
fn referenced<'a>(op: Op<'a>, field: FieldName, tables: &mut SymbolTables) -> Result<Op<'a>, &'static str> {
    let reference = op.attr(field);
    let found = reference.and_then(|reference| tables.lookup(op, reference)).filter(|found| found.is(ops::func::FUNC));
    found.ok_or_else(|| reference.and_then(Attr::as_flat_symbol_ref).map_or("", Name::as_str))
}

pub fn call(op: Op, tables: &mut SymbolTables) -> Result {
    let callee = referenced(op, field::callee, tables)
        .map_err(|name| op.error(format_args!("'{name}' does not reference a valid function")))?;
    let (inputs, results) = signature(callee);
    if inputs.len() != op.operands().len() {
        return Err(op.error("incorrect number of operands for callee"));
    }
    if let Some((index, wanted, found)) = first_mismatch(inputs.iter().copied(), op.operands().types()) {
        return Err(op.error(format_args!(
            "operand type mismatch: expected operand type '{wanted}', but provided '{found}' for operand number {index}"
        )));
    }
    if results.len() != op.results().len() {
        return Err(op.error("incorrect number of results for callee"));
    }
    match first_mismatch(results.iter().copied(), op.results().types()) {
        Some((index, ..)) => Err(op
            .error(format_args!("result type mismatch at index {index}"))
            .with_note(op.loc(), format!("      op result types: {}", quoted_types(op.results().types())))
            .with_note(op.loc(), format!("function result types: {}", quoted_types(results.iter().copied())))),
        None => Ok(()),
    }
}

pub fn constant(op: Op, tables: &mut SymbolTables) -> Result {
    let function = referenced(op, field::value, tables)
        .map_err(|name| op.error(format_args!("reference to undefined function '{name}'")))?;
    match function.type_attr(field::function_type) == Some(op.result(0).ty()) {
        true => Ok(()),
        false => Err(op.error("reference to function with mismatched type")),
    }
}

fn callee_signature(call: Op) -> (&'static [Type], &'static [Type]) {
    call.operand(0).ty().as_function().unwrap_or_default()
}

pub fn passes_inputs(call: Op) -> bool {
    CallIndirect(call).callee_operands().types().eq(callee_signature(call).0.iter().copied())
}

pub fn takes_results(call: Op) -> bool {
    call.results().types().eq(callee_signature(call).1.iter().copied())
}
