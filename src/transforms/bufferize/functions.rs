//! Function boundaries: the order in which functions are treated, and their signatures in buffers.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::facts::{Callees, Summary};
use super::options::{BoundaryLayout, Options};
use crate::dialects::bufferization::buffers::{Buffers, any_strides, contiguous, expect_storable, with_layout};
use crate::dialects::common::function::{argument_attrs, attrs_of_each, set_types, types_of};
use crate::ir::{Attr, Ir, NamedAttr, Op, OpId, Result, Type, Value};
use crate::spec::bufferize::Role;
use crate::spec::ops::memref;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::syntax::well_formed;
use crate::verify::SymbolTables;

const LAYOUT: &str = "bufferization.buffer_layout";

pub fn has_role(op: Op, role: Role) -> bool {
    op.def().bufferize.as_ref().is_some_and(|clause| clause.role == role)
}

fn has_tensor_signature(function: Op) -> bool {
    types_of(function).iter().flatten().any(|ty| ty.is_tensor())
}

pub struct Function {
    pub id: OpId,
    /// It is on a cycle of calls, or calls into one, so that some caller comes before it.
    pub is_recursive: bool,
    is_named: bool,
    /// Which results were tensors.
    tensor_results: Vec<bool>,
}

/// The functions directly in a module, each after those that it passes tensors to.
pub fn callees_first(module: Op) -> Vec<Function> {
    let functions: Vec<_> = module.children().filter(|&op| has_role(op, Role::Function)).collect();
    let numbers: FxHashMap<_, _> = functions.iter().filter_map(|op| op.symbol_name()).zip(0..).collect();
    let (mut callers, mut waiting) = (vec![Vec::new(); functions.len()], vec![0; functions.len()]);
    let passes_tensors: Vec<_> = functions.iter().map(|&function| has_tensor_signature(function)).collect();
    for (caller, function) in functions.iter().enumerate() {
        let callees =
            function.preorder().filter_map(|op| numbers.get(&op.as_call()?.callee?.as_flat_symbol_ref()?).copied());
        for callee in callees.filter(|&callee: &usize| passes_tensors[callee]) {
            callers[callee].push(caller);
            waiting[caller] += 1;
        }
    }
    let mut ready: VecDeque<_> = (0..functions.len()).filter(|&number| waiting[number] == 0).collect();
    let mut order = Vec::new();
    while let Some(number) = ready.pop_front() {
        order.push(number);
        for &caller in &callers[number] {
            waiting[caller] -= 1;
            ready.extend((waiting[caller] == 0).then_some(caller));
        }
    }
    order.extend((0..functions.len()).filter(|&number| waiting[number] > 0));
    let references = module.preorder().flat_map(|op| op.all_attrs()).filter_map(|entry| entry.value.as_symbol_ref());
    let named: FxHashSet<_> = references.flatten().copied().collect();
    let function = |number: usize| {
        let op = functions[number];
        let ([_, results], is_named) = (types_of(op), op.symbol_name().is_some_and(|name| named.contains(&name)));
        let tensor_results = results.iter().map(|ty| ty.is_tensor()).collect();
        Function { id: op.id, is_recursive: waiting[number] > 0, is_named, tensor_results }
    };
    order.into_iter().map(function).collect()
}

/// Analyses each function that the options let be, with what is known of its callees.
pub fn analyse_each(
    module: Op,
    functions: &[Function],
    options: &Options,
    mut take: impl FnMut(&Analysis, Option<&Summary>),
) -> Result<Callees> {
    let makes_constant = |op: Op| {
        op.results().types().any(Type::is_tensor) && options.clause(op).is_some_and(|clause| clause.is_read_only(op))
    };
    let mut callees = Callees { may_return_constants: module.preorder().any(makes_constant), ..Callees::default() };
    for function in functions {
        let op = module.ir.op(function.id);
        if options.allows(op) && !options.skips_analysis_of(op) {
            let analysis = Analysis::of(&[op], options, &callees)?;
            let summary = (!function.is_recursive).then(|| analysis.summary(op));
            take(&analysis, summary.as_ref());
            callees.summaries.extend(summary.map(|summary| (op.id, summary)));
        }
    }
    Ok(callees)
}

