//! Which values of a kernel depend on the thread's id, and, where arithmetic on constants tells, what they are.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::launch_sizes::{Promises, Sizes};
use crate::ir::{Op, OpKind, Type, Value, ValueId};
use crate::rewrite::ConstantValue;
use crate::spec::cases::{Case, CmpIPredicate, Dimension};
use crate::spec::field;
use crate::spec::ops::{affine, arith, gpu, scf};
use crate::spec::prelude::*;
use crate::target::chips::MOST_THREADS;

/// Of a larger grid, half as many at each end are looked at.
const MOST_BLOCKS: i64 = 64;
/// These bound the stack and the work for one kernel.
const MOST_DEPTH: usize = 128;
const MOST_NUMBERS: usize = 1 << 21;

#[derive(Clone, Default)]
pub struct Fact {
    /// Whether threads of one block may see different values.
    pub varies: bool,
    /// By block and then by thread. A shorter list repeats.
    pub numbers: Option<Rc<[i64]>>,
}

pub struct ThreadValues<'a> {
    kernel: Op<'a>,
    /// The only `gpu.launch_func` of the kernel.
    launch: Option<Op<'a>>,
    block: Option<[i64; 3]>,
    grid: Option<[i64; 3]>,
    facts: FxHashMap<ValueId, Fact>,
    numbers_made: usize,
}

fn constant(number: i64) -> Fact {
    Fact { varies: false, numbers: Some([number].into()) }
}

fn coordinate(number: i64, sizes: [i64; 3], axis: usize) -> i64 {
    number / sizes[..axis].iter().product::<i64>() % sizes[axis]
}

fn bits_of(ty: Type) -> Option<u32> {
    if ty.is_index() { Some(64) } else { ty.width().filter(|width| ty.is_integer() && (1..=64).contains(width)) }
}

