//! Which NVIDIA chips and PTX versions have which ops.

use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::space;
use crate::ir::{Name, Op, Type};
use crate::spec::cases::{FPRoundingMode, LdStMatrixEltType, MMAB1Op, MMATypes, MemScopeKind, SaturationMode};
use crate::spec::field;
use crate::spec::ops::{gpu, llvm, nvvm};
use crate::spec::prelude::*;
use crate::target::chips::Resolved;
use crate::target::needs::Chips::{self, Since, Where};
use crate::target::needs::{Needs, Row, find_row, sm_number};

/// Whether code for the chip may use what later chips need not have.
fn is_specific(target: &Resolved) -> bool {
    target.chip.name.ends_with(['a', 'f'])
}

const HOPPER: Chips = Where(|it| it.chip.name == "sm_90a");
const BLACKWELL: Chips = Where(|it| is_specific(it) && sm_number(it) >= 100);
const TENSOR_MEMORY: Chips = Where(|it| is_specific(it) && matches!(it.chip.version[0], 10 | 11));
const BLOCK_SCALES: Chips = Where(|it| is_specific(it) && it.chip.version[0] == 12);
const STOCHASTIC: Chips = Where(|it| matches!(it.chip.name, "sm_100a" | "sm_103a"));

/// The names of ops, of intrinsics and of PTX's instructions mostly start alike, so this serves all three.
pub const INSTRUCTIONS: &[Row] = &[
    ("read.ptx.sreg.aggr*", Since(90), 81),
    ("read.ptx.sreg.{,n}cluster* cluster barrier.cluster mapa fence.sc.cluster", Since(90), 78),
    ("read.ptx.sreg.{total,dynamic}*", Since(20), 41),
    ("read.ptx.sreg.globaltimer", Since(30), 0),
    ("nanosleep", Since(70), 63),
    ("setmax{register,nreg}", Where(is_specific), 80),
    ("griddepcontrol", Since(90), 78),
    ("clusterlaunchcontrol st.bulk", Since(100), 86),
    // Across lanes.
    ("{shfl,vote}.sync vote.*.sync bar.warp.sync", Since(30), 60),
    ("match", Since(70), 60),
    ("redux", Since(80), 70),
    ("elect", Since(90), 80),
    // Arithmetic.
    ("dot.accumulate idp{2,4}a dp{2,4}a", Since(61), 50),
    ("convert.f32x4", STOCHASTIC, 87),
    ("convert.*f{4,6}x2 convert.bf16x2.to.f8x2 convert.f8x2.to.bf16x2", BLACKWELL, 86),
    ("convert.*f8x2", Since(89), 81),
    ("convert", Since(80), 70),
    // Barriers and fences.
    ("mbarrier.*{expect,complete}{_,.}tx fence.mbarrier{.,_}init", Since(90), 80),
    ("mbarrier.try{_,.}wait", Since(90), 78),
    ("mbarrier.test{_,.}wait.parity", Since(80), 71),
    ("mbarrier", Since(80), 70),
    ("fence.{,proxy.}sync_restrict", Since(90), 86),
    ("fence.proxy.{acquire,release,tensormap*}", Since(90), 83),
    ("fence.proxy.async*", Since(90), 80),
    ("fence.proxy", Since(70), 75),
    // Copies.
    ("cp.{,reduce.}async.bulk prefetch.tensormap", Since(90), 80),
    ("cp.async", Since(80), 70),
    // Matrices.
    ("wmma", Since(70), 60),
    ("ldmatrix", Since(75), 65),
    ("stmatrix", Since(90), 78),
    ("mma.{,sp.}block{_,.}scale", BLOCK_SCALES, 88),
    ("mma.sp", Since(80), 71),
    ("mma", Since(70), 64),
    ("wgmma", HOPPER, 80),
    ("tcgen05.mma_smem_desc", Since(0), 0),
    ("tcgen05.mma.{,sp.}block_scale", TENSOR_MEMORY, 88),
    ("tcgen05", TENSOR_MEMORY, 86),
];

