//! Reading types, attributes and locations: the entries to `grammar/values.lalrpop`, behind a cache of source text.

mod affine;
mod attribute;
mod builder;
mod dialect;
mod elements;
mod extent;
mod feed;
mod metadata;
mod params;
mod types;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unreachable_code, unused_imports)]
    grammar,
    "/values.rs"
);

use rustc_hash::FxHashMap;

use crate::ir::{AffineExpr, Attr, Name, NamedAttr, Result, Span, Type};
use crate::syntax::spelling::Spelling;
use crate::syntax::{Parser, Token};
pub use affine::AffineOperands;
use affine::Term;
use attribute::{Entries, Untyped};
use builder::{Builder, Goal, Parsed};
use dialect::Alias;
use elements::{DenseArray, Literal, Scalar};
use feed::Tok;
pub use params::ParamSyntax;
use types::{MemRef, Shape};

/// What the parser remembers between values.
#[derive(Default)]
pub struct ValueState<'s> {
    /// Those of attributes, then those of types.
    aliases: [FxHashMap<&'s [u8], Alias>; 2],
    distinct: FxHashMap<u64, Attr>,
    /// Those come from another parser.
    is_borrowed: bool,
    types: FxHashMap<Spelling<'s>, Type>,
    attrs: FxHashMap<(Spelling<'s>, Option<Type>), Attr>,
    /// Set inside another value or an alias definition. There a text's meaning can depend on what surrounds it.
    uncached: bool,
    /// The brackets that are open in the current value, and the most there have been, counting those in aliases.
    depth: u32,
    deepest: u32,
    /// The bytes that the aliases in the current definition stand for.
    aliased_bytes: usize,
}

impl ValueState<'_> {
    /// The aliases and distinct attributes so far, for another parser of the same file. If that one has had them
    /// before, and has defined none, it keeps its state.
    pub fn definitions_with(&self, earlier: Self) -> Self {
        if earlier.is_borrowed {
            return earlier;
        }
        ValueState { aliases: self.aliases.clone(), distinct: self.distinct.clone(), is_borrowed: true, ..earlier }
    }

    pub fn has_more_distinct(&self, other: &ValueState) -> bool {
        self.distinct.len() > other.distinct.len()
    }
}

/// `@name <handler> [targets]` of a `gpu.module`, or `@name <handler> {attributes} [objects]` of a `gpu.binary`.
#[derive(Clone, Copy, Debug)]
pub struct GpuHeader {
    pub name: Name,
    pub handler: Option<Attr>,
    /// A dictionary.
    pub attributes: Option<Attr>,
    /// The array of targets or objects.
    pub entries: Option<Attr>,
}

impl GpuHeader {
    fn new(name: Name, handler: Option<Attr>) -> GpuHeader {
        GpuHeader { name, handler, attributes: None, entries: None }
    }
}

impl<'s> Parser<'s> {
    pub fn at_type(&self) -> bool {
        match self.token() {
            Token::LParen | Token::Bang => true,
            Token::Word => {
                let word = self.spelling();
                matches!(word, b"complex" | b"memref" | b"tensor" | b"tuple" | b"vector") || types::is_scalar(word)
            }
            _ => false,
        }
    }

    pub fn ty(&mut self) -> Result<Type> {
        if let Some(scalar) = self.at(Token::Word).then(|| Type::from_keyword(self.spelling())).flatten() {
            self.advance();
            return Ok(scalar);
        }
        self.compound_type()
    }

    fn compound_type(&mut self) -> Result<Type> {
        let text = self.cacheable_text(true);
        if let Some((&ty, text)) = text.and_then(|text| Some((self.values.types.get(&self.spelling_of(text))?, text))) {
            self.resume_at(text.end as usize);
            return Ok(ty);
        }
        let (ty, read) =
            self.uncached(|p| if p.at(Token::Bang) { p.dialect_type() } else { p.run(Goal::Type)?.ty() })?;
        if text.is_some_and(|text| text.range().len() == read.len()) {
            self.values.types.insert(Spelling::new(read), ty);
        }
        Ok(ty)
    }

    pub fn optional_type(&mut self) -> Result<Option<Type>> {
        self.at_type().then(|| self.ty()).transpose()
    }

    pub fn attr(&mut self) -> Result<Attr> {
        self.attr_of_type(None)
    }

