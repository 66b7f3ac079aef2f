//! `llvm-optimize-for-nvvm-target`: divides `f16` by a reciprocal in `f32` and one step of Newton's method.

use super::build::BuildLlvm;
use crate::ir::{Attr, Ir, OpId, Result, Type};
use crate::rewrite::{Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::cases::ICmpPredicate;
use crate::spec::ops::{llvm, nvvm};

const EXPONENT_BITS: i64 = 0x7F80_0000;

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    Greedy::default().run(ir, root, &mut Patterns::of(&[&[Pattern::on(&[llvm::FDIV], expand)]])).map(drop)
}

fn expand(r: &mut Rewriter, op: OpId) -> Matched {
    let operands = Some(r.op(op).operands().id_list()).filter(|operands| r.ty(operands[0]) == Type::F16)?;
    let [dividend, divisor] = [0, 1].map(|at| r.apply_as(llvm::FPEXT, &[operands[at]], Type::F32));
    let reciprocal = r.apply_as(nvvm::RCP_APPROX_FTZ_F, &[divisor], Type::F32);
    let guess = r.apply(llvm::FMUL, &[dividend, reciprocal]);
    let negated = r.apply(llvm::FNEG, &[divisor]);
    let error = r.apply(llvm::INTR_FMA, &[guess, negated, dividend]);
    let refined = r.apply(llvm::INTR_FMA, &[error, reciprocal, guess]);
    // The step would turn a zero or an infinity into NaN.
    let unsigned = Type::from_keyword(b"ui32")?;
    let mask = r.llvm_constant(Type::I32, Attr::int(unsigned, EXPONENT_BITS));
    let bits = r.apply_as(llvm::BITCAST, &[guess], Type::I32);
    let exponent = r.apply(llvm::AND, &[bits, mask]);
    let zero = r.llvm_constant(Type::I32, Attr::int(unsigned, 0));
    let extremes = [zero, mask].map(|extreme| r.llvm_icmp(ICmpPredicate::Eq, exponent, extreme));
    let is_extreme = r.apply(llvm::OR, &extremes);
    let quotient = r.apply(llvm::SELECT, &[is_extreme, guess, refined]);
    let result = r.apply_as(llvm::FPTRUNC, &[quotient], Type::F16);
    r.replace(op, &[result])
}
