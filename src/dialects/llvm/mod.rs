//! The llvm dialect: LLVM IR's types, instructions, intrinsics and metadata.

pub mod effects;
pub mod fold;
pub mod syntax;
pub mod types;
pub mod verify;

use crate::ir::Op;
use crate::spec::Trait;

/// The signature of an `llvm.func`.
pub fn signature(function: Op) -> Option<types::Function> {
    types::as_function(function.type_attr("function_type")?)
}

/// The name of the case that an enum attribute holds, such as `weak` for `linkage`; empty where it is absent.
pub fn case(op: Op, name: &str) -> &'static str {
    op.enum_case(name).unwrap_or_default()
}

/// Whether an op may hold globals: a module of any dialect.
pub fn is_module(op: Op) -> bool {
    op.has(Trait::SymbolTable) && op.has(Trait::Isolated)
}

/// Among the constant indices of an `llvm.getelementptr`, the place of one that an operand gives.
pub const DYNAMIC_INDEX: i64 = i32::MIN as i64;
