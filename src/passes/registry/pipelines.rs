//! Pipelines that go by one name.

use crate::passes::Pass;

pub static PASSES: &[Pass] = &[];
