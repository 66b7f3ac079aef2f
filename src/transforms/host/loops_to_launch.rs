//! `convert-parallel-loops-to-gpu`: a nest of mapped parallel loops becomes one launch. A nest that cannot stays.

use super::map_loops::{FIRST_THREAD, MAPPING, SEQUENTIAL};
use super::sharing::{self, Sharing};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::lanes::number;
use crate::dialects::gpu::attribution;
use crate::dialects::scf::loops::{count_trips, counter_on_trip, is_consistent};
use crate::ir::{
    AffineExpr, AffineMap, Attr, BlockId, Ir, Mapping, MlirFault, Op, OpId, OpKind, OpState, Place, Result, Type,
    ValueId,
};
use crate::rewrite::{ConstantValue, Conversion, Legality, Matched, Patterns, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops::{affine, arith, gpu, scf};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, attrs, field};
use crate::transforms::dependence::buffers::may_alias;

/// The largest size of each processor that every chip takes. AMD counts a grid's threads in 32 bits.
pub(super) const LIMITS: [i64; SEQUENTIAL] = [(1 << 22) - 1, 65535, 65535, 1024, 1024, 64];
/// The threads among which a loop is shared out if it cannot have one for each iteration.
pub(super) const USUAL_THREADS: i64 = 256;

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    run_with(ir, root, true)
}

/// Converts one nest, also where MLIR would leave it.
pub(super) fn convert(ir: &mut Ir, outermost: OpId) -> Result {
    run_with(ir, outermost, false)?;
    let op = ir.op(outermost);
    if op.is_erased() { Ok(()) } else { Err(op.error("has a mapping that no launch can follow")) }
}

fn run_with(ir: &mut Ir, root: OpId, declines_as_mlir: bool) -> Result {
    let legality =
        |op: Op| if op.is(scf::PARALLEL) && op.attr(MAPPING).is_some() { Legality::Unknown } else { Legality::Legal };
    let patterns = Patterns::default()
        .with_closure(&[scf::PARALLEL], 1, move |rewriter, op| to_launch(rewriter, op, declines_as_mlir));
    Conversion::new(&(), legality).with_rewrites(patterns).run(ir, root)
}

/// One nest on its way into a launch. Every thread runs the code of every level.
struct Nest {
    outermost: OpId,
    launch: OpId,
    mapping: Mapping,
    /// The size of each processor's dimension, once a loop has claimed it.
    sizes: [Option<ValueId>; SEQUENTIAL],
    /// By how much the block may still grow.
    thread_room: i64,
    /// Whether the levels around a loop that is spread over threads must be kept apart from it.
    has_fences: bool,
    is_in_threads: bool,
    /// Whether to make MLIR's launch, right or not.
    follows_mlir: bool,
    caution: Option<Caution>,
}

/// Why MLIR would leave a nest alone: effects beside an inner loop.
#[derive(Default)]
struct Caution {
    has_effects: bool,
    written: Vec<ValueId>,
    /// The copy has come out of a loop or guard again.
    has_left_scope: bool,
}

impl Caution {
    fn allows(&mut self, op: Op) -> bool {
        if op.is(scf::PARALLEL) {
            let mut accesses = op
                .preorder()
                .filter_map(Op::effects)
                .flatten()
                .filter(|effect| matches!(effect.kind, EffectKind::Read | EffectKind::Write));
            let aliases =
                |value| self.written.iter().any(|&written| may_alias(op.ir.value(value), op.ir.value(written)));
            return !self.has_effects || !accesses.any(|effect| effect.value.is_none_or(aliases));
        }
        let writes = op.effects().into_iter().flatten().filter(|effect| effect.kind == EffectKind::Write);
        self.written.extend(writes.filter_map(|effect| effect.value));
        self.has_effects |= !op.is_effect_free() || !op.region_ids().is_empty();
        !self.has_effects || !self.has_left_scope
    }
}

