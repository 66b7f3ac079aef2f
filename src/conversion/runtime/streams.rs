//! Waiting for streams, on the host or on another stream.

use super::tokens::Handle;
use super::{call, call_for_pointer};
use crate::conversion::llvm::{LlvmPattern, Match};
use crate::ir::{MlirFault, Place, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::gpu;

pub const CREATE: &str = "mgpuStreamCreate";
const DESTROY: &str = "mgpuStreamDestroy";

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[gpu::WAIT], wait),
    LlvmPattern::on(&[gpu::SET_DEFAULT_DEVICE], |rewriter, matched| {
        call(rewriter, "mgpuSetDefaultDevice", &matched.operands)?;
        rewriter.erase(matched.op)
    }),
];

fn call_each(rewriter: &mut Rewriter, names: &[&str], handle: ValueId) -> Option<()> {
    names.iter().try_for_each(|name| call(rewriter, name, &[handle]))
}

pub fn finish(rewriter: &mut Rewriter, stream: ValueId) -> Option<()> {
    call_each(rewriter, &["mgpuStreamSynchronize", DESTROY], stream)
}

/// The op's dependencies, which are its first operands.
fn dependencies(matched: &Match) -> Vec<(ValueId, Handle)> {
    let handle = |index| matched.cx.program.tokens.get(&(matched.op, index)).copied().unwrap_or(Handle::Stream);
    matched.group(field::asyncDependencies).iter().enumerate().map(|(index, &token)| (token, handle(index))).collect()
}

fn wait(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    if !rewriter.op(matched.op).results().is_empty() {
        let stream = join(rewriter, matched, None)?;
        return rewriter.replace(matched.op, &[stream]);
    }
    for (token, handle) in dependencies(matched) {
        match handle {
            Handle::Event => call_each(rewriter, &["mgpuEventSynchronize", "mgpuEventDestroy"], token)?,
            Handle::Stream => call(rewriter, "mgpuStreamSynchronize", &[token])?,
            Handle::SpentStream => finish(rewriter, token)?,
        }
    }
    rewriter.erase(matched.op)
}

/// An event that happens when a stream has done what it holds now.
pub fn record(rewriter: &mut Rewriter, stream: ValueId) -> Option<ValueId> {
    let event = call_for_pointer(rewriter, "mgpuEventCreate", &[])?;
    call(rewriter, "mgpuEventRecord", &[event, stream]).map(|()| event)
}

/// Makes a stream, or else a new one, wait for the events, which are then spent.
pub fn follow(rewriter: &mut Rewriter, stream: Option<ValueId>, events: &[ValueId]) -> Option<ValueId> {
    let stream = stream.or_else(|| call_for_pointer(rewriter, CREATE, &[]))?;
    events.iter().try_for_each(|&event| call(rewriter, "mgpuStreamWaitEvent", &[stream, event]))?;
    events.iter().try_for_each(|&event| call(rewriter, "mgpuEventDestroy", &[event]))?;
    Some(stream)
}

/// Makes a stream, or else a new one, wait for the op's dependencies.
pub fn join(rewriter: &mut Rewriter, matched: &Match, stream: Option<ValueId>) -> Option<ValueId> {
    let (dependencies, mut events) = (dependencies(matched), Vec::new());
    for (index, &(token, handle)) in dependencies.iter().enumerate() {
        let op = rewriter.op(matched.op);
        // In another block the producer may run more or less often than this op, which destroys the event.
        let block = op.block().map(|block| block.id);
        let producer = op.operand(index).defining_op().filter(|producer| producer.block().map(|it| it.id) == block);
        let place = producer.map_or(rewriter.place(), |op| Place::After(op.id));
        events.push(match handle {
            Handle::Event => token,
            _ => rewriter.at(place, |rewriter| record(rewriter, token))?,
        });
    }
    let stream = follow(rewriter, stream, &events)?;
    for (token, handle) in dependencies {
        // The driver lets a destroyed stream finish its work.
        if handle == Handle::SpentStream && !rewriter.ir.settings.keeps(MlirFault::HostCalls) {
            call(rewriter, DESTROY, &[token])?;
        }
    }
    Some(stream)
}
