//! Reading the IR. A view is an id with a borrow of its [`Ir`]; take `.id` to keep it across a change.

use std::iter::successors;
use std::ops::RangeBounds;

use smallvec::SmallVec;

use super::storage::{BlockData, OpData, Owner, UseId};
use super::{Attr, BlockId, Ir, Loc, NamedAttr, OpId, OpKind, RegionId, Type, ValueId};

/// The gap between the sequence numbers of neighbouring ops, which leaves room for insertions.
pub(super) const ORDER_STRIDE: u32 = 16;

macro_rules! view {
    ($view:ident of $id:ident by $method:ident) => {
        #[derive(Clone, Copy)]
        pub struct $view<'a> {
            pub ir: &'a Ir,
            pub id: $id,
        }

        impl PartialEq for $view<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Ir {
            pub fn $method(&self, id: $id) -> $view<'_> {
                $view { ir: self, id }
            }
        }
    };
}

view!(Op of OpId by op);
view!(Value of ValueId by value);
view!(Block of BlockId by block);
view!(Region of RegionId by region);

impl Ir {
    pub fn type_of(&self, value: ValueId) -> Type {
        self.tables[value].ty
    }

    pub fn values<'a>(&'a self, ids: &'a [ValueId]) -> Values<'a> {
        Values { ir: self, ids }
    }
}

