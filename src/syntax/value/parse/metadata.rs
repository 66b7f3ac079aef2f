//! A file's `{-# ... #-}` section, which holds resources.

use super::elements::hex_bytes;
use crate::ir::{Attr, Name, Resource, Result};
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, Lists, Parser, Token};

impl Parser<'_> {
    /// Reads from `{-#` to `#-}`.
    pub fn file_metadata(&mut self, resources: &mut Vec<Resource>) -> Result {
        self.advance();
        self.entries_until(Token::MetadataEnd, "#-}", |p| {
            let start = p.span();
            let key = p.metadata_key("expected identifier key in file metadata dictionary")?;
            match key.strip_suffix("_resources") {
                Some(kind @ ("dialect" | "external")) => p.resource_section(kind == "external", resources),
                _ => Err(p.plain_error(start, format!("unknown key '{key}' in file metadata dictionary"))),
            }
        })
    }

    fn entries_until(&mut self, end: Token, spelling: &str, entry: impl FnMut(&mut Self) -> Result) -> Result {
        if !self.at(end) {
            self.list(Delimiter::None, entry)?;
        }
        self.expect_with(end, &format!("expected ',' or '{spelling}'"))
    }

    /// A word and its colon.
    fn metadata_key(&mut self, otherwise: &str) -> Result<&'static str> {
        let key = self.optional_keyword().map(Name::new).ok_or_else(|| self.plain_error_here(otherwise))?;
        self.expect(Token::Colon).map(|()| key.as_str())
    }

    fn resource_section(&mut self, external: bool, resources: &mut Vec<Resource>) -> Result {
        self.expect(Token::LBrace)?;
        self.entries_until(Token::RBrace, "}", |p| {
            let start = p.span();
            let owner = p.metadata_key("expected identifier key for 'resource' entry")?;
            p.expect(Token::LBrace)?;
            if !external && p.settings.dialects.dialect(owner).is_none() {
                return Err(p.plain_error(start, format!("dialect '{owner}' is unknown")));
            } else if !external && owner != "builtin" {
                return Err(p.plain_error_here(format!("unexpected 'resource' section for dialect '{owner}'")));
            }
            p.entries_until(Token::RBrace, "}", |p| p.resource(external, owner.into()).map(|new| resources.push(new)))
        })
    }

    fn resource(&mut self, external: bool, owner: Name) -> Result<Resource> {
        let name = self.keyword_or_string();
        let name = name.map_err(|_| self.plain_error_here("expected identifier key for 'resource' entry"))?;
        self.expect(Token::Colon)?;
        let (start, token) = (self.span(), self.spelling());
        let error =
            |p: &Self, detail: &str| p.plain_error(start, format!("expected hex string blob for key '{name}'{detail}"));
        if external && !token.starts_with(b"\"0x") {
            let value = match self.optional_string() {
                Some(text) => Attr::string(text),
                None if self.eat_keyword("true") || self.eat_keyword("false") => Attr::bool(token == b"true"),
                None => return Err(self.plain_error(start, format!("expected string value for key '{name}'"))),
            };
            return Ok(Resource { external, owner, name, value, alignment: None });
        }

        let bytes = hex_bytes(token).ok_or_else(|| error(self, ""))?;
        const HEADER: &str = " to encode alignment in first 4 bytes";
        let (&header, blob) = bytes.split_first_chunk().ok_or_else(|| error(self, HEADER))?;
        let alignment = u32::from_le_bytes(header);
        if alignment.count_ones() > 1 {
            return Err(error(self, &format!("{HEADER}, but got non-power-of-2 value: {alignment}")));
        }
        self.advance();
        Ok(Resource { external, owner, name, value: Attr::string(Name::new(blob)), alignment: Some(alignment) })
    }
}
