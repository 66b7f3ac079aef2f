//! The text of comparisons, addressing and arithmetic flags, and the types that the text leaves out.

use crate::dialects::llvm::verify::instructions::member_type;
use crate::dialects::llvm::{DYNAMIC_INDEX, types};
use crate::ir::{Attr, NamedAttr, Op, OpState, Result, Type};
use crate::spec::ops::llvm::{Alloca, Getelementptr};
use crate::spec::prelude::*;
use crate::spec::{EnumDef, FieldName, Form, OpDef, field};
use crate::syntax::{Bindings, Delimiter, Directive, Lists, OpParser, OpPrinter, Token};

/// The enum of an inherent attribute, bare or not.
pub(super) fn enum_of(def: &OpDef, name: FieldName) -> &'static EnumDef {
    let found = def.slot(name).and_then(|slot| match def.attrs[slot].constraint.form() {
        Form::Enum(cases) => Some(cases),
        Form::Dialect(kind) => crate::spec::ParamDef::of(kind).enum_def(),
        _ => None,
    });
    found.expect("the attribute is an enum")
}

/// Prints the attribute dictionary, which never shows that no fast-math flag is set.
pub(super) fn print_attr_dict(printer: &mut OpPrinter, op: Op, elided: &[FieldName]) {
    let is_default = |entry: &NamedAttr| entry.name == "fastmathFlags" && entry.value.enum_case() == Some("none");
    let is_shown = |entry: &NamedAttr| !elided.contains(&entry.name.into()) && !is_default(entry);
    printer.dictionary(op.all_attrs().into_iter().filter(is_shown));
}

pub fn parse_compare(parser: &mut OpParser, state: &mut OpState) -> Result {
    let predicate_span = parser.span();
    let predicate = parser.attr_where(None, |attr| attr.as_string().is_some())?.as_str().unwrap_or_default();
    let lhs = parser.operand()?;
    parser.expect(Token::Comma)?;
    let rhs = parser.operand()?;
    parser.attr_dict(state)?;
    parser.expect(Token::Colon)?;
    let (type_span, ty) = (parser.span(), parser.ty()?);
    parser.add_operands(state, &[lhs], ty)?;
    parser.add_operands(state, &[rhs], ty)?;
    let cases = enum_of(state.def(), field::predicate);
    let value = cases.value(predicate).ok_or_else(|| {
        let message = format!("'{predicate}' is an incorrect value of the 'predicate' attribute");
        parser.error_at(predicate_span, message).suggesting(predicate, cases.names())
    })?;
    state.set_attr(field::predicate, Attr::i64(value));
    if !types::is_compatible(ty) {
        return Err(parser.error_at(type_span, "expected LLVM dialect-compatible type"));
    }
    state.result_types.push(ty.with_element(Type::I1));
    Ok(())
}

pub fn print_compare(printer: &mut OpPrinter, op: Op) {
    printer.texts([" \"", op.case_name(field::predicate), "\" "]);
    printer.operands(op.operands());
    print_attr_dict(printer, op, &[field::predicate]);
    printer.text(" : ");
    printer.ty(op.operand(0).ty());
}

pub fn parse_alloca(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat_keyword("inalloca") {
        state.set_attr(field::inalloca, Attr::UNIT);
    }
    let count = parser.operand()?;
    parser.expect_keyword("x")?;
    let element = parser.ty()?;
    parser.attr_dict(state)?;
    parser.expect(Token::Colon)?;
    let (type_span, ty) = (parser.span(), parser.ty()?);
    match state.get_attr(field::alignment).map(Attr::as_big_int) {
        Some(None) => return Err(parser.error_at_name("expected integer alignment")),
        Some(Some(bytes)) if bytes.bits() == 0 => _ = state.remove_attr(field::alignment),
        _ => {}
    }
    let Some((&[input], &[result])) = ty.as_function() else {
        return Err(parser.error_at(type_span, "expected trailing function type with one argument and one result"));
    };
    parser.add_operands(state, &[count], input)?;
    if types::is_ptr(result) {
        state.set_attr(field::elem_type, Attr::of_type(element));
    }
    state.result_types.push(result);
    Ok(())
}

