//! `convert-tensor-to-linalg` and `convert-elementwise-to-linalg`.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::linalg::build::{Access, Nest, fill, replace_with_op};
use crate::dialects::memref::Slice;
use crate::dialects::tensor::build::{BuildTensor, folded_amounts, leading_window};
use crate::dialects::tensor::shapes::is_ranked_tensor;
use crate::ir::{AffineMap, DYNAMIC, Ir, Mapping, Op, OpId, Result, Type, ValueId};
use crate::rewrite::{Conversion, Legality, Matched, Pattern, Patterns, Rewriter};
use crate::spec::Trait;
use crate::spec::cases::LoopKind;
use crate::spec::ops::{arith, tensor};
use crate::spec::prelude::*;

/// A pad becomes an insertion into a tensor that holds the padding everywhere.
pub fn pads(ir: &mut Ir, root: OpId) -> Result {
    let legality = |op: Op| match op.dialect() {
        _ if op.is(tensor::PAD) => Legality::Illegal,
        "arith" | "linalg" | "tensor" => Legality::Legal,
        _ => Legality::Unknown,
    };
    let patterns = Patterns::default().with(&[Pattern::on(&[tensor::PAD], lower_pad)]);
    Conversion::new(&(), legality).with_rewrites(patterns).run(ir, root)
}

fn lower_pad(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, ty, [low, high], body) = (op.operand(0).id, op.result(0).ty(), folded_amounts(op), op.region(0).id);
    // Negative padding has no window to insert into.
    low.iter().chain(&high).all(|amount| amount.value().is_some() || amount.stored() >= 0).then_some(())?;
    let size = |dim: usize| {
        let size = rewriter.size(source, dim);
        [low[dim], high[dim]].into_iter().fold(rewriter.index_value(size), |sum, amount| {
            let amount = rewriter.index_value(amount);
            rewriter.emit_folded(rewriter.build(arith::ADDI).operands(&[sum, amount]))
        })
    };
    let sizes: Vec<_> = (0..ty.rank()).filter(|&dim| ty.dims()[dim] == DYNAMIC).map(size).collect();
    let empty = rewriter.emit(rewriter.build(tensor::EMPTY).group(&sizes).result(ty));
    let padding = match rewriter.padding_of(id) {
        Some(value) => fill(rewriter, value, empty)?,
        None => {
            let generate = rewriter.create(rewriter.build(tensor::GENERATE).group(&sizes).result(ty));
            rewriter.clone_region(body, rewriter.op(generate).region(0).id, None, &mut Mapping::default());
            rewriter.op(generate).result(0).id
        }
    };
    let window = Some(Slice { offsets: low, ..leading_window(rewriter.sizes(source)) }).filter(|it| it.fits(ty))?;
    rewriter
        .replace_with(id, window.add_to(rewriter.build(tensor::INSERT_SLICE).operands(&[source, padding])).result(ty))
}

fn maps_over_tensors(op: Op) -> bool {
    op.has(Trait::Elementwise)
        && op.region_ids().is_empty()
        && op.operands().types().any(is_ranked_tensor)
        && op.operands().types().all(|ty| is_ranked_tensor(ty) || !ty.is_shaped())
        && op.results().types().all(is_ranked_tensor)
}

/// An elementwise op on ranked tensors becomes a `linalg.generic` around its scalar form.
pub fn elementwise(ir: &mut Ir, root: OpId) -> Result {
    let legality = |op: Op| if maps_over_tensors(op) { Legality::Illegal } else { Legality::Legal };
    let patterns = Patterns::default().with(&[Pattern::when(|def| def.has(Trait::Elementwise), lower_elementwise)]);
    Conversion::new(&(), legality).with_rewrites(patterns).run(ir, root)
}

fn lower_elementwise(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (operands, types) = (op.operands().id_list(), op.results().type_list());
    let model = op.operands().find(|operand| operand.ty().is_tensor())?;
    let (model, rank) = (model.id, model.ty().rank());
    let init = |&ty: &Type| {
        operands.iter().copied().find(|&operand| rewriter.ty(operand) == ty).unwrap_or_else(|| {
            let size = |(dim, &size): (usize, &i64)| match size {
                DYNAMIC => {
                    let size = rewriter.size(model, dim);
                    rewriter.index_value(size).into()
                }
                size => Mixed::Static(size),
            };
            let sizes: Vec<_> = ty.dims().iter().enumerate().map(size).collect();
            rewriter.emit(rewriter.build(tensor::EMPTY).group(&mixed::values(&sizes)).result(ty))
        })
    };
    let inits: Vec<_> = types.iter().map(init).collect();
    let access = |&value: &ValueId| Access { value, map: AffineMap::of_dims(rank, 0..rewriter.ty(value).rank()) };
    let (inputs, inits) = (operands.iter().map(access).collect(), inits.iter().map(access).collect());
    let mut scalar = rewriter.ir.state_of(id);
    let new = Nest { inputs, inits, loops: vec![LoopKind::Parallel; rank] }.create(rewriter, |rewriter, elements| {
        scalar.operands = elements[..operands.len()].into();
        scalar.result_types = types.iter().map(|ty| ty.element_or_self()).collect();
        let scalar = rewriter.create(scalar);
        rewriter.op(scalar).results().ids().to_vec()
    });
    replace_with_op(rewriter, id, new)
}
