//! The syntax of the named ops, which leave their bodies unwritten.

use super::{parse_operands, print_operands};
use crate::dialects::linalg::{body, table};
use crate::ir::{AffineMap, Attr, Ir, NamedAttr, Op, OpState, Result, Type};
use crate::spec::ops::linalg::{CONTRACT, ELEMENTWISE, MATMUL};
use crate::spec::prelude::*;
use crate::spec::{OpDef, attrs, field};
use crate::syntax::{OpParser, OpPrinter, Token};

/// The `indexing_maps` that the text may leave out.
fn usual_maps(def: &OpDef, operands: usize, init: Option<Type>) -> Option<Attr> {
    let maps = match def.kind {
        ELEMENTWISE => vec![AffineMap::identity(init?.rank()); operands],
        _ => table::maps(def, None, None)?,
    };
    Some(table::to_attr(&maps))
}

fn parse_kind(parser: &mut OpParser) -> Result<Attr> {
    parser.expect_keyword("kind")?;
    parser.expect(Token::Equal)?;
    let kind = Some(parser.attr()?).filter(|kind| kind.is(attrs::linalg::ELEMENTWISE_KIND));
    kind.ok_or_else(|| parser.error_at(parser.span(), "expected ElementwiseKind attribute"))
}

/// What follows `indexing_maps`. Only `matmul` and `contract` take an alias of the whole list.
fn parse_maps(parser: &mut OpParser, takes_alias: bool) -> Result<Attr> {
    parser.expect(Token::Equal)?;
    if takes_alias {
        let maps = parser.attr_where(None, |attr| attr.as_array().is_some())?;
        if maps.as_array().unwrap_or_default().iter().any(|map| map.as_affine_map().is_none()) {
            return Err(parser.error_at(parser.span(), "element of indexing_maps array is not an affine_map"));
        }
        return Ok(maps);
    }
    parser.expect(Token::LSquare)?;
    let mut maps = Vec::new();
    while maps.is_empty() || parser.eat(Token::Comma) {
        let map = Some(parser.attr()?).filter(|map| map.as_affine_map().is_some());
        maps.push(map.ok_or_else(|| parser.error_at(parser.span(), "expected affine map attribute"))?);
    }
    parser.expect(Token::RSquare).map(|()| Attr::array(&maps))
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let def = state.def();
    if def.kind == ELEMENTWISE {
        state.attributes.push(NamedAttr::new(field::kind, parse_kind(parser)?));
    }
    let has_maps = def.slot(field::indexing_maps).is_some();
    if has_maps && parser.eat_keyword("indexing_maps") {
        let maps = parse_maps(parser, matches!(def.kind, MATMUL | CONTRACT))?;
        state.attributes.push(NamedAttr::new(field::indexing_maps, maps));
    } else if def.kind == CONTRACT {
        return Err(parser.error_at(parser.span(), "expected 'indexing_maps' attribute"));
    }
    let start = parser.span();
    parse_operands(parser, state)?;
    parser.attr_dict(state)?;
    state.result_types = parser.optional_arrow_types()?.into();

    let (wanted, found) = (body::arity(state).unwrap_or_default() + 1, state.operands.len());
    if wanted != found {
        let message =
            format!("[parseNamedStructuredOpRegion] ods-gen generated region expects {wanted} args, got {found}");
        return Err(parser.error_at(parser.span(), message));
    }
    add_unwritten(parser.ir, state).map_err(|message| parser.error_at(start, message))
}

/// Gives the op the body and the maps that its text leaves out.
pub fn add_unwritten(ir: &mut Ir, state: &mut OpState) -> Result<(), String> {
    let (def, init) = (state.def(), state.operands.last().map(|&init| ir.type_of(init)));
    body::add_to(ir, state)?;
    // MLIR keeps the maps of the other ops in an attribute, which its generic form shows.
    let (name, maps) = if def.slot(field::indexing_maps).is_some() {
        (field::indexing_maps, usual_maps(def, state.operands.len(), init))
    } else {
        let maps = table::maps(def, state.get_attr(field::strides), state.get_attr(field::dilations));
        (field::linalg::memoized_indexing_maps, maps.map(|maps| table::to_attr(&maps)))
    };
    if let Some(maps) = maps.filter(|_| state.get_attr(name).is_none()) {
        state.set_attr(name, maps);
    }
    Ok(())
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let mut elided = vec![field::operandSegmentSizes, field::linalg::memoized_indexing_maps];
    if let Some(kind) = op.attr(field::kind).filter(|_| op.is(ELEMENTWISE)) {
        printer.text(" kind=");
        printer.attr(kind);
        elided.push(field::kind);
    }
    if let Some(maps) = op.def().slot(field::indexing_maps).and_then(|_| op.attr(field::indexing_maps)) {
        if Some(maps) != usual_maps(op.def(), op.operands().len(), op.operands().types().next_back()) {
            printer.text(" indexing_maps = ");
            printer.attr(maps);
        }
        elided.push(field::indexing_maps);
    }
    printer.attr_dict(op, &elided);
    print_operands(printer, op);
    printer.optional_arrow_types(op.results().types());
}
