//! A wave's values. Each scalar has a numbered slot with one word for each lane, and knows which of its bits are
//! undefined.

use std::cell::Cell;

use super::fault::{Kind, Site};
use crate::ir::FloatKind;

/// Pointers and indices are integers of 64 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Scalar {
    Int(u8),
    Float(FloatKind),
}

pub const BOOL: Scalar = Scalar::Int(1);
pub const BYTE: Scalar = Scalar::Int(8);
pub const I32: Scalar = Scalar::Int(32);
pub const I64: Scalar = Scalar::Int(64);
pub const F32: Scalar = Scalar::Float(FloatKind::F32);
pub const F64: Scalar = Scalar::Float(FloatKind::F64);

impl Scalar {
    pub fn width(self) -> u32 {
        match self {
            Scalar::Int(width) => width.into(),
            Scalar::Float(kind) => kind.width(),
        }
    }

    pub fn ones(self) -> u128 {
        u128::MAX >> (128 - self.width())
    }

    pub fn sign_bit(self) -> u128 {
        1 << (self.width() - 1)
    }

    /// What it takes in memory.
    pub fn bytes(self) -> u64 {
        self.width().div_ceil(8).next_power_of_two().into()
    }

    /// Whether it takes two slots.
    pub fn is_wide(self) -> bool {
        self.width() > 64
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float(_))
    }
}

#[inline]
pub fn signed(bits: u128, sign_bit: u128) -> i128 {
    (bits ^ sign_bit).wrapping_sub(sign_bit) as i128
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Reg {
    pub slot: u32,
    pub ty: Scalar,
}

impl Reg {
    /// The same bits as another type of their width.
    pub fn seen_as(self, ty: Scalar) -> Reg {
        Reg { ty, ..self }
    }
}

/// Where undefined bits came from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub kind: Kind,
    pub site: Site,
    pub thread: Option<u32>,
    /// Of memory that was never written.
    pub allocated: Option<Site>,
}

#[derive(Clone, Copy, Default)]
pub struct Datum {
    pub bits: u128,
    /// The bits that are undefined.
    pub unknown: u128,
    pub origin: Origin,
}

impl Datum {
    pub fn known(bits: impl Into<u128>) -> Datum {
        Datum { bits: bits.into(), ..Datum::default() }
    }

    pub fn undefined(origin: Origin) -> Datum {
        Datum { bits: 0, unknown: u128::MAX, origin }
    }
}

/// The lanes of a mask, from the lowest.
#[derive(Clone, Copy)]
pub struct Lanes(pub u64);

impl Iterator for Lanes {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

pub fn first_lanes(count: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - count as u32)
}

pub struct Registers {
    lanes: usize,
    words: Box<[Cell<u64>]>,
    /// For each slot, the lanes with undefined bits. Only for those is `doubts` read.
    unknown_lanes: Box<[Cell<u64>]>,
    /// Made on demand. An undefined slot without a row is a constant, whose words hold its site.
    doubts: Vec<Option<Box<[Datum]>>>,
}

impl Registers {
    pub fn bytes_for(slots: u32, lanes: usize) -> u64 {
        u64::from(slots) * (lanes as u64 + 1) * 8
    }

    pub fn new(slots: u32, lanes: usize, constants: &[(u32, u64)], poisons: &[(u32, Site)]) -> Registers {
        let zeros = |count| vec![Cell::new(0); count].into_boxed_slice();
        let slots = slots as usize;
        let registers = Registers { lanes, words: zeros(slots * lanes), unknown_lanes: zeros(slots), doubts: vec![] };
        let fill = |slot, word| registers.slot(slot).iter().for_each(|cell| cell.set(word));
        constants.iter().for_each(|&(slot, word)| fill(slot, word));
        for &(slot, site) in poisons {
            fill(slot, site.0.into());
            registers.unknown_lanes[slot as usize].set(u64::MAX);
        }
        registers
    }

    #[inline]
    fn slot(&self, slot: u32) -> &[Cell<u64>] {
        &self.words[slot as usize * self.lanes..][..self.lanes]
    }

    /// The low 64 bits in each lane.
    #[inline]
    pub fn row(&self, reg: Reg) -> &[Cell<u64>] {
        self.slot(reg.slot)
    }

    #[inline]
    pub fn unknown_lanes(&self, reg: Reg) -> u64 {
        self.unknown_lanes[reg.slot as usize].get()
    }

    /// For lanes that were written through [`Registers::row`].
    #[inline]
    pub fn mark_known(&self, reg: Reg, lanes: u64) {
        self.unknown_lanes[reg.slot as usize].update(|unknown| unknown & !lanes);
    }

    pub fn get(&self, reg: Reg, lane: usize) -> Datum {
        let low = self.row(reg)[lane].get();
        if self.unknown_lanes(reg) >> lane & 1 == 0 {
            let high = if reg.ty.is_wide() { self.slot(reg.slot + 1)[lane].get() } else { 0 };
            return Datum::known(u128::from(high) << 64 | u128::from(low));
        }
        match self.doubts.get(reg.slot as usize) {
            Some(Some(row)) => row[lane],
            _ => {
                let origin = Origin { kind: Kind::Poison, site: Site(low as u32), ..Origin::default() };
                Datum { bits: 0, unknown: reg.ty.ones(), origin }
            }
        }
    }

    pub fn set(&mut self, reg: Reg, lane: usize, datum: Datum) {
        let (bits, unknown) = (datum.bits & reg.ty.ones(), datum.unknown & reg.ty.ones());
        self.row(reg)[lane].set(bits as u64);
        if reg.ty.is_wide() {
            self.slot(reg.slot + 1)[lane].set((bits >> 64) as u64);
        }
        self.mark_known(reg, 1 << lane);
        if unknown != 0 {
            self.unknown_lanes[reg.slot as usize].update(|lanes| lanes | 1 << lane);
            self.doubts.resize_with(self.unknown_lanes.len(), || None);
            let row = self.doubts[reg.slot as usize].get_or_insert_with(|| vec![Datum::default(); self.lanes].into());
            row[lane] = Datum { bits, unknown, ..datum };
        }
    }

    pub fn set_all(&mut self, reg: Reg, lanes: u64, datum: Datum) {
        if datum.unknown != 0 || reg.ty.is_wide() {
            return Lanes(lanes).for_each(|lane| self.set(reg, lane, datum));
        }
        let (row, word) = (self.row(reg), (datum.bits & reg.ty.ones()) as u64);
        Lanes(lanes).for_each(|lane| row[lane].set(word));
        self.mark_known(reg, lanes);
    }

    /// Between registers that may be those of two functions, and of two widths.
    pub fn copy_from(&mut self, to: Reg, other: &Registers, from: Reg, lanes: u64) {
        Lanes(lanes).for_each(|lane| self.set(to, lane, other.get(from, lane)));
    }

    pub fn words(&self) -> impl Iterator<Item = u64> {
        self.words.iter().map(Cell::get)
    }
}
