//! Scalar arithmetic, comparisons and casts, as the arith, index and llvm dialects spell them.

use super::{Meaning, named, on, same};
use crate::ir::{FloatKind, Op, OpKind, Round};
use crate::simulate::coder::{Binary, Coded, Coder, Relation, fixed};
use crate::simulate::machine::registers::{Reg, Scalar};
use crate::spec::cases::{IntegerOverflowFlags, RoundingMode};
use crate::spec::ops::{arith, builtin, index, llvm, ub};
use crate::spec::prelude::*;
use crate::spec::{OpDef, field};

const BINARY: &[(Binary, &[OpKind])] = &[
    (Binary::Add, &[arith::ADDI, index::ADD, llvm::ADD]),
    (Binary::Sub, &[arith::SUBI, index::SUB, llvm::SUB]),
    (Binary::Mul, &[arith::MULI, index::MUL, llvm::MUL]),
    (Binary::And, &[arith::ANDI, index::AND, llvm::AND]),
    (Binary::Or, &[arith::ORI, index::OR, llvm::OR]),
    (Binary::Xor, &[arith::XORI, index::XOR, llvm::XOR]),
    (Binary::Shl, &[arith::SHLI, index::SHL, llvm::SHL]),
    (Binary::ShrU, &[arith::SHRUI, index::SHRU, llvm::LSHR]),
    (Binary::ShrS, &[arith::SHRSI, index::SHRS, llvm::ASHR]),
    (Binary::DivU, &[arith::DIVUI, index::DIVU, llvm::UDIV]),
    (Binary::DivS, &[arith::DIVSI, index::DIVS, llvm::SDIV]),
    (Binary::RemU, &[arith::REMUI, index::REMU, llvm::UREM]),
    (Binary::RemS, &[arith::REMSI, index::REMS, llvm::SREM]),
    (Binary::CeilDivU, &[arith::CEILDIVUI, index::CEILDIVU]),
    (Binary::CeilDivS, &[arith::CEILDIVSI, index::CEILDIVS]),
    (Binary::FloorDivS, &[arith::FLOORDIVSI, index::FLOORDIVS]),
    (Binary::MinU, &[arith::MINUI, index::MINU, llvm::INTR_UMIN]),
    (Binary::MinS, &[arith::MINSI, index::MINS, llvm::INTR_SMIN]),
    (Binary::MaxU, &[arith::MAXUI, index::MAXU, llvm::INTR_UMAX]),
    (Binary::MaxS, &[arith::MAXSI, index::MAXS, llvm::INTR_SMAX]),
    (Binary::AddF, &[arith::ADDF, llvm::FADD]),
    (Binary::SubF, &[arith::SUBF, llvm::FSUB]),
    (Binary::MulF, &[arith::MULF, llvm::FMUL]),
    (Binary::DivF, &[arith::DIVF, llvm::FDIV]),
    (Binary::RemF, &[arith::REMF, llvm::FREM]),
    (Binary::MinNum, &[arith::MINNUMF, llvm::INTR_MINNUM]),
    (Binary::MaxNum, &[arith::MAXNUMF, llvm::INTR_MAXNUM]),
    (Binary::Minimum, &[arith::MINIMUMF, llvm::INTR_MINIMUM]),
    (Binary::Maximum, &[arith::MAXIMUMF, llvm::INTR_MAXIMUM]),
];

fn binary_of(kind: OpKind) -> Option<Binary> {
    BINARY.iter().find(|(_, kinds)| kinds.contains(&kind)).map(|&(operation, _)| operation)
}

