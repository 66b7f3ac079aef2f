//! `one-shot-bufferize`: gives every tensor a buffer, with as few copies as keep the program's meaning.
//!
//! `facts` reads each op's `bufferize` clause, `analysis` decides which operands may be used in place, `copies` gives
//! the others a tensor of their own, `layouts` finds the types of the buffers, and `rewrite` replaces the ops.

mod analysis;
mod annotate;
mod conflicts;
mod copies;
pub mod empty;
mod facts;
mod functions;
mod layouts;
pub mod options;
mod order;
mod rewrite;
mod sets;

use analysis::Analysis;
use annotate::Notes;
use copies::{Basis, Planned};
use facts::{Callees, Summary};
use functions::Function;
use options::{BoundaryLayout, Options};
use rewrite::Rewrite;

use crate::ir::{Ir, Op, OpId, Result};
use crate::rewrite::Rewriter;
use crate::spec::Trait;
use crate::spec::bufferize::Role;
use crate::spec::prelude::*;

pub fn run(ir: &mut Ir, module: OpId, options: &Options) -> Result {
    let op = ir.op(module);
    options.check(op)?;
    let functions = if options.function_boundaries { functions::callees_first(op) } else { Vec::new() };
    if options.analysis_only {
        let mut notes = Notes::default();
        analyse(op, &functions, options, |analysis, summary| notes.add(analysis, summary))?;
        notes.write(ir);
        return Ok(());
    }
    let planned = plan_copies(op, &functions, options)?;
    let (mut rewriter, mut buffers) = (Rewriter::new(ir, module), options.buffers());
    copies::insert(&mut rewriter, &mut buffers, planned)?;

    let others: Vec<_> = outside_functions(rewriter.op(module), options).iter().map(|op| op.id).collect();
    let roots: Vec<_> = functions.iter().map(|function| function.id).chain(others.iter().copied()).collect();
    functions::convert_signatures(rewriter.ir, &roots, options, &buffers)?;
    let mut rewrite = Rewrite { rewriter: &mut rewriter, buffers: &mut buffers, options };
    for function in &functions {
        rewrite.run(function.id)?;
        if options.boundary_layout == BoundaryLayout::Inferred {
            functions::sharpen_results(rewrite.rewriter.ir, function);
        }
        functions::remove_argument_attrs(rewrite.rewriter.ir, function.id);
    }
    others.into_iter().try_for_each(|op| rewrite.run(op))
}

/// The ops that are bufferized apart from any function. With function boundaries, inner modules stay as they are.
fn outside_functions<'a>(module: Op<'a>, options: &Options) -> Vec<Op<'a>> {
    let is_other = |op: &Op| !functions::has_role(*op, Role::Function) && !op.has(Trait::SymbolTable);
    if options.function_boundaries { module.children().filter(is_other).collect() } else { vec![module] }
}

fn analyse(
    module: Op,
    functions: &[Function],
    options: &Options,
    mut take: impl FnMut(&Analysis, Option<&Summary>),
) -> Result<Callees> {
    if options.function_boundaries {
        return functions::analyse_each(module, functions, options, take);
    }
    if !options.copy_before_write {
        take(&Analysis::of(&[module], options, &Callees::default())?, None);
    }
    Ok(Callees::default())
}

fn plan_copies(module: Op, functions: &[Function], options: &Options) -> Result<Vec<Planned>> {
    let mut planned = Vec::new();
    let take = |analysis: &Analysis, _: Option<&Summary>| planned.extend(copies::plan(analysis, Basis::Decisions));
    let callees = analyse(module, functions, options, take)?;
    for function in functions.iter().map(|function| module.ir.op(function.id)) {
        let basis = match () {
            _ if options.skips_analysis_of(function) => Basis::EveryWrite,
            _ if !options.allows(function) => Basis::EveryOperand,
            _ => continue,
        };
        planned.extend(copies::plan(&Analysis::undecided(&[function], options, &Callees::default()), basis));
    }
    if options.copy_before_write || options.function_boundaries {
        let basis = if options.copy_before_write { Basis::EveryWrite } else { Basis::EveryOperand };
        planned
            .extend(copies::plan(&Analysis::undecided(&outside_functions(module, options), options, &callees), basis));
    }
    Ok(planned)
}
