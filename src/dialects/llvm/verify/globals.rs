//! Checks of functions, globals and the other ops that stand directly in a module.

use std::collections::HashSet;

use super::constants::holds_bytes;
use crate::dialects::common::function;
use crate::dialects::llvm::{is_module, signature, types};
use crate::ir::{Attr, AttrKind, Op, Result, Type};
use crate::spec::cases::Linkage;
use crate::spec::ops::llvm::{MlirGlobal, ModuleFlags};
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field, ops::llvm as ops};
use crate::verify::SymbolTables;

pub fn at_module_level(op: Op) -> Result {
    if op.parent().is_none_or(is_module) { Ok(()) } else { Err(op.error("must appear at the module level")) }
}

pub fn module_flags(op: Op) -> Result {
    at_module_level(op)?;
    if !ModuleFlags(op).flags().iter().all(|flag| flag.is(attrs::llvm::MLIR_MODULE_FLAG)) {
        return Err(op.error("expected a module flag attribute"));
    }
    Ok(())
}

pub fn comdat(op: Op) -> Result {
    match op.children().find(|child| !child.is(ops::COMDAT_SELECTOR)) {
        Some(stray) => Err(stray.plain_error("only comdat selector symbols can appear in a comdat region")),
        None => Ok(()),
    }
}

fn check_comdat(op: Op) -> Result {
    let Some(reference) = op.attr(field::comdat) else { return Ok(()) };
    match SymbolTables::default().lookup(op, reference) {
        Some(selector) if selector.is(ops::COMDAT_SELECTOR) => Ok(()),
        _ => Err(op.plain_error("expected comdat symbol")),
    }
}

/// `ctors` or `dtors`.
pub(super) fn structor_kind(op: Op) -> FieldName<'static> {
    if op.is(ops::MLIR_GLOBAL_CTORS) { field::ctors } else { field::dtors }
}

pub fn structors(op: Op) -> Result {
    let (kind, data) = (structor_kind(op), op.array(field::data));
    if !data.iter().all(|item| item.as_flat_symbol_ref().is_some() || item.is(attrs::llvm::ZERO)) {
        return Err(op.plain_error("data element must be symbol or #llvm.zero"));
    }
    if op.array(kind).len() != data.len() || op.array(field::priorities).len() != data.len() {
        return Err(op.plain_error(format!("{kind}, priorities, and data must have the same number of elements")));
    }
    Ok(())
}

fn can_be_global(ty: Type) -> bool {
    types::is_compatible_outer(ty) && types::is_data(ty)
}

fn is_zero(value: Attr) -> bool {
    match value.kind() {
        AttrKind::Integer(_, number) => number.bits() == 0,
        AttrKind::Float(ty, bits) => bits & !(1 << (ty.storage_width() - 1)) == 0,
        AttrKind::Dense(dense) => dense.splat().map_or_else(|| dense.values().all(is_zero), is_zero),
        AttrKind::Sparse { values, .. } => is_zero(values),
        AttrKind::Array(items) => items.iter().all(|&item| is_zero(item)),
        _ => false,
    }
}

pub fn global(op: Op) -> Result {
    let Some(ty) = op.type_attr(field::global_type).filter(|&ty| can_be_global(ty)) else {
        return Err(op.error("expects type to be a valid element type for an LLVM global"));
    };
    at_module_level(op)?;
    let value = MlirGlobal(op).value();
    let fault = match (types::as_target(ty), op.get::<Linkage>(field::linkage)) {
        _ if value.and_then(Attr::as_string).is_some_and(|text| !holds_bytes(ty, text.bytes().len())) => {
            Some("requires an i8 array type of the length equal to that of the string attribute")
        }
        (Some(target), _) if !target.has_zero() && target.name != "amdgcn.named.barrier" => {
            Some("this target extension type cannot be used in a global")
        }
        (Some(_), _) if value.is_some() => {
            Some("global with target extension type can only be initialized with zero-initializer")
        }
        (_, Linkage::Common) if !value.is_none_or(is_zero) => Some("expected zero value for 'common' linkage"),
        (_, Linkage::Appending) if types::as_array(ty).is_none() => Some("expected array type for 'appending' linkage"),
        _ => None,
    };
    fault.map_or(Ok(()), |message| Err(op.error(message)))?;
    check_comdat(op)?;
    match op.attr(field::alignment).and_then(Attr::as_u64) {
        Some(bytes) if !bytes.is_power_of_two() => Err(op.plain_error("alignment attribute is not a power of 2")),
        _ => Ok(()),
    }
}

/// The type that the initializer of a global or alias returns.
pub(super) fn initial_type(op: Op) -> Option<Type> {
    op.body()?.last_op()?.operands().types().next()
}

