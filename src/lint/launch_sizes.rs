//! Whether the known sizes of a launch are within what the chip allows and what the kernel was promised.

use rustc_hash::FxHashMap;

use crate::dialects::gpu::launch::{block_size, cluster_size, grid_size};
use crate::ir::{Attr, Name, Op, Values, joined};
use crate::rewrite::ConstantValue;
use crate::spec::ops::builtin::UNREALIZED_CONVERSION_CAST;
use crate::spec::ops::gpu::LAUNCH_FUNC;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::target::chips::{Chip, MOST_THREADS};

const AXES: [&str; 3] = ["x", "y", "z"];

type Triple = [Option<i128>; 3];

/// An `i32` size is unsigned.
fn constants(sizes: Values) -> Triple {
    [0, 1, 2].map(|axis| {
        let size = sizes.at(axis);
        let number = size
            .constant_int()
            .or_else(|| size.defined_by(UNREALIZED_CONVERSION_CAST)?.operands().first()?.constant_int())?;
        Some(if size.ty().storage_width() == 32 { (number as u32).into() } else { number.into() })
    })
}

/// Unknown sizes count as 1, so this is never too large.
fn least_count(sizes: Triple) -> i128 {
    sizes.into_iter().flatten().fold(1, i128::saturating_mul)
}

/// The `gpu.launch_func`s of a program, by the names of their module and kernel.
pub struct KernelLaunches<'a>(FxHashMap<[Name; 2], Vec<Op<'a>>>);

impl<'a> KernelLaunches<'a> {
    pub fn new(root: Op<'a>) -> Self {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for launch in root.preorder().filter(|op| op.is(LAUNCH_FUNC)) {
            if let Some(&[module, .., kernel]) = launch.attr(field::kernel).and_then(Attr::as_symbol_ref) {
                all.entry([module, kernel]).or_default().push(launch);
            }
        }
        KernelLaunches(all)
    }

    pub fn of(&self, kernel: Op) -> &[Op<'a>] {
        let names = kernel.parent().and_then(Op::symbol_name).zip(kernel.symbol_name());
        names.and_then(|(module, kernel)| self.0.get(&[module, kernel])).map_or(&[], Vec::as_slice)
    }
}

pub struct Sizes {
    pub grid: Triple,
    pub block: Triple,
    pub cluster: Option<Triple>,
    pub dynamic_bytes: Option<u64>,
}

impl Sizes {
    /// Those that are constants.
    pub fn of(launch: Op) -> Sizes {
        Sizes {
            grid: constants(grid_size(launch)),
            block: constants(block_size(launch)),
            cluster: cluster_size(launch).map(constants),
            dynamic_bytes: launch.optional(field::dynamicSharedMemorySize).and_then(|size| size.constant()?.as_u64()),
        }
    }

