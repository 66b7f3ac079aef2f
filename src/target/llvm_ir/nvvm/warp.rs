//! Exchanges within a warp, integer arithmetic and control.

use super::{Translator, Value, call, call_with_operands, groups, name, when};
use crate::dialects::llvm::types::structure;
use crate::dialects::nvvm::fields::Fields;
use crate::ir::{Op, Result, Type};
use crate::spec::cases::{PermuteMode, SetMaxRegisterAction};
use crate::spec::field;
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;

/// The op may claim any type, but the register has one.
pub fn special_register(t: &mut Translator, op: Op) -> Result {
    let bits = op.def().data("register_bits").and_then(|terms| terms.first()?.int()).unwrap_or(32);
    let ty = Type::int(bits as u32);
    if op.result(0).ty() == ty {
        return t.convert_declared(op);
    } else if !op.is_unused() {
        return Err(op.error(format!("reads a register of type '{ty}'")));
    }
    t.intrinsic(ty, &name(&[&op.name()["nvvm.".len()..].replace(".smem.size", "_smem_size")]), &[], &[]);
    Ok(())
}

pub fn exchange(t: &mut Translator, op: Op) -> Result {
    let kind = op.case_name(field::kind);
    // The type of the value, with a `p` where a predicate comes back beside it.
    let value = || format!("{}{}", op.type_of(field::val), when(op.type_of(field::res).width().is_none(), "p"));
    let parts = match op.kind() {
        nvvm::REDUX_SYNC => {
            ["redux.sync", kind, when(nvvm::ReduxSync(op).abs(), "abs"), when(nvvm::ReduxSync(op).nan(), "NaN")]
        }
        nvvm::SHFL_SYNC => ["shfl", "sync", kind, &value()],
        nvvm::MATCH_SYNC => ["match", kind, "sync", &value()],
        _ => ["vote", kind, "sync", ""],
    };
    call_with_operands(t, op, &parts, &[])
}

pub fn elect(t: &mut Translator, op: Op) -> Result {
    let mask = t.optional_operand(op, field::membermask).unwrap_or_else(|| Value::i32(-1));
    let lane_and_flag = t.intrinsic(structure(&[Type::I32, Type::I1]), &name(&["elect.sync"]), &[], &[mask]);
    let flag = t.out.extract_value(Type::I1, lane_and_flag, &[1]);
    t.define(op, flag);
    Ok(())
}

pub fn permute(t: &mut Translator, op: Op) -> Result {
    let mode = nvvm::Prmt(op).mode();
    call_with_operands(t, op, &["prmt", when(mode != PermuteMode::Default, mode.name())], &[])
}

pub fn dot_product(t: &mut Translator, op: Op) -> Result {
    let two_way = op.is(nvvm::DOT_ACCUMULATE_2WAY);
    let mut arguments: Vec<_> = groups(t, op, &[field::a, field::b, field::c])
        .into_iter()
        .map(|lanes| t.out.bitcast(lanes, Type::I32))
        .collect();
    if two_way {
        arguments.insert(2, Value::bool(nvvm::DotAccumulate2way(op).b_hi()));
    }
    let [a, b] = [field::a_type, field::b_type].map(|side| if op.case_name(side) == "signed" { "s" } else { "u" });
    call(t, op, &[if two_way { "idp2a" } else { "idp4a" }, a, b], &arguments)
}

pub fn event(t: &mut Translator, op: Op) -> Result {
    let mask = nvvm::Pmevent(op).event_id().map_or(op.number(field::maskedEventId), |id| 1 << id);
    call(t, op, &["pm.event.mask"], &[Value::int(Type::I16, mask)])
}

pub fn set_registers(t: &mut Translator, op: Op) -> Result {
    let direction = if nvvm::Setmaxregister(op).action() == SetMaxRegisterAction::Increase { "inc" } else { "dec" };
    call(t, op, &["setmaxnreg", direction, "sync.aligned.u32"], &[Value::i32(op.number(field::regCount))])
}

pub fn launch_control(t: &mut Translator, op: Op) -> Result {
    let parts = match op.kind() {
        nvvm::GRIDDEPCONTROL => ["griddepcontrol", &op.case_name(field::kind).replace('_', "."), ""],
        nvvm::CLUSTERLAUNCHCONTROL_TRY_CANCEL => [
            "clusterlaunchcontrol.try_cancel.async",
            when(nvvm::ClusterlaunchcontrolTryCancel(op).multicast(), "multicast"),
            "shared",
        ],
        _ => ["clusterlaunchcontrol.query_cancel", &op.case_name(field::query_type).replace("cta_id_", "ctaid."), ""],
    };
    call_with_operands(t, op, &parts, &[])
}
