//! The elements that an op touches in each iteration of a loop around it, as linear constraints.

use rustc_hash::FxHashMap;

use super::linear::{Form, System, Variable};
use crate::dialects::affine::{Bound, loop_bounds, mapped, parallel_bounds};
use crate::dialects::common::mixed::Mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::indexed::Indexed;
use crate::dialects::memref::{Slice, view_types};
use crate::dialects::scf::loops::dimensions;
use crate::ir::{AffineMap, DYNAMIC, Op, Type, Value, ValueId};
use crate::rewrite::ConstantValue;
use crate::spec::ops::{affine, arith, memref, scf};
use crate::spec::prelude::*;

/// The loop's counters are the named variables. What does not change in the loop is shared.
#[derive(PartialEq, Eq, Hash)]
pub struct Footprint {
    constraints: System,
    /// A memref that is the same in every iteration, and the position in it.
    place: Option<(ValueId, Vec<Form>)>,
    counters: usize,
    /// No subscript, bound or condition had to be approximated.
    pub is_linear: bool,
}

/// How many definitions, and how many ops around the access, are looked at.
const MOST_DEFINITIONS: usize = 512;
const MOST_LEVELS: usize = 32;

impl Footprint {
    pub fn of<'a>(op: Op<'a>, memref: Option<ValueId>, nest: Op<'a>) -> Footprint {
        let (system, forms) = Default::default();
        let mut builder = Builder { nest, system, forms, fuel: MOST_DEFINITIONS, is_linear: true };
        let counters = counters(nest);
        counters.iter().for_each(|&counter| _ = builder.value(counter));
        let place = Indexed::of(op).filter(|it| Some(it.memref.id) == memref).and_then(|it| builder.place(it));
        op.self_and_ancestors().take(MOST_LEVELS).for_each(|inner| builder.enter(inner));
        Footprint { constraints: builder.system, place, counters: counters.len(), is_linear: builder.is_linear }
    }

    /// Whether the two may touch one element at different values of the counters, given that their buffers overlap.
    pub fn meets_across_iterations(&self, other: &Footprint) -> bool {
        let mut both = self.constraints.joined(&other.constraints);
        if let Some((own, other)) = self.place.as_ref().zip(other.place.as_ref()).filter(|(a, b)| a.0 == b.0) {
            own.1.iter().zip(&other.1).for_each(|(own, other)| both.equate(own, &other.as_other()));
        }
        let pairs = (0..self.counters).map(|counter| (Variable::Named(counter), Variable::OtherNamed(counter)));
        pairs.flat_map(|(own, other)| [(own, other), (other, own)]).any(|(earlier, later)| {
            let mut ordered = both.clone();
            ordered.order(&earlier.into(), 1, &later.into());
            !ordered.is_surely_empty()
        })
    }
}

/// Of the loops whose bounds are understood.
fn counters(op: Op<'_>) -> Vec<Value<'_>> {
    match op.kind() {
        affine::FOR => op.region(0).arguments().take(1).collect(),
        scf::FOR if !scf::For(op).unsigned_cmp() => op.region(0).arguments().take(1).collect(),
        affine::PARALLEL | scf::PARALLEL => op.region(0).arguments().collect(),
        _ => Vec::new(),
    }
}

/// Whether the type shows that two positions may have one address. A map that is not strided always may.
fn overlaps_itself(ty: Type) -> bool {
    let Some((strides, _)) = ty.layout().and(ty.strides_and_offset()) else { return ty.layout().is_some() };
    let dims = strides.into_iter().zip(ty.dims()).filter(|&(stride, &size)| stride != DYNAMIC && size != 1);
    let mut dims: Vec<_> = dims.map(|(stride, &size)| (stride.abs(), size.max(1))).collect();
    dims.sort_unstable();
    let extend = |reach: i64, (stride, size): (i64, i64)| {
        (stride > reach).then(|| reach.saturating_add(stride.saturating_mul(size - 1)))
    };
    dims.into_iter().try_fold(0, extend).is_none()
}

struct Builder<'a> {
    nest: Op<'a>,
    system: System,
    forms: FxHashMap<ValueId, Form>,
    fuel: usize,
    is_linear: bool,
}

impl<'a> Builder<'a> {
    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    fn is_invariant(&mut self, value: Value) -> bool {
        let computed = || value.defining_op().filter(|op| op.region_ids().is_empty() && op.is_effect_free());
        !self.nest.region(0).defines(value)
            || (self.spend() && computed().is_some_and(|op| op.operands().all(|operand| self.is_invariant(operand))))
    }

    fn value(&mut self, value: Value<'a>) -> Form {
        if let Some(known) = self.forms.get(&value.id) {
            return known.clone();
        }
        let owner = value.argument_of().and_then(|block| block.parent_op()).filter(|&op| counters(op).contains(&value));
        let form = match self.computed(value) {
            Some(form) => form,
            None if owner == Some(self.nest) => Variable::Named(value.position()).into(),
            None if self.is_invariant(value) => Variable::Shared(value.id).into(),
            None => self.system.local(),
        };
        self.forms.insert(value.id, form.clone());
        if let Some(owner) = owner.filter(|_| value.ty().is_index() && self.spend()) {
            self.bound(owner, value.position(), &form);
        }
        form
    }

