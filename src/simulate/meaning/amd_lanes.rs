//! AMD's ids, barriers and exchanges between lanes.

use super::{Functions, Meaning, lacking, named, nothing, on};
use crate::ir::Op;
use crate::simulate::coder::{Binary, Coded, Coder, Id, Regs, fixed};
use crate::simulate::machine::barriers::Meeting;
use crate::simulate::machine::registers::{BOOL, I32, I64, Reg};
use crate::spec::cases::DPPPerm;
use crate::spec::ops::{amdgpu, rocdl};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

const IDS: [(&str, Id); 4] = [
    ("rocdl.workitem.id.", Id::Thread),
    ("rocdl.workgroup.id.", Id::Block),
    ("rocdl.workgroup.dim.", Id::BlockSize),
    ("rocdl.grid.dim.", Id::GridSize),
];
const WHOLE_BLOCK: Meeting = Meeting::Block { id: 0, threads: None };

/// The id and the axis that an op's name ends in.
pub fn id_named(ids: &[(&str, Id)], name: &str) -> Option<(Id, usize)> {
    ids.iter().find_map(|&(prefix, id)| {
        Some((id, ["x", "y", "z"].iter().position(|&axis| name.strip_prefix(prefix) == Some(axis))?))
    })
}

pub static OPS: &[Meaning] = &[
    named(
        |name| id_named(&IDS, name).is_some(),
        |c, op| {
            let (id, axis) = id_named(&IDS, op.name()).ok_or("is no id")?;
            Ok(vec![c.id(id, axis)?])
        },
    ),
    on(&[rocdl::WAVEFRONTSIZE], |c, _| Ok(vec![c.index(c.device()?.wave_size)])),
    on(&[rocdl::BARRIER, rocdl::S_BARRIER, amdgpu::LDS_BARRIER], |c, _| c.barrier()),
    on(&[rocdl::S_BARRIER_SIGNAL, rocdl::S_BARRIER_WAIT], |c, op| match op.int(field::id) {
        Some(-1) if op.is(rocdl::S_BARRIER_WAIT) => c.await_signals(WHOLE_BLOCK),
        Some(-1) => c.signal(&[], |_| WHOLE_BLOCK),
        _ => lacking("a barrier other than the workgroup's"),
    }),
    on(&[rocdl::S_WAITCNT, rocdl::S_SLEEP, rocdl::S_NOP, rocdl::S_SETPRIO, rocdl::IGLP_OPT], nothing),
    on(
        &[rocdl::SCHED_BARRIER, rocdl::SCHED_GROUP_BARRIER, amdgpu::SCHED_BARRIER, amdgpu::MEMORY_COUNTER_WAIT],
        nothing,
    ),
    on(&[rocdl::S_WAIT_DSCNT, rocdl::S_WAIT_LOADCNT, rocdl::S_WAIT_STORECNT, rocdl::S_WAIT_EXPCNT], nothing),
    on(&[rocdl::GLOBAL_PREFETCH, rocdl::FLAT_PREFETCH], nothing),
    on(&[rocdl::MBCNT_LO, rocdl::MBCNT_HI], |c, op| {
        let ([mask, start], lane, shift) = (c.operands(op)?, c.lane()?, if op.is(rocdl::MBCNT_HI) { 32 } else { 0 });
        Ok(vec![c.formula([mask, start, lane], I32, move |[mask, start, lane]| {
            start + u128::from((mask << shift & ((1 << lane) - 1)).count_ones())
        })])
    }),
    on(&[rocdl::BALLOT], |c, op| c.converge().map(|()| vec![c.ballot(c.one(op.operand(0)))])),
    on(&[rocdl::READFIRSTLANE, rocdl::READLANE], |c, op| {
        c.converge()?;
        let source = op.operands().get(1).map(|lane| c.one(lane)).unwrap_or_else(|| c.first_active_lane());
        let source = c.with(Binary::And, source, c.wave_size() as i64 - 1);
        Ok(c.read_lane(&c.get(op.operand(0)), source))
    }),
    on(&[rocdl::DS_BPERMUTE], |c, op| {
        // On gfx10 and gfx11 it stays within each half of a wave of 64.
        let reach = if matches!(c.device()?.chip.version[0], 10 | 11) { 32 } else { c.wave_size() as u128 };
        let ([address, value], lane) = (c.operands(op)?, c.lane()?);
        let source = c.formula([address, lane], I64, move |[address, lane]| lane - lane % reach + address / 4 % reach);
        read_or_zero(c, &[value], source)
    }),
    on(&[rocdl::DS_SWIZZLE], |c, op| {
        let [value, pattern] = c.operands(op)?;
        match c.value_of(pattern).ok_or("has a pattern that is no constant")? as usize {
            pattern @ ..0x8000 => swizzle(c, &[value], [0, 5, 10].map(|at| pattern >> at & 31)),
            pattern @ ..0xC000 => {
                c.locate(move |_, lane| quad(pattern, lane) as u64).and_then(|source| read_or_zero(c, &[value], source))
            }
            _ => lacking("a rotating or FFT pattern"),
        }
    }),
    on(&[amdgpu::SWIZZLE_BITMODE], |c, op| {
        let masks =
            [field::and_mask, field::or_mask, field::xor_mask].map(|name| op.int(name).unwrap_or(0) as usize & 31);
        swizzle(c, &c.get(op.operand(0)), masks)
    }),
    on(&[amdgpu::DPP], |c, op| {
        let lanes = op
            .array(field::permArgument)
            .iter()
            .rev()
            .fold(0, |later, lane| later << 2 | lane.as_i64().unwrap_or(0) & 3);
        let (kind, argument, size) =
            (op.get(field::kind), op.int(field::permArgument).unwrap_or(lanes) as usize & 255, c.wave_size());
        dpp(c, op, [field::row_mask, field::bank_mask, field::bound_ctrl], move |lane| {
            permuted(kind, argument, lane, size)
        })
    }),
    on(&[rocdl::UPDATE_DPP], encoded_dpp),
    on(&[rocdl::PERMLANEX16], |c, op| {
        let (selectors, lane) = (c.regroup(&c.all(op.operands().slice(2..)), I64)[0], c.lane()?);
        let source = c
            .formula([selectors, lane], I64, |[selectors, lane]| (lane ^ 16) & !15 | selectors >> (lane % 16 * 4) & 15);
        fetch(c, op, [field::fi, field::boundControl], &c.get(op.operand(1)), source, &c.get(op.operand(0)))
    }),
    on(&[amdgpu::PERMLANE_SWAP], |c, op| {
        let (length, values) = (op.int(field::row_length).unwrap_or(16) as usize, c.get(op.operand(0)));
        let source = c.locate(move |_, lane| (lane ^ length) as u64)?;
        fetch(c, op, [field::fetch_inactive, field::bound_ctrl], &values, source, &values)
    }),
    on(&[rocdl::PERMLANE16_SWAP, rocdl::PERMLANE32_SWAP], |c, op| {
        // The first operand's odd rows change places with the second's even ones.
        let ([first, second], length) = (c.operands(op)?, if op.is(rocdl::PERMLANE16_SWAP) { 16 } else { 32 });
        let (source, is_odd) =
            (c.locate(move |_, lane| (lane ^ length) as u64)?, c.locate(move |_, lane| (lane / length % 2) as u64)?);
        let others = fetch(c, op, [field::fi, field::boundControl], &[second, first], source, &[first, second])?;
        Ok(c.select_all(is_odd.seen_as(BOOL), &[others[0], second], &[first, others[1]]))
    }),
];

