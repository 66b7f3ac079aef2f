//! The syntax of `map`, `reduce`, `transpose` and `broadcast`, whose results follow from their inits.

use super::{parse_operands, print_operands};
use crate::dialects::linalg::Structured;
use crate::dialects::linalg::body::{self, Body};
use crate::ir::{Attr, NamedAttr, Op, OpState, Result, Type, ValueId};
use crate::spec::ops::linalg::REDUCE;
use crate::spec::prelude::*;
use crate::spec::{FieldName, OpDef, attrs, field};
use crate::syntax::{Delimiter, OpParser, OpPrinter, RegionStyle, Token};

/// The list of dimensions that follows the operands.
fn list_of(def: &OpDef) -> Option<FieldName<'static>> {
    [field::dimensions, field::permutation].into_iter().find(|&name| def.slot(name).is_some())
}

fn parse_head(parser: &mut OpParser, state: &mut OpState) -> Result {
    let inputs = parse_operands(parser, state)?;
    let inits = state.operands[inputs..].iter().map(|&init| parser.ir.type_of(init));
    state.result_types = inits.filter(|ty| ty.is_tensor() && ty.shape().is_some()).collect();
    if let Some(name) = list_of(state.def()) {
        parser.expect_keyword(name.text())?;
        parser.expect(Token::Equal)?;
        state.attributes.push(NamedAttr::new(name, parser.bracketed_integers(Type::I64)?));
    }
    parser.attr_dict(state)
}

fn print_head(printer: &mut OpPrinter, op: Op) {
    print_operands(printer, op);
    if let Some(name) = list_of(op.def()) {
        printer.display(format_args!(" {} = ", name.text()));
        printer.field_attr(op, name);
        printer.text(" ");
    }
    printer.dictionary(op.discardable_attrs().iter().copied());
}

pub fn parse_rearranging(parser: &mut OpParser, state: &mut OpState) -> Result {
    parse_head(parser, state)?;
    body::add_to(parser.ir, state).map_err(|message| parser.error_at_name(message))
}

pub fn print_rearranging(printer: &mut OpPrinter, op: Op) {
    print_head(printer, op);
}

/// What the one op of a short body takes: the inputs' elements, and before them a reduction's accumulator.
fn payload_operands(reduces: bool, arguments: &[ValueId]) -> Vec<ValueId> {
    let Some((&init, inputs)) = arguments.split_last() else { return Vec::new() };
    reduces.then_some(init).into_iter().chain(inputs.iter().copied()).collect()
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    if !parser.eat(Token::LBrace) {
        parse_head(parser, state)?;
        let arguments = parser.arguments(Delimiter::Paren, true, true)?;
        state.regions.push(parser.region(&arguments)?);
        return Ok(());
    }
    let name = parser.keyword()?;
    let def = parser.settings.dialects.op(name).unwrap_or_else(|| OpDef::unregistered(name.into()));
    let mut payload = OpState::new(def.kind, state.loc);
    parser.attr_dict(&mut payload)?;
    payload.attributes.sort_by_key(|entry| entry.name);
    parser.expect(Token::RBrace)?;
    parse_head(parser, state)?;
    let Some(&init) = state.operands.last() else {
        state.regions.push(parser.ir.new_region());
        return Ok(());
    };
    let element = parser.ir.type_of(init).element_or_self();
    let mut body = Body::new(parser.ir, state);
    let operands = payload_operands(state.kind == REDUCE, &body.arguments);
    let value = body.append(payload.operands(&operands).result(element));
    body.finish(value);
    Ok(())
}

/// The op that is all of the body, if its name and attributes are enough to make it again.
fn short_payload(op: Op<'_>) -> Option<Op<'_>> {
    let body = Structured(op).body()?;
    let payload = body.first_op()?;
    let terminator = payload.next().filter(|next| next.next().is_none())?;
    let is_short = !payload.operands().is_empty()
        && payload.operands().ids() == payload_operands(op.is(REDUCE), body.arguments().ids())
        && payload.region_ids().is_empty()
        && payload.results().len() == 1
        && terminator.operands().ids() == payload.results().ids();
    is_short.then_some(payload)
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    if let Some(payload) = short_payload(op) {
        let is_default = |value: Attr| value.is(attrs::arith::FASTMATH) && value.enum_value() == Some(0);
        printer.text(" { ");
        printer.text(payload.name());
        printer.dictionary(payload.all_attrs().into_iter().filter(|entry| !is_default(entry.value)));
        printer.text(" }");
        return print_head(printer, op);
    }
    print_head(printer, op);
    printer.indented(|printer| {
        printer.newline();
        printer.text("(");
        printer.commas(op.region(0).arguments(), |printer, argument| printer.argument(argument, &[]));
        printer.text(") ");
        printer.region(op.region(0), RegionStyle::BODY);
    });
}
