//! Reads pipelines and pass options from text. Every error points into that text.

use std::fmt;

use lalrpop_util::{ParseError, lalrpop_mod};

use super::pipeline::{ANY, unknown_pass};
use super::{Options, Pass, Pipeline};
use crate::ir::{Diagnostic, DialectSet, Result, Source, Span};
use crate::spec::prelude::*;
use crate::spec::versions::{self, Sort};

lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/pipeline.rs"
);

const MAX_NESTING: usize = 4096;

/// An error, and the text that it points into.
pub struct PipelineError {
    pub source: Source,
    pub diagnostic: Diagnostic,
}

impl fmt::Display for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.diagnostic.message)
    }
}

impl fmt::Debug for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Token {
    Name,
    /// A pass's options, with their braces.
    Options,
    Open,
    Close,
    Comma,
}

pub enum Element {
    Pass { name: Span, options: Option<Span> },
    Nested { anchor: Span, elements: Vec<Element> },
}

impl Pipeline {
    /// Reads a whole pipeline, such as `builtin.module(cse)`.
    pub fn parse(text: &str) -> Result<Pipeline, PipelineError> {
        Pipeline::parse_with(text, DialectSet::BUILT_IN)
    }

    /// The same, where an anchor may be an op of these dialects.
    pub fn parse_with(text: &str, dialects: DialectSet) -> Result<Pipeline, PipelineError> {
        Text(text, dialects).read(|text| match text.elements()?.as_slice() {
            [Element::Nested { anchor, elements }] => {
                let mut pipeline = Pipeline::new(text.anchor(*anchor)?);
                text.add_elements(&mut pipeline, elements).map(|()| pipeline)
            }
            _ => Err(Diagnostic::error(
                Span::at(0),
                "expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'",
            )),
        })
    }

    /// Reads a list with no anchor around it, such as `cse,canonicalize`, as a pipeline for any op.
    pub fn of_passes(text: &str) -> Result<Pipeline, PipelineError> {
        let mut pipeline = Pipeline::new(ANY);
        Text(text, DialectSet::BUILT_IN)
            .read(|text| text.add_elements(&mut pipeline, &text.elements()?))
            .map(|()| pipeline)
    }

    /// Appends the pass of a flag such as `--canonicalize=top-down=0`, nested under its own anchor where that differs.
    pub fn add_flag(&mut self, pass: &'static Pass, flag: &str) -> Result<(), PipelineError> {
        Text(flag, DialectSet::BUILT_IN).read(|text| {
            let start = flag.find('=').map_or(flag.len(), |equals| equals + 1);
            let options = text.options(pass, Span::new(start, flag.len()))?;
            self.push(pass, options).map_err(|why| Diagnostic::error(Span::new(0, flag.len()), why))
        })
    }
}

#[derive(Clone, Copy)]
struct Text<'t>(&'t str, DialectSet);

/// Structure.
impl<'t> Text<'t> {
    fn read<T>(self, read: impl FnOnce(Self) -> Result<T>) -> Result<T, PipelineError> {
        read(self)
            .map_err(|diagnostic| PipelineError { source: Source::new("<pass-pipeline>", self.0.into()), diagnostic })
    }

    fn at(self, span: Span) -> &'t str {
        &self.0[span.range()]
    }

    fn tokens(self) -> Result<Vec<(usize, Token, usize)>> {
        let (mut tokens, mut end, mut depth) = (Vec::new(), 0, 0usize);
        while let Some(blank) = self.0[end..].find(|c: char| !c.is_whitespace()) {
            let start = end + blank;
            let rest = &self.0[start..];
            let error = |message: &str| Diagnostic::error(Span::at(start), message);
            let (token, length) = match rest.as_bytes()[0] {
                b'(' if depth == MAX_NESTING => return Err(error("nesting is deeper than the limit of 4096 levels")),
                b')' if depth == 0 => {
                    return Err(error(
                        "encountered extra closing ')' creating unbalanced parentheses while parsing pipeline",
                    ));
                }
                b'(' => (Token::Open, 1),
                b')' => (Token::Close, 1),
                b',' => (Token::Comma, 1),
                b'{' => {
                    let close = find_outside_brackets(&rest[1..], |byte| byte == b'}');
                    (
                        Token::Options,
                        close.ok_or_else(|| error("missing closing '}' while processing pass options"))? + 2,
                    )
                }
                _ => (Token::Name, rest.find(|c: char| c.is_whitespace() || "(),{".contains(c)).unwrap_or(rest.len())),
            };
            depth = depth + usize::from(matches!(token, Token::Open)) - usize::from(matches!(token, Token::Close));
            end = start + length;
            tokens.push((start, token, end));
        }
        match depth {
            0 => Ok(tokens),
            _ => Err(Diagnostic::error(Span::at(end), "encountered unbalanced parentheses while parsing pipeline")),
        }
    }

    fn elements(self) -> Result<Vec<Element>> {
        grammar::ElementsParser::new().parse(self.tokens()?.into_iter().map(Ok)).map_err(|error| match error {
            ParseError::UnrecognizedToken { token: (start, _, end), expected } => {
                let message = match expected.iter().any(|name| name == "\"name\"") {
                    true => "expected the name of a pass or of an operation",
                    false => "expected ',' after parsing pipeline",
                };
                Diagnostic::error(Span::new(start, end), message)
            }
            ParseError::User { error } => error,
            _ => Diagnostic::error(Span::at(self.0.len()), "expected the name of a pass or of an operation"),
        })
    }

    /// MLIR takes any name here, and then silently runs nothing.
    fn anchor(self, span: Span) -> Result<&'t str> {
        let name = self.at(span);
        if name == ANY || self.1.op(name).is_some() {
            return Ok(name);
        }
        let error = Diagnostic::error(span, format!("'{name}' does not refer to a registered operation"));
        Err(versions::explain_op(error, name, self.1.op_names()))
    }

    fn add_elements(self, pipeline: &mut Pipeline, elements: &[Element]) -> Result {
        elements.iter().try_for_each(|element| match *element {
            Element::Nested { anchor, ref elements } => {
                self.add_elements(pipeline.nest(self.anchor(anchor)?), elements)
            }
            Element::Pass { name, options } => self.add_pass(pipeline, name, options),
        })
    }

    fn add_pass(self, pipeline: &mut Pipeline, span: Span, braces: Option<Span>) -> Result {
        let name = self.at(span);
        let pass = super::find(name)
            .ok_or_else(|| super::missing::explain(Diagnostic::error(span, unknown_pass(name)), name))?;
        let options = self.options(pass, braces.map_or(Span::at(0), without_ends))?;
        if let Some(needed) = pipeline.missing_nest(pass) {
            let message = format!(
                "Can't add pass '{}' restricted to '{needed}' on a PassManager intended to run on '{}', did you intend \
                 to nest?",
                pass.title,
                pipeline.anchor_name()
            );
            return Err(Diagnostic::error(span, message).with_help(format!("write '{needed}({name})'")));
        }
        pipeline.push(pass, options).map_err(|why| Diagnostic::error(span, why))
    }
}

