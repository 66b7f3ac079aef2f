//! Where a tool's diagnostics go: to standard error, or to be checked against the input's expectations.

use std::io::IsTerminal;

use clap::ArgMatches;

use super::flags::{self, Flags};
use super::{Stop, write_stderr};
use crate::ir::{Diagnostic, Ir, Severity, Source};
use crate::report::{self, Expectations};
use crate::syntax::{NameCache, PrintOptions};

/// How standard error is written.
#[derive(Clone, Copy)]
pub struct Style {
    terminal: bool,
    pub color: bool,
}

impl Style {
    pub fn new(flags: &ArgMatches) -> Style {
        let terminal = std::io::stderr().is_terminal();
        let wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Style { terminal, color: flags.switch_or("color", terminal && wanted) }
    }

    /// Shows an error that ends the run.
    pub fn refuse(self, error: &Diagnostic, source: &Source) -> Stop {
        self.show(error, source);
        Stop::Failed
    }

    pub fn show(self, diagnostic: &Diagnostic, source: &Source) {
        write_stderr(&match self.terminal {
            true => report::draw(diagnostic, source, self.color),
            false => report::render(diagnostic, source),
        });
    }
}

pub struct Reporter {
    pub style: Style,
    /// The severities to leave out.
    pub hidden: &'static [Severity],
    notes: bool,
    /// How to print the op that a diagnostic is about, if at all.
    op_options: Option<PrintOptions>,
    expectations: Option<Expectations>,
    /// If set, diagnostics wait here for another reporter to deliver them.
    pub held: Option<Vec<Diagnostic>>,
}

impl Reporter {
    pub fn new(flags: &ArgMatches, source: &Source) -> Reporter {
        let style = Style::new(flags);
        let expectations =
            flags.text("verify-diagnostics").map(|which| Expectations::new(source, which == "only-expected"));
        // A terminal has the op's own text in view.
        let shows_op = expectations.is_none() && flags.switch_or("mlir-print-op-on-diagnostic", !style.terminal);
        Reporter {
            style,
            hidden: match flags.text("mlir-diagnostic-verbosity-level") {
                Some("errors") => &[Severity::Warning, Severity::Remark],
                Some("warnings") => &[Severity::Remark],
                _ => &[],
            },
            notes: !flags.is_on("mlir-disable-diagnostic-notes"),
            op_options: shows_op.then(|| flags::print_options(flags)),
            expectations,
            held: None,
        }
    }

    pub fn holding(&self) -> Reporter {
        Reporter { expectations: None, held: Some(Vec::new()), ..*self }
    }

    pub fn report(&mut self, ir: &Ir, diagnostic: Diagnostic) {
        let mut names = NameCache::default();
        for mut diagnostic in diagnostic.into_list().into_iter().filter(|found| !self.hidden.contains(&found.severity))
        {
            if !self.notes {
                (diagnostic.notes, diagnostic.help, diagnostic.pass) = (Vec::new(), None, None);
            } else if let Some(options) = self.op_options {
                report::show_op(&mut diagnostic, ir, options, &mut names);
            }
            self.deliver(diagnostic, &ir.source);
        }
    }

    pub fn deliver(&mut self, diagnostic: Diagnostic, source: &Source) {
        match (&mut self.held, &mut self.expectations) {
            (Some(held), _) => held.push(diagnostic),
            (_, Some(expectations)) => expectations.check(&diagnostic, source),
            _ => self.style.show(&diagnostic, source),
        }
    }

    /// Whether the run is a success: as it went, or under `--verify-diagnostics` if it went as expected.
    pub fn finish(self, succeeded: bool, source: &Source) -> bool {
        let Some(expectations) = self.expectations else { return succeeded };
        let failures = expectations.finish();
        failures.iter().for_each(|failure| self.style.show(failure, source));
        failures.is_empty()
    }
}
