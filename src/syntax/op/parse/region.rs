//! Regions and blocks.

use super::{Argument, OpParser};
use crate::ir::{BlockId, OpState, Place, RegionId, Result};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, Lists, Token};

impl OpParser<'_> {
    /// `{ ... }`, whose entry block has the arguments. `{}` without arguments is a region with no block.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<RegionId> {
        let brace = self.span();
        self.expect_with(Token::LBrace, "expected '{' to begin a region")?;
        let region = self.ir.new_region();
        if !arguments.is_empty() || !self.at(Token::RBrace) {
            self.enter()?;
            let outer = (self.block, self.parser.custom_op.take());
            self.scopes.enter_region();
            self.note_region_start(region, brace);
            if !self.passes_over(region, brace, arguments) {
                self.blocks(region, arguments)?;
            }
            self.leave_scope()?;
            (self.block, self.parser.custom_op) = outer;
            self.leave();
        }
        self.advance();
        Ok(region)
    }

    pub fn optional_region(&mut self, arguments: &[Argument]) -> Result<Option<RegionId>> {
        self.at(Token::LBrace).then(|| self.region(arguments)).transpose()
    }

    /// Gives a region the block and the terminator that its op's traits let the text leave out.
    pub fn complete_region(&mut self, region: RegionId, state: &OpState) {
        let def = state.def();
        if !def.has(Trait::SingleBlock) {
            return;
        }
        let last = self.ir.region(region).last_block().map(|block| block.id);
        let block = last.unwrap_or_else(|| self.ir.append_block(region));
        let is_terminated =
            self.ir.block(block).last_op().is_some_and(|op| op.has(Trait::Terminator) || op.is_stand_in());
        if let Some(kind) = def.implicit_terminator.filter(|_| !is_terminated) {
            let terminator = self.ir.create(OpState::new(kind, state.loc));
            self.ir.insert(terminator, Place::End(block));
        }
    }

    fn blocks(&mut self, region: RegionId, arguments: &[Argument]) -> Result {
        let entry = self.ir.append_block(region);
        self.block = entry;
        if arguments.first().is_some_and(|argument| argument.name.is_some()) {
            if self.at(Token::Caret) {
                self.tolerate(self.plain_error_here("invalid block name in region with named arguments"))?;
                self.append_stand_in(self.span().into());
            }
            arguments.iter().try_for_each(|argument| self.entry_argument(entry, argument))?;
        } else if self.at(Token::Caret) {
            self.block_header(Some(entry))?;
        }
        self.block_body(entry)?;
        if !arguments.is_empty() && self.ir.block(entry).arguments().len() > arguments.len() {
            self.tolerate(self.plain_error_here("entry block arguments were already defined"))?;
        }
        while self.at(Token::Caret) {
            let block = self.block_header(None)?;
            self.ir.insert_block(block, region, None);
            self.block_body(block)?;
        }
        Ok(())
    }

    fn entry_argument(&mut self, block: BlockId, argument: &Argument) -> Result {
        let Some(name) = argument.name else { return self.tolerate(self.plain_error_here("expected SSA operand")) };
        if let Some(earlier) = self.first_mention(name) {
            let message = format!("region entry argument '{}' is already in use", self.text_of(name.span));
            self.tolerate(self.plain_error(name.span, message).with_note(earlier, "previously referenced here"))?;
        }
        let value = self.ir.add_argument(block, argument.ty, argument.loc.unwrap_or(name.span.into()));
        self.define(name, value)
    }

    fn block_header(&mut self, entry: Option<BlockId>) -> Result<BlockId> {
        let span = self.span();
        self.advance();
        let block = self.define_block(span, entry)?;
        self.block_arguments(block).or_else(|error| self.skip_label(block, span, error))?;
        Ok(block)
    }

    fn block_arguments(&mut self, block: BlockId) -> Result {
        self.list(Delimiter::OptionalParen, |parser| {
            let name = parser.operand()?;
            parser.expect_with(Token::Colon, "expected ':' and type for SSA operand")?;
            let ty = parser.ty()?;
            let loc = parser.trailing_location()?.unwrap_or(name.span.into());
            let value = parser.ir.add_argument(block, ty, loc);
            parser.define(name, value)
        })?;
        self.expect_with(Token::Colon, "expected ':' after block name")
    }

    fn block_body(&mut self, block: BlockId) -> Result {
        self.block = block;
        while !self.at(Token::Caret) && !self.at(Token::RBrace) {
            if self.recovery.is_none() {
                self.operation()?;
                continue;
            }
            let is_cut_short = self.at(Token::End);
            self.recovering(Self::operation);
            if is_cut_short {
                break;
            }
        }
        Ok(())
    }
}
