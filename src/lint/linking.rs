//! Functions and files that compiling will miss. These are warnings, as the pass's options may still supply them.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::warning;
use crate::ir::{Attr, Diagnostic, Name, Op};
use crate::spec::ops::{func, llvm};
use crate::spec::{Trait, attrs};
use crate::target::chips::Family;
use crate::target::libraries::{is_supplied, missing_link_file, undefined_function};

pub fn check(module: Op, found: &mut Vec<Diagnostic>) {
    let mut families = Vec::new();
    for &target in module.array("targets") {
        let files = target.param("link").attr().and_then(Attr::as_array).unwrap_or_default();
        let missing = files.iter().filter_map(|file| missing_link_file(Path::new(file.as_str()?)));
        found.extend(missing.map(|message| warning(module.plain_error(message))));
        let family = [(attrs::rocdl::TARGET, Family::Amdgcn), (attrs::nvvm::TARGET, Family::Nvptx)];
        let family = family.into_iter().find(|&(kind, _)| target.is(kind)).map(|(_, family)| family);
        families.extend(family.filter(|family| files.is_empty() && !families.contains(family)));
    }
    for family in families {
        let declarations = module.children().filter(|&op| op.has(Trait::Function) && is_needed_declaration(op));
        let names = declarations.filter_map(Op::symbol_name).filter(|name| !is_supplied(name.as_str(), family));
        let mut undefined: FxHashSet<Name> = names.collect();
        for call in module.preorder().filter(|op| matches!(op.kind(), llvm::CALL | func::CALL)) {
            let name = call.attr("callee").and_then(Attr::as_flat_symbol_ref).and_then(|name| undefined.take(&name));
            found.extend(name.map(|name| warning(call.plain_error(undefined_function(name.as_str(), family)))));
        }
    }
}

fn is_needed_declaration(function: Op) -> bool {
    function.body().is_none() && !(function.is(llvm::FUNC) && function.enum_case("linkage") == Some("extern_weak"))
}
