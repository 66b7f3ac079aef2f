//! `gpu.func` and `gpu.return`.

use crate::conversion::gpu::BuildGlobals;
use crate::conversion::llvm::{BuildLlvm, Descriptor, Index, LlvmPattern, Lowering, Match, Signature};
use crate::dialects::common::function::{argument_attrs, attrs_of_each};
use crate::dialects::gpu::function::BUFFER_ATTRS;
use crate::dialects::gpu::{attribution, is_kernel};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Block, Diagnostic, Name, NamedAttr, Op, OpId, OpState, Place, Severity, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::{gpu, llvm};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] =
    &[LlvmPattern::on(&[gpu::FUNC], function), LlvmPattern::on(&[gpu::RETURN], returning)];

/// The attributes of an argument that go to each parameter made from it, and those that go to each pointer.
const FOR_ALL: [&str; 3] = ["llvm.returned", "llvm.noundef", "llvm.inreg"];
const FOR_POINTERS: &str = "llvm.noalias llvm.nocapture llvm.nofree llvm.align llvm.readnone llvm.readonly \
    llvm.writeonly llvm.nonnull llvm.dereferenceable llvm.dereferenceable_or_null llvm.workgroup_attribution";

/// A descriptor has two pointers to the same memory, so neither can be `noalias`.
pub fn lost_noalias_warnings(module: Op, cx: &Lowering) -> Vec<Diagnostic> {
    let functions = module.children().filter(|op| op.is(gpu::FUNC) && !cx.options.bare_pointers);
    let warnings = functions.flat_map(|function| {
        let memrefs = function.region(0).arguments().filter(|it| it.ty().is_memref() || it.ty().is_unranked_memref());
        let lost = memrefs
            .filter(move |it| argument_attrs(function, it.position()).iter().any(|it| it.name == "llvm.noalias"));
        lost.map(move |_| {
            Diagnostic::new(Severity::Warning, function.loc(), "Cannot copy noalias with non-bare pointers.")
        })
    });
    warnings.collect()
}

/// A workgroup or private buffer of a function.
#[derive(Clone, Copy)]
struct Buffer {
    argument: ValueId,
    memref: Type,
    element: Type,
    count: i64,
    alignment: i64,
}

fn buffers(rewriter: &mut Rewriter, matched: &Match) -> Option<[Vec<Buffer>; 2]> {
    let function = rewriter.op(matched.op);
    let lists = [attribution::workgroup(function), attribution::private(function)];
    let dynamic = lists.into_iter().flatten().map(|buffer| buffer.ty()).find(|ty| !ty.has_static_shape());
    if let Some(dynamic) = dynamic {
        let error = function.error(format!("needs a static shape for the buffer of type '{dynamic}'"));
        return rewriter.fail(error);
    }
    let [workgroup, private] = [0, 1].map(|list| {
        let buffers = lists[list].enumerate().map(|(index, argument)| {
            let alignment =
                function.array(BUFFER_ATTRS[list]).get(index).and_then(|attrs| attrs.get("llvm.align")?.as_i64());
            let (memref, alignment) = (argument.ty(), alignment.unwrap_or(0));
            let (element, count) = (matched.cx.element_type(memref)?, memref.element_count()?);
            Some(Buffer { argument: argument.id, memref, element, count, alignment })
        });
        buffers.collect::<Option<_>>()
    });
    Some([workgroup?, private?])
}

