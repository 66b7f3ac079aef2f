//! The compiled definition of an op, and the registry that finds it by kind or name.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use easy_ext::ext;

use super::index::{Declaration, NOWHERE, OPS};
use super::{
    Clauses, Constraint, Derivation, FieldName, FindDefinitions, Format, Lazy, List, Repeat, SlotNames, Term, Trait,
    TypeSource,
};
use crate::ir::intern::interner;
use crate::ir::{Attr, DialectSet, Name, NamedAttr, OpKind, Type};
use crate::{hooks, lease};

#[derive(Default)]
pub struct OpDef {
    pub kind: OpKind,
    pub name: &'static str,
    pub dialect: &'static str,
    /// Set for an op that no file defines: its name, which need not be UTF-8.
    pub unregistered: Option<Name>,
    pub operands: List<ValueField>,
    pub results: List<ValueField>,
    /// One for each property slot.
    pub attrs: List<AttrField>,
    pub slot_names: SlotNames,
    /// The slots in the order of their names.
    pub sorted_slots: List<usize>,
    /// In the same order.
    pub required_slots: List<usize>,
    /// The defaults that are stored when left out, by slot.
    pub filled_in: List<(usize, Lazy<Attr>)>,
    pub operand_segments: Option<usize>,
    pub result_segments: Option<usize>,
    pub regions: List<RegionField>,
    pub successors: List<SuccessorField>,
    pub traits: u64,
    pub parents: List<&'static str>,
    pub implicit_terminator: Option<OpKind>,
    pub default_dialect: &'static str,
    pub requirements: List<Requirement>,
    pub checks: List<Check>,
    /// How many operands, results, regions and successors it has at least, and whether it may have more.
    pub counts: [(usize, bool); 4],
    /// Whether a group of values is split, or attributes hold the sizes of groups.
    pub has_sizes: bool,
    pub format: Option<Format>,
    /// How to find each result's type from the operands and attributes, where that can be done for all.
    pub result_sources: Option<List<TypeSource>>,
    pub hints: List<&'static str>,
    /// Each with the field that it affects, if it names one.
    pub effects: Option<List<(EffectKind, Option<Field>)>>,
    pub interfaces: Clauses,
    /// Of an op that returns: the branch that it becomes when its function is inlined, if not `cf.br`.
    pub inlined_as: Option<OpKind>,
    pub bufferize: Option<&'static super::bufferize::Bufferize>,
    pub intrinsic: Option<Intrinsic>,
    pub data: List<Term>,
    pub verify_regions: List<hooks::VerifyRegions>,
    pub verify_symbols: Option<hooks::VerifySymbols>,
    pub parse: Option<hooks::Parse>,
    pub print: Option<hooks::Print>,
    pub infer: Option<hooks::Infer>,
    pub names: Option<hooks::Names>,
    pub argument_names: Option<hooks::ArgumentNames>,
    pub effects_of: Option<hooks::EffectsOf>,
    pub speculatable_if: Option<hooks::SpeculatableIf>,
    pub fold: Option<hooks::Fold>,
}

/// A group of operands or results.
#[derive(Clone, Copy)]
pub struct ValueField {
    pub name: &'static str,
    pub repeat: Repeat,
    pub constraint: Constraint<Type>,
    /// The slot of the attribute that splits the group further.
    pub split_by: Option<usize>,
    pub extent: Extent,
    /// The scalars that its constraint is known to admit, by [`Type::scalar_number`].
    pub admitted: &'static [AtomicU64; 2],
}

impl ValueField {
    pub fn is_single(&self) -> bool {
        self.repeat == Repeat::One && self.split_by.is_none()
    }

    /// Its position among the operands or the results, if it is one value and always there.
    #[inline]
    pub fn fixed_position(&self) -> Option<usize> {
        if let Extent::At(position) = self.extent { Some(position) } else { None }
    }

