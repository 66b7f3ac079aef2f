//! `A[...] B[...] C[...] {attributes} : (a, b, c) -> result`, with further lists for sparsity and scales.

use super::{FRAGMENTS, MULTIPLICAND_TYPES, implied_element, is_scaled, is_sparse};
use crate::ir::{Attr, Op, OpKind, OpState, Result, Type};
use crate::spec::cases::{Case, MMATypes};
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;
use crate::spec::{attrs, field};
use crate::syntax::{Delimiter, Lists, OpParser, OpPrinter, Token};

const SCALE: &[Type] = &[Type::I32, Type::I16, Type::I16];

/// The lists that follow `C`: the keyword of each, and the types of its operands.
fn extra_lists(kind: OpKind) -> &'static [(&'static str, &'static [Type])] {
    const ALL: &[(&str, &[Type])] =
        &[("sparseMetadata", &[Type::I32]), ("selector", &[Type::I32]), ("scaleA", SCALE), ("scaleB", SCALE)];
    &ALL[if is_sparse(kind) { 0 } else { 2 }..if is_scaled(kind) { 4 } else { 2 }]
}

pub fn parse(p: &mut OpParser, state: &mut OpState) -> Result {
    let (kind, name) = (state.kind, p.name_span());
    let mut lists = Vec::new();
    for keyword in ["A", "B", "C"].into_iter().chain(extra_lists(kind).iter().map(|list| list.0)) {
        p.expect_keyword(keyword)?;
        lists.push(p.operands(Delimiter::OptionalSquare)?);
    }
    p.attr_dict(state)?;
    p.expect(Token::Colon)?;
    p.expect(Token::LParen)?;
    let types = p.list_of(Delimiter::None, |p| p.ty())?;
    if is_scaled(kind) && types.len() != 3 {
        return Err(p.error("expected exactly 3 types"));
    }
    p.expect(Token::RParen)?;
    if types.len() != 3 {
        return Err(
            p.error_at_name(format!("expected one type for each operand segment but got {} types", types.len()))
        );
    }
    if is_scaled(kind) {
        state.result_types.extend(p.arrow_types()?);
    }
    for (registers, &ty) in lists.iter().zip(&types) {
        p.add_operands(state, registers, ty)?;
    }
    if !is_scaled(kind) {
        p.expect(Token::Arrow)?;
        state.result_types.push(p.ty()?);
    }
    for (operands, &(_, types)) in lists[3..].iter().zip(extra_lists(kind)) {
        // A list that should hold one operand may hold more or fewer, which the verifier then finds.
        let repeated = vec![types[0]; operands.len()];
        p.add_typed_operands(state, operands, if types.len() == 1 { &repeated } else { types }, name)?;
    }
    state.group_sizes.truncate(3);
    state.group_sizes.resize(state.def().operands.len(), 1);

    for (attribute, &ty) in MULTIPLICAND_TYPES.into_iter().zip(&types) {
        // As in MLIR, mma.sync reads the multiplicands' types as if they were accumulators.
        match (state.get_attr(attribute), implied_element(ty, kind == nvvm::MMA_SYNC).and_then(MMATypes::from_name)) {
            (None, Some(element)) => state.set_attr(attribute, Attr::of_case(attrs::nvvm::MMA_TYPE, element)),
            (None, None) if !is_scaled(kind) => {
                return Err(p.error_at_name(format!(
                    "attribute {attribute} is not provided explicitly and cannot be inferred"
                )));
            }
            _ => {}
        }
    }
    if kind == nvvm::MMA_SP_BLOCK_SCALE && state.get_attr(field::orderedMetadata).is_none() {
        state.set_attr(field::orderedMetadata, Attr::UNIT);
    }
    Ok(())
}

pub fn print(p: &mut OpPrinter, op: Op) {
    let (plain, fragments) = (op.is(nvvm::MMA_SYNC), FRAGMENTS.map(|name| op.group(name)));
    let mut rest = op.operands().slice(op.group_range(field::operandC).end..);
    let extras = extra_lists(op.kind()).iter().map(|&(keyword, types)| {
        let list = rest.slice(..types.len());
        rest = rest.slice(types.len()..);
        (keyword, list)
    });
    for (keyword, list) in ["A", "B", "C"].into_iter().zip(fragments).chain(extras) {
        [" ", keyword, "["].into_iter().for_each(|text| p.text(text));
        p.operands(list);
        p.text(if plain { "] " } else { "]" });
    }
    let types = fragments.map(|registers| registers.first().map_or(Type::NONE, |first| first.ty()));
    // For mma.sync, MLIR lets the type of A decide about both.
    let implied = |index: usize| implied_element(types[if plain { 0 } else { index }], false).is_some();
    let [a, b] =
        [0, 1].map(|index| if implied(index) { MULTIPLICAND_TYPES[index] } else { field::operandSegmentSizes });
    p.attr_dict(op, &[field::operandSegmentSizes, a, b]);
    p.text(" : ");
    p.functional_type(types, op.results().types());
}
