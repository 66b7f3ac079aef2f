//! The gpu dialect's exchanges between the lanes of a wave.

use super::vector::{combining, extract};
use super::{Meaning, on};
use crate::ir::{Op, Type};
use crate::simulate::coder::layout::{flat, positions};
use crate::simulate::coder::{Binary, Coded, Coder, Regs, Relation};
use crate::simulate::machine::registers::{I64, Reg, Scalar};
use crate::spec::cases::{AllReduceOperation, Case, CombiningKind, ShuffleMode};
use crate::spec::field;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[gpu::SHUFFLE], |c, op| {
        let ([offset, width], lane) = ([1, 2].map(|at| c.to_index(c.one(op.operand(at)))), c.lane()?);
        let operation = match op.get(field::mode) {
            ShuffleMode::Xor => Binary::Xor,
            ShuffleMode::Up => Binary::Sub,
            ShuffleMode::Down => Binary::Add,
            ShuffleMode::Idx => Binary::Second,
        };
        let source = c.binary(operation, lane, offset);
        exchange(c, op, [lane, source, width])
    }),
    on(&[gpu::ROTATE], |c, op| {
        let ([offset, width], lane) = ([field::offset, field::width].map(|name| op.int(name).unwrap_or(1)), c.lane()?);
        let (source, width) =
            (c.formula([lane], I64, move |[lane]| ((lane as i64 + offset) & (width - 1)) as u128), c.index(width));
        exchange(c, op, [lane, source, width])
    }),
    on(&[gpu::SUBGROUP_BROADCAST], |c, op| {
        c.converge()?;
        let source = op.optional(field::lane).map(|lane| c.one(lane)).unwrap_or_else(|| c.first_active_lane());
        Ok(c.read_lane(&c.get(op.operand(0)), source))
    }),
    on(&[gpu::SUBGROUP_REDUCE], |c, op| {
        let (lanes, values) = (i64::from(c.device()?.wave_size), c.get(op.operand(0)));
        let (size, stride) = (op.int(field::cluster_size).unwrap_or(lanes), op.int(field::cluster_stride).unwrap_or(1));
        if size < 1 || stride < 1 || size * stride > lanes {
            return Err(format!("has clusters that do not fit a subgroup of {lanes} lanes"));
        }
        let members = c.locate(move |_, lane| {
            let first = lane as i64 / (size * stride) * (size * stride) + lane as i64 % stride;
            (0..size).fold(0, |members, at| members | 1u64.unbounded_shl((first + at * stride) as u32))
        })?;
        c.converge()?;
        c.reduce_lanes(reduction(op, values[0].ty), &values, members)
    }),
    on(&[gpu::WARP_EXECUTE_ON_LANE_0], on_first_lane),
];

/// The operations have the names of the vector dialect's.
pub fn reduction(op: Op, ty: Scalar) -> Binary {
    combining(
        CombiningKind::from_name(op.get::<AllReduceOperation>(field::op).name()).unwrap_or(CombiningKind::Add),
        ty,
    )
}

/// Only the first `width` lanes take part. Gives the value, and whether it is valid.
fn exchange(c: &mut Coder, op: Op, [lane, source, width]: [Reg; 3]) -> Coded {
    c.converge()?;
    let [takes_part, exists] = [lane, source].map(|it| c.relate(Relation::Ult, it, width));
    let (is_valid, values) = (c.and(takes_part, exists), c.read_lane(&c.get(op.operand(0)), source));
    Ok(values.into_iter().map(|value| c.poison_unless(is_valid, value)).chain([is_valid]).collect())
}

/// For each lane, the elements of the whole vector that make up its part.
fn distribution(whole: Type, part: Type) -> Vec<Vec<usize>> {
    let counts: Vec<i64> = whole.dims().iter().zip(part.dims()).map(|(whole, part)| whole / part).collect();
    let elements = |tile: Vec<i64>| {
        let element =
            |at: Vec<i64>| flat(whole.dims(), (0..at.len()).map(|dim| tile[dim] * part.dims()[dim] + at[dim]));
        positions(part.dims()).map(element).collect()
    };
    positions(&counts).map(elements).collect()
}

fn on_first_lane<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let (id, mut arguments, zero) = (c.one(op.operand(0)), Vec::new(), c.index(0));
    c.sync_wave()?;
    let lane = c.lane()?;
    let first = c.binary(Binary::Sub, lane, id);
    for (part, whole) in op.group(field::args).zip(op.region(0).arguments()) {
        let mut all = c.poisons(&c.scalars(whole.ty())?);
        if part.ty() == whole.ty() {
            all = c.get(part);
        } else {
            for (source, elements) in (0..).zip(distribution(whole.ty(), part.ty())) {
                let source = c.with(Binary::Add, first, source);
                elements.into_iter().zip(c.read_lane(&c.get(part), source)).for_each(|(at, value)| all[at] = value);
            }
        }
        arguments.extend(all);
    }
    let yielded = op.body().and_then(|body| body.last_op()).ok_or("has no body")?.operands();
    let (is_first, unused) = (c.relate(Relation::Eq, id, zero), c.poisons(&c.scalars_of(yielded)?));
    let values = c.guarded(is_first, &unused, |c| c.region(op.region(0), &arguments))?;
    c.sync_wave()?;
    let (values, mut results) = (c.read_lane(&values, first), Vec::new());
    let mut rest = &values[..];
    for (whole, part) in yielded.types().zip(op.results().types()) {
        let own = rest.split_off(..c.scalars(whole)?.len()).unwrap_or_default();
        if whole == part {
            results.extend(own);
            continue;
        }
        let parts = distribution(whole, part);
        let by_lane: Regs = parts.iter().flatten().map(|&at| own[at]).collect();
        results.extend(extract(c, &by_lane, &[parts.len() as i64, parts[0].len() as i64], &[id])?);
    }
    Ok(results)
}
