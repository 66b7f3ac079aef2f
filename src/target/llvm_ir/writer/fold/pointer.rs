//! Folds address arithmetic into the canonical form: a base and an offset in bytes.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{CastOp, are_constants};
use crate::ir::Type;
use crate::target::llvm_ir::writer::{Compound, GlobalId, GlobalKind, Module, Piece, Shape, Value, ValueKind};

/// What a `getelementptr` promises, with the bits of the llvm dialect's flags.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GepFlags(pub u8);

const IN_BOUNDS: u8 = 1;
const NO_SIGNED_WRAP: u8 = 2;
const NO_UNSIGNED_WRAP: u8 = 4;

impl GepFlags {
    pub const NONE: GepFlags = GepFlags(0);
    /// Those of the address of a struct's field.
    pub const ALL: GepFlags = GepFlags(IN_BOUNDS | NO_SIGNED_WRAP | NO_UNSIGNED_WRAP);

    fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }
}

impl Piece for GepFlags {
    fn write(&self, module: &Module, out: &mut String) {
        let signed = if self.has(IN_BOUNDS) { Some(" inbounds") } else { self.has(NO_SIGNED_WRAP).then_some(" nusw") };
        (signed, self.has(NO_UNSIGNED_WRAP).then_some(" nuw")).write(module, out);
    }
}

impl Module {
    pub fn fold_gep(
        &mut self,
        ty: Type,
        flags: GepFlags,
        element: Type,
        base: Value,
        indices: &[Value],
    ) -> Option<Value> {
        are_constants(&[base]).and_then(|()| are_constants(indices)).filter(|()| !self.is_scalable(element))?;
        if base.is_undefined() {
            return Some(Value { ty, ..base });
        }
        if indices.iter().all(|index| index.is_null() || index.is_undefined()) {
            return Some(if ty == base.ty { base } else { self.splat(ty, base) });
        }
        let Shape::Pointer(space) = Shape::of(base.ty.element_or_self()) else { return None };
        let index_type = self.layout.index_type(space);
        let (indices, offset) = self.widen_and_sum(element, indices, index_type)?;
        Some(match offset.filter(|_| !ty.is_vector()) {
            Some(offset) => self.offset_address(flags, base, Value::int(index_type, offset), space)?,
            None => self.compound(ty, Compound::Gep { flags, element, base, indices }),
        })
    }

    /// The indices in the pointer's index type, and the offset that they come to if all are plain integers.
    fn widen_and_sum(
        &mut self,
        element: Type,
        indices: &[Value],
        index_type: Type,
    ) -> Option<(Vec<Value>, Option<BigInt>)> {
        let (mut widened, mut offset, mut ty) = (Vec::new(), Some(BigInt::default()), element);
        for (position, &index) in indices.iter().enumerate() {
            let step = if position > 0 && matches!(Shape::of(ty), Shape::Struct { .. }) {
                let field = self.splat_element(index).unwrap_or(index).as_int()?.to_usize()?;
                let step = self.field_offset(ty, field);
                ty = self.member_type(ty, field as u64)?;
                widened.push(index);
                Some(step.into())
            } else {
                ty = if position > 0 { Shape::of(ty).sequence()?.1 } else { ty };
                let index = self.resize(index, index.ty.with_element(index_type), true).unwrap_or(index);
                widened.push(index);
                index.as_int().map(|index| index * self.allocated_size(ty))
            };
            offset = offset.zip(step).map(|(offset, step): (BigInt, BigInt)| offset + step);
        }
        Some((widened, offset))
    }

    fn offset_address(&mut self, mut flags: GepFlags, base: Value, offset: Value, space: u32) -> Option<Value> {
        let inner = self.compound_of(base);
        if let Some(Compound::Gep { flags: inner_flags, element, base, indices }) = inner.as_deref()
            && let (true, [first]) = (*element == Type::I8, &indices[..])
            && let Some(first) = first.as_int()
        {
            let sum = Value::int(offset.ty, first + offset.as_int()?);
            return self.offset_address(GepFlags(flags.0 & inner_flags.0), *base, sum, space);
        }
        let start = match inner.as_deref() {
            Some(Compound::Cast(CastOp::IntToPtr, address)) => address.as_unsigned(),
            _ => base.is_null().then(BigInt::default),
        };
        if let Some(start) = start.filter(|_| !self.layout.non_integral_spaces.contains(&space)) {
            let address = Value::int(self.layout.pointer_sized(space), start + offset.as_int()?);
            return self.fold_cast(CastOp::IntToPtr, address, base.ty);
        }
        if offset.is_null() {
            return Some(base);
        }
        if !offset.as_int()?.is_negative() {
            if offset.as_int()?.to_u64().is_some_and(|offset| offset <= self.dereferenceable_size(base)) {
                flags.0 |= IN_BOUNDS | NO_SIGNED_WRAP;
            }
            if flags.has(NO_SIGNED_WRAP) {
                flags.0 |= NO_UNSIGNED_WRAP;
            }
        }
        Some(self.compound(base.ty, Compound::Gep { flags, element: Type::I8, base, indices: vec![offset] }))
    }

    fn dereferenceable_size(&self, address: Value) -> u64 {
        let ValueKind::Global(global) = address.kind else { return 0 };
        let global = &self[global];
        if global.kind == GlobalKind::Variable && global.linkage != "extern_weak" {
            self.stored_size(global.ty)
        } else {
            0
        }
    }

    /// For a global, or an address within one.
    pub(super) fn global_and_offset(&self, address: Value) -> Option<(GlobalId, BigInt)> {
        match (address.kind, self.compound_of(address).as_deref()) {
            (ValueKind::Global(global), _) => Some((global, BigInt::default())),
            (_, Some(Compound::Gep { flags, element, base, indices }))
                if *element == Type::I8 && flags.has(IN_BOUNDS) =>
            {
                Some((self.global_and_offset(*base)?.0, indices.first()?.as_int()?.clone()))
            }
            _ => None,
        }
    }

    pub(super) fn fold_address_difference(&self, left: Value, right: Value) -> Option<Value> {
        let place = |integer| match *self.compound_of(integer)? {
            Compound::Cast(CastOp::PtrToInt, address) => self.global_and_offset(address),
            _ => None,
        };
        let ((left_global, left_offset), (right_global, right_offset)) = (place(left)?, place(right)?);
        (left_global == right_global).then(|| Value::int(left.ty, left_offset - right_offset))
    }
}
