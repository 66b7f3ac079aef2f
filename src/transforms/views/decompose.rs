//! `gpu-decompose-memrefs`: inside a `gpu.launch`, spells out addresses, so that the kernel needs only the buffer of a
//! memref and the strides that it uses.

use crate::dialects::common::mixed::Mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::{Slice, view_types};
use crate::ir::{Attr, AttrKind, Ir, OpId, Place, Result, ValueId};
use crate::rewrite::{Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::ops::{gpu, memref};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::transforms::expand_strided_metadata::{Metadata, extract, offset_in, slice_of};

static PATTERNS: &[Pattern] =
    &[Pattern::on(&[memref::LOAD, memref::STORE], flatten_access), Pattern::on(&[memref::SUBVIEW], flatten_subview)];

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    Greedy::default().run(ir, root, &mut Patterns::of(&[PATTERNS])).map(drop)
}

/// Takes a memref apart where it is defined, which may be outside the launch around its user.
fn take_apart(rewriter: &mut Rewriter, user: OpId, memref: ValueId) -> Option<Metadata> {
    let (value, ty) = (rewriter.value(memref), rewriter.ty(memref));
    let is_strided = matches!(ty.layout().map(Attr::kind), None | Some(AttrKind::Strided { .. }));
    rewriter.op(user).enclosing(gpu::LAUNCH).filter(|_| ty.rank() > 0 && is_strided)?;
    let place = match value.defining_op() {
        Some(op) if op.has(Trait::Terminator) => return None,
        Some(op) => Place::After(op.id),
        None => Place::Start(value.argument_of()?.id),
    };
    Some(rewriter.at(place, |rewriter| extract(rewriter, memref)))
}

fn flatten_access(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (kind, memref, results) = (op.kind(), op.operand_named(field::memref).id, op.results().type_list());
    let stored = op.operands().slice(..op.group_range(field::memref).start).id_list();
    let indices: Vec<_> = op.group(field::indices).map(|index| Mixed::from(index.id).folded(op.ir)).collect();
    let (buffer, layout) = take_apart(rewriter, id, memref)?;
    let offset = offset_in(rewriter, &layout, &indices);
    let ty = rewriter.ty(buffer).with_shape_and_layout(&[], Some(Attr::strided(offset.stored(), &[])));
    let element = Slice { offsets: vec![offset], sizes: Vec::new(), strides: Vec::new() };
    let element = rewriter.emit(element.add_to(rewriter.build(memref::REINTERPRET_CAST).operand(buffer)).result(ty));
    rewriter.replace_with(id, rewriter.build(kind).operands(&stored).operand(element).results(results))
}

fn flatten_subview(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (slice, dropped, ty) = (Slice::of(op), view_types::subview_dropped_dims(op)?, op.result(0).ty());
    let (buffer, layout) = take_apart(rewriter, id, op.operand(0).id)?;
    let slice = slice_of(rewriter, &layout, &slice, &dropped).refined_by(ty);
    rewriter.replace_with(id, slice.add_to(rewriter.build(memref::REINTERPRET_CAST).operand(buffer)).result(ty))
}
