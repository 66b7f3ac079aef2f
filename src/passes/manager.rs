//! Runs a pipeline on an op, and its nested pipelines on the ops inside.

use std::panic::{self, AssertUnwindSafe};

use super::pass::Run;
use super::pipeline::Step;
use super::{Options, Pass, PassContext, Pipeline, shared};
use crate::interrupt;
use crate::ir::{Diagnostic, Ir, Op, OpId, Result, joined};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::verify::{verify, verify_around, verify_headers};

#[derive(Clone, Copy)]
pub struct Manager {
    pub verify_each: bool,
}

impl Default for Manager {
    fn default() -> Manager {
        Manager { verify_each: true }
    }
}

/// Sees what happens in a run, while the IR is still as it was then.
pub trait Observer {
    fn report(&mut self, ir: &Ir, diagnostic: Diagnostic);
    /// Whether it reads the op that a diagnostic is about.
    fn quotes_ops(&self) -> bool {
        false
    }

    /// Whether the methods below matter, so that passes must run one at a time.
    fn watches_passes(&self) -> bool {
        false
    }
    fn before_pass(&mut self, _: &Pass, _: Op) {}
    fn after_pass(&mut self, _: &Pass, _: Op, _succeeded: bool) {}
    fn before_nested(&mut self, _: &Pipeline) {}
    fn after_nested(&mut self) {}
}

impl Observer for Vec<Diagnostic> {
    fn report(&mut self, _: &Ir, diagnostic: Diagnostic) {
        self.extend(diagnostic.into_list());
    }
}

impl Manager {
    /// Runs a pipeline on all of the IR. Whether it succeeded; if not, the observer has been told why. Erased ops are
    /// dropped between passes, so any id may change.
    #[must_use]
    pub fn run(self, pipeline: &Pipeline, ir: &mut Ir, root: &mut OpId, observer: &mut dyn Observer) -> bool {
        /// Dropping costs a copy of what is left, so it waits until that is this small a part.
        const GARBAGE_RATIO: usize = 4;
        const FEWEST_OPS: usize = 1 << 14;
        let mut next_count = FEWEST_OPS;
        passes(check_anchor(pipeline, ir.op(*root)), ir, observer)
            && stages(&pipeline.steps).all(|steps| {
                if ir.op_bound() > next_count {
                    let alive = ir.op(*root).preorder().count();
                    if ir.op_bound() > GARBAGE_RATIO * alive {
                        *root = ir.compact(*root);
                    }
                    next_count = FEWEST_OPS.max(GARBAGE_RATIO * alive);
                }
                self.run_stage(steps, ir, *root, observer)
            })
    }

    /// Runs a pipeline unobserved, on any op. What it reports is the error if it fails, and is appended to `warnings` if not.
    pub fn run_quietly(self, pipeline: &Pipeline, ir: &mut Ir, root: OpId, warnings: &mut Vec<Diagnostic>) -> Result {
        let mut reported = Vec::new();
        check_anchor(pipeline, ir.op(root))?;
        if self.run_steps(pipeline, ir, root, &mut reported) {
            warnings.append(&mut reported);
        }
        reported.into_iter().reduce(Diagnostic::then).map_or(Ok(()), Err)
    }

    fn run_steps(self, pipeline: &Pipeline, ir: &mut Ir, op: OpId, observer: &mut dyn Observer) -> bool {
        stages(&pipeline.steps).all(|steps| self.run_stage(steps, ir, op, observer))
    }

    fn run_stage(self, steps: &[Step], ir: &mut Ir, op: OpId, observer: &mut dyn Observer) -> bool {
        if !observer.watches_passes() && is_divisible(&steps[0]) && self.run_divided(steps, ir, op, observer) {
            passes(self.check(0, ir.op(op), verify_around).map_err(|error| blame_steps(error, steps)), ir, observer)
        } else {
            self.run_in_turn(steps, ir, op, observer)
        }
    }

