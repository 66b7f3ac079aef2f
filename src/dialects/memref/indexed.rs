//! One view of the ops that read or write an element or a vector at some subscripts.

use crate::dialects::affine::{Bound, mapped};
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{AffineMap, DYNAMIC, Op, Type, Value};
use crate::spec::field;
use crate::spec::ops::{affine, memref, vector};
use crate::spec::prelude::*;

#[derive(Clone, Copy)]
pub struct Indexed<'a> {
    pub memref: Value<'a>,
    /// Of the first element.
    pub subscripts: Bound<'a>,
    /// What is read or written.
    pub moved: Type,
    /// Of a transfer. The vectors of other ops run along the last dimensions.
    permutation: Option<AffineMap<'static>>,
}

impl<'a> Indexed<'a> {
    pub fn of(op: Op<'a>) -> Option<Indexed<'a>> {
        let moved = |stored| op.results().first().unwrap_or_else(|| op.operand_named(stored)).ty();
        let (memref, moved, permutation) = match op.kind() {
            affine::LOAD | affine::STORE | affine::VECTOR_LOAD | affine::VECTOR_STORE => {
                let (memref, moved) = (op.operand_named(field::memref), moved(field::value));
                return Some(Indexed { memref, subscripts: mapped(op), moved, permutation: None });
            }
            memref::LOAD | memref::STORE | memref::ATOMIC_RMW | memref::GENERIC_ATOMIC_RMW => {
                (op.operand_named(field::memref), moved(field::value), None)
            }
            vector::LOAD | vector::STORE | vector::MASKEDLOAD | vector::MASKEDSTORE => {
                (op.operand_named(field::base), moved(field::valueToStore), None)
            }
            vector::TRANSFER_READ | vector::TRANSFER_WRITE => {
                let transfer = Transfer::of(op);
                (transfer.base, transfer.vector.ty(), Some(transfer.map))
            }
            _ => return None,
        };
        let operands = op.group(field::indices);
        let subscripts = Bound { map: AffineMap::identity(operands.len()), operands };
        Some(Indexed { memref, subscripts, moved, permutation }).filter(|_| memref.ty().is_memref())
    }

    /// How many elements it covers along each dimension of the memref, [`DYNAMIC`] along a scalable one. `None` where
    /// the vector has more dimensions than the memref.
    pub fn lengths(self) -> Option<Vec<i64>> {
        let (rank, element) = (self.memref.ty().rank(), self.memref.ty().element_or_self());
        let mut lengths = vec![1; rank];
        if self.moved == element {
            return Some(lengths);
        }
        let count = self.moved.rank().checked_sub(if element.is_vector() { element.rank() } else { 0 })?;
        let map = self.permutation.or_else(|| (count <= rank).then(|| AffineMap::minor_identity(rank, count)))?;
        for (position, (result, &length)) in map.results.iter().zip(self.moved.dims()).enumerate() {
            if let Some(dim) = result.as_dim() {
                let is_scalable = self.moved.scalable_dims().get(position) == Some(&true);
                *lengths.get_mut(dim)? = if is_scalable { DYNAMIC } else { length };
            }
        }
        Some(lengths)
    }
}
