//! The arith dialect.

pub mod fold;
pub mod predicate;
pub mod speculate;
pub mod syntax;
pub mod verify;
