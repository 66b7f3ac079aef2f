//! What arith's ops on tensors become on buffers.

use crate::dialects::bufferization::buffers::{self, Buffers, Globals};
use crate::ir::{Attr, Name, Op, OpId, Place, Result, joined};
use crate::rewrite::Rewriter;
use crate::spec::ops::{arith, memref};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

/// The globals that can stand for a constant, since nothing changes them.
fn constant_globals(module: Op, alignment: Option<Attr>) -> Globals {
    let fits = |op: &Op| op.is(memref::GLOBAL) && op.flag(field::constant) && op.attr(field::alignment) == alignment;
    let entry = |op: Op| Some(((op.attr(field::initial_value)?, op.type_attr(field::r#type)?), op.symbol_name()?));
    let globals = module.body().into_iter().flat_map(|body| body.ops_reversed()).filter(fits);
    Globals { names: globals.filter_map(entry).collect(), next_suffix: 0 }
}

pub fn constant(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let op = rewriter.op(id);
    let (value, ty, alignment) =
        (arith::Constant(op).value(), buffers.type_of(op.result(0))?, buffers.alignment_attr());
    let module = op.ancestors().find(|op| op.has(Trait::SymbolTable));
    let Some((module, body)) = module.and_then(|module| Some((module, module.body()?.id))) else {
        return Err(op.error("lies in no module that could hold its value"));
    };
    if !ty.has_static_shape() || !value.is_elements() {
        return Err(op.plain_error("failed to bufferize op"));
    }
    let globals = buffers.globals.entry(module.id).or_insert_with(|| constant_globals(module, alignment));
    let module = module.id;
    if !globals.names.contains_key(&(value, ty)) {
        let stem = format!("__constant_{}x{}", joined(ty.dims(), "x"), ty.element_or_self());
        let mut name = Name::new(&stem);
        while rewriter.symbol_named(module, name).is_some() {
            name = Name::new(format!("{stem}_{}", globals.next_suffix));
            globals.next_suffix += 1;
        }
        let state = rewriter.build(memref::GLOBAL).attr(field::sym_name, Attr::string(name));
        let state = state.attr(field::sym_visibility, Attr::string("private")).attr(field::r#type, Attr::of_type(ty));
        let state = state.attr(field::initial_value, value).flag(field::constant, true);
        rewriter.at(Place::Start(body), |rewriter| rewriter.create(state.attr(field::alignment, alignment)));
        globals.names.insert((value, ty), name);
    }
    let name = Attr::symbol_ref(globals.names[&(value, ty)]);
    let buffer = rewriter.emit(rewriter.build(memref::GET_GLOBAL).attr(field::name, name).result(ty));
    buffers::replace(rewriter, id, &[buffer])
}

pub fn select(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let op = rewriter.op(id);
    if op.operand(0).ty().is_shaped() {
        return Err(op.error("only i1 condition values are supported"));
    }
    let ty = buffers.type_of(op.result(0))?;
    let mut operands = buffers.operands(rewriter, id)?;
    operands[1..].iter_mut().for_each(|buffer| *buffer = buffers::cast(rewriter, *buffer, ty));
    let buffer = rewriter.apply_as(arith::SELECT, &operands, ty);
    buffers::replace(rewriter, id, &[buffer])
}
