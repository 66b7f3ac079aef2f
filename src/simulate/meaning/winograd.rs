//! The three transforms of a Winograd convolution, Y = Aᵀ [(G g Gᵀ) ⊙ (Bᵀ d B)] A.
//!
//! The ops leave the choice of matrices open. These interpolate at small integers and at infinity.

use super::{Meaning, lacking, on};
use crate::ir::{Op, Type};
use crate::simulate::coder::{Binary, Coded, Coder, MemRef};
use crate::simulate::machine::registers::{F64, Reg};
use crate::spec::cases::WinogradConv2DFmr as Fmr;
use crate::spec::field;
use crate::spec::ops::linalg;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[linalg::WINOGRAD_FILTER_TRANSFORM], filter),
    on(&[linalg::WINOGRAD_INPUT_TRANSFORM], input),
    on(&[linalg::WINOGRAD_OUTPUT_TRANSFORM], output),
];

type Matrix = Vec<Vec<f64>>;

struct Matrices {
    g: Matrix,
    b_transposed: Matrix,
    a_transposed: Matrix,
}

/// The coefficients of the polynomial with these roots, the lowest first.
fn with_roots(roots: impl Iterator<Item = f64>, length: usize) -> Vec<f64> {
    let one = (0..length).map(|power| f64::from(power == 0)).collect();
    roots.fold(one, |old: Vec<f64>, root| {
        (0..length).map(|power| power.checked_sub(1).map_or(0.0, |lower| old[lower]) - root * old[power]).collect()
    })
}

impl Matrices {
    fn of(op: Op) -> Matrices {
        let (outputs, taps) = match op.case(field::fmr) {
            Some(Fmr::F4_3) => (4, 3),
            Some(Fmr::F2_5) => (2, 5),
            _ => (2, 3),
        };
        let tile = outputs + taps - 1;
        let points = &[0.0, 1.0, -1.0, 2.0, -2.0f64][..tile - 1];
        // The last row is that of infinity.
        let power = |row: usize, power: usize, count: usize| {
            points.get(row).map_or(f64::from(power + 1 == count), |point| point.powi(power as i32))
        };
        let others = |row: usize| points.iter().copied().filter(move |other| Some(other) != points.get(row));
        let scale = |row: usize| points.get(row).map_or(1.0, |point| others(row).map(|other| point - other).product());
        Matrices {
            g: (0..tile).map(|row| (0..taps).map(|tap| power(row, tap, taps) / scale(row)).collect()).collect(),
            b_transposed: (0..tile).map(|row| with_roots(others(row), tile)).collect(),
            a_transposed: (0..outputs).map(|at| (0..tile).map(|row| power(row, at, outputs)).collect()).collect(),
        }
    }
}

/// For the height and the width, which are the first sizes of the transformed type. One of 1 is left as it is.
fn per_axis(matrix: Matrix, transformed: Type) -> [Matrix; 2] {
    [0, 1].map(|axis| if transformed.dims()[axis] == 1 { vec![vec![1.0]] } else { matrix.clone() })
}

/// Gives `write` each element of L x Rᵀ, where `read` gives those of x. The sums are in `f64`.
fn transform(
    c: &mut Coder,
    [left, right]: &[Matrix; 2],
    read: impl Fn(&mut Coder, [Reg; 2]) -> Coded,
    write: impl Fn(&mut Coder, [Reg; 2], Reg) -> Coded,
) -> Coded {
    let grid = |rows: usize, columns: usize| (0..rows).flat_map(move |row| (0..columns).map(move |it| [row, it]));
    let mut tile = Vec::new();
    for place in grid(left[0].len(), right[0].len()) {
        let indices = place.map(|it| c.index(it));
        tile.push((place, read(c, indices)?[0]));
    }
    for [row, column] in grid(left.len(), right.len()) {
        let mut sum = c.float(F64, 0.0);
        for &([y, x], element) in &tile {
            let weight = left[row][y] * right[column][x];
            if weight != 0.0 {
                sum = c.real([sum, element], F64, move |[sum, element]| sum + weight * element)?;
            }
        }
        let indices = [row, column].map(|it| c.index(it));
        write(c, indices, sum)?;
    }
    Ok(Vec::new())
}

fn operands(c: &mut Coder, op: Op) -> Coded<(MemRef, MemRef)> {
    if !op.result(0).ty().element_or_self().is_float() {
        return lacking("elements that are no floats");
    }
    Ok((c.memref(op.operand(0))?, c.destination(op, op.operand(1))?))
}

fn write(c: &mut Coder, to: &MemRef, indices: &[Reg], value: Reg) -> Coded {
    let value = c.nearest(value, c.scalars(to.element)?[0]);
    c.write_element(to, indices, &[value])
}

/// The indices in an NHWC image of a place in a tile. `at` holds the tile's row and column, the image and the channel.
fn in_image(c: &mut Coder, at: &[Reg], place: [Reg; 2], steps: &[Matrix; 2]) -> [Reg; 4] {
    let [y, x] = [0, 1].map(|axis| {
        let start = c.with(Binary::Mul, at[axis], steps[axis].len() as i64);
        c.add(start, place[axis])
    });
    [at[2], y, x, at[3]]
}

fn filter(c: &mut Coder, op: Op) -> Coded {
    let ((filter, result), matrices) = (operands(c, op)?, per_axis(Matrices::of(op).g, op.operand(1).ty()));
    c.demand_sizes(&result.sizes[2..], &[filter.sizes[3], filter.sizes[0]]);
    c.each_index(&result.sizes[2..], |c, at| {
        let read = |c: &mut Coder, [y, x]: [Reg; 2]| c.read_element(&filter, &[at[1], y, x, at[0]]);
        transform(c, &matrices, read, |c, place, sum| write(c, &result, &[&place[..], at].concat(), sum))
    })?;
    Ok(result.regs())
}

fn input(c: &mut Coder, op: Op) -> Coded {
    let ((image, result), Matrices { b_transposed, a_transposed, .. }) = (operands(c, op)?, Matrices::of(op));
    let [matrices, steps] = [b_transposed, a_transposed].map(|matrix| per_axis(matrix, op.operand(1).ty()));
    c.demand_sizes(&result.sizes[4..], &[image.sizes[0], image.sizes[3]]);
    c.each_index(&result.sizes[2..], |c, at| {
        let read = |c: &mut Coder, place: [Reg; 2]| {
            let indices = in_image(c, at, place, &steps);
            c.read_element(&image, &indices)
        };
        transform(c, &matrices, read, |c, place, sum| write(c, &result, &[&place[..], at].concat(), sum))
    })?;
    Ok(result.regs())
}

/// Adds to the init, as a convolution does.
fn output(c: &mut Coder, op: Op) -> Coded {
    let ((tiles, image), matrices) = (operands(c, op)?, per_axis(Matrices::of(op).a_transposed, op.operand(0).ty()));
    c.demand_sizes(&tiles.sizes[4..], &[image.sizes[0], image.sizes[3]]);
    c.each_index(&tiles.sizes[2..], |c, at| {
        let read = |c: &mut Coder, place: [Reg; 2]| c.read_element(&tiles, &[&place[..], at].concat());
        transform(c, &matrices, read, |c, place, sum| {
            let indices = in_image(c, at, place, &matrices);
            let old = c.read_element(&image, &indices)?[0];
            let sum = c.real([old, sum], F64, |[old, sum]| old + sum)?;
            write(c, &image, &indices, sum)
        })
    })?;
    Ok(image.regs())
}
