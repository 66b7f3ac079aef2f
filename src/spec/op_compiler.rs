//! Turns an op's clauses into its [`OpDef`].

use super::clause::{each_item, hook, parse_syntax, parse_terms};
use super::index::{Declaration, Located, OPS, Scope};
use super::op::{Extent, SuccessorField};
use super::term::Item;
use super::{
    AttrField, Check, Constraint, Derivation, EffectKind, Fault, Field, Form, Format, Intrinsic, OpDef, RegionField,
    Repeat, Requirement, Rule, Term, Trait, ValueField, inference,
};
use crate::hooks;
use crate::ir::{Attr, DialectSet, OpKind, Type};
use crate::lease::keep_str;
use crate::spec::{FieldName, field};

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
    def.check_bufferize()?;
    def.operand_segments = def.add_segments(Trait::OperandSegments, field::operandSegmentSizes, |def| &def.operands)?;
    def.result_segments = def.add_segments(Trait::ResultSegments, field::resultSegmentSizes, |def| &def.results)?;
    if def.operand_segments.is_none() {
        set_extents(&mut def.operands);
    }
    if def.result_segments.is_none() {
        set_extents(&mut def.results);
    }
    let stored =
        def.attrs.iter().enumerate().filter(|&(slot, field)| field.filled_in && def.operand_segments != Some(slot));
    def.filled_in = stored.filter_map(|(slot, field)| Some((slot, field.default?))).collect();
    def.sorted_slots = (0..def.attrs.len()).collect();
    def.sorted_slots.sort_by_key(|&slot| def.attrs[slot].name);
    def.required_slots = def.sorted_slots.iter().copied().filter(|&slot| def.attrs[slot].required).collect();
    let varies = |field: &ValueField| field.repeat != Repeat::One;
    def.counts = [
        count(def.operands.iter().map(varies)),
        count(def.results.iter().map(varies)),
        count(def.regions.iter().map(|field| field.variadic)),
        count(def.successors.iter().map(|field| field.variadic)),
    ];
    def.has_sizes = def.has_segments() || def.operands.iter().chain(&def.results).any(|field| field.split_by.is_some());
    def.result_sources = inference::result_sources(&def);
    def.format = declaration.last_clause("syntax", |text| Format::compile(&def, &parse_syntax(text)?))?;
    Ok(def)
}

