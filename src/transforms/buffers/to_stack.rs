//! `promote-buffers-to-stack`: allocates on the stack a small buffer that nothing frees and that stays in its scope.

use rustc_hash::FxHashSet;

use crate::dataflow::CallGraph;
use crate::dataflow::links::Links;
use crate::dialects::dlti::layout::DataLayout;
use crate::ir::{BlockId, Ir, Op, OpId, OpState, Region, Use, Value};
use crate::rewrite::Rewriter;
use crate::spec::ops::memref;
use crate::spec::prelude::*;
use crate::spec::{EffectKind, Trait, field};
use crate::transforms::dependence::buffers::is_buffer;
use crate::verify::{RegionKind, SymbolTables};

fn is_small(alloc: Op, most_bytes: u64, most_rank: usize) -> bool {
    let ty = alloc.result(0).ty();
    let bits = |count: i64| (count as u64).saturating_mul(DataLayout::at(alloc).size_in_bits(ty.element_or_self()));
    match ty.has_static_shape() {
        true => ty.element_count().is_some_and(|count| bits(count) <= 8 * most_bytes),
        false => ty.rank() <= most_rank && alloc.operands().all(|size| size.defined_by(memref::RANK).is_some()),
    }
}

/// The region at whose end stack memory in the op's place would be freed, unless it would pile up before that.
fn scope<'a>(alloc: Op<'a>, repeated: &FxHashSet<BlockId>) -> Option<Region<'a>> {
    let ends = |op: &Op| {
        op.parent().is_none_or(|it| it.has(Trait::AllocationScope) || it.is_loop() || !it.branches_to_regions())
    };
    let outermost = alloc.self_and_ancestors().find(ends)?;
    let holder = outermost.parent().filter(|holder| holder.has(Trait::AllocationScope))?;
    let mut blocks = alloc.self_and_ancestors().take_while(|&op| op != holder).filter_map(Op::block);
    outermost.parent_region().filter(|_| !blocks.any(|block| repeated.contains(&block.id)))
}

fn outlives(buffer: Value, scope: Region, links: &Links, symbols: &mut SymbolTables) -> bool {
    let (mut pending, mut seen) = (vec![buffer], FxHashSet::default());
    while let Some(alias) = pending.pop() {
        for Use { user, index } in alias.uses().filter({
            let is_new = seen.insert(alias.id);
            move |_| is_new
        }) {
            let frees = user
                .effects()
                .into_iter()
                .flatten()
                .any(|it| it.kind == EffectKind::Free && it.value == Some(alias.id));
            let is_kept =
                user.is(memref::STORE) && user.operand_named(field::value) == alias || user.is(memref::REALLOC);
            let leaves =
                user.has(Trait::Terminator) && user.successor_ids().is_empty() && user.parent_region() == Some(scope);
            if frees || is_kept || leaves {
                return true;
            }
            let callee =
                user.as_call().and_then(|call| symbols.lookup(user, call.callee?)).filter(|it| it.has(Trait::Function));
            pending.extend(callee.and_then(|callee| callee.region(0).arguments().get(index)));
            match links.targets(user, index) {
                Some(targets) => pending.extend(targets.iter().map(|&target| buffer.ir.value(target))),
                None if user.has(Trait::Terminator) => {
                    pending.extend(user.parent().into_iter().flat_map(Op::results).filter(is_buffer))
                }
                None => {
                    pending.extend(user.results().chain(user.regions().flat_map(Region::arguments)).filter(is_buffer))
                }
            }
        }
    }
    false
}

pub fn run(ir: &mut Ir, function: OpId, most_bytes: u64, most_rank: usize) {
    let (links, mut symbols) = (Links::new(ir.op(function), &CallGraph::default()), SymbolTables::default());
    let branching = ir.op(function).preorder().flat_map(Op::regions).filter(|it| !it.is_empty() && !it.has_one_block());
    let repeated = branching.flat_map(Region::blocks_on_cycles).collect();
    let mut fits = |op: Op| {
        is_small(op, most_bytes, most_rank)
            && scope(op, &repeated).is_some_and(|it| !outlives(op.result(0), it, &links, &mut symbols))
    };
    let chosen: Vec<_> =
        ir.op(function).preorder().filter(|&op| op.is(memref::ALLOC) && fits(op)).map(|op| op.id).collect();
    for alloc in chosen {
        let state = OpState { kind: memref::ALLOCA, ..ir.state_of(alloc) };
        Rewriter::new(ir, alloc).replace_with(alloc, state);
    }
}
