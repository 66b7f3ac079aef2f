//! What a compute unit holds, and how it serves accesses. `test/gpuir/occupancy.test` compares the first with LLVM.

use crate::target::chips::{Chip, MemorySystem};
use crate::target::occupancy::{Demand, Room};

pub fn room(chip: &Chip, demand: Demand) -> Room {
    // The registers of a SIMD and the step in which a wave gets them are those for waves of 64.
    let (most_waves, registers, step) = match chip.version {
        [9, 0, 10] | [9, 4 | 5, _] => (8, 512, 8),
        [..10, ..] => (10, 256, 4),
        [10, 1, _] => (20, 512, 4),
        [11, 0, 0 | 1] | [11, 5, 1] | [12, 0, _] => (16, 768, 12),
        _ => (16, 512, 8),
    };
    let (is_rdna, scale) = (chip.version[0] >= 10, 64 / demand.wave_size);
    let by_vector_registers = registers * scale / demand.registers.clamp(1, 1 << 16).next_multiple_of(step * scale);
    // The most scalar registers with which a SIMD holds 10 waves, 9, and so on.
    let steps: &[u32] = match chip.version[0] {
        ..8 => &[48, 56, 64, 72, 80],
        8 | 9 => &[80, 88, 100],
        _ => &[],
    };
    let lost = steps.iter().filter(|&&most| demand.scalar_registers > most).count() as u32;
    let by_scalar_registers = if is_rdna { most_waves } else { 10 - lost };
    // A workgroup processor is two compute units of two SIMDs. gfx125 has units of four again.
    let (units, simds) = match is_rdna && chip.version < [12, 5, 0] {
        true if demand.is_cu_mode => (1, 2),
        true => (2, 4),
        false => (1, 4),
    };
    Room {
        simds,
        most_waves,
        waves_by_registers: by_vector_registers.min(by_scalar_registers).clamp(1, most_waves),
        blocks_by_shared_memory: (chip.shared_memory * u64::from(units) / demand.shared_memory.max(1)) as u32,
        // A block of several waves takes one of the unit's barriers.
        most_blocks: [simds * most_waves, 16 * units],
        counts_by_simd: true,
    }
}

pub fn memory_system(chip: &Chip) -> MemorySystem {
    let banks = if matches!(chip.version, [9, 5, _] | [12, 5, _]) { 64 } else { 32 };
    MemorySystem {
        transaction_bytes: if chip.version >= [9, 4, 0] { 128 } else { 64 },
        banks,
        pairs_distant_lanes: chip.version[0] == 9 && banks == 32,
    }
}
