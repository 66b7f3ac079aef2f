//! The greedy driver: erases dead ops, folds, and applies patterns until nothing changes.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::effort::SHORT;
use super::fold::fold;
use super::{Chains, Fold, Patterns, Rewriter, merge, simplify};
use crate::ir::{Attr, IdSet, Ir, Loc, Op, OpId, Place, Region, RegionId, Result, Type};
use crate::rewrite::ConstantOp;
use crate::spec::Trait;
use crate::spec::cases::choice;
use crate::spec::prelude::*;

// Normal removes unreachable blocks, dead ops and dead block arguments. Aggressive also merges identical blocks, and
// drops arguments that are always one value.
choice!(RegionSimplification Normal "normal", Disabled "disabled", Aggressive "aggressive");

/// The default is what MLIR's passes other than `canonicalize` use.
#[derive(Clone, Copy, PartialEq)]
pub struct Greedy {
    pub top_down: bool,
    pub regions: RegionSimplification,
    pub max_iterations: usize,
    /// In one iteration.
    pub max_rewrites: usize,
    pub folds: bool,
    /// Moves constants to the start of their isolated region, one of each.
    pub hoists_constants: bool,
}

impl Default for Greedy {
    fn default() -> Greedy {
        let (regions, max_rewrites) = (RegionSimplification::Aggressive, usize::MAX);
        Greedy { top_down: false, regions, max_iterations: 10, max_rewrites, folds: true, hoists_constants: true }
    }
}

/// A stack of ops to visit, each at most once on it.
pub(super) struct Worklist {
    stack: Vec<OpId>,
    present: IdSet<OpId>,
    /// Nothing outside this region is visited.
    scope: RegionId,
}

impl Worklist {
    /// The ops around it may have become simpler too.
    pub fn add(&mut self, op: Op) {
        let (first, mut next) = (self.stack.len(), Some(op));
        while let Some((op, region)) = next.and_then(|op| Some((op, op.parent_region()?))) {
            if self.present.insert(op.id) {
                self.stack.push(op.id);
            }
            if region.id == self.scope {
                return;
            }
            next = region.parent_op();
        }
        // It is not in scope.
        self.stack.drain(first..).for_each(|op| self.present.remove(&op));
    }

    /// [`Worklist::add`] for an op in scope before any is taken off, when those around a present op are present too.
    fn add_initial(&mut self, op: Op) {
        let mut next = Some(op);
        while let Some(op) = next.filter(|op| self.present.insert(op.id)) {
            self.stack.push(op.id);
            let is_first_of_block = op.previous().is_none_or(|previous| !self.present.contains(&previous.id));
            let region = is_first_of_block.then(|| op.parent_region()).flatten();
            next = region.filter(|region| region.id != self.scope).and_then(Region::parent_op);
        }
    }

    /// For an op that is about to go: the definitions of its operands that will be left with at most one user.
    pub fn add_definitions(&mut self, op: Op) {
        // The search for other users would be repeated for each use of one value in a long list.
        let (is_long, mut seen) = (op.operands().len() > 16, FxHashSet::default());
        for operand in op.operands().filter(|operand| !is_long || seen.insert(operand.id)) {
            let mut others = operand.users().filter(|&user| user != op);
            let has_few = others.next().is_none_or(|first| others.all(|user| user == first));
            operand.defining_op().filter(|_| has_few).inspect(|&definition| self.add(definition));
        }
    }

    fn pop(&mut self) -> Option<OpId> {
        self.stack.pop().inspect(|op| self.present.remove(op))
    }
}

