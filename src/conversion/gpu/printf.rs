//! `gpu.printf` for each runtime.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::module_start;
use crate::conversion::gpu::BuildGlobals;
use crate::conversion::llvm::{BuildCalls, BuildLlvm, Index, Match};
use crate::dialects::common::control::Repetition;
use crate::dialects::llvm::types;
use crate::ir::{Attr, MlirFault, Name, OpId, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::gpu::Printf;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

const FORMAT_PREFIX: &str = "printfFormat_";

/// The address of a C string in a constant of the module around `user`. A new constant is named `prefix` and a number.
pub fn string_constant(rewriter: &mut Rewriter, user: OpId, prefix: &str, text: &[u8], space: u32) -> Option<ValueId> {
    let global = string_global(rewriter, user, prefix, text, space)?;
    string_address(rewriter, global)
}

/// The first half of [`string_constant`].
pub fn string_global(rewriter: &mut Rewriter, user: OpId, prefix: &str, text: &[u8], space: u32) -> Option<OpId> {
    let (module, start) = module_start(rewriter.op(user))?;
    let value = Attr::string(Name::new([text, b"\0"].concat()));
    let existing = rewriter.symbol_with(module, field::value, value, |global| {
        global.is(llvm::MLIR_GLOBAL)
            && global.flag(field::constant)
            && global.int(field::addr_space) == Some(space.into())
            && global.int(field::alignment).unwrap_or(0) == 0
    });
    Some(existing.unwrap_or_else(|| {
        let (name, ty) = (rewriter.numbered_name(module, prefix), types::array(Type::I8, text.len() as u64 + 1));
        let state = rewriter.internal_global(name, ty, space, 0).flag(field::constant, true).attr(field::value, value);
        rewriter.at(start, |rewriter| rewriter.create(state))
    }))
}

/// The second half of [`string_constant`].
pub fn string_address(rewriter: &mut Rewriter, global: OpId) -> Option<ValueId> {
    let address = rewriter.address_of_global(global)?;
    Some(rewriter.llvm_gep(address, llvm::MlirGlobal(rewriter.op(global)).global_type(), &[Index::Constant(0); 2]))
}

fn format_address(rewriter: &mut Rewriter, op: OpId, space: u32) -> Option<ValueId> {
    string_constant(rewriter, op, FORMAT_PREFIX, Printf(rewriter.op(op)).format().bytes(), space)
}

fn declare(rewriter: &mut Rewriter, user: OpId, name: &str, ty: Type) -> Option<OpId> {
    let (module, start) = module_start(rewriter.op(user))?;
    rewriter.llvm_function(module, start, name, ty)
}

/// Its groups are the flags with the width and the precision, the size, and the letter.
static CONVERSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"%([-+ #0-9.*]*)([hlLjzt]*)([a-zA-Z%])").expect("a valid pattern"));

/// How a format reads an argument.
#[derive(Clone, Copy, Default)]
struct Reading {
    is_signed: bool,
    is_byte: bool,
}

fn readings(format: &[u8]) -> impl Iterator<Item = Reading> {
    let read = CONVERSION.captures_iter(format).flat_map(|found| {
        let (_, [options, size, letter]) = found.extract();
        let own = Reading { is_signed: matches!(letter, b"d" | b"i"), is_byte: size == b"hh" };
        let stars = options.iter().filter(|&&byte| byte == b'*').map(|_| Reading { is_signed: true, is_byte: false });
        stars.chain((letter != b"%").then_some(own))
    });
    read.chain(std::iter::repeat(Reading::default()))
}

/// CUDA knows only the sizes `h`, `l` and `ll`. After any other it reads the wrong arguments.
fn with_cuda_sizes(format: &[u8]) -> Cow<'_, [u8]> {
    CONVERSION.replace_all(format, |found: &Captures| {
        let size: &[u8] = match &found[2] {
            b"hh" | b"L" => b"",
            b"j" | b"z" | b"t" => b"ll",
            known => known,
        };
        [b"%", &found[1], size, &found[3]].concat()
    })
}

