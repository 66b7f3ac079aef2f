//! Buffer resources, and the accesses that go through one.

use super::{demand, disjoint_or, intrinsic, word, words};
use crate::conversion::llvm::{BuildLlvm, Descriptor, Match, SplitWords};
use crate::dialects::amdgpu::{Chipset, length};
use crate::dialects::common::strided::Strided;
use crate::dialects::dlti::layout::DataLayout;
use crate::dialects::llvm::types;
use crate::ir::{DYNAMIC, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{amdgpu, llvm, rocdl};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

const FAT_POINTER_SPACE: u32 = 7;
const RESOURCE_SPACE: u32 = 8;
const MOST_ACCESS_BITS: i64 = 128;

/// A memref that is about to be seen as a buffer.
struct Buffer {
    ty: Type,
    descriptor: Descriptor,
    strides: Vec<i64>,
    element_bytes: i64,
    chip: Chipset,
    checks_bounds: bool,
}

impl Buffer {
    fn of(rewriter: &Rewriter, m: &Match, name: FieldName) -> Option<Buffer> {
        let (op, descriptor) = (rewriter.op(m.op), Descriptor(m.operand(name)));
        let (ty, chip, checks_bounds) = (op.type_of(name), m.cx.options.chipset, op.flag(field::boundsCheck));
        let element_bytes = (DataLayout::at(op).size_in_bits(ty.element()?) / 8) as i64;
        Some(Buffer {
            ty,
            descriptor,
            strides: ty.strides_and_offset()?.0.to_vec(),
            element_bytes,
            chip,
            checks_bounds,
        })
    }

    /// The bytes up to the end of the last element, as an `i64`.
    fn extent(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        // This chip always checks, so an unchecked buffer is as long as the 45-bit field allows.
        if self.chip >= Chipset::GFX1250 && !self.checks_bounds {
            return Some(rewriter.llvm_int(Type::I64, (1 << 45) - 1));
        }
        if self.ty.has_static_shape() && !self.strides.contains(&DYNAMIC) {
            let spans =
                self.ty.dims().iter().zip(&self.strides).map(|(size, &stride)| size.wrapping_mul(stride).max(0));
            return Some(rewriter.llvm_int(Type::I64, spans.max().unwrap_or(1).wrapping_mul(self.element_bytes)));
        }
        let mut longest = None;
        for dim in 0..self.ty.rank() {
            let factors = [self.descriptor.size(rewriter, dim), self.descriptor.stride(rewriter, dim)];
            let span = rewriter.apply(llvm::MUL, &factors);
            longest = Some(longest.map_or(span, |longest| rewriter.apply(llvm::INTR_UMAX, &[longest, span])));
        }
        let factors = [rewriter.llvm_resize(longest?, Type::I64), rewriter.llvm_int(Type::I64, self.element_bytes)];
        Some(rewriter.apply(llvm::MUL, &factors))
    }

    /// The last word of a resource.
    fn flags(&self) -> i64 {
        // The format is unused, but must not be zero: 32-bit floats.
        const FORMAT: i64 = 7 << 12 | 4 << 15;
        const RDNA_RESERVED: i64 = 1 << 24;
        match self.chip {
            chip if chip >= Chipset::GFX1250 => 0,
            chip if chip.major >= 10 => FORMAT | RDNA_RESERVED | (if self.checks_bounds { 3 } else { 2 }) << 28,
            _ => FORMAT,
        }
    }

    fn resource(
        &self,
        rewriter: &mut Rewriter,
        [base, extent]: [ValueId; 2],
        swizzle: Option<ValueId>,
        space: u32,
    ) -> ValueId {
        const SWIZZLE_ENABLED: i64 = 1 << 14;
        let stride = match swizzle.filter(|_| self.chip.major == 9 && self.chip >= Chipset::GFX942) {
            Some(stride) => {
                let (stride, enabled) =
                    (rewriter.llvm_resize(stride, Type::I16), rewriter.llvm_int(Type::I16, SWIZZLE_ENABLED));
                disjoint_or(rewriter, stride, enabled)
            }
            None => rewriter.llvm_int(Type::I16, 0),
        };
        let flags = word(rewriter, self.flags());
        rewriter.apply_as(rocdl::MAKE_BUFFER_RSRC, &[base, stride, extent, flags], types::ptr(space))
    }

    /// In elements, as an `i32`.
    fn position(&self, rewriter: &mut Rewriter, indices: &[ValueId]) -> ValueId {
        let mut sum = None;
        for (dim, (&index, &stride)) in indices.iter().zip(&self.strides).enumerate() {
            let stride = match stride {
                1 => None,
                DYNAMIC => {
                    Some(self.descriptor.stride(rewriter, dim)).map(|stride| rewriter.llvm_resize(stride, Type::I32))
                }
                stride => Some(word(rewriter, stride)),
            };
            let term = stride.map_or(index, |stride| rewriter.apply(llvm::MUL, &[index, stride]));
            sum = Some(sum.map_or(term, |sum| rewriter.apply(llvm::ADD, &[sum, term])));
        }
        sum.unwrap_or_else(|| word(rewriter, 0))
    }
}

pub fn cast(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let (buffer, result) = (Buffer::of(rewriter, m, field::source)?, m.cx.result_type(rewriter.op(m.op))?);
    let source = buffer.descriptor;
    let extent = m.optional(field::validBytes).or_else(|| buffer.extent(rewriter))?;
    let (base, offset) = match amdgpu::FatRawBufferCast(rewriter.op(m.op)).reset_offset() {
        true => (source.buffer(rewriter, m.cx, buffer.ty)?, rewriter.llvm_index(m.cx.index, 0)),
        false => (source.aligned(rewriter), source.offset(rewriter)),
    };
    let sizes_and_strides: Vec<_> =
        (3..types::members(result)?.len() as i64).map(|field| rewriter.llvm_extract(source.0, &[field])).collect();
    let pointer = buffer.resource(rewriter, [base, extent], m.optional(field::cacheSwizzleStride), FAT_POINTER_SPACE);
    let descriptor = rewriter.llvm_aggregate(result, &[&[pointer, pointer, offset], &sizes_and_strides[..]].concat());
    rewriter.replace(m.op, &[descriptor])
}

/// The type in which the intrinsic moves a value: narrow elements go as words, and a comparison is of integers.
fn moved_type(rewriter: &mut Rewriter, m: &Match, written: Type) -> Option<Type> {
    let (ty, kind) = (m.cx.convert(written)?, m.def.kind);
    if !written.is_vector() {
        let is_compared = kind == amdgpu::RAW_BUFFER_ATOMIC_CMPSWAP && ty.is_float();
        return if is_compared { ty.width().map(Type::int) } else { Some(ty) };
    }
    let element_bits = DataLayout::at(rewriter.op(m.op)).size_in_bits(written.element()?) as i64;
    let bits = length(written).saturating_mul(element_bits);
    let message = format_args!(
        "Total width of loads or stores must be no more than {MOST_ACCESS_BITS} bits, but we call for {bits} bits. This should've been caught in validation"
    );
    demand(rewriter, m, bits <= MOST_ACCESS_BITS, message)?;
    if element_bits >= 32 || kind == amdgpu::RAW_BUFFER_ATOMIC_FADD {
        return Some(if ty.is_vector() && length(ty) == 1 { ty.element()? } else { ty });
    }
    demand(
        rewriter,
        m,
        bits <= 32 || bits % 32 == 0,
        "Load or store of more than 32-bits that doesn't fit into words. Can't happen",
    )?;
    Some(if bits <= 32 { Type::int(bits as u32) } else { words(bits / 32) })
}

pub fn access(rewriter: &mut Rewriter, m: &Match) -> Matched {
    demand(rewriter, m, m.cx.options.chipset.major >= 9, "raw buffer ops require GCN or higher")?;
    let (op, buffer) = (rewriter.op(m.op), Buffer::of(rewriter, m, field::memref)?);
    let (data, extra) =
        (&m.operands[..op.group_range(field::memref).start], op.int(field::indexOffset).filter(|&extra| extra > 0));
    let (result, written) = (
        m.cx.result_type(op),
        data.first().map_or_else(|| amdgpu::RawBufferLoad(op).value().ty(), |&data| rewriter.ty(data)),
    );
    let element_bytes = word(rewriter, buffer.element_bytes);
    let moved = moved_type(rewriter, m, written)?;
    let mut arguments: Vec<_> = data.iter().map(|&value| rewriter.llvm_reinterpret(value, moved)).collect();

    let bounds = [buffer.descriptor.buffer(rewriter, m.cx, buffer.ty)?, buffer.extent(rewriter)?];
    arguments.push(buffer.resource(rewriter, bounds, None, RESOURCE_SPACE));
    let mut position = buffer.position(rewriter, m.group(field::indices));
    if let Some(extra) = extra {
        let extra = word(rewriter, extra);
        position = rewriter.apply(llvm::ADD, &[position, extra]);
    }
    arguments.push(rewriter.apply(llvm::MUL, &[position, element_bytes]));
    let shared = m.optional(field::sgprOffset).unwrap_or_else(|| word(rewriter, 0));
    arguments.push(rewriter.apply(llvm::MUL, &[shared, element_bytes]));
    let default_cache_policy = word(rewriter, 0);
    arguments.push(default_cache_policy);

    let kind = intrinsic(m.def.name.replace("amdgpu.raw_", "raw.ptr.").replace('_', "."))?;
    let Some(result) = result else { return rewriter.replace_with(m.op, rewriter.build(kind).operands(&arguments)) };
    let value = rewriter.apply_as(kind, &arguments, moved);
    let value = rewriter.llvm_reinterpret(value, result);
    rewriter.replace(m.op, &[value])
}
