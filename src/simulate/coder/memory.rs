//! Memory: whole values at an address, atomic updates, allocation, and memrefs.

use super::layout::{self, Run};
use super::{Binary, Coded, Coder, Regs, Spread, fixed};
use crate::dialects::common::strided::{Strided, row_major_strides};
use crate::ir::{DYNAMIC, Op, Type, Value, Values, joined};
use crate::simulate::machine::access::{Access, Manner};
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::context::Context;
use crate::simulate::machine::fault::{Fault, Kind};
use crate::simulate::machine::memory::Owner;
use crate::simulate::machine::registers::{BYTE, Datum, I64, Reg, Scalar, first_lanes};
use crate::spec::attrs;

/// A ranked memref or tensor.
#[derive(Clone)]
pub struct MemRef {
    pub allocated: Reg,
    pub aligned: Reg,
    pub offset: Reg,
    pub sizes: Regs,
    pub strides: Regs,
    pub element: Type,
    pub element_bytes: i64,
    /// A buffer resource may be indexed beyond its end.
    pub is_checked: bool,
    pub is_tensor: bool,
}

impl MemRef {
    pub fn regs(&self) -> Regs {
        [&[self.allocated, self.aligned, self.offset], &self.sizes[..], &self.strides].concat()
    }

    /// What an op that has written it gives.
    pub fn results(&self) -> Regs {
        if self.is_tensor { self.regs() } else { Vec::new() }
    }

    pub fn noun(&self) -> &'static str {
        if self.is_tensor { "tensor" } else { "memref" }
    }
}

#[cold]
fn out_of_bounds(cx: &mut Context, lane: usize, (noun, aligned): (&str, Reg), indices: &[Reg], sizes: &[Reg]) -> Fault {
    let list = |regs: &[Reg]| joined(regs.iter().map(|&reg| cx.regs.row(reg)[lane].get() as i64), ", ");
    let fault = cx.fault(
        Kind::OutOfBounds,
        lane,
        format!("takes the index [{}] of a {noun} of size [{}]", list(indices), list(sizes)),
    );
    cx.noting_allocation(fault, lane, cx.regs.row(aligned)[lane].get())
}

impl<'a> Coder<'a> {
    pub fn load(&mut self, address: Reg, offset: u64, ty: Scalar, alignment: u64, manner: Manner) -> Reg {
        let access = Access { address, offset, value: self.fresh(ty), alignment: alignment.max(1), manner };
        self.effect(move |cx| cx.load(&access).map(|()| Flow::Next));
        self.count_access(address, offset, ty.bytes(), false);
        access.value
    }

    pub fn store(&mut self, address: Reg, offset: u64, value: Reg, alignment: u64, manner: Manner) {
        let access = Access { address, offset, value, alignment: alignment.max(1), manner };
        self.effect(move |cx| cx.store(&access).map(|()| Flow::Next));
        self.count_access(address, offset, value.ty.bytes(), true);
    }

    /// Tells the scheduler that the lanes may be waiting for another thread.
    pub fn poll(&mut self) {
        self.effect(|_| Ok(Flow::Polled));
    }

    /// Each scalar's place. Narrow elements of a vector are packed, and are moved as bytes.
    fn places(&mut self, ty: Type) -> Coded<Vec<(Run, Scalar, usize)>> {
        let mut runs = Vec::new();
        self.scalars(ty).and_then(|_| layout::runs(ty, 0, &mut runs))?;
        let moved = |run: Run| match run.count > 1 && u64::from(run.element.width()) != 8 * run.element.bytes() {
            true => (BYTE, (run.count * run.element.width() as usize).div_ceil(8), run),
            false => (run.element, run.count, run),
        };
        Ok(runs.into_iter().map(moved).map(|(unit, count, run)| (run, unit, count)).collect())
    }

    fn load_unpolled(&mut self, address: Reg, ty: Type, alignment: Option<u64>, manner: Manner) -> Coded {
        let (mut all, mut alignment) = (Vec::new(), Some(alignment.unwrap_or(layout::extent(ty)?.alignment)));
        for (run, unit, count) in self.places(ty)? {
            let mut load =
                |at| self.load(address, run.offset + at * unit.bytes(), unit, alignment.take().unwrap_or(1), manner);
            let units: Regs = (0..count as u64).map(&mut load).collect();
            all.extend(self.regroup(&units, run.element).into_iter().take(run.count));
        }
        Ok(all)
    }

    /// With no alignment, the type's own is needed.
    pub fn load_value(&mut self, address: Reg, ty: Type, alignment: Option<u64>, manner: Manner) -> Coded {
        let values = self.load_unpolled(address, ty, alignment, manner)?;
        if manner.is_atomic {
            self.poll();
        }
        Ok(values)
    }

