//! Matrices as `!gpu.mma_matrix`, whose layout is the target's secret.

use rustc_hash::FxHashMap;

use super::chains::{Matrices, Outcome, Role};
use super::prepare::is_oriented;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::strided::Strided;
use crate::dialects::gpu::mma;
use crate::dialects::vector::reduce::kind_of;
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{AffineExpr, Attr, Name, Op, OpId, OpKind, Param, Signedness, Type, TypeKind, Value, ValueId};
use crate::rewrite::{ConstantOp, Rewriter};
use crate::spec::cases::{CombiningKind, MMAElementwiseOp};
use crate::spec::ops::arith::*;
use crate::spec::ops::gpu::{self, SubgroupMmaElementwise, SubgroupMmaLoadMatrix, SubgroupMmaStoreMatrix};
use crate::spec::ops::vector::{BROADCAST, CONTRACT, TRANSFER_READ, TRANSFER_WRITE};
use crate::spec::prelude::*;
use crate::spec::{Trait, field, types};

const ELEMENTWISE: [(OpKind, MMAElementwiseOp); 13] = [
    (ADDF, MMAElementwiseOp::Addf),
    (MULF, MMAElementwiseOp::Mulf),
    (SUBF, MMAElementwiseOp::Subf),
    (MAXIMUMF, MMAElementwiseOp::Maxf),
    (MINIMUMF, MMAElementwiseOp::Minf),
    (DIVF, MMAElementwiseOp::Divf),
    (ADDI, MMAElementwiseOp::Addi),
    (MULI, MMAElementwiseOp::Muli),
    (SUBI, MMAElementwiseOp::Subi),
    (DIVSI, MMAElementwiseOp::Divs),
    (DIVUI, MMAElementwiseOp::Divu),
    (NEGF, MMAElementwiseOp::Negatef),
    (EXTF, MMAElementwiseOp::Extf),
];

fn elementwise(op: Op) -> Option<MMAElementwiseOp> {
    ELEMENTWISE.iter().find(|&&(kind, _)| op.is(kind)).map(|&(_, case)| case)
}

fn only_user(value: Value) -> Option<Op> {
    value.users().next().filter(|_| value.has_one_use())
}

/// The op that tells whether the integers of a read have a sign.
fn extension(read: Value) -> Option<Op> {
    only_user(read).filter(|user| matches!(user.kind(), EXTSI | EXTUI))
}

/// The distance between a transfer's rows, and whether they are the matrix's columns.
fn layout(transfer: Transfer) -> Option<(i64, bool)> {
    let (base, rank) = (transfer.base.ty(), transfer.map.dims);
    let is_plain = transfer.mask.is_none() && transfer.is_in_bounds() && transfer.vector.ty().rank() == 2;
    let (strides, _) = (is_plain && base.is_memref()).then(|| base.strides_and_offset())??;
    let row_stride = match strides[..] {
        [1] => 0,
        [.., stride, 1] if stride >= 0 => stride,
        _ => return None,
    };
    let &[first, second] = transfer.map.results else { return None };
    let (inner, outer) = (AffineExpr::dim(rank - 1), rank.checked_sub(2).map(AffineExpr::dim));
    let (rows, is_transposed) =
        if first == inner { (second, true) } else { (second == inner).then_some((first, false))? };
    let stride = if rows.as_constant().is_some() { 0 } else { (Some(rows) == outer).then_some(row_stride)? };
    Some((stride, is_transposed))
}

fn matrix_type(vector: Type, element: Type, role: &str) -> Option<Type> {
    let params = [Param::from_ints(vector.dims()), Param::Type(element), Param::Text(Name::new(role))];
    let is_plain = vector.rank() == 2 && !vector.is_scalable();
    is_plain.then(|| Type::dialect(types::gpu::MMA_MATRIX, &params)).filter(|&ty| mma::is_storable(ty))
}

#[derive(Default)]
pub struct Wmma {
    roles: FxHashMap<ValueId, Role>,
}

