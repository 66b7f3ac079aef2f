//! Passes that serve every dialect.

use crate::passes::Pass;

pub static PASSES: &[Pass] = &[];
