//! The tensor dialect.

use super::control::mixed;
use super::views::{check_slice, dim, rank, reshape as reshape_by_descriptor, slice};
use super::{Meaning, nothing, on};
use crate::dialects::memref::view_types::{groups, kept};
use crate::dialects::tensor::shapes::dropped_dims;
use crate::ir::{DYNAMIC, Op, Type};
use crate::simulate::coder::layout::{is_unranked, positions};
use crate::simulate::coder::{Binary, Coded, Coder, MemRef, Regs, Relation};
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{I64, Reg};
use crate::spec::field;
use crate::spec::ops::tensor;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[tensor::YIELD], nothing),
    on(&[tensor::EMPTY], |c, op| Ok(undefined(c, op, &c.all(op.operands()))?.regs())),
    on(&[tensor::SPLAT], |c, op| {
        let result = undefined(c, op, &c.all(op.operands().slice(1..)))?;
        c.fill(&result, |c, _| Ok(c.get(op.operand(0))))
    }),
    on(&[tensor::GENERATE], |c, op| {
        let result = undefined(c, op, &c.all(op.operands()))?;
        c.fill(&result, |c, indices| c.region(op.region(0), indices))
    }),
    on(&[tensor::FROM_ELEMENTS], |c, op| {
        let result = undefined(c, op, &[])?;
        for (element, position) in op.operands().zip(positions(op.result(0).ty().dims())) {
            let indices: Regs = position.into_iter().map(|index| c.index(index)).collect();
            c.write_element(&result, &indices, &c.get(element))?;
        }
        Ok(result.regs())
    }),
    on(&[tensor::CONCAT], concatenate),
    on(&[tensor::PAD], pad),
    on(&[tensor::DIM], dim),
    on(&[tensor::RANK], |c, op| Ok(vec![rank(c, op.operand(0))])),
    on(&[tensor::EXTRACT], |c, op| {
        let source = c.memref(op.operand(0))?;
        c.read_element(&source, &c.all(op.group(field::indices)))
    }),
    on(&[tensor::INSERT], |c, op| {
        let result = c.destination(op, op.operand(1))?;
        c.write_element(&result, &c.all(op.group(field::indices)), &c.get(op.operand(0)))?;
        Ok(result.regs())
    }),
    on(&[tensor::GATHER], gather),
    on(&[tensor::SCATTER], scatter),
    on(&[tensor::EXTRACT_SLICE], |c, op| {
        let (source, ty) = (c.memref(op.operand(0))?, op.result(0).ty());
        let window = window(c, op, source, ty)?;
        let result = c.new_tensor(ty, &window.sizes)?;
        copy(c, &window, &result)?;
        Ok(result.regs())
    }),
    on(&[tensor::INSERT_SLICE], |c, op| {
        let result = c.destination(op, op.operand(1))?;
        insert_slice(c, op, result.clone())?;
        Ok(result.regs())
    }),
    // The loop has made the storage of a shared output its own.
    on(&[tensor::PARALLEL_INSERT_SLICE], |c, op| {
        let shared = c.memref(op.operand(1))?;
        insert_slice(c, op, shared)
    }),
    on(&[tensor::CAST, tensor::BITCAST], |c, op| {
        let address = c.flattened(op.operand(0))?.aligned;
        c.shaped_like(op.result(0).ty(), address, op.operand(0))
    }),
    on(&[tensor::RESHAPE], reshape),
    on(&[tensor::COLLAPSE_SHAPE], |c, op| {
        let source = c.memref(op.operand(0))?;
        let sizes = group_sizes(c, op, &source.sizes);
        reshaped(c, op, &sizes)
    }),
    on(&[tensor::EXPAND_SHAPE], |c, op| {
        let (source, sizes) = (c.memref(op.operand(0))?, mixed(c, op, field::output_shape, field::static_output_shape));
        let joined = group_sizes(c, op, &sizes);
        c.demand_sizes(&source.sizes, &joined);
        reshaped(c, op, &sizes)
    }),
];

/// The op's result with no element defined. `dynamic` holds the sizes that its type leaves open.
pub fn undefined(c: &mut Coder, op: Op, dynamic: &[Reg]) -> Coded<MemRef> {
    let (ty, mut dynamic) = (op.result(0).ty(), dynamic.iter().copied());
    let size = |&stated: &i64| if stated == DYNAMIC { dynamic.next() } else { Some(c.index(stated)) };
    let sizes: Regs = ty.dims().iter().map(size).collect::<Option<_>>().ok_or("lacks a size")?;
    c.new_tensor(ty, &sizes)
}

