//! Checking IR in MLIR's order, so that the first error is MLIR's first.
//!
//! An op is checked on entry against its definition. Then come its blocks and the ops in them, then every isolated
//! child (all of whose failures are reported), then the op's checks of its regions. Dominance comes last.

mod definition;
mod dominance;
mod lenient;
mod symbols;
mod traits;

pub use definition::quoted_types;
pub use dominance::Dominance;
pub use dominance::RegionKind;
pub use lenient::LenientVerifier;
pub use symbols::SymbolTables;
pub use symbols::Symbolic;
pub use traits::compatible_shape;

use smallvec::SmallVec;

use crate::ir::{Block, Diagnostic, Op, Result};
use crate::spec::prelude::*;
use crate::spec::{DialectDef, Trait, versions};
use crate::syntax::quote_op;

/// Fewer isolated children than this are not shared among threads.
const FEWEST_SHARED: usize = 8;

/// Checks an op and all inside it.
pub fn verify(op: Op) -> Result {
    verify_contents(op)?;
    // One walk that finds nothing stands for the two that would, between the other checks.
    if is_isolated(op) && op.def().is_registered() && dominance::holds_within(op) {
        return definition::verify_regions(op, false);
    }
    on_exit(op)?;
    dominance::verify(op)
}

/// Checks an op whose contents are known to be valid, and how they refer to each other.
pub fn verify_around(op: Op) -> Result {
    on_entry(op)?;
    on_exit(op)
}

/// Checks an op after a change to nothing but attributes of its children.
pub fn verify_headers(op: Op) -> Result {
    let check = |child: Op| on_entry(child).and_then(|()| definition::run_region_hooks(child)).err();
    op.children().filter_map(check).reduce(Diagnostic::then).map_or(Ok(()), Err)?;
    verify_around(op)
}

fn is_isolated(op: Op) -> bool {
    !op.region_ids().is_empty() && op.has(Trait::Isolated)
}

/// All but the op's checks on exit, and dominance.
fn verify_contents(op: Op) -> Result {
    on_entry(op)?;
    let mut isolated = SmallVec::<[Op; 4]>::new();
    for block in op.regions().flat_map(|region| region.blocks()) {
        on_block_entry(op, block)?;
        for child in block.ops() {
            match child.region_ids() {
                [] => verify_around(child)?,
                _ if child.has(Trait::Isolated) => isolated.push(child),
                _ => verify_contents(child).and_then(|()| on_exit(child))?,
            }
        }
        on_block_exit(op, block)?;
    }
    let failures = |ops: &[Op]| ops.iter().filter_map(|&op| verify(op).err()).collect::<Vec<_>>();
    let failures = match isolated.len() {
        0 => return Ok(()),
        1..FEWEST_SHARED => failures(&isolated),
        _ => crate::parallel::map_runs(op.ir.worthwhile_threads(), &isolated, failures).concat(),
    };
    failures.into_iter().reduce(Diagnostic::then).map_or(Ok(()), Err)
}

#[inline]
fn on_entry(op: Op) -> Result {
    if !op.discardable_attrs().is_empty() {
        verify_discardable_attrs(op)?;
    }
    if op.def().is_registered() {
        definition::verify(op)?;
    }
    if op.region_ids().is_empty() { Ok(()) } else { verify_entry_blocks(op) }
}

#[inline(never)]
fn verify_discardable_attrs(op: Op) -> Result {
    op.discardable_attrs().iter().try_for_each(|&entry| {
        let verify = entry.name.dialect().and_then(|name| DialectDef::named(name)?.verify_attribute);
        verify.map_or(Ok(()), |verify| verify(op, entry))
    })
}

#[inline(never)]
fn verify_entry_blocks(op: Op) -> Result {
    for (index, region) in op.regions().enumerate() {
        let Some(entry) = region.entry() else { continue };
        if op.has(Trait::GraphRegion) && entry.next().is_some() {
            return Err(op.error(format_args!("expects graph region #{index} to have 0 or 1 blocks")));
        }
        if entry.branches().len() > 0 {
            return Err(Diagnostic::error(op.loc(), "entry block of region may not have predecessors"));
        }
    }
    Ok(())
}

#[inline]
fn on_exit(op: Op) -> Result {
    match op.def() {
        def if !def.is_registered() => check_unregistered(op),
        def if def.regions.is_empty()
            && def.infer.is_none()
            && def.verify_regions.is_empty()
            && !def.has(Trait::SymbolTable) =>
        {
            Ok(())
        }
        _ => definition::verify_regions(op, true),
    }
}

fn check_unregistered(op: Op) -> Result {
    let (def, dialects) = (op.def(), op.ir.settings.dialects);
    // A name without a dot belongs to no dialect, even if it is a dialect's.
    match dialects.dialect(def.dialect).filter(|_| def.name != def.dialect) {
        Some(dialect) if !dialect.allows_unknown_ops => {
            let (name, dialect) = (def.name, dialect.name);
            let message = format!(
                "unregistered operation '{name}' found in dialect ('{dialect}') that does not allow unknown operations"
            );
            Err(versions::explain_op(op.plain_error(message), name, dialects.op_names()))
        }
        _ => Ok(()),
    }
}

fn needs_terminator(parent: Op, block: Block) -> bool {
    !(block.is_entry() && block.next().is_none() && parent.def().might_have(Trait::NoTerminator))
}

fn on_block_entry(parent: Op, block: Block) -> Result {
    if block.is_empty() && needs_terminator(parent, block) {
        return Err(Diagnostic::error(parent.loc(), "empty block: expect at least a terminator"));
    }
    match block.ops().find(|op| !op.successor_ids().is_empty() && op.next().is_some()) {
        Some(op) => Err(op.plain_error("operation with block successors must terminate its parent block")),
        None => Ok(()),
    }
}

fn on_block_exit(parent: Op, block: Block) -> Result {
    let Some(last) = block.last_op() else { return Ok(()) };
    if last.successors().any(|successor| successor.region() != block.region()) {
        return Err(last.error("branching to block of a different region"));
    }
    if block.terminator().is_none() && needs_terminator(parent, block) {
        return Err(last.plain_error(format!("block with no terminator, has {}", quote_op(last, true))));
    }
    Ok(())
}
