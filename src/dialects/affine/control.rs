//! The syntax of `affine.for`, `affine.if` and `affine.parallel`.

use super::syntax::{named_operands, parse_exprs, parse_inputs, print_exprs, print_inputs, resolve_indices};
use super::{Bound, loop_bounds, parallel_bounds};
use crate::ir::{AffineExpr, AffineMap, Attr, Op, OpState, Result, Type, ValueId};
use crate::spec::ops::affine::{For, Parallel};
use crate::spec::prelude::*;
use crate::spec::{EnumDef, field};
use crate::syntax::{AffineOperands, Argument, Delimiter, Lists, OpParser, OpPrinter, RegionStyle, Token};

fn parse_body(parser: &mut OpParser, state: &mut OpState, arguments: &[Argument]) -> Result {
    let region = parser.region(arguments)?;
    parser.complete_region(region, state);
    state.regions.push(region);
    Ok(())
}

fn print_body(printer: &mut OpPrinter, op: Op, index: usize) {
    printer.text(" ");
    printer.region(op.region(index), RegionStyle::BODY.with_terminator(!op.results().is_empty()));
}

/// The inputs of a map or set, which must be as many as it has.
fn parse_counted_inputs(parser: &mut OpParser, what: &str, dims: usize, symbols: usize) -> Result<Vec<ValueId>> {
    let (operands, found_dims) = parse_inputs(parser)?;
    let unequal = match (found_dims == dims, operands.len() == dims + symbols) {
        (true, true) => return Ok(operands),
        (false, _) => "dim",
        (true, false) => "symbol",
    };
    Err(parser.error_at_name(format!("{unequal} operand count and {what} {unequal} count must match")))
}

/// `side` is "lower" or "upper".
fn parse_bound(parser: &mut OpParser, state: &mut OpState, side: &str, prefix: &str) -> Result<AffineMap<'static>> {
    let has_prefix = parser.eat_keyword(prefix);
    match parser.operands(Delimiter::None)?[..] {
        [] => {}
        [only] => {
            parser.add_operands(state, &[only], Type::INDEX)?;
            return Ok(AffineMap::new(0, 1, [AffineExpr::symbol(0)]));
        }
        _ => return Err(parser.error_at_name("expected only one loop bound operand")),
    }
    let start = parser.span();
    let bound = parser.attr_of_type(Some(Type::INDEX))?;
    let Some(map) = bound.as_affine_map() else {
        state.add_group(&[]);
        let constant = bound.as_i64().map(AffineMap::constant);
        return constant
            .ok_or_else(|| parser.error_at_name("expected valid affine map representation for loop bounds"));
    };
    state.add_group(&parse_counted_inputs(parser, "affine map", map.dims, map.symbols)?);
    if map.results.len() > 1 && !has_prefix {
        let message = format!("{side} loop bound affine map with multiple results requires '{prefix}' prefix");
        return Err(parser.error_at(start, message));
    }
    Ok(map)
}

fn print_bound(printer: &mut OpPrinter, Bound { map, operands }: Bound, prefix: &str) {
    match (map.dims, map.symbols, map.results) {
        (0, 0, &[only]) if only.as_constant().is_some() => printer.affine_expr(only),
        (0, 1, [only]) if only.as_symbol().is_some() => printer.operands(operands),
        (.., results) => {
            printer.text(if results.len() == 1 { "" } else { prefix });
            print_inputs(printer, map.to_attr(), map.dims, operands);
        }
    }
}

pub fn parse_for(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mut arguments = vec![Argument { ty: Type::INDEX, ..parser.argument(false, false)? }];
    parser.expect(Token::Equal)?;
    let lower = parse_bound(parser, state, "lower", "max")?;
    if !parser.eat_keyword("to") {
        return Err(parser.error("expected 'to' between bounds"));
    }
    let upper = parse_bound(parser, state, "upper", "min")?;
    let mut step = Attr::index(1);
    if parser.eat_keyword("step") {
        let start = parser.span();
        step = parser.attr_where(Some(Type::INDEX), |step| step.as_big_int().is_some())?;
        if step.as_i64() < Some(0) {
            return Err(parser.error_at(start, "expected step to be representable as a positive signed integer"));
        }
    }
    state.set_attr(field::lowerBoundMap, lower.to_attr());
    state.set_attr(field::upperBoundMap, upper.to_attr());
    state.set_attr(field::step, step);

    let mut inits = Vec::new();
    if parser.eat_keyword("iter_args") {
        let (carried, operands) = parser.assignments()?;
        arguments.extend(carried);
        state.result_types.extend(parser.arrow_types()?);
        for ((argument, operand), &ty) in arguments[1..].iter_mut().zip(operands).zip(&state.result_types) {
            argument.ty = ty;
            inits.push(parser.resolve(operand, ty)?);
        }
    }
    if arguments.len() != state.result_types.len() + 1 {
        return Err(parser.error_at_name("mismatch between the number of loop-carried values and results"));
    }
    state.add_group(&inits);
    parse_body(parser, state, &arguments)?;
    parser.attr_dict(state)
}

