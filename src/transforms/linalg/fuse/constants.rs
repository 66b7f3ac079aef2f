//! Inputs whose elements are known.

use super::producers::private_producer;
use crate::dialects::arith::build::{BuildArith, materialize};
use crate::dialects::linalg::build::{Nest, replace_with_op};
use crate::dialects::linalg::{Structured, is_on_tensors};
use crate::ir::{Attr, DenseElements, Op, OpId, Type};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::ops::linalg::FILL;

fn on_tensors(op: Op<'_>) -> Option<Structured<'_>> {
    is_on_tensors(op).then_some(Structured(op))
}

fn is_number(ty: Type) -> bool {
    ty.is_integer() || ty.is_float()
}

/// The body uses the value that an input was filled with.
pub fn use_fillings(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = on_tensors(rewriter.op(id))?;
    let read = op.inputs().zip(op.body()?.arguments()).filter(|(_, element)| !element.is_unused());
    let fillings = read.filter_map(|(input, element)| {
        let value = input.defined_by(FILL)?.operand(0);
        (value.ty() == element.ty()).then_some((element.id, value.id))
    });
    let fillings = Some(fillings.collect::<Vec<_>>()).filter(|fillings| !fillings.is_empty())?;
    fillings.into_iter().for_each(|(element, value)| rewriter.replace_uses(element, value));
    Some(())
}

/// An input that is one constant everywhere goes, and the body uses that.
pub fn use_splat(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = on_tensors(rewriter.op(id))?;
    let (input, value) = op.inputs().enumerate().find_map(|(place, input)| {
        let constant = input.constant()?;
        let value = match constant.as_dense() {
            Some(dense) => dense.splat().filter(|value| value.ty().is_some_and(is_number))?,
            None => Some(constant).filter(|value| value.as_float().is_some() || value.as_big_int().is_some())?,
        };
        Some((place, value))
    })?;
    let (mut nest, body) = (Nest::of(op.0), op.body()?);
    let constant = materialize(value, body.argument(input).ty(), op.0.operand(input).loc())?;
    let (element, body) = (body.argument(input).id, body.id);
    nest.inputs.remove(input);
    nest.is_valid(rewriter.ir).then_some(())?;
    let constant = rewriter.emit(constant);
    let new = rewriter.create_with_regions(nest.state(rewriter), id);
    rewriter.replace_uses(element, constant);
    rewriter.ir.erase_argument(body, input);
    replace_with_op(rewriter, id, new)
}

/// An op that only permutes the dimensions of a constant gives a constant.
pub fn transpose(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = on_tensors(rewriter.op(id)).filter(|op| op.inputs().len() == 1 && op.inits().len() == 1)?;
    let dense = private_producer(op.0, 0).and(op.0.operand(0).constant())?.as_dense()?;
    let (body, ty, maps) = (op.body()?, op.0.result(0).ty(), op.maps());
    let only_yields =
        body.first_op().is_some_and(|first| first.next().is_none() && first.operand(0) == body.argument(0));
    let element =
        ty.element().filter(|&element| is_number(element) && (element.is_float() || element.is_signless()))?;
    let permutes = maps.iter().all(|map| map.is_permutation()) && dense.ty().element() == Some(element);
    (only_yields && permutes && ty.element_count() == Some(dense.count() as i64)).then_some(())?;

    // How far the source moves for a step along each dimension of the result.
    let stride = |place: usize| dense.ty().dims()[place + 1..].iter().product::<i64>() as usize;
    let strides = maps[1].results.iter().map(|dim| Some(stride(maps[0].result_position(dim.as_dim()?)?)));
    let (strides, size) = (strides.collect::<Option<Vec<_>>>()?, DenseElements::element_size(element));
    let source_of = |mut rest: usize| {
        let steps = ty.dims().iter().zip(&strides).rev();
        steps.fold(0, |position, (&extent, stride)| {
            let step = rest % extent as usize;
            rest /= extent as usize;
            position + step * stride
        })
    };
    let bytes = |position| &dense.data()[source_of(position) * size..][..size];
    let count = if dense.is_splat() { dense.count().min(1) } else { dense.count() };
    let data: Vec<u8> = (0..count).flat_map(bytes).copied().collect();
    let constant = rewriter.arith_constant(Attr::dense_from_bytes(ty, &data));
    rewriter.replace(id, &[constant])
}
