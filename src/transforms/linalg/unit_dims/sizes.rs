//! Tensors that matter only for their sizes, and the ops that ask for those.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::linalg::Structured;
use crate::dialects::tensor::build::BuildTensor;
use crate::dialects::tensor::canonicalize::sizes::{absorb_cast_of_empty, state_constant_sizes};
use crate::dialects::tensor::casts::cast_to;
use crate::dialects::tensor::result_sizes::{result_size, result_sizes};
use crate::ir::{OpId, Value, ValueId};
use crate::rewrite::{ConstantValue, Matched, Pattern, Rewriter};
use crate::spec::field;
use crate::spec::ops::linalg::SOFTMAX;
use crate::spec::ops::scf::FORALL;
use crate::spec::ops::tensor::*;
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[CAST], absorb_cast_of_empty),
    Pattern::on(&[EMPTY], state_constant_sizes),
    Pattern::on(&[EXTRACT_SLICE, EXPAND_SHAPE, COLLAPSE_SHAPE, CONCAT], make_empty),
    Pattern::on(&[DIM], ask_operands),
    Pattern::on(&[DIM], ask_shared_output),
];

/// What is made of empty tensors alone is empty.
fn make_empty(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let mut tensors = op.operands().filter(|operand| operand.ty().is_tensor());
    let (result, ty) =
        tensors.all(|it| it.defined_by(EMPTY).is_some()).then(|| (op.result(0).id, op.result(0).ty()))?;
    let sizes = result_sizes(rewriter, result)?;
    let empty = rewriter.empty(&sizes, ty);
    let empty = cast_to(rewriter, empty, ty);
    rewriter.replace(id, &[empty])
}

/// The input, and its dimension, that gives a dimension of a linalg op's result its size.
fn deciding_input(result: Value, dim: usize) -> Option<(ValueId, usize)> {
    let op = result.defining_op()?;
    if op.is(SOFTMAX) {
        return Some((op.operand(0).id, dim));
    }
    let op = Structured::of(op)?;
    let subscript = op.maps().get(op.inputs().len() + result.position())?.results.get(dim)?.as_dim()?;
    let (operand, dim) = op.loop_sources()?[subscript];
    Some((op.inputs().get(operand)?.id, dim))
}

fn ask_operands(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (tensor, dim) = (op.operand(0), usize::try_from(op.operand(1).constant_int()?).ok()?);
    let maker = tensor.defining_op().filter(|_| dim < tensor.ty().rank())?;
    let size: Mixed = match (deciding_input(tensor, dim), tensor.id) {
        (Some((input, dim)), _) => rewriter.size(input, dim),
        // As in MLIR, these do not tell.
        _ if maker.is(INSERT) || !matches!(maker.dialect(), "tensor" | "linalg" | "bufferization") => return None,
        (None, tensor) => result_size(rewriter, tensor, dim)?,
    };
    let size = rewriter.index_value(size);
    rewriter.replace(id, &[size])
}

/// The threads of a forall cannot change the sizes of what they share.
fn ask_shared_output(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let tensor = rewriter.op(id).operand(0);
    let body = tensor.argument_of()?;
    let outputs = body.parent_op().filter(|op| op.is(FORALL))?.group(field::outputs);
    let output = outputs.get((tensor.position() + outputs.len()).checked_sub(body.arguments().len())?)?.id;
    rewriter.modify(id, |ir| ir.set_operand(id, 0, output));
    Some(())
}