fn check_no_effects(op: Op, message: &str) -> Result {
    let has_effects = |child: &Op| child.effects().is_none_or(|effects| !effects.is_empty());
    op.children().find(has_effects).map_or(Ok(()), |child| Err(child.plain_error(message)))
}

pub fn global_initializer(op: Op) -> Result {
    let (Some(_), Some(ty)) = (op.body(), op.type_attr(field::global_type)) else { return Ok(()) };
    let returned = initial_type(op).ok_or_else(|| op.error("initializer region cannot return void"))?;
    if returned != ty {
        return Err(op.error(format!("initializer region type '{returned}' does not match global type '{ty}'")));
    }
    check_no_effects(op, "ops with side effects not allowed in global initializers")?;
    MlirGlobal(op).value().map_or(Ok(()), |_| Err(op.error("cannot have both initializer value and region")))
}

pub fn alias(op: Op) -> Result {
    if !op.type_attr(field::alias_type).is_some_and(can_be_global) {
        return Err(op.error("expects type to be a valid element type for an LLVM global alias"));
    }
    match op.get::<Linkage>(field::linkage) {
        linkage @ (Linkage::Appending | Linkage::ExternWeak | Linkage::Common) => Err(op.error(format!(
            "'{linkage}' linkage not supported in aliases, available options: private, internal, linkonce, weak, \
             linkonce_odr, weak_odr, external or available_externally"
        ))),
        _ => Ok(()),
    }
}

pub fn alias_initializer(op: Op) -> Result {
    if !initial_type(op).is_some_and(types::is_ptr) {
        return Err(op.error("initializer region must always return a pointer"));
    }
    check_no_effects(op, "ops with side effects are not allowed in alias initializers")
}

pub fn ifunc(op: Op) -> Result {
    match op.get::<Linkage>(field::linkage) {
        linkage @ (Linkage::Appending | Linkage::ExternWeak | Linkage::Common | Linkage::AvailableExternally) => {
            Err(op.error(format!(
                "'{linkage}' linkage not supported in ifuncs, available options: private, internal, linkonce, weak, \
             linkonce_odr, weak_odr, or external linkage"
            )))
        }
        _ => Ok(()),
    }
}

pub fn function(op: Op) -> Result {
    let Some(signature) = signature(op) else { return Ok(()) };
    function::verify_attrs(op, signature.params, signature.value().as_slice())?;
    function::verify_body(op, signature.params)?;
    let linkage = op.get::<Linkage>(field::linkage);
    if linkage == Linkage::Common {
        return Err(op.error("functions cannot have 'common' linkage"));
    }
    check_comdat(op)?;
    let has = |name| op.attr(name).is_some();
    match (op.body(), linkage) {
        (None, Linkage::External | Linkage::ExternWeak) => Ok(()),
        (None, _) => Err(op.error("external functions must have 'external' or 'extern_weak' linkage")),
        _ if has(field::no_inline) && has(field::always_inline) => {
            Err(op.plain_error("no_inline and always_inline attributes are incompatible"))
        }
        _ if has(field::optimize_none) && !has(field::no_inline) => {
            Err(op.error("with optimize_none must also be no_inline"))
        }
        _ => check_exceptions_and_tags(op),
    }
}

/// All exceptions in a function have one type, and its block tags differ.
fn check_exceptions_and_tags(function: Op) -> Result {
    let (mut exception, mut tags, mut repeated_tag) = (None, HashSet::new(), None);
    for op in function.preorder() {
        let (ty, message) = match op.kind() {
            ops::LANDINGPAD => (op.results().types().next(), "'llvm.landingpad' should have a consistent result type"),
            ops::RESUME => (op.operands().types().next(), "'llvm.resume' should have a consistent input type"),
            ops::BLOCKTAG => {
                let id = op.attr(field::tag).and_then(|tag| tag.params_of(attrs::llvm::BLOCKTAG)?.first()?.int());
                repeated_tag = repeated_tag.or(id.filter(|&id| !tags.insert(id)).map(|id| (op, id)));
                continue;
            }
            _ => continue,
        };
        if *exception.get_or_insert(ty) != ty {
            return Err(function.plain_error(format!("{message} inside a function")));
        }
    }
    repeated_tag
        .map_or(Ok(()), |(op, id)| Err(op.plain_error(format!("duplicate block tag '{id}' in the same function: "))))
}

pub fn function_body(op: Op) -> Result {
    match op.region(0).arguments().types().position(|ty| !types::is_compatible(ty)) {
        Some(index) => Err(op.error(format!("entry block argument #{index} is not of LLVM type"))),
        None => Ok(()),
    }
}
