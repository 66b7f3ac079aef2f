//! What may be written at the cursor. The op there is seldom whole, so the tokens before the cursor decide.

use super::chunk::Chunk;
use super::highlight::TYPE_CONSTRUCTORS;
use super::names::{Definition, EVERYWHERE, Sort, spell_symbol};
use super::{line_around, target, touches};
use crate::ir::Span;
use crate::spec::prelude::*;
use crate::spec::{Form, ParamDef, Trait};
use crate::syntax::{OpText, Token, tokens};

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
}

#[derive(Clone, Copy)]
pub enum CompletionKind {
    Op,
    Value,
    Block,
    Symbol,
    Type,
    Attribute,
    Field,
    Choice,
}

impl Completion {
    pub(super) fn new(label: impl Into<String>, kind: CompletionKind, detail: impl Into<String>) -> Completion {
        Completion { label: label.into(), kind, detail: detail.into() }
    }
}

const SCALAR_TYPES: [&str; 16] = [
    "index",
    "i1",
    "i4",
    "i8",
    "i16",
    "i32",
    "i64",
    "f16",
    "bf16",
    "tf32",
    "f32",
    "f64",
    "f8E4M3FN",
    "f8E5M2",
    "f8E4M3FNUZ",
    "f8E5M2FNUZ",
];

impl Chunk {
    pub fn complete(&self, offset: u32) -> Option<(Span, Vec<Completion>)> {
        let text = &self.text()[..offset as usize];
        let line = line_around(self.text(), text.len()).start as usize;
        let last = tokens(text, line).last();
        if text[last.map_or(line, |(_, span)| span.end as usize)..].contains(&b'/') {
            return None;
        }
        if let Some(found) = target::complete(text) {
            return Some(found);
        }
        let (token, typed) = last.filter(|(_, span)| span.end == offset).unwrap_or((Token::End, Span::at(text.len())));
        let (typed, before) = match text.get(typed.start as usize) {
            Some(b'%' | b'^' | b'@' | b'#' | b'!') => (typed, &text[..typed.start as usize]),
            Some(b'"') => return None,
            _ if token == Token::Word => (typed, &text[..typed.start as usize]),
            _ => (Span::at(text.len()), text),
        };
        let reached = last.map_or(offset, |(_, span)| span.end);
        let around: Vec<&OpText> = self.outline.ops.iter().filter(|op| touches(op.span, reached)).collect();
        let choices = match text.get(typed.start as usize) {
            Some(b'%') => self.values_in_scope(typed, &around),
            Some(b'^') => self.blocks_in_scope(typed),
            Some(b'@') => self.symbols_in_scope(typed, &around),
            Some(b'#') => self.attrs_or_types('#', CompletionKind::Attribute),
            Some(b'!') => self.attrs_or_types('!', CompletionKind::Type),
            _ if expects_op(before, line) => self.ops(typed, &around),
            _ => self.types_and_keywords(&around),
        };
        Some((typed, choices))
    }

    fn ops(&self, typed: Span, around: &[&OpText]) -> Vec<Completion> {
        let dialects = self.ir.settings.dialects;
        let parent = around.iter().find(|op| op.name.end < typed.start).and_then(|op| op.kind);
        let implied = format!("{}.", parent.map_or("builtin", |kind| kind.def().default_dialect));
        let written = self.spelling(typed);
        let dialect = written.find('.').map_or("", |dot| &written[..=dot]);
        let summaries = dialects.op_summaries().filter(|(name, _)| name.starts_with(dialect));
        let spellings = summaries.flat_map(|(name, summary)| {
            let short = name.strip_prefix(&implied).filter(|short| dialect.is_empty() && !short.contains('.'));
            short.into_iter().chain([name]).map(move |label| Completion::new(label, CompletionKind::Op, summary))
        });
        spellings.collect()
    }