    fn computed(&mut self, value: Value<'a>) -> Option<Form> {
        let op = value.defining_op().filter(|_| self.spend())?;
        match op.kind() {
            affine::APPLY => self.results(mapped(op)).pop(),
            arith::ADDI => self.value(op.operand(0)).plus(1, &self.value(op.operand(1))),
            arith::SUBI => self.value(op.operand(0)).plus(-1, &self.value(op.operand(1))),
            arith::MULI => self.value(op.operand(0)).times(&self.value(op.operand(1))),
            _ => value.constant_int().map(Form::from),
        }
    }

    fn mixed(&mut self, entry: Mixed) -> Form {
        entry.value().map_or(entry.stored().into(), |value| self.value(self.nest.ir.value(value)))
    }

    /// A result that is not linear may have any value.
    fn apply(&mut self, map: AffineMap, inputs: &[Form]) -> Vec<Form> {
        let result = |&expr| {
            self.system.flatten(expr, map.dims, inputs).unwrap_or_else(|| {
                self.is_linear = false;
                self.system.local()
            })
        };
        map.results.iter().map(result).collect()
    }

    fn results(&mut self, bound: Bound<'a>) -> Vec<Form> {
        let inputs: Vec<_> = bound.operands.map(|operand| self.value(operand)).collect();
        self.apply(bound.map, &inputs)
    }

    /// The lower bounds, the upper bounds and the step of a counter. As in MLIR, an affine loop's step counts only
    /// from a constant start.
    fn range(&mut self, owner: Op<'a>, position: usize) -> Option<([Vec<Form>; 2], Option<i64>)> {
        let [lower, upper, step] = match owner.kind() {
            affine::FOR => {
                let bounds = loop_bounds(owner);
                let step = bounds[0].map.single_constant().map(|_| affine::For(owner).step());
                return Some((bounds.map(|bound| self.results(bound)), step));
            }
            affine::PARALLEL => {
                let [lower, upper] = parallel_bounds(owner).map(|(all, sizes)| all.split(&sizes).nth(position));
                return Some(([lower?, upper?].map(|bound| self.results(bound)), None));
            }
            scf::PARALLEL => dimensions(owner).get(position)?.bounds,
            _ => [0, 1, 2].map(|index| owner.operand(index).id.into()),
        };
        Some(([lower, upper].map(|bound| vec![self.mixed(bound)]), step.constant(owner.ir)))
    }

    fn bound(&mut self, owner: Op<'a>, position: usize, counter: &Form) {
        let Some(([lower, upper], step)) = self.range(owner, position) else { return };
        lower.iter().for_each(|start| self.system.order(start, 0, counter));
        upper.iter().for_each(|end| self.system.order(counter, 1, end));
        if let (Some(step @ 2..), [start]) = (step, &lower[..])
            && let Some(stepped) = start.plus(step, &self.system.local())
        {
            self.system.equate(counter, &stepped);
        }
    }

    /// Adds what holds wherever the op around this one lets it run.
    fn enter(&mut self, inner: Op<'a>) {
        let Some(outer) = inner.parent() else { return };
        counters(outer).into_iter().filter(|counter| counter.ty().is_index()).for_each(|it| _ = self.value(it));
        let Some(set) = outer.is(affine::IF).then(|| affine::If(outer).condition().as_integer_set()).flatten() else {
            return;
        };
        let map = AffineMap { dims: set.dims, symbols: set.symbols, results: set.constraints };
        let (values, zero) = (self.results(Bound { map, operands: outer.operands() }), Form::default());
        // An else region is taken to run anywhere.
        let holding = values.iter().zip(set.equalities).filter(|_| inner.parent_region() == Some(outer.region(0)));
        for (value, &is_equality) in holding {
            if is_equality { self.system.equate(value, &zero) } else { self.system.order(&zero, 0, value) }
        }
    }

    /// The same position in the source of a view.
    fn through(&mut self, view: Op<'a>, position: &[Form]) -> Option<Vec<Form>> {
        match view.kind() {
            memref::CAST | memref::ASSUME_ALIGNMENT if view.operand(0).ty().is_memref() => Some(position.to_vec()),
            memref::SUBVIEW => {
                let (slice, mut indices) = (Slice::of(view), position.iter());
                let dims = slice.offsets.into_iter().zip(slice.strides).zip(view_types::subview_dropped_dims(view)?);
                let in_source = |((offset, stride), is_dropped)| match is_dropped {
                    true => Some(self.mixed(offset)),
                    false => self.mixed(offset).plus(1, &indices.next()?.times(&self.mixed(stride))?),
                };
                dims.map(in_source).collect()
            }
            _ => None,
        }
    }

    fn place(&mut self, access: Indexed<'a>) -> Option<(ValueId, Vec<Form>)> {
        let (mut memref, mut position) = (access.memref, self.results(access.subscripts));
        for (index, length) in position.iter_mut().zip(access.lengths()?).filter(|(_, length)| *length != 1) {
            let lane = self.system.local();
            self.system.order(index, 0, &lane);
            if length != DYNAMIC {
                self.system.order(&lane, 1 - length, index);
            }
            *index = lane;
        }
        while let Some(view) = memref.defining_op().filter(|_| self.spend())
            && let Some(in_source) = self.through(view, &position)
        {
            (memref, position) = (view.operand(0), in_source);
        }
        if overlaps_itself(memref.ty()) {
            let layout = memref.ty().layout_map();
            let address = layout.results.iter().map(|&result| self.system.flatten(result, layout.dims, &position));
            position = address.collect::<Option<_>>()?;
        }
        self.is_invariant(memref).then_some((memref.id, position))
    }
}
