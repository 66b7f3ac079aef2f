//! What `func.func`, `gpu.func` and `llvm.func` share: the signature, and attributes on arguments and results.

use smallvec::SmallVec;

use crate::ir::{Attr, Block, Ir, NamedAttr, Op, OpId, OpState, Result, Type};
use crate::spec::prelude::*;
use crate::spec::{DialectDef, FieldName, field};
use crate::syntax::{Argument, Delimiter, Lists, OpParser, OpPrinter, Token};

/// `(%a: i32 {attributes}, ...) -> (f32 {attributes})`. Either all arguments have names or none has.
pub struct Signature {
    pub arguments: Vec<Argument>,
    pub variadic: bool,
    pub results: Vec<Type>,
    pub result_attrs: Vec<Vec<NamedAttr>>,
}

impl Signature {
    pub fn parse(parser: &mut OpParser, allow_variadic: bool) -> Result<Signature> {
        let (mut arguments, mut variadic) = (Vec::<Argument>::with_capacity(8), false);
        parser.list(Delimiter::Paren, |parser| {
            if variadic {
                return Err(parser.error("variadic arguments must be in the end of the argument list"));
            }
            variadic = allow_variadic && parser.eat(Token::Ellipsis);
            if !variadic {
                arguments.push(parse_argument(parser, arguments.last())?);
            }
            Ok(())
        })?;
        let (results, result_attrs) =
            if parser.eat(Token::Arrow) { parse_results(parser)? } else { Default::default() };
        Ok(Signature { arguments, variadic, results, result_attrs })
    }

    pub fn inputs(&self) -> SmallVec<[Type; 16]> {
        self.arguments.iter().map(|argument| argument.ty).collect()
    }

    /// Sets `arg_attrs` and `res_attrs`, where there are any.
    pub fn add_attrs(&self, state: &mut OpState) {
        let of_arguments = attrs_of_each(self.arguments.iter().map(|argument| &argument.attrs[..]));
        let of_results = attrs_of_each(self.result_attrs.iter().map(Vec::as_slice));
        of_arguments.inspect(|&attrs| state.set_attr(field::arg_attrs, attrs));
        of_results.inspect(|&attrs| state.set_attr(field::res_attrs, attrs));
    }
}

fn parse_argument(parser: &mut OpParser, previous: Option<&Argument>) -> Result<Argument> {
    let (start, previous_is_named) = (parser.span(), previous.map(|previous| previous.name.is_some()));
    if parser.at(Token::Percent) {
        let argument = parser.argument(true, true)?;
        return match previous_is_named {
            Some(false) => Err(parser.error_at(start, "expected type instead of SSA identifier")),
            _ => Ok(argument),
        };
    }
    if previous_is_named == Some(true) {
        return Err(parser.error("expected SSA identifier"));
    }
    let (ty, attrs) = parse_type_with_attrs(parser)?;
    Ok(Argument { name: None, ty, attrs, loc: parser.trailing_location()? })
}

/// `i32` or `i32 {attributes}`.
pub fn parse_type_with_attrs(parser: &mut OpParser) -> Result<(Type, Vec<NamedAttr>)> {
    let (ty, mut attrs) = (parser.ty()?, Vec::new());
    if parser.at(Token::LBrace) {
        parser.attr_entries(&mut attrs)?;
    }
    Ok((ty, attrs))
}

/// What follows the arrow: one type, or a list in which types may have attributes.
pub fn parse_results(parser: &mut OpParser) -> Result<(Vec<Type>, Vec<Vec<NamedAttr>>)> {
    match parser.at(Token::LParen) {
        true => Ok(parser.list_of(Delimiter::Paren, parse_type_with_attrs)?.into_iter().unzip()),
        false => Ok((vec![parser.ty()?], vec![Vec::new()])),
    }
}

/// The value of `arg_attrs` or `res_attrs`: an array of dictionaries, unless all are empty.
pub fn attrs_of_each<'a>(lists: impl Iterator<Item = &'a [NamedAttr]> + Clone) -> Option<Attr> {
    lists.clone().any(|list| !list.is_empty()).then(|| Attr::array(&lists.map(Attr::dictionary).collect::<Vec<_>>()))
}

fn entry(dictionaries: &[Attr], index: usize) -> &'static [NamedAttr] {
    dictionaries.get(index).and_then(|attrs| attrs.as_dictionary()).unwrap_or_default()
}

pub fn argument_attrs(function: Op, index: usize) -> &'static [NamedAttr] {
    entry(function.array(field::arg_attrs), index)
}

pub fn result_attrs(function: Op, index: usize) -> &'static [NamedAttr] {
    entry(function.array(field::res_attrs), index)
}

