//! The definition of a dialect's attribute or type, and access to its parameters by name.

use easy_ext::ext;

use super::cases::Case;
use super::clause::{hook, parse_items, parse_syntax, parse_term, parse_terms};
use super::index::{Declaration, Located, PARAMETRIC, Scope};
use super::term::{Item, Repeat, Syntax, Term};
use super::{Constraint, EnumDef, Fault, FieldName, Spacing, field};
use crate::hooks;
use crate::ir::{Attr, DialectKind, Param, Type};
use crate::spec::prelude::*;

pub struct ParamDef {
    pub kind: DialectKind,
    pub dialect: &'static str,
    /// The `dim` of `#gpu.dim`.
    pub mnemonic: &'static str,
    /// The name in parse errors.
    pub class: &'static str,
    pub params: Vec<ParamField>,
    pub syntax: Option<Vec<ParamElement>>,
    pub alias: Option<&'static str>,
    pub traits: Vec<&'static str>,
    pub verify: Option<hooks::VerifyParams>,
    pub parse: Option<hooks::ParseParams>,
    pub print: Option<hooks::PrintParams>,
}

pub struct ParamField {
    pub name: &'static str,
    pub kind: ParamKind,
    /// It has a `?` or a default.
    pub optional: bool,
    /// What it is when left out.
    pub default: Param,
    /// The text of `K as "text"`.
    pub wording: Option<&'static str>,
}

pub enum ParamKind {
    Int { signed: bool, width: u32 },
    Bool,
    Text,
    Enum(&'static EnumDef),
    Type(Constraint<Type>),
    Attr(Constraint<Attr>),
    List(Box<ParamKind>),
    Custom(&'static hooks::Param),
}

/// Parameters are given by position. Spaces are explicit, and only the printer heeds them.
pub enum ParamElement {
    Literal(&'static str),
    Space,
    Param {
        index: usize,
        qualified: bool,
    },
    /// The parameters with commas between them.
    Params(Vec<usize>),
    /// Each parameter, and whether it is qualified.
    Struct(Vec<(usize, bool)>),
    /// Printed when one of the `anchors` is present.
    Optional {
        then: Vec<ParamElement>,
        otherwise: Vec<ParamElement>,
        anchors: Vec<usize>,
    },
}

impl ParamKind {
    fn compile(scope: &Scope, term: &Term) -> Result<ParamKind, Fault> {
        let term = term.split_wording().0;
        if let Term::Hook(_, path, _) = term {
            return hooks::PARAM.get(path).map(ParamKind::Custom);
        }
        let inner = term.arguments().first().unwrap_or(&Term::Word("any"));
        Ok(match term.expect_name()? {
            name @ ("i32" | "u32" | "i64" | "u64") => {
                ParamKind::Int { signed: name.starts_with('i'), width: if name.ends_with("32") { 32 } else { 64 } }
            }
            "bool" => ParamKind::Bool,
            "text" => ParamKind::Text,
            "type" => ParamKind::Type(Constraint::compile(scope, inner)?),
            "attr" => ParamKind::Attr(Constraint::compile(scope, inner)?),
            "list" => ParamKind::List(Box::new(ParamKind::compile(scope, inner)?)),
            name => ParamKind::Enum(EnumDef::find(scope, name).ok_or_else(|| format!("unknown kind '{name}'"))?),
        })
    }

    /// The value that a default stands for.
    pub(super) fn constant(&self, term: &Term) -> Result<Param, Fault> {
        Ok(match (self, term) {
            (ParamKind::Enum(def), _) => Param::Int(def.constant(term)?),
            (ParamKind::Attr(constraint), _) => Param::Attr(constraint.constant(term)?),
            (ParamKind::List(_), _) => Param::Absent,
            (_, Term::Word(word @ ("true" | "false"))) => Param::Int(i64::from(*word == "true")),
            (_, Term::Text(text)) => Param::Text((*text).into()),
            _ => Param::Int(term.expect_int()?),
        })
    }
}

impl ParamField {
    fn compile(scope: &Scope, item: &Item) -> Result<ParamField, Fault> {
        let term = item.expect_constraint()?;
        let kind = ParamKind::compile(scope, term)?;
        let default = item.value.as_ref().map_or(Ok(Param::Absent), |value| kind.constant(value))?;
        let optional = item.repeat == Repeat::Optional || item.value.is_some();
        Ok(ParamField { name: item.head.expect_name()?, kind, optional, default, wording: term.split_wording().1 })
    }
}

impl ParamDef {
    pub fn of(kind: DialectKind) -> &'static ParamDef {
        PARAMETRIC.get(kind.0 as usize, ParamDef::compile)
    }

    /// Only a built-in one. Takes the name with its sigil: `#gpu.dim` or `!llvm.ptr`.
    pub fn named(name: &str) -> Option<&'static ParamDef> {
        crate::ir::DialectSet::BUILT_IN.attr_or_type(name)
    }

    /// For a default, which in a loaded file can be only of an attribute that is declared further up.
    pub(super) fn finished(kind: DialectKind) -> Result<&'static ParamDef, Fault> {
        let index = kind.0 as usize;
        let def = if PARAMETRIC.is_built_in(index) { Some(ParamDef::of(kind)) } else { PARAMETRIC.peek(index) };
        def.ok_or_else(|| format!("a default needs '{}' to be declared before", PARAMETRIC.declaration(index).name))
    }

