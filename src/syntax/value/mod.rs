//! Types, attributes and locations, in both directions.

mod print;

pub use print::{AffinePiece, PrintOptions, Printer, spell_affine_expr};

/// What the parser remembers between values.
#[derive(Default)]
pub struct ValueState<'s> {
    pub aliases: rustc_hash::FxHashMap<&'s [u8], crate::ir::Attr>,
}
