//! The arith dialect.

pub mod speculate;
pub mod syntax;
pub mod verify;