/// From `(` to the last result. The arguments have names if the op has a body.
pub fn print_signature(printer: &mut OpPrinter, op: Op, inputs: &[Type], variadic: bool, results: &[Type]) {
    let (arguments, attrs) = (op.body().map(Block::arguments), op.array(field::arg_attrs));
    printer.text("(");
    printer.commas(inputs.iter().enumerate(), |printer, (index, &ty)| {
        match arguments.and_then(|arguments| arguments.get(index)) {
            Some(argument) => printer.argument(argument, entry(attrs, index)),
            None => print_type_with_attrs(printer, ty, entry(attrs, index)),
        }
    });
    if variadic {
        printer.text(if inputs.is_empty() { "..." } else { ", ..." });
    }
    printer.text(")");
    if !results.is_empty() {
        printer.text(" -> ");
        print_results(printer, op, results);
    }
}

pub fn print_type_with_attrs(printer: &mut OpPrinter, ty: Type, attrs: &[NamedAttr]) {
    printer.ty(ty);
    printer.dictionary(attrs.iter().copied());
}

/// What follows the arrow, with the op's `res_attrs`.
pub fn print_results(printer: &mut OpPrinter, op: Op, results: &[Type]) {
    if let &[only] = results
        && only.as_function().is_none()
        && result_attrs(op, 0).is_empty()
    {
        return printer.ty(only);
    }
    printer.text("(");
    printer.commas(results.iter().enumerate(), |printer, (index, &ty)| {
        print_type_with_attrs(printer, ty, result_attrs(op, index));
    });
    printer.text(")");
}

/// Checks `arg_attrs` and `res_attrs` against the signature, and lets each attribute's dialect check it.
pub fn verify_attrs(op: Op, inputs: &[Type], results: &[Type]) -> Result {
    verify_attrs_of(op, field::arg_attrs, "argument", inputs.len(), |dialect| dialect.verify_argument)?;
    verify_attrs_of(op, field::res_attrs, "result", results.len(), |dialect| dialect.verify_result)
}

type VerifyAttr = fn(Op, usize, NamedAttr) -> Result;

fn verify_attrs_of(
    op: Op,
    field: FieldName,
    noun: &str,
    count: usize,
    hook: fn(&DialectDef) -> Option<VerifyAttr>,
) -> Result {
    let Some(dictionaries) = op.attr(field).and_then(Attr::as_array) else { return Ok(()) };
    if dictionaries.len() != count {
        return Err(op.error(format_args!(
            "expects {noun} attribute array to have the same number of elements as the number of function {noun}s, \
             got {}, but expected {count}",
            dictionaries.len()
        )));
    }
    for index in 0..count {
        for &attr in entry(dictionaries, index) {
            if !attr.name.bytes().contains(&b'.') {
                return Err(op.error(format_args!("{noun}s may only have dialect attributes")));
            }
            let verify = attr.name.dialect().and_then(DialectDef::named).and_then(hook);
            verify.map_or(Ok(()), |verify| verify(op, index, attr))?;
        }
    }
    Ok(())
}

/// Checks that the entry block, if there is one, takes exactly the inputs.
pub fn verify_body(op: Op, inputs: &[Type]) -> Result {
    let Some(arguments) = op.body().map(|body| body.arguments()) else { return Ok(()) };
    if arguments.len() != inputs.len() {
        return Err(
            op.error(format_args!("entry block must have {} arguments to match function signature", inputs.len()))
        );
    }
    match first_mismatch(arguments.types(), inputs.iter().copied()) {
        Some((index, found, wanted)) => Err(op.error(format_args!(
            "type of entry block argument #{index}('{found}') must match the type of the corresponding argument in \
             function signature('{wanted}')"
        ))),
        None => Ok(()),
    }
}

/// The first position at which two lists of types differ, and their types there.
pub fn first_mismatch(
    left: impl Iterator<Item = Type>,
    right: impl Iterator<Item = Type>,
) -> Option<(usize, Type, Type)> {
    left.zip(right).enumerate().find_map(|(index, (left, right))| (left != right).then_some((index, left, right)))
}

/// The arguments and the results, for a function type of either dialect.
pub fn types_of(function: Op) -> [Vec<Type>; 2] {
    let ty = function.type_attr(field::function_type);
    let lowered = ty.and_then(crate::dialects::llvm::types::as_function);
    let lowered = lowered.map(|it| [it.params.to_vec(), it.value().into_iter().collect()]);
    lowered.or(ty.and_then(Type::as_function).map(|(a, b)| [a.to_vec(), b.to_vec()])).unwrap_or_default()
}

/// Sets the type in the function's own dialect.
pub fn set_types(ir: &mut Ir, function: OpId, inputs: &[Type], results: &[Type]) {
    use crate::dialects::llvm::types;
    let ty = match ir.op(function).type_attr(field::function_type).and_then(types::as_function) {
        Some(old) => types::function(results.first().copied().unwrap_or_else(types::void), inputs, old.variadic),
        None => Type::function(inputs, results),
    };
    ir.set_attr(function, field::function_type, Attr::of_type(ty));
}
