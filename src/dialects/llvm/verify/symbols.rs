//! Checks of the ops that name a global or function without calling it.

use super::globals::{initial_type, structor_kind};
use crate::dialects::llvm::{is_module, signature, types};
use crate::ir::{Attr, Op, Result};
use crate::spec::cases::Linkage;
use crate::spec::prelude::*;
use crate::spec::{attrs, field, ops::llvm as ops};
use crate::verify::SymbolTables;

/// What a name means in the module around an op.
fn find<'a>(op: Op<'a>, name: Option<Attr>, symbols: &mut SymbolTables) -> Option<Op<'a>> {
    symbols.lookup_in(op.ancestors().find(|&parent| is_module(parent))?, name?)
}

pub fn addressof(op: Op, symbols: &mut SymbolTables) -> Result {
    let space = match find(op, op.attr(field::global_name), symbols) {
        Some(target) if target.is(ops::FUNC) || target.is(ops::MLIR_IFUNC) => return Ok(()),
        Some(global) if global.is(ops::MLIR_GLOBAL) => global.attr(field::addr_space).and_then(Attr::as_u64),
        Some(alias) if alias.is(ops::MLIR_ALIAS) => initial_type(alias).and_then(types::address_space).map(u64::from),
        _ => {
            let kinds = "'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'";
            return Err(op.error(format!("must reference a global defined by {kinds}")));
        }
    };
    if space != types::address_space(op.result(0).ty()).map(u64::from) {
        return Err(op.error("pointer address space must match address space of the referenced global or alias"));
    }
    Ok(())
}

pub fn dso_local_equivalent(op: Op, symbols: &mut SymbolTables) -> Result {
    let target = find(op, op.attr(field::function_name), symbols);
    let Some(target) = target.filter(|target| target.is(ops::FUNC) || target.is(ops::MLIR_ALIAS)) else {
        return Err(op.error("must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'"));
    };
    let names_variable = |inner: Op| {
        inner.is(ops::MLIR_ADDRESSOF)
            && find(inner, inner.attr(field::global_name), symbols).is_some_and(|named| named.is(ops::MLIR_GLOBAL))
    };
    if target.is(ops::MLIR_ALIAS) && target.preorder().any(names_variable) {
        return Err(op.error("must reference an alias to a function"));
    }
    match target.get::<Linkage>(field::linkage) {
        Linkage::ExternWeak => Err(op.error("target function with 'extern_weak' linkage not allowed")),
        _ => Ok(()),
    }
}

pub fn blockaddress(op: Op) -> Result {
    let address = op.attr(field::block_addr).and_then(|address| address.params_of(attrs::llvm::BLOCKADDRESS));
    let Some(&[function, tag]) = address else { return Ok(()) };
    let function = find(op, function.attr(), &mut SymbolTables::default()).filter(|function| function.is(ops::FUNC));
    if function
        .is_some_and(|function| function.preorder().any(|op| op.is(ops::BLOCKTAG) && op.attr(field::tag) == tag.attr()))
    {
        return Ok(());
    }
    Err(op.error("expects an existing block label target in the referenced function"))
}

pub fn ifunc(op: Op, symbols: &mut SymbolTables) -> Result {
    let mut resolver = find(op, op.attr(field::resolver), symbols);
    let mut followed = std::collections::HashSet::new();
    while let Some(alias) = resolver.filter(|alias| alias.is(ops::MLIR_ALIAS) && followed.insert(alias.id)) {
        let returned = alias.body().and_then(|body| body.last_op()?.operands().first());
        // An alias that computes its address is taken on trust.
        let Some(address) = returned.and_then(|value| value.defined_by(ops::MLIR_ADDRESSOF)) else { return Ok(()) };
        resolver = find(address, address.attr(field::global_name), symbols);
    }
    let space = op.type_attr(field::resolver_type).and_then(types::address_space).map(u64::from);
    Err(op.error(match resolver.filter(|resolver| resolver.is(ops::FUNC)) {
        None => "must have a function resolver",
        Some(it) if it.body().is_none() || it.get::<Linkage>(field::linkage) == Linkage::AvailableExternally => {
            "resolver must be a definition"
        }
        Some(it) if !signature(it).is_some_and(|it| types::is_ptr(it.result)) => "resolver must return a pointer",
        _ if space != op.attr(field::address_space).and_then(Attr::as_u64) => "resolver has incorrect type",
        _ => return Ok(()),
    }))
}

pub fn structors(op: Op, symbols: &mut SymbolTables) -> Result {
    for (&reference, name) in op.array(structor_kind(op)).iter().filter_map(|it| Some((it, it.as_flat_symbol_ref()?))) {
        match symbols.lookup(op, reference).filter(|function| function.is(ops::FUNC)) {
            None => return Err(op.error(format!("'{name}' does not reference a valid LLVM function"))),
            Some(function) if function.body().is_none() => {
                return Err(op.error(format!("'{name}' does not have a definition")));
            }
            Some(_) => {}
        }
    }
    Ok(())
}
