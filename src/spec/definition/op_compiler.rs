//! Turns an op's clauses into its [`OpDef`].

use super::clause::{hook, parse_items, parse_syntax, parse_terms};
use super::index::{Declaration, Located, OPS, Scope};
use super::term::Item;
use super::{
    AttrField, Check, Constraint, Derivation, EffectKind, Extent, Fault, Field, FieldName, Form, Format, Intrinsic,
    Lazy, OpDef, RegionField, Repeat, Requirement, Rule, SuccessorField, Term, Trait, ValueField, type_source,
};
use crate::hooks;
use crate::ir::{Attr, OpKind, Type};
use crate::lease::{keep, keep_slice, keep_str};

/// Clauses may name fields that are declared after them, so they are compiled in rounds.
fn round_of(keyword: &str) -> usize {
    match keyword {
        "attrs" | "properties" | "regions" => 0,
        "operands" | "results" => 1,
        _ => 2,
    }
}

pub fn compile(index: usize, declaration: &Declaration, scope: &Scope) -> Result<OpDef, Located> {
    let mut def =
        OpDef { kind: OpKind(index as u32), name: declaration.name, dialect: declaration.dialect, ..OpDef::default() };
    let mut clauses: Vec<_> = declaration.clauses().enumerate().collect();
    clauses.sort_by_key(|(_, (keyword, _))| round_of(keyword));
    for (clause, (keyword, text)) in clauses {
        def.add_clause(scope, keyword, text).map_err(|message| Located { clause: Some(clause), message })?;
    }
    def.check_fields()?;
    def.bufferize = def.compile_bufferize(declaration, scope)?;
    if def.has(Trait::OperandSegments) {
        def.operand_segments = Some(def.add_segments(scope, "operandSegmentSizes", def.operands.len())?);
    } else {
        set_extents(def.operands.to_mut());
    }
    if def.has(Trait::ResultSegments) {
        def.result_segments = Some(def.add_segments(scope, "resultSegmentSizes", def.results.len())?);
    } else {
        set_extents(def.results.to_mut());
    }
    let stored =
        def.attrs.iter().enumerate().filter(|&(slot, field)| field.filled_in && def.operand_segments != Some(slot));
    def.filled_in = stored.filter_map(|(slot, field)| Some((slot, field.lazy_default?))).collect();
    def.sorted_slots = (0..def.attrs.len()).collect();
    def.sorted_slots.to_mut().sort_by_key(|&slot| def.attrs[slot].name);
    def.required_slots = def.sorted_slots.iter().copied().filter(|&slot| def.attrs[slot].required).collect();
    let varies = |field: &ValueField| field.repeat != Repeat::One;
    def.counts = [
        count(def.operands.iter().map(varies)),
        count(def.results.iter().map(varies)),
        count(def.regions.iter().map(|field| field.variadic)),
        count(def.successors.iter().map(|field| field.variadic)),
    ];
    let is_split = |field: &ValueField| field.split_by.is_some();
    def.has_sizes = def.has_segments() || def.operands.iter().any(is_split) || def.results.iter().any(is_split);
    def.result_sources = type_source::result_sources(&def);
    def.format = declaration.last_clause("syntax", |text| Format::compile(&def, &parse_syntax(text)?))?;
    Ok(def)
}

impl OpDef {
    fn add_clause(&mut self, scope: &Scope, keyword: &str, text: &'static str) -> Result<(), Fault> {
        match keyword {
            "syntax" | "bufferize" => {}
            "hints" => self.hints = parse_terms(text)?.iter().map(Term::expect_name).collect::<Result<_, _>>()?,
            "intrinsic" => self.intrinsic = Some(intrinsic(&parse_terms(text)?)?),
            "verify" => self.checks.to_mut().push(Check::Hook(hook(text)?)),
            "verify_regions" => self.verify_regions.to_mut().push(hook(text)?),
            "verify_symbols" => self.verify_symbols = Some(hook(text)?),
            "parse" => self.parse = Some(hook(text)?),
            "print" => self.print = Some(hook(text)?),
            "infer" => self.infer = Some(hook(text)?),
            "names" => self.names = Some(hook(text)?),
            "argument_names" => self.argument_names = Some(hook(text)?),
            "effects_of" => self.effects_of = Some(hook(text)?),
            "speculatable_if" => self.speculatable_if = Some(hook(text)?),
            "fold" => self.fold = Some(hook(text)?),
            _ => return parse_items(text)?.into_iter().try_for_each(|item| self.add_item(scope, keyword, item)),
        }
        Ok(())
    }

