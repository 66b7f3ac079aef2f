//! The `mma` ops, dense or sparse, scaled or not, whose matrices are lists of registers.

pub mod syntax;
pub mod verify;

use crate::dialects::llvm::types::{members, structure};
use crate::ir::{OpKind, Type};
use crate::spec::ops::nvvm;
use crate::spec::{FieldName, field};

/// The operand groups that hold the matrices.
pub const FRAGMENTS: [FieldName; 3] = [field::operandA, field::operandB, field::operandC];

/// The attributes that name the PTX element types of A and B.
pub const MULTIPLICAND_TYPES: [FieldName; 2] = [field::multiplicandAPtxType, field::multiplicandBPtxType];

/// So many registers of one type.
#[derive(Clone, Copy)]
pub struct Registers {
    pub count: usize,
    pub ty: Type,
}

impl Registers {
    pub fn half_pair() -> Type {
        Type::vector(&[2], Type::F16)
    }

    pub fn types(self) -> impl Iterator<Item = Type> {
        std::iter::repeat_n(self.ty, self.count)
    }

    /// The struct in which an op returns them.
    pub fn packed(self) -> Type {
        structure(&self.types().collect::<smallvec::SmallVec<[Type; 8]>>())
    }
}

pub fn is_sparse(kind: OpKind) -> bool {
    kind == nvvm::MMA_SP_SYNC || kind == nvvm::MMA_SP_BLOCK_SCALE
}

pub fn is_scaled(kind: OpKind) -> bool {
    kind == nvvm::MMA_BLOCK_SCALE || kind == nvvm::MMA_SP_BLOCK_SCALE
}

/// The PTX element type that a register, or a struct of them, implies.
pub fn implied_element(mut ty: Type, accumulator: bool) -> Option<&'static str> {
    // Bounded, because a named struct may begin with itself.
    for _ in 0..64 {
        let Some(fields) = members(ty) else { break };
        ty = *fields.first()?;
    }
    match ty {
        _ if ty == Type::F64 => Some("f64"),
        _ if ty == Type::F16 || ty == Registers::half_pair() => Some("f16"),
        _ if ty == Type::F32 => Some(if accumulator { "f32" } else { "tf32" }),
        _ => (accumulator && ty.is_integer()).then_some("s32"),
    }
}

pub fn is_minifloat(element: &str) -> bool {
    element.starts_with('e')
}

pub fn is_small_integer(element: &str) -> bool {
    matches!(element, "s8" | "u8" | "s4" | "u4")
}