pub fn print_for(printer: &mut OpPrinter, op: Op) {
    let ([lower, upper], arguments) = (loop_bounds(op), op.region(0).arguments());
    printer.text(" ");
    printer.operand(arguments.at(0));
    printer.argument_location(arguments.at(0));
    printer.text(" = ");
    print_bound(printer, lower, "max ");
    printer.text(" to ");
    print_bound(printer, upper, "min ");
    if let Some(step) = op.int(field::step).filter(|&step| step != 1) {
        printer.display(format_args!(" step {step}"));
    }
    if !For(op).inits().is_empty() {
        printer.text(" iter_args(");
        printer.commas(arguments.skip(1).zip(For(op).inits()), |printer, (argument, init)| {
            printer.operand(argument);
            printer.text(" = ");
            printer.operand(init);
        });
        printer.text(") -> (");
        printer.types(op.results().types());
        printer.text(")");
    }
    print_body(printer, op, 0);
    printer.attr_dict(op, &[field::lowerBoundMap, field::upperBoundMap, field::step, field::operandSegmentSizes]);
}

pub fn parse_if(parser: &mut OpParser, state: &mut OpState) -> Result {
    let condition = parser.attr_where(None, |attr| attr.as_integer_set().is_some())?;
    let (dims, symbols) = condition.as_integer_set().map_or((0, 0), |set| (set.dims, set.symbols));
    state.set_attr(field::condition, condition);
    state.add_group(&parse_counted_inputs(parser, "integer set", dims, symbols)?);
    state.result_types.extend(parser.optional_arrow_types()?);
    parse_body(parser, state, &[])?;
    if parser.eat_keyword("else") {
        parse_body(parser, state, &[])?;
    } else {
        state.regions.push(parser.ir.new_region());
    }
    parser.attr_dict(state)
}

pub fn print_if(printer: &mut OpPrinter, op: Op) {
    let Some(condition) = op.attr(field::condition) else { return };
    printer.text(" ");
    print_inputs(printer, condition, condition.as_integer_set().map_or(0, |set| set.dims), op.operands());
    printer.optional_arrow_types(op.results().types());
    print_body(printer, op, 0);
    if !op.region(1).is_empty() {
        printer.text(" else");
        print_body(printer, op, 1);
    }
    printer.attr_dict(op, &[field::condition]);
}

/// `(bound, keyword(bound, bound))`, with its operands. `side` starts the names of the attributes that it sets.
fn parse_parallel_bounds(
    parser: &mut OpParser,
    state: &mut OpState,
    side: &str,
    keyword: &str,
) -> Result<Vec<ValueId>> {
    let (mut dims, mut symbols, mut results, mut sizes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    parser.list(Delimiter::Paren, |parser| {
        let mut named = AffineOperands::default();
        let group = match parser.eat_keyword(keyword) {
            true => parse_exprs(parser, Delimiter::Paren, &mut named)?,
            false => vec![parser.affine_expr(&mut named)?],
        };
        let operands = named_operands(parser, &named)?;
        let operands = resolve_indices(parser, &operands)?;
        let (own_dims, own_symbols) = operands.split_at(named.dims.len());
        let own_dims: Vec<_> = own_dims.iter().map(|&dim| AffineExpr::dim(position_in(&mut dims, dim))).collect();
        let own_symbols: Vec<_> =
            own_symbols.iter().map(|&own| AffineExpr::symbol(position_in(&mut symbols, own))).collect();
        results.extend(group.iter().map(|expr| expr.replace_inputs(&own_dims, &own_symbols)));
        sizes.push(Attr::i32(group.len() as i64));
        Ok(())
    })?;
    let [map, groups] = if side == "lower" {
        [field::lowerBoundsMap, field::lowerBoundsGroups]
    } else {
        [field::upperBoundsMap, field::upperBoundsGroups]
    };
    state.set_attr(map, AffineMap::new(dims.len(), symbols.len(), results).to_attr());
    state.set_attr(groups, Attr::dense(Type::tensor(&[sizes.len() as i64], Type::I32), sizes));
    Ok([dims, symbols].concat())
}

/// Appends the value unless it is there.
pub fn position_in(list: &mut Vec<ValueId>, value: ValueId) -> usize {
    list.iter().position(|&known| known == value).unwrap_or_else(|| {
        list.push(value);
        list.len() - 1
    })
}

/// The reduction that each result of an `affine.parallel` is made by.
pub fn reductions(op: Op) -> impl Iterator<Item = &'static str> + use<> {
    Parallel(op).reductions().iter().filter_map(|kind| reduction_kinds()?.case(kind.as_i64()?))
}

