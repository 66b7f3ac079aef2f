//! Keeps what a callee and its call say about aliasing true of the inlined body, in the form of alias scopes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::llvm::types::is_ptr;
use crate::dialects::scf::flow;
use crate::ir::{Attr, Ir, Op, OpId, Param, Region, RegionId, Value, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::llvm::Call;
use crate::spec::prelude::*;
use crate::spec::{FieldName, Trait, attrs, field, ops};

const SCOPE_LISTS: [FieldName; 2] = [field::alias_scopes, field::noalias_scopes];

/// Until the end, the body uses a stand-in for each parameter, so that two given the same pointer stay apart.
pub struct Parameter {
    pub stand_in: ValueId,
    pub argument: ValueId,
    pub is_noalias: bool,
}

pub fn adjust(rewriter: &mut Rewriter, call: OpId, body: RegionId, parameters: &[Parameter]) {
    let ops: Vec<OpId> = all_ops(rewriter.ir.region(body)).map(|op| op.id).collect();
    renew_scopes(rewriter.ir, &ops);
    scope_parameters(rewriter, call, &ops, parameters);
    let ir = &mut *rewriter.ir;
    parameters.iter().for_each(|parameter| ir.replace_all_uses(parameter.stand_in, parameter.argument));
    for list in SCOPE_LISTS {
        let inherited = ir.op(call).array(list);
        ops.iter().for_each(|&op| append(ir, op, list, inherited));
    }
    let (groups, top_level) = (Call(ir.op(call)).access_groups(), ir.region(body).ops().map(|op| op.id));
    top_level.collect::<Vec<_>>().into_iter().for_each(|op| append(ir, op, field::access_groups, groups));
}

/// Extends an array, if the op is one that can have it.
fn append(ir: &mut Ir, op: OpId, name: FieldName, items: &[Attr]) {
    if !items.is_empty() && ir.op(op).def().slot(name).is_some() {
        ir.set_attr(op, name, Attr::array(&[ir.op(op).array(name), items].concat()));
    }
}

fn new_id() -> (FieldName<'static>, Param) {
    (field::id, Param::Attr(Attr::distinct(Attr::UNIT)))
}

/// The callee's scopes hold within one call, so each inlined copy gets its own.
fn renew_scopes(ir: &mut Ir, ops: &[OpId]) {
    fn renew(old: Attr, renewed: &mut FxHashMap<Attr, Attr>) -> Attr {
        let Some((kind, _)) = old.as_dialect().filter(|_| !renewed.contains_key(&old)) else {
            return renewed.get(&old).copied().unwrap_or(old);
        };
        let mut params = vec![new_id(), (field::description, old.param(field::description))];
        if let Some(domain) = old.is(attrs::llvm::ALIAS_SCOPE).then(|| old.param(field::domain).attr()).flatten() {
            params.push((field::domain, Param::Attr(renew(domain, renewed))));
        }
        *renewed.entry(old).or_insert(Attr::with_params(kind, &params))
    }
    let renewed = &mut FxHashMap::default();
    for &op in ops {
        for list in SCOPE_LISTS {
            if let Some(scopes) = ir.op(op).def().slot(list).and_then(|_| ir.op(op).attr(list)?.as_array()) {
                ir.set_attr(
                    op,
                    list,
                    Attr::array(&scopes.iter().map(|&scope| renew(scope, renewed)).collect::<Vec<_>>()),
                );
            }
        }
        if let Some(scope) = ir.op(op).attr(field::scope).filter(|scope| scope.is(attrs::llvm::ALIAS_SCOPE)) {
            ir.set_attr(op, field::scope, renew(scope, renewed));
        }
    }
}

/// Gives each `noalias` parameter a scope, and marks the accesses that surely are, or are not, based on it.
fn scope_parameters(rewriter: &mut Rewriter, call: OpId, ops: &[OpId], parameters: &[Parameter]) {
    let mut noalias: Vec<&Parameter> = parameters.iter().rev().filter(|parameter| parameter.is_noalias).collect();
    let Some(name) = Call(rewriter.op(call)).callee().and_then(Attr::as_flat_symbol_ref) else { return };
    if noalias.is_empty() {
        return;
    }
    // MLIR's order: by the first argument that has the same value, and backwards among those.
    noalias.sort_by_key(|parameter| parameters.iter().position(|first| first.argument == parameter.argument));
    let description = (field::description, Param::Attr(Attr::string(name)));
    let domain = Param::Attr(Attr::with_params(attrs::llvm::ALIAS_SCOPE_DOMAIN, &[new_id(), description]));
    rewriter.go_to(call);
    let declare = |parameter: &&Parameter| {
        let scope = Attr::with_params(attrs::llvm::ALIAS_SCOPE, &[new_id(), (field::domain, domain)]);
        rewriter.create(rewriter.build(ops::llvm::INTR_EXPERIMENTAL_NOALIAS_SCOPE_DECL).attr(field::scope, scope));
        (parameter.stand_in, scope)
    };
    let scopes: Vec<(ValueId, Attr)> = noalias.iter().map(declare).collect();

    let ir = &mut *rewriter.ir;
    for &op in ops {
        let Some(objects) = ir.op(op).def().slot(field::alias_scopes).and_then(|_| accessed_objects(ir.op(op))) else {
            continue;
        };
        let (mut is_known, mut reaches_others) = (true, ir.op(op).is(ops::llvm::CALL));
        for object in objects.iter().map(|&object| ir.value(object)) {
            match (parameters.iter().find(|parameter| parameter.stand_in == object.id), object.defining_op()) {
                (Some(parameter), _) => reaches_others |= !parameter.is_noalias,
                (_, Some(source)) if source.has(Trait::Constant) => {}
                (_, Some(source)) if source.is(ops::llvm::ALLOCA) => reaches_others = true,
                _ => is_known = false,
            }
        }
        let select = |based| -> Vec<Attr> {
            scopes.iter().filter(|(pointer, _)| objects.contains(pointer) == based).map(|&(_, scope)| scope).collect()
        };
        if is_known {
            append(ir, op, field::noalias_scopes, &select(false));
        }
        if is_known && !reaches_others {
            append(ir, op, field::alias_scopes, &select(true));
        }
    }
}

/// The values from which the pointers that an op accesses are derived. `None` where one cannot be traced.
fn accessed_objects(op: Op) -> Option<FxHashSet<ValueId>> {
    let operands = match op.kind() {
        ops::llvm::STORE => op.group(field::addr),
        ops::llvm::ATOMICRMW | ops::llvm::CMPXCHG => op.group(field::ptr),
        ops::llvm::CALL => Call(op).callee_operands().slice(usize::from(Call(op).callee().is_none())..),
        _ => op.operands(),
    };
    let mut pending: Vec<Value> = operands.filter(|operand| is_ptr(operand.ty())).collect();
    let (mut seen, mut objects) = (FxHashSet::default(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if !seen.insert(value.id) {
            continue;
        }
        let owner = value.defining_op().or_else(|| value.argument_of().filter(|block| block.is_entry())?.parent_op());
        match (owner, value.argument_of()) {
            (Some(source), None) if matches!(source.kind(), ops::llvm::GETELEMENTPTR | ops::llvm::ADDRSPACECAST) => {
                pending.push(source.operand(0));
            }
            (Some(source), None) if matches!(source.kind(), ops::llvm::SELECT | ops::arith::SELECT) => {
                pending.extend(source.operands().slice(1..));
            }
            (Some(owner), _) if flow::has_edges(owner) => pending.extend(flow::sources(owner, value.id)),
            (Some(_), Some(_)) => return None,
            (None, Some(block)) => {
                for (branch, successor) in block.branches() {
                    pending.push(branch.successor_operands(successor).get(value.position())?);
                }
            }
            (_, None) => _ = objects.insert(value.id),
        }
    }
    Some(objects)
}

pub fn all_ops(region: Region<'_>) -> impl Iterator<Item = Op<'_>> {
    region.ops().flat_map(Op::postorder)
}
