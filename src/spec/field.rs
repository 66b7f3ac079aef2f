//! A constant for the name of each field of a built-in op, attribute or type, so that a misspelt one does not compile.
//!
//! Each is spelled as in its definition. Those in a dialect's module are its discardable attributes.
#![allow(non_upper_case_globals, dead_code)]

use std::fmt;

use crate::ir::Name;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct FieldName<'a>(&'a str);

impl<'a> FieldName<'a> {
    /// For the engines, which get names from definitions and from the input.
    pub const fn new(text: &'a str) -> FieldName<'a> {
        FieldName(text)
    }

    pub const fn text(self) -> &'a str {
        self.0
    }
}

impl From<Name> for FieldName<'static> {
    fn from(name: Name) -> Self {
        FieldName(name.as_str())
    }
}

impl From<FieldName<'_>> for Name {
    fn from(name: FieldName) -> Name {
        Name::new(name.0)
    }
}

impl PartialEq<FieldName<'_>> for Name {
    fn eq(&self, other: &FieldName) -> bool {
        *self == other.0
    }
}

impl fmt::Display for FieldName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

pub const operandSegmentSizes: FieldName = FieldName("operandSegmentSizes");
pub const resultSegmentSizes: FieldName = FieldName("resultSegmentSizes");

include!(concat!(env!("OUT_DIR"), "/fields.rs"));
