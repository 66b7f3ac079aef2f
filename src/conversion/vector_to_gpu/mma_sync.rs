//! Matrices as the registers of `nvgpu.mma.sync`, which each lane loads and stores for itself.

use rustc_hash::FxHashSet;

use super::chains::{Matrices, Outcome, Role};
use super::fragment::{Fragment, TILE_ROWS, remainder};
use super::prepare::is_oriented;
use crate::dialects::affine::composed_apply;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::nvgpu::element_bits;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::reduce::kind_of;
use crate::dialects::vector::shape::{array_ints, int_array};
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{AffineExpr, AffineMap, Attr, Op, OpId, Type, Value, ValueId};
use crate::rewrite::{ConstantOp, Rewriter};
use crate::spec::cases::{AddressSpace, CombiningKind};
use crate::spec::ops::arith::CONSTANT;
use crate::spec::ops::vector::{CONTRACT, EXTRACT_STRIDED_SLICE, TRANSFER_READ, TRANSFER_WRITE};
use crate::spec::ops::{gpu, memref, nvgpu, vector};
use crate::spec::prelude::*;
use crate::spec::{attrs, field};

fn role(value: Value) -> Role {
    let product = value.users().find(|user| user.is(CONTRACT));
    product.and_then(|product| Role::as_factor(value, product)).unwrap_or(Role::Sum)
}

fn is_plain(transfer: Transfer) -> bool {
    let base = transfer.base.ty();
    let is_matrix = transfer.vector.ty().rank() == 2 && transfer.map.results.len() == 2;
    transfer.mask.is_none() && transfer.is_in_bounds() && is_matrix && base.is_memref() && base.has_unit_inner_stride()
}

/// Whether `nvgpu.ldmatrix` has to transpose, if it can do a read.
fn ldmatrix_transposes(read: Transfer, fragment: Fragment) -> Option<bool> {
    let space = read.base.ty().memory_space()?.case_of(attrs::gpu::ADDRESS_SPACE);
    let (bits, last) = (element_bits(read.vector.ty()), read.map.dims - 1);
    let [row, column] = [read.map.results[0].as_dim()?, read.map.results[1].as_dim()?];
    let fits = space == Some(AddressSpace::Workgroup) && fragment.width * bits == 32;
    let is_contiguous = read.map.is_minor_identity() || bits == 16 && (row == last || column == last);
    (fits && is_contiguous && matches!(fragment.registers(), 1 | 2 | 4)).then_some(row > column)
}

/// The memory of a transfer, as one lane addresses it.
struct Memory {
    base: ValueId,
    indices: Vec<ValueId>,
    map: AffineMap<'static>,
    lane: ValueId,
}

impl Memory {
    fn of(rewriter: &mut Rewriter, op: OpId) -> Memory {
        let lane = rewriter.apply_as(gpu::LANE_ID, &[], Type::INDEX);
        let transfer = Transfer::of(rewriter.op(op));
        Memory { base: transfer.base.id, indices: transfer.indices.ids().to_vec(), map: transfer.map, lane }
    }

    /// The indices of a row and a column, which follow from the lane and perhaps the number of an element.
    fn at(&self, rewriter: &mut Rewriter, coordinates: [AffineExpr; 2], number: Option<ValueId>) -> Vec<ValueId> {
        let mut indices = self.indices.clone();
        for (along, offset) in self.map.results.iter().zip(coordinates) {
            let Some(dim) = along.as_dim() else { continue };
            let inputs: Vec<Mixed> =
                [self.lane].into_iter().chain(number).chain([indices[dim]]).map(Mixed::from).collect();
            let map = AffineMap::new(inputs.len(), 0, [AffineExpr::dim(inputs.len() - 1) + offset]);
            indices[dim] = composed_apply(rewriter, map, &inputs);
        }
        indices
    }

