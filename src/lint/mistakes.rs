//! Slips that MLIR's verifier lets pass, and that a lowering would report in its own terms or not at all.

use rustc_hash::FxHashSet;

use super::kernels::is_any_kernel;
use crate::dialects::gpu::{address_space_of, attribution};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Diagnostic, Loc, Op, Subject, Type, Value};
use crate::rewrite::ConstantValue;
use crate::spec::ops::{gpu, vector};
use crate::spec::prelude::*;
use crate::spec::{Trait, attrs, field};
use crate::target::Backend;

const WORKGROUP_SPACE: i64 = 3;

/// What keeps an op from being lowered for any target.
pub fn check_lowerable(op: Op, found: &mut Vec<Diagnostic>) {
    match op.kind() {
        gpu::FUNC | gpu::LAUNCH => {
            found.extend(attribution::workgroup(op).filter_map(|it| misplaced(it, "workgroup", WORKGROUP_SPACE)));
        }
        gpu::ALL_REDUCE if !gpu::AllReduce(op).uniform() => {
            let error = op.error("needs 'uniform' to be compiled, since it waits for all threads of the block");
            found
                .push(error.with_help("make sure that every thread reaches it, and write 'uniform' after its operand"));
        }
        _ => {}
    }
}

/// The vendors number a thread's own memory differently.
pub fn check_private_buffers(module: Op, backend: &dyn Backend, found: &mut Vec<Diagnostic>) {
    let buffers = module.children().filter(|op| op.is(gpu::FUNC)).flat_map(attribution::private);
    found.extend(buffers.filter_map(|buffer| misplaced(buffer, "private", backend.private_space().into())));
}

fn misplaced(buffer: Value, space: &str, wanted: i64) -> Option<Diagnostic> {
    // The verifier has judged a `#gpu.address_space`.
    let ty = Some(buffer.ty()).filter(|&ty| ty.is_memref() && address_space_of(ty).is_none())?;
    let named = |space: Attr| space.as_dialect().filter(|_| space.has_trait("numbered_space"))?.1.first()?.int();
    let problem = match ty.memory_space().map_or(Some(0), |space| space.as_i64().or_else(|| named(space)))? {
        number if number == wanted => return None,
        0 => "no address space".to_owned(),
        number => format!("the address space {number}"),
    };
    let mut error = Diagnostic::error(buffer.loc(), format!("a {space} buffer of type '{ty}' has {problem}"));
    if let Loc::Source(span) = buffer.loc() {
        error.subject = Some(Subject::Range(span));
    }
    Some(error.with_help(format!("end its type, here and at each use, in `, #gpu.address_space<{space}>>`")))
}

/// An index that is a constant and lies outside its dimension. It is an error unless the access may never run.
pub fn check_indices(op: Op) -> Option<Diagnostic> {
    let accessed = match op.dialect() {
        "memref" | "affine" => field::memref,
        // The other vector ops may be masked or padded.
        _ if matches!(op.kind(), vector::LOAD | vector::STORE) => field::base,
        _ => return None,
    };
    op.def().field(field::indices).and(op.def().field(accessed))?;
    // A prefetch may point anywhere, and a buffer resource drops what lies beyond it.
    let ty = Some(op.optional(accessed)?.ty()).filter(|ty| ty.is_memref() && !op.name().ends_with(".prefetch"))?;
    if ty.memory_space().is_some_and(|space| space.is(attrs::amdgpu::ADDRESS_SPACE)) {
        return None;
    }
    let mut indices: Vec<Option<i64>> = op.group(field::indices).map(|index| index.constant_int()).collect();
    if op.dialect() == "affine" {
        let map = op.attr(field::map)?.as_affine_map().filter(|map| map.inputs() == indices.len())?;
        let (dims, symbols) = indices.split_at(map.dims);
        indices = map.results.iter().map(|result| result.evaluate(dims, symbols).ok()).collect();
    }
    // A size of 0 stands for memory whose size the launch sets.
    let (dim, index, size) = indices.into_iter().zip(ty.dims()).enumerate().find_map(|(dim, (index, &size))| {
        index.filter(|index| size > 0 && !(0..size).contains(index)).map(|index| (dim, index, size))
    })?;
    let error = op.error(format!("has the index {index}, which is out of bounds for dimension {dim} of '{ty}'"));
    let error = error.with_help(format!("the indices of that dimension run from 0 to {}", size - 1));
    Some(if always_runs(op) { error } else { error.into_warning() })
}

/// Whether no branch or loop stands between the op and the start of its function or launch.
pub fn always_runs(op: Op) -> bool {
    op.block().is_some_and(|block| block.is_entry())
        && op.parent().is_some_and(|parent| parent.has(Trait::Function) || parent.is(gpu::LAUNCH))
}

/// An op that is not known may be a kernel.
pub fn has_kernel(module: Op) -> bool {
    module.children().any(|op| is_any_kernel(op) || !op.def().is_registered() || op.is_stand_in())
}

/// A function of a module that looks like a kernel: it is defined, gives nothing, and is not called there.
fn likely_kernel(module: Op<'_>) -> Option<Op<'_>> {
    let callees = module.preorder().filter_map(|op| op.as_call()?.callee?.as_flat_symbol_ref());
    let called: FxHashSet<_> = callees.collect();
    let gives_nothing = |ty: Type| match types::as_function(ty) {
        Some(function) => function.value().is_none(),
        None => ty.as_function().is_some_and(|(_, results)| results.is_empty()),
    };
    module.children().find(|op| {
        op.has(Trait::Function)
            && op.body().is_some()
            && op.type_attr(field::function_type).is_some_and(gives_nothing)
            && op.symbol_name().is_some_and(|name| !called.contains(&name))
    })
}

/// Whether a module lacks a kernel, and is unlikely to be meant as a library.
pub fn lacks_kernel(module: Op) -> bool {
    let asks_for_id = |op: Op| matches!(op.kind(), gpu::THREAD_ID | gpu::BLOCK_ID | gpu::GLOBAL_ID);
    // The editor has a stand-in for a body that it passes over, which may hold a call.
    !has_kernel(module)
        && !module.preorder().any(|op| op.is_stand_in())
        && likely_kernel(module).is_some_and(|it| it.is(gpu::FUNC) || it.preorder().any(asks_for_id))
}

/// For a module that has none.
pub fn no_kernel(module: Op) -> Diagnostic {
    let error = module.error("has no kernel, so nothing in it can be launched");
    let Some(function) = likely_kernel(module) else { return error };
    let cure =
        if function.is(gpu::FUNC) { "write 'kernel' after its signature" } else { "make it a 'gpu.func' kernel" };
    error.with_note(function.loc(), format!("if this function is meant as one, {cure}"))
}
