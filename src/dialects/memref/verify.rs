//! Verifiers of the memref ops that allocate and access memory.

use crate::dialects::common::mixed::dynamic_count;
use crate::dialects::common::strided::Strided;
use crate::ir::{Attr, Op, Result};
use crate::spec::cases::AtomicRMWKind;
use crate::spec::ops::memref::{AtomicRmw, Global, Load, Realloc};
use crate::spec::prelude::*;
use crate::spec::{FieldName, Trait, field, ops};
use crate::verify::SymbolTables;

pub fn require(op: Op, holds: bool, message: &str) -> Result {
    if holds { Ok(()) } else { Err(op.error(message)) }
}

/// A group of operands gives the result's dynamic sizes.
pub fn dynamic_sizes(op: Op, group: FieldName) -> Result {
    let (found, wanted) = (op.group(group).len(), dynamic_count(op.result(0).ty().dims()));
    if found != wanted {
        return Err(op.error(format_args!("incorrect number of dynamic sizes, has {found}, expected {wanted}")));
    }
    Ok(())
}

pub fn alloc(op: Op) -> Result {
    dynamic_sizes(op, field::dynamicSizes)?;
    let ty = op.result(0).ty();
    let (found, wanted) = (op.group(field::symbolOperands).len(), ty.layout().map_or(0, |_| ty.layout_map().symbols));
    if found != wanted {
        let message = "symbol operand count does not equal memref symbol count";
        return Err(op.error(format_args!("{message}: expected {wanted}, got {found}")));
    }
    Ok(())
}

pub fn alloca(op: Op) -> Result {
    let has_scope = op.ancestors().any(|outer| outer.has(Trait::AllocationScope));
    require(op, has_scope, "requires an ancestor op with AutomaticAllocationScope trait")?;
    alloc(op)
}

pub fn realloc(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    let different = |what| {
        format!("different {what} specified for source memref type '{source}' and result memref type '{result}'")
    };
    let message = if !source.has_identity_layout() {
        format!("unsupported layout for source memref type '{source}'")
    } else if !result.has_identity_layout() {
        format!("unsupported layout for result memref type '{result}'")
    } else if source.memory_space() != result.memory_space() {
        different("memory spaces")
    } else if source.element() != result.element() {
        different("element types")
    } else {
        match (result.has_static_shape(), Realloc(op).dynamic_result_size()) {
            (false, None) => format!("missing dimension operand for result type '{result}'"),
            (true, Some(_)) => format!("unnecessary dimension operand for result type '{result}'"),
            _ => return Ok(()),
        }
    };
    Err(op.plain_error(message))
}

pub fn global(op: Op) -> Result {
    let ty = Global(op).r#type();
    if !ty.has_static_shape() {
        return Err(op.error(format_args!("type should be static shaped memref, but got '{ty}'")));
    }
    let Some(value) = Global(op).initial_value().filter(|&value| value != Attr::UNIT) else { return Ok(()) };
    let Some(found) = value.ty().filter(|_| value.is_elements()) else {
        return Err(op.error(format_args!("initial value should be a unit or elements attribute, but got {value}")));
    };
    if found.element() != ty.element() {
        let (wanted, found) = (ty.element_or_self(), found.element_or_self());
        let message = "initial value element expected to be of type";
        return Err(op.error(format_args!("{message} '{wanted}', but was of type '{found}'")));
    }
    if found.dims() != ty.dims() {
        let [wanted, found] = [ty, found].map(|ty| ty.dims().iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
        return Err(op.error(format_args!("initial value shape expected to be {wanted} but was {found}")));
    }
    Ok(())
}

pub fn get_global(op: Op, symbols: &mut SymbolTables) -> Result {
    let Some((reference, name)) = op.attr(field::name).and_then(|name| Some((name, name.as_flat_symbol_ref()?))) else {
        return Ok(());
    };
    let Some(global) = symbols.lookup(op, reference).filter(|global| global.is(ops::memref::GLOBAL)) else {
        return Err(op.error(format_args!("'{name}' does not reference a valid global memref")));
    };
    let result = op.result(0).ty();
    match global.type_attr(field::r#type).filter(|&declared| declared != result) {
        Some(declared) => Err(op.error(format_args!(
            "result type '{result}' does not match type '{declared}' of the global memref @{name}"
        ))),
        None => Ok(()),
    }
}

fn has_all_indices(op: Op) -> bool {
    op.group(field::indices).len() == op.type_of(field::memref).rank()
}

pub fn load(op: Op) -> Result {
    if has_all_indices(op) {
        return Ok(());
    }
    let (rank, found) = (Load(op).memref().ty().rank(), Load(op).indices().len());
    Err(op.error(format_args!("incorrect number of indices for load, expected {rank} but got {found}")))
}

pub fn store(op: Op) -> Result {
    require(op, has_all_indices(op), "store index operand count not equal to memref rank")
}

pub fn prefetch(op: Op) -> Result {
    require(op, has_all_indices(op), "too few indices")
}

pub fn atomic_rmw(op: Op) -> Result {
    require(op, has_all_indices(op), "expects the number of subscripts to be equal to memref rank")?;
    let (kind, ty) = (AtomicRmw(op).kind(), AtomicRmw(op).value().ty());
    let wanted = match kind {
        AtomicRMWKind::Assign | AtomicRMWKind::Maxnumf | AtomicRMWKind::Minnumf => None,
        AtomicRMWKind::Addf | AtomicRMWKind::Mulf | AtomicRMWKind::Maximumf | AtomicRMWKind::Minimumf => {
            (!ty.is_float()).then_some("a floating-point")
        }
        _ => (!ty.is_integer()).then_some("an integer"),
    };
    wanted.map_or(Ok(()), |wanted| Err(op.error(format_args!("with kind '{kind}' expects {wanted} type"))))
}

pub fn generic_atomic_rmw(op: Op) -> Result {
    let arguments = op.region(0).arguments();
    require(op, arguments.len() == 1, "expected single number of entry block arguments")?;
    require(op, arguments.at(0).ty() == op.result(0).ty(), "expected block argument of the same type result type")?;
    let message = "body of 'memref.generic_atomic_rmw' should contain only operations with no side effects";
    let offender = op.children().flat_map(Op::postorder).find(|inner| !inner.is_effect_free());
    offender.map_or(Ok(()), |inner| Err(inner.plain_error(message)))
}

pub fn atomic_yield(op: Op) -> Result {
    let given = op.operand(0).ty();
    match op.parent().and_then(|parent| parent.results().types().next()).filter(|&wanted| wanted != given) {
        Some(wanted) => {
            Err(op.error(format_args!("types mismatch between yield op: '{given}' and its parent: '{wanted}'")))
        }
        None => Ok(()),
    }
}

pub fn assume_alignment(op: Op) -> Result {
    require(op, op.int(field::alignment).is_some_and(|bytes| bytes.count_ones() == 1), "alignment must be power of 2")
}

pub fn distinct_objects(op: Op) -> Result {
    require(op, op.operands().types().eq(op.results().types()), "operand types and result types must match")?;
    require(op, !op.operands().is_empty(), "expected at least one operand")
}
