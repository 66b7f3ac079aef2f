//! MLIR's bytecode, versions 0 to 6, in both directions.
//!
//! No op has code of its own here. The layout of its properties follows from its definition, and a dialect's
//! attributes and types are stored as text, except for the few in `records`.

mod bytes;
mod format;
mod layout;
mod read;
mod records;
mod write;

pub use format::NEWEST_VERSION;
pub use write::{WriteOptions, write};

use crate::ir::{Ir, OpId, Result, Span};
use crate::syntax;

/// Reads the IR's source, which is text or bytecode, without verifying it. Bytecode is read whole, whatever the
/// `piece`. With `implicit_module`, anything but a single module is wrapped in one.
pub fn read_any(ir: &mut Ir, piece: Span, implicit_module: bool) -> Result<OpId> {
    if ir.source.is_bytecode() {
        return syntax::with_top_level(ir, Span::default(), implicit_module, |ir, _, block| read::read(ir, block));
    }
    ir.source.check_is_text()?;
    syntax::parse_file(ir, piece, implicit_module)
}
