//! The syntax and rules of the ops that combine elements, but for `vector.contract`.

use super::ensure;
use super::shape::{Dim, dims_of, vector_of, vector_or_scalar};
use crate::ir::{Op, OpState, Result, Type};
use crate::spec::cases::CombiningKind;
use crate::spec::field;
use crate::spec::ops::vector::{MultiReduction, Outerproduct, Scan};
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, OpParser, OpPrinter, Token};

pub fn kind_of(op: Op) -> CombiningKind {
    op.get(field::kind)
}

pub fn can_combine(kind: CombiningKind, element: Type) -> bool {
    match kind {
        CombiningKind::Add | CombiningKind::Mul => element.is_integer_or_index() || element.is_float(),
        CombiningKind::Minnumf | CombiningKind::Maxnumf | CombiningKind::Minimumf | CombiningKind::Maximumf => {
            element.is_float()
        }
        _ => element.is_integer_or_index(),
    }
}

pub(super) fn verify_has_kind(op: Op) -> Result {
    ensure!(
        op,
        op.attr(field::kind).is_some(),
        "expected 'kind' attribute of type CombiningKind (e.g. 'vector.kind<add>')"
    );
    Ok(())
}

pub fn verify_reduction(op: Op) -> Result {
    let (rank, result, kind) = (op.operand(0).ty().rank(), op.result(0).ty(), kind_of(op));
    ensure!(op, rank <= 1, "unsupported reduction rank: {rank}");
    ensure!(op, can_combine(kind, result), "unsupported reduction type ''{result}'' for kind '{kind}'");
    Ok(())
}

pub fn verify_multi_reduction(op: Op) -> Result {
    let (source, dest, reduced) = (op.operand(0).ty(), op.result(0).ty(), MultiReduction(op).reduction_dims());
    let kept = dims_of(source).zip(0..).filter(|(_, index)| !reduced.contains(index)).map(|(dim, _)| dim);
    let expected = vector_or_scalar(kept, source.element_or_self());
    ensure!(op, dest == expected, "destination type '{dest}' is incompatible with source type '{source}'");
    Ok(())
}

pub fn verify_scan(op: Op) -> Result {
    let (source, initial, kind) = (op.operand(0).ty(), op.operand(1).ty(), kind_of(op));
    let (scanned, rank) = (Scan(op).reduction_dim(), source.rank());
    ensure!(op, scanned < rank as i64, "reduction dimension {scanned} has to be less than {rank}");
    ensure!(op, initial.rank() == rank - 1, "initial value rank {} has to be equal to {}", initial.rank(), rank - 1);
    let others = source.dims().iter().zip(0..).filter(|&(_, index)| index != scanned).map(|(size, _)| size);
    ensure!(op, others.eq(initial.dims()), "incompatible input/initial value shapes");
    let element = source.element_or_self();
    ensure!(op, can_combine(kind, element), "unsupported reduction type '{element}' for kind '{kind}'");
    Ok(())
}

pub fn parse_outer_product(parser: &mut OpParser, state: &mut OpState) -> Result {
    let operands = parser.operands(Delimiter::None)?;
    parser.attr_dict(state)?;
    let lhs = parser.colon_type()?;
    parser.expect(Token::Comma)?;
    let rhs = parser.ty()?;
    if operands.len() < 2 {
        return Err(parser.error_at_name("expected at least 2 operands"));
    }
    if !lhs.is_vector() {
        return Err(parser.error_at_name("expected vector type for operand #1"));
    }
    let result = vector_of(dims_of(lhs).take(1).chain(dims_of(rhs).take(1)), lhs.element_or_self());
    state.result_types.push(result);
    operands.iter().zip([lhs, rhs, result]).try_for_each(|(&operand, ty)| parser.add_operands(state, &[operand], ty))
}

pub fn print_outer_product(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    printer.operands(op.operands());
    if Outerproduct(op).acc().is_some() {
        printer.attr_dict(op, &[]);
    }
    printer.text(" : ");
    printer.types(op.operands().types().take(2));
}

pub fn verify_outer_product(op: Op) -> Result {
    let (lhs, rhs, result) = (op.operand(0).ty(), op.operand(1).ty(), op.result(0).ty());
    ensure!(op, lhs.rank() == 1, "expected 1-d vector for operand #1");
    ensure!(op, !rhs.is_vector() || rhs.rank() == 1, "expected 1-d vector for operand #2");
    let rank = 1 + usize::from(rhs.is_vector());
    ensure!(op, result.rank() == rank, "expected {rank}-d vector result");
    for ((operand, &size), number) in [lhs, rhs].into_iter().zip(result.dims()).zip(1..) {
        let matches = Dim::of(operand, 0).size == size;
        ensure!(op, matches, "expected #{number} operand dim to match result dim #{number}");
    }
    let scales_alone = lhs.is_scalable() && rhs.is_vector() && !rhs.is_scalable();
    ensure!(op, !scales_alone, "expected either both or only #2 operand dim to be scalable");
    let accumulates_result = Outerproduct(op).acc().is_none_or(|acc| acc.ty() == result);
    ensure!(op, accumulates_result, "expected operand #3 of same type as result type");
    verify_has_kind(op)?;
    ensure!(op, can_combine(kind_of(op), result.element_or_self()), "unsupported outerproduct type");
    Ok(())
}
