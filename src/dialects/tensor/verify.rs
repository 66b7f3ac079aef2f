//! Verifiers of the ops that make tensors, read their elements and cast them.

use super::shapes::{self, common_size, encoding, reshaped};
use crate::dialects::common::cast::expect_compatible;
use crate::dialects::common::mixed::dynamic_count;
use crate::dialects::memref::verify::{dynamic_sizes, require};
use crate::ir::{DYNAMIC, Op, Result, Type};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::verify::compatible_shape;

pub fn given_sizes(op: Op) -> Result {
    dynamic_sizes(op, field::dynamicSizes)
}

pub fn operands_fill_result(op: Op) -> bool {
    let ty = op.result(0).ty();
    ty.element_count() == Some(op.operands().len() as i64)
        && op.operands().types().all(|operand| operand == ty.element_or_self())
}

pub fn generate(op: Op) -> Result {
    dynamic_sizes(op, field::dynamicExtents)
}

fn yields_element(op: Op) -> bool {
    let yielded = op.body().and_then(|body| body.last_op()?.operands().first());
    yielded.is_some_and(|value| value.ty() == op.result(0).ty().element_or_self())
}

pub fn generate_body(op: Op) -> Result {
    let indices = op.region(0).arguments();
    if !indices.types().all(Type::is_index) {
        return Err(op.plain_error("all body arguments must be index"));
    }
    if indices.len() != op.result(0).ty().rank() {
        return Err(op.plain_error("must have one body argument per input dimension"));
    }
    require(op, yields_element(op), "body must be terminated with a `yield` operation of the tensor element type")
}

pub fn concat(op: Op) -> Result {
    let (inputs, result) = (op.operands().type_list(), op.result(0).ty());
    require(op, !inputs.is_empty(), "requires at least one input")?;
    let same_rank = inputs.iter().all(|input| input.rank() == result.rank());
    require(op, same_rank, "rank of concatenated inputs must match result rank")?;
    let same_element = inputs.iter().all(|input| input.element() == result.element());
    require(op, same_element, "inputs and result element type must match")?;
    let along = op.int(field::dim).unwrap_or(0) as usize;
    require(op, along < result.rank(), "concatenation dim must be less than the tensor rank")?;
    let shape = shapes::concatenated(&inputs, along).map_err(|dim| {
        op.error(format_args!("static concatenation size mismatch along non-concatenated dimension {dim}"))
    })?;
    if shape.iter().zip(result.dims()).all(|(&inferred, &stated)| common_size(inferred, stated).is_some()) {
        return Ok(());
    }
    let inferred = Type::tensor(&shape, result.element_or_self());
    Err(op.error(format_args!("result type '{result}'does not match inferred shape '{inferred}' static sizes")))
}

pub fn pad(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    let (low, high) = (op.ints(field::static_low), op.ints(field::static_high));
    if low.len() != source.rank() || high.len() != source.rank() {
        let types = format!("sourceType '{source}', specified resultType is '{result}'");
        return Err(op.plain_error(format!("failed to infer expectedType from {types}")));
    }
    let shape = shapes::padded(source.dims(), low, high);
    let is_stated = |(&inferred, &stated): (&i64, &i64)| inferred == stated || inferred == DYNAMIC;
    if shape.len() != result.rank() || !shape.iter().zip(result.dims()).all(is_stated) {
        let inferred = Type::tensor(&shape, source.element_or_self());
        return Err(op.plain_error(format!("specified type '{result}' does not match the inferred type '{inferred}'")));
    }
    let complete =
        [(field::low, low), (field::high, high)].map(|(group, list)| op.group(group).len() == dynamic_count(list));
    require(op, complete == [true; 2], "expected one operand for each dynamic amount of padding")
}

pub fn pad_body(op: Op) -> Result {
    let (indices, rank) = (op.region(0).arguments(), op.result(0).ty().rank());
    if indices.len() != rank {
        return Err(op.plain_error(format!("expected the block to have {rank} arguments")));
    }
    if let Some(position) = indices.types().position(|ty| !ty.is_index()) {
        return Err(op.error(format_args!("expected block argument {} to be an index", position + 1)));
    }
    require(op, yields_element(op), "expected yield type to match shape element type")
}

