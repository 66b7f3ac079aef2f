//! The syntax and rules of the ops that make masks, and of `vector.mask`, which applies one to an op.

use super::contract::Loops;
use super::shape::dims_of;
use super::{ensure, transfer};
use crate::ir::{Op, OpState, Place, Result, Type};
use crate::spec::field;
use crate::spec::ops::vector::{
    CONTRACT, ConstantMask, GATHER, MASK, MULTI_REDUCTION, Mask, OUTERPRODUCT, REDUCTION, TRANSFER_READ,
    TRANSFER_WRITE, YIELD,
};
use crate::spec::prelude::*;
use crate::syntax::{OpParser, OpPrinter, Token};

pub fn verify_constant_mask(op: Op) -> Result {
    let (mask, sizes) = (op.result(0).ty(), ConstantMask(op).mask_dim_sizes());
    if mask.rank() == 0 {
        return match sizes {
            [0 | 1] => Ok(()),
            [_] => Err(op.plain_error("mask dim size must be either 0 or 1 for 0-D vectors")),
            _ => Err(op.plain_error("array attr must have length 1 for 0-D vectors")),
        };
    }
    ensure!(op, sizes.len() == mask.rank(), "must specify array attr of size equal vector result rank");
    for (&size, dim) in sizes.iter().zip(dims_of(mask)) {
        ensure!(op, (0..=dim.size).contains(&size), "array attr of size out of bounds of vector result dimension size");
        let is_partial = size != 0 && size != dim.size;
        ensure!(op, !(dim.scalable && is_partial), "only supports 'none set' or 'all set' scalable dimensions");
    }
    ensure!(
        op,
        !sizes.contains(&0) || sizes.iter().all(|&size| size == 0),
        "expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim"
    );
    Ok(())
}

pub fn verify_create_mask(op: Op) -> Result {
    let sizes = op.operands().len();
    match op.result(0).ty().rank() {
        0 => ensure!(op, sizes == 1, "must specify exactly one operand for 0-D create_mask"),
        rank => ensure!(op, sizes == rank, "must specify an operand for each result vector dimension"),
    }
    Ok(())
}

/// The op that a `vector.mask` applies to, unless it holds only its terminator.
pub fn masked_op(mask: Op) -> Option<Op> {
    mask.children().next().filter(|first| first.next().is_some())
}

/// The `vector.mask` around an op.
pub fn masking_op(op: Op) -> Option<Op> {
    op.parent().filter(|parent| parent.is(MASK))
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mask = parser.operand()?;
    let passthru = parser.eat(Token::Comma).then(|| parser.operand()).transpose()?;
    let region = parser.region(&[])?;
    let entry = parser.ir.region(region).entry();
    let lone_op = entry.and_then(|entry| entry.first_op()).filter(|op| op.next().is_none() && !op.is(YIELD));
    match lone_op.map(|op| (op.id, op.results().id_list())) {
        Some((op, results)) => {
            let terminator = parser.ir.create(OpState::new(YIELD, state.loc).group(&results));
            parser.ir.insert(terminator, Place::After(op));
        }
        None => parser.complete_region(region, state),
    }
    state.regions.push(region);
    parser.attr_dict(state)?;
    let mask_type = parser.colon_type()?;
    state.result_types.extend(parser.optional_arrow_types()?);
    parser.add_operands(state, &[mask], mask_type)?;
    match (passthru, state.result_types.first()) {
        (None, _) => Ok(()),
        (Some(passthru), Some(&ty)) => parser.add_operands(state, &[passthru], ty),
        (Some(_), None) => Err(parser.error_at_name("expects a result if passthru operand is provided")),
    }
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    printer.text(" ");
    printer.operands(op.operands());
    printer.text(" { ");
    if let Some(first) = op.children().next() {
        printer.embedded_op(first);
    }
    printer.text(" }");
    printer.attr_dict(op, &[]);
    printer.text(" : ");
    printer.ty(op.operand(0).ty());
    if !op.results().is_empty() {
        printer.text(" -> ");
        printer.types(op.results().types());
    }
}

fn is_maskable(op: Op) -> bool {
    [CONTRACT, GATHER, MULTI_REDUCTION, OUTERPRODUCT, REDUCTION, TRANSFER_READ, TRANSFER_WRITE].contains(&op.kind())
}

/// The op has not been verified yet; where it is too broken to have an answer, its own verifier will say so.
fn expected_mask_type(op: Op) -> Option<Type> {
    let like = |ty: Type| ty.is_vector().then(|| ty.with_element(Type::I1));
    match op.kind() {
        CONTRACT => Loops::of(op)?.mask_type(op),
        TRANSFER_READ => transfer::mask_type(op.results().first()?.ty(), transfer::permutation_map(op)?),
        TRANSFER_WRITE => transfer::mask_type(op.operands().first()?.ty(), transfer::permutation_map(op)?),
        GATHER => like(op.optional(field::indices)?.ty()),
        OUTERPRODUCT => like(op.results().first()?.ty()),
        _ => like(op.operands().first()?.ty()),
    }
}

pub fn verify(op: Op) -> Result {
    ensure!(op, op.children().nth(2).is_none(), "expects only one operation to mask");
    let terminator = op.children().last().filter(|last| last.is(YIELD));
    let yielded = terminator.ok_or_else(|| op.error("expects a terminator within the mask region"))?.operands();
    ensure!(op, yielded.len() == op.results().len(), "expects number of results to match mask region yielded values");
    let Some(masked) = masked_op(op) else { return Ok(()) };
    ensure!(op, is_maskable(masked), "expects a MaskableOpInterface within the mask region");

    let results = masked.results();
    let same_count = results.len() == yielded.len();
    ensure!(op, same_count, "expects number of results to match maskable operation number of results");
    ensure!(
        op,
        results.ids() == yielded.ids(),
        "expects all the results from the MaskableOpInterface to match all the values returned by the terminator"
    );
    ensure!(
        op,
        results.types().eq(op.results().types()),
        "expects result type to match maskable operation result type"
    );
    ensure!(op, results.types().filter(|ty| ty.is_vector()).count() <= 1, "multiple vector results not supported");
    if let Some(expected) = expected_mask_type(masked) {
        ensure!(op, op.operand(0).ty() == expected, "expects a '{expected}' mask for the maskable operation");
    }
    if let Some(passthru) = Mask(op).passthru() {
        ensure!(op, masked.is(TRANSFER_READ), "doesn't expect a passthru argument for this maskable operation");
        ensure!(op, results.len() == 1, "expects result when passthru argument is provided");
        ensure!(op, passthru.ty() == results.at(0).ty(), "expects passthru type to match result type");
    }
    Ok(())
}
