//! Parsing that goes on after an error.
//!
//! An op that cannot be read becomes a [stand-in](crate::spec::OpDef::stand_in) that keeps its regions. The names in
//! its text are *doubted*: a later use of one gets whatever type it asks for, and so raises no second error.

mod braces;
mod outline;
mod skip;

pub use outline::{OpText, Outline, RegionText, Scope, ValueText};

use rustc_hash::FxHashSet;

use super::scope::ValueKey;
use super::{Argument, OpParser, new_module};
use crate::ir::{Diagnostic, Ir, Loc, Name, OpId, OpState, Place, RegionId, Result, Span, Subject, Type, ValueId};
use crate::spec::prelude::*;
use crate::spec::{OpDef, Trait, ops};
use crate::syntax::Token;

/// What could be built of a text, and all that is wrong with its syntax.
pub struct Recovered {
    pub root: OpId,
    /// The followers of an error belong to the same failure.
    pub errors: Vec<Diagnostic>,
    /// The symbols that stand-ins may define. An empty name means any.
    pub lost_symbols: FxHashSet<Name>,
    pub outline: Outline,
}

#[derive(Default)]
pub(super) struct Recovery<'s> {
    errors: Vec<Diagnostic>,
    lost_symbols: FxHashSet<Name>,
    outline: Outline,
    /// For each open region: its index in the outline, and how many doubts are older.
    open: Vec<(usize, usize)>,
    last_region_end: u32,
    sound: Vec<Span>,
    doubted: FxHashSet<&'s [u8]>,
    /// The same names, oldest first.
    doubts: Vec<&'s [u8]>,
    /// Each value that was used above its definition, if it has one.
    forward: Vec<(Span, ValueKey<'s>)>,
    /// Placeholders that no definition will replace.
    abandoned: Vec<ValueId>,
    /// The wrong types that values were used with.
    misuses: FxHashSet<(ValueId, Type)>,
    /// The errors about them, since one for each is enough.
    undefined_aliases: FxHashSet<String>,
    has_stray_closer: Option<bool>,
    has_given_up: bool,
}

/// Each "did you mean" compares a name with all that are known, so only the first errors of a text get one.
const MAX_SUGGESTIONS: usize = 32;

/// Parses the whole of the IR's source, without verifying it. The regions in `sound`, which is sorted, are known to
/// have no error: each gets only its arguments and a stand-in.
pub fn parse_recovering(ir: &mut Ir, sound: &[Span]) -> Recovered {
    let source = ir.source.clone();
    let recovered = parse_text(ir, source.text(), sound);
    let Some((text, mut errors)) = (!recovered.errors.is_empty()).then(|| braces::balance(source.text())).flatten()
    else {
        return recovered;
    };
    let is_untouched = |body: &Span| text.get(body.range()) == source.text().get(body.range());
    let sound: Vec<Span> = sound.iter().copied().filter(is_untouched).collect();
    *ir = Ir::new(source, ir.settings);
    let mut recovered = parse_text(ir, &text, &sound);
    recovered.errors.append(&mut errors);
    recovered
}

fn parse_text(ir: &mut Ir, text: &[u8], sound: &[Span]) -> Recovered {
    let (module, block) = new_module(ir, Span::new(0, text.len()));
    let whole = RegionText { id: ir.op(module).region(0).id, span: Span::new(0, text.len()) };
    let outline = Outline { regions: vec![whole], ..Outline::default() };
    let mut parser = OpParser::new(ir, text, 0, block);
    parser.recovery =
        Some(Box::new(Recovery { outline, sound: sound.into(), open: vec![(0, 0)], ..Recovery::default() }));
    while !parser.at(Token::End) {
        let (start, defines) =
            (parser.span(), matches!(parser.token(), Token::Hash | Token::Bang | Token::MetadataStart));
        parser.recovering(OpParser::top_level_item);
        let span = Span { end: start.end.max(parser.previous_end() as u32), ..start };
        parser.recovery().outline.definitions.extend(defines.then_some(span));
    }
    parser.settle_forward_uses(0);
    for outcome in [parser.resolve_deferred_locations(module), parser.leave_scope()] {
        outcome.unwrap_or_else(|error| parser.record(error));
    }

    let Recovery { errors, lost_symbols, outline, abandoned, .. } = std::mem::take(parser.recovery());
    for value in abandoned {
        let users: Vec<OpId> = ir.value(value).users().map(|user| user.id).collect();
        users.into_iter().for_each(|user| ir.make_stand_in(user));
    }
    let only = ir.block(block).first_op().filter(|op| op.next().is_none() && op.is(ops::builtin::MODULE));
    let root = only.map_or(module, |op| op.id);
    ir.detach(root);
    Recovered { root, errors, lost_symbols, outline }
}

