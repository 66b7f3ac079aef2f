//! The instructions that count accesses for a profile. Other runs have none.

use super::{Coded, Coder};
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::registers::Reg;
use crate::simulate::machine::traffic::Piece;
use crate::target::backend_for_chip;

impl Coder<'_> {
    pub(super) fn count_access(&mut self, address: Reg, offset: u64, bytes: u64, is_write: bool) {
        let Some(device) = self.draft.device.filter(|_| self.is_profiled && bytes > 0) else { return };
        let Ok(system) = backend_for_chip(device.chip).map(|backend| backend.memory_system(device.chip)) else {
            return;
        };
        let piece = Piece { address, offset, bytes, is_write, position: self.size, system };
        self.effect(move |cx| {
            let owner = (cx.site, cx.thread(0), cx.mask);
            if let Some(traffic) = &mut cx.world.traffic {
                traffic.count_access(piece, owner, cx.regs, &cx.world.memory);
            }
            Ok(Flow::Next)
        });
    }

    /// Runs an atomic update for one lane at a time, and counts it as one access of all.
    pub(super) fn atomically(&mut self, address: Reg, bytes: u64, body: impl FnOnce(&mut Self) -> Coded) -> Coded {
        self.count_access(address, 0, bytes.min(16), true);
        let is_profiled = std::mem::take(&mut self.is_profiled);
        let results = self.serially(body);
        self.is_profiled = is_profiled;
        results
    }
}
