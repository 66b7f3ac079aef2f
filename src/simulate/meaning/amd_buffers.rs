//! AMD's buffer resources, and its loads straight into workgroup memory.

use super::{Meaning, named, on};
use crate::ir::{Op, Type, Value};
use crate::simulate::coder::{Binary, Coded, Coder, MemRef, Regs, fixed, layout};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::registers::{I32, I64, Reg};
use crate::spec::field;
use crate::spec::ops::{amdgpu, rocdl};
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[amdgpu::FAT_RAW_BUFFER_CAST], |c, op| {
        let source = c.memref(op.operand(0))?;
        let (base, offset) = match op.flag(field::resetOffset) {
            true => (c.unchecked_address(&source, &[]), c.index(0)),
            false => (source.aligned, source.offset),
        };
        let size = op.optional(field::validBytes).map(|bytes| c.one(bytes)).unwrap_or_else(|| extent(c, &source));
        let pointer = window(c, base, size, op.flag(field::boundsCheck));
        Ok(MemRef { allocated: pointer, aligned: pointer, offset, ..source }.regs())
    }),
    named(
        |name| name.starts_with("amdgpu.raw_buffer_"),
        |c, op| {
            let memref = c.memref(op.operand_named(field::memref))?;
            let (base, size) = (c.unchecked_address(&memref, &[]), extent(c, &memref));
            let (pointer, offset) =
                (window(c, base, size, op.flag(field::boundsCheck)), c.index(op.int(field::indexOffset).unwrap_or(0)));
            let mut indices =
                |group| -> Regs { c.all(op.group(group)).into_iter().map(|index| c.to_index(index)).collect() };
            let (indices, shared) = (indices(field::indices), indices(field::sgprOffset));
            let offset = shared.into_iter().fold(offset, |sum, shared| c.add(sum, shared));
            let address =
                c.unchecked_address(&MemRef { aligned: pointer, offset, is_checked: false, ..memref }, &indices);
            access(c, op, address)
        },
    ),
    on(&[rocdl::MAKE_BUFFER_RSRC], |c, op| {
        let [base, stride, size, flags] = c.operands(op)?;
        // Beside a stride, these bits only say how the cache is used.
        if c.value_of(stride).is_some_and(|stride| stride != 0 && stride >> 14 == 0) {
            return super::lacking("a stride");
        }
        resource(c, [base, size, flags]).map(|pointer| vec![pointer])
    }),
    on(&[rocdl::RAW_PTR_BUFFER_LOAD_LDS], |c, op| {
        let [pointer, target, size, own, shared, offset, _] = c.operands(op)?;
        let source =
            [own, shared, offset].into_iter().fold(pointer, |pointer, offset| c.advance_in_buffer(pointer, offset));
        let target = c.add(target, offset);
        to_lds(c, source, target, c.value_of(size).ok_or("has a size that is no constant")? as u64)
    }),
    named(
        |name| name.starts_with("rocdl.raw.buffer.") || name.starts_with("rocdl.raw.ptr.buffer."),
        |c, op| {
            let pointer = match c.get(op.operand_named(field::rsrc))[..] {
                [low, high, size, flags] => {
                    let base = c.formula([low, high], I64, |[low, high]| (high & 0xFFFF) << 32 | low);
                    resource(c, [base, size, flags])?
                }
                ref pointer => fixed::<1>(pointer)?[0],
            };
            let offsets = [field::offset, field::soffset].map(|name| c.one(op.operand_named(name)));
            let address = offsets.into_iter().fold(pointer, |pointer, offset| c.advance_in_buffer(pointer, offset));
            access(c, op, address)
        },
    ),
    on(&[amdgpu::GATHER_TO_LDS], |c, op| {
        let source = c.element_address(op.operand(0), op.group(field::srcIndices))?;
        let target = c.element_address(op.operand_named(field::dst), op.group(field::dstIndices))?;
        let bits: u32 =
            c.scalars(op.type_attr(field::transferType).ok_or("has no type")?)?.iter().map(|it| it.width()).sum();
        to_lds(c, source, target, u64::from(bits / 8))
    }),
    on(&[rocdl::LOAD_TO_LDS, rocdl::GLOBAL_LOAD_LDS], |c, op| {
        let [source, target] =
            c.operands(op)?.map(|pointer| c.with(Binary::Add, pointer, op.int(field::offset).unwrap_or(0)));
        to_lds(c, source, target, op.int(field::size).unwrap_or(0) as u64)
    }),
];

fn window(c: &mut Coder, base: Reg, size: Reg, is_checked: bool) -> Reg {
    c.per_lane(&[base, size], I64, move |cx, lane, x| cx.window(lane, x[0], x[1], is_checked))
}

/// From gfx10 on, two bits of the flags can turn the check off.
fn resource(c: &mut Coder, [base, size, flags]: [Reg; 3]) -> Coded<Reg> {
    let can_choose = c.device()?.chip.version[0] >= 10;
    Ok(c.per_lane(&[base, size, flags], I64, move |cx, lane, x| {
        cx.window(lane, x[0], x[1], !can_choose || x[2] >> 28 & 3 != 2)
    }))
}

/// In bytes: the longest that any dimension spans.
fn extent(c: &mut Coder, memref: &MemRef) -> Reg {
    let spans = c.combine_all(Binary::Mul, &memref.sizes, &memref.strides);
    let longest = spans.into_iter().reduce(|a, b| c.binary(Binary::MaxU, a, b)).unwrap_or_else(|| c.index(1));
    c.with(Binary::Mul, longest, memref.element_bytes)
}

/// Both dialects end an op's name in what it does.
fn access(c: &mut Coder, op: Op, address: Reg) -> Coded {
    let value: Value = op.operand(0);
    let operation = match op.name().rsplit(['.', '_']).next().unwrap_or_default() {
        "load" => {
            return c.load_value(
                address,
                op.result(0).ty(),
                Some(1),
                if c.is_guess(op) { Manner::RELAXED } else { Manner::PLAIN },
            );
        }
        "store" => return c.store_value(address, value.ty(), &c.get(value), Some(1), Manner::PLAIN),
        "cmpswap" => return c.compare_and_swap(address, op.operand(1), value, Manner::RELAXED),
        "fadd" => Binary::AddF,
        "fmax" => Binary::MaxNum,
        "smax" => Binary::MaxS,
        _ => Binary::MinU,
    };
    let old = c.update_with(address, operation, value, Manner::RELAXED)?;
    Ok(if op.results().is_empty() { Vec::new() } else { old })
}

/// The lanes' pieces lie one after another from the first lane's target, each padded to a word or to a power of two.
fn to_lds(c: &mut Coder, source: Reg, target: Reg, bytes: u64) -> Coded {
    if !matches!(bytes, 1 | 2 | 4 | 12 | 16) {
        return super::lacking("a size other than 1, 2, 4, 12 or 16");
    }
    c.converge()?;
    let (first, lane, stride) = (c.first_active_lane(), c.lane()?, c.index(bytes.max(4).next_power_of_two()));
    let start = c.read_lane(&[target], first)[0];
    let (target, piece) = (c.dot(start, &[lane], &[stride]), layout::scalar(Type::int(8 * bytes.min(4) as u32))?);
    for offset in (0..bytes).step_by(4) {
        let value = c.load(source, offset, piece, 1, Manner::PLAIN);
        let word = c.resize(value, I32, false);
        c.store(target, offset, word, 1, Manner::PLAIN);
    }
    Ok(Vec::new())
}
