//! What a multiprocessor holds and how it serves accesses, by the compute capabilities in CUDA's programming guide.

use crate::target::chips::{Chip, MemorySystem};
use crate::target::occupancy::{Demand, Room};

const REGISTERS: u32 = 64 << 10;
/// A warp gets registers in steps of so many for each thread.
const REGISTER_STEP: u32 = 8;

pub const MEMORY_SYSTEM: MemorySystem = MemorySystem { transaction_bytes: 32, banks: 32, pairs_distant_lanes: false };

/// `None` for the chips before sm_50, for which `ptxas` makes no code.
pub fn room(chip: &Chip, demand: Demand) -> Option<Room> {
    let sm = chip.version[0] * 10 + chip.version[1];
    let (warps, blocks, shared_kib): (u32, u32, u64) = match sm {
        50 | 53 | 60 | 62 => (64, 32, 64),
        52 | 61 | 70 | 72 => (64, 32, 96),
        75 => (32, 16, 64),
        80 => (64, 32, 164),
        86 | 88 => (48, 16, 100),
        87 => (48, 16, 164),
        89 | 120 | 121 => (48, 24, 100),
        90 | 100 | 103 => (64, 32, 228),
        101 | 110 => (48, 24, 228),
        _ => return None,
    };
    let simds = if sm == 60 { 2 } else { 4 };
    let (reserved_bytes, step_bytes) = if sm >= 80 { (1024, 128) } else { (0, 256) };
    let shared_bytes = (demand.shared_memory + reserved_bytes).next_multiple_of(step_bytes);
    let warp_registers = demand.registers.clamp(1, REGISTERS).next_multiple_of(REGISTER_STEP) * demand.wave_size;
    Some(Room {
        simds,
        most_waves: warps / simds,
        waves_by_registers: REGISTERS / simds / warp_registers,
        blocks_by_shared_memory: ((shared_kib << 10) / shared_bytes.max(1)) as u32,
        most_blocks: [blocks; 2],
        counts_by_simd: false,
    })
}
