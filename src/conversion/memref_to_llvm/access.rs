//! Reading, writing and copying elements, and promises about their addresses.

use super::original_type;
use crate::conversion::llvm::{BuildCalls, BuildLlvm, CallRuntime, Descriptor, Index, Match, SplitWords};
use crate::dialects::common::strided::Strided;
use crate::dialects::llvm::types;
use crate::ir::{Attr, Mapping, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{AtomicBinOp, AtomicOrdering, AtomicRMWKind};
use crate::spec::field;
use crate::spec::ops::{llvm, memref};
use crate::spec::prelude::*;

fn element_address(rewriter: &mut Rewriter, matched: &Match, in_bounds: bool) -> Option<ValueId> {
    let memref = original_type(rewriter, matched, field::memref);
    Descriptor(matched.operand(field::memref)).element(
        rewriter,
        matched.cx,
        memref,
        matched.group(field::indices),
        in_bounds,
    )
}

pub fn load_or_store(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let address = element_address(rewriter, matched, true)?;
    let op = rewriter.op(matched.op);
    let state = match op.is(memref::LOAD) {
        true => rewriter.build(llvm::LOAD).operand(address).result(matched.cx.result_type(op)?),
        false => rewriter.build(llvm::STORE).operands(&[matched.operand(field::value), address]),
    };
    rewriter.replace_with(
        matched.op,
        state.attr(field::alignment, op.attr(field::alignment)).flag(field::nontemporal, op.flag(field::nontemporal)),
    )
}

pub fn prefetch(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let address = element_address(rewriter, matched, false)?;
    let op = rewriter.op(matched.op);
    let number = |name| Attr::i32(op.flag(name).into());
    let state = rewriter.build(llvm::INTR_PREFETCH).operand(address).attr(field::hint, op.attr(field::localityHint));
    rewriter.replace_with(
        matched.op,
        state.attr(field::rw, number(field::isWrite)).attr(field::cache, number(field::isDataCache)),
    )
}

pub fn atomic(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let operation = match memref::AtomicRmw(rewriter.op(matched.op)).kind() {
        AtomicRMWKind::Assign => AtomicBinOp::Xchg,
        AtomicRMWKind::Addi => AtomicBinOp::Add,
        AtomicRMWKind::Andi => AtomicBinOp::And,
        AtomicRMWKind::Ori => AtomicBinOp::Or,
        AtomicRMWKind::Xori => AtomicBinOp::Xor,
        AtomicRMWKind::Maxs => AtomicBinOp::Max,
        AtomicRMWKind::Mins => AtomicBinOp::Min,
        AtomicRMWKind::Maxu => AtomicBinOp::Umax,
        AtomicRMWKind::Minu => AtomicBinOp::Umin,
        AtomicRMWKind::Addf => AtomicBinOp::Fadd,
        AtomicRMWKind::Maxnumf => AtomicBinOp::Fmax,
        AtomicRMWKind::Minnumf => AtomicBinOp::Fmin,
        AtomicRMWKind::Maximumf => AtomicBinOp::Fmaximum,
        AtomicRMWKind::Minimumf => AtomicBinOp::Fminimum,
        product => {
            let (multiply, factor) =
                (if product == AtomicRMWKind::Mulf { llvm::FMUL } else { llvm::MUL }, matched.operand(field::value));
            return compare_and_swap(rewriter, matched, |rewriter, current| {
                rewriter.apply(multiply, &[current, factor])
            });
        }
    };
    let (address, value) = (element_address(rewriter, matched, false)?, matched.operand(field::value));
    let state = rewriter.build(llvm::ATOMICRMW).operands(&[address, value]).result(rewriter.ty(value));
    rewriter
        .replace_with(matched.op, state.with(field::bin_op, operation).with(field::ordering, AtomicOrdering::AcqRel))
}

pub fn generic_atomic(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let body = rewriter.op(matched.op).body()?;
    let (argument, end) = (body.argument(0).id, body.last_op()?);
    let (computation, yielded): (Vec<_>, _) =
        (body.ops().filter(|&op| op != end).map(|op| op.id).collect(), end.operand(0).id);
    compare_and_swap(rewriter, matched, |rewriter, current| {
        let mut mapping = Mapping::default();
        mapping.values.insert(argument, current);
        computation.into_iter().for_each(|op| _ = rewriter.clone_op(op, &mut mapping));
        mapping.value(yielded)
    })
}

/// A loop that updates an element until nobody else has changed it meanwhile. Floats are exchanged as their bits.
fn compare_and_swap(
    rewriter: &mut Rewriter,
    matched: &Match,
    update: impl FnOnce(&mut Rewriter, ValueId) -> ValueId,
) -> Matched {
    let op = rewriter.op(matched.op);
    let (block, region, ty) = (op.block()?.id, op.parent_region()?.id, matched.cx.result_type(op)?);
    let rest = rewriter.split_block(Place::Before(matched.op));
    let retry = rewriter.create_block(region, Some(rest), &[ty]);

    rewriter.set_place(Place::End(block));
    let address = element_address(rewriter, matched, false)?;
    let initial = rewriter.llvm_load(ty, address);
    rewriter.create(rewriter.build(llvm::BR).operand(initial).successor(retry));

    rewriter.set_place(Place::End(retry));
    let (expected, bits) = (rewriter.ir.block(retry).argument(0).id, Type::int(ty.width()?));
    let operands = [expected, update(rewriter, expected)].map(|value| rewriter.llvm_reinterpret(value, bits));
    let exchange = rewriter.build(llvm::CMPXCHG).operand(address).operands(&operands).result(types::with_flag(bits)?);
    let outcome = rewriter.emit(
        exchange
            .with(field::success_ordering, AtomicOrdering::AcqRel)
            .with(field::failure_ordering, AtomicOrdering::Monotonic),
    );
    let [found, is_done] = [0, 1].map(|position| rewriter.llvm_extract(outcome, &[position]));
    let found = rewriter.llvm_reinterpret(found, ty);
    rewriter.create(
        rewriter.build(llvm::COND_BR).operand(is_done).group(&[]).operand(found).successor(rest).successor(retry),
    );
    rewriter.replace(matched.op, &[found])
}

/// Whether the elements lie in row-major order with no gaps.
fn is_contiguous(memref: Type) -> bool {
    let is_dense = || {
        let (strides, mut step) = (memref.strides_and_offset()?.0, 1i64);
        let dims = memref.dims().iter().zip(strides).rev();
        let mut outer = dims.skip_while(|&(&size, stride)| {
            stride == step && {
                step = step.wrapping_mul(size);
                true
            }
        });
        Some(outer.all(|(&size, _)| size == 1))
    };
    memref.is_memref()
        && (memref.has_identity_layout() || (memref.element_count() > Some(0) && is_dense() == Some(true)))
}

pub fn copy(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, memrefs) = (matched.cx, [field::source, field::target].map(|name| original_type(rewriter, matched, name)));
    let element = cx.element_type(memrefs[0])?;
    if !memrefs.into_iter().all(is_contiguous) {
        return copy_in_runtime(rewriter, matched, memrefs, element);
    }
    let descriptors = [Descriptor(matched.operands[0]), Descriptor(matched.operands[1])];
    let count = (0..memrefs[0].rank()).fold(rewriter.llvm_index(cx.index, 1), |count, dim| {
        let size = descriptors[0].size(rewriter, dim);
        rewriter.apply(llvm::MUL, &[count, size])
    });
    let each = cx.size_in_bytes(rewriter, element, Index::Constant(1));
    let bytes = rewriter.apply(llvm::MUL, &[count, each]);
    let [source, target] = descriptors.map(|descriptor| {
        let (aligned, offset) = (descriptor.aligned(rewriter), descriptor.offset(rewriter));
        rewriter.llvm_gep(aligned, element, &[Index::Value(offset)])
    });
    rewriter.llvm_memcpy(target, source, bytes);
    rewriter.erase(matched.op)
}

