//! `gpu.warp_execute_on_lane_0`.

use crate::ir::{Attr, Op, OpState, Result, Type};
use crate::spec::field;
use crate::spec::ops::gpu::WarpExecuteOnLane0;
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, OpParser, OpPrinter, RegionStyle, Token};

pub fn parse(p: &mut OpParser, state: &mut OpState) -> Result {
    p.expect(Token::LParen)?;
    let lane = p.argument(false, false)?.name;
    p.expect(Token::RParen)?;
    p.expect(Token::LSquare)?;
    state.set_attr(field::warp_size, Attr::i64(p.integer()?));
    p.expect(Token::RSquare)?;
    p.add_operands(state, lane.as_slice(), Type::INDEX)?;
    if p.eat_keyword("args") {
        p.expect(Token::LParen)?;
        let (span, operands, types) = (p.span(), p.operands(Delimiter::None)?, p.colon_types()?);
        p.expect(Token::RParen)?;
        p.add_typed_operands(state, &operands, &types, span)?;
    }
    state.result_types.extend(p.optional_arrow_types()?);
    let body = p.region(&[])?;
    p.complete_region(body, state);
    state.regions.push(body);
    p.attr_dict(state)
}

pub fn print(p: &mut OpPrinter, op: Op) {
    p.bracketed("(", op.group(field::laneid), ")", OpPrinter::operand);
    p.bracketed("[", op.int(field::warp_size), "]", |p, size| p.int(size));
    p.bracketed(" args(", WarpExecuteOnLane0(op).args(), " : ", OpPrinter::operand);
    p.bracketed("", WarpExecuteOnLane0(op).args().types(), ")", |p, ty| p.ty(ty));
    p.bracketed(" -> (", op.results().types(), ")", |p, ty| p.ty(ty));
    p.text(" ");
    p.region(op.region(0), RegionStyle::FULL.with_terminator(!op.results().is_empty()));
    p.attr_dict(op, &[field::warp_size]);
}

pub fn verify(op: Op) -> Result {
    let (arguments, operands) = (op.region(0).arguments(), WarpExecuteOnLane0(op).args());
    if arguments.len() != operands.len() {
        return Err(op.error("expected same number op arguments and block arguments."));
    }
    let Some(yielded) = op.body().and_then(|body| body.last_op()).map(Op::operands) else { return Ok(()) };
    if yielded.len() != op.results().len() {
        return Err(op.error("expected same number of yield operands and return values."));
    }
    let mut pairs = arguments.types().zip(operands.types()).chain(yielded.types().zip(op.results().types()));
    pairs.try_for_each(|(whole, share)| if whole == share { Ok(()) } else { verify_share(op, whole, share) })
}

/// Each lane holds a `share` of the vector that the body sees `whole`.
fn verify_share(op: Op, whole: Type, share: Type) -> Result {
    if !whole.is_vector() || !share.is_vector() {
        return Err(op.error("expected vector type for distributed operands."));
    }
    if whole.rank() != share.rank() || whole.element() != share.element() {
        return Err(op.error("expected distributed vectors to have same rank and element type."));
    }
    let mut lanes = 1i64;
    for (axis, (&size, &part)) in whole.dims().iter().zip(share.dims()).enumerate() {
        if size.checked_rem(part) != Some(0) {
            return Err(op.error(format_args!(
                "expected expanded vector dimension #{axis} ({size}) to be a multipler of the distributed vector dimension ({part})"
            )));
        }
        lanes = lanes.saturating_mul(size / part);
    }
    match op.int(field::warp_size).filter(|&size| size != lanes) {
        Some(size) => Err(op.error(format_args!(
            "incompatible distribution dimensions from '{whole}' to '{share}' with warp size = {size}"
        ))),
        None => Ok(()),
    }
}
