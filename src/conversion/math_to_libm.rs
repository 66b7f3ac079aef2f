//! `convert-math-to-libm`: math ops become calls of the C library, lane by lane and in `f32` at least.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::{count, positions};
use crate::ir::{Attr, Ir, Loc, MlirFault, Name, Op, OpId, OpKind, OpState, Place, Result, Type, ValueId};
use crate::rewrite::{Conversion, Legality, Matched, Pattern, Patterns, Rewriter};
use crate::spec::field;
use crate::spec::ops::math::*;
use crate::spec::ops::{arith, func, gpu};
use crate::spec::prelude::*;
use crate::transforms::numbers::{term::evaluate, to_odd};
use crate::verify::Symbolic;

#[rustfmt::skip]
const FUNCTIONS: &[OpKind] = &[
    ABSF, ACOS, ACOSH, ASIN, ASINH, ATAN, ATAN2, ATANH, CBRT, CEIL, COS, COSH, ERF, ERFC, EXP, EXP2, EXPM1, FLOOR, FMA,
    LOG, LOG10, LOG1P, LOG2, POWF, ROUND, ROUNDEVEN, RSQRT, SIN, SINH, SQRT, TAN, TANH, TRUNC,
];

static PATTERNS: &[Pattern] =
    &[Pattern::on(FUNCTIONS, by_lane), Pattern::on(FUNCTIONS, widen), Pattern::on(FUNCTIONS, call)];

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let legality = |op: Op| match op.dialect() {
        "arith" | "builtin" | "func" | "vector" => Legality::Legal,
        "math" => Legality::Illegal,
        _ => Legality::Unknown,
    };
    Conversion::new(&(), legality).with_rewrites(Patterns::of(&[PATTERNS])).run(ir, root)
}

/// Only the host's ops for which LLVM has no intrinsic.
pub fn run_on_leftovers(ir: &mut Ir, root: OpId) -> Result {
    fn is_left(op: Op) -> bool {
        matches!(op.kind(), ACOSH | ASINH | ATANH | CBRT | ERF | ERFC) && op.enclosing(gpu::MODULE).is_none()
    }
    if !ir.op(root).preorder().any(is_left) {
        return Ok(());
    }
    let legality = |op: Op| if is_left(op) { Legality::Illegal } else { Legality::Legal };
    Conversion::new(&(), legality).with_rewrites(Patterns::of(&[PATTERNS])).run(ir, root)
}

fn by_lane(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (kind, operands, ty) = (op.kind(), op.operands().id_list(), op.result(0).ty());
    (ty.is_vector() && !ty.is_scalable()).then(|| rewriter.take_pieces(id, count(ty), "elements"))??;
    let mut result = rewriter.arith_number(ty, 0)?;
    for position in positions(ty.dims()) {
        let lanes: Vec<_> = operands.iter().map(|&operand| rewriter.vector_extract(operand, &position)).collect();
        let lane = rewriter.apply(kind, &lanes);
        result = rewriter.vector_insert(lane, result, &position);
    }
    rewriter.replace(id, &[result])
}

fn widen(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (kind, operands) = (op.kind(), op.operands().id_list());
    let ty = Some(op.result(0).ty()).filter(|&ty| ty == Type::F16 || ty == Type::BF16)?;
    let extend = |&operand: &_| rewriter.apply_as(arith::EXTF, &[operand], Type::F32);
    let result = match operands.iter().map(extend).collect::<Vec<_>>()[..] {
        // A sum that is rounded to the nearest `f32` can land on a tie of the narrow format.
        [a, b, c] if kind == FMA && !rewriter.ir.settings.keeps(MlirFault::FloatExpansion) => {
            evaluate(rewriter, a, |a| Some(to_odd::fused(a, a.other(b), a.other(c))))?
        }
        ref operands => rewriter.apply(kind, operands),
    };
    rewriter.replace_with(id, rewriter.build(arith::TRUNCF).operand(result).result(ty))
}

fn function_name(op: Op) -> Option<Name> {
    let stem = match op.kind() {
        ABSF => "fabs",
        POWF => "pow",
        _ => op.name().strip_prefix("math.")?,
    };
    let (_, suffix) = [(Type::F32, "f"), (Type::F64, "")].into_iter().find(|&(ty, _)| ty == op.result(0).ty())?;
    Some(Name::new(format!("{stem}{suffix}")))
}

fn call(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (name, operands, ty) = (function_name(op)?, op.operands().id_list(), op.result(0).ty());
    let result = call_library(rewriter, id, name, &operands, ty, true)?;
    rewriter.replace(id, &[result])
}

/// A `func.call` for an op's sake. The function is declared at the start of the module, unless it is there.
pub fn call_library(
    rewriter: &mut Rewriter,
    id: OpId,
    name: Name,
    operands: &[ValueId],
    result: Type,
    is_readnone: bool,
) -> Option<ValueId> {
    let module = rewriter.op(id).nearest_symbol_table()?;
    let (start, module) = (Place::Start(module.body()?.id), module.id);
    let ty = Type::function(&rewriter.ir.values(operands).type_list(), &[result]);
    if let Some(symbol) = rewriter.symbol_named(module, name) {
        let (symbol, op) = (rewriter.op(symbol), rewriter.op(id));
        if !symbol.is(func::FUNC) || symbol.type_attr(field::function_type) != Some(ty) || symbol.contains(op) {
            let error = op.error(format!("needs the library's function '{name}', but that name is taken"));
            return rewriter.fail(error.with_note(symbol.loc(), "by this symbol"));
        }
    } else {
        let declaration = OpState::new(func::FUNC, Loc::Unknown)
            .attr(field::sym_name, Attr::string(name))
            .attr(field::function_type, Attr::of_type(ty))
            .attr(field::sym_visibility, Attr::string("private"))
            .flag(field::llvm::readnone, is_readnone);
        rewriter.at(start, |rewriter| rewriter.create(declaration));
    }
    let call = rewriter.build(func::CALL).group(operands).attr(field::callee, Attr::symbol_ref(name));
    Some(rewriter.emit(call.result(result)))
}
