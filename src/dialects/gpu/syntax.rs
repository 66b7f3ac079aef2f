//! The hand-written pieces of the gpu dialect's declared syntax.

use super::token_type;
use crate::ir::{Attr, Op, Param, Result, Type, Value};
use crate::spec::cases::Dimension;
use crate::spec::prelude::*;
use crate::spec::{ParamDef, attrs, field};
use crate::syntax::{Delimiter, Directive, Lists, OpParser, OpPrinter, OperandRef, ParamSyntax, Token};

/// `async [%a, %b]`, each part optional: the type of the op's token, and its dependencies.
pub(super) fn parse_async(p: &mut OpParser) -> Result<(Option<Type>, Vec<OperandRef>)> {
    let (span, is_async) = (p.span(), p.eat_keyword("async"));
    if is_async && p.named_results() == 0 {
        return Err(p.error_at(span, "needs to be named when marked 'async'"));
    }
    Ok((is_async.then(token_type), p.operands(Delimiter::OptionalSquare)?))
}

/// Takes the token's type and the dependencies.
pub const ASYNC: Directive = Directive {
    parse: |p, bound| {
        let (token, dependencies) = parse_async(p)?;
        bound.types(0).extend(token);
        bound.operands(1).extend(dependencies);
        Ok(())
    },
    print: |p, shown| {
        let (keyword, open) = if shown.values(0).is_empty() { ("", "[") } else { ("async", " [") };
        p.text(keyword);
        p.bracketed(open, shown.values(1), "]", OpPrinter::operand);
    },
};

/// The type of a launch's sizes, unless it is `index`. Takes the grid's type, a cluster size and the clusters' types.
pub const SIZE_TYPE: Directive = Directive {
    parse: |p, bound| {
        let ty = if p.eat(Token::Colon) { p.ty()? } else { Type::INDEX };
        bound.types(0).push(ty);
        if !bound.operands(1).is_empty() {
            (2..5).for_each(|axis| bound.types(axis).push(ty));
        }
        Ok(())
    },
    print: |p, shown| p.bracketed(": ", shown.values(0).types().filter(|ty| !ty.is_index()), "", |p, ty| p.ty(ty)),
};

/// `args(%a : type, ...)`. Takes the operands and their types.
pub const KERNEL_OPERANDS: Directive = Directive {
    parse: |p, bound| {
        if !p.eat_keyword("args") {
            return Ok(());
        }
        p.list_in(Delimiter::Paren, " in argument list", |p| {
            bound.operands(0).push(p.operand()?);
            p.colon_type().map(|ty| bound.types(1).push(ty))
        })
    },
    print: |p, shown| {
        p.bracketed("args(", shown.values(0), ")", |p, operand| {
            p.operand(operand);
            p.text(" : ");
            p.ty(operand.ty());
        })
    },
};

/// The optional keyword of a reduction.
pub const REDUCTION: Directive = Directive {
    parse: |p, bound| {
        let cases = ParamDef::of(attrs::gpu::ALL_REDUCE_OP).enum_def();
        let Some((word, cases)) = p.optional_keyword().zip(cases) else { return Ok(()) };
        let value = cases.value(word).ok_or_else(|| p.error("invalid op kind").suggesting(word, cases.names()))?;
        bound.set_attr(0, Attr::dialect(attrs::gpu::ALL_REDUCE_OP, &[Param::Int(value)]));
        Ok(())
    },
    print: |p, shown| p.bracketed(" ", shown.attr(0).and_then(Attr::enum_case), "", |p, case| p.text(case)),
};

/// An affine map without `affine_map<>` around it.
pub const BARE_MAP: ParamSyntax = ParamSyntax {
    parse: |p| p.bare_affine_map().map(Param::Attr),
    print: |p, map| _ = map.attr().and_then(Attr::as_affine_map).map(|map| p.affine_map(map)),
};

/// `%thread_id_x` and the like.
pub fn name_index(op: Op, name: &mut dyn FnMut(Value, &str)) {
    let (what, axis) = (op.name().trim_start_matches("gpu."), op.get::<Dimension>(field::dimension));
    name(op.result(0), &[what, axis.name()].join("_"));
}
