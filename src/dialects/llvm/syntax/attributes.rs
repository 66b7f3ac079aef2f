//! The text of ranges, feature lists and TBAA members.

use num_bigint::BigInt;

use crate::ir::{Attr, Param, Result, Type};
use crate::spec::attrs::llvm::TBAA_MEMBER;
use crate::syntax::{Delimiter, Lists, ParamSyntax, Parser, Printer, Token};

fn parse_bound(parser: &mut Parser, ty: Type) -> Result<Param> {
    parser.expect(Token::Comma)?;
    let sign = if parser.eat(Token::Minus) { -1 } else { 1 };
    let magnitude = match parser.spelling() {
        _ if !parser.at(Token::Integer) => None,
        [b'0', b'x', digits @ ..] => BigInt::parse_bytes(digits, 16),
        digits => BigInt::parse_bytes(digits, 10),
    };
    let value = match magnitude {
        Some(magnitude) => (parser.advance(), magnitude).1,
        None => parser.integer::<u8>()?.into(),
    };
    Ok(Param::Attr(Attr::int(ty, value * sign)))
}

pub fn parse_range(parser: &mut Parser) -> Result<Vec<Param>> {
    parser.expect(Token::Less)?;
    let start = parser.span();
    let ty = parser.ty()?;
    if !ty.is_integer() {
        let message = format!("invalid kind of type specified: expected builtin.integer, but found '{ty}'");
        return Err(parser.error_at(start, message));
    }
    let ty = Type::int(ty.storage_width());
    let bounds = vec![parse_bound(parser, ty)?, parse_bound(parser, ty)?];
    parser.expect(Token::Greater)?;
    Ok(bounds)
}

pub fn print_range(printer: &mut Printer, params: &[Param]) {
    let &[Param::Attr(lower), Param::Attr(upper)] = params else { return };
    if let (Some(ty), Some(lower), Some(upper)) = (lower.ty(), lower.as_big_int(), upper.as_big_int()) {
        printer.display(format_args!("<{ty}, {lower}, {upper}>"));
    }
}

pub fn parse_features(parser: &mut Parser) -> Result<Vec<Param>> {
    parser.expect(Token::Less)?;
    let features =
        parser.list_of(Delimiter::Square, |parser| parser.attr_where(None, |attr| attr.as_string().is_some()))?;
    parser.expect(Token::Greater)?;
    Ok(vec![Param::from_attrs(&features)])
}

pub fn print_features(printer: &mut Printer, params: &[Param]) {
    printer.text("<[");
    printer.comma_separated(params[0].attrs().iter().copied(), Printer::attr);
    printer.text("]>");
}

pub const TBAA_MEMBERS: ParamSyntax = ParamSyntax {
    parse: |parser| {
        parser.expect(Token::LBrace)?;
        let members = parser.list_of(Delimiter::None, |parser| {
            let start = parser.span();
            let member = Some(parser.stripped_attr(TBAA_MEMBER)?).filter(|member| member.is(TBAA_MEMBER));
            member.ok_or_else(|| parser.error_at(start, "invalid kind of attribute specified"))
        })?;
        parser.expect(Token::RBrace)?;
        Ok(Param::from_attrs(&members))
    },
    print: |printer, members| {
        printer.text("{");
        printer.comma_separated(members.attrs().iter().copied(), Printer::stripped_attr);
        printer.text("}");
    },
};