fn copy(c: &mut Coder, from: &MemRef, to: &MemRef) -> Coded {
    c.demand_sizes(&from.sizes, &to.sizes);
    c.copy_elements(&from.regs(), &to.regs(), to.element)
}

/// The part of `whole` that a slice names, with the rank of `part`.
fn window(c: &mut Coder, op: Op, whole: MemRef, part: Type) -> Coded<MemRef> {
    let [offsets, sizes, steps] = slice(c, op);
    check_slice(c, &whole, [&offsets, &sizes, &steps]);
    let dropped =
        dropped_dims(op.ints(field::static_sizes), part.dims()).ok_or("has sizes that do not fit its type")?;
    let (offset, strides) =
        (c.dot(whole.offset, &offsets, &whole.strides), c.combine_all(Binary::Mul, &steps, &whole.strides));
    Ok(MemRef { offset, sizes: kept(&sizes, &dropped), strides: kept(&strides, &dropped), ..whole })
}

fn insert_slice(c: &mut Coder, op: Op, whole: MemRef) -> Coded {
    let (source, window) = (c.memref(op.operand(0))?, window(c, op, whole, op.operand(0).ty())?);
    copy(c, &source, &window)
}

fn concatenate(c: &mut Coder, op: Op) -> Coded {
    let along = op.int(field::dim).unwrap_or(0) as usize;
    let parts = op.operands().map(|part| c.memref(part)).collect::<Coded<Vec<_>>>()?;
    let mut sizes = parts.first().ok_or("has no operand")?.sizes.clone();
    sizes[along] = parts.iter().fold(c.index(0), |sum, part| c.add(sum, part.sizes[along]));
    let result = c.new_tensor(op.result(0).ty(), &sizes)?;
    let mut window = result.clone();
    for part in parts {
        window.sizes[along] = part.sizes[along];
        copy(c, &part, &window)?;
        window.offset = c.dot(window.offset, &[part.sizes[along]], &[window.strides[along]]);
    }
    Ok(result.regs())
}

/// Whether each index is below its size, and not negative.
pub fn is_inside(c: &mut Coder, indices: &[Reg], sizes: &[Reg]) -> Reg {
    indices.iter().zip(sizes).fold(c.truth(true), |all, (&index, &size)| {
        let is_below = c.relate(Relation::Ult, index, size);
        c.and(all, is_below)
    })
}

fn pad<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let source = c.memref(op.operand(0))?;
    let (low, high) = (mixed(c, op, field::low, field::static_low), mixed(c, op, field::high, field::static_high));
    for &amount in low.iter().chain(&high) {
        let is_amount = c.relate_to(Relation::Sge, amount, 0);
        c.demand(is_amount, Kind::Undefined, "pads by a negative amount");
    }
    let sizes = [&low, &high].iter().fold(source.sizes.clone(), |sizes, amounts| {
        sizes.iter().zip(*amounts).map(|(&a, &b)| c.without_wrap(Binary::Add, a, b, [true, false])).collect()
    });
    let (result, types) = (c.new_tensor(op.result(0).ty(), &sizes)?, c.scalars(source.element)?);
    c.fill(&result, |c, indices| {
        let inner = c.combine_all(Binary::Sub, indices, &low);
        let is_inside = is_inside(c, &inner, &source.sizes);
        c.choose(&[is_inside], &types, |c, arm| match arm {
            0 => c.read_element(&source, &inner),
            _ => c.region(op.region(0), indices),
        })
    })
}

/// The slices of a tensor that a gather or a scatter picks.
struct Picks {
    whole: MemRef,
    coordinates: MemRef,
    dims: &'static [i64],
    /// Whether the tensor of slices lacks the picked dimensions, and does not have them with the size 1.
    is_reduced: bool,
}

impl Picks {
    fn new(whole: MemRef, coordinates: MemRef, dims: &'static [i64], slices: Type) -> Picks {
        let is_reduced = slices.rank() + 1 < coordinates.sizes.len() + whole.sizes.len();
        Picks { whole, coordinates, dims, is_reduced }
    }

    /// The sizes of the list of coordinates.
    fn leading(&self) -> &[Reg] {
        self.coordinates.sizes.split_last().map_or(&[], |(_, leading)| leading)
    }

    fn slice_sizes(&self, c: &mut Coder) -> Regs {
        let own = (0..).zip(&self.whole.sizes).filter_map(|(dim, &size)| match self.dims.contains(&dim) {
            true => (!self.is_reduced).then(|| c.index(1)),
            false => Some(size),
        });
        self.leading().iter().copied().chain(own).collect()
    }

    fn coordinates_at(&self, c: &mut Coder, place: &[Reg]) -> Coded {
        let coordinate = |part: usize| {
            let indices = [place, &[c.index(part)]].concat();
            let value = c.read_element(&self.coordinates, &indices)?[0];
            Ok(c.resize(value, I64, true))
        };
        (0..self.dims.len()).map(coordinate).collect()
    }

