//! How many waves of a kernel a chip keeps at once, and what keeps it from more.

use super::chips::MOST_THREADS;

/// How full a kernel can keep a chip. On AMD it counts as LLVM does, and on NVIDIA as the occupancy calculator does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occupancy {
    /// The waves or warps that each [`unit`](Occupancy::unit) holds at once.
    pub waves: u32,
    /// The most that it can hold of any kernel.
    pub max_waves: u32,
    /// `"SIMD"` on AMD and `"SM"` on NVIDIA.
    pub unit: &'static str,
    /// The whole blocks that fit into a compute unit, a workgroup processor or an SM.
    pub blocks: u32,
    /// `None` if the chip is full.
    pub limited_by: Option<OccupancyLimit>,
    /// The threads of a block for which the figures hold.
    pub block_size: u32,
    /// Whether the kernel or a launch states that size. If not, it is the one that fills the chip best.
    pub is_block_size_known: bool,
    /// The bytes of dynamic shared memory that are counted.
    pub dynamic_shared_memory: u32,
}

/// What keeps a chip from holding more waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OccupancyLimit {
    /// Vector or scalar registers.
    Registers,
    /// Static and dynamic shared memory.
    SharedMemory,
    /// The blocks are too small for the number that the chip holds, or do not divide its waves.
    BlockSize,
}

impl OccupancyLimit {
    /// `registers`, `shared_memory` or `block_size`.
    pub fn name(self) -> &'static str {
        match self {
            OccupancyLimit::Registers => "registers",
            OccupancyLimit::SharedMemory => "shared_memory",
            OccupancyLimit::BlockSize => "block_size",
        }
    }
}

impl Occupancy {
    /// From 0 to 1.
    pub fn fraction(&self) -> f64 {
        f64::from(self.waves) / f64::from(self.max_waves)
    }
}

/// What a kernel takes.
#[derive(Clone, Copy)]
pub struct Demand {
    pub registers: u32,
    pub scalar_registers: u32,
    /// Static and dynamic.
    pub shared_memory: u64,
    pub wave_size: u32,
    /// On RDNA, whether a block stays in one half of a workgroup processor.
    pub is_cu_mode: bool,
}

/// What the part of a chip that runs whole blocks offers one kernel.
pub struct Room {
    pub simds: u32,
    /// Of one SIMD: the most waves, and those that its registers suffice for.
    pub most_waves: u32,
    pub waves_by_registers: u32,
    pub blocks_by_shared_memory: u32,
    /// The most blocks of one wave, and of several.
    pub most_blocks: [u32; 2],
    /// Whether the vendor gives the figure for the fullest SIMD, and not for all together.
    pub counts_by_simd: bool,
}

/// What is known of a kernel's launches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    pub threads: Option<u32>,
    pub most_threads: Option<u32>,
    pub dynamic_shared_memory: u32,
}

impl Room {
    /// `wave_size` is not 0.
    pub fn occupancy(&self, wave_size: u32, launch: Launch) -> Option<Occupancy> {
        const USUAL_THREADS: u32 = 256;
        let at = |threads| self.with_blocks_of(threads, wave_size, launch);
        let most = launch.most_threads.unwrap_or(u32::MAX).min(MOST_THREADS);
        if let Some(threads) = launch.threads {
            return (1..=MOST_THREADS).contains(&threads).then(|| at(threads));
        }
        let sizes = (1..=most.div_ceil(wave_size)).map(|waves| (waves * wave_size).min(most));
        sizes.map(at).max_by_key(|it| (it.blocks > 0, it.waves, !it.block_size.abs_diff(USUAL_THREADS)))
    }

    fn with_blocks_of(&self, threads: u32, wave_size: u32, launch: Launch) -> Occupancy {
        let (waves, slots) = (threads.div_ceil(wave_size), self.simds * self.most_waves);
        let by_size = (slots / waves).min(self.most_blocks[usize::from(waves > 1)]);
        let blocks = [by_size, self.simds * self.waves_by_registers / waves, self.blocks_by_shared_memory.min(slots)];
        let (mut bounds, mut max_waves, mut unit) = (blocks.map(|blocks| blocks * waves), slots, "SM");
        if self.counts_by_simd {
            (bounds, max_waves, unit) = (bounds.map(|waves| waves.div_ceil(self.simds)), self.most_waves, "SIMD");
            bounds[1] = self.waves_by_registers;
        }
        let limits = [OccupancyLimit::BlockSize, OccupancyLimit::Registers, OccupancyLimit::SharedMemory];
        let tightest = bounds.into_iter().zip(limits).min_by_key(|&(waves, _)| waves).filter(|it| it.0 < max_waves);
        Occupancy {
            waves: tightest.map_or(max_waves, |(waves, _)| waves),
            max_waves,
            unit,
            blocks: blocks.into_iter().fold(u32::MAX, u32::min),
            limited_by: tightest.map(|(_, limit)| limit),
            block_size: threads,
            is_block_size_known: launch.threads.is_some(),
            dynamic_shared_memory: launch.dynamic_shared_memory,
        }
    }
}
