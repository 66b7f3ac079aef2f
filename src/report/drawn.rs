//! A diagnostic as miette draws it for a terminal, with its notes as labels on the source.

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report};

use super::{Position, callers, render};
use crate::ir::{Diagnostic, Loc, Severity, Source};

/// miette quotes whole lines, so longer ones are left to the plain form.
const MAX_LINE_BYTES: usize = 400;

pub fn draw(diagnostic: &Diagnostic, source: &Source, color: bool) -> String {
    try_draw(diagnostic, source, color).unwrap_or_else(|| render(diagnostic, source))
}

fn try_draw(diagnostic: &Diagnostic, source: &Source, color: bool) -> Option<String> {
    let text = str::from_utf8(source.text()).ok()?;
    let mut labels = vec![LabeledSpan::new_primary_with_span(None, span_in(diagnostic.loc, source, text)?)];
    let mut help = Vec::from_iter(diagnostic.remarks());
    let notes = diagnostic.notes.iter().map(|note| (note.loc, note.message.as_str()));
    for (loc, message) in callers(diagnostic.loc).map(|caller| (caller, "called from")).chain(notes) {
        match (span_in(loc, source, text), Position::of(loc, source)) {
            (Some(span), _) => labels.push(LabeledSpan::at(span, message)),
            (None, Some(Position { file, line, column })) => help.push(format!("{file}:{line}:{column}: {message}")),
            (None, None) => help.push(message.to_owned()),
        }
    }
    let mut drawing = MietteDiagnostic::new(&diagnostic.message).with_labels(labels);
    drawing.help = (!help.is_empty()).then(|| help.join("\n"));
    drawing.severity = Some(match diagnostic.severity {
        Severity::Error => miette::Severity::Error,
        Severity::Warning => miette::Severity::Warning,
        Severity::Remark | Severity::Note => miette::Severity::Advice,
    });
    let report = Report::new(drawing).with_source_code(NamedSource::new(source.name(), text.to_owned()));
    let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut out = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(1).with_wrap_lines(false);
    handler.render_report(&mut out, report.as_ref()).ok()?;
    Some(out)
}

/// The bytes to underline, if the location is on a line of the source that is short enough to draw.
fn span_in(loc: Loc, source: &Source, text: &str) -> Option<std::ops::Range<usize>> {
    let position = Position::of(loc, source)?;
    let line = position.line_in(source).filter(|line| line.len() <= MAX_LINE_BYTES)?;
    let start = line.start + position.column as usize - 1;
    let end = if let Loc::Source(span) = loc { (span.end as usize).clamp(start, line.end) } else { start };
    text.get(start..end).map(|_| start..end)
}
