//! `cf.assert`, as a call of CUDA's `__assertfail` when the condition is false.

use crate::conversion::gpu::{module_start, printf};
use crate::conversion::llvm::{BuildCalls, BuildLlvm, Match};
use crate::dialects::llvm::types::{function, ptr, void};
use crate::ir::{Attr, Location, Name, Place, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::cf;
use crate::spec::prelude::*;

/// The file, the function and the line that a location names.
fn source_of(mut location: Attr) -> (Name, Name, u32) {
    let mut function = Name::new("(unknown)");
    while let Some(Location::CallSite { callee, .. }) = location.as_location() {
        location = callee;
    }
    if let Some(Location::Named { name, child }) = location.as_location() {
        (function, location) = (name, child);
    }
    match location.as_location() {
        Some(Location::File { file, line, .. }) => (file, function, line),
        _ => (Name::new("(unknown)"), function, 0),
    }
}

pub fn lower(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (message, (file, caller, line)) = (cf::Assert(op).msg(), source_of(op.loc().to_attr(&rewriter.ir.source)));
    let (before, (module, start)) = (op.block()?.id, module_start(op)?);
    let ty = function(void(), &[ptr(0), ptr(0), Type::I32, ptr(0), Type::I64], false);
    let fail = rewriter.llvm_function(module, start, "__assertfail", ty)?;
    rewriter.modify(fail, |ir| ir.set_attr(fail, field::passthrough, Attr::array(&[Attr::string("noreturn")])));

    let failing = rewriter.split_block(Place::Before(matched.op));
    let after = rewriter.split_block(Place::After(matched.op));
    let test = rewriter.build(cf::COND_BR).operand(matched.operand(field::arg)).successor(after).successor(failing);
    rewriter.at(Place::End(before), |rewriter| rewriter.create(test));
    rewriter.at(Place::End(failing), |rewriter| rewriter.create(rewriter.build(cf::BR).successor(after)));

    rewriter.go_to(matched.op);
    let texts = [("assert_message_", message), ("assert_file_", file), ("assert_func_", caller)];
    let [message, file, caller] =
        texts.map(|(prefix, text)| printf::string_constant(rewriter, matched.op, prefix, text.bytes(), 0));
    let line = rewriter.llvm_int(Type::I32, line.into());
    let character_size = rewriter.llvm_int(Type::I64, 1);
    rewriter.llvm_call(fail, &[message?, file?, line, caller?, character_size]);
    rewriter.erase(matched.op)
}
