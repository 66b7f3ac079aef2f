//! Which memrefs and signatures change. Those that calls and returns tie together change all or not at all.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{keeps_lanes, subscripts};
use super::shape::Normalized;
use crate::dataflow::references::references_of;
use crate::dialects::common::function::types_of;
use crate::dialects::common::strided::Strided;
use crate::ir::{Op, OpId, Type, Use, Value, ValueId};
use crate::spec::field;
use crate::spec::ops::{affine, func, memref};
use crate::spec::prelude::*;
use crate::verify::SymbolTables;

/// What has a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Value(ValueId),
    Input(OpId, usize),
    Result(OpId, usize),
}

/// Nodes that share their fate with those that they are tied to.
struct Ties<T> {
    neighbours: FxHashMap<T, Vec<T>>,
    pinned: Vec<T>,
}

impl<T: Copy + Eq + Hash> Ties<T> {
    fn new() -> Self {
        Ties { neighbours: FxHashMap::default(), pinned: Vec::new() }
    }

    fn tie(&mut self, first: T, second: T) {
        self.neighbours.entry(first).or_default().push(second);
        self.neighbours.entry(second).or_default().push(first);
    }

    fn all_pinned(mut self) -> FxHashSet<T> {
        let mut all = FxHashSet::default();
        while let Some(node) = self.pinned.pop() {
            all.insert(node);
            self.pinned.extend(self.neighbours.remove(&node).unwrap_or_default());
        }
        all
    }
}

fn has_layout(ty: Type) -> bool {
    ty.is_memref() && !ty.has_identity_layout()
}

/// The memrefs whose types this pass can set, and whose uses decide whether it enters their function.
fn own_memrefs(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    let values = match op.kind() {
        func::FUNC => op.region(0).arguments(),
        func::CALL | memref::ALLOC | memref::ALLOCA => op.results(),
        _ => op.results().slice(..0),
    };
    values.filter(|value| has_layout(value.ty()))
}

/// The uses that MLIR accepts. Any other keeps it from a function, and from all that calls lead to or from there.
fn is_accepted(operand: Use) -> bool {
    use memref::{CAST, DEALLOC, DIM, MEMORY_SPACE_CAST, REINTERPRET_CAST, STORE};
    let kind = operand.user.kind();
    matches!(kind, CAST | DEALLOC | DIM | MEMORY_SPACE_CAST | REINTERPRET_CAST | STORE)
        || matches!(kind, func::CALL | func::RETURN | affine::STORE | affine::YIELD)
        || subscripts(operand).is_some()
}

/// Whether a use means the same afterwards.
fn can_follow(operand: Use, new: &Normalized) -> bool {
    match operand.user.kind() {
        func::CALL | func::RETURN | memref::DEALLOC | memref::REINTERPRET_CAST => true,
        affine::YIELD => operand.user.parent().is_some_and(|parent| parent.is(affine::PARALLEL)),
        memref::DIM => new.ty.has_static_shape() && operand.user.operand(0).ty().dims() == new.ty.dims(),
        _ => subscripts(operand).is_some() && new.is_addressable && keeps_lanes(operand, new),
    }
}

fn function_of(op: Op) -> Option<OpId> {
    op.self_and_ancestors().find(|op| op.is(func::FUNC)).map(|function| function.id)
}

fn slots(function: Op) -> impl Iterator<Item = (Holder, Type)> + use<> {
    let (id, [inputs, results]) = (function.id, types_of(function));
    let inputs = inputs.into_iter().enumerate().map(move |(position, ty)| (Holder::Input(id, position), ty));
    inputs.chain(results.into_iter().enumerate().map(move |(position, ty)| (Holder::Result(id, position), ty)))
}

struct Survey {
    functions: Ties<Option<OpId>>,
    holders: Ties<Holder>,
    /// Each with the function that it is in.
    candidates: Vec<(Holder, Type, Option<OpId>)>,
    symbols: SymbolTables,
}

impl Survey {
    fn tie<'a>(&mut self, values: impl Iterator<Item = Value<'a>>, slot: impl Fn(usize) -> Holder) {
        for (position, value) in values.enumerate().filter(|(_, value)| has_layout(value.ty())) {
            self.holders.tie(Holder::Value(value.id), slot(position));
        }
    }

    fn visit(&mut self, op: Op) {
        let is_derived = matches!(op.kind(), memref::REINTERPRET_CAST | affine::PARALLEL);
        for value in own_memrefs(op).chain(op.results().filter(|result| is_derived && has_layout(result.ty()))) {
            self.candidates.push((Holder::Value(value.id), value.ty(), function_of(op)));
            self.functions.pinned.extend((!is_derived && !value.uses().all(is_accepted)).then(|| function_of(op)));
        }
        if op.is(func::FUNC) {
            let with_layouts = slots(op).filter(|slot| has_layout(slot.1));
            self.candidates.extend(with_layouts.map(|(slot, ty)| (slot, ty, Some(op.id))));
            self.tie(op.region(0).arguments(), |position| Holder::Input(op.id, position));
        } else if let Some(function) = op.is(func::RETURN).then(|| function_of(op)).flatten() {
            self.tie(op.operands(), |position| Holder::Result(function, position));
        } else if let Some(nest) = op.parent().filter(|parent| op.is(affine::YIELD) && parent.is(affine::PARALLEL)) {
            self.tie(op.operands(), |position| Holder::Value(nest.result(position).id));
        }
        references_of(op, &mut |reference| {
            let Some(function) = self.symbols.lookup(op, reference).filter(|symbol| symbol.is(func::FUNC)) else {
                return;
            };
            if op.is(func::CALL) && op.attr(field::callee) == Some(reference) {
                self.functions.tie(function_of(op), Some(function.id));
                self.tie(op.operands(), |position| Holder::Input(function.id, position));
                self.tie(op.results(), |position| Holder::Result(function.id, position));
            } else {
                self.holders.pinned.extend(slots(function).map(|slot| slot.0));
            }
        });
    }
}

/// All in the functions that the pass enters, in the order of the module, with its old type and whether it changes.
pub fn choose(root: Op, normalized: &mut FxHashMap<Type, Option<Normalized>>) -> Vec<(Holder, Type, bool)> {
    let mut survey = Survey {
        functions: Ties::new(),
        holders: Ties::new(),
        candidates: Vec::new(),
        symbols: SymbolTables::default(),
    };
    root.preorder().for_each(|op| survey.visit(op));
    let Survey { functions, mut holders, mut candidates, .. } = survey;
    let (left_alone, mut able) = (functions.all_pinned(), FxHashSet::default());
    candidates.retain(|(.., function)| function.is_some() && !left_alone.contains(function));
    for &(holder, ty, _) in &candidates {
        let new = normalized.entry(ty).or_insert_with(|| Normalized::of(ty)).as_ref();
        let can_change = new.is_some_and(|new| match holder {
            Holder::Value(value) => root.ir.value(value).uses().all(|operand| can_follow(operand, new)),
            _ => true,
        });
        able.extend(can_change.then_some(holder));
    }
    holders.pinned.extend(holders.neighbours.keys().filter(|holder| !able.contains(holder)));
    let pinned = holders.all_pinned();
    candidates
        .into_iter()
        .map(|(holder, ty, _)| (holder, ty, able.contains(&holder) && !pinned.contains(&holder)))
        .collect()
}
