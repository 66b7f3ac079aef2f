//! Lowers math ops to calls into a vendor's device library, which has functions only for scalars.

use crate::conversion::llvm::{BuildCalls, BuildLlvm, Match, per_vector};
use crate::dialects::llvm::types;
use crate::ir::{Op, OpState, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::ICmpPredicate;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::verify::Symbolic;

/// The function for each type of operand; an empty name means that there is none.
#[derive(Default, Clone, Copy)]
pub struct Functions<'a> {
    pub f32: &'a str,
    pub f64: &'a str,
    /// Taken in place of `f32` where the op allows approximations.
    pub f32_approx: &'a str,
    /// Without it, `f16` is computed in `f32`, as `bf16` always is.
    pub f16: &'a str,
    pub i32: &'a str,
}

/// Replaces an op on vectors with one such op for each element.
pub fn scalarize(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let vector = op.operands().types().find(|ty| ty.is_vector())?;
    if vector.is_scalable() {
        return rewriter.fail(op.error("works on a scalable vector, which cannot be split into library calls"));
    }
    let template = rewriter.build(op.kind()).attrs(op.all_attrs());
    rewriter.take_pieces(matched.op, vector.element_count().unwrap_or(i64::MAX), "elements")?;
    per_vector(rewriter, matched, |rewriter, ty, operands| {
        let mut result = rewriter.llvm_poison(ty);
        for lane in 0..ty.element_count()? {
            let index = rewriter.llvm_int(matched.cx.index, lane);
            let scalar_of = |&operand: &ValueId| match rewriter.ty(operand).is_vector() {
                true => rewriter.apply(llvm::EXTRACTELEMENT, &[operand, index]),
                false => operand,
            };
            let scalars: Vec<_> = operands.iter().map(scalar_of).collect();
            let element = rewriter.emit(template.clone().operands(&scalars).result(ty.element_or_self()));
            result = rewriter.apply(llvm::INSERTELEMENT, &[result, element, index]);
        }
        Some(result)
    })
}

/// Whether an op has the fast-math flag `afn`.
pub fn may_approximate(op: Op) -> bool {
    const APPROXIMATE: i64 = 64;
    op.enum_value(field::fastmath).is_some_and(|flags| flags & APPROXIMATE != 0)
}

/// Replaces an op on scalars with a call, and declares the function before the one that holds the op.
pub fn call(rewriter: &mut Rewriter, matched: &Match, functions: Functions) -> Matched {
    let op = rewriter.op(matched.op);
    let widened = |ty| if ty == Type::BF16 || ty == Type::F16 && functions.f16.is_empty() { Type::F32 } else { ty };
    let original = rewriter.ty(*matched.operands.first()?);
    let single =
        if may_approximate(op) && !functions.f32_approx.is_empty() { functions.f32_approx } else { functions.f32 };
    let names =
        [(Type::F16, functions.f16), (Type::F32, single), (Type::F64, functions.f64), (Type::I32, functions.i32)];
    let (computed, name) = names.into_iter().find(|&(ty, name)| ty == widened(original) && !name.is_empty())?;
    let is_test = op.result(0).ty() == Type::I1;
    let (caller, module) = (op.ancestors().find(|op| op.has(Trait::Function))?.id, op.nearest_symbol_table()?.id);

    let widen = |&operand: &ValueId| match widened(rewriter.ty(operand)) {
        ty if ty == rewriter.ty(operand) => operand,
        ty => rewriter.emit(OpState::new(llvm::FPEXT, rewriter.value(operand).loc()).operand(operand).result(ty)),
    };
    let arguments: Vec<_> = matched.operands.iter().map(widen).collect();
    let ty =
        types::function(if is_test { Type::I32 } else { computed }, &rewriter.ir.values(&arguments).type_list(), false);
    let function = rewriter.llvm_function(module, Place::Before(caller), name, ty)?;
    let mut result = rewriter.llvm_call(function, &arguments)?;
    if is_test {
        let zero = rewriter.llvm_int(Type::I32, 0);
        result = rewriter.llvm_icmp(ICmpPredicate::Ne, result, zero);
    } else if computed != original {
        result = rewriter.apply_as(llvm::FPTRUNC, &[result], original);
    }
    rewriter.replace(matched.op, &[result])
}