    /// Most values are scalars, and a constraint is a chain of calls.
    #[inline]
    pub fn admits(&self, ty: Type) -> bool {
        let Some(number) = ty.scalar_number() else { return self.constraint.admits(ty) };
        let (word, bit) = (&self.admitted[number / 64], 1 << (number % 64));
        word.load(Relaxed) & bit != 0 || self.constraint.admits(ty).then(|| word.fetch_or(bit, Relaxed)).is_some()
    }
}

/// Where a group lies among the operands or the results.
#[derive(Clone, Copy)]
pub enum Extent {
    At(usize),
    /// This far before the end.
    FromEnd(usize),
    /// All but this many at the start and at the end.
    Between(usize, usize),
    /// It depends on the sizes of several groups.
    Shared,
}

#[derive(Clone, Copy)]
pub struct AttrField {
    pub name: &'static str,
    pub interned_name: Lazy<Name>,
    pub constraint: Constraint<Attr>,
    pub required: bool,
    pub lazy_default: Option<Lazy<Attr>>,
    /// The default is stored when the attribute is left out.
    pub filled_in: bool,
    /// From `properties`, so `attr-dict` does not show it.
    pub hidden: bool,
}

impl AttrField {
    #[inline]
    pub fn default(&self) -> Option<Attr> {
        self.lazy_default.map(Lazy::get)
    }

    /// The default is not made until it is needed.
    #[inline]
    pub fn or_default(&self, stored: Option<Attr>) -> Option<Attr> {
        stored.or_else(|| self.default())
    }

    #[inline]
    pub fn with(&self, value: Attr) -> NamedAttr {
        NamedAttr { name: self.interned_name.get(), value }
    }
}

#[derive(Clone)]
pub struct RegionField {
    pub name: &'static str,
    pub variadic: bool,
    /// The numbers of blocks admitted, and the wording of that.
    pub blocks: Option<(std::ops::RangeInclusive<usize>, &'static str)>,
}

#[derive(Clone, Copy)]
pub struct SuccessorField {
    pub name: &'static str,
    pub variadic: bool,
    /// The operand group that becomes the block's arguments.
    pub operands: Option<usize>,
}

/// A named part of an op, by its position among those of its sort.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Field {
    Operands(usize),
    Results(usize),
    Attr(usize),
    Region(usize),
    Successor(usize),
    AllOperands,
    AllResults,
    AllRegions,
    AllSuccessors,
}

#[derive(Clone, Copy)]
pub struct Requirement {
    pub rule: Rule,
    pub wording: &'static str,
}

