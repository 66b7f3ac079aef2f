//! What a row of the registry holds, and what a running pass is given.

use super::{Manager, Options, PassOption, Pipeline};
use crate::ir::{Diagnostic, Ir, OpId, Result};

/// A pass, or a pipeline that goes by one name.
pub struct Pass {
    pub name: &'static str,
    /// What IR dumps and timing reports call it: the name of MLIR's class.
    pub title: &'static str,
    pub summary: &'static str,
    /// The only op on which it runs.
    pub anchor: Option<&'static str>,
    pub options: &'static [PassOption],
    /// Running it on each function or GPU module of a module gives the same as running it on the module.
    pub(super) is_divisible: bool,
    /// It changes only attributes of the op's children, so what lies inside those needs no new check.
    pub(super) keeps_bodies: bool,
    /// It looks into the siblings of its op, which a thread of its own would lack.
    pub(super) reads_other_bodies: bool,
    pub(super) body: Body,
}

pub(super) type Run = fn(&mut PassContext) -> Result;
pub(super) type Expand = fn(&mut Expansion) -> Result<(), String>;

/// What `with_options!` makes.
pub struct Configured<F> {
    pub(super) options: &'static [PassOption],
    pub(super) body: F,
}

/// A named pipeline, while it adds its passes.
pub struct Expansion<'a> {
    pub(super) options: &'a Options,
    pub pipeline: &'a mut Pipeline,
}

#[derive(Clone, Copy)]
pub(super) enum Body {
    Run(Run),
    Expand(Expand),
}

impl Pass {
    pub const fn new(name: &'static str, title: &'static str, summary: &'static str, run: Run) -> Pass {
        Pass::of(name, title, summary, Body::Run(run))
    }

    const fn of(name: &'static str, title: &'static str, summary: &'static str, body: Body) -> Pass {
        Pass {
            name,
            title,
            summary,
            anchor: None,
            options: &[],
            is_divisible: false,
            keeps_bodies: false,
            reads_other_bodies: false,
            body,
        }
    }

    /// A name for the passes that `expand` adds.
    pub const fn pipeline(name: &'static str, summary: &'static str, expand: Configured<Expand>) -> Pass {
        Pass { options: expand.options, ..Pass::of(name, name, summary, Body::Expand(expand.body)) }
    }

    pub const fn configured(
        name: &'static str,
        title: &'static str,
        summary: &'static str,
        run: Configured<Run>,
    ) -> Pass {
        Pass { options: run.options, ..Pass::new(name, title, summary, run.body) }
    }

    pub const fn on(self, anchor: &'static str) -> Pass {
        Pass { anchor: Some(anchor), ..self }
    }

    pub const fn divisible(self) -> Pass {
        Pass { is_divisible: true, ..self }
    }

    pub const fn reading_other_bodies(self) -> Pass {
        Pass { reads_other_bodies: true, ..self }
    }

    pub const fn keeping_bodies(self) -> Pass {
        Pass { keeps_bodies: true, ..self }
    }

    pub fn is_pipeline(&self) -> bool {
        matches!(self.body, Body::Expand(_))
    }
}

/// One run of a pass on one op, which the pass may change but not erase.
pub struct PassContext<'a> {
    pub ir: &'a mut Ir,
    pub op: OpId,
    pub(super) name: &'a str,
    pub(super) options: &'a Options,
    /// Warnings and remarks, reported when the pass ends. An error is returned instead.
    pub diagnostics: Vec<Diagnostic>,
    pub(super) manager: Manager,
}
