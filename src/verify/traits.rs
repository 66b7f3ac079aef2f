//! The checks that an op's traits ask for.

use std::mem::discriminant;

use smallvec::{SmallVec, smallvec};

use super::symbols;
use crate::ir::{DYNAMIC, Op, Region, Result, Type, TypeKind, Value};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

fn require(op: Op, holds: bool, message: &str) -> Result {
    if holds { Ok(()) } else { Err(op.error(message)) }
}

/// Both are scalars, or both have shapes that could be the same at run time.
pub fn compatible_shape(first: Type, second: Type) -> bool {
    let agree = |(&first, &second): (&i64, &i64)| first == second || first == DYNAMIC || second == DYNAMIC;
    match (first.shape(), second.shape()) {
        (Some(first), Some(second)) => first.len() == second.len() && first.iter().zip(second).all(agree),
        _ => first.is_shaped() == second.is_shaped(),
    }
}

/// As [`compatible_shape`] for every pair; fixed and scalable vectors do not mix.
pub fn compatible_shapes(mut types: impl Iterator<Item = Type> + Clone) -> bool {
    while let Some(first) = types.next() {
        let mixes = |other: Type| first.is_scalable() != other.is_scalable();
        if types.clone().any(|other| other != first && (!compatible_shape(first, other) || mixes(other))) {
            return false;
        }
    }
    true
}

pub fn verify_structural(op: Op) -> Result {
    let def = op.def();
    for (index, region) in op.regions().enumerate().filter(|_| def.has(Trait::SingleBlock)) {
        let Some(entry) = region.entry() else { continue };
        if entry.next().is_some() {
            return Err(op.error(format_args!("expects region #{index} to have 0 or 1 blocks")));
        }
        require(op, !entry.is_empty() || def.has(Trait::NoTerminator), "expects a non-empty block")?;
    }
    if def.parents.is_empty() || op.parent().is_some_and(|parent| def.parents.contains(&parent.name())) {
        return Ok(());
    }
    let choice = if def.parents.len() > 1 { "to be one of " } else { "" };
    Err(op.error(format_args!("expects parent op {choice}'{}'", def.parents.join(", "))))
}

pub fn verify(op: Op, checked: Trait) -> Result {
    match checked {
        Trait::Terminator => {
            require(op, op.block().is_some() && op.next().is_none(), "must be the last operation in the parent block")
        }
        Trait::NoRegionArguments => match op.regions().position(|region| !region.arguments().is_empty()) {
            Some(index) if op.regions().len() > 1 => {
                Err(op.error(format_args!("region #{index} should have no arguments")))
            }
            found => require(op, found.is_none(), "region should have no arguments"),
        },
        Trait::OptionalSymbol if op.attr(field::sym_name).is_none() => Ok(()),
        Trait::Symbol | Trait::OptionalSymbol => symbols::verify_symbol(op),
        _ => verify_types(op, checked),
    }
}

fn verify_types(op: Op, checked: Trait) -> Result {
    let (operands, all) = (op.operands().types(), op.operands().types().chain(op.results().types()));
    let has_operand = || require(op, !op.operands().is_empty(), "expected 1 or more operands, but found 0");
    let has_both = || has_operand().and_then(|()| require(op, !op.results().is_empty(), "expected 1 or more results"));
    let first = all.clone().next().unwrap_or(Type::NONE);
    let has_first_element = |ty: Type| ty.element_or_self() == first.element_or_self();
    match checked {
        Trait::SameTypeOperands => {
            require(op, operands.clone().all(|ty| ty == first), "requires all operands to have the same type")
        }
        Trait::SameOperandsAndResultType => has_both().and_then(|()| verify_same_type(op)),
        Trait::SameOperandsShape => has_operand()
            .and_then(|()| require(op, compatible_shapes(operands), "requires the same shape for all operands")),
        Trait::SameOperandsAndResultShape => {
            has_both()?;
            require(op, compatible_shapes(all), "requires the same shape for all operands and results")
        }
        Trait::SameOperandsElementType => {
            has_operand()?;
            require(op, operands.clone().all(has_first_element), "requires the same element type for all operands")
        }
        Trait::SameOperandsAndResultElementType => {
            has_both()?;
            require(
                op,
                all.clone().all(has_first_element),
                "requires the same element type for all operands and results",
            )
        }
        Trait::Elementwise => verify_elementwise(op),
        _ => Ok(()),
    }
}

fn verify_same_type(op: Op) -> Result {
    let first = op.result(0).ty();
    let encoding = |ty: Type| if let TypeKind::Tensor { encoding, .. } = ty.kind() { encoding } else { None };
    for ty in op.results().types().chain(op.operands().types()).filter(|&ty| ty != first) {
        let is_alike = ty.element_or_self() == first.element_or_self() && compatible_shape(ty, first);
        require(op, is_alike, "requires the same type for all operands and results")?;
        let keeps_encoding = encoding(first).is_none() || encoding(ty) == encoding(first);
        require(op, keeps_encoding, "requires the same encoding for all operands and results")?;
    }
    Ok(())
}

fn verify_elementwise(op: Op) -> Result {
    let is_mappable = |ty: &Type| ty.is_vector() || ty.is_tensor();
    let (operands, results) = (op.operands().types().filter(is_mappable), op.results().types().filter(is_mappable));
    let Some(first) = operands.clone().next() else {
        return require(
            op,
            results.count() == 0,
            "if a result is non-scalar, then at least one operand must be non-scalar",
        );
    };
    let count = results.clone().count();
    require(op, count > 0, "if an operand is non-scalar, then there must be at least one non-scalar result")?;
    require(op, count == op.results().len(), "if an operand is non-scalar, then all results must be non-scalar")?;
    let all = operands.chain(results);
    let is_alike =
        all.clone().all(|ty| discriminant(&ty.kind()) == discriminant(&first.kind())) && compatible_shapes(all);
    require(op, is_alike, "all non-scalar operands/results must have the same shape and base type")
}

pub fn verify_implicit_terminator(op: Op) -> Result {
    let Some(kind) = op.def().implicit_terminator else { return Ok(()) };
    let Some(last) = op.regions().filter_map(|region| region.entry()?.last_op()).find(|last| !last.is(kind)) else {
        return Ok(());
    };
    let wanted = kind.def().name;
    let error = op.error(format_args!("expects regions to end with '{wanted}', found '{}'", last.name()));
    Err(error.with_note(op.loc(), format!("in custom textual format, the absence of terminator implies '{wanted}'")))
}

pub fn verify_isolation(op: Op) -> Result {
    for outermost in op.regions() {
        let mut pending: SmallVec<[Region; 8]> = smallvec![outermost];
        while let Some(region) = pending.pop() {
            for inner in region.ops() {
                let is_inside =
                    |value: Value| value.region().is_some_and(|own| own == region || outermost.contains(own));
                if !inner.operands().all(is_inside) {
                    let error = inner.error("using value defined outside the region");
                    return Err(error.with_note(op.loc(), "required by region isolation constraints"));
                }
                if !inner.region_ids().is_empty() && !inner.has(Trait::Isolated) {
                    pending.extend(inner.regions());
                }
            }
        }
    }
    Ok(())
}
