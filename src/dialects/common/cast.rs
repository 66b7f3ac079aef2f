//! What all cast ops share.

use crate::ir::{Op, Result};
use crate::rewrite::Folded;
use crate::spec::prelude::*;
use crate::verify::quoted_types;

pub fn expect_compatible(op: Op, compatible: bool) -> Result {
    if compatible {
        return Ok(());
    }
    let plural = if op.operands().len() == 1 { "" } else { "s" };
    let (operands, results) = (quoted_types(op.operands().types()), quoted_types(op.results().types()));
    Err(op.error(format_args!("operand type{plural} {operands} and result type {results} are cast incompatible")))
}

/// A cast to the type that its operand has is that operand.
pub fn unchanged(op: Op) -> Folded {
    (op.operand(0).ty() == op.result(0).ty()).then(|| op.operand(0).into())
}
