//! The syntax of `func.func` and `func.call_indirect`.

use super::signature;
use crate::dialects::common::function::{Signature, print_signature};
use crate::ir::{Attr, Op, OpState, Result, Type};
use crate::spec::ops::func::{CallIndirect, Func};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::syntax::{Delimiter, OpParser, OpPrinter, RegionStyle, Token};

/// The attributes that the header shows. The last two may be written in the dictionary as well.
const IN_HEADER: [FieldName; 5] =
    [field::sym_visibility, field::sym_name, field::function_type, field::arg_attrs, field::res_attrs];

pub fn parse_function(parser: &mut OpParser, state: &mut OpState) -> Result {
    let visibility = ["public", "private", "nested"].into_iter().find(|word| parser.eat_keyword(word));
    let name = parser.symbol_name()?;
    let signature = Signature::parse(parser, false)?;
    let dictionary = parser.span();
    parser.attr_dict_with_keyword(state)?;
    if let Some(name) = IN_HEADER[..3].iter().find(|&&name| state.get_attr(name).is_some()) {
        let message = format!(
            "'{name}' is an inferred attribute and should not be specified in the explicit attribute dictionary"
        );
        return Err(parser.error_at(dictionary, message));
    }
    visibility.inspect(|&word| state.set_attr(field::sym_visibility, Attr::string(word)));
    state.set_attr(field::sym_name, Attr::string(name));
    state.set_attr(field::function_type, Attr::of_type(Type::function(&signature.inputs(), &signature.results)));
    signature.add_attrs(state);
    let start = parser.span();
    let body = parser.optional_region(&signature.arguments)?;
    if body.is_some_and(|body| parser.ir.region(body).is_empty()) {
        return Err(parser.error_at(start, "expected non-empty function body"));
    }
    state.regions.push(body.unwrap_or_else(|| parser.ir.new_region()));
    Ok(())
}

pub fn print_function(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    if let Some(visibility) = Func(op).sym_visibility() {
        printer.text(visibility.as_str());
        printer.text(" ");
    }
    op.symbol_name().inspect(|&name| printer.symbol_name(name));
    let (inputs, results) = signature(op);
    print_signature(printer, op, inputs, false, results);
    printer.attr_dict_with_keyword(op, &IN_HEADER);
    if op.body().is_some() {
        printer.text(" ");
        printer.region(op.region(0), RegionStyle::BODY);
    }
}

pub fn parse_indirect_call(parser: &mut OpParser, state: &mut OpState) -> Result {
    let callee = parser.operand()?;
    parser.expect(Token::LParen)?;
    let (start, arguments) = (parser.span(), parser.operands(Delimiter::None)?);
    parser.expect(Token::RParen)?;
    parser.attr_dict(state)?;
    parser.expect(Token::Colon)?;
    let (inputs, results) = parser.function_type()?;
    state.result_types = results.into();
    parser.add_operands(state, &[callee], Type::function(inputs, results))?;
    parser.add_typed_operands(state, &arguments, inputs, start)
}

pub fn print_indirect_call(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    printer.operand(op.operand(0));
    printer.text("(");
    printer.operands(CallIndirect(op).callee_operands());
    printer.text(")");
    printer.attr_dict(op, &[]);
    printer.text(" : ");
    printer.ty(op.operand(0).ty());
}
