//! Patterns that follow single elements to where they come from.

use crate::dialects::arith::fold::source_of;
use crate::ir::{Mapping, OpId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::arith;
use crate::spec::ops::tensor::*;
use crate::spec::prelude::*;

pub fn extract_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let source = source_of(op.operand(0), CAST).filter(|source| source.ty().shape().is_some())?;
    let state = rewriter.build(EXTRACT).operand(source.id).group(op.group(field::indices).ids());
    rewriter.replace_with(id, state.result(op.result(0).ty()))
}

pub fn extract_before_index_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, ty) = (source_of(op.operand(0), arith::INDEX_CAST)?, op.result(0).ty());
    source.ty().shape()?;
    let state = rewriter.build(EXTRACT).operand(source.id).group(op.group(field::indices).ids());
    let element = rewriter.emit(state.result(source.ty().element_or_self()));
    let cast = rewriter.apply_as(arith::INDEX_CAST, &[element], ty);
    rewriter.replace(id, &[cast])
}

/// Runs the body for just the element that is read. One that reads memory might find it changed by then.
pub fn generate_one(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let generate = op.operand(0).defined_by(GENERATE).filter(|generate| !generate.contains(op))?;
    let is_next = || generate.next() == Some(op) && generate.would_be_dead();
    let body = generate.body().filter(|_| generate.is_effect_free() || is_next())?;
    let indices = body.arguments().zip(op.group(field::indices)).map(|(argument, index)| (argument.id, index.id));
    let mut mapping = Mapping { values: indices.collect(), ..Mapping::default() };
    let (element, mut ops) = (body.last_op()?.operand(0).id, body.ops().map(|op| op.id).collect::<Vec<_>>());
    ops.pop();
    ops.into_iter().for_each(|op| _ = rewriter.clone_op(op, &mut mapping));
    rewriter.replace(id, &[mapping.value(element)])
}

/// A tensor that is made of scalars can be made in its final shape.
pub fn make_in_new_shape(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (maker, ty) = (op.operand(0).defining_op()?, op.result(0).ty());
    let same_count = ty.element_count()? == op.operand(0).ty().element_count()?;
    let kind = Some(maker.kind()).filter(|&kind| same_count && matches!(kind, SPLAT | FROM_ELEMENTS))?;
    rewriter.replace_with(id, rewriter.build(kind).group(maker.operands().ids()).result(ty))
}
