//! What LLVM 22 and clang know about chips, as tables, so that asking needs no worker.
//!
//! `test/target/chips.test` compares the tables with LLVM.

mod amd;
mod nvidia;
mod resolve;

pub use self::resolve::{Fault, GENERIC_ABI, Resolved, feature_list, ptx_text};

use std::collections::BTreeSet;

use crate::dialects::amdgpu::Chipset;
use crate::dialects::nvvm::target::PTXAS_OPTIONS_FLAG;

/// In one block, on every chip.
pub const MOST_THREADS: u32 = 1024;

/// The chips that one back end of LLVM serves.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Family {
    Amdgcn,
    /// AMD's chips before GCN. They can be described, but have no code objects.
    R600,
    Nvptx,
}

impl Family {
    pub fn chips(self) -> &'static [Chip] {
        match self {
            Self::Amdgcn => amd::AMDGCN,
            Self::R600 => amd::R600,
            Self::Nvptx => nvidia::CHIPS,
        }
    }

    /// What may follow `+` or `-` in a feature list.
    pub fn feature_names(self) -> impl Iterator<Item = &'static str> + Clone {
        let (listed, chips) = match self {
            Self::Amdgcn => (include_str!("amdgcn-features.txt"), &[][..]),
            Self::R600 => (amd::R600_FEATURES, &[][..]),
            Self::Nvptx => (nvidia::PTX_FEATURES, nvidia::CHIPS),
        };
        listed.split_ascii_whitespace().chain(chips.iter().map(|chip| chip.name))
    }

    /// The keys of a target's `flags` that mean something.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Nvptx => &["fast", "ftz", PTXAS_OPTIONS_FLAG],
            _ => &["wave64", "no_wave64", "fast", "daz", "finite_only", "unsafe_math", "unsafe_sqrt"],
        }
    }

    /// The usual triples, the default first.
    pub fn triples(self) -> &'static [&'static str] {
        match self {
            Self::Amdgcn => &["amdgcn-amd-amdhsa", "amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d"],
            Self::R600 => &["r600"],
            Self::Nvptx => &["nvptx64-nvidia-cuda", "nvptx-nvidia-cuda", "nvptx64-nvidia-nvcl", "nvptx-nvidia-nvcl"],
        }
    }

    pub fn vendor(self) -> &'static str {
        if self == Self::Nvptx { "NVIDIA" } else { "AMD" }
    }
}

#[derive(Clone, Copy)]
pub struct Chip {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub family: Family,
    /// Major version, minor version and stepping: 9, 0, 10 for gfx90a, and 8, 6, 0 for sm_86. Zeros for r600.
    pub version: [u32; 3],
    /// The default first.
    pub wave_sizes: &'static [u32],
    /// The features that a target ID may set.
    pub id_features: &'static [&'static str],
    /// The most bytes of shared memory that a kernel can declare with a fixed size.
    pub shared_memory: u64,
    /// The most that a block can have, with the dynamic part.
    pub block_shared_memory: u64,
    /// The first PTX version that knows the chip, 78 for 7.8. 0 for AMD.
    pub oldest_ptx: u32,
    features: Option<&'static Features>,
}

/// A set of features, as a change to an earlier one. The lists are separated by spaces.
struct Features {
    base: Option<&'static Features>,
    added: &'static str,
    removed: &'static str,
}

impl Features {
    fn names(&self) -> BTreeSet<&'static str> {
        let mut names = self.base.map(Self::names).unwrap_or_default();
        names.extend(self.added.split_ascii_whitespace());
        names.retain(|name| self.removed.split_ascii_whitespace().all(|removed| removed != *name));
        names
    }
}

impl Chip {
    pub fn all() -> impl Iterator<Item = &'static Chip> + Clone {
        [Family::Amdgcn, Family::R600, Family::Nvptx].into_iter().flat_map(Family::chips)
    }

    /// Takes a name, an alias or a target ID, whose settings it does not check.
    pub fn named(name: &str) -> Option<&'static Chip> {
        let name = name.split(':').next()?;
        Self::all().find(|chip| chip.names().any(|known| known == name))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// The version of an AMD chip.
    pub fn chipset(&self) -> Chipset {
        Chipset::new(self.version[0], self.version[1], self.version[2])
    }

    /// The most threads of a block along each axis.
    pub fn block_limits(&self) -> [u32; 3] {
        [MOST_THREADS, MOST_THREADS, if self.family == Family::Nvptx { 64 } else { MOST_THREADS }]
    }

    /// The most blocks along each axis.
    pub fn grid_limits(&self) -> [u32; 3] {
        if self.family == Family::Nvptx { [i32::MAX as u32, 65535, 65535] } else { [u32::MAX; 3] }
    }

    /// 1 for a chip without clusters.
    pub fn most_cluster_blocks(&self) -> u32 {
        let has_clusters =
            if self.family == Family::Nvptx { self.version[0] >= 9 } else { self.chipset() >= Chipset::GFX1250 };
        if has_clusters { 16 } else { 1 }
    }

    /// Whether it stands for a whole generation, as `gfx11-generic` does.
    pub fn is_generic(&self) -> bool {
        self.name.ends_with("-generic")
    }

    /// The features that clang gives it, apart from the wave size and the PTX version.
    pub fn implied_features(&self) -> BTreeSet<&'static str> {
        match self.family {
            Family::Nvptx => BTreeSet::from([self.name]),
            _ => self.features.map(Features::names).unwrap_or_default(),
        }
    }
}
