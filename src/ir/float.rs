//! Exact arithmetic on every float format.
//!
//! Each format widens without loss to IEEE quad. A result is computed there, rounded to odd, and then narrowed, which
//! gives the correctly rounded value: so one soft-float type serves all formats.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert, Status, StatusAnd};

pub use rustc_apfloat::Round;

use super::{Attr, AttrKind, FloatKind, Type};

/// A value of one of the float formats. `==` compares bit patterns; [`Float::compare`] compares numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Float {
    pub kind: FloatKind,
    pub bits: u128,
}

/// Which patterns of a format are not finite numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    Ieee,
    NanIsAllOnes,
    NanIsNegativeZero,
    None,
}

struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

const QUAD_FRACTION_BITS: u32 = 112;
const QUAD_BIAS: i32 = 16383;
const NEAREST: Round = Round::NearestTiesToEven;

const fn ones(count: u32) -> u128 {
    u128::MAX.unbounded_shr(128 - count)
}

impl FloatKind {
    fn format(self) -> Format {
        let (exponent_bits, fraction_bits, bias, specials) = match self {
            FloatKind::F4E2M1FN => (2, 1, 1, Specials::None),
            FloatKind::F6E2M3FN => (2, 3, 1, Specials::None),
            FloatKind::F6E3M2FN => (3, 2, 3, Specials::None),
            FloatKind::F8E5M2 => (5, 2, 15, Specials::Ieee),
            FloatKind::F8E4M3 => (4, 3, 7, Specials::Ieee),
            FloatKind::F8E4M3FN => (4, 3, 7, Specials::NanIsAllOnes),
            FloatKind::F8E5M2FNUZ => (5, 2, 16, Specials::NanIsNegativeZero),
            FloatKind::F8E4M3FNUZ => (4, 3, 8, Specials::NanIsNegativeZero),
            FloatKind::F8E4M3B11FNUZ => (4, 3, 11, Specials::NanIsNegativeZero),
            FloatKind::F8E3M4 => (3, 4, 3, Specials::Ieee),
            FloatKind::F8E8M0FNU => (8, 0, 127, Specials::NanIsAllOnes),
            FloatKind::BF16 => (8, 7, 127, Specials::Ieee),
            FloatKind::F16 => (5, 10, 15, Specials::Ieee),
            FloatKind::TF32 => (8, 10, 127, Specials::Ieee),
            FloatKind::F32 => (8, 23, 127, Specials::Ieee),
            FloatKind::F64 => (11, 52, 1023, Specials::Ieee),
            FloatKind::F80 => (15, 63, QUAD_BIAS, Specials::Ieee),
            FloatKind::F128 => (15, QUAD_FRACTION_BITS, QUAD_BIAS, Specials::Ieee),
        };
        Format { exponent_bits, fraction_bits, bias, specials }
    }

    /// The bits of the significand, the leading one included.
    pub fn precision(self) -> u32 {
        self.format().fraction_bits + 1
    }

    /// All but `f8E8M0FNU`, which holds only powers of two.
    pub fn has_sign_and_zero(self) -> bool {
        self != FloatKind::F8E8M0FNU
    }

    pub fn has_nan(self) -> bool {
        self.format().specials != Specials::None
    }

    fn sign_bit(self) -> u128 {
        u128::from(self.has_sign_and_zero()) << (self.width() - 1)
    }
}

impl Format {
    fn all_ones(&self) -> u128 {
        ones(self.exponent_bits + self.fraction_bits)
    }

    fn infinity(&self) -> u128 {
        ones(self.exponent_bits) << self.fraction_bits
    }

    fn largest(&self) -> u128 {
        match self.specials {
            Specials::Ieee => self.infinity() - 1,
            Specials::NanIsAllOnes => self.all_ones() - 1,
            Specials::NanIsNegativeZero | Specials::None => self.all_ones(),
        }
    }

    /// The magnitude that stands for what is too large.
    fn overflowed(&self) -> u128 {
        self.largest() + u128::from(self.specials != Specials::None)
    }
}

fn widen(value: Float) -> Quad {
    let Float { kind, bits } = value;
    match kind {
        FloatKind::F128 => return Quad::from_bits(bits),
        FloatKind::F80 => return X87DoubleExtended::from_bits(bits).convert(&mut false).value,
        _ => {}
    }
    let format = kind.format();
    let (negative, magnitude) = (bits & kind.sign_bit() != 0, bits & format.all_ones());
    let (exponent, fraction) = ((magnitude >> format.fraction_bits) as i32, magnitude & ones(format.fraction_bits));
    let aligned = fraction << (QUAD_FRACTION_BITS - format.fraction_bits);
    let unsigned = match format.specials {
        Specials::NanIsNegativeZero if negative && magnitude == 0 => Quad::NAN,
        Specials::NanIsAllOnes if magnitude > format.largest() => Quad::from_bits(Quad::NAN.to_bits() | aligned),
        Specials::Ieee if magnitude > format.largest() => Quad::from_bits(Quad::INFINITY.to_bits() | aligned),
        _ if exponent == 0 && kind.has_sign_and_zero() => {
            Quad::from_u128(fraction).value.scalbn(1 - format.bias - format.fraction_bits as i32)
        }
        _ => Quad::from_bits(((exponent - format.bias + QUAD_BIAS) as u128) << QUAD_FRACTION_BITS | aligned),
    };
    if negative { -unsigned } else { unsigned }
}

