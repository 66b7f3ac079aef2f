//! `gpuir-decompose-linalg`: the linalg ops that are no loop nest become some.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::linalg::build::{Access, Nest, fill, index, replace_with_op};
use crate::dialects::linalg::relayout;
use crate::dialects::tensor::build::BuildTensor;
use crate::dialects::tensor::shapes::is_ranked_tensor;
use crate::ir::{AffineExpr, AffineMap, Attr, Ir, OpId, OpKind, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{CmpIPredicate, LoopKind};
use crate::spec::field;
use crate::spec::ops::linalg::{PACK, SOFTMAX, UNPACK};
use crate::spec::ops::{arith, math, scf, tensor};
use crate::spec::prelude::*;

/// Rewrites each `linalg.softmax` of floats, `linalg.pack` and `linalg.unpack` on tensors inside an op.
pub fn run(ir: &mut Ir, root: OpId) {
    let ops = ir.op(root).postorder().filter(|op| op.id != root && matches!(op.kind(), SOFTMAX | PACK | UNPACK));
    for (id, kind) in ops.map(|op| (op.id, op.kind())).collect::<Vec<_>>() {
        let decompose = if kind == SOFTMAX { softmax } else { pack_or_unpack };
        decompose(&mut Rewriter::new(ir, id), id);
    }
}

/// Three nests: the greatest element of each row, the sum of the exponentials less that, and the quotients. No
/// exponential can then overflow. Floats that are narrower than `f32` are summed in it.
pub fn softmax(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, output, along) = (op.operand(0).id, op.operand(1).id, op.int(field::dimension)? as usize);
    let (rank, element) = (op.operand(0).ty().rank(), op.operand(0).ty().element()?);
    (op.operands().types().all(is_ranked_tensor) && element.is_float()).then_some(())?;
    let wide = if element.width()? < 32 { Type::F32 } else { element };
    let convert = |rewriter: &mut Rewriter, kind: OpKind, value: ValueId, ty: Type| {
        if wide == element { value } else { rewriter.apply_as(kind, &[value], ty) }
    };
    let exponential = |rewriter: &mut Rewriter, elements: &[ValueId]| {
        let value = convert(rewriter, arith::EXTF, elements[0], wide);
        let shifted = rewriter.apply(arith::SUBF, &[value, elements[1]]);
        rewriter.apply(math::EXP, &[shifted])
    };

    let others = || (0..rank).filter(|&dim| dim != along);
    let whole = |value| Access { value, map: AffineMap::identity(rank) };
    let of_row = |value| Access { value, map: AffineMap::of_dims(rank, others()) };
    let sizes: Vec<_> = others().map(|dim| rewriter.size(input, dim)).collect();
    let reduction = |rewriter: &mut Rewriter, inputs: Vec<Access>, start: f64| {
        let (empty, start) = (rewriter.empty(&sizes, Type::tensor(&[], wide)), Attr::float(wide, start));
        let start = rewriter.arith_constant(start);
        let loops = (0..rank).map(|dim| if dim == along { LoopKind::Reduction } else { LoopKind::Parallel }).collect();
        Some(Nest { inputs, inits: vec![of_row(fill(rewriter, start, empty)?)], loops })
    };
    let greatest =
        reduction(rewriter, vec![whole(input)], f64::NEG_INFINITY)?.create(rewriter, |rewriter, elements| {
            let value = convert(rewriter, arith::EXTF, elements[0], wide);
            vec![rewriter.apply(arith::MAXNUMF, &[value, elements[1]])]
        });
    let mut inputs = vec![whole(input), of_row(rewriter.op(greatest).result(0).id)];
    let sum = reduction(rewriter, inputs.clone(), 0.0)?.create(rewriter, |rewriter, elements| {
        let term = exponential(rewriter, elements);
        vec![rewriter.apply(arith::ADDF, &[term, elements[2]])]
    });
    inputs.push(of_row(rewriter.op(sum).result(0).id));
    let nest = Nest { inputs, inits: vec![whole(output)], loops: vec![LoopKind::Parallel; rank] };
    let quotients = nest.create(rewriter, |rewriter, elements| {
        let term = exponential(rewriter, elements);
        let quotient = rewriter.apply(arith::DIVF, &[term, elements[2]]);
        vec![convert(rewriter, arith::TRUNCF, quotient, element)]
    });
    replace_with_op(rewriter, id, quotients)
}

/// Where one dimension of the plain tensor lies in the packed one.
#[derive(Clone, Copy)]
struct Tiling {
    outer: usize,
    /// The dimension inside the tile, and its size.
    inner: Option<(usize, Mixed)>,
}

