//! Moving work between threads: a thread changes its own copy of the IR, and its ops are then copied back.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, BlockId, Ir, Op, OpId, Place, ValueId};

impl Ir {
    /// A copy in which every id means the same.
    pub fn fork(&self) -> Ir {
        let (source, resources) = (self.source.clone(), self.resources.clone());
        Ir {
            tables: self.tables.clone(),
            source,
            settings: self.settings,
            resources,
            threads: self.threads,
            symbol_hints: Default::default(),
            lowered_ops: self.lowered_ops.clone(),
        }
    }
}

/// Copies ops from one IR to another. Uses and branches keep their order, on which rewrites depend.
pub struct Importer<'a> {
    from: &'a Ir,
    ops: Vec<Option<OpId>>,
    values: Vec<Option<ValueId>>,
    blocks: FxHashMap<BlockId, BlockId>,
}

impl<'a> Importer<'a> {
    pub fn new(from: &'a Ir) -> Importer<'a> {
        Importer {
            from,
            ops: vec![None; from.op_bound()],
            values: vec![None; from.value_bound()],
            blocks: Default::default(),
        }
    }

    /// A copy, in no block, of an op that uses nothing from outside it. `None` if it does.
    pub fn import(&mut self, into: &mut Ir, root: OpId) -> Option<OpId> {
        let root = self.from.op(root);
        let copy = self.copy_structure(into, root)?;
        for op in root.preorder() {
            let operands = op.operands().map(|value| self.values[value.id.index()]);
            into.set_operands(self.ops[op.id.index()]?, &operands.collect::<Option<SmallVec<[_; 8]>>>()?);
        }
        for op in root.preorder() {
            let blocks = op.regions().flat_map(|region| region.blocks());
            for value in
                op.results().chain(blocks.clone().flat_map(Block::arguments)).filter(|value| !value.has_one_use())
            {
                for operand in value.uses().collect::<SmallVec<[_; 8]>>().into_iter().rev() {
                    into.set_operand(self.ops[operand.user.id.index()]?, operand.index, self.values[value.id.index()]?);
                }
            }
            for block in blocks.filter(|block| block.branches().len() > 1) {
                let branches =
                    block.branches().map(|(branch, index)| Some((self.ops[branch.id.index()]?, index as u32)));
                let branches = branches.collect::<Option<Vec<_>>>()?;
                into.tables[self.blocks[&block.id]].branches = branches.into_iter().rev().collect();
            }
        }
        Some(copy)
    }

    fn copy_structure(&mut self, into: &mut Ir, op: Op) -> Option<OpId> {
        let mut state = self.from.state_of(op.id);
        state.operands.clear();
        state.successors =
            op.successor_ids().iter().map(|block| self.blocks.get(block).copied()).collect::<Option<_>>()?;
        state.regions = op.regions().map(|_| into.new_region()).collect();
        let copy = into.create_verbatim(&state);
        self.ops[op.id.index()] = Some(copy);
        op.results().zip(into.op(copy).results()).for_each(|(old, new)| self.values[old.id.index()] = Some(new.id));
        for (region, &new_region) in op.regions().zip(&state.regions) {
            for block in region.blocks() {
                let new_block = into.append_block(new_region);
                self.blocks.insert(block.id, new_block);
                for argument in block.arguments() {
                    self.values[argument.id.index()] =
                        Some(into.add_argument(new_block, argument.ty(), argument.loc()));
                }
            }
            for block in region.blocks() {
                let end = Place::End(self.blocks[&block.id]);
                block
                    .ops()
                    .try_for_each(|child| self.copy_structure(into, child).map(|child| into.insert(child, end)))?;
            }
        }
        Some(copy)
    }
}
