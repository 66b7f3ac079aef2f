//! Finds the functions and kernels that two forms of a program have in common.

use rustc_hash::FxHashMap;

use super::Side;
use crate::dialects::gpu::is_kernel;
use crate::ir::{Diagnostic, Op, OpId};
use crate::simulate::program::Program;
use crate::spec::cases::Linkage;
use crate::spec::ops::{gpu, llvm};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::verify::Symbolic;

#[derive(Clone)]
pub struct Callable<'a> {
    /// As in `@kernels::@scale`.
    pub path: String,
    pub function: Op<'a>,
    /// The module or the binary, in the program's own text.
    pub holder: Op<'a>,
    pub is_kernel: bool,
    pub is_main: bool,
}

impl Callable<'_> {
    pub fn place(&self, message: String) -> Diagnostic {
        Diagnostic::error(if self.holder.is(gpu::BINARY) { self.holder } else { self.function }.loc(), message)
    }
}

pub fn is_public(symbol: Op) -> bool {
    let is_llvm = matches!(symbol.kind(), llvm::FUNC | llvm::MLIR_GLOBAL);
    let linkage = is_llvm.then(|| symbol.case(field::linkage)).flatten();
    symbol.visibility() == "public" && !matches!(linkage, Some(Linkage::Private | Linkage::Internal))
}

fn collect<'a>(holder: Op<'a>, prefix: &str, modules: &FxHashMap<OpId, Op<'a>>, found: &mut Vec<Callable<'a>>) {
    for op in modules.get(&holder.id).unwrap_or(&holder).children() {
        let name = op.symbol_name().map(|name| format!("@{name}"));
        if op.has(Trait::SymbolTable) || op.is(gpu::BINARY) {
            collect(op, &name.map_or(prefix.into(), |name| format!("{prefix}{name}::")), modules, found);
        } else if let Some(name) = name.filter(|_| op.has(Trait::Function) && op.body().is_some()) {
            let is_kernel = is_kernel(op) || op.flag(field::nvvm::kernel) || op.flag(field::rocdl::kernel);
            if is_kernel || !matches!(holder.kind(), gpu::MODULE | gpu::BINARY) {
                let path = format!("{prefix}{name}");
                found.push(Callable { is_main: path == "@main", path, function: op, holder, is_kernel });
            }
        }
    }
}

/// `@main` alone if both have it. A function that the second form lacks goes to `left_out`.
pub fn pairs<'a>(
    before: &'a Program,
    after: &'a Program,
    left_out: &mut Vec<(Side, Diagnostic)>,
) -> Vec<[Callable<'a>; 2]> {
    let [mut firsts, seconds] = [before, after].map(|program| {
        let mut found = Vec::new();
        collect(program.root, "", &program.modules(), &mut found);
        found
    });
    let has_main = [&firsts, &seconds].iter().all(|all| all.iter().any(|it| it.is_main));
    firsts.retain(|it| if has_main { it.is_main } else { it.is_kernel || is_public(it.function) });
    // Modules with no name may each have a function of one name.
    let mut by_path = FxHashMap::<_, Vec<_>>::default();
    seconds.into_iter().rev().for_each(|it| by_path.entry(it.path.clone()).or_default().push(it));
    let pair = |first: Callable<'a>| {
        let second = by_path.get_mut(&first.path).and_then(Vec::pop);
        if second.is_none() {
            let text = format!("{} was not compared: the other form lacks it", first.path);
            left_out.push((Side::Before, first.place(text)));
        }
        Some([first, second?])
    };
    firsts.into_iter().filter_map(pair).collect()
}
