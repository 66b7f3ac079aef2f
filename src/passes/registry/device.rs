//! Conversions of device code to a vendor's dialect.

use crate::passes::Pass;

pub static PASSES: &[Pass] = &[];
