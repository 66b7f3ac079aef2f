//! The attributes of a `gpu.binary`: objects, their kernel tables, and the handler that selects one.

use num_traits::Signed;

use crate::ir::{Attr, Op, Param, Result, Settings};
use crate::spec::prelude::*;
use crate::spec::{EnumDef, attrs, field};
use crate::syntax::{Parser, Printer, Token};

const DEFAULT_FORMAT: &str = "fatbin";

fn formats() -> &'static EnumDef {
    EnumDef::named("gpu", "CompilationTarget").expect("gpu.ops declares the formats")
}

/// One parameter, with MLIR's second error after any first.
fn parameter(
    p: &mut Parser,
    (name, class): (&str, &str),
    parse: fn(&mut Parser) -> Result<Attr>,
    is_of_class: fn(Attr) -> bool,
) -> Result<Param> {
    let span = p.span();
    let parsed = parse(p).and_then(|attr| match is_of_class(attr) {
        true => Ok(Param::Attr(attr)),
        false => Err(p.error_at(span, "invalid kind of attribute specified")),
    });
    parsed.map_err(|error| {
        error.then(p.error(format!("failed to parse GPU_ObjectAttr parameter '{name}' which is to be a `{class}`")))
    })
}

/// `name = value,`, if it comes next.
fn named_parameter(
    p: &mut Parser,
    (name, class): (&str, &str),
    parse: fn(&mut Parser) -> Result<Attr>,
    is_of_class: fn(Attr) -> bool,
) -> Result<Param> {
    if !p.eat_keyword(name) {
        return Ok(Param::Absent);
    }
    p.expect(Token::Equal)?;
    let value = parameter(p, (name, class), parse, is_of_class)?;
    p.expect(Token::Comma).map(|()| value)
}

pub fn parse(p: &mut Parser) -> Result<Vec<Param>> {
    p.expect(Token::Less)?;
    let target = parameter(p, ("target", "Attribute"), |p| p.attr(), |_| true)?;
    p.expect(Token::Comma)?;
    let properties =
        named_parameter(p, ("properties", "DictionaryAttr"), |p| p.attr(), |attr| attr.as_dictionary().is_some())?;
    let table = |p: &mut Parser| p.stripped_attr(attrs::gpu::KERNEL_TABLE);
    let kernels = named_parameter(p, ("kernels", "KernelTableAttr"), table, |attr| attr.is(attrs::gpu::KERNEL_TABLE))?;

    let (span, written) = (p.span(), p.optional_keyword());
    let name = written.unwrap_or(DEFAULT_FORMAT);
    let unknown = || p.error_at(span, "expected keyword for GPU object format").suggesting(name, formats().names());
    let format = formats().value(name).ok_or_else(unknown)?;
    if written.is_some() {
        p.expect(Token::Equal).map_err(|error| error.then(p.error_at(span, "expected an equal sign")))?;
    }
    let object = parameter(p, ("object", "StringAttr"), |p| p.attr(), |attr| attr.as_string().is_some())?;
    p.expect(Token::Greater)?;
    Ok(vec![target, Param::Int(format), object, properties, kernels])
}

pub fn print(p: &mut Printer, params: &[Param]) {
    let &[Param::Attr(target), Param::Int(format), Param::Attr(object), properties, kernels] = params else { return };
    p.text("<");
    p.attr(target);
    for (label, value) in [(", properties = ", properties), (", kernels = ", kernels)] {
        if let Param::Attr(value) = value {
            p.text(label);
            p.stripped_attr(value);
        }
    }
    p.text(", ");
    if let Some(format) = formats().case(format).filter(|&format| format != DEFAULT_FORMAT) {
        p.text(format);
        p.text(" = ");
    }
    p.attr(object);
    p.text(">");
}

pub fn verify(params: &mut [Param], _: Settings) -> Result<(), String> {
    if params[0].attr().is_some_and(|target| target.has_trait("gpu_target")) {
        return Ok(());
    }
    Err("the target attribute must implement or promise the `gpu::TargetAttrInterface`".into())
}

pub fn verify_selection(params: &mut [Param], _: Settings) -> Result<(), String> {
    let Some(choice) = params[0].attr() else { return Ok(()) };
    match choice.as_big_int() {
        Some(index) if index.is_negative() => Err("the object index must be positive".into()),
        None if !choice.has_trait("gpu_target") => Err("the target attribute must be a GPU Target attribute".into()),
        _ => Ok(()),
    }
}

pub fn verify_kernel_metadata(params: &mut [Param], _: Settings) -> Result<(), String> {
    let &mut [name, _, arg_attrs, _] = params else { return Ok(()) };
    if name.text().is_some_and(|name| name == "") {
        return Err("the kernel name can't be empty".into());
    }
    if arg_attrs.attr().and_then(Attr::as_array).into_iter().flatten().any(|entry| entry.as_dictionary().is_none()) {
        return Err("all attributes in the array must be a dictionary attribute".into());
    }
    Ok(())
}

/// Also sorts the kernels by name.
pub fn verify_kernel_table(params: &mut [Param], _: Settings) -> Result<(), String> {
    let name = |kernel: &Attr| kernel.param(field::name).text();
    let mut kernels = params[0].attrs().to_vec();
    kernels.sort_by_key(name);
    if kernels.windows(2).any(|pair| name(&pair[0]) == name(&pair[1])) {
        return Err("expected all kernels to be uniquely named".into());
    }
    params[0] = if kernels.is_empty() { Param::Absent } else { Param::from_attrs(&kernels) };
    Ok(())
}

/// Which of a binary's objects, or of a module's targets, its handler selects.
pub fn selected(op: Op, entries: &[Attr]) -> Option<Attr> {
    let target_of =
        |entry: Attr| if entry.is(attrs::gpu::OBJECT) { entry.param(field::target).attr() } else { Some(entry) };
    match op.attr(field::offloadingHandler).and_then(|handler| handler.param(field::target).attr()) {
        None => entries.first().copied(),
        Some(index) if index.as_big_int().is_some() => entries.get(usize::try_from(index.as_i64()?).ok()?).copied(),
        Some(target) => entries.iter().copied().rfind(|&entry| target_of(entry) == Some(target)),
    }
}
