//! `annotate-target`: records a chip and the features that clang would give it on a module.

use super::{PassContext, PassOption};
use crate::ir::{Attr, Result, joined};
use crate::target::chips::Resolved;

pub const OPTIONS: &[PassOption] = &[
    PassOption::text("chip", "", "The chip, or a target ID."),
    PassOption::text("features", "", "Features to lay over the chip's, separated by commas."),
];

pub fn run(cx: &mut PassContext) -> Result {
    let (module, chip) = (cx.ir.op(cx.op), cx.options.text("chip"));
    if chip.is_empty() {
        return Err(module.plain_error("annotate-target needs a chip, such as chip=gfx908"));
    }
    let resolved = Resolved::new(chip, cx.options.text("features"));
    let resolved = resolved.map_err(|fault| module.plain_error(fault.to_string()))?;
    let features = joined(resolved.signed_features(), ",");
    cx.ir.set_attr(cx.op, "omp.target_cpu", Attr::string(resolved.chip.name));
    cx.ir.set_attr(cx.op, "omp.target_cpu_features", Attr::string(features.as_str()));
    Ok(())
}
