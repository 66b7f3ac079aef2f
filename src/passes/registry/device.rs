//! Conversions of device code to a vendor's dialect.

use crate::conversion::amdgpu_to_rocdl;
use crate::passes::{Pass, PassOption};

pub static PASSES: &[Pass] = &[Pass::new(
    "convert-amdgpu-to-rocdl",
    "ConvertAMDGPUToROCDLPass",
    "Lowers the amdgpu dialect to the intrinsics of one chip.",
    |cx| amdgpu_to_rocdl::run(cx.ir, cx.op, cx.options.text("chipset")),
)
.with(&[PassOption::text("chipset", "gfx000", "The chip, such as gfx942.")])];
