//! `vector.print` of a scalar, a string or a mark, as calls into MLIR's runner library.

use crate::conversion::llvm::{BuildCalls, BuildLlvm, CallRuntime, Match};
use crate::dialects::llvm::types::void;
use crate::ir::{FloatKind, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::PrintPunctuation;
use crate::spec::ops::vector::Print;
use crate::spec::ops::{arith, llvm};

/// The number by which the library knows a small float format.
fn format_number(kind: FloatKind) -> Option<i64> {
    use FloatKind::*;
    let in_order = [F8E5M2, F8E5M2FNUZ, F8E4M3, F8E4M3FN, F8E4M3FNUZ, F8E4M3B11FNUZ, F8E3M4, TF32];
    let formats = in_order.into_iter().chain([F8E8M0FNU, F6E3M2FN, F6E2M3FN, F4E2M1FN]);
    formats.zip(7..).find(|&(known, _)| known == kind).map(|(_, number)| number)
}

fn call(rewriter: &mut Rewriter, user: OpId, name: &str, arguments: &[ValueId]) -> Matched {
    let types: Vec<Type> = arguments.iter().map(|&argument| rewriter.ty(argument)).collect();
    let callee = rewriter.runtime_function(user, name, void(), &types)?;
    rewriter.llvm_call(callee, arguments);
    Some(())
}

/// `ty` is the scalar's type before it was converted.
fn print_scalar(rewriter: &mut Rewriter, user: OpId, value: ValueId, ty: Type) -> Matched {
    let (name, arguments) = match ty.as_float() {
        Some(FloatKind::F32) => ("printF32", vec![value]),
        Some(FloatKind::F64) => ("printF64", vec![value]),
        Some(FloatKind::F16) => ("printF16", vec![rewriter.apply_as(llvm::BITCAST, &[value], Type::I16)]),
        Some(FloatKind::BF16) => ("printBF16", vec![rewriter.apply_as(llvm::BITCAST, &[value], Type::I16)]),
        Some(small) => {
            let format = rewriter.llvm_int(Type::I32, format_number(small)?);
            ("printApFloat", vec![format, rewriter.apply_as(llvm::ZEXT, &[value], Type::I64)])
        }
        None => {
            let width = rewriter.ty(value).width().filter(|&width| width <= 64)?;
            let is_unsigned = ty.is_unsigned() || ty.is_index();
            let extension = if is_unsigned || width == 1 { arith::EXTUI } else { arith::EXTSI };
            let wide = if width < 64 { rewriter.apply_as(extension, &[value], Type::I64) } else { value };
            (if is_unsigned { "printU64" } else { "printI64" }, vec![wide])
        }
    };
    call(rewriter, user, name, &arguments)
}

pub fn lower(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (text, punctuation) = (Print(op).string_literal(), Print(op).punctuation());
    if let Some(ty) = op.operands().first().map(|value| value.ty()) {
        (!ty.is_vector()).then(|| print_scalar(rewriter, matched.op, matched.operands[0], ty))??;
    }
    match (text, punctuation) {
        (Some(text), _) => {
            rewriter.llvm_print_text(matched.cx, matched.op, "vector_print_str", text.bytes(), "printString")?
        }
        (_, PrintPunctuation::Newline) => call(rewriter, matched.op, "printNewline", &[])?,
        (_, PrintPunctuation::Comma) => call(rewriter, matched.op, "printComma", &[])?,
        (_, PrintPunctuation::Open) => call(rewriter, matched.op, "printOpen", &[])?,
        (_, PrintPunctuation::Close) => call(rewriter, matched.op, "printClose", &[])?,
        _ => {}
    }
    rewriter.erase(matched.op)
}