    /// `around` has the innermost op first.
    fn values_in_scope(&self, typed: Span, around: &[&OpText]) -> Vec<Completion> {
        let isolated = around.iter().find(|op| op.kind.is_some_and(|kind| kind.def().has(Trait::Isolated)));
        let earliest = isolated.map_or(0, |op| op.span.start);
        let is_own_result = |name: Span| around.iter().any(|op| (op.span.start..op.name.start).contains(&name.start));
        let mut choices: Vec<Completion> = Vec::new();
        for group in self.outline.values.chunk_by(|first, second| first.name == second.name) {
            let (name, scope) = (group[0].name, self.outline.extent(group[0].scope));
            if !(earliest..typed.start).contains(&name.start) || !touches(scope, typed.start) || is_own_result(name) {
                continue;
            }
            choices.extend(group.iter().enumerate().map(|(number, value)| {
                let number = if group.len() > 1 { format!("#{number}") } else { String::new() };
                let ty = value.id.map_or(String::new(), |id| self.ir.type_of(id).to_string());
                Completion::new(format!("{}{number}", self.spelling(name)), CompletionKind::Value, ty)
            }));
        }
        choices
    }

    fn defined(&self, sort: Sort, scope: Span) -> impl Iterator<Item = &Definition> {
        self.names().definitions.iter().filter(move |it| it.sort == sort && it.scope == scope)
    }

    fn blocks_in_scope(&self, typed: Span) -> Vec<Completion> {
        let region =
            self.outline.regions.iter().rev().find(|region| region.span.range().contains(&(typed.start as usize)));
        let labels = region.into_iter().flat_map(|region| self.defined(Sort::Block, region.span));
        let others = labels.filter(|label| label.span.start != typed.start);
        others.map(|label| Completion::new(self.spelling(label.span), CompletionKind::Block, "")).collect()
    }

    fn symbols_in_scope(&self, typed: Span, around: &[&OpText]) -> Vec<Completion> {
        let table = if self.text()[..typed.start as usize].ends_with(b"::") {
            self.definition_at(typed.start - 2).map(|outer| outer.extent)
        } else {
            let is_table = |op: &&&OpText| op.kind.is_some_and(|kind| kind.def().has(Trait::SymbolTable));
            Some(around.iter().find(is_table).map_or(EVERYWHERE, |op| op.span))
        };
        let symbols = table.into_iter().flat_map(|table| self.defined(Sort::Symbol, table));
        let others = symbols.filter(|symbol| symbol.span.start != typed.start);
        others.map(|symbol| Completion::new(spell_symbol(&symbol.name), CompletionKind::Symbol, "")).collect()
    }

    fn attrs_or_types(&self, sigil: char, kind: CompletionKind) -> Vec<Completion> {
        let aliases = self.defined(Sort::Alias, EVERYWHERE).map(|alias| self.spelling(alias.span));
        let names = aliases.map(String::from).chain(self.ir.settings.dialects.attr_and_type_names().map(String::from));
        names.filter(|name| name.starts_with(sigil)).map(|name| Completion::new(name, kind, "")).collect()
    }

    /// The keywords are the cases of the current op's enums.
    fn types_and_keywords(&self, around: &[&OpText]) -> Vec<Completion> {
        let fields = around.first().and_then(|op| op.kind).into_iter().flat_map(|kind| kind.def().attrs.iter());
        let keywords = fields.flat_map(|field| {
            let cases = match field.constraint.form() {
                Form::Enum(cases) => Some(cases),
                Form::Dialect(kind) => ParamDef::of(kind).enum_def(),
                _ => None,
            };
            cases
                .into_iter()
                .flat_map(|it| it.names())
                .map(|case| Completion::new(case, CompletionKind::Choice, field.name))
        });
        let types = SCALAR_TYPES
            .into_iter()
            .chain(TYPE_CONSTRUCTORS)
            .map(|name| Completion::new(name, CompletionKind::Type, ""));
        keywords.chain(types).chain(self.attrs_or_types('!', CompletionKind::Type)).collect()
    }
}

/// Whether the line so far has at most the names of results.
fn expects_op(before: &[u8], line: usize) -> bool {
    use Token::*;
    let all: Vec<Token> = tokens(before, line).map(|(token, _)| token).collect();
    match &all[..] {
        [] => true,
        [Percent, names @ .., Equal] => names.iter().all(|token| matches!(token, Percent | Comma | Colon | Integer)),
        _ => false,
    }
}
