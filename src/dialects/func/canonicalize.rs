//! Simplifies calls.

use crate::ir::OpId;
use crate::rewrite::{ConstantValue, Matched, Pattern, Rewriter};
use crate::spec::ops::func::CallIndirect;
use crate::spec::prelude::*;
use crate::spec::{field, ops};

pub static PATTERNS: &[Pattern] = &[Pattern::on(&[ops::func::CALL_INDIRECT], call_directly)];

fn call_directly(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let callee = op.operand(0).constant().filter(|callee| callee.as_flat_symbol_ref().is_some())?;
    let call =
        rewriter.build(ops::func::CALL).attr(field::callee, callee).group(CallIndirect(op).callee_operands().ids());
    rewriter.replace_with(id, call.results(op.results().types()))
}
