//! AMD's matrix cores, with the lane layouts of the CDNA and RDNA manuals.

use std::sync::LazyLock;

use regex::Regex;

use super::matrix::{Fragment, Product};
use super::small_floats::amd_format;
use super::{Meaning, lacking, named, on};
use crate::ir::{FloatKind, Op};
use crate::simulate::coder::{Binary, Coded, Coder, Regs};
use crate::simulate::machine::registers::{F32, F64, Reg, Scalar};
use crate::spec::field;
use crate::spec::ops::amdgpu;
use crate::spec::prelude::*;

/// The result's type, the sides, and the factors' types.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^rocdl\.(?:mfma|wmma)\.(b?f\d+|i32)\.(\d+)x(\d+)x(\d+)\.?([a-z]+\d+)(?:[._]([bf][fp]8))?(?:\.1k)?$")
        .expect("a valid pattern")
});

pub static OPS: &[Meaning] = &[
    on(&[amdgpu::MFMA], |c, op| {
        let number = |name| op.int(name).unwrap_or(0) as usize;
        let mut values = [0, 1, 2].map(|at| c.get(op.operand(at)));
        for (values, name) in values.iter_mut().zip([field::negateA, field::negateB, field::negateC]) {
            negate(c, values, op.flag(name));
        }
        let controls = [number(field::cbsz), number(field::abid), op.enum_value(field::blgp).unwrap_or(0) as usize];
        mfma(c, sides(op), values, controls, op.flag(field::reducePrecision))
    }),
    on(&[amdgpu::WMMA], |c, op| {
        let are_signed = [(0, field::unsignedA), (1, field::unsignedB)].map(|(at, name)| {
            match op.operand(at).ty().element_or_self() {
                ty if ty.is_signless() => !op.flag(name),
                ty => !ty.is_unsigned(),
            }
        });
        let half = op.int(field::subwordOffset).unwrap_or(0) as usize;
        wmma(c, sides(op), [0, 1, 2].map(|at| c.get(op.operand(at))), are_signed, half, op.flag(field::clamp))
    }),
    named(|name| NAME.is_match(name), intrinsic),
];

fn sides(op: Op) -> [usize; 3] {
    [field::m, field::n, field::k].map(|side| op.int(side).unwrap_or(1).max(1) as usize)
}

fn negate(c: &mut Coder, values: &mut [Reg], is_wanted: bool) {
    values
        .iter_mut()
        .filter(|_| is_wanted)
        .for_each(|value| *value = c.with(Binary::Xor, *value, value.ty.sign_bit() as i64));
}

fn element(c: &Coder, name: &str) -> Coded<Scalar> {
    Ok(match name {
        "f32" | "xf32" => F32,
        "fp8" | "bf8" => amd_format(c, name)?,
        "i32" => Scalar::Int(32),
        "i8" | "iu8" => Scalar::Int(8),
        "iu4" => Scalar::Int(4),
        _ => FloatKind::from_name(name.as_bytes()).map(Scalar::Float).ok_or("has an unknown type")?,
    })
}

fn intrinsic(c: &mut Coder, op: Op) -> Coded {
    let parts = NAME.captures(op.name()).ok_or("has an unknown form")?;
    let (shape, names) = (
        [2, 3, 4].map(|at| parts[at].parse().unwrap_or(1)),
        [&parts[5], parts.get(6).map_or(&parts[5], |it| it.as_str()), &parts[1]],
    );
    let mut values: [Regs; 3] = Default::default();
    for (at, name) in names.into_iter().enumerate() {
        values[at] = c.regroup(&c.get(op.operands().get(at).ok_or("has too few operands")?), element(c, name)?);
    }
    let results = if op.name().starts_with("rocdl.mfma") {
        let control =
            |at| op.operands().get(at).and_then(|it| c.value_of(c.one(it))).ok_or("has a control that is no constant");
        let [cbsz, abid, mut blgp] = [control(3)?, control(4)?, control(5)?].map(|it| it as usize);
        // For `f64` the last control holds three signs.
        if values[2].iter().all(|it| it.ty == F64) {
            let signs = std::mem::take(&mut blgp);
            (0..3).for_each(|at| negate(c, &mut values[at], signs >> at & 1 == 1));
        }
        mfma(c, shape, values, [cbsz, abid, blgp], names[0] == "xf32")?
    } else {
        let is_on = |name| op.int(name).unwrap_or(0) != 0;
        let signs = [field::signA, field::signB].map(is_on);
        if is_on(field::modC) || signs.contains(&true) && !names[0].starts_with("iu") {
            return lacking("a modifier on a float operand");
        }
        wmma(c, shape, values, signs, is_on(field::opsel).into(), is_on(field::clamp))?
    };
    c.bitcast(&results, &c.scalars_of(op.results())?)
}

