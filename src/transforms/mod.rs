//! Passes that keep a program in its dialects.

pub mod arith_expand;
pub mod barriers;
pub mod bufferize;
pub mod buffers;
pub mod canonicalize;
pub mod cse;
pub mod dead_values;
pub mod dependence;
pub mod emulate_atomics;
pub mod expand_strided_metadata;
pub mod hoist;
pub mod hoist_subsets;
pub mod host;
pub mod inline;
pub mod int_ranges;
pub mod loops;
pub mod normalize_memrefs;
pub mod numbers;
pub mod sccp;
pub mod sink;
pub mod slots;
pub mod strip_debuginfo;
pub mod swizzle;
pub mod symbol_dce;
pub mod symbol_uses;
pub mod views;
