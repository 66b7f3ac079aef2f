//! The llvm dialect's memory and aggregates. Its arithmetic and branches stand with those of the other dialects.

use super::memref::{WORKGROUP_SPACE, alignment};
use super::{Meaning, lacking, on};
use crate::dialects::llvm::types::{address_space, as_array, members};
use crate::ir::{Attr, Op, Type};
use crate::simulate::coder::{Binary, Coded, Coder, Regs, layout};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::registers::Reg;
use crate::spec::cases::{AtomicBinOp, AtomicOrdering, GEPNoWrapFlags};
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub static OPS: &[Meaning] = &[
    on(&[llvm::MLIR_ZERO], |c, op| Ok(c.scalars_of(op.results())?.into_iter().map(|ty| c.constant(ty, 0)).collect())),
    on(&[llvm::MLIR_ADDRESSOF], address_of),
    on(&[llvm::ALLOCA], |c, op| {
        let size = c.index(layout::extent(element_type(op))?.size);
        let count = c.resize(c.one(op.operand(0)), size.ty, false);
        let bytes = c.size_product(count, size);
        Ok(vec![c.allocate_stack(bytes)])
    }),
    on(&[llvm::GETELEMENTPTR], element_pointer),
    on(&[llvm::LOAD], |c, op| {
        let manner = if c.is_guess(op) {
            Manner { is_atomic: true, ..manner(op, field::ordering) }
        } else {
            manner(op, field::ordering)
        };
        c.load_value(c.one(op.operand(0)), op.result(0).ty(), alignment(op), manner)
    }),
    on(&[llvm::STORE], |c, op| {
        let (value, address) = (op.operand(0), c.one(op.operand(1)));
        c.store_value(address, value.ty(), &c.get(value), alignment(op), manner(op, field::ordering))
    }),
    on(&[llvm::ATOMICRMW], |c, op| {
        let value = op.operand(1);
        c.update(c.one(op.operand(0)), value.ty(), manner(op, field::ordering), |c, old| {
            Ok(old.iter().zip(c.get(value)).map(|(&old, value)| change(c, op.get(field::bin_op), old, value)).collect())
        })
    }),
    on(&[llvm::CMPXCHG], |c, op| {
        let old = c.compare_and_swap(
            c.one(op.operand(0)),
            op.operand(1),
            op.operand(2),
            manner(op, field::success_ordering),
        )?;
        let has_won = c.are_identical(&old, &c.get(op.operand(1)));
        Ok([old, vec![has_won]].concat())
    }),
    on(&[llvm::FENCE], |c, op| {
        let Manner { acquires, releases, .. } = manner(op, field::ordering);
        c.fence(acquires, releases)
    }),
    on(&[llvm::EXTRACTVALUE], |c, op| Ok(c.get(op.operand(0))[member(c, op)?].to_vec())),
    on(&[llvm::INSERTVALUE], |c, op| {
        let mut all = c.get(op.operand(0));
        all.splice(member(c, op)?, c.get(op.operand(1)));
        Ok(all)
    }),
];

fn element_type(op: Op) -> Type {
    op.type_attr(field::elem_type).unwrap_or(Type::NONE)
}

/// A volatile access counts as a relaxed atomic one, as it does in PTX.
fn manner(op: Op, ordering: FieldName) -> Manner {
    use AtomicOrdering::*;
    let ordering = op.case(ordering).unwrap_or(NotAtomic);
    Manner {
        is_atomic: ordering != NotAtomic || op.flag(field::volatile_),
        acquires: matches!(ordering, Acquire | AcqRel | SeqCst),
        releases: matches!(ordering, Release | AcqRel | SeqCst),
        is_async: false,
    }
}

