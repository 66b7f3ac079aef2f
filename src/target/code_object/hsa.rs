//! AMD's HSA code objects.

use super::{CodeObject, CodeObjectKind, Kernel};
use crate::target::amd::kernels;

pub fn read(bytes: &[u8]) -> Result<CodeObject, String> {
    const UNREADABLE: &str = "its AMDGPU metadata is missing or damaged";
    let metadata = kernels::metadata(bytes).ok_or(UNREADABLE)?;
    let kernels = kernels::listed_in(&metadata).ok_or(UNREADABLE)?.into_iter().map(|kernel| {
        let count = |key: &str| kernel.counts.iter().find(|(name, _)| *name == key).map(|&(_, count)| count);
        Kernel::from_amd_counts(&kernel.name, count)
    });
    // The four parts of a triple come before the target ID, which may have dashes of its own.
    let chip = metadata["amdhsa.target"].as_str().and_then(|target| target.splitn(5, '-').nth(4));
    Ok(CodeObject { kind: CodeObjectKind::Hsaco, chip: chip.map(String::from), kernels: kernels.collect() })
}

impl Kernel {
    /// `count` gives a value by the name that the metadata note and `#gpu.kernel_metadata` have for it.
    pub(crate) fn from_amd_counts(name: &[u8], count: impl Fn(&str) -> Option<u32>) -> Kernel {
        let count = |key| count(key).filter(|&count| count != u32::MAX);
        Kernel {
            name: name.to_vec(),
            registers: count("vgpr_count"),
            scalar_registers: count("sgpr_count"),
            shared_memory: count("group_segment_fixed_size"),
            scratch: count("private_segment_fixed_size"),
            spills: ["vgpr_spill_count", "sgpr_spill_count"].into_iter().filter_map(count).reduce(u32::saturating_add),
            wave_size: count("wavefront_size"),
        }
    }
}
