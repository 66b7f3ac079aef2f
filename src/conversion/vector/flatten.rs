//! The arith ops with two results have a lowering only for vectors of one dimension, so others are cast to that.

use crate::dialects::vector::shape::count;
use crate::ir::{Ir, Op, OpId, Type};
use crate::rewrite::Rewriter;
use crate::spec::ops::{arith, vector};

pub fn extended_ops(ir: &mut Ir, root: OpId) {
    let is_extended =
        |op: &Op| matches!(op.kind(), arith::ADDUI_EXTENDED | arith::MULSI_EXTENDED | arith::MULUI_EXTENDED);
    let has_rows = |ty: Type| ty.is_vector() && ty.rank() > 1 && !ty.is_scalable();
    let ops = ir.op(root).preorder().filter(is_extended).filter(|op| has_rows(op.operand(0).ty()));
    let flat = |ty: Type| Type::vector(&[count(ty)], ty.element_or_self());
    for op in ops.map(|op| op.id).collect::<Vec<_>>() {
        let (mut state, r) = (ir.state_of(op), &mut Rewriter::new(ir, op));
        let types = state.result_types.clone();
        state.operands.iter_mut().for_each(|it| *it = r.apply_as(vector::SHAPE_CAST, &[*it], flat(r.ty(*it))));
        state.result_types.iter_mut().for_each(|ty| *ty = flat(*ty));
        let new = r.create(state);
        let results = r.op(new).results().id_list().into_iter().zip(types);
        let results: Vec<_> = results.map(|(result, ty)| r.apply_as(vector::SHAPE_CAST, &[result], ty)).collect();
        r.replace(op, &results);
    }
}
