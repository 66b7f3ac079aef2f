//! What bufferization must know of scf's loops beyond their flows.

use super::loops::{Trips, dimensions, trips};
use crate::dialects::bufferization::buffers::{self, Buffers};
use crate::ir::{Op, OpId, Place, Result};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::scf::For;
use crate::spec::prelude::*;

/// A loop that runs never has an initial value as its result.
pub fn surely_runs(op: Op, _: usize) -> bool {
    let bounds = [For(op).lower_bound().id.into(), For(op).upper_bound().id.into(), 1.into()];
    matches!(trips(op.ir, bounds, op.flag(field::unsignedCmp)), Some(Trips::One | Trips::Several))
}

pub fn has_several_threads(op: Op) -> bool {
    dimensions(op).iter().any(|dim| matches!(trips(op.ir, dim.bounds, false), None | Some(Trips::Several)))
}

/// The threads work on the buffers of the outputs, so the loop loses its outputs and results.
pub fn forall(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let op = rewriter.op(id);
    let Some(body) = op.body() else { return Ok(()) };
    let (outputs, body, arguments) = (op.group(field::outputs).id_list(), body.id, body.arguments().id_list());
    let shared: Vec<_> = outputs.iter().map(|&output| buffers.get(rewriter, output)).collect::<Result<_>>()?;
    let rank = arguments.len() - shared.len();
    rewriter.at(Place::Start(body), |rewriter| {
        for (&argument, &buffer) in arguments[rank..].iter().zip(&shared) {
            let tensor = buffers::to_tensor(rewriter, buffer, rewriter.ty(argument));
            rewriter.ir.replace_all_uses(argument, tensor);
        }
    });
    (rank..arguments.len()).rev().for_each(|position| rewriter.ir.erase_argument(body, position));
    rewriter.ir.set_group(id, field::outputs, &[]);
    let mut state = rewriter.ir.state_of(id);
    state.result_types.clear();
    rewriter.create_with_regions(state, id);
    buffers::replace(rewriter, id, &shared)
}
