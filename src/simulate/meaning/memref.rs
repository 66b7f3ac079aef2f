//! Allocating memrefs, and reading and writing their elements.

use super::{Meaning, nothing, on};
use crate::ir::{Attr, Op, Type, Value};
use crate::simulate::coder::{Binary, Coded, Coder, MemRef, Regs, layout};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::memory::Owner;
use crate::simulate::machine::registers::Reg;
use crate::spec::cases::{AddressSpace, AtomicRMWKind, NVVMMemorySpace};
use crate::spec::ops::memref;
use crate::spec::prelude::*;
use crate::spec::{attrs, field};

/// On both vendors' chips.
pub const WORKGROUP_SPACE: i64 = 3;

pub static OPS: &[Meaning] = &[
    on(&[memref::ALLOC, memref::ALLOCA], |c, op| {
        let ty = op.result(0).ty();
        let memref = c.new_memref(ty, &c.all(op.operands()), |c, bytes| match op.is(memref::ALLOC) {
            _ if is_workgroup(c, ty) => c.workgroup_buffer(op, 0, bytes),
            true => c.allocate_heap(bytes, Owner::Host),
            false => c.allocate_stack(bytes),
        });
        Ok(memref?.regs())
    }),
    on(&[memref::REALLOC], reallocate),
    on(&[memref::DEALLOC], |c, op| {
        if is_workgroup(c, op.operand(0).ty()) {
            return Ok(Vec::new());
        }
        let allocated = descriptor_word(c, op.operand(0), 0);
        c.act(&[allocated], |cx, lane, address| cx.free(lane, address[0]))
    }),
    on(&[memref::GET_GLOBAL], get_global),
    on(&[memref::LOAD], |c, op| {
        let address = c.element_address(op.operand(0), op.group(field::indices))?;
        c.load_value(
            address,
            op.result(0).ty(),
            alignment(op),
            if c.is_guess(op) { Manner::RELAXED } else { Manner::PLAIN },
        )
    }),
    on(&[memref::STORE], |c, op| {
        let address = c.element_address(op.operand(1), op.group(field::indices))?;
        c.store_value(address, op.operand(0).ty(), &c.get(op.operand(0)), alignment(op), Manner::PLAIN)
    }),
    on(&[memref::ATOMIC_RMW], |c, op| {
        let address = c.element_address(op.operand(1), op.group(field::indices))?;
        c.update_with(address, atomic_operation(op.get(field::kind)), op.operand(0), Manner::ORDERED)
    }),
    on(&[memref::GENERIC_ATOMIC_RMW], |c, op| {
        let address = c.element_address(op.operand(0), op.group(field::indices))?;
        c.update(address, op.result(0).ty(), Manner::ORDERED, |c, old| c.region(op.region(0), old))
    }),
    on(&[memref::COPY], |c, op| {
        let [from, to] = [unranked(c, op.operand(0))?, unranked(c, op.operand(1))?];
        let bytes = c.index(layout::extent(op.operand(0).ty().element_or_self())?.size);
        c.act(&[&[bytes], &from[..], &to].concat(), |cx, lane, x| cx.copy_view(lane, x[0], [x[1], x[2]], [x[3], x[4]]))
    }),
    on(&[memref::PREFETCH, memref::DMA_WAIT], nothing),
    on(&[memref::DMA_START], |c, op| {
        let mut rest = op.operands();
        let mut side = || {
            let (memref, rank) = (rest.at(0), rest.at(0).ty().rank());
            let indices = c.all(rest.slice(1..=rank));
            rest = rest.slice(rank + 1..);
            Transfer { memref, indices }
        };
        let sides = [side(), side()];
        let counts = [c.get(rest.at(0)), c.all(rest.slice(2 + rest.at(1).ty().rank()..))].concat();
        dma(c, sides, &counts)
    }),
];

pub fn alignment(op: Op) -> Option<u64> {
    op.int(field::alignment).map(|it| it as u64).filter(|it| it.is_power_of_two())
}

pub fn is_workgroup(c: &Coder, memref: Type) -> bool {
    let is_it = |space: Attr| {
        space.as_i64() == Some(WORKGROUP_SPACE)
            || space.case_of(attrs::gpu::ADDRESS_SPACE) == Some(AddressSpace::Workgroup)
            || space.case_of(attrs::nvvm::MEMORY_SPACE) == Some(NVVMMemorySpace::Shared)
    };
    !c.is_host() && memref.memory_space().is_some_and(is_it)
}

