//! Checks of calls against their callees, and of operand bundles.

use crate::dialects::common::control::verify_branch_weights;
use crate::dialects::llvm::{signature, types};
use crate::ir::{Attr, Loc, Location, Op, Result};
use crate::spec::cases::TailCallKind;
use crate::spec::ops::llvm::{Call, InlineAsm, Invoke};
use crate::spec::prelude::*;
use crate::spec::{Trait, attrs, field, ops::llvm as ops};
use crate::verify::SymbolTables;

pub fn bundles(op: Op) -> Result {
    let tags = op.array(field::op_bundle_tags);
    if tags.iter().any(|tag| tag.as_string().is_none()) {
        return Err(op.plain_error("operand bundle tag must be a StringAttr"));
    }
    match op.ints(field::op_bundle_sizes).len() {
        count if count == tags.len() => Ok(()),
        count => Err(op.plain_error(format!("expected {count} operand bundle tags, but actually got {}", tags.len()))),
    }
}

fn check_variadic_type(op: Op) -> Result {
    let Some(callee) = op.type_attr(field::var_callee_type).and_then(types::as_function) else { return Ok(()) };
    let arguments = Call(op).callee_operands().slice(usize::from(Call(op).callee().is_none())..);
    let mismatch = callee.params.iter().zip(arguments.types()).find(|&(&param, argument)| param != argument);
    Err(op.error(match (mismatch, op.results().types().next()) {
        _ if !callee.variadic => "expected var_callee_type to be a variadic function type".into(),
        _ if callee.params.len() > arguments.len() => {
            format!("expected var_callee_type to have at most {} parameters", arguments.len())
        }
        (Some((param, argument)), _) => format!("var_callee_type parameter type mismatch: '{param}' != '{argument}'"),
        (_, None) if callee.value().is_some() => "expected var_callee_type to return void".into(),
        (_, Some(result)) if result != callee.result => {
            format!("var_callee_type return type mismatch: '{}' != '{result}'", callee.result)
        }
        _ => return Ok(()),
    }))
}

fn has_subprogram(location: Attr) -> bool {
    match location.as_location() {
        Some(Location::Fused { locations: parts, metadata }) => {
            metadata.is_some_and(|metadata| metadata.is(attrs::llvm::DI_SUBPROGRAM))
                || parts.iter().any(|&part| has_subprogram(part))
        }
        Some(Location::Named { child, .. }) => has_subprogram(child),
        Some(Location::CallSite { callee, caller }) => has_subprogram(callee) || has_subprogram(caller),
        _ => false,
    }
}

/// LLVM needs a location for each call that it might inline between functions with debug information.
fn check_debug_location(op: Op, callee: Op) -> Result {
    let described = |function: Op| matches!(function.loc(), Loc::Attr(location) if has_subprogram(location));
    let caller = || op.ancestors().find(|parent| parent.has(Trait::Function));
    if op.loc() == Loc::Unknown && callee.body().is_some() && described(callee) && caller().is_some_and(described) {
        let message = "inlinable function call in a function with a DISubprogram location must have a debug location";
        return Err(op.plain_error(message));
    }
    Ok(())
}

pub fn call(op: Op, symbols: &mut SymbolTables) -> Result {
    check_variadic_type(op)?;
    let Some((reference, name)) = Call(op).callee().and_then(|it| Some((it, it.as_flat_symbol_ref()?))) else {
        return match op.operands().types().next() {
            None => Err(op.error("must have either a `callee` attribute or at least an operand")),
            Some(ty) if types::is_ptr(ty) => Ok(()),
            Some(ty) => Err(op.error(format!("indirect call expects a pointer as callee: '{ty}'"))),
        };
    };
    let callee = match symbols.lookup(op, reference) {
        Some(function) if function.is(ops::FUNC) => {
            check_debug_location(op, function)?;
            signature(function)
        }
        Some(ifunc) if ifunc.is(ops::MLIR_IFUNC) => match ifunc.type_attr(field::i_func_type) {
            Some(ty) if types::as_function(ty).is_none() => {
                return Err(op.error(format!("callee does not have a functional type: '{ty}'")));
            }
            ty => ty.and_then(types::as_function),
        },
        Some(_) => return Err(op.error(format!("'{name}' does not reference a valid LLVM function or IFunc"))),
        None => return Err(op.error(format!("'{name}' does not reference a symbol in the current scope"))),
    };
    callee.map_or(Ok(()), |callee| check_against(op, callee))
}

fn check_against(op: Op, callee: types::Function) -> Result {
    let arguments = Call(op).callee_operands();
    let (given, expected) = (arguments.len(), callee.params.len());
    let mismatch = arguments.types().zip(callee.params).enumerate().find(|(_, (argument, param))| argument != *param);
    Err(op.error(match (mismatch, op.results().types().next(), callee.value()) {
        _ if callee.variadic && op.attr(field::var_callee_type).is_none() => {
            "missing var_callee_type attribute for vararg call".into()
        }
        _ if !callee.variadic && given != expected => {
            format!("incorrect number of operands ({given}) for callee (expecting: {expected})")
        }
        _ if given < expected => {
            format!("incorrect number of operands ({given}) for varargs callee (expecting at least: {expected})")
        }
        (Some((index, (argument, param))), ..) => {
            format!("operand type mismatch for operand {index}: '{argument}' != '{param}'")
        }
        (_, None, Some(_)) => "expected function call to produce a value".into(),
        (_, Some(_), None) => "calling function with void result must not produce values".into(),
        (_, Some(result), Some(returned)) if result != returned => {
            format!("result type mismatch: '{result}' != '{returned}'")
        }
        _ => return Ok(()),
    }))
}

pub fn invoke(op: Op) -> Result {
    verify_branch_weights(op)?;
    check_variadic_type(op)?;
    match op.successor(1).first_op() {
        None => Err(op.plain_error("must have at least one operation in unwind destination")),
        Some(first) if !first.is(ops::LANDINGPAD) => {
            Err(op.plain_error("first operation in unwind destination should be a llvm.landingpad operation"))
        }
        _ if Invoke(op).callee().is_none() && Invoke(op).callee_operands().is_empty() => {
            Err(op.error("must have either a `callee` attribute or at least an operand"))
        }
        _ => bundles(op),
    }
}

pub fn call_intrinsic(op: Op) -> Result {
    if !op.attr(field::intrin).and_then(Attr::as_str).is_some_and(|name| name.starts_with("llvm.")) {
        return Err(op.error("intrinsic name must start with 'llvm.'"));
    }
    bundles(op)
}

pub fn inline_asm(op: Op) -> Result {
    match InlineAsm(op).tail_call_kind() {
        TailCallKind::Musttail => Err(op.error("tail call kind 'musttail' is not supported by this operation")),
        _ => Ok(()),
    }
}
