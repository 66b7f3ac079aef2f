//! The tensor dialect.

pub mod bufferize;
pub mod build;
pub mod canonicalize;
pub mod casts;
pub mod fold;
pub mod result_sizes;
pub mod shapes;
pub mod verify;
pub mod verify_shapes;

use crate::ir::{Op, OpState, Result, Type};
use crate::rewrite::ConstantValue;
use crate::syntax::{Delimiter, OpParser, Token};

pub fn may_have_dims(ty: Type) -> bool {
    ty.shape().is_none_or(|shape| !shape.is_empty())
}

pub fn dim_is_in_bounds(op: Op) -> bool {
    let rank = op.operand(0).ty().dims().len() as i64;
    op.operand(1).constant_int().is_some_and(|index| (0..rank).contains(&index))
}

pub fn parse_from_elements(parser: &mut OpParser, state: &mut OpState) -> Result {
    let start = parser.span();
    let elements = parser.operands(Delimiter::None)?;
    parser.attr_dict(state)?;
    parser.expect(Token::Colon)?;
    let ty = parser.type_where("builtin.tensor", shapes::is_ranked_tensor)?;
    if !ty.has_static_shape() {
        let expected = "'result' must be statically shaped tensor of any type values";
        return Err(parser.error_at_name(format!("{expected}, but got '{ty}'")));
    }
    let count = ty.element_count().unwrap_or(i64::MAX);
    if elements.len() as i64 != count {
        let counts = format!("got {} operands and {count} types", elements.len());
        return Err(parser.error_at(start, format!("number of operands and types do not match: {counts}")));
    }
    state.result_types.push(ty);
    parser.add_operands(state, &elements, ty.element_or_self())
}
