//! Passes that change where a buffer is allocated, or how it is viewed.

pub mod hoist;
pub mod out_params;
pub mod realloc;
pub mod reshape;
pub mod to_stack;
