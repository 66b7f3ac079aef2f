//! `convert-parallel-loops-to-gpu`: a nest of mapped parallel loops becomes one launch. A nest that cannot stays.

use super::map_loops::{MAPPING, SEQUENTIAL};
use crate::dialects::gpu::attribution;
use crate::ir::{
    AffineExpr, AffineMap, Attr, BlockId, Ir, Mapping, Op, OpId, OpState, Place, Result, Type, Value, ValueId,
};
use crate::rewrite::{Conversion, Legality, Matched, Pattern, Patterns, Rewriter};
use crate::spec::ops::{affine, arith, gpu, memref, scf};
use crate::spec::{EffectKind, attrs};

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let legality =
        |op: Op| if op.is(scf::PARALLEL) && op.attr(MAPPING).is_some() { Legality::Unknown } else { Legality::Legal };
    let patterns = Patterns::of(&[&[Pattern::on(&[scf::PARALLEL], to_launch).recursive()]]);
    Conversion::new(&(), legality).with_rewrites(patterns).run(ir, root)
}

/// One nest on its way into a launch. Every thread runs the code of every level, so effects are allowed only where
/// that cannot be told apart from running them once.
struct Nest {
    launch: OpId,
    mapping: Mapping,
    /// The size of each processor's dimension, once a loop has claimed it.
    sizes: [Option<ValueId>; SEQUENTIAL],
    has_effects: bool,
    written: Vec<ValueId>,
    /// The copy has come out of a loop or guard again.
    has_left_scope: bool,
}

fn index_constant(rewriter: &mut Rewriter, value: i64) -> ValueId {
    rewriter.emit(rewriter.build(arith::CONSTANT).attr("value", Attr::index(value)).result(Type::INDEX))
}

/// Makes an op with one block in its first region, and goes before that block's terminator.
fn open(rewriter: &mut Rewriter, state: OpState, arguments: &[Type], terminator: crate::ir::OpKind) -> (OpId, BlockId) {
    let op = rewriter.create(state);
    let block = rewriter.create_block(rewriter.op(op).region(0).id, None, arguments);
    let end = rewriter.create(rewriter.build(terminator));
    rewriter.set_place(Place::Before(end));
    (op, block)
}

fn to_launch(rewriter: &mut Rewriter, outermost: OpId) -> Matched {
    if rewriter.op(outermost).enclosing(scf::PARALLEL).is_some() {
        return None;
    }
    let one = index_constant(rewriter, 1);
    // MLIR leaves the mark with which it avoids trying a loop twice on the launch.
    let state = rewriter.build(gpu::LAUNCH).group(&[]).operands(&[one; 6]).flag("SCFToGPU_visited", true);
    let (launch, _) = open(rewriter, state.attr(attribution::COUNT, Attr::i64(0)), &[Type::INDEX; 12], gpu::TERMINATOR);
    let (mapping, sizes, written) = Default::default();
    let mut nest = Nest { launch, mapping, sizes, has_effects: false, written, has_left_scope: false };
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
        affine::MIN => op.attr("map")?.as_affine_map()?.results.iter().find_map(|result| result.as_constant())?,
        arith::MINSI => return operands.iter().find_map(|&operand| static_bound(rewriter, operand)),
        arith::MULI => {
            let mut factor = |index: usize| {
                static_bound(rewriter, operands[index]).and_then(|bound| rewriter.value(bound).constant_int())
            };
            let (left, right) = (factor(0)?, factor(1)?);
            ((left < 0) == (right < 0)).then_some(left.wrapping_mul(right))?
        }
        _ => return None,
    };
    rewriter.loc = loc;
    Some(index_constant(rewriter, bound))
}