/// The region at whose start the constants for an op belong.
pub fn constants_home(op: Op<'_>) -> Option<Region<'_>> {
    let is_outermost =
        |op: &Op| op.parent().is_none_or(|up| up.def().might_have(Trait::Isolated) || up.block().is_none());
    op.self_and_ancestors().find(is_outermost)?.parent_region()
}

/// The one op for each constant of each isolated region.
#[derive(Default)]
struct Constants {
    by_value: FxHashMap<(RegionId, &'static str, Attr, Type), OpId>,
    hoisted: IdSet<OpId>,
}

impl Constants {
    /// Returns whether the op is still there.
    fn hoist(&mut self, rewriter: &mut Rewriter, id: OpId) -> bool {
        let op = rewriter.op(id);
        let home = || constants_home(op);
        let Some((value, region, entry)) = op.constant().and_then(|value| Some((value, home()?.id, home()?.entry()?)))
        else {
            return true;
        };
        match self.by_value.entry((region, op.dialect(), value, op.result(0).ty())) {
            Entry::Occupied(existing) => {
                rewriter.replace(id, &rewriter.op(*existing.get()).results().id_list());
                rewriter.ir.set_loc(*existing.get(), Loc::Unknown);
                false
            }
            Entry::Vacant(vacant) => {
                vacant.insert(id);
                if op.block() != Some(entry)
                    || op.previous().is_some_and(|previous| !self.hoisted.contains(&previous.id))
                {
                    // In another block, the location would say that code runs which may not.
                    let loc = if op.block() == Some(entry) { op.loc() } else { Loc::Unknown };
                    rewriter.ir.insert(id, Place::Start(entry.id));
                    rewriter.ir.set_loc(id, loc);
                }
                self.hoisted.insert(id)
            }
        }
    }
}

/// How far the test whether an op is dead searches inside it.
fn ops_before_effect(op: Op, most: usize) -> usize {
    let is_passed =
        |inner: &Op| inner.has(Trait::RecursiveEffects) || inner.has(Trait::Terminator) || inner.would_be_dead();
    op.preorder().take_while(is_passed).take(most).count()
}

impl Greedy {
    /// Rewrites all inside an op. Gives whether a fixed point was reached.
    pub fn run(self, ir: &mut Ir, root: OpId, patterns: &mut Patterns) -> Result<bool> {
        // Most passes start with such a run, often on what the last one has left, and with patterns for other ops.
        let is_usual = self == Greedy::default();
        if is_usual
            && ir.settled == Some((root, ir.revision()))
            && ir.op(root).preorder().all(|op| patterns.0.candidates(op.kind()).is_empty())
        {
            return Ok(true);
        }
        let regions = ir.op(root).region_ids().to_vec();
        let mut rewriter = Rewriter::new(ir, root);
        let (mut converged, mut before_last) = (true, 0);
        for &region in &regions {
            converged &= (0..self.max_iterations).any(|_| {
                before_last = rewriter.ir.revision();
                !self.iterate(&mut rewriter, region, patterns)
            });
            if rewriter.worklist.is_none() {
                break;
            }
        }
        rewriter.finish()?;
        if is_usual && converged && regions.len() == 1 && rewriter.worklist.is_some() {
            ir.settled = Some((root, before_last));
        }
        Ok(converged)
    }

    /// Starts from these ops alone, the last first, and goes on with what their changes touch in the region around all.
    pub fn run_on(self, ir: &mut Ir, ops: &[OpId], patterns: &mut Patterns) -> Result {
        let Some(mut scope) = ops.first().and_then(|&op| ir.op(op).parent_region()) else { return Ok(()) };
        for region in ops.iter().filter_map(|&op| ir.op(op).parent_region()) {
            while let Some(outer) = scope.parent_op().and_then(Op::parent_region).filter(|_| !scope.contains(region)) {
                scope = outer;
            }
        }
        let mut worklist = Worklist { stack: ops.to_vec(), present: IdSet::default(), scope: scope.id };
        ops.iter().for_each(|&op| _ = worklist.present.insert(op));
        let mut rewriter = Rewriter::new(ir, ops[0]);
        rewriter.worklist = Some(worklist);
        self.drain(&mut rewriter, patterns);
        rewriter.finish()
    }

    /// Gives whether anything changed.
    fn iterate(self, rewriter: &mut Rewriter, scope: RegionId, patterns: &mut Patterns) -> bool {
        let mut ops = Vec::with_capacity(256);
        let branching = &mut simplify::Branching::listing_ops(rewriter.ir.region(scope), self.top_down, &mut ops);
        rewriter.worklist = Some(Worklist { stack: Vec::with_capacity(ops.len()), present: IdSet::default(), scope });
        let mut constants = Constants::default();
        for op in ops {
            if self.hoists_constants && rewriter.op(op).constant().is_some() {
                if constants.hoist(rewriter, op) {
                    rewriter.revisit(op);
                }
            } else if let Some(worklist) = &mut rewriter.worklist {
                worklist.add_initial(rewriter.ir.op(op));
            }
        }
        if let Some(worklist) = rewriter.worklist.as_mut().filter(|_| self.top_down) {
            worklist.stack.reverse();
        }

        // In an unreachable block an op may use its own result, which no pattern expects.
        let mut changed = simplify::erase_unreachable_blocks(rewriter, branching);
        let before = rewriter.ir.revision();
        changed |= self.drain(rewriter, patterns);
        if rewriter.worklist.is_none() {
            return false;
        }
        if self.regions != RegionSimplification::Disabled {
            let is_as_visited = rewriter.ir.revision() == before;
            changed |= !is_as_visited && simplify::erase_unreachable_blocks(rewriter, branching);
            // Each op has been on the worklist, where an unused one would have been erased.
            changed |= simplify::erase_dead_code(rewriter, branching, is_as_visited && self.max_rewrites > 0);
        }
        if self.regions == RegionSimplification::Aggressive {
            changed |= merge::simplify_branches(rewriter, branching);
        }
        changed
    }

    fn drain(self, rewriter: &mut Rewriter, patterns: &mut Patterns) -> bool {
        // Far more than any real input needs; ops that use each other in a graph region can be rewritten forever.
        let mut steps_left = rewriter.ir.op_bound().saturating_mul(1 << 10).max(1 << 21);
        let (mut changed, mut rewrites) = (false, 0);
        rewriter.effort.start(rewriter.worklist.as_ref().map_or(0, |worklist| worklist.stack.len()));
        rewriter.memo.chains = Chains::default();
        while let Some(op) = rewriter.worklist.as_mut().and_then(|worklist| rewriter.effort.next(worklist.pop())) {
            if rewrites >= self.max_rewrites || steps_left == 0 {
                break;
            }
            steps_left -= 1;
            if rewriter.op(op).block().is_none() || rewriter.op(op).is_erased() {
                continue;
            }
            // Folding an op or matching a pattern on it may go through all its parts.
            let width = rewriter.op(op).width();
            if width > SHORT && rewriter.afford(op, |_, _| width).is_none() {
                continue;
            }
            if self.erase_or_fold(rewriter, op).is_some() {
                changed = true;
                continue;
            }
            let is_rewritten = patterns.0.candidates(rewriter.op(op).kind()).any(|place| {
                rewriter.go_to(op);
                patterns.0.candidate(place).1.run.apply(rewriter, op).is_some()
            });
            changed |= is_rewritten;
            rewrites += usize::from(is_rewritten);
        }
        changed
    }

    fn erase_or_fold(self, rewriter: &mut Rewriter, op: OpId) -> Option<()> {
        let view = rewriter.op(op);
        let is_searched = !view.region_ids().is_empty() && view.has(Trait::RecursiveEffects) && view.is_unused();
        if (!is_searched || rewriter.afford(op, ops_before_effect).is_some()) && rewriter.op(op).is_trivially_dead() {
            rewriter.go_to(op);
            return rewriter.erase(op);
        }
        let folded = self.folds.then(|| fold(rewriter.ir, &mut rewriter.memo, op))??;
        rewriter.go_to(op);
        match folded {
            Fold::InPlace => rewriter.modify(op, |_| Some(())),
            replacement => {
                let values = rewriter.realize(op, replacement)?;
                rewriter.replace(op, &values)
            }
        }
    }
}
