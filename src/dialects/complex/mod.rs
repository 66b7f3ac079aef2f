//! The complex dialect.

pub mod canonicalize;
pub mod fold;

use crate::dialects::arith;
use crate::ir::{Attr, Loc, Op, OpState, Param, Result, Type, TypeKind};
use crate::spec::prelude::*;
use crate::spec::{field, ops};
use crate::syntax::{Parser, Printer, Token};

/// The type of either part of a complex number.
pub fn part_type(ty: Type) -> Option<Type> {
    if let TypeKind::Complex(part) = ty.kind() { Some(part) } else { None }
}

pub fn materialize(value: Attr, ty: Type, loc: Loc) -> Option<OpState> {
    match (value.as_array(), part_type(ty)) {
        (Some([real, imaginary]), Some(part)) if real.ty() == Some(part) && imaginary.ty() == Some(part) => {
            Some(OpState::new(ops::complex::CONSTANT, loc).attr(field::value, value).result(ty))
        }
        _ => arith::build::materialize(value, ty, loc),
    }
}

pub fn verify_constant(op: Op) -> Result {
    let [real, imaginary] = op.array(field::value) else {
        return Err(op.error("requires 'value' to be a complex constant, represented as array of two values"));
    };
    let number_type = |part: &Attr| part.ty().filter(|_| part.as_float().is_some() || part.as_big_int().is_some());
    let (Some(real), Some(imaginary)) = (number_type(real), number_type(imaginary)) else {
        return Err(op.error("requires attribute's elements to be float or integer attributes"));
    };
    match part_type(op.result(0).ty()) {
        Some(part) if part != real || part != imaginary => Err(op.error(format_args!(
            "requires attribute's element types ('{real}', '{imaginary}') to match the element type of the op's \
             return type ('{part}')"
        ))),
        _ => Ok(()),
    }
}

pub fn verify_bitcast(op: Op) -> Result {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    let bits = |ty: Type| part_type(ty).map_or(ty.width(), |part| Some(2 * part.width()?));
    let is_number = |ty: Type| ty.is_integer() || ty.is_float() || part_type(ty).is_some();
    let message = match () {
        () if from == to => return Ok(()),
        () if !is_number(from) => "operand must be int/float/complex",
        () if !is_number(to) => "result must be int/float/complex",
        () if part_type(from).is_some() == part_type(to).is_some() => {
            "requires that either input or output has a complex type"
        }
        () if bits(from) != bits(to) => "casting bitwidths do not match",
        () => return Ok(()),
    };
    Err(op.error(message))
}

/// `<:f32 1.0, 2.0>`.
pub fn parse_number(parser: &mut Parser) -> Result<Vec<Param>> {
    parser.expect(Token::Less)?;
    parser.expect(Token::Colon)?;
    let (span, ty) = (parser.span(), parser.ty()?);
    if !ty.is_float() {
        return Err(parser.error_at(span, "element type of the complex attribute must be float like type"));
    }
    let parts = [Token::Comma, Token::Greater].into_iter().map(|after| {
        let part = parser.attr_where(Some(ty), |part| part.as_float().is_some() && part.ty() == Some(ty))?;
        parser.expect(after).map(|()| Param::Attr(part))
    });
    parts.chain([Ok(Param::OwnType(Type::new(TypeKind::Complex(ty))))]).collect()
}

pub fn print_number(printer: &mut Printer, params: &[Param]) {
    let parts: Vec<_> = params.iter().filter_map(|param| param.attr()?.as_float()).collect();
    if let ([real, imaginary], Some(ty)) = (&parts[..], params.first().and_then(|param| param.attr()?.ty())) {
        printer.display(format_args!("<:{ty} {real}, {imaginary}>"));
    }
}
