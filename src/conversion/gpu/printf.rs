//! `gpu.printf` for each runtime.

use super::module_start;
use crate::conversion::llvm::{Index, Match};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Name, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::llvm;

/// The address of a C string in a constant of the module around `user`. A new constant is named `prefix` and a number.
pub fn string_constant(rewriter: &mut Rewriter, user: OpId, prefix: &str, text: &[u8], space: u32) -> Option<ValueId> {
    let global = string_global(rewriter, user, prefix, text, space)?;
    string_address(rewriter, global)
}

/// The first half of [`string_constant`].
pub fn string_global(rewriter: &mut Rewriter, user: OpId, prefix: &str, text: &[u8], space: u32) -> Option<OpId> {
    let (module, start) = module_start(rewriter.op(user))?;
    let value = Attr::string(Name::new([text, b"\0"].concat()));
    let existing = rewriter.symbol_with(module, "value", value, |global| {
        global.is(llvm::MLIR_GLOBAL)
            && global.flag("constant")
            && global.int("addr_space") == Some(space.into())
            && global.int("alignment").unwrap_or(0) == 0
    });
    Some(existing.unwrap_or_else(|| {
        let (name, ty) = (rewriter.numbered_name(module, prefix), types::array(Type::I8, text.len() as u64 + 1));
        let state = rewriter.internal_global(name, ty, space, 0).flag("constant", true).attr("value", value);
        rewriter.at(start, |rewriter| rewriter.create(state))
    }))
}

/// The second half of [`string_constant`].
pub fn string_address(rewriter: &mut Rewriter, global: OpId) -> Option<ValueId> {
    let address = rewriter.address_of_global(global)?;
    Some(rewriter.llvm_gep(address, rewriter.op(global).type_attr("global_type")?, &[Index::Constant(0); 2]))
}

fn format_address(rewriter: &mut Rewriter, op: OpId, space: u32) -> Option<ValueId> {
    string_constant(rewriter, op, "printfFormat_", rewriter.op(op).string("format")?.bytes(), space)
}

fn declare(rewriter: &mut Rewriter, user: OpId, name: &str, ty: Type) -> Option<OpId> {
    let (module, start) = module_start(rewriter.op(user))?;
    rewriter.llvm_function(module, start, name, ty)
}

/// C passes a float to a variadic function as a double.
fn promoted(rewriter: &mut Rewriter, value: ValueId) -> ValueId {
    match rewriter.ty(value).as_float().map(|kind| kind.width()) {
        Some(..64) => rewriter.apply_as(llvm::FPEXT, &[value], Type::F64),
        Some(65..) => rewriter.apply_as(llvm::FPTRUNC, &[value], Type::F64),
        Some(64) | None => value,
    }
}

/// Sends the format and then the arguments, as 64-bit words, to the host.
pub fn hip(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    const WORDS: usize = 7;
    let (op, word, int) = (matched.op, Type::I64, Type::I32);
    let mut declare = |name, parameters: &[Type]| declare(rewriter, op, name, types::function(word, parameters, false));
    let begin = declare("__ockl_printf_begin", &[word])?;
    let append_words = match matched.operands.is_empty() {
        true => None,
        false => Some(declare("__ockl_printf_append_args", &[&[word, int][..], &[word; WORDS], &[int]].concat())?),
    };
    let append_string = declare("__ockl_printf_append_string_n", &[word, types::ptr(0), word, int])?;

    let zero = rewriter.llvm_int(word, 0);
    let message = rewriter.llvm_call(begin, &[zero])?;
    let format = format_address(rewriter, op, 0)?;
    let length = rewriter.llvm_int(word, rewriter.op(op).string("format")?.bytes().len() as i64 + 1);
    let [last, not_last] = [1, 0].map(|flag| rewriter.llvm_int(int, flag));
    let mut groups = matched.operands.chunks(WORDS);
    let ending = |groups_left: usize| if groups_left == 0 { last } else { not_last };
    let mut message = rewriter.llvm_call(append_string, &[message, format, length, ending(groups.len())])?;
    while let Some(group) = groups.next() {
        let mut arguments = vec![message, rewriter.llvm_int(int, group.len() as i64)];
        arguments.extend(group.iter().map(|&value| as_word(rewriter, value)));
        arguments.resize(2 + WORDS, zero);
        arguments.push(ending(groups.len()));
        message = rewriter.llvm_call(append_words?, &arguments)?;
    }
    rewriter.erase(op)
}

fn as_word(rewriter: &mut Rewriter, value: ValueId) -> ValueId {
    let value = promoted(rewriter, value);
    let cast = match rewriter.ty(value).width() {
        _ if rewriter.ty(value).is_float() => llvm::BITCAST,
        Some(64) => return value,
        Some(..64) => llvm::ZEXT,
        _ => llvm::TRUNC,
    };
    rewriter.apply_as(cast, &[value], Type::I64)
}

pub fn opencl(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    const CONSTANT_SPACE: u32 = 4;
    let printf =
        declare(rewriter, matched.op, "printf", types::function(Type::I32, &[types::ptr(CONSTANT_SPACE)], true))?;
    let format = format_address(rewriter, matched.op, CONSTANT_SPACE)?;
    rewriter.llvm_call(printf, &[&[format], &matched.operands[..]].concat());
    rewriter.erase(matched.op)
}

/// CUDA takes the arguments in a struct.
pub fn vprintf(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let vprintf = declare(rewriter, matched.op, "vprintf", types::function(Type::I32, &[types::ptr(0); 2], false))?;
    let format = format_address(rewriter, matched.op, 0)?;
    let values: Vec<_> = matched.operands.iter().map(|&value| promoted(rewriter, value)).collect();
    let record = types::structure(&rewriter.ir.values(&values).type_list());
    let one = rewriter.llvm_index(Type::I64, 1);
    let memory = rewriter.llvm_alloca(record, one);
    for (&value, index) in values.iter().zip(0..) {
        let field = rewriter.llvm_gep(memory, record, &[Index::Constant(0), Index::Constant(index)]);
        rewriter.llvm_store(value, field);
    }
    rewriter.llvm_call(vprintf, &[format, memory]);
    rewriter.erase(matched.op)
}
