//! Passes that spell out loops, branches and compound ops in simpler ones.

use crate::passes::Pass;

pub static PASSES: &[Pass] = &[];
