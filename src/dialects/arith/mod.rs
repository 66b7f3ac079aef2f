//! The arith dialect.

pub mod bufferize;
pub mod build;
pub mod canonicalize;
pub mod fold;
pub mod predicate;
pub mod speculate;
pub mod syntax;
pub mod verify;
