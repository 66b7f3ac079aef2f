//! `expand-realloc`: a buffer that grows is allocated anew and copied, and any other is viewed at its new size.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::slice::Slice;
use crate::dialects::scf::control::if_else;
use crate::ir::{Attr, DYNAMIC, Ir, OpId, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::field;
use crate::spec::ops::memref;
use crate::spec::prelude::*;

pub fn run(ir: &mut Ir, root: OpId, frees: bool) {
    for id in ir.op(root).preorder().filter(|op| op.is(memref::REALLOC)).map(|op| op.id).collect::<Vec<_>>() {
        expand(&mut Rewriter::new(ir, id), id, frees);
    }
}

fn prefix(length: Mixed) -> Slice {
    Slice { offsets: vec![0.into()], sizes: vec![length], strides: vec![1.into()] }
}

fn expand(rewriter: &mut Rewriter, id: OpId, frees: bool) -> Matched {
    let op = rewriter.op(id);
    let (source, ty, alignment) = (op.operand(0).id, op.result(0).ty(), op.attr(field::alignment));
    let requested = op.optional(field::dynamicResultSize).map(|size| size.id);
    let new_length = requested.map_or(ty.dims()[0].into(), Mixed::from);
    let old_length: Mixed = match rewriter.ty(source).dims()[0] {
        DYNAMIC => {
            let first = rewriter.index_constant(0);
            rewriter.apply_as(memref::DIM, &[source, first], Type::INDEX).into()
        }
        length => length.into(),
    };
    let [old, new] = [old_length, new_length].map(|length| rewriter.index_value(length));
    let grows = rewriter.cmpi(CmpIPredicate::Ult, old, new);
    let grow = |rewriter: &mut Rewriter| {
        let state = rewriter.build(memref::ALLOC).optional(requested).group(&[]).attr(field::alignment, alignment);
        let buffer = rewriter.emit(state.result(ty));
        let start = ty.with_shape_and_layout(&[old_length.stored()], Some(Attr::strided(0, &[1])));
        let start =
            rewriter.emit(prefix(old_length).add_to(rewriter.build(memref::SUBVIEW).operand(buffer)).result(start));
        rewriter.create(rewriter.build(memref::COPY).operands(&[source, start]));
        if frees {
            rewriter.create(rewriter.build(memref::DEALLOC).operand(source));
        }
        Some(buffer)
    };
    let shrink = |rewriter: &mut Rewriter| {
        let state = rewriter.build(memref::REINTERPRET_CAST).operand(source);
        Some(rewriter.emit(prefix(new_length).add_to(state).result(ty)))
    };
    let result = if_else(rewriter, Some(grows), Some(ty), grow, shrink)?;
    rewriter.replace(id, &[result])
}
