//! Whether the host, the device or both can reach the memory of a memref.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Attr, Name, Op, OpId, Value, ValueId};
use crate::spec::ops::{func, gpu, memref};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::transforms::dependence::buffers::viewed;
use crate::verify::Symbolic;

/// What is known of all the buffers that a value may stand for.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    pub may_be_device_only: bool,
    pub may_be_host_only: bool,
}

impl Reach {
    const HOST: Reach = Reach { may_be_device_only: false, may_be_host_only: true };

    pub fn or(self, other: Reach) -> Reach {
        Reach {
            may_be_device_only: self.may_be_device_only || other.may_be_device_only,
            may_be_host_only: self.may_be_host_only || other.may_be_host_only,
        }
    }
}

/// The functions of a module, and the calls of each.
pub struct Program<'a> {
    functions: FxHashMap<Name, Op<'a>>,
    calls: FxHashMap<Name, Vec<Op<'a>>>,
    registers_memory: bool,
}

fn callee_name(call: Op) -> Option<Name> {
    call.attr(field::callee).and_then(Attr::as_flat_symbol_ref)
}

pub fn is_memory(value: Value) -> bool {
    value.ty().is_memref() || value.ty().is_unranked_memref() || crate::dialects::llvm::types::is_ptr(value.ty())
}

impl<'a> Program<'a> {
    pub fn new(module: Op<'a>) -> Program<'a> {
        let functions: FxHashMap<_, _> =
            module.children().filter(|op| op.is(func::FUNC)).filter_map(|op| Some((op.symbol_name()?, op))).collect();
        let mut calls = FxHashMap::<_, Vec<_>>::default();
        for call in
            module.children().filter(|op| op.is(func::FUNC)).flat_map(Op::preorder).filter(|op| op.is(func::CALL))
        {
            callee_name(call).into_iter().for_each(|name| calls.entry(name).or_default().push(call));
        }
        Program { functions, calls, registers_memory: module.preorder().any(|op| op.is(gpu::HOST_REGISTER)) }
    }

    fn defined_callee(&self, call: Op) -> Option<Op<'a>> {
        self.functions.get(&callee_name(call)?).copied().filter(|callee| callee.body().is_some())
    }

    /// Whether the op, or a function that it calls, does something that only the host can.
    pub fn needs_host(&self, op: Op<'a>) -> bool {
        let (mut pending, mut seen) = (vec![op], FxHashSet::<OpId>::default());
        while let Some(outer) = pending.pop() {
            for op in outer.preorder() {
                match op.kind() {
                    func::CALL => match self.defined_callee(op) {
                        Some(callee) => pending.extend(seen.insert(callee.id).then_some(callee)),
                        None => return true,
                    },
                    _ if op.has(Trait::NeedsHost) => return true,
                    _ if op.dialect() == "gpu" && !op.is(gpu::PRINTF) => return true,
                    _ => {}
                }
            }
        }
        false
    }

    /// The functions that the ops call, directly or not.
    pub fn called_from(&self, ops: impl Iterator<Item = Op<'a>>) -> FxHashSet<OpId> {
        let (mut pending, mut seen) = (ops.collect::<Vec<_>>(), FxHashSet::default());
        while let Some(outer) = pending.pop() {
            let callees = outer.preorder().filter(|op| op.is(func::CALL)).filter_map(|call| self.defined_callee(call));
            pending.extend(callees.filter(|callee| seen.insert(callee.id)));
        }
        seen
    }

    /// Of a value as `user` sees it.
    pub fn reach(&self, value: Value<'a>, user: Op<'a>) -> Reach {
        let (mut reach, mut pending, mut seen) =
            (Reach::default(), vec![(value, user)], FxHashSet::<(ValueId, OpId)>::default());
        let mut is_callable_from_outside = false;
        while let Some((value, user)) = pending.pop() {
            if !seen.insert((value.id, user.id)) || (self.registers_memory && is_registered(value, user)) {
                continue;
            }
            let before = pending.len();
            let owner = value.defining_op().or_else(|| value.argument_of()?.parent_op());
            let Some(owner) = owner else { return Reach::HOST };
            pending.extend(value.origins().into_iter().flatten().map(|origin| (origin, user)));
            match owner.kind() {
                _ if pending.len() > before => {}
                gpu::ALLOC => {
                    reach.may_be_device_only |= !gpu::Alloc(owner).host_shared();
                    continue;
                }
                func::FUNC => {
                    is_callable_from_outside |= owner.visibility() == "public";
                    let calls = owner.symbol_name().and_then(|name| self.calls.get(&name)).into_iter().flatten();
                    pending.extend(calls.map(|&call| (call.operand(value.position()), call)));
                }
                func::CALL => {
                    let returns =
                        self.defined_callee(owner).into_iter().flat_map(Op::children).filter(|op| op.is(func::RETURN));
                    pending.extend(returns.map(|last| (last.operand(value.position()), last)));
                }
                _ if let Some(source) = viewed(value) => pending.push((source, user)),
                // A choice or a loop hands on one of the memrefs that it is given or that its regions yield.
                _ if owner.all_effects(&mut |_, _| false) || !owner.region_ids().is_empty() => {
                    let yields = owner.children().filter(|op| op.has(Trait::Terminator));
                    pending.extend(
                        std::iter::once(owner)
                            .chain(yields)
                            .flat_map(Op::operands)
                            .filter(|&it| is_memory(it))
                            .map(|it| (it, user)),
                    );
                }
                _ => {}
            }
            reach.may_be_host_only |= pending.len() == before;
        }
        // Callers that cannot be seen pass memory of the same kind as those that can, or else the host's.
        reach.or(Reach { may_be_host_only: is_callable_from_outside && !reach.may_be_device_only, ..reach })
    }
}

/// Whether the memref has surely been registered when `user` runs, and not unregistered again.
fn is_registered(value: Value, user: Op) -> bool {
    let casts = value.users().filter(|op| op.is(memref::CAST)).map(|cast| cast.result(0));
    let users: Vec<Op> = std::iter::once(value)
        .chain(casts.clone())
        .chain(casts.flat_map(|cast| cast.users().filter(|op| op.is(memref::CAST)).map(|op| op.result(0))))
        .flat_map(Value::users)
        .collect();
    let beside = |op: Op| user.self_and_ancestors().find(|outer| outer.block() == op.block());
    let precedes = |op: Op| {
        beside(op).map_or_else(
            || {
                op.block().is_some_and(|block| block.is_entry())
                    && op.parent().is_some_and(|parent| parent.has(Trait::Function))
            },
            |outer| op.is_before(outer),
        )
    };
    let follows = |op: Op| beside(op).is_some_and(|outer| outer.is_before(op));
    users.iter().any(|&op| op.is(gpu::HOST_REGISTER) && precedes(op))
        && users.iter().all(|&op| !op.is(gpu::HOST_UNREGISTER) || follows(op))
}
