//! `gpu.launch`, and the checks of `gpu.launch_func`.
//!
//! The body of a launch takes, three each: block ids, thread ids, grid sizes, block sizes, and with clusters their ids
//! and sizes. Its buffers follow.

use super::{attribution, is_kernel, syntax, token_type};
use crate::ir::{Attr, Op, OpState, Result, Type, Values};
use crate::spec::ops::gpu::{Launch, LaunchFunc};
use crate::spec::prelude::*;
use crate::spec::{FieldName, Trait, field, ops};
use crate::syntax::{Argument, Delimiter, Lists, OpParser, OpPrinter, OperandRef, RegionStyle, Token};
use crate::verify::SymbolTables;

pub const CONTAINER: FieldName = field::gpu::container_module;

/// The three operands from `first` on: `gridSizeX`, `blockSizeX` or `clusterSizeX`.
fn sizes<'a>(op: Op<'a>, first: FieldName) -> Values<'a> {
    let start = op.group_range(first).start;
    op.operands().slice(start..start + 3)
}

pub fn grid_size(op: Op<'_>) -> Values<'_> {
    sizes(op, field::gridSizeX)
}

pub fn block_size(op: Op<'_>) -> Values<'_> {
    sizes(op, field::blockSizeX)
}

fn given_cluster_sizes(op: Op) -> usize {
    op.group_range(field::clusterSizeZ).end - op.group_range(field::clusterSizeX).start
}

pub fn cluster_size(op: Op<'_>) -> Option<Values<'_>> {
    (given_cluster_sizes(op) == 3).then(|| sizes(op, field::clusterSizeX))
}

/// `(%id, %id, %id) in (%size = %operand, ...)`.
#[derive(Default)]
struct Level {
    ids: Vec<Argument>,
    sizes: Vec<Argument>,
    operands: Vec<OperandRef>,
}

fn index_argument(p: &mut OpParser) -> Result<Argument> {
    Ok(Argument { ty: Type::INDEX, ..p.argument(false, false)? })
}

fn parse_level(p: &mut OpParser) -> Result<Level> {
    let (mut level, start) = (Level::default(), p.span());
    p.list_in(Delimiter::Paren, " in operand list", |p| index_argument(p).map(|id| level.ids.push(id)))?;
    p.expect_keyword("in")?;
    for separator in [Token::LParen, Token::Comma, Token::Comma] {
        p.expect(separator)?;
        level.sizes.push(index_argument(p)?);
        p.expect(Token::Equal)?;
        level.operands.push(p.operand()?);
    }
    p.expect(Token::RParen)?;
    if level.ids.len() == 3 { Ok(level) } else { Err(p.error_at(start, "expected 3 operands")) }
}

pub fn parse(p: &mut OpParser, state: &mut OpState) -> Result {
    let start = p.span();
    let (token, dependencies) = syntax::parse_async(p)?;
    if token.is_none() && !dependencies.is_empty() {
        return Err(p.error_at(start, "must be marked 'async' to have dependencies"));
    }
    p.add_operands(state, &dependencies, token_type())?;
    state.result_types.extend(token);

    let cluster = if p.eat_keyword("clusters") { parse_level(p)? } else { Level::default() };
    p.expect_keyword("blocks")?;
    let grid = parse_level(p)?;
    p.expect_keyword("threads")?;
    let block = parse_level(p)?;
    for level in [&grid, &block, &cluster] {
        for axis in 0..3 {
            p.add_operands(state, level.operands.get(axis..=axis).unwrap_or_default(), Type::INDEX)?;
        }
    }
    let shared_size = p.eat_keyword("dynamic_shared_memory_size").then(|| p.operand()).transpose()?;
    p.add_operands(state, shared_size.as_slice(), Type::I32)?;
    for name in [field::module, field::function] {
        if p.eat_keyword(name.text()) {
            p.expect(Token::LParen)?;
            p.field_attr(state, name)?;
            p.expect(Token::RParen)?;
        }
    }

    let workgroup = attribution::parse(p, "workgroup", false)?;
    state.set_attr(attribution::COUNT, Attr::i64(workgroup.len() as i64));
    let private = attribution::parse(p, "private", false)?;
    let arguments = [grid.ids, block.ids, grid.sizes, block.sizes, cluster.ids, cluster.sizes, workgroup, private];
    state.regions.push(p.region(&arguments.concat())?);
    p.attr_dict(state)
}

pub fn print(p: &mut OpPrinter, op: Op) {
    let launch = Launch(op);
    if launch.async_token().is_some() {
        p.text(" async");
        p.bracketed(" [", launch.async_dependencies(), "]", OpPrinter::operand);
    }
    let arguments = op.region(0).arguments();
    let levels = [
        (" clusters(", 12, 15, cluster_size(op)),
        (" blocks(", 0, 6, Some(grid_size(op))),
        (" threads(", 3, 9, Some(block_size(op))),
    ];
    for (open, first_id, first_size, operands) in levels {
        let Some(operands) = operands else { continue };
        p.bracketed(open, arguments.slice(first_id..first_id + 3), ")", OpPrinter::operand);
        p.bracketed(" in (", arguments.slice(first_size..).zip(operands), ")", |p, (size, operand)| {
            p.operand(size);
            p.text(" = ");
            p.operand(operand);
        });
    }
    p.bracketed(" dynamic_shared_memory_size ", launch.dynamic_shared_memory_size(), "", OpPrinter::operand);
    p.bracketed(" module(", launch.module(), ")", |p, name| p.attr(name));
    p.bracketed(" function(", launch.function(), ")", |p, name| p.attr(name));
    attribution::print(p, op, [&[], &[]]);
    p.text(" ");
    p.region(op.region(0), RegionStyle::BODY);
    p.attr_dict(op, &[field::operandSegmentSizes, attribution::COUNT, field::module, field::function]);
}

pub fn verify(op: Op) -> Result {
    if matches!(given_cluster_sizes(op), 0 | 3) { Ok(()) } else { Err(op.error("cluster size must be all present")) }
}

pub fn verify_body(op: Op) -> Result {
    if op.region(0).arguments().len() < attribution::first_private(op) {
        return Err(op.error("unexpected number of region arguments"));
    }
    attribution::verify(op)?;
    let mut exits =
        op.region(0).blocks().filter_map(|block| block.last_op()).filter(|last| last.successor_ids().is_empty());
    match exits.find(|exit| !exit.is(ops::gpu::TERMINATOR)) {
        Some(exit) => Err(exit
            .plain_error("expected 'gpu.terminator' or a terminator with successors")
            .with_note(op.loc(), "in 'gpu.launch' body region")),
        None => Ok(()),
    }
}

pub fn verify_launch_func(op: Op) -> Result {
    let module = op.enclosing(ops::builtin::MODULE).ok_or_else(|| op.error("expected to belong to a module"))?;
    if module.attr(CONTAINER) != Some(Attr::UNIT) {
        return Err(
            op.error(format_args!("expected the closest surrounding module to have the '{CONTAINER}' attribute"))
        );
    }
    if cluster_size(op).is_some_and(|sizes| sizes.types().any(|ty| ty != sizes.at(0).ty())) {
        return Err(op.error("expects types of the cluster dimensions must be the same"));
    }
    Ok(())
}

/// Checks the kernel of each `gpu.launch_func` that stands directly in one of the module's functions.
pub(super) fn verify_container(module: Op) -> Result {
    if !module.is(ops::builtin::MODULE) {
        return Err(module.plain_error(format!("expected '{CONTAINER}' attribute to be attached to 'builtin.module'")));
    }
    let mut tables = SymbolTables::default();
    let mut launches = module.children().flat_map(Op::children).filter(|op| op.is(ops::gpu::LAUNCH_FUNC));
    launches.try_for_each(|launch| verify_kernel(launch, module, &mut tables))
}

/// Neither the launch nor its kernel has been verified yet.
fn verify_kernel(launch: Op, module: Op, tables: &mut SymbolTables) -> Result {
    let Some(reference) = launch.attr(field::kernel) else { return Ok(()) };
    let Some(&[root, ..]) = reference.as_symbol_ref() else { return Ok(()) };
    match tables.lookup_name(module, root).map(Op::kind) {
        None => return Err(launch.error(format_args!("kernel container '{root}' is undefined"))),
        Some(ops::gpu::BINARY) => return Ok(()),
        Some(ops::gpu::MODULE) => {}
        Some(_) => return Err(launch.error(format_args!("kernel module '{root}' is undefined"))),
    }
    let undefined = || launch.error(format_args!("kernel function '{reference}' is undefined"));
    let kernel = tables.lookup_in(module, reference).ok_or_else(undefined)?;
    if !kernel.has(Trait::Function) {
        let error = launch.error(format_args!("referenced kernel '{reference}' is not a function"));
        return Err(error.with_note(kernel.loc(), "see the kernel definition here"));
    }
    if !is_kernel(kernel) {
        return Err(launch.error("kernel function is missing the 'gpu.kernel' attribute"));
    }
    // A kernel that is already lowered has other parameters than its launch.
    let signature = kernel.type_attr(field::function_type).filter(|_| kernel.is(ops::gpu::FUNC));
    let Some((expected, _)) = signature.and_then(Type::as_function) else { return Ok(()) };
    let given = LaunchFunc(launch).kernel_operands();
    if given.len() != expected.len() {
        return Err(launch.error(format_args!("got {} kernel operands but expected {}", given.len(), expected.len())));
    }
    match given.types().zip(expected).position(|(given, &expected)| given != expected) {
        Some(index) => Err(launch.error(format_args!("type of function argument {index} does not match"))),
        None => Ok(()),
    }
}
