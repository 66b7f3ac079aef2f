//! The frame of every tool: read the input, parse and verify each piece, hand it on, and write what comes back.

use std::sync::Arc;

use clap::ArgMatches;

use super::files::{self, Output};
use super::flags::{self, Flags, SPLIT_MARKER};
use super::reporter::Reporter;
use super::split::split;
use super::timing::Timing;
use super::{Outcome, Stop, write_stderr};
use crate::bytecode::read_any;
use crate::cli::reporter::Style;
use crate::ir::{Diagnostic, Ir, OpId, Result, Settings, Source, Span};
use crate::parallel;
use crate::project::Project;
use crate::verify::verify;

/// A smaller input is done before another thread has started.
const FEWEST_SHARED_BYTES: usize = 16 << 10;
/// Bounds the output that waits for its turn.
const PIECES_AT_ONCE: usize = 256;

/// The parts of a piece's output, or `None` once an error has been reported.
pub type Processed = Outcome<Option<Vec<Vec<u8>>>>;

pub trait Process: Fn(&mut Session, &mut Ir, OpId) -> Processed + Sync {}

impl<F: Fn(&mut Session, &mut Ir, OpId) -> Processed + Sync> Process for F {}

pub struct Session<'f> {
    pub flags: &'f ArgMatches,
    pub reporter: Reporter,
    pub timing: Timing,
    /// Something is written while a piece is processed, so pieces take turns.
    pub is_sequential: bool,
    source: Arc<Source>,
    pub settings: Settings,
}

impl<'f> Session<'f> {
    pub fn open(flags: &'f ArgMatches) -> Outcome<Session<'f>> {
        let settings = settings(flags)?;
        let timing = Timing::new(flags.is_on("mlir-timing"));
        let source = Arc::new(files::read_input(flags.get_one("input"))?);
        Ok(Session {
            flags,
            reporter: Reporter::new(flags, &source),
            is_sequential: timing.is_on(),
            timing,
            source,
            settings,
        })
    }

    pub fn run(mut self, default_output_marker: &str, process: impl Process) -> Outcome {
        let mut output = Output::new(self.flags.get_one("output"));
        let (mut succeeded, mut is_read) = (true, true);
        let pieces = self.pieces();
        let is_shared = !self.is_sequential && pieces.len() > 1 && self.source.text().len() >= FEWEST_SHARED_BYTES;
        let mut ahead = Vec::new().into_iter();
        for (index, &piece) in pieces.iter().enumerate() {
            if is_shared && index % PIECES_AT_ONCE == 0 {
                ahead =
                    self.process_shared(&pieces[index..pieces.len().min(index + PIECES_AT_ONCE)], &process).into_iter();
            }
            let text = match ahead.next() {
                Some((text, held)) => {
                    held.into_iter().for_each(|diagnostic| self.reporter.deliver(diagnostic, &self.source));
                    text?
                }
                None => self.process_piece(piece, &process)?,
            };
            succeeded &= text.is_some();
            let marker = self.flags.text("output-split-marker").unwrap_or(default_output_marker);
            let parts =
                (index > 0).then(|| format!("{marker}\n").into_bytes()).into_iter().chain(text.into_iter().flatten());
            // The exit status tells of the whole input even if the output's reader has gone.
            match if is_read { output.write(parts) } else { Ok(()) } {
                Err(Stop::Done) => is_read = false,
                written => written?,
            }
        }
        let succeeded = self.reporter.finish(succeeded, &self.source);
        write_stderr(&self.timing.report(self.flags));
        if succeeded { output.commit() } else { Err(Stop::Failed) }
    }

    fn process_piece(&mut self, piece: Span, process: &impl Process) -> Processed {
        let mut ir = Ir::new(self.source.clone(), self.settings);
        ir.threads = flags::threads(self.flags);
        let parsed = self.parse(&mut ir, piece);
        let processed = self.ok(&ir, parsed).map_or(Ok(None), |root| {
            for warning in std::mem::take(&mut ir.reading_warnings) {
                self.reporter.report(&ir, warning);
            }
            process(self, &mut ir, root)
        });
        if piece.range().len() == self.source.text().len() {
            // The process is about to end, which frees it sooner.
            std::mem::forget(ir);
        }
        processed
    }

    /// Each piece's outcome, with the diagnostics that are still to be delivered.
    fn process_shared(&self, pieces: &[Span], process: &impl Process) -> Vec<(Processed, Vec<Diagnostic>)> {
        parallel::map(flags::threads(self.flags), pieces, |&piece| {
            let (reporter, timing, source) = (self.reporter.holding(), Timing::new(false), self.source.clone());
            let mut session = Session { reporter, timing, source, ..*self };
            (session.process_piece(piece, process), session.reporter.held.unwrap_or_default())
        })
    }

    /// The value of a success; a failure is reported.
    pub fn ok<T>(&mut self, ir: &Ir, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.reporter.report(ir, error)).ok()
    }

    fn pieces(&self) -> Vec<Span> {
        let text = self.source.text();
        let Some(marker) = self.flags.text("split-input-file").filter(|_| !self.source.is_bytecode()) else {
            return vec![Span::new(0, text.len())];
        };
        let (pieces, warnings) = split(text, if marker.is_empty() { SPLIT_MARKER } else { marker });
        warnings.iter().for_each(|warning| self.reporter.style.show(warning, &self.source));
        pieces
    }

    fn parse(&mut self, ir: &mut Ir, piece: Span) -> Result<OpId> {
        let implicit_module = !self.flags.is_on("no-implicit-module");
        self.timing.measure("Parser", || {
            let root = read_any(ir, piece, implicit_module)?;
            verify(ir.op(root)).map(|()| root)
        })
    }
}

/// The settings for the tool's input.
pub fn settings(flags: &ArgMatches) -> Outcome<Settings> {
    let project = Project::of(files::named(flags.get_one("input")), &flags::choices(flags)?);
    project.map(|project| project.settings).map_err(|error| Style::new(flags).refuse(&error.diagnostic, &error.source))
}