    /// Does not compile the definition, which may be the one that asks.
    pub(super) fn count_params(kind: DialectKind) -> usize {
        let lists = PARAMETRIC.declaration(kind.0 as usize).clauses().filter(|&(keyword, _)| keyword == "params");
        lists.map(|(_, text)| parse_items(text).map_or(0, |items| items.len())).sum()
    }

    pub fn position(&self, name: FieldName) -> Option<usize> {
        self.params.iter().position(|field| field.name == name.text())
    }

    /// The enum of an attribute whose first parameter is one.
    pub fn enum_def(&self) -> Option<&'static EnumDef> {
        if let ParamKind::Enum(def) = self.params.first()?.kind { Some(def) } else { None }
    }

    /// Whether its enums are worded as MLIR words an enum that is not an attribute of its own, and quoted if need be.
    pub fn has_plain_enums(&self) -> bool {
        self.params.len() > 1 && !self.traits.contains(&"attribute_enums") || self.traits.contains(&"plain_enums")
    }

    /// Every parameter, from those given by name and the defaults.
    pub fn with_defaults(&self, given: &[(FieldName, Param)]) -> Vec<Param> {
        debug_assert!(given.iter().all(|(name, _)| self.position(*name).is_some()), "unknown parameter in {given:?}");
        let value =
            |field: &ParamField| given.iter().find(|(name, _)| name.text() == field.name).map(|&(_, value)| value);
        self.params.iter().map(|field| value(field).unwrap_or(field.default)).collect()
    }

    pub(super) fn compile(index: usize, declaration: &Declaration, scope: &Scope) -> Result<ParamDef, Located> {
        let (kind, dialect) = (DialectKind(index as u32), declaration.dialect);
        let mnemonic = &declaration.name[dialect.len() + 2..];
        let (params, traits) = (Vec::new(), Vec::new());
        let (syntax, alias, verify, parse, print) = (None, None, None, None, None);
        let mut def =
            ParamDef { kind, dialect, mnemonic, class: mnemonic, params, syntax, alias, traits, verify, parse, print };
        declaration.each_clause(|keyword, text| {
            match keyword {
                "params" => {
                    for item in parse_items(text)? {
                        def.params.push(ParamField::compile(scope, &item)?);
                    }
                }
                "syntax" => {}
                "class" => def.class = parse_term(text)?.expect_name()?,
                "alias" => def.alias = Some(parse_term(text)?.expect_name()?),
                "traits" => def.traits.extend(parse_terms(text)?.iter().filter_map(Term::name)),
                "verify_params" => def.verify = Some(hook(&hooks::VERIFY_PARAMS, text)?),
                "parse_params" => def.parse = Some(hook(&hooks::PARSE_PARAMS, text)?),
                "print_params" => def.print = Some(hook(&hooks::PRINT_PARAMS, text)?),
                _ => return Err(format!("unknown clause '{keyword}'")),
            }
            Ok(())
        })?;
        let compile = |text| def.elements(&parse_syntax(text)?, &mut Spacing::default(), &mut Vec::new());
        def.syntax = declaration.last_clause("syntax", compile)?;
        if let Some(field) = def.params.iter().enumerate().find(|&(index, _)| !def.can_parse(index)) {
            return Err(format!("the syntax does not show '{}'", field.1.name).into());
        }
        Ok(def)
    }

    fn can_parse(&self, index: usize) -> bool {
        fn shows(elements: &[ParamElement], wanted: usize) -> bool {
            elements.iter().any(|element| match element {
                ParamElement::Param { index, .. } => *index == wanted,
                ParamElement::Params(all) => all.contains(&wanted),
                ParamElement::Struct(all) => all.iter().any(|&(index, _)| index == wanted),
                ParamElement::Optional { then, otherwise, .. } => shows(then, wanted) || shows(otherwise, wanted),
                ParamElement::Literal(_) | ParamElement::Space => false,
            })
        }
        self.parse.is_some() || self.syntax.as_ref().is_some_and(|syntax| shows(syntax, index))
    }

    /// The parameters that an element shows, and whether each is qualified.
    fn shown(&self, syntax: &Syntax) -> Result<Vec<(usize, bool)>, Fault> {
        Ok(match syntax {
            Syntax::Word("params") if self.position(field::params).is_none() => {
                (0..self.params.len()).map(|index| (index, false)).collect()
            }
            Syntax::Word(name) => {
                vec![(self.position(FieldName::new(name)).ok_or_else(|| format!("no parameter '{name}'"))?, false)]
            }
            Syntax::Call(name @ ("struct" | "qualified"), arguments) => {
                let inner: Result<Vec<_>, _> = arguments.iter().flatten().map(|inner| self.shown(inner)).collect();
                inner?
                    .concat()
                    .into_iter()
                    .map(|(index, qualified)| (index, qualified || *name == "qualified"))
                    .collect()
            }
            _ => return Err(format!("{syntax} cannot stand here")),
        })
    }

    fn elements(
        &self,
        sequence: &[Syntax],
        spacing: &mut Spacing,
        anchors: &mut Vec<usize>,
    ) -> Result<Vec<ParamElement>, Fault> {
        let mut elements = Vec::new();
        for mut syntax in sequence {
            if let Syntax::Anchor(inner) = syntax {
                anchors.extend(self.shown(inner)?.iter().map(|&(index, _)| index));
                syntax = inner;
            }
            let (space, element) = match syntax {
                Syntax::Literal(text) => (spacing.before_literal(text), Some(ParamElement::Literal(text))),
                Syntax::NoSpace => (spacing.explicit(false), None),
                Syntax::Word("_") => (spacing.explicit(true), None),
                Syntax::Optional(then, otherwise) => {
                    let mut anchors = Vec::new();
                    let then = self.elements(then, spacing, &mut anchors)?;
                    let otherwise = self.elements(otherwise, spacing, &mut anchors)?;
                    (false, Some(ParamElement::Optional { then, otherwise, anchors }))
                }
                _ => {
                    let element = match (syntax, &self.shown(syntax)?[..]) {
                        (Syntax::Call("struct", _), shown) => ParamElement::Struct(shown.to_vec()),
                        (_, &[(index, qualified)]) => ParamElement::Param { index, qualified },
                        (_, shown) => ParamElement::Params(shown.iter().map(|&(index, _)| index).collect()),
                    };
                    (spacing.before_value(), Some(element))
                }
            };
            elements.extend(space.then_some(ParamElement::Space).into_iter().chain(element));
        }
        Ok(elements)
    }
}

