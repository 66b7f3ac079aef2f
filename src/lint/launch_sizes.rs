//! Whether the constant sizes of a launch are within what the chip allows and what the kernel was promised.

use crate::dialects::gpu::launch::{block_size, cluster_size, grid_size};
use crate::ir::{Attr, Diagnostic, Op, Result, Values, joined};
use crate::rewrite::ConstantValue;
use crate::spec::ops::builtin::UNREALIZED_CONVERSION_CAST;
use crate::spec::ops::gpu::LaunchFunc;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::target::chips::{Chip, MOST_THREADS};

const AXES: [&str; 3] = ["x", "y", "z"];

/// An `i32` size is unsigned.
fn constants(sizes: Values) -> [Option<i128>; 3] {
    [0, 1, 2].map(|axis| {
        let size = sizes.at(axis);
        let number = size
            .constant_int()
            .or_else(|| size.defined_by(UNREALIZED_CONVERSION_CAST)?.operands().first()?.constant_int())?;
        Some(if size.ty().storage_width() == 32 { (number as u32).into() } else { number.into() })
    })
}

/// Unknown sizes count as 1, so this is never too large.
fn least_count(sizes: [Option<i128>; 3]) -> i128 {
    sizes.into_iter().flatten().fold(1, i128::saturating_mul)
}

/// `static_bytes` gives the shared memory that the kernel declares.
pub fn check_chip(launch: Op, chip: &Chip, static_bytes: impl FnOnce() -> u64) -> Result {
    let (grid, block) = (constants(grid_size(launch)), constants(block_size(launch)));
    let beyond =
        |what: String, limit: i128| launch.error(format!("has {what}, but {} allows at most {limit}", chip.name));
    for (what, sizes, least, limits) in
        [("blocks", grid, 0, chip.family.grid_limits), ("threads", block, 1, chip.family.block_limits)]
    {
        for ((size, limit), axis) in sizes.into_iter().zip(limits).zip(AXES) {
            match size {
                Some(size) if size < least => return Err(launch.error(format!("has {size} {what} along {axis}"))),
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
    if let Some(bytes) = LaunchFunc(launch).dynamic_shared_memory_size().and_then(|size| size.constant()?.as_u64()) {
        let declared = static_bytes();
        if bytes.saturating_add(declared) > chip.block_shared_memory {
            return Err(beyond(
                format!("{bytes} bytes of dynamic and {declared} of static shared memory"),
                chip.block_shared_memory.into(),
            ));
        }
    }
    let Some(cluster) = cluster_size(launch).map(constants) else { return Ok(()) };
    if least_count(cluster) > chip.most_cluster_blocks().into() {
        return Err(beyond(format!("{} blocks in a cluster", least_count(cluster)), chip.most_cluster_blocks().into()));
    }
    match (0..3)
        .find(|&axis| cluster[axis].is_some_and(|size| size < 1 || grid[axis].is_some_and(|blocks| blocks % size != 0)))
    {
        Some(axis) => Err(launch.error(format!("has a grid that is no whole number of clusters along {}", AXES[axis]))),
        None => Ok(()),
    }
}

pub fn check_promises(launch: Op, kernel: Op) -> Result {
    let broken = |name: FieldName, promised: String| -> Diagnostic {
        launch
            .error(format!("has sizes that break the kernel's '{name}' of {promised}"))
            .with_note(kernel.loc(), "see the kernel definition here")
    };
    let (grid, block) = (Some(grid_size(launch)), Some(block_size(launch)));
    let exact = [
        (
            block,
            &[
                field::known_block_size,
                field::gpu::known_block_size,
                field::rocdl::reqd_work_group_size,
                field::nvvm::reqntid,
            ][..],
        ),
        (grid, &[field::known_grid_size, field::gpu::known_grid_size]),
        (cluster_size(launch), &[field::known_cluster_size, field::gpu::known_cluster_size, field::nvvm::cluster_dim]),
    ];
    for (sizes, names) in exact.into_iter().filter_map(|(sizes, names)| Some((constants(sizes?), names))) {
        for (name, promised) in names.iter().filter_map(|&name| Some((name, kernel.attr(name)?.as_ints()?))) {
            if sizes
                .iter()
                .zip(promised)
                .any(|(size, &promised)| size.is_some_and(|size| size != (promised as u32).into()))
            {
                return Err(broken(name, joined(promised, ", ")));
            }
        }
    }
    let most = |bound: Attr| {
        bound
            .as_i64()
            .or_else(|| Some(bound.as_ints()?.iter().fold(1, |all: i64, &size| all.saturating_mul(size))))
            .or_else(|| bound.as_str()?.split_once(',')?.1.trim().parse().ok())
    };
    for name in [field::nvvm::maxntid, field::rocdl::max_flat_work_group_size, field::rocdl::flat_work_group_size] {
        if let Some(most) =
            kernel.attr(name).and_then(most).filter(|&most| least_count(constants(block_size(launch))) > most.into())
        {
            return Err(broken(name, format!("at most {most} threads")));
        }
    }
    Ok(())
}
