//! Floats. A format of up to 64 bits is computed in `f64` and rounded once, which gives the correctly rounded sum,
//! product, quotient and root. The two wider formats use software floats.

use std::cmp::Ordering;

use half::{bf16, f16};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Binary, Coded, Coder, Spread};
use crate::ir::{Float, FloatKind, Round};
use crate::simulate::machine::registers::{BOOL, F64, Reg, Scalar, signed};

/// An integer is read as the float of its width, or as `f64`.
fn kind_of(ty: Scalar) -> FloatKind {
    match ty {
        Scalar::Float(kind) => kind,
        Scalar::Int(32) => FloatKind::F32,
        Scalar::Int(_) => FloatKind::F64,
    }
}

#[inline]
fn decode(kind: FloatKind, bits: u128) -> f64 {
    match kind {
        FloatKind::F32 => f32::from_bits(bits as u32).into(),
        FloatKind::F64 => f64::from_bits(bits as u64),
        FloatKind::F16 => f16::from_bits(bits as u16).to_f64(),
        FloatKind::BF16 => bf16::from_bits(bits as u16).to_f64(),
        _ => f64::from_bits(Float { kind, bits }.convert(FloatKind::F64).bits as u64),
    }
}

#[inline]
fn encode(kind: FloatKind, value: f64) -> u128 {
    let single = value as f32;
    match kind {
        FloatKind::F32 => single.to_bits().into(),
        FloatKind::F64 => value.to_bits().into(),
        // Otherwise this would round twice.
        FloatKind::F16 if f64::from(single) == value => f16::from_f32(single).to_bits().into(),
        FloatKind::BF16 if f64::from(single) == value => bf16::from_f32(single).to_bits().into(),
        _ => Float::from_f64(kind, value).bits,
    }
}

#[inline]
fn order(kind: FloatKind, a: u128, b: u128) -> Option<Ordering> {
    match kind.width() > 64 {
        true => Float { kind, bits: a }.compare(Float { kind, bits: b }),
        false => decode(kind, a).partial_cmp(&decode(kind, b)),
    }
}

