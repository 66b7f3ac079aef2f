//! Folds of llvm ops, and the ops that stand for their constant results.

use num_bigint::BigInt;

use super::{DYNAMIC_INDEX, types};
use crate::ir::{Attr, Loc, Op, OpKind, OpState, Type, Value, ValueId};
use crate::rewrite::{Chains, Fold, Folded, Folder, MOST_LOOKS};
use crate::spec::cases::ICmpPredicate;
use crate::spec::ops::llvm::{Extractvalue, Getelementptr, Insertvalue, Shufflevector};
use crate::spec::prelude::*;
use crate::spec::{attrs, field, ops::llvm as ops};

/// The attributes that stand for a whole value of any type, and so for each of its members too.
fn placeholder_op(value: Attr) -> Option<OpKind> {
    match value.as_dialect()?.0 {
        attrs::llvm::UNDEF => Some(ops::MLIR_UNDEF),
        attrs::llvm::POISON => Some(ops::MLIR_POISON),
        attrs::llvm::ZERO => Some(ops::MLIR_ZERO),
        _ => None,
    }
}

pub fn materialize(value: Attr, ty: Type, loc: Loc) -> Option<OpState> {
    let state = match placeholder_op(value) {
        Some(kind) => OpState::new(kind, loc),
        None if value.as_flat_symbol_ref().is_some() && types::is_ptr(ty) => {
            OpState::new(ops::MLIR_ADDRESSOF, loc).attr(field::global_name, value)
        }
        None if value.ty() == Some(ty) && types::is_compatible(ty) && value.as_string().is_none() => {
            OpState::new(ops::MLIR_CONSTANT, loc).attr(field::value, value)
        }
        None => return None,
    };
    Some(state.result(ty))
}

fn integer_result(folder: &Folder, value: BigInt) -> Folded {
    let ty = folder.op().result(0).ty();
    ty.is_integer().then(|| Attr::int(ty, value).into())
}

pub fn zext(folder: &mut Folder) -> Folded {
    integer_result(folder, folder.constant(0)?.as_unsigned()?.into())
}

pub fn or(folder: &mut Folder) -> Folded {
    integer_result(folder, folder.constant(0)?.as_big_int()? | folder.constant(1)?.as_big_int()?)
}

pub fn shl(folder: &mut Folder) -> Folded {
    let width = folder.op().result(0).ty().width()?;
    let amount = folder.constant(1)?.as_u64().filter(|&amount| amount < width.into())?;
    integer_result(folder, folder.constant(0)?.as_big_int()? << amount)
}

/// A value equals itself, and a stack slot is never null.
pub fn icmp(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let asks_equal = match op.get(field::predicate) {
        ICmpPredicate::Eq => true,
        ICmpPredicate::Ne => false,
        _ => return None,
    };
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    let is_slot_and_null =
        |slot: Value, null: Value| slot.defined_by(ops::ALLOCA).is_some() && null.defined_by(ops::MLIR_ZERO).is_some();
    if is_slot_and_null(rhs, lhs) {
        let swapped = [rhs.id, lhs.id];
        folder.ir.set_operands(folder.id, &swapped);
        return Some(Fold::InPlace);
    }
    let answer = Attr::bool((lhs == rhs || is_slot_and_null(lhs, rhs)).then_some(lhs == rhs)? == asks_equal);
    let ty = op.result(0).ty();
    Some(if ty.is_vector() { Attr::splat(ty, answer) } else { answer }.into())
}

/// `llvm.bitcast` and `llvm.addrspacecast`: two in a row are one, or none.
pub fn cast(folder: &mut Folder) -> Folded {
    let (op, source) = (folder.op(), folder.op().operand(0));
    if source.ty() == op.result(0).ty() {
        return Some(source.into());
    }
    let origin = source.defined_by(op.kind())?.operand(0);
    if origin.ty() == op.result(0).ty() {
        return Some(origin.into());
    }
    let origin = origin.id;
    folder.ir.set_operand(folder.id, 0, origin);
    Some(Fold::InPlace)
}