fn reduction_kinds() -> Option<&'static EnumDef> {
    EnumDef::named("arith", "AtomicRMWKind")
}

fn parse_reduction(parser: &mut OpParser) -> Result<Attr> {
    let start = parser.span();
    let name = parser.attr_where(Some(Type::NONE), |name| name.as_string().is_some())?;
    let kind = reduction_kinds().and_then(|kinds| kinds.value(name.as_str()?));
    kind.map(Attr::i64).ok_or_else(|| parser.error_at(start, format!("invalid reduction value: {name}")))
}

pub fn parse_parallel(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mut counters = parser.arguments(Delimiter::Paren, false, false)?;
    counters.iter_mut().for_each(|counter| counter.ty = Type::INDEX);
    parser.expect(Token::Equal)?;
    let lower = parse_parallel_bounds(parser, state, "lower", "max")?;
    parser.expect_keyword("to")?;
    let upper = parse_parallel_bounds(parser, state, "upper", "min")?;
    state.add_group(&[lower, upper].concat());

    let mut steps = Some(vec![Attr::i64(1); counters.len()]);
    if parser.eat_keyword("step") {
        let written = parse_exprs(parser, Delimiter::Paren, &mut AffineOperands::default())?;
        steps = written.iter().map(|step| step.as_constant().map(Attr::i64)).collect();
    }
    state.set_attr(
        field::steps,
        Attr::array(&steps.ok_or_else(|| parser.error_at_name("steps must be constant integers"))?),
    );
    let mut reductions = Vec::new();
    if parser.eat_keyword("reduce") {
        parser.expect(Token::LParen)?;
        reductions = parser.list_of(Delimiter::None, parse_reduction)?;
        parser.expect(Token::RParen)?;
    }
    state.set_attr(field::reductions, Attr::array(&reductions));
    state.result_types.extend(parser.optional_arrow_types()?);
    parse_body(parser, state, &counters)?;
    parser.attr_dict(state)
}

pub fn print_parallel(printer: &mut OpPrinter, op: Op) {
    printer.text(" (");
    printer.operands(op.region(0).arguments());
    for ((bounds, sizes), (opening, keyword)) in parallel_bounds(op).iter().zip([(") = (", "max("), (") to (", "min(")])
    {
        printer.text(opening);
        printer.commas(bounds.split(sizes), |printer, bound| {
            let is_group = bound.map.results.len() != 1;
            printer.text(if is_group { keyword } else { "" });
            print_exprs(printer, bound);
            printer.text(if is_group { ")" } else { "" });
        });
    }
    printer.text(")");
    if Parallel(op).steps().iter().any(|step| step.as_i64() != Some(1)) {
        printer.text(" step (");
        printer.commas(Parallel(op).steps(), |printer, &step| printer.attr_without_type(step));
        printer.text(")");
    }
    if !op.results().is_empty() {
        printer.text(" reduce (");
        printer.commas(reductions(op), |printer, kind| printer.string(kind.into()));
        printer.text(") -> (");
        printer.types(op.results().types());
        printer.text(")");
    }
    print_body(printer, op, 0);
    let elided = [
        field::reductions,
        field::lowerBoundsMap,
        field::lowerBoundsGroups,
        field::upperBoundsMap,
        field::upperBoundsGroups,
        field::steps,
    ];
    printer.attr_dict(op, &elided);
}
