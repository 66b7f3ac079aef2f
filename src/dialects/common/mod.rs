//! What several dialects share.

pub mod cast;
pub mod control;
pub mod function;
pub mod lanes;
pub mod mixed;
pub mod strided;
