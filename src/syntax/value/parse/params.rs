//! Parsing the parameters of a dialect's attribute or type by its definition, with the errors of MLIR's generated
//! parsers.

use crate::ir::{Attr, AttrKind, Diagnostic, DialectKind, Param, Result, Span, Subject, Type};
use crate::spec::prelude::*;
use crate::spec::versions::{self, Sort};
use crate::spec::{Constraint, EnumDef, Form, ParamDef, ParamElement, ParamField, ParamKind};
use crate::syntax::{Delimiter, Lists, Parser, Printer, Token};

/// A hand-written parameter.
#[derive(Clone, Copy)]
pub struct ParamSyntax {
    pub parse: fn(&mut Parser) -> Result<Param>,
    pub print: fn(&mut Printer, Param),
}

/// The C++ name that MLIR's errors give to a kind of parameter.
fn class_name(kind: &ParamKind) -> String {
    match kind {
        ParamKind::Int { signed: true, width: 32 } => "int".into(),
        ParamKind::Int { signed: false, width: 32 } | ParamKind::Custom(_) => "unsigned".into(),
        ParamKind::Int { signed, width } => format!("{}int{width}_t", if *signed { "" } else { "u" }),
        ParamKind::Bool => "bool".into(),
        ParamKind::Text => "::llvm::StringRef".into(),
        ParamKind::Enum(def) => def.class.into(),
        ParamKind::Type(_) => "Type".into(),
        ParamKind::Attr(constraint) => match (constraint.form(), constraint.wording) {
            (Form::Dialect(kind), _) => ParamDef::of(kind).class.trim_start_matches("LLVM_"),
            (Form::String, _) => "StringAttr",
            (Form::Array, _) => "ArrayAttr",
            (_, "flat symbol reference attribute") => "FlatSymbolRefAttr",
            (_, "dictionary of named attribute values") => "DictionaryAttr",
            (_, "arbitrary integer attribute") => "IntegerAttr",
            (_, "bool attribute") => "BoolAttr",
            (_, "any type attribute") => "TypeAttr",
            // A constraint that only parameters use may be worded as its class.
            (_, class) if !class.is_empty() && !class.contains(' ') => class,
            _ => "Attribute",
        }
        .into(),
        ParamKind::List(element) => format!("::llvm::ArrayRef<{}>", class_name(element)),
    }
}

/// Whole values.
impl Parser<'_> {
    /// An attribute of this kind without its dialect and mnemonic, or any attribute that starts with `#`.
    pub fn stripped_attr(&mut self, kind: DialectKind) -> Result<Attr> {
        if self.at(Token::Hash) {
            return self.attr();
        }
        Ok(Attr::dialect(kind, &self.nested(|p| p.params(ParamDef::of(kind)))?))
    }

    /// A type of this kind without its dialect and mnemonic, or any type that starts with `!`.
    pub fn stripped_type(&mut self, kind: DialectKind) -> Result<Type> {
        if self.at(Token::Bang) || ParamDef::of(kind).traits.contains(&"always_qualified") {
            return self.ty();
        }
        Ok(Type::dialect(kind, &self.nested(|p| p.params(ParamDef::of(kind)))?))
    }

    pub(super) fn mnemonic_and_params(&mut self, sigil: char, dialect: &str) -> Result<(DialectKind, Vec<Param>)> {
        let start = self.span();
        let mnemonic = self.optional_keyword();
        match mnemonic.and_then(|mnemonic| self.settings.dialects.attr_or_type(&format!("{sigil}{dialect}.{mnemonic}")))
        {
            Some(def) => Ok((def.kind, self.params_from(start, def)?)),
            None => Err(self.unknown_mnemonic(start, sigil, dialect, mnemonic)),
        }
    }

    fn unknown_mnemonic(&self, start: Span, sigil: char, dialect: &str, mnemonic: Option<&str>) -> Diagnostic {
        let prefix = format!("{sigil}{dialect}.");
        let known = self.settings.dialects.attr_and_type_names().filter_map(|name| name.strip_prefix(&prefix));
        let what = if sigil == '#' { "attribute" } else { "type" };
        let message = match (mnemonic, &prefix[..]) {
            _ if known.clone().next().is_none() => format!("dialect '{dialect}' provides no {what} parsing hook"),
            (None, _) => "expected valid keyword".into(),
            (Some(mnemonic), "!gpu.") => format!("unknown gpu type: {mnemonic}"),
            (Some(mnemonic), "!llvm.") => format!("unknown LLVM type: {mnemonic}"),
            (Some(mnemonic), _) if sigil == '!' => format!("unknown  type `{mnemonic}` in dialect `{dialect}`"),
            (Some(mnemonic), _) => format!("unknown attribute `{mnemonic}` in dialect `{dialect}`"),
        };
        let (error, mnemonic) = (self.error_at(start, message), mnemonic.unwrap_or_default());
        let name = format!("{prefix}{mnemonic}");
        match versions::find(Sort::AttrOrType, "", &name) {
            Some(change) => change.explain(error.suggesting(mnemonic, []), &name),
            None => error.suggesting(mnemonic, known),
        }
    }

    fn params(&mut self, def: &ParamDef) -> Result<Vec<Param>> {
        self.params_from(self.span(), def)
    }

    /// `mnemonic` is where a definition that has no syntax reports what its verifier finds.
    fn params_from(&mut self, mnemonic: Span, def: &ParamDef) -> Result<Vec<Param>> {
        let start =
            if def.params.is_empty() || def.traits.contains(&"errors_at_name") { mnemonic } else { self.span() };
        let mut params = match def.parse {
            Some(parse) => parse(self)?,
            None => {
                let mut params: Vec<_> = def.params.iter().map(|field| field.default.get()).collect();
                self.param_elements(def, def.syntax.unwrap_or_default(), &mut params)?;
                params
            }
        };
        if let Some(verify) = def.verify {
            verify(&mut params, self.settings).map_err(|message| {
                // The parameter at fault is the one without which the error is another, or none.
                let is_at_fault = |&(index, field): &(usize, &ParamField)| {
                    let mut others = params.clone();
                    field.optional
                        && others.get_mut(index).map(|param| *param = field.default.get()).is_some()
                        && verify(&mut others, self.settings).err().as_ref() != Some(&message)
                };
                let at_fault = def.params.iter().enumerate().find(is_at_fault);
                let mut error = self.error_at(start, message);
                error.subject = at_fault.map(|(_, field)| Subject::Field(field.name));
                error
            })?;
        }
        Ok(params)
    }
}

