//! Changing the IR. Every function here keeps use-lists, parents and branch lists consistent.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::storage::{BlockData, OpData, Owner, RegionData, Run, UseData, UseId, ValueData};
use super::view::ORDER_STRIDE;
use super::{Attr, BlockId, Ir, Loc, NamedAttr, OpId, OpKind, RegionId, Type, ValueId};

/// Everything that an op is made from. `spec` adds the constructor and the setters by name.
pub struct OpState {
    pub kind: OpKind,
    pub loc: Loc,
    pub operands: SmallVec<[ValueId; 8]>,
    /// The size of each operand group given so far.
    pub group_sizes: SmallVec<[u32; 8]>,
    pub result_types: SmallVec<[Type; 2]>,
    pub properties: SmallVec<[Option<Attr>; 6]>,
    /// The attributes that are not inherent.
    pub attributes: Vec<NamedAttr>,
    pub successors: SmallVec<[BlockId; 4]>,
    pub regions: SmallVec<[RegionId; 4]>,
}

/// A `SmallVec` clones item by item.
impl Clone for OpState {
    fn clone(&self) -> OpState {
        OpState {
            operands: SmallVec::from_slice(&self.operands),
            group_sizes: SmallVec::from_slice(&self.group_sizes),
            result_types: SmallVec::from_slice(&self.result_types),
            properties: SmallVec::from_slice(&self.properties),
            attributes: self.attributes.clone(),
            successors: SmallVec::from_slice(&self.successors),
            regions: SmallVec::from_slice(&self.regions),
            ..*self
        }
    }
}

/// A position between ops.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    Before(OpId),
    After(OpId),
    Start(BlockId),
    End(BlockId),
}

/// What stands for each value and block in a copy.
#[derive(Default, Clone)]
pub struct Mapping {
    pub values: FxHashMap<ValueId, ValueId>,
    pub blocks: FxHashMap<BlockId, BlockId>,
}

