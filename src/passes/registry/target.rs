//! Passes that attach targets and compile for them.

use crate::passes::Pass;

pub static PASSES: &[Pass] = &[];
