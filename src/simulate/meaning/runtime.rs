//! The functions that lowered code calls: the C library's and the `mgpu` runtime's.

use super::Functions;
use super::launch::{register, start, wait};
use super::print::returning;
use crate::simulate::coder::{Coded, Coder, fixed};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::context::Context;
use crate::simulate::machine::fault::{Checked, Kind};
use crate::simulate::machine::memory::Owner;
use crate::simulate::machine::registers::{I64, Reg, Scalar};

pub static FUNCTIONS: Functions = &[
    ("malloc _mlir_memref_to_llvm_alloc", |c, _, x, _| Ok(vec![c.allocate_heap(fixed::<1>(x)?[0], Owner::Host)])),
    ("aligned_alloc _mlir_memref_to_llvm_aligned_alloc", |c, _, x, _| {
        Ok(vec![c.allocate_heap(fixed::<2>(x)?[1], Owner::Host)])
    }),
    ("free _mlir_memref_to_llvm_free", |c, _, x, _| c.act(&fixed::<1>(x)?, |cx, lane, x| cx.free(lane, x[0]))),
    ("memcpy memmove", |c, _, x, results| {
        returning(c, &fixed::<3>(x)?, results, |cx, lane, x| {
            cx.copy(lane, [x[0], x[1], x[2]], Manner::PLAIN).map(|()| x[0])
        })
    }),
    ("memset", |c, _, x, results| {
        returning(c, &fixed::<3>(x)?, results, |cx, lane, x| cx.fill(lane, x[0], &[x[1] as u8], x[2]).map(|()| x[0]))
    }),
    ("memrefCopy", |c, _, x, _| {
        let [bytes, from, to] = fixed(x)?;
        let [from, to] = [from, to].map(|memref| by_pointer(c, memref));
        c.act(&[&[bytes], &from[..], &to].concat(), |cx, lane, x| cx.copy_view(lane, x[0], [x[1], x[2]], [x[3], x[4]]))
    }),
    ("abort", |c, _, _, _| c.fail(Kind::Assertion, "aborts")),
    ("exit", |c, _, x, _| c.exit(fixed::<1>(x)?[0])),
    ("__assertfail", assertion_failed),
    ("mgpuSetDefaultDevice mgpuStreamDestroy mgpuEventDestroy", |_, _, _, _| Ok(Vec::new())),
    ("mgpuStreamCreate mgpuEventCreate", |c, _, _, results| returning(c, &[], results, |cx, _, _| cx.new_stream())),
    ("mgpuStreamSynchronize mgpuEventSynchronize", |c, _, x, _| wait(c, fixed::<1>(x)?[0])),
    ("mgpuStreamWaitEvent", |c, _, x, _| {
        c.act(&fixed::<2>(x)?, |cx, _, x| cx.enqueue_step(x, |_| Ok(())).map(drop))?;
        start(c)
    }),
    ("mgpuEventRecord", |c, _, x, _| {
        c.act(&fixed::<2>(x)?, |cx, _, x| cx.last_job(x[1]).map(|job| cx.set_last_job(x[0], job)))
    }),
    ("mgpuMemAlloc", |c, _, x, results| {
        returning(c, &fixed::<3>(x)?, results, |cx, lane, x| {
            let allocation = cx.allocate(lane, x[0], if x[2] == 0 { Owner::Device } else { Owner::Both })?;
            allocation.is_on_heap = true;
            Ok(allocation.base)
        })
    }),
    ("mgpuMemFree", |c, _, x, _| on_stream::<2>(c, x, |cx, x| cx.free(0, x[0]))),
    ("mgpuMemcpy", |c, _, x, _| {
        on_stream::<4>(c, x, |cx, x| cx.copy(0, [x[0], x[1], x[2]], Manner::PLAIN))?;
        // The drivers return from a copy of host memory that is not registered only when they are done with it.
        let awaited = c.per_lane(x, I64, |cx, _, x| {
            let is_pageable = |&address| cx.world.memory.around(address).is_some_and(|it| it.owner == Owner::Host);
            Ok(if x[..2].iter().any(is_pageable) { x[3] } else { 0 })
        });
        wait(c, awaited)
    }),
    ("mgpuMemset16", |c, _, x, _| on_stream::<4>(c, x, |cx, x| cx.fill(0, x[0], &x[1].to_le_bytes()[..2], x[2]))),
    ("mgpuMemset32", |c, _, x, _| on_stream::<4>(c, x, |cx, x| cx.fill(0, x[0], &x[1].to_le_bytes()[..4], x[2]))),
    ("mgpuMemHostRegister", |c, _, x, _| c.act(&fixed::<2>(x)?, |cx, _, x| register(cx, x[0], true))),
    ("mgpuMemHostUnregister", |c, _, x, _| c.act(&fixed::<1>(x)?, |cx, _, x| register(cx, x[0], false))),
    ("mgpuMemHostRegisterMemRef mgpuMemHostUnregisterMemRef", |c, name, x, _| {
        let (registers, aligned) =
            (name == "mgpuMemHostRegisterMemRef", c.load(fixed::<3>(x)?[1], 8, I64, 8, Manner::PLAIN));
        c.act(&[aligned], move |cx, _, x| register(cx, x[0], registers))
    }),
    ("mgpuMemGetDeviceMemRef1dFloat mgpuMemGetDeviceMemRef1dInt32 gpuirDeviceAddress", |_, _, x, _| Ok(x.to_vec())),
];

/// An unranked memref that is passed by its address.
pub fn by_pointer(c: &mut Coder, address: Reg) -> [Reg; 2] {
    [0, 8].map(|offset| c.load(address, offset, I64, 8, Manner::PLAIN))
}

/// The last argument is the stream.
fn on_stream<const N: usize>(c: &mut Coder, x: &[Reg], step: fn(&mut Context, &[u64]) -> Checked) -> Coded {
    c.act(&fixed::<N>(x)?, move |cx, _, x| {
        let words = x.to_vec();
        cx.enqueue_step(&x[N - 1..], move |cx| step(cx, &words)).map(drop)
    })?;
    start(c)
}

fn assertion_failed(c: &mut Coder, _: &str, x: &[Reg], _: &[Scalar]) -> Coded {
    let goes_on = c.goes_on_after_assertion();
    c.act(&fixed::<5>(x)?, move |cx, lane, x| {
        let mut text = |address| cx.read_text(lane, address).map(|text| String::from_utf8_lossy(&text).into_owned());
        let (message, file, line, function) = (text(x[0])?, text(x[1])?, x[2], text(x[3])?);
        if !goes_on {
            return Err(cx.fault(Kind::Assertion, lane, format!("fails: {}", message.escape_debug())));
        }
        let in_block = cx.thread(lane) - cx.block().team.first;
        let [block, thread] = [cx.block().id, cx.cluster.shape.place(in_block)[1]].map(|id| crate::ir::joined(id, ","));
        let said =
            format!("{file}:{line}: {function}: block: [{block}], thread: [{thread}] Assertion `{message}` failed.\n");
        cx.world.error_output.extend(said.bytes());
        Ok(())
    })?;
    c.effect(|_| Ok(Flow::Exit));
    Ok(Vec::new())
}
