//! `affine-parallelize`: turns each `affine.for` whose iterations are independent into an `affine.parallel`.

use crate::dialects::affine::loop_bounds;
use crate::dialects::affine::verify::can_reduce;
use crate::dialects::scf::{block_of, terminator_of};
use crate::ir::{Attr, Diagnostic, Ir, Op, OpId, OpKind, Severity, Type};
use crate::rewrite::Rewriter;
use crate::spec::cases::{AtomicRMWKind, Case};
use crate::spec::ops::{affine, arith};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, Trait, field};
use crate::transforms::dependence::Dependences;
use crate::transforms::dependence::buffers::Aliasing;

/// The combining ops of the reductions that an `affine.parallel` can have.
const REDUCTIONS: [(OpKind, AtomicRMWKind); 8] = [
    (arith::ADDF, AtomicRMWKind::Addf),
    (arith::ADDI, AtomicRMWKind::Addi),
    (arith::ANDI, AtomicRMWKind::Andi),
    (arith::MAXIMUMF, AtomicRMWKind::Maximumf),
    (arith::MINIMUMF, AtomicRMWKind::Minimumf),
    (arith::MULF, AtomicRMWKind::Mulf),
    (arith::MULI, AtomicRMWKind::Muli),
    (arith::ORI, AtomicRMWKind::Ori),
];

/// The op that adds to a carried value, which of its operands it adds, and how.
type Reduction = (OpId, usize, AtomicRMWKind);

/// Gives a warning at the first loop that stays only because its memrefs might overlap.
pub fn run(ir: &mut Ir, root: OpId, max_nested: usize, with_reductions: bool) -> Option<Diagnostic> {
    let (aliasing, mut warning, mut chosen) = (Aliasing::of(ir), None, Vec::new());
    let candidates =
        ir.op(root).preorder().filter(|op| op.is(affine::FOR) && (with_reductions || op.results().is_empty()));
    for op in candidates.filter(|op| op.preorder().all(is_understood)) {
        let Some(reductions) = reductions(op) else { continue };
        if !Dependences::are_carried_by(op, aliasing) {
            chosen.push((op.id, reductions));
        } else if warning.is_none() && aliasing == Aliasing::Possible {
            warning = (!Dependences::are_carried_by(op, Aliasing::OnlyWhereShown)).then(|| {
                Diagnostic::new(
                    Severity::Warning,
                    op.loc(),
                    "this loop stays sequential, because its memrefs may overlap",
                )
                .with_help("if they never do, mark arguments `llvm.noalias` or use `memref.distinct_objects`")
            });
        }
    }
    for (id, reductions) in chosen {
        let around = ir.op(id).ancestors().take_while(|op| !op.has(Trait::AffineScope));
        if around.filter(|op| op.is(affine::PARALLEL)).count() < max_nested {
            convert(&mut Rewriter::new(ir, id), id, &reductions);
        }
    }
    warning
}

/// As in MLIR, any other op with an effect keeps the loops around it.
fn is_understood(op: Op) -> bool {
    use affine::{FOR, IF, LOAD, STORE, VECTOR_LOAD, VECTOR_STORE};
    matches!(op.kind(), FOR | IF | LOAD | STORE | VECTOR_LOAD | VECTOR_STORE)
        || op.is_effect_free()
        || op.effects().is_some_and(|effects| effects.iter().all(|effect| effect.kind == EffectKind::Allocate))
}

/// `None` unless every carried value is a reduction.
fn reductions(op: Op) -> Option<Vec<Reduction>> {
    let pairs = block_of(op, 0).arguments().skip(1).zip(terminator_of(op, 0).operands());
    let found = pairs.map(|(carried, yielded)| {
        let only = carried.uses().next().filter(|_| carried.has_one_use() && yielded.has_one_use())?;
        let combiner = yielded.defining_op().filter(|&combiner| combiner == only.user)?;
        let &(_, kind) = REDUCTIONS.iter().find(|row| combiner.is(row.0))?;
        can_reduce(kind.name(), carried.ty()).then_some((combiner.id, 1 - only.index, kind))
    });
    found.collect()
}

fn convert(rewriter: &mut Rewriter, id: OpId, reductions: &[Reduction]) {
    let op = rewriter.op(id);
    let ([lower, upper], body, end) = (loop_bounds(op), block_of(op, 0).id, terminator_of(op, 0).id);
    let group = |count: usize| Attr::dense(Type::tensor(&[1], Type::I32), [Attr::i32(count as i64)]);
    let kinds: Vec<_> = reductions.iter().map(|reduction| Attr::i64(reduction.2.value())).collect();
    let state = rewriter
        .build(affine::PARALLEL)
        .group(&[lower.operands.ids(), upper.operands.ids()].concat())
        .attr(field::reductions, Attr::array(&kinds))
        .attr(field::lowerBoundsMap, lower.map.to_attr())
        .attr(field::lowerBoundsGroups, group(lower.map.results.len()))
        .attr(field::upperBoundsMap, upper.map.to_attr())
        .attr(field::upperBoundsGroups, group(upper.map.results.len()))
        .attr(field::steps, Attr::array(&[Attr::i64(affine::For(op).step())]))
        .results(op.results().types());
    let inits = affine::For(op).inits().id_list();
    let new = rewriter.create(state);
    rewriter.move_block(body, rewriter.op(new).region(0).id, None);

    // Each combiner moves behind the loop, where it adds the total to the initial value.
    let mut results = Vec::new();
    for (position, (&(combiner, added, _), init)) in reductions.iter().zip(inits).enumerate() {
        let mut state = rewriter.ir.state_of(combiner);
        state.operands = [init, rewriter.op(new).result(position).id].into_iter().collect();
        // The total may wrap although no step of the loop did.
        state.remove_attr(field::overflowFlags);
        results.push(rewriter.emit(state));
        rewriter.ir.set_operand(end, position, rewriter.op(combiner).operand(added).id);
        rewriter.erase(combiner);
    }
    (1..=reductions.len()).rev().for_each(|position| rewriter.ir.erase_argument(body, position));
    rewriter.replace(id, &results);
}
