//! MLIR's reproducers: IR that holds a pipeline to run on it, in the resource `mlir_reproducer`.

use super::Pipeline;
use crate::ir::{Attr, Ir, OpId, Resource};
use crate::syntax::{PrintOptions, print_op};

const OWNER: &str = "mlir_reproducer";

pub struct Reproducer {
    pub pipeline: String,
    pub disable_threading: bool,
    pub verify_each: bool,
}

impl Reproducer {
    pub fn new(pipeline: &Pipeline, disable_threading: bool, verify_each: bool) -> Reproducer {
        Reproducer { pipeline: pipeline.text(true), disable_threading, verify_each }
    }

    /// Takes the resource out of the IR.
    pub fn take(ir: &mut Ir) -> Option<Reproducer> {
        let entries: Vec<_> = ir.resources.extract_if(.., |it| it.external && it.owner == OWNER).collect();
        let entry = |name: &str| entries.iter().find(|it| it.name == name).map(|it| it.value);
        let flag = |name, default| entry(name).and_then(Attr::as_bool).unwrap_or(default);
        let pipeline = entry("pipeline")?.as_str()?.into();
        Some(Reproducer {
            pipeline,
            disable_threading: flag("disable_threading", false),
            verify_each: flag("verify_each", true),
        })
    }

    pub fn print(&self, mut ir: Ir, root: OpId, options: PrintOptions) -> String {
        Reproducer::take(&mut ir);
        let entries = [
            ("pipeline", Attr::string(&*self.pipeline)),
            ("disable_threading", Attr::bool(self.disable_threading)),
            ("verify_each", Attr::bool(self.verify_each)),
        ];
        let resource = |(name, value): (&str, _)| Resource {
            external: true,
            owner: OWNER.into(),
            name: name.into(),
            value,
            alignment: None,
        };
        ir.resources.extend(entries.map(resource));
        // Nothing may be left out.
        let PrintOptions { generic, debug_info, .. } = options;
        print_op(ir.op(root), PrintOptions { generic, debug_info, ..PrintOptions::default() })
    }
}
