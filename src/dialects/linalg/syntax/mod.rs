//! The hand-written syntax of linalg ops, and the `ins(...) outs(...)` that they share.

pub mod generic;
pub mod named;
pub mod payload;

use super::Structured;
use crate::ir::{Op, OpState, Result, Value};
use crate::spec::ops::linalg::GENERIC;
use crate::syntax::{Delimiter, OpParser, OpPrinter, Token};

/// Properties, attributes, `ins(...)` and `outs(...)`, each if it is there. Gives the number of inputs.
fn parse_operands(parser: &mut OpParser, state: &mut OpState) -> Result<usize> {
    if parser.eat(Token::Less) {
        let properties = parser.attr_where(None, |attr| attr.as_dictionary().is_some())?;
        state.attributes.extend(properties.as_dictionary().unwrap_or_default().iter().copied());
        parser.expect(Token::Greater)?;
    }
    let attributes = parser.span();
    parser.attr_dict(state)?;
    let mut group = |keyword: &str| -> Result<_> {
        if !parser.eat_keyword(keyword) {
            return Ok((Vec::new(), Vec::new(), attributes));
        }
        let bracket = parser.span();
        parser.expect(Token::LParen)?;
        let span = if keyword == "ins" { parser.span() } else { bracket };
        let (operands, types) = (parser.operands(Delimiter::None)?, parser.colon_types()?);
        parser.expect(Token::RParen).map(|()| (operands, types, span))
    };
    let groups = [group("ins")?, group("outs")?];
    for (operands, types, span) in &groups {
        parser.add_typed_operands(state, operands, types, *span)?;
    }
    parser.check_inherent_attrs(state, attributes).map(|()| groups[0].0.len())
}

fn print_operands(printer: &mut OpPrinter, op: Op) {
    for (open, values) in [(" ins(", Structured(op).inputs()), (" outs(", Structured(op).inits())] {
        printer.bracketed(open, values, " : ", OpPrinter::operand);
        printer.bracketed("", values.types(), ")", |printer, ty| printer.ty(ty));
    }
}

pub fn name_arguments(op: Op, name: &mut dyn FnMut(Value, &str)) {
    let (inputs, init) = (Structured(op).inputs().len(), if op.is(GENERIC) { "out" } else { "init" });
    for (position, argument) in op.region(0).arguments().enumerate() {
        name(argument, if position < inputs { "in" } else { init });
    }
}

pub fn parse_yield(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (span, operands) = (parser.span(), parser.operands(Delimiter::None)?);
    parser.attr_dict(state)?;
    let types = if operands.is_empty() { Vec::new() } else { parser.colon_types()? };
    parser.add_typed_operands(state, &operands, &types, span)
}

pub fn print_yield(printer: &mut OpPrinter, op: Op) {
    printer.bracketed(" ", op.operands(), "", OpPrinter::operand);
    printer.attr_dict(op, &[]);
    printer.bracketed(" : ", op.operands().types(), "", |printer, ty| printer.ty(ty));
}
