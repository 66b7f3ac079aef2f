//! Guesses the open sizes of an argument from the ops that use it, so that the shapes of an input agree.

use crate::dialects::linalg::Structured;
use crate::ir::{DYNAMIC, Op, Value};
use crate::spec::field;
use crate::spec::ops::{memref, tensor};
use crate::spec::prelude::*;

/// A size as a function of the one that an input gives to all others.
#[derive(Clone, Copy, PartialEq)]
pub struct Guess {
    /// Where the usual size is 1.
    least: i64,
    slope: i64,
}

impl Guess {
    pub const USUAL: Guess = Guess { least: 1, slope: 1 };

    fn fixed(size: i64) -> Option<Guess> {
        (size != DYNAMIC).then_some(Guess { least: size, slope: 0 })
    }

    pub fn size(self, usual: i64) -> i64 {
        self.least.saturating_add(self.slope.saturating_mul(usual - 1)).max(0)
    }
}

/// What the last point of a loop nest reaches.
fn by_loops(nest: Structured, operand: usize, dim: usize) -> Option<Guess> {
    let (subscript, maps) = (*nest.maps().get(operand)?.results.get(dim)?, nest.maps());
    let stated = |at: usize| {
        let mut sizes = maps.iter().zip(nest.0.operands().types());
        sizes.find_map(|(map, ty)| ty.dims().get(map.result_position(at)?).copied().filter(|&size| size != DYNAMIC))
    };
    let reach = |usual: i64| {
        let last: Vec<_> = (0..maps[operand].dims).map(|at| Some(stated(at).unwrap_or(usual) - 1)).collect();
        subscript.evaluate(&last, &[]).ok()?.checked_add(1)
    };
    Some(Guess { least: reach(1)?, slope: reach(2)?.checked_sub(reach(1)?)? })
}

fn by_slice(op: Op, dim: usize) -> Option<Guess> {
    let number = |list, default| op.ints(list).get(dim).map(|&it| if it == DYNAMIC { default } else { it });
    let reach = number(field::static_sizes, 1)?.checked_sub(1)?.checked_mul(number(field::static_strides, 1)?)?;
    Some(Guess { least: number(field::static_offsets, 0)?.checked_add(reach)?.checked_add(1)?, slope: 1 })
}

fn by_user(user: Op, operand: usize, dim: usize) -> Option<Guess> {
    match (user.kind(), operand) {
        _ if let Some(nest) = Structured::of(user) => by_loops(nest, operand, dim),
        (tensor::CAST | memref::CAST, _) => Guess::fixed(*user.result(0).ty().dims().get(dim)?),
        (tensor::EXTRACT_SLICE | memref::SUBVIEW, 0) | (tensor::INSERT_SLICE, 1) => by_slice(user, dim),
        _ => None,
    }
}

/// For each dimension. A fixed size goes before the largest of the others.
pub fn guesses(argument: Value) -> Vec<Guess> {
    const MOST_USES: usize = 64;
    let guess = |dim: usize| {
        let all = argument.uses().take(MOST_USES).filter_map(|it| by_user(it.user, it.index, dim));
        all.max_by_key(|it| (it.slope == 0, it.least)).unwrap_or(Guess::USUAL)
    };
    let open = argument.ty().dims().iter().enumerate();
    open.map(|(dim, &size)| Guess::fixed(size).unwrap_or_else(|| guess(dim))).collect()
}
