//! What the bufferization ops become on buffers.

use super::buffers::{self, Buffers};
use super::sizes;
use crate::ir::{OpId, Result};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::prelude::*;

pub fn alloc_tensor(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let op = rewriter.op(id);
    if op.is_unused() {
        rewriter.erase(id);
        return Ok(());
    }
    let (ty, given) = (buffers.type_of(op.result(0))?, op.group(field::dynamic_sizes).ids().to_vec());
    if !ty.is_memref() {
        return Err(op.error("of an unranked tensor cannot be bufferized"));
    }
    let original = op.optional(field::copy).map(|tensor| tensor.id);
    let original = original.map(|tensor| buffers.get(rewriter, tensor)).transpose()?;
    let sizes = original.map_or(given, |original| sizes::queried(rewriter, original, ty));
    let buffer = buffers.allocate(rewriter, ty, &sizes);
    original.inspect(|&original| buffers::copy(rewriter, original, buffer));
    buffers::replace(rewriter, id, &[buffer])
}

pub fn materialize(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let destination = buffers.operand(rewriter, id, 1)?;
    let source = buffers.operand(rewriter, id, 0)?;
    buffers::copy(rewriter, source, destination);
    let count = rewriter.op(id).results().len();
    buffers::replace(rewriter, id, &[destination][..count])
}