impl<'a> Op<'a> {
    fn data(self) -> &'a OpData {
        &self.ir.tables[self.id]
    }

    pub fn kind(self) -> OpKind {
        self.data().kind
    }

    pub fn is(self, kind: OpKind) -> bool {
        self.kind() == kind
    }

    pub fn loc(self) -> Loc {
        self.data().loc
    }

    pub fn is_erased(self) -> bool {
        self.data().erased
    }

    /// Whether its signature is as it was at [`Op::note_checked_signature`]: its kind, its inherent attributes, the types
    /// of its operands and results, and how many regions and successors it has.
    pub fn has_checked_signature(self) -> bool {
        self.data().is_checked.get()
    }

    pub fn note_checked_signature(self) {
        self.data().is_checked.set(true);
    }

    /// How many operands, results, successors and regions it has, together.
    pub fn width(self) -> usize {
        let OpData { operands, results, successors, regions, .. } = self.data();
        [operands, results, successors, regions].iter().map(|run| run.len as usize).sum()
    }

    pub fn operands(self) -> Values<'a> {
        self.ir.values(&self.ir.tables.operand_pool[self.data().operands.range()])
    }

    pub fn operand(self, index: usize) -> Value<'a> {
        self.operands().at(index)
    }

    pub fn results(self) -> Values<'a> {
        self.ir.values(&self.ir.tables.result_pool[self.data().results.range()])
    }

    pub fn result(self, index: usize) -> Value<'a> {
        self.results().at(index)
    }

    /// A slot for each inherent attribute, in the order of the definition.
    pub fn properties(self) -> &'a [Option<Attr>] {
        &self.ir.tables.property_pool[self.data().properties.range()]
    }

    /// The attributes that are not inherent, sorted by name.
    pub fn discardable_attrs(self) -> &'static [NamedAttr] {
        self.data().attributes.and_then(Attr::as_dictionary).unwrap_or_default()
    }

    pub fn discardable_attr(self, name: &str) -> Option<Attr> {
        self.data().attributes?.get(name)
    }

    pub fn successor_ids(self) -> &'a [BlockId] {
        &self.ir.tables.successor_pool[self.data().successors.range()]
    }

    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'a>> + DoubleEndedIterator + Clone {
        self.successor_ids().iter().map(move |&id| self.ir.block(id))
    }

    pub fn successor(self, index: usize) -> Block<'a> {
        self.ir.block(self.successor_ids()[index])
    }

    pub fn region_ids(self) -> &'a [RegionId] {
        &self.ir.tables.region_pool[self.data().regions.range()]
    }

    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'a>> + DoubleEndedIterator + Clone {
        self.region_ids().iter().map(move |&id| self.ir.region(id))
    }

    pub fn region(self, index: usize) -> Region<'a> {
        self.ir.region(self.region_ids()[index])
    }

    /// The entry block of the first region.
    pub fn body(self) -> Option<Block<'a>> {
        self.regions().next()?.entry()
    }

    /// The ops directly inside this one.
    pub fn children(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.regions().flat_map(Region::ops)
    }

    #[inline]
    fn first_child(self) -> Option<Op<'a>> {
        if self.data().regions.len == 0 { None } else { self.regions().find_map(|region| region.ops().next()) }
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.data().label.map(|label| self.ir.block(self.ir.tables.labelled[label.index()]))
    }

    pub fn parent_region(self) -> Option<Region<'a>> {
        self.block()?.region()
    }

    pub fn parent(self) -> Option<Op<'a>> {
        self.block()?.parent_op()
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Op<'a>> + Clone {
        successors(self.parent(), |op| op.parent())
    }

    pub fn self_and_ancestors(self) -> impl Iterator<Item = Op<'a>> + Clone {
        successors(Some(self), |op| op.parent())
    }

    /// Whether `other` is this op or lies inside it.
    pub fn contains(self, other: Op) -> bool {
        other.self_and_ancestors().any(|op| op.id == self.id)
    }

    pub fn next(self) -> Option<Op<'a>> {
        self.data().next.map(|id| self.ir.op(id))
    }

    pub fn previous(self) -> Option<Op<'a>> {
        self.data().previous.map(|id| self.ir.op(id))
    }

    /// Both ops must be in one block.
    #[inline(always)]
    pub fn is_before(self, other: Op) -> bool {
        self.block().filter(|block| !block.data().ordered.get()).inspect(|block| block.number_ops());
        self.data().order.get() < other.data().order.get()
    }

    #[inline]
    pub fn is_unused(self) -> bool {
        self.results().all(Value::is_unused)
    }

    pub fn users(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.results().flat_map(Value::users)
    }

    /// This op and every op inside it, each before its contents.
    pub fn preorder(self) -> impl Iterator<Item = Op<'a>> + Clone {
        Preorder { root: self, next: Some(self) }
    }

    /// Every op inside this one and then itself, each after its contents.
    pub fn postorder(self) -> impl Iterator<Item = Op<'a>> + Clone {
        let innermost = |op: Op<'a>| successors(Some(op), |op| op.first_child()).last();
        successors(innermost(self), move |&op| match op == self {
            true => None,
            false => op.next().or_else(|| op.next_sibling()).map_or_else(|| op.parent(), innermost),
        })
    }

    /// The op that follows this one and its contents in a walk of `root`.
    pub fn next_outside(self, root: Op) -> Option<Op<'a>> {
        self.self_and_ancestors().take_while(|op| op.id != root.id).find_map(Op::next_sibling)
    }

    /// The next child of the same parent, which may be in a later block or region.
    fn next_sibling(self) -> Option<Op<'a>> {
        self.next().or_else(|| self.first_of_later_blocks()).or_else(|| {
            let region = self.parent_region()?;
            region.parent_op()?.regions().skip(region.position() + 1).find_map(|later| later.ops().next())
        })
    }

    fn first_of_later_blocks(self) -> Option<Op<'a>> {
        let mut block = self.block()?.next()?;
        while block.is_empty() {
            block = block.next()?;
        }
        block.first_op()
    }
}

#[derive(Clone)]
struct Preorder<'a> {
    root: Op<'a>,
    next: Option<Op<'a>>,
}

impl<'a> Preorder<'a> {
    /// For an op that has regions, or ends its block.
    #[inline(never)]
    fn after(&self, op: Op<'a>) -> Option<Op<'a>> {
        let beside = || op.next().or_else(|| op.first_of_later_blocks());
        op.first_child().or_else(|| (op != self.root).then(beside)?.or_else(|| op.next_outside(self.root)))
    }
}

impl<'a> Iterator for Preorder<'a> {
    type Item = Op<'a>;

    #[inline]
    fn next(&mut self) -> Option<Op<'a>> {
        let op = self.next?;
        self.next = op.next().filter(|_| op.data().regions.len == 0 && op != self.root).or_else(|| self.after(op));
        Some(op)
    }
}

/// One operand of an op.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub user: Op<'a>,
    pub index: usize,
}

impl<'a> Value<'a> {
    pub fn ty(self) -> Type {
        self.ir.type_of(self.id)
    }

