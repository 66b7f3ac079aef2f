//! Ops, regions and files, in both directions. Types and attributes are `value`'s.

mod parse;
mod print;

pub use parse::{
    Argument, Bindings, OpParser, OpText, OperandRef, Outline, Recovered, ValueText, complete_parsed,
    drop_obsolete_terminator, parse_file, parse_recovering, set_properties, with_top_level,
};
pub use print::{NameCache, OpPrinter, RegionStyle, Shown, operand_namer, print_in_parts, print_op, quote_op};

use crate::ir::Result;

/// A hand-written piece of a declared syntax: `custom @path(arguments)`. Both halves take arguments by position.
pub struct Directive {
    pub parse: fn(&mut OpParser, &mut Bindings) -> Result,
    pub print: fn(&mut OpPrinter, Shown),
}
