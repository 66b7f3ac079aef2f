//! Passes on structured ops.

pub mod decompose;
pub mod fuse;
pub mod generalize;
pub mod unit_dims;
