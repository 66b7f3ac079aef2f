//! Getting past text that could not be read. Brackets may be the very thing that is wrong, so lines count for more.

use super::{OpParser, OpText, Scope, braces};
use crate::ir::{BlockId, Diagnostic, Loc, Name, OpId, OpState, RegionId, Result, Span, Subject};
use crate::spec::prelude::*;
use crate::spec::{OpDef, Trait};
use crate::syntax::spelling::Spelling;
use crate::syntax::{Token, lexer};

/// The brackets that are open in the skipped text.
#[derive(Default)]
struct Brackets {
    round_or_square: usize,
    /// For each dictionary, whether its brace ends a line.
    dictionaries: Vec<bool>,
}

impl<'s> OpParser<'s> {
    /// Runs `parse` for an op or another item. If it fails, goes on to the next.
    pub(in crate::syntax::op::parse) fn recovering(&mut self, parse: fn(&mut Self) -> Result) {
        let (start, previous_end) = (self.span(), self.previous_end());
        let (first_new_op, outer) = (self.ir.op_bound(), (self.name_span, self.default_dialect, self.parser.custom_op));
        let Err(mut error) = parse(self) else { return };
        (self.name_span, self.default_dialect, self.parser.custom_op) = outer;
        // MLIR blames the end of the previous op for a token that can start none.
        if error.loc == Span::at(previous_end).into() && start.start < start.end {
            error.subject = Some(Subject::Range(start));
        }
        self.record_failure(error);

        let mut from = start;
        let last = self.ir.block(self.block).last_op().map(|op| op.id);
        if let Some(unfinished) = last.filter(|op| op.index() >= first_new_op) {
            self.lose(unfinished);
        }
        // An op may have ended early only because the rest of its line is what went wrong.
        if !self.has_line_break(previous_end, start.start as usize) && !self.starts_item(start.start as usize) {
            let ops = &mut self.recovery().outline.ops;
            if let Some(previous) = ops.pop_if(|op| op.span.end as usize == previous_end) {
                self.lose(previous.id);
                from = previous.span;
            }
        }
        self.skip_op(from.start, start.start);
    }

    /// Goes on after the label at `name`, whose arguments could not be read. It may be no label at all, but the rest of
    /// a branch.
    pub(in crate::syntax::op::parse) fn skip_label(&mut self, block: BlockId, name: Span, error: Diagnostic) -> Result {
        if self.recovery.is_none() {
            return Err(error);
        }
        self.record_failure(error);
        let previous = self.ir.block(self.block);
        if previous.parent_op().is_none() && previous.terminator().is_none() && previous.id != block {
            self.append_stand_in(name.into());
        }
        self.scopes.undefine_block(&self.parser.text[name.range()]);
        self.doubt(&self.parser.text[name.range()]);
        self.block = block;
        self.append_stand_in(Loc::Unknown);
        self.resume_at(name.start as usize);
        let regions = self.skip_tokens(name.start, false);
        self.append(OpState { regions: regions.into(), ..OpState::new(OpDef::stand_in().kind, name.into()) });
        Ok(())
    }

    /// A second failure on one line is taken to follow from the first.
    fn record_failure(&mut self, error: Diagnostic) {
        let source = self.ir.source.clone();
        let line = |error: &Diagnostic| match (&error.subject, error.loc) {
            (&Some(Subject::Range(span)), _) | (_, Loc::Source(span)) => Some(source.line_and_column(span.start).0),
            _ => None,
        };
        if self.recovery().errors.last().is_none_or(|last| line(last) != line(&error)) {
            self.record(error);
        }
        if self.is_too_deep() {
            self.recovery().has_given_up = true;
        }
    }

    fn lose(&mut self, op: OpId) {
        let name = self.ir.op(op).symbol_name();
        self.recovery().lost_symbols.extend(name);
        self.ir.make_stand_in(op);
    }

