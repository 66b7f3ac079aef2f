//! Builders for the llvm ops that lowerings make most. Others come from [`Rewriter::apply`] and [`Rewriter::emit`].

use easy_ext::ext;

use crate::dialects::llvm::{DYNAMIC_INDEX, types};
use crate::ir::{Attr, OpState, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::{FCmpPredicate, ICmpPredicate};
use crate::spec::field;
use crate::spec::ops::{builtin, llvm};
use crate::spec::prelude::*;

/// An index of `llvm.getelementptr`.
#[derive(Clone, Copy)]
pub enum Index {
    Constant(i64),
    Value(ValueId),
}

#[ext(BuildLlvm)]
pub impl Rewriter<'_> {
    fn unrealized_cast(&mut self, value: ValueId, ty: Type) -> ValueId {
        self.apply_as(builtin::UNREALIZED_CONVERSION_CAST, &[value], ty)
    }

    fn llvm_constant(&mut self, ty: Type, value: Attr) -> ValueId {
        self.emit(self.build(llvm::MLIR_CONSTANT).attr(field::value, value).result(ty))
    }

    /// `llvm.mlir.constant(1 : i32) : i32`.
    fn llvm_int(&mut self, ty: Type, value: i64) -> ValueId {
        self.llvm_constant(ty, Attr::int(ty, value))
    }

    /// `llvm.mlir.constant(1 : index) : i64`.
    fn llvm_index(&mut self, ty: Type, value: i64) -> ValueId {
        self.llvm_constant(ty, Attr::index(value))
    }

    fn llvm_poison(&mut self, ty: Type) -> ValueId {
        self.apply_as(llvm::MLIR_POISON, &[], ty)
    }

    fn llvm_undef(&mut self, ty: Type) -> ValueId {
        self.apply_as(llvm::MLIR_UNDEF, &[], ty)
    }

    fn llvm_zero(&mut self, ty: Type) -> ValueId {
        self.apply_as(llvm::MLIR_ZERO, &[], ty)
    }

    /// A position that the container lacks gives the type `none`, which the verifier then reports.
    fn llvm_extract(&mut self, container: ValueId, position: &[i64]) -> ValueId {
        let ty = types::member_at(self.ty(container), position).unwrap_or(Type::NONE);
        self.emit(
            self.build(llvm::EXTRACTVALUE)
                .operand(container)
                .attr(field::position, Attr::i64_array(position))
                .result(ty),
        )
    }

    /// Every member of a struct, or nothing for another type.
    fn llvm_members(&mut self, container: ValueId) -> Vec<ValueId> {
        let count = types::members(self.ty(container)).map_or(0, <[Type]>::len);
        (0..count as i64).map(|position| self.llvm_extract(container, &[position])).collect()
    }

    fn llvm_insert(&mut self, container: ValueId, value: ValueId, position: &[i64]) -> ValueId {
        self.emit(
            self.build(llvm::INSERTVALUE)
                .operands(&[container, value])
                .attr(field::position, Attr::i64_array(position)),
        )
    }

    /// A struct or array of these members, built on poison.
    fn llvm_aggregate(&mut self, ty: Type, members: &[ValueId]) -> ValueId {
        let empty = self.llvm_poison(ty);
        members.iter().zip(0..).fold(empty, |whole, (&member, position)| self.llvm_insert(whole, member, &[position]))
    }

    fn llvm_icmp(&mut self, predicate: ICmpPredicate, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.emit(llvm::Icmp::build(self.loc, lhs, rhs, predicate))
    }

    fn llvm_fcmp(&mut self, predicate: FCmpPredicate, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.emit(llvm::Fcmp::build(self.loc, lhs, rhs, predicate))
    }

    fn llvm_shuffle(&mut self, first: ValueId, second: ValueId, mask: &[i64]) -> ValueId {
        let source = self.ty(first);
        let ty = Type::scalable_vector(&[mask.len() as i64], &[source.is_scalable()], source.element_or_self());
        self.emit(
            self.build(llvm::SHUFFLEVECTOR)
                .operands(&[first, second])
                .attr(field::mask, Attr::i32_array(mask))
                .result(ty),
        )
    }

    /// The state of a `getelementptr` that gives a pointer of the base's type, for a caller that adds to it.
    fn llvm_gep_state(&self, base: ValueId, element: Type, indices: &[Index]) -> OpState {
        let dynamic =
            indices.iter().filter_map(|index| if let Index::Value(value) = *index { Some(value) } else { None });
        let raw = indices.iter().map(|index| if let Index::Constant(number) = *index { number } else { DYNAMIC_INDEX });
        let state = self.build(llvm::GETELEMENTPTR).operand(base).group(&dynamic.collect::<Vec<_>>());
        let state = state.attr(field::rawConstantIndices, Attr::i32_array(&raw.collect::<Vec<_>>()));
        state.attr(field::elem_type, Attr::of_type(element)).result(self.ty(base))
    }

    fn llvm_gep(&mut self, base: ValueId, element: Type, indices: &[Index]) -> ValueId {
        self.emit(self.llvm_gep_state(base, element, indices))
    }

    fn llvm_load(&mut self, ty: Type, address: ValueId) -> ValueId {
        self.apply_as(llvm::LOAD, &[address], ty)
    }

    fn llvm_store(&mut self, value: ValueId, address: ValueId) {
        self.create(self.build(llvm::STORE).operands(&[value, address]));
    }

    /// In address space 0, with no alignment of its own.
    fn llvm_alloca(&mut self, element: Type, count: ValueId) -> ValueId {
        self.emit(
            self.build(llvm::ALLOCA)
                .operand(count)
                .attr(field::elem_type, Attr::of_type(element))
                .result(types::ptr(0)),
        )
    }
}
