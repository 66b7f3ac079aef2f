//! The public library: owned, documented wrappers that show none of the IR's tables.
//!
//! Each call that may intern, recurse or panic goes through `guard`. What a call hands out either borrows its module or
//! owns a lease.

mod argument;
mod attribute;
mod binary;
mod coerce;
mod compare;
mod compile;
mod diagnostic;
mod dialects;
mod editor;
mod gpu;
mod guard;
mod handle;
mod module;
mod new_op;
mod operation;
pub mod ops;
mod pass;
mod simulate;
mod staging;
mod types;

pub use argument::{Argument, Array, Element, Launch};
pub use attribute::{Attribute, Literal};
pub use binary::{Binary, Stream};
pub use compare::{CompareOptions, Comparison};
pub use compile::{Compilation, CompileOptions};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Position};
pub use dialects::Dialects;
pub use editor::Editor;
pub use gpu::{GpuModule, GpuModuleMut, GpuTarget, Object};
pub use handle::{BlockId, Id, OpId, Place, ValueId};
pub use module::{Module, ParseOptions, PrintOptions};
pub use new_op::NewOp;
pub use operation::{Block, Operation, Region, Value};
pub use pass::{Pass, PassContext, Pattern};
pub use simulate::{SimulateOptions, Simulation};
pub use types::Type;
