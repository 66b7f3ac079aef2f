//! Which values may be the dimensions and the symbols of a map.
//!
//! A symbol is fixed throughout the *scope*, the nearest region of an op such as a function. A dimension may also
//! follow the counters of affine loops.

use rustc_hash::FxHashSet;

use crate::ir::{DYNAMIC, Op, Region, Value, Values};
use crate::rewrite::ConstantValue;
use crate::spec::ops::memref::Subview;
use crate::spec::prelude::*;
use crate::spec::{Trait, field, ops};

#[derive(Clone, Copy)]
pub struct Scope<'a>(Option<Region<'a>>);

/// Whether a value is acceptable.
enum Verdict<'a> {
    Is(bool),
    IfAll(Values<'a>),
}

fn holds<'a>(value: Value<'a>, judge: impl Fn(Value<'a>) -> Verdict<'a>) -> bool {
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    let mut next = Some(value);
    while let Some(value) = next {
        match if value.ty().is_index() { judge(value) } else { Verdict::Is(false) } {
            Verdict::Is(false) => return false,
            Verdict::Is(true) => {}
            Verdict::IfAll(values) => pending.extend(values.filter(|value| seen.insert(value.id))),
        }
        next = pending.pop();
    }
    true
}

fn is_top_level(value: Value) -> bool {
    value.block().and_then(|block| block.parent_op()).is_some_and(|parent| parent.has(Trait::AffineScope))
}

/// The `affine.for` that counts with this value.
pub fn counting_loop(value: Value) -> Option<Op> {
    value.argument_of()?.parent_op().filter(|parent| parent.is(ops::affine::FOR) && value.position() == 0)
}

fn is_counter(value: Value) -> bool {
    let owner = value.argument_of().and_then(|block| block.parent_op());
    counting_loop(value).is_some() || owner.is_some_and(|owner| owner.is(ops::affine::PARALLEL))
}

/// A `memref.dim` or `tensor.dim` is a symbol where the size that it reads is.
fn judge_dim(dim: Op) -> Option<Verdict> {
    if is_top_level(dim.operands().first()?) {
        return Some(Verdict::Is(true));
    }
    let index = usize::try_from(dim.operands().get(1)?.constant_int()?).ok()?;
    let mut source = dim.operand(0).defining_op()?;
    while source.is(ops::memref::CAST) {
        let operand = source.operands().first().filter(|operand| operand.ty().is_memref())?;
        source =
            operand.defining_op().filter(|&earlier| earlier.block() != source.block() || earlier.is_before(source))?;
    }
    let sizes = match source.kind() {
        ops::memref::ALLOC => source.group(field::dynamicSizes),
        ops::memref::VIEW | ops::memref::SUBVIEW => Subview(source).sizes(),
        _ => return None,
    };
    let shape = source.results().first()?.ty().dims();
    let position = shape.get(..index)?.iter().filter(|&&size| size == DYNAMIC).count();
    Some(if *shape.get(index)? == DYNAMIC {
        Verdict::IfAll(sizes.slice(position..=position))
    } else {
        Verdict::Is(true)
    })
}

impl<'a> Scope<'a> {
    pub fn around(op: Op<'a>) -> Scope<'a> {
        let outermost =
            op.self_and_ancestors().find(|op| op.parent().is_some_and(|parent| parent.has(Trait::AffineScope)));
        Scope(outermost.and_then(Op::parent_region))
    }

    /// The scope in which a value is defined.
    pub fn of(value: Value<'a>) -> Scope<'a> {
        value.defining_op().map_or_else(|| Scope(value.region().filter(|_| is_top_level(value))), Scope::around)
    }

    /// Whether a value is defined directly in the scope, or outside it.
    fn precedes(self, value: Value) -> bool {
        let outward = |region: &Region<'a>| region.parent_op().filter(|op| !op.has(Trait::Isolated))?.parent_region();
        std::iter::successors(self.0, outward).any(|region| Some(region.id) == value.region().map(|own| own.id))
    }

    pub fn admits_symbol(self, value: Value<'a>) -> bool {
        holds(value, |value| match value.defining_op() {
            _ if self.precedes(value) => Verdict::Is(true),
            Some(op) if matches!(op.kind(), ops::memref::DIM | ops::tensor::DIM) => {
                judge_dim(op).unwrap_or(Verdict::Is(false))
            }
            Some(op) if op.has(Trait::Constant) || op.is_pure() => Verdict::IfAll(op.operands()),
            _ => Verdict::Is(false),
        })
    }

    pub fn admits_dim(self, value: Value<'a>) -> bool {
        use ops::affine::{APPLY, DELINEARIZE_INDEX, LINEARIZE_INDEX};
        holds(value, |value| match value.defining_op() {
            Some(op) if matches!(op.kind(), APPLY | DELINEARIZE_INDEX | LINEARIZE_INDEX) && !self.precedes(value) => {
                Verdict::IfAll(op.operands())
            }
            _ => Verdict::Is(is_counter(value) || self.admits_symbol(value)),
        })
    }
}
