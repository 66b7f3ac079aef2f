//! LLVM's intrinsics, other than the mathematical functions.

use super::arith::two_results;
use super::vector::reduce;
use super::{Meaning, first, nothing, on};
use crate::ir::{Name, Op, OpKind, Round};
use crate::simulate::coder::{Binary, Coded, Coder, Regs, Relation};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{BOOL, F64, I32, I64, Reg, Scalar};
use crate::spec::field;
use crate::spec::ops::llvm::*;
use crate::spec::prelude::*;

const REDUCTIONS: [(OpKind, Binary); 15] = [
    (INTR_VECTOR_REDUCE_ADD, Binary::Add),
    (INTR_VECTOR_REDUCE_MUL, Binary::Mul),
    (INTR_VECTOR_REDUCE_AND, Binary::And),
    (INTR_VECTOR_REDUCE_OR, Binary::Or),
    (INTR_VECTOR_REDUCE_XOR, Binary::Xor),
    (INTR_VECTOR_REDUCE_SMAX, Binary::MaxS),
    (INTR_VECTOR_REDUCE_SMIN, Binary::MinS),
    (INTR_VECTOR_REDUCE_UMAX, Binary::MaxU),
    (INTR_VECTOR_REDUCE_UMIN, Binary::MinU),
    (INTR_VECTOR_REDUCE_FMAX, Binary::MaxNum),
    (INTR_VECTOR_REDUCE_FMIN, Binary::MinNum),
    (INTR_VECTOR_REDUCE_FMAXIMUM, Binary::Maximum),
    (INTR_VECTOR_REDUCE_FMINIMUM, Binary::Minimum),
    (INTR_VECTOR_REDUCE_FADD, Binary::AddF),
    (INTR_VECTOR_REDUCE_FMUL, Binary::MulF),
];

/// Each operation, whether it is signed, and its ops with a flag and with saturation.
const OVERFLOWING: [(Binary, bool, &[OpKind]); 8] = [
    (Binary::Add, true, &[INTR_SADD_WITH_OVERFLOW, INTR_SADD_SAT]),
    (Binary::Add, false, &[INTR_UADD_WITH_OVERFLOW, INTR_UADD_SAT]),
    (Binary::Sub, true, &[INTR_SSUB_WITH_OVERFLOW, INTR_SSUB_SAT]),
    (Binary::Sub, false, &[INTR_USUB_WITH_OVERFLOW, INTR_USUB_SAT]),
    (Binary::Mul, true, &[INTR_SMUL_WITH_OVERFLOW]),
    (Binary::Mul, false, &[INTR_UMUL_WITH_OVERFLOW]),
    (Binary::Shl, true, &[INTR_SSHL_SAT]),
    (Binary::Shl, false, &[INTR_USHL_SAT]),
];

