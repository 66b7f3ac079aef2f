//! The workgroup and private buffers of a `gpu.func` or `gpu.launch`: the last arguments of its body.

use super::{address_space_of, unsigned};
use crate::ir::{Attr, Op, Result, Values};
use crate::spec::cases::AddressSpace;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field, ops};
use crate::syntax::{Argument, Delimiter, OpParser, OpPrinter};

/// The attribute that says how many of the buffers are the workgroup's.
pub const COUNT: FieldName = field::workgroup_attributions;

/// How many of the body's arguments come before the buffers.
fn first_workgroup(op: Op) -> usize {
    match op.type_attr(field::function_type).filter(|_| op.is(ops::gpu::FUNC)) {
        Some(signature) => signature.as_function().map_or(0, |(inputs, _)| inputs.len()),
        None => index_argument_count(op),
    }
}

pub fn first_private(op: Op) -> usize {
    first_workgroup(op) + unsigned(op, COUNT).unwrap_or(0) as usize
}

pub fn workgroup(op: Op<'_>) -> Values<'_> {
    op.region(0).arguments().slice(first_workgroup(op)..first_private(op))
}

pub fn private(op: Op<'_>) -> Values<'_> {
    op.region(0).arguments().slice(first_private(op)..)
}

/// `keyword(%name: type, ...)`, if it comes next.
pub(super) fn parse(p: &mut OpParser, keyword: &str, with_attrs: bool) -> Result<Vec<Argument>> {
    if p.eat_keyword(keyword) { p.arguments(Delimiter::Paren, true, with_attrs) } else { Ok(Vec::new()) }
}

/// `attributes` holds a dictionary for each workgroup buffer, and one for each private buffer.
pub(super) fn print(p: &mut OpPrinter, op: Op, attributes: [&[Attr]; 2]) {
    for ((open, buffers), attributes) in
        [(" workgroup(", workgroup(op)), (" private(", private(op))].into_iter().zip(attributes)
    {
        p.bracketed(open, buffers.enumerate(), ")", |p, (index, buffer)| {
            p.operand(buffer);
            p.text(" : ");
            p.ty(buffer.ty());
            p.dictionary(
                attributes.get(index).and_then(|entries| entries.as_dictionary()).into_iter().flatten().copied(),
            );
        });
    }
}

pub(super) fn verify(op: Op) -> Result {
    for (space, buffers) in [(AddressSpace::Workgroup, workgroup(op)), (AddressSpace::Private, private(op))] {
        for ty in buffers.types() {
            if !ty.is_memref() {
                return Err(op.error("expected memref type in attribution"));
            }
            // A numbered space is some target's, and cannot be judged here.
            if address_space_of(ty).is_some_and(|found| found != space) {
                return Err(op.error(format_args!("expected memory space {space} in attribution")));
            }
        }
    }
    Ok(())
}

/// The ids and sizes with which the body of a launch starts.
pub fn index_argument_count(launch: Op) -> usize {
    if gpu::Launch(launch).cluster_size_x().is_some() { 18 } else { 12 }
}
