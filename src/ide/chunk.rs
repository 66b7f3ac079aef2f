//! One piece of a text between split markers: its IR, where that stands in the text, and what is wrong with it.

use std::cell::OnceCell;
use std::ops::Deref;
use std::sync::Arc;

use super::names::Named;
use super::parsed::Parsed;
use super::ranges::{Finding, Placer};
use crate::ir::{Diagnostic, Ir, Loc, Settings, Source, Span, Subject};
use crate::lease::Lease;
use crate::report::{Expectations, Position};
use crate::syntax::{Recovered, parse_file, parse_recovering};
use crate::verify::{LenientVerifier, verify};

pub struct Chunk {
    lease: Lease,
    named: Named,
    pub findings: Vec<Finding>,
    /// What was shown for the nested modules that have been passed over.
    pub carried: Vec<Diagnostic>,
    pub has_syntax_errors: bool,
    pub has_announced_errors: bool,

    /// Set if some regions were passed over.
    whole: Option<OnceCell<Box<Chunk>>>,
}

impl Deref for Chunk {
    type Target = Named;

    fn deref(&self) -> &Named {
        &self.named
    }
}

impl Chunk {
    /// Passes over the `sound` regions.
    pub fn new(source: Arc<Source>, settings: Settings, sound: &[Span]) -> Chunk {
        let lease = Lease::child();
        lease.clone().run(|| Chunk::read(source, settings, sound, lease))
    }

    fn read(source: Arc<Source>, settings: Settings, sound: &[Span], lease: Lease) -> Chunk {
        let mut ir = Ir::new(source.clone(), settings);
        let Recovered { root, mut errors, lost_symbols, outline } = parse_recovering(&mut ir, sound);
        let (has_syntax_errors, mut verifier) = (!errors.is_empty(), LenientVerifier::new(lost_symbols));
        errors.extend(verifier.verify(&mut ir, root));
        errors.append(&mut ir.reading_warnings);
        let lints = crate::lint::check(ir.op(root)).into_iter().flat_map(Diagnostic::into_list);
        errors.extend(lints.filter(|lint| lint.op.is_none_or(|op| !verifier.is_affected(ir.op(op)))).map(with_subject));
        if let Err(error) = source.check_is_text() {
            errors = vec![error];
        }
        let count = errors.len();
        if count > 0 && memchr::memmem::find(source.text(), b"expected-").is_some() {
            drop_announced(&mut errors, &source, settings);
        }

        let (has_announced_errors, whole) = (errors.len() < count, (!sound.is_empty()).then(OnceCell::new));
        let named = Named::new(Parsed { ir, outline });
        let placer = Placer::new(&named);
        let mut findings: Vec<Finding> = errors.into_iter().map(|error| placer.place(error)).collect();
        findings.sort_by_key(|finding| finding.span.start);
        Chunk { lease, named, findings, carried: Vec::new(), has_syntax_errors, has_announced_errors, whole }
    }

    /// In the order of the text.
    pub fn shown(&self) -> Vec<&Diagnostic> {
        let mut all: Vec<_> = self.findings.iter().map(|finding| &finding.shown).chain(&self.carried).collect();
        all.sort_by_key(|shown| span_of(shown).start);
        all
    }

    /// What is worked out on request is kept, so it must belong to the chunk.
    pub fn ask<T>(&self, question: impl FnOnce(&Chunk) -> T) -> T {
        self.lease.run(|| question(self))
    }

    /// The same with every region read.
    pub fn whole(&self) -> &Chunk {
        let read = || Box::new(self.lease.run(|| Chunk::new(self.ir.source.clone(), self.ir.settings, &[])));
        self.whole.as_ref().map_or(self, |whole| whole.get_or_init(read))
    }
}

/// Of a diagnostic that has been placed, or of one of its notes.
pub fn span_of(shown: &Diagnostic) -> Span {
    if let Loc::Source(span) = shown.loc { span } else { Span::at(0) }
}

fn drop_announced(errors: &mut Vec<Diagnostic>, source: &Arc<Source>, settings: Settings) {
    let expectations = Expectations::new(source, true);
    let announces = |it: &Diagnostic| expectations.announces(it, Position::of(it.loc, source));
    let is_announced = |error: &Diagnostic| announces(error) || error.followers.iter().any(announces);
    let count = errors.len();
    errors.retain(|error| !is_announced(error));
    if errors.len() < count {
        return;
    }
    // Recovery explains some slips in other words than `gpuir-opt`, whose words a test announces.
    let mut ir = Ir::new(source.clone(), settings);
    let strict = parse_file(&mut ir, Span::new(0, source.text().len()), true).and_then(|root| verify(ir.op(root)));
    if strict.is_err_and(|error| announces(&error) && error.followers.iter().all(announces)) {
        errors.clear();
    }
}

/// A lint stands at an op, and quotes first the word that it is about.
fn with_subject(mut lint: Diagnostic) -> Diagnostic {
    if lint.subject.is_none() {
        lint.subject = lint.message.split('\'').nth(1).map(|word| Subject::Word(word.into()));
    }
    lint
}
