//! The rocdl dialect: nearly all of it is declared, so only a few checks and one syntax are here.

pub mod target;

use crate::dialects::llvm;
use crate::ir::{NamedAttr, Op, OpState, Result, Type};
use crate::spec::ops;
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, OpParser, OpPrinter};

pub fn verify_attribute(op: Op, attribute: NamedAttr) -> Result {
    if attribute.name == "rocdl.kernel" && !op.is(ops::llvm::FUNC) {
        return Err(op.plain_error(r#"'"rocdl.kernel"' attribute attached to unexpected op"#));
    }
    Ok(())
}

pub fn is_word_pair(ty: Type) -> bool {
    llvm::types::members(ty).is_some_and(|members| members.starts_with(&[Type::I32, Type::I32]))
}

/// `%data, %resource, %offset, %soffset, %aux : type`. A load has no data, and gives the type instead.
pub fn parse_buffer_access(p: &mut OpParser, state: &mut OpState) -> Result {
    let count = state.def().operands.len();
    let (operands, data) = (p.operands_exactly(count, Delimiter::None)?, p.colon_type()?);
    state.result_types.extend(state.def().results.iter().map(|_| data));
    let types = [data, Type::vector(&[4], Type::I32), Type::I32, Type::I32, Type::I32];
    p.add_typed_operands(state, &operands, &types[types.len() - count..], p.name_span())
}

pub fn print_buffer_access(p: &mut OpPrinter, op: Op) {
    p.bracketed(" ", op.operands(), " : ", OpPrinter::operand);
    p.ty(op.results().first().unwrap_or(op.operand(0)).ty());
}
