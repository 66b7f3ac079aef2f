//! Matrices that a wave holds between its lanes: their product, and the `gpu.subgroup_mma` ops.

use super::vector::{extract, insert};
use super::{Meaning, on};
use crate::ir::{Op, Type, Value};
use crate::simulate::coder::layout::matrix_shape;
use crate::simulate::coder::{Binary, Coded, Coder, Regs};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::registers::{Datum, F32, F64, I64, Reg, Scalar};
use crate::spec::cases::MMAElementwiseOp;
use crate::spec::field;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[gpu::SUBGROUP_MMA_LOAD_MATRIX], |c, op| {
        let (tile, types) = (tile(c, op, op.operand(0), op.result(0).ty())?, c.scalars_of(op.results())?);
        tile.load(c, types[0], types.len())
    }),
    on(&[gpu::SUBGROUP_MMA_STORE_MATRIX], |c, op| {
        tile(c, op, op.operand(1), op.operand(0).ty())?.store(c, &c.get(op.operand(0)))
    }),
    on(&[gpu::SUBGROUP_MMA_COMPUTE], |c, op| {
        let [a, b, sums] = [0, 1, 2].map(|at| op.operand(at)).map(|it| Fragment {
            is_signed: !crate::dialects::gpu::mma::element_type(it.ty()).is_some_and(Type::is_unsigned),
            ..Fragment::opaque(c.get(it), matrix_shape(it.ty()))
        });
        let ([m, k], [_, n]) = (matrix_shape(op.operand(0).ty()), matrix_shape(op.operand(1).ty()));
        Product::new([m, n, k], [a.as_tf32(c), b.as_tf32(c), sums]).emit(c)
    }),
    on(&[gpu::SUBGROUP_MMA_CONSTANT_MATRIX], |c, op| c.elementwise(op, |_, x, _| Ok(x[0]))),
    on(&[gpu::SUBGROUP_MMA_ELEMENTWISE], elementwise),
    on(&[gpu::SUBGROUP_MMA_EXTRACT_THREAD_LOCAL], |c, op| {
        let all = c.get(op.operand(0));
        extract(c, &all, &[all.len() as i64], &c.all(op.group(field::indices)))
    }),
    on(&[gpu::SUBGROUP_MMA_INSERT_THREAD_LOCAL], |c, op| {
        let all = c.get(op.operand(1));
        insert(c, &c.get(op.operand(0)), &all, &[all.len() as i64], &c.all(op.group(field::indices)))
    }),
];

/// The block, the row and the column of a lane's nth value.
pub type Layout = Box<dyn Fn(usize, usize) -> [usize; 3]>;

pub struct Fragment {
    pub values: Regs,
    pub layout: Layout,
    pub is_signed: bool,
}

/// Where no manual states a layout, each lane has a run of the elements, from the start again if there are too few.
fn opaque_place([rows, columns]: [usize; 2], count: usize, lane: usize, index: usize) -> [usize; 2] {
    let number = lane * count + index;
    [number / columns.max(1) % rows.max(1), number % columns.max(1)]
}

impl Fragment {
    pub fn new(values: Regs, layout: impl Fn(usize, usize) -> [usize; 3] + 'static) -> Fragment {
        Fragment { values, layout: Box::new(layout), is_signed: true }
    }

    pub fn opaque(values: Regs, shape: [usize; 2]) -> Fragment {
        let count = values.len();
        Fragment::new(values, move |lane, index| {
            let [row, column] = opaque_place(shape, count, lane, index);
            [0, row, column]
        })
    }

    /// The units read only the first ten bits of an `f32`'s fraction.
    pub fn as_tf32(self, c: &mut Coder) -> Fragment {
        let cut = |&value: &Reg| if value.ty == F32 { c.with(Binary::And, value, !0x1FFF) } else { value };
        Fragment { values: self.values.iter().map(cut).collect(), ..self }
    }