/// What a dimension is wrapped in.
#[derive(PartialEq)]
enum Scope {
    None,
    /// A sequential loop, or a guard.
    AsInMlir,
    /// A loop in which each processor takes every so manyth iteration.
    Strided,
}

/// Makes an op with one block in its first region, and goes before that block's terminator.
pub(super) fn open(rewriter: &mut Rewriter, state: OpState, arguments: &[Type], terminator: OpKind) -> (OpId, BlockId) {
    let op = rewriter.create(state);
    let block = rewriter.create_block(rewriter.op(op).region(0).id, None, arguments);
    let end = rewriter.create(rewriter.build(terminator));
    rewriter.set_place(Place::Before(end));
    (op, block)
}

/// Opens a loop, and gives its counter.
pub(super) fn open_for(rewriter: &mut Rewriter, bounds: [ValueId; 3]) -> ValueId {
    let (_, body) = open(rewriter, rewriter.build(scf::FOR).operands(&bounds), &[Type::INDEX], scf::YIELD);
    rewriter.ir.block(body).argument(0).id
}

fn close(rewriter: &mut Rewriter) -> Matched {
    let scope = rewriter.ir.block(rewriter.ir.resolve_place(rewriter.place()).0).parent_op()?.id;
    rewriter.set_place(Place::After(scope));
    Some(())
}

/// Opens a launch of one thread. Gives it, and the constant 1.
pub(super) fn open_launch(rewriter: &mut Rewriter) -> (OpId, ValueId) {
    let one = rewriter.index_constant(1);
    // MLIR leaves the mark with which it avoids trying a loop twice on the launch.
    let state = rewriter.build(gpu::LAUNCH).group(&[]).operands(&[one; 6]).flag(field::SCFToGPU_visited, true);
    (open(rewriter, state.attr(attribution::COUNT, Attr::i64(0)), &[Type::INDEX; 12], gpu::TERMINATOR).0, one)
}

/// A copy whose parallel loops are left to run in sequence.
pub(super) fn copy_unmapped(rewriter: &mut Rewriter, op: OpId, mapping: &mut Mapping) -> OpId {
    let copy = rewriter.clone_op(op, mapping);
    super::ops_of_kind(rewriter.ir, copy, scf::PARALLEL)
        .into_iter()
        .for_each(|inner| rewriter.ir.set_attr(inner, MAPPING, None));
    copy
}

fn to_launch(rewriter: &mut Rewriter, outermost: OpId, declines_as_mlir: bool) -> Matched {
    // A launch has no results, and its blocks cannot share a reduction.
    if rewriter.op(outermost).enclosing(scf::PARALLEL).is_some() || !rewriter.op(outermost).results().is_empty() {
        return None;
    }
    let ((launch, one), (mapping, sizes, has_fences, is_in_threads)) = (open_launch(rewriter), Default::default());
    let (follows_mlir, caution) = (
        declines_as_mlir && rewriter.ir.settings.keeps(MlirFault::ParallelLoops),
        declines_as_mlir.then(Caution::default),
    );
    let mut nest = Nest {
        outermost,
        launch,
        mapping,
        sizes,
        thread_room: LIMITS[FIRST_THREAD],
        has_fences,
        is_in_threads,
        follows_mlir,
        caution,
    };
    nest.copy_loop(rewriter, outermost)?;
    for (position, size) in nest.sizes.into_iter().enumerate() {
        rewriter.ir.set_operand(launch, position, size.unwrap_or(one));
    }
    rewriter.erase(outermost)
}

