//! The hand-written syntax of scf ops.

use super::{FORALL_BOUNDS, block_of};
use crate::dialects::common::mixed;
use crate::dialects::common::mixed::MixedLists;
use crate::ir::{Attr, Op, OpState, Result, Type, Values};
use crate::spec::ops::scf::{ExecuteRegion, For, Forall, IndexSwitch, Parallel};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::syntax::{Argument, Bindings, Delimiter, Directive, OpParser, OpPrinter, RegionStyle, Shown, Token};

/// Adds a region, and the terminator that its text may leave out.
fn parse_body(parser: &mut OpParser, state: &mut OpState, arguments: &[Argument]) -> Result {
    let region = parser.region(arguments)?;
    parser.complete_region(region, state);
    state.regions.push(region);
    Ok(())
}

/// A terminator is shown only where the op has results.
fn print_body(printer: &mut OpPrinter, op: Op, region: usize) {
    printer.text(" ");
    printer.region(op.region(region), RegionStyle::BODY.with_terminator(!op.results().is_empty()));
}

fn with_types(arguments: Vec<Argument>, types: impl IntoIterator<Item = Type>) -> impl Iterator<Item = Argument> {
    arguments.into_iter().zip(types).map(|(argument, ty)| Argument { ty, ..argument })
}

fn parse_induction_variables(parser: &mut OpParser) -> Result<Vec<Argument>> {
    Ok(with_types(parser.arguments(Delimiter::Paren, false, false)?, std::iter::repeat(Type::INDEX)).collect())
}

fn print_list(printer: &mut OpPrinter, before: &str, values: Values) {
    printer.text(before);
    printer.text(" (");
    printer.operands(values);
    printer.text(")");
}

/// `open`, then `%argument = %operand, ...)`; nothing for no operands.
fn print_assignments(printer: &mut OpPrinter, open: &str, arguments: Values, operands: Values) {
    printer.bracketed(open, arguments.zip(operands), ")", |printer, (argument, operand)| {
        printer.operand(argument);
        printer.text(" = ");
        printer.operand(operand);
    });
}

fn print_result_types(printer: &mut OpPrinter, op: Op) {
    printer.bracketed(" -> (", op.results().types(), ")", |printer, ty| printer.ty(ty));
}

pub fn parse_execute_region(parser: &mut OpParser, state: &mut OpState) -> Result {
    state.result_types = parser.optional_arrow_types()?.into();
    if parser.eat_keyword("no_inline") {
        state.set_attr(field::no_inline, Attr::UNIT);
    }
    state.regions.push(parser.region(&[])?);
    parser.attr_dict(state)
}

pub fn print_execute_region(printer: &mut OpPrinter, op: Op) {
    printer.optional_arrow_types(op.results().types());
    printer.text(if ExecuteRegion(op).no_inline() { " no_inline " } else { " " });
    printer.region(op.region(0), RegionStyle::BODY);
    printer.attr_dict(op, &[field::no_inline]);
}

pub fn parse_if(parser: &mut OpParser, state: &mut OpState) -> Result {
    let condition = parser.operand()?;
    parser.add_operands(state, &[condition], Type::I1)?;
    state.result_types = parser.optional_arrow_types()?.into();
    parse_body(parser, state, &[])?;
    match parser.eat_keyword("else") {
        true => parse_body(parser, state, &[])?,
        false => state.regions.push(parser.ir.new_region()),
    }
    parser.attr_dict(state)
}

pub fn print_if(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    printer.operand(op.operand(0));
    print_result_types(printer, op);
    print_body(printer, op, 0);
    if !op.region(1).is_empty() {
        printer.text(" else");
        print_body(printer, op, 1);
    }
    printer.attr_dict(op, &[]);
}

/// The `case 1 { ... }` of an `scf.index_switch`, from its values and regions.
pub const CASES: Directive = Directive { parse: parse_cases, print: print_cases };

fn parse_cases(parser: &mut OpParser, bindings: &mut Bindings) -> Result {
    let mut values = Vec::new();
    while parser.eat_keyword("case") {
        values.push(parser.integer()?);
        bindings.regions(1).push(parser.region(&[])?);
    }
    bindings.set_attr(0, Attr::i64_array(&values));
    Ok(())
}

fn print_cases(printer: &mut OpPrinter, shown: Shown) {
    for (&value, region) in IndexSwitch(shown.op).cases().iter().zip(shown.regions(1)) {
        printer.newline();
        printer.text("case ");
        printer.int(value);
        printer.text(" ");
        printer.region(region, RegionStyle::BODY);
    }
}