impl<'a> ThreadValues<'a> {
    /// `kernel` is a function or a `gpu.launch`.
    pub fn new(kernel: Op<'a>, launch: Option<Op<'a>>) -> ThreadValues<'a> {
        let given = Some(kernel).filter(|op| op.is(gpu::LAUNCH)).or(launch).map(Sizes::of);
        let [block, grid, _] = Promises::of(kernel).sizes().map(|sizes| Some(sizes?.map(|size| Some(size.into()))));
        let known = |sizes: Option<[Option<i128>; 3]>, most: i64| {
            let sizes = sizes?.map(|size| size.and_then(|size| i64::try_from(size).ok()).unwrap_or(0));
            let count = sizes.iter().try_fold(1, |count: i64, &size| count.checked_mul(size).filter(|_| size > 0));
            (count? <= most).then_some(sizes)
        };
        let block = known(block.or(given.as_ref().map(|sizes| sizes.block)), MOST_THREADS.into());
        let grid = known(grid.or(given.map(|sizes| sizes.grid)), i64::MAX);
        ThreadValues { kernel, launch, block, grid, facts: FxHashMap::default(), numbers_made: 0 }
    }

    pub fn knows_block(&self) -> bool {
        self.block.is_some()
    }

    fn threads(&self) -> i64 {
        self.block.map_or(MOST_THREADS.into(), |sizes| sizes.iter().product())
    }

    pub fn of(&mut self, value: Value) -> Fact {
        self.at_depth(value, 0)
    }

    fn at_depth(&mut self, value: Value, depth: usize) -> Fact {
        if let Some(known) = self.facts.get(&value.id) {
            return known.clone();
        }
        let fact = match (value.constant_int(), value.defining_op()) {
            (Some(number), _) => constant(number),
            _ if depth > MOST_DEPTH => Fact::default(),
            (_, Some(op)) => self.of_result(op, depth + 1),
            _ => self.of_argument(value, depth + 1).unwrap_or_default(),
        };
        self.facts.insert(value.id, fact.clone());
        fact
    }

    fn of_argument(&mut self, value: Value, depth: usize) -> Option<Fact> {
        let (owner, position) = (value.argument_of().filter(|block| block.is_entry())?.parent_op()?, value.position());
        match owner.kind() {
            gpu::LAUNCH => {
                let kind = *[gpu::BLOCK_ID, gpu::THREAD_ID, gpu::GRID_DIM, gpu::BLOCK_DIM].get(position / 3)?;
                Some(self.of_id(kind, position % 3))
            }
            scf::FOR if position == 0 => Some(Fact { numbers: None, ..self.at_depth(owner.operand(0), depth) }),
            _ if owner == self.kernel && owner.is(gpu::FUNC) => {
                Some(constant(gpu::LaunchFunc(self.launch?).kernel_operands().get(position)?.constant_int()?))
            }
            _ => None,
        }
    }

    fn of_id(&mut self, kind: OpKind, axis: usize) -> Fact {
        let threads = self.threads();
        match (kind, self.block, self.grid) {
            (gpu::BLOCK_DIM, Some(sizes), _) | (gpu::GRID_DIM, _, Some(sizes)) => constant(sizes[axis]),
            (gpu::THREAD_ID, None, _) if axis > 0 => Fact { varies: true, numbers: None },
            (gpu::THREAD_ID, sizes, _) => {
                let sizes = sizes.unwrap_or([threads, 1, 1]);
                let numbers = (0..threads).map(|thread| coordinate(thread, sizes, axis)).collect();
                Fact { varies: sizes[axis] > 1, numbers: Some(numbers) }
            }
            (gpu::BLOCK_ID, _, Some(sizes)) if self.numbers_made < MOST_NUMBERS => {
                let (count, half) = (sizes.iter().product::<i64>(), MOST_BLOCKS / 2);
                let blocks = (0..count.min(half)).chain((count - half).max(half)..count);
                let ids = blocks.flat_map(|it| std::iter::repeat_n(coordinate(it, sizes, axis), threads as usize));
                let numbers: Rc<[i64]> = ids.collect();
                self.numbers_made += numbers.len();
                Fact { varies: false, numbers: Some(numbers) }
            }
            (gpu::GLOBAL_ID, ..) => {
                let parts = [gpu::BLOCK_ID, gpu::BLOCK_DIM, gpu::THREAD_ID].map(|kind| self.of_id(kind, axis));
                self.combine(&parts, |x| x[0].checked_mul(x[1])?.checked_add(x[2]))
            }
            _ => Fact::default(),
        }
    }

    fn of_result(&mut self, op: Op, depth: usize) -> Fact {
        const WIDEST_WAVE: i64 = 64;
        match op.kind() {
            gpu::THREAD_ID | gpu::BLOCK_ID | gpu::GLOBAL_ID | gpu::BLOCK_DIM | gpu::GRID_DIM => {
                self.of_id(op.kind(), op.get::<Dimension>(field::dimension).value() as usize)
            }
            gpu::LANE_ID => Fact { varies: self.threads() > 1, numbers: None },
            gpu::SUBGROUP_ID => Fact { varies: self.threads() > WIDEST_WAVE, numbers: None },
            // What is loaded or exchanged may well be the same in all threads.
            _ if !matches!(op.dialect(), "arith" | "index" | "affine") || op.regions().len() > 0 => Fact::default(),
            _ if !op.is_effect_free() => Fact::default(),
            _ => {
                let operands: Vec<Fact> = op.operands().map(|operand| self.at_depth(operand, depth)).collect();
                let widths = [op.operands(), op.results()].map(|values| bits_of(values.first()?.ty()));
                self.combine(&operands, |numbers| compute(op, [widths[0]?, widths[1]?], numbers))
            }
        }
    }

    /// What `formula` makes of the operands in each thread.
    pub fn combine(&mut self, operands: &[Fact], formula: impl Fn(&[i64]) -> Option<i64>) -> Fact {
        let lists: Option<Vec<&[i64]>> = operands.iter().map(|fact| fact.numbers.as_deref()).collect();
        let numbers = lists.filter(|_| self.numbers_made < MOST_NUMBERS).and_then(|lists| {
            let mut own = vec![0; lists.len()];
            let at = |index: usize| {
                own.iter_mut().zip(&lists).for_each(|(number, list)| *number = list[index % list.len()]);
                formula(&own)
            };
            (0..lists.iter().map(|list| list.len()).max()?).map(at).collect::<Option<Rc<[i64]>>>()
        });
        let Some(numbers) = numbers else { return Fact { varies: operands.iter().any(|it| it.varies), numbers: None } };
        self.numbers_made += numbers.len();
        let varies = numbers.chunks(self.threads() as usize).any(|block| block.iter().any(|&it| it != block[0]));
        Fact { varies, numbers: Some(numbers) }
    }
}

