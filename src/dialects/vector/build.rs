//! Builders for the vector ops that patterns make most.

use easy_ext::ext;

use super::mask::masking_op;
use super::reshape::shuffled;
use super::shape::{inner_type, int_array, resized, transposed};
use crate::ir::{Attr, OpId, OpState, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::CombiningKind;
use crate::spec::field;
use crate::spec::ops::{arith, ub, vector};
use crate::spec::prelude::*;

#[ext(BuildVector)]
pub impl Rewriter<'_> {
    fn vector_poison(&mut self, ty: Type) -> ValueId {
        self.apply_as(ub::POISON, &[], ty)
    }

    fn vector_extract_state(&self, source: ValueId, position: &[i64]) -> OpState {
        let state = self.build(vector::EXTRACT).operand(source).attr(field::static_position, Attr::i64_array(position));
        state.result(inner_type(self.ty(source), position.len()))
    }

    fn vector_extract(&mut self, source: ValueId, position: &[i64]) -> ValueId {
        self.emit(self.vector_extract_state(source, position))
    }

    fn vector_first_element(&mut self, source: ValueId) -> ValueId {
        self.vector_extract(source, &vec![0; self.ty(source).rank()])
    }

    fn vector_insert(&mut self, value: ValueId, dest: ValueId, position: &[i64]) -> ValueId {
        self.emit(
            self.build(vector::INSERT).operands(&[value, dest]).attr(field::static_position, Attr::i64_array(position)),
        )
    }

    fn vector_extract_slice(&mut self, source: ValueId, offsets: &[i64], sizes: &[i64]) -> ValueId {
        let state = self.build(vector::EXTRACT_STRIDED_SLICE).operand(source).result(resized(self.ty(source), sizes));
        let state = state.attr(field::offsets, int_array(offsets)).attr(field::sizes, int_array(sizes));
        self.emit(state.attr(field::strides, int_array(&vec![1; sizes.len()])))
    }

    fn vector_insert_slice(&mut self, part: ValueId, dest: ValueId, offsets: &[i64]) -> ValueId {
        let state =
            self.build(vector::INSERT_STRIDED_SLICE).operands(&[part, dest]).attr(field::offsets, int_array(offsets));
        self.emit(state.attr(field::strides, int_array(&vec![1; self.ty(part).rank()])))
    }

    fn vector_broadcast(&mut self, source: ValueId, ty: Type) -> ValueId {
        self.apply_as(vector::BROADCAST, &[source], ty)
    }

    fn vector_shape_cast(&mut self, source: ValueId, ty: Type) -> ValueId {
        self.apply_as(vector::SHAPE_CAST, &[source], ty)
    }

    fn vector_transpose(&mut self, source: ValueId, permutation: &[i64]) -> ValueId {
        let state =
            self.build(vector::TRANSPOSE).operand(source).attr(field::permutation, Attr::i64_array(permutation));
        self.emit(state.result(transposed(self.ty(source), permutation)))
    }

    fn vector_shuffle(&mut self, first: ValueId, second: ValueId, mask: &[i64]) -> ValueId {
        let state = self.build(vector::SHUFFLE).operands(&[first, second]).attr(field::mask, Attr::i64_array(mask));
        self.emit(state.result(shuffled(self.ty(first), mask.len())))
    }

    fn vector_elements(&mut self, source: ValueId) -> Vec<ValueId> {
        let op = self.create(self.build(vector::TO_ELEMENTS).operand(source));
        self.op(op).results().ids().to_vec()
    }

    fn vector_constant_mask(&mut self, sizes: &[i64], ty: Type) -> ValueId {
        self.emit(self.build(vector::CONSTANT_MASK).attr(field::mask_dim_sizes, Attr::i64_array(sizes)).result(ty))
    }

    /// The one result of a new op, which is put inside a `vector.mask` if there is a mask.
    fn vector_masked(&mut self, state: OpState, mask: Option<ValueId>) -> ValueId {
        let op = self.create(state);
        let result = self.op(op).result(0).id;
        let Some(mask) = mask else { return result };
        let region = self.ir.new_region();
        let block = self.ir.append_block(region);
        self.ir.insert(op, Place::End(block));
        self.at(Place::End(block), |rewriter| rewriter.create(rewriter.build(vector::YIELD).operand(result)));
        self.emit(self.build(vector::MASK).operand(mask).result(self.ty(result)).region(region))
    }

    /// Goes before the `vector.mask` around an op, if it has one. Gives the op to replace, and the mask.
    fn leave_vector_mask(&mut self, op: OpId) -> (OpId, Option<ValueId>) {
        let (root, mask) = masking_op(self.op(op)).map_or((op, None), |outer| (outer.id, Some(outer.operand(0).id)));
        self.set_place(Place::Before(root));
        (root, mask)
    }

    /// `value` and `acc` combined by a `#vector.kind` that suits them; lanes outside the mask keep `acc`.
    fn vector_combine(
        &mut self,
        kind: CombiningKind,
        [value, acc]: [ValueId; 2],
        fastmath: Option<Attr>,
        mask: Option<ValueId>,
    ) -> ValueId {
        let is_float = self.ty(value).element_or_self().is_float();
        let op = match kind {
            CombiningKind::Add if is_float => arith::ADDF,
            CombiningKind::Mul if is_float => arith::MULF,
            CombiningKind::Add => arith::ADDI,
            CombiningKind::Mul => arith::MULI,
            CombiningKind::Minui => arith::MINUI,
            CombiningKind::Minsi => arith::MINSI,
            CombiningKind::Maxui => arith::MAXUI,
            CombiningKind::Maxsi => arith::MAXSI,
            CombiningKind::Minnumf => arith::MINNUMF,
            CombiningKind::Maxnumf => arith::MAXNUMF,
            CombiningKind::Minimumf => arith::MINIMUMF,
            CombiningKind::Maximumf => arith::MAXIMUMF,
            CombiningKind::And => arith::ANDI,
            CombiningKind::Or => arith::ORI,
            CombiningKind::Xor => arith::XORI,
        };
        let result = self
            .emit_folded(self.build(op).operands(&[value, acc]).attr(field::fastmath, fastmath.filter(|_| is_float)));
        self.vector_select(mask, result, acc)
    }

    /// `value` where there is no mask or it is true, and `otherwise` in the other lanes.
    fn vector_select(&mut self, mask: Option<ValueId>, value: ValueId, otherwise: ValueId) -> ValueId {
        mask.map_or(value, |mask| self.apply_as(arith::SELECT, &[mask, value, otherwise], self.ty(value)))
    }
}
