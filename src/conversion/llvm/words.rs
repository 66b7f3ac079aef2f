//! Changing the width or the type of a value's bits, and moving them as 32-bit words.

use easy_ext::ext;

use crate::conversion::llvm::BuildLlvm;
use crate::ir::{Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::llvm;

/// Splitting more than this would exhaust memory.
const MOST_BITS: u32 = 1 << 20;

/// Of an integer, a float or a fixed vector of them.
fn bits_of(ty: Type) -> Option<u32> {
    let count = u32::try_from(ty.element_count().unwrap_or(1)).ok().filter(|_| !ty.is_scalable())?;
    ty.element_or_self().width()?.checked_mul(count).filter(|bits| (1..=MOST_BITS).contains(bits))
}

#[ext(SplitWords)]
pub impl Rewriter<'_> {
    /// A bitcast, unless the value has the type already.
    fn llvm_reinterpret(&mut self, value: ValueId, ty: Type) -> ValueId {
        if self.ty(value) == ty { value } else { self.apply_as(llvm::BITCAST, &[value], ty) }
    }

    /// An integer, truncated or extended with zeros if it has another width.
    fn llvm_resize(&mut self, value: ValueId, ty: Type) -> ValueId {
        match self.ty(value).width().cmp(&ty.width()) {
            std::cmp::Ordering::Less => self.apply_as(llvm::ZEXT, &[value], ty),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.apply_as(llvm::TRUNC, &[value], ty),
        }
    }

    /// The `i32`s that hold a scalar or vector, lowest first. The last is filled up with zeros.
    fn llvm_split_words(&mut self, mut value: ValueId) -> Option<Vec<ValueId>> {
        let bits = bits_of(self.ty(value))?;
        if !bits.is_multiple_of(32) {
            value = self.llvm_reinterpret(value, Type::int(bits));
            value = self.llvm_resize(value, Type::int(bits.next_multiple_of(32)));
        }
        if bits <= 32 {
            return Some(vec![self.llvm_reinterpret(value, Type::I32)]);
        }
        let count = i64::from(bits.div_ceil(32));
        let vector = self.apply_as(llvm::BITCAST, &[value], Type::vector(&[count], Type::I32));
        let extract = |index| {
            let index = self.llvm_int(Type::I32, index);
            self.apply(llvm::EXTRACTELEMENT, &[vector, index])
        };
        Some((0..count).map(extract).collect())
    }

    /// The inverse of [`Rewriter::llvm_split_words`].
    fn llvm_join_words(&mut self, words: &[ValueId], ty: Type) -> Option<ValueId> {
        let bits = bits_of(ty)?;
        let mut value = match *words {
            [only] => only,
            _ => {
                let empty = self.llvm_poison(Type::vector(&[words.len() as i64], Type::I32));
                words.iter().zip(0..).fold(empty, |vector, (&word, index)| {
                    let index = self.llvm_int(Type::I32, index);
                    self.apply(llvm::INSERTELEMENT, &[vector, word, index])
                })
            }
        };
        if !bits.is_multiple_of(32) {
            value = self.llvm_reinterpret(value, Type::int(bits.next_multiple_of(32)));
            value = self.llvm_resize(value, Type::int(bits));
        }
        Some(self.llvm_reinterpret(value, ty))
    }
}
