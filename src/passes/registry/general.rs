//! Passes that serve every dialect.

use crate::ir::{Ir, OpId, Result};
use crate::passes::{Pass, PassContext, PassOption, Pipeline};
use crate::rewrite::{Greedy, RegionSimplification};
use crate::transforms;
use crate::transforms::inline::Inliner;

pub static PASSES: &[Pass] = &[
    Pass::new("canonicalize", "Canonicalizer", "Folds ops, erases dead ones and simplifies the rest.", canonicalize)
        .divisible()
        .with(&[
            PassOption::list("disable-patterns", "Ops or dialects whose patterns are left out."),
            PassOption::list("enable-patterns", "The only ops or dialects whose patterns run."),
            PassOption::int("max-iterations", 10, "Rounds over the IR; -1 for no limit."),
            PassOption::int("max-num-rewrites", -1, "Pattern applications in one round; -1 for no limit."),
            PassOption::choice(
                "region-simplify",
                &["normal", "disabled", "aggressive"],
                "How far blocks are simplified.",
            ),
            PassOption::flag("test-convergence", false, "Fail if the last round still changed something."),
            PassOption::flag("top-down", true, "Visit ops from first to last."),
        ]),
    Pass::new("cse", "CSE", "Replaces each op with an equal earlier one, and erases unused ones.", |cx| {
        transforms::cse::run(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
    Pass::new("inline", "Inliner", "Replaces calls with the bodies of their functions.", inline).with(&[
        PassOption::text("default-pipeline", "canonicalize", "The passes that simplify a function before and after.")
            .checked(|text| Pipeline::of_passes(text).map(drop).map_err(|error| error.to_string())),
        PassOption::unsigned("inlining-threshold", u32::MAX, "The largest callee, in percent of its caller's size."),
        PassOption::unsigned("max-iterations", 4, "Rounds of simplifying and inlining for each function."),
        PassOption::list("op-pipelines", "Pipelines such as `func.func(cse)` that replace the default for one op.")
            .checked(|text| Pipeline::parse(text).map(drop).map_err(|error| error.to_string())),
    ]),
    Pass::new("loop-invariant-code-motion", "LoopInvariantCodeMotion", "Moves pure ops out of loops.", |cx| {
        transforms::hoist::run(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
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

fn canonicalize(cx: &mut PassContext) -> Result {
    let options = cx.options;
    let limit = |name| usize::try_from(options.int(name)).unwrap_or(usize::MAX);
    let regions = match options.text("region-simplify") {
        "disabled" => RegionSimplification::Disabled,
        "aggressive" => RegionSimplification::Aggressive,
        _ => RegionSimplification::Normal,
    };
    let (max_iterations, max_rewrites) = (limit("max-iterations"), limit("max-num-rewrites"));
    let driver =
        Greedy { top_down: options.flag("top-down"), regions, max_iterations, max_rewrites, ..Greedy::default() };
    let (enabled, disabled) = (options.list("enable-patterns"), options.list("disable-patterns"));
    let selection = transforms::canonicalize::Selection { enabled, disabled };
    if !transforms::canonicalize::canonicalize(cx.ir, cx.op, driver, &selection)? && options.flag("test-convergence") {
        return Err(cx
            .ir
            .op(cx.op)
            .plain_error(format!("canonicalization did not converge in {max_iterations} rounds")));
    }
    Ok(())
}

fn inline(cx: &mut PassContext) -> Result {
    let (options, manager) = (cx.options, cx.manager);
    let pipelines = options.list("op-pipelines").iter().map(|text| Pipeline::parse(text));
    let pipelines = pipelines.chain([Pipeline::of_passes(options.text("default-pipeline"))]);
    let pipelines: Vec<Pipeline> = pipelines.map(|pipeline| pipeline.expect("the option was checked")).collect();
    let simplify = &mut |ir: &mut Ir, function: OpId| {
        let pipeline = pipelines.iter().find(|pipeline| pipeline.is_anchored_at(ir.op(function).name()));
        pipeline.map_or(Ok(()), |pipeline| manager.run_quietly(pipeline, ir, function, &mut cx.diagnostics))
    };
    let number = |name| options.int(name) as u32;
    Inliner { max_iterations: number("max-iterations"), threshold: number("inlining-threshold"), simplify }
        .run(cx.ir, cx.op)
}
