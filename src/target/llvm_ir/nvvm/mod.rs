//! The `nvvm` dialect in LLVM IR. An op is a call of an intrinsic whose name spells out the op's attributes.

mod convert;
mod copy;
mod matrix;
mod sync;
mod tcgen05;
mod warp;

use super::writer::Value;
use super::{Dialect, Translator, result_type};
use crate::dialects::nvvm::attributes::KERNEL;
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::space;
use crate::ir::{Diagnostic, NamedAttr, Op, Result, Type, joined};
use crate::spec::ops::{llvm, nvvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, Term, field};

pub const TRANSLATION: Dialect = Dialect { convert, amend, amend_parameter };

fn convert(t: &mut Translator, op: Op) -> Result {
    use nvvm::*;
    let translate = match op.kind() {
        REDUX_SYNC | SHFL_SYNC | VOTE_SYNC | MATCH_SYNC => warp::exchange,
        ELECT_SYNC => warp::elect,
        PRMT => warp::permute,
        DOT_ACCUMULATE_2WAY | DOT_ACCUMULATE_4WAY => warp::dot_product,
        PMEVENT => warp::event,
        SETMAXREGISTER => warp::set_registers,
        GRIDDEPCONTROL | CLUSTERLAUNCHCONTROL_TRY_CANCEL | CLUSTERLAUNCHCONTROL_QUERY_CANCEL => warp::launch_control,

        BARRIER0 | BARRIER => sync::barrier,
        CLUSTER_ARRIVE | CLUSTER_ARRIVE_RELAXED | CLUSTER_WAIT => sync::cluster_barrier,
        MBARRIER_INIT | MBARRIER_INVAL | MBARRIER_ARRIVE_NOCOMPLETE | MBARRIER_ARRIVE_DROP_NOCOMPLETE => sync::mbarrier,
        CP_ASYNC_MBARRIER_ARRIVE => sync::mbarrier,
        MBARRIER_EXPECT_TX | MBARRIER_COMPLETE_TX | MBARRIER_TEST_WAIT | MBARRIER_TRY_WAIT => sync::scoped_mbarrier,
        MBARRIER_ARRIVE | MBARRIER_ARRIVE_EXPECT_TX => sync::scoped_mbarrier,
        MBARRIER_ARRIVE_DROP | MBARRIER_ARRIVE_DROP_EXPECT_TX => sync::scoped_mbarrier,
        MEMORY_BARRIER | FENCE_SYNC_RESTRICT | FENCE_PROXY_SYNC_RESTRICT => sync::fence,
        FENCE_PROXY | FENCE_PROXY_ACQUIRE | FENCE_PROXY_RELEASE => sync::fence,

        MAPA => copy::map_address,
        ST_BULK => copy::fill,
        PREFETCH => copy::prefetch,
        CP_ASYNC_SHARED_GLOBAL => copy::small,
        CP_ASYNC_BULK_WAIT_GROUP => copy::wait,
        CP_ASYNC_BULK_SHARED_CLUSTER_GLOBAL => copy::bulk_load,
        CP_ASYNC_BULK_PREFETCH | CP_ASYNC_BULK_GLOBAL_SHARED_CTA => copy::bulk,
        CP_ASYNC_BULK_TENSOR_SHARED_CLUSTER_GLOBAL => copy::tensor_load,
        CP_ASYNC_BULK_TENSOR_PREFETCH | CP_ASYNC_BULK_TENSOR_GLOBAL_SHARED_CTA | CP_ASYNC_BULK_TENSOR_REDUCE => {
            copy::tensor
        }

        LDMATRIX | STMATRIX => matrix::transfer,
        WMMA_LOAD | WMMA_STORE => matrix::wmma_transfer,
        WMMA_MMA => matrix::wmma,
        MMA_SYNC | MMA_SP_SYNC | MMA_BLOCK_SCALE | MMA_SP_BLOCK_SCALE => matrix::mma,

        TCGEN05_ALLOC | TCGEN05_DEALLOC | TCGEN05_RELINQUISH_ALLOC_PERMIT | TCGEN05_COMMIT | TCGEN05_SHIFT => {
            tcgen05::grouped
        }
        TCGEN05_CP => tcgen05::copy,
        TCGEN05_FENCE | TCGEN05_WAIT => tcgen05::order,
        TCGEN05_LD | TCGEN05_ST => tcgen05::transfer,
        TCGEN05_MMA_SMEM_DESC => tcgen05::descriptor,
        TCGEN05_MMA | TCGEN05_MMA_SP => tcgen05::mma,
        TCGEN05_MMA_BLOCK_SCALE | TCGEN05_MMA_SP_BLOCK_SCALE => tcgen05::scaled_mma,
        TCGEN05_MMA_WS | TCGEN05_MMA_WS_SP => tcgen05::stationary_mma,

        _ if op.def().is_registered() && op.name().starts_with("nvvm.convert.") => convert::convert,
        _ if op.def().data("register_bits").is_some() => warp::special_register,
        _ => return t.convert_declared(op),
    };
    check_operands(t, op)?;
    translate(t, op)
}