/// The rounded value, and whether it is exact.
fn narrow(wide: Quad, kind: FloatKind, round: Round) -> (Float, bool) {
    let mut lossy = false;
    let bits = match kind {
        FloatKind::F128 => wide.to_bits(),
        FloatKind::F80 => FloatConvert::<X87DoubleExtended>::convert_r(wide, round, &mut lossy).value.to_bits(),
        _ => {
            let format = kind.format();
            let magnitude;
            (magnitude, lossy) = narrow_magnitude(wide, &format, kind.has_sign_and_zero(), round);
            let signed = wide.is_negative() && (magnitude != 0 || format.specials != Specials::NanIsNegativeZero);
            lossy |= wide.is_negative() && !(signed && kind.has_sign_and_zero());
            magnitude | if signed { kind.sign_bit() } else { 0 }
        }
    };
    (Float { kind, bits }, !lossy)
}

/// The bits below the sign, and whether something was lost.
fn narrow_magnitude(wide: Quad, format: &Format, has_zero: bool, round: Round) -> (u128, bool) {
    let fraction = wide.to_bits() & ones(QUAD_FRACTION_BITS);
    let spare_bits = QUAD_FRACTION_BITS - format.fraction_bits;
    if wide.is_nan() && format.specials == Specials::Ieee {
        let quiet = 1 << (format.fraction_bits - 1);
        return (format.infinity() | quiet | fraction >> spare_bits, fraction & ones(spare_bits) != 0);
    } else if !wide.is_finite() {
        return (format.overflowed(), format.specials != Specials::Ieee);
    } else if wide.is_zero() {
        return (0, !has_zero);
    }
    let above_smallest = wide.ilogb() + format.bias - i32::from(has_zero);
    let shift = (spare_bits + above_smallest.min(0).unsigned_abs()).min(QUAD_FRACTION_BITS + 2);
    let significand = 1 << QUAD_FRACTION_BITS | fraction;
    let (kept, lost, half) = (significand >> shift, significand & ones(shift), 1 << (shift - 1));
    let outward = round == if wide.is_negative() { Round::TowardNegative } else { Round::TowardPositive };
    let (up, saturates) = match round {
        Round::NearestTiesToEven => (lost > half || (lost == half && kept & 1 == 1), false),
        Round::NearestTiesToAway => (lost >= half, false),
        _ => (outward && lost != 0, !outward),
    };
    let rounded = ((above_smallest.max(0) as u128) << format.fraction_bits) + kept + u128::from(up);
    match rounded.saturating_sub(u128::from(!has_zero)) {
        magnitude if magnitude <= format.largest() => (magnitude, lost != 0),
        _ if saturates => (format.largest(), true),
        _ => (format.overflowed(), true),
    }
}

/// Runs a quad operation so that its result is rounded once only.
fn compute(kind: FloatKind, operation: impl FnOnce(Round) -> StatusAnd<Quad>) -> Float {
    if kind == FloatKind::F128 {
        return Float { kind, bits: operation(NEAREST).value.to_bits() };
    }
    let StatusAnd { status, value } = operation(Round::TowardZero);
    narrow(Quad::from_bits(value.to_bits() | u128::from(status.contains(Status::INEXACT))), kind, NEAREST).0
}

/// Conversions. Unless a mode is given, they round to nearest, ties to even.
impl Float {
    pub fn from_f64(kind: FloatKind, value: f64) -> Float {
        Float { kind: FloatKind::F64, bits: value.to_bits().into() }.convert(kind)
    }

    /// The nearest value to a decimal number, without passing through `f64`.
    pub fn from_decimal(kind: FloatKind, text: &str) -> Option<Float> {
        let bits = match kind {
            FloatKind::F32 => text.parse::<f32>().ok()?.to_bits().into(),
            FloatKind::F64 => text.parse::<f64>().ok()?.to_bits().into(),
            _ => {
                let unparsed = Status::INVALID_OP.and(Quad::NAN);
                return Some(compute(kind, |round| Quad::from_str_r(text, round).unwrap_or(unparsed)));
            }
        };
        Some(Float { kind, bits })
    }

