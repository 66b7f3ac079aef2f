//! Passes and patterns that are written as closures.

use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::handle::Origin;
use super::new_op::definition;
use super::{Editor, Error, OpId, Place};
use crate::ir::{self, Ir, Op};
use crate::rewrite::{Greedy, Matched, Patterns, RegionSimplification, Rewriter};
use crate::spec::prelude::*;
use crate::verify::{verify, verify_around};
use crate::{interrupt, lease, passes};

type Body = dyn Fn(&mut PassContext) -> Result<(), Error> + Send + Sync;
type Rewrite = dyn Fn(&mut PassContext, OpId) -> Result<(), Error> + Send + Sync;

/// A pass of one's own. Once it is registered, pipelines and [`opt_main`](crate::opt_main) know it by its name.
///
/// It runs once on each op for which a pipeline names it, on the calling thread, and its result is verified. An error
/// or a panic in it fails the pipeline.
///
/// ```
/// use gpuir::{Module, Pass};
///
/// Pass::new("count-ops", |pass| {
///     let (function, count) = (pass.root().id(), pass.root().walk().count() as i64);
///     pass.set(function, "ops", count)
/// })
/// .register()?;
/// let mut module = Module::parse("func.func @f() { return }")?;
/// module.run("builtin.module(func.func(count-ops))")?;
/// assert!(module.to_string().contains("attributes {ops = 2 : i64}"));
/// # Ok::<(), gpuir::Error>(())
/// ```
#[must_use]
pub struct Pass {
    name: String,
    summary: String,
    anchor: Option<String>,
    options: Vec<[String; 3]>,
    body: Box<Body>,
}

/// Rewrites the ops of one name, for [`Pass::of_patterns`].
pub struct Pattern {
    op: String,
    rewrite: Box<Rewrite>,
}

/// What a pass or a pattern is given. It is an [`Editor`] whose root is the op that the pass runs on.
pub struct PassContext<'m> {
    editor: Editor<'m>,
    options: &'m [(&'m str, String)],
    warnings: &'m mut Vec<ir::Diagnostic>,
}

impl Pattern {
    /// `rewrite` starts with the cursor before the op. It has applied if it has changed anything, so to decline it
    /// just returns. It must leave valid the ops that it touches.
    pub fn new(
        op: impl Into<String>,
        rewrite: impl Fn(&mut PassContext, OpId) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Pattern {
        Pattern { op: op.into(), rewrite: Box::new(rewrite) }
    }
}

impl Pass {
    /// The name is made of letters, digits, `-` and `_`, and starts with a letter.
    pub fn new(
        name: impl Into<String>,
        body: impl Fn(&mut PassContext) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Pass {
        Pass { name: name.into(), summary: String::new(), anchor: None, options: Vec::new(), body: Box::new(body) }
    }

    /// A pass that applies patterns, the earlier first, until none changes anything. Meanwhile it folds ops and
    /// erases dead ones. Patterns that do not come to an end are an error.
    pub fn of_patterns(name: impl Into<String>, patterns: impl IntoIterator<Item = Pattern>) -> Pass {
        let patterns: Vec<_> = patterns.into_iter().collect();
        Pass::new(name, move |pass| pass.apply(&patterns))
    }

    /// What `--list-passes` says of it.
    pub fn summary(self, summary: impl Into<String>) -> Pass {
        Pass { summary: summary.into(), ..self }
    }

    /// Lets it run only on ops of this name, such as `gpu.module`.
    pub fn on(self, op: impl Into<String>) -> Pass {
        Pass { anchor: Some(op.into()), ..self }
    }

    /// Declares an option, which a pipeline gives as `pass{name=value}` and [`PassContext::option`] reads.
    pub fn option(mut self, name: &str, default: &str, help: &str) -> Pass {
        self.options.retain(|[other, ..]| other != name);
        self.options.push([name, default, help].map(String::from));
        self
    }

    /// Makes it known to the whole process, in the place of an earlier one of its name. A built-in pass's name is refused.
    pub fn register(self) -> Result<(), Error> {
        let Pass { name, summary, anchor, options, body } = self;
        let is_name = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_alphabetic())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        if let Some(bad) = options.iter().map(|[name, ..]| name).chain([&name]).find(|it| !is_name(it)) {
            return Err(format!("'{bad}' is no name for a pass or an option: use letters, digits, '-' and '_'").into());
        }
        if passes::built_in().any(|pass| pass.name == name) {
            return Err(format!("'{name}' is the name of a built-in pass").into());
        }
        let run = move |cx: &mut passes::PassContext, options: &[(&str, String)]| {
            let (root, loc) = (cx.ir.op(cx.op), cx.ir.op(cx.op).loc());
            let origin = Origin::new(root.ancestors().last().unwrap_or(root).id, lease::current());
            let mut pass =
                PassContext { editor: Editor::new(cx.ir, &origin, cx.op), options, warnings: &mut cx.diagnostics };
            body(&mut pass).map_err(|error| error.to_ir(loc))
        };
        passes::added::add(&name, &summary, anchor.as_deref(), &options, Arc::new(run));
        Ok(())
    }
}

impl PassContext<'_> {
    /// The value of an option that the pass has declared.
    pub fn option<T: std::str::FromStr<Err: fmt::Display>>(&self, name: &str) -> Result<T, Error> {
        let found = self.options.iter().find(|(own, _)| *own == name);
        let (_, text) = found.ok_or_else(|| format!("the pass has declared no option '{name}'"))?;
        text.parse().map_err(|why| format!("'{text}' is no value for the option '{name}': {why}").into())
    }

