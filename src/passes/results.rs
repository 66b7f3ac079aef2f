//! Checks after each pass that the program still gives the results that it gave at first.

use super::Pipeline;
use crate::ir::{Diagnostic, Ir, Op, OpId, Result};
use crate::simulate::Program;
use crate::simulate::compare::{self, Difference, Options, Verdict};
use crate::spec::ops::gpu;

pub struct ResultCheck {
    options: Options,
    reference: (Ir, OpId),
    /// The last form that had no binary, whose modules run in the place of their objects.
    uncompiled: Option<(Ir, OpId)>,
    revision: u64,
}

pub fn nothing_to_run(root: Op, verdict: &Verdict) -> Diagnostic {
    const MOST_REASONS: usize = 3;
    let mut error = Diagnostic::error(root.loc(), "there is nothing to run, so no results can be compared");
    for (_, reason) in verdict.left_out.iter().take(MOST_REASONS) {
        error = error.with_note(reason.loc, reason.message.clone());
        error.notes.extend(reason.notes.iter().cloned());
    }
    match verdict.left_out.is_empty() {
        true => error.with_help("it takes a function @main, a public function or a kernel"),
        false => error,
    }
}

impl ResultCheck {
    pub fn new(root: Op, pipeline: &Pipeline, options: Options) -> Result<ResultCheck> {
        let device = options.device.or_else(|| pipeline.device()).or_else(|| compare::likely_device(&[root]));
        let (options, program) = (Options { device, ..options }, Program::new(root)?);
        let verdict = compare::compare(&program, &program, &options);
        if verdict.functions == 0 {
            return Err(nothing_to_run(root, &verdict));
        }
        Ok(ResultCheck {
            options,
            reference: (root.ir.fork(), root.id),
            uncompiled: None,
            revision: root.ir.revision(),
        })
    }

    pub fn before_pass(&mut self, pass: &Pipeline, root: Op) {
        if pass.contains("gpu-module-to-binary") && root.preorder().any(|op| op.is(gpu::MODULE)) {
            self.uncompiled = Some((root.ir.fork(), root.id));
        }
    }

    /// Gives a warning if the pass cannot be checked. Later ones are then compared with what it made.
    pub fn after_pass(&mut self, pass: &Pipeline, root: Op) -> Result<Option<Diagnostic>> {
        if std::mem::replace(&mut self.revision, root.ir.revision()) == self.revision {
            return Ok(None);
        }
        let uncompiled = self.uncompiled.as_ref().map(|(ir, root)| ir.op(*root));
        let before = Program::new(self.reference.0.op(self.reference.1))?.compiled_from(uncompiled);
        let mut verdict = compare::compare(&before, &Program::new(root)?.compiled_from(uncompiled), &self.options);
        let name = pass.passes().next().map_or("", |(pass, _)| pass.name);
        if let Some(Difference { function, mut place, input, what, fault }) = verdict.difference.take() {
            place.message = format!("the pass '{name}' changes the result of {function}: {what}");
            let loc = place.loc;
            let mut error = input.into_iter().fold(place, |error, line| error.with_note(loc, format!("with {line}")));
            if let Some(fault) = fault {
                error = error.with_note(fault.loc, fault.message.clone());
                error.notes.extend(fault.notes.iter().cloned());
            }
            return Err(error);
        }
        Ok((verdict.functions == 0).then(|| {
            self.reference = (root.ir.fork(), root.id);
            let mut warning = nothing_to_run(root, &verdict).into_warning();
            warning.message = format!("the results of the pass '{name}' cannot be checked");
            warning
        }))
    }
}
