//! What the fuzz targets and the mutation test call. Each function panics if it finds a fault, and takes any bytes.

use std::sync::Arc;

use crate::bytecode::{self, NEWEST_VERSION, WriteOptions, read_any};
use crate::ir::{Diagnostic, DialectSet, Ir, Op, OpId, Settings, Source, Span};
use crate::lease::Lease;
use crate::passes::{self, Manager, Pipeline};
use crate::simulate::{Program, compare};
use crate::spec::prelude::*;
use crate::stack::with_large_stack;
use crate::syntax::{PrintOptions, print_op};
use crate::target::llvm_ir;
use crate::verify::verify;
use crate::{report, spec};

/// They start programs, or write to files or to standard error.
const OUTWARD_PASSES: [&str; 2] = ["gpu-module-to-binary", "print-ir"];

/// Parses, verifies and prints IR. What is printed in the generic form must parse and verify again.
pub fn ir_text(text: &[u8]) {
    isolated(|| round_trip(text, DialectSet::BUILT_IN));
}

/// Reads bytecode, or text. What is valid must be read again once it is written as bytecode, in any version. Returns
/// whether it was valid.
pub fn bytecode(bytes: &[u8]) -> bool {
    isolated(|| {
        let Some((ir, root)) = read(bytes, DialectSet::BUILT_IN) else { return false };
        print_op(ir.op(root), PrintOptions { debug_info: true, ..PrintOptions::default() });
        let options = WriteOptions { version: bytes.len() as u64 % (NEWEST_VERSION + 1), ..WriteOptions::default() };
        if let Ok((written, None)) = bytecode::write(ir.op(root), options) {
            let generic = || print_op(ir.op(root), PrintOptions { generic: true, ..PrintOptions::default() });
            assert!(
                read(&written, DialectSet::BUILT_IN).is_some(),
                "this was written and cannot be read:\n{}",
                generic()
            );
        }
        true
    })
}

/// Runs each pass, the simulator and the translation, on its own copy of the IR. Returns whether the IR was valid.
pub fn passes(text: &[u8]) -> bool {
    isolated(|| {
        let Some((mut ir, root)) = read(text, DialectSet::BUILT_IN) else { return false };
        for pass in passes::all() {
            let mut pipeline = Pipeline::new("builtin.module");
            if pipeline.add(pass.name, &[]).is_ok() {
                run(&pipeline, &mut ir.fork(), root);
            }
        }
        simulate(ir.op(root));
        translate(&mut ir, root);
        true
    })
}

/// Parses and prints a pipeline, and runs it on a small kernel.
pub fn pipeline_text(text: &[u8]) {
    const KERNEL: &[u8] = b"gpu.module @m { gpu.func @k(%m: memref<4xf32>, %x: f32) kernel {
        %i = gpu.thread_id x
        %y = math.exp %x : f32
        memref.store %y, %m[%i] : memref<4xf32>
        gpu.return } }";
    isolated(|| match Pipeline::parse(&String::from_utf8_lossy(text)) {
        Ok(pipeline) => {
            let (mut ir, root) = read(KERNEL, DialectSet::BUILT_IN).expect("the kernel is valid");
            run(&pipeline, &mut ir, root);
        }
        Err(error) => drop(report::render(&error.diagnostic, &error.source)),
    });
}

/// Loads op definitions. They end at a line `// -----`, after which comes IR that uses them.
pub fn definitions(text: &[u8]) {
    let (definitions, uses) = text.split_at(memchr::memmem::find(text, b"\n// -----").unwrap_or(text.len()));
    isolated(|| match spec::load(&[Arc::new(Source::new("fuzz.ops", definitions.into()))]) {
        Ok(dialects) => {
            round_trip(uses, dialects);
            for name in dialects.op_names().filter(|name| DialectSet::BUILT_IN.op(name).is_none()) {
                for text in
                    [name.into(), format!("\"{name}\"() : () -> ()"), format!("%0 = \"{name}\"(%0) : (i32) -> i32")]
                {
                    round_trip(text.as_bytes(), dialects);
                }
            }
        }
        Err(error) => drop(report::render(&error.diagnostic, &error.source)),
    });
}

/// Frees what `work` interns, so that a long run keeps its size.
fn isolated<T>(work: impl FnOnce() -> T) -> T {
    Lease::new().run(|| with_large_stack(work))
}

fn read(text: &[u8], dialects: DialectSet) -> Option<(Ir, OpId)> {
    let source = Arc::new(Source::new("fuzz.mlir", text.into()));
    let whole = Span::new(0, source.text().len());
    let mut ir = Ir::new(source, Settings { allow_unregistered_dialects: true, dialects, ..Settings::default() });
    let root = read_any(&mut ir, whole, true).and_then(|root| verify(ir.op(root)).map(|()| root));
    root.map_err(|error| show(error, &ir)).ok().map(|root| (ir, root))
}

fn round_trip(text: &[u8], dialects: DialectSet) {
    let Some((ir, root)) = read(text, dialects) else { return };
    // As in MLIR, a custom form can drop or garble what only the generic form can say.
    read(print_op(ir.op(root), PrintOptions { debug_info: true, ..PrintOptions::default() }).as_bytes(), dialects);
    let generic = print_op(ir.op(root), PrintOptions { generic: true, ..PrintOptions::default() });
    assert!(read(generic.as_bytes(), dialects).is_some(), "this was printed and cannot be read:\n{generic}");
}

fn run(pipeline: &Pipeline, ir: &mut Ir, mut root: OpId) {
    if OUTWARD_PASSES.iter().any(|pass| pipeline.dump().contains(pass)) {
        return;
    }
    let mut reported = Vec::new();
    if Manager::default().run(pipeline, ir, &mut root, &mut reported) {
        print_op(ir.op(root), PrintOptions::default());
    }
    reported.into_iter().for_each(|diagnostic| show(diagnostic, ir));
}

/// A program cannot differ from itself.
fn simulate(root: Op) {
    let Ok(program) = Program::new(root) else { return };
    let options = compare::Options { inputs: 2, max_steps: Some(2000), ..Default::default() };
    let difference = compare::compare(&program, &program, &options).difference;
    assert_eq!(difference.map(|found| found.what), None);
}

fn translate(ir: &mut Ir, root: OpId) {
    if let Err(error) = llvm_ir::translate(ir, root) {
        show(error, ir);
    }
}

fn show(mut diagnostic: Diagnostic, ir: &Ir) {
    report::show_op(&mut diagnostic, ir, PrintOptions::default(), &mut Default::default());
    report::render(&diagnostic, &ir.source);
}
