//! The `nvvm.` attributes of functions and their arguments.

use crate::ir::{Attr, NamedAttr, Op, Result, Type};
use crate::spec::prelude::*;
use crate::spec::{field, ops};

pub const KERNEL: &str = "nvvm.kernel";

pub fn verify_attribute(op: Op, NamedAttr { name, value }: NamedAttr) -> Result {
    let has = |name| op.discardable_attr(name).is_some();
    let complaint = match name.as_str() {
        KERNEL if !op.is(ops::llvm::FUNC) => {
            return Err(op.plain_error("'nvvm.kernel' attribute attached to unexpected op"));
        }
        "nvvm.maxntid" | "nvvm.reqntid" | "nvvm.cluster_dim"
            if !value.as_ints_of(Type::I32).is_some_and(|sizes| (1..=3).contains(&sizes.len())) =>
        {
            "must be integer array with maximum 3 index"
        }
        "nvvm.minctasm" | "nvvm.maxnreg" | "nvvm.cluster_max_blocks" if value.as_big_int().is_none() => {
            "must be integer constant"
        }
        "nvvm.blocksareclusters" if !(has("nvvm.reqntid") && has("nvvm.cluster_dim")) => {
            "must be used along with 'nvvm.reqntid' and 'nvvm.cluster_dim'"
        }
        _ => return Ok(()),
    };
    Err(op.plain_error(format!("'\"{}\"' attribute {complaint}", name.as_str())))
}

pub fn verify_argument(function: Op, index: usize, NamedAttr { name, value }: NamedAttr) -> Result {
    if name.as_str() != "nvvm.grid_constant" {
        return Ok(());
    }
    let siblings = function.attr(field::arg_attrs).and_then(|all| all.as_array()?.get(index).copied());
    let complaint = if function.discardable_attr(KERNEL).is_none() {
        "attribute must be present only on kernel arguments"
    } else if value != Attr::UNIT {
        "must be a unit attribute"
    } else if siblings.and_then(|attrs| attrs.get("llvm.byval")).is_none() {
        "attribute requires the argument to also have attribute 'llvm.byval'"
    } else {
        return Ok(());
    };
    Err(function.plain_error(format!("'\"nvvm.grid_constant\"' {complaint}")))
}
