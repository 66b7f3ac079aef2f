//! The compile driver: from a program at any level and a choice of chips to objects, host code and executables.

use std::fs::File;

use super::build::{self, Build, Unit, gpu_modules};
use crate::ir::{Attr, Diagnostic, Ir, Op, OpId, Result, explain_io};
use crate::lint;
use crate::spec::ops::gpu::Module;
use crate::spec::prelude::*;
use crate::spec::{field, ops};
use crate::target::binary::chip_of;
use crate::target::chips::{Chip, Resolved};
use crate::target::scratch::ScratchFolder;
use crate::target::{Backend, TargetChanges, backend_for_chip, backend_of_target, host, llvm_ir};

/// An outlined program in which each module lists what it is to be compiled for.
pub struct Program {
    pub ir: Ir,
    pub root: OpId,
    chips: Vec<String>,
}

/// The host's code with one object of each binary in it.
pub struct HostObject {
    pub bytes: Vec<u8>,
    /// The one that was asked for, or else that of the first embedded object. Empty if there is neither.
    pub chip: String,
}

/// Where host code starts.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// It is linked into another program.
    Nowhere,
    Main,
    /// At the function that a runner calls.
    Named(&'a str),
}

/// `chip` may be a target ID.
pub fn backend_for(chip: &str) -> Result<&'static dyn Backend, String> {
    let found = Resolved::new(chip, "").map_err(|fault| fault.to_string())?.chip;
    backend_for_chip(found)
        .map_err(|_| format!("cannot compile for '{chip}': the {} family has no code objects", found.family.name))
}

