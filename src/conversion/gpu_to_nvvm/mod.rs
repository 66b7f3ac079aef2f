//! `convert-gpu-to-nvvm`: everything in a `gpu.module` becomes llvm and nvvm ops.

mod assert;
mod libdevice;
pub mod portable;
mod warp;
mod wmma;

use super::gpu::index::{self, Level, Role};
use super::gpu::{Device, function, lower_module, printf};
use super::llvm::{LlvmPattern, Lowering, llvm_legality};
use crate::dialects::nvvm::space;
use crate::ir::{Attr, Ir, Op, OpId, Result};
use crate::rewrite::{Legality, Patterns};
use crate::spec::cases::AddressSpace;
use crate::spec::ops::{cf, func, gpu, llvm, nvvm};
use crate::spec::prelude::*;
use crate::spec::{attrs, field};

const DEVICE: Device = Device {
    private_space: space::GENERIC,
    workgroup_space: space::SHARED,
    kernel_attr: field::nvvm::kernel,
    block_size_attr: field::nvvm::maxntid,
    cluster_size_attr: Some(field::nvvm::cluster_dim),
    dynamic_shared_alignment: 16,
};

/// Puts a pattern before those that lower the same op for any target.
const PREFERRED: u16 = 10;

macro_rules! position {
    ($op:ident, $level:ident, $role:ident: $($register:ident)*) => {
        LlvmPattern::on(&[gpu::$op], |r, m| index::lower(r, m, [$(nvvm::$register),*], Level::$level, Role::$role))
    };
}

static PATTERNS: &[LlvmPattern] = &[
    position!(THREAD_ID, Block, Id: READ_PTX_SREG_TID_X READ_PTX_SREG_TID_Y READ_PTX_SREG_TID_Z),
    position!(BLOCK_DIM, Block, Dim: READ_PTX_SREG_NTID_X READ_PTX_SREG_NTID_Y READ_PTX_SREG_NTID_Z),
    position!(BLOCK_ID, Grid, Id: READ_PTX_SREG_CTAID_X READ_PTX_SREG_CTAID_Y READ_PTX_SREG_CTAID_Z),
    position!(GRID_DIM, Grid, Dim: READ_PTX_SREG_NCTAID_X READ_PTX_SREG_NCTAID_Y READ_PTX_SREG_NCTAID_Z),
    position!(CLUSTER_ID, Other, Id: READ_PTX_SREG_CLUSTERID_X READ_PTX_SREG_CLUSTERID_Y READ_PTX_SREG_CLUSTERID_Z),
    position!(CLUSTER_DIM, Other, Dim: READ_PTX_SREG_NCLUSTERID_X READ_PTX_SREG_NCLUSTERID_Y READ_PTX_SREG_NCLUSTERID_Z),
    position!(CLUSTER_BLOCK_ID, Cluster, Id:
        READ_PTX_SREG_CLUSTER_CTAID_X READ_PTX_SREG_CLUSTER_CTAID_Y READ_PTX_SREG_CLUSTER_CTAID_Z),
    position!(CLUSTER_DIM_BLOCKS, Cluster, Dim:
        READ_PTX_SREG_CLUSTER_NCTAID_X READ_PTX_SREG_CLUSTER_NCTAID_Y READ_PTX_SREG_CLUSTER_NCTAID_Z),
    LlvmPattern::on(&[gpu::LANE_ID], warp::lane_id),
    LlvmPattern::on(&[gpu::SHUFFLE], warp::shuffle),
    LlvmPattern::on(&[gpu::BARRIER], |rewriter, matched| {
        rewriter.replace_with(matched.op, rewriter.build(nvvm::BARRIER0))
    }),
    LlvmPattern::on(&[gpu::PRINTF], printf::vprintf),
    LlvmPattern::on(&[cf::ASSERT], assert::lower).benefit(PREFERRED),
];

static REDUX_PATTERNS: &[LlvmPattern] = &[LlvmPattern::on(&[gpu::SUBGROUP_REDUCE], warp::reduce)];

/// The number of a `#gpu.address_space`.
pub fn address_space(attr: Attr) -> Option<u32> {
    attr.is(attrs::gpu::ADDRESS_SPACE).then(|| match attr.case_of::<AddressSpace>(attrs::gpu::ADDRESS_SPACE) {
        Some(AddressSpace::Global) => space::GLOBAL,
        Some(AddressSpace::Workgroup) => space::SHARED,
        _ => space::GENERIC,
    })
}

pub fn legality(op: Op) -> Legality {
    use llvm::*;
    match (op.dialect(), op.kind()) {
        ("nvvm", _) | (_, gpu::MODULE | gpu::YIELD) => Legality::Legal,
        ("gpu", _) | (_, func::FUNC | cf::ASSERT) => Legality::Illegal,
        // These must be calls into libdevice.
        (_, FREM | INTR_COPYSIGN | INTR_FABS | INTR_SQRT | INTR_POW | INTR_EXP | INTR_EXP2) => Legality::Illegal,
        (_, INTR_CEIL | INTR_FLOOR | INTR_ROUND | INTR_ROUNDEVEN) => Legality::Illegal,
        (_, INTR_LOG | INTR_LOG10 | INTR_LOG2 | INTR_COS | INTR_SIN | INTR_SINCOS) => Legality::Illegal,
        _ => llvm_legality(op),
    }
}

/// Sets a lowering up for NVIDIA, and gives the patterns. `has_redux` says that the chip can reduce integers over a
/// warp in one instruction.
pub fn configure(cx: &mut Lowering, has_redux: bool) -> [&'static [LlvmPattern]; 6] {
    cx.address_spaces = address_space;
    cx.other_types = |_, ty| wmma::convert_type(ty);
    cx.options.device = DEVICE;
    let redux = if has_redux { REDUX_PATTERNS } else { &[] };
    [PATTERNS, function::PATTERNS, super::gpu::workgroup::PATTERNS, libdevice::PATTERNS, wmma::PATTERNS, redux]
}

pub fn run(ir: &mut Ir, module: OpId, cx: &mut Lowering, dialects: &[String], has_redux: bool) -> Result {
    let tables = configure(cx, has_redux);
    let rewrites = Patterns::of(&[super::vector::lower::FROM_ELEMENTS_BY_ROW]);
    lower_module(ir, module, cx, dialects, rewrites, &tables, legality)
}
