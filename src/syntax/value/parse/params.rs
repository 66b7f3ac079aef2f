//! Parsing the parameters of a dialect's attribute or type by its definition.

use crate::ir::{Attr, DialectKind, Param, Result, Type};
use crate::syntax::{Parser, Printer};

/// A hand-written parameter.
#[derive(Clone, Copy)]
pub struct ParamSyntax {
    pub parse: fn(&mut Parser) -> Result<Param>,
    pub print: fn(&mut Printer, Param),
}

pub fn is_registered(dialect: &str) -> bool {
    dialect == "builtin"
}

pub fn has_trait(_ty: Type, _word: &str) -> bool {
    false
}

impl Parser<'_> {
    pub fn stripped_attr(&mut self, _kind: DialectKind) -> Result<Attr> {
        self.attr()
    }

    pub fn stripped_type(&mut self, _kind: DialectKind) -> Result<Type> {
        self.ty()
    }

    pub(super) fn mnemonic_and_params(&mut self, _sigil: char, dialect: &str) -> Result<(DialectKind, Vec<Param>)> {
        Err(self.error(format!("dialect '{dialect}' provides no parsing hook")))
    }
}
