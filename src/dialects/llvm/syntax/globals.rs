//! The text of functions, globals and aliases, and of the keywords that stand before their names.

use super::instructions::enum_of;
use crate::dialects::common::function;
use crate::dialects::llvm::{signature, types};
use crate::ir::{Attr, Op, OpState, Param, Result, Type};
use crate::spec::ops::llvm::{Func, MlirGlobal};
use crate::spec::prelude::*;
use crate::spec::{FieldName, Form, attrs, field};
use crate::syntax::{Directive, OpParser, OpPrinter, RegionStyle, Token};

/// Sets an enum attribute from a keyword, or to its first case where none comes next.
pub(super) fn parse_case(parser: &mut OpParser, state: &mut OpState, name: FieldName) {
    let def = state.def();
    let written = parser.peek_keyword().and_then(|word| enum_of(def, name).value(word));
    let value = written.inspect(|_| _ = parser.advance()).unwrap_or(0);
    state.set_attr(
        name,
        match def.slot(name).map(|slot| def.attrs[slot].constraint.form()) {
            Some(Form::Dialect(kind)) => Attr::dialect(kind, &[Param::Int(value)]),
            _ => Attr::i64(value),
        },
    );
}

/// Prints nothing for the first case.
pub(super) fn print_case(printer: &mut OpPrinter, op: Op, name: FieldName) {
    if op.def().slot(name).is_some() && op.enum_value(name).is_some_and(|value| value != 0) {
        printer.texts([" ", op.case_name(name)]);
    }
}

pub const LINKAGE: Directive = Directive {
    parse: |parser, bindings| {
        parse_case(parser, bindings.state, field::linkage);
        Ok(())
    },
    print: |printer, shown| printer.text(shown.op.case_name(field::linkage)),
};

fn parse_comdat(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat_keyword("comdat") {
        parser.expect(Token::LParen)?;
        state.set_attr(field::comdat, parser.attr_where(None, |attr| attr.as_symbol_ref().is_some())?);
        parser.expect(Token::RParen)?;
    }
    Ok(())
}

fn print_comdat(printer: &mut OpPrinter, op: Op) {
    printer.bracketed(" comdat(", op.attr(field::comdat), ")", |printer, selector| printer.attr(selector));
}

fn print_name(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    op.symbol_name().inspect(|&name| printer.symbol_name(name));
}

/// What a global and an alias have before their name.
fn parse_keywords(parser: &mut OpParser, state: &mut OpState) {
    parse_case(parser, state, field::linkage);
    parse_case(parser, state, field::visibility_);
    if parser.eat_keyword("thread_local") {
        state.set_attr(field::thread_local_, Attr::UNIT);
    }
    parse_case(parser, state, field::unnamed_addr);
}

fn print_keywords(printer: &mut OpPrinter, op: Op) {
    printer.texts([" ", op.case_name(field::linkage)]);
    print_case(printer, op, field::visibility_);
    printer.text(if op.flag(field::thread_local_) { " thread_local" } else { "" });
    print_case(printer, op, field::unnamed_addr);
}

const KEYWORDS: [FieldName; 5] =
    [field::sym_name, field::linkage, field::visibility_, field::thread_local_, field::unnamed_addr];

/// The attribute dictionary, and the type if there is one.
fn parse_optional_type(parser: &mut OpParser, state: &mut OpState) -> Result<Option<Type>> {
    parser.attr_dict(state)?;
    let types = if parser.at(Token::Colon) { parser.colon_types()? } else { Vec::new() };
    if types.len() > 1 { Err(parser.error_at_name("expected zero or one type")) } else { Ok(types.first().copied()) }
}

fn print_type_and_initializer(printer: &mut OpPrinter, op: Op, name: FieldName) {
    printer.text(" : ");
    printer.types(op.type_attr(name));
    print_body(printer, op);
}

fn print_body(printer: &mut OpPrinter, op: Op) {
    if op.body().is_some() {
        printer.text(" ");
        printer.region(op.region(0), RegionStyle::BODY);
    }
}

pub fn parse_global(parser: &mut OpParser, state: &mut OpState) -> Result {
    parse_keywords(parser, state);
    if parser.eat_keyword("constant") {
        state.set_attr(field::constant, Attr::UNIT);
    }
    state.set_attr(field::sym_name, Attr::string(parser.symbol_name()?));
    parser.expect(Token::LParen)?;
    let value = if parser.at(Token::RParen) { None } else { Some(parser.attr()?) };
    value.inspect(|&value| state.set_attr(field::value, value));
    parser.expect(Token::RParen)?;
    parse_comdat(parser, state)?;
    let (ty, initializer) = match (parse_optional_type(parser, state)?, value.and_then(Attr::as_string)) {
        (Some(ty), _) => (ty, parser.optional_region(&[])?),
        (None, Some(text)) => (types::array(Type::I8, text.bytes().len() as u64), None),
        (None, None) => return Err(parser.error_at_name("type can only be omitted for string globals")),
    };
    state.set_attr(field::global_type, Attr::of_type(ty));
    state.regions.push(initializer.unwrap_or_else(|| parser.ir.new_region()));
    Ok(())
}

