//! Instructions that compute one scalar from others in each lane, and carry undefined bits along.

use smallvec::SmallVec;

use rustc_hash::FxHashSet;

use std::cell::Cell;

use super::{Coded, Coder, Regs};
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::context::Context;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{Datum, Lanes, Reg, Scalar, first_lanes, signed};

/// Which bits of a result are undefined, if some of the inputs' are.
#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    All,
    And,
    Or,
    Xor,
    /// The first input's bits only move, as far as the others say.
    Moved,
    /// The first input chooses the second or the third.
    Chosen,
    Frozen,
}

/// Divides every wave size.
const CHUNK: usize = 4;

type Formula<const N: usize> = Box<dyn Fn([u128; N]) -> Option<u128>>;

#[inline(never)]
fn carefully(
    cx: &mut Context,
    inputs: &[Reg],
    result: Reg,
    lanes: u64,
    spread: Spread,
    formula: &dyn Fn(&[u128]) -> Option<u128>,
) {
    for lane in Lanes(lanes) {
        let data: SmallVec<[Datum; 4]> = inputs.iter().map(|&input| cx.regs.get(input, lane)).collect();
        let mut bits: SmallVec<[u128; 4]> = data.iter().map(|datum| datum.bits).collect();
        let (value, doubtful) = (formula(&bits), data.iter().find(|datum| datum.unknown != 0));
        let mut origin = doubtful.map_or(cx.origin(Kind::Poison, lane), |datum| datum.origin);
        let unknown = match (spread, &data[..]) {
            _ if value.is_none() => u128::MAX,
            _ if doubtful.is_none() => 0,
            (Spread::Frozen, _) => 0,
            (Spread::And, [a, b]) => (a.unknown | b.unknown) & (a.bits | a.unknown) & (b.bits | b.unknown),
            (Spread::Or, [a, b]) => (a.unknown | b.unknown) & (!a.bits | a.unknown) & (!b.bits | b.unknown),
            (Spread::Xor, [a, b]) => a.unknown | b.unknown,
            (Spread::Moved, [first, others @ ..]) if others.iter().all(|other| other.unknown == 0) => {
                bits[0] = first.unknown;
                formula(&bits).unwrap_or(u128::MAX)
            }
            (Spread::Chosen, [condition, yes, no]) if condition.unknown == 0 => {
                let chosen = if condition.bits == 1 { yes } else { no };
                origin = chosen.origin;
                chosen.unknown
            }
            _ => u128::MAX,
        };
        cx.regs.set(result, lane, Datum { bits: value.unwrap_or(0), unknown, origin });
    }
}