impl Wmma {
    /// The role in which a value ends up, after the elementwise ops that are its only users.
    fn role(&mut self, mut value: Value) -> &'static str {
        let mut path = Vec::new();
        let role = loop {
            if let Some(&known) = self.roles.get(&value.id) {
                break known;
            }
            path.push(value.id);
            // Entered at once, so that ops which use each other end the search.
            self.roles.insert(value.id, Role::Sum);
            match only_user(value).filter(|user| user.has(Trait::Elementwise)).and_then(|user| user.results().first()) {
                Some(next) => value = next,
                None => break value.users().find_map(|user| Role::as_factor(value, user)).unwrap_or(Role::Sum),
            }
        };
        self.roles.extend(path.into_iter().map(|value| (value, role)));
        ["AOp", "BOp", "COp"][role as usize]
    }

    fn plan_read(&mut self, read: Value) -> Option<Outcome> {
        let (role, element) = (self.role(read), read.ty().element_or_self());
        let Some(extension) = extension(read) else {
            return Some(Outcome::Gives(read.id, matrix_type(read.ty(), element, role)?));
        };
        let sign = if extension.is(EXTSI) { Signedness::Signed } else { Signedness::Unsigned };
        let element = Type::new(TypeKind::Integer(element.width()?, sign));
        Some(Outcome::Gives(extension.result(0).id, matrix_type(read.ty(), element, role)?))
    }
}

impl Matrices for Wmma {
    const CONVERTS_PARTS: bool = true;

    fn starts_chain(&self, op: Op) -> bool {
        op.is(CONTRACT) || elementwise(op).is_some()
    }

    fn admits(&self, op: Op) -> bool {
        match op.kind() {
            TRANSFER_READ => {
                let needs_sign = op.result(0).ty().element_or_self().width() == Some(8);
                layout(Transfer::of(op)).is_some() && (!needs_sign || extension(op.result(0)).is_some())
            }
            TRANSFER_WRITE => layout(Transfer::of(op)).is_some() && Transfer::of(op).map.is_minor_identity(),
            CONTRACT => is_oriented(op, false) && kind_of(op) == CombiningKind::Add,
            CONSTANT => op.constant().and_then(Attr::scalar_or_splat).is_some(),
            BROADCAST => !op.operand(0).ty().is_vector(),
            EXTSI | EXTUI => op.operand(0).defined_by(TRANSFER_READ).is_some() && op.users().all(|it| it.is(CONTRACT)),
            _ => elementwise(op).is_some(),
        }
    }

    fn plan(&mut self, op: Op, operands: &[Type]) -> Option<Outcome> {
        if op.is(TRANSFER_WRITE) {
            return (mma::role(operands[0]) == "COp").then_some(Outcome::Writes);
        }
        let (result, element) = (op.result(0), op.result(0).ty().element_or_self());
        let ty = match (op.kind(), operands) {
            (TRANSFER_READ, _) => return self.plan_read(result),
            (CONSTANT | BROADCAST, _) if element != Type::F64 => matrix_type(result.ty(), element, self.role(result))?,
            (CONTRACT, &[lhs, rhs, sum]) => {
                let has_roles = [lhs, rhs, sum].map(mma::role) == ["AOp", "BOp", "COp"];
                (has_roles && mma::is_factor(lhs) && mma::is_factor(rhs) && mma::is_accumulator(sum)).then_some(sum)?
            }
            (_, &[first, ..]) if elementwise(op).is_some() && operands.iter().all(|&other| other == first) => {
                matrix_type(result.ty(), element, mma::role(first))?
            }
            _ => return None,
        };
        Some(Outcome::Gives(result.id, ty))
    }

    fn emit(&self, rewriter: &mut Rewriter, id: OpId, operands: &[ValueId], ty: Option<Type>) -> Option<ValueId> {
        let (op, loc) = (rewriter.op(id), rewriter.loc);
        let state = match op.kind() {
            TRANSFER_READ | TRANSFER_WRITE => {
                let transfer = Transfer::of(op);
                let ((stride, is_transposed), base, indices) =
                    (layout(transfer)?, transfer.base.id, transfer.indices.ids());
                match operands.first() {
                    Some(&matrix) => SubgroupMmaStoreMatrix::build(loc, matrix, base, indices, stride),
                    None => {
                        SubgroupMmaLoadMatrix::build(loc, base, indices, stride).flag(field::transpose, is_transposed)
                    }
                }
            }
            CONTRACT => rewriter.build(gpu::SUBGROUP_MMA_COMPUTE).operands(operands),
            BROADCAST => rewriter.build(gpu::SUBGROUP_MMA_CONSTANT_MATRIX).operand(op.operand(0).id),
            CONSTANT => {
                let value = rewriter.arith_constant(op.constant()?.scalar_or_splat()?);
                rewriter.build(gpu::SUBGROUP_MMA_CONSTANT_MATRIX).operand(value)
            }
            _ => SubgroupMmaElementwise::build(loc, operands, elementwise(op)?),
        };
        let new = rewriter.create(state.results(ty));
        rewriter.op(new).results().first().map(|result| result.id)
    }
}
