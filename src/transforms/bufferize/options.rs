//! The options of `one-shot-bufferize`, and which ops take part under them.

use crate::dialects::bufferization::buffers::{Buffers, Spaces};
use crate::ir::{Diagnostic, Loc, Op, Result};
use crate::spec::bufferize::{Bufferize, Role};
use crate::spec::cases::choice;
use crate::spec::prelude::*;

choice!(BoundaryLayout Inferred "infer-layout-map", Identity "identity-layout-map", Dynamic "fully-dynamic-layout-map");
choice!(UnknownLayout Dynamic "fully-dynamic-layout-map", Identity "identity-layout-map", Inferred "infer-layout-map");
choice!(Heuristic BottomUp "bottom-up", TopDown "top-down", FromTerminators "bottom-up-from-terminators", Fuzzer "fuzzer");

pub struct Options {
    pub allocs_from_loops: bool,
    pub unknown_ops: bool,
    pub seed: u64,
    pub heuristic: Heuristic,
    pub alignment: i64,
    pub function_boundaries: bool,
    pub parallel_regions: bool,
    pub copy_before_write: bool,
    pub dialects: Vec<String>,
    pub dump_alias_sets: bool,
    pub boundary_layout: BoundaryLayout,
    pub must_infer_space: bool,
    pub unanalysed_functions: Vec<String>,
    pub print_conflicts: bool,
    pub analysis_only: bool,
    pub unknown_layout: UnknownLayout,
    pub encoding_is_space: bool,
    /// An argument of a public function is written only if it is marked `bufferization.writable`, and the runtime's
    /// functions are known.
    pub is_whole_program: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            allocs_from_loops: false,
            unknown_ops: false,
            seed: 0,
            heuristic: Heuristic::BottomUp,
            alignment: 64,
            function_boundaries: false,
            parallel_regions: true,
            copy_before_write: false,
            dialects: Vec::new(),
            dump_alias_sets: false,
            boundary_layout: BoundaryLayout::Inferred,
            must_infer_space: false,
            unanalysed_functions: Vec::new(),
            print_conflicts: false,
            analysis_only: false,
            unknown_layout: UnknownLayout::Dynamic,
            encoding_is_space: false,
            is_whole_program: false,
        }
    }
}

impl Options {
    pub(super) fn check(&self, module: Op) -> Result {
        if self.must_infer_space && self.encoding_is_space {
            let both = "'must-infer-memory-space' and 'use-encoding-for-memory-space'";
            return Err(Diagnostic::error(
                module.loc(),
                format!("only one of {both} are allowed in one-shot-bufferize"),
            ));
        }
        let faults = [
            (
                self.unknown_layout == UnknownLayout::Inferred,
                "'infer-layout-map' is not a valid value for 'unknown-type-conversion'",
            ),
            (
                self.copy_before_write && self.analysis_only,
                "'copy-before-write' cannot be used with 'test-analysis-only'",
            ),
            (self.print_conflicts && !self.analysis_only, "'print-conflicts' requires 'test-analysis-only'"),
            (self.dump_alias_sets && !self.analysis_only, "'dump-alias-sets' requires 'test-analysis-only'"),
            (
                !self.unanalysed_functions.is_empty() && !self.function_boundaries,
                "'no-analysis-func-filter' requires 'bufferize-function-boundaries'",
            ),
        ];
        let fault = faults.iter().find(|fault| fault.0);
        fault.map_or(Ok(()), |(_, text)| Err(Diagnostic::error(Loc::Unknown, format!("Invalid option: {text}"))))
    }

    pub(super) fn buffers(&self) -> Buffers {
        let spaces = match () {
            _ if self.must_infer_space => Spaces::Inferred,
            _ if self.encoding_is_space => Spaces::Encoding,
            _ => Spaces::Zero,
        };
        let unknown_is_contiguous = self.unknown_layout == UnknownLayout::Identity;
        Buffers { alignment: self.alignment, spaces, unknown_is_contiguous, ..Buffers::default() }
    }

    /// Whether the op is meant to lose its tensors.
    pub(super) fn allows(&self, op: Op) -> bool {
        let role = op.def().bufferize.as_ref().map(|clause| clause.role);
        let is_boundary = op.dialect() == "func" || matches!(role, Some(Role::Function | Role::Calls | Role::Returns));
        (self.function_boundaries || !is_boundary)
            && (self.dialects.is_empty() || self.dialects.iter().any(|dialect| dialect == op.dialect()))
    }

    /// `None` for an op that stays as it is, of which nothing is assumed.
    pub(super) fn clause(&self, op: Op) -> Option<&'static Bufferize> {
        op.def().bufferize.filter(|_| self.allows(op))
    }

    pub(super) fn role(&self, op: Op) -> Option<Role> {
        self.clause(op).map(|clause| clause.role)
    }

    pub(super) fn skips_analysis_of(&self, function: Op) -> bool {
        let is_listed = |name: &String| function.symbol_name().is_some_and(|own| own.as_str() == name);
        self.copy_before_write || self.unanalysed_functions.iter().any(is_listed)
    }
}