impl Mapping {
    /// The value itself where it is not mapped.
    pub fn value(&self, value: ValueId) -> ValueId {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

/// Values and their uses.
impl Ir {
    fn new_value(&mut self, ty: Type, owner: Owner, position: usize) -> ValueId {
        self.tables.values.push(ValueData { ty, owner, position: position as u32, first_use: None });
        ValueId::from_index(self.tables.values.len() - 1)
    }

    /// A value that nothing defines, to be replaced later.
    pub fn new_placeholder(&mut self, ty: Type) -> ValueId {
        self.new_value(ty, Owner::Nobody, 0)
    }

    pub fn set_type(&mut self, value: ValueId, ty: Type) {
        if std::mem::replace(&mut self.tables[value].ty, ty) != ty {
            let value = self.value(value);
            value.users().chain(value.defining_op()).for_each(|op| self.tables[op.id].is_checked.set(false));
        }
    }

    fn link_use(&mut self, link: UseId, value: ValueId) {
        if self.type_of(self.tables.operand_pool[link.index()]) != self.type_of(value) {
            self.tables[self.tables[link].user].is_checked.set(false);
        }
        let next = self.tables[value].first_use.replace(link);
        self.tables.operand_pool[link.index()] = value;
        (self.tables[link].previous, self.tables[link].next) = (None, next);
        if let Some(next) = next {
            self.tables[next].previous = Some(link);
        }
    }

    fn unlink_use(&mut self, link: UseId) {
        let UseData { previous, next, .. } = self.tables[link];
        let value = self.tables.operand_pool[link.index()];
        match previous {
            Some(previous) => self.tables[previous].next = next,
            None => self.tables[value].first_use = next,
        }
        if let Some(next) = next {
            self.tables[next].previous = previous;
        }
    }

    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        debug_assert!(index < self.op(op).operands().len());
        let link = UseId::from_index(self.tables[op].operands.start as usize + index);
        self.unlink_use(link);
        self.link_use(link, value);
    }

    /// Replaces the whole list; segment sizes are the caller's to mend.
    pub fn set_operands(&mut self, op: OpId, values: &[ValueId]) {
        let mut run = self.tables[op].operands;
        run.range().for_each(|index| self.unlink_use(UseId::from_index(index)));
        if values.len() > run.len as usize {
            run = Run::append(&mut self.tables.operand_pool, values.iter().copied());
            self.tables.uses.extend(values.iter().map(|_| UseData { user: op, previous: None, next: None }));
        }
        run.len = values.len() as u32;
        self.tables[op].operands = run;
        self.tables[op].is_checked.set(false);
        run.range().zip(values).for_each(|(index, &value)| self.link_use(UseId::from_index(index), value));
    }

    pub fn replace_all_uses(&mut self, old: ValueId, new: ValueId) {
        while let Some(link) = self.tables[old].first_use.filter(|_| old != new) {
            self.unlink_use(link);
            self.link_use(link, new);
        }
    }
}

/// Ops.
impl Ir {
    /// Makes an op that is in no block, exactly as the state has it. [`Ir::create`] fills in defaults first.
    pub fn create_verbatim(&mut self, state: &OpState) -> OpId {
        let id = OpId::from_index(self.tables.ops.len());
        let first_result = self.tables.values.len();
        for (position, &ty) in state.result_types.iter().enumerate() {
            self.new_value(ty, Owner::Op(id), position);
        }
        let tables = &mut self.tables;
        tables.ops.push(OpData {
            kind: state.kind,
            loc: state.loc,
            label: None,
            previous: None,
            next: None,
            order: Default::default(),
            erased: false,
            is_checked: Default::default(),
            operands: Run { start: tables.uses.len() as u32, len: state.operands.len() as u32 },
            results: Run::append(&mut tables.result_pool, (first_result..tables.values.len()).map(ValueId::from_index)),
            properties: Run::append(&mut tables.property_pool, state.properties.iter().copied()),
            successors: Run::append(&mut tables.successor_pool, state.successors.iter().copied()),
            regions: Run::append(&mut tables.region_pool, state.regions.iter().copied()),
            attributes: (!state.attributes.is_empty()).then(|| Attr::dictionary(&state.attributes)),
        });
        for (&successor, index) in state.successors.iter().zip(0..) {
            tables[successor].branches.push_back((id, index));
        }
        for &region in &state.regions {
            tables[region].parent = Some(id);
        }
        for &value in &state.operands {
            let link = UseId::from_index(tables.uses.len());
            let next = tables[value].first_use.replace(link);
            tables.operand_pool.push(value);
            tables.uses.push(UseData { user: id, previous: None, next });
            next.inspect(|&next| tables[next].previous = Some(link));
        }
        id
    }

    /// The state that makes this op again, less its regions.
    pub fn state_of(&self, op: OpId) -> OpState {
        let op = self.op(op);
        OpState {
            kind: op.kind(),
            loc: op.loc(),
            operands: op.operands().id_list(),
            group_sizes: SmallVec::new(),
            result_types: op.results().types().collect(),
            properties: SmallVec::from_slice(op.properties()),
            attributes: op.discardable_attrs().to_vec(),
            successors: SmallVec::from_slice(op.successor_ids()),
            regions: SmallVec::new(),
        }
    }

    /// Leaves an op only its results, successors and regions, under a kind that has no properties.
    pub fn strip(&mut self, op: OpId, kind: OpKind) {
        self.set_operands(op, &[]);
        let data = &mut self.tables[op];
        (data.kind, data.properties, data.attributes) = (kind, Run::default(), None);
    }

    pub fn set_loc(&mut self, op: OpId, loc: Loc) {
        self.tables[op].loc = loc;
    }

    pub fn set_property(&mut self, op: OpId, slot: usize, value: Option<Attr>) {
        let slots = self.tables[op].properties.range();
        if std::mem::replace(&mut self.tables.property_pool[slots][slot], value) != value {
            self.tables.revision += 1;
            self.tables[op].is_checked.set(false);
        }
    }

