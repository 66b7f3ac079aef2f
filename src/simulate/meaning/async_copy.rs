//! NVIDIA's asynchronous copies and mbarriers. A copy is made at once, but counts as running until it is waited for.

use super::nvidia_matrix::swizzled;
use super::nvvm::in_block;
use super::print::returning;
use super::{Functions, Meaning, lacking, nothing, on};
use crate::dialects::nvvm::fields::Fields;
use crate::ir::{DYNAMIC, Op, Type};
use crate::simulate::coder::{Binary, Coded, Coder, Relation, fixed, layout};
use crate::simulate::machine::access::{Bytes, Manner};
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::context::Context;
use crate::simulate::machine::fault::{Checked, Kind};
use crate::simulate::machine::registers::{BOOL, I64, Reg};
use crate::simulate::machine::views::each_position;
use crate::spec::cases::{TMALoadMode, TMAStoreMode};
use crate::spec::ops::{nvgpu, nvvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub static OPS: &[Meaning] = &[
    on(&[nvgpu::DEVICE_ASYNC_COPY], |c, op| {
        let element = layout::extent(op.operand(0).ty().element_or_self())?.size as i64;
        let (to, size) =
            (c.element_address(op.operand(0), op.group(field::dstIndices))?, op.number(field::dstElements) * element);
        let count =
            operand(c, op, field::srcElements).map_or(c.index(size), |count| c.with(Binary::Mul, count, element));
        let (reads, nowhere) = (c.relate_to(Relation::Ne, count, 0), c.index(0));
        let from = c.guarded(reads, &[nowhere], |c| {
            Ok(vec![c.element_address(op.operand_named(field::src), op.group(field::srcIndices))?])
        })?;
        copy_padded(c, [to, from[0], count], size as u64).map(|_| vec![nowhere])
    }),
    on(&[nvvm::CP_ASYNC_SHARED_GLOBAL], |c, op| {
        let (size, [to, from]) = (op.number(field::size), [0, 1].map(|at| c.one(op.operand(at))));
        let count = operand(c, op, field::cpSize).unwrap_or_else(|| c.index(size));
        copy_padded(c, [to, from, count], size as u64)
    }),
    on(&[nvgpu::DEVICE_ASYNC_CREATE_GROUP], |c, _| commit(c, false).map(|_| vec![c.index(0)])),
    on(&[nvvm::CP_ASYNC_COMMIT_GROUP], |c, _| commit(c, false)),
    on(&[nvvm::CP_ASYNC_BULK_COMMIT_GROUP], |c, _| commit(c, true)),
    on(&[nvgpu::DEVICE_ASYNC_WAIT], |c, op| wait(c, false, op.number(field::numGroups))),
    on(&[nvvm::CP_ASYNC_WAIT_GROUP], |c, op| wait(c, false, op.number(field::n))),
    on(&[nvvm::CP_ASYNC_BULK_WAIT_GROUP], |c, op| wait(c, true, op.number(field::group))),
    on(&[nvvm::CP_ASYNC_MBARRIER_ARRIVE], |c, op| {
        let arrivals = i64::from(op.number(field::noinc) != 0);
        c.act(&c.all(op.operands()), move |cx, lane, x| {
            cx.update_mbarrier(lane, x[0], [arrivals, 0, 0], cx.copies_between(lane, [0, cx.world.order.now])).map(drop)
        })
    }),
    on(&[nvgpu::MBARRIER_CREATE], |c, op| {
        let count = op.result(0).ty().param(field::num_barriers).int().unwrap_or(1);
        Ok(c.new_memref(Type::memref(&[count], Type::I64, None, None), &[], |c, bytes| {
            c.workgroup_buffer(op, 0, bytes)
        })?
        .regs())
    }),
    on(&[nvgpu::MBARRIER_GET], |c, op| Ok(vec![mbarrier(c, op)?])),
    on(&[nvgpu::MBARRIER_INIT, nvvm::MBARRIER_INIT], |c, op| {
        predicated(c, op, |c| mbarrier(c, op).and_then(|address| initialize(c, address, c.one(op.operand(1)))))
    }),
    on(&[nvvm::MBARRIER_INVAL], |c, op| {
        c.act(&c.all(op.operands()), |cx, lane, x| {
            cx.absolute(lane, x[0]).map(|key| _ = cx.cluster.barriers.remove(&key))
        })
    }),
    on(&[nvgpu::MBARRIER_ARRIVE, nvgpu::MBARRIER_ARRIVE_NOCOMPLETE, nvgpu::MBARRIER_ARRIVE_EXPECT_TX], |c, op| {
        update(c, op, [1, 1, 0])
    }),
    on(&[nvvm::MBARRIER_ARRIVE, nvvm::MBARRIER_ARRIVE_NOCOMPLETE, nvvm::MBARRIER_ARRIVE_EXPECT_TX], |c, op| {
        update(c, op, [1, 1, 0])
    }),
    on(
        &[nvvm::MBARRIER_ARRIVE_DROP, nvvm::MBARRIER_ARRIVE_DROP_NOCOMPLETE, nvvm::MBARRIER_ARRIVE_DROP_EXPECT_TX],
        |c, op| update(c, op, [1, 1, 1]),
    ),
    on(&[nvvm::MBARRIER_EXPECT_TX], |c, op| update(c, op, [0, 1, 0])),
    on(&[nvvm::MBARRIER_COMPLETE_TX], |c, op| update(c, op, [0, -1, 0])),
    on(&[nvgpu::MBARRIER_TEST_WAIT, nvvm::MBARRIER_TEST_WAIT, nvvm::MBARRIER_TRY_WAIT], |c, op| {
        let inputs = [mbarrier(c, op)?, c.one(op.operand(1))];
        let is_over = c.per_lane(&inputs, BOOL, |cx, lane, x| cx.test_mbarrier(lane, x[0], x[1]).map(u64::from));
        c.poll();
        Ok(vec![is_over])
    }),
    on(&[nvgpu::MBARRIER_TRY_WAIT_PARITY, nvvm::MBARRIER_TRY_WAIT_PARITY], |c, op| {
        mbarrier(c, op).and_then(|address| await_phase(c, address, c.one(op.operand(1))))
    }),
    on(&[nvvm::CP_ASYNC_BULK_SHARED_CLUSTER_GLOBAL, nvvm::CP_ASYNC_BULK_SHARED_CLUSTER_SHARED_CTA], |c, op| {
        let [to, from, barrier, size] = [0, 1, 2, 3].map(|at| c.one(op.operand(at)));
        multicast(c, operand(c, op, field::multicastMask), [to, barrier], |c, [to, barrier]| {
            c.act(&[to, from, size, barrier], |cx, lane, x| {
                bulk_copy(cx, lane, [x[0], x[1], x[2]]).and_then(|()| complete(cx, lane, x[3], x[2]))
            })
        })
    }),
    on(&[nvvm::CP_ASYNC_BULK_GLOBAL_SHARED_CTA], |c, op| match op.takes(field::byteMask) {
        true => lacking("a byte mask"),
        false => c.act(&c.all(op.operands().slice(..3)), |cx, lane, x| bulk_copy(cx, lane, [x[0], x[1], x[2]])),
    }),
    on(
        &[
            nvvm::CP_ASYNC_BULK_PREFETCH,
            nvvm::CP_ASYNC_BULK_TENSOR_PREFETCH,
            nvgpu::TMA_PREFETCH_DESCRIPTOR,
            nvgpu::TMA_FENCE_DESCRIPTOR,
        ],
        nothing,
    ),
    on(&[nvgpu::TMA_CREATE_DESCRIPTOR], |c, op| {
        let (ty, bytes) = (op.result(0).ty(), layout::extent(op.operand(0).ty().element_or_self())?.size);
        let [interleave, swizzle, fill] =
            [field::interleave, field::swizzle, field::oob].map(|it| ty.param(it).int().unwrap_or(0) as u64);
        let inputs = [super::memref::unranked(c, op.operand(0))?, c.all(op.group(field::boxDimensions))].concat();
        Ok(vec![c.per_lane(&inputs, I64, move |cx, _, x| {
            tensor_map(cx, [x[0], x[1]], [bytes, interleave, swizzle, fill], &x[2..])
        })])
    }),
    on(&[nvgpu::TMA_ASYNC_LOAD, nvvm::CP_ASYNC_BULK_TENSOR_SHARED_CLUSTER_GLOBAL], |c, op| {
        if op.dialect() == "nvvm" && op.get::<TMALoadMode>(field::mode) != TMALoadMode::Tile {
            return lacking("a mode other than `tile`");
        }
        predicated(c, op, |c| {
            let (to, barrier) = (start_of(c, op, 0)?, operand(c, op, field::mbar).map_or_else(|| mbarrier(c, op), Ok)?);
            let map = c.one(op.operand(if op.is(nvgpu::TMA_ASYNC_LOAD) { 2 } else { 1 }));
            load_box(c, [to, map, barrier], &c.all(op.group(field::coordinates)), operand(c, op, field::multicastMask))
        })
    }),
    on(&[nvgpu::TMA_ASYNC_STORE, nvvm::CP_ASYNC_BULK_TENSOR_GLOBAL_SHARED_CTA], |c, op| {
        let source = usize::from(op.dialect() == "nvvm");
        if source == 1 && op.get::<TMAStoreMode>(field::mode) != TMAStoreMode::Tile {
            return lacking("a mode other than `tile`");
        }
        predicated(c, op, |c| {
            start_of(c, op, source).and_then(|from| {
                store_box(c, from, c.one(op.operand(1 - source)), &c.all(op.group(field::coordinates)))
            })
        })
    }),
];

pub static FUNCTIONS: Functions = &[("mgpuTensorMapEncodeTiledMemref", |c, _, x, results| {
    // By the driver's number for the element type.
    const BYTES: [u64; 13] = [1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4];
    returning(c, &fixed::<8>(x)?, results, |cx, lane, x| {
        let sizes = (0..x[0].min(MOST_RANK + 1))
            .map(|dim| cx.read_word(lane, x[7].wrapping_add(8 * dim), 8))
            .collect::<Checked<Vec<_>>>()?;
        tensor_map(cx, [x[0], x[1]], [BYTES.get(x[2] as usize).copied().unwrap_or(0), x[3], x[4], x[6]], &sizes)
    })
})];

/// `None` also if the op has no such field.
fn operand(c: &Coder, op: Op, name: FieldName) -> Option<Reg> {
    op.def().field(name).and_then(|_| op.optional(name)).map(|value| c.one(value))
}

fn predicated(c: &mut Coder, op: Op, body: impl FnOnce(&mut Coder) -> Coded) -> Coded {
    match operand(c, op, field::predicate) {
        Some(predicate) => c.when(predicate, body),
        None => body(c),
    }
}

/// Of an operand that is a pointer or a memref.
fn start_of(c: &mut Coder, op: Op, at: usize) -> Coded<Reg> {
    match op.operand(at) {
        value if value.ty().is_memref() => c.memref(value).map(|memref| c.unchecked_address(&memref, &[])),
        value => Ok(c.one(value)),
    }
}

fn mbarrier(c: &mut Coder, op: Op) -> Coded<Reg> {
    let Some(index) = operand(c, op, field::mbarId) else { return Ok(c.one(op.operand(0))) };
    let group =
        c.memref_of(Type::memref(&[DYNAMIC], Type::I64, None, None), &c.get(op.operand_named(field::barriers)))?;
    Ok(c.address(&group, &[index]))
}

pub fn initialize(c: &mut Coder, address: Reg, count: Reg) -> Coded {
    c.act(&[address, count], |cx, lane, x| cx.init_mbarrier(lane, x[0], x[1] as u32))
}

/// The factors say what the op's count of arrivals, its bytes, and its count again add to an mbarrier.
fn update(c: &mut Coder, op: Op, factors: [i64; 3]) -> Coded {
    let types = c.scalars_of(op.results())?;
    let (mut state, is_on) = (c.poisons(&types), operand(c, op, field::predicate).unwrap_or_else(|| c.truth(true)));
    state = c.guarded(is_on, &state, |c| {
        let (address, count) = (mbarrier(c, op)?, operand(c, op, field::count).unwrap_or_else(|| c.index(1)));
        let bytes = operand(c, op, field::txcount).unwrap_or_else(|| c.index(0));
        Ok(vec![arrive(c, [address, count, bytes], factors); types.len()])
    })?;
    Ok(state)
}

pub fn arrive(c: &mut Coder, inputs: [Reg; 3], [arrives, expects, drops]: [i64; 3]) -> Reg {
    c.per_lane(&inputs, I64, move |cx, lane, x| {
        let [count, bytes] = [x[1], x[2]].map(|word| i64::from(word as u32));
        cx.spend(0)?;
        cx.update_mbarrier(lane, x[0], [arrives * count, expects * bytes, drops * count], cx.moment(lane))
    })
}

pub fn await_phase(c: &mut Coder, address: Reg, parity: Reg) -> Coded {
    c.effect(move |cx| {
        let mut waiting = 0;
        for lane in cx.lanes() {
            waiting |= u64::from(!cx.test_mbarrier(lane, cx.word(address, lane)?, cx.word(parity, lane)?)?) << lane;
        }
        Ok(Flow::Wait(waiting))
    });
    Ok(Vec::new())
}

fn commit(c: &mut Coder, is_bulk: bool) -> Coded {
    c.effect(move |cx| {
        cx.commit_copies(is_bulk);
        Ok(Flow::Next)
    });
    Ok(Vec::new())
}

fn wait(c: &mut Coder, is_bulk: bool, left: i64) -> Coded {
    c.effect(move |cx| {
        cx.wait_for_copies(is_bulk, left as usize);
        cx.spend(0).map(|()| Flow::Next)
    });
    Ok(Vec::new())
}

fn check_aligned(cx: &Context, lane: usize, words: &[u64], alignment: u64) -> Checked {
    match words.iter().all(|word| word.is_multiple_of(alignment)) {
        true => Ok(()),
        false => Err(cx.fault(
            Kind::Misaligned,
            lane,
            format!("takes an address or a size that is no multiple of {alignment} bytes"),
        )),
    }
}

/// Copies so many bytes, and fills the rest of `size` with zeros.
fn copy_padded(c: &mut Coder, inputs: [Reg; 3], size: u64) -> Coded {
    c.act(&inputs, move |cx, lane, x| {
        if x[2] > size || size > 16 {
            return Err(cx.fault(Kind::Undefined, lane, format!("reads {} bytes for a copy of {size}", x[2])));
        }
        check_aligned(cx, lane, &x[..1 + usize::from(x[2] > 0)], size)?;
        cx.copy(lane, [x[0], x[1], x[2]], Manner::ASYNC)?;
        cx.write_bytes(lane, x[0].wrapping_add(x[2]), &Bytes::known(vec![0; (size - x[2]) as usize]), Manner::ASYNC)
    })
}

fn bulk_copy(cx: &mut Context, lane: usize, words: [u64; 3]) -> Checked {
    check_aligned(cx, lane, &words, 16).and_then(|()| cx.copy(lane, words, Manner::ASYNC))
}

/// Tells an mbarrier that the copies of this instant have arrived.
fn complete(cx: &mut Context, lane: usize, barrier: u64, bytes: u64) -> Checked {
    cx.update_mbarrier(lane, barrier, [0, -(bytes as i64), 0], cx.copies_between(lane, [cx.world.order.now; 2]))
        .map(drop)
}

/// Runs `copy` on the addresses in each block of the mask, or on them as they are.
fn multicast(
    c: &mut Coder,
    mask: Option<Reg>,
    addresses: [Reg; 2],
    copy: impl FnOnce(&mut Coder, [Reg; 2]) -> Coded,
) -> Coded {
    let Some(mask) = mask else { return copy(c, addresses) };
    let ranks = [0, 16, 1].map(|it| c.index(it));
    c.count(ranks, false, &[], |c, rank, _| {
        let (is_wanted, addresses) = (c.has_lane(mask, rank), addresses.map(|address| in_block(c, address, rank)));
        c.when(is_wanted, |c| copy(c, addresses))
    })
}

const MOST_RANK: u64 = 5;

/// A tensor map is a memref's rank and descriptor, its settings, and the sizes of its box.
fn tensor_map(
    cx: &mut Context,
    memref: [u64; 2],
    [bytes, interleave, swizzle, fill]: [u64; 4],
    sizes: &[u64],
) -> Checked<u64> {
    let view = cx.descriptor(0, memref)?;
    let fits = (1..=MOST_RANK).contains(&memref[0])
        && sizes.len() as u64 == memref[0]
        && sizes.iter().all(|size| (1..=256).contains(size));
    if !fits || !(1..=8).contains(&bytes) || swizzle > 3 {
        return Err(cx.fault(Kind::Undefined, 0, "describes a box that the copy engine cannot take"));
    }
    if interleave != 0 {
        return Err(cx.fault(Kind::Unsupported, 0, "has an interleaved layout, which the simulator lacks"));
    }
    let shape = view.sizes.iter().chain(&view.strides).map(|&number| number as u64);
    let copy =
        cx.record(0, &[view.aligned, view.aligned, view.offset as u64].into_iter().chain(shape).collect::<Vec<_>>())?;
    cx.record(0, &[&[memref[0], copy, bytes, swizzle, fill], sizes].concat())
}

/// Copies a box to or from workgroup memory. `x` holds that address, the map, and the corner, innermost first. Gives the
/// box's bytes.
fn copy_box(cx: &mut Context, lane: usize, x: &[u64], is_load: bool) -> Checked<u64> {
    let (corner, word) = (&x[2..], |at: usize| cx.read_word(lane, x[1].wrapping_add(8 * at as u64), 8));
    let words = (0..5 + corner.len()).map(word).collect::<Checked<Vec<_>>>()?;
    let (&[rank, memref, bytes, swizzle, fill], sizes) = words.split_first_chunk().unwrap_or((&[0; 5], &[]));
    if rank != corner.len() as u64 || bytes > 8 {
        return Err(cx.fault(Kind::Undefined, lane, format!("takes no tensor map of rank {}", corner.len())));
    }
    check_aligned(cx, lane, &x[..1], 128)?;
    let (memref, sizes, mut next) =
        (cx.descriptor(lane, [rank, memref])?, sizes.iter().map(|&it| it as i64).collect::<Vec<_>>(), x[0]);
    each_position(cx, &sizes, |cx, position| {
        let position: Vec<i64> =
            position.iter().zip(corner.iter().rev()).map(|(index, &start)| index + i64::from(start as i32)).collect();
        let (shared, global) = (swizzled(next, 16 << (swizzle % 4)), memref.address(&position, bytes));
        next = next.wrapping_add(bytes);
        match (is_load, position.iter().zip(&memref.sizes).all(|(index, &size)| (0..size).contains(index))) {
            (true, true) => cx.copy(lane, [shared, global, bytes], Manner::ASYNC),
            (false, true) => cx.copy(lane, [global, shared, bytes], Manner::ASYNC),
            // All ones are a NaN.
            (true, false) => cx.write_bytes(
                lane,
                shared,
                &Bytes::known(vec![if fill == 0 { 0 } else { 0xFF }; bytes as usize]),
                Manner::ASYNC,
            ),
            (false, false) => Ok(()),
        }
    })?;
    Ok(next.wrapping_sub(x[0]))
}

pub fn load_box(c: &mut Coder, [to, map, barrier]: [Reg; 3], corner: &[Reg], mask: Option<Reg>) -> Coded {
    multicast(c, mask, [to, barrier], |c, [to, barrier]| {
        c.act(&[&[barrier, to, map], corner].concat(), |cx, lane, x| {
            copy_box(cx, lane, &x[1..], true).and_then(|bytes| complete(cx, lane, x[0], bytes))
        })
    })
}

pub fn store_box(c: &mut Coder, from: Reg, map: Reg, corner: &[Reg]) -> Coded {
    c.act(&[&[from, map], corner].concat(), |cx, lane, x| copy_box(cx, lane, x, false).map(drop))
}
