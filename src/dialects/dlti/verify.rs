//! Checks of DLTI attributes, alone and as the layout of a module.

use super::layout::{entries, key_and_value, numbers, spec_of};
use crate::dialects::llvm::{is_module, types};
use crate::ir::{Attr, Diagnostic, NamedAttr, Op, Param, Result, Settings, Type, TypeKind};
use crate::spec::prelude::*;
use crate::spec::{attrs, ops};

type Check = Result<(), String>;

fn listed(params: &[Param]) -> impl Iterator<Item = (Attr, Attr)> {
    params.iter().flat_map(|list| list.attrs()).filter_map(|&entry| key_and_value(entry))
}

fn check_keys(params: &[Param], allow_types: bool) -> Check {
    let mut seen = std::collections::HashSet::new();
    for (key, _) in listed(params) {
        if key.as_type().is_some() && !allow_types {
            return Err("type as DLTI key is not allowed".into());
        }
        if key.as_str() == Some("") {
            return Err("empty string as DLTI key is not allowed".into());
        }
        if !seen.insert(key) {
            return Err(format!("repeated DLTI key: {key}"));
        }
    }
    Ok(())
}

pub fn map(params: &mut [Param], _: Settings) -> Check {
    check_keys(params, true)
}

fn check_not_empty(params: &[Param]) -> Check {
    listed(params).next().map(drop).ok_or_else(|| "no DLTI entries provided".into())
}

pub fn device(params: &mut [Param], _: Settings) -> Check {
    check_not_empty(params)?;
    check_keys(params, false)
}

pub fn system(params: &mut [Param], _: Settings) -> Check {
    check_not_empty(params)?;
    let mut seen = std::collections::HashSet::new();
    for (key, value) in listed(params) {
        if key.as_string().is_none() {
            return Err("non-string key of DLTI system spec".into());
        }
        if !value.is(attrs::dlti::TARGET_DEVICE_SPEC) {
            return Err(format!("value associated with key {key} is not a DLTI device spec"));
        }
        if !seen.insert(key) {
            return Err(format!("repeated device ID in dlti.target_system_spec: {key}"));
        }
    }
    Ok(())
}

pub fn on_op(op: Op, attr: NamedAttr) -> Result {
    let name = attr.name;
    let kind = match name.as_str() {
        "dlti.dl_spec" => attrs::dlti::DL_SPEC,
        "dlti.target_system_spec" => attrs::dlti::TARGET_SYSTEM_SPEC,
        "dlti.map" => attrs::dlti::MAP,
        _ => return Err(op.plain_error(format!("attribute '{name}' not supported by dialect"))),
    };
    if !attr.value.is(kind) {
        return Err(op.plain_error(format!("'{name}' is expected to be a #{name} attribute")));
    }
    if kind == attrs::dlti::DL_SPEC { layout(op) } else { Ok(()) }
}

/// Checks a module's layout, and that it agrees with those around it.
fn layout(op: Op) -> Result {
    let Some(spec) = spec_of(op) else { return Ok(()) };
    let error = |message| Diagnostic::error(op.loc(), message);
    for (key, value) in entries(spec) {
        key.as_type().map_or(Ok(()), |ty| check_type_entry(ty, value)).map_err(error)?;
    }
    for (key, value) in entries(spec) {
        key.as_str().map_or(Ok(()), |name| check_named_entry(name, value)).map_err(error)?;
    }
    if op.ancestors().filter_map(spec_of).all(|outer| refines(spec, outer)) {
        return Ok(());
    }
    let implicit = |op: Op| op.is(ops::builtin::MODULE) && op.parent().is_none() && spec_of(op).is_none();
    let enclosing = op.ancestors().filter(|&op| is_module(op) && !implicit(op));
    let error = op.plain_error("data layout does not combine with layouts of enclosing ops");
    Err(enclosing.fold(error, |error, outer| error.with_note(outer.loc(), "enclosing op with data layout")))
}

/// The element type and count of a dense integer constant.
fn dense_integers(value: Attr) -> Option<(Type, usize)> {
    let dense = value.as_dense()?;
    Some((dense.ty().element().filter(|element| element.is_integer_or_index())?, dense.count()))
}

