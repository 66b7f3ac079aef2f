//! Finds the op that a message from LLVM, lld or ptxas is about.

use std::sync::LazyLock;

use regex::Regex;

use super::needs::instruction_name;
use crate::ir::{Attr, Name, Op};
use crate::rewrite::ConstantValue;
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

/// The most exact op in `module` that the message gives away, or else the module.
pub fn of<'a>(module: Op<'a>, message: &str) -> Op<'a> {
    let function = named_function(module, message);
    if let Some(declaration) = function.filter(|function| function.body().is_none()) {
        return module.preorder().find(|&op| refers_to(op, declaration)).unwrap_or(declaration);
    }
    // The op may have been inlined from another function.
    let mut ops = function.into_iter().chain([module]).flat_map(Op::preorder);
    let intrinsic = message.split_once("intrinsic %").and_then(|(_, rest)| rest.split_whitespace().next());
    let is_about_assembly = ["inline asm", "assembler", "<ptx>", "constraint"].iter().any(|it| message.contains(it));
    let found = match intrinsic {
        Some(intrinsic) => ops.find(|&op| calls(op, intrinsic)),
        None if is_about_assembly => ops.find(|&op| op.is(llvm::INLINE_ASM) && is_quoted(op, message)),
        None if message.contains("alloca of run-time size") => {
            ops.find(|op| op.is(llvm::ALLOCA) && op.operand(0).constant().is_none())
        }
        None => None,
    };
    let mut definitions = module.children().filter(|op| op.is(llvm::FUNC) && op.body().is_some());
    found.or(function).or_else(|| definitions.next().filter(|_| definitions.next().is_none())).unwrap_or(module)
}

fn named_function<'a>(module: Op<'a>, message: &str) -> Option<Op<'a>> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"'([^'\s]+)'|(?:function|symbol):? ([^'\s]+)").expect("a valid pattern"));
    NAME.captures_iter(message).find_map(|found| {
        let name = found.get(1).or(found.get(2))?.as_str();
        module.children().find(|op| op.is(llvm::FUNC) && op.symbol_name().is_some_and(|own| own == name))
    })
}

fn refers_to(op: Op, function: Op) -> bool {
    let reference = op.attr(field::callee).or_else(|| op.attr(field::global_name));
    reference.and_then(Attr::as_flat_symbol_ref).is_some_and(|name| Some(name) == function.symbol_name())
}

fn calls(op: Op, intrinsic: &str) -> bool {
    let name = op.def().intrinsic.as_ref().map_or_else(|| instruction_name(op), |declared| declared.name);
    // A called name may have overloads at its end, and an nvvm op stands for many longer names.
    name.starts_with(intrinsic) || op.dialect() == "nvvm" && intrinsic.trim_start_matches("llvm.").starts_with(name)
}

/// Whether the message shows one of the op's constraints, or one of its lines with the operands filled in.
fn is_quoted(assembly: Op, message: &str) -> bool {
    let [text, constraints] =
        [field::asm_string, field::constraints].map(|name| assembly.string(name).map_or("", Name::as_str));
    let shows_line = |line: &str| {
        let mut words = line.split([' ', '\t', ',', '{', '}']).filter(|word| !word.is_empty() && !word.contains('$'));
        words.next().is_some_and(|first| message.contains(first)) && words.all(|word| message.contains(word))
    };
    let shows_constraint = |it: &str| message.contains(&format!("constraint '{}'", it.trim_start_matches(['=', '&'])));
    text.split(['\n', ';']).any(shows_line) || constraints.split(',').any(shows_constraint)
}