    pub fn set_discardable_attrs(&mut self, op: OpId, attributes: &[NamedAttr]) {
        self.tables[op].attributes = (!attributes.is_empty()).then(|| Attr::dictionary(attributes));
    }

    fn unlink_successor(&mut self, op: OpId, index: usize) {
        let block = self.op(op).successor_ids()[index];
        let branches = &mut self.tables[block].branches;
        // Rewrites go through a block's branches in order, so the one to remove is near one end.
        let mut from_both_ends = (0..branches.len()).flat_map(|step| [branches.len() - 1 - step, step]);
        if let Some(position) = from_both_ends.find(|&position| branches[position] == (op, index as u32)) {
            branches.remove(position);
        }
    }

    pub fn set_successor(&mut self, op: OpId, index: usize, block: BlockId) {
        self.unlink_successor(op, index);
        let start = self.tables[op].successors.start as usize;
        self.tables.successor_pool[start + index] = block;
        self.tables[block].branches.push_back((op, index as u32));
    }

    /// The block of a place, and the op that follows it. The op that a place names must be in a block.
    pub fn resolve_place(&self, place: Place) -> (BlockId, Option<OpId>) {
        let block_of = |op| self.op(op).block().expect("a place is next to an op in a block").id;
        match place {
            Place::Before(op) => (block_of(op), Some(op)),
            Place::After(op) => (block_of(op), self.tables[op].next),
            Place::Start(block) => (block, self.tables[block].first),
            Place::End(block) => (block, None),
        }
    }

    /// Puts an op at a place, taking it out of its block if it is in one.
    pub fn insert(&mut self, op: OpId, place: Place) {
        let (block, next) = self.resolve_place(place);
        if next == Some(op) {
            return;
        }
        if self.tables[op].label.is_some() {
            self.detach(op);
        }
        let tables = &mut self.tables;
        let previous = match next {
            Some(next) => tables[next].previous.replace(op),
            None => tables[block].last.replace(op),
        };
        match previous {
            Some(previous) => tables[previous].next = Some(op),
            None => tables[block].first = Some(op),
        }
        (tables[op].label, tables[op].previous, tables[op].next) = (Some(tables[block].label), previous, next);
        if tables[block].ordered.get() {
            let low = previous.map_or(0, |previous| tables[previous].order.get());
            let high = next.map_or(low.saturating_add(2 * ORDER_STRIDE), |next| tables[next].order.get());
            tables[op].order.set(low.midpoint(high));
            tables[block].ordered.set(high - low > 1);
        }
    }

    /// Moves an op, and those after it in its block, to the end of another block.
    pub fn move_tail(&mut self, first: OpId, to: BlockId) {
        let Some(from) = self.op(first).block().map(|block| block.id) else { return };
        let tables = &mut self.tables;
        let (kept, joined, last) = (tables[first].previous, tables[to].last, tables[from].last);
        *kept.map_or(&mut tables.blocks[from.index()].first, |op| &mut tables.ops[op.index()].next) = None;
        *joined.map_or(&mut tables.blocks[to.index()].first, |op| &mut tables.ops[op.index()].next) = Some(first);
        (tables[from].last, tables[to].last, tables[first].previous) = (kept, last, joined);
        tables[to].ordered.set(joined.is_none() && tables[from].ordered.get());
        // Relabelling only the shorter half keeps many splits of one block from taking quadratic time.
        let keeps_shorter_half = joined.is_none() && {
            let mut moved = self.block(to).ops();
            self.block(from).ops().all(|_| moved.next().is_some())
        };
        if keeps_shorter_half {
            let labels = (self.tables[from].label, self.tables[to].label);
            (self.tables[to].label, self.tables[from].label) = labels;
            (self.tables.labelled[labels.0.index()], self.tables.labelled[labels.1.index()]) = (to, from);
            self.relabel(self.tables[from].first, from);
        } else {
            self.relabel(Some(first), to);
        }
    }

