//! Which definition each name in the text refers to.
//!
//! The parser tells where names are defined. Uses are found among the tokens, so those in a broken op count too.

use std::cell::OnceCell;
use std::ops::Deref;

use rustc_hash::FxHashMap;

use super::parsed::Parsed;
use super::{Edit, touches};
use crate::ir::{Name, Span};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::syntax::{OpText, Printer, Token, ValueText, token_at, tokens, unquote};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Value,
    Block,
    Symbol,
    Alias,
}

pub struct Definition {
    pub sort: Sort,
    /// With its sigil, or a symbol's name as it is meant.
    pub name: Vec<u8>,
    pub span: Span,
    /// A symbol's op or an alias's whole definition; otherwise the name.
    pub extent: Span,
    /// Where the name is visible. For a symbol, that is the op around it.
    pub scope: Span,
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    /// An index of [`Names::definitions`].
    pub definition: usize,
}

#[derive(Default)]
pub struct Names {
    pub definitions: Vec<Definition>,
    /// In the order of the text, and with the definitions.
    pub mentions: Vec<Mention>,
    /// Each before the ops inside it.
    pub ops: Vec<OpText>,
}

/// The members of a list of nested ranges that are around a rising offset.
struct Sweep {
    /// Those that start last come first.
    waiting: Vec<Span>,
    open: Vec<Span>,
}

impl Sweep {
    fn new(ranges: impl Iterator<Item = Span>) -> Sweep {
        let mut waiting: Vec<Span> = ranges.collect();
        waiting.sort_by_key(|range| (std::cmp::Reverse(range.start), range.end));
        waiting.dedup();
        Sweep { waiting, open: Vec::new() }
    }

    /// Innermost first.
    fn around(&mut self, offset: u32) -> impl Iterator<Item = Span> {
        loop {
            let next = self.waiting.pop_if(|range| range.start <= offset);
            while self.open.pop_if(|range| range.end <= next.map_or(offset, |next| next.start)).is_some() {}
            let Some(next) = next else { return self.open.iter().rev().copied() };
            self.open.push(next);
        }
    }
}

impl Names {
    fn new(chunk: &Parsed) -> Names {
        let mut names = Names { ops: chunk.outline.ops.clone(), ..Names::default() };
        names.ops.sort_by_key(|op| op.span.start);
        names.add_values_and_blocks(chunk);
        names.add_symbols(chunk);
        names.add_aliases(chunk);
        names.find_mentions(chunk);
        names
    }

    fn add_values_and_blocks(&mut self, chunk: &Parsed) {
        let outline = &chunk.outline;
        let (sure, doubted): (Vec<&ValueText>, Vec<_>) = outline.values.iter().partition(|value| value.id.is_some());
        let values =
            sure.into_iter().chain(doubted).map(|value| (Sort::Value, value.name, outline.extent(value.scope)));
        let labels = outline.labels.iter().map(|&(label, region)| (Sort::Block, label, outline.regions[region].span));
        for (sort, span, scope) in values.chain(labels) {
            if self.definitions.last().is_none_or(|last| last.span != span) {
                self.definitions.push(Definition {
                    sort,
                    name: chunk.text()[span.range()].into(),
                    span,
                    extent: span,
                    scope,
                });
            }
        }
    }

    fn add_symbols(&mut self, chunk: &Parsed) {
        let mut parents = Sweep::new(self.ops.iter().map(|op| op.span));
        for op in &self.ops {
            let Some(span) = symbol_span(chunk, op) else { continue };
            let scope = parents.around(op.span.start).nth(1).unwrap_or(EVERYWHERE);
            let name = symbol_name(&chunk.text()[span.range()]);
            self.definitions.push(Definition { sort: Sort::Symbol, name, span, extent: op.span, scope });
        }
    }

