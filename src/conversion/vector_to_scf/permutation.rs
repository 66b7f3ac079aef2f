//! Turning a transfer's permutation map into transposes and broadcasts of the vector.

use super::transfer::{Access, Data};
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::{Dim, Ints, dims_of, inverse, permuted, transposed, vector_of};
use crate::ir::{AffineExpr, AffineMap, OpId, ValueId};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::ops::vector::{TRANSFER_READ, TRANSFER_WRITE};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[TRANSFER_READ, TRANSFER_WRITE], put_in_order),
    Pattern::on(&[TRANSFER_READ], drop_leading_broadcasts),
    Pattern::on(&[TRANSFER_WRITE], fill_gaps),
];

/// A mask is in the order of the base, and is split along with the vector. So a masked read that skips dimensions must
/// be brought into that order too, with its repeating dimensions first.
fn places_under_mask(rewriter: &Rewriter, access: &Access) -> Option<Vec<usize>> {
    let dims: Vec<_> = access.map.results.iter().map(|result| result.as_dim()).collect();
    access.mask.filter(|&mask| {
        rewriter.ty(mask).rank() > 1 && matches!(access.data, Data::Read { .. }) && !dims.iter().flatten().is_sorted()
    })?;
    Some(
        dims.iter()
            .enumerate()
            .map(|own| dims.iter().enumerate().filter(|other| (other.1, other.0) < (own.1, own.0)).count())
            .collect(),
    )
}

fn put_in_order(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let access = Access::of(rewriter.op(op))?;
    let places = access
        .map
        .permutation_of_minor_identity()
        .or_else(|| places_under_mask(rewriter, &access))
        .filter(|places| !places.is_sorted())?;
    let places: Ints = places.into_iter().map(|place| place as i64).collect();
    let order = (places.len() == access.ty.rank()).then(|| inverse(&places))?;
    let map = access.map.with_results(permuted(access.map.results, &order));
    let in_bounds = permuted(&access.in_bounds, &order).to_vec();
    let mut ordered = Access { map, in_bounds, ty: transposed(access.ty, &order), ..access };
    let result = match ordered.data {
        Data::Read { .. } => ordered.emit(rewriter).map(|read| rewriter.vector_transpose(read, &places)),
        Data::Written(value) => {
            ordered.data = Data::Written(rewriter.vector_transpose(value, &order));
            ordered.emit(rewriter)
        }
    };
    rewriter.replace(op, result.as_slice())
}

fn drop_leading_broadcasts(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let access = Access::of(rewriter.op(op))?;
    let count = access.map.results.iter().take_while(|result| result.as_constant() == Some(0)).count();
    let map = access.map.with_results(access.map.results[count..].iter().copied());
    if count == 0 || !map.is_minor_identity_with_broadcasting() {
        return None;
    }
    let (whole, in_bounds) = (access.ty, access.in_bounds[count..].to_vec());
    let ty = vector_of(dims_of(whole).skip(count), whole.element_or_self());
    let read = Access { map, in_bounds, ty, ..access }.emit(rewriter)?;
    let repeated = rewriter.vector_broadcast(read, whole);
    rewriter.replace(op, &[repeated])
}

fn with_leading_units(rewriter: &mut Rewriter, value: ValueId, count: usize) -> ValueId {
    let ty = rewriter.ty(value);
    rewriter.vector_broadcast(
        value,
        vector_of(std::iter::repeat_n(Dim::UNIT, count).chain(dims_of(ty)), ty.element_or_self()),
    )
}

/// Gives the vector a dimension of size 1 for each inner dimension of the base that it does not run along.
fn fill_gaps(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let access = Access::of(rewriter.op(op)).filter(|access| access.map.permutation_of_minor_identity().is_none())?;
    let Data::Written(value) = access.data else { return None };
    let dims = (0..access.map.dims).map(AffineExpr::dim);
    let gaps: Vec<_> = dims.skip_while(|&dim| !access.map.uses(dim)).filter(|&dim| !access.map.uses(dim)).collect();
    let value = with_leading_units(rewriter, value, gaps.len());
    // A mask is in the order of the base, so each new dimension goes where its gap is. MLIR puts them all
    // last, which is followed where it comes to the same.
    let mask = access.mask.map(|mask| {
        let mut used: Vec<_> = access.map.results.iter().map(|result| result.as_dim()).collect();
        used.sort();
        let dims: Vec<_> = gaps.iter().map(|gap| gap.as_dim()).chain(used).collect();
        let mut order: Ints = (0..dims.len() as i64).collect();
        order.sort_by_key(|&place| dims[place as usize]);
        let widened = with_leading_units(rewriter, mask, gaps.len());
        let mut gaps_last: Ints = (0..dims.len() as i64).collect();
        gaps_last.rotate_left(gaps.len());
        let is_same = transposed(rewriter.ty(widened), &gaps_last) == transposed(rewriter.ty(widened), &order);
        rewriter.vector_transpose(widened, if is_same { &gaps_last } else { &order })
    });
    let in_bounds = [vec![true; gaps.len()], access.in_bounds].concat();
    let map = AffineMap::new(access.map.dims, 0, gaps.into_iter().chain(access.map.results.iter().copied()));
    let filled = Access { map, mask, in_bounds, ty: rewriter.ty(value), data: Data::Written(value), ..access };
    let result = filled.emit(rewriter);
    rewriter.replace(op, result.as_slice())
}
