//! What an op does with a pointer to a slot.

use rustc_hash::FxHashSet;

use crate::dialects::dlti::layout::DataLayout;
use crate::dialects::llvm::types::{as_array, as_struct};
use crate::ir::{Op, OpId, Type, Use, Value};
use crate::rewrite::ConstantValue;
use crate::spec::field;
use crate::spec::ops::{llvm, memref};
use crate::spec::prelude::*;

/// In `rawConstantIndices`, for an index that is an operand.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Load(Type),
    Store(Type),
    /// These have their length in bytes.
    Fill(u64),
    CopyFrom(u64),
    CopyTo(u64),
}

/// `None` for any other use, and for one that must stay as it is.
pub fn access(Use { user, index }: Use) -> Option<Access> {
    let length = || user.attr(field::len).or_else(|| user.operand(2).constant())?.as_u64();
    if user.flag(field::volatile_) || user.flag(field::isVolatile) {
        return None;
    }
    match (user.kind(), index) {
        (llvm::LOAD | memref::LOAD, 0) => Some(Access::Load(user.result(0).ty())),
        (llvm::STORE | memref::STORE, 1) => Some(Access::Store(user.operand(0).ty())),
        (llvm::INTR_MEMSET | llvm::INTR_MEMSET_INLINE, 0) => length().map(Access::Fill),
        (llvm::INTR_MEMCPY | llvm::INTR_MEMCPY_INLINE | llvm::INTR_MEMMOVE, _)
            if user.operand(0) != user.operand(1) =>
        {
            length().map(if index == 0 { Access::CopyTo } else { Access::CopyFrom })
        }
        _ => None,
    }
}

/// Adds an op that only marks or forwards a pointer, with those that use its result, if all of them can go with the slot.
pub fn add_removable(op: Op, removable: &mut Vec<OpId>) -> Option<()> {
    let (mut pending, mut seen) = (vec![op], FxHashSet::default());
    while let Some(op) = pending.pop() {
        let goes = match op.kind() {
            llvm::GETELEMENTPTR => op.ints(field::rawConstantIndices).iter().all(|&index| index == 0),
            llvm::BITCAST | llvm::ADDRSPACECAST | llvm::INTR_DBG_DECLARE | llvm::INTR_DBG_VALUE => true,
            llvm::INTR_LIFETIME_START | llvm::INTR_LIFETIME_END => true,
            llvm::INTR_INVARIANT_START | llvm::INTR_INVARIANT_END => true,
            llvm::INTR_LAUNDER_INVARIANT_GROUP | llvm::INTR_STRIP_INVARIANT_GROUP => true,
            _ => false,
        };
        goes.then(|| removable.push(op.id))?;
        pending.extend(op.users().filter(|user| seen.insert(user.id)));
    }
    Some(())
}

/// The members of a struct or an array, each with its offset.
pub fn members(ty: Type, layout: &DataLayout) -> Option<Vec<(Type, u64)>> {
    const MOST_ELEMENTS: u64 = 16;
    if let Some((element, count)) = as_array(ty) {
        return (count <= MOST_ELEMENTS)
            .then(|| (0..count).map(|at| (element, at * stride(element, layout))).collect());
    }
    let (structure, mut end) = (as_struct(ty)?, 0u64);
    let place = |&member: &Type| {
        let start = end.next_multiple_of(if structure.packed { 1 } else { layout.abi_alignment(member).max(1) });
        end = start.saturating_add(layout.size(member));
        (member, start)
    };
    Some(structure.body?.iter().map(place).collect())
}

/// Whether a value of the type leaves some bits of its memory unused.
pub fn has_padding(ty: Type, layout: &DataLayout) -> bool {
    match (as_array(ty), members(ty, layout)) {
        (Some((element, _)), _) => has_padding(element, layout) || stride(element, layout) > layout.size(element),
        (_, Some(all)) => {
            let used: u64 = all.iter().map(|&(member, _)| layout.size(member)).sum();
            used < layout.size(ty) || all.iter().any(|&(member, _)| has_padding(member, layout))
        }
        _ => layout.size_in_bits(ty) < 8 * layout.size(ty),
    }
}

fn stride(ty: Type, layout: &DataLayout) -> u64 {
    layout.size(ty).next_multiple_of(layout.abi_alignment(ty).max(1))
}

/// In bytes, if it is a constant and no index is negative.
pub fn gep_offset(gep: Op, layout: &DataLayout) -> Option<u64> {
    let mut operands = gep.operands().skip(1);
    let mut indices = gep.ints(field::rawConstantIndices).iter().map(|&index| {
        u64::try_from(if index == DYNAMIC_INDEX { operands.next().and_then(Value::constant_int)? } else { index }).ok()
    });
    let mut ty = gep.type_attr(field::elem_type)?;
    let mut offset = indices.next()??.checked_mul(stride(ty, layout))?;
    for index in indices {
        let (inner, start) = match as_array(ty) {
            Some((element, _)) => (element, index?.checked_mul(stride(element, layout))?),
            None => *members(ty, layout)?.get(index? as usize)?,
        };
        (ty, offset) = (inner, offset.checked_add(start)?);
    }
    Some(offset)
}
