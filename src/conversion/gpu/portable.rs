//! Spells out, for one chip, the portable device ops that MLIR's conversions leave behind.

use super::all_reduce::linear_thread;
use super::shuffle::{Route, constant_width, may_cross_halves};
use super::{lowered_for, small_floats};
use crate::conversion::gpu::build::BuildGpu;
use crate::dialects::amdgpu::Chipset;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::gpu::WAVE_SIZE;
use crate::dialects::llvm::types;
use crate::ir::{Attr, Ir, Name, OpId, OpKind, OpState, Place, Result, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{AllReduceOperation, CmpIPredicate, ShuffleMode};
use crate::spec::field;
use crate::spec::ops::{arith, cf, gpu, llvm, rocdl, scf};
use crate::spec::prelude::*;

/// What the expansions need to know of a chip.
#[derive(Clone, Copy)]
pub struct Subgroup {
    pub vendor: &'static Lanes,
    pub size: i64,
    /// Shuffles work within aligned runs of this many lanes.
    pub shuffle_width: i64,
    /// The chip's major version.
    pub generation: u32,
    /// Whether it has the vendor's instructions for reductions: DPP, or `redux.sync`.
    pub has_reductions: bool,
    /// Of an AMD chip that converts 8-bit floats.
    pub fp8_chipset: Option<Chipset>,
}

/// What the expansions leave to a vendor's dialect.
pub struct Lanes {
    /// A bit for each lane that runs the op, which may be known to be all that have not exited.
    pub active: fn(&mut Rewriter, Subgroup, bool) -> ValueId,
    /// Reads a word from one lane, given the active ones, which must all name the same source.
    pub read: fn(&mut Rewriter, Subgroup, [ValueId; 3]) -> ValueId,
    /// Reduces a value over the active lanes of the whole wave, if one instruction does that.
    pub reduce: fn(&mut Rewriter, AllReduceOperation, [ValueId; 2]) -> Option<ValueId>,
    /// Something quicker than a shuffle that gives each lane of a full wave the word of the lane whose number differs
    /// in one bit. The flag says that lanes which differ only in lower bits hold the same word.
    pub swap: fn(Subgroup, i64, bool) -> Option<Swap>,
    /// The ops that the vendor's conversion does not take.
    pub lacking: &'static [OpKind],
    /// Whether its chips differ in wave size, so that expanded code must say which it is for.
    pub has_several_sizes: bool,
}

pub type Swap = Box<dyn Fn(&mut Rewriter, ValueId) -> ValueId>;

pub fn expand(ir: &mut Ir, module: OpId, subgroup: Subgroup) -> Result {
    let ops: Vec<OpId> =
        ir.op(module).preorder().filter(|op| matches!(op.dialect(), "gpu" | "cf" | "arith")).map(|op| op.id).collect();
    let mut rewriter = Rewriter::new(ir, module);
    for op in ops {
        rewriter.go_to(op);
        let kind = rewriter.op(op).kind();
        if matches!(kind, gpu::SUBGROUP_SIZE | gpu::SUBGROUP_ID | gpu::NUM_SUBGROUPS | gpu::SUBGROUP_REDUCE)
            && subgroup.vendor.has_several_sizes
        {
            lowered_for::note(rewriter.ir, op, WAVE_SIZE, Attr::i64(subgroup.size));
        }
        match kind {
            arith::EXTF | arith::TRUNCF => {
                subgroup.fp8_chipset.and_then(|chip| small_floats::cast(&mut rewriter, op, chip))
            }
            gpu::SHUFFLE => subgroup.shuffle(&mut rewriter, op),
            gpu::SUBGROUP_SIZE => {
                let size = rewriter.integer(Type::INDEX, subgroup.size);
                rewriter.replace(op, &[size])
            }
            gpu::SUBGROUP_ID | gpu::NUM_SUBGROUPS => subgroup.count(&mut rewriter, op),
            gpu::SUBGROUP_REDUCE => subgroup.reduce(&mut rewriter, op),
            gpu::ROTATE => subgroup.rotate(&mut rewriter, op),
            gpu::SUBGROUP_BROADCAST if subgroup.vendor.lacking.contains(&kind) => subgroup.broadcast(&mut rewriter, op),
            cf::ASSERT if subgroup.vendor.lacking.contains(&kind) => print_and_trap(&mut rewriter, op),
            _ => None,
        };
    }
    rewriter.finish()
}

/// The lanes that a reduction combines: `size` of them, `stride` apart.
#[derive(Clone, Copy)]
struct Reduction {
    operation: AllReduceOperation,
    size: i64,
    stride: i64,
}

impl Subgroup {
    fn count(self, rewriter: &mut Rewriter, op: OpId) -> Matched {
        let (thread, threads) = linear_thread(rewriter);
        let size = rewriter.integer(Type::I32, self.size);
        let count = if rewriter.op(op).is(gpu::SUBGROUP_ID) {
            rewriter.apply(arith::DIVUI, &[thread, size])
        } else {
            let spare = rewriter.integer(Type::I32, self.size - 1);
            let rounded_up = rewriter.apply(arith::ADDI, &[threads, spare]);
            rewriter.apply(arith::DIVUI, &[rounded_up, size])
        };
        rewriter.replace_with(op, rewriter.build(arith::INDEX_CASTUI).operand(count).result(Type::INDEX))
    }

    /// Shuffles give nothing useful from a lane that is not running, so they serve only where all are.
    fn reduce(self, rewriter: &mut Rewriter, op: OpId) -> Matched {
        let view = rewriter.op(op);
        let reduce = gpu::SubgroupReduce(view);
        let (value, is_uniform) = (view.operand(0).id, reduce.uniform());
        let (size, stride) = (reduce.cluster_size().unwrap_or(self.size), reduce.cluster_stride());
        let reduction = Reduction { operation: reduce.op(), size, stride };
        if size < 1 || stride < 1 || size * stride > self.size {
            let error = view.error(format!("has clusters that do not fit a subgroup of {} lanes", self.size));
            return rewriter.fail(error);
        }
        bit_width(rewriter.ty(value))?;
        let active = self.active_lanes(rewriter, is_uniform);
        let is_whole = self.has_reductions && size == self.size;
        let at_once = is_whole.then(|| (self.vendor.reduce)(rewriter, reduction.operation, [value, active])).flatten();
        let result = if let Some(result) = at_once {
            result
        } else if size * stride > self.shuffle_width && !is_whole {
            self.reduce_lane_by_lane(rewriter, reduction, value, active)?
        } else {
            let all = rewriter.integer(rewriter.ty(active), -1);
            let is_full = rewriter.cmpi(CmpIPredicate::Eq, active, all);
            let choice = rewriter.create(rewriter.build(scf::IF).operand(is_full).result(rewriter.ty(value)));
            fill(rewriter, choice, 0, &[], |rewriter, _| {
                let result = self.reduce_by_swaps(rewriter, reduction, value, active)?;
                Some(rewriter.build(scf::YIELD).operand(result))
            })?;
            fill(rewriter, choice, 1, &[], |rewriter, _| {
                let result = self.reduce_lane_by_lane(rewriter, reduction, value, active)?;
                Some(rewriter.build(scf::YIELD).operand(result))
            })?;
            rewriter.op(choice).result(0).id
        };
        rewriter.replace(op, &[result])
    }

    fn reduce_by_swaps(
        self,
        rewriter: &mut Rewriter,
        reduction: Reduction,
        mut value: ValueId,
        active: ValueId,
    ) -> Option<ValueId> {
        let (Reduction { operation, size, stride }, mut has_swapped) = (reduction, false);
        let width = rewriter.integer(Type::I32, self.shuffle_width);
        for bit in (0..size.ilog2()).map(|step| stride << step) {
            let other = match self.has_reductions.then(|| (self.vendor.swap)(self, bit, stride == 1)).flatten() {
                Some(swap) => map_words(rewriter, value, swap).inspect(|_| has_swapped = true)?,
                None if has_swapped && size == self.size => {
                    return self.join_runs(rewriter, operation, [value, active], bit);
                }
                None => {
                    let offset = rewriter.integer(Type::I32, bit);
                    map_words(rewriter, value, |it, word| it.shuffle(ShuffleMode::Xor, word, offset, width)[0])?
                }
            };
            value = rewriter.combine(operation, value, other)?;
        }
        Some(value)
    }

    /// Each run of `length` lanes holds its own total. They are few, and reading one lane costs less than a shuffle.
    fn join_runs(
        self,
        rewriter: &mut Rewriter,
        operation: AllReduceOperation,
        [value, active]: [ValueId; 2],
        length: i64,
    ) -> Option<ValueId> {
        let mut total = None;
        for first in (0..self.size).step_by(length as usize) {
            let source = rewriter.integer(Type::I32, first);
            let part = map_words(rewriter, value, |rewriter, word| self.read_lane(rewriter, word, source, active))?;
            total = Some(total.map_or(Some(part), |total| rewriter.combine(operation, total, part))?);
        }
        total
    }

    /// Each active lane shows its value in turn, and the lanes of its cluster take that in.
    fn reduce_lane_by_lane(
        self,
        rewriter: &mut Rewriter,
        reduction: Reduction,
        value: ValueId,
        active: ValueId,
    ) -> Option<ValueId> {
        let lane = own_lane(rewriter);
        let cluster_bits = rewriter.integer(Type::I32, !((reduction.size - 1) * reduction.stride));
        let cluster = rewriter.apply(arith::ANDI, &[lane, cluster_bits]);
        let [none, one] = [0, 1].map(|number| rewriter.integer(rewriter.ty(active), number));
        let starts = [active, value, rewriter.integer(Type::I1, 0)];
        let types = starts.map(|start| rewriter.ty(start));
        let repeat = rewriter.create(rewriter.build(scf::WHILE).group(&starts).results(types));
        fill(rewriter, repeat, 0, &types, |rewriter, state| {
            let goes_on = rewriter.cmpi(CmpIPredicate::Ne, state[0], none);
            Some(rewriter.build(scf::CONDITION).operand(goes_on).group(state))
        })?;
        fill(rewriter, repeat, 1, &types, |rewriter, state| {
            let &[waiting, total, has_begun] = state else { return None };
            let source = lowest_lane(rewriter, waiting);
            let shown = map_words(rewriter, value, |rewriter, word| self.read_lane(rewriter, word, source, active))?;
            let source_cluster = rewriter.apply(arith::ANDI, &[source, cluster_bits]);
            let counts = rewriter.cmpi(CmpIPredicate::Eq, source_cluster, cluster);
            let combined = rewriter.combine(reduction.operation, total, shown)?;
            let taken = rewriter.apply(arith::SELECT, &[has_begun, combined, shown]);
            let total = rewriter.apply(arith::SELECT, &[counts, taken, total]);
            let has_begun = rewriter.apply(arith::ORI, &[has_begun, counts]);
            let below = rewriter.apply(arith::SUBI, &[waiting, one]);
            let waiting = rewriter.apply(arith::ANDI, &[waiting, below]);
            Some(rewriter.build(scf::YIELD).group(&[waiting, total, has_begun]))
        })?;
        Some(rewriter.op(repeat).result(1).id)
    }

    fn check_width(self, rewriter: &mut Rewriter, op: OpId, width: Option<i64>) -> Matched {
        let Some(width) = width.filter(|&width| width > self.size) else { return Some(()) };
        rewriter.fail(
            rewriter.op(op).error(format!("has a width of {width}, but a wave of this target has {} lanes", self.size)),
        )
    }

    /// Where the chip permutes only within half a wave, each lane shows its value in turn.
    fn shuffle(self, rewriter: &mut Rewriter, op: OpId) -> Matched {
        self.check_width(rewriter, op, constant_width(rewriter.op(op)))?;
        let view = Some(rewriter.op(op)).filter(|&view| self.shuffle_width < self.size && may_cross_halves(view))?;
        let (mode, &[value, offset, width]) = (gpu::Shuffle(view).mode(), view.operands().ids()) else { return None };
        bit_width(rewriter.ty(value))?;
        lowered_for::note(rewriter.ir, op, WAVE_SIZE, Attr::i64(self.size));
        let (lane, ty) = (own_lane(rewriter), rewriter.ty(value));
        let route = Route::new(rewriter, mode, lane, offset, width);
        let [zero, one] = [0, 1].map(|number| rewriter.integer(Type::I32, number));
        let repeat = rewriter.create(rewriter.build(scf::FOR).operands(&[zero, width, one, value]).result(ty));
        fill(rewriter, repeat, 0, &[Type::I32, ty], |rewriter, state| {
            let shown = map_words(rewriter, value, |rewriter, word| {
                rewriter.apply_as(rocdl::READLANE, &[word, state[0]], Type::I32)
            })?;
            let is_source = rewriter.cmpi(CmpIPredicate::Eq, state[0], route.source);
            let taken = rewriter.apply(arith::SELECT, &[is_source, shown, state[1]]);
            Some(rewriter.build(scf::YIELD).operand(taken))
        })?;
        rewriter.replace(op, &[rewriter.op(repeat).result(0).id, route.is_valid])
    }

    fn rotate(self, rewriter: &mut Rewriter, op: OpId) -> Matched {
        let view = rewriter.op(op);
        let (value, offset, width) = (view.operand(0).id, gpu::Rotate(view).offset(), gpu::Rotate(view).width());
        self.check_width(rewriter, op, Some(width))?;
        bit_width(rewriter.ty(value))?;
        let lane = own_lane(rewriter);
        let [offset, last, width] = [offset, width - 1, width].map(|number| rewriter.integer(Type::I32, number));
        let ahead = rewriter.apply(arith::ADDI, &[lane, offset]);
        let source = rewriter.apply(arith::ANDI, &[ahead, last]);
        let results = rewriter.shuffle(ShuffleMode::Idx, value, source, width);
        let shuffle = rewriter.value(results[0]).defining_op()?.id;
        rewriter.replace(op, &results);
        rewriter.go_to(shuffle);
        self.shuffle(rewriter, shuffle)
    }

    fn broadcast(self, rewriter: &mut Rewriter, op: OpId) -> Matched {
        let (value, lane) = (rewriter.op(op).operand(0).id, rewriter.op(op).optional(field::lane).map(|lane| lane.id));
        bit_width(rewriter.ty(value))?;
        let active = self.active_lanes(rewriter, false);
        let source = lane.unwrap_or_else(|| lowest_lane(rewriter, active));
        let result = map_words(rewriter, value, |rewriter, word| self.read_lane(rewriter, word, source, active))?;
        rewriter.replace(op, &[result])
    }

    fn active_lanes(self, rewriter: &mut Rewriter, is_uniform: bool) -> ValueId {
        (self.vendor.active)(rewriter, self, is_uniform)
    }

    fn read_lane(self, rewriter: &mut Rewriter, word: ValueId, source: ValueId, active: ValueId) -> ValueId {
        (self.vendor.read)(rewriter, self, [word, source, active])
    }
}

fn own_lane(rewriter: &mut Rewriter) -> ValueId {
    let lane = rewriter.apply_as(gpu::LANE_ID, &[], Type::INDEX);
    rewriter.apply_as(arith::INDEX_CASTUI, &[lane], Type::I32)
}

fn lowest_lane(rewriter: &mut Rewriter, mask: ValueId) -> ValueId {
    let lane = rewriter.emit(
        rewriter
            .build(llvm::INTR_CTTZ)
            .operand(mask)
            .attr(field::is_zero_poison, Attr::bool(true))
            .result(rewriter.ty(mask)),
    );
    convert(rewriter, llvm::TRUNC, lane, Type::I32)
}

/// Gives one of an op's regions its block, which `build` fills up to the terminator that it returns.
fn fill(
    rewriter: &mut Rewriter,
    op: OpId,
    region: usize,
    arguments: &[Type],
    build: impl FnOnce(&mut Rewriter, &[ValueId]) -> Option<OpState>,
) -> Matched {
    rewriter.at(Place::Before(op), |rewriter| {
        let block = rewriter.create_block(rewriter.op(op).region(region).id, None, arguments);
        let terminator = build(rewriter, &rewriter.ir.block(block).arguments().id_list())?;
        rewriter.create(terminator);
        Some(())
    })
}

/// For the types that [`map_words`] takes.
fn bit_width(ty: Type) -> Option<u32> {
    const MOST_BITS: u32 = 1 << 16;
    let lanes = u32::try_from(ty.element_count().unwrap_or(1))
        .ok()
        .filter(|_| types::is_compatible(ty) && !ty.is_scalable())?;
    lanes.checked_mul(ty.element_or_self().width()?).filter(|bits| (1..=MOST_BITS).contains(bits))
}

fn convert(rewriter: &mut Rewriter, cast: crate::ir::OpKind, value: ValueId, ty: Type) -> ValueId {
    if rewriter.ty(value) == ty { value } else { rewriter.apply_as(cast, &[value], ty) }
}

/// The value that has, in place of each of this one's 32-bit words, what `exchange` makes of it.
fn map_words(
    rewriter: &mut Rewriter,
    value: ValueId,
    mut exchange: impl FnMut(&mut Rewriter, ValueId) -> ValueId,
) -> Option<ValueId> {
    let (ty, bits) = (rewriter.ty(value), bit_width(rewriter.ty(value))?);
    let count = bits.div_ceil(32);
    let (exact, padded) = (Type::int(bits), Type::int(32 * count));
    let integer = convert(rewriter, llvm::BITCAST, value, exact);
    let mut words = convert(rewriter, llvm::ZEXT, integer, padded);
    if count == 1 {
        words = exchange(rewriter, words);
    } else {
        words = convert(rewriter, llvm::BITCAST, words, Type::vector(&[count.into()], Type::I32));
        for position in 0..count {
            let position = rewriter.integer(Type::I32, position.into());
            let word = rewriter.apply(llvm::EXTRACTELEMENT, &[words, position]);
            let word = exchange(rewriter, word);
            words = rewriter.apply(llvm::INSERTELEMENT, &[words, word, position]);
        }
    }
    let steps = [(llvm::BITCAST, padded), (llvm::TRUNC, exact), (llvm::BITCAST, ty)];
    Some(steps.into_iter().fold(words, |value, (cast, ty)| convert(rewriter, cast, value, ty)))
}

/// AMD's device libraries have neither `puts` nor `abort`.
fn print_and_trap(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (condition, message) = (rewriter.op(op).operand(0).id, cf::Assert(rewriter.op(op)).msg().bytes());
    let literal = message.split(|&byte| byte == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
    let format = Attr::string(Name::new([b"assertion failed: ", &literal[..], b"\n"].concat()));
    let no = rewriter.integer(Type::I1, 0);
    let has_failed = rewriter.cmpi(CmpIPredicate::Eq, condition, no);
    let choice = rewriter.create(rewriter.build(scf::IF).operand(has_failed));
    fill(rewriter, choice, 0, &[], |rewriter, _| {
        rewriter.create(rewriter.build(gpu::PRINTF).attr(field::format, format));
        rewriter.create(rewriter.build(llvm::INTR_TRAP));
        Some(rewriter.build(scf::YIELD))
    })?;
    rewriter.erase(op)
}