fn check_type_entry(ty: Type, value: Attr) -> Check {
    let misordered = |abi: usize| matches!(numbers(value).get(abi..), Some([abi, preferred, ..]) if abi > preferred);
    let too_loose = "preferred alignment is expected to be at least as large as ABI alignment";
    let expected = format!("expected layout attribute for '{ty}' to be a dense integer elements attribute");
    let entry = format!("data layout entry #dlti.dl_entry<{ty}, {value}>");
    Err(match (ty.kind(), dense_integers(value)) {
        (TypeKind::Index, _) if value.as_big_int().is_some() => return Ok(()),
        (TypeKind::Index, _) => "expected integer attribute in the data layout entry for 'index'".into(),
        (TypeKind::Integer(..) | TypeKind::Float(_), shape) => match shape.filter(|&(of, _)| of == Type::I64) {
            None => format!("expected a dense i64 elements attribute in the {entry}"),
            Some((_, 0 | 3..)) => format!("expected 1 or 2 elements in the {entry}"),
            _ if misordered(0) => {
                format!("preferred alignment is expected to be greater than or equal to the abi alignment in {entry}")
            }
            _ => return Ok(()),
        },
        (_, shape) if types::is_ptr(ty) => match shape.filter(|(_, count)| (3..=4).contains(count)) {
            None => format!("{expected} with 3 or 4 elements"),
            Some((of, _)) if of.width() != Some(64) => format!("expected i64 parameters for '{ty}'"),
            _ if misordered(1) => too_loose.into(),
            _ => return Ok(()),
        },
        (_, shape) if types::as_struct(ty).is_some() => match shape.filter(|(_, count)| (1..=2).contains(count)) {
            None => format!("{expected} of 1 or 2 elements"),
            Some((of, _)) if of.width() != Some(64) => format!("expected i64 entries for '{ty}'"),
            _ if types::as_struct(ty).is_some_and(|it| it.name.is_some() || it.body != Some(&[])) => {
                format!("unexpected layout attribute for struct '{ty}'")
            }
            _ if misordered(0) => too_loose.into(),
            _ => return Ok(()),
        },
        _ if types::as_array(ty).is_some() => return Ok(()),
        (TypeKind::Dialect(..), _) => "data layout specified for a type that does not support it".into(),
        _ => "unexpected data layout for a built-in type".into(),
    })
}

const FREE_FORM_KEYS: [&str; 8] = [
    "default_memory_space",
    "alloca_memory_space",
    "program_memory_space",
    "global_memory_space",
    "stack_alignment",
    "function_pointer_alignment",
    "legal_int_widths",
    "mangling_mode",
];

fn check_named_entry(name: &str, value: Attr) -> Check {
    match name.split_once('.') {
        Some(("dlti", "endianness")) if matches!(value.as_str(), Some("big" | "little")) => Ok(()),
        Some(("dlti", "endianness")) => {
            Err(format!("'{name}' data layout entry is expected to be either 'big' or 'little'"))
        }
        Some(("dlti", key)) if FREE_FORM_KEYS.contains(&key) => Ok(()),
        Some(("dlti", _)) => Err(format!("unknown data layout entry name: {name}")),
        Some((dialect, _)) if crate::spec::DialectDef::named(dialect).is_some() => {
            Err(format!("the '{dialect}' dialect does not support identifier data layout entries"))
        }
        _ => Ok(()),
    }
}

/// Whether an inner layout keeps the outer one's properties and pointer sizes, and only loosens its alignments.
fn refines(inner: Attr, outer: Attr) -> bool {
    let loosens =
        |new: Option<&u64>, old: Option<&u64>| new.zip(old).is_none_or(|(&new, &old)| old.checked_rem(new) == Some(0));
    entries(inner).all(|(key, value)| {
        let Some((_, before)) = entries(outer).find(|&(other, _)| other == key) else { return true };
        let (new, old) = (numbers(value), numbers(before));
        match key.as_type() {
            None => value == before,
            Some(ty) if types::is_ptr(ty) => new.first() == old.first() && loosens(new.get(1), old.get(1)),
            Some(ty) => types::as_struct(ty).is_none() || loosens(new.first(), old.first()),
        }
    })
}
