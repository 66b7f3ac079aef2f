//! Checks one op against its definition: counts, constraints, requirements and hooks.

use super::{symbols, traits};
use crate::ir::{Attr, Diagnostic, Op, Result, Type, Value, Values};
use crate::spec::prelude::*;
use crate::spec::{Check, Field, Inference, OpDef, Repeat, Requirement, Rule, Trait, ValueField};

/// A pass leaves most ops as they were, and then what lies in the op alone needs no second look.
#[inline]
pub fn verify(op: Op) -> Result {
    if op.has_checked_signature() {
        return verify_beyond_signature(op);
    }
    verify_all(op).inspect(|()| op.note_checked_signature())
}

/// Those of the checks of [`verify_all`] that look at more than the op's signature, in their order.
#[inline]
fn verify_beyond_signature(op: Op) -> Result {
    let def = op.def();
    if !def.parents.is_empty() || !def.regions.is_empty() {
        traits::verify_structural(op)?;
    }
    for requirement in def.requirements.iter().filter(|requirement| matches!(requirement.rule, Rule::Holds(_))) {
        verify_requirement(op, requirement)?;
    }
    verify_rest(op, def, Trait::concerns_only_types)
}

#[inline(never)]
fn verify_all(op: Op) -> Result {
    let (def, operands, results) = (op.def(), op.operands(), op.results());
    let found = [operands.len(), results.len(), op.region_ids().len(), op.successor_ids().len()];
    if !def.counts.iter().zip(found).fold(true, |all, (&count, found)| all & fits(count, found)) {
        return Err(wrong_counts(op, found));
    }
    if def.has_sizes {
        verify_segments(op, def.operand_segments, "operand", operands.len())?;
        verify_segments(op, def.result_segments, "result", results.len())?;
    }
    if !def.parents.is_empty() || !def.regions.is_empty() {
        traits::verify_structural(op)?;
    }
    if !def.attrs.is_empty() {
        verify_attrs(op, def)?;
    }
    if def.has_sizes || !are_plainly_right(&def.operands, operands) || !are_plainly_right(&def.results, results) {
        verify_groups(op, &def.operands, Field::Operands, "operand")?;
        verify_groups(op, &def.results, Field::Results, "result")?;
    }
    def.requirements.iter().try_for_each(|requirement| verify_requirement(op, requirement))?;
    verify_rest(op, def, |_| false)
}

fn verify_requirement(op: Op, requirement: &Requirement) -> Result {
    match holds(op, &requirement.rule) {
        true => Ok(()),
        false => Err(op.error(format_args!("failed to verify that {}", requirement.wording))),
    }
}

/// Regions, successors, traits and hooks.
#[inline(always)]
fn verify_rest(op: Op, def: &OpDef, is_known: impl Fn(Trait) -> bool) -> Result {
    if !def.regions.is_empty() || !def.successors.is_empty() {
        verify_region_sizes(op)?;
        verify_successor_operands(op)?;
    }
    for check in def.checks.iter() {
        match *check {
            Check::Trait(checked) if is_known(checked) => {}
            Check::Trait(checked) => traits::verify(op, checked)?,
            Check::Hook(verify) => verify(op)?,
        }
    }
    Ok(())
}

/// The checks that may assume that the ops inside are valid.
pub fn verify_regions(op: Op, checks_isolation: bool) -> Result {
    let def = op.def();
    if def.implicit_terminator.is_some() {
        traits::verify_implicit_terminator(op)?;
    }
    if checks_isolation && def.has(Trait::Isolated) {
        traits::verify_isolation(op)?;
    }
    if def.has(Trait::SymbolTable) {
        symbols::verify_table(op)?;
    }
    if let Some(infer) = def.infer {
        expect_inferred_types(op, infer(&Inference::of_op(op)))?;
    }
    run_region_hooks(op)
}

pub fn run_region_hooks(op: Op) -> Result {
    op.def().verify_regions.iter().try_for_each(|verify| verify(op))
}

/// Types as a diagnostic lists them: `'i32', 'f32'`.
pub fn quoted_types(types: impl IntoIterator<Item = Type>) -> String {
    types.into_iter().map(|ty| format!("'{ty}'")).collect::<Vec<_>>().join(", ")
}

/// MLIR's errors for result types that differ from the inferred ones. An empty reason adds no error of its own.
pub fn expect_inferred_types(op: Op, inferred: Result<Vec<Type>, String>) -> Result {
    let reason = match inferred {
        Ok(types) if op.results().types().eq(types.iter().copied()) => return Ok(()),
        Ok(types) => format!(
            "'{}' op inferred type(s) {} are incompatible with return type(s) of operation {}",
            op.name(),
            quoted_types(types),
            quoted_types(op.results().types())
        ),
        Err(reason) => reason,
    };
    let summary = op.error("failed to infer returned types");
    Err(if reason.is_empty() { summary } else { Diagnostic::error(op.loc(), reason).then(summary) })
}