    /// Takes each function or GPU module of a module through all the steps, on several threads. Changes nothing and
    /// gives `false` if the module holds anything else, or if a step fails.
    fn run_divided(self, steps: &[Step], ir: &mut Ir, op: OpId, observer: &mut dyn Observer) -> bool {
        let (module, mut children) = (ir.op(op), Vec::new());
        let stands_alone =
            |child: Op| child.has(Trait::Isolated) && (child.has(Trait::Symbol) || child.has(Trait::SymbolTable));
        if !module.has(Trait::SymbolTable) || !steps.iter().any(|step| matches!(step, Step::Pass(..))) {
            return false;
        }
        children.extend(module.children().map(|child| child.id));
        module.children().all(stands_alone) && self.run_shared(steps, ir, &children, observer)
    }

    fn run_shared(self, steps: &[Step], ir: &mut Ir, children: &[OpId], observer: &mut dyn Observer) -> bool {
        let needs_siblings = steps.iter().flat_map(Step::passes).any(|(pass, _)| pass.reads_other_bodies);
        !needs_siblings
            && shared::run(ir, children, observer, |ir, child, held| {
                turns(steps).all(|steps| {
                    held.stage += 1;
                    self.run_on_child(steps, ir, child, held)
                })
            })
    }

    fn run_in_turn(self, steps: &[Step], ir: &mut Ir, op: OpId, observer: &mut dyn Observer) -> bool {
        turns(steps).all(|steps| {
            passes(check_schedulable(ir.op(op)), ir, observer)
                && match steps {
                    [Step::Pass(pass, run, options)] => self.run_pass(pass, *run, options, ir, op, observer),
                    _ => self.run_nested(steps, ir, op, observer),
                }
        })
    }

    fn run_pass(
        self,
        pass: &Pass,
        run: Run,
        options: &Options,
        ir: &mut Ir,
        op: OpId,
        observer: &mut dyn Observer,
    ) -> bool {
        if interrupt::is_requested() {
            return passes(Err(Diagnostic::error(ir.op(op).loc(), interrupt::MESSAGE)), ir, observer);
        }
        if !suits(pass, ir.op(op)) {
            let error = ir.op(op).error("trying to schedule a pass on an unsupported operation");
            return passes(Err(blame(error, pass)), ir, observer);
        }
        observer.before_pass(pass, ir.op(op));
        let (before, loc) = (ir.revision(), ir.op(op).loc());
        let mut context = PassContext { ir, op, name: pass.name, options, diagnostics: Vec::new(), manager: self };
        let result = panic::catch_unwind(AssertUnwindSafe(|| run(&mut context))).unwrap_or_else(|payload| {
            let why = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            Err(Diagnostic::error(loc, format!("internal error: {}", why.unwrap_or_default())))
        });
        if let Some(diagnostics) = context.diagnostics.into_iter().reduce(Diagnostic::then) {
            observer.report(ir, diagnostics);
        }
        let verify = if pass.keeps_bodies { verify_headers } else { verify };
        let result = result.and_then(|()| self.check(before, ir.op(op), verify));
        let succeeded = passes(result.map_err(|error| blame(error, pass)), ir, observer);
        observer.after_pass(pass, ir.op(op), succeeded);
        succeeded
    }

    /// A failure on one op does not keep the others from reporting theirs.
    fn run_nested(self, steps: &[Step], ir: &mut Ir, parent: OpId, observer: &mut dyn Observer) -> bool {
        let is_chosen = |op: &Op| steps.iter().any(|step| matches!(step, Step::Nested(nested) if runs_on(nested, *op)));
        let children: Vec<OpId> = ir.op(parent).children().filter(is_chosen).map(|child| child.id).collect();
        let before = ir.revision();
        let is_done = !observer.watches_passes() && self.run_shared(steps, ir, &children, observer);
        let left = if is_done { &[] } else { &children[..] };
        let failures = left.iter().filter(|&&child| !self.run_on_child(steps, ir, child, observer)).count();
        // What refers to a changed child, such as a call, is the parent's to check.
        let check = || self.check(before, ir.op(parent), verify_around).map_err(|error| blame_steps(error, steps));
        failures == 0 && passes(check(), ir, observer)
    }

