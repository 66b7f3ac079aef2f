//! What `compile` and `run` share: the flags that choose targets, and showing what the driver reports.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};

use super::input::{Input, Shown};
use super::{progress, targets};
use crate::cli::flags::{Flags, switch, with_value};
use crate::cli::{Outcome, Stop};
use crate::ir::{Ir, OpId};
use crate::passes::build::{Build, Unit};
use crate::passes::program::{HostObject, Program, Start, backend_for};
use crate::target::TargetChanges;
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

pub struct Compilation<'f> {
    flags: &'f ArgMatches,
    pub input: Input<'f>,
    pub program: Program,
}

impl<'f> Compilation<'f> {
    pub fn open(flags: &'f ArgMatches, shown: &'f Shown) -> Outcome<Compilation<'f>> {
        Compilation::open_keeping(flags, shown, |_, _| ())
    }

    /// `keep` sees the program as it was written.
    pub fn open_keeping(
        flags: &'f ArgMatches,
        shown: &'f Shown,
        keep: impl FnOnce(&Ir, OpId),
    ) -> Outcome<Compilation<'f>> {
        let texts = |name| flags.get_many::<String>(name).into_iter().flatten().cloned().collect::<Vec<_>>();
        let chips = texts("target");
        chips.iter().try_for_each(|chip| backend_for(chip).map(drop)).map_err(Stop::Error)?;
        let changes = TargetChanges {
            opt_level: flags.get_one("opt-level").copied(),
            features: flags.text("features").unwrap_or_default().to_owned(),
            abi: flags.text("abi").map(String::from),
            link_files: texts("link"),
        };
        let mut input = Input::read(flags, shown)?;
        let (ir, root) = input.parse()?;
        keep(&ir, root);
        let program = input.reporting(|warnings| Program::new(ir, root, &chips, &changes, warnings))?;
        Ok(Compilation { flags, input, program })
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
        let root = self.program.ir.op(self.program.root);
        self.input
            .reporting(|warnings| progress::during(|progress| self.build(format, progress).compile(root, warnings)))
    }

    pub fn lowered(&self, units: &[Unit]) -> Outcome<(Ir, OpId)> {
        self.input
            .reporting(|warnings| self.program.lowered(&self.build(ObjectFormat::Binary, &|_, _| ()), units, warnings))
    }

    pub fn host_objects(&self, units: &[Unit], start: Start) -> Outcome<Vec<HostObject>> {
        let build = self.build(ObjectFormat::Binary, &|_, _| ());
        self.input.reporting(|warnings| self.program.host_objects(&build, units, start, warnings))
    }
}