    fn load_each(&self, rewriter: &mut Rewriter, fragment: Fragment) -> Option<ValueId> {
        let (ty, by_register) = (fragment.ty(), self.map.is_minor_identity());
        let zero = rewriter.arith_number(ty.element_or_self(), 0)?;
        let start = rewriter.vector_broadcast(zero, ty);
        let step = if by_register { fragment.width as usize } else { 1 };
        Some((0..fragment.registers() * fragment.width).step_by(step).fold(start, |result, number| {
            let position = [number / fragment.width, number % fragment.width];
            let number = rewriter.index_constant(number);
            let indices = self.at(rewriter, fragment.coordinates(), Some(number));
            let (kind, loaded, position) = match by_register {
                true => (vector::LOAD, Type::vector(&[fragment.width], ty.element_or_self()), &position[..1]),
                false => (memref::LOAD, ty.element_or_self(), &position[..]),
            };
            let part = rewriter.emit(rewriter.build(kind).operand(self.base).group(&indices).result(loaded));
            rewriter.vector_insert(part, result, position)
        }))
    }

    /// Each eight lanes point to the rows, in memory, of the next tile.
    fn load_tiles(&self, rewriter: &mut Rewriter, fragment: Fragment, transposes: bool, goes_across: bool) -> ValueId {
        let (lane, [down, across]) = (AffineExpr::dim(0), fragment.tiles);
        let (tile, line) = (lane.floor_div(TILE_ROWS), remainder(lane, TILE_ROWS));
        let coordinates = if !transposes {
            [remainder(lane, down * TILE_ROWS), lane.floor_div(down * TILE_ROWS) * fragment.tile_columns()]
        } else if goes_across || down == 1 || across == 1 {
            [lane.floor_div(across * TILE_ROWS) * TILE_ROWS, remainder(lane, across * TILE_ROWS)]
        } else {
            [remainder(tile, down) * TILE_ROWS, tile.floor_div(down) * TILE_ROWS + line]
        };
        let indices = self.at(rewriter, coordinates, None);
        let state = nvgpu::Ldmatrix::build(rewriter.loc, self.base, &indices, transposes, fragment.registers());
        rewriter.emit(state.result(fragment.ty()))
    }

    fn store(&self, rewriter: &mut Rewriter, fragment: Fragment, registers: ValueId) {
        for register in 0..fragment.registers() {
            let number = rewriter.index_constant(register * fragment.width);
            let part = rewriter.vector_extract(registers, &[register]);
            let indices = self.at(rewriter, fragment.coordinates(), Some(number));
            rewriter.create(vector::Store::build(rewriter.loc, part, self.base, &indices));
        }
    }
}

#[derive(Default)]
pub struct MmaSync {
    /// The reads whose registers count the tiles across first. Only slices are taken of them.
    goes_across: FxHashSet<ValueId>,
}

impl MmaSync {
    /// The registers of its source that a slice consists of, if it takes whole tiles.
    fn sliced_registers(&self, slice: Op, width: i64) -> Option<Vec<i64>> {
        let (source, offsets) = (slice.operand(0), array_ints(slice, field::offsets));
        let [whole, part] =
            [Fragment::with_width(source.ty(), width)?, Fragment::with_width(slice.result(0).ty(), width)?];
        let [row, column] = [0, 1].map(|dim| offsets.get(dim).copied().unwrap_or(0));
        let number = |register: i64| {
            let (down, across) =
                (row / TILE_ROWS + register % part.tiles[0], column / whole.tile_columns() + register / part.tiles[0]);
            if self.goes_across.contains(&source.id) {
                down * whole.tiles[1] + across
            } else {
                across * whole.tiles[0] + down
            }
        };
        (row % TILE_ROWS == 0 && column % whole.tile_columns() == 0)
            .then(|| (0..part.registers()).map(number).collect())
    }

    fn slice(&self, rewriter: &mut Rewriter, op: OpId, source: ValueId, ty: Type) -> Option<ValueId> {
        let registers = self.sliced_registers(rewriter.op(op), ty.dims()[1])?;
        Some(match registers.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
            true => rewriter.vector_extract_slice(source, &[registers[0], 0], ty.dims()),
            false => rewriter.vector_shuffle(source, source, &registers),
        })
    }
}