impl Coder<'_> {
    pub fn float(&mut self, ty: Scalar, value: f64) -> Reg {
        self.constant(ty, encode(kind_of(ty), value))
    }

    fn arithmetic(
        &mut self,
        both: [Reg; 2],
        narrow: impl Fn(f64, f64) -> f64 + 'static,
        wide: fn(Float, Float) -> Float,
    ) -> Reg {
        let ty = both[0].ty;
        let through = move |kind, [a, b]: [u128; 2]| Some(encode(kind, narrow(decode(kind, a), decode(kind, b))));
        match kind_of(ty) {
            FloatKind::F32 => self.inline(both, ty, Spread::All, move |bits| through(FloatKind::F32, bits)),
            kind if ty.is_wide() => {
                self.formula(both, ty, move |[a, b]| wide(Float { kind, bits: a }, Float { kind, bits: b }).bits)
            }
            kind => self.partial(both, ty, move |bits| through(kind, bits)),
        }
    }

    pub(super) fn float_binary(&mut self, operation: Binary, a: Reg, b: Reg) -> Reg {
        use Binary::*;
        let (kind, sign) = (kind_of(a.ty), a.ty.sign_bit());
        match operation {
            AddF => self.arithmetic([a, b], |a, b| a + b, |a, b| a + b),
            SubF => self.arithmetic([a, b], |a, b| a - b, |a, b| a - b),
            MulF => self.arithmetic([a, b], |a, b| a * b, |a, b| a * b),
            DivF => self.arithmetic([a, b], |a, b| a / b, |a, b| a / b),
            RemF => self.arithmetic([a, b], libm::fmod, |a, b| a % b),
            _ => self.formula([a, b], a.ty, move |[a, b]| {
                let takes_first = match order(kind, a, b) {
                    None => order(kind, a, a).is_none() == matches!(operation, Minimum | Maximum),
                    Some(found) => {
                        found.then((b & sign).cmp(&(a & sign))).is_lt() == matches!(operation, Minimum | MinNum)
                    }
                };
                if takes_first { a } else { b }
            }),
        }
    }

    /// A function that is computed in `f64`.
    pub fn real<const N: usize>(
        &mut self,
        inputs: [Reg; N],
        ty: Scalar,
        function: impl Fn([f64; N]) -> f64 + 'static,
    ) -> Coded<Reg> {
        if let Some(other) = inputs.iter().map(|input| input.ty).chain([ty]).find(|ty| ty.is_wide() || !ty.is_float()) {
            return Err(format!("is simulated only for floats of up to 64 bits, not for a type of {}", other.width()));
        }
        let (kinds, kind) = (inputs.map(|input| kind_of(input.ty)), kind_of(ty));
        Ok(self.formula(inputs, ty, move |bits| {
            encode(kind, function(std::array::from_fn(|at| decode(kinds[at], bits[at]))))
        }))
    }

    /// An operation on the format itself.
    pub fn exactly<const N: usize>(
        &mut self,
        inputs: [Reg; N],
        function: impl Fn([Float; N]) -> Float + 'static,
    ) -> Reg {
        let kind = kind_of(inputs[0].ty);
        self.formula(inputs, inputs[0].ty, move |bits| function(bits.map(|bits| Float { kind, bits })).bits)
    }

    pub fn fused(&mut self, [a, b, c]: [Reg; 3]) -> Coded<Reg> {
        let is_double = c.ty == F64;
        self.real([a, b, c], c.ty, move |[a, b, c]| {
            if is_double {
                return libm::fma(a, b, c);
            }
            // The product is exact. Rounding the sum to odd keeps the second rounding from seeing a false tie.
            let (product, sum) = (a * b, a * b + c);
            let lost = (product - (sum - (sum - product))) + (c - (sum - product));
            match lost.partial_cmp(&0.0).filter(|_| sum.to_bits() & 1 == 0) {
                Some(Ordering::Greater) => sum.next_up(),
                Some(Ordering::Less) => sum.next_down(),
                _ => sum,
            }
        })
    }

    /// The predicate is numbered as in arith and llvm.
    pub fn compare_floats(&mut self, predicate: Option<i64>, a: Reg, b: Reg) -> Reg {
        // A bit each for less, equal, greater and unordered.
        const OUTCOMES: [u8; 16] = [0, 2, 4, 6, 1, 3, 5, 7, 10, 12, 14, 9, 11, 13, 8, 15];
        let (kind, outcomes) = (kind_of(a.ty), OUTCOMES[predicate.unwrap_or(0) as usize % 16]);
        self.formula([a, b], BOOL, move |[a, b]| {
            (outcomes >> order(kind, a, b).map_or(3, |it| it as i8 + 1) & 1).into()
        })
    }

    /// Whether the value is of one of the classes, which are numbered as by `llvm.is.fpclass`.
    pub fn is_of_class(&mut self, value: Reg, classes: i64) -> Reg {
        let kind = kind_of(value.ty);
        // The bits below the exponent; `f80` stores its leading one.
        let fraction_bits = kind.precision() - 1 + u32::from(kind == FloatKind::F80);
        self.formula([value], BOOL, move |[bits]| {
            let float = Float { kind, bits };
            let is_subnormal = kind.has_sign_and_zero() && float.abs().bits >> fraction_bits == 0;
            let size = if float.is_infinite() {
                3
            } else if float.is_zero() {
                0
            } else {
                2 - i64::from(is_subnormal)
            };
            let class = match float.is_nan() {
                true => i64::from(!float.is_signalling()),
                false if float.is_negative() => 5 - size,
                false => 6 + size,
            };
            (classes >> class & 1) as u128
        })
    }

    pub fn convert_float(&mut self, value: Reg, ty: Scalar, round: Round) -> Reg {
        let (from, to) = (kind_of(value.ty), kind_of(ty));
        match round {
            _ if from == to => value.seen_as(ty),
            Round::NearestTiesToEven if !value.ty.is_wide() => {
                self.formula([value], ty, move |[bits]| encode(to, decode(from, bits)))
            }
            _ => self.formula([value], ty, move |[bits]| Float { kind: from, bits }.convert_rounding(to, round).0.bits),
        }
    }

    pub fn nearest(&mut self, value: Reg, ty: Scalar) -> Reg {
        self.convert_float(value, ty, Round::NearestTiesToEven)
    }

    pub fn int_to_float(&mut self, value: Reg, ty: Scalar, is_signed: bool) -> Reg {
        let (kind, sign) = (kind_of(ty), value.ty.sign_bit());
        self.formula([value], ty, move |[bits]| {
            let small = if is_signed { i32::try_from(signed(bits, sign)).ok() } else { i32::try_from(bits).ok() };
            let big = || if is_signed { BigInt::from(signed(bits, sign)) } else { BigInt::from(bits) };
            small.map_or_else(|| Float::from_int(kind, &big()).bits, |small| encode(kind, small.into()))
        })
    }

    /// Poison where the integer part does not fit.
    pub fn float_to_int(&mut self, value: Reg, ty: Scalar, is_signed: bool) -> Reg {
        let (kind, sign, ones) = (kind_of(value.ty), ty.sign_bit(), ty.ones());
        self.partial([value], ty, move |[bits]| {
            let wide = || Float { kind, bits }.round_to_integral(Round::TowardZero).to_int();
            if is_signed {
                let whole = if kind.width() > 64 { wide()?.to_i128() } else { decode(kind, bits).to_i128() }?;
                return (signed(whole as u128 & ones, sign) == whole).then_some(whole as u128);
            }
            if kind.width() > 64 { wide()?.to_u128() } else { decode(kind, bits).to_u128() }
                .filter(|&whole| whole <= ones)
        })
    }
}
