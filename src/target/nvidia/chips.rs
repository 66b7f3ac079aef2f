//! NVIDIA's chips and PTX versions.

use crate::dialects::nvvm::target::PTXAS_OPTIONS_FLAG;
use crate::target::chips::{Chip, Family, Fault, MOST_THREADS, Resolved, ptx_text};

const PTX_FEATURES: &str = "ptx32 ptx40 ptx41 ptx42 ptx43 ptx50 ptx60 ptx61 ptx62 ptx63 ptx64 ptx65 ptx70 ptx71 \
    ptx72 ptx73 ptx74 ptx75 ptx76 ptx77 ptx78 ptx80 ptx81 ptx82 ptx83 ptx84 ptx85 ptx86 ptx87 ptx88 ptx90";

const fn chip(name: &'static str, sm: u32, oldest_ptx: u32) -> Chip {
    let block_shared_kib = match sm {
        70 | 72 => 96,
        75 => 64,
        80 | 87 => 163,
        86 | 88 | 89 | 120.. => 99,
        90.. => 227,
        _ => 48,
    };
    Chip {
        name,
        aliases: &[],
        family: &NVPTX,
        version: [sm / 10, sm % 10, 0],
        wave_sizes: &[32],
        id_features: &[],
        shared_memory: 48 << 10,
        block_shared_memory: block_shared_kib << 10,
        oldest_ptx,
        features: None,
    }
}

/// Since CUDA 13, code for exactly one chip may declare all of that chip's shared memory.
const fn exact(name: &'static str, sm: u32, oldest_ptx: u32) -> Chip {
    let chip = chip(name, sm, oldest_ptx);
    Chip { shared_memory: chip.block_shared_memory, ..chip }
}

/// The chips of well-known cards, in lower case.
const PRODUCTS: &[(&str, &str)] = &[
    ("p100", "sm_60"),
    ("v100", "sm_70"),
    ("t4", "sm_75"),
    ("a100", "sm_80"),
    ("a30", "sm_80"),
    ("a10", "sm_86"),
    ("a40", "sm_86"),
    ("rtx3090", "sm_86"),
    ("l4", "sm_89"),
    ("l40", "sm_89"),
    ("l40s", "sm_89"),
    ("rtx4090", "sm_89"),
    ("h100", "sm_90"),
    ("h200", "sm_90"),
    ("gh200", "sm_90"),
    ("b100", "sm_100"),
    ("b200", "sm_100"),
    ("gb200", "sm_100"),
    ("b300", "sm_103"),
    ("rtx5090", "sm_120"),
];

static CHIPS: &[Chip] = &[
    chip("sm_20", 20, 32),
    chip("sm_21", 21, 32),
    chip("sm_30", 30, 32),
    chip("sm_32", 32, 40),
    chip("sm_35", 35, 32),
    chip("sm_37", 37, 41),
    chip("sm_50", 50, 40),
    chip("sm_52", 52, 41),
    chip("sm_53", 53, 42),
    chip("sm_60", 60, 50),
    chip("sm_61", 61, 50),
    chip("sm_62", 62, 50),
    chip("sm_70", 70, 60),
    chip("sm_72", 72, 61),
    chip("sm_75", 75, 63),
    chip("sm_80", 80, 70),
    chip("sm_86", 86, 71),
    chip("sm_87", 87, 74),
    chip("sm_88", 88, 90),
    chip("sm_89", 89, 78),
    chip("sm_90", 90, 78),
    exact("sm_90a", 90, 80),
    chip("sm_100", 100, 86),
    exact("sm_100a", 100, 86),
    chip("sm_100f", 100, 88),
    chip("sm_101", 101, 86),
    // CUDA 13 calls this one sm_110.
    chip("sm_101a", 101, 86),
    chip("sm_101f", 101, 88),
    chip("sm_103", 103, 88),
    exact("sm_103a", 103, 88),
    chip("sm_103f", 103, 88),
    chip("sm_110", 110, 90),
    exact("sm_110a", 110, 90),
    chip("sm_110f", 110, 90),
    chip("sm_120", 120, 87),
    exact("sm_120a", 120, 87),
    chip("sm_120f", 120, 88),
    chip("sm_121", 121, 88),
    exact("sm_121a", 121, 88),
    chip("sm_121f", 121, 88),
];

pub static NVPTX: Family = Family {
    name: "nvptx",
    vendor: "NVIDIA",
    chips: CHIPS,
    products: PRODUCTS,
    features: PTX_FEATURES,
    has_chip_features: true,
    flags: &["fast", "ftz", PTXAS_OPTIONS_FLAG],
    triples: &["nvptx64-nvidia-cuda", "nvptx-nvidia-cuda", "nvptx64-nvidia-nvcl", "nvptx-nvidia-nvcl"],
    block_limits: [MOST_THREADS, MOST_THREADS, 64],
    grid_limits: [i32::MAX as u32, 65535, 65535],
    extent_limit: u64::MAX,
    first_with_clusters: [9, 0, 0],
    settle: |resolved, _| choose_ptx(resolved),
};

/// Of several versions, LLVM takes the latest.
fn choose_ptx(resolved: &mut Resolved) -> Result<(), Fault> {
    let on = resolved.features.iter().filter(|&(_, &is_on)| is_on);
    resolved.ptx = on.filter_map(|(name, _)| name.strip_prefix("ptx")?.parse().ok()).max();
    let (chip, oldest) = (resolved.chip.name, resolved.chip.oldest_ptx);
    let Some(ptx) = resolved.ptx.filter(|&ptx| ptx < oldest) else { return Ok(()) };
    let [given, needed] = [ptx, oldest].map(ptx_text);
    let message = format!("PTX version {given} does not support target '{chip}', which needs {needed} or later");
    let nearest = NVPTX.feature_names().find(|name| *name == format!("ptx{oldest}"));
    Err(Fault { nearest, ..Fault::new(&format!("ptx{ptx}"), message) })
}
