//! The shape of a launch, and where each of its threads is.

use crate::target::chips::{Chip, Resolved};

/// A chip as one target sets it up.
#[derive(Clone, Copy)]
pub struct Device {
    pub chip: &'static Chip,
    pub wave_size: u32,
}

impl From<Resolved> for Device {
    fn from(Resolved { chip, wave_size, .. }: Resolved) -> Device {
        Device { chip, wave_size }
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub cluster: [u32; 3],
    pub dynamic_shared_bytes: u64,
    pub wave_size: u32,
}

impl Shape {
    /// Of the host, and of a copy.
    pub const SINGLE: Shape =
        Shape { grid: [1; 3], block: [1; 3], cluster: [1; 3], dynamic_shared_bytes: 0, wave_size: 1 };

    pub fn block_threads(&self) -> u32 {
        self.block.iter().product()
    }

    pub fn cluster_blocks(&self) -> u32 {
        self.cluster.iter().product()
    }

    pub fn clusters(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.grid[axis] / self.cluster[axis])
    }

    pub fn threads(&self) -> u128 {
        self.grid.iter().chain(&self.block).map(|&size| u128::from(size)).product()
    }

    /// Blocks are numbered cluster by cluster.
    pub fn block_id(&self, number: u32) -> [u32; 3] {
        let cluster = coordinates(number / self.cluster_blocks(), self.clusters());
        let inner = coordinates(number % self.cluster_blocks(), self.cluster);
        [0, 1, 2].map(|axis| cluster[axis] * self.cluster[axis] + inner[axis])
    }

    /// The ids of the block and the thread with this number in the launch.
    pub fn place(&self, thread: u32) -> [[u32; 3]; 2] {
        [self.block_id(thread / self.block_threads()), coordinates(thread % self.block_threads(), self.block)]
    }
}

pub fn coordinates(number: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [number % x, number / x % y, number / x / y]
}
