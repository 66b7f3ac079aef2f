//! The gpu dialect inside a kernel: ids, barriers and reductions over a block.

use super::subgroup::reduction;
use super::{Meaning, on};
use crate::ir::Op;
use crate::simulate::coder::{Coded, Coder, Id, Relation, layout};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::Reg;
use crate::spec::field;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[gpu::THREAD_ID], |c, op| id(c, op, Id::Thread)),
    on(&[gpu::BLOCK_ID], |c, op| id(c, op, Id::Block)),
    on(&[gpu::BLOCK_DIM], |c, op| id(c, op, Id::BlockSize)),
    on(&[gpu::GRID_DIM], |c, op| id(c, op, Id::GridSize)),
    on(&[gpu::GLOBAL_ID], |c, op| id(c, op, Id::Global)),
    on(&[gpu::CLUSTER_ID], |c, op| id(c, op, Id::Cluster)),
    on(&[gpu::CLUSTER_DIM], |c, op| id(c, op, Id::Clusters)),
    on(&[gpu::CLUSTER_BLOCK_ID], |c, op| id(c, op, Id::BlockInCluster)),
    on(&[gpu::CLUSTER_DIM_BLOCKS], |c, op| id(c, op, Id::ClusterSize)),
    on(&[gpu::LANE_ID], |c, op| c.lane().and_then(|lane| bounded(c, op, lane, Relation::Ult))),
    on(&[gpu::SUBGROUP_ID], |c, op| c.wave_in_block().and_then(|wave| bounded(c, op, wave, Relation::Ult))),
    on(&[gpu::SUBGROUP_SIZE], |c, op| {
        let size = c.index(c.device()?.wave_size);
        bounded(c, op, size, Relation::Ule)
    }),
    on(&[gpu::NUM_SUBGROUPS], |c, op| {
        let count = c.locate(|cx, _| cx.block().team.count.div_ceil(cx.cluster.shape.wave_size).into())?;
        bounded(c, op, count, Relation::Ule)
    }),
    on(&[gpu::BARRIER], |c, _| c.barrier()),
    on(&[gpu::DYNAMIC_SHARED_MEMORY], |c, op| {
        let (size, address) = (c.locate(|cx, _| cx.cluster.shape.dynamic_shared_bytes)?, c.dynamic_workgroup_buffer());
        Ok(c.new_memref(op.result(0).ty(), &[size], |_, _| address)?.regs())
    }),
    on(&[gpu::ALL_REDUCE], all_reduce),
];

fn id(c: &mut Coder, op: Op, id: Id) -> Coded {
    let value = c.id(id, op.enum_value(field::dimension).unwrap_or(0) as usize)?;
    let is_size = matches!(id, Id::BlockSize | Id::GridSize | Id::Clusters | Id::ClusterSize);
    bounded(c, op, value, if is_size { Relation::Ule } else { Relation::Ult })
}

fn bounded(c: &mut Coder, op: Op, value: Reg, relation: Relation) -> Coded {
    if let Some(bound) = op.int(field::upper_bound) {
        let holds = c.relate_to(relation, value, bound);
        c.demand(holds, Kind::Launch, format!("has a value beyond its upper bound of {bound}"));
    }
    Ok(vec![value])
}

/// The first thread combines all values, in the order of their threads.
fn all_reduce<'a>(c: &mut Coder<'a>, op: Op<'a>) -> Coded {
    let (ty, thread) = (op.operand(0).ty(), c.thread_in_block()?);
    let (count, size) = (c.locate(|cx, _| cx.block().team.count.into())?, c.index(layout::extent(ty)?.size));
    let bytes = c.mul(count, size);
    let scratch = c.scratch_buffer(bytes);
    let own = c.dot(scratch, &[thread], &[size]);
    c.store_value(own, ty, &c.get(op.operand(0)), None, Manner::PLAIN)?;
    c.barrier()?;
    let (is_first, one) = (c.relate_to(Relation::Eq, thread, 0), c.index(1));
    c.when(is_first, |c| {
        let sum = c.count([one, count, one], false, &c.get(op.operand(0)), |c, other, sum| {
            let address = c.dot(scratch, &[other], &[size]);
            let value = c.load_value(address, ty, None, Manner::PLAIN)?;
            match op.attr(field::op).map(|_| reduction(op, sum[0].ty)) {
                Some(operation) => Ok(c.combine_all(operation, sum, &value)),
                None => c.region(op.region(0), &[sum, &value].concat()),
            }
        })?;
        c.store_value(scratch, ty, &sum, None, Manner::PLAIN)
    })?;
    c.barrier()?;
    let sum = c.load_value(scratch, ty, None, Manner::PLAIN)?;
    c.barrier()?;
    Ok(sum)
}
