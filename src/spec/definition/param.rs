//! The definition of a dialect's attribute or type, and access to its parameters by name.

use super::clause::{hook, parse_items, parse_syntax, parse_term, parse_terms};
use super::format::Spacing;
use super::index::{Declaration, Located, PARAMETRIC, Scope};
use super::notation::split_commas;
use super::term::{Item, Repeat, Syntax, Term};
use super::{Constraint, EnumDef, Fault, FieldName, FindDefinitions, Lazy, List};
use crate::hooks;
use crate::ir::{Attr, DialectKind, DialectSet, Param, Type};
use crate::lease::{keep, keep_slice};

pub struct ParamDef {
    pub kind: DialectKind,
    pub dialect: &'static str,
    /// The `dim` of `#gpu.dim`.
    pub mnemonic: &'static str,
    /// The name in parse errors.
    pub class: &'static str,
    pub params: List<ParamField>,
    pub syntax: Option<&'static [ParamElement]>,
    pub alias: Option<&'static str>,
    pub traits: List<&'static str>,
    pub verify: Option<hooks::VerifyParams>,
    pub parse: Option<hooks::ParseParams>,
    pub print: Option<hooks::PrintParams>,
}

#[derive(Clone, Copy)]
pub struct ParamField {
    pub name: &'static str,
    pub kind: ParamKind,
    /// It has a `?` or a default.
    pub optional: bool,
    /// What it is when left out.
    pub default: Lazy<Param>,
    /// The text of `K as "text"`.
    pub wording: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum ParamKind {
    Int { signed: bool, width: u32 },
    Bool,
    Text,
    Enum(&'static EnumDef),
    Type(Constraint<Type>),
    Attr(Constraint<Attr>),
    List(&'static ParamKind),
    Custom(hooks::Param),
}

/// Parameters are given by position. Spaces are explicit, and only the printer heeds them.
#[derive(Clone, Copy)]
pub enum ParamElement {
    Literal(&'static str),
    Space,
    Param {
        index: usize,
        qualified: bool,
    },
    /// The parameters with commas between them.
    Params(&'static [usize]),
    /// Each parameter, and whether it is qualified.
    Struct(&'static [(usize, bool)]),
    /// Printed when one of the `anchors` is present.
    Optional {
        then: &'static [ParamElement],
        otherwise: &'static [ParamElement],
        anchors: &'static [usize],
    },
}

impl ParamKind {
    fn compile(scope: &Scope, term: &Term) -> Result<ParamKind, Fault> {
        let term = term.split_wording().0;
        if let Term::Hook(_, path, _) = term {
            return hooks::named(path).map(ParamKind::Custom);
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
            "list" => ParamKind::List(keep(ParamKind::compile(scope, inner)?)),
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
        let default = Lazy::Ready(item.value.as_ref().map_or(Ok(Param::Absent), |value| kind.constant(value))?);
        let optional = item.repeat == Repeat::Optional || item.value.is_some();
        Ok(ParamField { name: item.head.expect_name()?, kind, optional, default, wording: term.split_wording().1 })
    }
}

impl ParamDef {
    #[inline]
    pub fn of(kind: DialectKind) -> &'static ParamDef {
        PARAMETRIC.get(kind.0 as usize)
    }

    /// Only a built-in one. Takes the name with its sigil: `#gpu.dim` or `!llvm.ptr`.
    pub fn named(name: &str) -> Option<&'static ParamDef> {
        DialectSet::BUILT_IN.attr_or_type(name)
    }

    /// For a default, which can be only of an attribute that is declared further up.
    pub(super) fn finished(kind: DialectKind) -> Result<&'static ParamDef, Fault> {
        let index = kind.0 as usize;
        PARAMETRIC
            .peek(index)
            .ok_or_else(|| format!("a default needs '{}' to be declared before", PARAMETRIC.declaration(index).name))
    }

    /// Does not compile the definition, which may be the one that asks.
    pub(super) fn count_params(kind: DialectKind) -> usize {
        let lists = PARAMETRIC.declaration(kind.0 as usize).clauses().filter(|&(keyword, _)| keyword == "params");
        lists.flat_map(|(_, text)| split_commas(text)).filter(|item| !item.is_empty()).count()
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
        self.params.iter().map(|field| value(field).unwrap_or_else(|| field.default.get())).collect()
    }

    pub(super) fn compile(index: usize, declaration: &Declaration, scope: &Scope) -> Result<ParamDef, Located> {
        let (kind, dialect) = (DialectKind(index as u32), declaration.dialect);
        let mnemonic = &declaration.name[dialect.len() + 2..];
        let (params, traits) = Default::default();
        let (syntax, alias, verify, parse, print) = (None, None, None, None, None);
        let mut def =
            ParamDef { kind, dialect, mnemonic, class: mnemonic, params, syntax, alias, traits, verify, parse, print };
        declaration.each_clause(|keyword, text| {
            match keyword {
                "params" => {
                    for item in parse_items(text)? {
                        def.params.to_mut().push(ParamField::compile(scope, &item)?);
                    }
                }
                "syntax" => {}
                "class" => def.class = parse_term(text)?.expect_name()?,
                "alias" => def.alias = Some(parse_term(text)?.expect_name()?),
                "traits" => def.traits.to_mut().extend(parse_terms(text)?.iter().filter_map(Term::name)),
                "verify_params" => def.verify = Some(hook(text)?),
                "parse_params" => def.parse = Some(hook(text)?),
                "print_params" => def.print = Some(hook(text)?),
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
        self.parse.is_some() || self.syntax.is_some_and(|syntax| shows(syntax, index))
    }

    /// The parameters that an element shows, and whether each is qualified.
    fn shown(&self, syntax: &Syntax) -> Result<Vec<(usize, bool)>, Fault> {
        Ok(match syntax {
            Syntax::Word("params") if self.position(FieldName::new("params")).is_none() => {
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
    ) -> Result<&'static [ParamElement], Fault> {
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
                    (false, Some(ParamElement::Optional { then, otherwise, anchors: keep_slice(&anchors) }))
                }
                _ => {
                    let element = match (syntax, &self.shown(syntax)?[..]) {
                        (Syntax::Call("struct", _), shown) => ParamElement::Struct(keep_slice(shown)),
                        (_, &[(index, qualified)]) => ParamElement::Param { index, qualified },
                        (_, shown) => {
                            ParamElement::Params(keep_slice(&shown.iter().map(|&(index, _)| index).collect::<Vec<_>>()))
                        }
                    };
                    (spacing.before_value(), Some(element))
                }
            };
            elements.extend(space.then_some(ParamElement::Space).into_iter().chain(element));
        }
        Ok(keep_slice(&elements))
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