    /// Their definitions are what stands between the outermost ops, or is a broken one.
    fn add_aliases(&mut self, chunk: &Parsed) {
        let (text, mut last) = (chunk.text(), None::<usize>);
        let mut current = token_at(text, 0);
        while let (token, span) = current
            && token != Token::End
        {
            current = token_at(text, span.end as usize);
            let op =
                self.ops.binary_search_by_key(&span.start, |op| op.span.start).ok().map(|index| self.ops[index].span);
            if matches!(token, Token::Hash | Token::Bang) && current.0 == Token::Equal {
                last = Some(self.definitions.len());
                let name = text[span.range()].into();
                self.definitions.push(Definition { sort: Sort::Alias, name, span, extent: span, scope: EVERYWHERE });
            } else if op.is_some() || token == Token::MetadataStart {
                (last, current) = (None, token_at(text, op.map_or(span.end, |op| op.end.max(span.end)) as usize));
            } else if let Some(last) = last {
                self.definitions[last].extent.end = span.end;
            }
        }
    }

    fn find_mentions(&mut self, chunk: &Parsed) {
        let (text, definitions) = (chunk.text(), &self.definitions);
        let (mut by_name, mut by_place) = (FxHashMap::default(), FxHashMap::default());
        for (index, definition) in definitions.iter().enumerate() {
            let first = *by_name.entry((definition.sort, definition.scope, &definition.name[..])).or_insert(index);
            by_place.insert(definition.span.start, first);
        }
        let find = |sort, scope, name: &[u8]| by_name.get(&(sort, scope, name)).copied();
        let mut scopes = Sweep::new(definitions.iter().filter(|it| it.sort == Sort::Value).map(|it| it.scope));
        let mut regions = Sweep::new(chunk.outline.regions.iter().map(|region| region.span));
        let mut ops = Sweep::new(self.ops.iter().map(|op| op.span).chain([EVERYWHERE]));
        // The symbol before a `::`, if that is what the last tokens were.
        let (mut previous, mut outer, mut colons) = (Token::End, None::<usize>, 0);
        for (token, span) in tokens(text, 0) {
            let written = &text[span.range()];
            let found = match token {
                Token::Percent | Token::Caret | Token::At | Token::String | Token::Hash | Token::Bang
                    if by_place.contains_key(&span.start) =>
                {
                    by_place.get(&span.start).copied()
                }
                Token::Percent => scopes.around(span.start).find_map(|scope| find(Sort::Value, scope, written)),
                Token::Caret => regions.around(span.start).next().and_then(|scope| find(Sort::Block, scope, written)),
                Token::At if colons == 2 => {
                    outer.and_then(|outer| find(Sort::Symbol, definitions[outer].extent, &symbol_name(written)))
                }
                Token::At => ops.around(span.start).find_map(|scope| find(Sort::Symbol, scope, &symbol_name(written))),
                Token::Hash if previous == Token::Percent => None,
                Token::Hash | Token::Bang if text.get(span.end as usize) != Some(&b'<') => {
                    find(Sort::Alias, EVERYWHERE, written)
                }
                _ => None,
            };
            self.mentions.extend(found.map(|definition| Mention { span, definition }));
            (outer, colons) =
                if token == Token::Colon { (outer, colons + 1) } else { (found.filter(|_| token == Token::At), 0) };
            previous = token;
        }
    }
}

/// The scope of aliases and of the outermost symbols.
pub const EVERYWHERE: Span = Span { start: 0, end: u32::MAX };

/// Of `@name`, `@"name"` or `"name"`.
fn symbol_name(token: &[u8]) -> Vec<u8> {
    let name = token.strip_prefix(b"@").unwrap_or(token);
    if name.starts_with(b"\"") { unquote(name).into() } else { name.into() }
}

