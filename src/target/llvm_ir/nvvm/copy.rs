//! Prefetches and asynchronous copies.

use super::{Translator, Value, call, call_with_operands, cta_group, groups, is_shared, name, or_zero, when};
use crate::dialects::llvm::types::{ptr, void};
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::space;
use crate::ir::{Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;
use crate::target::llvm_ir::writer::CastOp;

pub fn map_address(t: &mut Translator, op: Op) -> Result {
    call_with_operands(t, op, &["mapa", when(is_shared(op, field::a), "shared.cluster")], &[])
}

pub fn fill(t: &mut Translator, op: Op) -> Result {
    call_with_operands(
        t,
        op,
        &["st.bulk", when(is_shared(op, field::addr), "shared.cta")],
        &[Value::i64(op.number(field::initVal))],
    )
}

pub fn prefetch(t: &mut Translator, op: Op) -> Result {
    let prefetch = nvvm::Prefetch(op);
    let mut address = t.operand(op, field::addr);
    if prefetch.tensormap() {
        if prefetch.in_param_space() {
            address = t.out.cast(CastOp::AddrSpaceCast, "", address, ptr(space::PARAMETER));
        }
        t.intrinsic(void(), &name(&["prefetch.tensormap"]), &[address.ty], &[address]);
        return Ok(());
    }
    let instruction = match op.space(field::addr) {
        _ if prefetch.uniform() => "prefetchu",
        Some(space::GLOBAL) => "prefetch.global",
        Some(space::LOCAL) => "prefetch.local",
        _ => "prefetch",
    };
    call(
        t,
        op,
        &[instruction, op.case_name(field::cacheLevel), &op.case_name(field::evictPriority).replace('_', ".")],
        &[address],
    )
}

pub fn small(t: &mut Translator, op: Op) -> Result {
    let bytes = op.number(field::size).to_string();
    call_with_operands(
        t,
        op,
        &["cp.async", op.case_name(field::modifier), "shared.global", &bytes, when(op.takes(field::cpSize), "s")],
        &[],
    )
}

pub fn wait(t: &mut Translator, op: Op) -> Result {
    call(
        t,
        op,
        &["cp.async.bulk.wait.group", when(op.flag(field::read), "read")],
        &[Value::i32(op.number(field::group))],
    )
}

fn cache_hint(t: &mut Translator, op: Op) -> [Value; 2] {
    or_zero(t, op, field::l2CacheHint, Type::I64)
}

/// The last arguments of a load into shared memory. Only a load for the whole cluster can multicast.
fn load_options(t: &mut Translator, op: Op, local: bool) -> Vec<Value> {
    let ([hint, has_hint], [mask, has_mask]) = (cache_hint(t, op), or_zero(t, op, field::multicastMask, Type::I16));
    if local { vec![hint, has_hint] } else { vec![mask, hint, has_mask, has_hint] }
}

pub fn bulk_load(t: &mut Translator, op: Op) -> Result {
    let local = is_shared(op, field::dstMem);
    let arguments =
        [groups(t, op, &[field::dstMem, field::mbar, field::srcMem, field::size]), load_options(t, op, local)].concat();
    call(t, op, &["cp.async.bulk.global.to.shared", if local { "cta" } else { "cluster" }], &arguments)
}

pub fn bulk(t: &mut Translator, op: Op) -> Result {
    let hint = cache_hint(t, op).to_vec();
    if op.is(nvvm::CP_ASYNC_BULK_PREFETCH) {
        let arguments = [groups(t, op, &[field::srcMem, field::size]), hint].concat();
        return call(t, op, &["cp.async.bulk.prefetch.L2"], &arguments);
    }
    let arguments =
        [groups(t, op, &[field::dstMem, field::srcMem, field::size]), hint, t.group(op, field::byteMask)].concat();
    call(t, op, &["cp.async.bulk.shared.cta.to.global", when(op.takes(field::byteMask), "bytemask")], &arguments)
}

fn call_for_box(t: &mut Translator, op: Op, direction: [&str; 2], arguments: &[Value]) -> Result {
    let mode = op.case_name(field::mode);
    // A gather or scatter has one column and four rows of a matrix as its coordinates.
    let rank = if mode.starts_with("tile_") { 2 } else { op.group(field::coordinates).len() };
    let parts = ["cp.async.bulk.tensor", direction[0], direction[1], &mode.replace('_', "."), &format!("{rank}d")];
    call(t, op, &parts, arguments)
}

pub fn tensor_load(t: &mut Translator, op: Op) -> Result {
    let local = nvvm::CpAsyncBulkTensorSharedClusterGlobal(op).is_cta_only();
    let mut arguments =
        groups(t, op, &[field::dstMem, field::mbar, field::tmaDescriptor, field::coordinates, field::im2colOffsets]);
    arguments.extend(load_options(t, op, local));
    arguments.extend((!local).then(|| cta_group(op, field::group)));
    call_for_box(t, op, ["g2s", when(local, "cta")], &arguments)
}

pub fn tensor(t: &mut Translator, op: Op) -> Result {
    let stored = [field::srcMem, field::tmaDescriptor, field::coordinates];
    let (direction, operands) = match op.kind() {
        nvvm::CP_ASYNC_BULK_TENSOR_PREFETCH => {
            (["prefetch", ""], [field::tmaDescriptor, field::coordinates, field::im2colOffsets])
        }
        nvvm::CP_ASYNC_BULK_TENSOR_REDUCE => (["reduce", op.case_name(field::redKind)], stored),
        _ => (["s2g", ""], stored),
    };
    let mut arguments = groups(t, op, &operands);
    arguments.extend(cache_hint(t, op));
    call_for_box(t, op, direction, &arguments)
}
