//! Runs a pipeline on an op, and its nested pipelines on the ops inside.

use super::pass::Run;
use super::pipeline::Step;
use super::{Options, Pass, PassContext, Pipeline};
use crate::ir::{Diagnostic, Importer, Ir, Op, OpId, Place, Result};
use crate::parallel;
use crate::spec::Trait;
use crate::verify::{verify, verify_around};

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
        self.push(diagnostic);
    }
}

impl Manager {
    /// Whether it succeeded. If not, the observer has been told why.
    #[must_use]
    pub fn run(self, pipeline: &Pipeline, ir: &mut Ir, root: OpId, observer: &mut dyn Observer) -> bool {
        let op = ir.op(root);
        if !pipeline.is_anchored_at(op.name()) {
            let message = format!("can't run '{}' pass manager on '{}' op", pipeline.anchor_name(), op.name());
            return passes(Err(Diagnostic::error(op.loc(), message)), ir, observer);
        }
        self.run_steps(pipeline, ir, root, observer)
    }

    /// Runs a pipeline unobserved. What it reports is the error if it fails, and is appended to `warnings` if not.
    pub fn run_quietly(self, pipeline: &Pipeline, ir: &mut Ir, root: OpId, warnings: &mut Vec<Diagnostic>) -> Result {
        let mut reported = Vec::new();
        if self.run(pipeline, ir, root, &mut reported) {
            warnings.append(&mut reported);
        }
        reported.into_iter().reduce(Diagnostic::then).map_or(Ok(()), Err)
    }

    fn run_steps(self, pipeline: &Pipeline, ir: &mut Ir, op: OpId, observer: &mut dyn Observer) -> bool {
        // Neighbouring nested pipelines finish with one op before they start on the next.
        let is_named_nest = |step: &Step| matches!(step, Step::Nested(nested) if nested.anchor.is_some());
        pipeline.steps.chunk_by(|a, b| is_named_nest(a) && is_named_nest(b)).all(|steps| {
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
        if !suits(pass, ir.op(op)) {
            return passes(Err(ir.op(op).error("trying to schedule a pass on an unsupported operation")), ir, observer);
        }
        observer.before_pass(pass, ir.op(op));
        let before = ir.revision();
        let mut context = PassContext { ir, op, options, diagnostics: Vec::new(), manager: self };
        let result = run(&mut context);
        for diagnostic in context.diagnostics {
            observer.report(ir, diagnostic);
        }
        let succeeded = passes(result.and_then(|()| self.check(before, ir.op(op), verify)), ir, observer);
        observer.after_pass(pass, ir.op(op), succeeded);
        succeeded
    }

    /// A failure on one op does not keep the others from reporting theirs.
    fn run_nested(self, steps: &[Step], ir: &mut Ir, parent: OpId, observer: &mut dyn Observer) -> bool {
        let is_chosen = |op: &Op| steps.iter().any(|step| matches!(step, Step::Nested(nested) if runs_on(nested, *op)));
        let children: Vec<OpId> = ir.op(parent).children().filter(is_chosen).map(|child| child.id).collect();
        let before = ir.revision();
        let left = if observer.watches_passes() { &children } else { &self.run_shared(steps, ir, &children) };
        let failures = left.iter().filter(|&&child| !self.run_on_child(steps, ir, child, observer)).count();
        // What refers to a changed child, such as a call, is the parent's to check.
        failures == 0 && passes(self.check(before, ir.op(parent), verify_around), ir, observer)
    }

    fn run_on_child(self, steps: &[Step], ir: &mut Ir, child: OpId, observer: &mut dyn Observer) -> bool {
        steps.iter().all(|step| match step {
            Step::Nested(nested) if runs_on(nested, ir.op(child)) => {
                observer.before_nested(nested);
                let succeeded = self.run_steps(nested, ir, child, observer);
                observer.after_nested();
                succeeded
            }
            _ => true,
        })
    }

    /// Lets each thread run some of the children in its own copy of the IR, and takes over the results. Returns the
    /// children that are still to run: those that had something to report, so that it is reported in order.
    fn run_shared(self, steps: &[Step], ir: &mut Ir, children: &[OpId]) -> Vec<OpId> {
        /// Bounds the memory of the copies.
        const MOST_COPIED_OPS: usize = 4 << 20;
        const FEWEST_OPS: usize = 2048;
        let size = |&child: &OpId| ir.op(child).preorder().take(FEWEST_OPS).count();
        let is_large = children.len() > 1 && children.iter().map(size).sum::<usize>() >= FEWEST_OPS;
        let copies = if is_large { parallel::count(ir.threads).min(children.len()).min(MOST_COPIED_OPS / ir.op_bound()) } else { 0 };
        if copies < 2 || children.iter().any(|&child| !ir.op(child).results().is_empty()) {
            return children.to_vec();
        }
        let surroundings = |ir: &Ir| -> Vec<_> {
            ir.op(children[0]).ancestors().map(|op| (op.all_attrs(), op.children().map(|child| child.id).collect::<Vec<_>>())).collect()
        };
        // Fixed shares keep the ids, and so the result, the same from run to run.
        let shares: Vec<Vec<OpId>> = (0..copies).map(|first| children[first..].iter().step_by(copies).copied().collect()).collect();
        let outcomes = parallel::map(ir.threads, &shares, |share| {
            let mut copy = ir.fork();
            let is_quiet = |&child: &OpId| {
                let mut reported = Vec::new();
                self.run_on_child(steps, &mut copy, child, &mut reported) && reported.is_empty()
            };
            let finished: Vec<bool> = share.iter().map(is_quiet).collect();
            (copy, finished)
        });
        // A pass that adds a declaration beside its op cannot be shared.
        if outcomes.iter().any(|(copy, _)| surroundings(copy) != surroundings(ir)) {
            return children.to_vec();
        }
        let mut importers: Vec<_> = outcomes.iter().map(|(copy, _)| Importer::new(copy)).collect();
        let mut take_over = |position: usize, child: OpId| {
            let (share, turn) = (position % copies, position / copies);
            let new = outcomes[share].1[turn].then(|| importers[share].import(ir, child))??;
            ir.insert(new, Place::Before(child));
            ir.erase(child);
            Some(())
        };
        children.iter().enumerate().filter(|&(position, &child)| take_over(position, child).is_none()).map(|(_, &child)| child).collect()
    }

    /// What has not changed since a revision is still valid.
    fn check(self, revision: u64, op: Op, verify: fn(Op) -> Result) -> Result {
        if self.verify_each && op.ir.revision() != revision { verify(op) } else { Ok(()) }
    }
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
