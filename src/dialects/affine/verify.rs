//! What the affine ops' definitions cannot say.

use super::control::reductions;
use super::scope::Scope;
use super::{Bound, loop_bounds, map_of, mapped, parallel_bounds};
use crate::ir::{Attr, DYNAMIC, Op, Result, Type, Values};
use crate::spec::field;
use crate::spec::ops::affine as ops;
use crate::spec::ops::affine::{DelinearizeIndex, For, LinearizeIndex, Parallel, Prefetch};
use crate::spec::prelude::*;

fn require(op: Op, holds: bool, message: &str) -> Result {
    if holds { Ok(()) } else { Err(op.error(message)) }
}

pub fn has_i32_elements(attr: Attr) -> bool {
    attr.ty().and_then(Type::element) == Some(Type::I32)
}

fn inputs(op: Op, operands: Values, dims: usize) -> Result {
    let scope = Scope::around(op);
    operands.enumerate().try_for_each(|(position, operand)| match position < dims {
        true => require(op, scope.admits_dim(operand), "operand cannot be used as a dimension id"),
        false => require(op, scope.admits_symbol(operand), "operand cannot be used as a symbol"),
    })
}

const UNEQUAL_COUNTS: &str = "operand count and affine map dimension and symbol count must match";

pub fn apply(op: Op) -> Result {
    let Bound { map, operands } = mapped(op);
    require(op, op.operands().len() == map.inputs(), UNEQUAL_COUNTS)?;
    require(op, map.results.len() == 1, "mapping must produce one value")?;
    let scope = Scope::around(op);
    if operands.slice(map.dims..).any(|symbol| !scope.admits_symbol(symbol) && scope.admits_dim(symbol)) {
        return Err(op.plain_error("dimensional operand cannot be used as a symbol"));
    }
    Ok(())
}

pub fn extremum(op: Op) -> Result {
    let map = map_of(op, field::map);
    require(op, op.operands().len() == map.inputs(), UNEQUAL_COUNTS)?;
    require(op, !map.results.is_empty(), "affine map expect at least one result")
}

pub fn for_loop(op: Op) -> Result {
    let (arguments, bounds) = (op.region(0).arguments(), loop_bounds(op));
    let has_counter = arguments.first().is_some_and(|counter| counter.ty().is_index());
    require(op, has_counter, "expected body to have a single index argument for the induction variable")?;
    bounds.iter().try_for_each(|bound| inputs(op, bound.operands, bound.map.dims))?;
    for (bound, side) in bounds.iter().zip(["lower", "upper"]) {
        if bound.map.results.is_empty() {
            return Err(op.error(format!("expected {side} bound map to have at least one result")));
        }
        require(op, bound.operands.len() == bound.map.inputs(), UNEQUAL_COUNTS)?;
    }
    let results = op.results().len();
    require(op, For(op).inits().len() == results, "mismatch between the number of loop-carried values and results")?;
    require(op, arguments.len() == results + 1, "mismatch between the number of basic block args and results")
}

pub fn condition(op: Op) -> Result {
    let Some(set) = op.attr(field::condition).and_then(Attr::as_integer_set) else { return Ok(()) };
    let message = "operand count and condition integer set dimension and symbol count must match";
    require(op, op.operands().len() == set.dims + set.symbols, message)?;
    inputs(op, op.operands(), set.dims)
}

pub fn can_reduce(kind: &str, ty: Type) -> bool {
    match kind {
        "assign" => true,
        "maxnumf" | "minnumf" | "xori" => false,
        "maxs" | "mins" => ty.is_integer() && !ty.is_signless() && !ty.is_unsigned(),
        "maxu" | "minu" => ty.is_unsigned(),
        _ if kind.ends_with('f') => ty.is_float(),
        _ => ty.is_integer(),
    }
}

