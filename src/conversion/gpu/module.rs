//! The steps that take a whole `gpu.module` to the llvm dialect and a vendor's.

use super::rewrites;
use crate::conversion::complex::{Range, to_standard};
use crate::conversion::llvm::{LlvmPattern, Lowering};
use crate::conversion::to_llvm::TABLES;
use crate::ir::{Attr, Ir, MlirFault, Op, OpId, Result};
use crate::rewrite::{Conversion, Greedy, Legality, Patterns};
use crate::spec::ops::func;
use crate::spec::prelude::*;
use crate::spec::{DialectDef, field};

/// Applies the vendor's tables, and those of `dialects`, or of all if it is empty. Math is left to the vendor's.
pub fn lower_module(
    ir: &mut Ir,
    module: OpId,
    cx: &Lowering,
    dialects: &[String],
    vendor_rewrites: Patterns,
    vendor: &[&[LlvmPattern]],
    legality: fn(Op) -> Legality,
) -> Result {
    let lacks_table =
        |name: &&String| DialectDef::named(name).is_some() && TABLES.iter().all(|(known, _)| known != name);
    if let Some(name) = dialects.iter().find(lacks_table) {
        return Err(ir
            .op(module)
            .plain_error(format!("dialect does not implement ConvertToLLVMPatternInterface: {name}")));
    }
    // AMD's library has no C interface behind its functions.
    let is_in_library = |op: &Op| {
        op.body().is_none()
            && op.symbol_name().is_some_and(|name| name.as_str().starts_with("__ocml_"))
            && !ir.settings.keeps(MlirFault::ComplexExpansion)
    };
    let functions = ir.op(module).children().filter(|op| op.is(func::FUNC) && !is_in_library(op));
    let functions: Vec<_> = functions.map(|op| op.id).collect();
    for function in functions {
        ir.set_attr(function, field::llvm::emit_c_interface, Attr::UNIT);
    }
    // Then the vendor's library serves for the real functions.
    if dialects.is_empty() && !ir.settings.keeps(MlirFault::ComplexExpansion) {
        to_standard::run(ir, module, Range::Improved)?;
    }
    Greedy::default().run(ir, module, &mut vendor_rewrites.with(rewrites::PATTERNS))?;

    let is_chosen =
        |name: &str| name != "math" && (dialects.is_empty() || dialects.iter().any(|listed| listed == name));
    let common = TABLES.iter().filter(|(name, _)| is_chosen(name)).map(|&(_, table)| table);
    vendor.iter().copied().chain(common).fold(Conversion::new(cx, legality), Conversion::with).run(ir, module)
}
