//! Integer arithmetic, and the operations of two operands by which all dialects combine values.

use super::{Coder, Spread};
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{BOOL, I64, Reg, Scalar, signed};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    ShrU,
    ShrS,
    DivU,
    DivS,
    RemU,
    RemS,
    CeilDivU,
    CeilDivS,
    FloorDivS,
    /// What is left by `FloorDivS`.
    Mod,
    MinU,
    MinS,
    MaxU,
    MaxS,
    Second,
    AddF,
    SubF,
    MulF,
    DivF,
    RemF,
    /// A NaN loses.
    MinNum,
    MaxNum,
    /// A NaN wins.
    Minimum,
    Maximum,
}

/// In the order of the predicates of arith, index and llvm.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

impl Relation {
    pub fn numbered(predicate: Option<i64>) -> Relation {
        use Relation::*;
        [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge][predicate.unwrap_or(0).clamp(0, 9) as usize]
    }
}

impl Coder<'_> {
    pub fn binary(&mut self, operation: Binary, a: Reg, b: Reg) -> Reg {
        use Binary::*;
        let (ty, sign, width, both) = (a.ty, a.ty.sign_bit(), u128::from(a.ty.width()), [a, b]);
        match (operation, self.value_of(a), self.value_of(b)) {
            (Add | Sub | Or | Shl | ShrU, _, Some(0)) | (Mul, _, Some(1)) => return a,
            (Add, Some(0), _) | (Mul, Some(1), _) => return self.resize(b, ty, false),
            (And, Some(bits), _) if bits == ty.ones() => return self.resize(b, ty, false),
            _ => {}
        }
        match operation {
            Add => self.inline(both, ty, Spread::All, |[a, b]| Some(a.wrapping_add(b))),
            Sub => self.inline(both, ty, Spread::All, |[a, b]| Some(a.wrapping_sub(b))),
            Mul => self.inline(both, ty, Spread::All, |[a, b]| Some(a.wrapping_mul(b))),
            And => self.inline(both, ty, Spread::And, |[a, b]| Some(a & b)),
            Or => self.inline(both, ty, Spread::Or, |[a, b]| Some(a | b)),
            Xor => self.inline(both, ty, Spread::Xor, |[a, b]| Some(a ^ b)),
            Shl => self.spreading(both, ty, Spread::Moved, move |[a, b]| (b < width).then(|| a << b)),
            ShrU => self.spreading(both, ty, Spread::Moved, move |[a, b]| (b < width).then(|| a >> b)),
            ShrS => self
                .spreading(both, ty, Spread::Moved, move |[a, b]| (b < width).then(|| (signed(a, sign) >> b) as u128)),
            DivU | DivS | RemU | RemS | CeilDivU | CeilDivS | FloorDivS | Mod => self.divide(operation, a, b),
            MinU => self.formula(both, ty, |[a, b]| a.min(b)),
            MaxU => self.formula(both, ty, |[a, b]| a.max(b)),
            MinS => self.formula(both, ty, move |[a, b]| (a ^ sign).min(b ^ sign) ^ sign),
            MaxS => self.formula(both, ty, move |[a, b]| (a ^ sign).max(b ^ sign) ^ sign),
            Second => b,
            AddF | SubF | MulF | DivF | RemF | MinNum | MaxNum | Minimum | Maximum => {
                self.float_binary(operation, a, b)
            }
        }
    }

    fn divide(&mut self, operation: Binary, a: Reg, b: Reg) -> Reg {
        use Binary::*;
        let (sign, ones) = (a.ty.sign_bit(), a.ty.ones());
        let is_divisor = self.relate_to(Relation::Ne, b, 0);
        self.demand(is_divisor, Kind::DivisionByZero, "divides by zero");
        if matches!(operation, DivS | CeilDivS | FloorDivS) && self.value_of(b).is_none_or(|b| b == ones) {
            let fits = self.spreading([a, b], BOOL, Spread::Frozen, move |both| Some((both != [sign, ones]).into()));
            self.demand(fits, Kind::Undefined, "divides the least integer by -1");
        }
        self.partial([a, b], a.ty, move |[a, b]| {
            let (x, y) = (signed(a, sign), signed(b, sign));
            let (rest, is_negative) = (|| x.wrapping_rem(y), (x < 0) != (y < 0));
            Some(match operation {
                _ if b == 0 => return None,
                DivU => a / b,
                RemU => a % b,
                CeilDivU => a.div_ceil(b),
                DivS => x.wrapping_div(y) as u128,
                RemS => rest() as u128,
                CeilDivS => (x.wrapping_div(y) + i128::from(rest() != 0 && !is_negative)) as u128,
                FloorDivS => (x.wrapping_div(y) - i128::from(rest() != 0 && is_negative)) as u128,
                _ => (rest() + if rest() != 0 && is_negative { y } else { 0 }) as u128,
            })
        })
    }

    /// The value that an operation leaves others unchanged with.
    pub fn identity(&mut self, operation: Binary, ty: Scalar) -> Reg {
        match operation {
            Binary::Mul => self.int(ty, 1),
            Binary::And | Binary::MinU => self.int(ty, -1),
            Binary::MinS => self.constant(ty, ty.sign_bit() - 1),
            Binary::MaxS => self.constant(ty, ty.sign_bit()),
            Binary::MulF => self.float(ty, 1.0),
            Binary::Minimum => self.float(ty, f64::INFINITY),
            Binary::Maximum => self.float(ty, f64::NEG_INFINITY),
            Binary::MinNum | Binary::MaxNum => self.float(ty, f64::NAN),
            _ => self.int(ty, 0),
        }
    }

    /// With a constant as the second operand.
    pub fn with(&mut self, operation: Binary, a: Reg, number: i64) -> Reg {
        let b = self.int(a.ty, number);
        self.binary(operation, a, b)
    }

    pub fn add(&mut self, a: Reg, b: Reg) -> Reg {
        self.binary(Binary::Add, a, b)
    }

    pub fn mul(&mut self, a: Reg, b: Reg) -> Reg {
        self.binary(Binary::Mul, a, b)
    }

    pub fn and(&mut self, a: Reg, b: Reg) -> Reg {
        self.binary(Binary::And, a, b)
    }

    /// `start` plus the products.
    pub fn dot(&mut self, start: Reg, a: &[Reg], b: &[Reg]) -> Reg {
        a.iter().zip(b).fold(start, |sum, (&a, &b)| {
            let product = self.mul(a, b);
            self.add(sum, product)
        })
    }

    pub fn to_index(&mut self, value: Reg) -> Reg {
        self.resize(value, I64, true)
    }

    pub fn relate(&mut self, relation: Relation, a: Reg, b: Reg) -> Reg {
        use Relation::*;
        let bias = if matches!(relation, Slt | Sle | Sgt | Sge) { a.ty.sign_bit() } else { 0 };
        let operands = if matches!(relation, Sgt | Sle | Ugt | Ule) { [b, a] } else { [a, b] };
        let is_negated = matches!(relation, Ne | Sle | Sge | Ule | Uge);
        match relation {
            Eq | Ne => self.inline(operands, BOOL, Spread::All, move |[a, b]| Some(((a == b) != is_negated).into())),
            _ => self
                .inline(operands, BOOL, Spread::All, move |[a, b]| Some(((a ^ bias < b ^ bias) != is_negated).into())),
        }
    }

    pub fn relate_to(&mut self, relation: Relation, a: Reg, number: i64) -> Reg {
        let b = self.int(a.ty, number);
        self.relate(relation, a, b)
    }

    /// Whether a sum, difference, product or left shift does not fit.
    pub fn overflows(&mut self, operation: Binary, a: Reg, b: Reg, is_signed: bool) -> Reg {
        let (sign, ones) = (a.ty.sign_bit(), a.ty.ones());
        self.formula([a, b], BOOL, move |[a, b]| exact(operation, a, b, sign, ones, is_signed).is_none().into())
    }

    /// Poison where the result does not fit as a signed or an unsigned number, if that is promised.
    pub fn without_wrap(&mut self, operation: Binary, a: Reg, b: Reg, [as_signed, as_unsigned]: [bool; 2]) -> Reg {
        if !as_signed && !as_unsigned {
            return self.binary(operation, a, b);
        }
        let (sign, ones) = (a.ty.sign_bit(), a.ty.ones());
        self.partial([a, b], a.ty, move |[a, b]| {
            let result = exact(operation, a, b, sign, ones, as_signed)?;
            if as_signed && as_unsigned { exact(operation, a, b, sign, ones, false) } else { Some(result) }
        })
    }

    /// Poison where a division or a right shift loses bits.
    pub fn without_rest(&mut self, operation: Binary, a: Reg, b: Reg) -> Reg {
        let result = self.binary(operation, a, b);
        let back = self.binary(
            if matches!(operation, Binary::DivS | Binary::DivU) { Binary::Mul } else { Binary::Shl },
            result,
            b,
        );
        let is_same = self.relate(Relation::Eq, back, a);
        self.poison_unless(is_same, result)
    }

    /// The upper half of the whole product.
    pub fn high_product(&mut self, a: Reg, b: Reg, is_signed: bool) -> Reg {
        let (sign, width) = (if is_signed { a.ty.sign_bit() } else { 0 }, a.ty.width());
        self.formula([a, b], a.ty, move |[a, b]| {
            let (low, high) = a.carrying_mul(b, 0);
            let unsigned = low.unbounded_shr(width) | high.unbounded_shl(128 - width);
            unsigned.wrapping_sub(if a & sign != 0 { b } else { 0 }).wrapping_sub(if b & sign != 0 { a } else { 0 })
        })
    }
}

fn exact(operation: Binary, a: u128, b: u128, sign: u128, ones: u128, is_signed: bool) -> Option<u128> {
    macro_rules! checked {
        ($a:expr, $b:expr) => {
            match operation {
                Binary::Add => $a.checked_add($b),
                Binary::Sub => $a.checked_sub($b),
                Binary::Mul => $a.checked_mul($b),
                _ => (b < ones.count_ones().into()).then(|| $a << b).filter(|shifted| shifted >> b == $a),
            }
        };
    }
    if !is_signed {
        return checked!(a, b).filter(|&result| result <= ones);
    }
    let result = checked!(signed(a, sign), signed(b, sign))?;
    (signed(result as u128 & ones, sign) == result).then_some(result as u128)
}
