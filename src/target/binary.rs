//! Replaces each `gpu.module` with a `gpu.binary` that holds one object for each of its targets.

use std::cmp::Reverse;
use std::sync::Arc;

use super::amd::block_limits::BlockLimits;
use super::serialize::{KernelResources, SerializeOptions, Serialized};
use super::worker::Pool;
use super::{backend_for_target, backend_of_target, culprit, llvm_ir};
use crate::ir::{Attr, Diagnostic, Ir, Name, NamedAttr, Op, OpId, OpState, Param, Place, Result, Severity};
use crate::parallel;
use crate::spec::ops::gpu::Module;
use crate::spec::ops::llvm::Func;
use crate::spec::prelude::*;
use crate::spec::{attrs, field, ops};
use crate::syntax::{PrintOptions, print_op};

/// The property of an object that holds its module's text, for the simulator.
pub const CARRIED_MODULE: &str = "gpuir.module";

/// One module for one target.
struct Task {
    module: OpId,
    target: Attr,
    llvm_ir: Arc<str>,
}

/// Compiles the modules directly in `parent`, each for the targets in which `check` finds no error. An error leaves all
/// modules in place, and holds the faults of all targets.
pub fn compile_modules(
    ir: &mut Ir,
    parent: OpId,
    options: &SerializeOptions,
    check: impl Fn(Op, Attr) -> Vec<Diagnostic>,
    warnings: &mut Vec<Diagnostic>,
) -> Result {
    let modules: Vec<OpId> = ir.op(parent).children().filter(|op| op.is(ops::gpu::MODULE)).map(|op| op.id).collect();
    let (mut tasks, mut found) = (Vec::new(), Vec::new());
    let wanted: usize = modules.iter().map(|&module| Module(ir.op(module)).targets().len()).sum();
    Pool::shared().start_early(wanted.min(parallel::count(ir.threads)));
    let limits = BlockLimits::of(ir.op(parent));
    for &module in &modules {
        limits.state(ir, module);
        match tasks_of(ir, module, &check, &mut found) {
            Ok(own) => tasks.extend(own),
            Err(error) => found.push(error),
        }
    }
    // A worker builds tables for each chip that it meets, so the tasks of one target stand together. The short ones
    // come last, so that the workers end at about the same time.
    let mut by_target: Vec<_> = tasks.iter().enumerate().collect();
    by_target.sort_by_cached_key(|(_, task)| (task.target.to_string(), Reverse(task.llvm_ir.len())));
    let outcomes = parallel::map(ir.threads, &by_target, |&(position, task)| {
        let mut warnings = Vec::new();
        (position, (compile(ir.op(task.module), task.target, &task.llvm_ir, options, &mut warnings), warnings))
    });
    let mut objects = Vec::new();
    for (outcome, own_warnings) in parallel::in_order(vec![outcomes]) {
        found.extend(own_warnings);
        objects.extend(outcome.map(|(object, _)| object).map_err(|error| found.push(error)));
    }
    Diagnostic::sort_out(found, warnings)?;

    let mut objects = objects.into_iter();
    for module in modules {
        let own: Vec<Attr> = objects.by_ref().take(Module(ir.op(module)).targets().len()).collect();
        replace_module(ir, module, &own);
    }
    Ok(())
}

/// Compiles a module's LLVM IR for one target, to a `#gpu.object` and what that was made of.
pub fn compile(
    module: Op,
    target: Attr,
    llvm_ir: &str,
    options: &SerializeOptions,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Attr, Serialized)> {
    let report = |severity, message: &str| {
        naming_chip(Diagnostic::new(severity, culprit::of(module, message).loc(), message), target)
    };
    let serialized = backend_for_target(target).and_then(|backend| backend.serialize(module, target, llvm_ir, options));
    let serialized = serialized.map_err(|message| report(Severity::Error, &message))?;
    warnings.extend(serialized.warnings.iter().map(|warning| report(Severity::Warning, warning)));
    Ok((object(module, target, &serialized, options), serialized))
}

pub fn naming_chip(mut diagnostic: Diagnostic, target: Attr) -> Diagnostic {
    let end = diagnostic.message.find('\n').unwrap_or(diagnostic.message.len());
    diagnostic.message.insert_str(end, &format!(" (compiling for {})", chip_of(target)));
    diagnostic
}

pub fn chip_of(target: Attr) -> &'static str {
    backend_of_target(target).and_then(|_| target.param(field::chip).text()).map_or("unknown", Name::as_str)
}

