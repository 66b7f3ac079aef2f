//! Checks of the dialect's attributes, and of `llvm.*` attributes on ops, arguments and results.

use std::cell::Cell;

use super::data_layout;
use crate::dialects::llvm::{signature, types};
use crate::ir::{Attr, AttrKind, Location, NamedAttr, Op, Param, Result, Settings, Type};
use crate::lease;
use crate::spec::attrs::llvm as kinds;
use crate::spec::field;
use crate::spec::prelude::*;

type Check = Result<(), String>;

pub fn is_float(attr: Attr) -> bool {
    matches!(attr.kind(), AttrKind::Float(..))
}

pub fn is_distinct(attr: Attr) -> bool {
    matches!(attr.kind(), AttrKind::Distinct { .. })
}

pub fn is_fused_location(attr: Attr) -> bool {
    matches!(attr.as_location(), Some(Location::Fused { .. }))
}

pub fn alias_scope(params: &mut [Param], _: Settings) -> Check {
    match params[0].attr() {
        Some(id) if id.as_string().is_some() || is_distinct(id) => Ok(()),
        _ => Err("id of an alias scope must be a StringAttr or a DistrinctAttr".into()),
    }
}

pub fn target_features(params: &mut [Param], _: Settings) -> Check {
    for feature in params[0].attrs().iter().filter_map(|feature| feature.as_str()) {
        return Err(match feature {
            "" => "target features can not be null or empty".into(),
            _ if !feature.starts_with(['+', '-']) => "target features must start with '+' or '-'".into(),
            _ if feature.contains(',') => "target features can not contain ','".into(),
            _ => continue,
        });
    }
    Ok(())
}

pub fn module_flag(params: &mut [Param], _: Settings) -> Check {
    let (Some(key), Some(value)) = (params[1].attr(), params[2].attr()) else { return Ok(()) };
    let is_profile = |entries: &[Attr]| entries.iter().all(|entry| entry.is(kinds::CGPROFILE_ENTRY));
    Err(match key.as_str() {
        Some("CG Profile") if value.as_array().is_some_and(is_profile) => return Ok(()),
        Some("CG Profile") => "'CG Profile' key expects an array of '#llvm.cgprofile_entry'".into(),
        Some("ProfileSummary") if value.is(kinds::PROFILE_SUMMARY) => return Ok(()),
        Some("ProfileSummary") => "'ProfileSummary' key expects a '#llvm.profile_summary' attribute".into(),
        _ if value.as_big_int().is_some() || value.as_string().is_some() => return Ok(()),
        _ => format!("only integer and string values are currently supported for unknown key '{key}'"),
    })
}

pub fn on_op(op: Op, attr: NamedAttr) -> Result {
    // Every module of a file has the same long one.
    thread_local!(static LAST_VALID: Cell<Option<(u64, Attr)>> = const { Cell::new(None) });
    if attr.name != "llvm.data_layout" || LAST_VALID.get() == Some((lease::current_id(), attr.value)) {
        return Ok(());
    }
    let layout =
        attr.value.as_str().ok_or_else(|| op.error("expected 'llvm.data_layout' to be a string attributes"))?;
    data_layout::check(layout).map_err(|reason| op.error(format!("invalid data layout descriptor: {reason}\n")))?;
    LAST_VALID.set(Some((lease::current_id(), attr.value)));
    Ok(())
}

/// The inputs and the results of a function of any dialect.
fn signature_of(function: Op) -> (&'static [Type], Vec<Type>) {
    match (signature(function), function.type_attr(field::function_type).and_then(Type::as_function)) {
        (Some(signature), _) => (signature.params, vec![signature.result]),
        (_, builtin) => builtin.map(|(inputs, results)| (inputs, results.to_vec())).unwrap_or_default(),
    }
}

pub fn on_argument(op: Op, index: usize, attr: NamedAttr) -> Result {
    signature_of(op).0.get(index).map_or(Ok(()), |&ty| check_parameter(op, ty, attr))
}

const NOT_ON_RESULTS: &str = "allocalign allocptr byval byref inalloca nest nocapture nofree preallocated readnone \
    readonly returned alignstack sret writeonly";

pub fn on_result(op: Op, index: usize, attr: NamedAttr) -> Result {
    let (_, results) = signature_of(op);
    let Some(&ty) = results.get(index) else { return Ok(()) };
    if types::is_void(ty) {
        return Err(op.plain_error("cannot attach result attributes to functions with a void return"));
    }
    if NOT_ON_RESULTS.split(' ').any(|name| attr.name.as_str().strip_prefix("llvm.") == Some(name)) {
        return Err(op.plain_error(format!("\"{}\" is not a valid result attribute", attr.name)));
    }
    check_parameter(op, ty, attr)
}

fn check_parameter(op: Op, ty: Type, NamedAttr { name, value }: NamedAttr) -> Result {
    let unit = (value == Attr::UNIT, "a unit");
    let a_type = (value.as_type().is_some(), "a type");
    let number = (value.as_big_int().is_some(), "an integer");
    let (pointer, integer, any) = ((types::is_ptr(ty), "pointer"), (ty.is_integer(), "integer"), (true, ""));
    let ((value_fits, value_kind), (type_fits, type_kind)) = match name.as_str().trim_start_matches("llvm.") {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree" | "nonnull" => {
            (unit, pointer)
        }
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => (a_type, pointer),
        "signext" | "zeroext" => (unit, integer),
        "align" | "dereferenceable" | "dereferenceable_or_null" => (number, pointer),
        "alignstack" => (number, any),
        "noundef" | "inreg" | "returned" => (unit, any),
        _ => return Ok(()),
    };
    if !value_fits {
        return Err(op.plain_error(format!("\"{name}\" should be {value_kind} attribute")));
    }
    // What a type of another dialect becomes is not known yet.
    if !type_fits && types::is_compatible(ty) {
        return Err(op.plain_error(format!("\"{name}\" attribute attached to non-{type_kind} LLVM type")));
    }
    Ok(())
}