/// The constant indices of an `llvm.getelementptr` have 29 bits.
pub fn constant_index(value: Attr) -> Option<i64> {
    value.as_i64().filter(|index| (-(1 << 28)..1 << 28).contains(index))
}

pub fn getelementptr(folder: &mut Folder) -> Folded {
    let op = folder.op();
    if folder.constants().iter().all(Option::is_none) && Getelementptr(op).raw_constant_indices() != [0] {
        return None;
    }
    let mut dynamic = op.operands().ids().iter().zip(folder.constants()).skip(1);
    let (mut indices, mut operands) = (Getelementptr(op).raw_constant_indices().to_vec(), vec![op.operand(0).id]);
    for (index, (&operand, constant)) in indices.iter_mut().filter(|index| **index == DYNAMIC_INDEX).zip(&mut dynamic) {
        match constant.and_then(constant_index) {
            Some(constant) => *index = constant,
            None => operands.push(operand),
        }
    }
    if indices == [0] && op.operand(0).ty() == op.result(0).ty() {
        return Some(op.operand(0).into());
    }
    (operands.len() < op.operands().len()).then(|| {
        folder.ir.set_operands(folder.id, &operands);
        folder.ir.set_attr(folder.id, field::rawConstantIndices, Attr::i32_array(&indices));
        Fold::InPlace
    })
}

pub fn shufflevector(folder: &mut Folder) -> Folded {
    let op = folder.op();
    (op.operand(0).ty().dims() == [1] && Shufflevector(op).mask() == [0]).then(|| op.operand(0).into())
}

fn constant_member(container: Attr, index: i64) -> Option<Attr> {
    let index = usize::try_from(index).ok()?;
    match (container.as_dense(), container.as_array()) {
        (Some(dense), _) => (index < dense.count()).then(|| dense.get(index)),
        (_, Some(items)) => items.get(index).copied(),
        _ => placeholder_op(container).map(|_| container),
    }
}

/// Looks back through the insertions that made the container of an `llvm.extractvalue`. Gives the member if one of
/// them wrote it, and otherwise the earliest container that holds it at the same position.
fn trace_member(op: Op, chains: &mut Chains) -> Result<ValueId, ValueId> {
    let (mut container, mut earliest, mut wanted) = (op.operand(0), op.operand(0).id, Extractvalue(op).position());
    let as_insert = |op: Op| op.is(ops::INSERTVALUE).then(|| (0, Insertvalue(op).position()));
    for looks in 0..MOST_LOOKS {
        let Some(insertion) = container.defined_by(ops::INSERTVALUE) else { return Err(earliest) };
        let written = Insertvalue(insertion).position();
        match wanted.strip_prefix(written) {
            Some([]) => return Ok(insertion.operand(1).id),
            Some(rest) => (container, wanted) = (insertion.operand(1), rest),
            None if written.starts_with(wanted) => return Err(earliest),
            None => container = chains.skip(insertion.operand(0), wanted, looks, as_insert),
        }
        if wanted.len() == Extractvalue(op).position().len() {
            earliest = container.id;
        }
    }
    // In a graph region the insertions may form a ring.
    Err(op.operand(0).id)
}

pub fn extractvalue(folder: &mut Folder) -> Folded {
    let (op, id) = (folder.ir.op(folder.id), folder.id);
    let position = Extractvalue(op).position();
    if let Some(outer) = op.operand(0).defined_by(ops::EXTRACTVALUE) {
        let (container, position) = (outer.operand(0).id, [Extractvalue(outer).position(), position].concat());
        folder.ir.set_attr(id, field::position, Attr::i64_array(&position));
        folder.ir.set_operand(id, 0, container);
        return Some(Fold::InPlace);
    }
    if let Some(container) = folder.constant(0) {
        return position
            .iter()
            .try_fold(container, |container, &index| constant_member(container, index))
            .map(Fold::from);
    }
    match trace_member(op, &mut folder.memo.chains) {
        Ok(member) => Some(member.into()),
        Err(container) => (container != op.operand(0).id).then(|| {
            folder.ir.set_operand(id, 0, container);
            Fold::InPlace
        }),
    }
}
