//! Ops that make one memref of another, or ask about one.

use super::control::mixed;
use super::memref::{descriptor_word, unranked};
use super::{Meaning, lacking, on, same};
use crate::dialects::memref::view_types::{groups, kept, permutation, subview_dropped_dims};
use crate::ir::{Op, Type, Value};
use crate::simulate::coder::{Binary, Coded, Coder, MemRef, Regs, Relation, layout};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{BOOL, I64, Reg};
use crate::spec::field;
use crate::spec::ops::{memref, vector};
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[memref::DISTINCT_OBJECTS, memref::MEMORY_SPACE_CAST], same),
    on(&[memref::CAST], cast),
    on(&[memref::RANK], |c, op| Ok(vec![rank(c, op.operand(0))])),
    on(&[memref::DIM], dim),
    on(&[memref::EXTRACT_ALIGNED_POINTER_AS_INDEX], |c, op| Ok(vec![descriptor_word(c, op.operand(0), 1)])),
    on(&[memref::EXTRACT_STRIDED_METADATA], |c, op| {
        let source = c.memref(op.operand(0))?;
        Ok([&[source.allocated, source.aligned, c.index(0)], &source.regs()[2..]].concat())
    }),
    on(&[memref::ASSUME_ALIGNMENT], |c, op| {
        let (alignment, aligned) = (op.int(field::alignment).unwrap_or(1), descriptor_word(c, op.operand(0), 1));
        let rest = c.with(Binary::And, aligned, alignment.min(1 << 16) - 1);
        let holds = c.relate_to(Relation::Eq, rest, 0);
        c.demand(holds, Kind::Misaligned, format!("takes a buffer that is not aligned to {alignment} bytes"));
        same(c, op)
    }),
    on(&[memref::SUBVIEW], |c, op| {
        let (source, [offsets, sizes, steps]) = (c.memref(op.operand(0))?, slice(c, op));
        if c.is_strict() {
            check_slice(c, &source, [&offsets, &sizes, &steps]);
        }
        let (offset, strides) =
            (c.dot(source.offset, &offsets, &source.strides), c.combine_all(Binary::Mul, &steps, &source.strides));
        let dropped = subview_dropped_dims(op).ok_or("has a result that does not fit its sizes")?;
        Ok(MemRef { offset, sizes: kept(&sizes, &dropped), strides: kept(&strides, &dropped), ..source }.regs())
    }),
    on(&[memref::REINTERPRET_CAST], |c, op| {
        Ok([[0, 1].map(|at| descriptor_word(c, op.operand(0), at)).to_vec(), slice(c, op).concat()].concat())
    }),
    on(&[memref::TRANSPOSE], |c, op| {
        let source = c.memref(op.operand(0))?;
        let pick =
            |regs: &Regs| permutation(op).results.iter().filter_map(|dim| regs.get(dim.as_dim()?).copied()).collect();
        Ok(MemRef { sizes: pick(&source.sizes), strides: pick(&source.strides), ..source }.regs())
    }),
    on(&[memref::VIEW], |c, op| {
        let source = c.memref(op.operand(0))?;
        let start = c.unchecked_address(&source, &[c.one(op.operand(1))]);
        let view = c.new_memref(op.result(0).ty(), &c.all(op.group(field::sizes)), |_, _| start)?;
        Ok(MemRef { allocated: source.allocated, ..view }.regs())
    }),
    on(&[memref::COLLAPSE_SHAPE], collapse),
    on(&[memref::EXPAND_SHAPE], expand),
    on(&[memref::RESHAPE], reshape),
    on(&[vector::TYPE_CAST], |c, op| {
        let (source, ty) = (c.memref(op.operand(0))?, op.result(0).ty());
        let bytes = |ty: Type| {
            Ok::<_, String>(
                layout::extent(ty.element_or_self())?.size.saturating_mul(ty.element_count().unwrap_or(0) as u64),
            )
        };
        if bytes(ty)? != bytes(op.operand(0).ty())? {
            return lacking("vectors with padding between their rows");
        }
        let start = c.unchecked_address(&source, &[]);
        Ok(MemRef { allocated: source.allocated, ..c.new_memref(ty, &[], |_, _| start)? }.regs())
    }),
];

pub fn slice(c: &mut Coder, op: Op) -> [Regs; 3] {
    [
        (field::offsets, field::static_offsets),
        (field::sizes, field::static_sizes),
        (field::strides, field::static_strides),
    ]
    .map(|(group, attr)| mixed(c, op, group, attr))
}

pub fn check_slice(c: &mut Coder, source: &MemRef, [offsets, sizes, steps]: [&Regs; 3]) {
    for (dim, &whole) in source.sizes.iter().enumerate() {
        let is_inside = c.formula([whole, offsets[dim], sizes[dim], steps[dim]], BOOL, |words| {
            let [whole, first, size, step] = words.map(|word| i128::from(word as i64));
            let holds = |index| (0..whole).contains(&index);
            (size == 0 || size > 0 && holds(first) && holds(first + (size - 1) * step)).into()
        });
        c.demand(
            is_inside,
            Kind::OutOfBounds,
            if source.is_tensor { "reaches beyond the tensor" } else { "reaches beyond its source" },
        );
    }
}

pub fn rank(c: &mut Coder, memref: Value) -> Reg {
    if layout::is_unranked(memref.ty()) { c.one(memref) } else { c.index(memref.ty().rank()) }
}

