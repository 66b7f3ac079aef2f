//! The names of values and blocks. Either may be used above its definition.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::OpParser;
use crate::ir::{BlockId, Diagnostic, Result, Span, Type, ValueId};
use crate::syntax::spelling::Spelling;

/// `%name` or `%name#number`, before its type is known.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct OperandRef {
    /// Of the name alone.
    pub span: Span,
    pub number: u32,
}

#[derive(Clone, Copy)]
struct Named<T> {
    id: T,
    span: Span,
    defined: bool,
}

pub(super) const UNDECLARED_VALUE: &str = "use of undeclared SSA value name";

pub(super) type ValueKey<'s> = (Spelling<'s>, u32);

type Blocks<'s> = FxHashMap<&'s [u8], Named<BlockId>>;

pub(super) struct Scopes<'s> {
    values: FxHashMap<ValueKey<'s>, Named<ValueId>>,
    /// The values defined in the open regions, oldest first.
    definitions: Vec<ValueKey<'s>>,
    /// For each open region: where its definitions start, and its blocks.
    regions: Vec<(usize, Blocks<'s>)>,
}

/// One error for each name that is still undefined, in the order of the text.
fn expect_defined<'a, T: 'a>(names: impl Iterator<Item = &'a Named<T>>, message: &str) -> Result {
    let mut spans: Vec<Span> = names.filter(|name| !name.defined).map(|name| name.span).collect();
    spans.sort_by_key(|span| span.start);
    spans.into_iter().map(|span| Diagnostic::error(span, message)).reduce(Diagnostic::then).map_or(Ok(()), Err)
}

impl<'s> Scopes<'s> {
    pub fn new() -> Self {
        Scopes { values: FxHashMap::default(), definitions: Vec::new(), regions: vec![Default::default()] }
    }

    pub fn has_no_values(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether no value or block has been named.
    pub fn is_empty(&self) -> bool {
        self.has_no_values() && self.regions.iter().all(|(_, blocks)| blocks.is_empty())
    }

    pub fn enter_region(&mut self) {
        self.regions.push((self.definitions.len(), FxHashMap::default()));
    }

    pub fn leave_region(&mut self) -> Result {
        let (first, blocks) = self.regions.pop().unwrap_or_default();
        let ending = self.definitions.drain(first..);
        // At the end of a function all names go, and clearing costs in proportion to the capacity.
        if ending.len() == self.values.len() && first == 0 && ending.len() * 64 >= self.values.capacity() {
            self.values.clear();
        } else {
            ending.for_each(|key| _ = self.values.remove(&key));
        }
        if blocks.is_empty() {
            return Ok(());
        }
        expect_defined(blocks.values(), "reference to an undefined block")
    }

    pub fn expect_all_values_defined(&self) -> Result {
        expect_defined(self.values.values(), UNDECLARED_VALUE)
    }

    pub fn defines(&self, name: &'s [u8]) -> bool {
        self.values.get(&(Spelling::new(name), 0)).is_some_and(|first| first.defined)
    }

    /// Forgets a name that has been used but not defined.
    pub fn take_placeholder(&mut self, key: ValueKey<'s>) -> Option<ValueId> {
        self.values.get(&key).filter(|known| !known.defined)?;
        self.values.remove(&key).map(|known| known.id)
    }

    pub fn undefine_block(&mut self, name: &[u8]) {
        if let Some(block) = self.regions.last_mut().and_then(|(_, blocks)| blocks.get_mut(name)) {
            block.defined = false;
        }
    }
}

impl<'s> OpParser<'s> {
    fn key(&self, reference: OperandRef) -> ValueKey<'s> {
        (self.spelling_of(reference.span), reference.number)
    }

