//! `convert-to-llvm`: the lowerings of every dialect that has one, in a single conversion.

use super::llvm::{LlvmPattern, Lowering};
use super::{
    arith_to_llvm, cf_to_llvm, func_to_llvm, gpu_to_nvvm, index_to_llvm, math_to_llvm, memref_to_llvm, ub_to_llvm,
};
use crate::ir::{Diagnostic, Ir, Loc, Op, OpId, Result};
use crate::rewrite::{Conversion, Legality};
use crate::spec::ops::gpu::Module;
use crate::spec::prelude::*;
use crate::spec::{DialectDef, attrs, ops};

/// Each table, with the dialect whose ops it lowers.
pub static TABLES: &[(&str, &[LlvmPattern])] = &[
    ("arith", arith_to_llvm::PATTERNS),
    ("cf", cf_to_llvm::BRANCHES),
    ("cf", cf_to_llvm::ASSERTIONS),
    ("complex", super::complex::to_llvm::PATTERNS),
    ("func", func_to_llvm::PATTERNS),
    ("index", index_to_llvm::PATTERNS),
    ("math", math_to_llvm::PATTERNS),
    ("memref", memref_to_llvm::PATTERNS),
    ("ub", ub_to_llvm::PATTERNS),
    ("nvvm", super::nvvm_to_llvm::PATTERNS),
    ("vector", super::vector::to_llvm::PATTERNS),
];

/// `dialects` is empty for all. With `for_targets`, a `gpu.module` whose one target is NVIDIA's has its gpu ops lowered too.
pub fn run(ir: &mut Ir, root: OpId, dialects: &[String], for_targets: bool) -> Result {
    if let Some(name) = dialects.iter().find(|name| TABLES.iter().all(|(known, _)| known != name)) {
        let fault = match DialectDef::named(name) {
            Some(_) => "dialect does not implement ConvertToLLVMPatternInterface",
            None => "dialect not loaded",
        };
        return Err(Diagnostic::error(Loc::Unknown, format!("{fault}: {name}")));
    }
    let mut lowering = Lowering::new(ir.op(root), 64);
    let for_nvidia = for_targets
        && ir.op(root).is(ops::gpu::MODULE)
        && matches!(Module(ir.op(root)).targets(), [only] if only.is(attrs::nvvm::TARGET));
    let device = for_nvidia.then(|| gpu_to_nvvm::configure(&mut lowering, false));
    let legality = |op: Op| match op.dialect() {
        _ if for_nvidia => gpu_to_nvvm::legality(op),
        "llvm" => Legality::Legal,
        _ => Legality::Unknown,
    };
    let chosen = TABLES.iter().filter(|(name, _)| dialects.is_empty() || dialects.iter().any(|listed| listed == name));
    let tables = device.into_iter().flatten().chain(chosen.map(|&(_, table)| table));
    tables.fold(Conversion::new(&lowering, legality), Conversion::with).run(ir, root)
}