/// What the rest of the parser calls. Without recovery, each gives the error back or does nothing.
impl<'s> OpParser<'s> {
    /// For an error that parsing can go on from as it is.
    pub(super) fn tolerate(&mut self, error: Diagnostic) -> Result {
        if self.recovery.is_none() {
            return Err(error);
        }
        self.record(error);
        Ok(())
    }

    pub(super) fn wants_suggestions(&self) -> bool {
        self.recovery.as_ref().is_none_or(|recovery| recovery.errors.len() < MAX_SUGGESTIONS)
    }

    pub(super) fn is_doubted(&self, name: &[u8]) -> bool {
        self.recovery.as_ref().is_some_and(|recovery| recovery.doubted.contains(name))
    }

    pub(super) fn note_op(&mut self, id: OpId, start: Span, name: Span) {
        let Some(recovery) = &mut self.recovery else { return };
        let (op, span) = (self.ir.op(id), Span { end: self.parser.previous_end() as u32, ..start });
        recovery.outline.ops.push(OpText { id, kind: Some(op.kind()), span, name });
        if !recovery.forward.is_empty() && op.has(Trait::Isolated) && !op.region_ids().is_empty() {
            self.settle_forward_uses(start.start);
        }
    }

    pub(super) fn note_value(&mut self, name: Span, id: Option<ValueId>) {
        let Some(recovery) = &mut self.recovery else { return };
        recovery.outline.values.push(ValueText { name, id, scope: Scope::Region(recovery.region()) });
    }

    pub(super) fn note_label(&mut self, name: Span) {
        let Some(recovery) = &mut self.recovery else { return };
        recovery.outline.labels.push((name, recovery.region()));
    }

    pub(super) fn note_forward_use(&mut self, span: Span, key: ValueKey<'s>) {
        let Some(recovery) = &mut self.recovery else { return };
        recovery.forward.push((span, key));
    }

    pub(super) fn note_region_start(&mut self, id: RegionId, brace: Span) {
        let Some(recovery) = &mut self.recovery else { return };
        recovery.open.push((recovery.outline.regions.len(), recovery.doubts.len()));
        recovery.outline.regions.push(RegionText { id, span: brace });
    }

    /// Whether the region at this brace is known to be sound, and the cursor has moved to its closing brace.
    pub(super) fn passes_over(&mut self, region: RegionId, brace: Span, arguments: &[Argument]) -> bool {
        // A label would declare the arguments.
        let Some(Recovery { sound, .. }) = self.recovery.as_deref().filter(|_| !self.at(Token::Caret)) else {
            return false;
        };
        let Ok(index) = sound.binary_search_by_key(&brace.start, |span| span.start) else { return false };
        self.parser.resume_at(sound[index].end as usize - 1);
        self.block = self.ir.append_block(region);
        for argument in arguments {
            self.ir.add_argument(self.block, argument.ty, brace.into());
        }
        self.append_stand_in(brace.into());
        true
    }

    /// Ends the names of the innermost region, at its closing brace.
    pub(super) fn leave_scope(&mut self) -> Result {
        let blocks = self.scopes.leave_region();
        if self.recovery.is_none() {
            return blocks;
        }
        for error in blocks.err().into_iter().flat_map(Diagnostic::into_list) {
            if !matches!(error.loc, Loc::Source(span) if self.is_doubted(&self.parser.text[span.range()])) {
                self.record(error);
            }
        }
        let end = self.span().end;
        let recovery = self.recovery();
        let (index, older) = recovery.open.pop().unwrap_or_default();
        (recovery.outline.regions[index].span.end, recovery.last_region_end) = (end, end);
        recovery.drop_doubts(older);
        Ok(())
    }

