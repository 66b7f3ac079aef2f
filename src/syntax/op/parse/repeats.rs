//! Reading an op that repeats an earlier one in all but the names of its operands, as most ops do.
//!
//! The key is the rest of the op's line without those names, and the token after it, which is as far as a parser looks.
//! An op is remembered only if it ended with its line and took each name on it as one operand.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{OpParser, OperandRef};
use crate::ir::{OpId, OpState, Result, Span, Type};
use crate::spec::OpDef;
use crate::spec::prelude::*;
use crate::syntax::{Token, lexer};

/// In a shorter input, remembering costs more than it saves.
const FEWEST_BYTES: usize = 16 << 10;
const LONGEST_LINE: usize = 512;
/// Bounds the memory.
const MOST_REMEMBERED: usize = 16 << 10;

/// For each: which name on the line it is, its result number and its type.
type Operands = SmallVec<[(u32, u32, Type); 3]>;

struct Model {
    /// Complete, but for the location and the operands.
    state: OpState,
    operands: Operands,
}

#[derive(Default)]
pub(super) struct Repeats {
    /// Each model's key in `keys`, and its position. Small entries and keys in the order of the text stay in the cache.
    positions: HashTable<(Range<u32>, u32)>,
    keys: Vec<u8>,
    models: Vec<Model>,
    /// The key and the names of the line that was scanned last.
    key: Vec<u8>,
    names: Vec<Span>,
    /// What has been resolved since then, while an op is being watched.
    pub resolved: Option<SmallVec<[OperandRef; 8]>>,
}

/// Where an op would end, and the token after it.
struct LineEnd(usize, (Token, Span));

fn part<'a>(keys: &'a [u8], range: &Range<u32>) -> &'a [u8] {
    &keys[range.start as usize..range.end as usize]
}

impl Repeats {
    fn scan(&mut self, text: &[u8], start: usize, def: &OpDef, named_results: usize) -> Option<LineEnd> {
        let window = &text[start..text.len().min(start + LONGEST_LINE)];
        let mut line = window[..memchr::memchr(b'\n', window)?].trim_ascii_end();
        if line.ends_with(b")")
            && let Some(location) = memchr::memmem::find(line, b" loc(")
        {
            line = &line[..location];
        }
        let end = start + line.len();
        self.key.clear();
        self.names.clear();
        self.key.extend_from_slice(&(u64::from(def.kind.0) << 32 | u64::from(named_results as u32)).to_le_bytes());
        let mut at = start;
        for sigil in memchr::memchr_iter(b'%', line).map(|offset| start + offset) {
            // A `%` in a string is taken for a name too. It is not resolved, so such a line is not remembered.
            let (Token::Percent, name) = lexer::token_at(text, sigil) else { return None };
            self.key.extend_from_slice(&text[at..=sigil]);
            self.names.push(name);
            at = name.end as usize;
        }
        self.key.extend_from_slice(&text[at..end]);
        let (token, span) = lexer::token_at(text, end);
        self.key.push(b'\n');
        match token {
            Token::Word => self.key.extend_from_slice(&text[span.range()]),
            Token::Percent | Token::Caret | Token::String | Token::RBrace => self.key.push(text[span.start as usize]),
            _ => return None,
        }
        Some(LineEnd(end, (token, span)))
    }

    /// Of the model for the line that was scanned last.
    fn position(&self) -> Option<usize> {
        let hash = FxBuildHasher.hash_one(&self.key[..]);
        self.positions.find(hash, |(key, _)| part(&self.keys, key) == self.key).map(|&(_, position)| position as usize)
    }

    fn remember(&mut self, state: OpState, operands: Operands) {
        if self.models.len() == MOST_REMEMBERED {
            self.models.clear();
            self.positions.clear();
            self.keys.clear();
        }
        let start = self.keys.len() as u32;
        self.keys.extend_from_slice(&self.key);
        let entry = (start..self.keys.len() as u32, self.models.len() as u32);
        let hash = |(key, _): &(Range<u32>, u32)| FxBuildHasher.hash_one(part(&self.keys, key));
        self.positions.insert_unique(hash(&entry), entry, hash);
        self.models.push(Model { state, operands });
    }
}

impl OpParser<'_> {
    /// The op whose name is the current token: a copy of an earlier one, or else what `parse` makes of the text.
    #[inline]
    pub(super) fn repeated_or(
        &mut self,
        def: &OpDef,
        named_results: usize,
        parse: impl FnOnce(&mut Self) -> Result<OpId>,
    ) -> Result<OpId> {
        let (text, name) = (self.parser.text, self.span());
        let may_repeat = def.regions.is_empty() && def.successors.is_empty() && self.recovery.is_none();
        let is_worthwhile = may_repeat && text.len() - self.file_start >= FEWEST_BYTES;
        // The name's last byte tells the generic form from the custom one.
        let line = is_worthwhile.then(|| self.repeats.scan(text, name.end as usize - 1, def, named_results)).flatten();
        let Some(LineEnd(end, next)) = line else { return parse(self) };
        if let Some(position) = self.repeats.position() {
            self.parser.resume_with(end, next);
            return self.copy_of(position, name);
        }
        self.repeats.resolved = Some(SmallVec::new());
        let op = parse(self);
        if let (&Ok(op), Some(resolved)) = (&op, self.repeats.resolved.take())
            && self.previous_end() == end
        {
            self.remember(op, &resolved);
        }
        op
    }

    fn copy_of(&mut self, position: usize, name: Span) -> Result<OpId> {
        self.repeats.models[position].state.operands.clear();
        for index in 0..self.repeats.models[position].operands.len() {
            let (place, number, ty) = self.repeats.models[position].operands[index];
            let value = self.resolve(OperandRef { span: self.repeats.names[place as usize], number }, ty)?;
            self.repeats.models[position].state.operands.push(value);
        }
        let model = &mut self.repeats.models[position];
        model.state.loc = name.into();
        Ok(self.ir.create_verbatim(&model.state))
    }

    fn remember(&mut self, id: OpId, resolved: &[OperandRef]) {
        let (op, names) = (self.ir.op(id), &self.repeats.names);
        // Operands of affine expressions are merged where their names are the same.
        let is_plain = op.region_ids().is_empty() && op.successor_ids().is_empty() && op.dialect() != "affine";
        let is_in_order =
            resolved.iter().map(|&operand| self.value_named(operand)).eq(op.operands().map(|it| Some(it.id)));
        let takes_each_once = resolved.len() == names.len()
            && names.iter().all(|&name| resolved.iter().any(|operand| operand.span == name));
        if is_plain && is_in_order && takes_each_once {
            let place = |operand: &OperandRef| names.iter().take_while(|&&name| name != operand.span).count() as u32;
            let operands = resolved.iter().zip(op.operands().types()).map(|(it, ty)| (place(it), it.number, ty));
            let operands = operands.collect();
            self.repeats.remember(self.ir.state_of(id), operands);
        }
    }
}
