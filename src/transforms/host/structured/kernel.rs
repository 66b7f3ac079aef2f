//! A structured op as a launch. Each element of the result has a thread, which reduces in registers.

use crate::dialects::affine::folded_apply;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::gpu::attribution;
use crate::dialects::linalg::Structured;
use crate::dialects::linalg::build::{copy_body, indices};
use crate::dialects::tensor::build::BuildTensor;
use crate::ir::{AffineExpr, AffineMap, Attr, Mapping, OpId, Place, Type, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::cases::LoopKind;
use crate::spec::ops::{arith, gpu, memref, scf};
use crate::spec::prelude::*;
use crate::transforms::host::captured_values;
use crate::transforms::host::loops_to_launch::{LIMITS, USUAL_THREADS, open, open_for};

/// The loops whose trips go to threads, in the order of the first result's dimensions, so that neighbouring threads
/// write neighbouring elements. `None` unless each point of those loops has an element of each result to itself.
pub fn spread_loops(op: Structured) -> Option<Vec<usize>> {
    let (maps, kinds) = (op.maps(), op.iterators());
    let written = maps.get(op.inputs().len()..)?;
    let spread: Vec<_> =
        (0..kinds.len()).filter(|&dim| written.iter().any(|map| map.uses(AffineExpr::dim(dim)))).collect();
    let is_own = |map: &AffineMap| {
        map.is_projected_permutation(true) && spread.iter().all(|&dim| map.result_position(dim).is_some())
    };
    let is_fit = written.iter().all(is_own) && spread.iter().all(|&dim| kinds[dim] == LoopKind::Parallel);
    let (first, mut spread) = (written.first().filter(|_| is_fit && op.loop_sources().is_some())?, spread);
    spread.sort_by_key(|&dim| first.result_position(dim));
    Some(spread)
}

/// The op's parts, with the device's buffers in place of the host's.
struct Nest {
    op: OpId,
    operands: Vec<ValueId>,
    maps: Vec<AffineMap<'static>>,
    mapping: Mapping,
    /// The counter of each loop that has been entered.
    point: Vec<Mixed>,
}

pub fn launch(rewriter: &mut Rewriter, id: OpId, mut mapping: Mapping) {
    let op = Structured(rewriter.op(id));
    let (spread, sources) = (spread_loops(op).unwrap_or_default(), op.loop_sources().unwrap_or_default());
    let (maps, inputs, captured) = (op.maps(), op.inputs().len(), captured_values(op.0.region(0)));
    let operands = op.0.operands().id_list();
    let measure = |rewriter: &mut Rewriter, mapping: &Mapping, dim: usize| {
        let size = rewriter.size(mapping.value(operands[sources[dim].0]), sources[dim].1);
        rewriter.index_value(size)
    };
    let sizes: Vec<_> = spread.iter().map(|&dim| measure(rewriter, &mapping, dim)).collect();
    let launch = open_grid(rewriter, &sizes);

    // A constant in the kernel is worth more than one in an argument.
    for value in captured.into_iter().chain(operands.iter().copied()) {
        let constant = rewriter.value(value).defining_op().filter(|op| op.result(0).constant().is_some());
        constant.map(|op| op.id).into_iter().for_each(|op| _ = rewriter.clone_op(op, &mut mapping));
    }
    let sizes: Vec<_> = (0..sources.len()).map(|dim| measure(rewriter, &mapping, dim)).collect();
    let operands = operands.iter().map(|&operand| mapping.value(operand)).collect();
    let mut nest = Nest { op: id, operands, maps, mapping, point: vec![Mixed::Static(0); sizes.len()] };
    nest.share_out(rewriter, launch, &spread, &sizes);

    let (written, serial) = (inputs..nest.operands.len(), (0..sizes.len()).filter(|dim| !spread.contains(dim)));
    let mut values: Vec<_> = written.clone().map(|operand| nest.element(rewriter, operand)).collect();
    let loops: Vec<_> = serial.map(|dim| nest.enter(rewriter, dim, sizes[dim], &mut values)).collect();
    values = nest.compute(rewriter, inputs, values);
    for &serial in loops.iter().rev() {
        rewriter.create(rewriter.build(scf::YIELD).group(&values));
        rewriter.set_place(Place::After(serial));
        values = rewriter.op(serial).results().ids().to_vec();
    }
    for (operand, value) in written.zip(values) {
        let subscripts = nest.subscripts(rewriter, operand);
        rewriter.create(rewriter.build(memref::STORE).operands(&[value, nest.operands[operand]]).group(&subscripts));
    }
    rewriter.set_place(Place::After(launch));
}

fn product(rewriter: &mut Rewriter, sizes: &[ValueId]) -> ValueId {
    let one = rewriter.index_constant(1);
    sizes.iter().fold(one, |all, &size| rewriter.emit_folded(rewriter.build(arith::MULI).operands(&[all, size])))
}

/// Opens a launch with a thread for each point, as far as every chip allows, and with one block at least.
fn open_grid(rewriter: &mut Rewriter, sizes: &[ValueId]) -> OpId {
    let points = product(rewriter, sizes);
    let threads = rewriter.value(points).constant_int().map_or(USUAL_THREADS, |all| all.clamp(1, USUAL_THREADS));
    let [one, threads, most] = [1, threads, LIMITS[0]].map(|value| rewriter.index_constant(value));
    let steps = [(arith::CEILDIVUI, threads), (arith::MINUI, most), (arith::MAXUI, one)];
    let blocks = steps
        .into_iter()
        .fold(points, |value, (kind, by)| rewriter.emit_folded(rewriter.build(kind).operands(&[value, by])));
    let state = rewriter.build(gpu::LAUNCH).group(&[]).operands(&[blocks, one, one, threads, one, one]);
    open(rewriter, state.attr(attribution::COUNT, Attr::i64(0)), &[Type::INDEX; 12], gpu::TERMINATOR).0
}

impl Nest {
    /// Opens the loop in which each thread takes every so manyth point.
    fn share_out(&mut self, rewriter: &mut Rewriter, launch: OpId, spread: &[usize], sizes: &[ValueId]) {
        let [block, thread, blocks, threads] =
            [0, 3, 6, 9].map(|at| rewriter.op(launch).region(0).arguments().at(at).id);
        let [before, stride] = [block, blocks].map(|factor| rewriter.apply(arith::MULI, &[factor, threads]));
        let first = rewriter.apply(arith::ADDI, &[before, thread]);
        let points = product(rewriter, &spread.iter().map(|&dim| sizes[dim]).collect::<Vec<_>>());
        let mut rest = open_for(rewriter, [first, points, stride]);
        let Some((&outermost, inner)) = spread.split_first() else { return };
        for &dim in inner.iter().rev() {
            self.point[dim] = rewriter.apply(arith::REMUI, &[rest, sizes[dim]]).into();
            rest = rewriter.apply(arith::DIVUI, &[rest, sizes[dim]]);
        }
        self.point[outermost] = rest.into();
    }

    /// Opens a loop that carries `values`, and leaves it without a terminator.
    fn enter(&mut self, rewriter: &mut Rewriter, dim: usize, size: ValueId, values: &mut Vec<ValueId>) -> OpId {
        let ([zero, one], types) =
            ([0, 1].map(|it| rewriter.index_constant(it)), rewriter.ir.values(values).type_list());
        let state = rewriter.build(scf::FOR).operands(&[zero, size, one]).group(values);
        let serial = rewriter.create(state.results(types.iter().copied()));
        let body =
            rewriter.create_block(rewriter.op(serial).region(0).id, None, &[&[Type::INDEX], &types[..]].concat());
        let arguments = rewriter.ir.block(body).arguments().ids();
        (self.point[dim], *values) = (arguments[0].into(), arguments[1..].to_vec());
        serial
    }

    fn subscripts(&self, rewriter: &mut Rewriter, operand: usize) -> Vec<ValueId> {
        let map = self.maps[operand];
        let subscript = |&result| {
            let value = folded_apply(rewriter, map.with_results([result]), &self.point);
            rewriter.index_value(value)
        };
        map.results.iter().map(subscript).collect()
    }

    fn element(&self, rewriter: &mut Rewriter, operand: usize) -> ValueId {
        let value = self.operands[operand];
        let Some(element) = rewriter.ty(value).element().filter(|_| rewriter.ty(value).is_memref()) else {
            return value;
        };
        let subscripts = self.subscripts(rewriter, operand);
        rewriter.emit(rewriter.build(memref::LOAD).operand(value).group(&subscripts).result(element))
    }

    /// Copies the body, and gives what it yields.
    fn compute(&mut self, rewriter: &mut Rewriter, inputs: usize, so_far: Vec<ValueId>) -> Vec<ValueId> {
        let elements: Vec<_> = (0..inputs).map(|operand| self.element(rewriter, operand)).chain(so_far).collect();
        for (op, dim) in indices(rewriter.op(self.op)) {
            let counter = rewriter.index_value(self.point[dim]);
            self.mapping.values.insert(rewriter.op(op).result(0).id, counter);
        }
        let body = rewriter.op(self.op).body().map(|body| body.id);
        body.map_or(Vec::new(), |body| copy_body(rewriter, body, &elements, std::mem::take(&mut self.mapping)))
    }
}
