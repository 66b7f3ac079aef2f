//! Verification that goes on after an error.
//!
//! The op to blame becomes a [stand-in](crate::spec::OpDef::stand_in), and the check runs again. So no hook meets an
//! invalid neighbour that it would not meet otherwise. An error that a stand-in may have caused is not reported.

use rustc_hash::FxHashSet;

use super::{Dominance, FEWEST_SHARED, dominance, is_isolated, on_block_entry, on_block_exit, on_entry, on_exit};
use crate::ir::{Block, BlockId, Diagnostic, Ir, Loc, Name, Op, OpId, Result, Value, ValueId};
use crate::spec::prelude::*;
use crate::spec::{Trait, ops};
use crate::verify::Symbolic;

/// One check may walk all inside its op, so that running it again for every error would take quadratic time.
const MAX_ERRORS_OF_A_CHECK: usize = 64;

pub struct LenientVerifier {
    /// The symbols that stand-ins may define. An empty name means any.
    lost_symbols: FxHashSet<Name>,
    /// The values that are known not to dominate a use.
    misplaced: FxHashSet<ValueId>,
    errors: Vec<Diagnostic>,
}

impl LenientVerifier {
    pub fn new(lost_symbols: FxHashSet<Name>) -> LenientVerifier {
        LenientVerifier { lost_symbols, misplaced: FxHashSet::default(), errors: Vec::new() }
    }

    /// Every independent error, each with its `op` set. Afterwards all ops but the stand-ins are valid.
    pub fn verify(&mut self, ir: &mut Ir, root: OpId) -> Vec<Diagnostic> {
        self.visit(ir, root);
        if !is_isolated(ir.op(root)) {
            self.check(ir, root, dominance::verify);
        }
        std::mem::take(&mut self.errors)
    }

    fn visit(&mut self, ir: &mut Ir, op: OpId) {
        self.check(ir, op, on_entry);
        let valid =
            if ir.op(op).has(Trait::SymbolTable) { valid_isolated_children(ir.op(op)) } else { FxHashSet::default() };
        for region in 0..ir.op(op).region_ids().len() {
            let blocks: Vec<BlockId> = ir.op(op).region(region).blocks().map(|block| block.id).collect();
            for block in blocks {
                self.check(ir, op, |op| on_block_entry(op, op.ir.block(block)));
                let mut next = ir.block(block).first_op().map(|child| child.id);
                while let Some(child) = next {
                    if !valid.contains(&child) {
                        self.visit(ir, child);
                    }
                    next = ir.op(child).next().map(|child| child.id);
                }
                self.check(ir, op, |op| on_block_exit(op, op.ir.block(block)));
            }
        }
        self.check(ir, op, on_exit);
        if is_isolated(ir.op(op)) {
            self.check(ir, op, dominance::verify);
        }
    }

    fn check(&mut self, ir: &mut Ir, op: OpId, check: impl Fn(Op) -> Result) {
        for _ in 0..MAX_ERRORS_OF_A_CHECK {
            let Err(error) = check(ir.op(op)) else { return };
            let culprit = error.op.unwrap_or(op);
            if ir.op(culprit).is_stand_in() {
                break;
            }
            self.blame(ir, culprit, error);
            if culprit == op {
                return;
            }
        }
        self.replace(ir, op);
    }

    #[cold]
    fn blame(&mut self, ir: &mut Ir, culprit: OpId, mut error: Diagnostic) {
        let (op, mut dominance) = (ir.op(culprit), Dominance::default());
        let misplaced: Vec<_> =
            op.operands().filter(|&value| !dominance.is_available(value, op)).map(|it| it.id).collect();
        if !self.is_affected(op) && !misplaced.iter().any(|value| self.misplaced.contains(value)) {
            error.op = Some(culprit);
            self.errors.push(error);
        }
        self.misplaced.extend(misplaced);
        self.replace(ir, culprit);
    }

    fn replace(&mut self, ir: &mut Ir, op: OpId) {
        self.lost_symbols.extend(ir.op(op).symbol_name());
        ir.make_stand_in(op);
    }

    /// Whether an error at this op may be due to a stand-in.
    pub fn is_affected(&self, op: Op) -> bool {
        let (def, is_stand_in) = (op.def(), |op: Option<Op>| op.is_some_and(Op::is_stand_in));
        let ends_block = def.has(Trait::Terminator) || !op.successor_ids().is_empty();
        let needs_parent = def.has(Trait::Terminator) || !def.parents.is_empty();
        let is_unclear = |block: Block| has_broken_label(block) || is_stand_in(block.last_op());
        (needs_parent && is_stand_in(op.parent()))
            || (ends_block && (is_stand_in(op.next()) || op.block().is_some_and(has_broken_label)))
            || op.successors().any(|block| block.region().is_none() || has_broken_label(block))
            || (!def.has(Trait::NoTerminator) && op.regions().flat_map(|region| region.blocks()).any(is_unclear))
            || (op.dialect() == "affine" && op.operands().any(|value| has_unknown_origin(value, 8)))
            || self.may_name_lost_symbol(op)
    }

    fn may_name_lost_symbol(&self, op: Op) -> bool {
        let is_lost = |name: &Name| self.lost_symbols.contains(name) || self.lost_symbols.contains(&Name::new(""));
        let is_cut_off = op.nearest_symbol_table().is_none() && op.ancestors().any(Op::is_stand_in);
        let mut paths = op.all_attrs().into_iter().filter_map(|entry| entry.value.as_symbol_ref());
        paths.any(|path| is_cut_off || path.iter().any(is_lost))
    }
}

/// Some children that need no visit. Finding them changes nothing, so it can be shared among threads.
fn valid_isolated_children(op: Op) -> FxHashSet<OpId> {
    let isolated: Vec<Op> = op.children().filter(|&child| is_isolated(child)).collect();
    if isolated.len() < FEWEST_SHARED {
        return FxHashSet::default();
    }
    let valid = |ops: &[Op]| ops.iter().filter(|&&op| super::verify(op).is_ok()).map(|op| op.id).collect::<Vec<_>>();
    crate::parallel::map_runs(op.ir.worthwhile_threads(), &isolated, valid).into_iter().flatten().collect()
}

/// The parser starts such a block with a stand-in that has no location.
fn has_broken_label(block: Block) -> bool {
    block.first_op().is_some_and(|first| first.is_stand_in() && first.loc() == Loc::Unknown)
}

/// Whether a value is a valid dimension or symbol depends on where it comes from.
fn has_unknown_origin(value: Value, depth: usize) -> bool {
    match value.defining_op() {
        Some(op) if op.is(ops::affine::APPLY) && depth > 0 => op.operands().any(|it| has_unknown_origin(it, depth - 1)),
        op => op.or_else(|| value.block()?.parent_op()).is_some_and(Op::is_stand_in),
    }
}
