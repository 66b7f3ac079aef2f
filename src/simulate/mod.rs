//! Runs a program with no GPU, and finds its faults. docs/simulator.md says what it checks.

mod coder;
pub mod coverage;
mod machine;
mod meaning;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::coder::{Coded, Coder, Setting};
use self::machine::context::World;
use self::machine::fault::{Event, Fault};
pub use self::machine::grid::Device;
use self::machine::order::{ASYNC, Order};
use self::machine::registers::Reg;
use crate::dialects::gpu::object::selected;
use crate::ir::{Attr, Diagnostic, Ir, Loc, Op, OpId, Result, Source, Span, joined};
use crate::report::Position;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::syntax::parse_file;
use crate::target::binary::CARRIED_MODULE;
use crate::verify::{SymbolTables, verify};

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

/// A fault, or the reason why nothing could run.
pub struct Report {
    pub diagnostic: Diagnostic,
    pub kind: Option<&'static str>,
    /// The ids of the block and of the thread.
    pub place: Option<[[u32; 3]; 2]>,
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Report {
        Report { diagnostic, kind: None, place: None }
    }
}

/// The function of the top-level module with this name.
pub fn entry<'a>(root: Op<'a>, name: &str) -> Result<Op<'a>> {
    let found = SymbolTables::default()
        .lookup_name(root, name.into())
        .filter(|op| op.has(Trait::Function) && op.body().is_some());
    found.ok_or_else(|| root.plain_error(format!("there is no function @{name} to run")))
}

/// Gives the exit status. `write` passes on what the program prints, and says whether anyone still reads it.
pub fn run(root: Op, options: &Options, mut write: impl FnMut(Stream, &[u8]) -> bool) -> Result<u8, Report> {
    let (entry, modules) = (entry(root, options.entry)?, carried_modules(root)?);
    let carried: FxHashMap<_, _> = modules.iter().map(|(binary, ir, module)| (*binary, ir.op(*module))).collect();
    let setting = Setting {
        meanings: meaning::MEANINGS,
        device: options.device,
        carried,
        goes_on_after_assertion: options.is_runner,
    };
    let finish = |c: &mut Coder, results: &[Reg]| -> Coded {
        match results {
            [] => Ok(Vec::new()),
            &[result] if options.is_runner => meaning::print_result(c, result),
            &[status] if !status.ty.is_float() => c.exit(status),
            _ => Err("must return nothing, or the exit status".into()),
        }
    };
    let program = coder::link(entry, setting, &options.arguments, finish);
    let mut world = World::new(program.memory, options.max_steps);
    let mut flush = |world: &mut World| {
        let streams = [(Stream::Output, &mut world.output), (Stream::Errors, &mut world.error_output)];
        streams.into_iter().all(|(stream, text)| text.is_empty() || write(stream, &std::mem::take(text)))
    };
    let outcome = machine::schedule::run(&program.functions, program.start, &mut world, &mut flush);
    flush(&mut world);
    match outcome {
        Ok(()) => Ok(world.status as u8),
        Err(fault) => Err(report(fault, &program.sites, &world.order, root.ir)),
    }
}

/// Each `gpu.binary` whose selected object carries its module, with that module.
fn carried_modules(root: Op) -> Result<Vec<(OpId, Ir, OpId)>> {
    let text = |binary: Op| {
        selected(binary, binary.array(field::objects))?
            .param(field::properties)
            .attr()?
            .get(CARRIED_MODULE)?
            .as_string()
    };
    let binaries = root.preorder().filter(|op| op.is(gpu::BINARY)).filter_map(|binary| Some((binary, text(binary)?)));
    let read = |(binary, text): (Op, crate::ir::Name)| {
        let mut ir = Ir::new(Arc::new(Source::new(CARRIED_MODULE, text.bytes().to_vec())), root.ir.settings);
        let module = parse_file(&mut ir, Span::new(0, text.bytes().len()), false)
            .and_then(|module| verify(ir.op(module)).map(|()| module));
        Ok((
            binary.id,
            ir,
            module.map_err(|error| binary.error(format!("carries IR that is not valid: {}", error.message)))?,
        ))
    };
    binaries.map(read).collect()
}

/// A carried op has its place in what was compiled. If both are standard input, that is not the text at hand.
fn carried_place(op: Op, main: &Source) -> Loc {
    match Position::of(op.loc(), &op.ir.source) {
        Some(Position { file, line, column }) if file == main.name() => {
            Attr::file_location("<compiled input>".into(), line, column).into()
        }
        _ => op.loc().to_attr(&op.ir.source).into(),
    }
}

fn report(fault: Fault, sites: &[Op], order: &Order, main: &Ir) -> Report {
    let job = |thread: u32| order.job_of(thread).map(|job| &order.jobs[job]);
    let place = |thread: u32| {
        job(thread).filter(|job| job.is_kernel).map(|job| job.shape.place((thread & !ASYNC) - job.threads.start))
    };
    let describe = |Event { site, thread, text }: &Event| {
        let op = sites[site.0 as usize];
        let loc = if std::ptr::eq(op.ir, main) { op.loc() } else { carried_place(op, &main.source) };
        let actor = thread.and_then(place).map(|ids| ids.map(|id| joined(id, ", ")));
        let actor =
            actor.map(|[block, thread]| format!("in thread ({thread}) of block ({block}) ")).unwrap_or_default();
        (loc, format!("'{}' op {actor}{text}", op.name()))
    };
    let ((loc, text), kind) = (describe(&fault.event), fault.kind.name());
    let mut diagnostic = Diagnostic::error(loc, format!("{text} [{kind}]"));
    for (loc, text) in fault.notes.iter().map(describe) {
        diagnostic = diagnostic.with_note(loc, text);
    }
    Report { diagnostic, kind: Some(kind), place: fault.event.thread.and_then(place) }
}
