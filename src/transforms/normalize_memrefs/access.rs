//! The uses of a memref that can follow it into another layout, and their new subscripts.

use super::shape::Normalized;
use crate::dialects::affine::{Applied, Bound, dma, emit_apply, mapped};
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::indexed::Indexed;
use crate::ir::{AffineExpr, AffineMap, Ir, OpId, Use, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::{affine, memref};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// The subscripts that follow a memref operand, and the attribute that holds their map, if one does.
pub fn subscripts(Use { user, index }: Use<'_>) -> Option<(Bound<'_>, Option<FieldName<'static>>)> {
    let is_address = || user.group_range(field::memref).start == index;
    match user.kind() {
        affine::LOAD | affine::STORE | affine::VECTOR_LOAD | affine::VECTOR_STORE | affine::PREFETCH
            if is_address() =>
        {
            Some((mapped(user), Some(field::map)))
        }
        memref::LOAD | memref::STORE if is_address() => Some((Indexed::of(user)?.subscripts, None)),
        affine::DMA_START | affine::DMA_WAIT => {
            let (accesses, mut next) = (dma::operands(user).0, 0);
            let names = [field::src_map, field::dst_map, field::tag_map].into_iter().skip(3 - accesses.len());
            accesses.into_iter().zip(names).find_map(|((_, bound), name)| {
                let start = next;
                next += 1 + bound.operands.len();
                (start == index).then_some((bound, Some(name)))
            })
        }
        _ => None,
    }
}

/// Whether the elements of a vector that the user moves stay next to each other.
pub fn keeps_lanes(operand: Use, new: &Normalized) -> bool {
    let Some(access) = Indexed::of(operand.user) else { return true };
    let (ty, results) = (access.memref.ty(), new.layout.results);
    let is_kept = |(from_end, &length): (usize, &i64)| {
        let dim = AffineExpr::dim(ty.rank() - 1 - from_end);
        let is_own_result = results.iter().rev().nth(from_end) == Some(&dim)
            && results.iter().filter(|result| result.contains(dim)).count() == 1;
        length == 1 || is_own_result || (from_end == 0 && ty.has_unit_inner_stride())
    };
    access.lengths().is_some_and(|lengths| lengths.iter().rev().enumerate().all(is_kept))
}

/// One `affine.apply` for each result.
fn apply_each(rewriter: &mut Rewriter, all: &Applied) -> Vec<ValueId> {
    all.results.iter().map(|&result| emit_apply(rewriter, &Applied { results: vec![result], ..all.clone() })).collect()
}

/// Sends the subscripts of one operand through a layout. As in MLIR, the old ones stay behind as unused ops.
pub fn remap(ir: &mut Ir, user: OpId, index: usize, layout: AffineMap) {
    let Some((bound, map_name)) = subscripts(Use { user: ir.op(user), index }) else { return };
    let (old, is_plain) = (Applied::from(bound), bound.map.symbols == 0 && bound.map.is_identity());
    let rewriter = &mut Rewriter::new(ir, user);
    let dims = if is_plain { old.operands() } else { apply_each(rewriter, &old) };
    let steps = apply_each(rewriter, &Applied { results: layout.results.to_vec(), dims, symbols: Vec::new() });
    let results = (0..steps.len()).map(AffineExpr::dim).collect();
    let mut new = Applied { results, dims: steps.clone(), symbols: Vec::new() };
    new.compose(rewriter.ir);
    new.canonicalize(rewriter.ir);
    for step in steps {
        rewriter.value(step).defining_op().map(|op| op.id).and_then(|op| rewriter.erase(op));
    }
    let indices = if map_name.is_some() { new.operands() } else { apply_each(rewriter, &new) };
    let mut operands = ir.op(user).operands().ids().to_vec();
    operands.splice(index + 1..index + 1 + old.operands().len(), indices);
    ir.set_operands(user, &operands);
    if let Some(name) = map_name {
        ir.set_attr(user, name, new.map().to_attr());
    }
}
