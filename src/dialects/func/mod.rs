//! The func dialect: functions and calls.

pub mod canonicalize;
pub mod syntax;
pub mod verify;

use crate::ir::{Op, Type};
use crate::spec::field;
use crate::spec::prelude::*;

/// The inputs and results of a `func.func`; none while its type is invalid.
pub fn signature(function: Op) -> (&'static [Type], &'static [Type]) {
    function.type_attr(field::function_type).and_then(Type::as_function).unwrap_or_default()
}