pub static OPS: &[Meaning] = &[
    on(&[INTR_PREFETCH, INTR_LIFETIME_START, INTR_LIFETIME_END, INTR_INVARIANT_END, INTR_VAR_ANNOTATION], nothing),
    on(&[INTR_DBG_DECLARE, INTR_DBG_VALUE, INTR_DBG_LABEL, INTR_EXPERIMENTAL_NOALIAS_SCOPE_DECL], nothing),
    on(&[INTR_EXPECT, INTR_EXPECT_WITH_PROBABILITY, INTR_SSA_COPY, INTR_ANNOTATION, INTR_PTR_ANNOTATION], first),
    on(
        &[INTR_INVARIANT_START, INTR_LAUNDER_INVARIANT_GROUP, INTR_STRIP_INVARIANT_GROUP, INTR_THREADLOCAL_ADDRESS],
        first,
    ),
    on(&[INTR_IS_CONSTANT], |c, _| Ok(vec![c.truth(false)])),
    on(&[INTR_TRAP, INTR_DEBUGTRAP, INTR_UBSANTRAP], |c, _| c.fail(Kind::Assertion, "traps")),
    on(&[INTR_ASSUME], |c, op| {
        c.demand(c.one(op.operand(0)), Kind::Undefined, "assumes what does not hold");
        Ok(Vec::new())
    }),
    on(&[CALL_INTRINSIC], |c, op| {
        let name = op.string(field::intrin).map_or("", Name::as_str);
        c.builtin(name, &c.all(op.group(field::args)), &c.scalars_of(op.results())?)
    }),
    on(&[INTR_STACKSAVE], |c, _| {
        Ok(vec![c.per_lane(&[], I64, |cx, lane, _| Ok(cx.wave.threads[lane].stack.len() as u64))])
    }),
    on(&[INTR_STACKRESTORE], |c, op| {
        c.act(&c.all(op.operands()), |cx, lane, kept| {
            cx.unwind(lane, |position, _| position as u64 >= kept[0]);
            Ok(())
        })
    }),
    on(&[INTR_MEMCPY, INTR_MEMMOVE, INTR_MEMCPY_INLINE], |c, op| {
        let inputs = with_length(c, op);
        c.act(&inputs, |cx, lane, x| cx.copy(lane, [x[0], x[1], x[2]], Manner::PLAIN))
    }),
    on(&[INTR_MEMSET, INTR_MEMSET_INLINE], |c, op| {
        let inputs = with_length(c, op);
        c.act(&inputs, |cx, lane, x| cx.fill(lane, x[0], &[x[1] as u8], x[2]))
    }),
    on(&[INTR_PTRMASK], |c, op| {
        c.elementwise(op, |c, x, _| {
            let mask = c.to_index(x[1]);
            Ok(c.and(x[0], mask))
        })
    }),
    on(&[INTR_IS_FPCLASS], |c, op| {
        c.elementwise(op, |c, x, _| Ok(c.is_of_class(x[0], op.int(field::bit).unwrap_or(0))))
    }),
    on(&[INTR_LROUND, INTR_LLROUND, INTR_LRINT, INTR_LLRINT], |c, op| {
        let round = if matches!(op.kind(), INTR_LROUND | INTR_LLROUND) {
            Round::NearestTiesToAway
        } else {
            Round::NearestTiesToEven
        };
        c.elementwise(op, |c, x, ty| {
            let whole = c.exactly([x[0]], move |[a]| a.round_to_integral(round));
            Ok(c.float_to_int(whole, ty, true))
        })
    }),
    on(&[INTR_FREXP], fraction_and_exponent),
    on(&[INTR_FSHL, INTR_FSHR], |c, op| {
        c.elementwise(op, |c, x, ty| {
            let (is_left, width) = (op.is(INTR_FSHL), ty.width());
            Ok(c.formula([x[0], x[1], x[2]], ty, move |[high, low, count]| {
                let count = (count % u128::from(width)) as u32;
                let left = if is_left { count } else { width - count };
                high.unbounded_shl(left) | low.unbounded_shr(width - left)
            }))
        })
    }),
    on(&[INTR_SCMP, INTR_UCMP], |c, op| {
        c.elementwise(op, |c, x, ty| {
            let bias = if op.is(INTR_SCMP) { x[0].ty.sign_bit() } else { 0 };
            Ok(c.formula([x[0], x[1]], ty, move |[a, b]| (a ^ bias).cmp(&(b ^ bias)) as i128 as u128))
        })
    }),
    super::named(
        |name| name.starts_with("llvm.intr.") && (name.ends_with(".with.overflow") || name.ends_with(".sat")),
        overflowing,
    ),
    super::named(
        |name| name.starts_with("llvm.intr.vector.reduce."),
        |c, op| {
            let operation = REDUCTIONS.iter().find(|(kind, _)| op.is(*kind)).ok_or("is an unknown reduction")?.1;
            Ok(vec![reduce(c, operation, None, &c.all(op.operands()))?])
        },
    ),
    on(&[INTR_VECTOR_EXTRACT], |c, op| {
        let (start, count) = (op.int(field::pos).unwrap_or(0) as usize, c.scalars_of(op.results())?.len());
        Ok(c.get(op.operand(0)).into_iter().skip(start).take(count).collect())
    }),
    on(&[INTR_VECTOR_INSERT], |c, op| {
        let (mut all, start) = (c.get(op.operand(0)), op.int(field::pos).unwrap_or(0) as usize);
        all.iter_mut().skip(start).zip(c.get(op.operand(1))).for_each(|(place, value)| *place = value);
        Ok(all)
    }),
    on(&[INTR_GET_ACTIVE_LANE_MASK], |c, op| {
        let (inputs, count) = (c.operands(op)?, c.scalars_of(op.results())?.len() as u128);
        Ok((0..count)
            .map(|at| c.formula(inputs, BOOL, move |[base, end]| (base.saturating_add(at) < end).into()))
            .collect())
    }),
    on(&[INTR_MASKED_LOAD, INTR_MASKED_GATHER, INTR_MASKED_EXPANDLOAD], |c, op| {
        let types = c.scalars_of(op.results())?;
        let others = op.operands().get(2).map_or(c.poisons(&types), |others| c.get(others));
        let elements = masked_elements(c, op, 0, types[0])?.into_iter().zip(others);
        let load = |((is_set, address), other): ((Reg, Reg), Reg)| {
            c.guarded(is_set, &[other], |c| Ok(vec![c.load(address, 0, other.ty, 1, Manner::PLAIN)]))
        };
        Ok(elements.map(load).collect::<Coded<Vec<_>>>()?.concat())
    }),
    on(&[INTR_MASKED_STORE, INTR_MASKED_SCATTER, INTR_MASKED_COMPRESSSTORE], |c, op| {
        let values = c.get(op.operand(0));
        for ((is_set, address), value) in masked_elements(c, op, 1, values[0].ty)?.into_iter().zip(values) {
            c.when(is_set, |c| {
                c.store(address, 0, value, 1, Manner::PLAIN);
                Ok(Vec::new())
            })?;
        }
        Ok(Vec::new())
    }),
];

