//! Printing a file in one pass, and its parts on several threads.
//!
//! The text of a value that holds an alias, a distinct attribute or a resource depends on the whole file. A draft
//! leaves a hole for each such value, and fills the holes at the end. Every other value's text is made once and reused.

use std::mem::{replace, take};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Printer;
use crate::ir::{Attr, Type};

/// A value, and the way in which it is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Piece {
    Type(Type),
    StrippedType(Type),
    Attr(Attr),
    AttrWithoutType(Attr),
    StrippedAttr(Attr),
    Location(Attr),
    LocationWithoutAlias(Attr),
}

#[derive(Default)]
pub(super) struct Draft {
    /// `None` for a piece that needs a hole.
    texts: FxHashMap<Piece, Option<Range<usize>>>,
    /// What those ranges refer to.
    known: Vec<u8>,
    holes: Vec<(usize, Piece)>,
    /// The pieces that need holes, in the order that numbers the aliases. That is not quite the order of the text.
    visits: Vec<Piece>,
    muted: bool,
    /// What comes before the text that is being written.
    earlier: Vec<DraftPart>,
}

/// The finished part of a draft.
pub struct DraftPart {
    text: Vec<u8>,
    holes: Vec<(usize, Piece)>,
    visits: Vec<Piece>,
}

impl Printer {
    pub fn start_draft(&mut self) {
        self.draft = Some(Box::default());
    }

    pub fn is_drafting(&self) -> bool {
        self.draft.is_some()
    }

    fn piece(&mut self, piece: Piece) {
        match piece {
            Piece::Type(ty) => self.ty(ty),
            Piece::StrippedType(ty) => self.stripped_type(ty),
            Piece::Attr(attr) => self.attr(attr),
            Piece::AttrWithoutType(attr) => self.attr_without_type(attr),
            Piece::StrippedAttr(attr) => self.stripped_attr(attr),
            Piece::Location(location) => self.location(location),
            Piece::LocationWithoutAlias(location) => self.location_without_alias(location),
        }
    }

    /// Appends the piece's text, unless it needs a hole.
    #[inline(always)]
    fn write_known(&mut self, draft: &mut Draft, piece: Piece) -> bool {
        match draft.texts.get(&piece).cloned() {
            Some(Some(range)) => self.text_within(&draft.known, range),
            Some(None) => return false,
            None => return self.write_first(draft, piece),
        }
        true
    }

    #[cold]
    fn write_first(&mut self, draft: &mut Draft, piece: Piece) -> bool {
        /// A longer text is seldom repeated, and would be held twice.
        const LONGEST_KEPT: usize = 1024;
        let start = self.out.len();
        self.watch_for_aliases();
        self.piece(piece);
        let is_final = !self.wants_aliases();
        if !is_final {
            self.out.truncate(start);
        }
        if self.out.len() - start <= LONGEST_KEPT {
            let first = draft.known.len();
            draft.known.extend_from_slice(&self.out[start..]);
            draft.texts.insert(piece, is_final.then_some(first..draft.known.len()));
        }
        is_final
    }

    /// Whether the draft has taken care of the piece. It is set aside meanwhile, so parts of a piece print as usual.
    #[inline]
    pub(super) fn drafts(&mut self, piece: Piece) -> bool {
        let Some(mut draft) = self.draft.take() else { return false };
        if !self.write_known(&mut draft, piece) {
            draft.holes.push((self.out.len(), piece));
            draft.visits.extend((!draft.muted).then_some(piece));
        }
        self.draft = Some(draft);
        true
    }

    /// Gives a piece its turn in the numbering of aliases, without writing it.
    pub fn visit(&mut self, piece: Piece) {
        let Some(mut draft) = self.draft.take() else { return };
        let start = self.out.len();
        let needs_hole = !self.write_known(&mut draft, piece);
        draft.visits.extend(needs_hole.then_some(piece));
        self.out.truncate(start);
        self.draft = Some(draft);
    }

    /// While muted, what is written does not count in the numbering of aliases.
    pub fn mute(&mut self, muted: bool) {
        self.draft.iter_mut().for_each(|draft| draft.muted = muted);
    }

    fn close_part(&mut self) {
        if let Some(draft) = &mut self.draft {
            draft.earlier.push(DraftPart {
                text: take(&mut self.out),
                holes: take(&mut draft.holes),
                visits: take(&mut draft.visits),
            });
        }
    }

    /// What has been drafted so far.
    pub fn take_parts(&mut self) -> Vec<DraftPart> {
        self.close_part();
        self.draft.as_mut().map(|draft| take(&mut draft.earlier)).unwrap_or_default()
    }

    pub fn append_parts(&mut self, parts: impl IntoIterator<Item = DraftPart>) {
        self.close_part();
        if let Some(draft) = &mut self.draft {
            draft.earlier.extend(parts);
        }
    }

    /// The definitions of aliases, and then the text with its holes filled. Joining the parts would hold them twice.
    pub fn finish_draft(&mut self) -> Vec<Vec<u8>> {
        let parts = self.take_parts();
        self.draft = None;
        self.start_collecting();
        parts.iter().flat_map(|part| &part.visits).for_each(|&piece| self.piece(piece));
        self.finish_collecting();
        self.alias_definitions(false);
        let (mut texts, mut filled) = (vec![take(&mut self.out)], FxHashMap::default());
        // Each part is filled into the memory of the one before, since new pages cost more than the copy.
        let mut spare = Vec::new();
        for DraftPart { text, holes, .. } in parts {
            if holes.is_empty() {
                texts.push(text);
                continue;
            }
            let (mut whole, mut copied) = (take(&mut spare), 0);
            whole.clear();
            for (offset, piece) in holes {
                whole.extend_from_slice(&text[replace(&mut copied, offset)..offset]);
                let filling: &mut Vec<u8> = filled.entry(piece).or_insert_with(|| {
                    self.piece(piece);
                    take(&mut self.out)
                });
                whole.extend_from_slice(filling);
            }
            whole.extend_from_slice(&text[copied..]);
            texts.push(whole);
            spare = text;
        }
        texts
    }
}
