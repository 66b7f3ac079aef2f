//! The offsets, sizes and strides of a `memref.subview`, a `memref.reinterpret_cast` or a slice of a tensor.

use super::view_types::{self, SLICE_LISTS};
use crate::dialects::common::mixed::{self, Mixed, MixedLists, WithMixedLists};
use crate::dialects::common::strided::Strided;
use crate::ir::{DYNAMIC, Op, OpState, Type};
use crate::spec::field;
use crate::spec::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Slice {
    pub offsets: Vec<Mixed>,
    pub sizes: Vec<Mixed>,
    pub strides: Vec<Mixed>,
}

impl Slice {
    pub fn of(op: Op) -> Slice {
        let [offsets, sizes, strides] = SLICE_LISTS.map(|(group, attr)| op.mixed(group, attr));
        Slice { offsets, sizes, strides }
    }

    /// The results of a `memref.extract_strided_metadata`, after the buffer; numbers where the source's type has them.
    pub fn of_metadata(op: Op) -> Slice {
        let [offsets, sizes, strides] = [field::offset, field::sizes, field::strides]
            .map(|group| op.group(group).map(|result| result.id.into()).collect());
        Slice { offsets, sizes, strides }.refined_by(op.operand(0).ty())
    }

    /// With each number that the type of the memref that it describes states.
    pub fn refined_by(mut self, ty: Type) -> Slice {
        let (strides, offset) = ty.strides_and_offset().unwrap_or((Default::default(), DYNAMIC));
        for (list, stated) in self.lists_mut().into_iter().zip([&[offset], ty.dims(), &strides]) {
            let stated = list.iter_mut().zip(stated).filter(|(_, number)| **number != DYNAMIC);
            stated.for_each(|(entry, &number)| *entry = number.into());
        }
        self
    }

    pub fn lists_mut(&mut self) -> [&mut Vec<Mixed>; 3] {
        [&mut self.offsets, &mut self.sizes, &mut self.strides]
    }

    pub fn entries(&self) -> impl Iterator<Item = Mixed> {
        self.offsets.iter().chain(&self.sizes).chain(&self.strides).copied()
    }

    /// Each list as its attribute holds it.
    pub fn stored(&self) -> [Vec<i64>; 3] {
        [&self.offsets, &self.sizes, &self.strides].map(|list| mixed::stored(list))
    }

    /// Whether nothing is known to lie outside a value of this type.
    pub fn fits(&self, whole: Type) -> bool {
        let [offsets, sizes, steps] = self.stored();
        view_types::slice_overrun(whole.dims(), &offsets, &sizes, &steps).is_none()
    }

    /// The type of this subview of `source`, less the marked dimensions.
    pub fn subview_type(&self, source: Type, dropped: &[bool]) -> Option<Type> {
        let [offsets, sizes, steps] = self.stored();
        view_types::without_dims(view_types::subview(source, &offsets, &sizes, &steps)?, dropped)
    }

    /// Adds the lists to a state that has its source.
    pub fn add_to(&self, state: OpState) -> OpState {
        state
            .mixed(field::static_offsets, &self.offsets)
            .mixed(field::static_sizes, &self.sizes)
            .mixed(field::static_strides, &self.strides)
    }
}