    pub fn defining_op(self) -> Option<Op<'a>> {
        if let Owner::Op(op) = self.ir.tables[self.id].owner { Some(self.ir.op(op)) } else { None }
    }

    /// The defining op, if it is of this kind.
    pub fn defined_by(self, kind: OpKind) -> Option<Op<'a>> {
        self.defining_op().filter(|op| op.is(kind))
    }

    /// The block that has this value as an argument.
    pub fn argument_of(self) -> Option<Block<'a>> {
        if let Owner::Block(block) = self.ir.tables[self.id].owner { Some(self.ir.block(block)) } else { None }
    }

    /// Which result or argument this is.
    pub fn position(self) -> usize {
        self.ir.tables[self.id].position as usize
    }

    /// The block in which it is defined.
    pub fn block(self) -> Option<Block<'a>> {
        self.defining_op().map_or_else(|| self.argument_of(), Op::block)
    }

    pub fn region(self) -> Option<Region<'a>> {
        self.block()?.region()
    }

    /// Whether it is an argument of an op's block, or a result of an earlier op in that block.
    #[inline(always)]
    pub fn is_just_above(self, user: Op) -> bool {
        let label = user.data().label;
        match self.ir.tables[self.id].owner {
            Owner::Op(op) => label.is_some() && self.ir.tables[op].label == label && self.ir.op(op).is_before(user),
            Owner::Block(block) => Some(self.ir.tables[block].label) == label,
            Owner::Nobody => false,
        }
    }

    pub fn loc(self) -> Loc {
        match self.ir.tables[self.id].owner {
            Owner::Op(op) => self.ir.op(op).loc(),
            Owner::Block(block) => self.ir.tables[block].argument_locs[self.position()],
            Owner::Nobody => Loc::Unknown,
        }
    }

    /// Newest first.
    pub fn uses(self) -> impl Iterator<Item = Use<'a>> + Clone {
        let tables = &self.ir.tables;
        successors(tables[self.id].first_use, move |&link: &UseId| tables[link].next).map(move |link| {
            let user = self.ir.op(tables[link].user);
            Use { user, index: link.index() - user.data().operands.start as usize }
        })
    }

    /// An op that uses the value twice comes twice.
    pub fn users(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.uses().map(|operand| operand.user)
    }

    pub fn is_unused(self) -> bool {
        self.ir.tables[self.id].first_use.is_none()
    }

    pub fn has_one_use(self) -> bool {
        self.uses().take(2).count() == 1
    }
}

/// Some operands, results or block arguments: a list and an iterator at once.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    ir: &'a Ir,
    ids: &'a [ValueId],
}

impl<'a> Values<'a> {
    pub fn ids(self) -> &'a [ValueId] {
        self.ids
    }

    pub fn is_empty(self) -> bool {
        self.ids.is_empty()
    }

    pub fn at(self, index: usize) -> Value<'a> {
        self.ir.value(self.ids[index])
    }

    pub fn get(self, index: usize) -> Option<Value<'a>> {
        self.ids.get(index).map(|&id| self.ir.value(id))
    }

    pub fn first(self) -> Option<Value<'a>> {
        self.get(0)
    }

    /// Empty where the range is out of bounds.
    pub fn slice(self, range: impl RangeBounds<usize>) -> Values<'a> {
        self.ir.values(self.ids.get((range.start_bound().cloned(), range.end_bound().cloned())).unwrap_or_default())
    }

    pub fn types(self) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone {
        self.ids.iter().map(move |&id| self.ir.type_of(id))
    }

    pub fn type_list(self) -> SmallVec<[Type; 6]> {
        self.types().collect()
    }

    /// A copy of the ids that outlives the borrow.
    pub fn id_list(self) -> SmallVec<[ValueId; 8]> {
        match *self.ids {
            // This spares a call to copy memory.
            [only] => SmallVec::from_buf_and_len([only; _], 1),
            _ => SmallVec::from_slice(self.ids),
        }
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        self.ids.split_off_first().map(|&id| self.ir.value(id))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ids.len(), Some(self.ids.len()))
    }
}

impl DoubleEndedIterator for Values<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.ids.split_off_last().map(|&id| self.ir.value(id))
    }
}

impl ExactSizeIterator for Values<'_> {}

