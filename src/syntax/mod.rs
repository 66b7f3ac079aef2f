//! MLIR's textual form, in both directions.

mod lexer;
mod parser;
mod value;

pub use lexer::Token;
pub use parser::{Delimiter, Lists, Parser};
pub use value::{AffineOperands, AffinePiece, GpuHeader, ParamSyntax, PrintOptions, Printer, spell_affine_expr};