pub static OPS: &[Meaning] = &[
    named(|name| OpDef::named(name).is_some_and(|def| binary_of(def.kind).is_some()), binary),
    on(&[arith::CONSTANT, index::CONSTANT, index::BOOL_CONSTANT, llvm::MLIR_CONSTANT], |c, op| {
        let (value, ty) = (op.attr(field::value).ok_or("has no value")?, op.result(0).ty());
        if ty.is_tensor() { c.constant_tensor(op.ir, value, ty) } else { c.constant_value(op.ir, value, ty) }
    }),
    on(&[index::SIZEOF], |c, _| Ok(vec![c.index(64)])),
    on(&[ub::POISON, llvm::MLIR_POISON, llvm::MLIR_UNDEF], |c, op| Ok(c.poisons(&c.scalars_of(op.results())?))),
    on(&[builtin::UNREALIZED_CONVERSION_CAST], unrealized_cast),
    on(&[arith::CMPI, index::CMP, llvm::ICMP], |c, op| {
        let relation =
            Relation::numbered(op.enum_value(if op.is(index::CMP) { field::pred } else { field::predicate }));
        c.elementwise(op, |c, x, _| Ok(c.relate(relation, x[0], x[1])))
    }),
    on(&[arith::CMPF, llvm::FCMP], |c, op| {
        c.elementwise(op, |c, x, _| Ok(c.compare_floats(op.enum_value(field::predicate), x[0], x[1])))
    }),
    on(&[arith::SELECT, llvm::SELECT], |c, op| c.elementwise(op, |c, x, _| Ok(c.select(x[0], x[1], x[2])))),
    on(&[llvm::FREEZE], |c, op| c.elementwise(op, |c, x, _| Ok(c.freeze(x[0])))),
    on(&[arith::NEGF, llvm::FNEG], |c, op| c.elementwise(op, |c, x, _| Ok(c.exactly([x[0]], |[a]| -a)))),
    on(&[arith::ADDUI_EXTENDED], |c, op| {
        two_results(c, op, |c, a, b| [c.add(a, b), c.overflows(Binary::Add, a, b, false)])
    }),
    on(&[arith::MULSI_EXTENDED, arith::MULUI_EXTENDED], |c, op| {
        two_results(c, op, |c, a, b| [c.mul(a, b), c.high_product(a, b, op.is(arith::MULSI_EXTENDED))])
    }),
    on(&[arith::EXTSI, arith::INDEX_CAST, index::CASTS, llvm::SEXT], |c, op| resize(c, op, true)),
    on(&[arith::EXTUI, arith::INDEX_CASTUI, index::CASTU, llvm::ZEXT, llvm::PTRTOINT, llvm::INTTOPTR], |c, op| {
        resize(c, op, false)
    }),
    on(&[arith::TRUNCI, llvm::TRUNC], truncate),
    on(&[arith::BITCAST, llvm::ADDRSPACECAST], same),
    on(&[arith::EXTF, arith::TRUNCF, llvm::FPEXT, llvm::FPTRUNC], |c, op| {
        c.elementwise(op, |c, x, ty| Ok(c.convert_float(x[0], ty, rounding(op))))
    }),
    on(&[arith::SCALING_EXTF, arith::SCALING_TRUNCF], scale),
    on(&[arith::SITOFP, arith::UITOFP, llvm::SITOFP, llvm::UITOFP], |c, op| {
        c.elementwise(op, |c, x, ty| {
            let value = not_negative(c, op, x[0]);
            Ok(c.int_to_float(value, ty, matches!(op.kind(), arith::SITOFP | llvm::SITOFP)))
        })
    }),
    on(&[arith::FPTOSI, arith::FPTOUI, llvm::FPTOSI, llvm::FPTOUI], |c, op| {
        c.elementwise(op, |c, x, ty| Ok(c.float_to_int(x[0], ty, matches!(op.kind(), arith::FPTOSI | llvm::FPTOSI))))
    }),
];

/// Whether the op promises not to wrap as a signed, and as an unsigned number. Both dialects number the flags alike.
fn promises(op: Op) -> [bool; 2] {
    let flags = op.attr(field::overflowFlags).and_then(|flags| flags.enum_value().or(flags.as_i64()));
    [IntegerOverflowFlags::NSW, IntegerOverflowFlags::NUW]
        .map(|it| IntegerOverflowFlags(flags.unwrap_or(0)).contains(it))
}

fn binary(c: &mut Coder, op: Op) -> Coded {
    let operation = binary_of(op.kind()).ok_or("is no binary operation")?;
    let (promises, is_exact, is_disjoint) = (promises(op), op.flag(field::isExact), op.flag(field::isDisjoint));
    c.elementwise(op, |c, x, _| {
        Ok(match operation {
            _ if is_exact => c.without_rest(operation, x[0], x[1]),
            _ if is_disjoint => {
                let (common, either) = (c.and(x[0], x[1]), c.binary(operation, x[0], x[1]));
                let is_apart = c.relate_to(Relation::Eq, common, 0);
                c.poison_unless(is_apart, either)
            }
            _ => c.without_wrap(operation, x[0], x[1], promises),
        })
    })
}

