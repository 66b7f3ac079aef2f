//! Passes that serve every dialect.

use std::io::Write;

use crate::ir::{Ir, OpId, Result};
use crate::passes::options::{choice, flag, int, list, text, unsigned, with_options};
use crate::passes::{Pass, PassContext, Pipeline};
use crate::rewrite::{Greedy, RegionSimplification};
use crate::spec::prelude::*;
use crate::syntax::{PrintOptions, print_op};
use crate::transforms;
use crate::transforms::canonicalize::{Selection, canonicalize};
use crate::transforms::inline::Inliner;

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "canonicalize",
        "Canonicalizer",
        "Folds ops, erases dead ones and simplifies the rest.",
        with_options!(
            cx,
            [
                disable_patterns = list("disable-patterns", "Ops or dialects whose patterns are left out."),
                enable_patterns = list("enable-patterns", "The only ops or dialects whose patterns run."),
                max_iterations = int("max-iterations", 10, "Rounds over the IR; -1 for no limit."),
                max_num_rewrites = int("max-num-rewrites", -1, "Pattern applications in one round; -1 for no limit."),
                region_simplify = choice::<RegionSimplification>("region-simplify", "How far blocks are simplified."),
                test_convergence = flag("test-convergence", false, "Fail if the last round still changed something."),
                top_down = flag("top-down", true, "Visit ops from first to last.")
            ],
            {
                let [max_iterations, max_rewrites] =
                    [max_iterations, max_num_rewrites].map(|limit| usize::try_from(limit).unwrap_or(usize::MAX));
                let driver =
                    Greedy { top_down, regions: region_simplify, max_iterations, max_rewrites, ..Greedy::default() };
                let selection = Selection { enabled: &enable_patterns, disabled: &disable_patterns };
                if !canonicalize(cx.ir, cx.op, driver, &selection)? && test_convergence {
                    let message = format!("canonicalization did not converge in {max_iterations} rounds");
                    return Err(cx.ir.op(cx.op).plain_error(message));
                }
                Ok(())
            }
        ),
    )
    .divisible(),
    Pass::new("cse", "CSE", "Replaces each op with an equal earlier one, and erases unused ones.", |cx| {
        transforms::cse::run(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
    Pass::configured(
        "inline",
        "Inliner",
        "Replaces calls with the bodies of their functions.",
        with_options!(
            cx,
            [
                default_pipeline =
                    text("default-pipeline", "canonicalize", "The passes that simplify a function before and after.")
                        .checked(check_passes),
                inlining_threshold =
                    unsigned("inlining-threshold", u32::MAX, "The largest callee, in percent of its caller's size."),
                max_iterations = unsigned("max-iterations", 4, "Rounds of simplifying and inlining for each function."),
                op_pipelines =
                    list("op-pipelines", "Pipelines such as `func.func(cse)` that replace the default for one op.")
                        .checked(|text| Pipeline::parse(text).map(drop).map_err(|error| error.to_string()))
            ],
            {
                let pipelines = op_pipelines
                    .iter()
                    .map(|text| Pipeline::parse(text))
                    .chain([Pipeline::of_passes(&default_pipeline)]);
                let pipelines: Vec<_> = pipelines.map(|pipeline| pipeline.expect("the option was checked")).collect();
                inline(cx, &pipelines, max_iterations as u32, inlining_threshold as u32)
            }
        ),
    ),
    Pass::new("loop-invariant-code-motion", "LoopInvariantCodeMotion", "Moves pure ops out of loops.", |cx| {
        transforms::hoist::run(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
    Pass::configured(
        "composite-fixed-point-pass",
        "CompositeFixedPointPass",
        "Repeats passes until they change nothing.",
        with_options!(
            cx,
            [
                max_iterations =
                    int("max-iterations", 10, "Rounds after which it gives up, with a warning.").checked(|text| {
                        if text == "0" || text.starts_with('-') {
                            Err(format!("Invalid maxIterations value: {text}"))
                        } else {
                            Ok(())
                        }
                    }),
                name = text("name", "CompositeFixedPointPass", "What the warning calls it."),
                pipeline = text("pipeline", "", "The passes.").checked(check_passes)
            ],
            repeat(cx, &pipeline, &name, max_iterations)
        ),
    )
    .reading_other_bodies(),
    Pass::configured(
        "print-ir",
        "PrintIRPass",
        "Prints the IR to standard error.",
        with_options!(cx, [label = text("label", "", "What to put in the header.")], {
            let op = cx.ir.op(cx.op);
            let text = print_op(op, PrintOptions { local_scope: op.block().is_some(), ..PrintOptions::default() });
            let label = if label.is_empty() { label } else { format!(" {label}") };
            _ = write!(std::io::stderr(), "// -----// IR Dump{label} //----- //\n{}\n", text.trim_end());
            Ok(())
        }),
    )
    .reading_other_bodies(),
    Pass::new("strip-debuginfo", "StripDebugInfo", "Makes every location unknown.", |cx| {
        transforms::strip_debuginfo::run(cx.ir, cx.op);
        Ok(())
    }),
    Pass::new("symbol-dce", "SymbolDCE", "Erases private symbols that nothing uses.", |cx| {
        transforms::symbol_dce::run(cx.ir, cx.op)
    }),
    Pass::new("reconcile-unrealized-casts", "ReconcileUnrealizedCastsPass", "Removes casts that cancel out.", |cx| {
        transforms::canonicalize::reconcile_casts(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
];

fn check_passes(text: &str) -> Result<(), String> {
    Pipeline::of_passes(text).map(drop).map_err(|error| error.to_string())
}

fn repeat(cx: &mut PassContext, passes: &str, name: &str, most_rounds: i64) -> Result {
    let pipeline = Pipeline::of_passes(passes).expect("the option was checked");
    let text = |cx: &PassContext| print_op(cx.ir.op(cx.op), PrintOptions { generic: true, ..PrintOptions::default() });
    let mut before = text(cx);
    for _ in 0..=most_rounds {
        cx.manager.run_quietly(&pipeline, cx.ir, cx.op, &mut cx.diagnostics)?;
        if std::mem::replace(&mut before, text(cx)) == before {
            return Ok(());
        }
    }
    let message = format!("Composite pass \"{name}\"+ didn't converge in {most_rounds} iterations");
    cx.diagnostics.push(cx.ir.op(cx.op).plain_error(message).into_warning());
    Ok(())
}

fn inline(cx: &mut PassContext, pipelines: &[Pipeline], max_iterations: u32, threshold: u32) -> Result {
    let manager = cx.manager;
    let simplify = &mut |ir: &mut Ir, function: OpId| {
        let pipeline = pipelines.iter().find(|pipeline| pipeline.is_anchored_at(ir.op(function).name()));
        pipeline.map_or(Ok(()), |pipeline| manager.run_quietly(pipeline, ir, function, &mut cx.diagnostics))
    };
    Inliner { max_iterations, threshold, simplify }.run(cx.ir, cx.op)
}