pub fn parallel(op: Op) -> Result {
    let count = |name| op.attr(name).and_then(Attr::as_dense).map_or(0, |sizes| sizes.count());
    let (counters, steps) = (op.region(0).arguments().len(), Parallel(op).steps().len());
    let (lower, upper) = (count(field::lowerBoundsGroups), count(field::upperBoundsGroups));
    if [counters, lower, upper] != [steps; 3] {
        return Err(op.error(format!(
            "the number of region arguments ({counters}) and the number of map groups for lower ({lower}) and upper \
             bound ({upper}), and the number of steps ({steps}) must all match"
        )));
    }
    let bounds = parallel_bounds(op);
    for ((bound, sizes), side) in bounds.iter().zip(["lower", "upper"]) {
        let total: usize = sizes.iter().sum();
        if sizes.contains(&0) {
            return Err(op.error(format!("expected {side} bound map to have at least one result")));
        } else if total != bound.map.results.len() {
            return Err(op.error(format!("expected {side} bounds map to have {total} results")));
        }
    }
    require(
        op,
        Parallel(op).reductions().len() == op.results().len(),
        "a reduction must be specified for each output",
    )?;
    let all_match = reductions(op).zip(op.results().types()).all(|(kind, ty)| can_reduce(kind, ty));
    require(op, all_match, "result type cannot match reduction attribute")?;
    bounds.iter().try_for_each(|(bound, _)| inputs(op, bound.operands, bound.map.dims))
}

pub fn yielded(op: Op) -> Result {
    let parent = op.parent().filter(|parent| matches!(parent.kind(), ops::FOR | ops::IF | ops::PARALLEL));
    let results = parent.ok_or_else(|| op.error("only terminates affine.if/for/parallel regions"))?.results();
    let message = "parent of yield must have same number of results as the yield operands";
    require(op, results.len() == op.operands().len(), message)?;
    require(op, results.types().eq(op.operands().types()), "types mismatch between yield op and its parent")
}

pub fn access(op: Op) -> Result {
    let (memref, map, indices) = (op.type_of(field::memref), map_of(op, field::map), op.group(field::indices));
    let (accessed, element) = (op.results().first().unwrap_or(op.operand(0)).ty(), memref.element_or_self());
    match op.kind() {
        ops::LOAD => require(op, accessed == element, "result type must match element type of memref")?,
        ops::STORE => {
            require(op, accessed == element, "value to store must have the same type as memref element type")?
        }
        _ => {}
    }
    require(op, map.results.len() == memref.rank(), "affine map num results must equal memref rank")?;
    require(op, map.inputs() == indices.len(), "expects as many subscripts as affine map inputs")?;
    inputs(op, indices, map.dims)?;
    let agrees = matches!(op.kind(), ops::LOAD | ops::STORE) || accessed.element() == Some(element);
    require(op, agrees, "requires memref and vector types of the same elemental type")
}

pub fn prefetch(op: Op) -> Result {
    let (map, mut indices, scope) = (map_of(op, field::map), Prefetch(op).indices(), Scope::around(op));
    let message = "affine.prefetch affine map num results must equal memref rank";
    require(op, map.results.len() == Prefetch(op).memref().ty().rank(), message)?;
    require(op, map.inputs() == indices.len(), "too few operands")?;
    require(op, indices.all(|index| scope.admits_dim(index)), "index must be a valid dimension or symbol identifier")
}

fn basis(op: Op, indices: usize, message: &str) -> Result {
    let basis = op.ints(field::static_basis);
    require(op, indices == basis.len() || indices == basis.len() + 1, message)?;
    require(
        op,
        basis.iter().filter(|&&size| size == DYNAMIC).count() == op.group(field::dynamic_basis).len(),
        "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) -- this \
         can only happen due to an incorrect fold/rewrite",
    )
}

pub fn delinearize(op: Op) -> Result {
    basis(op, op.results().len(), "should return an index for each basis element and up to one extra index")?;
    let positive = DelinearizeIndex(op).static_basis().iter().all(|&size| size > 0 || size == DYNAMIC);
    require(op, positive, "no basis element may be statically non-positive")
}

pub fn linearize(op: Op) -> Result {
    let message = "should be passed a basis element for each index except possibly the first";
    basis(op, LinearizeIndex(op).multi_index().len(), message)
}
