//! The pieces that hand-written and declared syntax are made of, each with MLIR's errors.

use super::{OpParser, OperandRef};
use crate::ir::{Attr, AttrKind, BlockId, Diagnostic, Loc, NamedAttr, OpState, Result, Span, Type, ValueId};
use crate::spec::prelude::*;
use crate::spec::{Class, Constraint, EnumDef, FieldName, Form, Inference};
use crate::syntax::{Delimiter, Lists, Token};

/// An argument of a region's entry block that is written before the region.
#[derive(Clone, Debug)]
pub struct Argument {
    /// A declaration's arguments have none.
    pub name: Option<OperandRef>,
    pub ty: Type,
    pub attrs: Vec<NamedAttr>,
    pub loc: Option<Loc>,
}

impl Argument {
    pub fn new(name: impl Into<Option<OperandRef>>, ty: Type) -> Argument {
        Argument { name: name.into(), ty, attrs: Vec::new(), loc: None }
    }
}

/// Operands.
impl OpParser<'_> {
    #[inline]
    pub fn operand(&mut self) -> Result<OperandRef> {
        let span = self.span();
        self.expect_with(Token::Percent, "expected SSA operand")?;
        Ok(OperandRef { span, number: if self.at(Token::Hash) { self.result_number()? } else { 0 } })
    }

    #[cold]
    fn result_number(&mut self) -> Result<u32> {
        let number = self.text_of(self.span())[1..].parse();
        let number = number.map_err(|_| self.plain_error_here("invalid SSA value result number"))?;
        self.advance();
        Ok(number)
    }

    pub fn optional_operand(&mut self) -> Result<Option<OperandRef>> {
        self.at(Token::Percent).then(|| self.operand()).transpose()
    }

    pub(super) fn append_operands(&mut self, delimiter: Delimiter, operands: &mut Vec<OperandRef>) -> Result {
        if delimiter == Delimiter::None && !self.at(Token::Percent) {
            return Ok(());
        }
        self.list_in(delimiter, " in operand list", |parser| parser.operand().map(|operand| operands.push(operand)))
    }

    /// Without brackets too, the list may be empty.
    pub fn operands(&mut self, delimiter: Delimiter) -> Result<Vec<OperandRef>> {
        let mut operands = Vec::new();
        self.append_operands(delimiter, &mut operands).map(|()| operands)
    }

    pub fn operands_exactly(&mut self, count: usize, delimiter: Delimiter) -> Result<Vec<OperandRef>> {
        let start = self.span();
        if count > 0 && delimiter == Delimiter::None && !self.at(Token::Percent) {
            let is_bracket = self.at(Token::LParen) || self.at(Token::LSquare);
            return Err(if is_bracket {
                self.plain_error_here("unexpected delimiter")
            } else {
                self.missing("expected operand")
            });
        }
        let operands = self.operands(delimiter)?;
        if operands.len() == count {
            Ok(operands)
        } else {
            Err(self.error_at(start, format!("expected {count} operands")))
        }
    }

    /// Adds a group of operands that all have one type.
    pub fn add_operands(&mut self, state: &mut OpState, operands: &[OperandRef], ty: Type) -> Result {
        self.add_resolved(state, operands, std::iter::repeat(ty))
    }

    /// Adds a group of operands with a type for each. Unequal counts are an error at `span`.
    pub fn add_typed_operands(
        &mut self,
        state: &mut OpState,
        operands: &[OperandRef],
        types: &[Type],
        span: Span,
    ) -> Result {
        let (found, wanted) = (operands.len(), types.len());
        if found != wanted {
            let message = format!("number of operands and types do not match: got {found} operands and {wanted} types");
            return Err(self.error_at(span, message));
        }
        self.add_resolved(state, operands, types.iter().copied())
    }

    fn add_resolved(
        &mut self,
        state: &mut OpState,
        operands: &[OperandRef],
        types: impl Iterator<Item = Type>,
    ) -> Result {
        state.group_sizes.push(operands.len() as u32);
        for (&operand, ty) in operands.iter().zip(types) {
            state.operands.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    /// Sets the result types from the op's `infer` hook. The state must have all else.
    pub fn infer_results(&mut self, state: &mut OpState) -> Result {
        let Some(infer) = state.def().infer else { return Ok(()) };
        super::complete_parsed(self.ir, state);
        state.result_types = match infer(&Inference::of_state(self.ir, state)) {
            Ok(types) => types.into(),
            Err(message) if message.is_empty() => return Err(self.error_at_name("failed to infer returned types")),
            Err(message) => return Err(Diagnostic::error(state.loc, message)),
        };
        Ok(())
    }
}

/// Region arguments and successors.
impl OpParser<'_> {
    /// `%name`, then if allowed `: type` and `{attributes}`, then a location. Without a type it has `none`.
    pub fn argument(&mut self, with_type: bool, with_attrs: bool) -> Result<Argument> {
        let span = self.span();
        self.expect_with(Token::Percent, "expected SSA operand")?;
        if self.at(Token::Hash) {
            return Err(self.plain_error_here("result number not allowed in argument list"));
        }
        let ty = if with_type { self.colon_type()? } else { Type::NONE };
        let mut argument = Argument::new(OperandRef { span, number: 0 }, ty);
        if with_attrs && self.at(Token::LBrace) {
            self.attr_entries(&mut argument.attrs)?;
        }
        argument.loc = self.trailing_location()?;
        Ok(argument)
    }

    pub fn arguments(&mut self, delimiter: Delimiter, with_types: bool, with_attrs: bool) -> Result<Vec<Argument>> {
        let mut arguments = Vec::new();
        if delimiter != Delimiter::None || self.at(Token::Percent) {
            self.list_in(delimiter, " in argument list", |parser| {
                parser.argument(with_types, with_attrs).map(|argument| arguments.push(argument))
            })?;
        }
        Ok(arguments)
    }

    /// `(%argument = %operand, ...)`. The arguments' types are the caller's to set.
    pub fn assignments(&mut self) -> Result<(Vec<Argument>, Vec<OperandRef>)> {
        if !self.at(Token::LParen) {
            return Err(self.error("expected '('"));
        }
        let pairs = self.list_of(Delimiter::Paren, |parser| {
            let argument = parser.argument(false, false)?;
            parser.expect(Token::Equal)?;
            Ok((argument, parser.operand()?))
        });
        Ok(pairs?.into_iter().unzip())
    }

    pub fn successor(&mut self) -> Result<BlockId> {
        let span = self.span();
        self.expect_with(Token::Caret, "expected block name")?;
        Ok(self.refer_to_block(span))
    }

    /// `^block` or `^block(%a, %b : i32, f32)`.
    pub fn successor_with_operands(&mut self) -> Result<(BlockId, Vec<ValueId>)> {
        let (block, mut values) = (self.successor()?, Vec::new());
        if self.eat(Token::LParen) {
            let operands = self.operands(Delimiter::None)?;
            if !operands.is_empty() {
                self.expect_with(Token::Colon, "expected ':' in operand list")?;
                let types = self.types()?;
                if types.len() != operands.len() {
                    return Err(
                        self.plain_error_here(format!("expected {} types to match operand list", operands.len()))
                    );
                }
                values = operands
                    .iter()
                    .zip(types)
                    .map(|(&operand, ty)| self.resolve(operand, ty))
                    .collect::<Result<_>>()?;
            }
            self.expect(Token::RParen)?;
        }
        Ok((block, values))
    }
}

