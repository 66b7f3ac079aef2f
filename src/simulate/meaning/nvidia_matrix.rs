//! NVIDIA's tensor cores, with the lane layouts of the PTX manual.

use super::matrix::{Fragment, Product, Sparsity, Tile, opaque_coordinates};
use super::{Meaning, lacking, nothing, on};
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::mma::implied_element;
use crate::dialects::nvvm::wmma::fragment_registers;
use crate::ir::{FloatKind, Op};
use crate::simulate::coder::{Binary, Coded, Coder, Regs, Relation};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{BOOL, F32, F64, I32, I64, Reg, Scalar};
use crate::spec::cases::{LdStMatrixEltType, MMAFrag, MMAIntOverflow, MMALayout, WGMMAScaleIn, WGMMAScaleOut};
use crate::spec::ops::{nvgpu, nvvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

const HALF_WORD: Scalar = Scalar::Int(16);

pub static OPS: &[Meaning] = &[
    on(&[nvvm::WMMA_LOAD], |c, op| {
        let (types, ty) = (c.scalars_of(op.results())?, element(op.case_name(field::eltype))?.0);
        let count = types.iter().map(|it| it.width()).sum::<u32>() / ty.width();
        let values = wmma_tile(c, op, op.get(field::frag)).load(c, ty, count as usize)?;
        c.bitcast(&values, &types)
    }),
    on(&[nvvm::WMMA_STORE], |c, op| wmma_tile(c, op, MMAFrag::C).store(c, &c.all(op.group(field::args)))),
    on(&[nvvm::WMMA_MMA], |c, op| {
        let ([m, n, k], name, mut rest) = (wmma_shape(op), op.case_name(field::eltypeA), op.operands());
        let mut factor = |fragment, shape| {
            let count = fragment_registers(fragment, name, m as i64, n as i64).count.min(rest.len());
            let values = c.all(rest.slice(..count));
            rest = rest.slice(count..);
            typed(c, &values, name, |values| Fragment::opaque(values, shape))
        };
        let (a, b) = (factor("a", [m, k])?, factor("b", [k, n])?);
        Product::new([m, n, k], [a, b, Fragment::opaque(c.all(rest), [m, n])]).emit(c)
    }),
    on(&[nvvm::MMA_SYNC, nvvm::MMA_SP_SYNC], |c, op| {
        let groups = [field::operandA, field::operandB, field::operandC].map(|group| op.group(group));
        let name = |attr, at: usize| op.enum_case(attr).or_else(|| implied_element(groups[at].first()?.ty(), false));
        let names =
            [name(field::multiplicandAPtxType, 0), name(field::multiplicandBPtxType, 1)].map(Option::unwrap_or_default);
        let sparse = op
            .is(nvvm::MMA_SP_SYNC)
            .then(|| [field::sparseMetadata, field::sparsitySelector].map(|it| c.one(op.operand_named(it))));
        let product =
            warp_product(c, op.matrix_shape().map(|it| it as usize), names, groups.map(|it| c.all(it)), sparse)?;
        let saturates = op.case(field::intOverflowBehavior) == Some(MMAIntOverflow::Satfinite);
        Product { saturates, result: c.scalars_of(op.results())?.first().copied(), ..product }.emit(c)
    }),
    on(&[nvgpu::MMA_SYNC, nvgpu::MMA_SP_SYNC], |c, op| {
        let shape =
            [0, 1, 2].map(|at| op.array(field::mmaShape).get(at).and_then(|it| it.as_i64()).unwrap_or(0) as usize);
        let values = [0, 1, 2].map(|at| c.get(op.operand(at)));
        let name = ELEMENTS.iter().find(|it| it.1 == values[0][0].ty).map_or("", |it| it.0);
        let sparse = op
            .operands()
            .get(3)
            .map(|metadata| [c.regroup(&c.get(metadata), I32)[0], c.index(op.number(field::sparsitySelector))]);
        Product { saturates: true, ..warp_product(c, shape, [name; 2], values, sparse)? }.emit(c)
    }),
    on(&[nvvm::LDMATRIX], |c, op| {
        check_rows(op)?;
        let halves =
            load_rows(c, c.one(op.operand(0)), op.number(field::num) as usize, is_by_columns(op, field::layout))?;
        c.bitcast(&halves, &c.scalars_of(op.results())?)
    }),
    on(&[nvgpu::LDMATRIX], |c, op| {
        let (count, lane, unused) = (op.number(field::numTiles), c.lane()?, c.poison(I64));
        let names_row = c.relate_to(Relation::Slt, lane, 8 * count);
        let address =
            c.guarded(names_row, &[unused], |c| Ok(vec![c.element_address(op.operand(0), op.group(field::indices))?]))?;
        let halves = load_rows(c, address[0], count as usize, op.flag(field::transpose))?;
        c.bitcast(&halves, &c.scalars_of(op.results())?)
    }),
    on(&[nvvm::STMATRIX], |c, op| {
        check_rows(op)?;
        let halves = c.regroup(&c.all(op.group(field::sources)), HALF_WORD);
        let addresses = row_elements(c, c.one(op.operand(0)), halves.len() / 2, is_by_columns(op, field::layout))?;
        addresses.into_iter().zip(halves).for_each(|(address, half)| c.store(address, 0, half, 2, Manner::PLAIN));
        c.sync_wave()
    }),
    on(
        &[nvvm::WGMMA_FENCE_ALIGNED, nvvm::WGMMA_COMMIT_GROUP_SYNC_ALIGNED, nvvm::WGMMA_WAIT_GROUP_SYNC_ALIGNED],
        nothing,
    ),
    on(&[nvvm::WGMMA_MMA_ASYNC], |c, op| {
        let [a, b] = [field::scaleA, field::scaleB].map(|scale| op.get::<WGMMAScaleIn>(scale) == WGMMAScaleIn::Neg);
        let group = Warpgroup {
            shape: op.matrix_shape().map(|it| it as usize),
            names: [field::typeA, field::typeB].map(|name| op.case_name(name)),
            descriptors: [1, 2].map(|at| c.one(op.operand(at))),
            is_transposed: [is_by_columns(op, field::layoutA), !is_by_columns(op, field::layoutB)],
            is_negated: a != b,
            adds: c.truth(op.get::<WGMMAScaleOut>(field::scaleD) == WGMMAScaleOut::One),
            saturates: op.case(field::satfinite) == Some(MMAIntOverflow::Satfinite),
        };
        group.multiply(c, op.case_name(field::typeD), &c.get(op.operand(0)))
    }),
];

/// PTX's names, each with its scalar and whether it is signed.
const ELEMENTS: [(&str, Scalar, bool); 12] = [
    ("f16", Scalar::Float(FloatKind::F16), true),
    ("bf16", Scalar::Float(FloatKind::BF16), true),
    ("tf32", F32, true),
    ("f32", F32, true),
    ("f64", F64, true),
    ("e4m3", Scalar::Float(FloatKind::F8E4M3FN), true),
    ("e5m2", Scalar::Float(FloatKind::F8E5M2), true),
    ("s32", I32, true),
    ("s8", Scalar::Int(8), true),
    ("u8", Scalar::Int(8), false),
    ("s4", Scalar::Int(4), true),
    ("u4", Scalar::Int(4), false),
];

pub fn element(name: &str) -> Coded<(Scalar, bool)> {
    let found = ELEMENTS.iter().find(|it| it.0 == name).map(|&(_, ty, is_signed)| (ty, is_signed));
    found.map_or_else(|| lacking(&format!("elements of the type '{name}'")), Ok)
}

/// Registers as a factor's elements.
fn typed(c: &mut Coder, registers: &[Reg], name: &str, fragment: impl FnOnce(Regs) -> Fragment) -> Coded<Fragment> {
    let (ty, is_signed) = element(name)?;
    Ok(Fragment { is_signed, ..fragment(c.regroup(registers, ty)) }.as_tf32(c))
}

fn is_by_columns(op: Op, layout: FieldName) -> bool {
    op.get::<MMALayout>(layout) == MMALayout::Col
}

fn wmma_shape(op: Op) -> [usize; 3] {
    [field::m, field::n, field::k].map(|side| op.number(side) as usize)
}

fn wmma_tile(c: &mut Coder, op: Op, fragment: MMAFrag) -> Tile {
    let [m, n, k] = wmma_shape(op);
    let shape = match fragment {
        MMAFrag::A => [m, k],
        MMAFrag::B => [k, n],
        MMAFrag::C => [m, n],
    };
    let [start, stride] = [field::ptr, field::stride].map(|name| c.one(op.operand_named(name)));
    Tile { start, stride, is_by_columns: is_by_columns(op, field::layout), shape }
}

/// Each four lanes share a row, and the rows 8 to 15 follow in the same lanes. Further columns come after those.
fn accumulators(values: Regs) -> Fragment {
    Fragment::new(values, |lane, at| [0, lane / 4 + at / 2 % 2 * 8, at / 4 * 8 + lane % 4 * 2 + at % 2])
}

/// Of `mma.sync`. `sparse` holds the metadata and the selector.
pub fn warp_product(
    c: &mut Coder,
    shape: [usize; 3],
    names: [&str; 2],
    [a, b, sums]: [Regs; 3],
    sparse: Option<[Reg; 2]>,
) -> Coded<Product> {
    let width = element(names[0])?.0.width() as usize;
    let (per_register, halves) = (32usize.div_ceil(width), (shape[0] / 8).max(1));
    if shape == [8, 8, 4] && width == 16 {
        return lacking("the shape m8n8k4 with f16");
    }
    let depth = move |lane: usize, at: usize, step: usize| (step * 4 + lane % 4) * per_register + at % per_register;
    let a = typed(c, &a, names[0], |values| {
        Fragment::new(values, move |lane, at| {
            [0, lane / 4 + at / per_register % halves * 8, depth(lane, at, at / per_register / halves)]
        })
    })?;
    let b = typed(c, &b, names[1], |values| {
        Fragment::new(values, move |lane, at| [0, depth(lane, at, at / per_register), lane / 4])
    })?;
    let sparsity = sparse.map(|[metadata, selector]| {
        // So many lanes of each four hold the metadata.
        let (holders, selector) =
            (shape[2] / 16, c.value_of(selector).ok_or("has a selector that is no constant")? as usize % 4);
        let place: Box<dyn Fn(usize, usize) -> (usize, u32)> = match width {
            16 => Box::new(move |row, group| {
                (row % 8 * 4 + (selector * holders + group / 4) % 4, (row / 8 % 2 * 16 + group % 4 * 4) as u32)
            }),
            8 => Box::new(move |row, group| {
                (row % 8 * 4 + (selector * holders + group / 8 * 2 + row / 8) % 4, (group % 8 * 4) as u32)
            }),
            _ => return lacking("sparse elements of other than 8 or 16 bits"),
        };
        Ok(Sparsity { metadata, place })
    });
    Ok(Product { sparsity: sparsity.transpose()?, ..Product::new(shape, [a, b, accumulators(sums)]) })
}

fn check_rows(op: Op) -> Coded<()> {
    match op.matrix_shape() == [8, 8] && op.get::<LdStMatrixEltType>(field::eltType) == LdStMatrixEltType::B16 {
        true => Ok(()),
        false => lacking("matrices other than 8 by 8 of 16 bits"),
    }
}

/// Each eight lanes name the rows of one 8 by 8 matrix. Gives the address of a lane's two elements of each matrix.
fn row_elements(c: &mut Coder, row_address: Reg, count: usize, is_transposed: bool) -> Coded {
    c.whole_wave()?;
    let address = |at: usize| {
        let place = move |lane: usize| {
            if is_transposed { [lane % 4 * 2 + at % 2, lane / 4] } else { [lane / 4, lane % 4 * 2 + at % 2] }
        };
        let (holder, offset) = (
            c.locate(move |_, lane| (at / 2 * 8 + place(lane)[0]) as u64)?,
            c.locate(move |_, lane| 2 * place(lane)[1] as u64)?,
        );
        let row = c.read_lane(&[row_address], holder)[0];
        let is_aligned = c.formula([row], BOOL, |[row]| (row % 16 == 0).into());
        c.demand(is_aligned, Kind::Misaligned, "takes a row that is not aligned to 16 bytes");
        Ok(c.add(row, offset))
    };
    (0..2 * count.min(4)).map(address).collect()
}

fn load_rows(c: &mut Coder, row_address: Reg, count: usize, is_transposed: bool) -> Coded {
    let addresses = row_elements(c, row_address, count, is_transposed)?;
    let halves = addresses.into_iter().map(|address| c.load(address, 0, HALF_WORD, 2, Manner::PLAIN)).collect();
    c.sync_wave().map(|_| halves)
}

/// Permutes the pieces of 16 bytes in rows of so many bytes, as both the copy engine and `wgmma` do.
pub fn swizzled(address: u64, row_bytes: u64) -> u64 {
    address ^ (address >> 3 & (row_bytes - 16))
}

/// A `wgmma`. It reads its factors when it is issued.
pub struct Warpgroup<'n> {
    pub shape: [usize; 3],
    pub names: [&'n str; 2],
    pub descriptors: [Reg; 2],
    /// Whether the elements of a factor that lie side by side are of one depth.
    pub is_transposed: [bool; 2],
    pub is_negated: bool,
    pub adds: Reg,
    pub saturates: bool,
}

/// The address of an element in a row of A, or a column of B, at a depth.
fn described(descriptor: u64, [outer, depth]: [u64; 2], bytes: u64, is_transposed: bool) -> u64 {
    let [start, leading, stride] = [0, 16, 32].map(|at| (descriptor >> at & 0x3FFF) << 4);
    let row_bytes = [16, 128, 64, 32][(descriptor >> 62) as usize];
    let (row, along) = if is_transposed { (depth, outer * bytes) } else { (outer, depth * bytes) };
    let [row_groups, row_pieces] = if is_transposed && row_bytes == 16 { [leading, stride] } else { [stride, leading] };
    swizzled(
        start + row / 8 * row_groups + row % 8 * row_bytes + along / row_bytes * row_pieces + along % row_bytes,
        row_bytes,
    )
}

impl Warpgroup<'_> {
    /// Each wave has 16 rows of the result.
    pub fn multiply(&self, c: &mut Coder, result: &str, sums: &[Reg]) -> Coded {
        let ([_, n, k], wave) = (self.shape, c.wave_in_block()?);
        c.afford(n.saturating_mul(k))?;
        c.whole_wave()?;
        let mut factor = |side: usize, shape: [usize; 2]| {
            let ((ty, is_signed), count, is_transposed) =
                (element(self.names[side])?, shape[0] * shape[1] / 32, self.is_transposed[side]);
            let load = |index| {
                let [row, column] = opaque_coordinates(c, shape, count, index)?;
                let address = c.per_lane(&[self.descriptors[side], wave, row, column], I64, move |cx, _, x| {
                    let place = if side == 0 { [x[1] % 4 * 16 + x[2], x[3]] } else { [x[3], x[2]] };
                    Ok(cx.completed(described(x[0], place, ty.bytes(), is_transposed)))
                });
                let value = c.load(address, 0, ty, 1, Manner::PLAIN);
                Ok(if self.is_negated && side == 0 { c.with(Binary::Xor, value, ty.sign_bit() as i64) } else { value })
            };
            Ok::<_, String>(
                Fragment { is_signed, ..Fragment::opaque((0..count).map(load).collect::<Coded>()?, shape) }.as_tf32(c),
            )
        };
        let (a, b, ty) = (factor(0, [16, k])?, factor(1, [k, n])?, element(result)?.0);
        let starts = c.regroup(sums, ty);
        let zeros = vec![c.int(ty, 0); starts.len()];
        let starts = accumulators(c.select_all(self.adds, &starts, &zeros));
        let results = Product { saturates: self.saturates, ..Product::new([16, n, k], [a, b, starts]) }.emit(c)?;
        c.bitcast(&results, &sums.iter().map(|sum| sum.ty).collect::<Vec<_>>())
    }
}
