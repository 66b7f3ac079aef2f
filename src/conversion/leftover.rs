//! Which pass lowers an op that a pipeline has left behind.

use crate::ir::{Diagnostic, Op};
use crate::spec::ops::{builtin, gpu};
use crate::spec::prelude::*;

/// The starts of ops' names, and what to run. The first row that fits counts.
const PASSES: &[(&[&str], &str)] = &[
    (&["affine.delinearize_index", "affine.linearize_index"], "affine-expand-index-ops"),
    (&["affine."], "lower-affine"),
    (&["scf."], "convert-scf-to-cf"),
    (&["cf."], "convert-cf-to-llvm"),
    (&["func."], "convert-func-to-llvm"),
    (&["arith.ceildiv", "arith.floordiv", "arith.scaling_"], "arith-expand"),
    (&["arith."], "convert-arith-to-llvm"),
    (&["index."], "convert-index-to-llvm"),
    (&["ub."], "convert-ub-to-llvm"),
    (&["math."], "convert-math-to-llvm"),
    (&["memref.subview", "memref.expand_shape", "memref.collapse_shape"], "expand-strided-metadata"),
    (&["memref."], "finalize-memref-to-llvm"),
    (&["vector.transfer_", "vector.print"], "convert-vector-to-scf"),
    (&["vector."], "convert-vector-to-llvm"),
    (&["linalg.softmax", "linalg.pack", "linalg.unpack"], "gpuir-decompose-linalg"),
    (&["bufferization.clone", "bufferization.dealloc"], "convert-bufferization-to-memref"),
    (&["tensor.", "bufferization."], "one-shot-bufferize"),
    (&["linalg."], "convert-linalg-to-loops"),
    (&["complex."], "convert-complex-to-standard' or 'convert-complex-to-llvm"),
    (&["nvgpu."], "convert-nvgpu-to-nvvm"),
    (&["amdgpu."], "convert-amdgpu-to-rocdl"),
    (&["builtin.unrealized_conversion_cast"], "reconcile-unrealized-casts"),
    (&["gpu.subgroup_reduce", "gpu.rotate"], "gpu-expand-portable-ops"),
    (&["gpu.terminator"], "gpu-kernel-outlining"),
];

pub fn with_advice(error: Diagnostic, op: Op) -> Diagnostic {
    let listed = PASSES.iter().find(|(starts, _)| starts.iter().any(|start| op.name().starts_with(start)));
    let is_on_device = op.enclosing(gpu::MODULE).is_some();
    let pass = match (listed, op.dialect()) {
        _ if op.is(gpu::LAUNCH) => "gpu-kernel-outlining",
        (_, "gpu" | "math") if is_on_device && listed.is_none_or(|row| row.0 == ["math."]) => {
            "convert-gpu-to-nvvm' or 'convert-gpu-to-rocdl"
        }
        (Some((_, pass)), _) => pass,
        (None, "gpu") => "gpu-to-llvm",
        _ => return error.with_help("lower this op to the llvm, rocdl or nvvm dialect first"),
    };
    error.with_help(format!("the pass '{pass}' lowers '{}'", op.name()))
}

/// A cast that is left is mostly the mark of some other op that is: one beside it, or else any in `scope`.
pub fn culprit<'a>(op: Op<'a>, scope: Op<'a>, is_left: impl Fn(&Op) -> bool) -> Op<'a> {
    let is_cast = |op: &Op| op.is(builtin::UNREALIZED_CONVERSION_CAST);
    let beside = op.users().chain(op.operands().filter_map(|value| value.defining_op()));
    let mut candidates = [op].into_iter().chain(beside).chain(scope.preorder().skip(1));
    candidates.find(|op| is_left(op) && !is_cast(op)).unwrap_or(op)
}