pub fn parse_for(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat_keyword("unsigned") {
        state.set_attr(field::unsignedCmp, Attr::UNIT);
    }
    let variable = parser.operand()?;
    parser.expect(Token::Equal)?;
    let lower = parser.operand()?;
    let upper = parser.expect_keyword("to").and_then(|()| parser.operand())?;
    let step = parser.expect_keyword("step").and_then(|()| parser.operand())?;
    let ((carried, inits), types) = match parser.eat_keyword("iter_args") {
        true => (parser.assignments()?, parser.arrow_types()?),
        false => Default::default(),
    };
    if carried.len() != types.len() {
        return Err(parser.error_at_name("mismatch in number of loop-carried values and defined values"));
    }
    let ty = if parser.eat(Token::Colon) { parser.ty()? } else { Type::INDEX };
    let arguments = std::iter::once(Argument::new(variable, ty)).chain(with_types(carried, types.iter().copied()));
    parse_body(parser, state, &arguments.collect::<Vec<_>>())?;
    [lower, upper, step].into_iter().try_for_each(|bound| parser.add_operands(state, &[bound], ty))?;
    parser.add_typed_operands(state, &inits, &types, parser.name_span())?;
    state.result_types = types.into();
    parser.attr_dict(state)
}

pub fn print_for(printer: &mut OpPrinter, op: Op) {
    let arguments = block_of(op, 0).arguments();
    printer.text(if For(op).unsigned_cmp() { " unsigned " } else { " " });
    printer.operand(arguments.at(0));
    for (before, bound) in [" = ", " to ", " step "].into_iter().zip(op.operands()) {
        printer.text(before);
        printer.operand(bound);
    }
    print_assignments(printer, " iter_args(", arguments.slice(1..), op.operands().slice(3..));
    print_result_types(printer, op);
    if !arguments.at(0).ty().is_index() {
        printer.text("  : ");
        printer.ty(arguments.at(0).ty());
    }
    print_body(printer, op, 0);
    printer.attr_dict(op, &[field::unsignedCmp]);
}

pub fn parse_while(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (carried, inits) = if parser.at(Token::LParen) { parser.assignments()? } else { Default::default() };
    let colon = parser.span();
    parser.expect(Token::Colon)?;
    let ty = parser.ty()?;
    let (inputs, results) = ty.as_function().ok_or_else(|| parser.wrong_kind_of_type(colon, "builtin.function", ty))?;
    if inputs.len() != inits.len() {
        let message =
            format!("expected as many input types as operands (expected {} got {})", inits.len(), inputs.len());
        return Err(parser.error_at(colon, message));
    }
    parser.add_typed_operands(state, &inits, inputs, colon)?;
    state.result_types = results.into();
    state.regions.push(parser.region(&with_types(carried, inputs.iter().copied()).collect::<Vec<_>>())?);
    parser.expect_keyword("do")?;
    state.regions.push(parser.region(&[])?);
    parser.attr_dict_with_keyword(state)
}

pub fn print_while(printer: &mut OpPrinter, op: Op) {
    print_assignments(printer, " (", op.region(0).arguments(), op.operands());
    printer.text(" : ");
    printer.functional_type(op.operands().types(), op.results().types());
    printer.text(" ");
    printer.region(op.region(0), RegionStyle::BODY);
    printer.text(" do ");
    printer.region(op.region(1), RegionStyle::FULL);
    printer.attr_dict_with_keyword(op, &[]);
}

/// `= LOWER to UPPER step STEP`, with `part` to read each.
fn parse_bounds(parser: &mut OpParser, mut part: impl FnMut(&mut OpParser, usize) -> Result) -> Result {
    parser.expect(Token::Equal).and_then(|()| part(parser, 0))?;
    parser.expect_keyword("to").and_then(|()| part(parser, 1))?;
    parser.expect_keyword("step").and_then(|()| part(parser, 2))
}

const BOUND_WORDS: [&str; 3] = [" =", " to", " step"];

pub fn parse_parallel(parser: &mut OpParser, state: &mut OpState) -> Result {
    let variables = parse_induction_variables(parser)?;
    parse_bounds(parser, |parser, _| {
        let operands = parser.operands_exactly(variables.len(), Delimiter::Paren)?;
        parser.add_operands(state, &operands, Type::INDEX)
    })?;
    let inits = if parser.eat_keyword("init") { parser.operands(Delimiter::Paren)? } else { Vec::new() };
    let types = parser.optional_arrow_types()?;
    parse_body(parser, state, &variables)?;
    parser.attr_dict(state)?;
    parser.add_typed_operands(state, &inits, &types, parser.name_span())?;
    state.result_types = types.into();
    Ok(())
}

