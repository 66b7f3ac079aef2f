//! `gpu-to-llvm`: the host's GPU ops become calls to the `mgpu*` runtime, and a token becomes a stream.

mod launch;
mod memory;
mod sparse;
mod streams;
mod tokens;

use rustc_hash::FxHashMap;

use super::llvm::{Lowering, Match, PatternOptions};
use super::to_llvm;
use super::vector::lower::{FROM_ELEMENTS_BY_ROW, TRANSFERS};
use crate::conversion::llvm::BuildCalls;
use crate::dialects::llvm::types;
use crate::ir::{Ir, Op, OpId, Place, Result, Type, ValueId};
use crate::rewrite::{Conversion, Greedy, Legality, Matched, Patterns, Rewriter};
use crate::spec::field;
use crate::spec::ops::{builtin, gpu};
use crate::spec::prelude::*;
use crate::spec::types::gpu as gpu_types;

#[derive(Default)]
pub struct Program {
    /// For each operand of an op that waits.
    tokens: FxHashMap<(OpId, usize), tokens::Handle>,
    registers_memory: bool,
}

/// Lowers all other host code too, since the runtime's arguments are its values.
pub fn run(ir: &mut Ir, root: OpId, options: PatternOptions) -> Result {
    if options.synchronous_runtime_ops {
        super::math_to_libm::run_on_leftovers(ir, root)?;
    }
    Greedy::default().run(ir, root, &mut Patterns::of(&[TRANSFERS, FROM_ELEMENTS_BY_ROW]))?;
    let mut cx = Lowering::new(ir.op(root), 64);
    (cx.options, cx.other_types) = (options, handle_type);
    let registers_memory = ir.op(root).preorder().any(|op| op.is(gpu::HOST_REGISTER));
    cx.program = Program { tokens: tokens::classify(ir.op(root)), registers_memory };
    let own = [streams::PATTERNS, launch::PATTERNS, memory::PATTERNS, sparse::PATTERNS];
    let tables = to_llvm::TABLES.iter().map(|&(_, table)| table).chain(own);
    tables.fold(Conversion::new(&cx, |op| legality(&cx, op)), Conversion::with).run(ir, root)
}

/// Tokens and the sparse library's handles are pointers.
fn handle_type(_: &Lowering, ty: Type) -> Option<Type> {
    use gpu_types::*;
    let handles = [ASYNC_TOKEN, SPARSE_DNTENSOR_HANDLE, SPARSE_SPMAT_HANDLE, SPARSE_SPGEMMOP_HANDLE];
    handles.iter().any(|&kind| ty.is(kind)).then(|| types::ptr(0))
}

/// Modules, binaries and launches stay for the translation to LLVM IR.
fn legality(cx: &Lowering, op: Op) -> Legality {
    let is_converted = || op.operands().chain(op.results()).all(|value| cx.convert(value.ty()) == Some(value.ty()));
    match op.kind() {
        gpu::MODULE | gpu::BINARY => Legality::Legal,
        gpu::LAUNCH_FUNC if is_converted() => Legality::Legal,
        gpu::LAUNCH_FUNC => Legality::Illegal,
        _ if op.dialect() == "llvm" => Legality::Legal,
        // A reshape casts the sizes that it loads. MLIR's pass gives up on that, which a whole pipeline cannot.
        builtin::UNREALIZED_CONVERSION_CAST
            if cx.options.synchronous_runtime_ops && op.operands().types().all(Type::is_index) =>
        {
            Legality::Legal
        }
        _ => Legality::Unknown,
    }
}

/// Calls a runtime function, which is declared at the end of the module with the types of this first call.
fn call_returning(rewriter: &mut Rewriter, name: &str, arguments: &[ValueId], result: Type) -> Option<Option<ValueId>> {
    let block = rewriter.ir.block(rewriter.ir.resolve_place(rewriter.place()).0);
    let module = block.parent_op()?.self_and_ancestors().find(|op| op.is(builtin::MODULE))?;
    let (module, end) = (module.id, Place::End(module.body()?.id));
    let ty = types::function(result, &rewriter.ir.values(arguments).type_list(), false);
    let function = rewriter.llvm_function(module, end, name, ty)?;
    Some(rewriter.llvm_call(function, arguments))
}

fn call(rewriter: &mut Rewriter, name: &str, arguments: &[ValueId]) -> Option<()> {
    call_returning(rewriter, name, arguments, types::void()).map(drop)
}

fn call_for_pointer(rewriter: &mut Rewriter, name: &str, arguments: &[ValueId]) -> Option<ValueId> {
    call_returning(rewriter, name, arguments, types::ptr(0))?
}

/// Replaces a queued op with what `lower` does on its stream, which gives the results other than the token.
fn on_stream(
    rewriter: &mut Rewriter,
    matched: &Match,
    lower: impl FnOnce(&mut Rewriter, ValueId) -> Option<Vec<ValueId>>,
) -> Matched {
    match (matched.group(field::asyncDependencies), rewriter.op(matched.op).optional(field::asyncToken)) {
        (&[stream], Some(_)) => {
            let results = [lower(rewriter, stream)?, vec![stream]].concat();
            (results.len() == rewriter.op(matched.op).results().len())
                .then(|| rewriter.replace(matched.op, &results))?
        }
        ([], None) if matched.cx.options.synchronous_runtime_ops => {
            let stream = call_for_pointer(rewriter, streams::CREATE, &[])?;
            let results = lower(rewriter, stream)?;
            streams::finish(rewriter, stream)?;
            (results.len() == rewriter.op(matched.op).results().len())
                .then(|| rewriter.replace(matched.op, &results))?
        }
        _ => None,
    }
}
