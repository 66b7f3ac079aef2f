//! Folds the instructions that take structs, arrays and vectors apart and put them together.

use super::are_constants;
use crate::ir::Type;
use crate::target::llvm_ir::writer::{Compound, Module, Value};

impl Module {
    pub fn fold_insert_value(&mut self, aggregate: Value, member: Value, path: &[i64]) -> Option<Value> {
        are_constants(&[aggregate, member])?;
        let Some((&index, rest)) = path.split_first() else { return Some(member) };
        let mut elements = self.elements(aggregate)?;
        let slot = elements.get_mut(index as usize)?;
        *slot = self.fold_insert_value(*slot, member, rest)?;
        Some(self.aggregate(aggregate.ty, elements))
    }

    pub fn fold_extract_element(&mut self, vector: Value, index: Value) -> Option<Value> {
        are_constants(&[vector, index])?;
        let ty = vector.ty.element_or_self();
        if vector.is_undefined() || index.is_undefined() {
            return Some(if index.is_undefined() { Value::poison(ty) } else { Value { ty, ..vector } });
        }
        match (lane(vector, index)?, self.compound_of(vector).as_deref()) {
            (_, Some(&Compound::InsertElement { element, index: inserted, .. }))
                if inserted.as_int() == index.as_int() =>
            {
                Some(element)
            }
            (Some(lane), _) => self.element(vector, lane),
            (None, _) => (!vector.ty.is_scalable()).then(|| Value::poison(ty)),
        }
    }

    pub fn fold_insert_element(&mut self, vector: Value, element: Value, index: Value) -> Option<Value> {
        are_constants(&[vector, element, index])?;
        if index.is_undefined() {
            Some(Value::poison(vector.ty))
        } else if vector.is_null() && element.is_null() {
            Some(vector)
        } else if vector.ty.is_scalable() {
            Some(self.compound(vector.ty, Compound::InsertElement { vector, element, index }))
        } else {
            let Some(lane) = lane(vector, index)? else { return Some(Value::poison(vector.ty)) };
            self.fold_insert_value(vector, element, &[lane as i64])
        }
    }

    pub fn fold_shuffle(&mut self, ty: Type, first: Value, second: Value, mask: &[i64]) -> Option<Value> {
        are_constants(&[first, second])?;
        if mask.iter().all(|&index| index < 0) {
            return Some(Value::poison(ty));
        }
        if ty.is_scalable() {
            let element = self.fold_extract_element(first, Value::i32(0))?;
            return Some(self.splat(ty, element));
        }
        let length = first.ty.element_count()?;
        let pick = |&index: &i64| match index {
            ..0 => Some(Value::undef(ty.element_or_self())),
            _ if index < length => self.element(first, index as u64),
            _ => self.element(second, (index - length) as u64),
        };
        let elements = mask.iter().map(pick).collect::<Option<_>>()?;
        Some(self.aggregate(ty, elements))
    }
}

/// The lane that a constant index picks; the inner `None` is out of range.
fn lane(vector: Value, index: Value) -> Option<Option<u64>> {
    let length = vector.ty.element_count()? as u64;
    Some(index.as_scalar()?.as_u64().filter(|&lane| lane < length))
}
