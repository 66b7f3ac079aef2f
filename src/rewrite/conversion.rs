//! The conversion driver: each op that is not legal is folded or rewritten, and so are the ops that this makes.

use std::ops::Range;

use smallvec::SmallVec;

use super::deferred::{Change, Deferred};
use super::pattern::{Index, Rewrite, Row};
use super::{Fold, Matched, Patterns, Rewriter};
use crate::ir::{Block, IdSet, Ir, Op, OpId, Region, Result, Type, ValueId};
use crate::rewrite::ConstantOp;
use crate::spec::prelude::*;
use crate::spec::{Field, FieldName, OpDef};

pub trait TypeConverter {
    fn convert(&self, ty: Type) -> Option<Type>;

    /// Ops that make a value of type `ty` from `inputs`, in place of a cast that is left at the end. `original` is the
    /// type that the value had before the conversion.
    fn materialize(&self, _: &mut Rewriter, _inputs: &[ValueId], _ty: Type, _original: Type) -> Option<ValueId> {
        None
    }
}

/// Keeps every type.
impl TypeConverter for () {
    fn convert(&self, ty: Type) -> Option<Type> {
        Some(ty)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Legality {
    Legal,
    /// And so is all inside it.
    RecursivelyLegal,
    /// It is converted if it can be, and stays otherwise.
    Unknown,
    Illegal,
}

/// The op that a conversion pattern is given, and its operands in their converted types.
pub struct Match<'a, C> {
    pub op: OpId,
    pub def: &'static OpDef,
    pub cx: &'a C,
    pub operands: SmallVec<[ValueId; 8]>,
    groups: SmallVec<[Range<usize>; 8]>,
}

impl<C> Match<'_, C> {
    /// Panics if the op has no such operands.
    pub fn group(&self, name: FieldName) -> &[ValueId] {
        match self.def.field(name) {
            Some(Field::Operands(index)) => &self.operands[self.groups[index].clone()],
            _ => panic!("'{}' has no operands '{name}'", self.def.name),
        }
    }

    pub fn operand(&self, name: FieldName) -> ValueId {
        self.group(name)[0]
    }

    pub fn optional(&self, name: FieldName) -> Option<ValueId> {
        self.group(name).first().copied()
    }
}

type Convert<C> = fn(&mut Rewriter, &Match<C>) -> Matched;

/// It is tried only if all operand types convert. If it declines, what it did through the rewriter is taken back.
pub type ConversionPattern<C> = Row<Convert<C>>;

enum Action<'a, C> {
    Convert(Convert<C>),
    /// Sees the op's original operands.
    Rewrite(Rewrite<'a>),
}

pub struct Conversion<'a, C> {
    cx: &'a C,
    legality: Box<dyn Fn(Op) -> Legality + 'a>,
    patterns: Index<Action<'a, C>>,
    /// Each pattern whose ops are being converted, with the kind that it started from.
    active: Vec<(u32, crate::ir::OpKind)>,
}

impl<'a, C: TypeConverter> Conversion<'a, C> {
    pub fn new(cx: &'a C, legality: impl Fn(Op) -> Legality + 'a) -> Self {
        let (legality, patterns) = (Box::new(legality), Index::default());
        Conversion { cx, legality, patterns, active: Vec::new() }
    }

    pub fn with(mut self, table: &[ConversionPattern<C>]) -> Self {
        self.patterns.add(table.iter().map(|row| row.map(Action::Convert)));
        self
    }

    pub fn with_rewrites(mut self, patterns: Patterns<'a>) -> Self {
        self.patterns.add(patterns.0.rows.into_iter().map(|row| row.map(Action::Rewrite)));
        self
    }

    /// Converts an op and all inside it. On failure the IR is as it was.
    pub fn run(&mut self, ir: &mut Ir, root: OpId) -> Result {
        let mut order = Vec::with_capacity(256);
        self.collect(ir.op(root), &mut order);
        let mut rewriter = Rewriter::new(ir, root);
        rewriter.deferred = Some(Deferred::default());
        for op in order {
            let is_converted = self.legalize(&mut rewriter, op);
            if !is_converted && (self.legality)(rewriter.op(op)) == Legality::Illegal {
                let reason = " that was explicitly marked illegal";
                rewriter.roll_back(0);
                let op = rewriter.op(op);
                let error = op.plain_error(format!("failed to legalize operation '{}'{reason}", op.name()));
                rewriter.fail::<()>(error);
                return rewriter.finish();
            }
        }
        rewriter.commit(self.cx)?;
        rewriter.finish()
    }