/// A constant that the value never exceeds.
fn static_bound(rewriter: &mut Rewriter, value: ValueId) -> Option<ValueId> {
    let op = rewriter.value(value).defining_op()?;
    let (operands, loc) = (op.operands().id_list(), op.loc());
    let bound = match op.kind() {
        arith::CONSTANT => return Some(value),
        affine::MIN => affine::Min(op).map().as_affine_map()?.results.iter().find_map(|result| result.as_constant())?,
        arith::MINSI => return operands.iter().find_map(|&operand| static_bound(rewriter, operand)),
        // Two factors that are only bounded from above may both be negative, and large.
        arith::MULI
            if op.operands().any(|factor| factor.constant_int() >= Some(0))
                || op.ir.settings.keeps(MlirFault::ParallelLoops) =>
        {
            let mut factor = |index: usize| {
                static_bound(rewriter, operands[index]).and_then(|bound| rewriter.value(bound).constant_int())
            };
            let (left, right) = (factor(0)?, factor(1)?);
            left.checked_mul(right).filter(|_| (left < 0) == (right < 0))?
        }
        _ => return None,
    };
    rewriter.loc = loc;
    Some(rewriter.index_constant(bound))
}

fn trip_count([lower, upper, step]: [Option<i64>; 3]) -> Option<i64> {
    crate::ir::AffineOp::CeilDiv.evaluate(upper?.checked_sub(lower?)?, step?)
}

fn processors(parallel: Op) -> impl Iterator<Item = usize> + Clone {
    parallel
        .array(MAPPING)
        .iter()
        .filter_map(|annotation| Some(annotation.params_of(attrs::gpu::LOOP_DIM_MAP)?[0].int()? as usize))
}

fn is_thread(processor: usize) -> bool {
    (FIRST_THREAD..SEQUENTIAL).contains(&processor)
}

fn bounds(parallel: Op, dim: usize) -> [ValueId; 3] {
    [field::lowerBound, field::upperBound, field::step].map(|name| parallel.group(name).at(dim).id)
}

/// Whether the reduction's initial value changes nothing.
fn starts_neutral(parallel: Op, reduce: Op) -> bool {
    let Some(only) = reduce.body().filter(|body| body.ops().count() == 2).and_then(|body| body.first_op()) else {
        return false;
    };
    let neutral = match only.kind() {
        arith::ADDI | arith::ADDF | arith::ORI | arith::XORI => 0,
        arith::MULI | arith::MULF => 1,
        _ => return false,
    };
    let init = parallel.operand_named(field::initVals);
    init.constant().is_some()
        && init.constant() == number(init.ty(), neutral)
        && only.operands().all(|value| value.argument_of() == reduce.body())
}

impl Nest {
    fn is_outside(&self, rewriter: &Rewriter, value: ValueId) -> bool {
        let regions = rewriter.value(value).region().zip(rewriter.op(self.launch).parent_region());
        regions.is_some_and(|(defining, around)| defining.contains(around))
    }

    fn is_invariant(&self, rewriter: &Rewriter, value: ValueId) -> bool {
        self.is_outside(rewriter, value) || rewriter.value(value).defined_by(arith::CONSTANT).is_some()
    }

    /// The value if it is from outside the nest, and a copy if it is a constant.
    fn invariant(&self, rewriter: &mut Rewriter, value: ValueId) -> Option<ValueId> {
        if self.is_outside(rewriter, value) {
            return Some(value);
        }
        let constant = rewriter.value(value).defined_by(arith::CONSTANT)?.id;
        let copy = rewriter.clone_op(constant, &mut Mapping::default());
        Some(rewriter.op(copy).result(0).id)
    }

    fn apply(
        &self,
        rewriter: &mut Rewriter,
        outer: AffineMap,
        inner: AffineExpr,
        operands: &[ValueId],
    ) -> Option<ValueId> {
        let map = ((outer.dims, outer.symbols, outer.results.len()) == (1, 0, 1))
            .then(|| outer.compose(AffineMap::new(1, 2, [inner])))?;
        Some(rewriter.emit(rewriter.build(affine::APPLY).group(operands).attr(field::map, map.to_attr())))
    }

