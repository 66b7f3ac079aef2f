//! `convert-linalg-to-loops`, `-to-parallel-loops` and `-to-affine-loops`: structured ops on memrefs become loop nests.

use crate::dialects::affine::scope::Scope;
use crate::dialects::affine::{self, Applied, emit_apply};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::linalg::build::{Access, Nest, copy_body, indices};
use crate::dialects::linalg::canonicalize::is_structured;
use crate::dialects::linalg::{Structured, is_on_buffers};
use crate::dialects::tensor::build::BuildTensor;
use crate::dialects::{memref, tensor};
use crate::ir::{AffineMap, Attr, Ir, Mapping, OpId, OpKind, OpState, Place, Result, Type, ValueId};
use crate::rewrite::{ConstantValue, Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::cases::LoopKind;
use crate::spec::prelude::*;
use crate::spec::{field, ops};

#[derive(Clone, Copy, PartialEq)]
pub enum Loops {
    /// `scf.for`.
    Sequential,
    /// `scf.parallel` for each run of parallel loops, and `scf.for` for the others.
    Parallel,
    /// `affine.for`, or `scf.for` where a size cannot be an affine bound.
    Affine,
}

pub fn run(ir: &mut Ir, root: OpId, loops: Loops) -> Result {
    let mut patterns = Patterns::default()
        .with_closure_where(is_structured, move |rewriter, id| lower(rewriter, id, loops))
        .with_rows_for(memref::canonicalize::PATTERNS, &[ops::memref::DIM])
        .with(&[Pattern::on(&[ops::tensor::DIM], simplify_dim)])
        .with_rows_for(affine::canonicalize::PATTERNS, &[ops::affine::APPLY]);
    Greedy::default().run(ir, root, &mut patterns).map(|_| ())
}

/// As in MLIR, the sizes that an allocation was given are not looked up.
fn simplify_dim(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let maker = rewriter.op(id).operand(0).defining_op()?.kind();
    (!matches!(maker, ops::tensor::EMPTY | ops::bufferization::ALLOC_TENSOR)).then_some(())?;
    tensor::canonicalize::sizes::dim_of_origin(rewriter, id)
        .or_else(|| tensor::canonicalize::sizes::dim_of_operands(rewriter, id))
}

fn lower(rewriter: &mut Rewriter, id: OpId, mut style: Loops) -> Matched {
    let op = rewriter.op(id);
    (is_on_buffers(op) && !op.operands().types().any(|ty| ty.is_unranked_memref())).then_some(())?;
    let (nest, sources, body) = (Nest::of(op), Structured(op).loop_sources()?, Structured(op).body()?.id);
    let mut sizes = |value| if rewriter.ty(value).is_memref() { rewriter.sizes(value) } else { Vec::new() };
    let sizes: Vec<_> = nest.accesses().map(|access| sizes(access.value)).collect();
    let bounds = sources.iter().map(|&(operand, dim)| {
        [0.into(), sizes[operand][dim], 1.into()].map(|bound: Mixed| rewriter.index_value(bound))
    });
    let bounds: Vec<_> = bounds.collect();
    let scope = Scope::around(rewriter.op(id));
    if style == Loops::Affine && !bounds.iter().all(|bounds| scope.admits_dim(rewriter.value(bounds[1]))) {
        style = Loops::Sequential;
    }
    let counters = open_loops(rewriter, style, &nest.loops, &bounds);

    let read = |rewriter: &mut Rewriter, access: Access| {
        let Some(element) = Some(rewriter.ty(access.value)).filter(|ty| ty.is_memref()).and_then(Type::element) else {
            return access.value;
        };
        let subscripts = subscripts(rewriter, access.map, &counters);
        let load = element_access(rewriter, style, [ops::memref::LOAD, ops::affine::LOAD], subscripts.len());
        rewriter.emit(load.operand(access.value).group(&subscripts).result(element))
    };
    let elements: Vec<_> = nest.accesses().map(|access| read(rewriter, access)).collect();
    let places: Vec<_> = nest.inits.iter().map(|init| subscripts(rewriter, init.map, &counters)).collect();
    let positions = indices(rewriter.op(id)).into_iter().map(|(op, dim)| (rewriter.op(op).result(0).id, counters[dim]));
    let mapping = Mapping { values: positions.collect(), ..Mapping::default() };
    for ((value, init), place) in copy_body(rewriter, body, &elements, mapping).into_iter().zip(&nest.inits).zip(places)
    {
        let store = element_access(rewriter, style, [ops::memref::STORE, ops::affine::STORE], place.len());
        rewriter.create(store.operands(&[value, init.value]).group(&place));
    }
    rewriter.erase(id)
}

fn element_access(rewriter: &Rewriter, style: Loops, [plain, affine]: [OpKind; 2], rank: usize) -> OpState {
    match style {
        Loops::Affine => rewriter.build(affine).attr(field::map, AffineMap::identity(rank).to_attr()),
        _ => rewriter.build(plain),
    }
}

fn subscripts(rewriter: &mut Rewriter, map: AffineMap, counters: &[ValueId]) -> Vec<ValueId> {
    let subscript = |&result| {
        let mut applied = Applied { results: vec![result], dims: counters.to_vec(), symbols: Vec::new() };
        applied.canonicalize(rewriter.ir);
        emit_apply(rewriter, &applied)
    };
    map.results.iter().map(subscript).collect()
}

/// Makes the loops, goes into the innermost, and gives their counters.
fn open_loops(rewriter: &mut Rewriter, style: Loops, kinds: &[LoopKind], bounds: &[[ValueId; 3]]) -> Vec<ValueId> {
    let is_shared = |kind: &LoopKind| style == Loops::Parallel && *kind == LoopKind::Parallel;
    let mut counters = Vec::new();
    for run in kinds.chunk_by(|outer, inner| is_shared(outer) && is_shared(inner)) {
        let bounds = &bounds[counters.len()..][..run.len()];
        let (state, terminator) = if is_shared(&run[0]) {
            let parts = [0, 1, 2].map(|part| bounds.iter().map(|bounds| bounds[part]).collect::<Vec<_>>());
            let state = parts.iter().fold(rewriter.build(ops::scf::PARALLEL), |state, part| state.group(part));
            (state, ops::scf::REDUCE)
        } else if style == Loops::Affine {
            (affine_loop(rewriter, bounds[0]), ops::affine::YIELD)
        } else {
            (rewriter.build(ops::scf::FOR).operands(&bounds[0]), ops::scf::YIELD)
        };
        let op = rewriter.create(state);
        let block = rewriter.create_block(rewriter.op(op).region(0).id, None, &vec![Type::INDEX; run.len()]);
        counters.extend(rewriter.ir.block(block).arguments().ids());
        let end = rewriter.create(rewriter.build(terminator));
        rewriter.set_place(Place::Before(end));
    }
    counters
}

fn affine_loop(rewriter: &Rewriter, [start, end, _]: [ValueId; 3]) -> OpState {
    let state = rewriter.build(ops::affine::FOR).attr(field::step, Attr::index(1));
    let (state, [lower, upper]) = match rewriter.value(end).constant_int() {
        Some(end) => (state, [0, end].map(AffineMap::constant)),
        None => (state.operands(&[start, end]), [AffineMap::identity(1); 2]),
    };
    state.attr(field::lowerBoundMap, lower.to_attr()).attr(field::upperBoundMap, upper.to_attr())
}
