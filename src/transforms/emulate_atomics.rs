//! `amdgpu-emulate-atomics`: buffer atomics that a chip lacks become compare-and-swap loops.

use crate::dialects::amdgpu::chipset::Chipset;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::ir::{Ir, MlirFault, Op, OpId, OpKind, OpState, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops::amdgpu::*;
use crate::spec::ops::{arith, cf, scf, vector};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

pub fn run(ir: &mut Ir, root: OpId, chip: Chipset) {
    let atomics: Vec<_> = ir.op(root).preorder().filter_map(|op| Some((op.id, missing_update(op, chip)?))).collect();
    // From the end, so that no op is moved to a new block twice.
    for (op, update) in atomics.into_iter().rev() {
        let (atomic, mut rewriter) = (Atomic::of(ir.op(op), update), Rewriter::new(ir, op));
        let first = rewriter.emit(atomic.access(&rewriter, RAW_BUFFER_LOAD, &[]));
        match may_branch(rewriter.op(op)) {
            true => atomic.loop_by_branches(&mut rewriter, op, first),
            false => atomic.loop_by_regions(&mut rewriter, first),
        }
        rewriter.erase(op);
    }
}

/// The op that computes the new value, for an atomic that the chip does not have.
fn missing_update(op: Op, chip: Chipset) -> Option<OpKind> {
    let element = || op.operand(0).ty().element_or_self();
    let is_cdna2_or_later = chip == Chipset::GFX90A || chip.minor > 0;
    let (update, is_native) = match (op.kind(), chip.major) {
        (RAW_BUFFER_ATOMIC_FADD, 9) if element() == Type::BF16 => (arith::ADDF, chip >= Chipset::GFX950),
        (RAW_BUFFER_ATOMIC_FADD, 9) => (arith::ADDF, chip == Chipset::GFX908 || is_cdna2_or_later),
        (RAW_BUFFER_ATOMIC_FADD, major) => (arith::ADDF, major > 11 || major == 11 && element() == Type::F32),
        (RAW_BUFFER_ATOMIC_FMAX, 9) => {
            // The instruction passes over a NaN.
            let update = if op.ir.settings.keeps(MlirFault::FloatExpansion) { arith::MAXIMUMF } else { arith::MAXNUMF };
            (update, is_cdna2_or_later && element() == Type::F64)
        }
        _ => return None,
    };
    (!is_native).then_some(update)
}

/// Whether the region around an op may have further blocks.
fn may_branch(op: Op) -> bool {
    let Some((parent, region)) = op.parent().zip(op.parent_region()) else { return false };
    let fields = &parent.def().regions;
    let blocks = fields.get(region.position()).or(fields.last()).and_then(|field| field.blocks.as_ref());
    let has_terminator = op.block().and_then(|block| block.terminator()).is_some_and(|last| last != op);
    has_terminator && !parent.has(Trait::SingleBlock) && blocks.is_none_or(|(counts, _)| *counts.end() > 1)
}

struct Atomic {
    op: OpId,
    update: OpKind,
    operand: ValueId,
    ty: Type,
}

impl Atomic {
    fn of(op: Op, update: OpKind) -> Atomic {
        Atomic { op: op.id, update, operand: op.operand(0).id, ty: op.operand(0).ty() }
    }

    /// Another op on the same element.
    fn access(&self, rewriter: &Rewriter, kind: OpKind, values: &[ValueId]) -> OpState {
        let op = rewriter.op(self.op);
        let address = [field::memref, field::indices, field::sgprOffset];
        let state =
            address.iter().fold(rewriter.build(kind).operands(values), |it, &name| it.group(op.group(name).ids()));
        let attrs = op.all_attrs().into_iter().filter(|entry| entry.name != "operandSegmentSizes");
        state.attrs(attrs).result(self.ty)
    }

    /// One try. Gives what was found in memory, and how its bits compare with what was expected.
    fn attempt(&self, rewriter: &mut Rewriter, expected: ValueId, predicate: CmpIPredicate) -> (ValueId, ValueId) {
        let updated = rewriter.apply(self.update, &[self.operand, expected]);
        let found = rewriter.emit(self.access(rewriter, RAW_BUFFER_ATOMIC_CMPSWAP, &[updated, expected]));
        let word = Type::int(self.ty.element_or_self().storage_width() * self.ty.dims().iter().product::<i64>() as u32);
        let [expected_bits, found_bits] = [expected, found].map(|value| match self.ty.is_vector() {
            true => {
                let words = rewriter.apply_as(vector::BITCAST, &[value], Type::vector(&[1], word));
                rewriter.vector_extract(words, &[0])
            }
            false => rewriter.apply_as(arith::BITCAST, &[value], word),
        });
        (found, rewriter.cmpi(predicate, found_bits, expected_bits))
    }

    fn loop_by_branches(&self, rewriter: &mut Rewriter, op: OpId, first: ValueId) {
        let Some((head, region)) = rewriter.op(op).block().and_then(|it| Some((it.id, it.region()?.id))) else {
            return;
        };
        let rest = rewriter.split_block(Place::Before(op));
        let body = rewriter.create_block(region, Some(rest), &[self.ty]);
        let (found, is_done) = self.attempt(rewriter, rewriter.ir.block(body).argument(0).id, CmpIPredicate::Eq);
        rewriter.create(cf::CondBr::build(rewriter.loc, is_done, &[], &[found]).successor(rest).successor(body));
        rewriter.set_place(Place::End(head));
        rewriter.create(cf::Br::build(rewriter.loc, &[first]).successor(body));
    }

    fn loop_by_regions(&self, rewriter: &mut Rewriter, first: ValueId) {
        let repeat = rewriter.create(scf::While::build(rewriter.loc, &[first]).result(self.ty));
        let [before, after] = [0, 1].map(|index| rewriter.op(repeat).region(index).id);
        let body = rewriter.create_block(before, None, &[self.ty]);
        let (found, has_failed) = self.attempt(rewriter, rewriter.ir.block(body).argument(0).id, CmpIPredicate::Ne);
        rewriter.create(scf::Condition::build(rewriter.loc, has_failed, &[found]));
        let back = rewriter.create_block(after, None, &[self.ty]);
        rewriter.create(rewriter.build(scf::YIELD).operand(rewriter.ir.block(back).argument(0).id));
    }
}
