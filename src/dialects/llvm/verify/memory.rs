//! Checks of addressing, loads, stores and atomics.

use crate::dialects::dlti::layout::DataLayout;
use crate::dialects::llvm::{DYNAMIC_INDEX, types};
use crate::ir::{Op, Result, Type};
use crate::spec::cases::{AtomicBinOp, AtomicOrdering};
use crate::spec::ops::llvm::{Atomicrmw, Cmpxchg, Getelementptr};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub fn alloca(op: Op) -> Result {
    match op.type_attr(field::elem_type).and_then(types::as_target) {
        Some(target) if !target.fits_memory() => Err(op.error("this target extension type cannot be used in alloca")),
        _ => Ok(()),
    }
}

pub fn getelementptr(op: Op) -> Result {
    let indices = Getelementptr(op).raw_constant_indices();
    if indices.iter().filter(|&&index| index == DYNAMIC_INDEX).count() != op.operands().len() - 1 {
        return Err(op.error("expected as many dynamic indices as specified in 'rawConstantIndices'"));
    }
    if op.int(field::noWrapFlags) == Some(1) {
        return Err(op.error("'inbounds_flag' cannot be used directly."));
    }
    let Some(mut ty) = op.type_attr(field::elem_type) else { return Ok(()) };
    // The first index steps over whole elements.
    for (position, &index) in indices.iter().enumerate().skip(1) {
        ty = match (types::members(ty), types::as_array(ty)) {
            (Some(_), _) if index == DYNAMIC_INDEX => {
                return Err(op.error(format!("expected index {position} indexing a struct to be constant")));
            }
            (Some(members), _) => *members
                .get(index as usize)
                .ok_or_else(|| op.error(format!("index {position} indexing a struct is out of bounds")))?,
            (_, Some((element, _))) => element,
            _ if ty.is_vector() => ty.element_or_self(),
            _ => return Err(op.error(format!("type '{ty}' cannot be indexed (index #{position})"))),
        };
    }
    Ok(())
}

pub fn dereferenceable(op: Op) -> Result {
    if op.attr(field::dereferenceable).is_some() && !types::is_ptr(op.result(0).ty()) {
        return Err(op.error("expected op to return a single LLVM pointer type"));
    }
    Ok(())
}

fn can_be_atomic(op: Op, ty: Type) -> bool {
    let bits = DataLayout::at(op).size_in_bits(ty);
    (ty.is_integer() || types::is_ptr(ty) || types::is_float(ty)) && bits >= 8 && bits.is_power_of_two()
}

fn check_access(op: Op, ty: Type, unsupported: AtomicOrdering) -> Result {
    Err(op.error(match op.get::<AtomicOrdering>(field::ordering) {
        AtomicOrdering::NotAtomic if op.attr(field::syncscope).is_some() => {
            "expected syncscope to be null for non-atomic access".into()
        }
        AtomicOrdering::NotAtomic => return Ok(()),
        _ if !can_be_atomic(op, ty) => format!("unsupported type '{ty}' for atomic access"),
        ordering if ordering == unsupported || ordering == AtomicOrdering::AcqRel => {
            format!("unsupported ordering '{ordering}'")
        }
        _ if op.attr(field::alignment).is_none() => "expected alignment for atomic access".into(),
        _ => return Ok(()),
    }))
}

pub fn load(op: Op) -> Result {
    dereferenceable(op)?;
    check_access(op, op.result(0).ty(), AtomicOrdering::Release)
}

pub fn store(op: Op) -> Result {
    check_access(op, op.operand(0).ty(), AtomicOrdering::Acquire)
}

fn is_below_monotonic(op: Op, name: FieldName) -> bool {
    matches!(op.get::<AtomicOrdering>(name), AtomicOrdering::NotAtomic | AtomicOrdering::Unordered)
}

pub fn atomicrmw(op: Op) -> Result {
    let (ty, operation) = (op.result(0).ty(), Atomicrmw(op).bin_op());
    let (on_floats, exchanges) = (operation.name().starts_with('f'), operation == AtomicBinOp::Xchg);
    Err(op.error(match ty {
        _ if on_floats && types::is_vector(ty) && !types::is_float(ty.element_or_self()) => {
            "expected LLVM IR floating point type for vector element"
        }
        _ if on_floats && !types::is_vector(ty) && !types::is_float(ty) => "expected LLVM IR floating point type",
        _ if exchanges && !can_be_atomic(op, ty) => "unexpected LLVM IR type for 'xchg' bin_op",
        _ if !on_floats && !exchanges && ![Type::I8, Type::I16, Type::I32, Type::I64].contains(&ty) => {
            "expected LLVM IR integer type"
        }
        _ if is_below_monotonic(op, field::ordering) => "expected at least 'monotonic' ordering",
        _ => return Ok(()),
    }))
}

pub fn cmpxchg(op: Op) -> Result {
    Err(op.error(match Cmpxchg(op).failure_ordering() {
        _ if !can_be_atomic(op, Cmpxchg(op).val().ty()) => "unexpected LLVM IR type",
        _ if is_below_monotonic(op, field::success_ordering) || is_below_monotonic(op, field::failure_ordering) => {
            "ordering must be at least 'monotonic'"
        }
        AtomicOrdering::Release | AtomicOrdering::AcqRel => "failure ordering cannot be 'release' or 'acq_rel'",
        _ => return Ok(()),
    }))
}

pub fn fence(op: Op) -> Result {
    match op.get::<AtomicOrdering>(field::ordering) {
        AtomicOrdering::Acquire | AtomicOrdering::Release | AtomicOrdering::AcqRel | AtomicOrdering::SeqCst => Ok(()),
        _ => Err(op.error("can be given only acquire, release, acq_rel, and seq_cst orderings")),
    }
}
