//! MLIR's textual form, in both directions.

mod lexer;
mod op;
mod parser;
mod value;

pub use lexer::Token;
pub use op::{
    Argument, Bindings, Directive, OpParser, OpPrinter, OperandRef, RegionStyle, Shown, parse_file, print_op, quote_op,
};
pub use parser::{Delimiter, Lists, Parser};
pub use value::{AffineOperands, AffinePiece, GpuHeader, ParamSyntax, Piece, PrintOptions, Printer, spell_affine_expr};
