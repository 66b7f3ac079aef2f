//! What each op does, written from its documentation and the vendors' manuals. Nothing here calls a fold or a lowering,
//! so the simulator can judge those.

mod affine;
mod amd_buffers;
mod amd_lanes;
mod amd_matrix;
mod arith;
mod assembly;
mod async_copy;
mod bufferization;
mod complex;
mod control;
mod gpu;
mod intrinsics;
mod launch;
mod linalg;
mod llvm;
mod math;
mod matrix;
mod memref;
mod nvidia_matrix;
mod nvvm;
mod print;
mod runtime;
mod small_floats;
mod subgroup;
mod tensor;
mod transfer;
mod vector;
mod views;
mod winograd;

use super::coder::{Builtin, Code, Coded, Coder, Meanings, fixed};
use crate::ir::{Op, OpKind};
use crate::spec::OpDef;
use crate::spec::prelude::*;

pub use self::launch::{enqueue_kernel, wait};
pub use self::math::library as math_library;
pub use self::print::print_result;

enum Ops {
    Listed(&'static [OpKind]),
    /// For families whose names say what they do.
    Named(fn(&str) -> bool),
}

struct Meaning(Ops, Code);

const fn on(kinds: &'static [OpKind], code: Code) -> Meaning {
    Meaning(Ops::Listed(kinds), code)
}

const fn named(test: fn(&str) -> bool, code: Code) -> Meaning {
    Meaning(Ops::Named(test), code)
}

/// For a hint, or a terminator that the op around it reads.
fn nothing(_: &mut Coder, _: Op) -> Coded {
    Ok(Vec::new())
}

/// For an op whose results are its operands.
fn same(c: &mut Coder, op: Op) -> Coded {
    Ok(c.all(op.operands()))
}

fn first(c: &mut Coder, op: Op) -> Coded {
    Ok(c.get(op.operand(0)))
}

fn lacking<T>(what: &str) -> Coded<T> {
    Err(format!("has {what}, which the simulator lacks"))
}

static TABLES: &[&[Meaning]] = &[
    affine::OPS,
    amd_buffers::OPS,
    amd_lanes::OPS,
    amd_matrix::OPS,
    arith::OPS,
    assembly::OPS,
    async_copy::OPS,
    bufferization::OPS,
    complex::OPS,
    control::OPS,
    gpu::OPS,
    intrinsics::OPS,
    launch::OPS,
    linalg::OPS,
    llvm::OPS,
    math::OPS,
    matrix::OPS,
    memref::OPS,
    nvidia_matrix::OPS,
    nvvm::OPS,
    print::OPS,
    small_floats::OPS,
    subgroup::OPS,
    tensor::OPS,
    transfer::OPS,
    vector::OPS,
    views::OPS,
    winograd::OPS,
];

pub fn code_of(def: &OpDef) -> Option<Code> {
    let matches = |meaning: &&Meaning| match meaning.0 {
        Ops::Listed(kinds) => kinds.contains(&def.kind),
        Ops::Named(test) => def.is_registered() && test(def.name),
    };
    TABLES.iter().copied().flatten().find(matches).map(|meaning| meaning.1)
}

/// Functions by their names, which are separated by spaces.
type Functions = &'static [(&'static str, Builtin)];

pub static FUNCTIONS: &[Functions] =
    &[print::FUNCTIONS, runtime::FUNCTIONS, async_copy::FUNCTIONS, amd_lanes::FUNCTIONS, nvvm::FUNCTIONS];

/// Starts the name of a function's form that takes each memref by its address.
const C_INTERFACE: &str = "_mlir_ciface_";

fn builtin(name: &str) -> Option<Builtin> {
    let listed = FUNCTIONS.iter().copied().flatten().find(|(names, _)| names.split(' ').any(|known| known == name));
    if listed.is_none()
        && name.strip_prefix(C_INTERFACE).is_some_and(|name| name.starts_with("printMemref") && builtin(name).is_some())
    {
        return Some(|c, name, arguments, results| {
            let memref = runtime::by_pointer(c, fixed::<1>(arguments)?[0]);
            c.builtin(&name[C_INTERFACE.len()..], &memref, results)
        });
    }
    listed.map(|&(_, code)| code).or_else(|| math::library(name))
}

pub const MEANINGS: Meanings = Meanings { of_op: |op| code_of(op.def()), of_function: builtin };
