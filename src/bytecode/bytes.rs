//! The format's primitives. A varint has one trailing zero bit in its first byte for each byte that follows.

use easy_ext::ext;

use super::format::{PADDING, section};
use crate::ir::{Diagnostic, Loc, Result};

/// An error that the reader places in its file once it has given up.
#[cold]
pub fn fault(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Loc::Unknown, message)
}

#[cold]
fn ends_early(wanted: u64, left: usize) -> Diagnostic {
    fault(match wanted {
        1 => "attempting to parse a byte at the end of the bytecode".into(),
        _ => format!("attempting to parse {wanted} bytes when only {left} remain"),
    })
}

#[cold]
pub fn bad_index(what: &str, index: u64) -> Diagnostic {
    fault(format!("invalid {what} index: {index}"))
}

#[inline]
pub fn look_up<'t, T>(table: &'t [T], index: u64, what: &str) -> Result<&'t T> {
    table.get(index as usize).ok_or_else(|| bad_index(what, index))
}

/// What is left to read of a file or a part of it.
#[derive(Clone, Copy, Default)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        self.0.split_off_first().copied().ok_or_else(|| ends_early(1, 0))
    }

    pub fn bool(&mut self) -> Result<bool> {
        Ok(self.byte()? != 0)
    }

    #[inline]
    pub fn take(&mut self, count: u64) -> Result<&'a [u8]> {
        let left = self.0.len();
        self.0.split_off(..count as usize).ok_or_else(|| ends_early(count, left))
    }

    #[inline(always)]
    pub fn varint(&mut self) -> Result<u64> {
        match self.0.first_chunk::<8>() {
            Some(&word) if word[0] != 0 => {
                let size = word[0].trailing_zeros() + 1;
                self.0 = &self.0[size as usize..];
                Ok(u64::from_le_bytes(word) << (64 - 8 * size) >> (64 - 7 * size))
            }
            // An attribute or a type is mostly a few numbers of one byte.
            _ if self.0.first().is_some_and(|first| first & 1 == 1) => Ok((self.byte()? >> 1).into()),
            _ => self.varint_by_bytes(),
        }
    }

    #[cold]
    fn varint_by_bytes(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let extra = first.trailing_zeros();
        let high = self.take(extra.into())?.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte));
        Ok(if first == 0 { high } else { (high << 8 | u64::from(first)) >> (extra + 1) })
    }

    pub fn signed(&mut self) -> Result<i64> {
        self.varint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    /// A number with a flag in its lowest bit.
    #[inline]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.varint().map(|both| (both >> 1, both & 1 == 1))
    }

    /// Checks a number of items that take at least a byte each, so that room can be made for them.
    #[inline]
    pub fn holds(self, count: u64) -> Result<usize> {
        if count <= self.0.len() as u64 { Ok(count as usize) } else { Err(ends_early(count, self.0.len())) }
    }

    /// Reads a number that [`Cursor::holds`].
    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        self.varint().and_then(|count| self.holds(count))
    }

    /// A count, and so many items.
    pub fn list<T, List: FromIterator<T>>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<List> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// A size, and so many bytes.
    pub fn blob(&mut self) -> Result<&'a [u8]> {
        self.varint().and_then(|size| self.take(size))
    }

    pub fn terminated_string(&mut self) -> Result<&'a [u8]> {
        let end = memchr::memchr(0, self.0);
        let end = end.ok_or_else(|| fault("malformed null-terminated string, no null character found"))?;
        Ok(&self.take(end as u64 + 1)?[..end])
    }

    /// Skips padding. The cursor must be in `file`.
    pub fn align(&mut self, alignment: u64, file: &[u8]) -> Result {
        if !alignment.is_power_of_two() {
            return Err(fault("expected alignment to be a power-of-two"));
        }
        let offset = (self.0.as_ptr().addr() - file.as_ptr().addr()) as u64;
        match self.take(offset.wrapping_neg() % alignment)?.iter().find(|&&byte| byte != PADDING) {
            Some(other) => Err(fault(format!("expected alignment byte (0xCB), but got: '0x{other:X}'"))),
            None => Ok(()),
        }
    }

    /// A section's id and contents.
    pub fn section(&mut self, file: &[u8]) -> Result<(u8, Cursor<'a>)> {
        let (marked, size) = (self.byte()?, self.varint()?);
        let id = marked & !section::ALIGNED;
        if usize::from(id) >= section::NAMES.len() {
            return Err(fault(format!("invalid section ID: {id}")));
        } else if marked != id {
            self.varint().and_then(|alignment| self.align(alignment, file))?;
        }
        Ok((id, Cursor(self.take(size)?)))
    }

    /// Refuses bytes that are left over.
    pub fn finish(self, what: &str) -> Result {
        if self.is_empty() { Ok(()) } else { Err(fault(format!("unexpected trailing bytes after {what}"))) }
    }
}

/// A varint may be longer than it need be. This is the size of one that is filled in later.
const RESERVED_BYTES: usize = 5;

#[ext(Emit)]
pub impl Vec<u8> {
    #[inline]
    fn varint(&mut self, value: u64) {
        let size = (value | 1).ilog2() as usize / 7 + 1;
        if size > 8 {
            self.push(0);
            return self.extend(value.to_le_bytes());
        }
        // A copy of a fixed size needs no call.
        let end = self.len() + size;
        self.extend_from_slice(&((value << 1 | 1) << (size - 1)).to_le_bytes());
        self.truncate(end);
    }

    #[inline]
    fn count(&mut self, count: usize) {
        self.varint(count as u64);
    }

    fn signed(&mut self, value: i64) {
        self.varint((value << 1 ^ value >> 63) as u64);
    }

    #[inline]
    fn flagged(&mut self, value: u64, flag: bool) {
        self.varint(value << 1 | u64::from(flag));
    }

    fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.extend_from_slice(bytes);
    }

    fn align(&mut self, alignment: usize) {
        self.resize(self.len().next_multiple_of(alignment), PADDING);
    }

    fn section(&mut self, id: u8, parts: &[&[u8]]) {
        self.push(id);
        self.count(parts.iter().map(|part| part.len()).sum());
        parts.iter().for_each(|part| self.extend_from_slice(part));
    }

    /// Starts a section whose size is not known yet, and gives what [`Emit::close_section`] takes.
    fn open_section(&mut self, id: u8) -> usize {
        self.push(id);
        self.extend([0; RESERVED_BYTES]);
        self.len()
    }

    fn close_section(&mut self, start: usize) {
        let size = (((self.len() - start) as u64) << 1 | 1) << (RESERVED_BYTES - 1);
        self[start - RESERVED_BYTES..start].copy_from_slice(&size.to_le_bytes()[..RESERVED_BYTES]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varints_of_every_size_read_back_with_and_without_bytes_after_them() {
        for value in (0..64).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit]).chain([u64::MAX]) {
            for after in [0, 8] {
                let mut bytes = Vec::new();
                bytes.varint(value);
                bytes.signed(value as i64);
                bytes.resize(bytes.len() + after, 0xFF);
                let mut cursor = Cursor(&bytes);
                assert_eq!((cursor.varint().ok(), cursor.signed().ok()), (Some(value), Some(value as i64)));
                assert_eq!(cursor.0.len(), after);
            }
        }
    }
}
