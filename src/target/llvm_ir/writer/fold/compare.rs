//! Folds comparisons and selects.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::{CastOp, are_constants, float};
use crate::ir::Type;
use crate::target::llvm_ir::writer::{Compound, GlobalKind, Module, Shape, Value, ValueKind};

/// Whether a predicate of `icmp` or `fcmp` holds for operands in this order; `None` is unordered.
fn holds(predicate: &str, order: Option<Ordering>) -> bool {
    let Some(order) = order else { return predicate.starts_with('u') };
    match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        _ => predicate == "ord",
    }
}

impl Module {
    pub fn fold_comparison(&mut self, predicate: &str, left: Value, right: Value) -> Option<Value> {
        are_constants(&[left, right])?;
        let ty = left.ty.with_element(Type::I1);
        let is_float = left.ty.element_or_self().is_float();
        let is_equality = matches!(predicate, "eq" | "ne");
        let answer = if matches!(predicate, "true" | "false") {
            predicate == "true"
        } else if left.is_poison() || right.is_poison() {
            return Some(Value::poison(ty));
        } else if left.is_undefined() || right.is_undefined() {
            if is_equality || !is_float && left == right {
                return Some(Value::undef(ty));
            }
            holds(predicate, (!is_float).then_some(Equal))
        } else if ty.is_vector() {
            return self
                .fold_lanes(ty, [left, right], |module, [left, right]| module.fold_comparison(predicate, left, right));
        } else if is_float {
            holds(predicate, float::compare(left, right)?)
        } else if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
            holds(
                predicate,
                Some(if predicate.starts_with('s') { a.cmp(b) } else { left.as_unsigned().cmp(&right.as_unsigned()) }),
            )
        } else {
            return self.compare_addresses(predicate, left, right);
        };
        Some(self.splat(ty, Value::bool(answer)))
    }

    fn compare_addresses(&mut self, predicate: &str, left: Value, right: Value) -> Option<Value> {
        if let (Some(left), Some(right)) = (self.other_side_of_cast(left, right), self.other_side_of_cast(right, left))
            && left.ty == right.ty
        {
            return self.fold_comparison(predicate, left, right);
        }
        let (is_equality, is_signed) = (matches!(predicate, "eq" | "ne"), predicate.starts_with('s'));
        let order = match (self.global_and_offset(left), self.global_and_offset(right)) {
            _ if left == right => Equal,
            _ if right.is_null() && matches!(predicate, "uge" | "ult") => Greater,
            _ if left.is_null() && matches!(predicate, "ule" | "ugt") => Less,
            (Some((a, a_offset)), Some((b, b_offset))) if a == b && !is_signed => a_offset.cmp(&b_offset),
            _ if right.is_null() && self.is_never_null(left) && !is_signed => Greater,
            _ if left.is_null() && self.is_never_null(right) && !is_signed => Less,
            _ if is_equality && self.has_own_address(left) && self.has_own_address(right) => Less,
            _ => return None,
        };
        Some(Value::bool(holds(predicate, Some(order))))
    }

    /// What to compare in place of `value` where it and `other` are casts between pointers and integers, or null.
    fn other_side_of_cast(&mut self, value: Value, other: Value) -> Option<Value> {
        let cast = self.compound_of(if value.is_null() { other } else { value })?;
        let (operand, ty) = match (&*cast, Shape::of(value.ty)) {
            (&Compound::Cast(CastOp::IntToPtr, integer), Shape::Pointer(space)) => {
                (integer, self.layout.pointer_sized(space))
            }
            (&Compound::Cast(CastOp::PtrToInt, address), _) if Some(value.ty) == self.address_integer(address.ty) => {
                (address, address.ty)
            }
            _ => return None,
        };
        if value.is_null() { Some(Value::null(ty)) } else { self.resize(operand, ty, false) }
    }

    fn is_never_null(&self, address: Value) -> bool {
        self.global_and_offset(address).is_some_and(|(global, _)| {
            let global = &self[global];
            global.linkage != "extern_weak" && global.kind != GlobalKind::Alias && global.address_space == 0
        })
    }

    /// Whether this is a global that no other can share its address with.
    fn has_own_address(&self, address: Value) -> bool {
        let ValueKind::Global(global) = address.kind else { return false };
        let global = &self[global];
        let is_replaceable = matches!(global.linkage, "weak" | "linkonce" | "common" | "extern_weak");
        let is_empty = global.kind == GlobalKind::Variable && self.allocated_size(global.ty) == 0;
        !is_replaceable && !is_empty && global.unnamed_addr != Some("unnamed_addr") && global.kind != GlobalKind::Alias
    }

    pub fn fold_select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        are_constants(&[condition, if_true, if_false])?;
        if let Some(known) = self.splat_element(condition).unwrap_or(condition).as_int() {
            return Some(if known.bit(0) { if_true } else { if_false });
        }
        if condition.is_poison() {
            return Some(Value::poison(if_true.ty));
        }
        if condition.is_undefined() {
            return Some(if if_true.is_undefined() { if_true } else { if_false });
        }
        if condition.ty.is_vector() {
            let operands = [condition, if_true, if_false];
            return self
                .fold_lanes(if_true.ty, operands, |module, [condition, a, b]| module.fold_select(condition, a, b));
        }
        let gives_way =
            |this: Value, other: Value| this.is_poison() || this.is_undefined() && other.as_scalar().is_some();
        [(if_true, if_false), (if_false, if_true)]
            .into_iter()
            .find(|&(this, other)| this == other || gives_way(this, other))
            .map(|pair| pair.1)
    }
}
