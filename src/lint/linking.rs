//! Functions and files that compiling will miss. These are warnings, as the pass's options may still supply them.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::ir::{Attr, Diagnostic, Name, Op};
use crate::spec::cases::Linkage;
use crate::spec::ops::gpu::Module;
use crate::spec::ops::{func, llvm};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::target::BACKENDS;
use crate::target::libraries::{is_supplied, missing_link_file, undefined_function};

pub fn check(module: Op, found: &mut Vec<Diagnostic>) {
    let mut kinds = Vec::new();
    for &target in Module(module).targets() {
        let files = target.param(field::link).attr().and_then(Attr::as_array).unwrap_or_default();
        let missing = files.iter().filter_map(|file| missing_link_file(Path::new(file.as_str()?)));
        found.extend(missing.map(|message| Diagnostic::into_warning(module.plain_error(message))));
        kinds.extend(target.as_dialect().filter(|_| files.is_empty()).map(|(kind, _)| kind));
    }
    for backend in BACKENDS.into_iter().filter(|backend| kinds.contains(&backend.target_kind())) {
        let declarations = module.children().filter(|&op| op.has(Trait::Function) && is_needed_declaration(op));
        let names = declarations.filter_map(Op::symbol_name).filter(|name| !is_supplied(name.as_str(), backend));
        let mut undefined: FxHashSet<Name> = names.collect();
        for call in module.preorder().filter(|op| matches!(op.kind(), llvm::CALL | func::CALL)) {
            let name =
                call.attr(field::callee).and_then(Attr::as_flat_symbol_ref).and_then(|name| undefined.take(&name));
            found
                .extend(name.map(|name| Diagnostic::into_warning(call.plain_error(undefined_function(name.as_str())))));
        }
    }
}

fn is_needed_declaration(function: Op) -> bool {
    function.body().is_none() && !(function.is(llvm::FUNC) && llvm::Func(function).linkage() == Linkage::ExternWeak)
}