    /// A value was used with a type that it lacks. If its own type is the slip, all its uses agree: one error will do.
    pub(super) fn misused(&mut self, value: ValueId, name: Span, ty: Type, error: Diagnostic) -> Result<ValueId> {
        let is_doubted = self.is_doubted(&self.parser.text[name.range()]);
        if self.recovery.as_mut().is_none_or(|recovery| !is_doubted && recovery.misuses.insert((value, ty))) {
            self.tolerate(error)?;
        }
        Ok(self.unknown_value(name, ty))
    }

    pub(super) fn unknown_value(&mut self, name: Span, ty: Type) -> ValueId {
        let op = self.append(OpState::new(OpDef::stand_in().kind, name.into()).result(ty));
        self.ir.op(op).result(0).id
    }

    pub(super) fn doubt(&mut self, name: &'s [u8]) {
        let recovery = self.recovery();
        if recovery.doubted.insert(name) {
            recovery.doubts.push(name);
        }
    }

    pub(super) fn abandon(&mut self, placeholder: ValueId) {
        self.recovery().abandoned.push(placeholder);
    }

    /// Ends the current block with a stand-in, since what it lacks is not known.
    pub(super) fn append_stand_in(&mut self, loc: Loc) -> OpId {
        self.append(OpState::new(OpDef::stand_in().kind, loc))
    }
}

impl<'s> OpParser<'s> {
    fn recovery(&mut self) -> &mut Recovery<'s> {
        self.recovery.as_mut().expect("only a recovering parse gets here")
    }

    fn append(&mut self, state: OpState) -> OpId {
        let op = self.ir.create_verbatim(&state);
        self.ir.insert(op, Place::End(self.block));
        op
    }

    fn record(&mut self, error: Diagnostic) {
        let is_lost_alias = matches!(&error.subject, Some(Subject::Word(word)) if self.is_doubted(word.as_bytes()));
        let recovery = self.recovery();
        let is_repeated = match error.message.starts_with("undefined symbol alias") {
            true => !recovery.undefined_aliases.insert(error.message.clone()),
            false => recovery.errors.last().is_some_and(|last| last.loc == error.loc && error.subject.is_none()),
        };
        if !recovery.has_given_up && !is_repeated && !is_lost_alias {
            recovery.errors.push(error);
        }
    }

    /// Reports the values first used after an offset that are still undefined, before a namesake can capture them.
    fn settle_forward_uses(&mut self, offset: u32) {
        let forward = &mut self.recovery().forward;
        let uses = forward.split_off(forward.partition_point(|(span, _)| span.start < offset));
        for (span, key) in uses {
            let Some(placeholder) = self.scopes.take_placeholder(key) else { continue };
            self.abandon(placeholder);
            let mut error = Diagnostic::error(span, super::scope::UNDECLARED_VALUE);
            if self.wants_suggestions() {
                let (text, outline) = (self.parser.text, &self.recovery().outline);
                let is_visible = |value: &&ValueText| {
                    let scope = outline.extent(value.scope);
                    // A region that is still open has only its brace so far.
                    value.name.start < span.start && (span.start < scope.end || scope.end == scope.start + 1)
                };
                let names = outline.values.iter().filter(is_visible).map(|value| &text[value.name.range()]);
                error = error.suggesting(
                    &String::from_utf8_lossy(&text[span.range()]),
                    names.filter_map(|name| str::from_utf8(name).ok()),
                );
            }
            self.record(error);
        }
    }
}

impl Recovery<'_> {
    /// The outline's index of the innermost open region.
    fn region(&self) -> usize {
        self.open.last().map_or(0, |&(index, _)| index)
    }

    fn drop_doubts(&mut self, older: usize) {
        for name in self.doubts.drain(older..) {
            self.doubted.remove(name);
        }
    }
}
