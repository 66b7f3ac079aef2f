//! Checking only what an edit can affect.
//!
//! The body of a nested module, or of a function that had no error, is passed over, unless the edit is in it, changes a
//! module around it or changes a symbol that it names. The chunk is read whole only when a request needs it.

use std::sync::Arc;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunk::{Chunk, span_of};
use super::line_around;
use super::skeleton::{Member, changed_symbols, encloses, members};
use crate::ir::{Diagnostic, Name, Settings, Source, Span};
use crate::spec::prelude::*;
use crate::syntax::{Parser, Token, token_at};

/// All places of a file must agree on what these introduce.
const FILE_WIDE: [&str; 2] = ["struct<\"", "distinct["];

/// What has been replaced, in the old text and in the new.
#[derive(Clone, Copy)]
struct Change {
    old: Span,
    new: Span,
}

impl Change {
    fn between(old: &[u8], new: &[u8]) -> Change {
        let start = common_length(old.chunks(BLOCK), new.chunks(BLOCK), |old, new| {
            old.iter().zip(new).position(|(a, b)| a != b)
        });
        let unchanged_end = common_length(old[start..].rchunks(BLOCK), new[start..].rchunks(BLOCK), |old, new| {
            old.iter().rev().zip(new.iter().rev()).position(|(a, b)| a != b)
        });
        Change { old: Span::new(start, old.len() - unchanged_end), new: Span::new(start, new.len() - unchanged_end) }
    }

    fn touches(self, span: Span) -> bool {
        span.start <= self.old.end && self.old.start <= span.end
    }

    fn carried(self, shown: &Diagnostic) -> Diagnostic {
        let mut moved = shown.clone();
        moved.loc = self.moved(span_of(shown)).into();
        moved.notes = shown.notes.iter().map(|note| self.carried(note)).collect();
        moved
    }

    /// Of a span that it does not touch.
    fn moved(self, span: Span) -> Span {
        let moved = |offset: u32| offset - self.old.end + self.new.end;
        if span.end < self.old.start { span } else { Span { start: moved(span.start), end: moved(span.end) } }
    }
}

fn lines_of(text: &[u8], span: Span) -> &[u8] {
    &text[line_around(text, span.start as usize).start as usize..line_around(text, span.end as usize).end as usize]
}

fn name_at(text: &[u8], offset: usize) -> Option<Name> {
    let is_name = token_at(text, offset).0 == Token::At;
    is_name.then(|| Parser::new(text, offset, Settings::default()).optional_symbol_name())?
}

fn names_in(text: &[u8]) -> impl Iterator<Item = Name> {
    memchr::memchr_iter(b'@', text).filter_map(|at| name_at(text, at))
}

/// Where each `@outer::@inner` stands, and its two names.
fn nested_references(text: &[u8]) -> impl Iterator<Item = (u32, Name, Name)> {
    memmem::find_iter(text, "::").filter_map(move |at| {
        let inner = name_at(text, at + 2)?;
        Some((at as u32, name_at(text, memchr::memrchr(b'@', &text[..at])?)?, inner))
    })
}

/// A quoted name can be spelled in many ways.
fn may_name(text: &[u8], names: &FxHashSet<Name>) -> bool {
    let is_named = |at| match token_at(text, at) {
        (Token::At, span) => text[at + 1] == b'"' || names.contains(&Name::new(&text[at + 1..span.end as usize])),
        _ => false,
    };
    !names.is_empty() && memchr::memchr_iter(b'@', text).any(is_named)
}

/// Whether one of the sorted bodies holds the diagnostic and its notes.
fn lies_in(bodies: &[Span], shown: &Diagnostic) -> bool {
    let body = bodies.get(bodies.partition_point(|body| body.end <= span_of(shown).start));
    body.is_some_and(|&body| shown.notes.iter().chain([shown]).all(|it| encloses(body, span_of(it))))
}

/// The innermost member around a place.
fn member_at(members: &[Member], by_start: &[usize], offset: u32) -> Option<usize> {
    let nearest = by_start[..by_start.partition_point(|&index| members[index].span.start <= offset)].last().copied();
    std::iter::successors(nearest, |&index| members[index].parent).find(|&index| offset <= members[index].span.end)
}

