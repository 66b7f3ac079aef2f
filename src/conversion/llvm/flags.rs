//! Carrying the attributes of arith and math ops over to llvm ops.

use crate::ir::{Attr, Op, OpKind, OpState, Param};
use crate::spec::prelude::*;
use crate::spec::{EnumDef, attrs, field};

/// `#arith.fastmath` as `#llvm.fastmath`, whose flags have the same names and other bits.
pub fn llvm_fastmath(flags: Attr) -> Option<Attr> {
    let (from, to) = (EnumDef::named("arith", "FastMathFlags")?, EnumDef::named("llvm", "LLVMFastmathFlags")?);
    let set = flags.enum_value()?;
    let bits = (0..8).filter_map(|bit| to.value(from.case(set & (1 << bit))?)).fold(0, |bits, bit| bits | bit);
    Some(Attr::dialect(attrs::llvm::FASTMATH, &[Param::Int(bits)]))
}

/// An llvm op with the attributes of `op`. Fast-math and overflow flags are translated where it has such flags.
pub fn with_attrs_of(op: Op, kind: OpKind) -> OpState {
    let has_fastmath = kind.def().slot(field::fastmathFlags).is_some();
    op.all_attrs().into_iter().fold(OpState::new(kind, op.loc()), |state, entry| match entry.name.into() {
        field::fastmath if has_fastmath && entry.value.is(attrs::arith::FASTMATH) => {
            state.attr(field::fastmathFlags, llvm_fastmath(entry.value))
        }
        field::overflowFlags if entry.value.is(attrs::arith::OVERFLOW) => {
            state.attr(field::overflowFlags, entry.value.enum_value().map(Attr::i32))
        }
        name => state.attr(name, entry.value),
    })
}

/// Whether the op computes on a float type that llvm lacks, and holds only as an integer.
pub fn has_unsupported_float(op: Op) -> bool {
    let mut elements = op.operands().types().chain(op.results().types()).map(|ty| ty.element_or_self());
    elements.any(|element| element.is_float() && !crate::dialects::llvm::types::is_compatible(element))
}