    fn add_item(&mut self, scope: &Scope, keyword: &str, item: Item) -> Result<(), Fault> {
        let variadic = item.repeat == Repeat::Variadic;
        match keyword {
            "operands" | "results" => {
                let field = self.compile_values(scope, &item)?;
                if keyword == "operands" { &mut self.operands } else { &mut self.results }.to_mut().push(field);
            }
            "attrs" | "properties" => self.add_attr(self.compile_attr(scope, &item, keyword == "properties")?),
            "regions" => {
                let blocks = match item.constraint.as_ref().map(Term::expect_name).transpose()? {
                    None => None,
                    Some("one_block") => Some((1..=1, "region with 1 blocks")),
                    Some("at_most_one_block") => Some((0..=1, "region with at most 1 blocks")),
                    Some("some_blocks") => Some((1..=usize::MAX, "region with at least 1 blocks")),
                    Some(other) => return Err(format!("unknown region constraint '{other}'")),
                };
                self.regions.to_mut().push(RegionField { name: item.head.expect_name()?, variadic, blocks });
            }
            "successors" => {
                let operands = match self.fields(item.head.arguments())?[..] {
                    [] => None,
                    [Field::Operands(group)] => Some(group),
                    _ => return Err("a successor takes one group of operands".into()),
                };
                self.successors.to_mut().push(SuccessorField { name: item.head.expect_name()?, variadic, operands });
            }
            "traits" => self.add_trait(scope, &item.head)?,
            "require" => {
                let requirement = self.compile_requirement(&item)?;
                self.requirements.to_mut().push(requirement);
            }
            "effects" => {
                let kind = EffectKind::from_name(item.head.expect_name()?).ok_or("unknown effect")?;
                let fields = self.fields(item.head.arguments())?;
                let targets = fields.iter().copied().map(Some).chain(fields.is_empty().then_some(None));
                self.effects.get_or_insert_default().to_mut().extend(targets.map(|target| (kind, target)));
            }
            "loop" | "call" | "views" | "flow" => self.add_interface(keyword, &item)?,
            "inlined_as" => {
                let name = item.head.expect_name()?;
                let index = OPS.find(scope.set, name).ok_or_else(|| format!("there is no op '{name}'"))?;
                self.inlined_as = Some(OpKind(index as u32));
            }
            "data" => self.data.to_mut().push(item.head),
            _ => return Err(format!("unknown clause '{keyword}'")),
        }
        Ok(())
    }

