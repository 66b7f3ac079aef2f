//! The name of an operand group, attribute, region, successor or parameter. The constants are in `field`.

use std::fmt;

use crate::ir::Name;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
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