pub fn print_parallel(printer: &mut OpPrinter, op: Op) {
    print_list(printer, "", op.region(0).arguments());
    for (word, group) in BOUND_WORDS.into_iter().zip([field::lowerBound, field::upperBound, field::step]) {
        print_list(printer, word, op.group(group));
    }
    if !op.results().is_empty() {
        print_list(printer, " init", Parallel(op).init_vals());
    }
    printer.optional_arrow_types(op.results().types());
    printer.text(" ");
    printer.region(op.region(0), RegionStyle::BODY);
    printer.attr_dict(op, &[field::operandSegmentSizes]);
}

pub fn parse_forall(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mut arguments = parse_induction_variables(parser)?;
    if parser.eat_keyword("in") {
        let add_uniform = |state: &mut OpState, part: usize, value| {
            state.set_attr(FORALL_BOUNDS[part][0], Attr::i64_array(&vec![value; arguments.len()]));
            state.add_group(&[]);
        };
        add_uniform(state, 0, 0);
        parse_forall_bounds(parser, state, 1)?;
        add_uniform(state, 2, 1);
    } else {
        parse_bounds(parser, |parser, part| parse_forall_bounds(parser, state, part))?;
    }
    let start = parser.span();
    if parser.eat_keyword("shared_outs") {
        let ((shared, outputs), types) = (parser.assignments()?, parser.optional_arrow_types()?);
        parser.add_typed_operands(state, &outputs, &types, start)?;
        arguments.extend(with_types(shared, types.iter().copied()));
        state.result_types = types.into();
    }
    parse_body(parser, state, &arguments)?;
    // A terminator that was left out is made without the block that it needs.
    let terminator = parser.ir.region(state.regions[0]).last_block().and_then(|block| block.last_op());
    let inner = terminator.filter(|last| last.loc() == state.loc).and_then(|last| last.regions().next());
    if let Some(inner) = inner.filter(|inner| inner.is_empty()).map(|inner| inner.id) {
        parser.ir.append_block(inner);
    }
    parser.attr_dict(state)
}

fn parse_forall_bounds(parser: &mut OpParser, state: &mut OpState, part: usize) -> Result {
    let mut operands = Vec::new();
    state.set_attr(FORALL_BOUNDS[part][0], mixed::parse_list(parser, Delimiter::Paren, &mut operands)?);
    parser.add_operands(state, &operands, Type::INDEX)
}

pub fn print_forall(printer: &mut OpPrinter, op: Op) {
    let (arguments, rank) = (op.region(0).arguments(), Forall(op).static_lower_bound().len());
    let print_bounds = |printer: &mut OpPrinter, word, [fixed, dynamic]: [FieldName; 2]| {
        printer.text(word);
        printer.text(" (");
        mixed::print_entries(printer, op.ints(fixed), op.group(dynamic));
        printer.text(")");
    };
    let all_are = |[fixed, dynamic]: [FieldName; 2], wanted| {
        op.mixed(dynamic, fixed).iter().all(|bound| bound.constant(op.ir) == Some(wanted))
    };
    print_list(printer, "", arguments.slice(..rank));
    match all_are(FORALL_BOUNDS[0], 0) && all_are(FORALL_BOUNDS[2], 1) {
        true => print_bounds(printer, " in", FORALL_BOUNDS[1]),
        false => BOUND_WORDS.into_iter().zip(FORALL_BOUNDS).for_each(|(word, part)| print_bounds(printer, word, part)),
    }
    print_assignments(printer, " shared_outs(", arguments.slice(rank..), Forall(op).outputs());
    print_result_types(printer, op);
    print_body(printer, op, 0);
    printer.attr_dict(
        op,
        &[field::operandSegmentSizes, field::staticLowerBound, field::staticUpperBound, field::staticStep],
    );
}

pub fn parse_in_parallel(parser: &mut OpParser, state: &mut OpState) -> Result {
    parse_body(parser, state, &[])?;
    parser.attr_dict(state)
}

pub fn print_in_parallel(printer: &mut OpPrinter, op: Op) {
    print_body(printer, op, 0);
    printer.attr_dict(op, &[]);
}
