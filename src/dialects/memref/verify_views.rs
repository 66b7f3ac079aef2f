//! Verifiers of the ops that view a memref in another way.

use super::verify::{dynamic_sizes, require};
use super::view_types::{self, Groups, SLICE_LISTS};
use crate::dialects::common::cast::expect_compatible;
use crate::dialects::common::mixed::dynamic_count;
use crate::dialects::common::strided::Strided;
use crate::ir::{DYNAMIC, Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::memref::{ExpandShape, Reshape};
use crate::spec::prelude::*;
use crate::verify::compatible_shape;

fn source_and_result(op: Op) -> (Type, Type) {
    (op.operand(0).ty(), op.result(0).ty())
}

fn layouts_could_agree(source: Type, result: Type) -> bool {
    let agree = |(first, second): (i64, i64)| first == second || first == DYNAMIC || second == DYNAMIC;
    source.layout() == result.layout()
        || source.strides_and_offset().zip(result.strides_and_offset()).is_some_and(|(source, result)| {
            agree((source.1, result.1)) && source.0.into_iter().zip(result.0).all(agree)
        })
}

pub fn can_cast(source: Type, result: Type) -> bool {
    let shapes_fit = match (source.is_memref(), result.is_memref()) {
        (true, true) => compatible_shape(source, result) && layouts_could_agree(source, result),
        (first, second) => first || second,
    };
    shapes_fit && source.element() == result.element() && source.memory_space() == result.memory_space()
}

pub fn cast(op: Op) -> Result {
    let (source, result) = source_and_result(op);
    expect_compatible(op, can_cast(source, result))
}

pub fn memory_space_cast(op: Op) -> Result {
    let (source, result) = source_and_result(op);
    let all_but_space = |ty: Type| (ty.element(), ty.shape(), ty.layout());
    expect_compatible(op, all_but_space(source) == all_but_space(result))
}

/// The offsets, sizes and strides agree with their operands and each other, and have these lengths.
pub fn slice_lists(op: Op, lengths: [usize; 3]) -> Result {
    let fail = |message| Err(op.plain_error(message));
    for (group, attr) in [SLICE_LISTS[1], SLICE_LISTS[2], SLICE_LISTS[0]] {
        let (values, holes) = (op.group(group).len(), dynamic_count(op.ints(attr)));
        if values != holes {
            return fail(format!(
                "expected the number of '{group}' to match the number of dynamic entries in '{attr}' ({values} vs {holes})"
            ));
        }
    }
    let lists = SLICE_LISTS.map(|(_, attr)| op.ints(attr));
    let is_single_offset = lists[0].len() == 1 && lengths[0] == 1;
    for index in usize::from(is_single_offset)..2 {
        let [(first, left), (second, right)] =
            [index, index + 1].map(|index| (SLICE_LISTS[index].0, lists[index].len()));
        if left != right {
            return fail(format!(
                "expected mixed {first} rank to match mixed {second} rank ({left} vs {right}) so the rank of the \
                 result type is well-formed."
            ));
        }
    }
    for ((name, list), length) in ["offset", "size", "stride"].into_iter().zip(lists).zip(lengths) {
        if list.len() != length {
            return fail(format!("expected {length} {name} values, got {}", list.len()));
        }
    }
    for (name, list) in ["offsets", "sizes"].into_iter().zip(lists) {
        if let Some(negative) = list.iter().find(|&&number| number < 0 && number != DYNAMIC) {
            return fail(format!("expected {name} to be non-negative, but got {negative}"));
        }
    }
    Ok(())
}

/// Whether `reduced` is `full` less some of its ones.
fn drops_only_ones(full: &[i64], reduced: &[i64]) -> bool {
    let mut rest = reduced.iter().peekable();
    full.iter().all(|size| rest.next_if_eq(&size).is_some() || *size == 1) && rest.next().is_none()
}

pub fn subview(op: Op) -> Result {
    let (source, result) = source_and_result(op);
    slice_lists(op, [source.rank(); 3])?;
    let [offsets, sizes, steps] = SLICE_LISTS.map(|(_, attr)| op.ints(attr));
    let fail = |message| Err(op.plain_error(message));
    if source.memory_space() != result.memory_space() {
        return fail(format!(
            "different memory spaces specified for base memref type '{source}' and subview memref type '{result}'"
        ));
    }
    let Some(full) = view_types::subview(source, offsets, sizes, steps) else {
        return fail(format!("base type '{source}' is not strided"));
    };
    let mismatch = |what| {
        fail(format!(
            "expected result type to be '{full}' or a rank-reduced version. (mismatch of result {what}), but got '{result}'"
        ))
    };
    if result.rank() > full.rank() {
        return fail(format!("expected result rank to be smaller or equal to the source rank, but got '{result}'"));
    }
    if !drops_only_ones(sizes, result.dims()) {
        return mismatch("sizes");
    }
    if source.element() != result.element() {
        return fail(format!("expected result element type to be '{}', but got '{result}'", source.element_or_self()));
    }
    let reduced = || view_types::without_dims(full, &view_types::dropped_dims(full, result, sizes)?);
    if full != result && reduced().is_none_or(|reduced| reduced.strides_and_offset() != result.strides_and_offset()) {
        return mismatch("layout");
    }
    view_types::slice_overrun(source.dims(), offsets, sizes, steps).map_or(Ok(()), fail)
}

pub fn reinterpret_cast(op: Op) -> Result {
    let (source, result) = source_and_result(op);
    slice_lists(op, [1, result.rank(), result.rank()])?;
    let different = |what| {
        let types = format!("source type '{source}' and result memref type '{result}'");
        Err(op.plain_error(format!("different {what} specified for {types}")))
    };
    if source.memory_space() != result.memory_space() {
        return different("memory spaces");
    }
    if source.element() != result.element() {
        return different("element types");
    }
    let (strides, offset) = result.strides_and_offset().unwrap_or_default();
    let lists = [
        ("size", field::static_sizes, result.dims()),
        ("offset", field::static_offsets, &[offset]),
        ("stride", field::static_strides, &strides),
    ];
    for (what, attr, stated) in lists {
        let mut pairs = stated.iter().zip(op.ints(attr)).enumerate();
        if let Some((dim, (stated, &given))) = pairs.find(|(_, (stated, given))| **stated != DYNAMIC && stated != given)
        {
            let given = if given == DYNAMIC { "dynamic".into() } else { given.to_string() };
            let place = if what == "offset" { String::new() } else { format!(" in dim = {dim}") };
            return Err(
                op.plain_error(format!("expected result type with {what} = {given} instead of {stated}{place}"))
            );
        }
    }
    Ok(())
}

/// The op's groups, if they take one shape to the other.
fn valid_groups(op: Op, collapsed: &[i64], expanded: &[i64]) -> Result<Groups> {
    let groups = view_types::groups(op);
    let fail = |message: String| Err(op.error(message));
    if groups.len() != collapsed.len() {
        return fail(format!(
            "invalid number of reassociation groups: found {}, expected {}",
            groups.len(),
            collapsed.len()
        ));
    }
    let mut next = 0;
    for (position, (group, &size)) in groups.iter().zip(collapsed).enumerate() {
        for &dim in group {
            require(op, dim == next, "reassociation indices must be contiguous")?;
            if dim >= expanded.len() {
                return fail(format!("reassociation index {dim} is out of bounds"));
            }
            next += 1;
        }
        if (size == DYNAMIC) != group.iter().any(|&dim| expanded[dim] == DYNAMIC) {
            return fail(format!(
                "collapsed dim ({position}) must be dynamic if and only if reassociation group is dynamic"
            ));
        }
        let product = view_types::group_size(expanded, group);
        if size != DYNAMIC && size != product {
            return fail(format!("collapsed dim size ({size}) must equal reassociation group size ({product})"));
        }
    }
    if collapsed.is_empty() {
        let only_ones = expanded.iter().all(|&size| size == 1);
        require(op, only_ones, "rank 0 memrefs can only be extended/collapsed with/from ones")?;
    } else if next != expanded.len() {
        return fail(format!(
            "expanded rank ({}) inconsistent with number of reassociation indices ({next})",
            expanded.len()
        ));
    }
    Ok(groups)
}

/// An expansion has an operand for each size that its attribute leaves open.
pub fn output_shape_operands(op: Op) -> Result {
    let (holes, values) = (dynamic_count(op.ints(field::static_output_shape)), op.group(field::output_shape).len());
    if holes == values {
        return Ok(());
    }
    Err(op.error(format_args!(
        "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has {holes} \
         dynamic dims while output_shape has {values} values"
    )))
}

pub fn expand_shape(op: Op) -> Result {
    let (source, result) = source_and_result(op);
    let (from, to) = (source.rank(), result.rank());
    let fail = |message: String| Err(op.error(message));
    if from > to {
        return fail(format!("has source rank {from} and result rank {to}. This is not an expansion ({from} > {to})."));
    }
    let groups = valid_groups(op, source.dims(), result.dims())?;
    let expected =
        view_types::expanded(source, result.dims(), &groups).ok_or_else(|| op.error("invalid source layout map"))?;
    if expected != result {
        return fail(format!("expected expanded type to be '{expected}' but found '{result}'"));
    }
    let sizes = ExpandShape(op).static_output_shape();
    if sizes.len() != to {
        return fail(format!(
            "expected number of static shape bounds to be equal to the output rank ({to}) but found {} inputs instead",
            sizes.len()
        ));
    }
    output_shape_operands(op)?;
    let wrong = result.dims().iter().zip(sizes).position(|(&stated, &given)| stated != DYNAMIC && stated != given);
    wrong.map_or(Ok(()), |position| fail(format!("invalid output shape provided at pos {position}")))
}

pub fn collapse_shape(op: Op) -> Result {
    let (source, result) = source_and_result(op);
    let (from, to) = (source.rank(), result.rank());
    if from < to {
        let message = format!("has source rank {from} and result rank {to}. This is not a collapse ({from} < {to}).");
        return Err(op.error(message));
    }
    let groups = valid_groups(op, result.dims(), source.dims())?;
    match view_types::collapsed(source, result.dims(), &groups) {
        None => Err(op.error("invalid source layout map or collapsing non-contiguous dims")),
        Some(expected) if expected == result => Ok(()),
        Some(expected) => {
            Err(op.error(format_args!("expected collapsed type to be '{expected}' but found '{result}'")))
        }
    }
}

pub fn reshape(op: Op) -> Result {
    let (source, result) = source_and_result(op);
    let same_element = source.element() == result.element();
    require(op, same_element, "element types of source and destination memref types should be the same")?;
    require(op, source.has_identity_layout(), "source memref type should have identity affine map")?;
    if !result.is_memref() {
        return Ok(());
    }
    require(op, result.has_identity_layout(), "result memref type should have identity affine map")?;
    let length = Reshape(op).shape().ty().dims()[0];
    let message = "cannot use shape operand with dynamic length to reshape to statically-ranked memref type";
    require(op, length != DYNAMIC, message)?;
    require(op, length == result.rank() as i64, "length of shape operand differs from the result's memref rank")
}

pub fn transpose(op: Op) -> Result {
    let ((source, result), permutation) = (source_and_result(op), view_types::permutation(op));
    require(op, permutation.is_permutation(), "expected a permutation map")?;
    require(op, permutation.dims == source.rank(), "expected a permutation map of same rank as the input")?;
    let expected = view_types::transposed(source, permutation).map(Type::with_canonical_layout);
    match expected.filter(|&expected| expected != result.with_canonical_layout()) {
        Some(expected) => Err(op.error(format_args!(
            "result type '{result}' is not equivalent to the canonical transposed input type '{expected}'"
        ))),
        None => Ok(()),
    }
}

pub fn view(op: Op) -> Result {
    let (source, result) = source_and_result(op);
    let message = if !source.has_identity_layout() {
        format!("unsupported map for base memref type '{source}'")
    } else if !result.has_identity_layout() {
        format!("unsupported map for result memref type '{result}'")
    } else if source.memory_space() != result.memory_space() {
        format!("different memory spaces specified for base memref type '{source}' and view memref type '{result}'")
    } else {
        return dynamic_sizes(op, field::sizes);
    };
    Err(op.plain_error(message))
}
