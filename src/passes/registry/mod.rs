//! Every pass and named pipeline, in one table for each group. A row reads:
//!
//! ```text
//! Pass::configured("strip-names", "StripNamesPass", "Removes names.",
//!     with_options!(cx, [all = flag("all", false, "Those of kernels too.")], strip(cx.ir, cx.op, all)))
//!     .on("gpu.module"),
//! ```

pub mod added;
mod bufferize;
mod buffers;
mod complex;
mod device;
mod general;
mod host;
mod linalg;
mod loops;
mod numbers;
mod pipelines;
mod structure;
mod target;
mod to_llvm;
mod values;

use super::Pass;

/// Each group's heading and rows.
pub static GROUPS: &[(&str, &[Pass])] = &[
    ("General", general::PASSES),
    ("Values and memory", values::PASSES),
    ("From tensors to buffers", bufferize::PASSES),
    ("Structured ops", linalg::PASSES),
    ("Placing and freeing buffers", buffers::PASSES),
    ("Complex numbers", complex::PASSES),
    ("Loops and addresses", loops::PASSES),
    ("Structure", structure::PASSES),
    ("Numbers, vectors and memory accesses", numbers::PASSES),
    ("To the llvm dialect", to_llvm::PASSES),
    ("Device code", device::PASSES),
    ("Host code", host::PASSES),
    ("Targets and binaries", target::PASSES),
    ("Pipelines", pipelines::PASSES),
];

pub fn built_in() -> impl Iterator<Item = &'static Pass> {
    GROUPS.iter().flat_map(|(_, passes)| *passes)
}

pub fn all() -> impl Iterator<Item = &'static Pass> {
    built_in().chain(std::iter::once_with(added::all).flatten())
}

pub fn find(name: &str) -> Option<&'static Pass> {
    all().find(|pass| pass.name == name)
}