fn cast(c: &mut Coder, op: Op) -> Coded {
    let (source, ty) = (op.operand(0), op.result(0).ty());
    if ty.is_unranked_memref() {
        return unranked(c, source);
    }
    let rank = rank(c, source);
    let has_rank = c.relate_to(Relation::Eq, rank, ty.rank() as i64);
    c.demand(has_rank, Kind::Undefined, "takes a memref of another rank");
    let actual: Regs = match source.ty().is_memref() {
        true => c.memref(source)?.regs(),
        false => (0..3 + 2 * ty.rank()).map(|at| descriptor_word(c, source, at)).collect(),
    };
    let stated = c.memref_of(ty, &actual)?;
    let regs = stated.regs();
    for (at, (&stated_reg, &actual)) in regs.iter().zip(&actual).enumerate().filter(|(_, (a, b))| a != b) {
        let mut holds = c.relate(Relation::Eq, stated_reg, actual);
        // Nothing steps along a dimension of one element.
        if let Some(dim) = at.checked_sub(3 + ty.rank()) {
            let is_unused = c.relate_to(Relation::Ule, stated.sizes[dim], 1);
            holds = c.binary(Binary::Or, holds, is_unused);
        }
        c.demand(holds, Kind::Undefined, format!("takes a memref whose sizes or layout are not those of {ty}"));
    }
    Ok(regs)
}

pub fn dim(c: &mut Coder, op: Op) -> Coded {
    let (source, index) = (op.operand(0), c.one(op.operand(1)));
    let rank = rank(c, source);
    let exists = c.relate(Relation::Ult, index, rank);
    c.demand(exists, Kind::OutOfBounds, format!("asks for a dimension that the {} lacks", op.dialect()));
    if layout::is_unranked(source.ty()) {
        let word = c.index(8);
        let address = c.dot(c.get(source)[1], &[index], &[word]);
        return Ok(vec![c.load(address, 24, I64, 8, Manner::PLAIN)]);
    }
    Ok(vec![(0..).zip(c.memref(source)?.sizes).fold(index, |others, (dim, size)| {
        let is_it = c.relate_to(Relation::Eq, index, dim);
        c.select(is_it, size, others)
    })])
}

/// A group's stride is that of its last dimension with more than one element.
fn collapse(c: &mut Coder, op: Op) -> Coded {
    let (source, mut sizes, mut strides) = (c.memref(op.operand(0))?, Vec::new(), Vec::new());
    for group in groups(op) {
        let (mut size, mut stride) = (c.index(1), c.index(1));
        for dim in group.into_iter().rev() {
            let is_first = c.relate_to(Relation::Eq, size, 1);
            stride = c.select(is_first, source.strides[dim], stride);
            size = c.mul(size, source.sizes[dim]);
        }
        sizes.push(size);
        strides.push(stride);
    }
    Ok(MemRef { sizes, strides, ..source }.regs())
}

fn expand(c: &mut Coder, op: Op) -> Coded {
    let (source, sizes) = (c.memref(op.operand(0))?, mixed(c, op, field::output_shape, field::static_output_shape));
    let mut strides = vec![c.index(1); sizes.len()];
    for ((group, &whole), &stride) in groups(op).into_iter().zip(&source.sizes).zip(&source.strides) {
        let count = group.into_iter().rev().fold(c.index(1), |count, dim| {
            strides[dim] = c.mul(stride, count);
            c.mul(count, sizes[dim])
        });
        let fits = c.relate(Relation::Eq, count, whole);
        c.demand(fits, Kind::Undefined, "has sizes whose product is not the size that they split");
    }
    Ok(MemRef { sizes, strides, ..source }.regs())
}

pub fn reshape(c: &mut Coder, op: Op) -> Coded {
    let (start, shape) = ([0, 1, 2].map(|at| descriptor_word(c, op.operand(0), at)), c.memref(op.operand(1))?);
    let (first, bytes) = (c.unchecked_address(&shape, &[]), shape.element_bytes as u64);
    let inputs = [&start[..], &[first, shape.sizes[0], shape.strides[0]]].concat();
    let stated = op.result(0).ty().dims().to_vec();
    let descriptor = c.per_lane(&inputs, I64, move |cx, lane, x| {
        let size =
            |at: u64| cx.read_word(lane, x[3].wrapping_add(at.wrapping_mul(x[5]).wrapping_mul(bytes)), bytes.min(8));
        let sizes = (0..x[4].min(1 << 12)).map(size).collect::<Result<Vec<_>, _>>()?;
        if sizes.iter().any(|size| size >> (8 * bytes.min(8) - 1) == 1) {
            return Err(cx.fault(Kind::Undefined, lane, "is given a negative size"));
        }
        if stated.iter().zip(&sizes).any(|(&stated, &size)| stated >= 0 && stated as u64 != size) {
            return Err(cx.fault(Kind::Undefined, lane, "is given another size than its type states"));
        }
        let strides = (1..=sizes.len()).map(|dim| sizes[dim..].iter().copied().fold(1, u64::wrapping_mul));
        cx.record(lane, &x[..3].iter().chain(&sizes).copied().chain(strides).collect::<Vec<_>>())
    });
    Ok(match op.result(0).ty() {
        ty if layout::is_unranked(ty) => vec![shape.sizes[0], descriptor],
        ty => (0..3 + 2 * ty.rank() as u64).map(|at| c.load(descriptor, 8 * at, I64, 8, Manner::PLAIN)).collect(),
    })
}