pub fn print_global(printer: &mut OpPrinter, op: Op) {
    print_keywords(printer, op);
    printer.text(if MlirGlobal(op).constant() { " constant" } else { "" });
    print_name(printer, op);
    printer.text("(");
    MlirGlobal(op).value().inspect(|&value| printer.attr(value));
    printer.text(")");
    print_comdat(printer, op);
    printer
        .attr_dict(op, &[&KEYWORDS[..], &[field::global_type, field::constant, field::value, field::comdat]].concat());
    if op.string(field::value).is_none() {
        print_type_and_initializer(printer, op, field::global_type);
    }
}

pub fn parse_alias(parser: &mut OpParser, state: &mut OpState) -> Result {
    parse_keywords(parser, state);
    state.set_attr(field::sym_name, Attr::string(parser.symbol_name()?));
    let ty = parse_optional_type(parser, state)?;
    state.regions.push(parser.region(&[])?);
    state.set_attr(field::alias_type, Attr::of_type(ty.ok_or_else(|| parser.error_at_name("expected a type"))?));
    Ok(())
}

pub fn print_alias(printer: &mut OpPrinter, op: Op) {
    print_keywords(printer, op);
    print_name(printer, op);
    printer.attr_dict(op, &[&KEYWORDS[..], &[field::alias_type]].concat());
    print_type_and_initializer(printer, op, field::alias_type);
}

const FUNCTION_KEYWORDS: [FieldName; 4] = [field::linkage, field::visibility_, field::unnamed_addr, field::CConv];

fn function_type(inputs: &[Type], results: &[Type], variadic: bool) -> Result<Type, String> {
    match *results {
        [_, _, ..] => Err("expected zero or one function result".into()),
        _ if !inputs.iter().all(|&ty| types::is_compatible(ty)) => {
            Err("expected LLVM type for function arguments".into())
        }
        [result] if !types::is_compatible(result) => Err(format!("expected LLVM type for function results'{result}'")),
        _ => Ok(types::function(results.first().copied().unwrap_or_else(types::void), inputs, variadic)),
    }
}

fn parse_vscale_range(parser: &mut OpParser) -> Result<Attr> {
    let mut bound = |before| {
        parser.expect(before)?;
        parser.integer().map(|bound| Param::Attr(Attr::i32(bound)))
    };
    let bounds = [bound(Token::LParen)?, bound(Token::Comma)?];
    parser.expect(Token::RParen)?;
    Ok(Attr::dialect(attrs::llvm::VSCALE_RANGE, &bounds))
}

pub fn parse_function(parser: &mut OpParser, state: &mut OpState) -> Result {
    FUNCTION_KEYWORDS.iter().for_each(|name| parse_case(parser, state, *name));
    let start = parser.span();
    state.set_attr(field::sym_name, Attr::string(parser.symbol_name()?));
    let signature = function::Signature::parse(parser, true)?;
    let ty = function_type(&signature.inputs(), &signature.results, signature.variadic)
        .map_err(|reason| parser.error_at(start, format!("failed to construct function type: {reason}")))?;
    state.set_attr(field::function_type, Attr::of_type(ty));
    if parser.eat_keyword("vscale_range") {
        state.set_attr(field::vscale_range, parse_vscale_range(parser)?);
    }
    parse_comdat(parser, state)?;
    parser.attr_dict_with_keyword(state)?;
    signature.add_attrs(state);
    let body = parser.optional_region(&signature.arguments)?;
    state.regions.push(body.unwrap_or_else(|| parser.ir.new_region()));
    Ok(())
}

pub fn print_function(printer: &mut OpPrinter, op: Op) {
    FUNCTION_KEYWORDS.iter().for_each(|name| print_case(printer, op, *name));
    print_name(printer, op);
    let Some(signature) = signature(op) else { return };
    function::print_signature(printer, op, signature.params, signature.variadic, signature.value().as_slice());
    if let Some(range) = Func(op).vscale_range() {
        let bounds =
            [field::minRange, field::maxRange].into_iter().filter_map(|name| range.param(name).attr()?.as_i64());
        printer.bracketed(" vscale_range(", bounds, ")", |printer, bound| printer.int(bound));
    }
    print_comdat(printer, op);
    let shown =
        [field::sym_name, field::function_type, field::arg_attrs, field::res_attrs, field::comdat, field::vscale_range];
    printer.attr_dict_with_keyword(op, &[&FUNCTION_KEYWORDS[..], &shown].concat());
    print_body(printer, op);
}