    /// `static_bytes` gives the shared memory that the kernel declares. The error follows the launch's name.
    pub fn check_chip(&self, chip: &Chip, static_bytes: impl FnOnce() -> u64) -> Result<(), String> {
        let (grid, block) = (self.grid, self.block);
        let beyond = |what: String, limit: i128| format!("has {what}, but {} allows at most {limit}", chip.name);
        for (what, sizes, least, limits) in
            [("blocks", grid, 0, chip.family.grid_limits), ("threads", block, 1, chip.family.block_limits)]
        {
            for ((size, limit), axis) in sizes.into_iter().zip(limits).zip(AXES) {
                match size {
                    Some(size) if size < least => return Err(format!("has {size} {what} along {axis}")),
                    Some(size) if size > limit.into() => {
                        return Err(beyond(format!("{size} {what} along {axis}"), limit.into()));
                    }
                    _ => {}
                }
            }
        }
        if least_count(block) > MOST_THREADS.into() {
            return Err(beyond(format!("{} threads in a block", least_count(block)), MOST_THREADS.into()));
        }

        let mut extents = (0..3).map(|axis| (least_count([grid[axis], block[axis], None]), AXES[axis]));
        if let Some((threads, axis)) = extents.find(|&(threads, _)| threads > chip.family.extent_limit.into()) {
            return Err(beyond(format!("{threads} threads in all along {axis}"), chip.family.extent_limit.into()));
        }
        if let Some(bytes) = self.dynamic_bytes {
            let declared = static_bytes();
            if bytes.saturating_add(declared) > chip.block_shared_memory {
                return Err(beyond(
                    format!("{bytes} bytes of dynamic and {declared} of static shared memory"),
                    chip.block_shared_memory.into(),
                ));
            }
        }
        let Some(cluster) = self.cluster else { return Ok(()) };
        if least_count(cluster) > chip.most_cluster_blocks().into() {
            return Err(beyond(
                format!("{} blocks in a cluster", least_count(cluster)),
                chip.most_cluster_blocks().into(),
            ));
        }
        match (0..3).find(|&axis| {
            cluster[axis].is_some_and(|size| size < 1 || grid[axis].is_some_and(|blocks| blocks % size != 0))
        }) {
            Some(axis) => Err(format!("has a grid that is no whole number of clusters along {}", AXES[axis])),
            None => Ok(()),
        }
    }
}

/// The attributes that state the sizes of the block, the grid and the cluster, and those that bound the block's.
const PROMISES: [&[FieldName]; 4] = [
    &[field::known_block_size, field::gpu::known_block_size, field::rocdl::reqd_work_group_size, field::nvvm::reqntid],
    &[field::known_grid_size, field::gpu::known_grid_size],
    &[field::known_cluster_size, field::gpu::known_cluster_size, field::nvvm::cluster_dim],
    &[field::nvvm::maxntid, field::rocdl::max_flat_work_group_size, field::rocdl::flat_work_group_size],
];

/// What a kernel says of its launches.
pub struct Promises([Vec<(FieldName<'static>, Attr)>; 4]);

impl Promises {
    pub fn of(kernel: Op) -> Promises {
        Promises(PROMISES.map(|names| names.iter().filter_map(|&name| Some((name, kernel.attr(name)?))).collect()))
    }

    /// The sizes of a block, of the grid and of a cluster, where it states them.
    pub fn sizes(&self) -> [Option<[u32; 3]>; 3] {
        [0, 1, 2].map(|level| {
            let stated = self.0[level].iter().find_map(|(_, value)| value.as_ints())?;
            Some([0, 1, 2].map(|axis| stated.get(axis).map_or(1, |&size| size as u32)))
        })
    }

    pub fn check(&self, sizes: &Sizes) -> Result<(), String> {
        let broken = |name, promised: String| Err(format!("has sizes that break the kernel's '{name}' of {promised}"));
        let [exact @ .., bounds] = &self.0;
        for (sizes, promises) in [Some(sizes.block), Some(sizes.grid), sizes.cluster].into_iter().zip(exact) {
            for (name, promised) in promises.iter().filter_map(|&(name, value)| Some((name, value.as_ints()?))) {
                let differs =
                    |(size, &promised): (Option<i128>, &i64)| size.is_some_and(|it| it != (promised as u32).into());
                if sizes.into_iter().flatten().zip(promised).any(differs) {
                    return broken(name, joined(promised, ", "));
                }
            }
        }
        let most = |bound: Attr| {
            bound
                .as_i64()
                .or_else(|| Some(bound.as_ints()?.iter().fold(1, |all: i64, &size| all.saturating_mul(size))))
                .or_else(|| bound.as_str()?.split_once(',')?.1.trim().parse().ok())
        };
        let mut bounds = bounds.iter().filter_map(|&(name, bound)| Some((name, most(bound)?)));
        let exceeded = bounds.find(|&(_, most)| least_count(sizes.block) > most.into());
        exceeded.map_or(Ok(()), |(name, most)| broken(name, format!("at most {most} threads")))
    }
}