fn fits((least, is_open): (usize, bool), found: usize) -> bool {
    (found == least) | (is_open & (found > least))
}

#[cold]
fn wrong_counts(op: Op, found: [usize; 4]) -> Diagnostic {
    let [operands, results, regions, successors] = op.def().counts;
    let [found_operands, found_results, found_regions, found_successors] = found;
    let plain = |noun: &str, misfit| match misfit {
        (0, false) => format!("requires zero {noun}s"),
        (1, false) => format!("requires one {noun}"),
        (count, false) => format!("expected {count} {noun}s"),
        (count, true) => format!("expected {count} or more {noun}s"),
    };
    let message = if !fits(regions, found_regions) {
        plain("region", regions)
    } else if !fits(results, found_results) {
        plain("result", results)
    } else if !fits(successors, found_successors) {
        match successors {
            (1, false) => format!("requires 1 successor but found {found_successors}"),
            (count, false) => format!("requires {count} successors but found {found_successors}"),
            (count, true) => format!("requires at least {count} successors but found {found_successors}"),
        }
    } else {
        match operands {
            (0, false) => "requires zero operands".into(),
            (1, false) => "requires a single operand".into(),
            misfit => format!("{}, but found {found_operands}", plain("operand", misfit)),
        }
    };
    op.error(message)
}

#[inline]
fn verify_segments(op: Op, slot: Option<usize>, what: &str, count: usize) -> Result {
    slot.map_or(Ok(()), |slot| verify_sizes(op, slot, what, count))
}

fn verify_sizes(op: Op, slot: usize, what: &str, count: usize) -> Result {
    let (name, sizes) = (op.def().attrs[slot].name, op.properties()[slot].and_then(Attr::as_ints).unwrap_or_default());
    if sizes.iter().any(|&size| size < 0) {
        return Err(op.error(format_args!("'{name}' attribute cannot have negative elements")));
    }
    let total: i64 = sizes.iter().sum();
    if total != count as i64 {
        return Err(op.error(format_args!(
            "{what} count ({count}) does not match with the total size ({total}) specified in attribute '{name}'"
        )));
    }
    Ok(())
}

fn verify_attrs(op: Op, def: &OpDef) -> Result {
    let values = op.properties();
    if let Some(&slot) = def.required_slots.iter().find(|&&slot| values[slot].is_none()) {
        let name = def.attrs[slot].name;
        let error = op.error(format_args!("requires attribute '{name}'"));
        return Err(crate::spec::versions::explain_missing_property(error, def.name, name));
    }
    match def.attrs.iter().zip(values).find(|(field, value)| value.is_some_and(|value| !field.constraint.admits(value)))
    {
        Some((field, _)) => {
            let (name, wording) = (field.name, field.constraint.wording);
            let noun = if field.hidden { "property" } else { "attribute" };
            Err(op.error(format_args!("{noun} '{name}' failed to satisfy constraint: {wording}")))
        }
        None => Ok(()),
    }
}

/// Whether each value suits its field, where only the last can vary. The counts must be right.
#[inline(always)]
fn are_plainly_right(fields: &[ValueField], values: Values) -> bool {
    let Some((last, others)) = fields.split_last() else { return true };
    let mut types = values.types();
    others.iter().all(|field| field.repeat == Repeat::One && types.next().is_some_and(|ty| field.admits(ty)))
        && (last.repeat != Repeat::Optional || types.len() < 2)
        && types.all(|ty| last.admits(ty))
}

#[inline(never)]
fn verify_groups(op: Op, fields: &[ValueField], field_at: fn(usize) -> Field, what: &str) -> Result {
    let mut position = 0;
    for (index, field) in fields.iter().enumerate() {
        let values = op.values_of(field_at(index));
        let wanted = match (field.repeat, values.len()) {
            (Repeat::Optional, 2..) => "0 or 1 element",
            (Repeat::One, 0 | 2..) => "1 element",
            _ => "",
        };
        if !wanted.is_empty() {
            let found = values.len();
            return Err(
                op.error(format_args!("{what} group starting at #{position} requires {wanted}, but found {found}"))
            );
        }
        verify_segments(op, field.split_by, field.name, values.len())?;
        for ty in values.types() {
            if !field.admits(ty) {
                let variadic = if field.repeat == Repeat::Variadic { "variadic of " } else { "" };
                let wording = field.constraint.wording;
                return Err(op.error(format_args!("{what} #{position} must be {variadic}{wording}, but got '{ty}'")));
            }
            position += 1;
        }
    }
    Ok(())
}

