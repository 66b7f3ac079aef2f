//! The switches that change what counts as valid IR, and what passes make of it.

use super::DialectSet;

/// Whose rules apply where gpuir deliberately differs from MLIR.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Compat {
    /// gpuir's own: a ROCDL target's ABI is "400", the default, or "500".
    #[default]
    Native,
    /// MLIR 22's: ABI "600" is allowed too, and is the default.
    Mlir22,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Settings {
    pub compat: Compat,
    pub allow_unregistered_dialects: bool,
    pub dialects: DialectSet,
    /// Brings back each [`MlirFault`], for tests that were written against MLIR's output.
    pub match_mlir_text: bool,
    /// Each object that is made also holds its module, so that it can be simulated.
    pub carries_modules: bool,
}

/// The lowerings that MLIR gets wrong for some run-time values, so that no input can be told to be safe. The right
/// form has other text. docs/compatibility.md lists the same.
#[derive(Clone, Copy)]
pub enum MlirFault {
    /// `index.ceildivs` and affine's `ceildiv` negate the dividend, which the least integer does not survive.
    CeilingDivision,
    /// `scf.index_switch` and `vector.create_mask` cut an index to 32 bits.
    NarrowedIndex,
    /// Addresses are `nuw` although a run-time stride may be negative, and a gather along a stride is not lowered.
    Strides,
    /// `log1p` and `expm1` lose all digits near zero, an expanded `maximumf` or `minimumf` takes -0 for +0, and
    /// `f4E2M1FN` and `f8E8M0FNU` are rounded otherwise than asked. `math-expand-ops` uses formulas that fail on
    /// some values, a conversion by way of `f32` rounds twice, and an emulated atomic maximum takes NaN.
    FloatExpansion,
    /// Stack memory that is allocated in a loop piles up.
    StackInLoop,
    /// `gpu.shuffle` and `gpu.all_reduce` are right only for whole runs of a power of two of lanes.
    Lanes,
    /// Workgroup memory that is dynamic, or allocated in the kernel, overlaps other buffers, and a swizzle tears a
    /// vector whose alignment is not known.
    WorkgroupMemory,
    /// A barrier is erased although the function's caller may count on it.
    Barriers,
    /// The trip counts of parallel loops become launch sizes, whatever they are.
    ParallelLoops,
    /// Joined streams leak, and a kernel gets the host's addresses and the host's width of `index`.
    HostCalls,
    /// Nothing says for which chip code was lowered, or for how many threads a kernel must be built.
    UnstatedTarget,
    /// A load or store that takes the place of a `memcpy` needs more alignment than that did.
    CopyAlignment,
    /// The last step of a counter may wrap, so that its loop never ends.
    CounterWrap,
    /// A transfer that is hoisted out of a loop carries its padded lanes from trip to trip.
    PaddedSubsets,
    /// Loop passes take it that arguments do not overlap, and that calls touch no memory.
    Aliasing,
    /// A loop with run-time bounds is taken to run at least once, or to count up in ones from zero or more.
    LoopBounds,
    /// A vector access that moves to the source of a reshaped memref is taken to stay in one row.
    ViewRows,
    /// Identities of exact complex numbers, such as (a - b) + b = a, are applied without fast-math flags.
    ComplexIdentities,
    /// Bufferization takes it that an op overwrites a whole tensor, or that a buffer has no gaps, where run-time sizes
    /// decide.
    WholeBuffers,
    /// Complex functions overflow early, lose digits near zero and get signs and infinities wrong, and the device
    /// library is called with other types than it has.
    ComplexExpansion,
    /// A buffer that a `bufferization.dealloc` lists twice leaks if only the later condition holds.
    RepeatedBuffers,
}

impl Settings {
    /// Whether to make MLIR's faulty form. The argument only says which one.
    pub fn keeps(self, _: MlirFault) -> bool {
        self.match_mlir_text
    }
}
