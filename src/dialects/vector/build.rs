//! Builders for the vector ops that patterns make most.

use super::mask::masking_op;
use super::reshape::shuffled;
use super::shape::{inner_type, int_array, resized, transposed};
use crate::ir::{Attr, OpId, OpState, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::{arith, ub, vector};

impl Rewriter<'_> {
    pub fn vector_poison(&mut self, ty: Type) -> ValueId {
        self.apply_as(ub::POISON, &[], ty)
    }

    pub fn vector_extract_state(&self, source: ValueId, position: &[i64]) -> OpState {
        let state = self.build(vector::EXTRACT).operand(source).attr("static_position", Attr::i64_array(position));
        state.result(inner_type(self.ty(source), position.len()))
    }

    pub fn vector_extract(&mut self, source: ValueId, position: &[i64]) -> ValueId {
        self.emit(self.vector_extract_state(source, position))
    }

    pub fn vector_first_element(&mut self, source: ValueId) -> ValueId {
        self.vector_extract(source, &vec![0; self.ty(source).rank()])
    }

    pub fn vector_insert(&mut self, value: ValueId, dest: ValueId, position: &[i64]) -> ValueId {
        self.emit(
            self.build(vector::INSERT).operands(&[value, dest]).attr("static_position", Attr::i64_array(position)),
        )
    }

    pub fn vector_extract_slice(&mut self, source: ValueId, offsets: &[i64], sizes: &[i64]) -> ValueId {
        let state = self.build(vector::EXTRACT_STRIDED_SLICE).operand(source).result(resized(self.ty(source), sizes));
        let state = state.attr("offsets", int_array(offsets)).attr("sizes", int_array(sizes));
        self.emit(state.attr("strides", int_array(&vec![1; sizes.len()])))
    }

    pub fn vector_insert_slice(&mut self, part: ValueId, dest: ValueId, offsets: &[i64]) -> ValueId {
        let state =
            self.build(vector::INSERT_STRIDED_SLICE).operands(&[part, dest]).attr("offsets", int_array(offsets));
        self.emit(state.attr("strides", int_array(&vec![1; self.ty(part).rank()])))
    }

    pub fn vector_broadcast(&mut self, source: ValueId, ty: Type) -> ValueId {
        self.apply_as(vector::BROADCAST, &[source], ty)
    }

    pub fn vector_shape_cast(&mut self, source: ValueId, ty: Type) -> ValueId {
        self.apply_as(vector::SHAPE_CAST, &[source], ty)
    }

    pub fn vector_transpose(&mut self, source: ValueId, permutation: &[i64]) -> ValueId {
        let state = self.build(vector::TRANSPOSE).operand(source).attr("permutation", Attr::i64_array(permutation));
        self.emit(state.result(transposed(self.ty(source), permutation)))
    }

    pub fn vector_shuffle(&mut self, first: ValueId, second: ValueId, mask: &[i64]) -> ValueId {
        let state = self.build(vector::SHUFFLE).operands(&[first, second]).attr("mask", Attr::i64_array(mask));
        self.emit(state.result(shuffled(self.ty(first), mask.len())))
    }

    pub fn vector_elements(&mut self, source: ValueId) -> Vec<ValueId> {
        let op = self.create(self.build(vector::TO_ELEMENTS).operand(source));
        self.op(op).results().ids().to_vec()
    }

    pub fn vector_constant_mask(&mut self, sizes: &[i64], ty: Type) -> ValueId {
        self.emit(self.build(vector::CONSTANT_MASK).attr("mask_dim_sizes", Attr::i64_array(sizes)).result(ty))
    }

    /// The one result of a new op, which is put inside a `vector.mask` if there is a mask.
    pub fn vector_masked(&mut self, state: OpState, mask: Option<ValueId>) -> ValueId {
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
    pub fn leave_vector_mask(&mut self, op: OpId) -> (OpId, Option<ValueId>) {
        let (root, mask) = masking_op(self.op(op)).map_or((op, None), |outer| (outer.id, Some(outer.operand(0).id)));
        self.set_place(Place::Before(root));
        (root, mask)
    }

    /// `value` and `acc` combined by a `#vector.kind` that suits them; lanes outside the mask keep `acc`.
    pub fn vector_combine(
        &mut self,
        kind: &str,
        [value, acc]: [ValueId; 2],
        fastmath: Option<Attr>,
        mask: Option<ValueId>,
    ) -> ValueId {
        let is_float = self.ty(value).element_or_self().is_float();
        let op = match kind {
            "add" if is_float => arith::ADDF,
            "mul" if is_float => arith::MULF,
            "add" => arith::ADDI,
            "mul" => arith::MULI,
            "minui" => arith::MINUI,
            "minsi" => arith::MINSI,
            "maxui" => arith::MAXUI,
            "maxsi" => arith::MAXSI,
            "minnumf" => arith::MINNUMF,
            "maxnumf" => arith::MAXNUMF,
            "minimumf" => arith::MINIMUMF,
            "maximumf" => arith::MAXIMUMF,
            "and" => arith::ANDI,
            "or" => arith::ORI,
            _ => arith::XORI,
        };
        let result =
            self.emit_folded(self.build(op).operands(&[value, acc]).attr("fastmath", fastmath.filter(|_| is_float)));
        self.vector_select(mask, result, acc)
    }

    /// `value` where there is no mask or it is true, and `otherwise` in the other lanes.
    pub fn vector_select(&mut self, mask: Option<ValueId>, value: ValueId, otherwise: ValueId) -> ValueId {
        mask.map_or(value, |mask| self.apply_as(arith::SELECT, &[mask, value, otherwise], self.ty(value)))
    }
}
