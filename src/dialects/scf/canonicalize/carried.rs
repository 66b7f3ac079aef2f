//! Simplifies the values that pass along the edges of any structured op. An *input* is a region argument or a result
//! that edges pass values to.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{drop_results, forward};
use crate::dialects::scf::flow::edges;
use crate::ir::{Ir, Op, OpId, ValueId};
use crate::rewrite::{Matched, Rewriter};

/// An op and the index of one of its operands.
type Operand = (OpId, usize);

struct Inputs {
    /// Those of one block or op stand in their own order.
    values: Vec<ValueId>,
    sources: FxHashMap<ValueId, SmallVec<[Operand; 2]>>,
}

impl Inputs {
    fn of(op: Op) -> Inputs {
        let mut inputs = Inputs { values: Vec::new(), sources: FxHashMap::default() };
        for edge in edges(op) {
            for (&input, index) in edge.inputs.ids().iter().zip(edge.first_operand..) {
                let sources = inputs.sources.entry(input).or_default();
                inputs.values.extend(sources.is_empty().then_some(input));
                sources.push((edge.from.id, index));
            }
        }
        inputs
    }

    fn passed_to<'a>(&'a self, ir: &'a Ir, input: ValueId) -> impl Iterator<Item = ValueId> + 'a {
        self.sources[&input].iter().map(|&(op, index)| ir.op(op).operand(index).id)
    }

    /// The one value, itself no input, that reaches an input by any route.
    fn only_origin(&self, ir: &Ir, input: ValueId) -> Option<ValueId> {
        let (mut pending, mut seen, mut origin) = (vec![input], FxHashSet::default(), None);
        while let Some(input) = pending.pop() {
            for value in self.passed_to(ir, input) {
                if self.sources.contains_key(&value) {
                    pending.extend(seen.insert(value).then_some(value));
                } else if *origin.get_or_insert(value) != value {
                    return None;
                }
            }
        }
        origin
    }
}

pub fn forward_only_source(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (inputs, mut changed) = (Inputs::of(rewriter.op(op)), false);
    for &input in &inputs.values {
        let Some(origin) = inputs.only_origin(rewriter.ir, input).map(|origin| rewriter.value(origin)) else {
            continue;
        };
        let is_outside = origin.block().and_then(|block| block.parent_op()).is_none_or(|parent| parent.id != op);
        let is_beside = origin.argument_of().is_some_and(|block| rewriter.value(input).argument_of() == Some(block));
        let origin = origin.id;
        changed |= (is_outside || is_beside) && forward(rewriter, input, |_| origin);
    }
    changed.then_some(())
}

/// Of the inputs of one block or op that get the same values along every edge, only the first stays in use.
pub fn merge_duplicates(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (inputs, mut first, mut changed) = (Inputs::of(rewriter.op(op)), FxHashMap::default(), false);
    for &input in &inputs.values {
        let owner = rewriter.value(input).argument_of().map(|block| block.id);
        let passed: SmallVec<[ValueId; 2]> = inputs.passed_to(rewriter.ir, input).collect();
        let earlier = *first.entry((owner, passed)).or_insert(input);
        changed |= earlier != input && forward(rewriter, input, |_| earlier);
    }
    changed.then_some(())
}

/// Inputs that share an operand can only go together.
pub fn drop_unused(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let Inputs { mut values, sources } = Inputs::of(rewriter.op(op));
    let used = values.iter().filter(|&&input| !rewriter.value(input).is_unused());
    let needed: FxHashSet<Operand> = used.flat_map(|input| sources[input].iter().copied()).collect();
    values.retain(|input| !sources[input].iter().any(|operand| needed.contains(operand)));
    let mut operands: Vec<Operand> = values.iter().flat_map(|input| sources[input].iter().copied()).collect();
    operands.sort_unstable();
    for of_one_op in operands.chunk_by(|a, b| a.0 == b.0) {
        let user = of_one_op[0].0;
        let is_kept = |&(_, index): &(&ValueId, usize)| of_one_op.binary_search(&(user, index)).is_err();
        let kept: Vec<ValueId> =
            rewriter.op(user).operands().ids().iter().zip(0..).filter(is_kept).map(|(&value, _)| value).collect();
        rewriter.modify(user, |ir| ir.set_operands(user, &kept));
    }
    let mut results = FxHashSet::default();
    for &input in &values {
        match rewriter.value(input).argument_of().map(|block| block.id) {
            Some(block) => rewriter.modify(op, |ir| ir.erase_argument(block, ir.value(input).position())),
            None => _ = results.insert(input),
        }
    }
    if !results.is_empty() {
        drop_results(rewriter, op, |result| results.contains(&result));
    }
    (!values.is_empty()).then_some(())
}