    pub fn store_value(
        &mut self,
        address: Reg,
        ty: Type,
        mut values: &[Reg],
        alignment: Option<u64>,
        manner: Manner,
    ) -> Coded {
        let mut alignment = Some(alignment.unwrap_or(layout::extent(ty)?.alignment));
        for (run, unit, _) in self.places(ty)? {
            let own = values.split_off(..run.count).ok_or("stores a value of another type")?;
            for (at, value) in (0..).zip(self.regroup(own, unit)) {
                self.store(address, run.offset + at * unit.bytes(), value, alignment.take().unwrap_or(1), manner);
            }
        }
        Ok(Vec::new())
    }

    /// Replaces a value atomically, and gives the old one.
    pub fn update(
        &mut self,
        address: Reg,
        ty: Type,
        manner: Manner,
        change: impl FnOnce(&mut Self, &[Reg]) -> Coded,
    ) -> Coded {
        let old = self.atomically(address, layout::extent(ty)?.size, |coder| {
            let old = coder.load_unpolled(address, ty, None, manner)?;
            let new = change(coder, &old)?;
            coder.store_value(address, ty, &new, None, manner)?;
            Ok(old)
        })?;
        self.poll();
        Ok(old)
    }

    pub fn update_with(&mut self, address: Reg, operation: Binary, value: Value, manner: Manner) -> Coded {
        self.update(address, value.ty(), manner, |coder, old| Ok(coder.combine_all(operation, old, &coder.get(value))))
    }

    pub fn combine_all(&mut self, operation: Binary, a: &[Reg], b: &[Reg]) -> Regs {
        a.iter().zip(b).map(|(&a, &b)| self.binary(operation, a, b)).collect()
    }

    /// Whether all bits agree. A loop that changes part of a word compares the rest, defined or not, with itself.
    pub fn are_identical(&mut self, a: &[Reg], b: &[Reg]) -> Reg {
        a.iter().zip(b).fold(self.truth(true), |all, (&a, &b)| {
            let is_same = self.spreading([a, b], all.ty, Spread::Frozen, |[a, b]| Some((a == b).into()));
            self.and(all, is_same)
        })
    }

    /// Gives the old value.
    pub fn compare_and_swap(&mut self, address: Reg, expected: Value, new: Value, manner: Manner) -> Coded {
        self.update(address, new.ty(), manner, |coder, old| {
            let is_expected = coder.are_identical(old, &coder.get(expected));
            Ok(coder.select_all(is_expected, &coder.get(new), old))
        })
    }

    pub fn allocate_heap(&mut self, bytes: Reg, owner: Owner) -> Reg {
        let owner = if owner == Owner::Host && !self.is_host() { Owner::Device } else { owner };
        self.per_lane(&[bytes], I64, move |cx, lane, bytes| {
            let allocation = cx.allocate(lane, bytes[0], owner)?;
            allocation.is_on_heap = true;
            Ok(allocation.base)
        })
    }

    pub fn allocate_stack(&mut self, bytes: Reg) -> Reg {
        let (depth, owner) = (self.draft.scopes.len(), if self.is_host() { Owner::Host } else { Owner::Private });
        self.draft.scopes.last_mut().into_iter().for_each(|has_allocated| *has_allocated = true);
        self.per_lane(&[bytes], I64, move |cx, lane, bytes| cx.push_on_stack(lane, bytes[0], depth, owner))
    }

    /// The block's buffer that `declaration` stands for; `part` tells several of one op apart.
    pub fn workgroup_buffer(&mut self, declaration: Op<'a>, part: usize, bytes: Reg) -> Reg {
        let site = self.program.site_of_part(declaration, part);
        let result = self.fresh(I64);
        self.effect(move |cx| {
            let address = cx.workgroup_buffer(site, cx.word(bytes, cx.first_lane())?)?;
            cx.regs.set_all(result, cx.mask, Datum::known(address));
            Ok(Flow::Next)
        });
        result
    }

    /// A buffer of the block that only the present op uses, and that a chip need not have room for.
    pub fn scratch_buffer(&mut self, bytes: Reg) -> Reg {
        self.per_lane(&[bytes], I64, |cx, lane, bytes| {
            if let Some(&address) = cx.block().scratch.get(&cx.site) {
                return Ok(address);
            }
            let address = cx.allocate(lane, bytes[0], Owner::Workgroup)?.base;
            cx.cluster.blocks[cx.wave.rank].scratch.insert(cx.site, address);
            Ok(address)
        })
    }

    pub fn dynamic_workgroup_buffer(&mut self) -> Reg {
        self.per_lane(&[], I64, |cx, _, _| {
            cx.workgroup_buffer(cx.cluster.launch, cx.cluster.shape.dynamic_shared_bytes)
        })
    }

