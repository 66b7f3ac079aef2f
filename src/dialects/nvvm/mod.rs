//! The `nvvm` dialect: NVIDIA's instructions.

pub mod attributes;
pub mod chips;
pub mod fields;
pub mod mma;
pub mod target;
pub mod verify;
pub mod wgmma;
pub mod wmma;

/// The number of threads in a warp.
pub const WARP_SIZE: i64 = 32;

/// The address spaces of pointers.
pub mod space {
    pub const GENERIC: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const SHARED: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const LOCAL: u32 = 5;
    pub const CLUSTER: u32 = 7;
    pub const PARAMETER: u32 = 101;
}
