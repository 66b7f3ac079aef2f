//! Reading a file's ops. This module has the top level and what all ops share: result names and trailing locations.

mod ahead;
mod custom;
mod declared;
mod generic;
mod pieces;
mod recovery;
mod region;
mod scope;

pub use declared::Bindings;
pub use generic::{complete_parsed, set_properties};
pub use pieces::Argument;
pub use recovery::{OpText, Outline, Recovered, ValueText, parse_recovering};
pub use scope::OperandRef;

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Attr, BlockId, Diagnostic, Ir, Loc, OpId, OpState, Place, Result, Span};
use crate::spec::prelude::*;
use crate::spec::{OpDef, ops};
use crate::syntax::spelling::Spelling;
use crate::syntax::{Parser, Token};

const NO_NAME: &str = "expected operation name in quotes";

/// A [`Parser`] that also knows values, blocks and the IR that is being built.
pub struct OpParser<'s> {
    parser: Parser<'s>,
    pub ir: &'s mut Ir,
    scopes: scope::Scopes<'s>,
    /// The block that the op being parsed will join.
    block: BlockId,
    /// The name of the op whose custom syntax is being parsed, and how many results it was given.
    name_span: Span,
    named_results: usize,
    default_dialect: &'static str,
    /// By default dialect and spelling.
    definitions: FxHashMap<(*const u8, Spelling<'s>), &'static OpDef>,
    /// What other threads have read, last first.
    runs: Vec<ahead::Run>,
    spare_frames: Vec<declared::Frame>,
    has_deferred_locations: bool,
    /// Set if parsing goes on after an error.
    recovery: Option<Box<recovery::Recovery<'s>>>,
}

impl<'s> Deref for OpParser<'s> {
    type Target = Parser<'s>;

    fn deref(&self) -> &Parser<'s> {
        &self.parser
    }
}

impl<'s> DerefMut for OpParser<'s> {
    fn deref_mut(&mut self) -> &mut Parser<'s> {
        &mut self.parser
    }
}

impl<'s> AsMut<Parser<'s>> for OpParser<'s> {
    fn as_mut(&mut self) -> &mut Parser<'s> {
        &mut self.parser
    }
}

/// Parses a part of the IR's source, without verifying it. With `implicit_module`, anything but a single module is
/// wrapped in one.
pub fn parse_file(ir: &mut Ir, span: Span, implicit_module: bool) -> Result<OpId> {
    let source = ir.source.clone();
    with_top_level(ir, span, implicit_module, |ir, module, block| {
        OpParser::new(ir, &source.text()[..span.end as usize], span.start as usize, block).top_level(module)
    })
}

/// Lets `read` fill the block of a new module, and gives the root as [`parse_file`] does.
pub fn with_top_level(
    ir: &mut Ir,
    span: Span,
    implicit_module: bool,
    read: impl FnOnce(&mut Ir, OpId, BlockId) -> Result,
) -> Result<OpId> {
    let (module, block) = new_module(ir, span);
    read(ir, module, block)?;
    let only = ir.block(block).first_op().filter(|op| op.next().is_none());
    match only.filter(|op| !implicit_module || op.is(ops::builtin::MODULE)).map(|op| op.id) {
        Some(op) => {
            ir.detach(op);
            Ok(op)
        }
        None if implicit_module => Ok(module),
        None => {
            let count = ir.block(block).ops().count();
            Err(Diagnostic::error(
                ir.op(module).loc(),
                format!("source must contain a single top-level operation, found: {count}"),
            ))
        }
    }
}

/// The module around a file's ops, and its block.
fn new_module(ir: &mut Ir, span: Span) -> (OpId, BlockId) {
    let (line, column) = if span.start == 0 { (0, 0) } else { ir.source.line_and_column(span.start) };
    let (body, file_start) = (ir.new_region(), Loc::from(Attr::file_location(ir.source.name().into(), line, column)));
    let block = ir.append_block(body);
    (ir.create(OpState::new(ops::builtin::MODULE, file_start).region(body)), block)
}

/// Older files close the body of some ops with a terminator that they no longer have.
pub fn drop_obsolete_terminator(ir: &mut Ir, op: OpId) {
    let parent = ir.op(op);
    let Some(last) = parent.body().and_then(|body| body.last_op()) else { return };
    let is_bare = last.operands().is_empty() && last.results().is_empty();
    if is_bare && last.def().data("obsolete_terminator").is_some() && last.def().parents.contains(&parent.name()) {
        ir.erase(last.id);
    }
}

