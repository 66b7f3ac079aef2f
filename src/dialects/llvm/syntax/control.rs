//! The text of switches, indirect branches and landing pads.

use crate::dialects::llvm::types;
use crate::ir::{Attr, Op, OpState, Result, Type};
use crate::spec::field;
use crate::spec::ops::llvm::Landingpad;
use crate::spec::prelude::*;
use crate::syntax::{Bindings, Delimiter, Directive, Lists, OpParser, OpPrinter, Token};

/// `^block(%a : i32)`, into three arguments from `first` on: successors, their operands and those operands' types.
fn parse_destination(parser: &mut OpParser, bindings: &mut Bindings, first: usize) -> Result {
    bindings.successors(first).push(parser.successor()?);
    let mut operands = Vec::new();
    if parser.eat(Token::LParen) {
        operands = parser.operands(Delimiter::None)?;
        bindings.types(first + 2).extend(parser.colon_types()?);
        parser.expect(Token::RParen)?;
    }
    bindings.add_subgroup(first + 1, &operands);
    Ok(())
}

fn print_destination(printer: &mut OpPrinter, op: Op, index: usize) {
    printer.successor_with_operands(op.successor(index), op.successor_operands(index));
}

pub const CASES: Directive = Directive {
    parse: |parser, bindings| {
        let ty = bindings.types(0)[0];
        let values = parser.list_of(Delimiter::Square, |parser| {
            let value: i64 = parser.integer()?;
            parser.expect(Token::Colon)?;
            parse_destination(parser, bindings, 2).map(|()| value)
        })?;
        // With any other type the op is about to be refused.
        if !values.is_empty() && ty.is_integer() {
            let shape = Type::vector(&[values.len() as i64], ty);
            bindings.set_attr(1, Attr::dense(shape, values.into_iter().map(|value| Attr::int(ty, value))));
        }
        Ok(())
    },
    print: |printer, shown| {
        printer.text("[");
        let values = shown.attr(1).and_then(Attr::as_dense).into_iter().flat_map(|values| values.values());
        for (value, successor) in values.filter_map(Attr::as_big_int).zip(1..) {
            printer.text(if successor > 1 { "," } else { "" });
            printer.newline();
            printer.display(format_args!("  {value}: "));
            print_destination(printer, shown.op, successor);
        }
        printer.newline();
        printer.text("]");
    },
};

pub const DESTINATIONS: Directive = Directive {
    parse: |parser, bindings| {
        parser.list_in(Delimiter::Square, "successor blocks", |parser| parse_destination(parser, bindings, 0))
    },
    print: |printer, shown| {
        printer.text("[");
        let count = shown.op.successor_ids().len();
        for successor in 0..count {
            printer.text(if successor > 0 { "," } else { "" });
            printer.newline();
            print_destination(printer, shown.op, successor);
        }
        if count > 0 {
            printer.newline();
        }
        printer.text("]");
    },
};

pub fn parse_landingpad(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat_keyword("cleanup") {
        state.set_attr(field::cleanup, Attr::UNIT);
    }
    while parser.eat(Token::LParen) && (parser.eat_keyword("filter") || parser.eat_keyword("catch")) {
        let (clause, ty) = (parser.operand()?, parser.colon_type()?);
        parser.add_operands(state, &[clause], ty)?;
        parser.expect(Token::RParen)?;
    }
    // MLIR prints a dictionary here, though it cannot read one back.
    parser.attr_dict(state)?;
    state.result_types.push(parser.colon_type()?);
    Ok(())
}

pub fn print_landingpad(printer: &mut OpPrinter, op: Op) {
    printer.text(if Landingpad(op).cleanup() { " cleanup " } else { " " });
    for clause in op.operands() {
        printer.text(if types::as_array(clause.ty()).is_some() { "(filter " } else { "(catch " });
        printer.operand(clause);
        printer.text(" : ");
        printer.ty(clause.ty());
        printer.text(") ");
    }
    printer.attr_dict(op, &[field::cleanup]);
    printer.text(": ");
    printer.ty(op.result(0).ty());
}
