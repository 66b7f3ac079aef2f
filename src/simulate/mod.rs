//! Runs a program with no GPU, and finds its faults. docs/simulator.md says what it checks.

pub mod call;
mod coder;
pub mod compare;
pub mod coverage;
mod machine;
mod meaning;
pub mod profile;
mod program;
mod report;

use self::coder::Coder;
use self::machine::context::World;
pub use self::machine::grid::Device;
use self::machine::memory::Memory;
use self::profile::ProfiledLine;
pub use self::program::Program;
pub use self::report::Report;
use crate::ir::{Op, Result};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::verify::SymbolTables;

pub const DEFAULT_MAX_STEPS: u64 = 2_000_000_000;

pub struct Options<'a> {
    pub entry: &'a str,
    /// For an entry that takes C's arguments.
    pub arguments: Vec<Vec<u8>>,
    /// For device code that has no target for this chip. Without one, each module runs on the target that it selects.
    pub device: Option<Device>,
    pub max_steps: u64,
    /// Behaves as `mlir-runner` on CUDA: the entry's result is printed, and a kernel's failed assertion only ends its
    /// thread. Otherwise the result is the exit status.
    pub is_runner: bool,
}

pub enum Stream {
    Output,
    Errors,
}

/// The function of the top-level module with this name.
pub fn entry<'a>(root: Op<'a>, name: &str) -> Result<Op<'a>> {
    let found = SymbolTables::default()
        .lookup_name(root, name.into())
        .filter(|op| op.has(Trait::Function) && op.body().is_some());
    found.ok_or_else(|| root.plain_error(format!("there is no function @{name} to run")))
}

/// Gives the exit status. `write` passes on what the program prints, and says whether anyone still reads it.
/// `profile` gets what the kernels did.
pub fn run(
    root: Op,
    options: &Options,
    profile: Option<&mut Vec<ProfiledLine>>,
    mut write: impl FnMut(Stream, &[u8]) -> bool,
) -> Result<u8, Report> {
    let (entry, program) = (entry(root, options.entry)?, Program::new(root)?);
    let mut coder = Coder::new(program.setting(options.device, options.is_runner), Memory::default());
    coder.is_profiled = profile.is_some();
    let linked = coder.link(entry, &[], |c, _| {
        let (parameters, results) = c.signature(entry)?;
        let arguments = if parameters.is_empty() { Vec::new() } else { c.c_arguments(&options.arguments)? };
        let callee = c.function_address(entry);
        match c.call(callee, arguments, &results)[..] {
            [] => Ok(Vec::new()),
            [result] if options.is_runner => meaning::print_result(c, result),
            [status] if !status.ty.is_float() => c.set_status(status),
            _ => Err("must return nothing, or the exit status".into()),
        }
    });
    let mut world = World::new(linked.memory, options.max_steps);
    world.traffic = profile.is_some().then(Box::default);
    let mut flush = |world: &mut World| {
        let streams = [(Stream::Output, &mut world.output), (Stream::Errors, &mut world.error_output)];
        streams.into_iter().all(|(stream, text)| text.is_empty() || write(stream, &std::mem::take(text)))
    };
    let outcome = machine::schedule::run(&linked.functions, linked.start, &[], &mut world, &mut flush);
    flush(&mut world);
    if let Some((lines, traffic)) = profile.zip(world.traffic.take()) {
        *lines = profile::lines(*traffic, &linked.sites);
    }
    match outcome {
        Ok(()) => Ok(world.status as u8),
        Err(fault) => Err(Report::of(&fault, &linked.sites, &world.order, root.ir)),
    }
}
