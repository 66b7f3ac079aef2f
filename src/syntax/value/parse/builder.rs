//! The state that the grammar's actions share during one run, and their errors.

use std::cell::{Cell, RefCell, RefMut};

use lalrpop_util::ParseError;

use super::affine::AffineScope;
use super::feed::Feed;
use super::{GpuHeader, Scalar, Tok, grammar};
use crate::ir::{AffineExpr, Attr, Diagnostic, Loc, Name, Result, Span, Type};
use crate::syntax::{Parser, lexer};

/// What a run of the grammar is to read.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    Type,
    Attr,
    TypedAttr(Type),
    Location,
    Affine,
    Map,
    ModuleHeader,
    BinaryHeader,
}

#[derive(Clone, Copy)]
pub enum Parsed {
    Type(Type),
    Attr(Attr),
    Affine(AffineExpr),
    Header(GpuHeader),
}

macro_rules! results {
    ($($method:ident: $variant:ident($result:ty)),*) => {
        impl Parsed {$(
            pub fn $method(self) -> Result<$result> {
                let Parsed::$variant(result) = self else {
                    return Err(Diagnostic::error(Loc::Unknown, "the grammar answered another goal"));
                };
                Ok(result)
            }
        )*}
    };
}

results!(ty: Type(Type), attr: Attr(Attr), affine: Affine(AffineExpr), header: Header(GpuHeader));

pub struct Builder<'p, 's> {
    parser: RefCell<&'p mut Parser<'s>>,
    text: &'s [u8],
    result: Cell<Option<Parsed>>,
    /// Those of the elements literal that is being read.
    pub(super) scalars: RefCell<Vec<Scalar>>,
    pub(super) affine: RefCell<AffineScope<'s>>,
}

impl<'p, 's> Builder<'p, 's> {
    pub fn new(parser: &'p mut Parser<'s>) -> Self {
        let (text, result) = (parser.text, Cell::new(None));
        Builder { parser: RefCell::new(parser), text, result, scalars: RefCell::default(), affine: RefCell::default() }
    }

    pub fn run(&self, goal: Goal) -> Result<Parsed> {
        match grammar::StartParser::new().parse(self, Feed::new(self, goal)) {
            Err(ParseError::User { error }) => Err(error),
            _ => self.result.get().ok_or_else(|| self.here("unexpected token")),
        }
    }

    /// Records the result, and returns the error that stops the run before it reads on.
    pub fn finish(&self, result: Parsed) -> ParseError<u32, Tok<'s>, Diagnostic> {
        self.result.set(Some(result));
        ParseError::InvalidToken { location: 0 }
    }

    pub fn parser(&self) -> RefMut<'_, &'p mut Parser<'s>> {
        self.parser.borrow_mut()
    }

    pub fn bytes(&self, token: Span) -> &'s [u8] {
        &self.text[token.range()]
    }

    /// The text of a token that is neither a string nor a symbol.
    pub fn spelling(&self, token: Span) -> &'s str {
        str::from_utf8(self.bytes(token)).unwrap_or_default()
    }

    pub fn word(&self, token: Span) -> Name {
        Name::new(self.bytes(token))
    }

    pub fn string(&self, token: Span) -> Name {
        Name::new(lexer::unquote(self.bytes(token)))
    }

    pub fn word_or_string(&self, token: Span) -> Name {
        if self.bytes(token).starts_with(b"\"") { self.string(token) } else { self.word(token) }
    }

    pub fn symbol(&self, token: Span) -> Name {
        self.word_or_string(Span { start: token.start + 1, ..token })
    }

    /// An integer token's value, if it fits.
    pub fn unsigned<T: TryFrom<u64>>(&self, token: Span) -> Option<T> {
        lexer::unsigned(self.bytes(token))?.try_into().ok()
    }
}

/// Errors.
impl Builder<'_, '_> {
    pub fn at(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.parser().plain_error(span, message)
    }

    pub fn at_offset(&self, offset: u32, message: impl Into<String>) -> Diagnostic {
        self.at(lexer::token_at(self.text, offset as usize).1, message)
    }

    pub fn here(&self, message: impl Into<String>) -> Diagnostic {
        self.parser().plain_error_here(message)
    }

    pub fn missing(&self, message: &str) -> Diagnostic {
        self.parser().missing(message)
    }

    /// Stands after the token that comes before this one, where MLIR reports a token that it does not want.
    pub fn before(&self, token: Span, message: impl Into<String>) -> Diagnostic {
        self.at(Span::at(self.text[..token.start as usize].trim_ascii_end().len()), message)
    }

    pub fn op_error(&self, message: &str) -> Diagnostic {
        self.parser().error(message)
    }

    /// What MLIR says where an op's syntax wants an array.
    pub fn not_an_array(&self) -> Diagnostic {
        let mut parser = self.parser();
        let start = parser.span();
        let parsed = parser.attr_of_type(Some(Type::NONE));
        parsed.err().unwrap_or_else(|| parser.error_at(start, "invalid kind of attribute specified"))
    }
}
