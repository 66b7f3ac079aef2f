//! Passes that give tensors buffers.

use crate::passes::Pass;
use crate::passes::options::{choice, flag, list, text, unsigned, with_options};
use crate::spec::cases::Case;
use crate::transforms::bufferize::options::{BoundaryLayout, Heuristic, Options, UnknownLayout};
use crate::transforms::bufferize::{self, empty};

fn is_heuristic(name: &str) -> Result<(), String> {
    let known = "bottom-up, top-down, bottom-up-from-terminators, fuzzer";
    Heuristic::from_name(name).map(drop).ok_or_else(|| format!("'{name}' is not one of {known}"))
}

fn is_alignment(bytes: &str) -> Result<(), String> {
    let is_odd = bytes.parse::<u64>().is_ok_and(|bytes| bytes != 0 && !bytes.is_power_of_two());
    if is_odd { Err(format!("'{bytes}' is not a power of two")) } else { Ok(()) }
}

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "one-shot-bufferize",
        "OneShotBufferizePass",
        "Turns ops on tensors into ops on memrefs, in place where that keeps their meaning.",
        with_options!(
            cx,
            [
                allocs_from_loops = flag(
                    "allow-return-allocs-from-loops",
                    false,
                    "Lets a loop yield a buffer other than the one it took."
                ),
                unknown_ops = flag("allow-unknown-ops", false, "Leaves ops that cannot be bufferized on tensors."),
                seed = unsigned("analysis-fuzzer-seed", 0, "The seed of the heuristic `fuzzer`."),
                heuristic = text("analysis-heuristic", "bottom-up", "The order in which ops are put in place.")
                    .checked(is_heuristic),
                alignment =
                    unsigned("buffer-alignment", 64, "Of new buffers, in bytes; 0 for none.").checked(is_alignment),
                function_boundaries =
                    flag("bufferize-function-boundaries", false, "Also signatures, calls and returns."),
                parallel_regions =
                    flag("check-parallel-regions", true, "Gives each thread its own copy of what it writes."),
                copy_before_write =
                    flag("copy-before-write", false, "Skips the analysis, and copies before every write."),
                dialects = list("dialect-filter", "Only the ops of these dialects."),
                dump_alias_sets =
                    flag("dump-alias-sets", false, "Annotates tensors with those that may share a buffer."),
                boundary_layout =
                    choice::<BoundaryLayout>("function-boundary-type-conversion", "The layouts in signatures."),
                must_infer_space = flag("must-infer-memory-space", false, "Assumes no default memory space."),
                unanalysed_functions =
                    list("no-analysis-func-filter", "In these functions, copies before every write."),
                print_conflicts = flag("print-conflicts", false, "Annotates ops with the reason for each copy."),
                analysis_only =
                    flag("test-analysis-only", false, "Only annotates the operands that would be in place."),
                unknown_layout =
                    choice::<UnknownLayout>("unknown-type-conversion", "The layouts that cannot be inferred."),
                encoding_is_space =
                    flag("use-encoding-for-memory-space", false, "Takes a tensor's encoding as its memory space.")
            ],
            {
                let options = Options {
                    allocs_from_loops,
                    unknown_ops,
                    seed: seed as u64,
                    heuristic: Heuristic::from_name(&heuristic).unwrap_or(Heuristic::BottomUp),
                    alignment,
                    function_boundaries,
                    parallel_regions,
                    copy_before_write,
                    dialects,
                    dump_alias_sets,
                    boundary_layout,
                    must_infer_space,
                    unanalysed_functions,
                    print_conflicts,
                    analysis_only,
                    unknown_layout,
                    encoding_is_space,
                    is_whole_program: false,
                };
                bufferize::run(cx.ir, cx.op, &options)
            }
        ),
    )
    .on("builtin.module"),
    Pass::new(
        "empty-tensor-to-alloc-tensor",
        "EmptyTensorToAllocTensorPass",
        "Turns `tensor.empty` into `bufferization.alloc_tensor`.",
        |cx| empty::to_allocations(cx.ir, cx.op),
    ),
    Pass::new(
        "eliminate-empty-tensors",
        "EmptyTensorEliminationPass",
        "Computes a tensor that is inserted somewhere in that place, and not in a `tensor.empty`.",
        |cx| empty::eliminate(cx.ir, cx.op),
    ),
];
