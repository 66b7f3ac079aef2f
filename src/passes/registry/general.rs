//! Passes that serve every dialect.

use crate::ir::Result;
use crate::passes::{Pass, PassContext, PassOption};
use crate::rewrite::{Greedy, RegionSimplification};
use crate::transforms;

pub static PASSES: &[Pass] = &[
    Pass::new("canonicalize", "Canonicalizer", "Folds ops, erases dead ones and simplifies the rest.", canonicalize)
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
    Pass::new("reconcile-unrealized-casts", "ReconcileUnrealizedCastsPass", "Removes casts that cancel out.", |cx| {
        transforms::canonicalize::reconcile_casts(cx.ir, cx.op);
        Ok(())
    }),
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