/// Gives every function in some ops a type in buffers. The bodies still work on tensors.
pub fn convert_signatures(ir: &mut Ir, roots: &[OpId], options: &Options, buffers: &Buffers) -> Result {
    let ops = || roots.iter().flat_map(|&root| ir.op(root).preorder());
    let is_converted = |op: &Op| options.role(*op) == Some(Role::Function) && has_tensor_signature(*op);
    let mut symbols = SymbolTables::default();
    for op in ops().filter(|op| op.has(Trait::Constant)) {
        let mut references = op.inherent_attrs().filter(|entry| entry.value.as_symbol_ref().is_some());
        if references.any(|entry| symbols.lookup(op, entry.value).filter(is_converted).is_some()) {
            return Err(op.error("names a function on tensors, whose signature bufferization would change"));
        }
    }
    let convert = |function: Op| {
        let buffer = |ty: Type, attrs: &[NamedAttr]| {
            if !ty.is_tensor() {
                return Ok(ty);
            }
            let space = buffers.default_space(ty, function.loc())?;
            let layout =
                attrs.iter().find(|entry| entry.name == LAYOUT && ty.shape().is_some()).map(|entry| entry.value);
            well_formed::memref(ty.rank(), layout, space).map_err(|message| function.plain_error(message))?;
            let buffer = match (layout, options.boundary_layout) {
                (Some(_), _) => with_layout(ty, layout, space),
                (None, BoundaryLayout::Identity) => contiguous(ty, space),
                (None, _) => any_strides(ty, space),
            };
            expect_storable(buffer, function.loc())
        };
        let [inputs, results] = types_of(function);
        let inputs = inputs.iter().enumerate().map(|(position, &ty)| buffer(ty, argument_attrs(function, position)));
        let results = results.iter().map(|&ty| buffer(ty, &[]));
        Ok((function.id, inputs.collect::<Result<Vec<_>>>()?, results.collect::<Result<Vec<_>>>()?))
    };
    let converted = ops().filter(is_converted).map(convert).collect::<Result<Vec<_>>>()?;
    converted.into_iter().for_each(|(function, inputs, results)| set_types(ir, function, &inputs, &results));
    Ok(())
}

/// Returns each buffer under its own layout, where no call has been made with the general one.
pub fn sharpen_results(ir: &mut Ir, function: &Function) {
    let op = ir.op(function.id);
    let ends = op.regions().flat_map(|region| region.blocks()).filter_map(|block| block.last_op());
    let returns: Vec<_> = ends.filter(|&end| has_role(end, Role::Returns)).collect();
    let [inputs, mut results] = types_of(op);
    fn uncast(value: Value<'_>) -> Value<'_> {
        value.defined_by(memref::CAST).map_or(value, |cast| cast.operand(0))
    }
    let mut changes = Vec::new();
    for (position, result) in results.iter_mut().enumerate() {
        let sources = || returns.iter().map(|end| (end.id, uncast(end.operand(position))));
        let common = sources().next().map(|(_, first)| first.ty()).filter(|&ty| sources().all(|(_, it)| it.ty() == ty));
        let suits_callers =
            |ty: &Type| function.tensor_results[position] && !function.is_recursive && ty.shape() == result.shape();
        if let Some(ty) = common.filter(|ty| !function.is_named || suits_callers(ty)) {
            *result = ty;
            changes.extend(sources().map(|(end, source)| (end, position, source.id)));
        }
    }
    changes.into_iter().for_each(|(end, position, source)| ir.set_operand(end, position, source));
    set_types(ir, function.id, &inputs, &results);
}

/// They spoke of tensors.
pub fn remove_argument_attrs(ir: &mut Ir, function: OpId) {
    let op = ir.op(function);
    let is_kept = |entry: &&NamedAttr| entry.name != LAYOUT && entry.name != "bufferization.writable";
    let kept = |attrs: &Attr| attrs.as_dictionary().unwrap_or_default().iter().filter(is_kept).copied().collect();
    let lists: Vec<Vec<_>> = op.array(field::arg_attrs).iter().map(kept).collect();
    if op.body().is_some() {
        ir.set_attr(function, field::arg_attrs, attrs_of_each(lists.iter().map(Vec::as_slice)));
    }
}
