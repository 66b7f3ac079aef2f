//! The linalg dialect, on tensors and on memrefs. Loops run in order, the first outermost.

use super::affine::evaluate;
use super::control::mixed;
use super::tensor::is_inside;
use super::{Meaning, named, nothing, on};
use crate::dialects::linalg::{Structured, element_of, relayout};
use crate::ir::Op;
use crate::simulate::coder::{Binary, Coded, Coder, MemRef, Regs, Relation};
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::Reg;
use crate::spec::ops::linalg;
use crate::spec::prelude::*;
use crate::spec::{OpDef, field};

pub static OPS: &[Meaning] = &[
    named(|name| OpDef::named(name).is_some_and(|def| def.data("structured").is_some()), loop_nest),
    on(&[linalg::YIELD], nothing),
    on(&[linalg::INDEX], |c, op| {
        let counter = c.counters.get(op.int(field::dim).unwrap_or(0) as usize);
        Ok(vec![*counter.ok_or("is in no such loop")?])
    }),
    on(&[linalg::SOFTMAX], softmax),
    on(&[linalg::PACK], pack),
    on(&[linalg::UNPACK], unpack),
];

fn loop_nest<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let nest = Structured(op);
    let (maps, inputs, body) = (nest.maps(), nest.inputs().len(), nest.body().ok_or("has no body")?);
    // An operand that is not indexed is its own element.
    let operands = op.operands().enumerate().map(|(position, operand)| match position < inputs {
        true if element_of(operand.ty()) == operand.ty() => Ok(None),
        true => c.memref(operand).map(Some),
        false => c.destination(op, operand).map(Some),
    });
    let operands: Vec<Option<MemRef>> = operands.collect::<Coded<_>>()?;
    let size = |(operand, dim): (usize, usize)| operands.get(operand)?.as_ref()?.sizes.get(dim).copied();
    let sizes: Option<Regs> = nest.loop_sources().and_then(|sources| sources.into_iter().map(size).collect());
    let sizes = sizes.ok_or("has a loop whose size no operand gives")?;
    for (operand, map) in operands.iter().zip(&maps) {
        let own = operand.as_ref().map_or(&[][..], |operand| &operand.sizes);
        let needed =
            map.results.iter().zip(own).map(|(subscript, &own)| subscript.as_dim().map_or(own, |it| sizes[it]));
        c.demand_sizes(own, &needed.collect::<Regs>());
    }
    c.each_index(&sizes, |c, counters| {
        let (mut arguments, mut places) = (Vec::new(), Vec::new());
        for (position, (operand, map)) in operands.iter().zip(&maps).enumerate() {
            let indices: Regs = map.results.iter().map(|&it| evaluate(c, it, map.dims, counters)).collect();
            if let Some(argument) = body.arguments().get(position) {
                arguments.extend(match operand {
                    None => c.get(op.operand(position)),
                    Some(_) if argument.is_unused() => c.poisons(&c.scalars(argument.ty())?),
                    Some(operand) => c.read_element(operand, &indices)?,
                });
            }
            places.extend(operand.as_ref().filter(|_| position >= inputs).map(|init| (init, indices)));
        }
        let outer = std::mem::replace(&mut c.counters, counters.to_vec());
        let yielded = c.region(op.region(0), &arguments);
        c.counters = outer;
        let mut yielded = &yielded?[..];
        for (init, indices) in places {
            let value = yielded.split_off(..c.scalars(init.element)?.len()).ok_or("yields too few values")?;
            c.write_element(init, &indices, value)?;
        }
        Ok(Vec::new())
    })?;
    Ok(operands[inputs..].iter().flatten().flat_map(MemRef::results).collect())
}

