//! What is checked of every structured op, and of the ops inside one.

pub mod contraction;
pub mod shapes;
pub mod winograd;

use super::{Structured, element_of, inits_of, is_buffer, is_on_buffers, is_on_tensors, shape_of};
use crate::ir::{AffineMap, Attr, DYNAMIC, NamedAttr, Op, Result, Type};
use crate::spec::field;
use crate::spec::prelude::*;

/// Returns the op's error unless a condition holds.
macro_rules! ensure {
    ($op:expr, $holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($op.error(format_args!($($message)+)));
        }
    };
}
use ensure;

pub fn attribute(op: Op, entry: NamedAttr) -> Result {
    if entry.name == field::linalg::memoized_indexing_maps {
        return Ok(());
    }
    Err(op.plain_error(format!("attribute '\"{}\"' not supported by the linalg dialect", entry.name)))
}

fn has_steps(attr: Attr, count: i64) -> bool {
    attr.ty().is_some_and(|ty| ty.element() == Some(Type::I64) && ty.dims() == [count])
}

pub fn has_1_steps(attr: Attr) -> bool {
    has_steps(attr, 1)
}

pub fn has_2_steps(attr: Attr) -> bool {
    has_steps(attr, 2)
}

pub fn has_3_steps(attr: Attr) -> bool {
    has_steps(attr, 3)
}

pub fn is_increasing(attr: Attr) -> bool {
    attr.as_ints().is_some_and(|list| list.is_sorted_by(|a, b| a < b))
}

pub fn destinations(op: Op) -> Result {
    let Some(inits) = inits_of(op) else { return Ok(()) };
    let numbered = (Structured(op).inputs().len()..).zip(inits.types());
    for (number, ty) in numbered.clone() {
        ensure!(op, ty.is_tensor() || is_buffer(ty), "expected that operand #{number} is a tensor or a memref");
    }
    let tensors = numbered.filter(|(_, ty)| ty.is_tensor());
    let (results, outputs) = (op.results().len(), tensors.clone().count());
    ensure!(
        op,
        results == outputs,
        "expected the number of tensor results ({results}) to be equal to the number of output tensors ({outputs})"
    );
    for ((number, ty), result) in tensors.zip(op.results().types()) {
        ensure!(
            op,
            ty == result,
            "expected type of operand #{number} ('{ty}') to match type of corresponding result ('{result}')"
        );
    }
    Ok(())
}

pub fn structured(op: Op) -> Result {
    let is_pure = is_on_tensors(op) || is_on_buffers(op) || op.operands().is_empty();
    ensure!(op, is_pure, "expected to have pure tensor or buffer semantics");
    let (maps, loops) = (Structured(op).maps(), Structured(op).iterators().len());
    indexing(op, &maps)?;
    for (number, map) in maps.iter().enumerate() {
        ensure!(
            op,
            map.dims == loops,
            "expected indexing_map #{number} to have {loops} dim(s) to match the number of loops"
        );
    }
    ensure!(op, op.region(0).has_one_block(), "expects to have 1 region with 1 block");
    let arguments = op.region(0).arguments();
    ensure!(
        op,
        arguments.len() == op.operands().len(),
        "expected as many non-induction variable region arguments as the number of input/output operands"
    );
    for (number, (found, element)) in arguments.types().zip(op.operands().types().map(element_of)).enumerate() {
        ensure!(
            op,
            found == element,
            "expected type of bb argument #{number} ('{found}') to match element or self type of the corresponding \
             operand ('{element}')"
        );
    }
    Ok(())
}

