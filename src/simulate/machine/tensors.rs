//! The storage of tensors. It counts the registers that hold it, so that it can be freed after its last use, and updated
//! in place when nothing else can see it.

use super::access::Manner;
use super::context::Context;
use super::fault::Checked;
use super::memory::{Memory, Owner};

impl Memory {
    /// Constants and the inputs of a run are not counted, and so are neither freed nor updated.
    fn holders(&mut self, address: u64) -> Option<&mut u32> {
        self.around(address).filter(|it| it.base == address && it.owner == Owner::Tensor && it.freed.is_none())?;
        Some(&mut self.at(address).holders)
    }

    pub fn hold(&mut self, address: u64) {
        self.holders(address).into_iter().for_each(|count| *count = count.saturating_add(1));
    }

    /// Frees those that nothing has taken up again.
    pub fn sweep(&mut self, unheld: impl IntoIterator<Item = u64>) {
        for address in unheld {
            if self.holders(address).is_some_and(|count| *count == 0) {
                let site = self.at(address).site;
                self.release(address, site);
            }
        }
    }
}

impl Context<'_> {
    pub fn new_tensor(&mut self, lane: usize, bytes: u64) -> Checked<u64> {
        let address = self.allocate(lane, bytes, Owner::Tensor)?.base;
        self.world.steps += bytes / 64;
        Ok(address)
    }

    /// The storage stays until the thread's next sweep, since the tensor may be on its way to another value.
    pub fn let_go(&mut self, lane: usize, address: u64) {
        let Some(count) = self.world.memory.holders(address) else { return };
        *count = count.saturating_sub(1);
        self.wave.threads[lane].unheld.extend((*count == 0).then_some(address));
    }

    pub fn sweep(&mut self, lane: usize) {
        self.world.memory.sweep(self.wave.threads[lane].unheld.drain(..));
    }

    /// Storage with the same contents that may be written: the same, if its one holder is done with it.
    pub fn writable(&mut self, lane: usize, address: u64, bytes: u64, is_last_use: bool) -> Checked<u64> {
        if is_last_use && self.world.memory.holders(address).is_some_and(|count| *count == 1) {
            return Ok(address);
        }
        let copy = self.new_tensor(lane, bytes)?;
        self.copy(lane, [copy, address, bytes], Manner::PLAIN)?;
        // An undefined element is traced to the op that left it so.
        let site = self.world.memory.around(address).map_or(self.site, |source| source.site);
        self.world.memory.at(copy).site = site;
        Ok(copy)
    }
}
