//! `gpu.launch_func` stays, with its stream in place of tokens and its arguments as the kernel takes them.

use super::{call_for_pointer, streams};
use crate::conversion::llvm::{BuildCalls, BuildLlvm, Descriptor, Index, LlvmPattern, Lowering, Match};
use crate::dialects::gpu::{kernel_type, targets_of};
use crate::dialects::llvm::types;
use crate::ir::{Attr, MlirFault, Op, OpId, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::Linkage;
use crate::spec::ops::{builtin, gpu, llvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field};

pub static PATTERNS: &[LlvmPattern] = &[LlvmPattern::on(&[gpu::LAUNCH_FUNC], launch)];

/// The runtime's function that says where the device sees registered host memory.
const DEVICE_ADDRESS: &str = "gpuirDeviceAddress";

fn launch(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let view = rewriter.op(matched.op);
    let (kernel, is_async, named) =
        (view.attr(field::kernel), !view.results().is_empty(), matched.optional(field::asyncObject));
    let stream = match (matched.group(field::asyncDependencies), is_async) {
        _ if named.is_some() => Some(streams::join(rewriter, matched, named)?),
        ([], false) => None,
        ([], true) => Some(call_for_pointer(rewriter, streams::CREATE, &[])?),
        (&[stream], true) => Some(stream),
        _ => return None,
    };
    let arguments = arguments(rewriter, matched)?;
    let sizes = matched.def.operands[1..].iter().take_while(|group| group.name != field::kernelOperands.text());
    let state = sizes.fold(rewriter.build(gpu::LAUNCH_FUNC).group(&[]), |state, group| {
        state.group(matched.group(FieldName::new(group.name)))
    });
    rewriter.create(state.group(&arguments).optional(stream).attr(field::kernel, kernel));
    let token = match named.filter(|_| is_async) {
        // A token's stream is destroyed in the end, and the named one must not be.
        Some(named) => {
            let done = streams::record(rewriter, named)?;
            Some(streams::follow(rewriter, None, &[done])?)
        }
        None => stream.filter(|_| is_async),
    };
    rewriter.replace(matched.op, token.as_slice())
}

/// The module or binary that holds the kernel.
fn holder<'a>(cx: &Lowering, launch: Op<'a>) -> Option<Op<'a>> {
    let &name = gpu::LaunchFunc(launch).kernel().as_symbol_ref()?.first()?;
    cx.symbols.borrow_mut().lookup_name(launch.enclosing(builtin::MODULE)?, name)
}

fn arguments(rewriter: &mut Rewriter, matched: &Match) -> Option<Vec<ValueId>> {
    let (cx, op) = (matched.cx, rewriter.op(matched.op));
    let launch_func = gpu::LaunchFunc(op);
    let (originals, mut values) =
        (launch_func.kernel_operands().id_list(), matched.group(field::kernelOperands).to_vec());
    let (types, bare) =
        (launch_func.kernel_operands().type_list(), cx.options.bare_pointers || cx.options.bare_kernel_pointers);
    let holder = holder(cx, op).filter(|_| !op.ir.settings.keeps(MlirFault::HostCalls));
    let name = *launch_func.kernel().as_symbol_ref()?.last()?;
    let ty = holder.and_then(|holder| kernel_type(holder, name, &mut cx.symbols.borrow_mut()));
    let parameters = ty.and_then(types::as_function).map_or(&[][..], |function| function.params);
    let is_nvidia =
        |holder| targets_of(holder).next().is_some() && targets_of(holder).all(|target| target.is(attrs::nvvm::TARGET));
    if cx.program.registers_memory && holder.is_some_and(|holder| !is_nvidia(holder)) {
        for (value, &ty) in values.iter_mut().zip(&types) {
            *value = on_device(rewriter, matched, *value, ty).unwrap_or(*value);
        }
    }
    if cx.options.kernel_argument_sizes {
        return bare.then(|| sized_arguments(rewriter, cx, &values, &types))?;
    }
    let mut arguments = Vec::new();
    for (index, &value) in values.iter().enumerate() {
        let narrow = parameters.get(arguments.len()).filter(|ty| ty.is_integer() && ty.width() < cx.index.width());
        match narrow.filter(|_| types[index] == Type::INDEX) {
            Some(&narrow) => arguments.push(rewriter.apply_as(llvm::TRUNC, &[value], narrow)),
            None => arguments.extend(cx.call_arguments(rewriter, &[originals[index]], &[value], bare)),
        }
    }
    Some(arguments)
}

/// The pointer and the size in bytes of each argument, which must all be static memrefs of whole bytes.
fn sized_arguments(rewriter: &mut Rewriter, cx: &Lowering, values: &[ValueId], types: &[Type]) -> Option<Vec<ValueId>> {
    let pointers: Vec<_> = values.iter().map(|&value| Descriptor(value).aligned(rewriter)).collect();
    let mut arguments = Vec::new();
    for (pointer, &ty) in pointers.into_iter().zip(types) {
        let bits = ty.element().and_then(Type::width).filter(|bits| ty.is_memref() && bits % 8 == 0)?;
        let bytes = ty.element_count()?.checked_mul(i64::from(bits / 8))?;
        arguments.extend([pointer, rewriter.llvm_index(cx.index, bytes)]);
    }
    Some(arguments)
}

/// A pointer or memref as the device sees it, which on AMD may differ for registered memory. `None` for other values.
fn on_device(rewriter: &mut Rewriter, matched: &Match, value: ValueId, ty: Type) -> Option<ValueId> {
    let pointer = if ty.is_memref() { matched.cx.pointer_type(ty)? } else { ty };
    (pointer == types::ptr(0)).then(|| define_device_address(rewriter, matched.op))??;
    if !ty.is_memref() {
        return call_for_pointer(rewriter, DEVICE_ADDRESS, &[value]);
    }
    // Of a view, only its own elements may be registered, and not where its buffer starts.
    let (mut descriptor, element) = (Descriptor(value), matched.cx.element_type(ty)?);
    let (aligned, offset) = (descriptor.aligned(rewriter), descriptor.offset(rewriter));
    let first = rewriter.llvm_gep(aligned, element, &[Index::Value(offset)]);
    let mapped = call_for_pointer(rewriter, DEVICE_ADDRESS, &[first])?;
    let zero = rewriter.llvm_index(matched.cx.index, 0);
    let back = rewriter.apply(llvm::SUB, &[zero, offset]);
    let aligned = rewriter.llvm_gep(mapped, element, &[Index::Value(back)]);
    descriptor.set_aligned(rewriter, aligned);
    Some(descriptor.0)
}

/// A weak definition that changes nothing lets the program link with MLIR's runtime too.
fn define_device_address(rewriter: &mut Rewriter, user: OpId) -> Option<()> {
    let module = rewriter.op(user).enclosing(builtin::MODULE)?;
    let (module, end) = (module.id, Place::End(module.body()?.id));
    let function =
        rewriter.llvm_function(module, end, DEVICE_ADDRESS, types::function(types::ptr(0), &[types::ptr(0)], false))?;
    if rewriter.op(function).body().is_none() {
        rewriter.ir.set_attr(function, field::linkage, Attr::of_case(attrs::llvm::LINKAGE, Linkage::Weak));
        let block = rewriter.ir.append_block(rewriter.op(function).region(0).id);
        let address = rewriter.ir.add_argument(block, types::ptr(0), rewriter.loc);
        rewriter.at(Place::End(block), |rewriter| rewriter.create(rewriter.build(llvm::RETURN).operand(address)));
    }
    Some(())
}
