//! The cases of `cf.switch`.

use crate::ir::{Attr, DenseElements, Op, Result, Type};
use crate::spec::ops::cf::Switch;
use crate::spec::prelude::*;
use crate::syntax::{Bindings, Delimiter, Directive, OpParser, OpPrinter, OperandRef, Shown, Token};

/// `default: ^a(%x : i32), 1: ^b`.
pub const CASES: Directive = Directive { parse: parse_cases, print: print_cases };

// The positions of the directive's arguments. The types of a group of operands follow it.
const FLAG_TYPE: usize = 0;
const DEFAULT_BLOCK: usize = 1;
const DEFAULT_OPERANDS: usize = 2;
const VALUES: usize = 4;
const CASE_BLOCKS: usize = 5;
const CASE_OPERANDS: usize = 6;

fn parse_cases(parser: &mut OpParser, bindings: &mut Bindings) -> Result {
    parser.expect_keyword("default")?;
    *bindings.operands(DEFAULT_OPERANDS) = parse_destination(parser, bindings, DEFAULT_BLOCK, DEFAULT_OPERANDS + 1)?;
    let (flag, mut values) = (bindings.types(FLAG_TYPE)[0], Vec::new());
    while parser.eat(Token::Comma) {
        values.push(Attr::int(flag, parser.integer::<i64>()?));
        let operands = parse_destination(parser, bindings, CASE_BLOCKS, CASE_OPERANDS + 1)?;
        bindings.add_subgroup(CASE_OPERANDS, &operands);
    }
    bindings.set_attr(VALUES, values_attr(flag, &values));
    Ok(())
}

fn parse_destination(
    parser: &mut OpParser,
    bindings: &mut Bindings,
    blocks: usize,
    types: usize,
) -> Result<Vec<OperandRef>> {
    parser.expect(Token::Colon)?;
    bindings.successors(blocks).push(parser.successor()?);
    if !parser.eat(Token::LParen) {
        return Ok(Vec::new());
    }
    let operands = parser.operands(Delimiter::None)?;
    bindings.types(types).extend(parser.colon_types()?);
    parser.expect(Token::RParen).map(|()| operands)
}

fn print_cases(printer: &mut OpPrinter, Shown { op, .. }: Shown) {
    printer.text("  default: ");
    printer.successor_with_operands(op.successor(0), op.successor_operands(0));
    for (value, successor) in values(op).zip(1..) {
        printer.text(",");
        printer.newline();
        printer.text(&format!("  {}: ", value.as_u64().unwrap_or(u64::MAX)));
        printer.successor_with_operands(op.successor(successor), op.successor_operands(successor));
    }
    if Switch(op).case_values().is_some() {
        printer.newline();
    }
}

/// The value of each case, in the order of the successors after the default.
pub fn values(switch: Op) -> impl Iterator<Item = Attr> + Clone + use<> {
    Switch(switch).case_values().and_then(Attr::as_dense).into_iter().flat_map(DenseElements::values)
}

pub fn values_attr(flag: Type, values: &[Attr]) -> Option<Attr> {
    (!values.is_empty()).then(|| Attr::dense(Type::vector(&[values.len() as i64], flag), values.iter().copied()))
}

pub fn verify(op: Op) -> Result {
    let (flag, values) = (op.operand(0).ty(), Switch(op).case_values().and_then(Attr::as_dense));
    if let Some(element) = values.map(|values| values.ty().element_or_self()).filter(|&element| element != flag) {
        return Err(op.error(format_args!("'flag' type ('{flag}') should match case value type ('{element}')")));
    }
    let (cases, destinations) = (values.map_or(0, DenseElements::count), op.successor_ids().len() - 1);
    if cases != destinations {
        return Err(op.error(format_args!(
            "number of case values ({cases}) should match number of case destinations ({destinations})"
        )));
    }
    match Switch(op).case_operand_segments().len() {
        segments if segments < cases => {
            Err(op.error(format_args!("has {cases} cases, but 'case_operand_segments' has sizes for {segments}")))
        }
        _ => Ok(()),
    }
}