pub fn extract(op: Op) -> Result {
    let complete = op.group(field::indices).len() == op.operand(0).ty().rank();
    require(op, complete, "incorrect number of indices for extract_element")
}

pub fn insert(op: Op) -> Result {
    require(op, op.group(field::indices).len() == op.operand(1).ty().rank(), "incorrect number of indices")
}

/// The dimensions of the operand `whole` that the coordinates address.
fn addressed_dims(op: Op, attr: FieldName, whole: FieldName) -> Result {
    let (dims, rank) = (op.ints(attr), op.type_of(whole).rank() as i64);
    let check = |holds, rest: &str| require(op, holds, &format!("{attr} {rest}"));
    check(!dims.is_empty(), "must be non-empty")?;
    check(dims.len() as i64 <= rank, &format!("overflow {whole} rank"))?;
    let coordinates = op.type_of(field::indices).dims().last();
    check(coordinates == Some(&(dims.len() as i64)), "length must match the size of last dimension of indices")?;
    for &dim in dims {
        check(dim >= 0, "value must be non-negative")?;
        check(dim < rank, &format!("value must be smaller than {whole} rank"))?;
    }
    check(dims.is_sorted_by(|before, after| before < after), "values must be strictly increasing")
}

/// The value `parts` holds one slice of the operand `whole` for each coordinate.
fn addressed_parts(op: Op, attr: FieldName, whole: FieldName, parts: FieldName) -> Result {
    let (whole, found, indices) = (op.type_of(whole), op.type_of(parts), op.type_of(field::indices).dims());
    let [full, reduced] = [Some(1), None].map(|addressed| {
        let sizes = whole.dims().iter().zip(0..);
        let slice = sizes.filter_map(|(&size, dim)| if op.ints(attr).contains(&dim) { addressed } else { Some(size) });
        reshaped(whole, &indices[..indices.len() - 1].iter().copied().chain(slice).collect::<Vec<_>>())
    });
    if found == full || found == reduced {
        return Ok(());
    }
    Err(op.error(format_args!(
        "{parts} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{found}')"
    )))
}

pub fn gather(op: Op) -> Result {
    addressed_dims(op, field::gather_dims, field::source)?;
    addressed_parts(op, field::gather_dims, field::source, field::result)
}

pub fn scatter(op: Op) -> Result {
    addressed_dims(op, field::scatter_dims, field::dest)?;
    require(op, op.flag(field::unique), "requires 'unique' attribute to be set")?;
    addressed_parts(op, field::scatter_dims, field::dest, field::source)
}

pub fn bitcast(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    let same_width = source.element_or_self().width() == result.element_or_self().width();
    expect_compatible(op, same_width && compatible_shape(source, result))
}

pub fn can_cast(source: Type, result: Type) -> bool {
    source.element() == result.element() && compatible_shape(source, result)
}

/// Whether `precise` is `vague`, perhaps with more of its sizes stated. Both must be ranked tensors.
pub fn refines(precise: Type, vague: Type) -> bool {
    let mut sizes = precise.dims().iter().zip(vague.dims());
    [precise, vague].into_iter().all(shapes::is_ranked_tensor)
        && can_cast(precise, vague)
        && encoding(precise) == encoding(vague)
        && sizes.all(|(&precise, &vague)| precise != DYNAMIC || vague == DYNAMIC)
}

pub fn cast(op: Op) -> Result {
    expect_compatible(op, can_cast(op.operand(0).ty(), op.result(0).ty()))
}

pub fn reshape(op: Op) -> Result {
    let (source, result, length) = (op.operand(0).ty(), op.result(0).ty(), op.operand(1).ty().dims()[0]);
    let same_element = source.element() == result.element();
    require(op, same_element, "element types of source and destination tensor types should be the same")?;
    let Some(shape) = result.shape() else { return Ok(()) };
    if source.has_static_shape() && result.has_static_shape() {
        let same_count = source.element_count() == result.element_count();
        require(op, same_count, "source and destination tensor should have the same number of elements")?;
    }
    let message = "cannot use shape operand with dynamic length to reshape to statically-ranked tensor type";
    require(op, length != DYNAMIC, message)?;
    require(op, length == shape.len() as i64, "length of shape operand differs from the result's tensor rank")
}
