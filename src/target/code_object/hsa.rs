//! AMD's HSA code objects.

use rmpv::Value;

use super::{Argument, CodeObject, CodeObjectKind, Constants, Kernel, number};
use crate::target::amd::kernels;
use crate::target::occupancy::Launch;

/// A word of a kernel's descriptor, and its bit that lets a block use both halves of a workgroup processor.
const RESOURCES: usize = 48;
const WGP_MODE: usize = 1 << 29;

pub fn read(bytes: &[u8], constants: &Constants) -> Result<CodeObject, String> {
    const UNREADABLE: &str = "its AMDGPU metadata is missing or damaged";
    let metadata = kernels::metadata(bytes).ok_or(UNREADABLE)?;
    let entries = metadata["amdhsa.kernels"].as_array().into_iter().flatten();
    let kernels = kernels::listed_in(&metadata).ok_or(UNREADABLE)?.into_iter().zip(entries).map(|(kernel, entry)| {
        let count = |key: &str| kernel.counts.iter().find(|(name, _)| *name == key).map(|&(_, count)| count);
        let required = entry[".reqd_workgroup_size"].as_array();
        let threads = required.and_then(|sizes| sizes.iter().try_fold(1, |all: u32, it| all.checked_mul(word(it)?)));
        let descriptor = entry[".symbol"].as_slice().and_then(|name| constants.get(name));
        Kernel {
            arguments: entry[".args"].as_array().into_iter().flatten().filter_map(argument).collect(),
            launch: Launch { threads, most_threads: count("max_flat_workgroup_size"), dynamic_shared_memory: 0 },
            is_cu_mode: descriptor.and_then(|it| number(it, RESOURCES, 4)).is_some_and(|bits| bits & WGP_MODE == 0),
            ..Kernel::from_amd_counts(&kernel.name, count)
        }
    });
    // The four parts of a triple come before the target ID, which may have dashes of its own.
    let chip = metadata["amdhsa.target"].as_str().and_then(|target| target.splitn(5, '-').nth(4));
    Ok(CodeObject { kind: CodeObjectKind::Hsaco, chip: chip.map(String::from), kernels: kernels.collect() })
}

fn word(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

/// `None` for one that the driver adds by itself.
fn argument(entry: &Value) -> Option<Argument> {
    let kind = entry[".value_kind"].as_str().filter(|kind| !kind.starts_with("hidden_"))?;
    let ty = (kind == "global_buffer").then(|| "!llvm.ptr".into());
    Some(Argument { offset: word(&entry[".offset"])?, size: word(&entry[".size"])?, ty, source: None })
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
            ..Kernel::default()
        }
    }
}
