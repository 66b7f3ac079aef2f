//! The diagnostic that every cast op gives for a pair of types that it cannot join.

use crate::ir::{Op, Result};
use crate::verify::quoted_types;

pub fn expect_compatible(op: Op, compatible: bool) -> Result {
    if compatible {
        return Ok(());
    }
    let plural = if op.operands().len() == 1 { "" } else { "s" };
    let (operands, results) = (quoted_types(op.operands().types()), quoted_types(op.results().types()));
    Err(op.error(format_args!("operand type{plural} {operands} and result type {results} are cast incompatible")))
}
