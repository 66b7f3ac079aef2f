//! What `compile` and `run` share: the flags that choose targets, and the way from the input to objects and programs.

use std::fs::File;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};

use super::input::{Input, Shown};
use super::{progress, targets};
use crate::cli::flags::{Flags, switch, with_value};
use crate::cli::{Outcome, Stop, files};
use crate::dialects::nvvm::target::NvvmTarget;
use crate::dialects::rocdl::target::RocdlTarget;
use crate::dialects::target::{Target, TargetError};
use crate::ir::{Attr, Compat, Diagnostic, Ir, Op, OpId, Result};
use crate::passes::build::{self, Build, Unit, gpu_modules};
use crate::spec::{attrs, ops};
use crate::target::binary::chip_of;
use crate::target::chips::{Chip, Family, Resolved, feature_list};
use crate::target::host::{self, Vendor};
use crate::target::llvm_ir;
use crate::target::scratch::ScratchFolder;
use crate::target::serialize::{ObjectFormat, SerializeOptions};

pub fn target_flag(help: &'static str) -> Arg {
    with_value("target", "CHIP", help).short('t').value_parser(targets::ChipName).hide_possible_values(true)
}

pub fn flags() -> impl Iterator<Item = Arg> {
    let flags = [
        with_value("opt-level", "LEVEL", "The kernels' optimization level, from 0 to 3 [default: 2]")
            .short('O')
            .value_parser(value_parser!(u8).range(0..=3)),
        with_value("features", "LIST", "Features such as +wavefrontsize64,+ptx80; each goes to its vendor's targets"),
        with_value("abi", "VERSION", "The ABI of AMD code objects: 400 or 500, and 600 with --compat"),
        with_value("link", "FILE", "Link bitcode or LLVM IR into the kernels; may be repeated")
            .short('l')
            .action(ArgAction::Append)
            .value_hint(ValueHint::FilePath),
        with_value("toolkit", "DIR", "The only ROCm or CUDA folder in which to look for libraries and tools")
            .value_parser(value_parser!(PathBuf))
            .value_hint(ValueHint::DirPath),
        switch("bare-pointers", "Kernels take each memref, which must have a static shape, as one pointer"),
    ];
    flags.into_iter().map(|flag| flag.help_heading("Code")).chain(super::reading_flags())
}

/// An outlined program in which each module lists what it is to be compiled for.
pub struct Compilation<'f> {
    flags: &'f ArgMatches,
    pub input: Input<'f>,
    /// Those of `--target`, each once.
    chips: Vec<&'f str>,
    ir: Ir,
    root: OpId,
}

/// The host's code with one object of each binary in it.
pub struct HostObject {
    pub bytes: Vec<u8>,
    /// That of `--target`, or else of the first embedded object. Empty if there is neither.
    pub chip: String,
}

impl<'f> Compilation<'f> {
    pub fn open(flags: &'f ArgMatches, shown: &'f Shown) -> Outcome<Compilation<'f>> {
        let mut chips = Vec::new();
        for chip in flags.get_many::<String>("target").into_iter().flatten().map(String::as_str) {
            if Resolved::new(chip, "").map_err(|fault| Stop::Error(fault.to_string()))?.chip.family == Family::R600 {
                return Err(Stop::Error(format!("cannot compile for '{chip}': the r600 family has no code objects")));
            }
            chips.extend((!chips.contains(&chip)).then_some(chip));
        }
        let mut input = Input::read(flags, shown)?;
        let (mut ir, root) = input.parse()?;
        input.reporting(|warnings| {
            build::outline(&mut ir, root, warnings)?;
            let modules: Vec<OpId> = gpu_modules(ir.op(root)).map(|module| module.id).collect();
            modules.into_iter().try_for_each(|module| set_targets(&mut ir, module, &chips, flags))
        })?;
        Ok(Compilation { flags, input, chips, ir, root })
    }

    fn build<'a>(&self, format: ObjectFormat, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Build<'a> {
        let options = SerializeOptions {
            format,
            toolkit: self.flags.get_one("toolkit").cloned(),
            reports_spills: true,
            ..SerializeOptions::default()
        };
        Build { options, has_bare_kernels: self.flags.is_on("bare-pointers"), progress }
    }

    pub fn units(&self, format: ObjectFormat) -> Outcome<Vec<Unit>> {
        let root = self.ir.op(self.root);
        self.input
            .reporting(|warnings| progress::during(|progress| self.build(format, progress).compile(root, warnings)))
    }

    /// The program with `gpu.binary`s and the llvm dialect.
    pub fn lowered(&self, units: &[Unit], warnings: &mut Vec<Diagnostic>) -> Result<(Ir, OpId)> {
        let mut ir = self.ir.fork();
        self.build(ObjectFormat::Binary, &|_, _| ()).lower_host(&mut ir, self.root, units, warnings)?;
        Ok((ir, self.root))
    }

    /// One for each `--target`, or else one with the objects that the binaries select.
    pub fn host_objects(&self, units: &[Unit], needs_main: bool) -> Outcome<Vec<HostObject>> {
        self.input.reporting(|warnings| {
            let (mut ir, root) = self.lowered(units, warnings)?;
            if needs_main {
                check_main(ir.op(root))?;
            }
            let binaries: Vec<OpId> =
                ir.op(root).children().filter(|op| op.is(ops::gpu::BINARY)).map(|op| op.id).collect();
            let mut chips: Vec<Option<&str>> = self.chips.iter().copied().map(Some).collect();
            if chips.is_empty() {
                chips = vec![None];
            }
            let objects = chips.into_iter().map(|chip| {
                let target = select_objects(&mut ir, &binaries, chip)?;
                let translated = llvm_ir::translate(&mut ir, root)?;
                warnings.extend(translated.warnings);
                let bytes = host::object(&translated.text).map_err(|message| ir.op(root).plain_error(message))?;
                Ok(HostObject { bytes, chip: chip.or(target.map(chip_of)).unwrap_or_default().to_owned() })
            });
            objects.collect()
        })
    }
}