fn symbol_span(chunk: &Parsed, op: &OpText) -> Option<Span> {
    let (text, in_ir) = (chunk.text(), chunk.ir.op(op.id));
    let has = |wanted| op.kind.is_some_and(|kind| kind.def().has(wanted));
    let may_be_named = op.kind.is_none() || has(Trait::Symbol) || has(Trait::OptionalSymbol);
    if !(in_ir.symbol_name().is_some() || (in_ir.is_stand_in() && may_be_named)) {
        return None;
    }
    let header: Vec<(Token, Span)> = chunk.header(op).collect();
    let as_attribute =
        header.windows(3).find(|three| &text[three[0].1.range()] == b"sym_name" && three[2].0 == Token::String);
    // An op that is not known to be a symbol may as well be a call, unless it has a body.
    let reach = if has(Trait::Symbol) || !in_ir.region_ids().is_empty() && op.kind.is_none() { usize::MAX } else { 2 };
    let is_name = |span: Span| in_ir.symbol_name().is_none_or(|name| name.bytes() == symbol_name(&text[span.range()]));
    let with_sigil = header.iter().take(reach).find(|&&(token, span)| token == Token::At && is_name(span));
    let is_call = op.kind.is_none() && in_ir.region_ids().is_empty();
    as_attribute.map(|three| three[2].1).or(with_sigil.filter(|_| !is_call).map(|&(_, span)| span))
}

/// A symbol's name as it follows `@`.
pub fn spell_symbol(name: &[u8]) -> String {
    Printer::text_of(|printer| printer.symbol_name(Name::new(name)))
}

/// Parsed text whose names are found when they are first needed.
pub struct Named {
    parsed: Parsed,
    names: OnceCell<Names>,
}

impl Deref for Named {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        &self.parsed
    }
}

impl Named {
    pub fn new(parsed: Parsed) -> Named {
        Named { parsed, names: OnceCell::new() }
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(self))
    }

    pub fn mention_at(&self, offset: u32) -> Option<Mention> {
        let mentions = &self.names().mentions;
        let started = &mentions[..mentions.partition_point(|mention| mention.span.start <= offset)];
        started.last().copied().filter(|mention| touches(mention.span, offset))
    }

    pub fn definition_at(&self, offset: u32) -> Option<&Definition> {
        Some(&self.names().definitions[self.mention_at(offset)?.definition])
    }

    pub fn references(&self, offset: u32) -> Vec<Span> {
        let wanted = self.mention_at(offset).map(|mention| mention.definition);
        self.names().mentions.iter().filter(|mention| Some(mention.definition) == wanted).map(|it| it.span).collect()
    }

    /// The new name may leave out its sigil.
    pub fn rename(&self, offset: u32, new: &str) -> Result<Vec<Edit>, String> {
        let old = self.definition_at(offset).ok_or("there is nothing to rename here")?;
        let sigil = if old.sort == Sort::Symbol { '@' } else { char::from(old.name[0]) };
        let bare = new.strip_prefix(sigil).unwrap_or(new);
        let mut written = format!("{sigil}{bare}");
        let is_token = |text: &str| matches!(token_at(text.as_bytes(), 0), (token, span) if token != Token::Invalid && span.range().len() == text.len());
        if old.sort == Sort::Symbol && !bare.is_empty() && !is_token(&written) {
            written = spell_symbol(bare.as_bytes());
        }
        if !is_token(&written) || (old.sort == Sort::Alias && bare.contains('.')) {
            return Err(format!("'{written}' is not a valid name"));
        }

        let name =
            if old.sort == Sort::Symbol { symbol_name(written.as_bytes()) } else { written.clone().into_bytes() };
        let overlaps = |other: Span| other.start < old.scope.end && old.scope.start < other.end;
        let clashes =
            |other: &Definition| other.scope == old.scope || (old.sort == Sort::Value && overlaps(other.scope));
        if name != old.name
            && self.names().definitions.iter().any(|it| it.sort == old.sort && it.name == name && clashes(it))
        {
            return Err(format!("'{written}' is already defined"));
        }
        let as_string = Printer::text_of(|printer| printer.string(Name::new(name)));
        let text_for = |span: Span| if self.text()[span.start as usize] == b'"' { &as_string } else { &written };
        Ok(self.references(offset).into_iter().map(|span| Edit { span, text: text_for(span).clone() }).collect())
    }
}
