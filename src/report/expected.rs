//! `--verify-diagnostics`: matches diagnostics against the `expected-error {{text}}` comments of the input.

use std::collections::BTreeMap;

use regex::Regex;

use super::{Position, severity_name};
use crate::ir::{Diagnostic, Loc, Severity, Source, Span};

pub struct Expectations {
    /// By line; `None` holds those of `@unknown`.
    by_line: BTreeMap<Option<i64>, Vec<Expectation>>,
    /// Whether a diagnostic that no comment expects is fine.
    only_expected: bool,
    failures: Vec<Diagnostic>,
}

struct Expectation {
    severity: Severity,
    comment: Span,
    text: String,
    pattern: Option<Regex>,
    met: bool,
}

/// The pieces of `expected-error-re @below {{text}}`.
struct Comment<'t> {
    severity: Severity,
    is_regex: bool,
    place: &'t str,
    text: &'t str,
}

impl<'t> Comment<'t> {
    /// The comment that ends a line, and the offset at which it starts.
    fn find(line: &'t str) -> Option<(usize, Comment<'t>)> {
        const PREFIX: &str = "expected-";
        let line = line.trim_end().strip_suffix("}}")?;
        line.match_indices(PREFIX).find_map(|(start, _)| Some((start, Comment::read(&line[start + PREFIX.len()..])?)))
    }

    fn read(text: &'t str) -> Option<Comment<'t>> {
        let severities = [Severity::Error, Severity::Warning, Severity::Remark, Severity::Note];
        let (severity, rest) = severities
            .into_iter()
            .find_map(|severity| Some((severity, text.strip_prefix(severity_name(severity))?)))?;
        let (is_regex, rest) = rest.strip_prefix("-re").map_or((false, rest), |rest| (true, rest));
        let (place, text) = rest.split_once("{{")?;
        let place = place.trim_matches(' ');
        let is_place = matches!(place, "" | "@above" | "@below" | "@unknown") || line_offset(place).is_some();
        is_place.then_some(Comment { severity, is_regex, place, text })
    }
}

fn line_offset(place: &str) -> Option<i32> {
    place.strip_prefix('@').filter(|offset| offset.starts_with(['+', '-']))?.parse().ok()
}

/// Text is literal, but for the regular expressions between `{{` and `}}`.
fn compile(mut text: &str) -> Result<Regex, String> {
    let mut pattern = String::from("(?s)");
    while let Some((literal, rest)) = text.split_once("{{") {
        let (expression, rest) = rest.split_once("}}").ok_or("found start of regex with no end '}}'")?;
        pattern += &format!("{}({expression})", regex::escape(literal));
        text = rest;
    }
    Regex::new(&(pattern + &regex::escape(text))).map_err(|error| {
        let explanation = error.to_string();
        format!("invalid regex: {}", explanation.lines().last().unwrap_or_default().trim_start_matches("error: "))
    })
}

impl Expectations {
    pub fn new(source: &Source, only_expected: bool) -> Expectations {
        let mut expectations = Expectations { by_line: BTreeMap::new(), only_expected, failures: Vec::new() };
        // `@above` and `@below` skip the lines that hold other expectations.
        let (mut last_plain_line, mut waiting) = (0, Vec::new());
        let lines = source.text().split(|&byte| byte == b'\n').zip(source.line_starts());
        let mut number = 0;
        for (line, &line_start) in lines {
            number += 1;
            let line = line.utf8_chunks().last().map_or("", |chunk| chunk.valid());
            let Some((offset, comment)) = Comment::find(line) else {
                last_plain_line = number;
                waiting.drain(..).for_each(|expectation| expectations.add(Some(number), expectation));
                continue;
            };
            let Some(expectation) = expectations.prepare(&comment, Span::at(line_start as usize + offset)) else {
                continue;
            };
            match comment.place {
                "@below" => waiting.push(expectation),
                "@above" => expectations.add(Some(last_plain_line), expectation),
                "@unknown" => expectations.add(None, expectation),
                place => expectations.add(Some(number + i64::from(line_offset(place).unwrap_or(0))), expectation),
            }
        }
        waiting.into_iter().for_each(|expectation| expectations.add(Some(number + 1), expectation));
        expectations
    }

    fn prepare(&mut self, comment: &Comment, span: Span) -> Option<Expectation> {
        let pattern = comment.is_regex.then(|| compile(comment.text)).transpose();
        let pattern = pattern.map_err(|why| self.failures.push(Diagnostic::error(span, why))).ok()?;
        Some(Expectation { severity: comment.severity, comment: span, text: comment.text.into(), pattern, met: false })
    }

    fn add(&mut self, line: Option<i64>, expectation: Expectation) {
        self.by_line.entry(line).or_default().push(expectation);
    }

    /// Takes a diagnostic and its notes. Its help is advice that MLIR does not give, and does not count.
    pub fn check(&mut self, diagnostic: &Diagnostic, source: &Source) {
        self.check_one(diagnostic.severity, diagnostic.loc, &diagnostic.message, source);
        diagnostic.notes.iter().for_each(|note| self.check(note, source));
    }

    /// Whether a comment announces the diagnostic, whatever its notes.
    pub fn announces(&self, diagnostic: &Diagnostic, position: Option<Position>) -> bool {
        let mut candidates = self.by_line.get(&position.map(|position| position.line.into())).into_iter().flatten();
        candidates.any(|it| it.severity == diagnostic.severity && it.matches(&diagnostic.message))
    }

    fn check_one(&mut self, severity: Severity, loc: Loc, message: &str, source: &Source) {
        let candidates = match Position::of(loc, source) {
            Some(position) if position.file != source.name() => None,
            position => self.by_line.get_mut(&position.map(|position| position.line.into())),
        };
        let mut near_miss = None;
        for expectation in candidates.into_iter().flatten().filter(|expectation| expectation.matches(message)) {
            if expectation.severity == severity {
                expectation.met = true;
                return;
            }
            near_miss = Some((expectation.comment, severity_name(expectation.severity)));
        }
        let emitted = severity_name(severity);
        match near_miss {
            _ if self.only_expected => {}
            Some((comment, expected)) => {
                let message = format!("'{emitted}' diagnostic emitted when expecting a '{expected}'");
                self.failures.push(Diagnostic::error(comment, message));
            }
            None => self.failures.push(Diagnostic::error(loc, format!("unexpected {emitted}: {message}"))),
        }
    }

    /// Everything that went against the comments; nothing if the input behaved as they say.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        let mut unmet: Vec<_> = self.by_line.into_values().flatten().filter(|expectation| !expectation.met).collect();
        unmet.sort_by_key(|expectation| expectation.comment.start);
        self.failures.extend(unmet.into_iter().map(|Expectation { severity, comment, text, .. }| {
            Diagnostic::error(comment, format!("expected {} \"{text}\" was not produced", severity_name(severity)))
        }));
        self.failures
    }
}

impl Expectation {
    fn matches(&self, message: &str) -> bool {
        self.pattern.as_ref().map_or_else(|| message.contains(&self.text), |pattern| pattern.is_match(message))
    }
}
