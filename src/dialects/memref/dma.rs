//! `memref.dma_start` and `memref.dma_wait`. The first has one flat operand list, which the memrefs' ranks divide:
//! source and indices, destination and indices, element count, tag and indices, and perhaps two stride operands.

use super::syntax::Element;
use crate::ir::{Op, OpState, Result, Type, Value, Values};
use crate::spec::ops::memref::DmaWait;
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, OpParser, OpPrinter, Token};

pub fn parse_start(parser: &mut OpParser, state: &mut OpState) -> Result {
    let source = Element::parse(parser)?;
    parser.expect(Token::Comma)?;
    let destination = Element::parse(parser)?;
    parser.expect(Token::Comma)?;
    let count = parser.operand()?;
    parser.expect(Token::Comma)?;
    let tag = Element::parse(parser)?;
    let strides = if parser.eat(Token::Comma) { parser.operands(Delimiter::None)? } else { Vec::new() };
    if !matches!(strides.len(), 0 | 2) {
        return Err(parser.error_at_name("expected two stride related operands"));
    }
    parser.attr_dict(state)?;
    let [source_type, destination_type, tag_type] = parser.colon_types()?[..] else {
        return Err(parser.error_at_name("fewer/more types expected"));
    };
    source.add_to(parser, state, source_type)?;
    destination.add_to(parser, state, destination_type)?;
    parser.add_operands(state, &[count], Type::INDEX)?;
    tag.add_to(parser, state, tag_type)?;
    parser.add_operands(state, &strides, Type::INDEX)
}

/// The memref at a position with its indices, and the position after them.
fn element_at(op: Op<'_>, position: usize) -> (Value<'_>, Values<'_>, usize) {
    let memref = op.operand(position);
    let end = position + 1 + memref.ty().rank();
    (memref, op.operands().slice(position + 1..end), end)
}

pub fn print_start(printer: &mut OpPrinter, op: Op) {
    let (source, source_indices, end) = element_at(op, 0);
    let (destination, destination_indices, count) = element_at(op, end);
    let (tag, tag_indices, end) = element_at(op, count + 1);
    Element::print(printer, source, source_indices);
    printer.text(",");
    Element::print(printer, destination, destination_indices);
    printer.text(", ");
    printer.operand(op.operand(count));
    printer.text(",");
    Element::print(printer, tag, tag_indices);
    printer.bracketed(", ", op.operands().slice(end..), "", OpPrinter::operand);
    printer.attr_dict(op, &[]);
    printer.text(" : ");
    printer.types([source, destination, tag].map(Value::ty));
}

/// Checks the memref at a position, its indices, and that `following` more operands exist. Gives the next position.
fn verify_element(op: Op, position: usize, role: &str, following: usize) -> Result<usize> {
    let (memref, indices, end) = element_at(op, position);
    if !memref.ty().is_memref() {
        return Err(op.error(format_args!("expected {role} to be of memref type")));
    }
    if op.operands().len() < end + following {
        return Err(op.error(format_args!("expected at least {} operands", end + following)));
    }
    if !indices.types().all(Type::is_index) {
        return Err(op.error(format_args!("expected {role} indices to be of index type")));
    }
    Ok(end)
}

pub fn verify_start(op: Op) -> Result {
    if op.operands().len() < 4 {
        return Err(op.error("expected at least 4 operands"));
    }
    let destination = verify_element(op, 0, "source", 3)?;
    let count = verify_element(op, destination, "destination", 2)?;
    if !op.operand(count).ty().is_index() {
        return Err(op.error("expected num elements to be of index type"));
    }
    let strides = op.operands().slice(verify_element(op, count + 1, "tag", 0)?..);
    if !matches!(strides.len(), 0 | 2) {
        return Err(op.error("incorrect number of operands"));
    }
    if !strides.types().all(Type::is_index) {
        return Err(op.error("expected stride and num elements per stride to be of type index"));
    }
    Ok(())
}

pub fn verify_wait(op: Op) -> Result {
    let (rank, found) = (op.operand(0).ty().rank(), DmaWait(op).tag_indices().len());
    if rank != found {
        let message = "expected tagIndices to have the same number of elements as the tagMemRef rank";
        return Err(op.error(format_args!("{message}, expected {rank}, but got {found}")));
    }
    Ok(())
}
