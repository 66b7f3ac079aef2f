//! The frame of every tool: read the input, parse and verify each piece, hand it on, and write what comes back.

use std::sync::Arc;

use clap::ArgMatches;

use super::files::{self, Output};
use super::flags::{self, Flags, SPLIT_MARKER};
use super::reporter::Reporter;
use super::split::split;
use super::timing::Timing;
use super::{Outcome, Stop, write_stderr};
use crate::ir::{Ir, OpId, Result, Settings, Source, Span};
use crate::syntax::parse_file;
use crate::verify::verify;

pub struct Session<'f> {
    pub flags: &'f ArgMatches,
    pub reporter: Reporter,
    pub timing: Timing,
    source: Arc<Source>,
    settings: Settings,
}

impl<'f> Session<'f> {
    pub fn open(flags: &'f ArgMatches) -> Outcome<Session<'f>> {
        let settings = flags::settings(flags)?;
        let timing = Timing::new(flags.is_on("mlir-timing"));
        let source = Arc::new(files::read_input(flags.get_one("input"))?);
        Ok(Session { flags, reporter: Reporter::new(flags, &source), timing, source, settings })
    }

    /// `process` gives a piece's output, or `None` once it has reported an error.
    pub fn run(
        mut self,
        default_output_marker: &str,
        mut process: impl FnMut(&mut Session, &mut Ir, OpId) -> Outcome<Option<String>>,
    ) -> Outcome {
        let mut output = Output::new(self.flags.get_one("output"));
        let (mut succeeded, mut is_read) = (true, true);
        for (index, piece) in self.pieces().into_iter().enumerate() {
            let mut ir = Ir::new(self.source.clone(), self.settings);
            let parsed = self.parse(&mut ir, piece);
            let text = match self.ok(&ir, parsed) {
                Some(root) => process(&mut self, &mut ir, root)?,
                None => None,
            };
            succeeded &= text.is_some();
            let marker = self.flags.text("output-split-marker").unwrap_or(default_output_marker);
            for text in (index > 0).then(|| format!("{marker}\n")).into_iter().chain(text) {
                // The exit status tells of the whole input even if the output's reader has gone.
                match if is_read { output.write(text) } else { Ok(()) } {
                    Err(Stop::Done) => is_read = false,
                    written => written?,
                }
            }
        }
        let succeeded = self.reporter.finish(succeeded, &self.source);
        write_stderr(&self.timing.report(self.flags));
        if succeeded { output.commit() } else { Err(Stop::Failed) }
    }

    /// The value of a success; a failure is reported.
    pub fn ok<T>(&mut self, ir: &Ir, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.reporter.report(ir, error)).ok()
    }

    fn pieces(&self) -> Vec<Span> {
        let text = self.source.text();
        let Some(marker) = self.flags.text("split-input-file") else { return vec![Span::new(0, text.len())] };
        let (pieces, warnings) = split(text, if marker.is_empty() { SPLIT_MARKER } else { marker });
        warnings.iter().for_each(|warning| self.reporter.style.show(warning, &self.source));
        pieces
    }

    fn parse(&mut self, ir: &mut Ir, piece: Span) -> Result<OpId> {
        let implicit_module = !self.flags.is_on("no-implicit-module");
        self.timing.measure("Parser", || {
            ir.source.check_is_text()?;
            let root = parse_file(ir, piece, implicit_module)?;
            verify(ir.op(root)).map(|()| root)
        })
    }
}
