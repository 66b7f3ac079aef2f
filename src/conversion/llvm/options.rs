//! The settings that single patterns read, each set by the pass that has the option.

#[derive(Default, Clone)]
pub struct PatternOptions {
    /// Memrefs are passed to functions as one pointer, not as the fields of a descriptor.
    pub bare_pointers: bool,
    /// Whether `math.log1p` becomes `log(1 + x)`, or stays for a library. With neither, it becomes an exact formula.
    pub approximate_log1p: Option<bool>,
    /// Memory comes from `aligned_alloc`, not from `malloc`.
    pub aligned_alloc: bool,
    /// The heap functions have names that the user's runtime defines, not the C library's.
    pub generic_functions: bool,
    /// An LLVM data layout, which gives the size of pointers.
    pub llvm_layout: &'static str,
    pub chipset: crate::dialects::amdgpu::Chipset,
    pub device: crate::conversion::gpu::Device,
    /// The same for the arguments of a kernel launch alone.
    pub bare_kernel_pointers: bool,
    /// Each memref that a launch passes is followed by its size in bytes.
    pub kernel_argument_sizes: bool,
    /// A GPU op of the host that has no tokens runs on a stream of its own, and is waited for.
    pub synchronous_runtime_ops: bool,
    /// Floating-point vector reductions may add or multiply in any order.
    pub reassociates_reductions: bool,
    /// Masks compare lane numbers as 32-bit integers, not 64-bit ones.
    pub narrow_lane_numbers: bool,
    /// A vector in memory is aligned as a whole, not only as its elements are.
    pub vector_alignment: bool,
}