    /// Bounds from before the launch within which a dimension stays.
    fn outer_bounds(&self, rewriter: &mut Rewriter, [lower, upper, step]: [ValueId; 3]) -> Option<[ValueId; 3]> {
        rewriter.at(Place::Before(self.launch), |rewriter| {
            let (loc, bound) =
                (rewriter.loc, if self.is_invariant(rewriter, upper) { upper } else { static_bound(rewriter, upper)? });
            rewriter.loc = loc;
            let [bound, lower, step] =
                [bound, lower, step].map(|value| self.invariant(rewriter, self.mapping.value(value)));
            Some([lower?, bound?, step?])
        })
    }

    /// Gives the induction variable of one dimension.
    fn map_dimension(
        &mut self,
        rewriter: &mut Rewriter,
        annotation: Attr,
        limits @ [lower, upper, step]: [ValueId; 3],
    ) -> Option<(ValueId, Scope)> {
        let processor = annotation.params_of(attrs::gpu::LOOP_DIM_MAP)?[0].int()? as usize;
        let copied = limits.map(|value| self.mapping.value(value));
        if processor == SEQUENTIAL {
            return Some((open_for(rewriter, copied), Scope::AsInMlir));
        }
        let [map, bound] = [field::map, field::bound].map(|name| annotation.param(name).attr()?.as_affine_map());
        let (map, bound, outer) = (map?, bound?, self.outer_bounds(rewriter, limits));
        let room = if is_thread(processor) { self.thread_room.min(LIMITS[processor]) } else { LIMITS[processor] };
        if self.sizes[processor].is_some() || (outer.is_none() && self.caution.is_some()) {
            return None;
        }
        let arguments = rewriter.op(self.launch).body()?.arguments();
        let (hardware, count) = (arguments.at(processor).id, arguments.at(SEQUENTIAL + processor).id);
        let trips = outer.and_then(|outer| trip_count(outer.map(|value| rewriter.value(value).constant_int())));
        let known = trips.filter(|known| (1..=room).contains(known));
        let taken = known.unwrap_or(if is_thread(processor) { room.min(USUAL_THREADS) } else { room });
        self.thread_room /= if is_thread(processor) { taken } else { 1 };
        // With maps of its own, the annotation says how the iterations are shared out.
        if known.is_none() && !self.follows_mlir && map.is_identity() && bound.is_identity() {
            self.sizes[processor] = Some(rewriter.at(Place::Before(self.launch), |rewriter| {
                let most = rewriter.index_constant(if outer.is_some() { taken } else { taken.min(USUAL_THREADS) });
                let Some(outer) = outer.filter(|_| trips <= Some(0)) else { return most };
                let trips = count_trips(rewriter, outer);
                let (one, needed) = (rewriter.index_constant(1), rewriter.apply(arith::MINSI, &[trips, most]));
                rewriter.apply(arith::MAXSI, &[needed, one])
            }));
            let trips = count_trips(rewriter, copied);
            let trip = open_for(rewriter, [hardware, trips, count]);
            return Some((counter_on_trip(rewriter, copied, trip), Scope::Strided));
        }
        let ([first, end, stride], distance) = (outer?, AffineExpr::dim(0) - AffineExpr::symbol(0));
        self.sizes[processor] = Some(rewriter.at(Place::Before(self.launch), |rewriter| {
            self.apply(rewriter, bound, distance.ceil_div(AffineExpr::symbol(1)), &[end, first, stride])
        })?);
        let operands = [hardware, self.invariant(rewriter, step)?, self.invariant(rewriter, lower)?];
        let index =
            self.apply(rewriter, map, AffineExpr::dim(0) * AffineExpr::symbol(0) + AffineExpr::symbol(1), &operands)?;
        if self.is_invariant(rewriter, upper) {
            return Some((index, Scope::None));
        }
        let in_range = rewriter.cmpi(CmpIPredicate::Slt, index, copied[1]);
        open(rewriter, rewriter.build(scf::IF).operand(in_range), &[], scf::YIELD);
        Some((index, Scope::AsInMlir))
    }

