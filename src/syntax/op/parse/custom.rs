//! The custom form: finding the op that a bare name stands for, and running its parser.

use std::mem::replace;

use super::{OpParser, complete_parsed};
use crate::ir::{Diagnostic, Loc, OpId, OpState, Result, Span, Type};
use crate::spec::prelude::*;
use crate::spec::{OpDef, versions};

impl OpParser<'_> {
    /// Where the name of the op that is being parsed stands.
    pub fn name_span(&self) -> Span {
        self.name_span
    }

    /// [`Parser::error_at`](crate::syntax::Parser::error_at) the op's name.
    pub fn error_at_name(&self, message: impl Into<String>) -> Diagnostic {
        self.error_at(self.name_span, message)
    }

    /// How many results stand before the op's `=`.
    pub fn named_results(&self) -> usize {
        self.named_results
    }

    fn custom_name(&mut self) -> Result<&'static OpDef> {
        let key = (self.default_dialect.as_ptr(), self.spelling_of(self.span()));
        if let Some(&def) = self.definitions.get(&key) {
            return Ok(def);
        }
        self.find_custom_name().inspect(|def| _ = self.definitions.insert(key, def))
    }

    #[cold]
    fn find_custom_name(&mut self) -> Result<&'static OpDef> {
        let span = self.span();
        if Type::from_keyword(self.spelling()).is_some_and(Type::is_integer) {
            return Err(self.missing(super::NO_NAME));
        }
        let written = self.text_of(span);
        let has_dialect = written.split_once('.').is_some_and(|(_, rest)| !rest.is_empty());
        let name = if has_dialect { written.to_string() } else { format!("{}.{written}", self.default_dialect) };
        let Some(def) = self.settings.dialects.op(&name) else {
            self.advance();
            return Err(self.unknown_op(span, &written, &name));
        };
        Ok(def)
    }

    fn unknown_op(&self, span: Span, written: &str, name: &str) -> Diagnostic {
        // The op before it has ended where another version has a further clause.
        if !written.contains('.')
            && let Some(previous) = self.ir.block(self.block).last_op().map(|op| op.name())
            && let Some(change) = versions::clause_in(previous, self.line_from(span.start.saturating_sub(1)))
        {
            let error = self.plain_error(span, format!("custom op '{previous}' has no clause '{written}'"));
            return change.explain(error, change.names);
        }
        let tried = if written == name { String::new() } else { format!(" (tried '{name}' as well)") };
        let dialect = name.split('.').next().unwrap_or_default();
        let error = if self.settings.dialects.dialect(dialect).is_some() {
            self.plain_error(span, format!("custom op '{written}' is unknown{tried}"))
        } else {
            let known = self.settings.dialects.dialect_names().collect::<Vec<_>>().join(", ");
            self.plain_error(span, format!("Dialect `{dialect}' not found for custom op '{written}' {tried}"))
                .with_note(span, format!("Available dialects: {known}"))
        };
        if self.wants_suggestions() {
            versions::explain_op(error, name, self.settings.dialects.op_names())
        } else {
            error
        }
    }

    /// The text from an offset up to a comment or the end of its line, within a limit.
    fn line_from(&self, start: u32) -> &[u8] {
        const MOST_BYTES: usize = 1000;
        let rest = &self.parser.text[start as usize..];
        let rest = &rest[..rest.len().min(MOST_BYTES)];
        &rest[..memchr::memchr2(b'\n', b'/', rest).unwrap_or(rest.len())]
    }

    /// Adds help to an error in the line of an op's name, if that line has the syntax of another version.
    #[cold]
    fn explain_syntax(&self, error: Diagnostic, def: &OpDef, name: Span) -> Diagnostic {
        let line = self.line_from(name.start);
        let is_in_line = matches!(error.loc, Loc::Source(at) if at.start as usize <= name.start as usize + line.len());
        match is_in_line.then(|| versions::clause_in(def.name, line)).flatten() {
            Some(change) => change.explain(error, change.names),
            None => error,
        }
    }

    pub(super) fn custom_operation(&mut self, named_results: usize) -> Result<OpId> {
        let span = self.span();
        let def = self.custom_name()?;
        self.custom_parts(def, span, named_results).map_err(|error| self.explain_syntax(error, def, span))
    }

    fn sort_attributes(&self, state: &mut OpState) -> Result {
        state.attributes.sort_by_key(|entry| entry.name);
        let Some(pair) = state.attributes.windows(2).find(|pair| pair[0].name == pair[1].name) else { return Ok(()) };
        Err(self.error_at_name(format!("attribute '{}' occurs more than once in the attribute list", pair[0].name)))
    }

    fn custom_parts(&mut self, def: &'static OpDef, span: Span, named_results: usize) -> Result<OpId> {
        self.advance();
        let outer = (
            replace(&mut self.name_span, span),
            replace(&mut self.named_results, named_results),
            replace(&mut self.default_dialect, def.default_dialect),
            self.parser.custom_op.replace(def.name),
        );
        let mut state = OpState::new(def.kind, span.into());
        match (def.parse, &def.format) {
            (Some(parse), _) => parse(self, &mut state)?,
            (None, Some(format)) => self.declared(format, &mut state)?,
            (None, None) => return Err(self.error_at_name("has no custom assembly form")),
        }
        if state.attributes.len() > 1 {
            self.sort_attributes(&mut state)?;
        }
        (self.name_span, self.named_results, self.default_dialect, self.parser.custom_op) = outer;
        complete_parsed(self.ir, &mut state);
        Ok(self.ir.create_verbatim(&state))
    }
}
