//! Ops, blocks and regions.
//!
//! A region's values are numbered in order, after all those of the regions around it, up to the nearest isolated op.

use smallvec::SmallVec;

use super::Reader;
use crate::bytecode::bytes::{Cursor, bad_index, fault, look_up};
use crate::bytecode::format::{has, section, since};
use crate::ir::{Attr, BlockId, Loc, OpId, OpState, Place, RegionId, Result, Type, ValueId};
use crate::spec::prelude::*;
use crate::syntax::{MAX_NESTING, TOO_DEEP, complete_parsed, drop_obsolete_terminator};

#[derive(Default)]
pub struct Scopes {
    /// Of all open regions. From `next` on, an entry is a placeholder for a value that has been used.
    values: Vec<Option<ValueId>>,
    /// Where those of the nearest isolated op start.
    base: usize,
    next: usize,
    depth: u32,
    /// How many more regions, blocks and values the file has room for. Each takes at least a byte.
    room: u64,
}

impl Scopes {
    /// Nested regions could each claim all the bytes that are left, so they are counted together.
    fn claim(&mut self, count: u64, what: &str) -> Result<usize> {
        let left = self.room.checked_sub(count);
        self.room = left.ok_or_else(|| fault(format!("the bytecode is too short for {count} more {what}")))?;
        Ok(count as usize)
    }
}

