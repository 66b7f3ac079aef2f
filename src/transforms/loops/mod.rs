//! Passes that reshape loops, or move ops out of them.

pub mod forall;
pub mod fusion;
pub mod invariant;
pub mod parallelize;
pub mod tiling;
