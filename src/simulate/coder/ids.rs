//! Where a thread is in its launch.

use super::{Coded, Coder};
use crate::dialects::gpu::attribution::index_argument_count;
use crate::ir::Op;
use crate::simulate::machine::grid::coordinates;
use crate::simulate::machine::registers::Reg;

#[derive(Clone, Copy)]
pub enum Id {
    Thread,
    Block,
    BlockSize,
    GridSize,
    Global,
    Cluster,
    Clusters,
    BlockInCluster,
    ClusterSize,
}

impl Coder<'_> {
    pub fn id(&mut self, id: Id, axis: usize) -> Coded<Reg> {
        self.locate(move |cx, lane| {
            let (shape, block) = (&cx.cluster.shape, cx.block().id[axis]);
            let thread = || coordinates(cx.thread(lane) - cx.block().team.first, shape.block)[axis];
            u64::from(match id {
                Id::Thread => thread(),
                Id::Block => block,
                Id::BlockSize => shape.block[axis],
                Id::GridSize => shape.grid[axis],
                Id::Global => block * shape.block[axis] + thread(),
                Id::Cluster => block / shape.cluster[axis],
                Id::Clusters => shape.clusters()[axis],
                Id::BlockInCluster => block % shape.cluster[axis],
                Id::ClusterSize => shape.cluster[axis],
            })
        })
    }

    pub fn thread_in_block(&mut self) -> Coded<Reg> {
        self.locate(|cx, lane| (cx.thread(lane) - cx.block().team.first).into())
    }

    pub fn wave_in_block(&mut self) -> Coded<Reg> {
        self.locate(|cx, _| ((cx.thread(0) - cx.block().team.first) / cx.cluster.shape.wave_size).into())
    }

    /// The first arguments of a `gpu.launch`'s body.
    pub(super) fn launch_ids(&mut self, launch: Op) -> Coded {
        let ids = [Id::Block, Id::Thread, Id::GridSize, Id::BlockSize, Id::Cluster, Id::ClusterSize];
        (0..index_argument_count(launch)).map(|at| self.id(ids[at / 3], at % 3)).collect()
    }
}
