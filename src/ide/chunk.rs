//! One piece of a text between split markers: its IR, where that stands in the text, and what is wrong with it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use super::names::Names;
use super::ranges::Placer;
use crate::ir::{Diagnostic, Ir, Settings, Source, Span, Subject};
use crate::report::{Expectations, Position};
use crate::syntax::{OpText, Outline, Recovered, Token, parse_file, parse_recovering, token_at};
use crate::verify::{LenientVerifier, verify};

pub struct Chunk {
    pub ir: Ir,
    pub outline: Outline,
    pub findings: Vec<Finding>,
    pub has_announced_errors: bool,
    pub names: OnceCell<Names>,
    /// Set if some regions were passed over.
    whole: Option<OnceCell<Box<Chunk>>>,
}

pub struct Finding {
    /// As `gpuir-opt` would report it.
    pub raised: Diagnostic,
    /// With exact ranges, and with the followers as notes.
    pub shown: Diagnostic,
    pub span: Span,
}

impl Chunk {
    /// Passes over the `sound` regions.
    pub fn new(source: Arc<Source>, settings: Settings, sound: &[Span]) -> Chunk {
        let mut ir = Ir::new(source.clone(), settings);
        let Recovered { root, mut errors, lost_symbols, outline } = parse_recovering(&mut ir, sound);
        let mut verifier = LenientVerifier::new(lost_symbols);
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
        let mut chunk =
            Chunk { ir, outline, findings: Vec::new(), has_announced_errors, names: OnceCell::new(), whole };
        let placer = Placer::new(&chunk);
        let mut findings: Vec<Finding> = errors.into_iter().map(|error| placer.place(error)).collect();
        findings.sort_by_key(|finding| finding.span.start);
        chunk.findings = findings;
        chunk
    }

    /// The same with every region read.
    pub fn whole(&self) -> &Chunk {
        let read = || Box::new(Chunk::new(self.ir.source.clone(), self.ir.settings, &[]));
        self.whole.as_ref().map_or(self, |whole| whole.get_or_init(read))
    }

    pub fn text(&self) -> &[u8] {
        self.ir.source.text()
    }

    pub fn spelling(&self, span: Span) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.text()[span.range()])
    }

    /// An op's tokens from its name on, without those of its regions.
    pub fn header(&self, op: &OpText) -> impl Iterator<Item = (Token, Span)> {
        let (regions, end) = (&self.outline.regions[1..], op.span.end);
        let after = move |&(token, span): &(Token, Span)| {
            let region = regions.binary_search_by_key(&span.start, |region| region.span.start);
            let end = region.ok().filter(|_| token == Token::LBrace).map_or(span.end, |index| regions[index].span.end);
            Some(token_at(self.text(), end as usize))
        };
        std::iter::successors(Some(token_at(self.text(), op.name.start as usize)), after)
            .take_while(move |&(token, span)| token != Token::End && span.start < end)
    }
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
