//! Special registers, control ops, and exchanges within a warp.

use crate::dialects::llvm::types::members;
use crate::dialects::nvvm::fields::Fields;
use crate::ir::{Attr, Op, Result, Type};
use crate::spec::cases::{ClusterLaunchControlQueryType, MatchSyncKind, PermuteMode, ReduxKind, VoteSyncKind};
use crate::spec::field;
use crate::spec::ops::nvvm::{ClusterlaunchcontrolQueryCancel, Prmt, ReduxSync, ShflSync, VoteSync};
use crate::spec::prelude::*;

/// An empty interval has no meaning to LLVM unless it stands for the empty or the full set.
pub fn register_range(op: Op) -> Result {
    let bound = |name| op.attr(field::range)?.param(name).attr();
    let (Some(lower), Some(upper)) = (bound(field::lower), bound(field::upper)) else { return Ok(()) };
    if lower != upper || matches!(lower.as_i64(), Some(0 | -1)) {
        return Ok(());
    }
    let max = lower.ty().and_then(|ty| Attr::int(ty, -1).as_unsigned()).unwrap_or_default();
    Err(op.error(format!(
        "invalid range attribute: Lower == Upper, but they aren't min (0) or max ({max}) value! This is an invalid \
         constant range."
    )))
}

pub fn pmevent(op: Op) -> Result {
    let (id, mask) = (op.attr(field::eventId).is_some(), op.attr(field::maskedEventId).is_some());
    op.refuse(&[
        (!id && !mask, "either `id` or `mask` must be set"),
        (id && mask, "`id` and `mask` cannot be set at the same time"),
        (!(0..16).contains(&op.number(field::eventId)), "`id` must be between 0 and 15"),
    ])
}

pub fn set_max_register(op: Op) -> Result {
    let count = op.number(field::regCount);
    op.refuse(&[
        (count % 8 != 0, "new register size must be multiple of 8"),
        (!(24..=256).contains(&count), "new register size must be in between 24 to 256"),
    ])
}

pub fn query_cancel(op: Op) -> Result {
    let ty = op.result(0).ty();
    op.refuse(&[match ClusterlaunchcontrolQueryCancel(op).query_type() {
        ClusterLaunchControlQueryType::IsCanceled => (ty != Type::I1, "is_canceled query type returns an i1"),
        _ => (ty != Type::I32, "get_first_cta_id_x, get_first_cta_id_y, get_first_cta_id_z query types return an i32"),
    }])
}

pub fn redux(op: Op) -> Result {
    let redux_sync = ReduxSync(op);
    let (ty, kind) = (op.result(0).ty(), redux_sync.kind());
    op.refuse(&[
        (ty != Type::F32 && redux_sync.abs(), "abs attribute is supported only for f32 type"),
        (ty != Type::F32 && redux_sync.nan(), "nan attribute is supported only for f32 type"),
    ])?;
    let wanted = if matches!(kind, ReduxKind::Fmin | ReduxKind::Fmax) { Type::F32 } else { Type::I32 };
    if ty != wanted {
        return Err(
            op.error(format!("'{kind}' redux kind unsupported with '{ty}' type. Only supported type is '{wanted}'."))
        );
    }
    Ok(())
}

pub fn shuffle(op: Op) -> Result {
    let (value, result) = (ShflSync(op).val().ty(), op.result(0).ty());
    let expect = |what: &str, wanted: Type, found: Type| match wanted == found {
        true => Ok(()),
        false => Err(op.error(format!("expected {what} to be of type '{wanted}' but got '{found}' instead"))),
    };
    match (members(result), ShflSync(op).return_value_and_is_valid()) {
        (None, false) => expect("return type", value, result),
        (Some(_), false) => Err(
            op.error("\"return_value_and_is_valid\" attribute must be specified when the return type is a struct type")
        ),
        (Some(&[shuffled, valid]), true) => {
            expect("first element in the returned struct", value, shuffled)?;
            expect("second element in the returned struct", Type::I1, valid)
        }
        (_, true) => Err(op.error("expected return type to be a two-element struct")),
    }
}

pub fn vote(op: Op) -> Result {
    let ty = op.result(0).ty();
    op.refuse(&[match VoteSync(op).kind() {
        VoteSyncKind::Ballot => (ty != Type::I32, "vote.sync 'ballot' returns an i32"),
        _ => (ty != Type::I1, "vote.sync 'any', 'all' and 'uni' returns an i1"),
    }])
}

pub fn match_lanes(op: Op) -> Result {
    let ty = op.result(0).ty();
    op.refuse(&[match op.get::<MatchSyncKind>(field::kind) {
        MatchSyncKind::Any => (ty != Type::I32, "match.sync 'any' returns an i32"),
        _ => (
            members(ty) != Some(&[Type::I32, Type::I1]),
            "match.sync 'all' returns a two element struct with first element as i32 and second element as i1",
        ),
    }])
}

pub fn permute(op: Op) -> Result {
    let mode = Prmt(op).mode();
    match (matches!(mode, PermuteMode::Default | PermuteMode::F4e | PermuteMode::B4e), op.takes(field::hi)) {
        (true, false) => Err(op.plain_error(format!("mode '{mode}' requires 'hi' operand."))),
        (false, true) => Err(op.plain_error(format!("mode '{mode}' does not accept 'hi' operand."))),
        _ => Ok(()),
    }
}