/// Numbers are sign-extended. `None` for an op that is not known, and for a result that is not defined.
fn compute(op: Op, [operand_bits, result_bits]: [u32; 2], x: &[i64]) -> Option<i64> {
    let unsigned = |at: usize| x[at] as u64 & u64::MAX >> (64 - operand_bits);
    let number = match (op.kind(), x) {
        (arith::INDEX_CAST | arith::EXTSI | arith::TRUNCI, &[a]) => a,
        (arith::INDEX_CASTUI | arith::EXTUI, [_]) => unsigned(0) as i64,
        (arith::ADDI, &[a, b]) => a.wrapping_add(b),
        (arith::SUBI, &[a, b]) => a.wrapping_sub(b),
        (arith::MULI, &[a, b]) => a.wrapping_mul(b),
        (arith::DIVSI, &[a, b]) => a.checked_div(b)?,
        (arith::REMSI, &[a, b]) => a.checked_rem(b)?,
        (arith::DIVUI, [_, _]) => unsigned(0).checked_div(unsigned(1))? as i64,
        (arith::REMUI, [_, _]) => unsigned(0).checked_rem(unsigned(1))? as i64,
        (arith::ANDI, &[a, b]) => a & b,
        (arith::ORI, &[a, b]) => a | b,
        (arith::XORI, &[a, b]) => a ^ b,
        (arith::SHLI, &[a, b]) => a.checked_shl(b.try_into().ok()?)?,
        (arith::SHRSI, &[a, b]) => a.checked_shr(b.try_into().ok()?)?,
        (arith::SHRUI, &[_, b]) => unsigned(0).checked_shr(b.try_into().ok()?)? as i64,
        (arith::MINSI, &[a, b]) => a.min(b),
        (arith::MAXSI, &[a, b]) => a.max(b),
        (arith::MINUI, [_, _]) => unsigned(0).min(unsigned(1)) as i64,
        (arith::MAXUI, [_, _]) => unsigned(0).max(unsigned(1)) as i64,
        (arith::SELECT, &[condition, a, b]) => [a, b][usize::from(condition == 0)],
        (arith::CMPI, &[a, b]) => i64::from(match op.get(field::predicate) {
            CmpIPredicate::Eq => unsigned(0) == unsigned(1),
            CmpIPredicate::Ne => unsigned(0) != unsigned(1),
            CmpIPredicate::Slt => a < b,
            CmpIPredicate::Sle => a <= b,
            CmpIPredicate::Sgt => a > b,
            CmpIPredicate::Sge => a >= b,
            CmpIPredicate::Ult => unsigned(0) < unsigned(1),
            CmpIPredicate::Ule => unsigned(0) <= unsigned(1),
            CmpIPredicate::Ugt => unsigned(0) > unsigned(1),
            CmpIPredicate::Uge => unsigned(0) >= unsigned(1),
        }),
        (affine::APPLY, _) => {
            let map = op.attr(field::map)?.as_affine_map().filter(|map| map.inputs() == x.len())?;
            let inputs: smallvec::SmallVec<[Option<i64>; 4]> = x.iter().copied().map(Some).collect();
            map.results.first()?.evaluate(&inputs[..map.dims], &inputs[map.dims..]).ok()?
        }
        _ => return None,
    };
    Some(number << (64 - result_bits) >> (64 - result_bits))
}