    pub(super) fn text_of(&self, span: Span) -> std::borrow::Cow<'s, str> {
        String::from_utf8_lossy(&self.parser.text[span.range()])
    }

    /// Where the name was defined or first used, if it was.
    pub(super) fn first_mention(&self, reference: OperandRef) -> Option<Span> {
        self.scopes.values.get(&self.key(reference)).map(|known| known.span)
    }

    /// The value of a name, which must have this type.
    pub fn resolve(&mut self, reference: OperandRef, ty: Type) -> Result<ValueId> {
        match self.scopes.values.get(&self.key(reference)) {
            Some(known) if self.ir.type_of(known.id) == ty => Ok(known.id),
            _ => self.resolve_other(reference, ty),
        }
    }

    /// For a name of another type, or one that is not defined yet.
    #[cold]
    fn resolve_other(&mut self, reference: OperandRef, ty: Type) -> Result<ValueId> {
        let (key, span, written) = (self.key(reference), reference.span, &self.parser.text[reference.span.range()]);
        if let Some(&known) = self.scopes.values.get(&key) {
            let (name, prior) = (self.text_of(span), self.ir.type_of(known.id));
            let message = format!("use of value '{name}' expects different type than prior uses: '{ty}' vs '{prior}'");
            let error = self.plain_error(span, message).with_note(known.span, "prior use here");
            return self.misused(known.id, span, ty, error);
        }
        if self.is_doubted(written) {
            return Ok(self.unknown_value(span, ty));
        }
        if self.scopes.defines(written) {
            return Err(self.plain_error(span, "reference to invalid result number"));
        }
        self.note_forward_use(span, key);
        let id = self.ir.new_placeholder(ty);
        self.scopes.values.insert(key, Named { id, span, defined: false });
        Ok(id)
    }

    pub(super) fn define(&mut self, reference: OperandRef, id: ValueId) -> Result {
        let (key, span) = (self.key(reference), reference.span);
        self.scopes.definitions.push(key);
        self.note_value(span, Some(id));
        let earlier = self.scopes.values.insert(key, Named { id, span, defined: true });
        earlier.map_or(Ok(()), |earlier| self.define_again(reference, id, earlier))
    }

    #[cold]
    fn define_again(&mut self, reference: OperandRef, id: ValueId, earlier: Named<ValueId>) -> Result {
        let (key, span) = (self.key(reference), reference.span);
        let (name, ty, prior) = (self.text_of(span), self.ir.type_of(id), self.ir.type_of(earlier.id));
        if earlier.defined {
            let error = self.plain_error(span, format!("redefinition of SSA value '{name}'"));
            self.tolerate(error.with_note(earlier.span, "previously defined here"))?;
            self.scopes.definitions.pop();
            self.scopes.values.insert(key, earlier);
            self.doubt(&self.parser.text[span.range()]);
            return Ok(());
        }
        if ty != prior {
            let error = self.plain_error(span, format!("definition of SSA value '{name}#{}' has type '{ty}'", key.1));
            self.tolerate(error.with_note(earlier.span, format!("previously used here with type '{prior}'")))?;
            self.abandon(earlier.id);
            return Ok(());
        }
        self.ir.replace_all_uses(earlier.id, id);
        Ok(())
    }

    /// The block of this name in the open region, and whether it was defined before. `fresh` stands for a new one.
    fn block_named(&mut self, span: Span, defines: bool, fresh: Option<BlockId>) -> (BlockId, bool) {
        let depth = self.scopes.regions.len() - 1;
        match self.scopes.regions[depth].1.entry(&self.parser.text[span.range()]) {
            Entry::Occupied(mut entry) => {
                let before = *entry.get();
                entry.get_mut().defined |= defines;
                (before.id, before.defined)
            }
            Entry::Vacant(entry) => {
                let id = fresh.unwrap_or_else(|| self.ir.new_block());
                (entry.insert(Named { id, span, defined: defines }).id, false)
            }
        }
    }

    pub(super) fn refer_to_block(&mut self, span: Span) -> BlockId {
        self.block_named(span, false, None).0
    }

    pub(super) fn define_block(&mut self, span: Span, entry: Option<BlockId>) -> Result<BlockId> {
        self.note_label(span);
        let (block, was_defined) = self.block_named(span, true, entry);
        if was_defined {
            self.tolerate(self.plain_error(span, format!("redefinition of block '{}'", self.text_of(span))))?;
            return Ok(self.ir.new_block());
        }
        Ok(block)
    }
}
