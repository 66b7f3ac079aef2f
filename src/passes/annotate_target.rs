//! `annotate-target`: records a chip and the features that clang would give it on a module.

use super::PassContext;
use super::pass::{Configured, Run};
use crate::ir::{Attr, Result, joined};
use crate::passes::options::{text, with_options};
use crate::spec::FieldName;
use crate::spec::prelude::*;
use crate::target::chips::Resolved;

pub const PASS: Configured<Run> = with_options!(
    cx,
    [
        chip = text("chip", "", "The chip, or a target ID."),
        features = text("features", "", "Features to lay over the chip's, separated by commas.")
    ],
    run(cx, &chip, &features)
);

fn run(cx: &mut PassContext, chip: &str, features: &str) -> Result {
    let module = cx.ir.op(cx.op);
    if chip.is_empty() {
        return Err(module.plain_error("annotate-target needs a chip, such as chip=gfx908"));
    }
    let resolved = Resolved::new(chip, features);
    let resolved = resolved.map_err(|fault| module.plain_error(fault.to_string()))?;
    let features = joined(resolved.signed_features(), ",");
    cx.ir.set_attr(cx.op, FieldName::new("omp.target_cpu"), Attr::string(resolved.chip.name));
    cx.ir.set_attr(cx.op, FieldName::new("omp.target_cpu_features"), Attr::string(features.as_str()));
    Ok(())
}
