//! Conversions to the llvm dialect.

use crate::passes::Pass;

pub static PASSES: &[Pass] = &[];
