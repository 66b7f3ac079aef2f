//! Takes a program at any level to objects, lowering it for each target on its own, and then to its host code.

use crate::target::backend_for_target;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Manager, Pipeline, one_step, signatures};
use crate::ir::{Attr, Copier, Diagnostic, Ir, Name, Op, OpId, Param, Place, Result};
use crate::lint::launch_sizes::KernelLaunches;
use crate::spec::ops::gpu::Module;
use crate::spec::prelude::*;
use crate::spec::{Trait, attrs, field, ops};
use crate::syntax::{PrintOptions, print_op};
use crate::target::amd::block_limits::BlockLimits;
use crate::target::code_object::CodeObject;
use crate::target::serialize::{ObjectFormat, SerializeOptions, Serialized};
use crate::target::signature::{self, Signature};
use crate::target::steps::StepKind;
use crate::target::{binary, header, line_tables, llvm_ir};
use crate::{lint, parallel};

pub struct Build<'a> {
    pub options: SerializeOptions,
    /// Kernels take each memref as a single pointer.
    pub has_bare_kernels: bool,
    /// Is told how many objects are finished, and of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// One module, compiled for one of its targets.
pub struct Unit {
    pub module: Name,
    pub target: Attr,
    /// The `#gpu.object`.
    pub object: Attr,
    pub serialized: Serialized,
    pub signatures: Arc<[Signature]>,
}

impl Unit {
    /// What the object and its assembler say of the kernels; `None` for assembly and bitcode.
    pub fn contents(&self) -> Option<Result<CodeObject, String>> {
        let Serialized { format, object, tool_log, .. } = &self.serialized;
        format.is_executable().then(|| {
            let mut contents = CodeObject::read(object)?;
            contents.add_spills(tool_log);
            contents.find_spill_lines(object).map(|()| contents)
        })
    }

    /// A C header that holds the object, and a function to launch each kernel.
    pub fn header(&self) -> Result<String, String> {
        let (chip, driver) = (binary::chip_of(self.target), backend_for_target(self.target)?.driver());
        Ok(header::text(self.module.bytes(), chip, driver, &self.serialized.object, &self.signatures))
    }
}

/// The modules of one target in the llvm dialect, each with its LLVM IR and its kernels.
struct Lowered {
    target: Attr,
    ir: Ir,
    modules: Vec<(OpId, String, Arc<[Signature]>)>,
}

pub fn gpu_modules(root: Op) -> impl Iterator<Item = Op> {
    root.children().filter(|op| op.is(ops::gpu::MODULE))
}

/// Whether a program needs `gpu-tensors-to-launches-pipeline`.
pub fn has_tensors(root: Op) -> bool {
    root.preorder().any(|op| {
        let arguments = op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.arguments());
        matches!(op.dialect(), "linalg" | "bufferization")
            || op.results().chain(arguments).any(|it| it.ty().is_tensor())
    })
}

/// Moves all device code into `gpu.module`s directly in the root, which are then the same for every target.
pub fn outline(ir: &mut Ir, root: OpId, warnings: &mut Vec<Diagnostic>) -> Result {
    let mut pipeline = Pipeline::new("builtin.module");
    let has_nvgpu = ir.op(root).preorder().any(|op| op.dialect() == "nvgpu");
    let first = [(has_tensors(ir.op(root)), "gpu-tensors-to-launches-pipeline"), (has_nvgpu, "convert-nvgpu-to-nvvm")];
    let needed = first.into_iter().filter_map(|(is_needed, pass)| is_needed.then_some(pass));
    let mut passes = needed.chain(one_step::OUTLINING);
    passes.try_for_each(|pass| pipeline.add(pass, &[])).map_err(|message| ir.op(root).plain_error(message))?;
    Manager::default().run_quietly(&pipeline, ir, root, warnings)?;
    let is_nested = |op: &Op| op.is(ops::gpu::MODULE) && op.parent().is_some_and(|parent| parent.id != root);
    let nested = ir.op(root).preorder().find(is_nested);
    nested.map_or(Ok(()), |module| Err(module.error("must stand directly in the top-level module to be compiled")))
}

