//! Where the elements of a memref or a tensor lie.

#[derive(Clone)]
pub struct Descriptor {
    pub aligned: u64,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

impl Descriptor {
    /// With no gaps.
    pub fn dense(aligned: u64, sizes: Vec<i64>) -> Descriptor {
        let mut strides = vec![1i64; sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].wrapping_mul(sizes[dim]);
        }
        Descriptor { aligned, offset: 0, sizes, strides }
    }

    /// Takes all but the first, which is the address of the allocation.
    pub fn from_words(words: &[u64]) -> Descriptor {
        let mut sizes: Vec<_> = words[2..].iter().map(|&word| word as i64).collect();
        let strides = sizes.split_off(sizes.len() / 2);
        Descriptor { aligned: words[0], offset: words[1] as i64, sizes, strides }
    }

    /// For an allocation that starts at the aligned address.
    pub fn words(&self) -> Vec<u64> {
        let numbers = [&self.offset].into_iter().chain(&self.sizes).chain(&self.strides);
        [self.aligned; 2].into_iter().chain(numbers.map(|&number| number as u64)).collect()
    }

    pub fn count(&self) -> u64 {
        self.runs(self.sizes.len()).1
    }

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
