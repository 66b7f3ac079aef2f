//! The passes on `tensor.empty`: making it an allocation, and replacing it with the place where its contents end up.

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::conflicts::slice_of;
use super::facts::{AccessId, Callees, Link, TensorId, legs, tensors_of};
use super::functions::{analyse_each, callees_first};
use super::options::Options;
use crate::dialects::bufferization::buffers::place_after;
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::tensor::casts::cast_to;
use crate::ir::{Ir, Op, OpId, Place, Result, Type, Value, ValueId};
use crate::rewrite::{Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::bufferize::Role;
use crate::spec::field;
use crate::spec::ops::{bufferization, builtin, tensor};
use crate::spec::prelude::*;
use crate::verify::{Dominance, compatible_shape};

pub fn to_allocations(ir: &mut Ir, root: OpId) -> Result {
    fn allocate(rewriter: &mut Rewriter, id: OpId) -> Matched {
        let op = rewriter.op(id);
        let state = rewriter.build(bufferization::ALLOC_TENSOR).group(op.operands().ids()).result(op.result(0).ty());
        rewriter.replace_with(id, state)
    }
    static PATTERNS: &[Pattern] = &[Pattern::on(&[tensor::EMPTY], allocate)];
    Greedy::default().run(ir, root, &mut Patterns::of(&[PATTERNS])).map(drop)
}

/// A use of a `tensor.empty` from which the source of an insertion grows.
struct Seed {
    insertion: OpId,
    user: OpId,
    position: usize,
    /// The source may come from elsewhere too.
    is_conditional: bool,
}

pub fn eliminate(ir: &mut Ir, root: OpId) -> Result {
    let (op, mut seeds) = (ir.op(root), Vec::new());
    let options =
        Options { allocs_from_loops: true, function_boundaries: op.is(builtin::MODULE), ..Options::default() };
    match options.function_boundaries {
        true => drop(analyse_each(op, &callees_first(op), &options, |analysis, _| find_seeds(analysis, &mut seeds))?),
        false => find_seeds(&Analysis::of(&[op], &options, &Callees::default())?, &mut seeds),
    }
    let (mut rewriter, mut dominance) = (Rewriter::new(ir, root), Dominance::default());
    seeds.iter().for_each(|seed| _ = plant(&mut rewriter, &mut dominance, seed));
    Ok(())
}

fn find_seeds(analysis: &Analysis, seeds: &mut Vec<Seed>) {
    let facts = &analysis.facts;
    // For each tensor that continues others, the operands at which its chains start or fork.
    let mut heads = FxHashMap::<TensorId, Vec<AccessId>>::default();
    for &op in &facts.order.ops {
        let role = analysis.options.role(op);
        let legs = if role == Some(Role::Carries) { legs(op) } else { Vec::new() };
        for id in tensors_of(op.results()).filter_map(|result| facts.id(result)) {
            let tensor = &facts.tensors[id];
            let continues = match tensor.link {
                Link::Same | Link::Reshaped => true,
                Link::Carried => legs.iter().all(|leg| analysis.passes_on(leg, tensor.value.position())),
                Link::Unknown | Link::Part => false,
            };
            let is_alike =
                |source: TensorId| role == Some(Role::Casts) || facts.tensors[source].value.ty() == tensor.value.ty();
            if continues && facts.sources(id).all(is_alike) {
                let earlier = facts.sources(id).next().and_then(|source| heads.get(&source));
                let earlier = earlier.filter(|earlier| earlier.len() == 1 && tensor.sources.len() == 1);
                heads.insert(id, earlier.cloned().unwrap_or_else(|| tensor.sources.to_vec()));
            }
        }
    }
    for &insertion in facts.order.ops.iter().filter(|&&op| analysis.options.clause(op).is_some_and(|it| it.inserts)) {
        let mut pending: Vec<_> =
            facts.access_at(insertion, 0).filter(|&id| analysis.in_place[id]).into_iter().collect();
        let (mut seen, mut is_conditional) = (FxHashSet::default(), false);
        while let Some(access) = pending.pop().map(|id| &facts.accesses[id]) {
            if !seen.insert(access.tensor) {
                continue;
            }
            if facts.tensors[access.tensor].value.defined_by(tensor::EMPTY).is_some() {
                seeds.push(Seed {
                    insertion: insertion.id,
                    user: access.op.id,
                    position: access.position,
                    is_conditional,
                });
            }
            let next = heads.get(&access.tensor).map_or(&[][..], Vec::as_slice);
            is_conditional |= next.len() > 1;
            pending.extend(next);
        }
    }
}

/// Whether an op runs before another, or is that one.
fn comes_first(dominance: &mut Dominance, first: Op, second: Op) -> bool {
    let level = second.self_and_ancestors().find(|op| op.parent_region() == first.parent_region());
    level.is_some_and(|second| match first.block().zip(second.block()) {
        Some((one, other)) if one != other => dominance.block_dominates(one, other),
        _ => !second.is_before(first),
    })
}

/// The pure ops that must move before an op for some values to be there, in order.
fn late_definitions(dominance: &mut Dominance, needed: &[ValueId], user: Op) -> Option<Vec<OpId>> {
    let (mut late, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<Value> = user.ir.values(needed).collect();
    while let Some(value) = pending.pop() {
        if dominance.is_available(value, user) {
            continue;
        }
        let op = value.defining_op().filter(|&op| op != user && op.block() == user.block() && op.is_pure())?;
        if seen.insert(op.id) {
            let is_outside = |value: &Value| !op.regions().any(|region| region.defines(*value));
            pending.extend(op.preorder().flat_map(|inner| inner.operands()).filter(is_outside));
            late.push(op);
        }
    }
    late.sort_by(|first, second| second.is_before(*first).cmp(&first.is_before(*second)));
    Some(late.into_iter().map(|op| op.id).collect())
}

/// Whether anything else may look at a buffer between two ops.
fn is_used_between(dominance: &mut Dominance, buffer: Value, first: Op, last: Op) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![buffer]);
    while let Some(view) = pending.pop() {
        if !seen.insert(view.id) {
            continue;
        }
        pending.extend(view.defining_op().and_then(|op| op.viewed()));
        for user in view.users().filter(|&user| user != last) {
            if user.viewed() == Some(view) {
                pending.extend(user.results().first());
            } else if !user.is_effect_free()
                && comes_first(dominance, first, user)
                && !comes_first(dominance, last, user)
            {
                return true;
            }
        }
    }
    false
}