/// The controls broadcast one block of A to its neighbours, and permute the lanes of B.
fn mfma(
    c: &mut Coder,
    [m, n, k]: [usize; 3],
    [a, b, sums]: [Regs; 3],
    [cbsz, abid, blgp]: [usize; 3],
    is_reduced: bool,
) -> Coded {
    c.whole_wave()?;
    let (blocks, neighbours) = ((sums.len() * 64 / (m * n)).max(1), 1 << cbsz.min(4));
    let a_source =
        c.locate(move |_, lane| (lane - lane / m % blocks % neighbours * m + abid % neighbours * m) as u64)?;
    let b_source = c.locate(move |_, lane| match blgp {
        0 => lane,
        1 | 2 => lane % 32 + 32 * (blgp - 1),
        3 => (lane + 16) % 64,
        _ => lane % 16 + 16 * (blgp % 4),
    } as u64)?;
    let (a, b) = (c.read_lane(&a, a_source), c.read_lane(&b, b_source));
    let (depth, is_double) = (a.len(), sums.iter().all(|it| it.ty == F64));
    let a = Fragment::new(a, move |lane, at| [lane / m % blocks, lane % m, lane / (m * blocks) * depth + at]);
    let b = Fragment::new(b, move |lane, at| [lane / n % blocks, lane / (n * blocks) * depth + at, lane % n]);
    // A lane has runs of so many rows of one column; the lanes hold so many runs of a block, and so many blocks.
    let run = if is_double { 1 } else { 4 };
    let runs = (64 / n).min(m / run).max(1);
    let (side_by_side, steps) = ((64 / n / runs).max(1), (m / (run * runs)).max(1));
    let sums = Fragment::new(sums, move |lane, at| match (is_double, m) {
        (true, 4) => [lane / 4 % 4, lane / 16, lane % 4],
        _ => [
            at / run / steps * side_by_side + lane / n / runs,
            (at / run % steps * runs + lane / n % runs) * run + at % run,
            lane % n,
        ],
    });
    let [a, b] = [a, b].map(|factor| if is_reduced { factor.as_tf32(c) } else { factor });
    Product { blocks, ..Product::new([m, n, k], [a, b, sums]) }.emit(c)
}

/// On gfx11 each 16 lanes hold both factors whole, and a sum of 16 bits takes the given half of its register.
fn wmma(
    c: &mut Coder,
    shape: [usize; 3],
    [a, b, mut all]: [Regs; 3],
    are_signed: [bool; 2],
    half: usize,
    saturates: bool,
) -> Coded {
    let (is_gfx11, groups) = (c.device()?.chip.version[0] == 11, c.wave_size() / 16);
    let step = if is_gfx11 && all.iter().all(|it| it.ty.width() == 16) { 2 } else { 1 };
    let (sums, count): (Regs, _) = (all.iter().copied().skip(half % step).step_by(step).collect(), a.len());
    let depth = move |lane: usize, at| if is_gfx11 { at } else { lane / 16 * count + at };
    let a = Fragment { is_signed: are_signed[0], ..Fragment::new(a, move |lane, at| [0, lane % 16, depth(lane, at)]) };
    let b = Fragment { is_signed: are_signed[1], ..Fragment::new(b, move |lane, at| [0, depth(lane, at), lane % 16]) };
    let sums = Fragment::new(sums, move |lane, at| {
        [0, if is_gfx11 { at * groups + lane / 16 } else { lane / 16 % 2 * 8 + lane / 32 * 4 + at }, lane % 16]
    });
    let results = Product { saturates, ..Product::new(shape, [a, b, sums]) }.emit(c)?;
    all = c.poisons(&all.iter().map(|it| it.ty).collect::<Vec<_>>());
    all.iter_mut().skip(half % step).step_by(step).zip(results).for_each(|(place, result)| *place = result);
    Ok(all)
}
