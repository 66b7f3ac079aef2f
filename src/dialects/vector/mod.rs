//! The vector dialect: values of several dimensions, some of whose sizes may scale with the machine.

pub mod bufferize;
pub mod build;
pub mod canonicalize;
pub mod constants;
pub mod contract;
pub mod elements;
pub mod fold;
pub mod mask;
pub mod memory;
pub mod reduce;
pub mod reshape;
pub mod shape;
pub mod slice;
pub mod transfer;

use super::dlti::layout::DataLayout;
use crate::ir::{Op, Type};
use crate::spec::cases::PrintPunctuation;
use crate::spec::field;
use crate::spec::ops::vector::Print;
use crate::spec::prelude::*;

/// Leaves a verifier with an error at the op unless the condition holds.
macro_rules! ensure {
    ($op:expr, $condition:expr, $($message:tt)+) => {
        match $condition {
            true => (),
            false => return Err($op.error(format_args!($($message)+))),
        }
    };
}
use ensure;

/// The bits of an element under the data layout in force at `op`.
fn bits_of(op: Op, element: Type) -> u128 {
    element.width().map_or_else(|| DataLayout::at(op).size_in_bits(element).into(), u128::from)
}

pub fn prints_string_alone(op: Op) -> bool {
    op.attr(field::stringLiteral).is_none()
        || (op.operands().is_empty() && Print(op).punctuation() == PrintPunctuation::Newline)
}
