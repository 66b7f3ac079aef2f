//! Finding the types that a syntax or a builder leaves out.

use smallvec::SmallVec;

use super::access::group_range;
use super::{Derivation, Field, FieldName, OpDef, TypeSource};
use crate::ir::{Attr, Ir, NamedAttr, Op, OpState, Type, Value, ValueId, Values};
use crate::spec::prelude::*;

impl Derivation {
    pub fn apply(self, ty: Type) -> Option<Type> {
        match self {
            Derivation::Same => Some(ty),
            Derivation::Element => Some(ty.element_or_self()),
            Derivation::BoolLike => Some(ty.with_element(Type::I1)),
            Derivation::Hook(derive) => derive(ty),
        }
    }
}

/// What an `infer` hook sees of an op that may not exist yet. Its operands and attributes are not verified.
pub struct Inference<'a> {
    pub ir: &'a Ir,
    pub def: &'static OpDef,
    operands: &'a [ValueId],
    properties: &'a [Option<Attr>],
    attributes: &'a [NamedAttr],
}

impl<'a> Inference<'a> {
    pub fn of_op(op: Op<'a>) -> Inference<'a> {
        let (operands, properties, attributes) = (op.operands().ids(), op.properties(), op.discardable_attrs());
        Inference { ir: op.ir, def: op.def(), operands, properties, attributes }
    }

    pub fn of_state(ir: &'a Ir, state: &'a OpState) -> Inference<'a> {
        let OpState { operands, properties, attributes, .. } = state;
        Inference { ir, def: state.kind.def(), operands, properties, attributes }
    }

    pub fn operands(&self) -> Values<'a> {
        self.ir.values(self.operands)
    }

    fn group_at(&self, index: usize) -> Values<'a> {
        let sizes = || self.def.operand_segments.and_then(|slot| self.properties[slot]?.as_ints());
        self.operands().slice(group_range(&self.def.operands, index, self.operands.len(), sizes))
    }

    pub fn group(&self, name: FieldName) -> Values<'a> {
        let Field::Operands(index) = self.def.known_field(name) else { return self.operands() };
        self.group_at(index)
    }

    pub fn operand_named(&self, name: FieldName) -> Value<'a> {
        self.group(name).at(0)
    }

    pub fn attr(&self, name: FieldName) -> Option<Attr> {
        match self.def.slot(name) {
            Some(slot) => self.def.attrs[slot].or_default(self.properties[slot]),
            None => self.attributes.iter().find(|entry| entry.name == name).map(|entry| entry.value),
        }
    }

    /// The result types, where the definition or its hook gives them all.
    pub(super) fn result_types(&self) -> Option<SmallVec<[Type; 2]>> {
        if let Some(infer) = self.def.infer {
            return infer(self).ok().map(SmallVec::from_vec);
        }
        let resolve = |source: &TypeSource| match *source {
            TypeSource::Fixed(ty) => Some(ty.get()),
            TypeSource::Derived(Field::Operands(index), how) => how.apply(self.group_at(index).first()?.ty()),
            TypeSource::Derived(Field::Attr(slot), how) => how.apply(self.properties[slot]?.ty()?),
            TypeSource::Derived(..) => None,
        };
        self.def.result_sources.as_ref()?.iter().map(resolve).collect()
    }
}
