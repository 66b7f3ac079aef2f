//! Checks that a constant's attribute fits its type.

use super::attributes::is_float;
use crate::dialects::llvm::types;
use crate::ir::{Attr, AttrKind, Op, Result, Type};
use crate::spec::attrs::llvm as kinds;
use crate::spec::field;
use crate::spec::prelude::*;

type Check = Result<(), String>;

pub fn zero(op: Op) -> Result {
    match types::as_target(op.result(0).ty()) {
        Some(target) if !target.has_zero() => Err(op.error("target extension type does not support zero-initializer")),
        _ => Ok(()),
    }
}

pub fn constant(op: Op) -> Result {
    op.attr(field::value).map_or(Ok(()), |value| check(value, op.result(0).ty())).map_err(|message| op.error(message))
}

/// Whether a type is an array of this many bytes.
pub(super) fn holds_bytes(ty: Type, count: usize) -> bool {
    types::as_array(ty)
        .is_some_and(|(byte, length)| byte.is_integer() && byte.width() == Some(8) && length == count as u64)
}

fn check(value: Attr, ty: Type) -> Check {
    if let Some(length) = value.as_string().map(|text| text.bytes().len()) {
        let message = || format!("expected array type of {length} i8 elements for the string constant");
        return holds_bytes(ty, length).then_some(()).ok_or_else(message);
    }
    if let Some(members) = types::members(ty) {
        return check_struct(value, members);
    }
    Err(match value.kind() {
        _ if types::as_target(ty).is_some() => "does not support target extension type.",
        AttrKind::Integer(..) if ty.is_integer() => return Ok(()),
        AttrKind::Integer(..) => "expected integer type",
        AttrKind::Float(float, _) => return check_float(float, ty),
        AttrKind::Array(items) if types::as_array(ty).is_some() => return check_struct_array(items, ty, 0),
        AttrKind::Array(_) => "expected array or struct type for array attribute",
        _ if value.is_elements() => return check_elements(value, ty),
        _ => "only supports integer, float, string or elements attributes",
    }
    .into())
}

fn check_struct(value: Attr, members: &[Type]) -> Check {
    let items = value.as_array().ok_or("expected array attribute for struct type")?;
    if items.len() != members.len() {
        return Err(format!("expected array attribute of size {}", members.len()));
    }
    for (index, (&item, &member)) in items.iter().zip(members).enumerate() {
        if !(member.is_signless() || member.is_index() || member.is_float()) {
            return Err("expected struct element types to be floating point type or integer type".into());
        }
        if item.as_big_int().is_none() && !is_float(item) {
            return Err("expected element of array attribute to be floating point or integer".into());
        }
        if item.ty() != Some(member) {
            return Err(format!("struct element at index {index} is of wrong type"));
        }
    }
    Ok(())
}

/// A float that LLVM lacks may stand as an integer of its width.
fn check_float(float: Type, ty: Type) -> Check {
    match ty {
        _ if (ty.is_float() || types::is_float(ty)) && ty != float => {
            Err("attribute and type have different float semantics".into())
        }
        _ if ty.is_integer() && ty.width() != float.width() => {
            Err(format!("expected integer type of width {}", float.storage_width()))
        }
        _ => Ok(()),
    }
}

fn check_elements(value: Attr, ty: Type) -> Check {
    let (mut innermost, mut count) = (ty, 1i64);
    while let Some((element, length)) = types::as_array(innermost) {
        (innermost, count) = (element, count.wrapping_mul(length as i64));
    }
    if innermost.is_scalable() {
        let is_splat = value.as_dense().is_some_and(|dense| dense.is_splat());
        return is_splat.then_some(()).ok_or_else(|| "scalable vector type requires a splat attribute".into());
    }
    if innermost == ty && !ty.is_vector() {
        return Err("expected vector or array type".into());
    }
    let count = count.wrapping_mul(innermost.element_count().filter(|_| innermost.is_vector()).unwrap_or(1));
    let Some(shaped) = value.ty() else { return Ok(()) };
    match (shaped.element_count().unwrap_or(0), shaped.element_or_self(), innermost.element_or_self()) {
        (given, ..) if given != count => {
            Err(format!("type and attribute have a different number of elements: {count} vs. {given}"))
        }
        (_, given, element) if given.is_float() => check_float(given, element),
        (_, given, element) if given.is_integer() && !element.is_integer() => {
            Err("expected integer element type for integer elements attribute".into())
        }
        _ => Ok(()),
    }
}

fn check_struct_array(items: &[Attr], ty: Type, dimension: usize) -> Check {
    let Some((element, length)) = types::as_array(ty) else { return Ok(()) };
    if items.len() as u64 != length {
        let sizes = format!("{} vs. {length}", items.len());
        return Err(format!("array attribute size does not match array type size in dimension {dimension}: {sizes}"));
    }
    let members = types::members(element).map(<[Type]>::len);
    if members.is_none() && types::as_array(element).is_none() {
        return Err("for array with an array attribute must have a struct element type".into());
    }
    let allowed = "must be a zero, or undef, or array attribute";
    for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.is(kinds::ZERO) && !item.is(kinds::UNDEF)) {
        match (item.as_array(), members) {
            (Some(nested), None) => check_struct_array(nested, element, dimension + 1)?,
            (Some(nested), Some(count)) if nested.len() == count => {}
            (Some(nested), Some(count)) => {
                let sizes = format!("must match struct size: {} vs. {count}", nested.len());
                return Err(format!("nested array attribute size for struct element at index {index} {sizes}"));
            }
            (None, None) => {
                return Err(format!(
                    "nested attribute for sub-array in dimension {dimension} at index {index} {allowed}"
                ));
            }
            (None, Some(_)) => return Err(format!("nested attribute for struct element at index {index} {allowed}")),
        }
    }
    Ok(())
}