fn function(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, [workgroup, private]) = (matched.cx, buffers(rewriter, matched)?);
    let old = rewriter.op(matched.op);
    let signature = cx.signature(gpu::Func(old).function_type(), false, cx.options.bare_pointers)?;
    let (name, body, entry) = (old.symbol_name()?, old.region(0).id, old.body()?.id);
    let state = declaration(old, cx, &signature);

    let globals = workgroup.iter().enumerate().map(|(index, buffer)| {
        let name = Name::new([b"__wg_", name.bytes(), format!("_{index}").as_bytes()].concat());
        let (ty, space) = (types::array(buffer.element, buffer.count as u64), cx.options.device.workgroup_space);
        rewriter.create(rewriter.internal_global(name, ty, space, buffer.alignment))
    });
    let globals: Vec<OpId> = globals.collect();
    let new = rewriter.create(state);

    rewriter.set_place(Place::Start(entry));
    let mut descriptors = Vec::new();
    for (buffer, global) in workgroup.iter().zip(globals) {
        let address = rewriter.address_of_global(global)?;
        let memory =
            rewriter.llvm_gep(address, types::array(buffer.element, buffer.count as u64), &[Index::Constant(0); 2]);
        descriptors.push(Descriptor::of_static(rewriter, cx, buffer.memref, memory, memory)?);
    }
    for buffer in &private {
        let count = rewriter.llvm_int(Type::I64, buffer.count);
        let alloca = rewriter.build(llvm::ALLOCA).operand(count).attr(field::elem_type, Attr::of_type(buffer.element));
        let alloca = alloca.attr(field::alignment, (buffer.alignment != 0).then(|| Attr::i64(buffer.alignment)));
        let memory = rewriter.emit(alloca.result(types::ptr(cx.options.device.private_space)));
        descriptors.push(Descriptor::of_static(rewriter, cx, buffer.memref, memory, memory)?);
    }

    let region = rewriter.op(new).region(0).id;
    rewriter.inline_region(body, region, None);
    for block in rewriter.ir.region(region).blocks().skip(1).map(|block: Block| block.id).collect::<Vec<_>>() {
        cx.convert_block(rewriter, block)?;
    }
    let mut arguments = signature.arguments;
    arguments.resize(arguments.len() + descriptors.len(), Vec::new());
    rewriter.convert_signature(entry, &arguments, &[]);
    for (buffer, descriptor) in workgroup.iter().chain(&private).zip(descriptors) {
        rewriter.replace_uses(buffer.argument, descriptor.0);
    }
    rewriter.erase(matched.op)
}

fn declaration(old: Op, cx: &Lowering, signature: &Signature) -> OpState {
    let device = cx.options.device;
    let mut state = OpState::new(llvm::FUNC, old.loc());
    for NamedAttr { name, value } in old.all_attrs() {
        match name.into() {
            field::known_block_size => state.set_attr(field::gpu::known_block_size, value),
            field::known_grid_size => state.set_attr(field::gpu::known_grid_size, value),
            field::known_cluster_size => state.set_attr(field::gpu::known_cluster_size, value),
            field::arg_attrs | attribution::COUNT => {}
            field::res_attrs if value.as_array().is_some_and(|results| results.len() > 1) => state.set_attr(
                field::res_attrs,
                Attr::array(&[Attr::dictionary(&[NamedAttr::new("llvm.struct_attrs", value)])]),
            ),
            name if BUFFER_ATTRS.contains(&name) => {}
            name => state.set_attr(name, value),
        }
    }
    if is_kernel(old) {
        state = state.flag(device.kernel_attr, true).attr(device.block_size_attr, old.attr(field::known_block_size));
        state = device
            .cluster_size_attr
            .into_iter()
            .fold(state, |state, name| state.attr(name, old.attr(field::known_cluster_size)));
    }
    let parameters = signature.arguments.iter().enumerate().flat_map(|(index, parts)| {
        parts.iter().map(move |&part| {
            let is_kept = |attr: &&NamedAttr| match attr.name.as_str() {
                "llvm.noalias" if parts.len() > 1 => false,
                name => {
                    FOR_ALL.contains(&name) || types::is_ptr(part) && FOR_POINTERS.split(' ').any(|kept| kept == name)
                }
            };
            argument_attrs(old, index).iter().filter(is_kept).copied().collect()
        })
    });
    let parameters: Vec<Vec<NamedAttr>> = parameters.collect();
    state
        .attr(field::function_type, Attr::of_type(signature.ty))
        .attr(field::arg_attrs, attrs_of_each(parameters.iter().map(Vec::as_slice)))
}

fn returning(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (old, is_bare) = (rewriter.op(matched.op), matched.cx.options.bare_pointers);
    let (originals, attrs) = (old.operands().type_list(), old.discardable_attrs());
    let packed = matched.cx.packed_results(&originals, is_bare)?;
    let values = originals.iter().zip(&matched.operands).map(|(ty, &value)| match is_bare && ty.is_memref() {
        true => Descriptor(value).allocated(rewriter),
        false => value,
    });
    let values: Vec<ValueId> = values.collect();
    let value = if values.len() > 1 { Some(rewriter.llvm_aggregate(packed, &values)) } else { values.first().copied() };
    rewriter.replace_with(matched.op, rewriter.build(llvm::RETURN).optional(value).attrs(attrs.iter().copied()))
}
