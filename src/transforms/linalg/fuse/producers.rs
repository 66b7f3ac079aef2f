//! Fusing a `linalg.generic` into the one that reads its result.

use crate::dialects::affine::{Applied, emit_apply};
use crate::dialects::linalg::build::{Access, Nest, copy_body, index, indices};
use crate::dialects::linalg::{Structured, is_on_tensors};
use crate::ir::{AffineMap, Mapping, Op, OpId, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::linalg::GENERIC;
use crate::spec::prelude::*;

/// The operands and inner ops of a fused op. Each fusion copies them, so an unbounded chain would take quadratic time.
const MOST_FUSED: usize = 512;

/// The op that makes an operand, if all its results together have no other use.
pub fn private_producer(op: Op<'_>, operand: usize) -> Option<Op<'_>> {
    op.operand(operand).defining_op().filter(|producer| *producer != op && producer.users().nth(1).is_none())
}

/// Whether a body gives the same values when it runs later, and more or less often.
fn can_sink(producer: Op, consumer: Op) -> bool {
    let onwards = std::iter::successors(Some(producer), |op| op.next());
    producer.is_effect_free()
        || producer.block() == consumer.block() && onwards.take_while(|op| op.would_be_dead()).any(|op| op == consumer)
}

struct Fusion {
    producer: OpId,
    /// Which input of the consumer is which result of the producer.
    input: usize,
    result: usize,
    /// From the consumer's loops to the producer's.
    loops: AffineMap<'static>,
    /// The producer's inits that the fused op has too.
    kept: Vec<usize>,
    nest: Nest,
}

fn plan(consumer: Op, input: usize) -> Option<Fusion> {
    let producer = private_producer(consumer, input).filter(|op| op.is(GENERIC) && is_on_tensors(*op))?;
    let size = |op: Op| op.operands().len() + op.children().take(MOST_FUSED).count();
    (size(producer) + size(consumer) <= MOST_FUSED).then_some(())?;
    let (inner, mut nest, result) = (Nest::of(producer), Nest::of(consumer), consumer.operand(input).position());
    let written = Some(inner.inits[result].map).filter(|map| map.is_permutation())?;
    (inner.is_parallel() && can_sink(producer, consumer)).then_some(())?;
    let (inverse, read) = (written.inverse_permutation()?, nest.inputs[input].map);
    let moved = |access: &Access| Access { map: access.map.compose(inverse).compose(read), ..*access };

    // An init stays if the body reads it, or if nothing else gives some loop its size.
    let mut others = nest.clone();
    others.inputs.remove(input);
    let mut kept: Vec<usize> = (0..inner.inits.len()).collect();
    for init in (0..inner.inits.len()).filter(|init| !Structured(producer).reads(inner.inputs.len() + init)) {
        let rest = kept.iter().filter(|&&other| other != init).map(|&other| inner.inits[other]);
        let maps: Vec<_> = others.accesses().chain(inner.inputs.iter().copied()).chain(rest).map(|it| it.map).collect();
        let dims = maps.iter().map(|map| map.dims).max().unwrap_or(nest.loops.len().max(inner.loops.len()));
        if (0..dims).all(|dim| maps.iter().any(|map| map.result_position(dim).is_some())) {
            kept.retain(|&other| other != init);
        }
    }
    nest.inputs.splice(input..=input, inner.inputs.iter().map(moved));
    (nest.is_parallel() || nest.is_valid(consumer.ir)).then_some(())?;
    nest.inits.splice(..0, kept.iter().map(|&init| moved(&inner.inits[init])));

    // An element that the fused op visits twice would be read after it was overwritten.
    let is_read_once = |(&init, &access): (&usize, &Access)| {
        !Structured(producer).reads(inner.inputs.len() + init)
            || nest.repeats(consumer.ir, access).iter().all(|&size| size == 1)
    };
    let is_sound = nest.is_valid(consumer.ir) && kept.iter().zip(&nest.inits).all(is_read_once);
    is_sound.then(|| Fusion { producer: producer.id, input, result, loops: inverse.compose(read), kept, nest })
}

pub fn fuse(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|&op| is_on_tensors(op))?;
    let fusion = (0..Structured(op).inputs().len()).find_map(|input| plan(op, input))?;
    let new = fusion.nest.create(rewriter, |rewriter, elements| fusion.body(rewriter, id, elements));
    rewriter.replace(id, &rewriter.op(new).results().id_list()[fusion.kept.len()..])
}

impl Fusion {
    fn body(&self, rewriter: &mut Rewriter, consumer: OpId, elements: &[ValueId]) -> Vec<ValueId> {
        let producer = rewriter.op(self.producer);
        let [first, second] = [producer, rewriter.op(consumer)].map(|op| op.body().expect("a generic has a body").id);
        let (inputs, inits) = elements.split_at(self.nest.inputs.len());
        let (own, positions) = (self.input..self.input + Structured(producer).inputs().len(), indices(producer));
        // The arguments for the inits that were dropped are unused, and stand for themselves.
        let mut arguments = rewriter.ir.block(first).arguments().id_list();
        arguments[..own.len()].copy_from_slice(&inputs[own.clone()]);
        self.kept.iter().zip(inits).for_each(|(&init, &element)| arguments[own.len() + init] = element);

        let mut mapping = Mapping::default();
        let count = if positions.is_empty() { 0 } else { self.nest.loops.len() };
        let counters: Vec<_> = (0..count).map(|dim| index(rewriter, dim)).collect();
        for (op, dim) in positions {
            let applied =
                Applied { results: vec![self.loops.results[dim]], dims: counters.clone(), symbols: Vec::new() };
            mapping.values.insert(rewriter.op(op).result(0).id, emit_apply(rewriter, &applied));
        }
        let made = copy_body(rewriter, first, &arguments, mapping);
        let arguments = [&inputs[..own.start], &[made[self.result]], &inputs[own.end..], &inits[self.kept.len()..]];
        let yielded = copy_body(rewriter, second, &arguments.concat(), Mapping::default());
        self.kept.iter().map(|&init| made[init]).chain(yielded).collect()
    }
}
