//! Waits and launches. Waiting on a token ends its stream or event, so a token must be waited on once.

use super::{call, call_for_pointer};
use crate::conversion::llvm::{Descriptor, LlvmPattern, Match};
use crate::ir::{Attr, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{gpu, llvm};

pub const CREATE: &str = "mgpuStreamCreate";

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[gpu::WAIT], wait),
    LlvmPattern::on(&[gpu::LAUNCH_FUNC], launch),
    LlvmPattern::on(&[gpu::SET_DEFAULT_DEVICE], |rewriter, matched| {
        call(rewriter, "mgpuSetDefaultDevice", &matched.operands)?;
        rewriter.erase(matched.op)
    }),
];

/// Any other token, such as one that came through a branch, is taken for an event.
fn is_stream(rewriter: &Rewriter, token: ValueId) -> bool {
    rewriter.value(token).defined_by(llvm::CALL).and_then(|call| call.attr("callee")) == Some(Attr::symbol_ref(CREATE))
}

pub fn finish(rewriter: &mut Rewriter, stream: ValueId) -> Option<()> {
    ["mgpuStreamSynchronize", "mgpuStreamDestroy"].iter().try_for_each(|name| call(rewriter, name, &[stream]))
}

fn wait(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    if !rewriter.op(matched.op).results().is_empty() {
        return join(rewriter, matched);
    }
    for &token in &matched.operands {
        match is_stream(rewriter, token) {
            true => finish(rewriter, token)?,
            false => ["mgpuEventSynchronize", "mgpuEventDestroy"]
                .iter()
                .try_for_each(|name| call(rewriter, name, &[token]))?,
        }
    }
    rewriter.erase(matched.op)
}

/// A new stream that waits for an event from each token, recorded right after the op that gave the token.
fn join(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let mut events = matched.operands.clone();
    for (index, event) in events.iter_mut().enumerate() {
        let (stream, producer) = (*event, rewriter.op(matched.op).operand(index).defining_op());
        if is_stream(rewriter, stream) {
            let place = producer.map_or(rewriter.place(), |op| Place::After(op.id));
            *event = rewriter.at(place, |rewriter| {
                let event = call_for_pointer(rewriter, "mgpuEventCreate", &[])?;
                call(rewriter, "mgpuEventRecord", &[event, stream]).map(|()| event)
            })?;
        }
    }
    let stream = call_for_pointer(rewriter, CREATE, &[])?;
    events.iter().try_for_each(|&event| call(rewriter, "mgpuStreamWaitEvent", &[stream, event]))?;
    events.iter().try_for_each(|&event| call(rewriter, "mgpuEventDestroy", &[event]))?;
    rewriter.replace(matched.op, &[stream])
}

/// The pointer and the size in bytes of each argument, which must all be static memrefs of whole bytes.
fn sized_arguments(rewriter: &mut Rewriter, matched: &Match, types: &[Type]) -> Option<Vec<ValueId>> {
    let pointers: Vec<_> =
        matched.group("kernelOperands").iter().map(|&value| Descriptor(value).aligned(rewriter)).collect();
    let mut arguments = Vec::new();
    for (pointer, &ty) in pointers.into_iter().zip(types) {
        let bits = ty.element().and_then(Type::width).filter(|bits| ty.is_memref() && bits % 8 == 0)?;
        let bytes = ty.element_count()?.checked_mul(i64::from(bits / 8))?;
        arguments.extend([pointer, rewriter.llvm_index(matched.cx.index, bytes)]);
    }
    Some(arguments)
}

/// The launch stays, with llvm operands and its stream in place of tokens.
fn launch(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (view, options) = (rewriter.op(matched.op), &matched.cx.options);
    let (kernel, originals) = (view.attr("kernel"), view.group("kernelOperands").id_list());
    let stream = match (matched.group("asyncDependencies"), view.results().is_empty()) {
        ([], true) => matched.optional("asyncObject"),
        ([], false) => Some(call_for_pointer(rewriter, CREATE, &[])?),
        (&[stream], false) => Some(stream),
        _ => return None,
    };
    let bare = options.bare_pointers || options.bare_kernel_pointers;
    let arguments = match options.kernel_argument_sizes {
        true if bare => sized_arguments(rewriter, matched, &rewriter.ir.values(&originals).type_list())?,
        true => return None,
        false => matched.cx.call_arguments(rewriter, &originals, matched.group("kernelOperands"), bare),
    };
    let sizes = matched.def.operands[1..].iter().take_while(|group| group.name != "kernelOperands");
    let state =
        sizes.fold(rewriter.build(gpu::LAUNCH_FUNC).group(&[]), |state, group| state.group(matched.group(group.name)));
    rewriter.create(state.group(&arguments).optional(stream).attr("kernel", kernel));
    let token = stream.filter(|_| !rewriter.op(matched.op).results().is_empty());
    rewriter.replace(matched.op, token.as_slice())
}