    fn relabel(&mut self, mut next: Option<OpId>, block: BlockId) {
        while let Some(op) = next {
            self.tables[op].label = Some(self.tables[block].label);
            next = self.tables[op].next;
        }
    }

    /// Takes an op out of its block, if it is in one.
    pub fn detach(&mut self, op: OpId) {
        let tables = &mut self.tables;
        let Some(block) = tables[op].label.take().map(|label| tables.labelled[label.index()]) else { return };
        let (previous, next) = (tables[op].previous.take(), tables[op].next.take());
        match previous {
            Some(previous) => tables[previous].next = next,
            None => tables[block].first = next,
        }
        match next {
            Some(next) => tables[next].previous = previous,
            None => tables[block].last = previous,
        }
    }

    /// Removes an op and all inside it. Uses of their results that remain elsewhere are the caller's to remove.
    pub fn erase(&mut self, op: OpId) {
        self.detach(op);
        let mut inside = Vec::new();
        self.op(op).regions().for_each(|region| inside.extend(region.preorder().map(|op| op.id)));
        for op in std::iter::once(op).chain(inside) {
            self.set_operands(op, &[]);
            (0..self.tables[op].successors.len).for_each(|index| self.unlink_successor(op, index as usize));
            self.tables[op].successors.len = 0;
            self.tables[op].erased = true;
        }
    }
}

/// Blocks and regions.
impl Ir {
    pub fn new_region(&mut self) -> RegionId {
        self.tables.regions.push(RegionData::default());
        RegionId::from_index(self.tables.regions.len() - 1)
    }

    /// A block that is in no region.
    pub fn new_block(&mut self) -> BlockId {
        let id = BlockId::from_index(self.tables.blocks.len());
        self.tables.blocks.push(BlockData::empty(id));
        self.tables.labelled.push(id);
        id
    }

    pub fn append_block(&mut self, region: RegionId) -> BlockId {
        let block = self.new_block();
        self.insert_block(block, region, None);
        block
    }

    /// Puts a block before another, or at the end, taking it out of its region if it is in one.
    pub fn insert_block(&mut self, block: BlockId, region: RegionId, before: Option<BlockId>) {
        if before == Some(block) {
            return;
        }
        self.detach_block(block);
        let tables = &mut self.tables;
        let previous = match before {
            Some(next) => tables[next].previous.replace(block),
            None => tables[region].last.replace(block),
        };
        match previous {
            Some(previous) => tables[previous].next = Some(block),
            None => tables[region].first = Some(block),
        }
        (tables[block].parent, tables[block].previous, tables[block].next) = (Some(region), previous, before);
    }

    pub fn detach_block(&mut self, block: BlockId) {
        let tables = &mut self.tables;
        let Some(region) = tables[block].parent.take() else { return };
        let (previous, next) = (tables[block].previous.take(), tables[block].next.take());
        match previous {
            Some(previous) => tables[previous].next = next,
            None => tables[region].first = next,
        }
        match next {
            Some(next) => tables[next].previous = previous,
            None => tables[region].last = previous,
        }
    }

    /// Moves every block of one region into another, before a block of it or at its end.
    pub fn move_blocks(&mut self, from: RegionId, to: RegionId, before: Option<BlockId>) {
        while let Some(block) = self.tables[from].first {
            self.insert_block(block, to, before);
        }
    }

    pub fn add_argument(&mut self, block: BlockId, ty: Type, loc: Loc) -> ValueId {
        self.insert_argument(block, self.tables[block].arguments.len(), ty, loc)
    }

    pub fn insert_argument(&mut self, block: BlockId, position: usize, ty: Type, loc: Loc) -> ValueId {
        let value = self.new_value(ty, Owner::Block(block), position);
        self.tables[block].arguments.insert(position, value);
        self.tables[block].argument_locs.insert(position, loc);
        self.renumber_arguments(block, position + 1);
        value
    }