    /// The indices in the whole of an element of the slices.
    fn indices(&self, c: &mut Coder, in_slices: &[Reg]) -> Coded {
        let (place, rest) = in_slices.split_at(self.leading().len());
        let (coordinates, mut rest) = (self.coordinates_at(c, place)?, rest.iter().copied());
        let index = |dim: usize| {
            let picked = self.dims.iter().position(|&it| it == dim as i64).map(|part| coordinates[part]);
            picked.or(if picked.is_some() && self.is_reduced { None } else { rest.next() })
        };
        (0..self.whole.sizes.len()).map(index).collect::<Option<_>>().ok_or_else(|| "lacks a dimension".into())
    }

    fn demand_unique(&self, c: &mut Coder) -> Coded {
        let sizes: Regs = self.dims.iter().map(|&dim| self.whole.sizes[dim as usize]).collect();
        let free = c.new_tensor(Type::tensor(&vec![DYNAMIC; sizes.len()], Type::I1), &sizes)?;
        let (holder, [no, yes]) = (c.keep(&free.regs()), [false, true].map(|it| c.truth(it)));
        c.fill(&free, |_, _| Ok(vec![yes]))?;
        c.each_index(self.leading(), |c, place| {
            let coordinates = self.coordinates_at(c, place)?;
            let is_free = c.read_element(&free, &coordinates)?[0];
            c.demand(is_free, Kind::Undefined, "has coordinates that are not unique");
            c.write_element(&free, &coordinates, &[no])
        })?;
        c.let_go(vec![holder]);
        Ok(Vec::new())
    }
}

fn gather(c: &mut Coder, op: Op) -> Coded {
    let ty = op.result(0).ty();
    let picks = Picks::new(c.memref(op.operand(0))?, c.memref(op.operand(1))?, op.ints(field::gather_dims), ty);
    let sizes = picks.slice_sizes(c);
    let result = c.new_tensor(ty, &sizes)?;
    c.fill(&result, |c, indices| {
        let indices = picks.indices(c, indices)?;
        c.read_element(&picks.whole, &indices)
    })?;
    if op.flag(field::unique) {
        picks.demand_unique(c)?;
    }
    Ok(result.regs())
}

fn scatter(c: &mut Coder, op: Op) -> Coded {
    let (source, result) = (c.memref(op.operand(0))?, c.destination(op, op.operand(1))?);
    let picks = Picks::new(result, c.memref(op.operand(2))?, op.ints(field::scatter_dims), op.operand(0).ty());
    let sizes = picks.slice_sizes(c);
    c.demand_sizes(&source.sizes, &sizes);
    c.each_index(&source.sizes, |c, indices| {
        let (value, indices) = (c.read_element(&source, indices)?, picks.indices(c, indices)?);
        c.write_element(&picks.whole, &indices, &value)
    })?;
    picks.demand_unique(c)?;
    Ok(picks.whole.regs())
}

fn group_sizes(c: &mut Coder, op: Op, sizes: &[Reg]) -> Regs {
    groups(op).iter().map(|group| c.count_of(&group.iter().map(|&dim| sizes[dim]).collect::<Regs>())).collect()
}

fn demand_count(c: &mut Coder, source: &MemRef, count: Reg) {
    let fits = c.relate(Relation::Eq, source.sizes[0], count);
    c.demand(fits, Kind::Undefined, "changes the number of elements");
}

/// The first operand's elements under other sizes.
fn reshaped(c: &mut Coder, op: Op, sizes: &[Reg]) -> Coded {
    let source = c.flattened(op.operand(0))?;
    let result = c.tensor_at(op.result(0).ty(), source.aligned, sizes)?;
    let count = c.count_of(sizes);
    demand_count(c, &source, count);
    Ok(result.regs())
}

fn reshape(c: &mut Coder, op: Op) -> Coded {
    let (ty, shape) = (op.result(0).ty(), c.memref(op.operand(1))?);
    if is_unranked(ty) {
        let (source, result) = (c.flattened(op.operand(0))?, reshape_by_descriptor(c, op)?);
        let count = c.per_lane(&result, I64, |cx, lane, x| Ok(cx.described(lane, x)?.count()));
        demand_count(c, &source, count);
        return Ok(result);
    }
    let size = |dim: usize| {
        let at = c.index(dim);
        let size = c.read_element(&shape, &[at])?[0];
        Ok(c.resize(size, I64, true))
    };
    let sizes = (0..ty.rank()).map(size).collect::<Coded>()?;
    reshaped(c, op, &sizes)
}
