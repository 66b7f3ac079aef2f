//! The text of the dialect's types. Inside one of them, another needs no `!llvm.`.

use crate::dialects::llvm::types::{self, Function, Struct, TargetType};
use crate::ir::{Name, Param, Result, Span, Type};
use crate::spec::ParamDef;
use crate::spec::types::llvm as kinds;
use crate::syntax::{Delimiter, Lists, Parser, Printer, Token};

fn parse_inner(parser: &mut Parser) -> Result<Type> {
    if let Some(ty) = parser.optional_type()? {
        return Ok(ty);
    }
    let start = parser.span();
    let keyword = parser.keyword()?;
    let kind = match keyword {
        "ptr" => kinds::PTR,
        "struct" => kinds::STRUCT,
        "array" => kinds::ARRAY,
        _ => match ParamDef::named(&format!("!llvm.{keyword}")) {
            Some(def) => def.kind,
            None => return Err(parser.error_at(start, format!("unknown LLVM type: {keyword}"))),
        },
    };
    parser.stripped_type(kind)
}

fn print_inner(printer: &mut Printer, ty: Type) {
    match ty.as_dialect().filter(|_| types::is_compatible(ty) && !types::is_float(ty)) {
        Some((kind, params)) => {
            printer.text(ParamDef::of(kind).mnemonic);
            printer.params(kind, params);
        }
        None => printer.ty(ty),
    }
}

fn can_be_member(ty: Type) -> bool {
    types::is_data(ty) && !ty.is(kinds::FUNC)
}

pub fn parse_array(parser: &mut Parser) -> Result<Vec<Param>> {
    let start = parser.span();
    parser.expect(Token::Less)?;
    let length: i128 = parser.integer().map_err(|error| {
        error.then(parser.error("failed to parse LLVMArrayType parameter 'numElements' which is to be a `uint64_t`"))
    })?;
    parser.expect_keyword("x")?;
    let element = parse_inner(parser)?;
    parser.expect(Token::Greater)?;
    if !can_be_member(element) {
        return Err(parser.error_at(start, format!("invalid array element type: '{element}'")));
    }
    Ok(vec![Param::Type(element), Param::Int(length as i64)])
}

pub fn print_array(printer: &mut Printer, params: &[Param]) {
    let &[Param::Type(element), Param::Int(length)] = params else { return };
    printer.text("<");
    printer.display(length as u64);
    printer.text(" x ");
    print_inner(printer, element);
    printer.text(">");
}

pub fn parse_function(parser: &mut Parser) -> Result<Vec<Param>> {
    let start = parser.span();
    parser.expect(Token::Less)?;
    let result = parse_inner(parser)?;
    parser.expect(Token::LParen)?;
    let (mut inputs, mut variadic) = (Vec::new(), false);
    let mut more = !parser.at(Token::RParen);
    while more {
        variadic = parser.eat(Token::Ellipsis);
        inputs.extend(if variadic { None } else { Some(parse_inner(parser)?) });
        more = !variadic && parser.eat(Token::Comma);
    }
    parser.expect(Token::RParen)?;
    parser.expect(Token::Greater)?;
    if [kinds::FUNC, kinds::METADATA, kinds::LABEL].iter().any(|&kind| result.is(kind)) {
        return Err(parser.error_at(start, format!("invalid function result type: '{result}'")));
    }
    if let Some(input) = inputs.iter().find(|input| input.is(kinds::VOID) || input.is(kinds::FUNC)) {
        return Err(parser.error_at(start, format!("invalid function argument type: '{input}'")));
    }
    Ok(vec![Param::Type(result), Param::from_types(&inputs), Param::Int(variadic.into())])
}

pub fn print_function(printer: &mut Printer, params: &[Param]) {
    let Some(function) = Function::from_params(params) else { return };
    printer.text("<");
    print_inner(printer, function.result);
    printer.text(" (");
    printer.comma_separated(function.params.iter().copied(), print_inner);
    if function.variadic {
        printer.text(if function.params.is_empty() { "..." } else { ", ..." });
    }
    printer.text(")>");
}

/// Whether two bodies are the same, where named structs are compared by name alone: inside itself one has no body.
fn is_same_body(left: &[Param], right: &[Param]) -> bool {
    let name = |ty| types::as_struct(ty)?.name;
    let is_same = |left: Type, right: Type| match (left.as_dialect(), right.as_dialect()) {
        _ if left == right => true,
        _ if name(left).is_some() => name(left) == name(right),
        (Some((kind, left)), Some((other, right))) => kind == other && is_same_body(left, right),
        _ => false,
    };
    left.iter().zip(right).all(|pair| match pair {
        (&Param::Type(left), &Param::Type(right)) => is_same(left, right),
        (left @ Param::Types(_), right @ Param::Types(_)) => {
            left.types().len() == right.types().len()
                && left.types().iter().zip(right.types()).all(|(&left, &right)| is_same(left, right))
        }
        (left, right) => left == right,
    })
}

