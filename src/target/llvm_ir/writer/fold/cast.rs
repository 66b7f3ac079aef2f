//! Folds casts.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{are_constants, float, opcodes};
use crate::ir::Type;
use crate::target::llvm_ir::writer::{Compound, Module, Shape, Value};

opcodes!(CastOp {
    Trunc "trunc" ZExt "zext" SExt "sext" FpTrunc "fptrunc" FpExt "fpext" FpToUi "fptoui" FpToSi "fptosi"
    UiToFp "uitofp" SiToFp "sitofp" PtrToInt "ptrtoint" IntToPtr "inttoptr" Bitcast "bitcast"
    AddrSpaceCast "addrspacecast"
});

use CastOp::*;

impl Module {
    pub fn fold_cast(&mut self, op: CastOp, operand: Value, to: Type) -> Option<Value> {
        if operand.ty == to {
            return Some(operand);
        }
        are_constants(&[operand])?;
        if operand.is_undefined() {
            let has_known_bits = !operand.is_poison() && matches!(op, ZExt | SExt | UiToFp | SiToFp);
            return Some(if has_known_bits { Value::null(to) } else { Value { ty: to, ..operand } });
        }
        if operand.is_null() && op != AddrSpaceCast {
            return Some(Value::null(to));
        }
        let folded = if self.is_expression(operand) {
            self.fold_cast_of_expression(op, operand, to)
        } else if to.is_vector() && operand.ty.dims() == to.dims() {
            self.fold_lanes(to, [operand], |module, [lane]| module.fold_cast(op, lane, to.element_or_self()))
        } else {
            match op {
                Trunc | SExt => operand.as_int().map(|value| Value::int(to, value.clone())),
                ZExt => operand.as_unsigned().map(|value| Value::int(to, value)),
                FpTrunc | FpExt => float::convert(operand, to),
                FpToUi | FpToSi => float::to_integer(operand, to, op == FpToSi),
                UiToFp => float::from_integer(&operand.as_unsigned()?, to),
                SiToFp => float::from_integer(operand.as_int()?, to),
                Bitcast => self.regroup_bits(operand, to),
                PtrToInt | IntToPtr | AddrSpaceCast => None,
            }
        };
        let can_be_expression = matches!(op, Trunc | PtrToInt | IntToPtr | Bitcast | AddrSpaceCast);
        folded.or_else(|| can_be_expression.then(|| self.compound(to, Compound::Cast(op, operand))))
    }

    /// Truncates or extends an integer.
    pub(super) fn resize(&mut self, integer: Value, to: Type, is_signed: bool) -> Option<Value> {
        let narrows = to.element_or_self().width() < integer.ty.element_or_self().width();
        self.fold_cast(
            if narrows {
                Trunc
            } else if is_signed {
                SExt
            } else {
                ZExt
            },
            integer,
            to,
        )
    }

    /// The integer type that holds all of a pointer.
    pub(super) fn address_integer(&self, pointer: Type) -> Option<Type> {
        let Shape::Pointer(space) = Shape::of(pointer.element_or_self()) else { return None };
        Some(pointer.with_element(self.layout.pointer_sized(space)))
    }

    fn fold_cast_of_expression(&mut self, op: CastOp, operand: Value, to: Type) -> Option<Value> {
        let Compound::Cast(first, source) = *self.compound_of(operand)? else { return None };
        let is_whole = |module: &Self| operand.ty.width() >= module.address_integer(source.ty).and_then(Type::width);
        match (first, op) {
            (IntToPtr, PtrToInt) => {
                let address = self.resize(source, self.address_integer(operand.ty)?, false)?;
                self.resize(address, to, false)
            }
            (PtrToInt, IntToPtr) if source.ty == to && is_whole(self) => Some(source),
            (PtrToInt | Trunc, Trunc) | (Bitcast, Bitcast) | (AddrSpaceCast, AddrSpaceCast) => {
                self.fold_cast(first, source, to)
            }
            _ => None,
        }
    }

    /// A bit cast between scalars, or between lanes of different widths.
    fn regroup_bits(&mut self, operand: Value, to: Type) -> Option<Value> {
        let (from_width, to_width) = (operand.ty.element_or_self().width()?, to.element_or_self().width()?);
        let mut lanes = if operand.ty.is_vector() { self.elements(operand)? } else { vec![operand] };
        if self.layout.is_big_endian {
            lanes.reverse();
        }
        let (from_width, to_width, element) = (u64::from(from_width), u64::from(to_width), to.element_or_self());
        let bits_of = |lane: Value| {
            lane.as_unsigned().or(lane.as_float_bits().map(BigInt::from)).or(lane.is_undefined().then(BigInt::default))
        };
        let regrouped = (0..(lanes.len() as u64 * from_width).checked_div(to_width)?).map(|index| {
            let start = index * to_width;
            let sources = &lanes[(start / from_width) as usize..(start + to_width).div_ceil(from_width) as usize];
            if to_width < from_width && sources[0].is_undefined() {
                return Some(Value::undef(element));
            }
            let joined =
                sources.iter().try_rfold(BigInt::default(), |high, &lane| Some(high << from_width | bits_of(lane)?))?;
            let bits = Value::int(Type::int(to_width as u32), joined >> (start % from_width));
            Some(if element.is_float() { Value::float_bits(element, bits.as_unsigned()?.to_u128()?) } else { bits })
        });
        let mut regrouped: Vec<Value> = regrouped.collect::<Option<_>>()?;
        if self.layout.is_big_endian {
            regrouped.reverse();
        }
        if to.is_vector() { Some(self.aggregate(to, regrouped)) } else { regrouped.pop() }
    }
}
