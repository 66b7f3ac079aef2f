//! `bufferization-lower-deallocations` and `convert-bufferization-to-memref`.

mod clone;
mod dealloc;
mod helper;

use rustc_hash::FxHashMap;

use crate::ir::{Ir, Op, OpId, Result};
use crate::rewrite::{Conversion, Legality, Patterns, Rewriter};
use crate::spec::Trait;
use crate::spec::field;
use crate::spec::ops::bufferization::{CLONE, DEALLOC};
use crate::spec::ops::builtin;
use crate::spec::prelude::*;
use crate::verify::Symbolic;

pub fn lower_deallocations(ir: &mut Ir, root: OpId) -> Result {
    convert(ir, root, |op| op.is(DEALLOC))
}

pub fn to_memref(ir: &mut Ir, root: OpId) -> Result {
    convert(ir, root, |op| op.dialect() == "bufferization")
}

fn convert(ir: &mut Ir, root: OpId, must_go: fn(Op) -> bool) -> Result {
    let top = ir.op(root);
    if !top.is(builtin::MODULE) && !top.has(Trait::Function) {
        return Err(top.plain_error("root operation must be a builtin.module or a function"));
    }
    let deallocs = || top.postorder().filter(|op| op.is(DEALLOC));
    deallocs().try_for_each(dealloc::check_addresses)?;
    // A pass on a function may add nothing beside it.
    let long = deallocs().filter(|op| op.group(field::memrefs).len() > 1 && top.is(builtin::MODULE));
    let tables: Vec<_> = long.filter_map(|op| Some(op.nearest_symbol_table()?.id)).collect();
    let (mut helpers, mut rewriter) = (FxHashMap::default(), Rewriter::new(ir, root));
    for table in tables {
        helpers.entry(table).or_insert_with(|| helper::define(&mut rewriter, table));
    }
    let patterns =
        Patterns::default().with_closure(&[CLONE], 1, clone::lower).with_closure(&[DEALLOC], 1, |rewriter, op| {
            let helper = rewriter.op(op).nearest_symbol_table().and_then(|table| *helpers.get(&table.id)?);
            dealloc::lower(rewriter, op, helper)
        });
    let legality = |op: Op| if must_go(op) { Legality::Illegal } else { Legality::Legal };
    Conversion::new(&(), legality).with_rewrites(patterns).run(ir, root)
}
