//! What a build makes on its way, kept for whoever wants to look at it. A build that fails keeps what it had.

use std::sync::{Mutex, PoisonError};

use crate::ir::{Attr, Name};

#[derive(Default)]
pub struct Steps {
    /// Whether to keep each module's LLVM IR, bitcode and assembly too, which compiles it again for each.
    pub keeps_modules: bool,
    kept: Mutex<Vec<Step>>,
}

pub struct Step {
    /// `None` for the host's code.
    pub target: Option<Attr>,
    pub kind: StepKind,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepKind {
    /// The IR after the pass of this number and name.
    Pass(usize, &'static str),
    /// A module in the form that has this extension.
    Module(Name, &'static str),
}

impl Steps {
    pub fn new(keeps_modules: bool) -> Steps {
        Steps { keeps_modules, ..Steps::default() }
    }

    pub fn keep(&self, target: Option<Attr>, kind: StepKind, bytes: impl Into<Vec<u8>>) {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner).push(Step { target, kind, bytes: bytes.into() });
    }

    /// Those since the last call, in an order that does not depend on threads.
    pub fn take(&self) -> Vec<Step> {
        let mut steps = std::mem::take(&mut *self.kept.lock().unwrap_or_else(PoisonError::into_inner));
        steps.sort_by_cached_key(|step| (step.target.map(|target| target.to_string()), step.kind));
        steps
    }
}
