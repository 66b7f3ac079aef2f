//! The syntax of maps over SSA values, and of the ops without regions.

use super::{Bound, mapped};
use crate::dialects::common::mixed;
use crate::ir::{AffineExpr, AffineMap, Attr, Op, OpState, Result, Type, Value, ValueId, Values};
use crate::spec::field;
use crate::spec::ops::affine as ops;
use crate::spec::ops::affine::{LinearizeIndex, Prefetch};
use crate::spec::prelude::*;
use crate::syntax::{
    AffineOperands, AffinePiece, Delimiter, Directive, Lists, OpParser, OpPrinter, OperandRef, Token, spell_affine_expr,
};

/// `(%dims)[%symbols]`, and how many dimensions there are.
pub fn parse_inputs(parser: &mut OpParser) -> Result<(Vec<ValueId>, usize)> {
    let mut operands = parser.operands(Delimiter::Paren)?;
    let dims = operands.len();
    operands.extend(parser.operands(Delimiter::OptionalSquare)?);
    Ok((resolve_indices(parser, &operands)?, dims))
}

pub fn resolve_indices(parser: &mut OpParser, operands: &[OperandRef]) -> Result<Vec<ValueId>> {
    operands.iter().map(|&operand| parser.resolve(operand, Type::INDEX)).collect()
}

/// `attribute(%dims)[%symbols]`.
pub fn print_inputs(printer: &mut OpPrinter, attr: Attr, dims: usize, operands: Values) {
    printer.attr(attr);
    printer.text("(");
    printer.operands(operands.slice(..dims));
    printer.text(")");
    if operands.len() > dims {
        printer.text("[");
        printer.operands(operands.slice(dims..));
        printer.text("]");
    }
}

/// The dimensions and then the symbols that some expressions named.
pub fn named_operands(parser: &mut OpParser, named: &AffineOperands) -> Result<Vec<OperandRef>> {
    let end = parser.previous_end();
    let operands = named.dims.iter().chain(&named.symbols).map(|span| {
        parser.resume_at(span.start as usize);
        parser.operand()
    });
    let operands = operands.collect();
    parser.resume_at(end);
    operands
}

pub fn parse_exprs<'s>(
    parser: &mut OpParser<'s>,
    delimiter: Delimiter,
    named: &mut AffineOperands<'s>,
) -> Result<Vec<AffineExpr>> {
    let mut results = Vec::new();
    parser.list_in(delimiter, " in affine map", |p| p.affine_expr(named).map(|expr| results.push(expr)))?;
    Ok(results)
}

/// `%memref[%i + 1, symbol(%n)]`, before the memref's type is known.
pub struct Subscripted {
    memref: OperandRef,
    pub map: AffineMap<'static>,
    indices: Vec<OperandRef>,
}

impl Subscripted {
    pub fn parse(parser: &mut OpParser) -> Result<Subscripted> {
        let (memref, mut named) = (parser.operand()?, AffineOperands::default());
        let results = parse_exprs(parser, Delimiter::Square, &mut named)?;
        let map = AffineMap::new(named.dims.len(), named.symbols.len(), results);
        Ok(Subscripted { memref, map, indices: named_operands(parser, &named)? })
    }

    pub fn add_operands(&self, parser: &mut OpParser, state: &mut OpState, memref: Type) -> Result {
        parser.add_operands(state, &[self.memref], memref)?;
        parser.add_operands(state, &self.indices, Type::INDEX)
    }
}

pub fn print_exprs(printer: &mut OpPrinter, Bound { map, operands }: Bound) {
    // MLIR's verifier lets an `affine.parallel` have too few operands.
    let input = |printer: &mut OpPrinter, position| match operands.get(position) {
        Some(operand) => printer.operand(operand),
        None => printer.text("<<NULL VALUE>>"),
    };
    printer.commas(map.results, |printer, &result| {
        spell_affine_expr(result, &mut |piece| match piece {
            AffinePiece::Dim(position) => input(printer, position),
            AffinePiece::Symbol(position) => {
                printer.text("symbol(");
                input(printer, map.dims + position);
                printer.text(")");
            }
            _ => printer.affine_piece(piece),
        });
    });
}

pub fn print_subscripted(printer: &mut OpPrinter, memref: Value, subscripts: Bound) {
    printer.text(" ");
    printer.operand(memref);
    printer.text("[");
    print_exprs(printer, subscripts);
    printer.text("]");
}

fn parse_map(parser: &mut OpParser, state: &mut OpState) -> Result<(AffineMap<'static>, usize)> {
    let map = parser.attr_where(None, |attr| attr.as_affine_map().is_some())?;
    let (operands, dims) = parse_inputs(parser)?;
    state.set_attr(field::map, map);
    state.add_group(&operands);
    parser.attr_dict(state)?;
    Ok((map.as_affine_map().unwrap_or(AffineMap::identity(0)), dims))
}

pub fn parse_apply(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (map, dims) = parse_map(parser, state)?;
    if map.dims != dims || map.inputs() != state.operands.len() {
        return Err(parser.error_at_name("dimension or symbol index mismatch"));
    }
    state.result_types.extend(map.results.iter().map(|_| Type::INDEX));
    Ok(())
}

