//! What inlining an `llvm.func` takes beyond moving its body: `byval` copies and stack allocations.

use super::aliasing::{self, Parameter, all_ops};
use crate::dialects::common::function::argument_attrs;
use crate::dialects::dlti::layout::DataLayout;
use crate::dialects::llvm::types::{as_function, ptr};
use crate::ir::{Attr, BlockId, Location, Op, OpId, Param, Place, RegionId, Type, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::cases::ModRefInfo;
use crate::spec::ops::llvm::Func;
use crate::spec::prelude::*;
use crate::spec::{Trait, attrs, field, ops};
use crate::verify::SymbolTables;

pub fn allows(function: Op) -> bool {
    const BARRIERS: [&str; 4] = ["noduplicate", "presplitcoroutine", "returns_twice", "strictfp"];
    function.type_attr(field::function_type).and_then(as_function).is_some_and(|signature| !signature.variadic)
        && Func(function).personality().is_none()
        && !Func(function).arg_attrs().iter().any(|attrs| attrs.get("llvm.inalloca").is_some())
        && !Func(function).passthrough().iter().filter_map(|attr| attr.as_str()).any(|name| BARRIERS.contains(&name))
}

fn argument_attr(function: Op, index: usize, name: &str) -> Option<Attr> {
    argument_attrs(function, index).iter().find(|entry| entry.name == name).map(|entry| entry.value)
}

/// What the body is given in the place of its parameters.
pub struct Passed {
    pub values: Vec<ValueId>,
    parameters: Vec<Parameter>,
}

pub fn pass_arguments(rewriter: &mut Rewriter, call: OpId, callee: OpId, arguments: &[ValueId]) -> Passed {
    let mut passed = Passed { values: Vec::new(), parameters: Vec::new() };
    for (index, &argument) in arguments.iter().enumerate() {
        let attr = |name| argument_attr(rewriter.op(callee), index, name);
        let (alignment, is_noalias) = (attr("llvm.align").and_then(Attr::as_u64), attr("llvm.noalias").is_some());
        if let Some(pointee) = attr("llvm.byval").and_then(Attr::as_type) {
            passed.values.push(pass_by_value(rewriter, [call, callee], argument, pointee, alignment.unwrap_or(1)));
        } else {
            let stand_in = rewriter.ir.new_placeholder(rewriter.ty(argument));
            passed.values.push(stand_in);
            passed.parameters.push(Parameter { stand_in, argument, is_noalias });
        }
    }
    passed
}

fn constant(rewriter: &mut Rewriter, value: Attr, ty: Type) -> ValueId {
    rewriter.emit(rewriter.build(ops::llvm::MLIR_CONSTANT).attr(field::value, value).result(ty))
}

/// A copy of what the pointer points to, unless the callee only reads it and it is aligned well enough.
fn pass_by_value(
    rewriter: &mut Rewriter,
    [call, callee]: [OpId; 2],
    pointer: ValueId,
    pointee: Type,
    wanted: u64,
) -> ValueId {
    let layout = DataLayout::at(rewriter.op(callee));
    let natural = layout.abi_alignment(pointee);
    let access =
        Func(rewriter.op(callee)).memory_effects().and_then(|effects| effects.param_case::<ModRefInfo>(field::argMem));
    if matches!(access, Some(ModRefInfo::None | ModRefInfo::Read))
        && (wanted <= natural || align(rewriter, pointer, wanted, &layout) >= wanted)
    {
        return pointer;
    }
    let Some(entry) = allocation_block(rewriter.op(call)) else { return pointer };
    rewriter.loc = rewriter.value(pointer).loc();
    let copy = rewriter.at(Place::Start(entry), |rewriter| {
        let one = constant(rewriter, Attr::i64(1), Type::I64);
        let alloca = rewriter.build(ops::llvm::ALLOCA).operand(one).attr(field::elem_type, Attr::of_type(pointee));
        rewriter
            .emit(alloca.attr(field::alignment, Attr::int(Type::I64, wanted.max(natural))).result(rewriter.ty(pointer)))
    });
    let size = constant(rewriter, Attr::int(Type::I64, layout.size(pointee)), Type::I64);
    let memcpy = rewriter.build(ops::llvm::INTR_MEMCPY).operands(&[copy, pointer, size]);
    rewriter.create(memcpy.attr(field::isVolatile, Attr::bool(false)));
    copy
}

/// The alignment that a pointer is known to have. That of an alloca is raised, unless the stack would need realigning.
fn align(rewriter: &mut Rewriter, pointer: ValueId, wanted: u64, layout: &DataLayout) -> u64 {
    let alignment_of = |op: Op| op.attr(field::alignment).and_then(Attr::as_u64).unwrap_or(1);
    let value = rewriter.value(pointer);
    let Some(source) = value.defining_op() else {
        let function = value.argument_of().filter(|block| block.is_entry()).and_then(|block| block.parent_op());
        let attr = function.and_then(|function| argument_attr(function, value.position(), "llvm.align"));
        return attr.and_then(Attr::as_u64).unwrap_or(1);
    };
    match source.kind() {
        ops::llvm::ALLOCA => {
            let stack = layout.property("dlti.stack_alignment").and_then(Attr::as_u64).unwrap_or(0) / 8;
            let (alloca, current) = (source.id, alignment_of(source));
            if wanted <= current || (stack != 0 && wanted > stack && current <= stack) {
                return current;
            }
            rewriter.ir.set_attr(alloca, field::alignment, Attr::int(Type::I64, wanted));
            wanted
        }
        ops::llvm::MLIR_ADDRESSOF => {
            let symbol = source.attr(field::global_name).and_then(|name| SymbolTables::default().lookup(source, name));
            symbol.filter(|symbol| symbol.is(ops::llvm::MLIR_GLOBAL)).map_or(1, alignment_of)
        }
        _ => 1,
    }
}

/// The entry block of the nearest region around an op at whose end stack memory is freed.
fn allocation_block(op: Op) -> Option<BlockId> {
    let is_scope = |parent: Op| parent.def().might_have(Trait::Isolated) || parent.has(Trait::AllocationScope);
    let outermost = op.self_and_ancestors().find(|op| op.parent().is_some_and(is_scope))?;
    Some(outermost.parent_region()?.entry()?.id)
}

/// Fits a body, which is not yet in place, to its call.
pub fn adjust_body(rewriter: &mut Rewriter, call: OpId, body: RegionId, passed: Passed) {
    let place = rewriter.place();
    rewriter.at(place, |rewriter| {
        hoist_allocas(rewriter, call, body);
        aliasing::adjust(rewriter, call, body, &passed.parameters);
        locate_loops(rewriter, call, body);
    });
}

fn has_lifetime_marker(pointer: Op) -> bool {
    let mut pending: Vec<Op> = pointer.users().collect();
    while let Some(user) = pending.pop() {
        match user.kind() {
            ops::llvm::INTR_LIFETIME_START | ops::llvm::INTR_LIFETIME_END => return true,
            ops::llvm::BITCAST => pending.extend(user.users()),
            _ => {}
        }
    }
    false
}

/// Allocas of a constant size move to the caller's entry block, and live only while the body runs. Any other makes
/// the body restore the stack.
fn hoist_allocas(rewriter: &mut Rewriter, call: OpId, body: RegionId) {
    let (region, call_loc) = (rewriter.ir.region(body), rewriter.op(call).loc());
    let (Some(entry), Some(destination)) = (region.entry(), allocation_block(rewriter.op(call))) else { return };
    let size_of = |alloca: Op| alloca.operand(0).constant().filter(|size| size.as_big_int().is_some());
    let is_alloca = |op: &Op| op.is(ops::llvm::ALLOCA);
    let fixed: Vec<_> = entry.ops().filter(is_alloca).filter_map(|op| Some((op.id, size_of(op)?))).collect();
    let has_dynamic = region.ops().filter(is_alloca).any(|alloca| size_of(alloca).is_none());
    let returns = region.blocks().filter_map(|block| block.last_op()).filter(|last| last.has(Trait::ReturnLike));
    let (entry, returns) = (entry.id, returns.map(|last| last.id).collect::<Vec<_>>());

    rewriter.set_place(Place::Start(entry));
    rewriter.loc = call_loc;
    let saved_stack = has_dynamic.then(|| rewriter.apply_as(ops::llvm::INTR_STACKSAVE, &[], ptr(0)));
    rewriter.set_place(Place::Start(destination));
    let mut marked = Vec::new();
    for (alloca, size) in fixed {
        let op = rewriter.op(alloca);
        let (pointer, ty, needs_markers) =
            (op.result(0).id, op.operand(0).ty(), size.as_u64() != Some(0) && !has_lifetime_marker(op));
        rewriter.loc = op.loc();
        if needs_markers {
            let start = rewriter.build(ops::llvm::INTR_LIFETIME_START).operand(pointer);
            rewriter.at(Place::Before(alloca), |rewriter| rewriter.create(start));
            marked.push((pointer, rewriter.loc));
        }
        let size = constant(rewriter, size, ty);
        rewriter.move_op(alloca, rewriter.place());
        rewriter.ir.set_operand(alloca, 0, size);
    }
    for last in returns {
        rewriter.set_place(Place::Before(last));
        let restore = saved_stack.map(|top| (ops::llvm::INTR_STACKRESTORE, (top, call_loc)));
        for (kind, (pointer, loc)) in
            restore.into_iter().chain(marked.iter().map(|&end| (ops::llvm::INTR_LIFETIME_END, end)))
        {
            rewriter.loc = loc;
            rewriter.create(rewriter.build(kind).operand(pointer));
        }
    }
}

/// The locations in loop annotations gain the call, under the caller's debug scope.
fn locate_loops(rewriter: &mut Rewriter, call: OpId, body: RegionId) {
    let ir = &mut *rewriter.ir;
    let function = ir.op(call).ancestors().find(|op| op.has(Trait::Function));
    let scope = function.and_then(|function| match function.loc().to_attr(&ir.source).as_location()? {
        Location::Fused { metadata, .. } => metadata.filter(|scope| scope.is(attrs::llvm::DI_SUBPROGRAM)),
        _ => None,
    });
    let (Some(_), caller) = (scope, ir.op(call).loc().to_attr(&ir.source)) else { return };
    let called = |param: &Param| match param.attr().filter(|attr| attr.as_location().is_some()) {
        Some(callee) => {
            Param::Attr(Attr::fused_location(&[Attr::location(Location::CallSite { callee, caller })], scope))
        }
        None => *param,
    };
    let annotated = all_ops(ir.region(body)).filter_map(|op| {
        let params = op.attr(field::loop_annotation)?.params_of(attrs::llvm::LOOP_ANNOTATION)?;
        Some((op.id, Attr::dialect(attrs::llvm::LOOP_ANNOTATION, &params.iter().map(called).collect::<Vec<_>>())))
    });
    annotated
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|(op, annotation)| ir.set_attr(op, field::loop_annotation, annotation));
}
