//! MLIR's textual form, in both directions.

mod lexer;
mod op;
mod parser;
mod spelling;
mod value;

pub use lexer::{Token, explain_invalid, token_at, tokens, unquote};
pub use op::{
    Argument, Bindings, Directive, NameCache, OpParser, OpPrinter, OpText, OperandRef, Outline, Recovered, RegionStyle,
    Shown, ValueText, complete_parsed, drop_obsolete_terminator, operand_namer, parse_file, parse_recovering,
    print_in_parts, print_op, quote_op, set_properties, with_top_level,
};
pub use parser::{Delimiter, Lists, MAX_NESTING, NamedTypes, Parser, TOO_DEEP, TOO_LONG, longest_value};
pub use value::{
    AffineOperands, AffinePiece, GpuHeader, ParamSyntax, Piece, PrintOptions, Printer, is_printed_as_alias,
    spell_affine_expr, well_formed,
};