    fn doubles(&self, c: &mut Coder) -> Regs {
        let double =
            |&it: &Reg| if it.ty.is_float() { c.nearest(it, F64) } else { c.int_to_float(it, F64, self.is_signed) };
        self.values.iter().map(double).collect()
    }

    /// For each element of the matrices, the first lane that has it and its register there.
    fn table(&self, c: &mut Coder, [blocks, rows, columns]: [usize; 3]) -> Coded<Vec<(usize, Reg)>> {
        c.afford(blocks.saturating_mul(rows).saturating_mul(columns))?;
        let (mut table, values) = (vec![None; blocks * rows * columns], self.doubles(c));
        for (lane, index) in (0..c.wave_size()).flat_map(|lane| (0..values.len()).map(move |index| (lane, index))) {
            let [block, row, column] = (self.layout)(lane, index);
            let place =
                table.get_mut((block * rows + row) * columns + column).filter(|_| row < rows && column < columns);
            place.ok_or(MISFIT)?.get_or_insert((lane, values[index]));
        }
        table.into_iter().collect::<Option<_>>().ok_or_else(|| MISFIT.into())
    }
}

const MISFIT: &str = "has operands that do not make up its matrices on this chip";

/// Of A, only two of each four elements of a row are stored. Two bits for each say which.
pub struct Sparsity {
    pub metadata: Reg,
    /// For a row and a group of four, the lane that has their bits, and where.
    pub place: Box<dyn Fn(usize, usize) -> (usize, u32)>,
}

/// A * B + C. The sum is formed in `f64` and rounded once; hardware keeps fewer bits.
pub struct Product {
    pub shape: [usize; 3],
    pub blocks: usize,
    pub operands: [Fragment; 3],
    pub result: Option<Scalar>,
    pub saturates: bool,
    pub sparsity: Option<Sparsity>,
}

impl Product {
    pub fn new(shape: [usize; 3], operands: [Fragment; 3]) -> Product {
        Product { shape, blocks: 1, operands, result: None, saturates: false, sparsity: None }
    }

    pub fn emit(self, c: &mut Coder) -> Coded {
        let Product { shape: [m, n, k], blocks, operands: [a, b, addend], result, saturates, sparsity } = self;
        let (stored, ty) = (
            if sparsity.is_some() { k / 2 } else { k },
            result.or(addend.values.first().map(|it| it.ty)).ok_or(MISFIT)?,
        );
        c.whole_wave()?;
        addend.table(c, [blocks, m, n])?;
        let (a, b, starts) = (a.table(c, [blocks, m, stored])?, b.table(c, [blocks, k, n])?, addend.doubles(c));
        let results = c.fresh_like(&starts);
        let sums = results.clone();
        c.effect(move |cx| {
            let [a, b] =
                [&a, &b].map(|table| table.iter().map(|&(lane, reg)| cx.regs.get(reg, lane)).collect::<Vec<_>>());
            let number = |datum: &Datum| f64::from_bits(datum.bits as u64);
            for (lane, index) in cx.lanes().flat_map(|lane| (0..sums.len()).map(move |index| (lane, index))) {
                let ([block, row, column], mut sum) = ((addend.layout)(lane, index), cx.regs.get(starts[index], lane));
                for at in 0..stored {
                    let mut depth = at;
                    if let Some(Sparsity { metadata, place }) = &sparsity {
                        let (holder, shift) = place(row, at / 2);
                        depth =
                            at / 2 * 4 + (cx.word(*metadata, holder)? >> (shift + 2 * (at as u32 % 2))) as usize % 4;
                    }
                    let factors = [&a[(block * m + row) * stored + at], &b[(block * k + depth) * n + column]];
                    let doubt =
                        [&sum, factors[0], factors[1]].into_iter().find(|it| it.unknown != 0).map(|it| it.origin);
                    sum = match doubt {
                        Some(origin) => Datum::undefined(origin),
                        None => Datum::known(number(factors[0]).mul_add(number(factors[1]), number(&sum)).to_bits()),
                    };
                }
                cx.regs.set(sums[index], lane, sum);
            }
            Ok(Flow::Next)
        });
        let narrow = |sum| match ty {
            Scalar::Float(_) => c.nearest(sum, ty),
            _ => c.formula([sum], ty, move |[sum]| match f64::from_bits(sum as u64) {
                sum if saturates => sum as i32 as u128,
                sum => sum as i64 as u128,
            }),
        };
        Ok(results.into_iter().map(narrow).collect())
    }
}

