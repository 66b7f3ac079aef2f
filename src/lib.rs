//! A toolkit for MLIR's textual IR on the GPU path.

mod ir;
mod syntax;