/// Each argument, and how it is read. Most integer types do not say whether they are signed, so the format does.
fn arguments_of(rewriter: &Rewriter, matched: &Match) -> Vec<(ValueId, Reading)> {
    let op = rewriter.op(matched.op);
    let by_format = op.operands().types().zip(readings(Printf(op).format().bytes()));
    let with_type =
        by_format.map(|(ty, it)| Reading { is_signed: it.is_signed && ty != Type::I1 && !ty.is_unsigned(), ..it });
    matched.operands.iter().copied().zip(with_type).collect()
}

/// C passes a float to a variadic function as a double, and a narrow integer as an `int`.
fn promoted(rewriter: &mut Rewriter, (value, Reading { is_signed, .. }): (ValueId, Reading)) -> ValueId {
    match (rewriter.ty(value).is_float(), rewriter.ty(value).width()) {
        (true, Some(64)) => value,
        (true, Some(..64)) => rewriter.apply_as(llvm::FPEXT, &[value], Type::F64),
        (true, Some(_)) => rewriter.apply_as(llvm::FPTRUNC, &[value], Type::F64),
        (false, Some(..32)) => rewriter.apply_as(if is_signed { llvm::SEXT } else { llvm::ZEXT }, &[value], Type::I32),
        _ => value,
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
    let length = rewriter.llvm_int(word, Printf(rewriter.op(op)).format().bytes().len() as i64 + 1);
    let [last, not_last] = [1, 0].map(|flag| rewriter.llvm_int(int, flag));
    let values = arguments_of(rewriter, matched);
    let mut groups = values.chunks(WORDS);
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

fn as_word(rewriter: &mut Rewriter, (value, reading): (ValueId, Reading)) -> ValueId {
    let value =
        if reading.is_signed || rewriter.ty(value).is_float() { promoted(rewriter, (value, reading)) } else { value };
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
    // LLVM's own expansion of this `printf` widens floats.
    let values = arguments_of(rewriter, matched)
        .into_iter()
        .map(|it| if rewriter.ty(it.0).is_float() { it.0 } else { promoted(rewriter, it) });
    let arguments: Vec<_> = std::iter::once(format).chain(values).collect();
    rewriter.llvm_call(printf, &arguments);
    rewriter.erase(matched.op)
}

/// CUDA takes the arguments in a struct.
pub fn vprintf(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let vprintf = declare(rewriter, matched.op, "vprintf", types::function(Type::I32, &[types::ptr(0); 2], false))?;
    let written = Printf(rewriter.op(matched.op)).format().bytes();
    let format = string_constant(rewriter, matched.op, FORMAT_PREFIX, &with_cuda_sizes(written), 0)?;
    let arguments = arguments_of(rewriter, matched).into_iter();
    let pass = |(value, reading): (_, Reading)| {
        let is_cut = reading.is_byte && rewriter.ty(value).is_integer() && rewriter.ty(value).width() > Some(8);
        let value = if is_cut { rewriter.apply_as(llvm::TRUNC, &[value], Type::I8) } else { value };
        promoted(rewriter, (value, reading))
    };
    let values: Vec<_> = arguments.map(pass).collect();
    let record = types::structure(&rewriter.ir.values(&values).type_list());
    let op = rewriter.op(matched.op);
    let function = op
        .ancestors()
        .find(|op| op.has(Trait::Function))
        .filter(|_| !op.ir.settings.keeps(MlirFault::StackInLoop) && op.may_repeat());
    let place = function.and_then(|function| function.body()).map_or(rewriter.place(), |entry| Place::Start(entry.id));
    let memory = rewriter.at(place, |rewriter| {
        let one = rewriter.llvm_index(Type::I64, 1);
        rewriter.llvm_alloca(record, one)
    });
    for (&value, index) in values.iter().zip(0..) {
        let field = rewriter.llvm_gep(memory, record, &[Index::Constant(0), Index::Constant(index)]);
        rewriter.llvm_store(value, field);
    }
    rewriter.llvm_call(vprintf, &[format, memory]);
    rewriter.erase(matched.op)
}
