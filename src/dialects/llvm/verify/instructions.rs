//! Checks of casts and of the ops on vectors and aggregates.

use crate::dialects::llvm::types;
use crate::ir::{Attr, Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::llvm::Shufflevector;
use crate::spec::prelude::*;

fn cast_types(op: Op) -> (Type, Type) {
    (op.operand(0).ty(), op.result(0).ty())
}

pub fn extension(op: Op) -> Result {
    let (from, to) = cast_types(op);
    Err(op.plain_error(match (from.is_vector(), to.is_vector()) {
        (true, false) => "input type is a vector but output type is an integer",
        (false, true) => "input type is an integer but output type is a vector",
        _ if from.with_element(Type::I1) != to.with_element(Type::I1) => {
            "input and output vectors are of incompatible shape"
        }
        _ if to.element_or_self().width() <= from.element_or_self().width() => {
            "integer width of the output type is smaller or equal to the integer width of the input type"
        }
        _ => return Ok(()),
    }))
}

pub fn bitcast(op: Op) -> Result {
    let (from, to) = cast_types(op);
    let space = |ty: Type| types::address_space(ty.element_or_self());
    Err(op.error(match (space(from), space(to)) {
        (None, None) => return Ok(()),
        (None, _) | (_, None) => "can only cast pointers from and to pointers",
        _ if to.is_vector() && !from.is_vector() => "cannot cast pointer to vector of pointers",
        _ if from.is_vector() && !to.is_vector() => "cannot cast vector of pointers to pointer",
        (old, new) if old != new => {
            "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead"
        }
        _ => return Ok(()),
    }))
}

pub fn shufflevector(op: Op) -> Result {
    let mask = Shufflevector(op).mask();
    if op.operand(0).ty().is_scalable() && mask.iter().any(|&lane| lane != 0) {
        return Err(op.error("expected a splat operation for scalable vectors"));
    }
    Ok(())
}

/// The type that `llvm.extractvalue` gives or `llvm.insertvalue` takes.
pub fn member_type(container: Type, position: Option<Attr>) -> Result<Type, String> {
    if !types::is_compatible(container) {
        return Err(format!("expected LLVM IR Dialect type, got '{container}'"));
    }
    types::member_at(container, position.and_then(Attr::as_ints).unwrap_or_default())
}

pub fn extractvalue(op: Op) -> Result {
    let (container, result) = cast_types(op);
    match member_type(container, op.attr(field::position)).map_err(|message| op.error(message))? {
        member if member == result => Ok(()),
        member => Err(op.error(format!(
            "Type mismatch: extracting from '{container}' should produce '{member}' but this op returns '{result}'"
        ))),
    }
}

pub fn insertvalue(op: Op) -> Result {
    let (container, value) = (op.operand(0).ty(), op.operand(1).ty());
    if member_type(container, op.attr(field::position)).map_err(|message| op.error(message))? != value {
        return Err(op.error(format!("Type mismatch: cannot insert '{value}' into '{container}'")));
    }
    Ok(())
}
