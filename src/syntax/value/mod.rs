//! Types, attributes and locations, in both directions.

mod parse;
mod print;
pub mod well_formed;

pub use parse::{AffineOperands, GpuHeader, ParamSyntax, ValueState};
pub use print::{AffinePiece, Piece, PrintOptions, Printer, into_text, is_printed_as_alias, spell_affine_expr};