    /// Whether an inner loop can follow its mapping. One that cannot runs in sequence.
    fn can_spread(&self, inner: Op) -> bool {
        let claimed = processors(inner).filter(|&processor| processor != SEQUENTIAL);
        if self.follows_mlir || inner.attr(MAPPING).is_none() {
            return self.caution.is_some();
        }
        let is_free = self.caution.is_some() || claimed.clone().all(|processor| self.sizes[processor].is_none());
        let is_shared_rightly = claimed.clone().next().is_none()
            || match sharing::of(inner.ir.op(self.outermost), inner) {
                Sharing::Harmless => true,
                Sharing::NeedsFences => {
                    !self.is_in_threads
                        && inner.parent().is_some_and(|level| level.id == self.outermost)
                        && claimed.clone().all(is_thread)
                }
                Sharing::Impossible => false,
            };
        is_free && is_shared_rightly && (inner.results().is_empty() || self.can_reduce(inner))
    }

    /// `gpu.all_reduce` takes one value from each thread of the block, so each must have exactly one iteration.
    fn can_reduce(&self, inner: Op) -> bool {
        let threads = processors(inner).enumerate().try_fold(1i64, |threads, (dim, processor)| {
            let trips = trip_count(bounds(inner, dim).map(|value| inner.ir.value(value).constant_int()))?;
            (is_thread(processor) && (1..=LIMITS[processor]).contains(&trips)).then(|| threads.saturating_mul(trips))
        });
        let others = inner.ir.op(self.outermost).preorder().filter(|&op| op != inner && op.is(scf::PARALLEL));
        let reduce = inner.body().and_then(|body| body.last_op());
        threads.is_some_and(|threads| threads <= self.thread_room)
            && !others.flat_map(processors).any(is_thread)
            && reduce.is_some_and(has_simple_reduction)
    }

    fn copy_loop(&mut self, rewriter: &mut Rewriter, parallel: OpId) -> Matched {
        let view = rewriter.op(parallel);
        let annotations = view
            .attr(MAPPING)?
            .as_array()
            .filter(|all| all.len() == scf::Parallel(view).step().len() && is_consistent(view))?;
        let (variables, ops): (_, Vec<_>) =
            (view.body()?.arguments().id_list(), view.children().map(|op| op.id).collect());
        let (own_attrs, was_in_threads) = (view.discardable_attrs(), self.is_in_threads);
        self.is_in_threads |= processors(view).any(is_thread);
        let mut scopes = Vec::new();
        for (dim, &annotation) in annotations.iter().enumerate() {
            rewriter.loc = rewriter.op(parallel).loc();
            let (index, scope) = self.map_dimension(rewriter, annotation, bounds(rewriter.op(parallel), dim))?;
            self.mapping.values.insert(variables[dim], index);
            scopes.extend((scope != Scope::None).then_some(scope));
        }
        for entry in own_attrs.iter().filter(|entry| entry.name != MAPPING) {
            rewriter.ir.set_attr(self.launch, entry.name.into(), entry.value);
        }
        if parallel == self.outermost && !self.follows_mlir {
            let level = rewriter.op(parallel);
            let mut spread = level
                .children()
                .filter(|&op| op.is(scf::PARALLEL) && processors(op).any(is_thread) && self.can_spread(op));
            self.has_fences = spread.any(|inner| sharing::of(level, inner) == Sharing::NeedsFences);
        }
        let (&reduce, body) = ops.split_last()?;
        body.iter().try_for_each(|&op| self.copy_op(rewriter, op))?;
        if !rewriter.op(parallel).results().is_empty() {
            self.copy_reduction(rewriter, parallel, reduce)?;
        }
        for scope in scopes {
            close(rewriter)?;
            if let (Some(caution), Scope::AsInMlir) = (&mut self.caution, scope) {
                *caution = Caution { has_left_scope: true, ..Caution::default() };
            }
        }
        self.is_in_threads = was_in_threads;
        Some(())
    }

