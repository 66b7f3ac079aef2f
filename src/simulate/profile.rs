//! What the kernels of a run did, by the lines of the source. docs/profile.md has the rules.

use std::collections::{BTreeMap, BTreeSet};

pub use super::machine::traffic::Counts;
use super::machine::traffic::Traffic;
use crate::ir::{Name, Op};
use crate::report::Position;
use crate::spec::prelude::*;

pub struct ProfiledLine {
    /// The file and the line; `None` for ops that have no place.
    pub place: Option<(Name, u32)>,
    pub ops: BTreeSet<&'static str>,
    pub counts: Counts,
}

/// In the order of the source.
pub(super) fn lines(traffic: Traffic, sites: &[Op]) -> Vec<ProfiledLine> {
    let mut lines = BTreeMap::new();
    for (site, mut counts) in traffic.finish() {
        let op = sites[site.0 as usize];
        // The simulator has loops and accesses of its own in reductions and matrix ops, which a chip does otherwise.
        if !(op.successor_ids().len() > 1 || op.branches_to_regions() || op.is_loop()) {
            (counts.branches, counts.divergent_branches) = (0, 0);
        }
        if counts == Counts::default() || matches!(op.dialect(), "gpu" | "nvgpu" | "nvvm") {
            continue;
        }
        let place = Position::of(op.loc(), &op.ir.source).map(|at| (at.file, at.line));
        let new = || ProfiledLine { place, ops: BTreeSet::new(), counts: Counts::default() };
        let line = lines.entry(place).or_insert_with(new);
        line.ops.insert(op.name());
        line.counts += counts;
    }
    lines.into_values().collect()
}
