//! Remembers the signatures of ops that satisfied their definitions. Most ops repeat an earlier one's.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::ir::{Attr, Op, OpKind, Type};

const MOST_TYPES: usize = 8;
const MOST_ATTRS: usize = 4;
const SLOTS: usize = 2048;

/// All that counts and constraints look at.
#[derive(Clone, Copy, PartialEq)]
pub struct Signature {
    kind: OpKind,
    /// Of operands, regions and successors.
    counts: [u8; 3],
    /// A bit for each slot that is set.
    slots: u64,
    types: [Option<Type>; MOST_TYPES],
    attrs: [Option<Attr>; MOST_ATTRS],
    place: usize,
}

thread_local! {
    static VALID: RefCell<Vec<Option<Signature>>> = const { RefCell::new(Vec::new()) };
}

impl Signature {
    /// `None` for an op that is too large for one, or in an input that is too small for this to pay.
    #[inline]
    pub fn of(op: Op) -> Option<Signature> {
        let (operands, results, properties) = (op.operands(), op.results(), op.properties());
        if op.ir.op_bound() < SLOTS || operands.len() + results.len() > MOST_TYPES || properties.len() > 64 {
            return None;
        }
        let counts =
            [operands.len() as u8, op.region_ids().len().try_into().ok()?, op.successor_ids().len().try_into().ok()?];
        let (types, attrs) = ([None; MOST_TYPES], [None; MOST_ATTRS]);
        let mut signature = Signature { kind: op.kind(), counts, slots: 0, types, attrs, place: 0 };
        let mut hasher = FxHasher::with_seed(op.kind().0 as usize);
        for (entry, ty) in signature.types.iter_mut().zip(operands.types().chain(results.types())) {
            ty.hash(&mut hasher);
            *entry = Some(ty);
        }
        for (slot, attr) in properties.iter().enumerate().filter(|(_, attr)| attr.is_some()) {
            attr.hash(&mut hasher);
            *signature.attrs.get_mut(signature.slots.count_ones() as usize)? = *attr;
            signature.slots |= 1 << slot;
        }
        signature.place = hasher.finish() as usize % SLOTS;
        Some(signature)
    }

    #[inline]
    pub fn is_known_valid(&self) -> bool {
        VALID.with_borrow(|valid| valid.get(self.place).is_some_and(|known| known.as_ref() == Some(self)))
    }

    pub fn remember(self) {
        VALID.with_borrow_mut(|valid| {
            valid.resize(SLOTS, None);
            valid[self.place] = Some(self);
        });
    }
}
