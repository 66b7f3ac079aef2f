//! Quick fixes for diagnostics.

use regex::bytes::Regex;

use super::chunk::{Chunk, span_of};
use super::ranges::Finding;
use super::{Edit, Placed, line_around};
use crate::ir::{Diagnostic, Loc, Span, Subject};
use crate::report::severity_name;

pub struct Fix {
    pub title: String,
    pub edit: Edit,
    pub diagnostic: Diagnostic,
    /// It mends the slip, and does not merely announce it.
    pub is_preferred: bool,
}

impl Placed for Fix {
    fn moved(self, by: u32) -> Fix {
        Fix { edit: self.edit.moved(by), diagnostic: self.diagnostic.moved(by), ..self }
    }
}

impl Chunk {
    /// For the diagnostics on the lines of a range.
    pub fn fixes(&self, range: Span) -> Vec<Fix> {
        let is_near = |span: Span| {
            let line = line_around(self.text(), span.start as usize);
            line.start <= range.end && range.start <= line.end.max(span.end)
        };
        if self.carried.iter().any(|shown| is_near(span_of(shown))) {
            return self.whole().ask(|whole| whole.fixes(range));
        }
        self.findings
            .iter()
            .filter(|finding| is_near(finding.span))
            .flat_map(|it| [self.rewrite(it), self.respell(it), self.announce(it)])
            .flatten()
            .collect()
    }

    /// Turns what another version of MLIR writes into what MLIR 22 does.
    fn rewrite(&self, finding: &Finding) -> Option<Fix> {
        let line = line_around(self.text(), finding.span.start as usize);
        let (text, start) = (&self.text()[line.range()], line.start as usize);
        finding.raised.rewrites.iter().find_map(|rewrite| {
            let reaches_finding = |end: usize| start + end >= finding.span.start as usize;
            let pattern = Regex::new(&rewrite.pattern).ok()?;
            let found = pattern.captures_iter(text).find(|found| reaches_finding(found.get_match().end()))?;
            let (old, mut new) = (found.get_match(), Vec::new());
            found.expand(rewrite.template.as_bytes(), &mut new);
            let edit =
                Edit { span: Span::new(start + old.start(), start + old.end()), text: String::from_utf8(new).ok()? };
            let title = match edit.text.trim() {
                "" => format!("Remove '{}'", self.spelling(edit.span).trim()),
                new => format!("Change to '{new}'"),
            };
            Some(Fix { title, edit, diagnostic: finding.shown.clone(), is_preferred: true })
        })
    }

    fn respell(&self, finding: &Finding) -> Option<Fix> {
        let (_, rest) = finding.raised.help.as_ref().unwrap_or(&finding.raised.message).split_once("did you mean '")?;
        let (meant, _) = rest.split_once("'?")?;
        // An op's name may be written without its dialect.
        let Some(Subject::Word(word)) = &finding.raised.subject else { return None };
        let written = self.spelling(finding.span);
        let meant = meant.strip_prefix(word.strip_suffix(&*written).filter(|_| !written.is_empty())?).unwrap_or(meant);
        let edit = Edit { span: finding.span, text: meant.into() };
        Some(Fix { title: format!("Change to '{meant}'"), edit, diagnostic: finding.shown.clone(), is_preferred: true })
    }

    /// The comments with which `--verify-diagnostics` accepts the diagnostic, its notes and its followers.
    fn announce(&self, finding: &Finding) -> Option<Fix> {
        let (text, raised) = (self.text(), &finding.raised);
        let offset_of = |it: &Diagnostic| if let Loc::Source(span) = it.loc { Some(span.start) } else { None };
        let line_of = |offset| i64::from(self.ir.source.line_and_column(offset).0);
        let line = line_around(text, offset_of(raised)? as usize);
        let indent = &text[line.start as usize..][..line.range().len() - text[line.range()].trim_ascii_start().len()];
        let line_break = if text.get(line.end as usize) == Some(&b'\r') { "\r\n" } else { "\n" };

        // Above the comments that are there, so that their `@+1` stays true.
        let mut start = line.start;
        while let Some(above) = start.checked_sub(1).map(|end| line_around(text, end as usize))
            && text[above.range()].trim_ascii_start().starts_with(b"// expected-")
        {
            start = above.start;
        }
        let all = std::iter::once(raised).chain(&raised.followers).flat_map(|it| std::iter::once(it).chain(&it.notes));
        let all: Vec<(&Diagnostic, i64)> =
            all.filter_map(|it| Some((it, line_of(offset_of(it)?) - line_of(start)))).collect();
        let comments = all.iter().zip(0..).map(|(&(diagnostic, distance), index)| {
            let place = match distance {
                _ if distance == line_of(line.start) - line_of(start) => "@below".into(),
                ..0 => format!("@{}", distance - index),
                _ => format!("@+{}", distance + all.len() as i64 - index),
            };
            let (severity, message) =
                (severity_name(diagnostic.severity), diagnostic.message.lines().next().unwrap_or_default());
            format!("{}// expected-{severity} {place} {{{{{message}}}}}{line_break}", String::from_utf8_lossy(indent))
        });
        let edit = Edit { span: Span::at(start as usize), text: comments.collect() };
        let title = format!("Add an expected-{} comment", severity_name(raised.severity));
        Some(Fix { title, edit, diagnostic: finding.shown.clone(), is_preferred: false })
    }
}