fn product_type(op: Op, operands: &[Type]) -> Option<Type> {
    let roles = [Role::Left, Role::Right, Role::Sum];
    let wanted = op.operands().zip(roles).map(|(matrix, role)| Fragment::of(matrix.ty(), role).map(Fragment::ty));
    let [factor, sum] = [0, 2].map(|index| op.operand(index).ty().element_or_self());
    let sum_fits =
        if factor.is_float() { sum == factor || [factor, sum] == [Type::F16, Type::F32] } else { sum == Type::I32 };
    (wanted.eq(operands.iter().copied().map(Some)) && sum_fits && factor != Type::I32).then(|| operands[2])
}

impl Matrices for MmaSync {
    const CONVERTS_PARTS: bool = false;

    fn starts_chain(&self, op: Op) -> bool {
        op.is(CONTRACT)
    }

    fn admits(&self, op: Op) -> bool {
        match op.kind() {
            TRANSFER_READ => is_plain(Transfer::of(op)),
            TRANSFER_WRITE => is_plain(Transfer::of(op)) && Transfer::of(op).map.is_minor_identity(),
            CONTRACT => is_oriented(op, true) && kind_of(op) == CombiningKind::Add,
            CONSTANT => op.constant().and_then(Attr::scalar_or_splat).is_some(),
            EXTRACT_STRIDED_SLICE => op.users().any(|user| user.is(CONTRACT)) && role(op.result(0)) != Role::Left,
            _ => false,
        }
    }

    fn plan(&mut self, op: Op, operands: &[Type]) -> Option<Outcome> {
        if op.is(TRANSFER_WRITE) {
            return Some(Outcome::Writes);
        }
        let result = op.result(0);
        if op.is(CONTRACT) {
            return Some(Outcome::Gives(result.id, product_type(op, operands)?));
        }
        let fragment = Fragment::of(result.ty(), role(result))?;
        if op.is(EXTRACT_STRIDED_SLICE) {
            self.sliced_registers(op, fragment.width).filter(|_| operands[0].dims()[1] == fragment.width)?;
        } else if op.is(TRANSFER_READ)
            && ldmatrix_transposes(Transfer::of(op), fragment) == Some(true)
            && op.users().all(|user| user.is(EXTRACT_STRIDED_SLICE))
        {
            self.goes_across.insert(result.id);
        }
        Some(Outcome::Gives(result.id, fragment.ty()))
    }

    fn emit(&self, rewriter: &mut Rewriter, id: OpId, operands: &[ValueId], ty: Option<Type>) -> Option<ValueId> {
        let op = rewriter.op(id);
        match op.kind() {
            TRANSFER_READ => {
                let fragment = Fragment::with_width(op.result(0).ty(), ty?.dims()[1])?;
                let transposes = ldmatrix_transposes(Transfer::of(op), fragment);
                let goes_across = self.goes_across.contains(&op.result(0).id);
                let memory = Memory::of(rewriter, id);
                match transposes {
                    Some(transposes) => Some(memory.load_tiles(rewriter, fragment, transposes, goes_across)),
                    None => memory.load_each(rewriter, fragment),
                }
            }
            TRANSFER_WRITE => {
                let fragment = Fragment::with_width(op.operand(0).ty(), rewriter.ty(operands[0]).dims()[1])?;
                Memory::of(rewriter, id).store(rewriter, fragment, operands[0]);
                None
            }
            CONTRACT => {
                let [left, right] = [0, 1].map(|side| op.operand(side).ty().dims());
                let shape = int_array(&[left[0], right[0], left[1]]);
                let state = rewriter.build(nvgpu::MMA_SYNC).operands(operands).attr(field::mmaShape, shape);
                Some(rewriter.emit(state.result(ty?)))
            }
            CONSTANT => Some(rewriter.arith_constant(Attr::splat(ty?, op.constant()?.scalar_or_splat()?))),
            _ => self.slice(rewriter, id, operands[0], ty?),
        }
    }
}