    fn copy_op(&mut self, rewriter: &mut Rewriter, op: OpId) -> Matched {
        let view = rewriter.op(op);
        self.caution.as_mut().is_none_or(|caution| caution.allows(view)).then_some(())?;
        let is_at_fence = self.has_fences && !self.is_in_threads;
        let is_spread =
            view.is(scf::PARALLEL) && self.can_spread(view) && (!is_at_fence || processors(view).any(is_thread));
        let is_fenced = is_at_fence && sharing::changes_memory(view);
        let barrier = |rewriter: &mut Rewriter| is_fenced.then(|| rewriter.create(rewriter.build(gpu::BARRIER)));
        barrier(rewriter);
        if is_spread {
            self.copy_loop(rewriter, op)?;
        } else if is_fenced {
            let ids = rewriter.op(self.launch).body()?.arguments().slice(FIRST_THREAD..SEQUENTIAL).id_list();
            let (any, zero) =
                (ids.into_iter().reduce(|any, id| rewriter.apply(arith::ORI, &[any, id]))?, rewriter.index_constant(0));
            let is_first = rewriter.cmpi(CmpIPredicate::Eq, any, zero);
            open(rewriter, rewriter.build(scf::IF).operand(is_first), &[], scf::YIELD);
            copy_unmapped(rewriter, op, &mut self.mapping);
            close(rewriter)?;
        } else if rewriter.op(op).is(scf::PARALLEL) {
            copy_unmapped(rewriter, op, &mut self.mapping);
        } else {
            rewriter.clone_op(op, &mut self.mapping);
        }
        barrier(rewriter);
        Some(())
    }

    fn copy_reduction(&mut self, rewriter: &mut Rewriter, parallel: OpId, reduce: OpId) -> Matched {
        let view = Some(rewriter.op(reduce)).filter(|&view| has_simple_reduction(view))?;
        let (value, region, is_neutral) =
            (self.mapping.value(view.operand(0).id), view.region(0).id, starts_neutral(rewriter.op(parallel), view));
        let is_in_entry = rewriter.ir.resolve_place(rewriter.place()).0 == rewriter.op(self.launch).body()?.id;
        // In the entry block, MLIR leaves it to `canonicalize` to see that.
        let all_reduce = rewriter.create(
            rewriter
                .build(gpu::ALL_REDUCE)
                .operand(value)
                .flag(field::uniform, !self.follows_mlir && (self.caution.is_none() || !is_in_entry)),
        );
        let mut total = rewriter.op(all_reduce).result(0).id;
        if !is_neutral {
            let body = rewriter.op(reduce).body()?;
            let init = self.mapping.value(rewriter.op(parallel).operand_named(field::initVals).id);
            let (mut mapping, ops) = (Mapping::default(), body.ops().map(|op| op.id).collect::<Vec<_>>());
            mapping.values.extend(body.arguments().ids().iter().copied().zip([init, total]));
            let (&end, computation) = ops.split_last()?;
            computation.iter().for_each(|&op| _ = rewriter.clone_op(op, &mut mapping));
            total = mapping.value(rewriter.op(end).operand(0).id);
        }
        self.mapping.values.insert(rewriter.op(parallel).result(0).id, total);
        rewriter.inline_region(region, rewriter.op(all_reduce).region(0).id, None);
        let exit = rewriter.op(all_reduce).body()?.last_op()?;
        let (exit, state) = (exit.id, rewriter.build(gpu::YIELD).group(exit.operands().ids()));
        rewriter.at(Place::Before(exit), |rewriter| rewriter.replace_with(exit, state))
    }
}

/// Whether an `scf.reduce` fits `gpu.all_reduce`: one scalar, and a region that needs nothing from outside.
fn has_simple_reduction(reduce: Op) -> bool {
    matches!(reduce.operands().type_list()[..], [ty] if ty.is_signless() || ty.is_float())
        && super::captured_values(reduce.region(0)).is_empty()
}