pub fn atomic_operation(kind: AtomicRMWKind) -> Binary {
    match kind {
        AtomicRMWKind::Addf => Binary::AddF,
        AtomicRMWKind::Addi => Binary::Add,
        AtomicRMWKind::Andi => Binary::And,
        AtomicRMWKind::Assign => Binary::Second,
        AtomicRMWKind::Maximumf => Binary::Maximum,
        AtomicRMWKind::Maxnumf => Binary::MaxNum,
        AtomicRMWKind::Maxs => Binary::MaxS,
        AtomicRMWKind::Maxu => Binary::MaxU,
        AtomicRMWKind::Minimumf => Binary::Minimum,
        AtomicRMWKind::Minnumf => Binary::MinNum,
        AtomicRMWKind::Mins => Binary::MinS,
        AtomicRMWKind::Minu => Binary::MinU,
        AtomicRMWKind::Mulf => Binary::MulF,
        AtomicRMWKind::Muli => Binary::Mul,
        AtomicRMWKind::Ori => Binary::Or,
        AtomicRMWKind::Xori => Binary::Xor,
    }
}

/// Of any memref: its rank, and the address of its descriptor.
pub fn unranked(c: &mut Coder, memref: Value) -> Coded {
    if memref.ty().is_unranked_memref() {
        return Ok(c.get(memref));
    }
    let descriptor = c.memref(memref)?.regs();
    let address = c.per_lane(&descriptor, descriptor[0].ty, |cx, lane, words| cx.record(lane, words));
    Ok(vec![c.index(memref.ty().rank()), address])
}

/// Of any memref or tensor.
pub fn descriptor_word(c: &mut Coder, memref: Value, at: usize) -> Reg {
    let regs = c.get(memref);
    match layout::is_unranked(memref.ty()) {
        true => c.load(regs[1], 8 * at as u64, regs[1].ty, 8, Manner::PLAIN),
        false => regs[at],
    }
}

fn get_global<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let (global, ty) = (c.lookup(op, op.attr(field::name).unwrap_or(Attr::UNIT))?, op.result(0).ty());
    let count = ty.element_count().map_or(u64::MAX, |count| count as u64);
    let bytes = count.saturating_mul(layout::extent(ty.element_or_self())?.size);
    let address = match (is_workgroup(c, ty), c.index(bytes)) {
        (true, _) if bytes == 0 => c.dynamic_workgroup_buffer(),
        (true, bytes) => c.workgroup_buffer(global, 0, bytes),
        (false, _) => c.global(global, bytes, global.attr(field::initial_value), ty.element_or_self())?,
    };
    Ok(c.new_memref(ty, &[], |_, _| address)?.regs())
}

fn reallocate(c: &mut Coder, op: Op) -> Coded {
    let old = c.memref(op.operand(0))?;
    let new = c.new_memref(op.result(0).ty(), &c.all(op.operands().slice(1..)), |c, bytes| {
        c.allocate_heap(bytes, Owner::Host)
    })?;
    let count = c.binary(Binary::MinU, old.sizes[0], new.sizes[0]);
    let bytes = c.with(Binary::Mul, count, old.element_bytes);
    c.act(&[new.aligned, old.aligned, bytes, old.allocated], |cx, lane, x| {
        cx.copy(lane, [x[0], x[1], x[2]], Manner::PLAIN)?;
        cx.free(lane, x[3])
    })?;
    Ok(new.regs())
}

/// One end of a DMA.
pub struct Transfer<'a> {
    pub memref: Value<'a>,
    pub indices: Regs,
}

/// Copies at once. `counts` holds the number of elements, and perhaps a stride and the elements in each; the stride is
/// that of the slower memory, whose space has the lower number.
pub fn dma(c: &mut Coder, sides: [Transfer; 2], counts: &[Reg]) -> Coded {
    let spaces = sides.each_ref().map(|side| side.memref.ty().memory_space().and_then(Attr::as_i64).unwrap_or(0));
    let (strided, memrefs): (_, [MemRef; 2]) =
        (usize::from(spaces[1] < spaces[0]), [c.memref(sides[0].memref)?, c.memref(sides[1].memref)?]);
    let starts = [0, 1].map(|side| c.address(&memrefs[side], &sides[side].indices));
    let is_alike = c.truth(memrefs[0].element == memrefs[1].element);
    c.demand(is_alike, Kind::Undefined, "copies between different element types");
    c.each_index(&counts[..1], |c, at| {
        let mut places = [at[0]; 2];
        if let &[_, stride, run] = counts {
            let (whole, rest) = (c.binary(Binary::DivU, at[0], run), c.binary(Binary::RemU, at[0], run));
            places[strided] = c.dot(rest, &[whole], &[stride]);
        }
        let bytes = c.index(memrefs[0].element_bytes);
        let [from, to] = [0, 1].map(|side| c.dot(starts[side], &[places[side]], &[bytes]));
        c.act(&[to, from, bytes], |cx, lane, x| cx.copy(lane, [x[0], x[1], x[2]], Manner::PLAIN))
    })
}
