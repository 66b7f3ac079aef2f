//! The text of DLTI entries and of lists of them.

use super::layout::key_and_value;
use crate::ir::{Attr, Param, Result};
use crate::spec::attrs::dlti::DL_ENTRY;
use crate::syntax::{Delimiter, Lists, Parser, Printer, Token};

fn optional_key(parser: &mut Parser, allow_types: bool) -> Result<Option<Attr>> {
    let ty = if allow_types { parser.optional_type()? } else { None };
    Ok(ty.map(Attr::of_type).or_else(|| parser.optional_string().map(Attr::string)))
}

/// A key never has an alias.
fn print_pair(printer: &mut Printer, key: Attr, separator: &str, value: Attr) {
    printer.display(key);
    printer.text(separator);
    printer.attr(value);
}

pub fn parse_entry(parser: &mut Parser) -> Result<Vec<Param>> {
    parser.expect(Token::Less)?;
    let key = optional_key(parser, true)?.ok_or_else(|| parser.error("expected a type or a quoted string"))?;
    parser.expect(Token::Comma)?;
    let value = parser.attr()?;
    parser.expect(Token::Greater)?;
    Ok(vec![Param::Attr(key), Param::Attr(value)])
}

pub fn print_entry(printer: &mut Printer, params: &[Param]) {
    let &[Param::Attr(key), Param::Attr(value)] = params else { return };
    printer.text("<");
    print_pair(printer, key, ", ", value);
    printer.text(">");
}

/// Each is `key = value` or a whole `#dlti.dl_entry`.
fn parse_entries(parser: &mut Parser, allow_types: bool) -> Result<Vec<Param>> {
    let entries = parser.list_of(Delimiter::Angle, |parser| {
        let Some(key) = optional_key(parser, allow_types)? else {
            return parser.attr_where(None, |entry| entry.is(DL_ENTRY));
        };
        parser.expect(Token::Equal)?;
        Ok(Attr::dialect(DL_ENTRY, &[Param::Attr(key), Param::Attr(parser.attr()?)]))
    })?;
    Ok(vec![Param::from_attrs(&entries)])
}

pub fn parse_map(parser: &mut Parser) -> Result<Vec<Param>> {
    parse_entries(parser, true)
}

pub fn parse_properties(parser: &mut Parser) -> Result<Vec<Param>> {
    parse_entries(parser, false)
}

pub fn print_entries(printer: &mut Printer, params: &[Param]) {
    let entries = params[0].attrs().iter().filter_map(|&entry| key_and_value(entry));
    printer.text("<");
    printer.comma_separated(entries, |printer, (key, value)| print_pair(printer, key, " = ", value));
    printer.text(">");
}
