//! `!gpu.mma_matrix` and the verifiers of its ops.

use crate::dialects::common::strided::Strided;
use crate::ir::{Op, Param, Result, Settings, Type};
use crate::spec::ops::gpu::SubgroupMmaStoreMatrix;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::syntax::{Parser, Printer, Token};

pub fn parse_matrix(p: &mut Parser) -> Result<Vec<Param>> {
    p.expect(Token::Less)?;
    let shape = p.dimensions(false, true)?;
    let element = p.ty()?;
    p.expect(Token::Comma)?;
    let operand = p.string()?;
    p.expect(Token::Greater)?;
    Ok(vec![Param::from_ints(&shape), Param::Type(element), Param::Text(operand)])
}

pub fn print_matrix(p: &mut Printer, params: &[Param]) {
    let &[shape, Param::Type(element), Param::Text(operand)] = params else { return };
    p.text("<");
    for &size in shape.ints() {
        p.int(size);
        p.text("x");
    }
    p.ty(element);
    p.text(", ");
    p.string(operand);
    p.text(">");
}

fn is_byte(ty: Type) -> bool {
    ty.is_integer() && !ty.is_signless() && ty.width() == Some(8)
}

fn is_matrix_float(ty: Type) -> bool {
    [Type::F16, Type::F32, Type::F64].contains(&ty)
}

pub fn verify_matrix(params: &mut [Param], _: Settings) -> Result<(), String> {
    let &mut [shape, Param::Type(element), Param::Text(operand)] = params else { return Ok(()) };
    let is_word = element.is_integer() && element.width() == Some(32);
    let problem = if !matches!(operand.as_str(), "AOp" | "BOp" | "COp") {
        "operand expected to be one of AOp, BOp or COp"
    } else if shape.ints().len() != 2 {
        "MMAMatrixType must have exactly two dimensions"
    } else if !(is_byte(element) || is_word || is_matrix_float(element)) {
        "MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64"
    } else {
        return Ok(());
    };
    Err(problem.into())
}

pub fn element_type(matrix: Type) -> Option<Type> {
    matrix.param(field::elementType).ty()
}

/// "AOp", "BOp" or "COp".
pub fn role(matrix: Type) -> &'static str {
    matrix.param(field::operand).text().map_or("", |role| role.as_str())
}

pub fn is_factor(matrix: Type) -> bool {
    element_type(matrix).is_some_and(|element| is_byte(element) || is_matrix_float(element))
}

pub fn is_accumulator(matrix: Type) -> bool {
    element_type(matrix).is_some_and(|element| element == Type::I32 || is_matrix_float(element))
}

pub fn is_storable(matrix: Type) -> bool {
    is_factor(matrix) || is_accumulator(matrix)
}

fn verify_unit_stride(op: Op, memref: FieldName, side: &str) -> Result {
    if op.type_of(memref).has_unit_inner_stride() {
        return Ok(());
    }
    Err(op.plain_error(format!("expected {side} memref most minor dim must have unit stride")))
}

pub fn verify_load(op: Op) -> Result {
    verify_unit_stride(op, field::srcMemref, "source")
}

pub fn verify_store(op: Op) -> Result {
    verify_unit_stride(op, field::dstMemref, "destination")?;
    if role(SubgroupMmaStoreMatrix(op).src().ty()) != "COp" {
        return Err(op.plain_error("expected the operand matrix being stored to have 'COp' operand type"));
    }
    Ok(())
}

pub fn verify_compute(op: Op) -> Result {
    let matrices = [field::opA, field::opB, field::opC].map(|name| op.type_of(name));
    if matrices.map(role) != ["AOp", "BOp", "COp"] {
        return Err(op.plain_error("operands must be in the order AOp, BOp, COp"));
    }
    match matrices.map(|matrix| matrix.param(field::shape).ints()) {
        [&[m, k], &[depth, n], sum] if k == depth && sum == [m, n] => Ok(()),
        _ => Err(op.plain_error("operand shapes do not satisfy matmul constraints")),
    }
}
