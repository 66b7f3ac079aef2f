//! Passes that change through which view memory is accessed.

pub mod decompose;
pub mod fold_aliases;
mod source_indices;