    /// A product that is too large for any allocation if it does not fit.
    pub fn size_product(&mut self, a: Reg, b: Reg) -> Reg {
        self.formula([a, b], I64, |[a, b]| (a * b).min(i64::MAX as u128))
    }

    pub fn memref(&mut self, value: Value) -> Coded<MemRef> {
        self.memref_of(value.ty(), &self.get(value))
    }

    /// Has constants for all that the type states.
    pub fn memref_of(&mut self, ty: Type, regs: &[Reg]) -> Coded<MemRef> {
        let (rank, element) = (ty.rank(), ty.element_or_self());
        if !ty.is_memref() && !ty.is_tensor() || regs.len() != 3 + 2 * rank {
            return Err(format!("is simulated only for a ranked memref or tensor, not for a {ty}"));
        }
        let layout = if ty.is_tensor() { Some((row_major_strides(ty.dims()), 0)) } else { ty.strides_and_offset() };
        let (strides, offset) = layout.unwrap_or_else(|| (vec![DYNAMIC; rank].into(), DYNAMIC));
        let stated = [&[DYNAMIC, DYNAMIC, offset], ty.dims(), &strides].concat();
        let regs: Regs =
            regs.iter().zip(stated).map(|(&reg, it)| if it == DYNAMIC { reg } else { self.index(it) }).collect();
        Ok(MemRef {
            allocated: regs[0],
            aligned: regs[1],
            offset: regs[2],
            sizes: regs[3..3 + rank].to_vec(),
            strides: regs[3 + rank..].to_vec(),
            element,
            element_bytes: layout::extent(element)?.size as i64,
            is_checked: !ty.memory_space().is_some_and(|space| space.is(attrs::amdgpu::ADDRESS_SPACE)),
            is_tensor: ty.is_tensor(),
        })
    }

    /// A memref in new memory, which `place` gives for a size in bytes. `dynamic` holds the sizes that the type leaves
    /// open, and then its open offset and strides. A layout that has no strides cannot be told from the identity.
    pub fn new_memref(
        &mut self,
        ty: Type,
        dynamic: &[Reg],
        place: impl FnOnce(&mut Self, Reg) -> Reg,
    ) -> Coded<MemRef> {
        let mut dynamic = dynamic.iter().copied();
        let mut numbers = |coder: &mut Self, stated: &[i64]| -> Coded {
            let number = |&it: &i64| if it == DYNAMIC { dynamic.next() } else { Some(coder.index(it)) };
            stated.iter().map(number).collect::<Option<_>>().ok_or_else(|| format!("lacks a size or stride of {ty}"))
        };
        let sizes = numbers(self, ty.dims())?;
        let (offset, strides) = match ty.strides_and_offset().filter(|_| ty.layout().is_some()) {
            Some((strides, offset)) => (numbers(self, &[offset])?[0], numbers(self, &strides)?),
            None => (self.index(0), self.dense_strides(&sizes)),
        };
        let mut count = self.with(Binary::Add, offset, 1);
        for (&size, &stride) in sizes.iter().zip(&strides) {
            let is_size = self.relate_to(super::Relation::Sge, size, 0);
            self.demand(is_size, Kind::Undefined, "has a negative size");
            count = self.formula([count, size, stride], I64, |[count, size, stride]| match count.min(size) {
                0 => 0,
                _ => (count + (size - 1) * if stride >> 63 == 0 { stride } else { 0 }).min(i64::MAX as u128),
            });
        }
        let element_bytes = self.index(layout::extent(ty.element_or_self())?.size);
        let bytes = self.size_product(count, element_bytes);
        let address = place(self, bytes);
        self.memref_of(ty, &[&[address, address, offset], &sizes[..], &strides].concat())
    }

    /// The strides under which the sizes leave no gaps.
    pub fn dense_strides(&mut self, sizes: &[Reg]) -> Regs {
        let mut strides = vec![self.index(1); sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = self.mul(strides[dim], sizes[dim]);
        }
        strides
    }

    pub fn unchecked_address(&mut self, memref: &MemRef, indices: &[Reg]) -> Reg {
        let position = self.dot(memref.offset, indices, &memref.strides);
        let bytes = self.with(Binary::Mul, position, memref.element_bytes);
        if memref.is_checked { self.add(memref.aligned, bytes) } else { self.advance_in_buffer(memref.aligned, bytes) }
    }

    /// The offset into a buffer resource has 32 bits, and wraps.
    pub fn advance_in_buffer(&mut self, pointer: Reg, bytes: Reg) -> Reg {
        const LOW: u128 = u32::MAX as u128;
        self.formula([pointer, bytes], I64, |[pointer, bytes]| pointer & !LOW | (pointer + bytes) & LOW)
    }