impl Chunk {
    /// The chunk for a new text of this one.
    pub fn edited(&self, source: Source, settings: Settings) -> Chunk {
        let source = Arc::new(source);
        let reused = (settings == self.ir.settings && !self.has_announced_errors).then(|| self.reusing(&source));
        reused.flatten().unwrap_or_else(|| Chunk::new(source, settings, &[]))
    }

    fn reusing(&self, source: &Arc<Source>) -> Option<Chunk> {
        let (change, definitions) = (Change::between(self.text(), source.text()), &self.outline.definitions);
        let edited = [lines_of(self.text(), change.old), lines_of(source.text(), change.new)];
        let is_file_wide = |lines: &&[u8]| FILE_WIDE.iter().any(|word| memmem::find(lines, word.as_bytes()).is_some());
        if edited.iter().any(is_file_wide) || definitions.iter().any(|&span| change.touches(span)) {
            return None;
        }
        let (all, shown) = (members(self, &[]), self.shown());
        // Braces are matched in the whole text, and a comment anywhere may announce an error.
        let may_carry =
            !shown.is_empty() && !self.has_syntax_errors && memmem::find(source.text(), b"expected-").is_none();
        let modules: FxHashSet<u32> =
            all.iter().filter_map(|it| Some(it.body.filter(|_| it.is_module)?.start)).collect();
        // Only a module's diagnostics depend on nothing around it. Any other opens its place, which may open more.
        let plan = |is_affected: &dyn Fn(&Member) -> bool| {
            let (mut kept, mut faults) = (shown.clone(), Vec::new());
            loop {
                let sound = self.sound_bodies(&all, change, edited[1], &faults, is_affected);
                let closed: Vec<Span> =
                    sound.iter().copied().filter(|it| may_carry && modules.contains(&it.start)).collect();
                let known = faults.len();
                faults.extend(kept.extract_if(.., |shown| !lies_in(&closed, shown)).map(span_of));
                if faults.len() == known {
                    return sound;
                }
            }
        };
        let read = |sound: &[Span]| {
            let moved: Vec<Span> = sound.iter().map(|&body| change.moved(body)).collect();
            let mut chunk = Chunk::new(source.clone(), self.ir.settings, &moved);
            // A module whose braces had to be mended has been read after all.
            let starts: FxHashSet<u32> = chunk.findings.iter().map(|it| it.span.start).collect();
            let carried = shown.iter().filter(|it| lies_in(sound, it)).map(|it| change.carried(it));
            chunk.carried.extend(carried.filter(|it| !starts.contains(&span_of(it).start)));
            (chunk, moved)
        };
        // An edit to a header likely changes the symbols on its lines, and guessing so saves a second reading.
        let is_in_body = |member: &Member| member.body.is_some_and(|body| encloses(body, change.old));
        let header = all.iter().rfind(|it| encloses(it.span, change.old)).filter(|it| !is_in_body(it));
        let names: FxHashSet<Name> = edited.into_iter().filter(|_| header.is_some()).flat_map(names_in).collect();
        let is_suspect = |member: &Member| {
            !member.is_module
                && header.is_some_and(|header| header.scope == member.scope)
                && member.body.is_some_and(|body| may_name(&self.text()[body.range()], &names))
        };
        let sound = plan(&is_suspect);
        let (chunk, moved) = (!sound.is_empty()).then(|| read(&sound))?;
        if !definitions.iter().map(|&span| change.moved(span)).eq(chunk.outline.definitions.iter().copied()) {
            return None;
        }

        // Only now is it known what the edit did to the symbols and the modules.
        let (before, after) = (members(self, &sound), members(&chunk, &moved));
        let changed = changed_symbols(&before, &after)?;
        let digests: FxHashMap<u32, u64> = after.iter().filter_map(|it| Some((it.body?.start, it.digest))).collect();
        let is_affected = |member: &&Member| {
            member.body.filter(|body| sound.binary_search_by_key(&body.start, |it| it.start).is_ok()).is_some_and(
                |body| {
                    digests.get(&change.moved(body).start) != Some(&member.digest)
                        || (!member.is_module && may_name(&self.text()[body.range()], &changed))
                },
            )
        };
        let affected: Vec<Span> = before.iter().filter(is_affected).map(|member| member.span).collect();
        if affected.is_empty() {
            return Some(chunk);
        }
        let is_within = |member: &Member| {
            let around = affected.get(affected.partition_point(|span| span.start > member.span.start));
            around.is_some_and(|&span| encloses(span, member.span))
        };
        Some(read(&plan(&|it| is_suspect(it) || is_within(it))).0)
    }

