//! The `_mlir_ciface_` twin of a function marked `llvm.emit_c_interface`, which suits C: it takes each memref as a
//! pointer to its descriptor, and a struct result through a pointer that comes first.

use super::{declaration, unless_empty};
use crate::conversion::llvm::{BuildCalls, BuildLlvm, CallRuntime, Descriptor, Lowering, is_any_memref};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Name, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::func::Func;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

/// The twin calls the lowered function if that has a body, and is called by it otherwise.
pub fn add(rewriter: &mut Rewriter, cx: &Lowering, original: OpId, lowered: OpId) -> Matched {
    let op = rewriter.op(original);
    let func = Func(op);
    let (inputs, results) = func.function_type().as_function()?;
    let result = cx.packed_results(results, false)?;
    let in_memory = types::as_struct(result).map(|_| result);
    let parameters = inputs.iter().map(|&ty| if is_any_memref(ty) { Some(types::ptr(0)) } else { cx.convert(ty) });
    let parameters: Vec<_> =
        in_memory.map(|_| Some(types::ptr(0))).into_iter().chain(parameters).collect::<Option<_>>()?;
    let ty = types::function(in_memory.map_or(result, |_| types::void()), &parameters, false);

    let name = Attr::string(Name::new([b"_mlir_ciface_", op.symbol_name()?.bytes()].concat()));
    let argument_attrs = [in_memory.map(|_| Attr::dictionary(&[])).as_slice(), func.arg_attrs()].concat();
    let state = declaration(op, name, ty).attr(field::arg_attrs, unless_empty(&argument_attrs));
    let twin =
        rewriter.create(state.attr(field::res_attrs, unless_empty(func.res_attrs()).filter(|_| in_memory.is_none())));
    rewriter.at(rewriter.place(), |rewriter| {
        let returned = match rewriter.op(lowered).body() {
            Some(_) => forward_from_c(rewriter, cx, [twin, lowered], inputs, in_memory)?,
            None => forward_to_c(rewriter, cx, [lowered, twin], inputs, in_memory)?,
        };
        rewriter.create(rewriter.build(llvm::RETURN).optional(returned));
        Some(())
    })
}

/// Gives a declaration its entry block and goes there. Returns the block's arguments.
fn enter(rewriter: &mut Rewriter, function: OpId) -> Option<Vec<ValueId>> {
    let function = rewriter.op(function);
    let entry = rewriter.create_block(function.region(0).id, None, crate::dialects::llvm::signature(function)?.params);
    Some(rewriter.ir.block(entry).arguments().ids().to_vec())
}

/// Each of the two gives what the caller returns.
fn forward_from_c(
    rewriter: &mut Rewriter,
    cx: &Lowering,
    [caller, callee]: [OpId; 2],
    inputs: &[Type],
    in_memory: Option<Type>,
) -> Option<Option<ValueId>> {
    let (parameters, mut arguments) = (enter(rewriter, caller)?, Vec::new());
    for (&parameter, &ty) in parameters[usize::from(in_memory.is_some())..].iter().zip(inputs) {
        match is_any_memref(ty) {
            true => arguments.extend(Descriptor(rewriter.llvm_load(cx.convert(ty)?, parameter)).unpack(rewriter, ty)),
            false => arguments.push(parameter),
        }
    }
    let result = rewriter.llvm_call(callee, &arguments);
    if in_memory.is_some() {
        rewriter.llvm_store(result?, parameters[0]);
    }
    Some(result.filter(|_| in_memory.is_none()))
}

fn forward_to_c(
    rewriter: &mut Rewriter,
    cx: &Lowering,
    [caller, callee]: [OpId; 2],
    inputs: &[Type],
    in_memory: Option<Type>,
) -> Option<Option<ValueId>> {
    let mut parameters = enter(rewriter, caller)?.into_iter();
    let slot = in_memory.map(|result| {
        let one = rewriter.llvm_index(cx.index, 1);
        rewriter.llvm_alloca(result, one)
    });
    let mut arguments = Vec::from_iter(slot);
    for &ty in inputs {
        arguments.push(if is_any_memref(ty) {
            let fields: Vec<_> = parameters.by_ref().take(cx.descriptor_fields(ty)?.len()).collect();
            let descriptor = Descriptor::pack(rewriter, cx, ty, &fields)?;
            rewriter.llvm_spill(cx, descriptor)
        } else {
            parameters.next()?
        });
    }
    let result = rewriter.llvm_call(callee, &arguments);
    Some(in_memory.zip(slot).map(|(ty, slot)| rewriter.llvm_load(ty, slot)).or(result))
}