fn type_of(op: Op, field: Field) -> Option<Type> {
    match field {
        Field::Attr(slot) => op.properties()[slot]?.ty(),
        _ => op.first_of(op.def(), field).map(Value::ty),
    }
}

fn holds(op: Op, rule: &Rule) -> bool {
    fn agree<T: PartialEq>(op: Op, fields: &[Field], aspect: fn(Type) -> T) -> bool {
        let mut aspects = fields.iter().filter_map(|&field| type_of(op, field)).map(aspect);
        aspects.next().is_none_or(|first| aspects.all(|other| other == first))
    }
    match *rule {
        Rule::SameType(fields) => agree(op, fields, |ty| ty),
        Rule::SameElementType(fields) => agree(op, fields, Type::element_or_self),
        Rule::SameShape(fields) => agree(op, fields, Type::shape),
        Rule::SameRank(fields) => agree(op, fields, Type::rank),
        Rule::Derived { target: target @ Field::Attr(_), source, how } => type_of(op, source)
            .zip(type_of(op, target))
            .is_none_or(|(source, target)| how.apply(source) == Some(target)),
        Rule::Derived { target, source, how } => {
            let (sources, mut targets) = (op.values_of(source), op.values_of(target).types());
            match type_of(op, source) {
                Some(_) if sources.len() > 1 => sources.types().map(|ty| how.apply(ty)).eq(targets.map(Some)),
                Some(ty) => targets.all(|target| how.apply(ty) == Some(target)),
                None => true,
            }
        }
        Rule::Holds(test) => test(op),
    }
}

#[inline(never)]
fn verify_region_sizes(op: Op) -> Result {
    let fields = &op.def().regions;
    for (index, region) in op.regions().enumerate() {
        let field = &fields[index.min(fields.len() - 1)];
        if let Some((counts, wording)) = &field.blocks
            && !counts.contains(&region.blocks().take(2).count())
        {
            let name = field.name;
            return Err(op.error(format_args!("region #{index} ('{name}') failed to verify constraint: {wording}")));
        }
    }
    Ok(())
}

#[inline(never)]
fn verify_successor_operands(op: Op) -> Result {
    for (index, block) in op.successors().enumerate() {
        let Some(range) = op.successor_range(index) else { continue };
        let (passed, taken) = (op.operands().slice(range), block.arguments());
        if passed.len() != taken.len() {
            let (passed, taken) = (passed.len(), taken.len());
            let message = format!("branch has {passed} operands for successor #{index}, but target block has {taken}");
            return Err(op.plain_error(message));
        }
        if let Some(position) = passed.types().zip(taken.types()).position(|(passed, taken)| passed != taken) {
            return Err(op.plain_error(format!("type mismatch for bb argument #{position} of successor #{index}")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::ir::{Attr, Ir, OpId, Settings, Source, Span, Type, ValueId};
    use crate::spec::prelude::*;
    use crate::spec::{field, ops};

    const TEXT: &str = "func.func @f(%a: i32, %b: f32) {
        %0 = builtin.unrealized_conversion_cast to i32
        %1 = arith.cmpi eq, %0, %a : i32
        return
    }";

    /// The error after a change to the comparison, or around it, in IR that has been verified.
    fn error_after(change: impl FnOnce(&mut Ir, OpId, ValueId)) -> String {
        let mut ir = Ir::new(Arc::new(Source::new("test", TEXT.into())), Settings::default());
        let root = crate::syntax::parse_file(&mut ir, Span::new(0, TEXT.len()), true).unwrap();
        crate::verify::verify(ir.op(root)).unwrap();
        let comparison = ir.op(root).preorder().find(|op| op.is(ops::arith::CMPI)).unwrap();
        let (comparison, float) = (comparison.id, comparison.block().unwrap().argument(1).id);
        change(&mut ir, comparison, float);
        crate::verify::verify(ir.op(root)).unwrap_err().message.clone()
    }

    #[test]
    fn each_change_of_a_signature_is_checked_again() {
        let wrong_operand = [
            error_after(|ir, op, float| ir.set_operand(op, 0, float)),
            error_after(|ir, op, float| ir.replace_all_uses(ir.op(op).operand(0).id, float)),
            error_after(|ir, op, _| ir.set_type(ir.op(op).operand(0).id, Type::F32)),
        ];
        assert!(wrong_operand.iter().all(|error| error.contains("operand #0 must be")), "{wrong_operand:?}");
        assert!(error_after(|ir, op, _| ir.set_type(ir.op(op).result(0).id, Type::F32)).contains("result #0 must be"));
        assert!(error_after(|ir, op, _| ir.set_operands(op, &[])).contains("expected 2 operands"));
        assert!(error_after(|ir, op, _| ir.set_attr(op, field::predicate, Attr::UNIT)).contains("'predicate' failed"));
    }
}