/// An attribute or a type, which may be a dialect's.
pub trait Parametric: Copy {
    fn parts(self) -> Option<(DialectKind, &'static [Param])>;

    /// Absent too where there is no such parameter.
    fn param(self, name: FieldName) -> Param {
        let found = self.parts().and_then(|(kind, params)| params.get(ParamDef::of(kind).position(name)?));
        found.copied().unwrap_or(Param::Absent)
    }

    fn has_trait(self, word: &str) -> bool {
        self.parts().is_some_and(|(kind, _)| ParamDef::of(kind).traits.contains(&word))
    }
}

impl Parametric for Attr {
    fn parts(self) -> Option<(DialectKind, &'static [Param])> {
        self.as_dialect()
    }
}

impl Parametric for Type {
    fn parts(self) -> Option<(DialectKind, &'static [Param])> {
        self.as_dialect()
    }
}

#[ext(ParamsByName)]
pub impl Attr {
    /// From the parameters given by name and the defaults; it is not verified.
    fn with_params(kind: DialectKind, given: &[(FieldName, Param)]) -> Attr {
        Attr::dialect(kind, &ParamDef::of(kind).with_defaults(given))
    }

    /// The case that an enum parameter holds.
    fn param_case<E: Case>(self, name: FieldName) -> Option<E> {
        E::from_value(self.param(name).int()?)
    }

    /// An attribute whose one parameter is an enum. The case must be one of that enum's.
    fn of_case(kind: DialectKind, case: impl Case) -> Attr {
        Attr::dialect(kind, &[Param::Int(case.value())])
    }

    /// The case of an attribute of this kind, whose one parameter is an enum.
    fn case_of<E: Case>(self, kind: DialectKind) -> Option<E> {
        E::from_value(self.params_of(kind)?.first()?.int()?)
    }

    /// The value of an enum attribute, or of a bare enum.
    fn enum_value(self) -> Option<i64> {
        match self.as_dialect() {
            Some((_, params)) => params.first()?.int(),
            None => self.as_u64().map(|value| value as i64),
        }
    }

    /// The case of a dialect's enum attribute.
    fn enum_case(self) -> Option<&'static str> {
        ParamDef::of(self.as_dialect()?.0).enum_def()?.case(self.enum_value()?)
    }
}
