//! The checks that need a target, or that MLIR's verifier leaves out. docs/checks.md lists them.
//!
//! They take verified IR, start no program and change nothing.

mod barriers;
mod instructions;
mod kernels;
pub mod launch_sizes;
mod launches;
mod linking;
mod mistakes;
mod shared_memory;
mod thread_values;

pub use self::kernels::is_any_kernel;
pub use self::mistakes::{check_private_buffers, has_kernel, no_kernel};

use self::launch_sizes::KernelLaunches;
use crate::dialects::gpu::object::selected;
use crate::ir::{Attr, Diagnostic, Op, Severity, Subject};
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::spec::{FieldName, Trait, field};
use crate::target::backend_of_target;
use crate::target::chips::Fault;

/// All checks, on `root` and everything in it.
pub fn check(root: Op) -> Vec<Diagnostic> {
    let without_kernel = |op: &Op| op.is(gpu::MODULE) && mistakes::lacks_kernel(*op);
    let idle = root.preorder().filter(without_kernel).map(|module| no_kernel(module).into_warning());
    [check_source(root), idle.collect(), check_with_targets(root)].concat()
}

/// The mistakes that are plain only in what was written. Outlining hides the constants of a launch from its body.
pub fn check_source(root: Op) -> Vec<Diagnostic> {
    let (mut found, launches) = (check_lowerable(root), std::cell::LazyCell::new(|| KernelLaunches::new(root)));
    for op in root.preorder() {
        found.extend(mistakes::check_indices(op));
        if op.is(gpu::LAUNCH) {
            barriers::check(op, None, &mut found);
        } else if op.has(Trait::Function) && op.parent().is_some_and(|parent| parent.is(gpu::MODULE)) {
            let only = launches.of(op).first().filter(|_| launches.of(op).len() == 1);
            barriers::check(op, only.copied(), &mut found);
        }
    }
    found
}

/// Those of [`check_source`] that keep a program from being compiled, and that running it would not show.
pub fn check_lowerable(root: Op) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    root.preorder().for_each(|op| mistakes::check_lowerable(op, &mut found));
    found
}

/// [`check_program`], and each module against its targets.
pub fn check_with_targets(root: Op) -> Vec<Diagnostic> {
    let mut found = check_program(root);
    for module in root.preorder().filter(|op| op.is(gpu::MODULE)) {
        found.extend(gpu::Module(module).targets().iter().flat_map(|&target| check_target(module, target)));
        // Compiling knows more of this than can be seen here, and reports it itself.
        linking::check(module, &mut found);
    }
    found
}

/// The checks that hold whatever the target is.
pub fn check_program(root: Op) -> Vec<Diagnostic> {
    let (mut found, mut launches) = (Vec::new(), launches::Launches::default());
    for op in root.preorder() {
        match op.kind() {
            gpu::LAUNCH_FUNC => found.extend(launches.check(op).err()),
            gpu::BINARY => found.extend(check_selection(op, field::objects)),
            gpu::MODULE => {
                found.extend(check_selection(op, field::targets));
                kernels::check(op, &mut found);
            }

            _ => {}
        }
    }
    found
}

/// The checks of a `gpu.module` against one of its targets.
pub fn check_target(module: Op, target: Attr) -> Vec<Diagnostic> {
    let Some(backend) = backend_of_target(target) else { return Vec::new() };
    let report = |fault: &Fault| {
        let mut diagnostic = module.plain_error(&fault.message);
        diagnostic.subject = (!fault.word.is_empty()).then(|| Subject::Word(fault.word.clone()));
        diagnostic.help = fault.nearest.map(|name| format!("did you mean '{name}'?"));
        diagnostic
    };
    let resolved = match backend.resolve(target, module.ir.settings.compat) {
        Ok(resolved) => resolved,
        Err(fault) => return vec![report(&fault)],
    };
    let mut found = resolved.warnings.iter().map(report).map(Diagnostic::into_warning).collect();
    kernels::check_marks(module, backend, resolved.chip, &mut found);
    check_private_buffers(module, backend, &mut found);
    if target.param(field::verifyTarget).int() != Some(0) {
        let before = found.len();
        backend.check_lowered(module, &resolved, &mut found);
        // What is left of an op that was lowered for another chip would be reported twice.
        if found[before..].iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
            instructions::check(module, backend, &resolved, &mut found);
        }
        shared_memory::check(module, resolved.chip, &mut found);
        shared_memory::check_allocations(module, &mut found);
    }
    found
}

/// `entries` names the op's objects or targets.
fn check_selection(op: Op, entries: FieldName) -> Option<Diagnostic> {
    let (selector, count) = (op.attr(field::offloadingHandler)?.param(field::target).attr()?, op.array(entries).len());
    if count == 0 || selected(op, op.array(entries)).is_some() {
        return None;
    }
    Some(op.error(match selector.as_big_int() {
        Some(index) => {
            format!("selects the object at index {index}, but its {entries} are numbered 0 to {}", count - 1)
        }
        None => format!("selects the object for {selector}, but has none for exactly that target"),
    }))
}