/// `memrefCopy` takes pointers to unranked descriptors.
fn copy_in_runtime(rewriter: &mut Rewriter, matched: &Match, memrefs: [Type; 2], element: Type) -> Matched {
    let (cx, pointer) = (matched.cx, types::ptr(0));
    let unranked = types::structure(&[cx.index, pointer]);
    let top = rewriter.apply_as(llvm::INTR_STACKSAVE, &[], pointer);
    let descriptors = [0, 1].map(|side| match memrefs[side].is_memref() {
        true => {
            let rank = rewriter.llvm_int(cx.index, memrefs[side].rank() as i64);
            let address = rewriter.llvm_spill_counted_in(Type::I64, matched.operands[side]);
            rewriter.llvm_aggregate(unranked, &[rank, address])
        }
        false => matched.operands[side],
    });
    let one = rewriter.llvm_index(cx.index, 1);
    let [source, target] = descriptors.map(|descriptor| {
        let slot = rewriter.llvm_alloca(unranked, one);
        rewriter.llvm_store(descriptor, slot);
        slot
    });
    let each = cx.size_in_bytes(rewriter, element, Index::Constant(1));
    let function = rewriter.runtime_function(matched.op, "memrefCopy", types::void(), &[cx.index, pointer, pointer])?;
    rewriter.llvm_call(function, &[each, source, target]);
    rewriter.replace_with(matched.op, rewriter.build(llvm::INTR_STACKRESTORE).operand(top))
}

fn assume(rewriter: &mut Rewriter, always: ValueId, tag: &str, operands: [ValueId; 2]) {
    let state = rewriter.build(llvm::INTR_ASSUME).operand(always).group(&operands);
    rewriter.create(
        state
            .attr(field::op_bundle_sizes, Attr::i32_array(&[2]))
            .attr(field::op_bundle_tags, Attr::array(&[Attr::string(tag)])),
    );
}

pub fn assume_alignment(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (memref, alignment) =
        (original_type(rewriter, matched, field::memref), memref::AssumeAlignment(rewriter.op(matched.op)).alignment());
    let buffer = Descriptor(matched.operands[0]).buffer(rewriter, matched.cx, memref)?;
    let (always, alignment) = (rewriter.llvm_int(Type::I1, 1), rewriter.llvm_index(matched.cx.index, alignment));
    assume(rewriter, always, "align", [buffer, alignment]);
    rewriter.replace(matched.op, &matched.operands)
}

pub fn distinct_objects(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    if matched.operands.len() > 1 {
        let memrefs = matched.operands.iter().zip(rewriter.op(matched.op).operands().type_list());
        let buffers = memrefs.map(|(&descriptor, memref)| Descriptor(descriptor).buffer(rewriter, matched.cx, memref));
        let buffers: Vec<_> = buffers.collect::<Option<_>>()?;
        let always = rewriter.llvm_int(Type::I1, 1);
        for (index, &first) in buffers.iter().enumerate() {
            buffers[index + 1..]
                .iter()
                .for_each(|&second| assume(rewriter, always, "separate_storage", [first, second]));
        }
    }
    rewriter.replace(matched.op, &matched.operands)
}
