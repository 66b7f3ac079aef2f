//! Short ways to read the fields of NVIDIA's ops, whose behaviour hangs on many enums, flags and optional operands.

use crate::dialects::llvm::types::address_space;
use crate::ir::{Attr, Op, Result};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub trait Fields: Copy {
    /// The value of an integer attribute, or 0 where it is absent.
    fn number(self, name: FieldName) -> i64;
    /// Whether an optional operand is present.
    fn takes(self, name: FieldName) -> bool;
    /// The address space of an operand that is a pointer.
    fn space(self, name: FieldName) -> Option<u32>;
    /// The leading sizes in the `shape` attribute: m, n and perhaps k.
    fn matrix_shape<const N: usize>(self) -> [i64; N];
    /// Fails, naming the op, with the first complaint whose condition holds.
    fn refuse(self, complaints: &[(bool, &str)]) -> Result;
    /// As [`Fields::refuse`], for the messages that do not name the op.
    fn refuse_plainly(self, complaints: &[(bool, &str)]) -> Result;
}

impl Fields for Op<'_> {
    fn number(self, name: FieldName) -> i64 {
        self.int(name).unwrap_or(0)
    }

    fn takes(self, name: FieldName) -> bool {
        !self.group(name).is_empty()
    }

    fn space(self, name: FieldName) -> Option<u32> {
        address_space(self.optional(name)?.ty())
    }

    fn matrix_shape<const N: usize>(self) -> [i64; N] {
        let sizes = self.attr(field::shape).and_then(Attr::as_dialect).map_or(&[][..], |(_, sizes)| sizes);
        std::array::from_fn(|index| sizes.get(index).and_then(|size| size.int()).unwrap_or(0))
    }

    fn refuse(self, complaints: &[(bool, &str)]) -> Result {
        first_complaint(complaints).map_or(Ok(()), |message| Err(self.error(message)))
    }

    fn refuse_plainly(self, complaints: &[(bool, &str)]) -> Result {
        first_complaint(complaints).map_or(Ok(()), |message| Err(self.plain_error(message)))
    }
}

fn first_complaint<'a>(complaints: &[(bool, &'a str)]) -> Option<&'a str> {
    complaints.iter().find(|(holds, _)| *holds).map(|&(_, message)| message)
}
