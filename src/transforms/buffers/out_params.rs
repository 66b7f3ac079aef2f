//! `buffer-results-to-out-params`: a function gets its memref results as last arguments, and copies into them.

use rustc_hash::FxHashMap;

use crate::dialects::common::function::{argument_attrs, attrs_of_each, result_attrs, set_types, types_of};
use crate::dialects::common::strided::{Strided, Strides};
use crate::ir::{Attr, DYNAMIC, Ir, NamedAttr, Op, OpId, OpState, Result, Type, Value, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::{func, memref};
use crate::spec::prelude::*;
use crate::verify::{SymbolTables, Symbolic};

#[derive(Clone, Copy)]
pub struct Options {
    pub marks_results: bool,
    /// Whether an allocation that is returned is left to the caller: one of static and one of dynamic shape.
    pub hoists: [bool; 2],
    pub changes_public: bool,
}

/// For each memref result, the arguments that are its open sizes, if they are known.
type Sizes = Vec<Option<Vec<usize>>>;

fn has_usable_layout(ty: Type) -> bool {
    let is_open = |(strides, offset): (Strides, i64)| strides.iter().chain([&offset]).all(|&it| it == DYNAMIC);
    ty.layout().is_none() || ty.strides_and_offset().is_some_and(is_open)
}

fn change_function(r: &mut Rewriter, function: OpId, options: Options) -> Result<Sizes> {
    let (view, [mut inputs, results]) = (r.op(function), types_of(r.op(function)));
    if !results.iter().all(|&ty| !ty.is_memref() || has_usable_layout(ty)) {
        return Err(view.plain_error("cannot create out param for result with unsupported layout map"));
    }
    let (moved, stayed): (Vec<usize>, Vec<usize>) = (0..results.len()).partition(|&at| results[at].is_memref());
    let mark = options.marks_results.then(|| NamedAttr::new("bufferize.result", Attr::UNIT));
    let own = (0..inputs.len()).map(|at| argument_attrs(view, at).to_vec());
    let lists: Vec<Vec<_>> =
        own.chain(moved.iter().map(|&at| result_attrs(view, at).iter().copied().chain(mark).collect())).collect();
    let attrs = [
        attrs_of_each(lists.iter().map(Vec::as_slice)),
        attrs_of_each(stayed.iter().map(|&at| result_attrs(view, at))),
    ];
    let (entry, loc) = (view.body().map(|entry| entry.id), view.loc());
    let exits: Vec<_> = view.children().filter(|op| op.is(func::RETURN)).map(|op| op.id).collect();
    inputs.extend(moved.iter().map(|&at| results[at]));
    set_types(r.ir, function, &inputs, &stayed.iter().map(|&at| results[at]).collect::<Vec<_>>());
    [field::arg_attrs, field::res_attrs]
        .into_iter()
        .zip(attrs)
        .for_each(|(name, attr)| r.ir.set_attr(function, name, attr));

    let mut sizes = vec![None; moved.len()];
    let Some(entry) = entry else { return Ok(sizes) };
    let outs: Vec<_> = moved.iter().map(|&at| r.ir.add_argument(entry, results[at], loc)).collect();
    for &exit in &exits {
        r.go_to(exit);
        for ((&at, &out), sizes) in moved.iter().zip(&outs).zip(&mut sizes) {
            let value = r.op(exit).operand(at);
            let is_hoisted = |it: &Op| {
                options.hoists[usize::from(!value.ty().has_static_shape())]
                    && (exits.len() == 1 || it.block() == r.op(exit).block())
            };
            let Some(alloc) = value.defined_by(memref::ALLOC).filter(is_hoisted) else {
                r.create(r.build(memref::COPY).operands(&[value.id, out]));
                continue;
            };
            let argument = |size: Value| size.argument_of().filter(|it| it.id == entry).map(|_| size.position());
            *sizes = alloc.operands().map(argument).collect::<Option<_>>().filter(|_| exits.len() == 1);
            r.replace(alloc.id, &[out]);
        }
        r.ir.set_operands(exit, &stayed.iter().map(|&at| r.op(exit).operand(at).id).collect::<Vec<_>>());
    }
    Ok(sizes)
}

fn change_call(r: &mut Rewriter, call: OpId, sizes: &Sizes) -> Result {
    r.go_to(call);
    let (moved, stayed): (Vec<ValueId>, Vec<ValueId>) =
        r.op(call).results().ids().iter().partition(|&&it| r.ty(it).is_memref());
    let mut state = OpState { result_types: stayed.iter().map(|&it| r.ty(it)).collect(), ..r.ir.state_of(call) };
    for (result, sizes) in moved.into_iter().zip(sizes) {
        let ty = r.ty(result);
        let sizes = sizes.as_deref().or(ty.has_static_shape().then_some(&[]));
        let sizes =
            sizes.ok_or_else(|| r.op(call).plain_error("cannot create out param for dynamically shaped result"))?;
        let sizes: Vec<_> = sizes.iter().map(|&at| state.operands[at]).collect();
        let dense = Type::memref(ty.dims(), ty.element_or_self(), None, ty.memory_space());
        let out = r.emit(r.build(memref::ALLOC).group(&sizes).result(dense));
        let out = if dense == ty { out } else { r.apply_as(memref::CAST, &[out], ty) };
        r.replace_uses(result, out);
        state.operands.push(out);
    }
    [field::arg_attrs, field::res_attrs].into_iter().for_each(|name| _ = state.remove_attr(name));
    let new = r.create(state);
    stayed.into_iter().zip(r.op(new).results().id_list()).for_each(|(old, new)| r.replace_uses(old, new));
    r.erase(call);
    Ok(())
}

pub fn run(ir: &mut Ir, module: OpId, options: Options) -> Result {
    let is_chosen = |op: &Op| {
        op.is(func::FUNC)
            && (options.changes_public || op.visibility() != "public")
            && types_of(*op)[1].iter().any(|ty| ty.is_memref())
    };
    let (functions, mut symbols): (Vec<_>, _) =
        (ir.op(module).children().filter(is_chosen).map(|op| op.id).collect(), SymbolTables::default());
    let calls = ir.op(module).preorder().filter(|op| op.is(func::CALL));
    let calls: Vec<_> = calls.filter_map(|op| Some((op.id, symbols.lookup(op, op.attr(field::callee)?)?.id))).collect();
    let (mut r, mut changed) = (Rewriter::new(ir, module), FxHashMap::default());
    for function in functions {
        changed.insert(function, change_function(&mut r, function, options)?);
    }
    calls
        .into_iter()
        .try_for_each(|(call, callee)| changed.get(&callee).map_or(Ok(()), |it| change_call(&mut r, call, it)))
}