fn plant(rewriter: &mut Rewriter, dominance: &mut Dominance, seed: &Seed) -> Option<()> {
    let (insertion, user) = (rewriter.op(seed.insertion), rewriter.op(seed.user));
    let (empty, destination) = (user.operand(seed.position).defined_by(tensor::EMPTY)?, insertion.operands().get(1)?);
    let (slice, ty, loc) = (slice_of(insertion), empty.result(0).ty(), empty.loc());
    let place_type = match &slice {
        Some(_) => insertion.operand(0).ty(),
        None if destination.ty().is_tensor() => destination.ty(),
        None => Type::tensor(
            destination.ty().shape().filter(|_| insertion.flag(field::restrict))?,
            destination.ty().element()?,
        ),
    };
    // Where the tensor is not what gets inserted, it must still have its own size.
    let open_sizes = slice.as_ref().map(|slice| mixed::values(&slice.sizes));
    let keeps_size =
        !seed.is_conditional || empty.operands().is_empty() || open_sizes.as_deref() == Some(empty.operands().ids());
    let fits = place_type.element() == ty.element() && compatible_shape(place_type, ty) && keeps_size;
    (fits && (slice.is_some() || destination != empty.result(0))).then_some(())?;

    let indices = slice.iter().flat_map(|slice| slice.entries()).filter_map(Mixed::value);
    let needed: Vec<_> = indices.chain([destination.id]).collect();
    let after =
        |&value: &ValueId| rewriter.ir.resolve_place(place_after(rewriter.value(value))?).1.map(|op| rewriter.op(op));
    let point = [empty].into_iter().chain(needed.iter().filter_map(after)).find(|&point| {
        needed.iter().all(|&value| dominance.is_available(rewriter.value(value), point))
            && comes_first(dominance, point, user)
    });
    let late = if point.is_some() { Vec::new() } else { late_definitions(dominance, &needed, user)? };
    let is_buffer = !destination.ty().is_tensor();
    if is_buffer && is_used_between(dominance, destination, user, insertion) {
        return None;
    }
    let (point, destination) = (point.unwrap_or(user).id, destination.id);
    late.into_iter().for_each(|op| rewriter.move_op(op, Place::Before(point)));
    rewriter.go_to(point);
    rewriter.loc = loc;
    let place = match slice {
        Some(slice) => {
            rewriter.emit(slice.add_to(rewriter.build(tensor::EXTRACT_SLICE).operand(destination)).result(place_type))
        }
        None if is_buffer => {
            // Only one op may promise that nothing else makes a tensor of the buffer.
            rewriter.ir.set_attr(seed.insertion, field::restrict, None);
            let state = rewriter.build(bufferization::TO_TENSOR).operand(destination).result(place_type);
            rewriter.emit(state.flag(field::restrict, true).flag(field::writable, true))
        }
        None => destination,
    };
    rewriter.set_place(place_after(rewriter.value(place))?);
    let place = cast_to(rewriter, place, ty);
    rewriter.ir.set_operand(seed.user, seed.position, place);
    Some(())
}
