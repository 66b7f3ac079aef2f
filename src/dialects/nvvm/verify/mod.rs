//! The verifiers of the ops that multiply no matrices in registers.

pub mod convert;
pub mod memory;
pub mod sync;
pub mod tcgen05;
pub mod warp;