/// The largest element of each row is taken off first, so that no exponential overflows.
fn softmax(c: &mut Coder, op: Op) -> Coded {
    let (input, output) = (c.memref(op.operand(0))?, c.destination(op, op.operand(1))?);
    let (along, ty) = (op.int(field::dimension).unwrap_or(0) as usize, c.scalars(input.element)?[0]);
    if !input.element.is_float() {
        return super::lacking("elements that are no floats");
    }
    c.demand_sizes(&output.sizes, &input.sizes);
    let (mut rows, range) = (input.sizes.clone(), [c.index(0), input.sizes[along], c.index(1)]);
    rows[along] = range[2];
    c.each_index(&rows, |c, row| {
        let place = |at: Reg| [&row[..along], &[at], &row[along + 1..]].concat();
        let [least, zero] = [f64::NEG_INFINITY, 0.0].map(|it| c.float(ty, it));
        let largest = c.count(range, true, &[least], |c, at, largest| {
            let element = c.read_element(&input, &place(at))?;
            Ok(c.combine_all(Binary::MaxNum, largest, &element))
        })?;
        let exponential = |c: &mut Coder, at: Reg| {
            let element = c.read_element(&input, &place(at))?[0];
            c.real([element, largest[0]], ty, |[element, largest]| libm::exp(element - largest))
        };
        let sum = c.count(range, true, &[zero], |c, at, sum| {
            let term = exponential(c, at)?;
            Ok(vec![c.binary(Binary::AddF, sum[0], term)])
        })?;
        c.count(range, true, &[], |c, at, _| {
            let term = exponential(c, at)?;
            let share = c.binary(Binary::DivF, term, sum[0]);
            c.write_element(&output, &place(at), &[share])
        })
    })?;
    Ok(output.results())
}

/// How a pack or an unpack cuts the plain tensor.
struct Tiling {
    /// For each outer dimension of the packed tensor, the plain one.
    order: Vec<usize>,
    /// For each inner dimension, the plain one and its size.
    tiles: Vec<(usize, Reg)>,
}

impl Tiling {
    /// Checks that the packed tensor has just the tiles that cover the plain one.
    fn of(c: &mut Coder, op: Op, plain: &MemRef, packed: &MemRef) -> Tiling {
        let sizes = mixed(c, op, field::inner_tiles, field::static_inner_tiles);
        let tiles: Vec<_> = op.ints(field::inner_dims_pos).iter().map(|&dim| dim as usize).zip(sizes).collect();
        let mut counts = plain.sizes.clone();
        for &(dim, tile) in &tiles {
            let is_size = c.relate_to(Relation::Sgt, tile, 0);
            c.demand(is_size, Kind::Undefined, "has a tile size that is not positive");
            counts[dim] = c.binary(Binary::CeilDivU, counts[dim], tile);
        }
        let order = relayout::outer_order(op);
        let needed: Regs = order.iter().map(|&dim| counts[dim]).chain(tiles.iter().map(|&(_, tile)| tile)).collect();
        c.demand_sizes(&packed.sizes, &needed);
        Tiling { order, tiles }
    }

    fn plain_indices(&self, c: &mut Coder, packed: &[Reg]) -> Regs {
        let (outer, inner) = packed.split_at(self.order.len());
        let mut plain = outer.to_vec();
        self.order.iter().zip(outer).for_each(|(&dim, &index)| plain[dim] = index);
        for (&(dim, tile), &index) in self.tiles.iter().zip(inner) {
            plain[dim] = c.dot(index, &[plain[dim]], &[tile]);
        }
        plain
    }
}

fn pack(c: &mut Coder, op: Op) -> Coded {
    let (plain, packed) = (c.memref(op.operand(0))?, c.destination(op, op.operand(1))?);
    let (tiling, padding) = (Tiling::of(c, op, &plain, &packed), op.optional(field::padding_value));
    c.fill(&packed, |c, indices| {
        let indices = tiling.plain_indices(c, indices);
        let Some(padding) = padding else { return c.read_element(&plain, &indices) };
        let is_inside = is_inside(c, &indices, &plain.sizes);
        c.guarded(is_inside, &c.get(padding), |c| c.read_element(&plain, &indices))
    })
}

fn unpack(c: &mut Coder, op: Op) -> Coded {
    let (packed, plain) = (c.memref(op.operand(0))?, c.destination(op, op.operand(1))?);
    let tiling = Tiling::of(c, op, &plain, &packed);
    c.each_index(&packed.sizes, |c, indices| {
        let (value, indices) = (c.read_element(&packed, indices)?, tiling.plain_indices(c, indices));
        let is_inside = is_inside(c, &indices, &plain.sizes);
        c.when(is_inside, |c| c.write_element(&plain, &indices, &value))
    })?;
    Ok(plain.results())
}
