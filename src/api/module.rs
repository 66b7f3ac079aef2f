//! A whole input, and the ways in and out of it.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use super::guard::{guarded, guarded_long};
use super::handle::Origin;
use super::{Diagnostic, Dialects, Editor, Error, GpuModule, GpuModuleMut, Id, Object, Operation};
use crate::bytecode;
use crate::ir::{self, Compat, Ir, Loc, Op, Settings, Source, Span};
use crate::lease::Lease;
use crate::passes::{Manager, Pipeline};
use crate::spec::ops;
use crate::syntax::{self, print_op};
use crate::verify::verify;

/// How to read a [`Module`]. Start from [`ParseOptions::default`] and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParseOptions {
    /// What diagnostics and locations call the text. The default is `<input>`.
    pub name: String,
    /// Lets ops, types and attributes of unknown dialects pass. Off by default.
    pub allow_unregistered_dialects: bool,
    /// Whose rules apply to ROCDL ABI versions. The library does not read `GPUIR_COMPAT`.
    pub compat: Compat,
    /// Verifies what was parsed. On by default.
    pub verify: bool,
    /// The built-in ones by default.
    pub dialects: Dialects,
    /// The most threads for work on the module. The default is one a core.
    pub threads: Option<NonZeroUsize>,
}

impl Default for ParseOptions {
    fn default() -> Self {
        ParseOptions {
            name: "<input>".into(),
            allow_unregistered_dialects: false,
            compat: Compat::Native,
            verify: true,
            dialects: Dialects::default(),
            threads: None,
        }
    }
}

/// How to write a [`Module`]. Start from [`PrintOptions::default`], in which all is off, and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PrintOptions {
    /// Writes every op in the generic form.
    pub generic: bool,
    /// Writes locations.
    pub locations: bool,
}

/// A top-level `builtin.module` with all that is in it. It displays as MLIR text.
///
/// Names, types and constants are shared among modules, and are freed with the last that has them.
pub struct Module {
    pub(super) ir: Ir,
    origin: Origin,
    /// Whether it is known to be valid as it is now.
    pub(super) is_verified: bool,
    pub(super) lease: Lease,
}

impl Module {
    fn new(ir: Ir, root: ir::OpId, is_verified: bool, lease: Lease) -> Module {
        Module { ir, origin: Origin::new(root, Some(lease.clone())), is_verified, lease }
    }

    /// Parses and verifies MLIR text or bytecode. Anything but a single `module` is wrapped in one, so no text at all
    /// gives an empty module to build in.
    pub fn parse(text: impl Into<Vec<u8>>) -> Result<Module, Error> {
        Module::parse_with(text, &ParseOptions::default())
    }

    /// [`Module::parse`] with options.
    pub fn parse_with(text: impl Into<Vec<u8>>, options: &ParseOptions) -> Result<Module, Error> {
        let (source, lease) = (Arc::new(Source::new(options.name.as_str(), text.into())), Lease::new());
        let parse = || {
            if source.text().len() > Source::MAX_BYTES {
                return Err(ir::Diagnostic::error(Loc::Unknown, "the input is larger than the limit of 2 GiB"));
            }
            let settings = Settings {
                compat: options.compat,
                allow_unregistered_dialects: options.allow_unregistered_dialects,
                dialects: options.dialects.retain(),
                ..Settings::default()
            };
            let mut ir = Ir::new(source.clone(), settings);
            ir.threads = options.threads;
            let root = bytecode::read_any(&mut ir, Span::new(0, source.text().len()), true)?;
            if options.verify {
                verify(ir.op(root))?;
            }
            Ok(Module::new(ir, root, options.verify, lease.clone()))
        };
        guarded(Some(&lease), || parse().map_err(|error| Error::of([error], &source)))
    }