    /// Each op before its contents, and blocks depth first from the entry. Unreachable ones are left alone.
    fn collect(&self, op: Op, order: &mut Vec<OpId>) {
        order.push(op.id);
        if op.region_ids().is_empty() || (self.legality)(op) == Legality::RecursivelyLegal {
            return;
        }
        for entry in op.regions().filter_map(Region::entry) {
            if entry.next().is_none() {
                entry.ops().for_each(|op| self.collect(op, order));
                continue;
            }
            depth_first(entry).into_iter().flat_map(Block::ops).for_each(|op| self.collect(op, order));
        }
    }

    #[inline]
    fn legalize(&mut self, rewriter: &mut Rewriter, op: OpId) -> bool {
        let view = rewriter.op(op);
        view.is_erased()
            || rewriter.is_retired(op)
            || matches!((self.legality)(view), Legality::Legal | Legality::RecursivelyLegal)
            || self.convert(rewriter, op)
    }

    fn convert(&mut self, rewriter: &mut Rewriter, op: OpId) -> bool {
        let view = rewriter.op(op);
        let kind = view.kind();
        if view.block().is_some() && self.legalize_by_folding(rewriter, op) {
            return true;
        }
        self.patterns.candidates(kind).any(|place| {
            let (index, row) = self.patterns.candidate(place);
            if !row.recursive && self.active.contains(&(index, kind)) {
                return false;
            }
            let mark = rewriter.mark();
            self.active.push((index, kind));
            let is_legal = self.apply(rewriter, index, op).is_some() && self.legalize_changes(rewriter, mark);
            self.active.pop();
            if !is_legal {
                rewriter.roll_back(mark);
            }
            is_legal
        })
    }

    fn legalize_by_folding(&mut self, rewriter: &mut Rewriter, op: OpId) -> bool {
        if !rewriter.op(op).can_fold() {
            return false;
        }
        let (mark, before) = (rewriter.mark(), rewriter.ir.state_of(op));
        rewriter.go_to(op);
        let Some(fold) = rewriter.fold_fully(op) else { return false };
        rewriter.record(Change::Modified(op, Box::new(before)));
        if fold == Fold::InPlace {
            return (self.legality)(rewriter.op(op)) == Legality::Legal;
        }
        let folded = rewriter.mark();
        let replaced = rewriter.realize(op, fold).and_then(|values| rewriter.replace(op, &values));
        let is_legal = replaced.is_some() && self.legalize_changes(rewriter, folded);
        if !is_legal {
            rewriter.roll_back(mark);
        }
        is_legal
    }

    fn apply(&self, rewriter: &mut Rewriter, index: u32, op: OpId) -> Matched {
        rewriter.go_to(op);
        let convert = match &self.patterns.rows[index as usize].run {
            Action::Rewrite(rewrite) => return rewrite.apply(rewriter, op),
            Action::Convert(convert) => convert,
        };
        let (view, def) = (rewriter.op(op), rewriter.op(op).def());
        let groups = (0..def.operands.len()).map(|group| view.range_of(Field::Operands(group))).collect();
        let operands = view.operands().id_list().into_iter().map(|value| rewriter.converted(value, self.cx));
        let operands = operands.collect::<Option<_>>()?;
        convert(rewriter, &Match { op, def, cx: self.cx, operands, groups })
    }

    /// The ops that were modified since the mark, then those that were made.
    fn legalize_changes(&mut self, rewriter: &mut Rewriter, mark: usize) -> bool {
        let changes = rewriter.deferred.as_ref().map_or(&[][..], |deferred| &deferred.journal[mark..]);
        let (mut modified, mut created) = (SmallVec::<[OpId; 4]>::new(), SmallVec::<[OpId; 16]>::new());
        for change in changes {
            match *change {
                Change::Modified(op, _) => modified.push(op),
                Change::Created(op) => created.push(op),
                _ => {}
            }
        }
        modified.into_iter().chain(created).all(|op| self.legalize(rewriter, op))
    }
}

/// A list, so that nested regions do not each hold a set as long as the IR.
fn depth_first(entry: Block) -> Vec<Block> {
    let (mut pending, mut seen, mut blocks) = (vec![entry], IdSet::default(), Vec::new());
    while let Some(block) = pending.pop() {
        if seen.insert(block.id) {
            blocks.push(block);
            pending.extend(block.last_op().into_iter().flat_map(|op| op.successors().rev()));
        }
    }
    blocks
}

impl Rewriter<'_> {
    fn mark(&self) -> usize {
        self.deferred.as_ref().map_or(0, |deferred| deferred.journal.len())
    }

    fn roll_back(&mut self, mark: usize) {
        if let Some(deferred) = &mut self.deferred {
            deferred.roll_back(self.ir, mark);
        }
    }
}
