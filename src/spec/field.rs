//! A constant for the name of each field of a built-in op, attribute or type, so that a misspelt one does not compile.
//!
//! Each is spelled as in its definition. Those in a dialect's module are its discardable attributes.
#![allow(non_upper_case_globals, dead_code)]

use super::FieldName;

pub const operandSegmentSizes: FieldName = FieldName::new("operandSegmentSizes");
pub const resultSegmentSizes: FieldName = FieldName::new("resultSegmentSizes");

include!(concat!(env!("OUT_DIR"), "/fields.rs"));