/// Ties a name to its body for the rest of the input.
fn define(parser: &mut Parser, name: Name, form: Struct, at: Span) -> Result<Vec<Param>> {
    let params = form.params().to_vec();
    if is_same_body(parser.named_types.bodies.entry(name).or_insert_with(|| params.clone()), &params) {
        return Ok(params);
    }
    Err(parser.error_at(
        at,
        match form.opaque {
            true => "redeclaring defined struct as opaque",
            false => "identified type already used with a different body",
        },
    ))
}

pub fn parse_struct(parser: &mut Parser) -> Result<Vec<Param>> {
    let start = parser.span();
    parser.expect(Token::Less)?;
    let name = parser.optional_string();
    let is_open = name.is_some_and(|name| parser.named_types.open.contains(&name));
    let bodiless = Struct { name, body: None, packed: false, opaque: false };
    if name.is_some() {
        if parser.at(Token::Greater) && !is_open {
            return Err(parser.error("struct without a body only allowed in a recursive struct"));
        }
        if parser.eat(Token::Greater) {
            return Ok(bodiless.params().to_vec());
        }
        parser.expect(Token::Comma)?;
    }
    let after_name = parser.span();
    if parser.eat_keyword("opaque") {
        let name = name.ok_or_else(|| parser.error_at(after_name, "only identified structs can be opaque"))?;
        parser.expect(Token::Greater)?;
        return define(parser, name, Struct { opaque: true, ..bodiless }, after_name);
    }
    if is_open {
        return Err(parser.error("identifier already used for an enclosing struct"));
    }
    let packed = parser.eat_keyword("packed");
    parser.expect(Token::LParen)?;
    let body_start = if parser.at(Token::RParen) { after_name } else { parser.span() };
    parser.named_types.open.extend(name);
    let members = if parser.at(Token::RParen) { Ok(Vec::new()) } else { parser.list_of(Delimiter::None, parse_inner) };
    parser.named_types.open.pop_if(|_| name.is_some());
    let members = members?;
    parser.expect(Token::RParen)?;
    parser.expect(Token::Greater)?;
    if let Some(member) = members.iter().find(|&&member| !can_be_member(member)) {
        let at = if name.is_some() { body_start } else { start };
        return Err(parser.error_at(at, format!("invalid LLVM structure element type: '{member}'")));
    }
    let form = Struct { body: Some(&members), packed, ..bodiless };
    name.map_or_else(|| Ok(form.params().to_vec()), |name| define(parser, name, form, body_start))
}

pub fn print_struct(printer: &mut Printer, params: &[Param]) {
    let Some(Struct { name, body, packed, opaque }) = Struct::from_params(params) else { return };
    printer.text("<");
    if let Some(name) = name {
        printer.string(name);
        printer.text(if opaque { ", opaque" } else { body.map_or("", |_| ", ") });
    }
    if let Some(members) = body {
        printer.text(if packed { "packed (" } else { "(" });
        printer.comma_separated(members.iter().copied(), print_inner);
        printer.text(")");
    }
    printer.text(">");
}

pub fn parse_target(parser: &mut Parser) -> Result<Vec<Param>> {
    parser.expect(Token::Less)?;
    let name = parser.string()?;
    let (mut types, mut ints) = (Vec::new(), Vec::new());
    while parser.eat(Token::Comma) {
        match parser.optional_integer::<u32>()? {
            Some(value) => ints.push(value.into()),
            None if ints.is_empty() => types.push(parse_inner(parser)?),
            None => return Err(parser.error("failed to parse parameter list for target extension type")),
        }
    }
    parser.expect(Token::Greater)?;
    Ok(vec![Param::Text(name), Param::from_types(&types), Param::from_ints(&ints)])
}

pub fn print_target(printer: &mut Printer, params: &[Param]) {
    let Some(target) = TargetType::from_params(params) else { return };
    printer.text("<");
    printer.string(target.name);
    for &ty in target.types {
        printer.text(", ");
        printer.ty(ty);
    }
    for &value in target.ints {
        printer.text(", ");
        printer.int(value);
    }
    printer.text(">");
}
