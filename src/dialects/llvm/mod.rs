//! The llvm dialect: LLVM IR's types, instructions, intrinsics and metadata.

pub mod effects;
pub mod fold;
pub mod syntax;
pub mod types;
pub mod verify;

use crate::ir::Op;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

/// The signature of an `llvm.func`.
pub fn signature(function: Op) -> Option<types::Function> {
    types::as_function(function.type_attr(field::function_type)?)
}

/// Whether an op may hold globals: a module of any dialect.
pub fn is_module(op: Op) -> bool {
    op.has(Trait::SymbolTable) && op.has(Trait::Isolated)
}

/// Among the constant indices of an `llvm.getelementptr`, the place of one that an operand gives.
pub const DYNAMIC_INDEX: i64 = i32::MIN as i64;
