//! What `compile` and `run` share: the flags that choose targets, and showing what the driver reports.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};

use super::input::{Input, Product, Shown};
use super::listing::FileNames;
use super::progress;
use crate::cli::flags::{Flags, switch, with_value};
use crate::cli::{Outcome, Stop, write_stderr};
use crate::ir::{Diagnostic, Ir, OpId, Result};
use crate::passes::build::{Build, Unit};
use crate::passes::program::{HostObject, Program, Start, backend_for};
use crate::target::TargetChanges;
use crate::target::binary::chip_of;
use crate::target::serialize::{ObjectFormat, SerializeOptions};
use crate::target::steps::{Step, StepKind, Steps};

pub fn flags() -> impl Iterator<Item = Arg> {
    let words = |text: &str| shlex::split(text).ok_or("a quote is not closed");
    let arguments = |name, help| with_value(name, "TEXT", help).action(ArgAction::Append).value_parser(words);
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
        switch("line-tables", "Record the source line of each instruction; the code stays the same").short('g'),
        arguments("ptxas-options", "Arguments for ptxas, split as a shell does; may be repeated"),
        arguments("llvm-options", "Options for LLVM, split as a shell does; may be repeated"),
        switch("print-ir-after-all", "Show the IR after each pass, on standard error").alias("mlir-print-ir-after-all"),
        with_value("keep", "DIR", "Write the IR after each pass, the LLVM IR and the assembly to this folder")
            .value_parser(value_parser!(PathBuf))
            .value_hint(ValueHint::DirPath),
    ];
    flags.into_iter().map(|flag| flag.help_heading("Code")).chain(super::reading_flags())
}

pub struct Compilation<'f> {
    flags: &'f ArgMatches,
    pub input: Input<'f>,
    pub program: Program,
    steps: Option<Arc<Steps>>,
}

impl<'f> Compilation<'f> {
    pub fn open(flags: &'f ArgMatches, shown: &'f Shown) -> Outcome<Compilation<'f>> {
        Compilation::open_with(flags, shown, Program::new)
    }

    pub fn open_with(
        flags: &'f ArgMatches,
        shown: &'f Shown,
        make: impl FnOnce(Ir, OpId, &[String], &TargetChanges, &mut Vec<Diagnostic>) -> Result<Program>,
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
        let program = input.reporting(|warnings| make(ir, root, &chips, &changes, warnings))?;
        let keeps_files = flags.contains_id("keep");
        let steps = (keeps_files || flags.is_on("print-ir-after-all")).then(|| Arc::new(Steps::new(keeps_files)));
        Ok(Compilation { flags, input, program, steps })
    }

    fn build<'a>(&self, format: ObjectFormat, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Build<'a> {
        let words = |name| self.flags.get_many::<Vec<String>>(name).into_iter().flatten().flatten().cloned().collect();
        let options = SerializeOptions {
            format,
            toolkit: self.flags.get_one("toolkit").cloned(),
            tool_arguments: words("ptxas-options"),
            llvm_options: words("llvm-options"),
            reports_spills: true,
            has_line_tables: self.flags.is_on("line-tables"),
            steps: self.steps.clone(),
            ..SerializeOptions::default()
        };
        Build { options, has_bare_kernels: self.flags.is_on("bare-pointers"), progress }
    }

    pub fn units(&self, format: ObjectFormat) -> Outcome<Vec<Unit>> {
        let root = self.program.ir.op(self.program.root);
        self.reporting(|warnings| progress::during(|progress| self.build(format, progress).compile(root, warnings)))
    }

    pub fn lowered(&self, units: &[Unit]) -> Outcome<(Ir, OpId)> {
        self.reporting(|warnings| self.program.lowered(&self.build(ObjectFormat::Binary, &|_, _| ()), units, warnings))
    }

    pub fn host_objects(&self, units: &[Unit], start: Start) -> Outcome<Vec<HostObject>> {
        let build = self.build(ObjectFormat::Binary, &|_, _| ());
        self.reporting(|warnings| self.program.host_objects(&build, units, start, warnings))
    }

    /// The steps are shown and written even if the work fails, since they tell why it did.
    fn reporting<T>(&self, work: impl FnOnce(&mut Vec<Diagnostic>) -> Result<T>) -> Outcome<T> {
        let mut kept = Ok(());
        let outcome = self.input.reporting(|warnings| {
            let outcome = work(warnings);
            kept = self.steps.as_ref().map_or(Ok(()), |steps| self.pass_on(&steps.take()));
            outcome
        });
        kept.and(outcome)
    }

    fn pass_on(&self, steps: &[Step]) -> Outcome {
        let (folder, mut names, mut products) =
            (self.flags.get_one::<PathBuf>("keep"), FileNames::default(), Vec::new());
        for Step { target, kind, bytes } in steps {
            let chip = target.map_or("host", chip_of);
            let name = match *kind {
                StepKind::Pass(number, pass) => {
                    if self.flags.is_on("print-ir-after-all") {
                        let (chip, text) = (chip.escape_debug(), String::from_utf8_lossy(bytes));
                        write_stderr(&format!("// -----// IR Dump After {pass} ({chip}) //----- //\n{text}\n"));
                    }
                    names.claim(self.input.stem(), chip, &format!("{number:02}-{pass}.mlir"))
                }
                StepKind::Module(module, extension) => names.claim(module.bytes(), chip, extension),
            };
            products.extend(folder.map(|folder| Product::new(folder.join(name), bytes.as_slice())));
        }
        self.input.write(&products)
    }
}
