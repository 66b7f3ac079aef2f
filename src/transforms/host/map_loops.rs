//! `gpu-map-parallel-loops`: the outermost parallel loop goes to blocks, the next to threads, the rest run in sequence.

use super::ops_of_kind;
use crate::ir::{AffineMap, Attr, Ir, OpId, Param};
use crate::spec::ops::scf;
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field};

pub const MAPPING: FieldName = field::mapping;

/// The values of the enum `Processor` are x, y and z of blocks, then of threads, then this.
pub const SEQUENTIAL: usize = 6;
pub const FIRST_THREAD: usize = 3;

/// With `innermost_first`, the last of a loop's first three dimensions is x; otherwise the first is.
pub fn run(ir: &mut Ir, root: OpId, innermost_first: bool) {
    let mut pending: Vec<_> = ops_of_kind(ir, root, scf::PARALLEL).into_iter().map(|op| (op, 0)).collect();
    pending.retain(|&(op, _)| ir.op(op).enclosing(scf::PARALLEL).is_none());
    let identity = Param::Attr(AffineMap::identity(1).to_attr());
    while let Some((op, level)) = pending.pop() {
        if ir.op(op).attr(MAPPING).is_some() {
            continue;
        }
        let dims = scf::Parallel(ir.op(op)).step().len();
        let mapping = (0..dims).map(|dim| {
            let processor = match dim {
                3.. => SEQUENTIAL,
                _ => SEQUENTIAL.min(3 * level + if innermost_first { dims.min(3) - 1 - dim } else { dim }),
            };
            Attr::dialect(attrs::gpu::LOOP_DIM_MAP, &[Param::Int(processor as i64), identity, identity])
        });
        ir.set_attr(op, MAPPING, Attr::array(&mapping.collect::<Vec<_>>()));
        pending.extend(ir.op(op).children().filter(|child| child.is(scf::PARALLEL)).map(|child| (child.id, level + 1)));
    }
}
