//! The text of `llvm.call`, `llvm.invoke` and `llvm.call_intrinsic`, and of operand bundles.

use super::globals::{parse_case, print_case};
use super::instructions::print_attr_dict;
use crate::dialects::common::function;
use crate::dialects::llvm::types;
use crate::ir::{Attr, NamedAttr, Op, OpState, Result, Type};
use crate::spec::ops::llvm as ops;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::syntax::{Delimiter, Directive, Lists, OpParser, OpPrinter, OperandRef, Token};

struct Bundle {
    tag: Attr,
    operands: Vec<OperandRef>,
    types: Vec<Type>,
}

/// `["tag"(%a : i32), ...]`, if it comes next.
fn parse_bundles(parser: &mut OpParser) -> Result<Vec<Bundle>> {
    parser.list_of(Delimiter::OptionalSquare, |parser| {
        let tag = parser.string().map_err(|error| error.then(parser.error("expect operand bundle tag")))?;
        let mut bundle = Bundle { tag: Attr::string(tag), operands: Vec::new(), types: Vec::new() };
        parser.expect(Token::LParen)?;
        if !parser.eat(Token::RParen) {
            (bundle.operands, bundle.types) = (parser.operands(Delimiter::None)?, parser.colon_types()?);
            parser.expect(Token::RParen)?;
        }
        Ok(bundle)
    })
}

fn tags_of(bundles: &[Bundle]) -> Option<Attr> {
    (!bundles.is_empty()).then(|| Attr::array(&bundles.iter().map(|bundle| bundle.tag).collect::<Vec<_>>()))
}

fn print_bundles(printer: &mut OpPrinter, op: Op, open: &str) {
    printer.bracketed(open, op.array(field::op_bundle_tags).iter().enumerate(), "]", |printer, (index, &tag)| {
        let operands = op.subgroup(field::op_bundle_operands, index);
        printer.attr_without_type(tag);
        printer.text("(");
        printer.operands(operands);
        printer.bracketed(" : ", operands.types(), "", |printer, ty| printer.ty(ty));
        printer.text(")");
    });
}

pub const BUNDLES: Directive = Directive {
    parse: |parser, bindings| {
        let bundles = parse_bundles(parser)?;
        for bundle in &bundles {
            bindings.add_subgroup(0, &bundle.operands);
            bindings.types(1).extend(&bundle.types);
        }
        bindings.set_attr(2, tags_of(&bundles));
        Ok(())
    },
    print: |printer, shown| print_bundles(printer, shown.op, "["),
};

/// The inputs and the results, unless the arrow is missing.
fn parse_signature(parser: &mut OpParser, state: &mut OpState) -> Result<Option<[Vec<Type>; 2]>> {
    let inputs = parser.list_of(Delimiter::Paren, function::parse_type_with_attrs)?;
    let (inputs, input_attrs): (_, Vec<_>) = inputs.into_iter().unzip();
    if !parser.eat(Token::Arrow) {
        return Ok(None);
    }
    let (results, result_attrs) = function::parse_results(parser)?;
    for (name, lists) in [(field::arg_attrs, input_attrs), (field::res_attrs, result_attrs)] {
        function::attrs_of_each(lists.iter().map(Vec::as_slice)).inspect(|&attrs| state.set_attr(name, attrs));
    }
    Ok(Some([inputs, results]))
}

/// From the colon on. The operands are the arguments, after the function pointer of an indirect call.
fn parse_types(parser: &mut OpParser, state: &mut OpState, operands: &[OperandRef], is_direct: bool) -> Result {
    let colon = parser.span();
    parser.expect(Token::Colon)?;
    let pointer = if is_direct { None } else { Some(parser.ty()?) };
    if !is_direct && !parser.eat(Token::Comma) {
        return Err(parser.error_at(colon, "expected indirect call to have 2 trailing types"));
    }
    let summary =
        if is_direct { "expected direct call to have 1 trailing types" } else { "expected trailing function type" };
    let signature = parse_signature(parser, state).map_err(|error| error.then(parser.error_at(colon, summary)))?;
    let [mut inputs, results] = signature.ok_or_else(|| parser.error_at(colon, summary))?;
    match results[..] {
        [_, _, ..] => return Err(parser.error_at(colon, "expected function with 0 or 1 result")),
        [result] if types::is_void(result) => return Err(parser.error_at(colon, "expected a non-void result type")),
        _ => state.result_types.extend(results),
    }
    inputs.splice(..0, pointer);
    parser.add_typed_operands(state, operands, &inputs, parser.name_span())
}