pub static FUNCTIONS: Functions = &[
    ("__ockl_get_local_id", |c, _, x, _| library_id(c, x, Id::Thread)),
    ("__ockl_get_group_id", |c, _, x, _| library_id(c, x, Id::Block)),
    ("__ockl_get_global_id", |c, _, x, _| library_id(c, x, Id::Global)),
    ("__ockl_get_local_size", |c, _, x, _| library_id(c, x, Id::BlockSize)),
    ("__ockl_get_num_groups", |c, _, x, _| library_id(c, x, Id::GridSize)),
    ("__ockl_lane_u32", |c, _, _, _| Ok(vec![c.lane()?])),
    ("llvm.amdgcn.wave.barrier", |c, _, _, _| c.sync_wave()),
];

fn library_id(c: &mut Coder, arguments: &[Reg], id: Id) -> Coded {
    let axis = c
        .value_of(fixed::<1>(arguments)?[0])
        .filter(|&axis| axis < 3)
        .ok_or("asks for an axis that is not 0, 1 or 2")?;
    Ok(vec![c.id(id, axis as usize)?])
}

fn read_or(c: &mut Coder, values: &[Reg], source: Reg, others: &[Reg]) -> Coded {
    c.converge()?;
    let (active, read) = (c.active_lanes(), c.read_lane(values, source));
    let is_active = c.has_lane(active, source);
    Ok(c.select_all(is_active, &read, others))
}

