//! `convert-func-to-llvm`: functions, calls and returns.

mod wrapper;

use super::llvm::{Descriptor, LlvmPattern, Lowering, Match, Signature, Unranked};
use crate::conversion::llvm::BuildLlvm;
use crate::dialects::common::function::{argument_attrs, attrs_of_each};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Ir, NamedAttr, Op, OpId, OpState, Param, Place, Result, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::Linkage;
use crate::spec::ops::{func, llvm};
use crate::spec::prelude::*;
use crate::spec::{attrs, field};
use crate::verify::Symbolic;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[func::FUNC], function),
    LlvmPattern::on(&[func::CALL, func::CALL_INDIRECT], call),
    LlvmPattern::on(&[func::CONSTANT], constant),
    LlvmPattern::on(&[func::RETURN], function_return),
];

pub fn run(ir: &mut Ir, root: OpId, index_bits: i64, bare_pointers: bool) -> Result {
    let mut lowering = Lowering::new(ir.op(root), index_bits);
    lowering.options.bare_pointers = bare_pointers;
    lowering.options.llvm_layout = ir.op(root).string(field::llvm::data_layout).map_or("", |layout| layout.as_str());
    lowering.conversion(&[PATTERNS]).run(ir, root)
}

fn takes_bare_pointers(cx: &Lowering, function: Option<Op>) -> bool {
    cx.options.bare_pointers || function.is_some_and(|function| function.attr(field::llvm::bareptr).is_some())
}

/// An `llvm.func` with no body, and with the visibility and the free-form attributes of a `func.func`.
fn declaration(original: Op, name: Attr, ty: Type) -> OpState {
    let is_kept = |attr: &&NamedAttr| !["llvm.linkage", "func.varargs", "llvm.readnone"].contains(&attr.name.as_str());
    let mut state = OpState::new(llvm::FUNC, original.loc())
        .attr(field::sym_name, name)
        .attr(field::function_type, Attr::of_type(ty));
    state.attributes.extend(original.discardable_attrs().iter().filter(is_kept));
    state
        .attr(field::sym_visibility, original.attr(field::sym_visibility).filter(|_| original.visibility() != "public"))
}

/// Makes a pointer of each argument that `llvm.byval` or `llvm.byref` says is in memory. Gives those arguments, each
/// with the type to load.
fn pass_in_memory(cx: &Lowering, function: Op, signature: &mut Signature) -> Option<Vec<(usize, Type)>> {
    let mut in_memory = Vec::new();
    for (index, parameters) in signature.arguments.iter_mut().enumerate() {
        let stated =
            argument_attrs(function, index).iter().find(|attr| attr.name == "llvm.byval" || attr.name == "llvm.byref");
        if let (Some(attr), [parameter]) = (stated, &mut parameters[..])
            && !types::is_ptr(*parameter)
        {
            *parameter = types::ptr(0);
            in_memory.push((index, cx.convert(attr.value.as_type()?)?));
        }
    }
    let types::Function { result, variadic, .. } = types::as_function(signature.ty)?;
    signature.ty = types::function(result, &signature.arguments.concat(), variadic);
    Some(in_memory)
}

/// An argument that becomes several parameters loses its attributes.
fn parameter_attrs(cx: &Lowering, function: Op, signature: &Signature) -> Option<Attr> {
    let convert = |&NamedAttr { name, value }: &NamedAttr| {
        let holds_type = ["llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca"].contains(&name.as_str());
        let converted = value.as_type().filter(|_| holds_type).and_then(|ty| cx.convert(ty));
        NamedAttr { name, value: converted.map_or(value, Attr::of_type) }
    };
    let lists = signature.arguments.iter().enumerate().flat_map(|(index, parameters)| match parameters.len() {
        1 => vec![argument_attrs(function, index).iter().map(convert).collect::<Vec<_>>()],
        count => vec![Vec::new(); count],
    });
    attrs_of_each(lists.collect::<Vec<_>>().iter().map(Vec::as_slice))
}

/// An array of dictionaries, unless all are empty.
fn unless_empty(dictionaries: &[Attr]) -> Option<Attr> {
    attrs_of_each(dictionaries.iter().map(|dictionary| dictionary.as_dictionary().unwrap_or_default()))
}