pub const NVGPU: &[Row] = &[
    ("ldmatrix mma.sync", Since(75), 65),
    ("mma.sp.sync", Since(80), 71),
    ("tma.fence", Since(90), 83),
    ("tma.{async,prefetch} mbarrier.arrive.expect_tx", Since(90), 80),
    ("mbarrier.try_wait", Since(90), 78),
    ("device_async_* mbarrier.{init,arrive,test}", Since(80), 70),
    ("warpgroup.mma.{init,store}", Since(0), 0),
    ("warpgroup.mma", HOPPER, 80),
];

/// The PTX version that the instructions in a piece of inline assembly need.
pub fn of_assembly(text: &str) -> u32 {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || matches!(character, '.' | '_' | '%');
    let words = text.split(|character| !is_in_name(character)).filter(|word| word.contains('.'));
    words.filter_map(|word| find_row(INSTRUCTIONS, word)).map(|(_, ptx)| ptx).max().unwrap_or(0)
}

pub fn of_form(op: Op) -> Option<(Chips, u32)> {
    use nvvm::*;
    let is_wide = |op: Op| {
        op.get::<MemScopeKind>(field::scope) == MemScopeKind::Cluster || op.space(field::addr) == Some(space::CLUSTER)
    };
    Some(match op.kind() {
        gpu::CLUSTER_ID | gpu::CLUSTER_DIM | gpu::CLUSTER_BLOCK_ID | gpu::CLUSTER_DIM_BLOCKS => (Since(90), 78),
        gpu::SUBGROUP_MMA_COMPUTE | gpu::SUBGROUP_MMA_LOAD_MATRIX | gpu::SUBGROUP_MMA_STORE_MATRIX => (Since(70), 60),
        gpu::SHUFFLE => (Since(30), 60),
        llvm::INTR_STACKSAVE | llvm::INTR_STACKRESTORE => (Since(52), 73),
        llvm::ALLOCA if is_dynamic_allocation(op) => (Since(0), 73),
        REDUX_SYNC if op.result(0).ty() == Type::F32 => (Where(|it| is_specific(it) && it.chip.version[0] == 10), 86),
        CLUSTER_ARRIVE_RELAXED => (Since(90), 80),
        MEMORY_BARRIER if op.get::<MemScopeKind>(field::scope) == MemScopeKind::Cluster => (Since(90), 78),
        FENCE_PROXY if op.case_name(field::kind).starts_with("async") => (Since(90), 80),
        MBARRIER_ARRIVE | MBARRIER_ARRIVE_DROP | MBARRIER_TEST_WAIT | MBARRIER_TRY_WAIT
            if is_wide(op) || op.flag(field::relaxed) =>
        {
            (Since(90), 80)
        }
        MBARRIER_ARRIVE if op.takes(field::count) => (Since(90), 78),
        MBARRIER_ARRIVE_DROP => (Since(90), 78),
        MBARRIER_TEST_WAIT if op.operand(1).ty() == Type::I32 => (Since(80), 71),
        PREFETCH if op.flag(field::tensormap) => (Since(90), 80),
        PREFETCH if op.attr(field::evictPriority).is_some() => (Since(80), 74),
        CP_ASYNC_BULK_SHARED_CLUSTER_GLOBAL if op.space(field::dstMem) == Some(space::SHARED) => (Since(90), 86),
        CP_ASYNC_BULK_TENSOR_SHARED_CLUSTER_GLOBAL if op.flag(field::isCTAOnly) => (Since(90), 86),
        CP_ASYNC_BULK_GLOBAL_SHARED_CTA if op.takes(field::byteMask) => (Since(100), 86),
        CONVERT_F32X2_TO_F16X2 | CONVERT_F32X2_TO_BF16X2
            if op.get::<FPRoundingMode>(field::rnd) == FPRoundingMode::Rs =>
        {
            (STOCHASTIC, 87)
        }
        CONVERT_F32X2_TO_F16X2 | CONVERT_F32X2_TO_BF16X2
            if op.get::<SaturationMode>(field::sat) == SaturationMode::Satfinite =>
        {
            (Since(80), 81)
        }
        CONVERT_F32X2_TO_F8X2 if op.get::<FPRoundingMode>(field::rnd) != FPRoundingMode::Rn => (BLACKWELL, 86),
        CONVERT_FLOAT_TO_TF32 => match (op.get::<FPRoundingMode>(field::rnd), op.get::<SaturationMode>(field::sat)) {
            (FPRoundingMode::Rna, SaturationMode::Satfinite) => (Since(80), 81),
            (FPRoundingMode::Rna, _) => return None,
            (_, SaturationMode::Satfinite) => (Since(100), 86),
            _ => (Since(90), 78),
        },
        LDMATRIX | STMATRIX if op.get::<LdStMatrixEltType>(field::eltType) != LdStMatrixEltType::B16 => (BLACKWELL, 86),
        WMMA_LOAD | WMMA_STORE | WMMA_MMA => of_wmma(op)?,
        MMA_SYNC => of_mma(op)?,
        MMA_SP_SYNC if op.attr(field::kind).is_some() => (BLOCK_SCALES, 87),
        MMA_SP_SYNC if op.flag(field::orderedMetadata) => (Since(80), 85),
        MMA_SP_SYNC if op.case_name(field::multiplicandAPtxType).starts_with('e') => (Since(89), 84),
        _ => return None,
    })
}