/// Declared syntax.
impl Parser<'_> {
    fn param_elements(&mut self, def: &ParamDef, elements: &[ParamElement], params: &mut [Param]) -> Result {
        elements.iter().try_for_each(|element| match element {
            ParamElement::Space => Ok(()),
            ParamElement::Literal(text) => self.param_literal(text),
            &ParamElement::Param { index, qualified } => self.field(def, index, qualified, params),
            ParamElement::Params(indices) => self.positional_fields(def, indices, params),
            ParamElement::Struct(fields) => self.named_fields(def, fields, params),
            ParamElement::Optional { then, otherwise, .. } => {
                let is_present = match then.iter().find(|element| !matches!(element, ParamElement::Space)) {
                    Some(ParamElement::Literal(text)) => self.spelling() == text.as_bytes(),
                    Some(ParamElement::Struct(_)) => self.at(Token::Word),
                    Some(ParamElement::Param { index, .. }) => self.at_param(&def.params[*index].kind),
                    _ => !self.at(Token::Greater),
                };
                self.param_elements(def, if is_present { then } else { otherwise }, params)
            }
        })
    }

    fn param_literal(&mut self, text: &str) -> Result {
        if self.spelling() == text.as_bytes() {
            self.advance();
            return Ok(());
        }
        let is_keyword = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        if is_keyword { self.expect_keyword(text) } else { Err(self.missing(format!("expected '{text}'"))) }
    }

    /// Whether a parameter that starts an optional group is there.
    fn at_param(&self, kind: &ParamKind) -> bool {
        match kind {
            ParamKind::Enum(_) => self.at(Token::Word) || self.at(Token::String),
            ParamKind::Text => self.at(Token::String),
            ParamKind::List(element) => self.at_param(element),
            _ => !matches!(self.token(), Token::Greater | Token::Comma | Token::RParen | Token::RSquare),
        }
    }

    fn positional_fields(&mut self, def: &ParamDef, indices: &[usize], params: &mut [Param]) -> Result {
        for (position, &index) in indices.iter().enumerate() {
            let rest_is_optional = indices[position..].iter().all(|&index| def.params[index].optional);
            if position > 0 && rest_is_optional && !self.at(Token::Comma) {
                break;
            } else if position > 0 {
                self.expect(Token::Comma)?;
            }
            self.field(def, index, false, params)?;
        }
        Ok(())
    }

    /// `a = 1, b = 2`, in any order.
    fn named_fields(&mut self, def: &ParamDef, fields: &[(usize, bool)], params: &mut [Param]) -> Result {
        let is_optional = |&(index, _): &(usize, bool)| def.params[index].optional;
        let name_of = |&(index, _): &(usize, bool)| def.params[index].name;
        let any_optional = fields.iter().any(is_optional);
        let mut unseen = fields.to_vec();
        let mut more = !any_optional || self.at(Token::Word);
        while more {
            let name = self.keyword().map_err(|error| error.then(self.error("expected a parameter name in struct")))?;
            self.expect(Token::Equal)?;
            let position = unseen.iter().position(|field| name_of(field) == name).ok_or_else(|| {
                let error = self.error(format!("duplicate or unknown struct parameter name: {name}"));
                error.suggesting(name, fields.iter().map(name_of))
            })?;
            let (index, qualified) = unseen.remove(position);
            self.field(def, index, qualified, params)?;
            more = if any_optional { self.at(Token::Comma) } else { !unseen.is_empty() };
            if more {
                self.expect(Token::Comma)?;
            }
        }
        match unseen.iter().find(|field| !is_optional(field)) {
            Some(field) => Err(self.error(format!("struct is missing required parameter: {}", name_of(field)))),
            None => Ok(()),
        }
    }

    fn field(&mut self, def: &ParamDef, index: usize, qualified: bool, params: &mut [Param]) -> Result {
        let field = &def.params[index];
        params[index] = self.param(def, &field.kind, qualified).map_err(|error| {
            let class = field.wording.map_or_else(|| class_name(&field.kind), String::from);
            let (owner, name) = (def.class, field.name);
            error.then(self.error(format!("failed to parse {owner} parameter '{name}' which is to be a `{class}`")))
        })?;
        Ok(())
    }
}