impl Reader<'_> {
    pub(super) fn read_top_level(&mut self, mut cursor: Cursor, block: BlockId) -> Result {
        self.scopes.room = cursor.0.len() as u64;
        let (count, has_arguments) = cursor.flagged()?;
        if has_arguments {
            return Err(fault("the top level cannot have arguments"));
        }
        (0..count).try_for_each(|_| self.op(&mut cursor, block, &[]))?;
        cursor.finish("the last operation")
    }

    #[inline]
    fn operand(&mut self, index: u64) -> Result<ValueId> {
        let visible = &mut self.scopes.values[self.scopes.base..];
        let entry = visible.get_mut(index as usize).ok_or_else(|| bad_index("value", index))?;
        Ok(*entry.get_or_insert_with(|| self.ir.new_placeholder(Type::NONE)))
    }

    #[inline]
    fn define(&mut self, value: ValueId) -> Result {
        let scopes = &mut self.scopes;
        match scopes.values.get_mut(scopes.next).map(|entry| entry.replace(value)) {
            Some(None) => {}
            Some(Some(placeholder)) => {
                self.ir.replace_all_uses(placeholder, value);
                self.use_orders.entry(value).or_default();
            }
            // The top level does not state its number of values.
            None if scopes.depth == 0 => scopes.values.push(Some(value)),
            None => return Err(fault("a region defines more values than it states")),
        }
        scopes.next += 1;
        Ok(())
    }

    /// All of an op up to its regions. Not inlined, so that each level of nesting needs little stack.
    #[inline(never)]
    fn op_head(&mut self, cursor: &mut Cursor, block: BlockId, blocks: &[BlockId]) -> Result<(OpId, bool)> {
        let ((def, was_registered), parts) = (self.op_name(cursor)?, cursor.byte()?);
        let mut state = OpState::new(def.kind, self.loc(cursor)?);
        if parts & has::ATTRIBUTES != 0 {
            state.attributes.extend_from_slice(self.attr_as(cursor, "a dictionary", Attr::as_dictionary)?);
        }
        if parts & has::PROPERTIES != 0 {
            self.read_properties(cursor.varint()?, was_registered, &mut state)?;
        }
        let count = |cursor: &mut Cursor, part| if parts & part != 0 { cursor.count() } else { Ok(0) };
        for _ in 0..count(cursor, has::RESULTS)? {
            state.result_types.push(self.ty(cursor)?);
        }
        for _ in 0..count(cursor, has::OPERANDS)? {
            state.operands.push(self.operand(cursor.varint()?)?);
        }
        for _ in 0..count(cursor, has::SUCCESSORS)? {
            state.successors.push(*look_up(blocks, cursor.varint()?, "successor")?);
        }
        let has_orders = parts & has::USE_ORDERS != 0 && self.version >= since::USE_ORDERS;
        let orders = if has_orders { self.read_use_orders(cursor, state.result_types.len())? } else { Vec::new() };
        let (regions, is_isolated) = if parts & has::REGIONS != 0 { cursor.flagged()? } else { (0, false) };
        for _ in 0..self.scopes.claim(regions, "regions")? {
            state.regions.push(self.ir.new_region());
        }
        if !def.attrs.is_empty() || !def.is_registered() {
            complete_parsed(self.ir, &mut state);
        }
        let op = self.ir.create_verbatim(&state);
        self.ir.insert(op, Place::End(block));
        for index in 0..state.result_types.len() {
            self.define(self.ir.op(op).result(index).id)?;
        }
        for (index, order) in orders {
            self.use_orders.insert(self.ir.op(op).result(index).id, Some(order));
        }
        Ok((op, is_isolated))
    }

    /// `blocks` are those of its region.
    fn op(&mut self, cursor: &mut Cursor, block: BlockId, blocks: &[BlockId]) -> Result {
        let (op, is_isolated) = self.op_head(cursor, block, blocks)?;
        if self.ir.op(op).region_ids().is_empty() {
            return Ok(());
        }
        let regions = SmallVec::<[RegionId; 4]>::from_slice(self.ir.op(op).region_ids());
        let (base, next) = (self.scopes.base, self.scopes.next);
        self.scopes.depth += 1;
        if self.scopes.depth > MAX_NESTING {
            return Err(fault(TOO_DEEP));
        }
        if is_isolated {
            self.scopes.base = self.scopes.values.len();
        }
        if is_isolated && self.version >= since::REGION_SECTIONS {
            let (section::OPS, mut inner) = cursor.section(self.file)? else {
                return Err(fault("expected IR section for region"));
            };
            regions.iter().try_for_each(|&region| self.region(&mut inner, region))?;
            inner.finish("the regions of an operation")?;
        } else {
            regions.iter().try_for_each(|&region| self.region(cursor, region))?;
        }
        (self.scopes.base, self.scopes.next, self.scopes.depth) = (base, next, self.scopes.depth - 1);
        drop_obsolete_terminator(self.ir, op);
        Ok(())
    }

    fn region(&mut self, cursor: &mut Cursor, region: RegionId) -> Result {
        let block_count = self.scopes.claim(cursor.varint()?, "blocks")?;
        if block_count == 0 {
            return Ok(());
        }
        let (first, value_count) = (self.scopes.values.len(), self.scopes.claim(cursor.varint()?, "values")?);
        self.scopes.values.resize(first + value_count, None);
        self.scopes.next = first;
        let blocks: SmallVec<[BlockId; 4]> = (0..block_count).map(|_| self.ir.append_block(region)).collect();
        for &block in &blocks {
            let (op_count, has_arguments) = cursor.flagged()?;
            if has_arguments {
                self.arguments(cursor, block)?;
            }
            (0..op_count).try_for_each(|_| self.op(cursor, block, &blocks))?;
        }
        if self.scopes.next != first + value_count {
            return Err(fault("a region defines fewer values than it states"));
        }
        self.scopes.values.truncate(first);
        Ok(())
    }

    fn arguments(&mut self, cursor: &mut Cursor, block: BlockId) -> Result {
        let count = cursor.count()?;
        for _ in 0..count {
            let is_flagged = self.version >= since::OPTIONAL_ARGUMENT_LOCATIONS;
            let (ty, has_location) = if is_flagged { cursor.flagged()? } else { (cursor.varint()?, true) };
            let (ty, loc) = (self.type_at(ty)?, if has_location { self.loc(cursor)? } else { Loc::Unknown });
            let argument = self.ir.add_argument(block, ty, loc);
            self.define(argument)?;
        }
        if self.version >= since::USE_ORDERS && cursor.bool()? {
            for (index, order) in self.read_use_orders(cursor, count)? {
                self.use_orders.insert(self.ir.block(block).argument(index).id, Some(order));
            }
        }
        Ok(())
    }
}
