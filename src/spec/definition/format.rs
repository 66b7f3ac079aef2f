//! An op's declared syntax, compiled to the elements that the parser and the printer both run.

use super::term::Syntax;
use super::{Fault, Field, FieldName, Form, OpDef, TypeSource};
use crate::hooks;
use crate::lease::{keep, keep_slice};

pub struct Format {
    pub elements: &'static [Element],
    /// The types that the syntax leaves out, in an order in which each can be found.
    pub derived: &'static [(Field, TypeSource)],
    /// The result types come from the `infer` hook.
    pub infers_results: bool,
    /// The slots that no element but a dictionary accounts for, in the order of their names.
    pub unshown: &'static [usize],
    pub has_prop_dict: bool,
    pub shows_all_operands: bool,
    pub shows_all_operand_types: bool,
    pub shows_all_result_types: bool,
}

/// Spaces are explicit, and only the printer heeds them.
#[derive(Clone, Copy)]
pub enum Element {
    Literal(&'static str),
    Space,
    Newline,
    Field {
        field: Field,
        qualified: bool,
    },
    Type {
        field: Field,
        qualified: bool,
    },
    FunctionalType(Field, Field),
    AttrDict {
        keyword: bool,
    },
    PropDict,
    /// A unit attribute that is set by getting here, and shown by nothing.
    Presence(usize),
    Optional(&'static OptionalGroup),
    /// Each clause starts with its keyword, and is printed when one of its fields is there.
    AnyOrder(&'static [(&'static [Element], &'static [Field])]),
    Custom(hooks::Custom, &'static [Argument]),
}

/// `then` is printed when one of the anchors is there, or with `inverted` when none is.
pub struct OptionalGroup {
    pub then: &'static [Element],
    pub otherwise: &'static [Element],
    pub anchors: &'static [Field],
    pub inverted: bool,
}

/// What a hand-written piece is given.
#[derive(Clone, Copy)]
pub enum Argument {
    Field(Field),
    Type(Field),
    AttrDict,
}

/// MLIR's rule for spaces. It looks only at the elements written before, not at whether they were printed.
#[derive(Default)]
pub struct Spacing {
    suppressed: bool,
    after_punctuation: bool,
}

impl Spacing {
    pub fn before_literal(&mut self, text: &str) -> bool {
        let tight = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        let space = !self.suppressed && (text.len() != 1 || !tight.contains(text));
        self.suppressed = text.len() == 1 && "<({[".contains(text);
        self.after_punctuation = !text.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic());
        space
    }

    pub fn before_value(&mut self) -> bool {
        let space = !self.suppressed || !self.after_punctuation;
        *self = Spacing::default();
        space
    }

    pub fn explicit(&mut self, space: bool) -> bool {
        *self = Spacing { suppressed: true, after_punctuation: !space };
        space
    }
}

struct Compiler<'a> {
    def: &'a OpDef,
    spacing: Spacing,
    /// The fields, and the fields whose types, that are bound so far.
    bound: Vec<Field>,
    typed: Vec<Field>,
    /// The fields that the elements so far mention.
    mentioned: Vec<Field>,
    has_attr_dict: bool,
    has_prop_dict: bool,
}

impl Compiler<'_> {
    fn field(&self, sequence: &[Syntax]) -> Result<Field, Fault> {
        match sequence {
            [Syntax::Word(name)] => self.def.expect_field(name),
            [other] | [_, other, ..] => Err(format!("expected one field, found {other}")),
            [] => Err("expected a field".into()),
        }
    }

    fn bind(&mut self, sequence: &[Syntax]) -> Result<Field, Fault> {
        let field = self.field(sequence)?;
        if matches!(field, Field::Results(_) | Field::AllResults) {
            return Err(format!("{} is a result, so only its type can be shown", sequence[0]));
        }
        self.bound.push(field);
        self.mentioned.push(field);
        Ok(field)
    }

    fn bind_type(&mut self, sequence: &[Syntax]) -> Result<Field, Fault> {
        let field = self.field(sequence)?;
        if !matches!(field, Field::Operands(_) | Field::Results(_) | Field::AllOperands | Field::AllResults) {
            return Err(format!("{} has no type to show", sequence[0]));
        }
        self.typed.push(field);
        self.mentioned.push(field);
        Ok(field)
    }

    fn argument(&mut self, sequence: &[Syntax]) -> Result<Argument, Fault> {
        Ok(match sequence {
            [Syntax::Word("attr-dict")] => {
                self.has_attr_dict = true;
                Argument::AttrDict
            }
            [Syntax::Call("type", inner)] => Argument::Type(self.bind_type(&inner.concat())?),
            [Syntax::Call("ref", inner)] => match &inner.concat()[..] {
                [Syntax::Call("type", inner)] => Argument::Type(self.field(&inner.concat())?),
                inner => Argument::Field(self.field(inner)?),
            },
            _ => Argument::Field(self.bind(sequence)?),
        })
    }

    fn value(&mut self, syntax: &Syntax, qualified: bool) -> Result<Element, Fault> {
        Ok(match syntax {
            Syntax::Call("qualified", inner) => self.value(inner.concat().first().ok_or("empty `qualified`")?, true)?,
            Syntax::Call("type", inner) => Element::Type { field: self.bind_type(&inner.concat())?, qualified },
            Syntax::Call("functional_type", inner) if inner.len() == 2 => {
                Element::FunctionalType(self.bind_type(&inner[0])?, self.bind_type(&inner[1])?)
            }
            Syntax::Custom(path, arguments) => {
                let arguments = arguments.iter().map(|argument| self.argument(argument));
                Element::Custom(hooks::named(path)?, keep_slice(&arguments.collect::<Result<Vec<_>, _>>()?))
            }
            _ => Element::Field { field: self.bind(std::slice::from_ref(syntax))?, qualified },
        })
    }

    fn unit_slot(&self, syntax: &Syntax) -> Option<usize> {
        let Syntax::Word(name) = syntax else { return None };
        self.def.slot(FieldName::new(name)).filter(|&slot| matches!(self.def.attrs[slot].constraint.form(), Form::Unit))
    }

    fn presence(&mut self, slot: usize) -> Element {
        self.bound.push(Field::Attr(slot));
        self.mentioned.push(Field::Attr(slot));
        Element::Presence(slot)
    }

    fn clause(&mut self, clause: &[Syntax]) -> Result<(&'static [Element], &'static [Field]), Fault> {
        if !matches!(clause.first(), Some(Syntax::Literal(_))) {
            return Err("each clause of any_order starts with a keyword".into());
        }
        let start = self.mentioned.len();
        let unit = if let [_, only] = clause { self.unit_slot(only) } else { None };
        let mut elements = self.sequence(if unit.is_some() { &clause[..1] } else { clause }, &mut Vec::new())?;
        elements.extend(unit.map(|slot| self.presence(slot)));
        Ok((keep_slice(&elements), keep_slice(&self.mentioned[start..])))
    }

    fn sequence(&mut self, sequence: &[Syntax], anchors: &mut Vec<Field>) -> Result<Vec<Element>, Fault> {
        let mut elements = Vec::new();
        for (position, written) in sequence.iter().enumerate() {
            let (syntax, is_anchor) =
                if let Syntax::Anchor(inner) = written { (&**inner, true) } else { (written, false) };
            let start = self.mentioned.len();
            let (space, element) = match (syntax, self.unit_slot(syntax).filter(|_| is_anchor && position > 0)) {
                (_, Some(slot)) => (false, Some(self.presence(slot))),
                (Syntax::Literal(text), _) => (self.spacing.before_literal(text), Some(Element::Literal(text))),
                (Syntax::NoSpace, _) => (self.spacing.explicit(false), None),
                (Syntax::Word("_"), _) => (self.spacing.explicit(true), None),
                (Syntax::Call("newline", _), _) => (false, Some(Element::Newline)),
                (Syntax::Word(word @ ("attr-dict" | "attr-dict-with-keyword" | "prop-dict")), _) => {
                    self.spacing.after_punctuation = false;
                    self.has_attr_dict |= *word != "prop-dict";
                    self.has_prop_dict |= *word == "prop-dict";
                    let attr_dict = Element::AttrDict { keyword: word.ends_with("keyword") };
                    (false, Some(if *word == "prop-dict" { Element::PropDict } else { attr_dict }))
                }
                (Syntax::Optional(then, otherwise), _) => {
                    let mut anchors = Vec::new();
                    let then = keep_slice(&self.sequence(then, &mut anchors)?);
                    let inverted = anchors.is_empty();
                    let otherwise = keep_slice(&self.sequence(otherwise, &mut anchors)?);
                    if anchors.is_empty() {
                        return Err("an optional group needs an anchor".into());
                    }
                    let anchors = keep_slice(&anchors);
                    (false, Some(Element::Optional(keep(OptionalGroup { then, otherwise, anchors, inverted }))))
                }
                (Syntax::Call("any_order", clauses), _) if clauses.len() <= u64::BITS as usize => {
                    let clauses = clauses.iter().map(|clause| self.clause(clause));
                    (false, Some(Element::AnyOrder(keep_slice(&clauses.collect::<Result<Vec<_>, _>>()?))))
                }
                _ => (self.spacing.before_value(), Some(self.value(syntax, false)?)),
            };
            elements.extend(space.then_some(Element::Space).into_iter().chain(element));
            if is_anchor {
                anchors.extend(&self.mentioned[start..]);
            }
        }
        Ok(elements)
    }

    fn shows_type(&self, field: Field) -> bool {
        let all = if matches!(field, Field::Operands(_)) { Field::AllOperands } else { Field::AllResults };
        self.typed.contains(&field) || self.typed.contains(&all)
    }

    fn derive_types(&self, infers_results: bool) -> Result<Vec<(Field, TypeSource)>, Fault> {
        let is_inferred = |field| infers_results && matches!(field, Field::Results(_));
        let mut missing: Vec<_> = self.def.value_fields().filter(|&f| !self.shows_type(f) && !is_inferred(f)).collect();
        let mut derived: Vec<(Field, TypeSource)> = Vec::new();
        let is_written = |field| match field {
            Field::Attr(_) => true,
            _ => self.shows_type(field),
        };
        while let Some(&first) = missing.first() {
            let is_known = |field| is_written(field) || derived.iter().any(|&(other, _)| other == field);
            let source = |field| self.def.type_source(field, is_written).or(self.def.type_source(field, is_known));
            let Some((field, source)) = missing.iter().find_map(|&field| Some((field, source(field)?))) else {
                let name = self.def.value_field(first).map_or("", |field| field.name);
                return Err(format!("the syntax does not give the type of '{name}'"));
            };
            missing.retain(|&other| other != field);
            derived.push((field, source));
        }
        Ok(derived)
    }
}

impl Format {
    pub(super) fn compile(def: &OpDef, syntax: &[Syntax]) -> Result<Format, Fault> {
        let (bound, typed, mentioned) = Default::default();
        let mut compiler = Compiler {
            def,
            spacing: Spacing::default(),
            bound,
            typed,
            mentioned,
            has_attr_dict: false,
            has_prop_dict: false,
        };
        let elements = compiler.sequence(syntax, &mut Vec::new())?;
        let shows_all_operands = compiler.bound.contains(&Field::AllOperands);
        let shows_all_result_types = compiler.typed.contains(&Field::AllResults);
        let is_unbound = |&index: &usize| !shows_all_operands && !compiler.bound.contains(&Field::Operands(index));
        if let Some(index) = (0..def.operands.len()).find(is_unbound) {
            return Err(format!("the syntax does not show '{}'", def.operands[index].name));
        }
        let is_hidden = |field, all| !compiler.bound.contains(&field) && !compiler.bound.contains(&all);
        let regions =
            def.regions.iter().enumerate().filter(|&(index, _)| is_hidden(Field::Region(index), Field::AllRegions));
        let successors = def
            .successors
            .iter()
            .enumerate()
            .filter(|&(index, _)| is_hidden(Field::Successor(index), Field::AllSuccessors));
        if let Some(name) = regions.map(|(_, field)| field.name).chain(successors.map(|(_, field)| field.name)).next() {
            return Err(format!("the syntax does not show '{name}'"));
        }
        if !compiler.has_attr_dict {
            return Err("the syntax needs an attr-dict, or attributes would be lost".into());
        }
        let shows_a_result = compiler.typed.iter().any(|field| matches!(field, Field::Results(_) | Field::AllResults));
        let infers_results = def.infer.is_some() && !shows_a_result;
        let is_shown = |slot| {
            compiler.bound.contains(&Field::Attr(slot))
                || def.operands.iter().any(|group| group.split_by == Some(slot))
                || (def.operand_segments == Some(slot) && !shows_all_operands)
                || (def.result_segments == Some(slot) && !shows_all_result_types)
        };
        Ok(Format {
            elements: keep_slice(&elements),
            derived: keep_slice(&compiler.derive_types(infers_results)?),
            infers_results,
            unshown: keep_slice(&def.sorted_slots.iter().copied().filter(|&slot| !is_shown(slot)).collect::<Vec<_>>()),
            has_prop_dict: compiler.has_prop_dict,
            shows_all_operands,
            shows_all_operand_types: compiler.typed.contains(&Field::AllOperands),
            shows_all_result_types,
        })
    }
}