fn function(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, cx) = (rewriter.op(matched.op), matched.cx);
    let (ty, bare) = (func::Func(op).function_type(), takes_bare_pointers(cx, Some(op)));
    let variadic = op.attr(field::func::varargs).and_then(Attr::as_bool) == Some(true);
    let mut signature = cx.signature(ty, variadic, bare)?;
    let in_memory = pass_in_memory(cx, op, &mut signature)?;
    let wants_wrapper = !bare && op.attr(field::llvm::emit_c_interface) == Some(Attr::UNIT);
    let fault = match (op.attr(field::llvm::linkage), op.attr(field::llvm::readnone)) {
        (Some(linkage), _) if !linkage.is(attrs::llvm::LINKAGE) => {
            Some("Contains llvm.linkage attribute not of type LLVM::LinkageAttr")
        }
        (_, Some(readnone)) if readnone != Attr::UNIT => Some("Contains llvm.readnone attribute not of type UnitAttr"),
        _ => (wants_wrapper && variadic).then_some("C interface for variadic functions is not supported yet."),
    };
    if let Some(fault) = fault {
        return rewriter.fail(op.plain_error(fault));
    }

    let no_access =
        op.attr(field::llvm::readnone).map(|_| Attr::dialect(attrs::llvm::MEMORY_EFFECTS, &[Param::Int(0); 6]));
    let mut state = declaration(op, op.attr(field::sym_name)?, signature.ty)
        .attr(field::linkage, op.attr(field::llvm::linkage))
        .attr(field::memory_effects, no_access)
        .attr(field::arg_attrs, parameter_attrs(cx, op, &signature))
        .attr(
            field::res_attrs,
            unless_empty(func::Func(op).res_attrs()).filter(|_| op.array(field::res_attrs).len() == 1),
        );
    let (region, entry) = (op.region(0).id, op.body().map(|entry| entry.id));
    if wants_wrapper && entry.is_none() {
        state = state.with(field::linkage, Linkage::Private);
    }
    let new = rewriter.create(state);
    rewriter.inline_region(region, rewriter.op(new).region(0).id, None);
    if let Some(entry) = entry {
        let originals = rewriter.ir.block(entry).arguments().id_list();
        let entry = rewriter.convert_signature(entry, &signature.arguments, &[]);
        rewriter.at(Place::Start(entry), |rewriter| {
            for (index, ty) in in_memory {
                let pointer = rewriter.ir.block(entry).argument(signature.arguments[..index].concat().len());
                let pointer = (pointer.id, pointer.loc());
                rewriter.loc = pointer.1;
                let value = rewriter.llvm_load(ty, pointer.0);
                rewriter.replace_uses(originals[index], value);
            }
        });
    }
    if wants_wrapper {
        wrapper::add(rewriter, cx, matched.op, new)?;
    }
    rewriter.erase(matched.op)
}

fn constant(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let state = rewriter.build(llvm::MLIR_ADDRESSOF).attr(field::global_name, op.attr(field::value));
    let state = state.attrs(op.discardable_attrs().iter().copied()).result(matched.cx.result_type(op)?);
    rewriter.replace_with(matched.op, state)
}

fn call(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, cx) = (rewriter.op(matched.op), matched.cx);
    let callee = op.attr(field::callee).filter(|_| op.is(func::CALL));
    let bare = callee.is_some_and(|callee| takes_bare_pointers(cx, cx.symbols.borrow_mut().lookup(op, callee)));
    let (originals, results, attributes) = (op.operands().id_list(), op.results().type_list(), op.all_attrs());
    let packed = cx.packed_results(&results, bare)?;
    if bare && op.operands().types().any(Type::is_unranked_memref) {
        return None;
    }
    let arguments = cx.call_arguments(rewriter, &originals, &matched.operands, bare);
    let state = rewriter
        .build(llvm::CALL)
        .group(&arguments)
        .attrs(attributes)
        .attr(field::op_bundle_sizes, Attr::i32_array(&[]));
    let new = rewriter.create(state.results((!results.is_empty()).then_some(packed)));

    let mut values = rewriter.op(new).results().ids().to_vec();
    if let (&[packed], 2..) = (&values[..], results.len()) {
        values = (0..results.len() as i64).map(|position| rewriter.llvm_extract(packed, &[position])).collect();
    }
    for (value, ty) in values.iter_mut().zip(results) {
        if ty.is_memref() && bare {
            *value = Descriptor::of_static(rewriter, cx, ty, *value, *value)?.0;
        } else if ty.is_unranked_memref() {
            *value = Unranked(*value).copied(rewriter, cx, matched.op, ty, false)?;
        }
    }
    rewriter.replace(matched.op, &values)
}

fn function_return(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, cx) = (rewriter.op(matched.op), matched.cx);
    let (bare, originals) = (takes_bare_pointers(cx, op.enclosing(llvm::FUNC)), op.operands().type_list());
    let state = rewriter.build(llvm::RETURN).attrs(op.all_attrs());
    let returned = |(&value, &ty): (&ValueId, &Type)| match (bare, ty.is_unranked_memref()) {
        (true, true) => None,
        (true, _) if ty.is_memref() && cx.bare_pointer(ty).is_some() => Some(Descriptor(value).allocated(rewriter)),
        (false, true) => Unranked(value).copied(rewriter, cx, matched.op, ty, true),
        _ => Some(value),
    };
    let mut values: Vec<_> = matched.operands.iter().zip(&originals).map(returned).collect::<Option<_>>()?;
    if values.len() > 1 {
        values = vec![rewriter.llvm_aggregate(cx.packed_results(&originals, bare)?, &values)];
    }
    rewriter.replace_with(matched.op, state.group(&values))
}