/// All first results come before all second ones.
pub fn two_results(c: &mut Coder, op: Op, mut pair: impl FnMut(&mut Coder, Reg, Reg) -> [Reg; 2]) -> Coded {
    let pairs: Vec<_> =
        c.get(op.operand(0)).into_iter().zip(c.get(op.operand(1))).map(|(a, b)| pair(c, a, b)).collect();
    Ok([0, 1].iter().flat_map(|&part| pairs.iter().map(move |pair| pair[part])).collect())
}

fn not_negative(c: &mut Coder, op: Op, value: Reg) -> Reg {
    let holds = if op.flag(field::nonNeg) { c.relate_to(Relation::Sge, value, 0) } else { return value };
    c.poison_unless(holds, value)
}

/// A memref keeps its descriptor.
fn resize(c: &mut Coder, op: Op, is_signed: bool) -> Coded {
    if op.result(0).ty().is_memref()
        && op.operands().types().chain(op.results().types()).any(|it| it.element_or_self().storage_width() != 64)
    {
        return super::lacking("a memref whose elements change their size");
    }
    c.elementwise(op, |c, x, ty| {
        let value = not_negative(c, op, x[0]);
        Ok(c.resize(value, ty, is_signed))
    })
}

fn truncate(c: &mut Coder, op: Op) -> Coded {
    c.elementwise(op, |c, x, ty| {
        let promised = promises(op).into_iter().zip([true, false]).filter(|&(is_promised, _)| is_promised);
        Ok(promised.fold(c.resize(x[0], ty, false), |result, (_, is_signed)| {
            let back = c.resize(result, x[0].ty, is_signed);
            let is_same = c.relate(Relation::Eq, back, x[0]);
            c.poison_unless(is_same, result)
        }))
    })
}

fn rounding(op: Op) -> Round {
    match op.attr(field::roundingmode).and_then(|_| op.case(field::roundingmode)) {
        None | Some(RoundingMode::ToNearestEven) => Round::NearestTiesToEven,
        Some(RoundingMode::Downward) => Round::TowardNegative,
        Some(RoundingMode::Upward) => Round::TowardPositive,
        Some(RoundingMode::TowardZero) => Round::TowardZero,
        Some(RoundingMode::ToNearestAway) => Round::NearestTiesToAway,
    }
}

/// The scale is first rounded to a power of two.
fn scale(c: &mut Coder, op: Op) -> Coded {
    let is_widening = op.is(arith::SCALING_EXTF);
    c.elementwise(op, |c, x, ty| {
        let power = c.nearest(x[1], Scalar::Float(FloatKind::F8E8M0FNU));
        let wide = if is_widening { ty } else { x[0].ty };
        let (value, scale) = (c.nearest(x[0], wide), c.nearest(power, wide));
        let scaled = c.binary(if is_widening { Binary::MulF } else { Binary::DivF }, value, scale);
        Ok(c.convert_float(scaled, ty, rounding(op)))
    })
}

/// Besides changing nothing, a cast may go between a memref of a static shape and its bare pointer.
fn unrealized_cast(c: &mut Coder, op: Op) -> Coded {
    let (values, types) = (c.all(op.operands()), c.scalars_of(op.results())?);
    match (op.operands().first(), op.results().first().map(|result| result.ty())) {
        _ if op.operands().type_list() == op.results().type_list() => Ok(values),
        _ if op.operands().types().chain(op.results().types()).any(|ty| ty.is_tensor()) => {
            super::lacking("a tensor on one side")
        }
        _ if values.len() == types.len() => Ok(values),
        (Some(memref), _) if memref.ty().is_memref() && types.len() == 1 => Ok(vec![c.memref(memref)?.aligned]),
        (_, Some(ty)) if ty.is_memref() => {
            let [pointer] = fixed(&values)?;
            Ok(c.new_memref(ty, &[], |_, _| pointer)?.regs())
        }
        _ => super::lacking("types that do not have the same parts"),
    }
}