    /// Rereads an op from its start, and goes at least past the token at `floor`.
    fn skip_op(&mut self, start: u32, floor: u32) {
        self.resume_at(start as usize);
        if matches!(self.token(), Token::Hash | Token::Bang) {
            self.doubt(&self.spelling()[1..]);
        }
        while matches!(self.token(), Token::Percent | Token::Comma | Token::Colon | Token::Integer | Token::Equal)
            && !self.has_line_break(start as usize, self.span().start as usize)
        {
            if self.at(Token::Percent) {
                self.doubt_value(self.span());
                self.doubt(self.spelling());
            }
            if self.advance() == b"=" {
                break;
            }
        }
        let (name, def) = (self.span(), self.op_named(self.token(), self.span()));
        let defines_symbol = def.is_none_or(|def| def.has(Trait::Symbol) || def.has(Trait::OptionalSymbol));
        let recovery = self.recovery();
        let (doubts, values, symbols) =
            (recovery.doubts.len(), recovery.outline.values.len(), recovery.lost_symbols.len());
        let floor = floor.max(recovery.last_region_end.saturating_sub(1));

        let outer = std::mem::replace(&mut self.default_dialect, def.map_or("func", |def| def.default_dialect));
        self.resume_at(start as usize);
        let regions = self.skip_tokens(floor, defines_symbol);
        self.default_dialect = outer;

        let span = Span::new(start as usize, self.previous_end().max(start as usize));
        let recovery = self.recovery();
        if def.is_some_and(|def| def.has(Trait::Symbol)) && recovery.lost_symbols.len() == symbols {
            recovery.lost_symbols.insert(Name::new(""));
        }
        if !regions.is_empty() {
            // The other names were arguments of the regions.
            recovery.drop_doubts(doubts);
            let outer = recovery.region();
            let arguments = recovery.outline.values[values..].iter_mut();
            arguments.filter(|value| matches!(value.scope, Scope::Region(index) if index == outer)).for_each(|value| {
                value.scope = Scope::Text(span);
            });
        }
        let name = if name.end <= span.end { name } else { Span::at(span.end as usize) };
        let id = self.append(OpState { regions: regions.into(), ..OpState::new(OpDef::stand_in().kind, name.into()) });
        self.recovery().outline.ops.push(OpText { id, kind: def.map(|def| def.kind), span, name });
        if def.is_some_and(|def| def.has(Trait::Isolated)) {
            self.settle_forward_uses(start);
        }
    }

    /// Moves on to the next item, and gives the regions on the way that belong to no op.
    fn skip_tokens(&mut self, floor: u32, defines_symbol: bool) -> Vec<RegionId> {
        let column = self.ir.source.line_and_column(self.span().start).1;
        let (mut regions, mut open) = (Vec::new(), Brackets::default());
        loop {
            if self.recovery().has_given_up {
                self.parser.resume_at(self.parser.text.len());
            }
            let span = self.span();
            if self.at(Token::End) || (span.start > floor && self.ends_skipping(column, &open)) {
                return regions;
            }
            match self.token() {
                Token::Percent => self.doubt_value(span),
                Token::At if defines_symbol => {
                    let name = self.optional_symbol_name();
                    self.recovery().lost_symbols.extend(name);
                    continue;
                }
                Token::LBrace if let Some(region) = self.skipped_region() => {
                    regions.extend(self.ir.region(region).parent_op().is_none().then_some(region));
                    open = Brackets::default();
                    continue;
                }
                Token::LBrace => open.dictionaries.push(self.ends_line(span)),
                Token::RBrace => drop(open.dictionaries.pop()),
                Token::LParen | Token::LSquare => open.round_or_square += 1,
                Token::RParen | Token::RSquare => open.round_or_square = open.round_or_square.saturating_sub(1),
                _ => {}
            }
            self.advance();
        }
    }

    /// Moves past the region at the current brace, unless that opens a dictionary. No region is parsed twice.
    fn skipped_region(&mut self) -> Option<RegionId> {
        let brace = self.span();
        let known = &self.recovery().outline.regions[1..];
        if let Ok(index) = known.binary_search_by_key(&brace.start, |region| region.span.start) {
            let region = known[index];
            self.resume_at(region.span.end as usize);
            return Some(region.id);
        }
        let (first, span) = self.token_after(brace);
        let is_entry = matches!(self.token_after(span).0, Token::Equal | Token::Comma | Token::RBrace);
        let is_region = match first {
            Token::Word | Token::String => self.op_named(first, span).is_some() || (!is_entry && self.ends_line(brace)),
            Token::Percent | Token::Caret => true,
            _ => false,
        };
        if !is_region {
            return None;
        }
        self.region(&[]).map_err(|error| self.record_failure(error)).ok()
    }

