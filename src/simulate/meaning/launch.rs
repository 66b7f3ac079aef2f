//! The gpu dialect on the host: launches, memory and tokens.

use super::memref::{descriptor_word, unranked};
use super::{Meaning, nothing, on};
use crate::dialects::gpu::launch::{block_size, cluster_size, grid_size};
use crate::ir::{Op, Values};
use crate::lint::launch_sizes::{Promises, Sizes};
use crate::simulate::coder::{Coded, Coder, Regs, layout};
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::context::{Context, Work};
use crate::simulate::machine::fault::{Checked, Kind};
use crate::simulate::machine::grid::{Device, Shape};
use crate::simulate::machine::memory::Owner;
use crate::simulate::machine::registers::{I64, Reg};
use crate::simulate::machine::views::each_position;
use crate::spec::field;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[gpu::LAUNCH, gpu::LAUNCH_FUNC], launch),
    on(&[gpu::SET_DEFAULT_DEVICE], nothing),
    on(&[gpu::WAIT], |c, op| queued(c, op, &[], |_, _| Ok(()))),
    on(&[gpu::ALLOC], |c, op| {
        let owner = if op.flag(field::hostShared) { Owner::Both } else { Owner::Device };
        let dynamic = [field::dynamicSizes, field::symbolOperands].map(|group| c.all(op.group(group))).concat();
        let memref = c.new_memref(op.result(0).ty(), &dynamic, |c, bytes| c.allocate_heap(bytes, owner))?;
        Ok([memref.regs(), queued(c, op, &[], |_, _| Ok(()))?].concat())
    }),
    on(&[gpu::DEALLOC], |c, op| {
        let allocated = descriptor_word(c, op.operand_named(field::memref), 0);
        queued(c, op, &[allocated], |cx, x| cx.free(0, x[0]))
    }),
    on(&[gpu::MEMCPY], |c, op| {
        let [from, to] = [unranked(c, op.operand_named(field::src))?, unranked(c, op.operand_named(field::dst))?];
        let bytes = layout::extent(op.type_of(field::src).element_or_self())?.size;
        queued(c, op, &[from, to].concat(), move |cx, x| cx.copy_view(0, bytes, [x[0], x[1]], [x[2], x[3]]))
    }),
    on(&[gpu::MEMSET], set),
    on(&[gpu::HOST_REGISTER, gpu::HOST_UNREGISTER], |c, op| {
        let (aligned, registers) = (descriptor_word(c, op.operand(0), 1), op.is(gpu::HOST_REGISTER));
        c.act(&[aligned], move |cx, _, x| register(cx, x[0], registers))
    }),
];

/// A whole allocation is registered at once.
pub fn register(cx: &mut Context, address: u64, registers: bool) -> Checked {
    if let Some(address) = cx.reach(0, address, 0, false)? {
        cx.world.memory.at(address).owner = if registers { Owner::Both } else { Owner::Host };
    }
    Ok(())
}

/// The host waits for the job of a token or a stream.
pub fn wait(c: &mut Coder, handle: Reg) -> Coded {
    c.effect(move |cx| cx.wait_for(cx.word(handle, 0)?));
    Ok(Vec::new())
}

/// Lets the device start on what was queued.
pub fn start(c: &mut Coder) -> Coded {
    c.effect(|_| Ok(Flow::Yield));
    Ok(Vec::new())
}

/// Gives the token of an `async` op, and waits for any other that has no stream.
fn finish(c: &mut Coder, op: Op, token: Reg) -> Coded {
    start(c)?;
    match op.optional(field::asyncToken) {
        Some(_) => Ok(vec![token]),
        None if stream(op).is_empty() => wait(c, token),
        None => Ok(Vec::new()),
    }
}

fn stream(op: Op) -> Values {
    if op.is(gpu::LAUNCH_FUNC) { op.group(field::asyncObject) } else { op.operands().slice(..0) }
}

