//! Verifiers of the bufferization ops, and of the dialect's attributes on other ops.

use crate::dialects::memref::verify::{dynamic_sizes, require};
use crate::ir::{AttrKind, NamedAttr, Op, Result};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, Trait, field};
use crate::verify::compatible_shape;

fn expect(op: Op, holds: bool, message: &str) -> Result {
    if holds { Ok(()) } else { Err(op.plain_error(message)) }
}

pub fn alloc_tensor(op: Op) -> Result {
    let Some(copy) = op.optional(field::copy) else { return dynamic_sizes(op, field::dynamic_sizes) };
    expect(op, op.group(field::dynamic_sizes).is_empty(), "dynamic sizes not needed when copying a tensor")?;
    expect(op, copy.ty() == op.result(0).ty(), "expected that `copy` and return type match")
}

pub fn same_contents(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    expect(op, source.shape() == result.shape(), "shapes do not match")
        .and_then(|()| expect(op, source.element() == result.element(), "element types do not match"))
        .map_err(|error| error.then(op.error("failed to verify that specified tensor and buffer types match")))
}

pub fn materialize_in_destination(op: Op) -> Result {
    let (source, dest) = (op.operand(0).ty(), op.operand(1).ty());
    let is_buffer = dest.is_memref() || dest.is_unranked_memref();
    require(op, is_buffer || dest.is_tensor(), "'dest' must be a tensor or a memref")?;
    if is_buffer {
        require(op, op.results().is_empty(), "memref 'dest' implies zero results")?;
    } else {
        require(op, !op.results().is_empty(), "tensor 'dest' implies exactly one tensor result")?;
        require(op, op.result(0).ty() == dest, "result and 'dest' types must match")?;
        require(op, !op.flag(field::restrict), "'restrict' is valid only for memref destinations")?;
    }
    let message = "'writable' must be specified if and only if the destination is of memref type";
    require(op, op.flag(field::writable) == is_buffer, message)?;
    let incompatible = "source/destination shapes are incompatible";
    require(op, source.shape().is_some() == dest.shape().is_some(), incompatible)?;
    require(op, source.dims().len() == dest.dims().len(), "rank mismatch between source and destination shape")?;
    require(op, compatible_shape(source, dest), incompatible)
}

pub fn dealloc(op: Op) -> Result {
    let [memrefs, conditions, retained] =
        [field::memrefs, field::conditions, field::retained].map(|group| op.group(group).len());
    require(op, memrefs == conditions, "must have the same number of conditions as memrefs to deallocate")?;
    let message = "must have the same number of updated conditions (results) as retained operands";
    require(op, retained == op.results().len(), message)
}

pub fn on_op(op: Op, attr: NamedAttr) -> Result {
    let name = attr.name.as_str();
    let unknown = format!("attribute '\"{name}\"' not supported as an op attribute by the bufferization dialect");
    expect(op, name == "bufferization.manual_deallocation", &unknown)?;
    let effects = op.effects().unwrap_or_default();
    let owns = effects.iter().any(|effect| matches!(effect.kind, EffectKind::Allocate | EffectKind::Free));
    require(
        op,
        owns,
        &format!("attribute '{name}' can be used only on ops that have an allocation and/or free side effect"),
    )
}

pub fn on_argument(op: Op, _position: usize, attr: NamedAttr) -> Result {
    let (name, value) = (attr.name.as_str(), attr.value);
    let is_a = |holds, kind: &str| expect(op, holds, &format!("'{name}' is expected to be a {kind} attribute"));
    match name {
        "bufferization.writable" => {
            is_a(value.as_bool().is_some(), "boolean")?;
            let is_external = op.has(Trait::Function) && op.body().is_none();
            expect(op, !is_external, &format!("'{name}' is invalid on external functions"))
        }
        "bufferization.access" => {
            is_a(value.as_str().is_some(), "string")?;
            let is_known = matches!(value.as_str(), Some("none" | "read" | "write" | "read-write"));
            expect(op, is_known, &format!("invalid value for '{name}'"))
        }
        "bufferization.buffer_layout" => {
            is_a(value.as_affine_map().is_some() || matches!(value.kind(), AttrKind::Strided { .. }), "memref layout")
        }
        _ => Err(op.plain_error(format!(
            "attribute '{name}' not supported as a region arg attribute by the bufferization dialect"
        ))),
    }
}
