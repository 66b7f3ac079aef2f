//! `convert-to-llvm`: the lowerings of every dialect that has one, in a single conversion.

use super::llvm::{LlvmPattern, Lowering};
use super::{arith_to_llvm, cf_to_llvm, func_to_llvm, index_to_llvm, math_to_llvm, memref_to_llvm, ub_to_llvm};
use crate::ir::{Diagnostic, Ir, Op, OpId, Result};
use crate::rewrite::{Conversion, Legality};
use crate::spec::DialectDef;

/// Each table, with the dialect whose ops it lowers.
pub static TABLES: &[(&str, &[LlvmPattern])] = &[
    ("arith", arith_to_llvm::PATTERNS),
    ("cf", cf_to_llvm::BRANCHES),
    ("cf", cf_to_llvm::ASSERTIONS),
    ("func", func_to_llvm::PATTERNS),
    ("index", index_to_llvm::PATTERNS),
    ("math", math_to_llvm::PATTERNS),
    ("memref", memref_to_llvm::PATTERNS),
    ("ub", ub_to_llvm::PATTERNS),
    ("nvvm", super::nvvm_to_llvm::PATTERNS),
    ("vector", super::vector::to_llvm::PATTERNS),
];

/// `dialects` is empty for all.
pub fn run(ir: &mut Ir, root: OpId, dialects: &[String]) -> Result {
    if let Some(name) = dialects.iter().find(|name| TABLES.iter().all(|(known, _)| known != name)) {
        let fault = match DialectDef::named(name) {
            Some(_) => "dialect does not implement ConvertToLLVMPatternInterface",
            None => "dialect not loaded",
        };
        return Err(Diagnostic::error(ir.op(root).loc(), format!("{fault}: {name}")));
    }
    let lowering = Lowering::new(ir.op(root), 64);
    let legality = |op: Op| if op.dialect() == "llvm" { Legality::Legal } else { Legality::Unknown };
    let chosen = TABLES.iter().filter(|(name, _)| dialects.is_empty() || dialects.iter().any(|listed| listed == name));
    chosen.fold(Conversion::new(&lowering, legality), |conversion, (_, table)| conversion.with(table)).run(ir, root)
}