fn amend(t: &mut Translator, op: Op, NamedAttr { name, value }: NamedAttr) -> Result {
    if !op.is(llvm::FUNC) {
        return Err(op.error(format!("has the attribute '{}', which only an llvm.func can have", name.as_str())));
    }
    let function = t.global_of(op);
    let function = &mut t.out[function];
    let number = || value.as_i64().unwrap_or(0).cast_unsigned().to_string();
    let (key, text) = match name.as_str() {
        key @ ("nvvm.maxntid" | "nvvm.reqntid" | "nvvm.cluster_dim") => {
            (key, joined(value.as_ints().unwrap_or_default(), ","))
        }
        key @ ("nvvm.minctasm" | "nvvm.maxnreg") => (key, number()),
        "nvvm.cluster_max_blocks" => ("nvvm.maxclusterrank", number()),
        key @ "nvvm.blocksareclusters" => (key, String::new()),
        KERNEL => {
            function.calling_convention = Some("ptx_kernel");
            return Ok(());
        }
        _ => return Ok(()),
    };
    function.attributes.add_string(key, text.as_str());
    Ok(())
}

fn amend_parameter(t: &mut Translator, op: Op, index: usize, attribute: NamedAttr) -> Result {
    if attribute.name == "nvvm.grid_constant" {
        let function = t.global_of(op);
        t.out[function].parameter_attributes[index].add_string(attribute.name, "");
    }
    Ok(())
}

/// An intrinsic's name from its parts after `llvm.nvvm`, of which the empty ones are left out.
fn name(parts: &[&str]) -> String {
    joined(["llvm.nvvm"].iter().chain(parts).filter(|part| !part.is_empty()), ".")
}

/// A part of a name that may be left out.
fn when(present: bool, part: &str) -> &str {
    if present { part } else { "" }
}

/// Makes the op a call with these arguments.
fn call(t: &mut Translator, op: Op, parts: &[&str], arguments: &[Value]) -> Result {
    let result = t.intrinsic(result_type(op), &name(parts), &[], arguments);
    t.define(op, result);
    Ok(())
}

/// Makes the op a call with its operands, and then `more`.
fn call_with_operands(t: &mut Translator, op: Op, parts: &[&str], more: &[Value]) -> Result {
    let mut arguments = t.operands(op);
    arguments.extend(more);
    call(t, op, parts, &arguments)
}

/// The values of some groups of operands.
fn groups(t: &mut Translator, op: Op, names: &[FieldName]) -> Vec<Value> {
    names.iter().flat_map(|name| t.group(op, *name)).collect()
}

/// An optional operand as intrinsics take it: the value or zero, and a flag that says which.
fn or_zero(t: &mut Translator, op: Op, name: FieldName, ty: Type) -> [Value; 2] {
    let value = t.optional_operand(op, name);
    [value.unwrap_or_else(|| Value::int(ty, 0)), Value::bool(value.is_some())]
}

fn is_shared(op: Op, pointer: FieldName) -> bool {
    op.space(pointer) == Some(space::SHARED)
}

/// The number by which intrinsics know a `#nvvm.cta_group`: 1 or 2, and 0 where it is absent.
fn cta_group(op: Op, attribute: FieldName) -> Value {
    Value::i32(op.enum_value(attribute).map_or(0, |group| group + 1))
}

fn check_operands(t: &mut Translator, op: Op) -> Result {
    for name in op.def().data("immediate").unwrap_or_default().iter().filter_map(Term::name) {
        if t.optional_operand(op, FieldName::new(name)).is_some_and(|value| value.as_int().is_none()) {
            return Err(op.error(format!("needs a constant as its operand '{name}'")));
        }
    }
    if op.def().field(field::predicate).is_some() && op.takes(field::predicate) {
        return Err(op
            .error("has a predicate, which no intrinsic takes")
            .with_help("run --convert-nvvm-to-llvm first"));
    }
    Ok(())
}

fn no_intrinsic(op: Op) -> Diagnostic {
    op.error("has a combination of attributes and types for which LLVM has no intrinsic")
}