/// Returns the function pointer of an indirect call.
fn parse_callee(parser: &mut OpParser, state: &mut OpState) -> Result<Option<OperandRef>> {
    if state.kind == ops::CALL_INTRINSIC {
        return parser.field_attr(state, field::intrin).map(|_| None);
    }
    parse_case(parser, state, field::CConv);
    if state.kind == ops::CALL {
        parse_case(parser, state, field::TailCallKind);
    }
    if parser.at(Token::Percent) {
        return parser.optional_operand();
    }
    let callee = parser.attr_where(None, |attr| attr.as_symbol_ref().is_some())?;
    state.attributes.push(NamedAttr::new("callee", callee));
    Ok(None)
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let pointer = parse_callee(parser, state)?;
    let mut operands = Vec::from_iter(pointer);
    if state.kind == ops::CALL_INTRINSIC {
        parser.expect(Token::LParen)?;
        operands = parser.operands(Delimiter::None)?;
        parser.expect(Token::RParen)?;
    } else {
        operands.extend(parser.operands(Delimiter::Paren)?);
    }
    let mut passed = Vec::new();
    for keyword in ["to", "unwind"].into_iter().filter(|_| state.kind == ops::INVOKE) {
        parser.expect_keyword(keyword)?;
        passed.push(parser.successor_with_operands()?);
    }
    if state.kind != ops::CALL_INTRINSIC && parser.eat_keyword("vararg") {
        parser.expect(Token::LParen)?;
        state.set_attr(field::var_callee_type, parser.attr_where(None, |attr| attr.as_type().is_some())?);
        parser.expect(Token::RParen)?;
    }
    let (bundles_span, bundles) = (parser.span(), parse_bundles(parser)?);
    parser.attr_dict(state)?;
    parse_types(parser, state, &operands, pointer.is_none())?;
    for (block, values) in passed {
        state.successors.push(block);
        state.add_group(&values);
    }

    let (mut operands, mut types, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    for bundle in &bundles {
        let (wanted, found) = (bundle.operands.len(), bundle.types.len());
        if wanted != found {
            let subject = "types for operand bundle operands for operand bundle #0";
            return Err(parser.error_at(bundles_span, format!("expected {wanted} {subject}, but actually got {found}")));
        }
        operands.extend(&bundle.operands);
        types.extend(&bundle.types);
        sizes.push(wanted as i64);
    }
    tags_of(&bundles).inspect(|&tags| state.set_attr(field::op_bundle_tags, tags));
    state.set_attr(field::op_bundle_sizes, Attr::i32_array(&sizes));
    parser.add_typed_operands(state, &operands, &types, bundles_span)
}

const SHOWN_ELSEWHERE: [FieldName; 10] = [
    field::callee,
    field::intrin,
    field::CConv,
    field::TailCallKind,
    field::var_callee_type,
    field::operandSegmentSizes,
    field::op_bundle_sizes,
    field::op_bundle_tags,
    field::arg_attrs,
    field::res_attrs,
];

pub fn print(printer: &mut OpPrinter, op: Op) {
    let is_intrinsic = op.is(ops::CALL_INTRINSIC);
    let mut arguments = op.group(if is_intrinsic { field::args } else { field::callee_operands });
    print_case(printer, op, field::CConv);
    print_case(printer, op, field::TailCallKind);
    printer.text(" ");
    let callee = op.attr(if is_intrinsic { field::intrin } else { field::callee });
    let pointer = if callee.is_none() { arguments.next() } else { None };
    callee.inspect(|&callee| printer.attr_without_type(callee));
    printer.operands(pointer);
    printer.text("(");
    printer.operands(arguments);
    printer.text(")");
    for (index, (block, keyword)) in op.successors().zip([" to ", " unwind "]).enumerate() {
        printer.text(keyword);
        printer.successor_with_operands(block, op.successor_operands(index));
    }
    printer.bracketed(" vararg(", op.type_attr(field::var_callee_type), ")", |printer, ty| printer.ty(ty));
    print_bundles(printer, op, " [");
    print_attr_dict(printer, op, &SHOWN_ELSEWHERE);
    printer.text(" : ");
    printer.bracketed("", pointer, ", ", |printer, pointer| printer.ty(pointer.ty()));
    printer.text("(");
    printer.commas(arguments.types().enumerate(), |printer, (index, ty)| {
        function::print_type_with_attrs(printer, ty, function::argument_attrs(op, index));
    });
    printer.text(") -> ");
    function::print_results(printer, op, &op.results().type_list());
}