impl Program {
    /// With no chips, each module keeps its own targets. A mistake that shows in the source is an error.
    pub fn new(
        ir: Ir,
        root: OpId,
        wanted: &[String],
        changes: &TargetChanges,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Program> {
        Diagnostic::sort_out(lint::check_source(ir.op(root)), warnings)?;
        Program::unchecked(ir, root, wanted, changes, warnings)
    }

    /// For the simulator, which says more of those mistakes when it meets them.
    pub fn unchecked(
        mut ir: Ir,
        root: OpId,
        wanted: &[String],
        changes: &TargetChanges,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Program> {
        let mut chips = Vec::new();
        wanted.iter().for_each(|chip| chips.extend((!chips.contains(chip)).then(|| chip.clone())));
        build::outline(&mut ir, root, warnings)?;
        let modules: Vec<OpId> = gpu_modules(ir.op(root)).map(|module| module.id).collect();
        modules.into_iter().try_for_each(|module| set_targets(&mut ir, module, &chips, changes))?;
        Ok(Program { ir, root, chips })
    }

    /// The same, but tensors stay as they are if there is no chip to send them to, or they cannot be compiled.
    pub fn to_simulate(
        ir: Ir,
        root: OpId,
        wanted: &[String],
        changes: &TargetChanges,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Program> {
        if !build::has_tensors(ir.op(root)) {
            return Program::unchecked(ir, root, wanted, changes, warnings);
        }
        if !wanted.is_empty() {
            match Program::unchecked(ir.fork(), root, wanted, changes, warnings) {
                Ok(program) => return Ok(program),
                Err(error) => warnings.extend(error.into_list().into_iter().map(Diagnostic::into_warning)),
            }
        }
        Ok(Program { ir, root, chips: Vec::new() })
    }

    /// The program with `gpu.binary`s and the llvm dialect.
    pub fn lowered(&self, build: &Build, units: &[Unit], warnings: &mut Vec<Diagnostic>) -> Result<(Ir, OpId)> {
        let mut ir = self.ir.fork();
        build.lower_host(&mut ir, self.root, units, warnings)?;
        Ok((ir, self.root))
    }

    /// One for each chip, or else one with the objects that the binaries select.
    pub fn host_objects(
        &self,
        build: &Build,
        units: &[Unit],
        start: Start,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<HostObject>> {
        let (mut ir, root) = self.lowered(build, units, warnings)?;
        if let Start::Main = start {
            check_main(ir.op(root))?;
        }
        let binaries: Vec<OpId> = ir.op(root).children().filter(|op| op.is(ops::gpu::BINARY)).map(|op| op.id).collect();
        let mut chips: Vec<Option<&str>> = self.chips.iter().map(|chip| Some(chip.as_str())).collect();
        if chips.is_empty() {
            chips = vec![None];
        }
        let objects = chips.into_iter().map(|chip| {
            let target = select_objects(&mut ir, &binaries, chip)?;
            let mut translated = llvm_ir::translate(&mut ir, root)?;
            if let Start::Named(name) = start {
                translated.text += &host::entry_pointer(name);
            }
            warnings.extend(translated.warnings);
            let bytes = host::object(&translated.text).map_err(|message| ir.op(root).plain_error(message))?;
            Ok(HostObject { bytes, chip: chip.or(target.map(chip_of)).unwrap_or_default().to_owned() })
        });
        objects.collect()
    }
}

impl HostObject {
    /// The executable, open for reading and in no folder.
    pub fn link(&self) -> Result<File, String> {
        self.link_with(None, None)
    }

    /// `backend` is for host code that calls the runtime but has no kernel.
    pub fn link_with(&self, runner: Option<&host::Runner>, backend: Option<&dyn Backend>) -> Result<File, String> {
        let folder = ScratchFolder::new()?;
        let program = folder.path().join("program");
        let own = Chip::named(&self.chip).and_then(|chip| backend_for_chip(chip).ok());
        host::link(&[&self.bytes], own.or(backend), runner, &program)?;
        File::open(program).map_err(|why| format!("cannot use a temporary file to link: {}", explain_io(&why)))
    }
}

fn check_main(root: Op) -> Result {
    let is_main = |op: Op| op.is(ops::llvm::FUNC) && op.symbol_name().is_some_and(|name| name == "main");
    match root.children().any(is_main) {
        true => Ok(()),
        false => Err(root.plain_error("an executable needs a function @main")),
    }
}

/// Makes each binary select its object for `chip`, and gives the target of the first. One program has one driver.
fn select_objects(ir: &mut Ir, binaries: &[OpId], chip: Option<&str>) -> Result<Option<Attr>> {
    let (target_of, mut first) = (|object: Attr| object.param(field::target).attr().unwrap_or(Attr::UNIT), None);
    for &binary in binaries {
        if let Some(chip) = chip {
            let mut targets = ir.op(binary).array(field::objects).iter().map(|&object| target_of(object));
            let index = targets.position(|target| chip_of(target) == chip);
            let index = index.ok_or_else(|| ir.op(binary).error(format!("has no object for {chip}")))?;
            ir.set_attr(binary, field::offloadingHandler, build::select_object(Attr::i64(index as i64)));
        }
        let target = target_of(llvm_ir::selected_object(ir.op(binary))?);
        let first = *first.get_or_insert(target);
        if backend_of_target(target).map(|it| it.driver()) != backend_of_target(first).map(|it| it.driver()) {
            let (own, other) = (chip_of(target), chip_of(first));
            let error = ir.op(binary).plain_error(format!("one program cannot hold code for both {other} and {own}"));
            return Err(error.with_help("choose one with --target"));
        }
    }
    Ok(first)
}

/// A chip for which the module has a target of its own keeps that one's settings.
fn set_targets(ir: &mut Ir, module: OpId, chips: &[String], changes: &TargetChanges) -> Result {
    let (op, compat) = (ir.op(module), ir.settings.compat);
    let own = Module(op).targets();
    if own.is_empty() && chips.is_empty() {
        let help = "name a chip with --target; `gpuir targets` lists them";
        return Err(op.plain_error("there is no target for this device code").with_help(help));
    }
    let for_chip = |chip: &String| match own.iter().find(|&&own| chip_of(own) == chip) {
        Some(&own) => Ok(own),
        None => backend_for(chip)?.new_target(chip, compat).map_err(|error| error.to_string()),
    };
    let adjusted = |target| backend_of_target(target).map_or(Ok(target), |it| it.adjust(target, changes, compat));
    let chosen: Vec<Result<_, String>> =
        if chips.is_empty() { own.iter().copied().map(Ok).collect() } else { chips.iter().map(for_chip).collect() };
    let targets = chosen.into_iter().map(|target| adjusted(target?).map_err(|error| error.to_string()));
    let targets = targets.collect::<Result<Vec<_>, _>>().map_err(|message| op.plain_error(message))?;

    let selector = Module(op).offloading_handler().and_then(|handler| handler.param(field::target).attr());
    if !chips.is_empty() {
        ir.set_attr(module, field::offloadingHandler, None);
    } else if let Some(position) = own.iter().position(|&target| Some(target) == selector) {
        ir.set_attr(module, field::offloadingHandler, build::select_object(targets[position]));
    }
    ir.set_attr(module, field::targets, Attr::array(&targets));
    Ok(())
}