impl Coder<'_> {
    /// `None` is poison. The formula is compiled into the loop over the lanes, so this is for common ones.
    pub fn inline<const N: usize>(
        &mut self,
        inputs: [Reg; N],
        ty: Scalar,
        spread: Spread,
        formula: impl Fn([u128; N]) -> Option<u128> + 'static,
    ) -> Reg {
        let known = inputs.map(|input| self.value_of(input));
        if known.iter().all(Option::is_some) {
            return match formula(known.map(Option::unwrap_or_default)) {
                Some(bits) => self.constant(ty, bits),
                None => self.poison(ty),
            };
        }
        let result = self.fresh(ty);
        self.write_formula(inputs, result, spread, formula);
        result
    }

    pub(super) fn write_formula<const N: usize>(
        &mut self,
        inputs: [Reg; N],
        result: Reg,
        spread: Spread,
        formula: impl Fn([u128; N]) -> Option<u128> + 'static,
    ) {
        let is_wide = inputs.iter().chain([&result]).any(|reg| reg.ty.is_wide());
        let (wide_lanes, ones) = (if is_wide { u64::MAX } else { 0 }, result.ty.ones() as u64);
        self.effect(move |cx| {
            let mut slow =
                inputs.iter().fold(wide_lanes, |lanes, &input| lanes | cx.regs.unknown_lanes(input)) & cx.mask;
            let (quick, rows, row) = (cx.mask & !slow, inputs.map(|input| cx.regs.row(input)), cx.regs.row(result));
            let compute = |words: [u64; N]| formula(words.map(u128::from)).map(|bits| bits as u64 & ones);
            if quick == first_lanes(row.len()) && row.len() >= CHUNK {
                // A chunk is read before it is written, so the compiler can use vector instructions.
                for (number, results) in row.as_chunks::<CHUNK>().0.iter().enumerate() {
                    let chunks = rows.map(|row| row.as_chunks::<CHUNK>().0[number].each_ref().map(Cell::get));
                    for (lane, result) in results.iter().enumerate() {
                        match compute(chunks.map(|chunk| chunk[lane])) {
                            Some(word) => result.set(word),
                            None => slow |= 1 << (CHUNK * number + lane),
                        }
                    }
                }
            } else {
                Lanes(quick).for_each(|lane| match compute(rows.map(|row| row[lane].get())) {
                    Some(word) => row[lane].set(word),
                    None => slow |= 1 << lane,
                });
            }
            cx.regs.mark_known(result, quick);
            if slow != 0 {
                carefully(cx, &inputs, result, slow, spread, &|bits| formula(std::array::from_fn(|index| bits[index])));
            }
            Ok(Flow::Next)
        });
    }

    pub fn spreading<const N: usize>(
        &mut self,
        inputs: [Reg; N],
        ty: Scalar,
        spread: Spread,
        formula: impl Fn([u128; N]) -> Option<u128> + 'static,
    ) -> Reg {
        self.inline(inputs, ty, spread, Box::new(formula) as Formula<N>)
    }

    pub fn partial<const N: usize>(
        &mut self,
        inputs: [Reg; N],
        ty: Scalar,
        formula: impl Fn([u128; N]) -> Option<u128> + 'static,
    ) -> Reg {
        self.spreading(inputs, ty, Spread::All, formula)
    }

    pub fn formula<const N: usize>(
        &mut self,
        inputs: [Reg; N],
        ty: Scalar,
        formula: impl Fn([u128; N]) -> u128 + 'static,
    ) -> Reg {
        self.partial(inputs, ty, move |bits| Some(formula(bits)))
    }

    pub fn select(&mut self, condition: Reg, yes: Reg, no: Reg) -> Reg {
        match self.value_of(condition) {
            Some(0) => no,
            Some(_) => yes,
            None => {
                self.inline([condition, yes, no], yes.ty, Spread::Chosen, |[c, a, b]| Some(if c == 1 { a } else { b }))
            }
        }
    }

    pub fn select_all(&mut self, condition: Reg, yes: &[Reg], no: &[Reg]) -> Regs {
        yes.iter().zip(no).map(|(&yes, &no)| self.select(condition, yes, no)).collect()
    }

    pub fn poison_unless(&mut self, condition: Reg, value: Reg) -> Reg {
        let poison = self.poison(value.ty);
        self.select(condition, value, poison)
    }

    pub fn freeze(&mut self, value: Reg) -> Reg {
        self.spreading([value], value.ty, Spread::Frozen, |[bits]| Some(bits))
    }

    /// Cuts or extends.
    pub fn resize(&mut self, value: Reg, ty: Scalar, is_signed: bool) -> Reg {
        if value.ty.width() == ty.width() {
            return value.seen_as(ty);
        }
        let sign = if is_signed { value.ty.sign_bit() } else { 0 };
        self.inline([value], ty, Spread::Moved, move |[bits]| Some(signed(bits, sign) as u128))
    }

    /// An index and the integer that it is lowered to may differ in width.
    pub fn adapt(&mut self, value: Reg, ty: Scalar) -> Reg {
        self.resize(value, ty, value.ty.width() > 1)
    }

    /// The bits from `start` on.
    pub fn bits_at(&mut self, value: Reg, start: u32, ty: Scalar) -> Reg {
        match start {
            0 => self.resize(value, ty, false),
            _ => self.spreading([value], ty, Spread::Moved, move |[bits]| Some(bits.unbounded_shr(start))),
        }
    }

    /// The same bits, the first scalar's lowest, as scalars of another type. Those that are lacking are zero.
    pub fn regroup(&mut self, values: &[Reg], ty: Scalar) -> Regs {
        let (mut all, mut open, width) = (Vec::new(), None, ty.width());
        let mut filled = 0;
        for &value in values {
            let mut start = 0;
            while start < value.ty.width() {
                let part = match filled {
                    0 => self.bits_at(value, start, ty),
                    _ => self.spreading([value], ty, Spread::Moved, move |[bits]| Some(bits >> start << filled)),
                };
                let joined = open.map_or(part, |low| self.spreading([low, part], ty, Spread::Or, |[a, b]| Some(a | b)));
                let count = (value.ty.width() - start).min(width - filled);
                (start, filled) = (start + count, (filled + count) % width);
                open = (filled != 0).then_some(joined);
                all.extend((filled == 0).then_some(joined));
            }
        }
        all.extend(open);
        all
    }

    /// Regroups as the scalars of a type that has only one kind of them.
    pub fn bitcast(&mut self, values: &[Reg], types: &[Scalar]) -> Coded {
        let Some(&ty) = types.first() else { return Ok(Vec::new()) };
        let mut regs = self.regroup(values, ty);
        regs.truncate(types.len());
        Ok(regs)
    }

    /// Writes variables, all at once.
    pub fn assign(&mut self, variables: &[Reg], values: &[Reg]) {
        let slots: FxHashSet<_> = variables.iter().map(|variable| variable.slot).collect();
        let mut moves: Vec<_> = variables.iter().copied().zip(values.iter().copied()).collect();
        moves.retain(|(variable, value)| variable.slot != value.slot);
        let copy = |coder: &mut Self, to, from| coder.write_formula([from], to, Spread::Moved, |[bits]| Some(bits));
        for (_, value) in moves.iter_mut().filter(|(_, value)| slots.contains(&value.slot)) {
            let saved = self.fresh(value.ty);
            copy(self, saved, std::mem::replace(value, saved));
        }
        moves.into_iter().for_each(|(variable, value)| copy(self, variable, value));
    }

    /// New variables with these values.
    pub fn variables(&mut self, values: &[Reg]) -> Regs {
        let variables = self.fresh_like(values);
        self.assign(&variables, values);
        variables
    }
}
