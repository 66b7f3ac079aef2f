//! Verifiers of the three transforms of a Winograd convolution F(m, r): tiles of m outputs, and a filter of size r.

use super::ensure;
use crate::ir::{DYNAMIC, Op, Result, Type};
use crate::spec::cases::WinogradConv2DFmr as Fmr;
use crate::spec::field;
use crate::spec::prelude::*;
use crate::verify::compatible_shape;

/// m, r and the size of a transformed tile.
fn sizes(op: Op) -> (i64, i64, i64) {
    let (m, r) = match op.case(field::fmr) {
        Some(Fmr::F4_3) => (4, 3),
        Some(Fmr::F2_5) => (2, 5),
        _ => (2, 3),
    };
    (m, r, m + r - 1)
}

fn expect_output(op: Op, shape: &[i64]) -> Result {
    ensure!(
        op,
        compatible_shape(Type::tensor(shape, Type::I1), op.operand(1).ty()),
        "the output shape is not expected"
    );
    Ok(())
}

pub fn filter(op: Op) -> Result {
    let ((_, r, tile), filter) = (sizes(op), op.operand(0).ty().dims());
    let (height, width) = (filter[1], filter[2]);
    for (noun, size) in [("height", height), ("width", width)] {
        ensure!(op, size == r || size == 1, "expect filter {noun} either equals to r or 1");
    }
    ensure!(op, height == r || width == r, "expect either filter height or width equals to r");
    let [height, width] = [height, width].map(|size| if size == r { tile } else { 1 });
    expect_output(op, &[height, width, filter[3], filter[0]])
}

pub fn input(op: Op) -> Result {
    let ((m, r, tile), image, output) = (sizes(op), op.operand(0).ty().dims(), op.operand(1).ty().dims());
    let [(height, rows), (width, columns)] = [0, 1].map(|axis| match image[1 + axis] {
        DYNAMIC => (tile, DYNAMIC),
        size if output[axis] == 1 => (1, size),
        size => (tile, (size - (r - 1)) / m),
    });
    expect_output(op, &[height, width, rows, columns, image[0], image[3]])
}

pub fn value(op: Op) -> Result {
    let ((m, _, tile), tiles) = (sizes(op), op.operand(0).ty().dims());
    let extent = |axis: usize, noun: &str| match (tiles[axis], tiles[2 + axis]) {
        (DYNAMIC, _) | (_, DYNAMIC) => Ok(DYNAMIC),
        (1, count) => Ok(count),
        (size, count) if size == tile => Ok(count.saturating_mul(m)),
        _ => Err(op.error(format_args!("expect input {noun} equals to input tile size"))),
    };
    expect_output(op, &[tiles[4], extent(0, "height")?, extent(1, "width")?, tiles[5]])
}
