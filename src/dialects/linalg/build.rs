//! Making structured ops, and taking them apart into a form that can be changed.

use super::structured::{Structured, element_of, shape_of};
use super::{body, table};
use crate::dialects::tensor::shapes::common_size;
use crate::ir::{AffineMap, Attr, BlockId, DYNAMIC, Ir, Mapping, Op, OpId, OpState, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::LoopKind;
use crate::spec::ops::linalg::{FILL, GENERIC, INDEX, YIELD};
use crate::spec::prelude::*;
use crate::spec::{Field, attrs, field};

/// An operand, and the map from the loops to its subscripts.
#[derive(Clone, Copy, PartialEq)]
pub struct Access {
    pub value: ValueId,
    pub map: AffineMap<'static>,
}

/// A `linalg.generic` less its body.
#[derive(Clone)]
pub struct Nest {
    pub inputs: Vec<Access>,
    pub inits: Vec<Access>,
    pub loops: Vec<LoopKind>,
}

impl Nest {
    pub fn of(op: Op) -> Nest {
        let accesses = op.operands().zip(Structured(op).maps()).map(|(value, map)| Access { value: value.id, map });
        let mut inputs: Vec<_> = accesses.collect();
        let inits = inputs.split_off(Structured(op).inputs().len());
        Nest { inputs, inits, loops: Structured(op).iterators() }
    }

    pub fn accesses(&self) -> impl Iterator<Item = Access> + Clone {
        self.inputs.iter().chain(&self.inits).copied()
    }

    pub fn accesses_mut(&mut self) -> impl Iterator<Item = &mut Access> {
        self.inputs.iter_mut().chain(&mut self.inits)
    }

    pub fn is_parallel(&self) -> bool {
        !self.loops.contains(&LoopKind::Reduction)
    }

    /// Whether the operands give each loop a size, and agree with these.
    pub fn is_valid(&self, ir: &Ir) -> bool {
        let shaped = self.accesses().map(|access| (access.map, shape_of(ir.type_of(access.value))));
        let has_container =
            self.accesses().any(|access| element_of(ir.type_of(access.value)) != ir.type_of(access.value));
        (has_container || self.accesses().next().is_none()) && loop_sizes(self.loops.len(), shaped).is_some()
    }

    /// Whether the op sets each element of an init, if it runs at all.
    pub fn covers(&self, ir: &Ir, init: Access) -> bool {
        let mut subscripts = init.map.results.iter().zip(shape_of(ir.type_of(init.value))).enumerate();
        subscripts.all(|(place, (subscript, &size))| {
            size == 1 || subscript.as_dim().is_some_and(|dim| init.map.result_position(dim) == Some(place))
        })
    }

    /// The sizes of the loops that are none of an operand's subscripts, and so come back to the same element.
    pub fn repeats(&self, ir: &Ir, access: Access) -> Vec<i64> {
        let shaped = self.accesses().map(|access| (access.map, shape_of(ir.type_of(access.value))));
        let sizes = loop_sizes(self.loops.len(), shaped).unwrap_or_else(|| vec![DYNAMIC; self.loops.len()]);
        (0..sizes.len()).filter(|&dim| access.map.result_position(dim).is_none()).map(|dim| sizes[dim]).collect()
    }

    /// The op has an empty region.
    pub fn state(&self, rewriter: &Rewriter) -> OpState {
        let values = |list: &[Access]| list.iter().map(|access| access.value).collect::<Vec<_>>();
        let maps: Vec<_> = self.accesses().map(|access| access.map).collect();
        let loops: Vec<_> = self.loops.iter().map(|&kind| Attr::of_case(attrs::linalg::ITERATOR_TYPE, kind)).collect();
        let results = self.inits.iter().map(|init| rewriter.ty(init.value)).filter(|ty| ty.is_tensor());
        let state = rewriter.build(GENERIC).group(&values(&self.inputs)).group(&values(&self.inits)).results(results);
        state.attr(field::indexing_maps, table::to_attr(&maps)).attr(field::iterator_types, Attr::array(&loops))
    }

    /// Makes the op. `body` gets an element for each operand, and gives one for each init.
    pub fn create(
        &self,
        rewriter: &mut Rewriter,
        body: impl FnOnce(&mut Rewriter, &[ValueId]) -> Vec<ValueId>,
    ) -> OpId {
        let op = rewriter.create(self.state(rewriter));
        let types: Vec<_> = self.accesses().map(|access| element_of(rewriter.ty(access.value))).collect();
        rewriter.at(Place::Before(op), |rewriter| {
            let block = rewriter.create_block(rewriter.op(op).region(0).id, None, &types);
            let elements = rewriter.ir.block(block).arguments().id_list();
            let yielded = body(rewriter, &elements);
            rewriter.create(rewriter.build(YIELD).group(&yielded));
        });
        op
    }
}

/// The size of each loop, as far as any operand states it. `None` if a loop is no operand's subscript, if operands
/// disagree, or if a subscript is sure to leave its operand.
pub fn loop_sizes<'a>(
    loops: usize,
    operands: impl Iterator<Item = (AffineMap<'static>, &'a [i64])>,
) -> Option<Vec<i64>> {
    let subscripts: Vec<_> = operands.flat_map(|(map, shape)| map.results.iter().zip(shape)).collect();
    let size = |dim| {
        let mut sizes = subscripts.iter().filter(|(subscript, _)| subscript.as_dim() == Some(dim)).map(|it| *it.1);
        let first = sizes.next()?;
        sizes.try_fold(first, common_size)
    };
    let sizes: Vec<i64> = (0..loops).map(size).collect::<Option<_>>()?;
    if sizes.contains(&DYNAMIC) {
        return Some(sizes);
    }
    let corners = [vec![Some(0); loops], sizes.iter().map(|size| Some(size - 1)).collect()];
    let stays_inside = subscripts.iter().filter(|(_, size)| **size > 0).all(|&(subscript, &size)| {
        corners.iter().all(|corner| subscript.evaluate(corner, &[]).map_or(true, |at| (0..size).contains(&at)))
    });
    stays_inside.then_some(sizes)
}

