//! Shrinks IR and a pipeline for as long as a test holds: delta debugging, with edits that tend to keep IR valid.

mod edits;
mod stand_ins;

use std::panic::{self, AssertUnwindSafe};

use self::edits::{EDITS, Edit, Target};
use crate::ir::{Ir, Op, OpId};
use crate::passes::{Manager, Pipeline};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::syntax::{PrintOptions, print_op};
use crate::verify::verify;

/// Passes that may make an input smaller.
const SIMPLIFIERS: &[&str] = &["symbol-dce", "cse", "inline{default-pipeline=}", "canonicalize"];

pub struct Case {
    pub ir: Ir,
    pub root: OpId,
    /// A pipeline for each pass.
    pub passes: Vec<Pipeline>,
}

impl Case {
    pub fn pipeline(&self) -> Pipeline {
        let mut pipeline = Pipeline::new(self.ir.op(self.root).name());
        self.passes.iter().for_each(|pass| pipeline.append(pass));
        pipeline
    }

    pub fn text(&self) -> String {
        print_op(self.ir.op(self.root), PrintOptions::default())
    }

    pub fn op_count(&self) -> usize {
        self.ir.op(self.root).preorder().count()
    }

    fn fork(&self) -> Case {
        Case { ir: self.ir.fork(), root: self.root, passes: self.passes.clone() }
    }

    /// Every step lowers this, so the search ends.
    fn size(&self) -> [usize; 4] {
        let parts = |op: Op| {
            let blocks = op.regions().flat_map(|region| region.blocks()).map(|block| 1 + block.arguments().len());
            op.operands().len() + op.results().len() + op.discardable_attrs().len() + blocks.sum::<usize>()
        };
        let ops = || self.ir.op(self.root).preorder();
        [self.passes.len(), ops().filter(|op| !op.has(Trait::Constant)).count(), ops().count(), ops().map(parts).sum()]
    }
}

/// Says whether a case shows the fault, or `None` to end the search.
pub type Test<'t> = &'t mut dyn FnMut(&Case) -> Option<bool>;

struct Search<'t> {
    best: Case,
    test: Test<'t>,
}

/// The test must hold for `case`.
pub fn reduce(case: Case, test: Test) -> Case {
    let mut search = Search { best: case, test };
    _ = search.run();
    search.best
}

impl Search<'_> {
    fn run(&mut self) -> Option<()> {
        loop {
            let size = self.best.size();
            self.drop_passes()?;
            self.best.root = self.best.ir.compact(self.best.root);
            for edit in EDITS {
                self.apply(edit)?;
            }
            if self.best.size() < size {
                continue;
            }
            for text in SIMPLIFIERS {
                let simplifier = Pipeline::of_passes(text).expect("these passes exist");
                self.attempt(|case| run(&simplifier, case))?;
            }
            // What the first pass makes may show the fault in the others.
            while self.best.size() == size && size[0] > 1 && self.attempt(|case| run(&case.passes.remove(0), case))? {}
            if self.best.size() == size {
                return Some(());
            }
        }
    }

    /// Keeps the change if it makes a smaller case that is valid and passes the test.
    fn attempt(&mut self, change: impl FnOnce(&mut Case) -> bool) -> Option<bool> {
        let mut case = self.best.fork();
        let is_candidate =
            || change(&mut case) && case.size() < self.best.size() && verify(case.ir.op(case.root)).is_ok();
        let holds = panic::catch_unwind(AssertUnwindSafe(is_candidate)).unwrap_or(false) && (self.test)(&case)?;
        if holds {
            self.best = case;
        }
        Some(holds)
    }

    fn drop_passes(&mut self) -> Option<()> {
        let mut count = self.best.passes.len();
        while count > 0 {
            let mut end = self.best.passes.len();
            while end > 0 {
                let start = end.saturating_sub(count);
                self.attempt(|case| case.passes.drain(start..end).count() > 0)?;
                end = start;
            }
            count /= 2;
        }
        Some(())
    }

    /// Tries the edit on all its targets at once, then on halves of those that are left, and so on.
    fn apply(&mut self, edit: &Edit) -> Option<()> {
        let targets = |case: &Case| -> Vec<Target> { (edit.targets)(case.ir.op(case.root)) };
        let mut count = usize::MAX;
        while count > 1 {
            let all = targets(&self.best);
            count = count.div_ceil(2).min(all.len());
            for chunk in all.chunks(count.max(1)) {
                self.attempt(|case| {
                    (edit.apply)(&mut case.ir, case.root, chunk);
                    true
                })?;
            }
        }
        Some(())
    }
}

fn run(pipeline: &Pipeline, case: &mut Case) -> bool {
    Manager::default().run(pipeline, &mut case.ir, &mut case.root, &mut Vec::new())
}