/// Puts a `gpu.binary` of the objects in the module's place.
pub fn replace_module(ir: &mut Ir, module: OpId, objects: &[Attr]) {
    let op = ir.op(module);
    let handler = Module(op).offloading_handler().unwrap_or_else(|| Attr::with_params(attrs::gpu::SELECT_OBJECT, &[]));
    let binary = OpState::new(ops::gpu::BINARY, op.loc()).attr(field::sym_name, op.attr(field::sym_name));
    let binary = ir.create(binary.attr(field::offloadingHandler, handler).attr(field::objects, Attr::array(objects)));
    ir.insert(binary, Place::After(module));
    ir.erase(module);
}

/// Checks and translates a module. What `check` and the translation report is added to `found`.
fn tasks_of(
    ir: &mut Ir,
    module: OpId,
    check: impl Fn(Op, Attr) -> Vec<Diagnostic>,
    found: &mut Vec<Diagnostic>,
) -> Result<Vec<Task>> {
    let mut targets = Module(ir.op(module)).targets().to_vec();
    if targets.is_empty() {
        let help = "add one with --rocdl-attach-target or --nvvm-attach-target";
        return Err(ir.op(module).plain_error("the module has no target attributes").with_help(help));
    }
    targets.retain(|&target| {
        let before = found.len();
        found.extend(check(ir.op(module), target));
        found[before..].iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    });
    if targets.is_empty() {
        return Ok(Vec::new());
    }
    let translated = llvm_ir::translate(ir, module)
        .map_err(|error| error.then(ir.op(module).plain_error("Failed creating the llvm::Module.")))?;
    found.extend(translated.warnings);
    let llvm_ir: Arc<str> = translated.text.into();
    Ok(targets.into_iter().map(|target| Task { module, target, llvm_ir: llvm_ir.clone() }).collect())
}

fn object(module: Op, target: Attr, serialized: &Serialized, options: &SerializeOptions) -> Attr {
    let mut properties = serialized.properties.clone();
    properties.extend(options.section.as_deref().map(|section| NamedAttr::new("section", Attr::string(section))));
    if module.ir.settings.carries_modules {
        let text = print_op(module, PrintOptions { debug_info: true, local_scope: true, ..PrintOptions::default() });
        properties.push(NamedAttr::new(CARRIED_MODULE, Attr::string(text.as_str())));
    }
    let mut params = vec![
        (field::target, Param::Attr(target)),
        (field::format, Param::Int(serialized.format as i64)),
        (field::object, Param::Attr(Attr::string(Name::new(&serialized.object)))),
    ];
    params.extend((!properties.is_empty()).then(|| (field::properties, Param::Attr(Attr::dictionary(&properties)))));
    params.extend(
        serialized.kernels.as_deref().map(|kernels| (field::kernels, Param::Attr(kernel_table(module, kernels)))),
    );
    Attr::with_params(attrs::gpu::OBJECT, &params)
}

fn kernel_table(module: Op, kernels: &[KernelResources]) -> Attr {
    let by_name: rustc_hash::FxHashMap<&[u8], _> = kernels.iter().map(|kernel| (&kernel.name[..], kernel)).collect();
    let entries = module.children().filter(|op| op.is(ops::llvm::FUNC)).filter_map(|function| {
        let name = function.symbol_name()?;
        let kernel = by_name.get(name.bytes())?;
        let counts = kernel.counts.map(|(key, count)| NamedAttr::new(key, Attr::i64(count.into())));
        let sizes = kernel
            .sizes
            .map(|(key, sizes)| NamedAttr::new(key, Attr::i32_array(&sizes.map(|size| (size as i32).into()))));
        let params = [
            (field::name, Param::Attr(Attr::string(name))),
            (field::function_type, Param::Type(Func(function).function_type())),
            (field::arg_attrs, function.attr(field::arg_attrs).map_or(Param::Absent, Param::Attr)),
            (field::metadata, Param::Attr(Attr::dictionary(&[&counts[..], &sizes].concat()))),
        ];
        Some(Attr::with_params(attrs::gpu::KERNEL_METADATA, &params))
    });
    let mut entries: Vec<Attr> = entries.collect();
    entries.sort_by_key(|entry| entry.param(field::name).text());
    let table = (!entries.is_empty()).then(|| (field::kernel_table, Param::from_attrs(&entries)));
    Attr::with_params(attrs::gpu::KERNEL_TABLE, table.as_slice())
}