impl<'s> OpParser<'s> {
    fn new(ir: &'s mut Ir, text: &'s [u8], start: usize, block: BlockId) -> OpParser<'s> {
        OpParser {
            parser: Parser::new(text, start, ir.settings),
            ir,
            scopes: scope::Scopes::new(),
            block,
            name_span: Span::new(start, text.len()),
            named_results: 0,
            default_dialect: "builtin",
            definitions: FxHashMap::default(),
            runs: Vec::new(),
            spare_frames: Vec::new(),
            has_deferred_locations: false,
            recovery: None,
        }
    }

    fn top_level(&mut self, module: OpId) -> Result {
        while self.at(Token::Hash) || self.at(Token::Bang) {
            self.alias_definition()?;
        }
        self.read_ahead();
        while !self.at(Token::End) {
            self.top_level_item()?;
        }
        self.scopes.expect_all_values_defined()?;
        self.resolve_deferred_locations(module)?;
        self.leave_scope()
    }

    fn top_level_item(&mut self) -> Result {
        match self.token() {
            Token::Hash | Token::Bang => {
                self.drop_runs_that_defer();
                self.alias_definition()
            }
            Token::MetadataStart => self.parser.file_metadata(&mut self.ir.resources),
            _ => self.operation(),
        }
    }

    fn result_name(&mut self) -> Result<(Span, u64)> {
        let span = self.span();
        self.expect_with(Token::Percent, "expected valid ssa identifier")?;
        Ok((span, if self.eat(Token::Colon) { self.result_count()? } else { 1 }))
    }

    fn result_count(&mut self) -> Result<u64> {
        if !self.at(Token::Integer) {
            return Err(self.missing("expected integer number of results"));
        }
        let count = self.peek_unsigned().filter(|&count| count > 0);
        let count = count.ok_or_else(|| self.plain_error_here("expected named operation to have at least 1 result"))?;
        self.advance();
        Ok(count)
    }

    fn operation(&mut self) -> Result {
        if self.takes_run() {
            return Ok(());
        }
        let start = self.span();
        let mut names = SmallVec::<[(Span, u64); 2]>::new();
        if self.at(Token::Percent) {
            while names.is_empty() || self.eat(Token::Comma) {
                names.push(self.result_name()?);
            }
            self.expect_with(Token::Equal, "expected '=' after SSA name")?;
        }
        let named = names.iter().fold(0, |sum: u64, &(_, count)| sum.saturating_add(count)) as usize;
        let name = self.span();
        let op = match self.token() {
            Token::Word => self.custom_operation(named)?,
            Token::String => self.generic_operation()?,
            _ => return Err(self.missing(NO_NAME)),
        };
        self.ir.insert(op, Place::End(self.block));
        if !self.ir.op(op).region_ids().is_empty() {
            drop_obsolete_terminator(self.ir, op);
        }
        if let Some(loc) = self.trailing_location()? {
            self.ir.set_loc(op, loc);
        }

        let defined = self.ir.op(op).results().len();
        if named != 0 && named != defined {
            let mismatch = format!("operation defines {defined} results but was provided {named} to bind");
            return Err(self.plain_error(
                start,
                if defined == 0 { "cannot name an operation with no results" } else { &mismatch },
            ));
        }
        let mut position = 0;
        for &(span, count) in &names {
            for number in 0..count as u32 {
                self.define(OperandRef { span, number }, self.ir.op(op).result(position).id)?;
                position += 1;
            }
        }
        self.note_op(op, start, name);
        Ok(())
    }

    /// `loc(...)`, if it comes next. An alias that is defined further down stands as the span of its name until then.
    #[inline]
    pub fn trailing_location(&mut self) -> Result<Option<Loc>> {
        if self.at_keyword("loc") { self.written_location().map(Some) } else { Ok(None) }
    }

    fn written_location(&mut self) -> Result<Loc> {
        self.advance();
        self.expect_with(Token::LParen, "expected '(' in location")?;
        let span = self.span();
        let loc = if self.at(Token::Hash) && !self.spelling().contains(&b'.') {
            let name = &self.advance()[1..];
            let is_known = self.has_attr_alias(name);
            self.has_deferred_locations |= !is_known;
            if is_known { self.location_alias(name, span)?.into() } else { Loc::Source(span) }
        } else {
            self.location()?.into()
        };
        self.expect_with(Token::RParen, "expected ')' in location")?;
        Ok(loc)
    }

    fn resolved(&mut self, loc: Loc) -> Result<Loc> {
        let Loc::Source(span) = loc else { return Ok(loc) };
        let Some(name) = self.parser.text[span.range()].strip_prefix(b"#") else { return Ok(loc) };
        if !self.has_attr_alias(name) {
            if !self.is_doubted(name) {
                self.tolerate(self.plain_error(span, "operation location alias was never defined"))?;
            }
            return Ok(loc);
        }
        Ok(self.location_alias(name, span)?.into())
    }

    fn resolve_deferred_locations(&mut self, module: OpId) -> Result {
        if !self.has_deferred_locations {
            return Ok(());
        }
        for op in self.ir.op(module).postorder().map(|op| op.id).collect::<Vec<_>>() {
            if !self.ir.op(op).is_stand_in() {
                let loc = self.resolved(self.ir.op(op).loc())?;
                self.ir.set_loc(op, loc);
            }
            let blocks = self.ir.op(op).regions().flat_map(|region| region.blocks());
            for argument in blocks.flat_map(|block| block.arguments()).map(|value| value.id).collect::<Vec<_>>() {
                let loc = self.resolved(self.ir.value(argument).loc())?;
                self.ir.set_argument_loc(argument, loc);
            }
        }
        Ok(())
    }
}