/// A matrix in memory.
pub struct Tile {
    pub start: Reg,
    /// In elements, from one row to the next, or one column to the next if `is_by_columns`.
    pub stride: Reg,
    pub is_by_columns: bool,
    pub shape: [usize; 2],
}

/// The row and the column of each lane's nth value, in an opaque fragment.
pub fn opaque_coordinates(c: &mut Coder, shape: [usize; 2], count: usize, index: usize) -> Coded<[Reg; 2]> {
    let mut along = |dim: usize| c.locate(move |_, lane| opaque_place(shape, count, lane, index)[dim] as u64);
    Ok([along(0)?, along(1)?])
}

impl Tile {
    fn address(&self, c: &mut Coder, ty: Scalar, count: usize, index: usize) -> Coded<Reg> {
        let [row, column] = opaque_coordinates(c, self.shape, count, index)?;
        let ([outer, inner], stride) =
            (if self.is_by_columns { [column, row] } else { [row, column] }, c.resize(self.stride, I64, false));
        let (position, bytes) = (c.dot(inner, &[outer], &[stride]), c.index(ty.bytes()));
        Ok(c.dot(self.start, &[position], &[bytes]))
    }

    pub fn load(&self, c: &mut Coder, ty: Scalar, count: usize) -> Coded {
        c.whole_wave()?;
        let load =
            |index| self.address(c, ty, count, index).map(|address| c.load(address, 0, ty, ty.bytes(), Manner::PLAIN));
        let values = (0..count).map(load).collect();
        c.sync_wave().and(values)
    }

    pub fn store(&self, c: &mut Coder, values: &[Reg]) -> Coded {
        c.whole_wave()?;
        for (index, &value) in values.iter().enumerate() {
            let address = self.address(c, value.ty, values.len(), index)?;
            c.store(address, 0, value, value.ty.bytes(), Manner::PLAIN);
        }
        c.sync_wave()
    }
}

fn tile(c: &mut Coder, op: Op, memref: Value, matrix: Type) -> Coded<Tile> {
    let (start, stride) =
        (c.element_address(memref, op.group(field::indices))?, c.index(op.int(field::leadDimension).unwrap_or(0)));
    Ok(Tile { start, stride, is_by_columns: op.flag(field::transpose), shape: matrix_shape(matrix) })
}

fn elementwise(c: &mut Coder, op: Op) -> Coded {
    use MMAElementwiseOp::*;
    c.elementwise(op, |c, x, ty| {
        let operation = match (op.get(field::opType), x) {
            (Negatef, &[value]) => return Ok(c.exactly([value], |[a]| -a)),
            (Negates, &[value]) => return Ok(c.with(Binary::Mul, value, -1)),
            (Extf, &[value]) => return Ok(c.nearest(value, ty)),
            (Addf, [_, _]) => Binary::AddF,
            (Mulf, [_, _]) => Binary::MulF,
            (Subf, [_, _]) => Binary::SubF,
            (Maxf, [_, _]) => Binary::Maximum,
            (Minf, [_, _]) => Binary::Minimum,
            (Divf, [_, _]) => Binary::DivF,
            (Addi, [_, _]) => Binary::Add,
            (Muli, [_, _]) => Binary::Mul,
            (Subi, [_, _]) => Binary::Sub,
            (Divs, [_, _]) => Binary::DivS,
            (Divu, [_, _]) => Binary::DivU,
            _ => return Err("has the wrong number of operands for its operation".into()),
        };
        Ok(c.binary(operation, x[0], x[1]))
    })
}
