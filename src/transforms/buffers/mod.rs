//! Passes that change where a buffer is allocated, or how it is viewed.

pub mod out_params;
pub mod reshape;
pub mod to_stack;