    /// What the engines assume of every op.
    fn check_fields(&self) -> Result<(), Fault> {
        let values = self.operands.iter().chain(self.results.iter()).map(|field| field.name);
        let mut names: Vec<_> = values.chain(self.attrs.iter().map(|field| field.name)).collect();
        names.extend(self.regions.iter().map(|field| field.name).chain(self.successors.iter().map(|field| field.name)));
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("two fields are named '{}'", pair[0]));
        }
        let is_ambiguous = |fields: &[ValueField], segments| {
            fields.iter().filter(|field| field.repeat != Repeat::One).count() > 1
                && !self.has(segments)
                && self.data("equal_groups").is_none()
        };
        let has_one_result = matches!(self.results[..], [ValueField { repeat: Repeat::One, .. }]);
        Err(match () {
            _ if is_ambiguous(&self.operands, Trait::OperandSegments) => {
                "several operand groups vary: add the trait operand_segments"
            }
            _ if is_ambiguous(&self.results, Trait::ResultSegments) => {
                "several result groups vary: add the trait result_segments"
            }
            _ if self.regions.iter().rev().skip(1).any(|field| field.variadic) => {
                "only the last region can be variadic"
            }
            _ if self.successors.iter().rev().skip(1).any(|field| field.variadic) => {
                "only the last successor can be variadic"
            }
            _ if (self.has(Trait::Constant) || self.has(Trait::Idempotent)) && !has_one_result => {
                "its traits need one result"
            }
            _ => return Ok(()),
        }
        .into())
    }

    pub(super) fn expect_field(&self, name: &str) -> Result<Field, Fault> {
        self.field(FieldName::new(name)).ok_or_else(|| format!("there is no field '{name}'"))
    }

    fn fields(&self, terms: &[Term]) -> Result<Vec<Field>, Fault> {
        terms.iter().map(|term| self.expect_field(term.expect_name()?)).collect()
    }

    fn add_attr(&mut self, field: AttrField) {
        self.slot_names.push(field.name);
        self.attrs.to_mut().push(field);
    }

    fn compile_values(&self, scope: &Scope, item: &Item) -> Result<ValueField, Fault> {
        let split_by = match self.fields(item.head.arguments())?[..] {
            [] => None,
            [Field::Attr(slot)] if matches!(self.attrs[slot].constraint.form(), Form::DenseArray(ty) if ty == Type::I32) => {
                Some(slot)
            }
            _ => return Err("a group is split by one attribute, a dense_array(i32)".into()),
        };
        let constraint = Constraint::compile(scope, item.expect_constraint()?)?;
        Ok(ValueField {
            name: item.head.expect_name()?,
            repeat: item.repeat,
            constraint,
            split_by,
            extent: Extent::Shared,
            admitted: keep(Default::default()),
        })
    }

    fn compile_attr(&self, scope: &Scope, item: &Item, hidden: bool) -> Result<AttrField, Fault> {
        let constraint = Constraint::compile(scope, item.expect_constraint()?)?;
        let default = item.value.as_ref().map(|value| constraint.constant(value)).transpose()?;
        let optional = item.repeat == Repeat::Optional || matches!(constraint.form(), Form::Unit);
        if default.is_some_and(|value| !constraint.admits(value)) {
            return Err(format!("the default of {} does not satisfy its constraint", item.head));
        }
        let (required, filled_in) = (!optional && default.is_none(), !optional && default.is_some());
        let (name, lazy_default) = (item.head.expect_name()?, default.map(Lazy::Ready));
        let interned_name = Lazy::Ready(name.into());
        Ok(AttrField { name, interned_name, constraint, required, lazy_default, filled_in, hidden })
    }

    /// Gives the slot.
    fn add_segments(&mut self, scope: &Scope, name: &'static str, groups: usize) -> Result<usize, Fault> {
        self.add_attr(AttrField {
            name,
            interned_name: Lazy::Ready(name.into()),
            constraint: Constraint::compile(&Scope::new("builtin", scope.set), &Term::Word("SegmentSizes"))?,
            required: false,
            lazy_default: Some(Lazy::Ready(Attr::i32_array(&vec![0; groups]))),
            filled_in: true,
            hidden: false,
        });
        Ok(self.attrs.len() - 1)
    }

    fn add_trait(&mut self, scope: &Scope, term: &Term) -> Result<(), Fault> {
        let names = term.arguments().iter().map(Term::expect_name).collect::<Result<Vec<_>, _>>()?;
        match (term.expect_name()?, &names[..]) {
            ("pure", []) => self.traits |= Trait::NoEffects.bit() | Trait::Speculatable.bit(),
            ("parent", _) => self.parents = names.into(),
            ("default_dialect", [dialect]) => self.default_dialect = dialect,
            ("implicit_terminator", [name]) => {
                self.traits |= Trait::SingleBlock.bit();
                let index = OPS.find(scope.set, name).ok_or_else(|| format!("there is no op '{name}'"))?;
                self.implicit_terminator = Some(OpKind(index as u32));
            }
            (name, _) => {
                let found = Trait::from_name(name).ok_or_else(|| format!("unknown trait '{name}'"))?;
                if found.is_checked() && !self.has(found) {
                    self.checks.to_mut().push(Check::Trait(found));
                }
                self.traits |= found.bit();
            }
        }
        Ok(())
    }

    fn compile_requirement(&self, item: &Item) -> Result<Requirement, Fault> {
        let (term, wording) = item.value.as_ref().unwrap_or(&item.head).split_wording();
        let needs_wording = || wording.ok_or_else(|| format!("{term} needs `as \"text\"`"));
        if item.value.is_some() {
            let (how, source) = match term {
                Term::Hook(_, path, arguments) => (Derivation::Hook(hooks::named(path)?), arguments.first()),
                Term::Call("element", arguments) => (Derivation::Element, arguments.first()),
                Term::Call("bool_like", arguments) => (Derivation::BoolLike, arguments.first()),
                _ => (Derivation::Same, Some(term)),
            };
            let source = self.expect_field(source.ok_or("a derived type needs a source")?.expect_name()?)?;
            let target = self.expect_field(item.head.expect_name()?)?;
            return Ok(Requirement { rule: Rule::Derived { target, source, how }, wording: needs_wording()? });
        }
        if let Term::Hook(_, path, _) = term {
            return Ok(Requirement { rule: Rule::Holds(hooks::named(path)?), wording: needs_wording()? });
        }
        let fields = keep_slice(&self.fields(term.arguments())?);
        let (rule, what) = match term.expect_name()? {
            "same_type" => (Rule::SameType(fields), "type"),
            "same_element_type" => (Rule::SameElementType(fields), "element type"),
            "same_shape" => (Rule::SameShape(fields), "shape"),
            "same_rank" => (Rule::SameRank(fields), "rank"),
            other => return Err(format!("unknown requirement '{other}'")),
        };
        let names: Vec<_> = term.arguments().iter().filter_map(Term::name).collect();
        let wording = wording.unwrap_or_else(|| keep_str(&format!("all of {{{}}} have same {what}", names.join(", "))));
        Ok(Requirement { rule, wording })
    }
}

/// How many fields do not vary, and whether one does.
fn count(varies: impl Iterator<Item = bool>) -> (usize, bool) {
    varies.fold((0, false), |(fixed, open), varies| (fixed + usize::from(!varies), open || varies))
}

fn set_extents(fields: &mut [ValueField]) {
    let varying: Vec<usize> = (0..fields.len()).filter(|&index| fields[index].repeat != Repeat::One).collect();
    let count = fields.len();
    for (index, field) in fields.iter_mut().enumerate() {
        field.extent = match varying[..] {
            [only] if index == only => Extent::Between(index, count - index - 1),
            [only] if index > only => Extent::FromEnd(count - index),
            [] | [_] => Extent::At(index),
            _ => Extent::Shared,
        };
    }
}

fn intrinsic(terms: &[Term]) -> Result<Intrinsic, Fault> {
    let (name, options) = terms.split_first().ok_or("an intrinsic needs a name")?;
    let option = |key| options.iter().find(|term| term.name() == Some(key)).map(Term::arguments);
    let overloads = option("overloads").unwrap_or_default();
    Ok(Intrinsic { name: name.expect_name()?, overloads, arguments: option("arguments") })
}