    pub fn erase_argument(&mut self, block: BlockId, position: usize) {
        let value = self.tables[block].arguments.remove(position);
        self.tables[block].argument_locs.remove(position);
        self.tables[value].owner = Owner::Nobody;
        self.renumber_arguments(block, position);
    }

    fn renumber_arguments(&mut self, block: BlockId, from: usize) {
        for position in from..self.tables[block].arguments.len() {
            let value = self.tables[block].arguments[position];
            self.tables[value].position = position as u32;
        }
    }

    /// Does nothing for a value that is not a block argument.
    pub fn set_argument_loc(&mut self, argument: ValueId, loc: Loc) {
        if let ValueData { owner: Owner::Block(block), position, .. } = self.tables[argument] {
            self.tables[block].argument_locs[position as usize] = loc;
        }
    }
}

/// Copies.
impl Ir {
    /// A deep copy that is in no block. The mapping gains the op's results and all that is defined inside it.
    pub fn clone_op(&mut self, op: OpId, mapping: &mut Mapping) -> OpId {
        let mut copies = Vec::new();
        let copy = self.copy_structure(op, mapping, &mut copies);
        self.connect_copies(&copies, mapping);
        copy
    }

    /// Copies the blocks of one region into another. An argument that is already mapped is left out.
    pub fn clone_region(&mut self, from: RegionId, to: RegionId, before: Option<BlockId>, mapping: &mut Mapping) {
        let mut copies = Vec::new();
        self.copy_blocks(from, to, before, mapping, &mut copies);
        self.connect_copies(&copies, mapping);
    }

    /// Operands come last, because a value may be used above its definition.
    fn connect_copies(&mut self, copies: &[(OpId, OpId)], mapping: &Mapping) {
        for &(original, copy) in copies {
            let operands: SmallVec<[_; 8]> =
                self.op(original).operands().map(|value| mapping.value(value.id)).collect();
            self.set_operands(copy, &operands);
        }
    }

    fn copy_structure(&mut self, op: OpId, mapping: &mut Mapping, copies: &mut Vec<(OpId, OpId)>) -> OpId {
        let mut state = self.state_of(op);
        state.operands.clear();
        for successor in &mut state.successors {
            *successor = mapping.blocks.get(successor).copied().unwrap_or(*successor);
        }
        let regions: SmallVec<[RegionId; 4]> = self.op(op).region_ids().into();
        state.regions = regions.iter().map(|_| self.new_region()).collect();
        let copy = self.create_verbatim(&state);
        copies.push((op, copy));
        let results = self.op(op).results().zip(self.op(copy).results());
        mapping.values.extend(results.map(|(old, new)| (old.id, new.id)));
        for (&from, &to) in regions.iter().zip(&state.regions) {
            // What an earlier copy left in the mapping must not remove this copy's arguments.
            for argument in self.region(from).blocks().flat_map(|block| block.arguments()) {
                mapping.values.remove(&argument.id);
            }
            self.copy_blocks(from, to, None, mapping, copies);
        }
        copy
    }

    fn copy_blocks(
        &mut self,
        from: RegionId,
        to: RegionId,
        before: Option<BlockId>,
        mapping: &mut Mapping,
        copies: &mut Vec<(OpId, OpId)>,
    ) {
        let blocks: Vec<BlockId> = self.region(from).blocks().map(|block| block.id).collect();
        for &block in &blocks {
            let copy = self.new_block();
            self.insert_block(copy, to, before);
            mapping.blocks.insert(block, copy);
            for argument in self.block(block).arguments().id_list() {
                let (ty, loc) = (self.type_of(argument), self.value(argument).loc());
                mapping.values.entry(argument).or_insert_with(|| self.add_argument(copy, ty, loc));
            }
        }
        for block in blocks {
            let mut next = self.tables[block].first;
            while let Some(op) = next {
                next = self.tables[op].next;
                let copy = self.copy_structure(op, mapping, copies);
                self.insert(copy, Place::End(mapping.blocks[&block]));
            }
        }
    }
}