impl OpDef {
    #[inline]
    pub fn of(kind: OpKind) -> &'static OpDef {
        OPS.get(kind.0 as usize, compile)
    }

    fn add_clause(&mut self, scope: &Scope, keyword: &str, text: &'static str) -> Result<(), Fault> {
        match keyword {
            "syntax" => {}
            "hints" => self.hints = parse_terms(text)?.iter().map(Term::expect_name).collect::<Result<_, _>>()?,
            "intrinsic" => self.intrinsic = Some(intrinsic(&parse_terms(text)?)?),
            "verify" => self.checks.push(Check::Hook(hook(&hooks::VERIFY, text)?)),
            "verify_regions" => self.verify_regions.push(hook(&hooks::VERIFY_REGIONS, text)?),
            "verify_symbols" => self.verify_symbols = Some(hook(&hooks::VERIFY_SYMBOLS, text)?),
            "parse" => self.parse = Some(hook(&hooks::PARSE, text)?),
            "print" => self.print = Some(hook(&hooks::PRINT, text)?),
            "infer" => self.infer = Some(hook(&hooks::INFER, text)?),
            "names" => self.names = Some(hook(&hooks::NAMES, text)?),
            "argument_names" => self.argument_names = Some(hook(&hooks::ARGUMENT_NAMES, text)?),
            "effects_of" => self.effects_of = Some(hook(&hooks::EFFECTS_OF, text)?),
            "speculatable_if" => self.speculatable_if = Some(hook(&hooks::SPECULATABLE_IF, text)?),
            "fold" => self.fold = Some(hook(&hooks::FOLD, text)?),
            _ => return each_item(text, |item| self.add_item(scope, keyword, item)),
        }
        Ok(())
    }

    fn add_item(&mut self, scope: &Scope, keyword: &str, item: Item) -> Result<(), Fault> {
        let variadic = item.repeat == Repeat::Variadic;
        match keyword {
            "operands" => push_snugly(self.compile_values(scope, &item)?, &mut self.operands),
            "results" => push_snugly(self.compile_values(scope, &item)?, &mut self.results),
            "attrs" | "properties" => self.add_attr(self.compile_attr(scope, &item, keyword == "properties")?),
            "regions" => {
                let blocks = match item.constraint.as_ref().map(Term::expect_name).transpose()? {
                    None => None,
                    Some("one_block") => Some((1..=1, "region with 1 blocks")),
                    Some("at_most_one_block") => Some((0..=1, "region with at most 1 blocks")),
                    Some("some_blocks") => Some((1..=usize::MAX, "region with at least 1 blocks")),
                    Some(other) => return Err(format!("unknown region constraint '{other}'")),
                };
                self.regions.push(RegionField { name: item.head.expect_name()?, variadic, blocks });
            }
            "successors" => {
                let operands = match self.fields(item.head.arguments())?[..] {
                    [] => None,
                    [Field::Operands(group)] => Some(group),
                    _ => return Err("a successor takes one group of operands".into()),
                };
                self.successors.push(SuccessorField { name: item.head.expect_name()?, variadic, operands });
            }
            "traits" => self.add_trait(scope, &item.head)?,
            "require" => self.requirements.push(self.compile_requirement(&item)?),
            "effects" => {
                let kind = EffectKind::from_name(item.head.expect_name()?).ok_or("unknown effect")?;
                let fields = self.fields(item.head.arguments())?;
                let targets = fields.iter().copied().map(Some).chain(fields.is_empty().then_some(None));
                self.effects.get_or_insert_default().extend(targets.map(|target| (kind, target)));
            }
            "loop" | "call" | "views" | "flow" => self.add_interface(keyword, &item)?,
            "bufferize" => self.add_bufferize(scope, &item.head)?,
            "inlined_as" => {
                let name = item.head.expect_name()?;
                let index = OPS.find(scope.set, name).ok_or_else(|| format!("there is no op '{name}'"))?;
                self.inlined_as = Some(OpKind(index as u32));
            }
            "data" => self.data.push(item.head),
            _ => return Err(format!("unknown clause '{keyword}'")),
        }
        Ok(())
    }

    /// What the engines assume of every op.
    fn check_fields(&self) -> Result<(), Fault> {
        let values = self.operands.iter().chain(&self.results).map(|field| field.name);
        let mut names: Vec<_> = values.chain(self.attrs.iter().map(|field| field.name.as_str())).collect();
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
        self.slot_names.push(field.name.as_str());
        push_snugly(field, &mut self.attrs);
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
            admitted: Default::default(),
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
        Ok(AttrField { name: item.head.expect_name()?.into(), constraint, required, default, filled_in, hidden })
    }

    fn add_segments(
        &mut self,
        segments: Trait,
        name: FieldName,
        groups: fn(&OpDef) -> &[ValueField],
    ) -> Result<Option<usize>, Fault> {
        if !self.has(segments) {
            return Ok(None);
        }
        let constraint =
            Constraint::compile(&Scope::new("builtin", DialectSet::BUILT_IN), &Term::Word("SegmentSizes"))?;
        let default = Some(Attr::i32_array(&vec![0; groups(self).len()]));
        let (required, filled_in, hidden) = (false, true, false);
        self.add_attr(AttrField { name: name.into(), constraint, required, default, filled_in, hidden });
        Ok(Some(self.attrs.len() - 1))
    }

    fn add_trait(&mut self, scope: &Scope, term: &Term) -> Result<(), Fault> {
        let names = term.arguments().iter().map(Term::expect_name).collect::<Result<Vec<_>, _>>()?;
        match (term.expect_name()?, &names[..]) {
            ("pure", []) => self.traits |= Trait::NoEffects.bit() | Trait::Speculatable.bit(),
            ("parent", _) => self.parents = names,
            ("default_dialect", [dialect]) => self.default_dialect = dialect,
            ("implicit_terminator", [name]) => {
                self.traits |= Trait::SingleBlock.bit();
                let index = OPS.find(scope.set, name).ok_or_else(|| format!("there is no op '{name}'"))?;
                self.implicit_terminator = Some(OpKind(index as u32));
            }
            (name, _) => {
                let found = Trait::from_name(name).ok_or_else(|| format!("unknown trait '{name}'"))?;
                if found.is_checked() && !self.has(found) {
                    self.checks.push(Check::Trait(found));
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
                Term::Hook(_, path, arguments) => (Derivation::Hook(*hooks::DERIVE.get(path)?), arguments.first()),
                Term::Call("element", arguments) => (Derivation::Element, arguments.first()),
                Term::Call("bool_like", arguments) => (Derivation::BoolLike, arguments.first()),
                _ => (Derivation::Same, Some(term)),
            };
            let source = self.expect_field(source.ok_or("a derived type needs a source")?.expect_name()?)?;
            let target = self.expect_field(item.head.expect_name()?)?;
            return Ok(Requirement { rule: Rule::Derived { target, source, how }, wording: needs_wording()? });
        }
        if let Term::Hook(_, path, _) = term {
            return Ok(Requirement { rule: Rule::Holds(*hooks::HOLDS.get(path)?), wording: needs_wording()? });
        }
        let fields = self.fields(term.arguments())?;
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

/// Fields are large and most lists have one or two, while `push` would make room for four.
fn push_snugly<T>(field: T, fields: &mut Vec<T>) {
    if fields.len() < 2 {
        fields.reserve_exact(1);
    }
    fields.push(field);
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
    let option = |key| options.iter().find(|term| term.name() == Some(key)).map(|term| term.arguments().to_vec());
    let overloads = option("overloads").unwrap_or_default();
    Ok(Intrinsic { name: name.expect_name()?, overloads, arguments: option("arguments") })
}
