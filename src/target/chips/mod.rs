//! What LLVM 22 and clang know about chips, as tables, so that asking needs no worker.
//!
//! `test/target/chips.test` compares the tables with LLVM.

mod resolve;

pub use self::resolve::{Fault, Resolved, feature_list, ptx_text, signed};

use std::collections::BTreeSet;

use super::BACKENDS;
use crate::dialects::amdgpu::Chipset;

/// In one block, on every chip.
pub const MOST_THREADS: u32 = 1024;

/// The chips that one back end of LLVM serves.
pub struct Family {
    /// LLVM's.
    pub name: &'static str,
    pub vendor: &'static str,
    pub chips: &'static [Chip],
    /// Well-known cards in lower case, each with its chip.
    pub products: &'static [(&'static str, &'static str)],
    /// What may follow `+` or `-` in a feature list, separated by spaces.
    pub features: &'static str,
    /// Whether each chip is a feature too.
    pub has_chip_features: bool,
    /// The keys of a target's `flags` that mean something.
    pub flags: &'static [&'static str],
    /// The usual triples, the default first.
    pub triples: &'static [&'static str],
    /// The most threads of a block, and blocks of a grid, along each axis.
    pub block_limits: [u32; 3],
    pub grid_limits: [u32; 3],
    /// The most threads of a whole grid along one axis.
    pub extent_limit: u64,
    /// The version of the first chip with clusters.
    pub first_with_clusters: [u32; 3],
    /// Works out what a target's features and flags come to.
    pub settle: fn(&mut Resolved, &[&str]) -> Result<(), Fault>,
}

impl PartialEq for Family {
    fn eq(&self, other: &Family) -> bool {
        self.name == other.name
    }
}

impl Family {
    pub fn all() -> impl Iterator<Item = &'static Family> + Clone {
        BACKENDS.iter().flat_map(|backend| std::iter::once(backend.family()).chain(backend.retired_family()))
    }

    pub fn feature_names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let chips = if self.has_chip_features { self.chips } else { &[] };
        self.features.split_ascii_whitespace().chain(chips.iter().map(|chip| chip.name))
    }
}

#[derive(Clone, Copy)]
pub struct Chip {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub family: &'static Family,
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
    pub(super) features: Option<&'static Features>,
}

/// How a chip serves the accesses of a wave.
#[derive(Clone, Copy)]
pub struct MemorySystem {
    /// The aligned bytes of global memory that one transaction moves.
    pub transaction_bytes: u64,
    /// Of shared memory, each 4 bytes wide.
    pub banks: u64,
    /// Whether a read of 16 bytes serves each four lanes together with four that are 12 or 20 further on.
    pub pairs_distant_lanes: bool,
}

/// A set of features, as a change to an earlier one. The lists are separated by spaces.
pub(super) struct Features {
    pub base: Option<&'static Features>,
    pub added: &'static str,
    pub removed: &'static str,
}

impl Features {
    fn names(&self) -> BTreeSet<&'static str> {
        let mut names = self.base.map(Self::names).unwrap_or_default();
        names.extend(self.added.split_ascii_whitespace());
        self.removed.split_ascii_whitespace().for_each(|removed| _ = names.remove(removed));
        names
    }
}

impl Chip {
    pub fn all() -> impl Iterator<Item = &'static Chip> + Clone {
        Family::all().flat_map(|family| family.chips)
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

    /// 1 for a chip without clusters.
    pub fn most_cluster_blocks(&self) -> u32 {
        if self.version >= self.family.first_with_clusters { 16 } else { 1 }
    }

    /// Whether it stands for a whole generation, as `gfx11-generic` does.
    pub fn is_generic(&self) -> bool {
        self.name.ends_with("-generic")
    }

    /// The features that clang gives it, apart from the wave size and the PTX version.
    pub fn implied_features(&self) -> BTreeSet<&'static str> {
        let own = self.family.has_chip_features.then_some(self.name);
        self.features.map(Features::names).into_iter().flatten().chain(own).collect()
    }
}
