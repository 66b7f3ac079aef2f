//! The oldest PTX version that can express a module, so that old drivers too can load it. 78 stands for 7.8.

use super::chips::Chip;
use super::fields::Fields;
use super::space;
use crate::ir::{Attr, Ir, Name, Op, OpId, Param};
use crate::spec::attrs;
use crate::spec::ops::{llvm, nvvm};

/// Has the warp-wide instructions that any lowering uses.
const OLDEST: i64 = 60;

/// Adds a version to the features of each `#nvvm.target` of a `gpu.module` that has none.
pub fn select(ir: &mut Ir, module: OpId) {
    let for_ops = ir.op(module).preorder().map(of_op).fold(OLDEST, i64::max);
    let with_version = |&target: &Attr| {
        let [chip, features] = ["chip", "features"].map(|name| target.param(name).text().map_or("", Name::as_str));
        if !target.is(attrs::nvvm::TARGET) || features.contains("+ptx") {
            return target;
        }
        let separator = if features.is_empty() { "" } else { "," };
        let features = format!("{features}{separator}+ptx{}", of_chip(chip).max(for_ops));
        target.with_param("features", Param::Text(Name::new(features)))
    };
    let targets: Vec<_> = ir.op(module).array("targets").iter().map(with_version).collect();
    ir.set_attr(module, "targets", (!targets.is_empty()).then(|| Attr::array(&targets)));
}

fn of_chip(name: &str) -> i64 {
    match Chip::named(name).version {
        88 | 110 => 90,
        _ if name.ends_with('f') => 88,
        103 | 121.. => 88,
        120 => 87,
        100.. => 86,
        // 7.8 knows this chip, but not its bulk copies, transaction barriers or warpgroups.
        90.. => 80,
        89 => 78,
        87 => 74,
        86 => 71,
        80.. => 70,
        75.. => 65,
        70.. => 63,
        _ => OLDEST,
    }
}

/// Only for the instructions that came later than the first chip that has them.
fn of_op(op: Op) -> i64 {
    use nvvm::*;
    match op.kind() {
        TCGEN05_MMA_BLOCK_SCALE | TCGEN05_MMA_SP_BLOCK_SCALE => 88,
        CONVERT_F32X4_TO_F4X4 | CONVERT_F32X4_TO_F6X4 | CONVERT_F32X4_TO_F8X4 => 87,
        CONVERT_F32X2_TO_F16X2 | CONVERT_F32X2_TO_BF16X2 if op.case("rnd") == "rs" => 87,
        FENCE_SYNC_RESTRICT | FENCE_PROXY_SYNC_RESTRICT => 86,
        CP_ASYNC_BULK_SHARED_CLUSTER_GLOBAL if op.space("dstMem") == Some(space::SHARED) => 86,
        CP_ASYNC_BULK_TENSOR_SHARED_CLUSTER_GLOBAL if op.flag("isCTAOnly") => 86,
        MMA_SP_SYNC if op.flag("orderedMetadata") => 85,
        FENCE_PROXY_ACQUIRE | FENCE_PROXY_RELEASE => 83,
        CONVERT_FLOAT_TO_TF32 | CONVERT_F32X2_TO_F16X2 | CONVERT_F32X2_TO_BF16X2 if op.case("sat") == "satfinite" => 81,
        CONVERT_F32X2_TO_F8X2 | CONVERT_F16X2_TO_F8X2 | CONVERT_F8X2_TO_F16X2 | READ_PTX_SREG_AGGR_SMEM_SIZE => 81,
        FENCE_PROXY => 75,
        PREFETCH if op.attr("evictPriority").is_some() => 74,
        llvm::INTR_STACKSAVE | llvm::INTR_STACKRESTORE => 73,
        llvm::ALLOCA if is_dynamic_allocation(op) => 73,
        MMA_SP_SYNC | MBARRIER_TEST_WAIT => 71,
        MMA_SYNC if op.case("b1Op") == "and_popc" => 71,
        MMA_SYNC if op.case("b1Op") == "xor_popc" => 70,
        MMA_SYNC => 64,
        _ => OLDEST,
    }
}

fn is_dynamic_allocation(alloca: Op) -> bool {
    alloca.operand(0).defined_by(llvm::MLIR_CONSTANT).is_none() || alloca.block().is_some_and(|block| !block.is_entry())
}
