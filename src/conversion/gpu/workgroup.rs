//! Workgroup memory that a kernel asks for in its body. The chip has no stack or heap there, so each buffer is a global.

use super::module_start;
use crate::conversion::gpu::BuildGlobals;
use crate::conversion::llvm::{BuildLlvm, Descriptor, Extents, Index, LlvmPattern, Match};
use crate::dialects::common::strided::Strided;
use crate::dialects::llvm::types;
use crate::ir::{MlirFault, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::Linkage;
use crate::spec::field;
use crate::spec::ops::{gpu, llvm, memref};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[gpu::DYNAMIC_SHARED_MEMORY], dynamic),
    LlvmPattern::on(&[memref::ALLOC, memref::ALLOCA], allocate),
    LlvmPattern::on(&[memref::DEALLOC], |rewriter, matched| {
        is_in_workgroup(rewriter, matched, rewriter.op(matched.op).operand(0).ty())
            .then(|| rewriter.erase(matched.op))?
    }),
];

/// Suits a view of any vector that one instruction can move.
const DYNAMIC_ALIGNMENT: i64 = 16;

fn is_in_workgroup(rewriter: &Rewriter, matched: &Match, memref: Type) -> bool {
    matched.cx.address_space(memref) == Some(matched.cx.options.device.workgroup_space)
        && !rewriter.ir.settings.keeps(MlirFault::WorkgroupMemory)
}

fn allocate(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, op) = (matched.cx, rewriter.op(matched.op));
    let memref = Some(op.result(0).ty()).filter(|&ty| is_in_workgroup(rewriter, matched, ty))?;
    let Some(count) = memref.element_count().filter(|_| memref.has_identity_layout()) else {
        let error = op.error("needs a static shape and no layout to be in workgroup memory");
        return rewriter.fail(error.with_help("for a size that the launch decides, view gpu.dynamic_shared_memory"));
    };
    let (ty, alignment, (module, start)) =
        (types::array(cx.element_type(memref)?, count as u64), op.int(field::alignment), module_start(op)?);
    let name = rewriter.numbered_name(module, "__wg_alloc_");
    let state = rewriter.internal_global(name, ty, cx.options.device.workgroup_space, alignment.unwrap_or(0));
    let global = rewriter.at(start, |rewriter| rewriter.create(state));
    let memory = rewriter.address_of_global(global)?;
    let descriptor = Descriptor::of_static(rewriter, cx, memref, memory, memory)?;
    rewriter.replace(matched.op, &[descriptor.0])
}

/// The launch decides the size, so the memory is an external array of no elements, which lies after all static ones.
/// MLIR defines the array, and so makes it one of those.
fn dynamic(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, op) = (matched.cx, rewriter.op(matched.op));
    let query = op.users().find(|user| user.is(memref::DIM));
    if let Some(query) = query {
        let error = query.error("cannot tell the size of dynamic shared memory");
        return rewriter.fail(error.with_help("pass the size to the kernel as an argument"));
    }
    let (linkage, alignment) = match op.ir.settings.keeps(MlirFault::WorkgroupMemory) {
        true => (Linkage::Internal, cx.options.device.dynamic_shared_alignment),
        false => (Linkage::External, DYNAMIC_ALIGNMENT),
    };
    let memref = op.result(0).ty();
    let (element, space, (module, start)) = (cx.element_type(memref)?, cx.address_space(memref)?, module_start(op)?);
    let existing = rewriter.op(module).children().filter(|op| op.is(llvm::MLIR_GLOBAL)).find(|global| {
        global.type_attr(field::global_type).and_then(types::as_array).is_some_and(|(_, length)| length == 0)
            && global.int(field::addr_space) == Some(space.into())
            && global.int(field::alignment).unwrap_or(0) == alignment
            && (linkage == Linkage::Internal || llvm::MlirGlobal(*global).linkage() == linkage)
    });
    let global = existing.map(|global| global.id).unwrap_or_else(|| {
        let name = rewriter.numbered_name(module, "__dynamic_shmem__");
        let state =
            rewriter.internal_global(name, types::array(element, 0), space, alignment).with(field::linkage, linkage);
        rewriter.at(start, |rewriter| rewriter.create(state))
    });
    let address = rewriter.address_of_global(global)?;
    let memory = rewriter.llvm_gep(address, element, &[Index::Constant(0)]);
    let extents = Extents::new(rewriter, cx, &[0], &[])?;
    cx.size_in_bytes(rewriter, element, Index::Value(extents.count));
    let descriptor = Descriptor::of_extents(rewriter, cx, memref, [memory; 2], &extents)?;
    rewriter.replace(matched.op, &[descriptor.0])
}