/// Makes a named op that has one input.
pub fn named(rewriter: &mut Rewriter, state: OpState, input: ValueId, init: ValueId) -> Option<OpId> {
    let ty = rewriter.ty(init);
    let mut state = state.operands(&[input, init]).results(ty.is_tensor().then_some(ty));
    body::add_to(rewriter.ir, &mut state).ok()?;
    Some(rewriter.create(state))
}

/// The tensor, with the value in each element.
pub fn fill(rewriter: &mut Rewriter, value: ValueId, tensor: ValueId) -> Option<ValueId> {
    let op = named(rewriter, rewriter.build(FILL), value, tensor)?;
    Some(rewriter.op(op).result(0).id)
}

/// The position in one loop of the op whose body is being made.
pub fn index(rewriter: &mut Rewriter, dim: usize) -> ValueId {
    rewriter.emit(rewriter.build(INDEX).attr(field::dim, Attr::i64(dim as i64)).result(Type::INDEX))
}

/// The `linalg.index` ops of a body, each with its loop.
pub fn indices(op: Op) -> Vec<(OpId, usize)> {
    op.children().filter(|op| op.is(INDEX)).filter_map(|op| Some((op.id, op.int(field::dim)? as usize))).collect()
}

/// The same op on other operands, whose inits give the result types. It takes over the body.
pub fn remake(rewriter: &mut Rewriter, id: OpId, operands: &[ValueId]) -> OpId {
    let mut state = rewriter.ir.state_of(id);
    let inits = rewriter.op(id).range_of(Field::Operands(1));
    state.result_types = rewriter.ir.values(&operands[inits]).types().filter(|ty| ty.is_tensor()).collect();
    state.operands = operands.into();
    rewriter.create_with_regions(state, id)
}

/// Copies a body to the current place, with these values for its arguments, and gives what it yields. An op whose
/// result is mapped already is left out.
pub fn copy_body(rewriter: &mut Rewriter, body: BlockId, arguments: &[ValueId], mut mapping: Mapping) -> Vec<ValueId> {
    let block = rewriter.ir.block(body);
    let yielded = block.last_op().map(|last| last.operands().id_list()).unwrap_or_default();
    let is_mapped = |op: &Op| op.results().first().is_some_and(|result| mapping.values.contains_key(&result.id));
    let ops: Vec<_> = block.ops().filter(|op| op.next().is_some() && !is_mapped(op)).map(|op| op.id).collect();
    mapping.values.extend(block.arguments().ids().iter().copied().zip(arguments.iter().copied()));
    ops.into_iter().for_each(|op| _ = rewriter.clone_op(op, &mut mapping));
    yielded.iter().map(|&value| mapping.value(value)).collect()
}

/// Returns `Some`, so that a pattern can end with it.
pub fn replace_with_op(rewriter: &mut Rewriter, old: OpId, new: OpId) -> Option<()> {
    rewriter.replace(old, &rewriter.op(new).results().id_list())
}
