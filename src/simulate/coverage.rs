//! The page that lists what the simulator can run.

use std::collections::BTreeMap;

use super::meaning::{FUNCTIONS, code_of};
use crate::ir::{DialectSet, joined};
use crate::spec::prelude::*;
use crate::spec::{OpDef, Trait};

/// Ops that declare something and are never run.
fn is_declaration(def: &OpDef) -> bool {
    const OTHERS: [&str; 7] = [
        "gpu.func",
        "gpu.module_end",
        "builtin.module",
        "llvm.mlir.global_ctors",
        "llvm.mlir.global_dtors",
        "llvm.linker_options",
        "llvm.module_flags",
    ];
    def.has(Trait::Symbol) || OTHERS.contains(&def.name)
}

pub fn markdown() -> String {
    let mut dialects: BTreeMap<&str, [Vec<String>; 2]> = BTreeMap::new();
    for def in DialectSet::BUILT_IN.op_names().filter_map(OpDef::named).filter(|def| !is_declaration(def)) {
        let (dialect, name) = def.name.split_once('.').unwrap_or_default();
        dialects.entry(dialect).or_default()[usize::from(code_of(def).is_none())].push(format!("`{name}`"));
    }
    let mut page = "# What the simulator runs\n\n`gpuir run --list-simulated` writes this page. An op that is not covered is an error when it is \
                    reached, and so is a form of a\ncovered op that [simulator.md](simulator.md#what-it-does-not-do) excludes.\n".to_owned();
    for (dialect, [covered, others]) in dialects {
        page += &format!("\n## {dialect}\n\n");
        page += &match others.is_empty() {
            true => "All ops.\n".to_owned(),
            false => format!("Covered: {}.\n\nNot covered: {}.\n", covered.join(", "), others.join(", ")),
        };
    }
    let functions =
        FUNCTIONS.iter().copied().flatten().flat_map(|(names, _)| names.split(' ')).map(|name| format!("`{name}`"));
    page + &format!(
        "\n## Functions\n\nThe mathematical functions of the C library, of libdevice (`__nv_*`), of OCML (`__ocml_*`) and among LLVM's \
         intrinsics, and:\n\n{}.\n",
        joined(functions, ", ")
    )
}