    /// The outermost bodies that need not be read again, in the order of the old text.
    fn sound_bodies(
        &self,
        members: &[Member],
        change: Change,
        new_lines: &[u8],
        faults: &[Span],
        is_affected: impl Fn(&Member) -> bool,
    ) -> Vec<Span> {
        let mut by_start: Vec<usize> = (0..members.len()).collect();
        by_start.sort_unstable_by_key(|&index| members[index].span.start);
        let at = |offset| member_at(members, &by_start, offset);
        let mut is_open: Vec<bool> = members.iter().map(|it| change.touches(it.span) || is_affected(it)).collect();

        // An error at a module may depend on all that is in it.
        let mut is_faulty = vec![false; members.len()];
        let stand_ins = self.outline.ops.iter().filter(|op| self.ir.op(op.id).is_stand_in()).map(|op| op.span);
        for index in faults.iter().copied().chain(stand_ins).filter_map(|span| at(span.start)) {
            is_faulty[index] = true;
        }
        for (index, member) in members.iter().enumerate() {
            is_faulty[index] |= member.parent.is_some_and(|parent| is_faulty[parent]);
            is_open[index] |= is_faulty[index];
        }

        // The checks of a kernel and of its launches read each other, so they are opened together.
        let added = nested_references(new_lines).map(|(_, outer, inner)| (change.old.start, outer, inner));
        let (mut partners, mut entered) = (FxHashMap::<_, Vec<usize>>::default(), FxHashSet::default());
        let mut kernels_of = vec![Vec::new(); members.len()];
        for (offset, outer, inner) in nested_references(self.text()).chain(added) {
            entered.insert(outer);
            let Some(index) = at(offset) else { continue };
            let member = &members[index];
            kernels_of[index].push((if member.is_module { Some(member.span.start) } else { member.scope }, inner));
        }
        for (index, member) in members.iter().enumerate() {
            kernels_of[index].extend(member.name.filter(|_| member.is_in_gpu_module).map(|name| (member.scope, name)));
            kernels_of[index].iter().for_each(|&kernel| partners.entry(kernel).or_default().push(index));
            is_open[index] |= member.is_module && member.name.is_some_and(|name| entered.contains(&name));
        }
        let mut pending: Vec<usize> = (0..members.len()).filter(|&index| is_open[index]).collect();
        while let Some(index) = pending.pop() {
            let linked = kernels_of[index].iter().filter_map(|kernel| partners.remove(kernel)).flatten();
            for other in linked.chain(members[index].parent) {
                pending.extend((!std::mem::replace(&mut is_open[other], true)).then_some(other));
            }
        }

        let mut sound = Vec::<Span>::new();
        for member in by_start.into_iter().filter(|&index| !is_open[index]).map(|index| &members[index]) {
            sound.extend(member.body.filter(|&body| sound.last().is_none_or(|&last| !encloses(last, body))));
        }
        sound
    }
}

/// Texts are compared in blocks of this size first, which is many times quicker than byte by byte.
const BLOCK: usize = 256;

/// How many bytes agree, given a way to find the first difference within two blocks.
fn common_length<'t>(
    old: impl Iterator<Item = &'t [u8]>,
    new: impl Iterator<Item = &'t [u8]>,
    difference: impl Fn(&[u8], &[u8]) -> Option<usize>,
) -> usize {
    let mut length = 0;
    for (old, new) in old.zip(new) {
        if old != new {
            return length + difference(old, new).unwrap_or(old.len().min(new.len()));
        }
        length += old.len();
    }
    length
}