pub fn parse_extremum(parser: &mut OpParser, state: &mut OpState) -> Result {
    state.result_types.push(Type::INDEX);
    parse_map(parser, state).map(drop)
}

pub fn print_applied(printer: &mut OpPrinter, op: Op) {
    let Bound { map, operands } = mapped(op);
    printer.text(" ");
    print_inputs(printer, map.to_attr(), map.dims, operands);
    printer.attr_dict(op, &[field::map]);
}

/// The attribute dictionary and the memref's type.
fn parse_memref_type(parser: &mut OpParser, state: &mut OpState) -> Result<Type> {
    parser.attr_dict(state)?;
    let colon = parser.span();
    let ty = parser.colon_type()?;
    if ty.is_memref() { Ok(ty) } else { Err(parser.wrong_kind_of_type(colon, "builtin.memref", ty)) }
}

pub fn parse_access(parser: &mut OpParser, state: &mut OpState) -> Result {
    let stored = matches!(state.kind, ops::STORE | ops::VECTOR_STORE).then(|| parser.operand()).transpose()?;
    if stored.is_some() {
        parser.expect(Token::Comma)?;
    }
    let access = Subscripted::parse(parser)?;
    state.set_attr(field::map, access.map.to_attr());
    let memref = parse_memref_type(parser, state)?;
    let mut accessed = memref.element_or_self();
    if matches!(state.kind, ops::VECTOR_LOAD | ops::VECTOR_STORE) {
        parser.expect(Token::Comma)?;
        accessed = parser.type_where("builtin.vector", Type::is_vector)?;
    }
    match stored {
        Some(value) => parser.add_operands(state, &[value], accessed)?,
        None => state.result_types.push(accessed),
    }
    access.add_operands(parser, state, memref)
}

pub fn print_access(printer: &mut OpPrinter, op: Op) {
    let (memref, loaded) = (op.operand_named(field::memref), op.results().first());
    if loaded.is_none() {
        printer.text(" ");
        printer.operand(op.operand(0));
        printer.text(",");
    }
    print_subscripted(printer, memref, mapped(op));
    printer.attr_dict(op, &[field::map]);
    printer.text(" : ");
    printer.ty(memref.ty());
    if matches!(op.kind(), ops::VECTOR_LOAD | ops::VECTOR_STORE) {
        printer.text(", ");
        printer.ty(loaded.unwrap_or(op.operand(0)).ty());
    }
}

pub fn parse_prefetch(parser: &mut OpParser, state: &mut OpState) -> Result {
    let access = Subscripted::parse(parser)?;
    state.set_attr(field::map, access.map.to_attr());
    parser.expect(Token::Comma)?;
    let direction = parser.keyword()?;
    parser.expect(Token::Comma)?;
    parser.expect_keyword("locality")?;
    parser.expect(Token::Less)?;
    state.set_attr(field::localityHint, parser.attr_where(Some(Type::I32), |hint| hint.as_big_int().is_some())?);
    parser.expect(Token::Greater)?;
    parser.expect(Token::Comma)?;
    let cache = parser.keyword()?;
    let memref = parse_memref_type(parser, state)?;
    access.add_operands(parser, state, memref)?;
    if !matches!(direction, "read" | "write") {
        return Err(parser.error_at_name("rw specifier has to be 'read' or 'write'"));
    } else if !matches!(cache, "data" | "instr") {
        return Err(parser.error_at_name("cache type has to be 'data' or 'instr'"));
    }
    state.set_attr(field::isWrite, Attr::bool(direction == "write"));
    state.set_attr(field::isDataCache, Attr::bool(cache == "data"));
    Ok(())
}

pub fn print_prefetch(printer: &mut OpPrinter, op: Op) {
    let prefetch = Prefetch(op);
    print_subscripted(printer, op.operand(0), mapped(op));
    printer.text(if prefetch.is_write() { ", write, locality<" } else { ", read, locality<" });
    printer.int(prefetch.locality_hint());
    printer.text(if prefetch.is_data_cache() { ">, data" } else { ">, instr" });
    printer.attr_dict(op, &[field::map, field::localityHint, field::isDataCache, field::isWrite]);
    printer.text(" : ");
    printer.ty(op.operand(0).ty());
}

/// `(4, %n)`; takes the operand group and the dense array.
pub const BASIS: Directive = Directive {
    parse: |parser, bindings| {
        let numbers = mixed::parse_list(parser, Delimiter::Paren, bindings.operands(0))?;
        bindings.set_attr(1, numbers);
        Ok(())
    },
    print: |printer, shown| {
        printer.text("(");
        mixed::print_entries(printer, shown.attr(1).and_then(Attr::as_ints).unwrap_or_default(), shown.values(0));
        printer.text(")");
    },
};

/// A flag that MLIR holds as a unit when it is set, and as `false` otherwise.
pub const DISJOINT: Directive = Directive {
    parse: |parser, bindings| {
        bindings.set_attr(0, if parser.eat_keyword("disjoint") { Attr::UNIT } else { Attr::bool(false) });
        Ok(())
    },
    print: |printer, shown| printer.text(if LinearizeIndex(shown.op).disjoint() { "disjoint " } else { "" }),
};
