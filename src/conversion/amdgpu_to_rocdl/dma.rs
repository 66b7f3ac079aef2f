//! Descriptors for the tensor data mover of gfx1250: four groups of words, filled in field by field.

use super::{address, bitcast, demand, disjoint_or, word, words};
use crate::conversion::llvm::{BuildLlvm, Match, SplitWords};
use crate::dialects::amdgpu::dma::LISTS;
use crate::dialects::amdgpu::{Chipset, element_bits, length};
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::llvm::types as llvm_types;
use crate::ir::{Attr, OpKind, Type, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::ops::{amdgpu, llvm, rocdl};
use crate::spec::prelude::*;
use crate::spec::{field, types};

fn group_types() -> [Type; 4] {
    [4, 8, 4, 4].map(words)
}

/// A descriptor is a struct only where it must be one value, as when it is passed to a block.
pub fn convert_type(ty: Type) -> Option<Type> {
    match ty.as_dialect()?.0 {
        types::amdgpu::TDM_BASE | types::amdgpu::TDM_GATHER_BASE => Some(words(4)),
        types::amdgpu::TDM_DESCRIPTOR => Some(llvm_types::structure(&group_types())),
        _ => None,
    }
}

/// Builds one group after another.
struct Encoder<'e, 'r> {
    rewriter: &'e mut Rewriter<'r>,
    /// The constants from zero up.
    numbers: Vec<ValueId>,
    group: Vec<ValueId>,
}

impl<'e, 'r> Encoder<'e, 'r> {
    fn new(rewriter: &'e mut Rewriter<'r>, numbers: i64) -> Self {
        Encoder { numbers: (0..numbers).map(|number| word(rewriter, number)).collect(), rewriter, group: Vec::new() }
    }

    fn start(&mut self, length: usize) {
        self.group = vec![self.numbers[0]; length];
    }

    /// Takes a word for the bits from `bit` of the group on. They must still be zero.
    fn put(&mut self, bit: usize, value: ValueId) {
        let value =
            if bit.is_multiple_of(32) { value } else { self.with_constant(llvm::SHL, value, (bit % 32) as i64) };
        let old = self.group[bit / 32];
        let is_empty = self.rewriter.value(old).constant_int() == Some(0);
        self.group[bit / 32] = if is_empty { value } else { disjoint_or(self.rewriter, old, value) };
    }

    fn set_flag(&mut self, bit: usize) {
        self.put(bit, self.numbers[1]);
    }

    /// For a count, which is stored less one.
    fn put_count(&mut self, bit: usize, count: ValueId) {
        let stored = self.rewriter.apply(llvm::SUB, &[count, self.numbers[1]]);
        self.put(bit, stored);
    }

    fn put_low_word(&mut self, bit: usize, value: ValueId) {
        let low = self.rewriter.llvm_resize(value, Type::I32);
        self.put(bit, low);
    }

    fn with_constant(&mut self, kind: OpKind, value: ValueId, constant: i64) -> ValueId {
        let constant = self.rewriter.llvm_int(self.rewriter.ty(value), constant);
        self.rewriter.apply(kind, &[value, constant])
    }

    fn integer(&mut self, entry: Mixed, ty: Type) -> ValueId {
        match entry.value() {
            Some(value) => self.rewriter.llvm_resize(value, ty),
            None => self.rewriter.llvm_int(ty, entry.stored()),
        }
    }

    /// A size that lies within one word, if the tensor has that dimension.
    fn put_size(&mut self, bit: usize, size: Option<&Mixed>) -> Option<ValueId> {
        let size = self.integer(*size?, Type::I32);
        self.put(bit, size);
        Some(size)
    }

    /// A 32-bit size that starts in the middle of a word.
    fn put_split_size(&mut self, bit: usize, size: Option<&Mixed>) {
        if let Some(size) = self.put_size(bit, size) {
            let high = self.with_constant(llvm::LSHR, size, 16);
            self.put(bit + 16, high);
        }
    }

    /// A stride has 48 bits.
    fn put_stride(&mut self, bit: usize, stride: Option<&Mixed>) {
        let Some(&stride) = stride else { return };
        let (stride, mask) = (self.integer(stride, Type::I64), self.rewriter.llvm_int(Type::I64, (1 << 48) - 1));
        let (stride, in_first_word) = (self.rewriter.apply(llvm::AND, &[mask, stride]), 32 - bit % 32);
        self.put_low_word(bit, stride);
        let rest = self.with_constant(llvm::LSHR, stride, in_first_word as i64);
        self.put_low_word(bit + in_first_word, rest);
    }

    /// The group as a vector of `length` words, in which those that it lacks are poison.
    fn finish(&mut self, length: i64) -> ValueId {
        let empty = self.rewriter.llvm_poison(words(length));
        let entries = self.group.iter().zip(&self.numbers);
        entries
            .fold(empty, |vector, (&entry, &index)| self.rewriter.apply(llvm::INSERTELEMENT, &[vector, entry, index]))
    }
}

/// Group 0: the mode, and where the copy starts in LDS and in global memory.
pub fn base(rewriter: &mut Rewriter, m: &Match) -> Matched {
    demand(rewriter, m, m.cx.options.chipset >= Chipset::GFX1250, "make_dma_base is only supported on gfx1250")?;
    let row_index = amdgpu::MakeDmaBase(rewriter.op(m.op)).base().ty().param(field::indexType).ty();
    let mut encoder = Encoder::new(rewriter, 4);
    encoder.start(4);
    for (bit, _) in
        [(0, true), (30, row_index.is_some()), (31, row_index == Some(Type::I32))].into_iter().filter(|flag| flag.1)
    {
        encoder.set_flag(bit);
    }
    let lds = address(encoder.rewriter, m, field::lds, field::lds_indices)?;
    let global = address(encoder.rewriter, m, field::global, field::global_indices)?;
    encoder.group[1] = encoder.rewriter.apply_as(llvm::PTRTOINT, &[lds], Type::I32);
    let global = encoder.rewriter.apply_as(llvm::PTRTOINT, &[global], Type::I64);
    encoder.put_low_word(64, global);
    let high = encoder.with_constant(llvm::LSHR, global, 32);
    encoder.put_low_word(96, high);
    encoder.group[3] = encoder.with_constant(llvm::AND, encoder.group[3], (1 << 25) - 1);
    encoder.put(126, encoder.numbers[2]);
    let group = encoder.finish(4);
    rewriter.replace(m.op, &[group])
}

/// Each list starts at the innermost dimension. The innermost stride, which is 1, is left out.
struct Tile {
    sizes: Vec<Mixed>,
    strides: Vec<Mixed>,
    shared: Vec<Mixed>,
}

/// The first words of group 1.
fn encode_options(encoder: &mut Encoder, m: &Match) -> Option<()> {
    let element = amdgpu::MakeDmaDescriptor(encoder.rewriter.op(m.op)).base().ty().param(field::elementType).ty()?;
    if let Some(mask) = m.optional(field::workgroup_mask) {
        let mask = bitcast(encoder.rewriter, mask, Type::I16);
        encoder.put_low_word(0, mask);
    }
    encoder.put(16, encoder.numbers[(element_bits(element) / 8).checked_ilog2()? as usize]);
    let flags = [
        (18, field::atomic_barrier_address),
        (19, field::global_increment),
        (20, field::pad_amount),
        (21, field::workgroup_mask),
    ];
    flags.into_iter().filter(|&(_, operand)| m.optional(operand).is_some()).for_each(|(bit, _)| encoder.set_flag(bit));
    if let Some(amount) = m.optional(field::pad_amount) {
        let zeros = encoder.rewriter.build(llvm::INTR_CTTZ).operand(m.optional(field::pad_interval)?);
        let exponent = encoder.rewriter.emit(zeros.attr(field::is_zero_poison, Attr::bool(false)));
        encoder.put_count(22, exponent);
        encoder.put_count(25, amount);
    }
    if m.optional(field::atomic_barrier_address).is_some() {
        let barrier = address(encoder.rewriter, m, field::atomic_barrier_address, field::atomic_barrier_indices)?;
        let bytes = encoder.rewriter.apply_as(llvm::PTRTOINT, &[barrier], Type::I32);
        let slot = encoder.rewriter.apply(llvm::LSHR, &[bytes, encoder.numbers[3]]);
        let slot = encoder.with_constant(llvm::AND, slot, 0xffff);
        encoder.put(32, slot);
    }
    Some(())
}

/// Group 1: the options and the inner dimensions. `rows` is how many a gather copies.
fn inner_group(encoder: &mut Encoder, m: &Match, tile: &Tile, rows: Option<i64>) -> Option<ValueId> {
    encoder.start(8);
    encode_options(encoder, m)?;
    encoder.put_split_size(48, tile.sizes.first());
    encoder.put_split_size(80, tile.sizes.get(1));
    encoder.put_size(112, tile.shared.first());
    encoder.put_size(128, rows.map(Mixed::Static).as_ref().or(tile.shared.get(1)));
    encoder.put_size(144, tile.shared.get(2));
    encoder.put_stride(160, tile.strides.first());
    encoder.put_stride(208, tile.strides.get(1));
    Some(encoder.finish(8))
}

/// Groups 2 and 3: the outer dimensions. Iteration takes the place of the fourth.
fn outer_groups(encoder: &mut Encoder, m: &Match, tile: &Tile) -> Option<[ValueId; 2]> {
    let lds_increment = m.optional(field::lds_increment);
    if lds_increment.is_none() && tile.sizes.len() <= 2 {
        return Some([(); 2].map(|()| encoder.rewriter.llvm_zero(words(4))));
    }
    encoder.start(4);
    encoder.put_size(0, tile.sizes.get(2));
    encoder.put_size(32, lds_increment.map(Mixed::Dynamic).as_ref().or(tile.sizes.get(3)));
    if let Some(increment) = m.optional(field::global_increment) {
        let increment = encoder.rewriter.llvm_resize(increment, Type::I64);
        encoder.put_low_word(64, increment);
        let high = encoder.with_constant(llvm::LSHR, increment, 32);
        encoder.put_low_word(96, high);
        encoder.group[3] = encoder.with_constant(llvm::AND, encoder.group[3], 0xffff);
    } else {
        encoder.put_stride(64, tile.strides.get(2));
    }
    match m.optional(field::iteration_count).map(|count| encoder.rewriter.llvm_resize(count, Type::I32)) {
        Some(count) => encoder.put_count(112, count),
        None => _ = encoder.put_size(112, tile.shared.get(3)),
    }
    let second = encoder.finish(4);

    encoder.start(4);
    encoder.put_stride(0, tile.strides.get(3));
    encoder.put_split_size(48, tile.sizes.get(4));
    encoder.put_size(80, tile.shared.get(4));
    Some([second, encoder.finish(4)])
}

/// Group 2 or 3 of a gather: its share of the row indices.
fn row_group(encoder: &mut Encoder, rows: ValueId, half: usize) -> ValueId {
    let ty = encoder.rewriter.ty(rows);
    let (bits, count) = (element_bits(ty) as usize, length(ty) as usize);
    let mut indices = Vec::new();
    for index in (0..count).skip(half * 128 / bits).take(128 / bits) {
        let index = encoder.numbers.get(index).copied().unwrap_or_else(|| word(encoder.rewriter, index as i64));
        indices.push(encoder.rewriter.apply(llvm::EXTRACTELEMENT, &[rows, index]));
    }
    indices.iter_mut().for_each(|index| *index = encoder.rewriter.llvm_resize(*index, Type::I32));
    indices.resize(indices.len().next_multiple_of(32 / bits), encoder.numbers[0]);
    encoder.start(indices.len() * bits / 32);
    indices.into_iter().enumerate().for_each(|(position, index)| encoder.put(position * bits, index));
    encoder.finish(4)
}

pub fn descriptor(rewriter: &mut Rewriter, m: &Match) -> Matched {
    demand(rewriter, m, m.cx.options.chipset >= Chipset::GFX1250, "make_dma_descriptor is only supported on gfx1250")?;
    let list = |(group, attr)| {
        mixed::merge(rewriter.op(m.op).ints(attr), rewriter.ir.values(m.group(group))).into_iter().rev()
    };
    let [sizes, strides, shared] = LISTS.map(list);
    let tile = Tile { sizes: sizes.collect(), strides: strides.skip(1).collect(), shared: shared.collect() };
    let rows = (m.def.kind == amdgpu::MAKE_GATHER_DMA_DESCRIPTOR).then(|| m.operand(field::indices));
    let row_count = rows.map(|rows| length(rewriter.ty(rows)));

    let mut encoder = Encoder::new(rewriter, 8);
    let inner = inner_group(&mut encoder, m, &tile, row_count)?;
    let [second, third] = match rows {
        Some(rows) => [0, 1].map(|half| row_group(&mut encoder, rows, half)),
        None => outer_groups(&mut encoder, m, &tile)?,
    };
    rewriter.replace_by_parts(m.op, &[m.operand(field::base), inner, second, third])
}

/// The four groups of a descriptor, from whatever stands for it now.
fn groups_of(rewriter: &mut Rewriter, descriptor: ValueId) -> Option<Vec<ValueId>> {
    let parts = rewriter.parts_of(descriptor);
    let &[whole] = &parts[..] else { return Some(parts) };
    if !rewriter.ty(whole).is(types::amdgpu::TDM_DESCRIPTOR) {
        return Some((0..4).map(|group| rewriter.llvm_extract(whole, &[group])).collect());
    }
    rewriter.cast_to_parts(whole, &group_types())
}

pub fn copy(rewriter: &mut Rewriter, m: &Match) -> Matched {
    demand(rewriter, m, m.cx.options.chipset >= Chipset::GFX1250, "is only supported on gfx1250")?;
    let groups = groups_of(rewriter, rewriter.op(m.op).operand(0).id)?;
    let kind =
        if m.def.kind == amdgpu::TENSOR_LOAD_TO_LDS { rocdl::TENSOR_LOAD_TO_LDS } else { rocdl::TENSOR_STORE_FROM_LDS };
    rewriter.replace_with(m.op, rewriter.build(kind).operands(&groups).attr(field::cachePolicy, Attr::i32(0)))
}
