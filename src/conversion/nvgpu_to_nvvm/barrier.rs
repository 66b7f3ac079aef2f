//! Groups of mbarriers, which become global arrays of `i64`.

use super::to_i32;
use crate::conversion::llvm::{Descriptor, LlvmPattern, Match};
use crate::dialects::nvgpu::is_shared;
use crate::dialects::nvvm::space;
use crate::ir::{Attr, OpKind, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{builtin, gpu, llvm, memref, nvgpu, nvvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[nvgpu::MBARRIER_CREATE], create),
    LlvmPattern::on(&[nvgpu::MBARRIER_GET], |r, m| lower(r, m, llvm::PTRTOINT, &[])),
    LlvmPattern::on(&[nvgpu::MBARRIER_INIT], |r, m| {
        lower(r, m, nvvm::MBARRIER_INIT, &[field::count, field::predicate])
    }),
    LlvmPattern::on(&[nvgpu::MBARRIER_ARRIVE], |r, m| lower(r, m, nvvm::MBARRIER_ARRIVE, &[])),
    LlvmPattern::on(&[nvgpu::MBARRIER_ARRIVE_NOCOMPLETE], |r, m| {
        lower(r, m, nvvm::MBARRIER_ARRIVE_NOCOMPLETE, &[field::count])
    }),
    LlvmPattern::on(&[nvgpu::MBARRIER_ARRIVE_EXPECT_TX], |r, m| {
        lower(r, m, nvvm::MBARRIER_ARRIVE_EXPECT_TX, &[field::txcount, field::predicate])
    }),
    LlvmPattern::on(&[nvgpu::MBARRIER_TEST_WAIT], |r, m| lower(r, m, nvvm::MBARRIER_TEST_WAIT, &[field::token])),
    LlvmPattern::on(&[nvgpu::MBARRIER_TRY_WAIT_PARITY], wait_for_parity),
];

/// The memref that holds a group.
pub fn storage(group: Type) -> Type {
    let space = is_shared(group.param(field::memorySpace).attr()).then(|| Attr::i64(space::SHARED.into()));
    Type::memref(&[group.param(field::num_barriers).int().unwrap_or(1)], Type::I64, None, space)
}

/// The address of the barrier that an op selects.
pub fn address(rewriter: &mut Rewriter, matched: &Match) -> Option<ValueId> {
    let ty = storage(rewriter.op(matched.op).type_of(field::barriers));
    Descriptor(matched.operand(field::barriers)).element(rewriter, matched.cx, ty, matched.group(field::mbarId), false)
}

fn create(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (ty, loc) = (storage(op.result(0).ty()), op.parent()?.loc());
    let module = op.enclosing(gpu::MODULE).or_else(|| op.enclosing(builtin::MODULE))?;
    let (module, start) = (module.id, Place::Start(module.body()?.id));
    let name = rewriter.unused_name(module, "__mbarrier");
    let mut global =
        rewriter.build(memref::GLOBAL).attr(field::sym_name, Attr::string(name)).attr(field::r#type, Attr::of_type(ty));
    global = global.attr(field::sym_visibility, Attr::string("private")).attr(field::alignment, Attr::i64(8));
    global.loc = loc;
    rewriter.at(start, |rewriter| rewriter.create(global));
    rewriter.replace_with(
        matched.op,
        rewriter.build(memref::GET_GLOBAL).attr(field::name, Attr::symbol_ref(name)).result(ty),
    )
}

/// Makes an op that takes the barrier's address and then these operands.
fn lower(rewriter: &mut Rewriter, matched: &Match, kind: OpKind, operands: &[FieldName]) -> Matched {
    let barrier = address(rewriter, matched)?;
    let mut state = rewriter.build(kind).operand(barrier);
    for &name in operands {
        let is_count = rewriter.op(matched.op).optional(name).is_some_and(|value| value.ty().is_index());
        state =
            state.optional(matched.optional(name).map(|value| if is_count { to_i32(rewriter, value) } else { value }));
    }
    let results = matched.cx.convert_all(rewriter.op(matched.op).results().types())?;
    rewriter.replace_with(matched.op, state.results(results))
}

fn wait_for_parity(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let barrier = address(rewriter, matched)?;
    let ticks = to_i32(rewriter, matched.operand(field::ticks));
    let phase = rewriter.apply_as(llvm::ZEXT, matched.group(field::phaseParity), Type::I32);
    rewriter.replace_with(matched.op, rewriter.build(nvvm::MBARRIER_TRY_WAIT_PARITY).operands(&[barrier, phase, ticks]))
}
