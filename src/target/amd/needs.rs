//! Which AMD chips have which ops.

use crate::ir::{Op, Type};
use crate::spec::field;
use crate::spec::ops::{amdgpu, rocdl};
use crate::spec::prelude::*;
use crate::target::needs::Chips::{self, Where, With};
use crate::target::needs::Row;

const GFX950: Chips = With("gfx950-insts");
const GFX12: Chips = With("gfx12-insts");
const GFX1250: Chips = With("gfx1250-insts");

pub const INSTRUCTIONS: &[Row] = &[
    // The matrix cores of CDNA.
    ("mfma.scale mfma.f32.{16x16x32,32x32x16}.{f16,bf16} mfma.i32.{16x16x64,32x32x32}", GFX950, 0),
    ("smfmac.f32.{16x16x64,32x32x32}.{f16,bf16} smfmac.*.{16x16x128,32x32x64}", GFX950, 0),
    ("mfma.*.xf32", With("xf32-insts"), 0),
    ("{mfma,smfmac}.*.{fp8,bf8}", With("fp8-insts"), 0),
    ("smfmac mfma.*.i8", With("gfx940-insts"), 0),
    ("mfma.f64 mfma.*.1k", With("gfx90a-insts"), 0),
    ("mfma.*bf16 mfma.i32.{16x16x16,32x32x8}i8", Where(|it| it.has("mai-insts") && !it.has("gfx940-insts")), 0),
    ("mfma", With("mai-insts"), 0),
    // The matrix cores of RDNA.
    ("wmma.*.16x16x16.{fp8,bf8}* wmma.i32.16x16x32", Where(|it| matches!(it.chip.version, [12, 0, _])), 0),
    ("wmma.*.16x16x16", Where(|it| matches!(it.chip.version, [11, ..] | [12, 0, _])), 0),
    ("wmma", GFX1250, 0),
    ("swmmac", GFX12, 0),
    // Dot products.
    ("fdot2.{f16.f16,bf16.bf16}", With("dot9-insts"), 0),
    ("fdot2.f32.bf16", With("dot12-insts"), 0),
    ("fdot2c", With("dot13-insts"), 0),
    ("fdot2", With("dot10-insts"), 0),
    ("{s,u}dot2", With("dot2-insts"), 0),
    ("sdot{4,8}", Where(|it| it.has("dot1-insts") || it.has("dot8-insts")), 0),
    ("udot{4,8}", With("dot7-insts"), 0),
    ("sudot{4,8}", With("dot8-insts"), 0),
    ("dot4", With("dot11-insts"), 0),
    // Other arithmetic.
    ("cvt.scale cvt.scalef32.{,sr.}pk{8,16}", GFX1250, 0),
    ("cvt.scalef32", GFX950, 0),
    ("cvt.{,pk.}f32.{fp8,bf8} cvt.{pk,sr}.{fp8,bf8}.f32", With("fp8-conversion-insts"), 0),
    ("tanh", With("tanh-insts"), 0),
    // Across lanes.
    ("permlane16.swap", With("permlane16-swap"), 0),
    ("permlane32.swap", With("permlane32-swap"), 0),
    ("permlane{,x}16", With("gfx10-insts"), 0),
    ("permlane64", With("gfx11-insts"), 0),
    ("{update,mov}.dpp", With("dpp"), 0),
    ("ds{_,.}{,b}permute", With("gfx8-insts"), 0),
    // Waits and barriers.
    ("s.wait.{async,tensor}cnt s.wakeup.barrier ds.atomic.{,async.}barrier", GFX1250, 0),
    ("s.wait s.barrier.{signal,wait,leave,init,join} s.get.{,named.}barrier", GFX12, 0),
    ("s.waitcnt", Where(|it| !it.has("gfx1250-insts")), 0),
    // Memory.
    ("ds.read.tr*", GFX950, 0),
    ("global.load.tr.b{64,128}", GFX12, 0),
    ("{ds,global}.load.tr* {global,cluster}.load.async tensor {global,flat}.prefetch", GFX1250, 0),
    ("cluster", With("clusters"), 0),
    ("load.to.lds global.load.lds", With("vmem-to-lds-load-insts"), 0),
    ("raw.ptr.buffer.load.lds", Where(|it| !it.has("gfx11-insts")), 0),
];

/// Matrix products are also checked as the instruction that they become.
pub const AMDGPU: &[Row] = &[
    ("scaled_mfma scaled_ext_packed packed_scaled_trunc transpose_load", GFX950, 0),
    ("sparse_mfma", With("gfx940-insts"), 0),
    ("mfma", With("mai-insts"), 0),
    ("wmma", With("gfx11-insts"), 0),
    ("scaled_wmma scaled_ext_packed_matrix make_*dma_* tensor_*", GFX1250, 0),
    ("ext_packed_fp8 packed_trunc_2xfp8 packed_stoch_round_fp8", With("fp8-conversion-insts"), 0),
    ("permlane_swap", With("permlane16-swap"), 0),
    ("dpp", With("dpp"), 0),
    ("gather_to_lds", With("vmem-to-lds-load-insts"), 0),
    ("raw_buffer_*", With("gfx9-insts"), 0),
];

pub fn of_form(op: Op) -> Option<(Chips, u32)> {
    let chips = match op.kind() {
        rocdl::RAW_BUFFER_ATOMIC_FADD | rocdl::RAW_PTR_BUFFER_ATOMIC_FADD | amdgpu::RAW_BUFFER_ATOMIC_FADD => {
            match op.operand(0).ty().element_or_self() {
                ty if ty == Type::F64 => Where(|it| it.has("gfx90a-insts") || it.has("gfx1250-insts")),
                ty if ty == Type::BF16 => With("atomic-buffer-pk-add-bf16-inst"),
                ty if ty == Type::F16 => Where(|it| it.has("mai-insts") || it.has("gfx12-insts")),
                _ => Where(|it| it.has("mai-insts") || it.has("gfx11-insts")),
            }
        }
        rocdl::RAW_BUFFER_ATOMIC_FMAX | rocdl::RAW_PTR_BUFFER_ATOMIC_FMAX | amdgpu::RAW_BUFFER_ATOMIC_FMAX => {
            let is_double = op.operand(0).ty() == Type::F64;
            With(if is_double { "atomic-fmin-fmax-global-f64" } else { "atomic-fmin-fmax-global-f32" })
        }
        rocdl::LOAD_TO_LDS | rocdl::GLOBAL_LOAD_LDS if rocdl::LoadToLds(op).size() > 4 => GFX950,
        rocdl::SIN | rocdl::COS | rocdl::RCP | rocdl::EXP2 | rocdl::LOG | rocdl::SQRT
            if op.operand(0).ty() == Type::BF16 =>
        {
            With("bf16-trans-insts")
        }
        amdgpu::PERMLANE_SWAP if op.int(field::row_length)? == 32 => With("permlane32-swap"),
        amdgpu::MEMORY_COUNTER_WAIT if op.attr(field::tensor).is_some() => GFX1250,
        _ => return None,
    };
    Some((chips, 0))
}