fn read_or_zero(c: &mut Coder, values: &[Reg], source: Reg) -> Coded {
    let zeros: Regs = values.iter().map(|value| c.int(value.ty, 0)).collect();
    read_or(c, values, source, &zeros)
}

/// From an inactive lane, the op's two flags give what it happens to hold, zero, or else the old value.
fn fetch(c: &mut Coder, op: Op, [fetches, zeroes]: [FieldName; 2], values: &[Reg], source: Reg, old: &[Reg]) -> Coded {
    match (op.flag(fetches), op.flag(zeroes)) {
        (true, _) => c.converge().map(|()| c.read_lane(values, source)),
        (_, true) => read_or_zero(c, values, source),
        _ => read_or(c, values, source, old),
    }
}

fn swizzle(c: &mut Coder, values: &[Reg], [and, or, xor]: [usize; 3]) -> Coded {
    let source = c.locate(move |_, lane| (lane & 32 | (lane & and | or) ^ xor) as u64)?;
    read_or_zero(c, values, source)
}

fn quad(selectors: usize, lane: usize) -> usize {
    lane & !3 | selectors >> (lane % 4 * 2) & 3
}

/// The lane that one reads from, if there is one.
fn permuted(kind: DPPPerm, argument: usize, lane: usize, size: usize) -> Option<usize> {
    let (row, place) = (lane & !15, lane % 16);
    match kind {
        DPPPerm::QuadPerm => Some(quad(argument, lane)),
        DPPPerm::RowShl => (place + argument < 16).then_some(lane + argument),
        DPPPerm::RowShr => place.checked_sub(argument).map(|place| row + place),
        DPPPerm::RowRor => Some(row + place.wrapping_sub(argument) % 16),
        DPPPerm::WaveShl => Some(lane + 1),
        DPPPerm::WaveShr => lane.checked_sub(1),
        DPPPerm::WaveRol => Some((lane + 1) % size),
        DPPPerm::WaveRor => Some((lane + size - 1) % size),
        DPPPerm::RowMirror => Some(lane ^ 15),
        DPPPerm::RowHalfMirror => Some(lane ^ 7),
        DPPPerm::RowBcast15 => row.checked_sub(1),
        DPPPerm::RowBcast31 => (lane >= 32).then_some(31),
    }
}

fn dpp(
    c: &mut Coder,
    op: Op,
    [rows, banks, zeroes]: [FieldName; 3],
    source: impl Fn(usize) -> Option<usize> + 'static,
) -> Coded {
    let ([rows, banks], [old, values]) =
        ([rows, banks].map(|name| op.int(name).unwrap_or(15)), [0, 1].map(|at| c.get(op.operand(at))));
    let source = c.locate(move |_, lane| source(lane).map_or(u64::MAX, |source| source as u64))?;
    let is_written = c.locate(move |_, lane| (rows >> (lane / 16) & banks >> (lane / 4 % 4) & 1) as u64)?;
    let read = if op.flag(zeroes) { read_or_zero(c, &values, source) } else { read_or(c, &values, source, &old) }?;
    Ok(c.select_all(is_written.seen_as(BOOL), &read, &old))
}

fn encoded_dpp(c: &mut Coder, op: Op) -> Coded {
    let (control, size) = (op.int(field::dppCtrl).unwrap_or(0) as usize, c.wave_size());
    let (names, count) = ([field::rowMask, field::bankMask, field::boundCtrl], control % 16);
    let kind = match control {
        ..=0xFF => return dpp(c, op, names, move |lane| Some(quad(control, lane))),
        0x101..=0x10F => DPPPerm::RowShl,
        0x111..=0x11F => DPPPerm::RowShr,
        0x121..0x130 => DPPPerm::RowRor,
        0x130 => DPPPerm::WaveShl,
        0x134 => DPPPerm::WaveRol,
        0x138 => DPPPerm::WaveShr,
        0x13C => DPPPerm::WaveRor,
        0x140 => DPPPerm::RowMirror,
        0x141 => DPPPerm::RowHalfMirror,
        0x142 => DPPPerm::RowBcast15,
        0x143 => DPPPerm::RowBcast31,
        0x150..0x160 => return dpp(c, op, names, move |lane| Some(lane & !15 | count)),
        0x160..0x170 => return dpp(c, op, names, move |lane| Some(lane ^ count)),
        _ => return lacking("an unknown control"),
    };
    dpp(c, op, names, move |lane| permuted(kind, count, lane, size))
}
