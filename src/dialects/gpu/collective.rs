//! Verifiers of the ops that exchange values between threads.

use super::unsigned;
use crate::ir::{Op, Result};
use crate::spec::cases::{AllReduceOperation, BroadcastType};
use crate::spec::ops::gpu::SubgroupBroadcast;
use crate::spec::prelude::*;
use crate::spec::{field, ops};

fn verify_reduction_kind(op: Op) -> Result {
    let (kind, ty) = (op.get::<AllReduceOperation>(field::op), op.result(0).ty());
    let suits = match kind {
        AllReduceOperation::Add | AllReduceOperation::Mul => true,
        AllReduceOperation::Minnumf
        | AllReduceOperation::Maxnumf
        | AllReduceOperation::Minimumf
        | AllReduceOperation::Maximumf => ty.element_or_self().is_float(),
        _ => ty.element_or_self().is_integer(),
    };
    if suits {
        Ok(())
    } else {
        Err(op.plain_error(format!("`{kind}` reduction operation is not compatible with type '{ty}'")))
    }
}

pub fn verify_all_reduce(op: Op) -> Result {
    let (body, ty) = (op.region(0), op.result(0).ty());
    let require = |holds: bool, message: &str| if holds { Ok(()) } else { Err(op.plain_error(message)) };
    require(body.is_empty() == op.attr(field::op).is_some(), "expected either an op attribute or a non-empty body")?;
    if body.is_empty() {
        return verify_reduction_kind(op);
    }
    require(body.arguments().len() == 2, "expected two region arguments")?;
    require(body.arguments().types().all(|argument| argument == ty), "incorrect region argument type")?;
    let mut yields = body.blocks().filter_map(|block| block.last_op()).filter(|last| last.is(ops::gpu::YIELD));
    require(yields.clone().next().is_some(), "expected gpu.yield op in region")?;
    yields.try_for_each(|exit| {
        require(exit.operands().len() == 1, "expected one gpu.yield operand")?;
        require(exit.operand(0).ty() == ty, "incorrect gpu.yield type")
    })
}

pub fn verify_subgroup_reduce(op: Op) -> Result {
    verify_reduction_kind(op)?;
    match (unsigned(op, field::cluster_size), unsigned(op, field::cluster_stride).unwrap_or(1)) {
        (Some(size), _) if !size.is_power_of_two() => {
            Err(op.error(format_args!("cluster size {size} is not a power of two")))
        }
        (None, stride) if stride != 1 => {
            Err(op.error("cluster stride can only be specified if cluster size is specified"))
        }
        (_, stride) if !stride.is_power_of_two() => {
            Err(op.error(format_args!("cluster stride {stride} is not a power of two")))
        }
        _ => Ok(()),
    }
}

pub fn verify_rotate(op: Op) -> Result {
    let width = unsigned(op, field::width).unwrap_or(0);
    if unsigned(op, field::offset) >= Some(width) {
        return Err(op.error(format_args!("offset must be in the range [0, {width})")));
    }
    Ok(())
}

/// Which lane is the first active one depends on where the op runs.
pub fn names_its_lane(op: Op) -> bool {
    SubgroupBroadcast(op).broadcast_type() == BroadcastType::SpecificLane
}

pub fn verify_broadcast(op: Op) -> Result {
    match (names_its_lane(op), SubgroupBroadcast(op).lane()) {
        (true, None) => Err(op.error("lane must be specified for `specific_lane` broadcast")),
        (false, Some(_)) => Err(op.error("lane can only be specified for `specific_lane` broadcast")),
        _ => Ok(()),
    }
}