    pub(super) fn op(&self) -> Op<'_> {
        self.ir.op(self.origin.top)
    }

    pub(super) fn located(&self, error: ir::Diagnostic) -> Error {
        Error::of([error], &self.ir.source)
    }

    /// For long work that leaves the module as it is. What that interns goes when it ends.
    pub(super) fn examine<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.verify()?;
        guarded_long(&self.lease.run(Lease::child), work)
    }

    /// The module's own op.
    pub fn root(&self) -> Operation<'_> {
        Operation { op: self.op(), origin: &self.origin }
    }

    /// The op, value or block that an id stands for.
    pub fn get<I: Id>(&self, id: I) -> Result<I::View<'_>, Error> {
        id.view(self.root())
    }

    /// Starts to change the module, with the cursor at the end of its body.
    pub fn edit(&mut self) -> Editor<'_> {
        self.is_verified = false;
        Editor::new(&mut self.ir, &self.origin, self.origin.top)
    }

    /// Changes [`ParseOptions::threads`].
    pub fn set_threads(&mut self, threads: Option<NonZeroUsize>) {
        self.ir.threads = threads;
    }

    /// Checks every op against its definition, and the uses of values and symbols.
    pub fn verify(&self) -> Result<(), Error> {
        match self.is_verified {
            true => Ok(()),
            false => guarded(Some(&self.lease), || verify(self.op()).map_err(|error| self.located(error))),
        }
    }

    /// The module's text. One that does not verify is written in the generic form.
    pub fn print(&self, options: &PrintOptions) -> String {
        let generic = options.generic || self.verify().is_err();
        let options = syntax::PrintOptions { generic, debug_info: options.locations, ..Default::default() };
        super::guard::text(|| print_op(self.op(), options))
    }

    /// The module as MLIR bytecode of the newest version, with its locations. It is verified first.
    pub fn to_bytecode(&self) -> Result<Vec<u8>, Error> {
        self.to_bytecode_version(bytecode::NEWEST_VERSION)
    }

    /// The same in a version from 0 to 6, for an older MLIR.
    pub fn to_bytecode_version(&self, version: u64) -> Result<Vec<u8>, Error> {
        if version > bytecode::NEWEST_VERSION {
            return Err(format!("the newest version of bytecode is {}", bytecode::NEWEST_VERSION).into());
        }
        self.examine(|| {
            let written = bytecode::write(self.op(), bytecode::WriteOptions { version, ..Default::default() });
            written.map(|(bytes, _)| bytes).map_err(|error| self.located(error))
        })
    }

    /// Runs a pipeline in the syntax of `--pass-pipeline`, such as `builtin.module(canonicalize,cse)`, and returns
    /// its warnings. The module is verified first, and after each pass. Ids from before are good no longer.
    ///
    /// If a pass fails, the module keeps the changes made until then, and may no longer verify.
    pub fn run(&mut self, pipeline: &str) -> Result<Vec<Diagnostic>, Error> {
        self.verify()?;
        self.is_verified = false;
        guarded_long(&self.lease.clone(), || {
            let pipeline = Pipeline::parse_with(pipeline, self.ir.settings.dialects)
                .map_err(|error| Error::of([error.diagnostic], &error.source))?;
            let mut reported = Vec::new();
            self.origin = Origin::new(self.origin.top, Some(self.lease.clone()));
            self.is_verified = Manager::default().run(&pipeline, &mut self.ir, &mut self.origin.top, &mut reported);
            let source = &self.ir.source;
            if self.is_verified { Ok(Diagnostic::list(reported, source)) } else { Err(Error::of(reported, source)) }
        })
    }

    /// Every op, the module's own first, in the order of the text.
    pub fn walk(&self) -> impl Iterator<Item = Operation<'_>> {
        self.root().walk()
    }

    /// Every `gpu.module`, at any depth.
    pub fn gpu_modules(&self) -> impl Iterator<Item = GpuModule<'_>> {
        self.walk().filter(|it| it.op.is(ops::gpu::MODULE)).map(GpuModule)
    }

    /// The first of [`Module::gpu_modules`] that has this name, to be changed.
    pub fn gpu_module_mut(&mut self, name: &str) -> Option<GpuModuleMut<'_>> {
        let op = self.gpu_modules().find(|module| module.name() == name)?.0.op.id;
        Some(GpuModuleMut { module: self, op })
    }

    /// The objects of every `gpu.binary`, such as those that the pass `gpu-module-to-binary` makes.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.op().preorder().filter(|op| op.is(ops::gpu::BINARY)).flat_map(Object::all_in)
    }
}

/// The copy has ids of its own.
impl Clone for Module {
    fn clone(&self) -> Module {
        Module::new(self.ir.fork(), self.origin.top, self.is_verified, self.lease.duplicate())
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.print(&PrintOptions::default()))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Module").field("name", &self.ir.source.name()).finish_non_exhaustive()
    }
}