/// Options.
impl Text<'_> {
    fn options(self, pass: &Pass, span: Span) -> Result<Options> {
        let mut options = Options::new(pass.options);
        for entry in self.split(span, |byte| byte.is_ascii_whitespace()).filter(|entry| entry.start < entry.end) {
            let equals = self.at(entry).find('=').map_or(entry.end, |offset| entry.start + offset as u32);
            let key = Span { end: equals, ..entry };
            let value = self.unwrapped(Span { start: entry.end.min(equals + 1), ..entry });
            let name = self.at(key);
            let option = pass.options.iter().find(|option| option.name == name).ok_or_else(|| {
                let error = Diagnostic::error(key, format!("no such option {name} for '{}'", pass.name));
                explain_unknown_option(error, name, pass)
            })?;
            let items = match option.is_list() {
                true if value.start == value.end => Vec::new(),
                true => self.split(value, |byte| byte == b',').map(|item| self.unwrapped(item)).collect(),
                false => vec![value],
            };
            for item in items {
                options
                    .set(name, self.at(item))
                    .map_err(|why| Diagnostic::error(item, why).suggesting(self.at(item), option.choices()))?;
            }
        }
        Ok(options)
    }

    /// The pieces between the separators that stand outside brackets and quotes.
    fn split(self, span: Span, is_separator: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = Span> {
        let mut rest = Some(span);
        std::iter::from_fn(move || {
            let span = rest?;
            let end = find_outside_brackets(self.at(span), is_separator).map(|offset| span.start + offset as u32);
            rest = end.map(|end| Span { start: end + 1, ..span });
            Some(Span { end: end.unwrap_or(span.end), ..span })
        })
    }

    /// A value without white space, and without one pair of quotes or braces around the whole of it.
    fn unwrapped(self, span: Span) -> Span {
        let trim = |span: Span| {
            let start = span.end as usize - self.at(span).trim_start().len();
            Span::new(start, start + self.at(span).trim().len())
        };
        let span = trim(span);
        let is_wrapped = match self.at(span).as_bytes() {
            [b'"', .., b'"'] | [b'\'', .., b'\''] => true,
            [b'{', inner @ .., b'}'] => {
                find_outside_brackets(&self.at(span)[1..], |byte| byte == b'}') == Some(inner.len())
            }
            _ => false,
        };
        if is_wrapped { trim(without_ends(span)) } else { span }
    }
}

fn explain_unknown_option(error: Diagnostic, name: &str, pass: &Pass) -> Diagnostic {
    if let Some(change) = versions::find(Sort::Option, pass.name, name) {
        return change.explain(error, name);
    }
    let names: Vec<_> = pass.options.iter().map(|option| option.name).collect();
    match error.suggesting(name, names.iter().copied()) {
        error if error.help.is_some() => error,
        error if names.is_empty() => error.with_help("it has no options"),
        error => error.with_help(format!("its options are {}", names.join(", "))),
    }
}

fn without_ends(span: Span) -> Span {
    Span { start: span.start + 1, end: span.end - 1 }
}

/// The first wanted byte that is in no braces or quotes. Parentheses hide only commas, so that an unbalanced regular
/// expression still ends where its option does.
fn find_outside_brackets(text: &str, is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut braces, mut parentheses, mut offset) = (0usize, 0usize, 0);
    while let Some(&byte) = bytes.get(offset) {
        match byte {
            _ if is_wanted(byte) && braces == 0 && (parentheses == 0 || byte != b',') => return Some(offset),
            b'{' => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            b'(' => parentheses += 1,
            b')' => parentheses = parentheses.saturating_sub(1),
            b'"' | b'\'' => offset += memchr::memchr(byte, &bytes[offset + 1..]).map_or(0, |length| length + 1),
            _ => {}
        }
        offset += 1;
    }
    None
}