/// The buffer that a view is of.
fn buffer_of(value: Value<'_>) -> Value<'_> {
    const VIEWS: [crate::ir::OpKind; 7] = [
        memref::SUBVIEW,
        memref::VIEW,
        memref::CAST,
        memref::REINTERPRET_CAST,
        memref::RESHAPE,
        memref::EXPAND_SHAPE,
        memref::COLLAPSE_SHAPE,
    ];
    let sources = std::iter::successors(Some(value), |value| {
        value.defining_op().filter(|op| VIEWS.contains(&op.kind()))?.operands().first()
    });
    sources.take(value.ir.op_bound()).last().unwrap_or(value)
}

fn may_alias(first: Value, second: Value) -> bool {
    let (first, second) = (buffer_of(first), buffer_of(second));
    let is_fresh = |value: Value| {
        let effects = value.defining_op().and_then(Op::effects).unwrap_or_default();
        effects.iter().any(|effect| effect.kind == EffectKind::Allocate && effect.value == Some(value.id))
    };
    let is_parameter = |value: Value| {
        value.argument_of().and_then(|block| block.parent_op()).is_some_and(|op| op.has(crate::spec::Trait::Function))
    };
    let is_apart = |fresh: Value, other: Value| is_fresh(fresh) && (is_fresh(other) || is_parameter(other));
    first.id == second.id || !(is_apart(first, second) || is_apart(second, first))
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

    fn apply(&self, rewriter: &mut Rewriter, outer: Attr, inner: AffineExpr, operands: &[ValueId]) -> Option<ValueId> {
        let outer = outer.as_affine_map().filter(|map| (map.dims, map.symbols, map.results.len()) == (1, 0, 1))?;
        let map = outer.compose(AffineMap::new(1, 2, [inner])).to_attr();
        Some(rewriter.emit(rewriter.build(affine::APPLY).group(operands).attr("map", map)))
    }

    /// Gives the induction variable of one dimension, and whether a scope was opened for it.
    fn map_dimension(
        &mut self,
        rewriter: &mut Rewriter,
        annotation: Attr,
        [lower, upper, step]: [ValueId; 3],
    ) -> Option<(ValueId, bool)> {
        let processor = annotation.params_of(attrs::gpu::LOOP_DIM_MAP)?[0].int()? as usize;
        if processor == SEQUENTIAL {
            let state = rewriter.build(scf::FOR).operands(&[lower, upper, step].map(|value| self.mapping.value(value)));
            let (_, body) = open(rewriter, state, &[Type::INDEX], scf::YIELD);
            return Some((rewriter.ir.block(body).argument(0).id, true));
        }
        let (id, [first, second]) = (AffineExpr::dim(0), [0, 1].map(AffineExpr::symbol));
        let hardware = rewriter.op(self.launch).body()?.argument(processor).id;
        let operands = [hardware, self.invariant(rewriter, step)?, self.invariant(rewriter, lower)?];
        let index = self.apply(rewriter, annotation.param("map").attr()?, id * first + second, &operands)?;

        let is_exact = self.is_invariant(rewriter, upper);
        let size = rewriter.at(Place::Before(self.launch), |rewriter| {
            let (loc, bound) = (rewriter.loc, if is_exact { upper } else { static_bound(rewriter, upper)? });
            rewriter.loc = loc;
            let operands = [bound, lower, step].map(|value| self.invariant(rewriter, self.mapping.value(value)));
            let operands = operands.into_iter().collect::<Option<Vec<_>>>()?;
            self.apply(rewriter, annotation.param("bound").attr()?, (id - first).ceil_div(second), &operands)
        })?;
        if self.sizes[processor].replace(size).is_some() {
            return None;
        }
        if !is_exact {
            let compare =
                rewriter.build(arith::CMPI).operands(&[index, self.mapping.value(upper)]).case("predicate", "slt");
            let in_range = rewriter.emit(compare);
            open(rewriter, rewriter.build(scf::IF).operand(in_range), &[], scf::YIELD);
        }
        Some((index, !is_exact))
    }

    fn copy_loop(&mut self, rewriter: &mut Rewriter, parallel: OpId) -> Matched {
        let view = rewriter.op(parallel);
        let annotations = view.attr(MAPPING)?.as_array().filter(|all| all.len() == view.group("step").len())?;
        let [lower, upper, step] = ["lowerBound", "upperBound", "step"].map(|name| view.group(name).id_list());
        let (variables, ops): (_, Vec<_>) =
            (view.body()?.arguments().id_list(), view.children().map(|op| op.id).collect());
        let (own_attrs, results) = (view.discardable_attrs(), view.results().id_list());
        let mut scopes = 0;
        for (dim, &annotation) in annotations.iter().enumerate() {
            rewriter.loc = rewriter.op(parallel).loc();
            let (index, is_scoped) = self.map_dimension(rewriter, annotation, [lower[dim], upper[dim], step[dim]])?;
            self.mapping.values.insert(variables[dim], index);
            scopes += usize::from(is_scoped);
        }
        for entry in own_attrs.iter().filter(|entry| entry.name != MAPPING) {
            rewriter.ir.set_attr(self.launch, entry.name.as_str(), entry.value);
        }

        let (&reduce, body) = ops.split_last()?;
        body.iter().try_for_each(|&op| self.copy_op(rewriter, op))?;
        match results[..] {
            [] => {}
            [result] => self.copy_reduction(rewriter, reduce, result)?,
            _ => return None,
        }
        for _ in 0..scopes {
            let scope = rewriter.ir.block(rewriter.ir.resolve_place(rewriter.place()).0).parent_op()?.id;
            rewriter.set_place(Place::After(scope));
            (self.has_left_scope, self.has_effects) = (true, false);
            self.written.clear();
        }
        Some(())
    }

    fn copy_op(&mut self, rewriter: &mut Rewriter, op: OpId) -> Matched {
        let view = rewriter.op(op);
        if view.is(scf::PARALLEL) {
            return (!self.has_effects || !self.meets_earlier_writes(view)).then(|| self.copy_loop(rewriter, op))?;
        }
        let is_quiet = view.is_effect_free() && view.region_ids().is_empty();
        let writes = view.effects().into_iter().flatten().filter(|effect| effect.kind == EffectKind::Write);
        self.written.extend(writes.filter_map(|effect| effect.value));
        self.has_effects |= !is_quiet;
        rewriter.clone_op(op, &mut self.mapping);
        (!self.has_effects || !self.has_left_scope).then_some(())
    }

    /// Whether an inner loop may touch what the level around it has written.
    fn meets_earlier_writes(&self, inner: Op) -> bool {
        let accesses = inner.preorder().filter_map(Op::effects).flatten();
        accesses.filter(|effect| matches!(effect.kind, EffectKind::Read | EffectKind::Write)).any(|effect| {
            let aliases =
                |value| self.written.iter().any(|&written| may_alias(inner.ir.value(value), inner.ir.value(written)));
            effect.value.is_none_or(aliases)
        })
    }

    fn copy_reduction(&mut self, rewriter: &mut Rewriter, reduce: OpId, result: ValueId) -> Matched {
        let (operand, region) = (rewriter.op(reduce).operand(0), rewriter.op(reduce).region(0));
        if !(operand.ty().is_signless() || operand.ty().is_float()) || !super::captured_values(region).is_empty() {
            return None;
        }
        let (value, region) = (*self.mapping.values.get(&operand.id)?, region.id);
        let all_reduce = rewriter.create(rewriter.build(gpu::ALL_REDUCE).operand(value));
        self.mapping.values.insert(result, rewriter.op(all_reduce).result(0).id);
        rewriter.inline_region(region, rewriter.op(all_reduce).region(0).id, None);
        let exit = rewriter.op(all_reduce).body()?.last_op()?;
        let (exit, state) = (exit.id, rewriter.build(gpu::YIELD).group(exit.operands().ids()));
        rewriter.at(Place::Before(exit), |rewriter| rewriter.replace_with(exit, state))
    }
}