fn change(c: &mut Coder, operation: AtomicBinOp, old: Reg, value: Reg) -> Reg {
    let mut formula = |formula: fn(u128, u128) -> u128| c.formula([old, value], old.ty, move |[a, b]| formula(a, b));
    let operation = match operation {
        AtomicBinOp::Xchg => Binary::Second,
        AtomicBinOp::Add => Binary::Add,
        AtomicBinOp::Sub => Binary::Sub,
        AtomicBinOp::And => Binary::And,
        AtomicBinOp::Or => Binary::Or,
        AtomicBinOp::Xor => Binary::Xor,
        AtomicBinOp::Max => Binary::MaxS,
        AtomicBinOp::Min => Binary::MinS,
        AtomicBinOp::Umax => Binary::MaxU,
        AtomicBinOp::Umin => Binary::MinU,
        AtomicBinOp::Fadd => Binary::AddF,
        AtomicBinOp::Fsub => Binary::SubF,
        AtomicBinOp::Fmax => Binary::MaxNum,
        AtomicBinOp::Fmin => Binary::MinNum,
        AtomicBinOp::Fmaximum => Binary::Maximum,
        AtomicBinOp::Fminimum => Binary::Minimum,
        AtomicBinOp::Nand => return formula(|a, b| !(a & b)),
        AtomicBinOp::UincWrap => return formula(|a, b| if a >= b { 0 } else { a + 1 }),
        AtomicBinOp::UdecWrap => return formula(|a, b| if a == 0 || a > b { b } else { a - 1 }),
        AtomicBinOp::UsubCond => return formula(|a, b| a.checked_sub(b).unwrap_or(a)),
        AtomicBinOp::UsubSat => return formula(u128::saturating_sub),
    };
    c.binary(operation, old, value)
}

fn address_of<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let global = c.lookup(op, op.attr(field::global_name).unwrap_or(Attr::UNIT))?;
    if global.is(llvm::FUNC) {
        return Ok(vec![c.function_address(global)]);
    }
    let Some(ty) = global.type_attr(field::global_type) else { return lacking("an alias or an indirect function") };
    let bytes = layout::extent(ty)?.size;
    Ok(vec![match (!c.is_host() && global.int(field::addr_space) == Some(WORKGROUP_SPACE), c.index(bytes)) {
        (true, _) if bytes == 0 => c.dynamic_workgroup_buffer(),
        (true, bytes) => c.workgroup_buffer(global, 0, bytes),
        (false, _) => c.global(global, bytes, global.attr(field::value), ty)?,
    }])
}

/// The scalars of the first operand that the op's position names.
fn member(c: &Coder, op: Op) -> Coded<std::ops::Range<usize>> {
    let (mut ty, mut start) = (op.operand(0).ty(), 0);
    for &index in op.ints(field::position) {
        let index = index as usize;
        if let Some((element, _)) = as_array(ty) {
            (ty, start) = (element, start + index * c.scalars(element)?.len());
        } else {
            let members = members(ty).unwrap_or_default();
            start += members[..index].iter().map(|&it| c.scalars(it).map(|it| it.len())).sum::<Coded<usize>>()?;
            ty = members[index];
        }
    }
    Ok(start..start + c.scalars(ty)?.len())
}

fn element_pointer(c: &mut Coder, op: Op) -> Coded {
    /// Stands for an operand among the constant indices.
    const OPERAND: i64 = i32::MIN as i64;
    const FAT_POINTER_SPACE: u32 = 7;
    let flags = op.attr(field::noWrapFlags).and_then(|flags| flags.enum_value().or(flags.as_i64()));
    let is_unsigned = GEPNoWrapFlags(flags.unwrap_or(0)).contains(GEPNoWrapFlags::NUW);
    let is_in_buffer = address_space(op.operand(0).ty().element_or_self()) == Some(FAT_POINTER_SPACE);
    c.elementwise(op, |c, operands, _| {
        let (mut address, mut dynamic, mut ty): (_, Regs, _) =
            (operands[0], operands[1..].iter().rev().copied().collect(), None);
        for &index in op.ints(field::rawConstantIndices) {
            let step = match ty.and_then(members) {
                Some(members) => {
                    let offset = layout::member_offsets(ty.unwrap_or(Type::NONE))?.0.get(index as usize).copied();
                    ty = members.get(index as usize).copied();
                    c.index(offset.ok_or("has an index that names no member")?)
                }
                None => {
                    let element =
                        ty.map_or(element_type(op), |ty: Type| as_array(ty).map_or(ty.element_or_self(), |it| it.0));
                    let index = dynamic.pop_if(|_| index == OPERAND).map_or(c.index(index), |index| c.to_index(index));
                    ty = Some(element);
                    c.with(Binary::Mul, index, layout::extent(element)?.size as i64)
                }
            };
            address = match is_unsigned && c.value_of(step) != Some(0) {
                _ if is_in_buffer => c.advance_in_buffer(address, step),
                true => c.without_wrap(Binary::Add, address, step, [false, true]),
                false => c.add(address, step),
            };
        }
        Ok(address)
    })
}
