//! `gpu.module` and `gpu.binary`. Their headers are part of the grammar of attributes.

use crate::dialects::nvvm;
use crate::ir::{Attr, Op, OpState, Param, Result};
use crate::spec::ops::gpu::{Binary, Module};
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field};
use crate::syntax::{GpuHeader, OpParser, OpPrinter, RegionStyle};

/// The handler of a binary that names none: it embeds the first object.
pub fn default_handler() -> Attr {
    Attr::dialect(attrs::gpu::SELECT_OBJECT, &[Param::Absent])
}

fn take_header(state: &mut OpState, header: GpuHeader, entries: FieldName) {
    state.set_attr(field::sym_name, Attr::string(header.name));
    header.handler.inspect(|&handler| state.set_attr(field::offloadingHandler, handler));
    header.entries.inspect(|&array| state.set_attr(entries, array));
    state.attributes.extend(header.attributes.and_then(Attr::as_dictionary).unwrap_or_default());
}

pub fn parse(p: &mut OpParser, state: &mut OpState) -> Result {
    take_header(state, p.gpu_module_header()?, field::targets);
    let span = p.span();
    p.attr_dict_with_keyword(state)?;
    p.check_inherent_attrs(state, span)?;
    let body = p.region(&[])?;
    p.complete_region(body, state);
    state.regions.push(body);
    Ok(())
}

pub fn print(p: &mut OpPrinter, op: Op) {
    p.text(" ");
    p.field_attr(op, field::sym_name);
    p.bracketed("<", Module(op).offloading_handler(), ">", |p, handler| p.attr(handler));
    p.bracketed(" ", op.attr(field::targets), "", |p, targets| p.attr(targets));
    p.attr_dict_with_keyword(op, &[field::sym_name, field::offloadingHandler, field::targets]);
    p.text(" ");
    p.region(op.region(0), RegionStyle::FULL);
}

pub fn verify(op: Op) -> Result {
    let mut targets = Module(op).targets().iter().filter(|target| target.is(attrs::nvvm::TARGET));
    targets.try_for_each(|&target| nvvm::chips::verify_module(op, target))
}

pub fn parse_binary(p: &mut OpParser, state: &mut OpState) -> Result {
    state.set_attr(field::offloadingHandler, default_handler());
    let span = p.span();
    take_header(state, p.gpu_binary_header()?, field::objects);
    p.check_inherent_attrs(state, span)
}

pub fn print_binary(p: &mut OpPrinter, op: Op) {
    p.text(" ");
    p.field_attr(op, field::sym_name);
    p.text(" ");
    let handler = Binary(op).offloading_handler().filter(|&handler| handler != default_handler());
    p.bracketed("<", handler, ">", |p, handler| p.attr(handler));
    p.attr_dict(op, &[field::sym_name, field::offloadingHandler, field::objects]);
    p.text(" ");
    p.field_attr(op, field::objects);
}