pub fn print_alloca(printer: &mut OpPrinter, op: Op) {
    printer.text(if Alloca(op).inalloca() { " inalloca " } else { " " });
    printer.operand(op.operand(0));
    printer.text(" x ");
    printer.types(op.type_attr(field::elem_type));
    let elided = [field::alignment, field::elem_type, field::inalloca];
    printer.attr_dict(op, &elided[usize::from(Alloca(op).alignment() != Some(0))..]);
    printer.text(" : ");
    printer.functional_type(op.operands().types(), op.results().types());
}

fn parse_flags(parser: &mut OpParser, bindings: &mut Bindings, name: FieldName, separator: Token) -> Result {
    let (cases, mut bits) = (enum_of(bindings.state.def(), name), 0);
    loop {
        let (span, summary) = (parser.span(), cases.summary);
        let word =
            parser.keyword().map_err(|error| error.then(parser.error(format!("expected keyword for {summary}"))))?;
        bits |= cases.value(word).ok_or_else(|| {
            let known = cases.names().collect::<Vec<_>>().join(", ");
            parser.error_at(span, format!("expected one of [{known}] for {summary}, got: {word}"))
        })?;
        if !parser.eat(separator) {
            bindings.set_attr(0, Attr::i32(bits));
            return Ok(());
        }
    }
}

fn print_flags(printer: &mut OpPrinter, op: Op, name: FieldName) {
    printer.text(&enum_of(op.def(), name).spell(op.int(name).unwrap_or(0)));
}

/// `overflow<nsw, nuw>`.
pub const OVERFLOW: Directive = Directive {
    parse: |parser, bindings| {
        if !parser.eat_keyword("overflow") {
            return Ok(());
        }
        parser.expect(Token::Less)?;
        parse_flags(parser, bindings, field::overflowFlags, Token::Comma)?;
        parser.expect(Token::Greater)
    },
    print: |printer, shown| {
        printer.text("overflow<");
        print_flags(printer, shown.op, field::overflowFlags);
        printer.text(">");
    },
};

/// `inbounds|nuw`.
pub const NO_WRAP: Directive = Directive {
    parse: |parser, bindings| match parser.at(Token::Word) {
        true => parse_flags(parser, bindings, field::noWrapFlags, Token::Bar),
        false => Ok(()),
    },
    print: |printer, shown| print_flags(printer, shown.op, field::noWrapFlags),
};

/// Integers and operands, mixed.
pub const GEP_INDICES: Directive = Directive {
    parse: |parser, bindings| {
        let indices = parser.list_of(Delimiter::None, |parser| match parser.optional_integer::<i32>()? {
            Some(index) => Ok(index.into()),
            None => parser.operand().map(|operand| bindings.operands(0).push(operand)).map(|()| DYNAMIC_INDEX),
        })?;
        bindings.set_attr(1, Attr::i32_array(&indices));
        Ok(())
    },
    print: |printer, shown| {
        let mut operands = shown.values(0);
        printer.commas(Getelementptr(shown.op).raw_constant_indices(), |printer, &index| match index {
            DYNAMIC_INDEX => printer.operands(operands.next()),
            _ => printer.int(index),
        });
    },
};

/// Gives the first argument the type of a container's member.
pub const MEMBER_TYPE: Directive = Directive {
    parse: |parser, bindings| {
        let container = bindings.types(1)[0];
        let member = member_type(container, bindings.attr(2)).map_err(|message| parser.error(message))?;
        bindings.types(0).push(member);
        Ok(())
    },
    print: |_, _| {},
};

/// Gives the first argument the type of a vector with one element for each entry of a mask.
pub const SHUFFLED_TYPE: Directive = Directive {
    parse: |parser, bindings| {
        let (source, mask) = (bindings.types(1)[0], bindings.attr(2).and_then(Attr::as_ints).unwrap_or_default());
        if !types::is_vector(source) {
            return Err(parser.error("expected an LLVM compatible vector type"));
        }
        if mask.is_empty() {
            return Err(parser.error_at_name("expected a mask with at least one element"));
        }
        let length = [mask.len() as i64];
        bindings.types(0).push(Type::scalable_vector(&length, source.scalable_dims(), source.element_or_self()));
        Ok(())
    },
    print: |_, _| {},
};