impl Build<'_> {
    /// Compiles each outlined module for each of its targets. An error holds the faults of all targets.
    pub fn compile(&self, root: Op, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Unit>> {
        // Lowering repeats the warnings.
        Diagnostic::sort_out(lint::check_program(root), &mut Vec::new())?;
        self.check_kernels(root, warnings)?;
        self.keep(None, StepKind::Pass(0, "outlining"), root);
        let mut seen = FxHashSet::default();
        let listed = gpu_modules(root).flat_map(|module| Module(module).targets());
        let targets: Vec<Attr> = listed.copied().filter(|&target| seen.insert(target)).collect();
        let (mut lowered, mut errors) = (Vec::new(), Vec::new());
        let outcomes = parallel::map(root.ir.threads, &targets, |&target| {
            let mut warnings = Vec::new();
            (self.lower(root, target, &mut warnings), warnings)
        });
        for (&target, (outcome, own_warnings)) in targets.iter().zip(outcomes) {
            warnings.extend(own_warnings.into_iter().map(|warning| binary::naming_chip(warning, target)));
            match outcome {
                Ok(modules) => lowered.push(modules),
                Err(error) => errors.extend(error.into_list().into_iter().map(|it| binary::naming_chip(it, target))),
            }
        }

        let tasks = lowered.iter().flat_map(|it| it.modules.iter().map(move |module| (it, module)));
        let (tasks, finished) = (tasks.collect::<Vec<_>>(), AtomicUsize::new(0));
        (self.progress)(0, tasks.len());
        let outcomes = parallel::map(root.ir.threads, &tasks, |&(lowered, (module, llvm_ir, signatures))| {
            let (module, mut warnings) = (lowered.ir.op(*module), Vec::new());
            let target = Module(module).targets().first().copied().unwrap_or(lowered.target);
            self.keep_forms(module, target, llvm_ir);
            let outcome = binary::compile(module, target, llvm_ir, &self.options, &mut warnings);
            (self.progress)(finished.fetch_add(1, Ordering::Relaxed) + 1, tasks.len());
            let unit = |(object, serialized)| Unit {
                module: name_of(module),
                target: lowered.target,
                object,
                serialized,
                signatures: signatures.clone(),
            };
            (outcome.map(unit), warnings)
        });
        let mut units = Vec::new();
        for (outcome, own_warnings) in outcomes {
            warnings.extend(own_warnings);
            units.extend(outcome.map_err(|error| errors.push(error)));
        }
        errors.into_iter().reduce(Diagnostic::then).map_or(Ok(units), Err)
    }

    /// Bitcode, assembly and what is already in the llvm dialect may be libraries, and host code may have other work.
    fn check_kernels(&self, root: Op, warnings: &mut Vec<Diagnostic>) -> Result {
        let has_use = |op: Op| if op.is(ops::gpu::MODULE) { lint::has_kernel(op) } else { op.has(Trait::Function) };
        let is_useless = !root.children().any(has_use);
        let is_source = |op: Op| op.has(Trait::Function) && !op.is(ops::llvm::FUNC);
        let report = |module: Op| match is_useless && module.children().any(is_source) {
            true => lint::no_kernel(module),
            false => lint::no_kernel(module).into_warning(),
        };
        let idle = gpu_modules(root).filter(|&module| self.options.is_final() && !lint::has_kernel(module));
        Diagnostic::sort_out(idle.map(report).collect(), warnings)
    }

    fn keep(&self, target: Option<Attr>, kind: StepKind, root: Op) {
        if let Some(steps) = &self.options.steps {
            steps.keep(target, kind, print_op(root, PrintOptions::default()) + "\n");
        }
    }

    /// What fails here fails again, and is reported, when the object itself is made.
    fn keep_forms(&self, module: Op, target: Attr, llvm_ir: &str) {
        let steps = self.options.steps.as_ref().filter(|steps| steps.keeps_modules);
        let (Some(steps), Ok(backend)) = (steps, backend_for_target(target)) else { return };
        steps.keep(Some(target), StepKind::Module(name_of(module), "ll"), llvm_ir);
        for format in [ObjectFormat::Offload, ObjectFormat::Assembly] {
            let options = SerializeOptions { format, ..self.options.clone() };
            if let Ok(made) = backend.serialize(module, target, llvm_ir, &options) {
                steps.keep(Some(target), StepKind::Module(name_of(module), backend.extension(format)), made.object);
            }
        }
    }

    /// The host's code is left out, so that it cannot keep kernels from compiling.
    fn lower(&self, root: Op, target: Attr, warnings: &mut Vec<Diagnostic>) -> Result<Lowered> {
        let mut copier = Copier::default();
        let (mut ir, body) = Ir::surroundings(root, &mut copier);
        let backend = backend_for_target(target).map_err(|message| root.plain_error(message))?;
        let written: Vec<Op> = gpu_modules(root).filter(|&module| Module(module).targets().contains(&target)).collect();
        let mut found = Vec::new();
        written.iter().for_each(|&module| lint::check_private_buffers(module, backend, &mut found));
        Diagnostic::sort_out(found, warnings)?;
        for &module in &written {
            let copy = copier.copy(module, &mut ir);
            ir.insert(copy, Place::End(body));
            ir.set_attr(copy, field::targets, Attr::array(&[target]));
            ir.set_attr(copy, field::offloadingHandler, None);
        }
        let own_root = ir.block(body).parent_op().map_or(root.id, |op| op.id);
        self.run_pipeline(&mut ir, own_root, Some(target), warnings)?;
        let found = gpu_modules(ir.op(own_root)).flat_map(|module| lint::check_target(module, target));
        Diagnostic::sort_out(found.collect(), warnings)?;
        let (limits, launches) = (BlockLimits::of(root), KernelLaunches::new(root));
        let mut modules = Vec::new();
        for (module, written) in gpu_modules(ir.op(own_root)).map(|module| module.id).zip(written).collect::<Vec<_>>() {
            limits.state(&mut ir, module);
            if self.options.has_line_tables {
                line_tables::add(&mut ir, module, backend);
            }
            let signatures = signatures::of_module(written, ir.op(module), &launches);
            let mut translated = llvm_ir::translate(&mut ir, module)?;
            if self.options.format.is_executable() {
                translated.text += &signature::definition(&signatures);
            }
            warnings.extend(translated.warnings);
            modules.push((module, translated.text, signatures.into()));
        }
        Ok(Lowered { target, ir, modules })
    }

    /// Replaces each module with a `gpu.binary` of its units, and lowers the rest to the llvm dialect.
    pub fn lower_host(&self, ir: &mut Ir, root: OpId, units: &[Unit], warnings: &mut Vec<Diagnostic>) -> Result {
        let objects: FxHashMap<_, _> = units.iter().map(|unit| ((unit.module, unit.target), unit.object)).collect();
        for module in gpu_modules(ir.op(root)).map(|module| module.id).collect::<Vec<_>>() {
            let op = ir.op(module);
            let object_for = |target: Attr| objects.get(&(name_of(op), target)).copied();
            let own: Vec<Attr> = Module(op).targets().iter().copied().filter_map(object_for).collect();
            let selected =
                Module(op).offloading_handler().and_then(|it| it.param(field::target).attr()).and_then(object_for);
            if let Some(target) = selected.and_then(|object| object.param(field::target).attr()) {
                ir.set_attr(module, field::offloadingHandler, select_object(target));
            }
            binary::replace_module(ir, module, &own);
        }
        self.run_pipeline(ir, root, None, warnings)
    }

    /// With no target there is no device code left, and either vendor's pipeline does for the host.
    fn run_pipeline(&self, ir: &mut Ir, root: OpId, target: Option<Attr>, warnings: &mut Vec<Diagnostic>) -> Result {
        let bare = (one_step::KERNEL_BARE.0.name, if self.has_bare_kernels { "true" } else { "false" });
        let mut pipeline = Pipeline::new("builtin.module");
        let steps = target
            .map_or(Ok(("gpu-lower-to-rocdl-pipeline", Vec::new())), |it| Ok(backend_for_target(it)?.pipeline(it)));
        let added = steps.and_then(|(name, options)| pipeline.add(name, &[&options[..], &[bare]].concat()));
        added.map_err(|message| ir.op(root).plain_error(message))?;
        // A build takes these steps by itself.
        pipeline.remove(|name| name.ends_with("-attach-target") || name == "gpu-module-to-binary");
        if self.options.steps.is_none() {
            return Manager::default().run_quietly(&pipeline, ir, root, warnings);
        }
        for (number, (single, (pass, _))) in (1..).zip(pipeline.singles().iter().zip(pipeline.passes())) {
            Manager::default().run_quietly(single, ir, root, warnings)?;
            self.keep(target, StepKind::Pass(number, pass.name), ir.op(root));
        }
        Ok(())
    }
}

pub fn select_object(selector: Attr) -> Attr {
    Attr::with_params(attrs::gpu::SELECT_OBJECT, &[(field::target, Param::Attr(selector))])
}

fn name_of(module: Op) -> Name {
    module.symbol_name().unwrap_or_else(|| "".into())
}