impl<'a> Block<'a> {
    fn data(self) -> &'a BlockData {
        &self.ir.tables[self.id]
    }

    #[cold]
    fn number_ops(self) {
        for (op, position) in self.ops().zip(1u32..) {
            op.data().order.set(position.saturating_mul(ORDER_STRIDE));
        }
        self.data().ordered.set(true);
    }

    pub fn arguments(self) -> Values<'a> {
        self.ir.values(&self.data().arguments)
    }

    pub fn argument(self, index: usize) -> Value<'a> {
        self.arguments().at(index)
    }

    pub fn first_op(self) -> Option<Op<'a>> {
        self.data().first.map(|id| self.ir.op(id))
    }

    pub fn last_op(self) -> Option<Op<'a>> {
        self.data().last.map(|id| self.ir.op(id))
    }

    pub fn is_empty(self) -> bool {
        self.data().first.is_none()
    }

    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        successors(self.first_op(), |op| op.next())
    }

    pub fn ops_reversed(self) -> impl Iterator<Item = Op<'a>> + Clone {
        successors(self.last_op(), |op| op.previous())
    }

    pub fn region(self) -> Option<Region<'a>> {
        self.data().parent.map(|id| self.ir.region(id))
    }

    pub fn parent_op(self) -> Option<Op<'a>> {
        self.region()?.parent_op()
    }

    pub fn is_entry(self) -> bool {
        self.data().previous.is_none()
    }

    pub fn next(self) -> Option<Block<'a>> {
        self.data().next.map(|id| self.ir.block(id))
    }

    pub fn successor_ids(self) -> &'a [BlockId] {
        self.last_op().map_or(&[], Op::successor_ids)
    }

    /// Each branch to this block with the index of the successor, newest first.
    pub fn branches(self) -> impl ExactSizeIterator<Item = (Op<'a>, usize)> + Clone {
        self.data().branches.iter().rev().map(move |&(op, index)| (self.ir.op(op), index as usize))
    }

    /// Once for each branch, newest first.
    pub fn predecessors(self) -> impl Iterator<Item = Block<'a>> + Clone {
        self.branches().filter_map(|(op, _)| op.block())
    }
}

impl<'a> Region<'a> {
    pub fn entry(self) -> Option<Block<'a>> {
        self.ir.tables[self.id].first.map(|id| self.ir.block(id))
    }

    pub fn last_block(self) -> Option<Block<'a>> {
        self.ir.tables[self.id].last.map(|id| self.ir.block(id))
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> + Clone {
        successors(self.entry(), |block| block.next())
    }

    pub fn is_empty(self) -> bool {
        self.entry().is_none()
    }

    pub fn has_one_block(self) -> bool {
        self.entry().is_some_and(|entry| entry.next().is_none())
    }

    /// The entry block's arguments.
    pub fn arguments(self) -> Values<'a> {
        self.entry().map_or(self.ir.values(&[]), Block::arguments)
    }

    /// The ops directly in its blocks.
    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        let first = self.blocks().find_map(Block::first_op);
        successors(first, |op| op.next().or_else(|| op.first_of_later_blocks()))
    }

    /// Every op inside it, each before its contents.
    pub fn preorder(self) -> impl Iterator<Item = Op<'a>> + Clone {
        let after = move |op: Op<'a>| {
            let is_outermost = |op: &Op| op.parent_region() == Some(self);
            op.self_and_ancestors().find_map(|op| match is_outermost(&op) {
                true => Some(op.next().or_else(|| op.first_of_later_blocks())),
                false => op.next_sibling().map(Some),
            })?
        };
        successors(self.ops().next(), move |&op| op.first_child().or_else(|| op.next()).or_else(|| after(op)))
    }

    pub fn parent_op(self) -> Option<Op<'a>> {
        self.ir.tables[self.id].parent.map(|id| self.ir.op(id))
    }

    /// Which of its op's regions this is.
    pub fn position(self) -> usize {
        self.parent_op().and_then(|op| op.region_ids().iter().position(|&id| id == self.id)).unwrap_or(0)
    }

    /// Whether `other` is this region or lies inside it.
    pub fn contains(self, other: Region) -> bool {
        successors(Some(other), |region| region.parent_op()?.parent_region()).any(|region| region.id == self.id)
    }

    pub fn defines(self, value: Value) -> bool {
        value.region().is_some_and(|region| self.contains(region))
    }
}
