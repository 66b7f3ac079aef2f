//! The rocdl ops that are more than one declared intrinsic, and the dialect's attributes on functions and accesses.

mod signature;

use super::writer::{self, CallSite, GlobalId, Value};
use super::{Dialect, Translator, result_type};
use crate::ir::{Name, NamedAttr, Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::llvm::FUNC;
use crate::spec::ops::rocdl::*;
use crate::spec::prelude::*;

pub const TRANSLATION: Dialect = Dialect { convert, amend, ..Dialect::PLAIN };

const FLAT_SIZE: &str = "amdgpu-flat-work-group-size";
const UNIFORM_SIZE: &str = "uniform-work-group-size";

fn convert(t: &mut Translator, op: Op) -> Result {
    match op.kind() {
        BARRIER => {
            t.out.emit(writer::void(), r#"fence syncscope("workgroup") release"#);
            t.intrinsic(writer::void(), "llvm.amdgcn.s.barrier", &[], &[]);
            t.out.emit(writer::void(), r#"fence syncscope("workgroup") acquire"#);
        }
        WORKGROUP_DIM_X => query_size(t, op, "__ockl_get_local_size", 0),
        WORKGROUP_DIM_Y => query_size(t, op, "__ockl_get_local_size", 1),
        WORKGROUP_DIM_Z => query_size(t, op, "__ockl_get_local_size", 2),
        GRID_DIM_X => query_size(t, op, "__ockl_get_num_groups", 0),
        GRID_DIM_Y => query_size(t, op, "__ockl_get_num_groups", 1),
        GRID_DIM_Z => query_size(t, op, "__ockl_get_num_groups", 2),
        _ => {
            signature::check(t, op)?;
            match op.def().intrinsic.as_ref().filter(|_| op.def().data("gives_old_value").is_some()) {
                Some(intrinsic) => {
                    let (ty, arguments) = (op.type_of(field::vdata), t.operands(op));
                    t.intrinsic(ty, intrinsic.name, &[ty], &arguments);
                    t.attach_access_metadata(op);
                }
                None => t.convert_declared_as(op, signature::fixed_result(op).unwrap_or_else(|| result_type(op)))?,
            }
        }
    }
    Ok(())
}

/// The device library answers in 64 bits, which MLIR passes on even to an op of another width.
fn query_size(t: &mut Translator, op: Op, function: &str, axis: i64) {
    let mut site = CallSite::default();
    let bound = |name| Some(Value::int(Type::I64, op.attr(field::range)?.param(name).attr()?.as_u64()?));
    if let Some((lower, upper)) = bound(field::lower).zip(bound(field::upper)).filter(|(lower, upper)| lower != upper) {
        site.result_attributes.add(t.out.range_attribute(lower, upper));
    }
    let size = t.out.call_named(Type::I64, Name::new(function), &[Value::i32(axis)], &site);
    t.define(op, size);
}

fn amend(t: &mut Translator, op: Op, NamedAttr { name, value }: NamedAttr) -> Result {
    let function = |t: &Translator| -> Result<GlobalId> {
        let misplaced = || op.error(format_args!("{name} is only supported on `llvm.func` operations"));
        op.is(FUNC).then(|| t.global_of(op)).ok_or_else(misplaced)
    };
    let mistyped = |wanted: &str| op.error(format_args!("{name} must be {wanted}"));
    let integer = || value.as_big_int().ok_or_else(|| mistyped("an integer"));
    let boolean = || value.as_bool().map(|set| Name::new(set.to_string())).ok_or_else(|| mistyped("a boolean"));
    let (function, key, text) = match name.as_str() {
        "rocdl.kernel" => return function(t).map(|function| mark_kernel(t, function)),
        "rocdl.max_flat_work_group_size" => (function(t)?, FLAT_SIZE, Name::new(format!("1,{}", integer()?))),
        "rocdl.flat_work_group_size" => {
            (function(t)?, FLAT_SIZE, value.as_string().ok_or_else(|| mistyped("a string"))?)
        }
        "rocdl.waves_per_eu" => (function(t)?, "amdgpu-waves-per-eu", Name::new(integer()?.to_string())),
        "rocdl.uniform_work_group_size" => (function(t)?, UNIFORM_SIZE, boolean()?),
        "rocdl.unsafe_fp_atomics" => (function(t)?, "amdgpu-unsafe-fp-atomics", boolean()?),
        "rocdl.reqd_work_group_size" => {
            let (function, sizes) = (function(t)?, value.as_ints_of(Type::I32));
            require_size(t, function, sizes.ok_or_else(|| mistyped("a dense i32 array attribute"))?);
            return Ok(());
        }
        other => {
            mark_access(t, other);
            return Ok(());
        }
    };
    t.out[function].attributes.add_string(key, text);
    Ok(())
}

/// The defaults are clang's, and hold unless another attribute says otherwise.
fn mark_kernel(t: &mut Translator, function: GlobalId) {
    let kernel = &mut t.out[function];
    kernel.calling_convention = Some("amdgpu_kernel");
    for (key, default) in [(FLAT_SIZE, "1,256"), (UNIFORM_SIZE, "true")] {
        if kernel.attributes.string(key).is_none() {
            kernel.attributes.add_string(key, default);
        }
    }
}

fn require_size(t: &mut Translator, function: GlobalId, sizes: &[i64]) {
    let sizes: Vec<_> = sizes.iter().map(|&size| t.out.i32_metadata(size)).collect();
    let node = t.out.tuple(&sizes);
    t.out.attach_to_global(function, "reqd_work_group_size", node);
}

fn mark_access(t: &mut Translator, attribute: &str) {
    let kind = match attribute {
        "rocdl.last_use" => "amdgpu.last.use",
        "rocdl.no_remote_memory" => "amdgpu.no.remote.memory",
        "rocdl.no_fine_grained_memory" => "amdgpu.no.fine.grained.memory",
        "rocdl.ignore_denormal_mode" => "amdgpu.ignore.denormal.mode",
        _ => return,
    };
    let empty = t.out.tuple(&[]);
    t.attach_to_op(kind, empty);
}