fn with_length(c: &mut Coder, op: Op) -> Regs {
    let stated = op.attr(field::len).and_then(|length| length.as_i64()).map(|length| c.index(length));
    c.all(op.operands()).into_iter().chain(stated).collect()
}

fn fraction_and_exponent(c: &mut Coder, op: Op) -> Coded {
    let (values, types) = (c.get(op.operand(0)), c.scalars_of(op.results())?);
    let mut all = values.iter().map(|&it| c.real([it], it.ty, |[x]| libm::frexp(x).0)).collect::<Coded>()?;
    for (&value, &ty) in values.iter().zip(&types[values.len()..]) {
        let exponent = c.real([value], F64, |[x]| libm::frexp(x).1.into())?;
        let exponent = c.float_to_int(exponent, I32, true);
        all.push(c.resize(exponent, ty, true));
    }
    Ok(all)
}

fn overflowing(c: &mut Coder, op: Op) -> Coded {
    let &(operation, is_signed, _) =
        OVERFLOWING.iter().find(|it| it.2.contains(&op.kind())).ok_or("is an unknown operation")?;
    let pair = |c: &mut Coder, a, b| [c.binary(operation, a, b), c.overflows(operation, a, b, is_signed)];
    if members_count(op) > 1 {
        return two_results(c, op, pair);
    }
    c.elementwise(op, |c, x, ty| {
        // A signed result overflows on the side of its first operand.
        let ([result, overflows], is_negative) = (pair(c, x[0], x[1]), c.relate_to(Relation::Slt, x[0], 0));
        let [least, most] = [ty.sign_bit(), ty.sign_bit() - 1].map(|bits| c.constant(ty, bits));
        let bound = if is_signed {
            c.select(is_negative, least, most)
        } else {
            c.int(ty, -i64::from(operation != Binary::Sub))
        };
        Ok(c.select(overflows, bound, result))
    })
}

fn members_count(op: Op) -> usize {
    crate::dialects::llvm::types::members(op.result(0).ty()).map_or(1, <[_]>::len)
}

/// Each element's bit of the mask, and its address. The pointer is the operand at `first`, and the mask the next.
fn masked_elements(c: &mut Coder, op: Op, first: usize, ty: Scalar) -> Coded<Vec<(Reg, Reg)>> {
    let (pointers, mask) = (c.get(op.operand(first)), c.get(op.operand(first + 1)));
    if op.operand(first).ty().is_vector() {
        return Ok(mask.into_iter().zip(pointers).collect());
    }
    if u64::from(ty.width()) != 8 * ty.bytes() {
        return super::lacking("elements that are no whole bytes");
    }
    let (is_packed, mut next) = (matches!(op.kind(), INTR_MASKED_EXPANDLOAD | INTR_MASKED_COMPRESSSTORE), pointers[0]);
    let element = |is_set: Reg| {
        let (own, after) = (next, c.with(Binary::Add, next, ty.bytes() as i64));
        next = if is_packed { c.select(is_set, after, own) } else { after };
        (is_set, own)
    };
    Ok(mask.into_iter().map(element).collect())
}