/// Single parameters.
impl Parser<'_> {
    fn param(&mut self, def: &ParamDef, kind: &ParamKind, qualified: bool) -> Result<Param> {
        Ok(match kind {
            ParamKind::Int { signed: true, width: 32 } => Param::Int(self.integer::<i32>()?.into()),
            ParamKind::Int { signed: true, .. } => Param::Int(self.integer()?),
            ParamKind::Int { width, .. } => Param::Int(self.unsigned_param(*width)?),
            ParamKind::Bool => Param::Int(self.unsigned_param(1)?),
            ParamKind::Text => Param::Text(self.string()?),
            ParamKind::Enum(cases) if def.has_plain_enums() => Param::Int(self.plain_enum(cases)?),
            ParamKind::Enum(cases) => Param::Int(self.enum_param(cases)?),
            ParamKind::Type(constraint) => Param::Type(self.type_param(constraint, qualified)?),
            ParamKind::Attr(constraint) => Param::Attr(self.attr_param(constraint, qualified)?),
            ParamKind::Custom(syntax) => (syntax.parse)(self)?,
            ParamKind::List(element) => {
                let items = self.list_of(Delimiter::None, |p| p.param(def, element, qualified))?.into_iter();
                match **element {
                    ParamKind::Type(_) => Param::from_types(&items.filter_map(Param::ty).collect::<Vec<_>>()),
                    ParamKind::Attr(_) => Param::from_attrs(&items.filter_map(Param::attr).collect::<Vec<_>>()),
                    _ => Param::from_ints(&items.filter_map(Param::int).collect::<Vec<_>>()),
                }
            }
        })
    }

    fn unsigned_param(&mut self, width: u32) -> Result<i64> {
        let start = self.span();
        let value: i128 = self.integer()?;
        // A negative number stands for its two's complement.
        let lowest = if width > 1 { -1 << (width - 1) } else { 0 };
        if (lowest..1 << width).contains(&value) {
            Ok(value.rem_euclid(1 << width) as i64)
        } else {
            Err(self.error_at(start, "integer value too large"))
        }
    }

    /// A case, or for a bit set several with separators.
    fn enum_param(&mut self, def: &EnumDef) -> Result<i64> {
        let (start, mut value) = (self.span(), 0);
        loop {
            let name = self.keyword_or_string()?.as_str();
            value |= def.value(name).ok_or_else(|| {
                let cases = def.names().collect::<Vec<_>>().join(", ");
                self.error_at(start, format!("expected {} to be one of: {cases}", def.class))
                    .suggesting(name, def.names())
            })?;
            if def.separator.is_none_or(|separator| self.spelling() != separator.trim().as_bytes()) {
                return Ok(value);
            }
            self.advance();
        }
    }

    /// A case, or for a bit set several in one string.
    pub fn plain_enum(&mut self, def: &EnumDef) -> Result<i64> {
        let (start, summary) = (self.span(), def.summary);
        let name =
            self.keyword_or_string().map_err(|_| self.error(format!("expected keyword for {summary}")))?.as_str();
        def.value(name).ok_or_else(|| {
            let cases = def.names().collect::<Vec<_>>().join(", ");
            self.error_at(start, format!("expected one of [{cases}] for {summary}, got: {name}"))
                .suggesting(name, def.names())
        })
    }

    fn type_param(&mut self, constraint: &Constraint<Type>, qualified: bool) -> Result<Type> {
        let start = self.span();
        let ty = match constraint.form() {
            Form::Dialect(kind) if !qualified => self.stripped_type(kind)?,
            _ => self.ty()?,
        };
        if constraint.admits(ty) {
            return Ok(ty);
        }
        let class = constraint.class.map_or("", |class| class.name);
        let detail = if class.is_empty() { String::new() } else { format!(": expected {class}, but found '{ty}'") };
        Err(self.error_at(start, format!("invalid kind of type specified{detail}")))
    }

    fn attr_param(&mut self, constraint: &Constraint<Attr>, qualified: bool) -> Result<Attr> {
        let start = self.span();
        let attr = match constraint.form() {
            Form::Dialect(kind) if !qualified => self.stripped_attr(kind)?,
            Form::DenseArray(element) if element.is_integer() && self.at(Token::LSquare) => {
                Attr::new(AttrKind::IntArray(element, &self.list_of(Delimiter::Square, Parser::integer)?))
            }
            _ => self.attr()?,
        };
        if constraint.admits(attr) {
            Ok(attr)
        } else {
            Err(self.error_at(start, "invalid kind of attribute specified"))
        }
    }
}