    /// Reports a warning at an op.
    pub fn warn(&mut self, op: OpId, message: impl fmt::Display) -> Result<(), Error> {
        let op = self.editor.get(op)?.op;
        self.warnings.push(ir::Diagnostic::error(op.loc(), format!("'{}' op {message}", op.name())).into_warning());
        Ok(())
    }

    fn apply(&mut self, patterns: &[Pattern]) -> Result<(), Error> {
        /// For each op at the start, in one sweep over all.
        const MOST_REWRITES: usize = 64;
        const SPARE_REWRITES: usize = 1024;
        let (root, source) = (self.editor.root().op, self.editor.ir.source.clone());
        let max_rewrites = MOST_REWRITES * root.preorder().count() + SPARE_REWRITES;
        let kinds = patterns.iter().map(|pattern| Ok(definition(root.ir, &pattern.op, root.loc())?.kind));
        let kinds = kinds.collect::<Result<Vec<_>, Error>>()?;
        let (origin, root) = (Origin::new(self.editor.root().origin.top, lease::current()), root.id);
        let (options, state) = (self.options, RefCell::new((&mut *self.warnings, Ok(()))));
        let attempt = |rewriter: &mut Rewriter, op: ir::OpId| -> Matched {
            let (kind, (warnings, outcome)) = (rewriter.op(op).kind(), &mut *state.borrow_mut());
            patterns.iter().zip(&kinds).filter(|&(_, &own)| own == kind).find_map(|(pattern, _)| {
                outcome.as_ref().ok()?;
                let mut pass = PassContext { editor: Editor::new(rewriter.ir, &origin, root), options, warnings };
                let touched = pass.attempt(pattern, op).unwrap_or_else(|error| {
                    *outcome = Err(error);
                    None
                });
                // What a failed pattern has left may be invalid, which the folds do not expect.
                if outcome.is_err() {
                    rewriter.abandon();
                }
                touched?.into_iter().for_each(|op| rewriter.modify(op, |_| ()));
                Some(())
            })
        };
        let regions = RegionSimplification::Normal;
        let greedy = Greedy { top_down: true, regions, max_rewrites, ..Greedy::default() };
        let ended = greedy.run(self.editor.ir, root, &mut Patterns::default().with_closure_where(|_| true, attempt));
        state.into_inner().1?;
        match ended.map_err(|error| Error::of([error], &source))? {
            true => Ok(()),
            false => Err(self.editor.root().error("is still being changed: the patterns do not come to an end")),
        }
    }

    /// Gives the ops to look at again, if the pattern has applied.
    fn attempt(&mut self, pattern: &Pattern, op: ir::OpId) -> Result<Option<Vec<ir::OpId>>, Error> {
        if interrupt::is_requested() {
            return Err(interrupt::MESSAGE.into());
        }
        let (id, loc) = (self.editor.view(op).id(), self.editor.ir.op(op).loc());
        let (revision, first_new) = (self.editor.ir.revision(), self.editor.ir.op_bound());
        self.editor.touched = Some(Vec::new());
        self.editor.go_to(Place::Before(id))?;
        let source = self.editor.ir.source.clone();
        (pattern.rewrite)(self, id).map_err(|error| Error::of([error.to_ir(loc)], &source))?;
        let (mut touched, ir): (_, &Ir) = (self.editor.touched.take().unwrap_or_default(), self.editor.ir);
        touched.retain(|&op| !ir.op(op).is_erased());
        let check = |op: Op| if op.id.index() >= first_new { verify(op) } else { verify_around(op) };
        touched.iter().try_for_each(|&op| check(ir.op(op))).map_err(|error| Error::of([error], &source))?;
        Ok((ir.revision() != revision).then_some(touched))
    }
}

impl<'m> Deref for PassContext<'m> {
    type Target = Editor<'m>;

    fn deref(&self) -> &Editor<'m> {
        &self.editor
    }
}

impl<'m> DerefMut for PassContext<'m> {
    fn deref_mut(&mut self) -> &mut Editor<'m> {
        &mut self.editor
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Pass").field("name", &self.name).finish_non_exhaustive()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Pattern").field("op", &self.op).finish_non_exhaustive()
    }
}

impl fmt::Debug for PassContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.editor.fmt(f)
    }
}