#[derive(Clone, Copy)]
pub enum Rule {
    SameType(&'static [Field]),
    SameElementType(&'static [Field]),
    SameShape(&'static [Field]),
    SameRank(&'static [Field]),
    Derived { target: Field, source: Field, how: Derivation },
    Holds(hooks::Holds),
}

#[derive(Clone, Copy)]
pub enum Check {
    Trait(Trait),
    Hook(hooks::Verify),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EffectKind {
    Read,
    Write,
    Allocate,
    Free,
}

impl EffectKind {
    pub(super) fn from_name(name: &str) -> Option<EffectKind> {
        use EffectKind::*;
        let kinds = [("read", Read), ("write", Write), ("allocate", Allocate), ("free", Free)];
        kinds.into_iter().find(|&(known, _)| known == name).map(|(_, kind)| kind)
    }
}

pub struct Intrinsic {
    pub name: &'static str,
    pub overloads: &'static [Term],
    /// `None` stands for all operands.
    pub arguments: Option<&'static [Term]>,
}

impl OpDef {
    #[inline]
    pub fn of(kind: OpKind) -> &'static OpDef {
        OPS.get(kind.0 as usize)
    }

    /// Only a built-in one.
    pub fn named(name: &str) -> Option<&'static OpDef> {
        DialectSet::BUILT_IN.op(name)
    }

    /// The empty definition of an op that no file defines.
    pub fn unregistered(name: Name) -> &'static OpDef {
        interner!(KINDS of &'static OpDef);
        KINDS.intern(
            name,
            |def| def.unregistered == Some(name),
            || {
                let (unregistered, name) = (Some(name), name.as_str());
                let dialect = name.split('.').next().unwrap_or_default();
                let index = OPS.add(NOWHERE, Declaration { name, dialect, text: "" });
                OPS.fill(index, OpDef { kind: OpKind(index as u32), name, dialect, unregistered, ..OpDef::default() })
            },
        )
    }

    /// The unregistered op that takes the place of one with an error, so that the rest can be checked.
    pub fn stand_in() -> &'static OpDef {
        static STAND_IN: LazyLock<&OpDef> = LazyLock::new(|| {
            lease::under(None, || {
                let name = "<error>";
                let index = OPS.add(NOWHERE, Declaration { name, dialect: name, text: "" });
                let (kind, traits) = (OpKind(index as u32), Trait::AffineScope.bit() | Trait::AllocationScope.bit());
                OPS.fill(
                    index,
                    OpDef {
                        kind,
                        name,
                        dialect: name,
                        unregistered: Some(Name::new(name)),
                        traits,
                        ..OpDef::default()
                    },
                )
            })
        });
        &STAND_IN
    }

    pub fn summary(&self) -> &'static str {
        OPS.declaration(self.kind.0 as usize).summary()
    }

    /// Each clause's keyword and text, with those of its families.
    pub fn clauses(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        OPS.declaration(self.kind.0 as usize).clauses()
    }

    pub fn is_registered(&self) -> bool {
        self.unregistered.is_none()
    }

    /// Whether it has no regions, no successors, and no sizes of groups.
    pub fn has_only_values(&self) -> bool {
        !self.has_sizes && self.regions.is_empty() && self.successors.is_empty()
    }

    pub fn has_segments(&self) -> bool {
        self.operand_segments.or(self.result_segments).is_some()
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits & wanted.bit() != 0
    }

    /// As [`OpDef::has`], but true for an unregistered op too.
    pub fn might_have(&self, wanted: Trait) -> bool {
        self.has(wanted) || !self.is_registered()
    }

    /// The terms of `data key(terms)`; empty for a bare `data key`.
    pub fn data(&self, key: &str) -> Option<&'static [Term]> {
        self.data.iter().rev().find(|term| term.name() == Some(key)).map(Term::arguments)
    }

    /// The property slot of an inherent attribute.
    #[inline(always)]
    pub fn slot(&self, name: FieldName) -> Option<usize> {
        self.slot_names.find(name.text(), |slot| self.attrs[slot].name == name.text())
    }

    pub fn field(&self, name: FieldName) -> Option<Field> {
        let is_named = |field: &ValueField| is_same_text(field.name, name.text());
        let among = |fields: &[ValueField]| fields.iter().position(is_named);
        (among(&self.operands).map(Field::Operands))
            .or_else(|| among(&self.results).map(Field::Results))
            .or_else(|| self.slot(name).map(Field::Attr))
            .or_else(|| self.regions.iter().position(|field| field.name == name.text()).map(Field::Region))
            .or_else(|| self.successors.iter().position(|field| field.name == name.text()).map(Field::Successor))
            .or(match name.text() {
                "operands" => Some(Field::AllOperands),
                "results" => Some(Field::AllResults),
                "regions" => Some(Field::AllRegions),
                "successors" => Some(Field::AllSuccessors),
                _ => None,
            })
    }

    /// A field that the caller knows to exist.
    pub fn known_field(&self, name: FieldName) -> Field {
        self.field(name).unwrap_or_else(|| panic!("'{}' has no field '{name}'", self.name))
    }

    pub fn value_field(&self, field: Field) -> Option<&ValueField> {
        match field {
            Field::Operands(index) => self.operands.get(index),
            Field::Results(index) => self.results.get(index),
            _ => None,
        }
    }
}

/// For short names a loop is faster than a call.
#[inline]
pub fn is_same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}

#[ext(KindDefinition)]
pub impl OpKind {
    fn def(self) -> &'static OpDef {
        OpDef::of(self)
    }
}
