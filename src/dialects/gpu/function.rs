//! `gpu.func` and `gpu.return`.

use super::{attribution, is_kernel};
use crate::dialects::common::function::{Signature, attrs_of_each, first_mismatch, print_signature, verify_attrs};
use crate::ir::{Attr, Op, OpState, Result, Type};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::syntax::{OpParser, OpPrinter, RegionStyle};

/// The attributes of the workgroup's buffers, and of the private ones.
pub const BUFFER_ATTRS: [FieldName; 2] = [field::workgroup_attrib_attrs, field::private_attrib_attrs];

/// Inputs and results.
pub fn signature(function: Op) -> (&'static [Type], &'static [Type]) {
    function.type_attr(field::function_type).and_then(Type::as_function).unwrap_or_default()
}

pub fn parse(p: &mut OpParser, state: &mut OpState) -> Result {
    state.set_attr(field::sym_name, Attr::string(p.symbol_name()?));
    let (start, signature) = (p.span(), Signature::parse(p, false)?);
    if signature.arguments.iter().any(|argument| argument.name.is_none()) {
        return Err(p.error_at(start, "gpu.func requires named arguments"));
    }
    state.set_attr(field::function_type, Attr::of_type(Type::function(&signature.inputs(), &signature.results)));
    signature.add_attrs(state);

    let buffers = [attribution::parse(p, "workgroup", true)?, attribution::parse(p, "private", true)?];
    state.set_attr(attribution::COUNT, Attr::i64(buffers[0].len() as i64));
    for (name, buffers) in BUFFER_ATTRS.into_iter().zip(&buffers) {
        attrs_of_each(buffers.iter().map(|buffer| &buffer.attrs[..])).inspect(|&attrs| state.set_attr(name, attrs));
    }
    if p.eat_keyword("kernel") {
        state.set_attr(field::gpu::kernel, Attr::UNIT);
    }
    p.attr_dict_with_keyword(state)?;
    state.regions.push(p.region(&[signature.arguments, buffers.concat()].concat())?);
    Ok(())
}

pub fn print(p: &mut OpPrinter, op: Op) {
    p.bracketed(" ", op.symbol_name(), "", |p, name| p.symbol_name(name));
    let (inputs, results) = signature(op);
    print_signature(p, op, inputs, false, results);
    attribution::print(p, op, BUFFER_ATTRS.map(|name| op.array(name)));
    if is_kernel(op) {
        p.text(" kernel");
    }
    let [workgroup, private] = BUFFER_ATTRS;
    let shown = [
        field::sym_name,
        field::function_type,
        field::arg_attrs,
        field::res_attrs,
        field::gpu::kernel,
        attribution::COUNT,
        workgroup,
        private,
    ];
    p.attr_dict_with_keyword(op, &shown);
    p.text(" ");
    p.region(op.region(0), RegionStyle::BODY);
}

pub fn verify(op: Op) -> Result {
    let (inputs, results) = signature(op);
    verify_attrs(op, inputs, results)?;
    if is_kernel(op) && !results.is_empty() {
        return Err(op.error("expected void return type for kernel function"));
    }
    let arguments = op.body().ok_or_else(|| op.error("expected body with at least one block"))?.arguments();
    if arguments.len() < attribution::first_private(op) {
        return Err(
            op.error(format_args!("expected at least {} arguments to body region", attribution::first_private(op)))
        );
    }
    if let Some((index, found, wanted)) = first_mismatch(arguments.types(), inputs.iter().copied()) {
        return Err(
            op.error(format_args!("expected body region argument #{index} to be of type '{wanted}', got '{found}'"))
        );
    }
    attribution::verify(op)
}

pub fn verify_return(op: Op) -> Result {
    let Some(function) = op.parent() else { return Ok(()) };
    let results = signature(function).1;
    if op.operands().len() != results.len() {
        let error = op.error(format_args!("expected {} result operands", results.len()));
        return Err(error.with_note(function.loc(), "return type declared here"));
    }
    match first_mismatch(op.operands().types(), results.iter().copied()) {
        Some((index, found, _)) => Err(op.error(format_args!("unexpected type `'{found}'' for operand #{index}"))),
        None => Ok(()),
    }
}