fn indexing(op: Op, maps: &[AffineMap]) -> Result {
    let (count, operands) = (maps.len(), op.operands().len());
    ensure!(
        op,
        count == operands,
        "expected the number of indexing_map ({count}) to be equal to the number of input/output operands ({operands})"
    );
    let shapes = maps.iter().zip(op.operands().types().map(shape_of)).enumerate();
    for (number, (map, shape)) in shapes.clone() {
        let (rank, results) = (shape.len(), map.results.len());
        ensure!(op, map.symbols == 0, "unexpected symbols in indexing_map #{number}");
        ensure!(
            op,
            rank == results,
            "expected operand #{number} rank ({rank}) to match the result rank of indexing_map ({results})"
        );
    }
    let Some(sizes) = Structured(op).loop_sizes() else {
        let dims = maps.iter().map(|map| map.dims).max().unwrap_or(0);
        let all = AffineMap::new(dims, 0, maps.iter().flat_map(|map| map.results).copied());
        return Err(op.error(format_args!("invalid indexing maps are non-invertible: ({all})")));
    };
    if sizes.contains(&DYNAMIC) {
        return Ok(());
    }
    let (first, last) = (vec![Some(0); sizes.len()], sizes.iter().map(|size| Some(size - 1)).collect::<Vec<_>>());
    for (number, (map, shape)) in shapes {
        for (dim, (subscript, &size)) in map.results.iter().zip(shape).enumerate().filter(|(_, (_, size))| **size > 0) {
            let (Ok(start), Ok(end)) = (subscript.evaluate(&first, &[]), subscript.evaluate(&last, &[])) else {
                continue;
            };
            ensure!(op, start.min(end) >= 0, "unexpected result less than 0 at expression #{dim} in {map}");
            let needed = start.max(end).saturating_add(1);
            let (fits, bound) = match subscript.as_dim() {
                Some(_) => (needed == size, ""),
                None => (needed <= size, "greater than or equal to "),
            };
            ensure!(
                op,
                fits,
                "inferred input/output operand #{number} has shape's dimension #{dim} to be {bound}{needed}, but found \
                 {size}"
            );
        }
    }
    Ok(())
}

fn enclosing(op: Op<'_>) -> Result<Structured<'_>> {
    op.parent().and_then(Structured::of).ok_or_else(|| op.error("expected parent op with LinalgOp interface"))
}

pub fn yielded(op: Op) -> Result {
    ensure!(
        op,
        op.parent().is_some_and(|parent| parent.region_ids().len() == 1),
        "expected single non-empty parent region"
    );
    let inits = enclosing(op)?.inits();
    let (found, wanted) = (op.operands().len(), inits.len());
    ensure!(
        op,
        found == wanted,
        "expected number of yield values ({found}) to match the number of inits / outs operands of the enclosing \
         LinalgOp ({wanted})"
    );
    for (number, (ty, element)) in (1..).zip(op.operands().types().zip(inits.types().map(element_of))) {
        ensure!(
            op,
            ty == element,
            "type of yield operand {number} ('{ty}') doesn't match the element type of the enclosing linalg.generic op \
             ('{element}')"
        );
    }
    Ok(())
}

pub fn index(op: Op) -> Result {
    let (dim, loops) = (op.int(field::dim).unwrap_or_default(), enclosing(op)?.iterators().len() as i64);
    ensure!(
        op,
        dim < loops,
        "expected dim ({dim}) to be lower than the number of loops ({loops}) of the enclosing LinalgOp"
    );
    Ok(())
}

pub fn fill(op: Op) -> Result {
    let (&[value], &[init]) = (&Structured(op).inputs().type_list()[..], &Structured(op).inits().type_list()[..])
    else {
        return Err(op.plain_error("expected op with 1 input and 1 output"));
    };
    if value.is_tensor() || is_buffer(value) {
        return Err(op.plain_error("expected op with scalar input"));
    }
    let element = init.element_or_self();
    ensure!(op, value == element, "expected fill value type ('{value}') to match output element type ('{element}')");
    Ok(())
}

pub fn convolution(op: Op) -> Result {
    if Structured(op).inputs().len() < 2 || Structured(op).inits().len() != 1 {
        return Err(op.plain_error("expected op with 2 inputs and 1 output"));
    }
    let steps = [field::strides, field::dilations].into_iter().filter(|&name| op.def().slot(name).is_some());
    let mut steps = steps.filter_map(|name| op.attr(name)?.as_dense()).flat_map(|steps| steps.values());
    match steps.any(|step| step.as_i64() == Some(0)) {
        true => Err(op.plain_error("unexpected input index map for convolutions")),
        false => Ok(()),
    }
}
