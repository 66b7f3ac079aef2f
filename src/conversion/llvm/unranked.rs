//! The struct that an unranked memref becomes: its rank, and a pointer to a ranked descriptor in memory.

use super::{Index, Lowering};
use crate::conversion::llvm::{BuildCalls, BuildLlvm, CallRuntime};
use crate::dialects::llvm::types;
use crate::ir::{OpId, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::llvm;

#[derive(Clone, Copy)]
pub struct Unranked(pub ValueId);

/// The address of a ranked descriptor, whose two pointers have the type `pointer`.
#[derive(Clone, Copy)]
pub struct Stored {
    pub address: ValueId,
    pub pointer: Type,
}

impl Unranked {
    pub fn rank(self, rewriter: &mut Rewriter) -> ValueId {
        rewriter.llvm_extract(self.0, &[0])
    }

    pub fn address(self, rewriter: &mut Rewriter) -> ValueId {
        rewriter.llvm_extract(self.0, &[1])
    }

    pub fn stored(self, rewriter: &mut Rewriter, cx: &Lowering, memref: Type) -> Option<Stored> {
        Some(Stored { pointer: cx.pointer_type(memref)?, address: self.address(rewriter) })
    }

    /// The bytes that the ranked descriptor takes: two pointers, and an offset, sizes and strides.
    pub fn bytes(self, rewriter: &mut Rewriter, cx: &Lowering, memref: Type) -> Option<ValueId> {
        let sizes = [1, 2, cx.index.storage_width().div_ceil(8).into(), cx.pointer_bytes(cx.address_space(memref)?)];
        let [one, two, index_bytes, pointer_bytes] = sizes.map(|size| rewriter.llvm_index(cx.index, size));
        let pointers = rewriter.apply(llvm::MUL, &[two, pointer_bytes]);
        let rank = self.rank(rewriter);
        let extents = rewriter.apply(llvm::MUL, &[two, rank]);
        let indices = rewriter.apply(llvm::ADD, &[extents, one]);
        let indices = rewriter.apply(llvm::MUL, &[indices, index_bytes]);
        Some(rewriter.apply(llvm::ADD, &[pointers, indices]))
    }

    /// A new value whose ranked descriptor is on the stack and not yet filled in, that descriptor, and its size.
    pub fn on_stack(
        rewriter: &mut Rewriter,
        cx: &Lowering,
        memref: Type,
        rank: ValueId,
    ) -> Option<(Self, Stored, ValueId)> {
        let ranked = Unranked(rewriter.llvm_aggregate(cx.convert(memref)?, &[rank]));
        let bytes = ranked.bytes(rewriter, cx, memref)?;
        let stored = Stored { address: rewriter.llvm_alloca(Type::I8, bytes), pointer: cx.pointer_type(memref)? };
        Some((Unranked(rewriter.llvm_insert(ranked.0, stored.address, &[1])), stored, bytes))
    }

    /// A descriptor outlives its function's frame on the heap: the callee copies it there, the caller back and frees it.
    pub fn copied(
        self,
        rewriter: &mut Rewriter,
        cx: &Lowering,
        user: OpId,
        memref: Type,
        to_heap: bool,
    ) -> Option<ValueId> {
        let function = match to_heap {
            true => rewriter.runtime_function(user, "malloc", types::ptr(0), &[cx.index])?,
            false => rewriter.runtime_function(user, "free", types::void(), &[types::ptr(0)])?,
        };
        let bytes = self.bytes(rewriter, cx, memref)?;
        let copy =
            if to_heap { rewriter.llvm_call(function, &[bytes])? } else { rewriter.llvm_alloca(Type::I8, bytes) };
        let source = self.address(rewriter);
        rewriter.llvm_memcpy(copy, source, bytes);
        if !to_heap {
            rewriter.llvm_call(function, &[source]);
        }
        let empty = rewriter.llvm_poison(cx.convert(memref)?);
        let rank = self.rank(rewriter);
        let ranked = rewriter.llvm_insert(empty, rank, &[0]);
        Some(rewriter.llvm_insert(ranked, copy, &[1]))
    }
}

impl Stored {
    pub const ALLOCATED: i64 = 0;
    pub const ALIGNED: i64 = 1;
    pub const OFFSET: i64 = 2;

    /// The address of one of the first three fields.
    pub fn field(self, rewriter: &mut Rewriter, field: i64) -> ValueId {
        if field == 0 { self.address } else { rewriter.llvm_gep(self.address, self.pointer, &[Index::Constant(field)]) }
    }

    pub fn load(self, rewriter: &mut Rewriter, cx: &Lowering, field: i64) -> ValueId {
        let address = self.field(rewriter, field);
        rewriter.llvm_load(if field == Stored::OFFSET { cx.index } else { self.pointer }, address)
    }

    /// Fills in the leading fields.
    pub fn store(self, rewriter: &mut Rewriter, values: &[ValueId]) {
        for (&value, field) in values.iter().zip(0..) {
            let address = self.field(rewriter, field);
            rewriter.llvm_store(value, address);
        }
    }
}

impl Lowering {
    /// As the `llvm.data_layout` among the options says; 8 where it does not.
    pub fn pointer_bytes(&self, space: u32) -> i64 {
        let bits_in = |space: u32| {
            let entries =
                self.options.llvm_layout.rsplit('-').filter_map(|entry| entry.strip_prefix('p')?.split_once(':'));
            let mut sizes = entries.filter(|(own, _)| own.parse().unwrap_or(0) == space);
            sizes.find_map(|(_, sizes)| sizes.split(':').next()?.parse::<u32>().ok())
        };
        bits_in(space).or_else(|| bits_in(0)).unwrap_or(64).div_ceil(8).into()
    }
}