/// Types.
impl OpParser<'_> {
    /// At least one, with commas.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.list_of(Delimiter::None, |parser| parser.ty())
    }

    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(Token::Colon)?;
        self.ty()
    }

    pub fn colon_types(&mut self) -> Result<Vec<Type>> {
        self.expect(Token::Colon)?;
        self.types()
    }

    /// `-> type` or `-> (types)`.
    pub fn arrow_types(&mut self) -> Result<Vec<Type>> {
        self.expect(Token::Arrow)?;
        if self.at(Token::LParen) { self.list_of(Delimiter::Paren, |parser| parser.ty()) } else { Ok(vec![self.ty()?]) }
    }

    pub fn optional_arrow_types(&mut self) -> Result<Vec<Type>> {
        if self.at(Token::Arrow) { self.arrow_types() } else { Ok(Vec::new()) }
    }

    /// The error for a type at `span` that is not of a class such as `builtin.vector`. An empty class has no name.
    pub fn wrong_kind_of_type(&self, span: Span, class: &str, found: Type) -> Diagnostic {
        let detail = if class.is_empty() { String::new() } else { format!(": expected {class}, but found '{found}'") };
        self.error_at(span, format!("invalid kind of type specified{detail}"))
    }

    /// A type that must be of a class.
    pub fn type_where(&mut self, class: &str, test: impl Fn(Type) -> bool) -> Result<Type> {
        let (span, ty) = (self.span(), self.ty()?);
        if test(ty) { Ok(ty) } else { Err(self.wrong_kind_of_type(span, class, ty)) }
    }

    /// Inputs and results.
    pub fn function_type(&mut self) -> Result<(&'static [Type], &'static [Type])> {
        let ty = self.type_where("builtin.function", |ty| ty.as_function().is_some())?;
        Ok(ty.as_function().unwrap_or_default())
    }

    pub(super) fn type_of_class(&mut self, class: Class<Type>) -> Result<Type> {
        let span = self.span();
        let ty = if let Form::Dialect(kind) = class.form { self.stripped_type(kind)? } else { self.ty()? };
        if class.admits(ty) { Ok(ty) } else { Err(self.wrong_kind_of_type(span, class.name, ty)) }
    }
}

