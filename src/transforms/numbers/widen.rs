//! `arith-emulate-unsupported-floats` and `math-extend-to-supported-types`: ops on floats that a target lacks work in a
//! wider format, between `arith.extf` and `arith.truncf`.

use super::term::{can_hold_constants, evaluate};
use super::to_odd;
use crate::dialects::vector::build::BuildVector;
use crate::ir::{FloatKind, Ir, MlirFault, Op, OpId, OpKind, Result, Type, ValueId};
use crate::rewrite::{Conversion, ConversionPattern, Legality, Match, Matched, Rewriter, TypeConverter};
use crate::spec::cases::FastMathFlags;
use crate::spec::field;
use crate::spec::ops::{arith, math, vector};
use crate::spec::prelude::*;

struct Widening<'a> {
    is_unsupported: &'a dyn Fn(FloatKind) -> bool,
    target: FloatKind,
}

impl Widening<'_> {
    fn unsupported(&self, ty: Type) -> Option<FloatKind> {
        ty.element_or_self().as_float().filter(|&format| (self.is_unsupported)(format))
    }

    fn widest_unsupported(&self, op: Op) -> Option<FloatKind> {
        op.operands()
            .types()
            .chain(op.results().types())
            .filter_map(|ty| self.unsupported(ty))
            .max_by_key(|format| format.width())
    }

    fn widened(&self, ty: Type) -> Type {
        self.unsupported(ty).map_or(ty, |_| ty.with_element(Type::float(self.target)))
    }

    fn run(&self, ir: &mut Ir, root: OpId, computes: impl Fn(Op) -> bool) -> Result {
        let is_affected = |op: Op| computes(op) && self.widest_unsupported(op).is_some();
        for op in ir.op(root).preorder().filter(|&op| is_affected(op)) {
            if let Some(format) = self.widest_unsupported(op).filter(|format| format.width() >= self.target.width()) {
                let (format, target) = (format.name(), self.target.name());
                return Err(op.error(format!("works on '{format}', which the target type '{target}' is no wider than")));
            }
        }
        let legality = |op: Op| if is_affected(op) { Legality::Illegal } else { Legality::Legal };
        Conversion::new(self, legality).with(&[ConversionPattern::when(|_| true, widen)]).run(ir, root)
    }
}

impl TypeConverter for Widening<'_> {
    fn convert(&self, ty: Type) -> Option<Type> {
        Some(self.widened(ty))
    }

    fn materialize(&self, rewriter: &mut Rewriter, inputs: &[ValueId], ty: Type, _: Type) -> Option<ValueId> {
        Some(resize(rewriter, arith::EXTF, *inputs.first()?, ty))
    }
}

/// With `contract`, canonicalization may drop the rounding between two widened ops.
fn resize(rewriter: &mut Rewriter, kind: OpKind, value: ValueId, ty: Type) -> ValueId {
    rewriter.emit(rewriter.build(kind).operand(value).with(field::fastmath, FastMathFlags::CONTRACT).result(ty))
}

fn widen(rewriter: &mut Rewriter, matched: &Match<Widening>) -> Matched {
    let mut state = rewriter.ir.state_of(matched.op);
    let narrow_types = state.result_types.clone();
    state.result_types.iter_mut().for_each(|ty| *ty = matched.cx.widened(*ty));
    state.operands.copy_from_slice(&matched.operands);
    if matches!(state.kind, arith::SITOFP | arith::UITOFP)
        && can_hold_constants(narrow_types[0])
        && !rewriter.ir.settings.keeps(MlirFault::FloatExpansion)
    {
        let (is_signed, narrow) = (state.kind == arith::SITOFP, matched.cx.unsupported(narrow_types[0])?);
        let odd = evaluate(rewriter, state.operands[0], |x| to_odd::integer(x, is_signed, matched.cx.target, narrow));
        state.operands[0] = odd.unwrap_or(state.operands[0]);
    }
    if state.kind == vector::FMA && !rewriter.ir.settings.keeps(MlirFault::FloatExpansion) {
        let [a, b, c] = state.operands[..] else { return None };
        // The leading bit of an `f80` is stored, so its neighbours are not found by counting.
        let odd =
            evaluate(rewriter, a, |a| (a.format() != FloatKind::F80).then(|| to_odd::fused(a, a.other(b), a.other(c))));
        if let Some(odd) = odd {
            let narrow = resize(rewriter, arith::TRUNCF, odd, narrow_types[0]);
            return rewriter.replace(matched.op, &[narrow]);
        }
    }
    // A `vector.mask` has room for one op only, so its result is narrowed after it.
    let (root, mask) = rewriter.leave_vector_mask(matched.op);
    let mut results = match mask {
        Some(_) => vec![rewriter.vector_masked(state, mask)],
        None => {
            let wide = rewriter.create(state);
            rewriter.op(wide).results().ids().to_vec()
        }
    };
    for (result, ty) in results.iter_mut().zip(narrow_types) {
        *result = if rewriter.ty(*result) == ty { *result } else { resize(rewriter, arith::TRUNCF, *result, ty) };
    }
    rewriter.replace(root, &results)
}

pub fn emulate_arithmetic(ir: &mut Ir, root: OpId, sources: &[FloatKind], target: FloatKind) -> Result {
    if sources.contains(&target) {
        return Err(ir.op(root).plain_error("target type cannot be an unsupported source type"));
    }
    let widening = Widening { is_unsupported: &|format| sources.contains(&format), target };
    let width = |ty: Type| widening.widened(ty).element_or_self().width();
    widening.run(ir, root, |op| match op.kind() {
        arith::BITCAST | arith::CONSTANT | arith::EXTF | arith::TRUNCF | arith::SELECT => false,
        // They are conversions too, whose steps round in the types that they name.
        arith::SCALING_EXTF | arith::SCALING_TRUNCF if !op.ir.settings.keeps(MlirFault::FloatExpansion) => false,
        // Only where it still widens, or narrows, afterwards.
        arith::SCALING_EXTF => width(op.operand(0).ty()) < width(op.result(0).ty()),
        arith::SCALING_TRUNCF => width(op.operand(0).ty()) > width(op.result(0).ty()),
        vector::CONTRACT | vector::REDUCTION | vector::MULTI_REDUCTION => true,
        vector::FMA | vector::OUTERPRODUCT | vector::SCAN => true,
        _ => op.dialect() == "arith",
    })
}

/// `f32`, `f64`, the `extra` formats and those that are wider than the target stay.
pub fn extend_math(ir: &mut Ir, root: OpId, extra: &[FloatKind], target: FloatKind) -> Result {
    let is_unsupported = &|format: FloatKind| {
        let is_supported = matches!(format, FloatKind::F32 | FloatKind::F64) || extra.contains(&format);
        !is_supported && format != target && format.width() <= target.width()
    };
    Widening { is_unsupported, target }.run(ir, root, |op| op.dialect() == "math" && !op.is(math::FMA))
}
