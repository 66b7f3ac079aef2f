//! What several dialects share.

pub mod cast;
pub mod mixed;
pub mod strided;
