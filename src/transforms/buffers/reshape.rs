//! `memref-expand`: spells out a `memref.reshape` to a known rank as a `reinterpret_cast`.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{Mixed, WithMixedLists};
use crate::ir::{DYNAMIC, Ir, OpId, Type};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::{arith, memref};
use crate::spec::prelude::*;

pub fn run(ir: &mut Ir, root: OpId) {
    let ranked = ir.op(root).preorder().filter(|op| op.is(memref::RESHAPE) && op.result(0).ty().is_memref());
    ranked.map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|op| expand(&mut Rewriter::new(ir, op), op));
}

fn expand(r: &mut Rewriter, op: OpId) {
    let (source, shape, ty) = (r.op(op).operand(0).id, r.op(op).operand(1).id, r.op(op).result(0).ty());
    let (mut sizes, mut strides, mut stride) = (Vec::new(), Vec::new(), Mixed::Static(1));
    for (dim, &stated) in ty.dims().iter().enumerate().rev() {
        let size = if stated == DYNAMIC {
            let position = r.index_constant(dim as i64);
            let size = r.emit(r.build(memref::LOAD).operand(shape).group(&[position]));
            if r.ty(size).is_index() { size } else { r.apply_as(arith::INDEX_CAST, &[size], Type::INDEX) }
        } else {
            r.index_constant(stated)
        };
        sizes.insert(0, if stated == DYNAMIC { Mixed::Dynamic(size) } else { Mixed::Static(stated) });
        strides.insert(0, stride);
        stride = match stride {
            _ if dim == 0 => break,
            Mixed::Static(known) if stated != DYNAMIC => Mixed::Static(known.wrapping_mul(stated)),
            _ => {
                let factor = r.index_value(stride);
                Mixed::Dynamic(r.apply(arith::MULI, &[factor, size]))
            }
        };
    }
    let state = r.build(memref::REINTERPRET_CAST).operand(source).mixed(field::static_offsets, &[Mixed::Static(0)]);
    r.replace_with(op, state.mixed(field::static_sizes, &sizes).mixed(field::static_strides, &strides).result(ty));
}
