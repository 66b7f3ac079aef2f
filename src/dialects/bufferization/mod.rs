//! The bufferization dialect.

pub mod bufferize;
pub mod buffers;
pub mod canonicalize;
pub mod dealloc;
pub mod sizes;
pub mod verify;

use crate::ir::{Op, OpState, Result, Type};
use crate::spec::prelude::*;
use crate::spec::{Effect, EffectKind, EffectList, Inference, field};
use crate::syntax::{Delimiter, OpParser, OpPrinter, Token};

pub fn parse_alloc_tensor(parser: &mut OpParser, state: &mut OpState) -> Result {
    parser.expect(Token::LParen)?;
    let sizes = parser.operands(Delimiter::None)?;
    parser.expect(Token::RParen)?;
    let (mut copy, mut hint) = (Vec::new(), Vec::new());
    if parser.eat_keyword("copy") {
        parser.expect(Token::LParen)?;
        copy.push(parser.operand()?);
        parser.expect(Token::RParen)?;
    }
    if parser.eat_keyword("size_hint") {
        parser.expect(Token::Equal)?;
        hint.push(parser.operand()?);
    }
    parser.attr_dict(state)?;
    parser.expect(Token::Colon)?;
    let ty = parser.type_where("", Type::is_tensor)?;
    state.result_types.push(ty);
    parser.add_operands(state, &sizes, Type::INDEX)?;
    parser.add_operands(state, &copy, ty)?;
    parser.add_operands(state, &hint, Type::INDEX)
}

pub fn print_alloc_tensor(printer: &mut OpPrinter, op: Op) {
    printer.text("(");
    printer.operands(op.group(field::dynamic_sizes));
    printer.text(")");
    printer.bracketed(" copy(", op.group(field::copy), ")", |printer, value| printer.operand(value));
    printer.bracketed(" size_hint=", op.group(field::size_hint), "", |printer, value| printer.operand(value));
    printer.attr_dict(op, &[field::operandSegmentSizes]);
    printer.text(" : ");
    printer.ty(op.result(0).ty());
}

/// A destination that is a tensor is a value like any other.
pub fn writes_destination(op: Op, effects: &mut EffectList) {
    let buffer = Some(op.operand(1)).filter(|dest| !dest.ty().is_tensor());
    effects.extend(buffer.map(|buffer| Effect { kind: EffectKind::Write, value: Some(buffer.id) }));
}

/// One flag for each retained buffer.
pub fn infer_ownerships(op: &Inference) -> Result<Vec<Type>, String> {
    Ok(vec![Type::I1; op.group(field::retained).len()])
}
