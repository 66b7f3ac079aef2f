//! One view of every structured op: its inputs and inits, its indexing maps, its loops and its body.

use super::table;
use crate::ir::{AffineExpr, AffineMap, Block, DYNAMIC, Op, Type, Values};
use crate::spec::cases::LoopKind;
use crate::spec::ops::linalg::{BROADCAST, CONTRACT, ELEMENTWISE, GENERIC, REDUCE, TRANSPOSE};
use crate::spec::prelude::*;
use crate::spec::{Field, attrs, field};

pub fn is_buffer(ty: Type) -> bool {
    ty.is_memref() || ty.is_unranked_memref()
}

/// The sizes that an operand's map indexes. A vector counts as one element.
pub fn shape_of(ty: Type) -> &'static [i64] {
    if ty.is_vector() { &[] } else { ty.dims() }
}

/// The type in which the body sees an operand.
pub fn element_of(ty: Type) -> Type {
    if ty.is_vector() || ty.shape().is_none() { ty } else { ty.element_or_self() }
}

/// The operands that a linalg op writes, or on tensors takes its results' first values from.
pub fn inits_of(op: Op<'_>) -> Option<Values<'_>> {
    op.def().data("destination_style").map(|_| op.values_of(Field::Operands(1)))
}

/// A loop nest that runs its body once for each point, on the elements that the maps pick.
#[derive(Clone, Copy)]
pub struct Structured<'a>(pub Op<'a>);

impl<'a> Structured<'a> {
    pub fn of(op: Op<'a>) -> Option<Self> {
        op.def().data("structured").map(|_| Structured(op))
    }

    pub fn inputs(self) -> Values<'a> {
        self.0.values_of(Field::Operands(0))
    }

    /// They follow the inputs among the operands.
    pub fn inits(self) -> Values<'a> {
        self.0.values_of(Field::Operands(1))
    }

    /// It has an argument for each operand, and yields an element for each init.
    pub fn body(self) -> Option<Block<'a>> {
        self.0.regions().next()?.entry()
    }

    /// Whether the body uses the elements of an operand.
    pub fn reads(self, operand: usize) -> bool {
        self.body().and_then(|body| body.arguments().get(operand)).is_none_or(|element| !element.is_unused())
    }

    /// The number of loops, where the op has one for each dimension of an operand.
    fn rank(self) -> usize {
        let whole = if self.0.is(REDUCE) { self.inputs() } else { self.inits() };
        whole.first().map_or(0, |operand| shape_of(operand.ty()).len())
    }

    /// For each operand, the map from the loops to its subscripts.
    pub fn maps(self) -> Vec<AffineMap<'static>> {
        let op = self.0;
        let is_stated = op.def().slot(field::indexing_maps).is_some() && op.attr(field::indexing_maps).is_some();
        if is_stated || op.is(ELEMENTWISE) {
            return op.array(field::indexing_maps).iter().filter_map(|map| map.as_affine_map()).collect();
        }
        if let Some(maps) = table::maps(op.def(), op.attr(field::strides), op.attr(field::dilations)) {
            return maps;
        }
        let rank = self.rank();
        let all = AffineMap::identity(rank);
        let kept = || AffineMap::of_dims(rank, (0..rank).filter(|&dim| !self.lists(dim)));
        match op.kind() {
            REDUCE => [vec![all; self.inputs().len()], vec![kept(); self.inits().len()]].concat(),
            BROADCAST => vec![kept(), all],
            TRANSPOSE => {
                let order = op.ints(field::permutation);
                let place = |dim| order.iter().position(|&entry| entry == dim as i64);
                vec![AffineMap::of_dims(rank, (0..rank).filter_map(place)), all]
            }
            _ => {
                let map = |ty| if shape_of(ty).is_empty() { AffineMap::of_dims(rank, []) } else { all };
                op.operands().types().map(map).collect()
            }
        }
    }

    fn lists(self, dim: usize) -> bool {
        self.0.ints(field::dimensions).contains(&(dim as i64))
    }

    /// The kind of each loop, outermost first.
    pub fn iterators(self) -> Vec<LoopKind> {
        let op = self.0;
        let kind = |reduces| if reduces { LoopKind::Reduction } else { LoopKind::Parallel };
        let written = match op.kind() {
            GENERIC => {
                let stated = op.array(field::iterator_types).iter();
                return stated.filter_map(|kind| kind.case_of(attrs::linalg::ITERATOR_TYPE)).collect();
            }
            CONTRACT => self.maps().pop(),
            _ => table::maps(op.def(), None, None).and_then(|mut maps| maps.pop()),
        };
        match written {
            Some(map) => (0..map.dims).map(|dim| kind(!map.uses(AffineExpr::dim(dim)))).collect(),
            None => (0..self.rank()).map(|dim| kind(op.is(REDUCE) && self.lists(dim))).collect(),
        }
    }

    /// For each loop, the first operand and dimension whose subscript it is alone. Their size is the loop's.
    pub fn loop_sources(self) -> Option<Vec<(usize, usize)>> {
        let maps = self.maps();
        let source =
            |dim| maps.iter().enumerate().find_map(|(operand, map)| Some((operand, map.result_position(dim)?)));
        (0..maps.iter().map(|map| map.dims).max().unwrap_or(0)).map(source).collect()
    }

    /// How often each loop runs, or `DYNAMIC`.
    pub fn loop_sizes(self) -> Option<Vec<i64>> {
        let size = |(operand, dim): (usize, usize)| shape_of(self.0.operands().get(operand)?.ty()).get(dim).copied();
        Some(self.loop_sources()?.into_iter().map(|source| size(source).unwrap_or(DYNAMIC)).collect())
    }
}
