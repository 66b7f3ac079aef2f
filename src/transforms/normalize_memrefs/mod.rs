//! `normalize-memrefs`: gives memrefs the identity layout, and applies their old layouts to the subscripts instead.

mod access;
mod choice;
mod shape;

use rustc_hash::FxHashMap;

use crate::dialects::affine::{Applied, emit_apply};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::function::{set_types, types_of};
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::common::strided::row_major_strides;
use crate::dialects::memref::Slice;
use crate::ir::{Ir, OpId, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::memref;
use crate::spec::prelude::*;
use choice::{Holder, choose};
use shape::Normalized;

pub fn run(ir: &mut Ir, root: OpId) {
    let mut normalized = FxHashMap::default();
    let mut signatures = FxHashMap::<OpId, [Vec<Type>; 2]>::default();
    for (holder, old, changes) in choose(ir.op(root), &mut normalized) {
        let Some(new) = &normalized[&old] else { continue };
        if let Holder::Value(value) = holder {
            spell_last_indices(ir, value);
        }
        let (function, side, position) = match holder {
            _ if !changes => continue,
            Holder::Input(function, position) => (function, 0, position),
            Holder::Result(function, position) => (function, 1, position),
            Holder::Value(value) => {
                normalize(ir, value, new);
                continue;
            }
        };

        signatures.entry(function).or_insert_with(|| types_of(ir.op(function)))[side][position] = new.ty;
    }
    for (function, [inputs, results]) in signatures {
        set_types(ir, function, &inputs, &results);
    }
}

fn normalize(ir: &mut Ir, value: ValueId, new: &Normalized) {
    let mut uses: Vec<_> = ir.value(value).uses().map(|operand| (operand.user.id, operand.index)).collect();
    // New subscripts move the operands behind them.
    uses.sort_by_key(|&(_, index)| std::cmp::Reverse(index));
    uses.into_iter().for_each(|(user, index)| access::remap(ir, user, index, new.layout));
    match ir.value(value).defining_op().map(|op| (op.id, op.kind())) {
        Some((op, memref::ALLOC | memref::ALLOCA)) => resize(&mut Rewriter::new(ir, op), op, new),
        Some((op, memref::REINTERPRET_CAST)) => recast(&mut Rewriter::new(ir, op), op, new),
        _ => ir.set_type(value, new.ty),
    }
}

fn resize(rewriter: &mut Rewriter, id: OpId, new: &Normalized) {
    let op = rewriter.op(id);
    let state = rewriter.build(op.kind()).attr(field::alignment, op.attr(field::alignment)).result(new.ty);
    let old = mixed::merge(op.result(0).ty().dims(), op.group(field::dynamicSizes));
    let needed = old.into_iter().filter(|_| !new.dynamic_sizes.is_empty());
    let dims: Vec<_> = needed.map(|size| rewriter.index_value(size)).collect();
    let size = |&size| emit_apply(rewriter, &Applied { results: vec![size], dims: dims.clone(), symbols: Vec::new() });
    let sizes: Vec<_> = new.dynamic_sizes.iter().map(size).collect();
    rewriter.replace_with(id, state.group(&sizes));
}

/// MLIR leaves these constants unused before a cast, even one that then keeps its layout.
fn spell_last_indices(ir: &mut Ir, value: ValueId) {
    let Some(cast) = ir.value(value).defined_by(memref::REINTERPRET_CAST).map(|op| op.id) else { return };
    let rewriter = &mut Rewriter::new(ir, cast);
    rewriter.ty(value).dims().iter().for_each(|size| _ = rewriter.index_constant(size - 1));
}

/// The result is strided, so its shape is static.
fn recast(rewriter: &mut Rewriter, id: OpId, new: &Normalized) {
    let source = rewriter.op(id).operand(0).id;
    let numbers = |list: &[i64]| list.iter().copied().map(Mixed::Static).collect();
    let (sizes, strides) = (numbers(new.ty.dims()), numbers(&row_major_strides(new.ty.dims())));
    let whole = Slice { offsets: numbers(&[0]), sizes, strides };
    rewriter.replace_with(id, whole.add_to(rewriter.build(memref::REINTERPRET_CAST).operand(source)).result(new.ty));
}
