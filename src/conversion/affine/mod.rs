//! `lower-affine`: the affine ops as arith, scf, memref and vector ops.

mod control;
mod expr;
mod index;

use crate::dialects::affine::{dma, mapped};
use crate::ir::{Ir, OpId, Result};
use crate::rewrite::{Conversion, Legality, Matched, Pattern, Patterns, Rewriter};
use crate::spec::field;
use crate::spec::ops::{affine, arith, memref, vector};
use crate::spec::prelude::*;
use expr::{expand, extremum};
pub use index::expand_index_ops;

static PATTERNS: &[Pattern] = &[
    Pattern::on(&[affine::APPLY, affine::MIN, affine::MAX], mapped_value),
    Pattern::on(&[affine::LOAD, affine::STORE, affine::VECTOR_LOAD, affine::VECTOR_STORE, affine::PREFETCH], access),
    Pattern::on(&[affine::DMA_START, affine::DMA_WAIT], transfer),
    Pattern::on(&[affine::FOR], control::for_loop),
    Pattern::on(&[affine::PARALLEL], control::parallel),
    Pattern::on(&[affine::IF], control::condition),
    Pattern::on(&[affine::YIELD], control::yielded),
    Pattern::on(&[affine::DELINEARIZE_INDEX], index::delinearize),
    Pattern::on(&[affine::LINEARIZE_INDEX], index::linearize),
];

pub fn lower(ir: &mut Ir, root: OpId) -> Result {
    let conversion = Conversion::new(&(), |op| match op.dialect() {
        "arith" | "memref" | "scf" | "vector" => Legality::Legal,
        _ => Legality::Unknown,
    });
    conversion.with_rewrites(Patterns::of(&[PATTERNS])).run(ir, root)
}

fn mapped_value(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let view = rewriter.op(op);
    let (applied, combine) = (mapped(view).into(), if view.is(affine::MAX) { arith::MAXSI } else { arith::MINSI });
    let value = extremum(rewriter, &applied, combine)?;
    rewriter.replace(op, &[value])
}

fn access(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let applied = mapped(rewriter.op(op)).into();
    let indices = expand(rewriter, &applied)?;
    let view = rewriter.op(op);
    let state = rewriter.build(match view.kind() {
        affine::LOAD => memref::LOAD,
        affine::STORE => memref::STORE,
        affine::VECTOR_LOAD => vector::LOAD,
        affine::VECTOR_STORE => vector::STORE,
        _ => memref::PREFETCH,
    });
    let state = state.operands(&view.operands().ids()[..view.group_range(field::indices).start]).group(&indices);
    let hints = view.inherent_attrs().filter(|attr| attr.name != "map");
    rewriter.replace_with(op, state.attrs(hints).results(view.results().types()))
}

fn transfer(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (accesses, counts) = dma::operands(rewriter.op(op));
    let accesses: Vec<_> = accesses.into_iter().map(|(memref, subscripts)| (memref.id, subscripts.into())).collect();
    let (counts, mut places) = (counts.id_list(), Vec::new());
    for (memref, subscripts) in accesses {
        places.push([vec![memref], expand(rewriter, &subscripts)?].concat());
    }
    let state = match &places[..] {
        [source, target, tag] => {
            rewriter.build(memref::DMA_START).group(&[source, target, &counts[..1], tag, &counts[1..]].concat())
        }
        _ => rewriter.build(memref::DMA_WAIT).operand(places[0][0]).group(&places[0][1..]).operand(counts[0]),
    };
    rewriter.replace_with(op, state)
}
