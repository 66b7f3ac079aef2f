//! What an op is to be made of, and the checks of that against its definition.

use super::coerce::for_op;
use super::guard::retain;
use super::{BlockId, Error, Literal, Type, ValueId};
use crate::dialects::linalg;
use crate::ir::{self, Ir, Loc, Name, OpState, Source};
use crate::spec::prelude::*;
use crate::spec::{FieldName, OpDef, Repeat, Trait, ValueField, ops, versions};

/// An op that is yet to be made by [`Editor::create`](super::Editor::create). The functions of [`ops`](super::ops)
/// start one for a built-in dialect.
///
/// Result types may be left out where the definition implies them. Regions start with no block, but a named linalg op
/// gets the body that its text leaves unwritten.
#[derive(Clone, Debug)]
#[must_use]
pub struct NewOp {
    name: String,
    groups: Vec<Vec<ValueId>>,
    results: Vec<Type>,
    attrs: Vec<(String, Literal)>,
    successors: Vec<BlockId>,
    regions: usize,
}

/// How many the fields take at least, and at most.
fn bounds(fields: &[ValueField]) -> (usize, usize) {
    let is_open = fields.iter().any(|field| field.repeat == Repeat::Variadic);
    (fields.iter().filter(|field| field.repeat == Repeat::One).count(), if is_open { usize::MAX } else { fields.len() })
}

fn check_count(found: usize, (least, most): (usize, usize), noun: &str) -> Result<(), String> {
    let wanted = match () {
        _ if (least..=most).contains(&found) => return Ok(()),
        _ if least == most => least.to_string(),
        _ if found < least => format!("at least {least}"),
        _ => format!("at most {most}"),
    };
    Err(format!("is given {found} {noun}, but takes {wanted}"))
}

impl NewOp {
    /// An op of any dialect that the module knows, by its full name.
    pub fn new(name: impl Into<String>) -> NewOp {
        let (groups, results, attrs, successors, regions) = Default::default();
        NewOp { name: name.into(), groups, results, attrs, successors, regions }
    }

    /// The next operand.
    pub fn operand(self, value: ValueId) -> NewOp {
        self.group([value])
    }

    /// The values of the next optional or variadic operand of the definition, which may be none.
    pub fn group(mut self, values: impl IntoIterator<Item = ValueId>) -> NewOp {
        self.groups.push(values.into_iter().collect());
        self
    }

    /// The type of the next result.
    pub fn result(self, ty: Type) -> NewOp {
        self.results([ty])
    }

    /// The types of the next results.
    pub fn results(mut self, types: impl IntoIterator<Item = Type>) -> NewOp {
        self.results.extend(types);
        self
    }

    /// An inherent or discardable attribute. A number for the `value` of a constant gets the type of the result.
    pub fn attr(mut self, name: impl Into<String>, value: impl Into<Literal>) -> NewOp {
        let name = name.into();
        self.attrs.retain(|(other, _)| *other != name);
        self.attrs.push((name, value.into()));
        self
    }

    /// The next blocks to which it branches.
    pub fn successors(mut self, blocks: impl IntoIterator<Item = BlockId>) -> NewOp {
        self.successors.extend(blocks);
        self
    }

    /// How many regions it has in all, where the definition leaves that open.
    pub fn regions(self, count: usize) -> NewOp {
        NewOp { regions: count, ..self }
    }

    pub(super) fn ids(&self) -> (&[Vec<ValueId>], &[BlockId]) {
        (&self.groups, &self.successors)
    }

    /// Makes the op, in no block. The lists are those of [`NewOp::ids`], once they have been checked.
    pub(super) fn make(
        &self,
        ir: &mut Ir,
        loc: Loc,
        groups: &[Vec<ir::ValueId>],
        successors: &[ir::BlockId],
    ) -> Result<ir::OpId, Error> {
        let (def, dialects) = (definition(ir, &self.name, loc)?, ir.settings.dialects);
        let source = ir.source.clone();
        let refusal = |why: String| at(loc, &source, format!("'{}' op {why}", def.name));
        let mut state = groups.iter().fold(OpState::new(def.kind, loc), |state, group| state.group(group));
        state.successors.extend_from_slice(successors);
        for ty in &self.results {
            retain(Some(dialects), |it| it.ty(ty.ty))?;
            state.result_types.push(ty.ty);
        }
        let constant = state.result_types.first().copied().filter(|_| def.has(Trait::Constant));
        for (name, value) in &self.attrs {
            let value = for_op((def, name), value, constant, dialects)?;
            value.into_iter().for_each(|value| state.set_attr(FieldName::new(name), value));
        }
        self.check(&state).map_err(refusal)?;
        if self.name.starts_with("linalg.") && (def.data("body").is_some() || def.kind == ops::linalg::ELEMENTWISE) {
            let inputs = linalg::body::arity(&state).unwrap_or(1);
            check_count(state.operands.len(), (inputs + 1, inputs + 1), "operands").map_err(refusal)?;
            linalg::syntax::named::add_unwritten(ir, &mut state).map_err(refusal)?;
        }
        state.regions.extend((state.regions.len()..self.regions).map(|_| ir.new_region()));
        let op = ir.create(state);
        if def.is_registered() && ir.op(op).results().len() < bounds(&def.results).0 {
            ir.erase(op);
            return Err(refusal(
                "needs its result types to be stated: they do not follow from what it is given".into(),
            ));
        }
        Ok(op)
    }

    /// What inferring types takes for granted. The verifier checks the rest, once the op has its contents.
    fn check(&self, state: &OpState) -> Result<(), String> {
        const MOST_REGIONS: usize = 1 << 20;
        let def = state.def();
        check_count(self.regions, (0, MOST_REGIONS), "regions")?;
        if !def.is_registered() {
            return Ok(());
        }
        check_count(state.operands.len(), bounds(&def.operands), "operands")?;
        if def.operand_segments.is_some_and(|slot| state.properties[slot].is_none()) {
            check_count(self.groups.len(), (0, def.operands.len()), "groups of operands")?;
            for (index, field) in def.operands.iter().enumerate() {
                let noun = format!("values for '{}'", field.name);
                check_count(self.groups.get(index).map_or(0, Vec::len), bounds(std::slice::from_ref(field)), &noun)?;
            }
        }
        if !self.results.is_empty() {
            check_count(self.results.len(), bounds(&def.results), "result types")?;
        }
        let mut slots = def.attrs.iter().zip(&state.properties);
        let missing = slots.find(|(field, value)| field.required && !field.filled_in && value.is_none());
        missing.map_or(Ok(()), |(field, _)| Err(format!("requires attribute '{}'", field.name)))
    }
}

fn at(loc: Loc, source: &Source, message: String) -> Error {
    Error::of([ir::Diagnostic::error(loc, message)], source)
}

/// An unknown name passes only where unregistered dialects do.
pub(super) fn definition(ir: &Ir, name: &str, loc: Loc) -> Result<&'static OpDef, Error> {
    let dialects = ir.settings.dialects;
    let may_be_unknown = ir.settings.allow_unregistered_dialects && !name.is_empty() && !name.contains('\0');
    dialects.op(name).or_else(|| may_be_unknown.then(|| OpDef::unregistered(Name::new(name)))).ok_or_else(|| {
        let error = ir::Diagnostic::error(loc, format!("'{name}' does not refer to a registered operation"));
        Error::of([versions::explain_op(error, name, dialects.op_names())], &ir.source)
    })
}
