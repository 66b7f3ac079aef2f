//! How `mma.sync` spreads a matrix over a warp: in tiles of eight rows, of which each lane holds one register.

use super::chains::Role;
use crate::ir::{AffineExpr, AffineOp, Type};

pub const TILE_ROWS: i64 = 8;
const LANES_PER_ROW: i64 = 4;

pub fn remainder(value: AffineExpr, divisor: i64) -> AffineExpr {
    AffineExpr::binary(AffineOp::Mod, value, divisor.into())
}

#[derive(Clone, Copy)]
pub struct Fragment {
    element: Type,
    /// The elements in a register.
    pub width: i64,
    /// The number of tiles down and across. Registers count them downwards first.
    pub tiles: [i64; 2],
}

impl Fragment {
    /// `None` if `mma.sync` has no such operand.
    pub fn of(matrix: Type, role: Role) -> Option<Fragment> {
        let element = matrix.element_or_self();
        let width = match element {
            _ if element == Type::F32 || element == Type::F64 => 1 + i64::from(role == Role::Sum),
            _ if element == Type::F16 || element == Type::I32 => 2,
            _ if element == Type::I8 => 4,
            _ if element == Type::int(4) => 8,
            _ => return None,
        };
        Fragment::with_width(matrix, width)
    }

    pub fn with_width(matrix: Type, width: i64) -> Option<Fragment> {
        /// Far more than a lane has.
        const MOST_REGISTERS: i64 = 1 << 12;
        let &[rows, columns] = matrix.dims() else { return None };
        let tiles = [rows / TILE_ROWS, columns / (LANES_PER_ROW * width)];
        let is_whole = rows % TILE_ROWS == 0 && columns % (LANES_PER_ROW * width) == 0 && !matrix.is_scalable();
        let fits = tiles[0].saturating_mul(tiles[1]) <= MOST_REGISTERS;
        (is_whole && fits).then_some(Fragment { element: matrix.element_or_self(), width, tiles })
    }

    pub fn registers(self) -> i64 {
        self.tiles[0] * self.tiles[1]
    }

    pub fn tile_columns(self) -> i64 {
        LANES_PER_ROW * self.width
    }

    /// What one lane holds.
    pub fn ty(self) -> Type {
        Type::vector(&[self.registers(), self.width], self.element)
    }

    /// The row and the column of an element, from the lane (`d0`) and its number in the lane (`d1`).
    pub fn coordinates(self) -> [AffineExpr; 2] {
        let (lane, number) = (AffineExpr::dim(0), AffineExpr::dim(1));
        let register = number.floor_div(self.width);
        let row = remainder(register, self.tiles[0]) * TILE_ROWS + lane.floor_div(LANES_PER_ROW);
        let corner = register.floor_div(self.tiles[0]) * self.tile_columns();
        [row, corner + remainder(lane, LANES_PER_ROW) * self.width + remainder(number, self.width)]
    }
}