    /// Where the type is given, the text does not state it.
    pub fn attr_of_type(&mut self, ty: Option<Type>) -> Result<Attr> {
        let text = self.cacheable_text(ty.is_some());
        let known = |text| Some((*self.values.attrs.get(&(self.spelling_of(text), ty))?, text));
        if let Some((attr, text)) = text.and_then(known) {
            self.resume_at(text.end as usize);
            return Ok(attr);
        }
        let (attr, read) = self.uncached(|p| match p.token() {
            Token::Hash => p.dialect_attr(ty),
            _ => p.run(ty.map_or(Goal::Attr, Goal::TypedAttr))?.attr(),
        })?;
        if text.is_some_and(|text| text.range().len() == read.len()) {
            self.values.attrs.insert((Spelling::new(read), ty), attr);
        }
        Ok(attr)
    }

    /// As in MLIR, `array`, `distinct` and `strided` do not count as the start of one.
    pub fn at_attr(&self) -> bool {
        use Token::*;
        const WORDS: [&str; 9] =
            ["affine_map", "affine_set", "dense", "dense_resource", "false", "loc", "sparse", "true", "unit"];
        matches!(self.token(), At | Float | Integer | Hash | LBrace | LSquare | Minus | String)
            || self.peek_keyword().is_some_and(|word| WORDS.contains(&word))
            || self.at_type()
    }

    /// Appends the entries of a `{...}` dictionary, sorted by name.
    pub fn attr_entries(&mut self, entries: &mut Vec<NamedAttr>) -> Result {
        if !self.at(Token::LBrace) {
            return Err(self.missing("expected '{' in attribute dictionary"));
        }
        entries.extend(self.attr()?.as_dictionary().unwrap_or_default());
        Ok(())
    }

    /// An attribute that must pass a test. `ty` is the type that its syntax leaves out.
    pub fn attr_where(&mut self, ty: Option<Type>, test: impl Fn(Attr) -> bool) -> Result<Attr> {
        let (span, attr) = (self.span(), self.attr_of_type(ty)?);
        if test(attr) { Ok(attr) } else { Err(self.error_at(span, "invalid kind of attribute specified")) }
    }

    /// What stands inside `loc(...)`.
    pub fn location(&mut self) -> Result<Attr> {
        Ok(self.uncached(|p| p.run(Goal::Location)?.attr())?.0)
    }

    pub fn gpu_module_header(&mut self) -> Result<GpuHeader> {
        self.run(Goal::ModuleHeader)?.header()
    }

    pub fn gpu_binary_header(&mut self) -> Result<GpuHeader> {
        self.run(Goal::BinaryHeader)?.header()
    }

    /// `(d0) -> (d0)`, without `affine_map<>` around it.
    pub fn bare_affine_map(&mut self) -> Result<Attr> {
        let (span, attr) = (self.span(), self.run(Goal::Map)?.attr()?);
        attr.as_affine_map()
            .map(|_| attr)
            .ok_or_else(|| self.plain_error(span, "expected AffineMap, but got IntegerSet"))
    }

    /// An expression over SSA values, which are added to `operands` as they first occur.
    pub fn affine_expr(&mut self, operands: &mut AffineOperands<'s>) -> Result<AffineExpr> {
        let builder = Builder::new(self);
        builder.lend_operands(operands);
        let parsed = builder.run(Goal::Affine);
        builder.lend_operands(operands);
        parsed?.affine()
    }

    fn run(&mut self, goal: Goal) -> Result<Parsed> {
        Builder::new(self).run(goal)
    }

    fn cacheable_text(&self, untyped: bool) -> Option<Span> {
        let start = self.span().start as usize;
        let end = if self.values.uncached { None } else { extent::end_of_value(self.text, self.span(), untyped) };
        Some(Span::new(start, end?))
    }

    /// The result, and the text that was read for it.
    #[inline(never)]
    fn uncached<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, &'s [u8])> {
        let start = self.span().start as usize;
        let outer = std::mem::replace(&mut self.values.uncached, true);
        let parsed = parse(self);
        self.values.uncached = outer;
        Ok((parsed?, self.text.get(start..self.previous_end()).unwrap_or_default()))
    }

    /// Counts levels of a value's nesting, until [`Parser::ascend`].
    fn descend(&mut self, levels: u32) -> Result {
        self.values.depth += levels;
        self.values.deepest = self.values.deepest.max(self.values.depth);
        self.enter_levels(levels)
    }

    fn ascend(&mut self, levels: u32) {
        self.values.depth -= levels;
        self.leave_levels(levels);
    }
}
