//! Freeing heap buffers automatically.
//!
//! Each buffer has a flag that says whether the block owns it. [`ownership`] passes the flags along with the buffers,
//! and ends each block with a `bufferization.dealloc`; [`simplify`] takes out what need not be tested at run time.

mod limits;
mod liveness;
mod manual;
pub mod of_tensors;
pub mod ownership;
pub mod simplify;
