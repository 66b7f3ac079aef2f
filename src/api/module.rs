//! A whole input, and the ways in and out of it.

use std::fmt;
use std::sync::Arc;

use super::{Diagnostic, Error, GpuModule, GpuModuleMut, Object, Operation};
use crate::bytecode;
use crate::ir::{self, Compat, Ir, Loc, Op, OpId, Settings, Source, Span};
use crate::lease::Lease;
use crate::passes::{Manager, Pipeline};
use crate::spec::ops;
use crate::stack::with_large_stack;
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
}

impl Default for ParseOptions {
    fn default() -> Self {
        ParseOptions {
            name: "<input>".into(),
            allow_unregistered_dialects: false,
            compat: Compat::Native,
            verify: true,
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
    root: OpId,
    /// Whether it is known to be valid as it is now.
    pub(super) is_verified: bool,
    pub(super) lease: Lease,
}

impl Module {
    /// Parses and verifies MLIR text or bytecode. Anything but a single `module` is wrapped in one.
    pub fn parse(text: impl Into<Vec<u8>>) -> Result<Module, Error> {
        Module::parse_with(text, &ParseOptions::default())
    }

    /// [`Module::parse`] with options.
    pub fn parse_with(text: impl Into<Vec<u8>>, options: &ParseOptions) -> Result<Module, Error> {
        let source = Arc::new(Source::new(options.name.as_str(), text.into()));
        let settings = Settings {
            compat: options.compat,
            allow_unregistered_dialects: options.allow_unregistered_dialects,
            ..Settings::default()
        };
        let lease = Lease::new();
        let parse = || {
            if source.text().len() > Source::MAX_BYTES {
                return Err(ir::Diagnostic::error(Loc::Unknown, "the input is larger than the limit of 2 GiB"));
            }
            let mut ir = Ir::new(source.clone(), settings);
            let root = bytecode::read_any(&mut ir, Span::new(0, source.text().len()), true)?;
            if options.verify {
                verify(ir.op(root))?;
            }
            Ok(Module { ir, root, is_verified: options.verify, lease: lease.clone() })
        };
        within(&lease, || parse().map_err(|error| Error::new([error], &source)))
    }

    fn op(&self) -> Op<'_> {
        self.ir.op(self.root)
    }

    /// Checks every op against its definition, and the uses of values and symbols.
    pub fn verify(&self) -> Result<(), Error> {
        match self.is_verified {
            true => Ok(()),
            false => within(&self.lease, || verify(self.op()).map_err(|error| Error::new([error], &self.ir.source))),
        }
    }

    /// The module's text. One that does not verify is written in the generic form.
    pub fn print(&self, options: &PrintOptions) -> String {
        let generic = options.generic || self.verify().is_err();
        let options = syntax::PrintOptions { generic, debug_info: options.locations, ..Default::default() };
        within(&self.lease, || print_op(self.op(), options))
    }

    /// The module as MLIR bytecode of the newest version, with its locations. It is verified first.
    pub fn to_bytecode(&self) -> Result<Vec<u8>, Error> {
        self.verify()?;
        within(&self.lease, || {
            let written = bytecode::write(self.op(), Default::default());
            written.map(|(bytes, _)| bytes).map_err(|error| Error::new([error], &self.ir.source))
        })
    }

    /// Runs a pipeline in the syntax of `--pass-pipeline`, such as `builtin.module(canonicalize,cse)`, and returns
    /// its warnings. The module is verified first, and after each pass.
    ///
    /// If a pass fails, the module keeps the changes made until then, and may no longer verify.
    pub fn run(&mut self, pipeline: &str) -> Result<Vec<Diagnostic>, Error> {
        self.verify()?;
        within(&self.lease.clone(), || {
            let pipeline = Pipeline::parse(pipeline).map_err(|error| Error::new([error.diagnostic], &error.source))?;
            let mut reported = Vec::new();
            self.is_verified = Manager::default().run(&pipeline, &mut self.ir, &mut self.root, &mut reported);
            let source = &self.ir.source;
            if self.is_verified { Ok(Diagnostic::list(reported, source)) } else { Err(Error::new(reported, source)) }
        })
    }

    /// Every op, the module's own first, in the order of the text.
    pub fn walk(&self) -> impl Iterator<Item = Operation<'_>> {
        self.op().preorder().map(Operation)
    }

    /// Every `gpu.module`, at any depth.
    pub fn gpu_modules(&self) -> impl Iterator<Item = GpuModule<'_>> {
        self.op().preorder().filter(|op| op.is(ops::gpu::MODULE)).map(GpuModule)
    }

    /// The first of [`Module::gpu_modules`] that has this name, to be changed.
    pub fn gpu_module_mut(&mut self, name: &str) -> Option<GpuModuleMut<'_>> {
        let op = self.gpu_modules().find(|module| module.name() == name)?.0.id;
        Some(GpuModuleMut { module: self, op })
    }

    /// The objects of every `gpu.binary`, such as those that the pass `gpu-module-to-binary` makes.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.op().preorder().filter(|op| op.is(ops::gpu::BINARY)).flat_map(Object::all_in)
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

fn within<T>(lease: &Lease, work: impl FnOnce() -> T) -> T {
    lease.run(|| with_large_stack(work))
}
