//! The syntax of `arith.select`, and the printed names of results.

use smallvec::SmallVec;

use crate::ir::{Op, OpState, Result, Type, Value};
use crate::rewrite::{ConstantOp, ConstantValue};
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, OpParser, OpPrinter, Token};

pub fn name_constant(op: Op, name: &mut dyn FnMut(Value, &str)) {
    let (result, value) = (op.result(0), op.constant());
    let Some(number) = value.and_then(|value| value.as_big_int()) else { return name(result, "cst") };
    match value.and_then(|value| value.as_bool()) {
        Some(truth) => name(result, if truth { "true" } else { "false" }),
        None => {
            let mut text = SmallVec::<[u8; 32]>::new();
            let mut add = |part: &str| part.bytes().for_each(|byte| text.push(byte));
            add("c");
            match i64::try_from(number) {
                Ok(number) => add(itoa::Buffer::new().format(number)),
                Err(_) => add(&number.to_string()),
            }
            if !result.ty().is_index() {
                add("_i");
                add(itoa::Buffer::new().format(result.ty().storage_width()));
            }
            name(result, str::from_utf8(&text).unwrap_or_default())
        }
    }
}

/// `%c4_vscale` for four times `vector.vscale`.
pub fn name_vscale_multiple(op: Op, name: &mut dyn FnMut(Value, &str)) {
    let factor = |factor: usize, scale: usize| {
        op.operand(scale).defining_op().filter(|scale| scale.name() == "vector.vscale")?;
        op.operand(factor).constant_int()
    };
    if let Some(factor) = factor(0, 1).or_else(|| factor(1, 0)) {
        name(op.result(0), &format!("c{factor}_vscale"));
    }
}

pub fn parse_select(parser: &mut OpParser, state: &mut OpState) -> Result {
    let operands = parser.operands_exactly(3, Delimiter::None)?;
    parser.attr_dict(state)?;
    let first = parser.colon_type()?;
    let (condition, result) = if parser.eat(Token::Comma) { (first, parser.ty()?) } else { (Type::I1, first) };
    state.result_types.push(result);
    parser.add_typed_operands(state, &operands, &[condition, result, result], parser.name_span())
}

pub fn print_select(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    printer.operands(op.operands());
    printer.attr_dict(op, &[]);
    printer.text(" : ");
    let mask = Some(op.operand(0).ty()).filter(|condition| condition.is_shaped());
    printer.types(mask.into_iter().chain(op.results().types()));
}
