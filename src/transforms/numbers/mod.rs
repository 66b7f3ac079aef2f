//! Passes that say arithmetic with other arithmetic.

mod accurate;
mod bits;
pub mod expand;
pub mod fuse;
mod plain;
pub mod term;
pub mod to_odd;
pub mod widen;
