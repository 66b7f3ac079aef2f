//! `sroa`: gives each used member of a small aggregate on the stack a slot of its own.

use std::collections::{BTreeMap, VecDeque};

use super::access::{Access, access, add_removable, gep_offset, has_padding, members};
use super::{bits, promote};
use crate::dialects::dlti::layout::DataLayout;
use crate::ir::{Attr, Ir, MlirFault, Op, OpId, OpState, Place, Type, Value, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::field;
use crate::spec::ops::{llvm, memref};
use crate::spec::prelude::*;

const MOST_ELEMENTS: i64 = 16;

/// The number of the element that a load or a store names, if it is a constant within the memref.
fn element_number(op: Op) -> Option<i64> {
    let (shape, mut indices) = (op.type_of(field::memref).dims(), op.group(field::indices));
    shape.iter().try_fold(0, |number, &size| {
        Some(number * size + indices.next()?.constant_int().filter(|index| (0..size).contains(index))?)
    })
}

fn split_memref(r: &mut Rewriter, slot: OpId) -> Option<Vec<OpId>> {
    let (whole, ty) = (r.op(slot).result(0), r.op(slot).result(0).ty());
    ty.element_count().filter(|&count| count != 1 && count <= MOST_ELEMENTS && !whole.is_unused())?;
    let uses =
        whole.uses().map(|used| Some((access(used).map(|_| used.user.id)?, used.index, element_number(used.user)?)));
    let (uses, mut parts) = (uses.collect::<Option<Vec<_>>>()?, BTreeMap::new());
    let part_type = Type::memref(&[], ty.element_or_self(), None, ty.memory_space());
    for (op, position, number) in uses {
        let part = *parts.entry(number).or_insert_with(|| r.emit(r.build(memref::ALLOCA).result(part_type)));
        r.ir.set_operand(op, position, part);
        r.ir.set_group(op, field::indices, &[]);
    }
    r.erase(slot).map(|()| Vec::new())
}

/// Whether all that uses a pointer stays within so many bytes, or can go.
fn stays_within(pointer: Value, bytes: u64, layout: &DataLayout, removable: &mut Vec<OpId>) -> Option<()> {
    let mut pending = vec![(pointer, bytes)];
    while let Some((pointer, bytes)) = pending.pop() {
        for used in pointer.uses() {
            match access(used) {
                Some(Access::Load(ty) | Access::Store(ty)) if layout.size(ty) <= bytes => {}
                Some(Access::Fill(length) | Access::CopyFrom(length) | Access::CopyTo(length)) if length <= bytes => {}
                _ if used.user.is(llvm::GETELEMENTPTR)
                    && let Some(offset) = gep_offset(used.user, layout).filter(|&offset| offset < bytes) =>
                {
                    pending.push((used.user.result(0), bytes - offset));
                }
                _ => add_removable(used.user, removable)?,
            }
        }
    }
    Some(())
}

enum Rewiring {
    /// The operand names the first member.
    First(usize),
    /// A `getelementptr` of a member and an offset in it.
    Inner(usize, u64),
    Fill(u64),
    /// The operand is the slot.
    Copy(usize),
}

fn split_aggregate(r: &mut Rewriter, slot: OpId) -> Option<Vec<OpId>> {
    let (view, layout) = (r.op(slot), &DataLayout::at(r.op(slot)));
    let ty =
        view.type_attr(field::elem_type).filter(|_| view.operand(0).constant_int() == Some(1) && !view.is_unused())?;
    let (members, size) = (members(ty, layout)?, layout.size(ty));
    let (mut wanted, mut rewirings, mut removable) = (Vec::new(), Vec::new(), Vec::new());
    let member_at = |offset: u64| {
        let number =
            members.iter().position(|&(ty, start)| (start..start.saturating_add(layout.size(ty))).contains(&offset))?;
        Some((number, offset - members[number].1))
    };
    for used in view.result(0).uses() {
        let rewiring = match access(used) {
            Some(Access::Load(own) | Access::Store(own)) if layout.size(own) <= layout.size(members.first()?.0) => {
                wanted.push(0);
                Rewiring::First(used.index)
            }
            Some(Access::Fill(length)) if length <= size => Rewiring::Fill(length),
            Some(Access::CopyFrom(length) | Access::CopyTo(length)) if length == size => {
                wanted.extend((0..members.len()).filter(|_| used.index == 1));
                Rewiring::Copy(used.index)
            }
            _ if used.user.is(llvm::GETELEMENTPTR)
                && let Some((number, offset)) = gep_offset(used.user, layout).and_then(member_at) =>
            {
                wanted.push(number);
                stays_within(used.user.result(0), layout.size(members[number].0) - offset, layout, &mut removable)?;
                Rewiring::Inner(number, offset)
            }
            _ => {
                add_removable(used.user, &mut removable)?;
                continue;
            }
        };
        rewirings.push((used.user.id, rewiring));
    }
    // Copying in and out moves the padding too.
    let copies = |position| rewirings.iter().any(|(_, it)| matches!(it, Rewiring::Copy(own) if *own == position));
    (!(copies(0) && copies(1) && has_padding(ty, layout))).then_some(())?;

    let (count, pointer_type, mut made) = (view.operand(0).id, view.result(0).ty(), Vec::new());
    let alignment = view.int(field::alignment).filter(|_| !r.ir.settings.keeps(MlirFault::CopyAlignment));
    let mut allocate = |number: usize| {
        let (member, start) = members[number];
        // What accesses it may rely on the alignment that it had in the whole.
        let kept = alignment
            .map(|whole| 1 << (whole as u64 | start).trailing_zeros())
            .filter(|&it| it > layout.abi_alignment(member));
        let state =
            r.build(llvm::ALLOCA).operand(count).result(pointer_type).attr(field::elem_type, Attr::of_type(member));
        made.push(r.create(state.attr(field::alignment, kept.map(|it| Attr::i64(it as i64)))));
        r.op(made[made.len() - 1]).result(0).id
    };
    let mut parts = BTreeMap::new();
    wanted.into_iter().for_each(|number| _ = parts.entry(number).or_insert_with(|| allocate(number)));
    promote::remove(r, &removable);
    for (op, rewiring) in rewirings {
        r.go_to(op);
        match rewiring {
            Rewiring::First(position) => {
                r.ir.set_operand(op, position, parts[&0]);
                continue;
            }
            Rewiring::Inner(number, offset) => {
                let state = gep(r, parts[&number], Type::I8, &[offset as i64]);
                let inner = r.emit_folded(state.attr(field::noWrapFlags, r.op(op).attr(field::noWrapFlags)));
                r.replace_uses(r.op(op).result(0).id, inner);
            }
            Rewiring::Fill(length) => {
                for (&number, &part) in parts.iter().filter(|(number, _)| members[**number].1 < length) {
                    resized(r, op, 0, part, None, layout.size(members[number].0).min(length - members[number].1));
                }
            }
            Rewiring::Copy(position) => {
                for (&number, &part) in &parts {
                    let state = gep(r, r.op(op).operand(1 - position).id, ty, &[0, number as i64]);
                    let other = r.emit(state);
                    resized(r, op, position, part, Some(other), layout.size(members[number].0));
                }
            }
        }
        r.erase(op);
    }
    r.erase(slot).map(|()| made)
}

fn gep(r: &Rewriter, base: ValueId, element: Type, indices: &[i64]) -> OpState {
    let state = r.build(llvm::GETELEMENTPTR).operand(base).group(&[]).result(r.ty(base));
    state.attr(field::elem_type, Attr::of_type(element)).attr(field::rawConstantIndices, Attr::i32_array(indices))
}

/// Repeats a fill or a copy for one member.
fn resized(r: &mut Rewriter, op: OpId, position: usize, part: ValueId, other: Option<ValueId>, bytes: u64) {
    let mut operands = r.op(op).operands().id_list();
    operands[position] = part;
    other.inspect(|&other| operands[1 - position] = other);
    let length = r.op(op).attr(field::len).and_then(Attr::ty).map(|ty| Attr::int(ty, bytes));
    if let Some(operand) = operands.get_mut(2) {
        *operand = bits::constant(r, r.ty(*operand), bytes);
    }
    r.create(
        r.build(r.op(op).kind())
            .operands(&operands)
            .attr(field::len, length)
            .attr(field::isVolatile, Attr::bool(false)),
    );
}

pub fn run(ir: &mut Ir, root: OpId) {
    let slots = ir.op(root).postorder().filter(|op| matches!(op.kind(), llvm::ALLOCA | memref::ALLOCA));
    let mut pending: VecDeque<_> = slots.map(|op| op.id).collect();
    let mut r = Rewriter::new(ir, root);
    while let Some(slot) = pending.pop_front() {
        r.go_to(slot);
        r.set_place(Place::After(slot));
        let split = if r.op(slot).is(llvm::ALLOCA) { split_aggregate } else { split_memref };
        pending.extend(split(&mut r, slot).unwrap_or_default());
    }
}