fn of_wmma(op: Op) -> Option<(Chips, u32)> {
    Some(match op.case_name(if op.is(nvvm::WMMA_MMA) { field::eltypeA } else { field::eltype }) {
        "tf32" | "bf16" | "f64" => (Since(80), 70),
        "s8" | "u8" | "s32" => (Since(72), 63),
        _ if op.number(field::k) == 8 => (Since(80), 70),
        _ if op.number(field::m) != 16 => (Since(70), 61),
        _ => return None,
    })
}

fn of_mma(op: Op) -> Option<(Chips, u32)> {
    let is_double = op.operands().first()?.ty() == Type::F64;
    Some(match (op.case::<MMATypes>(field::multiplicandAPtxType), op.matrix_shape::<3>()) {
        (_, [16, ..]) if is_double => (Since(90), 78),
        _ if is_double => (Since(80), 70),
        (Some(MMATypes::E4m3) | Some(MMATypes::E5m2), _) => (Since(89), 84),
        (Some(MMATypes::B1), _) if nvvm::MmaSync(op).b1_op() == Some(MMAB1Op::AndPopc) => (Since(80), 71),
        (Some(MMATypes::B1), [8, ..]) => (Since(75), 70),
        (_, [8, 8, 4]) => return None,
        (_, [8, ..]) | (Some(MMATypes::F16) | None, [16, 8, 8]) => (Since(75), 65),
        _ => (Since(80), 70),
    })
}

/// The optimizer may still give it a fixed place, so no chip is ruled out.
fn is_dynamic_allocation(alloca: Op) -> bool {
    alloca.operand(0).defined_by(llvm::MLIR_CONSTANT).is_none() || alloca.block().is_some_and(|block| !block.is_entry())
}

/// The oldest PTX version that has all the ops in `module`, or 0. The oldest, so that old drivers too can load it.
pub fn oldest_ptx(module: Op) -> u32 {
    let mut needs = Needs::new(&super::Nvidia);
    let of_op = |op: Op| match op.is(llvm::INLINE_ASM) {
        true => of_assembly(op.string(field::asm_string).map_or("", Name::as_str)),
        false => needs.of(op).map(|need| need.ptx).max().unwrap_or(0),
    };
    module.preorder().map(of_op).max().unwrap_or(0)
}