    fn run_on_child(self, steps: &[Step], ir: &mut Ir, child: OpId, observer: &mut dyn Observer) -> bool {
        steps.iter().all(|step| match step {
            Step::Nested(nested) if runs_on(nested, ir.op(child)) => {
                observer.before_nested(nested);
                let succeeded = self.run_steps(nested, ir, child, observer);
                observer.after_nested();
                succeeded
            }
            Step::Nested(_) => true,
            Step::Pass(pass, run, options) => self.run_pass(pass, *run, options, ir, child, observer),
        })
    }

    /// What has not changed since a revision is still valid.
    fn check(self, revision: u64, op: Op, verify: fn(Op) -> Result) -> Result {
        if self.verify_each && op.ir.revision() != revision { verify(op) } else { Ok(()) }
    }
}

/// Names the pass after the last of its errors, unless one that it ran is named.
fn blame(mut error: Diagnostic, pass: &Pass) -> Diagnostic {
    let last = match error.followers.last_mut() {
        Some(last) => &mut last.pass,
        None => &mut error.pass,
    };
    last.get_or_insert(pass.name);
    error
}

/// For an error that shows only once several passes have run.
fn blame_steps(error: Diagnostic, steps: &[Step]) -> Diagnostic {
    match &steps.iter().flat_map(Step::passes).collect::<Vec<_>>()[..] {
        [(pass, _)] => blame(error, pass),
        all => error.with_help(format!("after the passes {}", joined(all.iter().map(|(pass, _)| pass.name), ", "))),
    }
}

fn is_divisible(step: &Step) -> bool {
    match step {
        Step::Pass(pass, ..) => pass.is_divisible,
        Step::Nested(nested) => nested.anchor.is_some(),
    }
}

/// Runs of steps that threads can take one child through. They are short, so that erased ops can go between them.
fn stages(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    const MOST_PASSES: usize = 32;
    let runs = steps.chunk_by(|a, b| is_divisible(a) && is_divisible(b));
    runs.flat_map(|run| {
        run.chunks(if run.iter().any(|step| matches!(step, Step::Pass(..))) { MOST_PASSES } else { run.len() })
    })
}

/// Neighbouring nested pipelines finish with one op before they start on the next.
fn turns(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    let is_named_nest = |step: &Step| matches!(step, Step::Nested(nested) if nested.anchor.is_some());
    steps.chunk_by(move |a, b| is_named_nest(a) && is_named_nest(b))
}

fn check_anchor(pipeline: &Pipeline, op: Op) -> Result {
    let message = || format!("can't run '{}' pass manager on '{}' op", pipeline.anchor_name(), op.name());
    if pipeline.is_anchored_at(op.name()) { Ok(()) } else { Err(Diagnostic::error(op.loc(), message())) }
}

/// Whether the result is a success; reports it if not.
fn passes(result: Result, ir: &Ir, observer: &mut dyn Observer) -> bool {
    result.map_err(|error| observer.report(ir, error)).is_ok()
}

fn check_schedulable(op: Op) -> Result {
    if !op.def().is_registered() {
        return Err(op.error("trying to schedule a pass on an unregistered operation"));
    }
    if !op.has(Trait::Isolated) {
        return Err(op.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'"));
    }
    Ok(())
}

fn suits(pass: &Pass, op: Op) -> bool {
    pass.anchor.is_none_or(|anchor| anchor == op.name())
}

fn runs_on(pipeline: &Pipeline, op: Op) -> bool {
    match &pipeline.anchor {
        Some(anchor) => anchor == op.name(),
        None => {
            op.has(Trait::Isolated)
                && pipeline.steps.iter().all(|step| !matches!(step, Step::Pass(pass, ..) if !suits(pass, op)))
        }
    }
}
