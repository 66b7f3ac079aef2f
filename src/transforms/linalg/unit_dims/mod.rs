//! `linalg-fold-unit-extent-dims`: one walk drops the dimensions, and patterns then tidy the reshapes that it made.

mod dropping;
mod sizes;
mod slices;

use crate::dialects::linalg::build::{Access, Nest, copy_body, replace_with_op};
use crate::dialects::linalg::{self, Structured, is_on_tensors};
use crate::dialects::tensor::build::BuildTensor;
use crate::dialects::tensor::canonicalize as of_tensors;
use crate::ir::{DYNAMIC, Ir, MlirFault, OpId, Place, Result};
use crate::rewrite::{Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::ops::linalg::GENERIC;
use crate::spec::ops::tensor::*;

/// With `by_slices`, dimensions are dropped and added by slices in place of reshapes.
pub fn run(ir: &mut Ir, root: OpId, by_slices: bool) -> Result {
    let ops = ir.op(root).postorder().filter(|op| op.id != root && matches!(op.kind(), GENERIC | PAD));
    for (id, kind) in ops.map(|op| (op.id, op.kind())).collect::<Vec<_>>() {
        let drop_dims = if kind == PAD { dropping::of_pad } else { dropping::of_generic };
        drop_dims(&mut Rewriter::new(ir, id), id, by_slices);
    }
    let mut patterns = Patterns::default().with(&[Pattern::on(&[GENERIC], read_inits_as_inputs)]);
    if !by_slices {
        patterns = patterns.with(slices::PATTERNS).with_rows_for(of_tensors::PATTERNS, &[COLLAPSE_SHAPE, EXPAND_SHAPE]);
    }
    patterns = patterns.with(linalg::canonicalize::OF_FILLS).with(sizes::PATTERNS);
    Greedy::default().run(ir, root, &mut patterns).map(|_| ())
}

/// Once no reduction is left, an init that the body reads is an input like any other.
fn read_inits_as_inputs(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|&op| is_on_tensors(op))?;
    let mut nest = Some(Nest::of(op)).filter(Nest::is_parallel)?;
    let (inputs, body, attributes) = (nest.inputs.len(), op.body()?.id, op.discardable_attrs());
    let runs_once = |&size: &i64| size == 1 || size == DYNAMIC && op.ir.settings.keeps(MlirFault::LoopBounds);
    let is_set_once = |init: Access| nest.covers(op.ir, init) && nest.repeats(op.ir, init).iter().all(runs_once);
    let read =
        (0..nest.inits.len()).filter(|&init| Structured(op).reads(inputs + init) && is_set_once(nest.inits[init]));
    let read = Some(read.collect::<Vec<_>>()).filter(|read| !read.is_empty())?;
    for &init in &read {
        let tensor = rewriter.value(nest.inits[init].value);
        let place = tensor.defining_op().map_or(Place::Start(tensor.block()?.id), |op| Place::After(op.id));
        let tensor = tensor.id;
        nest.inputs.push(nest.inits[init]);
        nest.inits[init].value = rewriter.at(place, |rewriter| rewriter.empty_like(tensor));
    }
    let new = nest.create(rewriter, |rewriter, elements| {
        let mut arguments = [&elements[..inputs], &elements[nest.inputs.len()..]].concat();
        read.iter().zip(&elements[inputs..]).for_each(|(&init, &element)| arguments[inputs + init] = element);
        copy_body(rewriter, body, &arguments, Default::default())
    });
    rewriter.ir.set_discardable_attrs(new, attributes);
    replace_with_op(rewriter, id, new)
}
