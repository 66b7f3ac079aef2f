//! Passes on the code that launches kernels.

use crate::passes::Pass;

pub static PASSES: &[Pass] = &[];