/// The subscripts of the source from those of the destination, in any arithmetic: `join` gives `tile * size + place`,
/// and `split` undoes that.
fn source_subscripts<T: Copy, C>(
    (tilings, is_pack): (&[Tiling], bool),
    dest: &[T],
    cx: &mut C,
    join: impl Fn(&mut C, [T; 2], Mixed) -> T,
    split: impl Fn(&mut C, T, Mixed) -> [T; 2],
) -> Vec<T> {
    if is_pack {
        let subscript = |&Tiling { outer, inner }: &Tiling| {
            inner.map_or(dest[outer], |(inner, size)| join(cx, [dest[outer], dest[inner]], size))
        };
        return tilings.iter().map(subscript).collect();
    }
    let mut placed = Vec::new();
    for (tiling, &whole) in tilings.iter().zip(dest) {
        match tiling.inner {
            Some((inner, size)) => placed.extend([tiling.outer, inner].into_iter().zip(split(cx, whole, size))),
            None => placed.push((tiling.outer, whole)),
        }
    }
    placed.sort_by_key(|&(dim, _)| dim);
    placed.into_iter().map(|(_, subscript)| subscript).collect()
}

/// One nest over the destination. It reads the source through a map where the tiles are static and nothing is padded,
/// and else with `tensor.extract`.
fn pack_or_unpack(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, dest, order, tiles) = (op.operand(0), op.operand(1), relayout::outer_order(op), relayout::tiles(op));
    (source.ty().element() == dest.ty().element()).then_some(())?;
    let tiling = |dim| {
        let tiled = op.ints(field::inner_dims_pos).iter().position(|&tiled| tiled as usize == dim);
        let inner = tiled.map(|place| (order.len() + place, tiles[place].folded(op.ir)));
        Some(Tiling { outer: order.iter().position(|&outer| outer == dim)?, inner })
    };
    let tilings: Vec<_> = (0..order.len()).map(tiling).collect::<Option<_>>()?;
    let padding = relayout::is_padded(op).then(|| op.operand_named(field::padding_value).id);
    let (layout, rank, source) = ((&tilings[..], op.is(PACK)), dest.ty().rank(), source.id);
    let inits = vec![Access { value: dest.id, map: AffineMap::identity(rank) }];
    let nest = Nest { inputs: Vec::new(), inits, loops: vec![LoopKind::Parallel; rank] };

    let is_affine = padding.is_none() && tiles.iter().all(|tile| tile.constant(op.ir) > Some(0));
    let mapped = is_affine.then(|| {
        let subscripts = source_subscripts(
            layout,
            AffineMap::identity(rank).results,
            &mut (),
            |(), [tile, place]: [AffineExpr; 2], size| tile * size.stored() + place,
            |(), whole, size| [whole.floor_div(size.stored()), whole % size.stored()],
        );
        Nest { inputs: vec![Access { value: source, map: AffineMap::new(rank, 0, subscripts) }], ..nest.clone() }
    });
    if let Some(mapped) = mapped.filter(|mapped| mapped.is_valid(rewriter.ir)) {
        let new = mapped.create(rewriter, |_, elements| vec![elements[0]]);
        return replace_with_op(rewriter, id, new);
    }

    let tiled = (0..tilings.len()).filter(|&dim| padding.is_some() && tilings[dim].inner.is_some());
    let ends: Vec<_> = tiled.map(|dim| (dim, rewriter.size(source, dim))).collect();
    let new = nest.create(rewriter, |rewriter, _| {
        let scaled = |rewriter: &mut Rewriter, kind, value, size| {
            let size = rewriter.index_value(size);
            rewriter.apply(kind, &[value, size])
        };
        let counters: Vec<_> = (0..rank).map(|dim| index(rewriter, dim)).collect();
        let subscripts = source_subscripts(
            layout,
            &counters,
            rewriter,
            |rewriter, [tile, place], size| {
                let start = scaled(rewriter, arith::MULI, tile, size);
                rewriter.apply(arith::ADDI, &[start, place])
            },
            |rewriter, whole, size| [arith::DIVUI, arith::REMUI].map(|kind| scaled(rewriter, kind, whole, size)),
        );
        vec![read_or_pad(rewriter, source, &subscripts, &ends, padding)]
    });
    replace_with_op(rewriter, id, new)
}

/// An element of the source, or the padding where a subscript has reached the end that is listed for it.
fn read_or_pad(
    rewriter: &mut Rewriter,
    source: ValueId,
    subscripts: &[ValueId],
    ends: &[(usize, Mixed)],
    padding: Option<ValueId>,
) -> ValueId {
    let element = rewriter.ty(source).element_or_self();
    let read = rewriter.build(tensor::EXTRACT).operand(source).group(subscripts).result(element);
    let is_inside = ends.iter().fold(None, |so_far, &(dim, end)| {
        let end = rewriter.index_value(end);
        let is_before = rewriter.cmpi(CmpIPredicate::Ult, subscripts[dim], end);
        Some(so_far.map_or(is_before, |so_far| rewriter.apply(arith::ANDI, &[so_far, is_before])))
    });
    let Some((is_inside, padding)) = is_inside.zip(padding) else { return rewriter.emit(read) };
    let choice = rewriter.create(rewriter.build(scf::IF).operand(is_inside).result(element));
    rewriter.at(Place::Before(choice), |rewriter| {
        for (region, read) in [Some(read), None].into_iter().enumerate() {
            rewriter.create_block(rewriter.op(choice).region(region).id, None, &[]);
            let value = read.map_or(padding, |read| rewriter.emit(read));
            rewriter.create(rewriter.build(scf::YIELD).operand(value));
        }
    });
    rewriter.op(choice).result(0).id
}
