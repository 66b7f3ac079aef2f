//! The hand-written syntax of memref ops.

use crate::ir::{Attr, Op, OpState, Result, Type, Value, Values};
use crate::spec::field;
use crate::spec::ops::memref::{GenericAtomicRmw, Prefetch};
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, Directive, OpParser, OpPrinter, OperandRef, RegionStyle, Token};

/// `%memref[%i, %j]`, before its type is known.
pub(super) struct Element {
    memref: OperandRef,
    indices: Vec<OperandRef>,
}

impl Element {
    pub fn parse(parser: &mut OpParser) -> Result<Element> {
        Ok(Element { memref: parser.operand()?, indices: parser.operands(Delimiter::Square)? })
    }

    pub fn add_to(&self, parser: &mut OpParser, state: &mut OpState, ty: Type) -> Result {
        parser.add_operands(state, &[self.memref], ty)?;
        parser.add_operands(state, &self.indices, Type::INDEX)
    }

    pub fn print(printer: &mut OpPrinter, memref: Value, indices: Values) {
        printer.text(" ");
        printer.operand(memref);
        printer.text("[");
        printer.operands(indices);
        printer.text("]");
    }
}

fn colon_memref(parser: &mut OpParser) -> Result<Type> {
    let (colon, ty) = (parser.span(), parser.colon_type()?);
    if ty.is_memref() { Ok(ty) } else { Err(parser.wrong_kind_of_type(colon, "builtin.memref", ty)) }
}

pub fn parse_alloca_scope(parser: &mut OpParser, state: &mut OpState) -> Result {
    state.result_types = parser.optional_arrow_types()?.into();
    let body = parser.region(&[])?;
    parser.complete_region(body, state);
    state.regions.push(body);
    parser.attr_dict(state)
}

pub fn print_alloca_scope(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    printer.bracketed(" -> (", op.results().types(), ")", |printer, ty| printer.ty(ty));
    printer.text(" ");
    printer.region(op.region(0), RegionStyle::BODY.with_terminator(!op.results().is_empty()));
    printer.attr_dict(op, &[]);
}

/// A global's type, then `= uninitialized`, `= dense<...>` or nothing.
pub const GLOBAL_VALUE: Directive = Directive {
    parse: |parser, bindings| {
        let ty = parser.ty()?;
        if !ty.is_memref() || !ty.has_static_shape() {
            return Err(parser.error_at_name(format!("type should be static shaped memref, but got '{ty}'")));
        }
        bindings.set_attr(0, Attr::of_type(ty));
        if parser.eat(Token::Equal) {
            let value = parse_initial_value(parser, Type::tensor(ty.dims(), ty.element_or_self()))?;
            bindings.set_attr(1, value);
        }
        Ok(())
    },
    print: |printer, shown| {
        printer.types(shown.attr(0).and_then(Attr::as_type));
        let Some(value) = shown.attr(1) else { return };
        printer.text(" = ");
        if value == Attr::UNIT { printer.text("uninitialized") } else { printer.attr_without_type(value) }
    },
};

fn parse_initial_value(parser: &mut OpParser, tensor: Type) -> Result<Attr> {
    if parser.eat_keyword("uninitialized") {
        return Ok(Attr::UNIT);
    }
    let value = Some(parser.attr_of_type(Some(tensor))?).filter(|value| value.is_elements());
    value.ok_or_else(|| parser.error_at_name("initial value should be a unit or elements attribute"))
}

pub fn parse_generic_atomic_rmw(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (element, ty) = (Element::parse(parser)?, parser.colon_type()?);
    element.add_to(parser, state, ty)?;
    state.regions.push(parser.region(&[])?);
    state.result_types.push(ty.element_or_self());
    parser.attr_dict(state)
}

pub fn print_generic_atomic_rmw(printer: &mut OpPrinter, op: Op) {
    Element::print(printer, op.operand(0), GenericAtomicRmw(op).indices());
    printer.text(" : ");
    printer.ty(op.operand(0).ty());
    printer.text(" ");
    printer.region(op.region(0), RegionStyle::FULL);
    printer.attr_dict(op, &[]);
}

pub fn parse_prefetch(parser: &mut OpParser, state: &mut OpState) -> Result {
    let element = Element::parse(parser)?;
    parser.expect(Token::Comma)?;
    let access = parser.keyword()?;
    parser.expect(Token::Comma)?;
    parser.expect_keyword("locality")?;
    parser.expect(Token::Less)?;
    parser.field_attr(state, field::localityHint)?;
    parser.expect(Token::Greater)?;
    parser.expect(Token::Comma)?;
    let cache = parser.keyword()?;
    // MLIR prints a dictionary here that it cannot read back.
    parser.attr_dict(state)?;
    let ty = colon_memref(parser)?;
    element.add_to(parser, state, ty)?;
    if !matches!(access, "read" | "write") {
        return Err(parser.error_at_name("rw specifier has to be 'read' or 'write'"));
    }
    if !matches!(cache, "data" | "instr") {
        return Err(parser.error_at_name("cache type has to be 'data' or 'instr'"));
    }
    state.set_attr(field::isWrite, Attr::bool(access == "write"));
    state.set_attr(field::isDataCache, Attr::bool(cache == "data"));
    Ok(())
}

pub fn print_prefetch(printer: &mut OpPrinter, op: Op) {
    let prefetch = Prefetch(op);
    Element::print(printer, op.operand(0), prefetch.indices());
    printer.text(if prefetch.is_write() { ", write, locality<" } else { ", read, locality<" });
    printer.field_attr(op, field::localityHint);
    printer.text(if prefetch.is_data_cache() { ">, data" } else { ">, instr" });
    printer.attr_dict(op, &[field::localityHint, field::isWrite, field::isDataCache]);
    printer.text(" : ");
    printer.ty(op.operand(0).ty());
}

pub fn parse_transpose(parser: &mut OpParser, state: &mut OpState) -> Result {
    let source = parser.operand()?;
    state.set_attr(field::permutation, parser.bare_affine_map()?);
    parser.attr_dict(state)?;
    let ty = colon_memref(parser)?;
    parser.add_operands(state, &[source], ty)?;
    parser.expect_keyword("to")?;
    state.result_types.push(parser.ty()?);
    Ok(())
}

pub fn print_transpose(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    printer.operand(op.operand(0));
    printer.text(" ");
    printer.affine_map(super::view_types::permutation(op));
    printer.attr_dict(op, &[field::permutation]);
    printer.text(" : ");
    printer.ty(op.operand(0).ty());
    printer.text(" to ");
    printer.ty(op.result(0).ty());
}