impl HostObject {
    /// The executable, open for reading and in no folder.
    pub fn link(&self) -> Outcome<File> {
        let vendor = |chip: &Chip| if chip.family == Family::Nvptx { Vendor::Nvidia } else { Vendor::Amd };
        let failure = |why| Stop::Error(format!("cannot use a temporary file to link: {}", files::explain(&why)));
        let folder = ScratchFolder::new().map_err(Stop::Error)?;
        let program = folder.path().join("program");
        host::link(&[&self.bytes], Chip::named(&self.chip).map(vendor), &program).map_err(Stop::Error)?;
        File::open(program).map_err(failure)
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
    let (target_of, mut first) = (|object: Attr| object.param("target").attr().unwrap_or(Attr::UNIT), None);
    for &binary in binaries {
        if let Some(chip) = chip {
            let mut targets = ir.op(binary).array("objects").iter().map(|&object| target_of(object));
            let index = targets.position(|target| chip_of(target) == chip);
            let index = index.ok_or_else(|| ir.op(binary).error(format!("has no object for {chip}")))?;
            ir.set_attr(binary, "offloadingHandler", build::select_object(Attr::i64(index as i64)));
        }
        let target = target_of(llvm_ir::selected_object(ir.op(binary))?);
        let first = *first.get_or_insert(target);
        if target.is(attrs::nvvm::TARGET) != first.is(attrs::nvvm::TARGET) {
            let (own, other) = (chip_of(target), chip_of(first));
            let error = ir.op(binary).plain_error(format!("one program cannot hold code for both {other} and {own}"));
            return Err(error.with_help("choose one with --target"));
        }
    }
    Ok(first)
}

/// A chip for which the module has a target of its own keeps that one's settings.
fn set_targets(ir: &mut Ir, module: OpId, chips: &[&str], flags: &ArgMatches) -> Result {
    let (op, compat) = (ir.op(module), ir.settings.compat);
    let own = op.array("targets");
    if own.is_empty() && chips.is_empty() {
        let help = "name a chip with --target; `gpuir targets` lists them";
        return Err(op.plain_error("there is no target for this device code").with_help(help));
    }
    let for_chip = |&chip: &&str| {
        own.iter().find(|&&own| chip_of(own) == chip).map_or_else(|| new_target(chip, compat), |&own| Ok(own))
    };
    let chosen: Vec<_> =
        if chips.is_empty() { own.iter().copied().map(Ok).collect() } else { chips.iter().map(for_chip).collect() };
    let targets = chosen.into_iter().map(|target| adjusted(target?, flags, compat)).collect::<Result<Vec<_>, _>>();
    let targets = targets.map_err(|error| op.plain_error(error.to_string()))?;

    let selector = op.attr("offloadingHandler").and_then(|handler| handler.param("target").attr());
    if !chips.is_empty() {
        ir.set_attr(module, "offloadingHandler", None);
    } else if let Some(position) = own.iter().position(|&target| Some(target) == selector) {
        ir.set_attr(module, "offloadingHandler", build::select_object(targets[position]));
    }
    ir.set_attr(module, "targets", Attr::array(&targets));
    Ok(())
}

fn new_target(chip: &str, compat: Compat) -> Result<Attr, TargetError> {
    match Chip::named(chip).is_some_and(|chip| chip.family == Family::Nvptx) {
        true => Ok(NvvmTarget::new(chip)?.to_attr()),
        false => Ok(RocdlTarget::default_under(compat).with_chip(chip)?.to_attr(compat)),
    }
}

/// The target with what the flags say laid over it.
fn adjusted(target: Attr, flags: &ArgMatches, compat: Compat) -> Result<Attr, TargetError> {
    if target.is(attrs::nvvm::TARGET) {
        return Ok(with_flags(NvvmTarget::from_attr(target)?, flags, Family::Amdgcn)?.to_attr());
    }
    if !target.is(attrs::rocdl::TARGET) {
        return Ok(target);
    }
    let target = with_flags(RocdlTarget::from_attr(target, compat)?, flags, Family::Nvptx)?;
    Ok(flags
        .text("abi")
        .into_iter()
        .try_fold(target, |target, abi| target.with_abi_under(abi, compat))?
        .to_attr(compat))
}

fn with_flags<V>(target: Target<V>, flags: &ArgMatches, other_family: Family) -> Result<Target<V>, TargetError> {
    let is_foreign = |feature: &str| other_family.feature_names().any(|name| feature.get(1..) == Some(name));
    let added = feature_list(flags.text("features").unwrap_or_default()).filter(|feature| !is_foreign(feature));
    let features = feature_list(target.features()).chain(added).collect::<Vec<_>>().join(",");
    let level = flags.get_one("opt-level").copied().unwrap_or(target.opt_level());
    let target = target.with_features(&features).with_opt_level(level.into())?;
    Ok(flags.get_many::<String>("link").into_iter().flatten().fold(target, |target, file| target.with_link_file(file)))
}