    /// LLVM's decimal form: at most `digits` digits, and an exponent where more than `padding` zeros would be needed.
    pub fn to_decimal(self, digits: usize, padding: usize, trailing_zeros: bool) -> String {
        let wide = widen(self);
        if trailing_zeros { format!("{wide:#padding$.digits$}") } else { format!("{wide:padding$.digits$}") }
    }

    pub fn from_int(kind: FloatKind, value: &BigInt) -> Float {
        let excess = value.bits().saturating_sub(128);
        let sticky = value.trailing_zeros().is_some_and(|zeros| zeros < excess);
        let leading = (value.magnitude() >> excess).to_u128().unwrap_or_default() | u128::from(sticky);
        let magnitude = compute(kind, |round| {
            Quad::from_u128_r(leading, round).map(|wide| wide.scalbn(excess.min(1 << 20) as i32))
        });
        if value.is_negative() { -magnitude } else { magnitude }
    }

    /// Truncates toward zero; `None` for an infinity or a NaN.
    pub fn to_int(self) -> Option<BigInt> {
        let wide = Some(widen(self)).filter(|wide| wide.is_finite())?;
        if wide.is_zero() || wide.ilogb() < 0 {
            return Some(BigInt::ZERO);
        }
        let significand = BigInt::from(1 << QUAD_FRACTION_BITS | wide.to_bits() & ones(QUAD_FRACTION_BITS));
        let magnitude: BigInt = significand << wide.ilogb() >> QUAD_FRACTION_BITS;
        Some(if wide.is_negative() { -magnitude } else { magnitude })
    }

    pub fn convert(self, kind: FloatKind) -> Float {
        self.convert_rounding(kind, NEAREST).0
    }

    /// The converted value, and whether it is exact.
    pub fn convert_rounding(self, kind: FloatKind, round: Round) -> (Float, bool) {
        if kind == self.kind { (self, true) } else { narrow(widen(self), kind, round) }
    }

    /// The largest finite value.
    pub fn largest(kind: FloatKind) -> Float {
        narrow(Quad::largest(), kind, Round::TowardZero).0
    }

    pub fn to_attr(self) -> Attr {
        Attr::float_bits(Type::float(self.kind), self.bits)
    }
}

/// Questions, and the arithmetic that has no operator. `%` is C's `fmod`.
impl Float {
    pub fn is_nan(self) -> bool {
        widen(self).is_nan()
    }

    /// Arithmetic makes a NaN quiet, so one that it changes was signalling.
    pub fn is_signalling(self) -> bool {
        self.is_nan() && self + self != self
    }

    pub fn is_infinite(self) -> bool {
        widen(self).is_infinite()
    }

    pub fn is_finite(self) -> bool {
        widen(self).is_finite()
    }

    pub fn is_zero(self) -> bool {
        widen(self).is_zero()
    }

    /// Whether the sign bit is set.
    pub fn is_negative(self) -> bool {
        self.bits & self.kind.sign_bit() != 0
    }

    /// `None` where either is a NaN.
    pub fn compare(self, other: Float) -> Option<Ordering> {
        widen(self).partial_cmp(&widen(other))
    }

    pub fn abs(self) -> Float {
        if self.is_negative() { -self } else { self }
    }

    pub fn copy_sign(self, sign: Float) -> Float {
        if self.is_negative() == sign.is_negative() { self } else { -self }
    }

    pub fn round_to_integral(self, round: Round) -> Float {
        narrow(widen(self).round_to_integral(round).value, self.kind, NEAREST).0
    }
}

impl std::ops::Neg for Float {
    type Output = Float;

    fn neg(self) -> Float {
        let format = self.kind.format();
        let signless = format.specials == Specials::NanIsNegativeZero && self.bits & format.all_ones() == 0;
        if signless { self } else { Float { bits: self.bits ^ self.kind.sign_bit(), ..self } }
    }
}

macro_rules! operators {
    ($($name:ident::$method:ident = $operation:expr;)*) => {$(
        impl std::ops::$name for Float {
            type Output = Float;

            fn $method(self, other: Float) -> Float {
                compute(self.kind, |round| $operation(widen(self), widen(other), round))
            }
        }
    )*};
}

operators! {
    Add::add = Quad::add_r;
    Sub::sub = Quad::sub_r;
    Mul::mul = Quad::mul_r;
    Div::div = Quad::div_r;
    Rem::rem = |dividend: Quad, divisor, _| dividend.c_fmod(divisor);
}

impl Attr {
    /// The nearest value of a float type; of `f64` where `ty` is no float.
    pub fn float(ty: Type, value: f64) -> Attr {
        Float::from_f64(ty.as_float().unwrap_or(FloatKind::F64), value).to_attr()
    }

    pub fn as_float(self) -> Option<Float> {
        let AttrKind::Float(ty, bits) = self.kind() else { return None };
        Some(Float { kind: ty.as_float()?, bits })
    }
}
