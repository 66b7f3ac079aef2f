//! Folds binary operators and negation.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::{are_constants, float, opcodes};
use crate::ir::Type;
use crate::target::llvm_ir::writer::{Compound, Module, Value};

opcodes!(BinaryOp {
    Add "add" Sub "sub" Mul "mul" UDiv "udiv" SDiv "sdiv" URem "urem" SRem "srem" And "and" Or "or" Xor "xor"
    Shl "shl" LShr "lshr" AShr "ashr" FAdd "fadd" FSub "fsub" FMul "fmul" FDiv "fdiv" FRem "frem"
});

use BinaryOp::*;

impl BinaryOp {
    fn is_commutative(self) -> bool {
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    fn divides(self) -> bool {
        matches!(self, UDiv | SDiv | URem | SRem)
    }

    /// The right operand that leaves the left one as it is.
    fn identity(self, ty: Type) -> Option<Value> {
        match self {
            Add | Sub | Or | Xor | Shl | LShr | AShr | FSub => Some(Value::null(ty)),
            Mul | UDiv | SDiv => Some(Value::int(ty, 1)),
            And => Some(Value::int(ty, -1)),
            FAdd => float::negate(Value::null(ty)),
            FMul | FDiv => float::from_integer(&BigInt::one(), ty),
            URem | SRem | FRem => None,
        }
    }
}

impl Module {
    pub fn fold_binary(&mut self, op: BinaryOp, flags: &'static str, left: Value, right: Value) -> Option<Value> {
        are_constants(&[left, right])?;
        let ty = left.ty;
        if let Some(identity) = op.identity(ty.element_or_self()).map(|identity| self.splat(ty, identity)) {
            if op.is_commutative() && left == identity {
                return Some(right);
            }
            if right == identity {
                return Some(left);
            }
        }
        if left.is_poison() || right.is_poison() {
            return Some(Value::poison(ty));
        }
        if (left.is_undefined() || right.is_undefined()) && (!ty.is_vector() || ty.is_scalable()) {
            return self.fold_with_undef(op, left, right);
        }
        let folded = match ty.is_vector() {
            true if op.divides() && right.is_null() => Some(Value::poison(ty)),
            true => self.fold_lanes(ty, [left, right], |module, [left, right]| module.fold_binary(op, "", left, right)),
            false if ty.is_float() => float::binary(op, left, right),
            false => integers(op, left, right).or_else(|| self.fold_with_address(op, left, right)),
        };
        folded.or_else(|| {
            let (left, right) =
                if op.is_commutative() && left.as_int().is_some() { (right, left) } else { (left, right) };
            matches!(op, Add | Sub | Xor).then(|| self.compound(ty, Compound::Binary(op, flags, left, right)))
        })
    }

    fn fold_with_undef(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let (ty, scalar) = (left.ty, left.ty.element_or_self());
        let are_both = left.is_undefined() && right.is_undefined();
        let has_odd =
            [left, right].iter().any(|&it| self.splat_element(it).unwrap_or(it).as_int().is_some_and(|it| it.bit(0)));
        let element = match op {
            Xor if are_both => Value::null(scalar),
            Add | Sub | Xor => Value::undef(scalar),
            Mul if has_odd => Value::undef(scalar),
            Shl | LShr | AShr | UDiv | SDiv | URem | SRem if right.is_undefined() => Value::poison(scalar),
            UDiv | SDiv | URem | SRem if right.is_null() => Value::poison(scalar),
            _ if are_both => Value::undef(scalar),
            FSub if Some(self.splat_element(left).unwrap_or(left)) == FAdd.identity(scalar) => Value::undef(scalar),
            FAdd | FSub | FMul | FDiv | FRem => float::nan(scalar)?,
            Or => Value::int(scalar, -1),
            _ => Value::null(scalar),
        };
        Some(self.splat(ty, element))
    }

    /// At least one of the operands is computed from an address.
    fn fold_with_address(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let is_all_ones = |value: Value| value.as_int().is_some_and(|value| *value == BigInt::from(-1));
        match op {
            Mul | And => [left, right].into_iter().find(|value| value.is_null()),
            Or => [left, right].into_iter().find(|&value| is_all_ones(value)),
            UDiv | SDiv | URem | SRem if right.is_null() => Some(Value::poison(left.ty)),
            URem | SRem if right.as_int().is_some_and(One::is_one) => Some(Value::null(left.ty)),
            UDiv | SDiv | URem | SRem | Shl | LShr | AShr if left.is_null() => Some(left),
            Sub => self.fold_address_difference(left, right),
            _ => None,
        }
    }

    pub fn fold_negation(&mut self, operand: Value) -> Option<Value> {
        match operand.ty.is_vector() {
            _ if operand.is_undefined() => Some(operand),
            true => self.fold_lanes(operand.ty, [operand], |module, [lane]| module.fold_negation(lane)),
            false => float::negate(operand),
        }
    }
}

fn integers(op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let (ty, a, b) = (left.ty, left.as_int()?, right.as_int()?);
    let width = ty.width()?;
    let shift = right.as_unsigned()?.to_u32().filter(|&shift| shift < width);
    let overflows = *b == BigInt::from(-1) && -a == BigInt::one() << width.saturating_sub(1);
    let result = match (op, shift) {
        (Add, _) => a + b,
        (Sub, _) => a - b,
        (Mul, _) => a * b,
        (And, _) => a & b,
        (Or, _) => a | b,
        (Xor, _) => a ^ b,
        _ if op.divides() && b.is_zero() => return Some(Value::poison(ty)),
        (SRem, _) if width == 1 => BigInt::zero(),
        (SDiv | SRem, _) if overflows => return Some(Value::poison(ty)),
        (SDiv, _) => a / b,
        (SRem, _) => a % b,
        (UDiv, _) => left.as_unsigned()? / right.as_unsigned()?,
        (URem, _) => left.as_unsigned()? % right.as_unsigned()?,
        (Shl, Some(shift)) => a << shift,
        (AShr, Some(shift)) => a >> shift,
        (LShr, Some(shift)) => left.as_unsigned()? >> shift,
        _ => return Some(Value::poison(ty)),
    };
    Some(Value::int(ty, result))
}