    /// Takes a name that is not in scope for one that the skipped text defines.
    fn doubt_value(&mut self, span: Span) {
        let name = &self.parser.text[span.range()];
        if self.scopes.defines(name) || self.is_doubted(name) {
            return;
        }
        let placeholders: Vec<_> =
            (0..).map_while(|number| self.scopes.take_placeholder((Spelling::new(name), number))).collect();
        self.recovery().abandoned.extend(placeholders);
        self.doubt(name);
        self.note_value(span, None);
    }

    /// Whether the current token no longer belongs to an item that started in this column.
    fn ends_skipping(&mut self, column: u32, open: &Brackets) -> bool {
        let (span, region) = (self.span(), self.recovery().region());
        let starts_line = self.has_line_break(self.previous_end(), span.start as usize);
        match self.token() {
            Token::RBrace if starts_line => open.dictionaries.last() != Some(&true),
            Token::RBrace if region == 0 || !open.dictionaries.is_empty() => false,
            Token::RBrace => {
                let (text, opening) = (self.parser.text, self.recovery().outline.regions[region].span);
                !self.ends_line(opening)
                    || !*self.recovery().has_stray_closer.get_or_insert_with(|| braces::surplus(text) < 0)
            }
            _ if !starts_line => false,
            _ if self.starts_item(span.start as usize) => true,
            Token::Word | Token::Percent | Token::Equal | Token::Caret => {
                let is_outside = open.round_or_square == 0 && open.dictionaries.is_empty();
                let is_clause = self.token_after(span).0 == Token::LBrace;
                is_outside && !is_clause && self.ir.source.line_and_column(span.start).1 <= column
            }
            _ => false,
        }
    }

    /// Whether the text at an offset clearly starts an op, a block or an alias definition.
    fn starts_item(&self, offset: usize) -> bool {
        use Token::*;
        let first = lexer::token_at(self.parser.text, offset);
        let mut rest = std::iter::successors(Some(first), |&(_, span)| Some(self.token_after(span))).skip(1);
        let mut next = || rest.next().map_or(End, |(token, _)| token);
        match first.0 {
            Percent => {
                let mut after = std::iter::repeat_with(next)
                    .take(256)
                    .skip_while(|it| matches!(it, Percent | Comma | Colon | Integer));
                after.next() == Some(Equal) && matches!(after.next(), Some(Word | String))
            }
            Word if self.op_named(Word, first.1).is_some() => true,
            Word => self.parser.text[first.1.range()].contains(&b'.') && !matches!(next(), Equal | Comma | RBrace),
            String => next() == LParen,
            Caret => match next() {
                LParen => std::iter::repeat_with(next).take(256).skip_while(|&it| it != RParen).nth(1) == Some(Colon),
                other => other == Colon,
            },
            Hash | Bang => next() == Equal,
            other => other == MetadataStart,
        }
    }

    fn op_named(&self, token: Token, span: Span) -> Option<&'static OpDef> {
        let (written, dialects) = (self.text_of(span), self.settings.dialects);
        match token {
            Token::String => dialects.op(written.trim_matches('"')),
            Token::Word => {
                dialects.op(&written).or_else(|| dialects.op(&format!("{}.{written}", self.default_dialect)))
            }
            _ => None,
        }
    }

    fn token_after(&self, span: Span) -> (Token, Span) {
        lexer::token_at(self.parser.text, span.end as usize)
    }

    fn ends_line(&self, token: Span) -> bool {
        self.has_line_break(token.end as usize, self.token_after(token).1.start as usize)
    }

    /// In the text as it was written, before any brace was put in.
    fn has_line_break(&self, start: usize, end: usize) -> bool {
        self.ir.source.text().get(start..end).is_some_and(|between| between.contains(&b'\n'))
    }
}
