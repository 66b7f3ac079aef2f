//! Memrefs whose rank is known only at run time, which lie in memory as descriptors.

use super::access::{Bytes, Manner};
use super::context::Context;
use super::descriptor::Descriptor;
use super::fault::{Checked, Kind};
use crate::ir::joined;

const MOST_RANK: u64 = 1 << 12;

/// Calls `visit` for each position below the sizes.
pub fn each_position(
    cx: &mut Context,
    sizes: &[i64],
    mut visit: impl FnMut(&mut Context, &[i64]) -> Checked,
) -> Checked {
    let mut position = vec![0; sizes.len()];
    while sizes.iter().all(|&size| size > 0) {
        cx.count_step()?;
        visit(cx, &position)?;
        let Some(dim) = (0..sizes.len()).rfind(|&dim| position[dim] + 1 < sizes[dim]) else { break };
        position[dim] += 1;
        position[dim + 1..].fill(0);
    }
    Ok(())
}

impl Context<'_> {
    pub fn descriptor(&mut self, lane: usize, [rank, address]: [u64; 2]) -> Checked<Descriptor> {
        if rank > MOST_RANK {
            return Err(self.fault(Kind::Limit, lane, format!("takes a memref of rank {rank}, above {MOST_RANK}")));
        }
        let word = |at: u64| self.read_word(lane, address.wrapping_add(8 * at), 8);
        Ok(Descriptor::from_words(&(1..3 + 2 * rank).map(word).collect::<Checked<Vec<_>>>()?))
    }

    /// From the registers of a memref or a tensor, ranked or not.
    pub fn described(&mut self, lane: usize, words: &[u64]) -> Checked<Descriptor> {
        match *words {
            [rank, address] => self.descriptor(lane, [rank, address]),
            _ => Ok(Descriptor::from_words(&words[1..])),
        }
    }

    /// Makes the elements undefined, unless they are constant.
    pub fn forget(&mut self, lane: usize, element_bytes: u64, view: &Descriptor) -> Checked {
        if view.count() == 0 || self.world.memory.around(view.aligned).is_some_and(|it| it.is_constant) {
            return Ok(());
        }
        let (outer, count) = view.runs(view.dense_rank());
        self.hold(count.saturating_mul(element_bytes))?;
        let bytes = Bytes::undefined(count * element_bytes);
        each_position(self, outer, |cx, at| {
            cx.write_bytes(lane, view.address(at, element_bytes), &bytes, Manner::PLAIN)
        })
    }

    pub fn copy_view(&mut self, lane: usize, element_bytes: u64, from: [u64; 2], to: [u64; 2]) -> Checked {
        let (from, to) = (self.descriptor(lane, from)?, self.descriptor(lane, to)?);
        self.copy_between(lane, element_bytes, &from, &to)
    }

    pub fn copy_between(&mut self, lane: usize, element_bytes: u64, from: &Descriptor, to: &Descriptor) -> Checked {
        if from.sizes != to.sizes {
            let (from, to) = (joined(&from.sizes, ", "), joined(&to.sizes, ", "));
            return Err(self.fault(
                Kind::OutOfBounds,
                lane,
                format!("copies a memref of size [{from}] to one of size [{to}]"),
            ));
        }
        let (outer, count) = from.runs(from.dense_rank().min(to.dense_rank()));
        let bytes = count.saturating_mul(element_bytes);
        each_position(self, outer, |cx, position| {
            cx.copy(
                lane,
                [to.address(position, element_bytes), from.address(position, element_bytes), bytes],
                Manner::PLAIN,
            )
        })
    }
}
