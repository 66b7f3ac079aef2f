//! The public library: owned, documented wrappers that show none of the IR's ids or tables.

mod diagnostic;
mod gpu;
mod module;
mod operation;

pub use diagnostic::{Diagnostic, Error, Position};
pub use gpu::{GpuModule, GpuModuleMut, GpuTarget, Object};
pub use module::{Module, ParseOptions, PrintOptions};
pub use operation::Operation;
