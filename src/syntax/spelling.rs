//! A piece of the input as the key of a table.

use std::hash::{Hash, Hasher};
use std::ops::Range;

const HEAD: usize = size_of::<u128>();

/// Most are short, and are compared without a call or a look at the distant text where they first stood. None may end
/// in a zero byte, and no token does.
#[derive(Clone, Copy)]
pub struct Spelling<'s> {
    /// The first bytes, filled up with zeros.
    head: [u64; 2],
    rest: &'s [u8],
}

impl<'s> Spelling<'s> {
    pub fn new(text: &'s [u8]) -> Spelling<'s> {
        let ((first, rest), mut head) = (text.split_at(text.len().min(HEAD)), [0; HEAD]);
        head[..first.len()].copy_from_slice(first);
        Spelling::of_parts(u128::from_le_bytes(head), rest)
    }

    /// The same for a part of a text. Reading past its end spares a branch on its length.
    #[inline]
    pub fn within(text: &'s [u8], range: Range<usize>) -> Spelling<'s> {
        let own = &text[range.clone()];
        let Some(&head) = text[range.start..].first_chunk() else { return Spelling::new(own) };
        let length = own.len().clamp(1, HEAD);
        Spelling::of_parts(u128::from_le_bytes(head) & u128::MAX >> (8 * (HEAD - length)), &own[own.len().min(HEAD)..])
    }

    fn of_parts(head: u128, rest: &'s [u8]) -> Spelling<'s> {
        Spelling { head: [head as u64, (head >> 64) as u64], rest }
    }
}

impl PartialEq for Spelling<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.head == other.head
            && self.rest.len() == other.rest.len()
            && (self.rest.is_empty() || self.rest == other.rest)
    }
}

impl Eq for Spelling<'_> {}

impl Hash for Spelling<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.head.iter().for_each(|&word| state.write_u64(word));
        if !self.rest.is_empty() {
            state.write(self.rest);
        }
    }
}
