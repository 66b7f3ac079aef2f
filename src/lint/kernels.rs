//! Whether the functions that are meant as kernels come out as kernels.

use rustc_hash::FxHashSet;

use crate::dialects::gpu::is_kernel;
use crate::dialects::llvm::types;
use crate::ir::{Attr, Diagnostic, Op, Type};
use crate::spec::cases::CConv;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::target::chips::{Chip, Family};
use crate::target::{BACKENDS, Backend};

/// The family for which a function is a kernel, and what says so. Of two attributes, translation obeys AMD's.
fn mark(function: Op) -> Option<(&'static Family, &'static str)> {
    let marks = BACKENDS.map(|backend| (backend.family(), backend.kernel_marks()));
    let by_attribute = marks.iter().find(|(_, (attribute, _))| function.attr(*attribute).is_some());
    by_attribute.map(|&(family, (attribute, _))| (family, attribute.text())).or_else(|| {
        let own = function.is(llvm::FUNC).then(|| function.case::<CConv>(field::CConv))??;
        marks.iter().find(|(_, (_, convention))| *convention == own).map(|&(family, _)| (family, own.name()))
    })
}

pub fn is_any_kernel(function: Op) -> bool {
    function.has(Trait::Function) && (is_kernel(function) || mark(function).is_some())
}

fn result(function_type: Type) -> Option<Type> {
    match types::as_function(function_type) {
        Some(function) => function.value(),
        None => function_type.as_function()?.1.first().copied(),
    }
}

pub fn check(module: Op, found: &mut Vec<Diagnostic>) {
    let kernels = module.children().filter(|&op| is_any_kernel(op));
    for kernel in kernels.clone() {
        if let Some(ty) = kernel.type_attr(field::function_type).and_then(result) {
            let error = kernel.error(format!("is a kernel, which can have no result, but returns '{ty}'"));
            found.push(error.with_help("store the value through a pointer argument"));
        }
    }
    let marked: FxHashSet<_> = kernels.filter(|&kernel| mark(kernel).is_some()).filter_map(Op::symbol_name).collect();
    for call in module.preorder().filter(|op| op.is(llvm::CALL)) {
        let callee = llvm::Call(call).callee().and_then(Attr::as_flat_symbol_ref).filter(|name| marked.contains(name));
        found.extend(callee.map(|name| call.error(format!("calls the kernel '{name}', which can only be launched"))));
    }
}

pub fn check_marks(module: Op, backend: &dyn Backend, chip: &Chip, found: &mut Vec<Diagnostic>) {
    let (wanted, _) = backend.kernel_marks();
    for function in module.children().filter(|op| op.has(Trait::Function)) {
        match mark(function) {
            Some((family, mark)) if family != chip.family => {
                let message = format!("is a kernel for {} by '{mark}', but the target is {}", family.vendor, chip.name);
                found.push(function.error(message).with_help(format!("mark it with '{wanted}' alone")));
            }
            None if function.is(llvm::FUNC) && is_kernel(function) && function.body().is_some() => {
                let message = format!("has 'gpu.kernel' but not '{wanted}', so it cannot be launched on {}", chip.name);
                found.push(Diagnostic::into_warning(function.error(message)));
            }
            _ => {}
        }
    }
}
