//! What every lowering to the llvm dialect shares: converted types, memref descriptors, calls, and op builders.

mod build;
mod calls;
pub mod debug_scopes;
mod descriptor;
mod elementwise;
mod flags;
pub mod half_division;
mod options;
mod runtime;
mod types;
mod unranked;
mod words;

pub use build::BuildLlvm;
pub use build::Index;
pub use calls::BuildCalls;
pub use calls::{Signature, is_any_memref};
pub use descriptor::{Descriptor, Extents};
pub use elementwise::{one_to_one, per_vector};
pub use flags::{has_unsupported_float, llvm_fastmath, with_attrs_of};
pub use options::PatternOptions;
pub use runtime::CallRuntime;
pub use types::Lowering;
pub use unranked::{Stored, Unranked};
pub use words::SplitWords;

use crate::ir::Op;
use crate::rewrite::{self, Conversion, Legality};
use crate::spec::ops;
use crate::spec::prelude::*;

pub type Match<'a> = rewrite::Match<'a, Lowering>;
pub type LlvmPattern = rewrite::ConversionPattern<Lowering>;

/// The llvm dialect and casts are legal, and all else is converted where a pattern can.
pub fn llvm_legality(op: Op) -> Legality {
    let is_legal = op.dialect() == "llvm" || op.is(ops::builtin::UNREALIZED_CONVERSION_CAST);
    if is_legal { Legality::Legal } else { Legality::Unknown }
}

impl Lowering {
    /// A conversion with [`llvm_legality`] and these tables.
    pub fn conversion(&self, tables: &[&[LlvmPattern]]) -> Conversion<'_, Lowering> {
        tables.iter().fold(Conversion::new(self, llvm_legality), |conversion, table| conversion.with(table))
    }
}
