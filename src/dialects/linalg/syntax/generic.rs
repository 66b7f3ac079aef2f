//! The syntax of `linalg.generic`, which spells its iterator types as strings.

use super::{parse_operands, print_operands};
use crate::ir::{Attr, NamedAttr, Op, OpState, Result};
use crate::spec::cases::{Case, LoopKind};
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field};
use crate::syntax::{OpParser, OpPrinter, RegionStyle, Token};

/// What the leading dictionary shows, in its order.
const TRAITS: [FieldName; 4] = [field::doc, field::indexing_maps, field::iterator_types, field::library_call];

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (span, traits) = (parser.span(), parser.attr_where(None, |attr| attr.as_dictionary().is_some())?);
    let Some(names) = traits.get(field::iterator_types.text()).and_then(Attr::as_array) else {
        return Err(parser.error_at(span, "expected \"iterator_types\" array attribute"));
    };
    let kind = |&name: &Attr| match name.as_str().and_then(LoopKind::from_name) {
        Some(kind) => Ok(Attr::of_case(attrs::linalg::ITERATOR_TYPE, kind)),
        None if name.is(attrs::linalg::ITERATOR_TYPE) => Ok(name),
        None => {
            let text = name.as_str().map_or_else(|| name.to_string(), str::to_owned);
            Err(parser.error_at(parser.span(), format!("unexpected iterator_type ({text})")))
        }
    };
    let kinds = Attr::array(&names.iter().map(kind).collect::<Result<Vec<_>>>()?);
    for &entry in traits.as_dictionary().unwrap_or_default() {
        state.attributes.push(if entry.name == field::iterator_types {
            NamedAttr { value: kinds, ..entry }
        } else {
            entry
        });
    }
    parse_operands(parser, state)?;
    if parser.eat_keyword("attrs") {
        parser.expect(Token::Equal)?;
        parser.attr_dict(state)?;
    }
    state.regions.push(parser.region(&[])?);
    state.result_types = parser.optional_arrow_types()?.into();
    Ok(())
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let names = op.array(field::iterator_types).iter().filter_map(|kind| kind.enum_case()).map(Attr::string);
    let names = Attr::array(&names.collect::<Vec<_>>());
    let shown = |name| if name == field::iterator_types { Some(names) } else { op.attr(name) };
    printer.dictionary(TRAITS.into_iter().filter_map(|name| Some(NamedAttr::new(name, shown(name)?))));
    print_operands(printer, op);
    if !op.discardable_attrs().is_empty() {
        printer.text(" attrs = ");
        printer.dictionary(op.discardable_attrs().iter().copied());
    }
    if !op.region(0).is_empty() {
        printer.text(" ");
        printer.region(op.region(0), RegionStyle::FULL);
    }
    printer.optional_arrow_types(op.results().types());
}