/// Attributes.
impl OpParser<'_> {
    /// `{...}`, if it comes next.
    pub fn attr_dict(&mut self, state: &mut OpState) -> Result {
        if self.at(Token::LBrace) { self.attr_entries(&mut state.attributes) } else { Ok(()) }
    }

    /// `attributes {...}`, if it comes next.
    pub fn attr_dict_with_keyword(&mut self, state: &mut OpState) -> Result {
        if self.eat_keyword("attributes") { self.attr_entries(&mut state.attributes) } else { Ok(()) }
    }

    /// Checks those of the attributes read so far that will become inherent ones. An error stands at `span`.
    pub fn check_inherent_attrs(&self, state: &OpState, span: Span) -> Result {
        super::generic::check_inherent(state.def(), &state.attributes).map_err(|message| self.error_at(span, message))
    }

    /// One of the op's inherent attributes, as a declared syntax would write it.
    pub fn field_attr(&mut self, state: &mut OpState, name: FieldName) -> Result<Attr> {
        let slot = state.def().slot(name).expect("the attribute is inherent");
        let attr = self.constrained_attr(name.text(), &state.def().attrs[slot].constraint, false)?;
        Ok(*state.properties[slot].insert(attr))
    }

    pub(super) fn constrained_attr(
        &mut self,
        name: &str,
        constraint: &Constraint<Attr>,
        qualified: bool,
    ) -> Result<Attr> {
        let span = self.span();
        let attr = match constraint.form() {
            Form::Enum(def) => self.bare_enum(name, def)?,
            Form::SymbolName => Attr::string(self.symbol_name()?),
            Form::Dialect(kind) => self.stripped_attr(kind)?,
            Form::DenseArray(element) if !self.at(Token::Hash) && !qualified => self.bracketed_integers(element)?,
            _ => self.attr_of_type(constraint.builds())?,
        };
        if constraint.is_of_class(attr) {
            Ok(attr)
        } else {
            Err(self.error_at(span, "invalid kind of attribute specified"))
        }
    }

    fn bare_enum(&mut self, name: &str, def: &EnumDef) -> Result<Attr> {
        let span = self.span();
        let is_case = self.peek_keyword().is_some_and(|word| def.names().any(|case| case == word));
        if !is_case && !self.at(Token::String) {
            let cases = def.names().filter(|case| super::super::print::is_keyword(case)).collect::<Vec<_>>().join(", ");
            let message = "expected string or keyword containing one of the following enum values for attribute";
            let error = self.error(format!("{message} '{name}' [{cases}]"));
            return Err(error.suggesting(self.peek_keyword().unwrap_or_default(), def.names()));
        }
        let text = self.keyword_or_string()?.as_str();
        let invalid = || self.error_at(span, format!("invalid {name} attribute specification: \"{text}\""));
        let value = def.value(text).ok_or_else(|| invalid().suggesting(text, def.names()))?;
        Ok(Attr::int(Type::int(def.width), value))
    }

    /// `[1, 2]`, as a dense array.
    pub fn bracketed_integers(&mut self, element: Type) -> Result<Attr> {
        let mut values = smallvec::SmallVec::<[i64; 8]>::new();
        self.list(Delimiter::Square, |parser| {
            let value = match element.storage_width() {
                1 => parser.integer::<u8>().map(|value| i64::from(value != 0)),
                8 => parser.integer::<i8>().map(i64::from),
                16 => parser.integer::<i16>().map(i64::from),
                32 => parser.integer::<i32>().map(i64::from),
                _ => parser.integer(),
            };
            value.map(|value| values.push(value))
        })?;
        Ok(Attr::new(AttrKind::IntArray(element, &values)))
    }
}
