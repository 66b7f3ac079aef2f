//! Computing on constants lane by lane, whether they are scalars, splats or dense.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::ir::{Attr, Float, Type};
use crate::spec::attrs;

/// One integer lane. Its bits mean a signed or an unsigned number, as the op says.
#[derive(Clone, Copy)]
pub struct Int {
    pub width: u32,
    value: &'static BigInt,
}

impl Int {
    /// Of an integer, or of a splat of one.
    pub fn of(constant: impl Into<Option<Attr>>) -> Option<Int> {
        let lane = constant.into()?.scalar_or_splat()?;
        Some(Int { width: lane.ty()?.storage_width(), value: lane.as_big_int()? })
    }

    pub fn signed(self) -> BigInt {
        let wraps = self.value.bits() == u64::from(self.width) && *self.value > BigInt::ZERO;
        if wraps { self.value - (BigInt::one() << self.width) } else { self.value.clone() }
    }

    pub fn unsigned(self) -> BigInt {
        if *self.value < BigInt::ZERO { self.value + (BigInt::one() << self.width) } else { self.value.clone() }
    }

    pub fn read(self, signed: bool) -> BigInt {
        if signed { self.signed() } else { self.unsigned() }
    }

    pub fn is_zero(self) -> bool {
        self.value.is_zero()
    }

    /// Also for `true`.
    pub fn is_one(self) -> bool {
        self.unsigned().is_one()
    }

    pub fn is_all_ones(self) -> bool {
        self.signed() == -BigInt::one()
    }
}

/// The least and the greatest integer of a width.
pub fn bounds(width: u32, signed: bool) -> (BigInt, BigInt) {
    let count = BigInt::one() << width;
    let least = if signed { -(&count >> 1u8) } else { BigInt::ZERO };
    let greatest = &least + count - 1;
    (least, greatest)
}

pub fn fits(value: &BigInt, width: u32, signed: bool) -> bool {
    let (least, greatest) = bounds(width, signed);
    (least..=greatest).contains(value)
}

pub fn is_zero(constant: Option<Attr>) -> bool {
    Int::of(constant).is_some_and(Int::is_zero)
}

pub fn is_one(constant: Option<Attr>) -> bool {
    Int::of(constant).is_some_and(Int::is_one)
}

pub fn is_all_ones(constant: Option<Attr>) -> bool {
    Int::of(constant).is_some_and(Int::is_all_ones)
}

pub fn is_poison(constant: Option<Attr>) -> bool {
    constant.is_some_and(|constant| constant.is(attrs::ub::POISON))
}

/// Of a float, or of a splat of one.
pub fn float_of(constant: Option<Attr>) -> Option<Float> {
    constant?.scalar_or_splat()?.as_float()
}

/// One lane for all of a type; `None` for a shape that no constant can have.
pub fn filled(ty: Type, lane: Attr) -> Option<Attr> {
    (!ty.is_shaped() || ty.has_static_shape()).then(|| Attr::splat(ty, lane))
}

/// A whole number in every lane of an integer or float type.
pub fn number(ty: Type, value: i64) -> Option<Attr> {
    let element = ty.element_or_self();
    filled(ty, if element.is_float() { Attr::float(element, value as f64) } else { Attr::int(element, value) })
}

/// The constant of type `result` that `compute` makes of the operands' lanes. A poison operand gives poison.
pub fn map<const N: usize>(
    operands: &[Option<Attr>],
    result: Type,
    compute: impl Fn([Attr; N]) -> Option<Attr>,
) -> Option<Attr> {
    if let Some(&poison) = operands.iter().find(|&&operand| is_poison(operand)) {
        return poison;
    }
    if let Some(lanes) = all(|index| operands[index]?.scalar_or_splat()) {
        return filled(result, compute(lanes)?);
    }
    let dense: [_; N] = all(|index| operands[index]?.as_dense()).filter(|_| result.has_static_shape())?;
    let lanes = (0..dense[0].count()).map(|lane| compute(dense.map(|operand| operand.get(lane))));
    Some(Attr::dense(result, lanes.collect::<Option<Vec<_>>>()?))
}

/// [`map`] from integers to integers, which wrap into the result's width.
pub fn map_ints<const N: usize>(
    operands: &[Option<Attr>],
    result: Type,
    compute: impl Fn([Int; N]) -> Option<BigInt>,
) -> Option<Attr> {
    map(operands, result, |lanes: [Attr; N]| {
        Some(Attr::int(result.element_or_self(), compute(all(|index| Int::of(lanes[index]))?)?))
    })
}

/// [`map`] from floats to floats.
pub fn map_floats<const N: usize>(
    operands: &[Option<Attr>],
    result: Type,
    compute: impl Fn([Float; N]) -> Option<Float>,
) -> Option<Attr> {
    map(operands, result, |lanes: [Attr; N]| compute(all(|index| lanes[index].as_float())?).map(Float::to_attr))
}

fn all<T: Copy, const N: usize>(item: impl Fn(usize) -> Option<T>) -> Option<[T; N]> {
    let mut items = [item(0)?; N];
    for (index, slot) in items.iter_mut().enumerate().skip(1) {
        *slot = item(index)?;
    }
    Some(items)
}