fn queued(
    c: &mut Coder,
    op: Op,
    inputs: &[Reg],
    step: impl Fn(&mut Context, &[u64]) -> Checked + Clone + 'static,
) -> Coded {
    let count = inputs.len();
    let token = c.per_lane(&[inputs, &c.all(op.group(field::asyncDependencies))].concat(), I64, move |cx, _, x| {
        let (step, words) = (step.clone(), x[..count].to_vec());
        cx.enqueue_step(&x[count..], move |cx| step(cx, &words))
    });
    finish(c, op, token)
}

fn set(c: &mut Coder, op: Op) -> Coded {
    let value = op.operand_named(field::value);
    let (bytes, memref) = (layout::extent(value.ty())?.size, unranked(c, op.operand_named(field::dst))?);
    let words = c.regroup(&c.get(value), I64);
    queued(c, op, &[memref, words].concat(), move |cx, x| {
        let memref = cx.descriptor(0, [x[0], x[1]])?;
        let pattern: Vec<u8> = x[2..]
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .chain(std::iter::repeat(0))
            .take(bytes as usize)
            .collect();
        let (outer, count) = memref.runs(memref.dense_rank());
        each_position(cx, outer, |cx, position| cx.fill(0, memref.address(position, bytes), &pattern, count))
    })
}

fn launch<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    if op.optional(field::asyncToken).is_some() || !stream(op).is_empty() {
        c.pin_tensors(op);
    }
    let (kernel, arguments, function, device) = if op.is(gpu::LAUNCH) {
        let (arguments, function, device) = c.inline_kernel(op)?;
        (op, arguments, function, device)
    } else {
        let (kernel, function, device) = c.kernel(op)?;
        let arguments = c.kernel_arguments(kernel, op.group(field::kernelOperands))?;
        let parameters = c.signature(kernel)?.0;
        if parameters.len() != arguments.len() {
            return Err(format!("passes {} scalars to a kernel that takes {}", arguments.len(), parameters.len()));
        }
        (
            kernel,
            arguments.into_iter().zip(parameters).map(|(value, ty)| c.adapt(value, ty)).collect::<Regs>(),
            function,
            device,
        )
    };
    let has_clusters = cluster_size(op).is_some();
    let cluster = cluster_size(op).map_or(vec![c.index(1); 3], |sizes| c.all(sizes));
    let shared = op.optional(field::dynamicSharedMemorySize).map_or(c.index(0), |bytes| c.one(bytes));
    let after = [c.all(stream(op)), c.all(op.group(field::asyncDependencies))].concat();
    let inputs = [c.all(grid_size(op)), c.all(block_size(op)), cluster, vec![shared], after].concat();
    let token = enqueue_kernel(c, (kernel, function, device), arguments, &inputs, has_clusters);
    finish(c, op, token)
}

/// Gives a token. The inputs are the sizes of the grid, a block and a cluster, the bytes of dynamic workgroup memory,
/// and what to wait for.
pub fn enqueue_kernel(
    c: &mut Coder,
    (kernel, function, device): (Op, usize, Device),
    arguments: Regs,
    inputs: &[Reg],
    has_clusters: bool,
) -> Reg {
    let promises = Promises::of(kernel);
    c.per_lane(inputs, I64, move |cx, lane, x| {
        let [grid, block, cluster] = [0, 3, 6].map(|first| [0, 1, 2].map(|axis| x[first + axis]));
        let known = |sizes: [u64; 3]| sizes.map(|size| Some((size as i64).into()));
        let sizes = Sizes {
            grid: known(grid),
            block: known(block),
            cluster: has_clusters.then(|| known(cluster)),
            dynamic_bytes: Some(x[9]),
        };
        sizes
            .check_chip(device.chip, || 0)
            .and_then(|()| promises.check(&sizes))
            .map_err(|why| cx.fault(Kind::Launch, lane, why))?;
        if grid.contains(&0) {
            return cx.enqueue_step(&x[10..], |_| Ok(()));
        }
        let [grid, block, cluster] = [grid, block, cluster].map(|sizes| sizes.map(|size| size as u32));
        let shape = Shape { grid, block, cluster, dynamic_shared_bytes: x[9], wave_size: device.wave_size };
        let arguments = arguments.iter().map(|&argument| cx.regs.get(argument, lane)).collect();
        cx.enqueue(&x[10..], shape, Work::Kernel { function, device, arguments, next_cluster: 0 })
    })
}
