//! Memrefs whose rank is known only at run time, which lie in memory as descriptors.

use super::access::Manner;
use super::context::Context;
use super::fault::{Checked, Kind};
use crate::ir::joined;

const MOST_RANK: u64 = 1 << 12;

pub struct Descriptor {
    pub aligned: u64,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

impl Descriptor {
    pub fn address(&self, position: &[i64], element_bytes: u64) -> u64 {
        let terms = position.iter().zip(&self.strides).map(|(index, &stride)| index.wrapping_mul(stride));
        self.aligned.wrapping_add((terms.fold(self.offset, i64::wrapping_add) as u64).wrapping_mul(element_bytes))
    }

    /// The sizes before the last `rank`, and how many elements those last hold.
    pub fn runs(&self, rank: usize) -> (&[i64], u64) {
        let (outer, inner) = self.sizes.split_at(self.sizes.len() - rank);
        (outer, inner.iter().fold(1, |count, &size| (size.max(0) as u64).saturating_mul(count)))
    }

    /// How many of the last dimensions leave no gaps.
    pub fn dense_rank(&self) -> usize {
        let mut expected = 1i64;
        let mut is_dense = |&(&size, &stride): &(&i64, &i64)| {
            let own = expected;
            expected = expected.saturating_mul(size);
            size == 1 || stride == own
        };
        self.sizes.iter().zip(&self.strides).rev().take_while(&mut is_dense).count()
    }
}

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
        let word = |at: u64| self.read_word(lane, address.wrapping_add(8 * at), 8).map(|word| word as i64);
        let words = (1..3 + 2 * rank).map(word).collect::<Checked<Vec<_>>>()?;
        let (sizes, strides) = words[2..].split_at(rank as usize);
        Ok(Descriptor { aligned: words[0] as u64, offset: words[1], sizes: sizes.to_vec(), strides: strides.to_vec() })
    }

    pub fn copy_view(&mut self, lane: usize, element_bytes: u64, from: [u64; 2], to: [u64; 2]) -> Checked {
        let (from, to) = (self.descriptor(lane, from)?, self.descriptor(lane, to)?);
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