    /// Of an element, each of whose indices must be below its size.
    pub fn address(&mut self, memref: &MemRef, indices: &[Reg]) -> Reg {
        if !memref.is_checked {
            return self.unchecked_address(memref, indices);
        }
        let fixed_address = match indices.len() {
            1 => Self::fixed_address::<1>,
            2 => Self::fixed_address::<2>,
            _ => Self::fixed_address::<3>,
        };
        if let Some(address) = fixed_address(self, memref, indices) {
            return address;
        }
        let MemRef { aligned, offset, sizes, strides, element_bytes, .. } = memref.clone();
        let (result, indices, bytes, noun) = (self.fresh(I64), indices.to_vec(), element_bytes as u64, memref.noun());
        let inputs: Regs =
            memref.regs()[1..].iter().chain(&indices).copied().filter(|&it| self.value_of(it).is_none()).collect();
        self.effect(move |cx| {
            inputs.iter().try_for_each(|&input| cx.need(input))?;
            // All lanes are computed, since that is quicker than choosing; only the active ones are kept.
            let (row, mut positions, mut outside) = (cx.regs.row(result), [0u64; 64], 0);
            positions.iter_mut().zip(cx.regs.row(offset)).for_each(|(position, offset)| *position = offset.get());
            for ((&index, &size), &stride) in indices.iter().zip(&sizes).zip(&strides) {
                let rows = cx.regs.row(index).iter().zip(cx.regs.row(size)).zip(cx.regs.row(stride));
                for (lane, (position, ((index, size), stride))) in positions.iter_mut().zip(rows).enumerate() {
                    *position = position.wrapping_add(index.get().wrapping_mul(stride.get()));
                    if index.get() >= size.get() {
                        outside |= 1u64 << lane;
                    }
                }
            }
            if outside & cx.mask != 0 {
                return Err(out_of_bounds(
                    cx,
                    (outside & cx.mask).trailing_zeros() as usize,
                    (noun, aligned),
                    &indices,
                    &sizes,
                ));
            }
            let bases = cx.regs.row(aligned);
            cx.lanes()
                .for_each(|lane| row[lane].set(bases[lane].get().wrapping_add(positions[lane].wrapping_mul(bytes))));
            Ok(Flow::Next)
        });
        result
    }

    /// The same, but quicker, where the type states the whole layout.
    fn fixed_address<const RANK: usize>(&mut self, memref: &MemRef, indices: &[Reg]) -> Option<Reg> {
        let (indices, size_regs): ([Reg; RANK], [Reg; RANK]) = (fixed(indices).ok()?, fixed(&memref.sizes).ok()?);
        let scaled = |regs: &[Reg], factor: i64| -> Option<Vec<u64>> {
            regs.iter().map(|&reg| Some((self.value_of(reg)? as u64).wrapping_mul(factor as u64))).collect()
        };
        let sizes: [u64; RANK] = scaled(&size_regs, 1)?.try_into().ok()?;
        let steps: [u64; RANK] = scaled(&memref.strides, memref.element_bytes)?.try_into().ok()?;
        let start = scaled(&[memref.offset], memref.element_bytes)?[0];
        let (aligned, result, noun) = (memref.aligned, self.fresh(I64), memref.noun());
        self.effect(move |cx| {
            indices.iter().chain([&aligned]).try_for_each(|&input| cx.need(input))?;
            let count = 64 - cx.mask.leading_zeros() as usize;
            let ([bases, row], rows) =
                ([aligned, result].map(|it| &cx.regs.row(it)[..count]), indices.map(|it| &cx.regs.row(it)[..count]));
            let mut locate = |lane: usize| {
                let mut address = bases[lane].get().wrapping_add(start);
                for dim in 0..RANK {
                    let index = rows[dim][lane].get();
                    (index < sizes[dim]).then_some(()).ok_or(lane)?;
                    address = address.wrapping_add(index.wrapping_mul(steps[dim]));
                }
                row[lane].set(address);
                Ok(())
            };
            let outcome = match cx.mask == first_lanes(count) {
                true => (0..count).try_for_each(&mut locate),
                false => cx.lanes().try_for_each(locate),
            };
            outcome.map(|()| Flow::Next).map_err(|lane| out_of_bounds(cx, lane, (noun, aligned), &indices, &size_regs))
        });
        Some(result)
    }

    /// The indices, with a position added to the last of them.
    pub fn shifted(&mut self, indices: &[Reg], position: &[i64]) -> Regs {
        let shifts = std::iter::repeat_n(&0, indices.len().saturating_sub(position.len())).chain(position);
        indices.iter().zip(shifts).map(|(&index, &shift)| self.with(Binary::Add, index, shift)).collect()
    }

    /// The address of the element that a memref operand and its indices name.
    pub fn element_address(&mut self, memref: Value, indices: Values) -> Coded<Reg> {
        let (memref, indices) = (self.memref(memref)?, self.all(indices));
        Ok(self.address(&memref, &indices))
    }
}
