//! The range of each integer value, or of all lanes of a vector.

use std::cmp::Ordering;

use super::calls::CallGraph;
use super::constants::{self, Constant};
use super::range::Range;
use super::solver::{Analysis, Facts};
use crate::dialects::affine::ranges::constant_bounds;
use crate::dialects::arith::predicate::Predicate;
use crate::dialects::common::mixed::{Mixed, MixedLists};
use crate::dialects::gpu::launch::{block_size, grid_size};
use crate::dialects::scf::FORALL_BOUNDS;
use crate::ir::{AffineExpr, AffineExprKind, AffineOp, Attr, DYNAMIC, Op, Type, Value};
use crate::rewrite::{ConstantOp, ConstantValue};
use crate::spec::cases::{Case, Dimension, IntegerOverflowFlags};
use crate::spec::ops::{affine, arith, gpu, index, memref, scf, tensor, vector};
use crate::spec::prelude::*;
use crate::spec::{FieldName, Trait, field};

/// `None` for a value that is no integer of up to 64 bits.
pub type Fact = Option<Range>;

const MOST_IDS: i128 = u32::MAX as i128;
const MOST_LANES: i128 = 128;
const MOST_CLUSTER_BLOCKS: i128 = 16;

struct Ranges(Facts<Constant>);

pub fn solve(root: Op) -> Facts<Fact> {
    let calls = CallGraph::new(root);
    Facts::solve(root, &calls, &mut Ranges(constants::solve(root, &calls)))
}

pub fn width_of(ty: Type) -> Option<u32> {
    let element = if ty.is_vector() || ty.is_tensor() { ty.element_or_self() } else { ty };
    element.is_integer_or_index().then(|| element.storage_width()).filter(|width| (1..=64).contains(width))
}

impl Analysis for Ranges {
    type Fact = Fact;

    fn unknown(&self, value: Value) -> Fact {
        width_of(value.ty()).map(Range::full)
    }

    fn join(&self, first: &Fact, second: &Fact) -> Fact {
        Some((*first)?.union((*second)?))
    }

    fn infer(&mut self, op: Op, value: Value, facts: &Facts<Fact>) -> Option<Fact> {
        let of = |value: Value| *facts.of(value.id)?;
        let range = match op.dialect() {
            _ if value.defining_op().is_none() => argument(op, value.position(), &of),
            "arith" | "index" if op.constant().is_none() => arithmetic(op, width_of(value.ty())?, &of),
            "gpu" => gpu_id(op, &of),
            _ => other(op, width_of(value.ty())?, &of),
        };
        Some(Some(range.filter(|range| Some(range.width) == width_of(value.ty()))?))
    }

    fn constant(&self, value: Value, _: &Fact) -> Option<Attr> {
        Some((*self.0.of(value.id)?)?.0)
    }

    fn widens(&self, value: Value) -> bool {
        let is_computed = value.defining_op().is_some_and(|op| op.region_ids().is_empty() && op.as_call().is_none());
        is_computed && value.users().any(|user| user.has(Trait::Terminator))
    }
}

type Lookup<'l> = &'l dyn Fn(Value) -> Fact;

fn floor_quotient(x: i128, y: i128) -> i128 {
    if y > 0 { x.div_euclid(y) } else { (-x).div_euclid(-y) }
}

fn ceiling_quotient(x: i128, y: i128) -> i128 {
    -floor_quotient(-x, y)
}

fn arithmetic(op: Op, width: u32, of: Lookup) -> Fact {
    if op.is(arith::SELECT) {
        let [yes, no] = [1, 2].map(|at| of(op.operand(at)));
        return match of(op.operand(0))?.value() {
            Some(0) => no,
            Some(_) => yes,
            None => Some(yes?.union(no?)),
        };
    }
    if op.is(index::SIZEOF) {
        return Some(Range::of(width, false, Some([32, 64])));
    }
    let operands = op.operands().map(of).collect::<Option<Vec<_>>>()?;
    let wide = elementary(op, width, &operands)?;
    if op.dialect() != "index" || operands.len() != 2 {
        return Some(wide);
    }
    // An index may also have 32 bits.
    let narrow = elementary(op, width.min(32), &[operands[0].resized(32, true), operands[1].resized(32, true)])?;
    let agrees = |is_signed| wide.resized(narrow.width, true).bounds(is_signed) == narrow.bounds(is_signed);
    let readings: &[bool] = match op.name().as_bytes() {
        _ if matches!(op.kind(), index::ADD | index::SUB | index::MUL | index::SHL | index::CMP) => &[false, true],
        [.., b's'] => &[true],
        _ => &[false],
    };
    let extended = |is_signed| narrow.resized(width, is_signed).bounds(is_signed);
    let extended = Range { width, unsigned: extended(false), signed: extended(true) };
    Some(if readings.iter().copied().all(agrees) { wide } else { wide.union(extended) })
}

fn elementary(op: Op, width: u32, operands: &[Range]) -> Fact {
    let flags = op.case(field::overflowFlags).unwrap_or(IntegerOverflowFlags::NONE);
    let no_wrap = [IntegerOverflowFlags::NUW, IntegerOverflowFlags::NSW].map(|flag| flags.contains(flag));
    let &[a, b] = operands else {
        let is_signed = match op.kind() {
            arith::EXTSI | arith::INDEX_CAST | arith::TRUNCI | index::CASTS => true,
            arith::EXTUI | arith::INDEX_CASTUI | index::CASTU => false,
            _ => return None,
        };
        let (source, own) = (*operands.first()?, |range: Range| range.resized(width, is_signed));
        let narrow = if width == 64 {
            own(source).resized(32, true).resized(64, is_signed)
        } else {
            own(source.resized(32, true).resized(64, is_signed))
        };
        return Some(if op.dialect() == "index" { own(source).union(narrow) } else { own(source) });
    };
    let extreme = |is_signed, pick: fn(i128, i128) -> i128| a.corners(b, is_signed, false, |x, y| Some(pick(x, y)));
    Some(match op.kind() {
        arith::ADDI | index::ADD => a.wrapping(b, no_wrap, |x, y| x + y),
        arith::SUBI | index::SUB => a.wrapping(b, no_wrap, |x, y| x - y),
        arith::MULI | index::MUL => a.wrapping(b, no_wrap, i128::saturating_mul),
        arith::DIVSI | index::DIVS => a.quotient(b, true, |x, y| x / y),
        arith::DIVUI | index::DIVU => a.quotient(b, false, |x, y| x / y),
        arith::CEILDIVSI | index::CEILDIVS => a.quotient(b, true, ceiling_quotient),
        arith::CEILDIVUI | index::CEILDIVU => a.quotient(b, false, ceiling_quotient),
        arith::FLOORDIVSI | index::FLOORDIVS => a.quotient(b, true, floor_quotient),
        arith::REMSI | index::REMS => a.remainder(b, true),
        arith::REMUI | index::REMU => a.remainder(b, false),
        arith::MAXSI | index::MAXS => extreme(true, i128::max),
        arith::MAXUI | index::MAXU => extreme(false, i128::max),
        arith::MINSI | index::MINS => extreme(true, i128::min),
        arith::MINUI | index::MINU => extreme(false, i128::min),
        arith::ANDI | index::AND => a.bitwise(b, |x, y| x & y),
        arith::ORI | index::OR => a.bitwise(b, |x, y| x | y),
        arith::XORI | index::XOR => a.xor(b),
        arith::SHLI | index::SHL => {
            let [unsigned, signed] = [0, 1].map(|at| a.shifted(b, at == 1, no_wrap[at], |x, y| x << y));
            unsigned.intersection(signed)
        }
        arith::SHRSI | index::SHRS => a.shifted(b, true, false, |x, y| x >> y),
        arith::SHRUI | index::SHRU => a.shifted(b, false, false, |x, y| x >> y),
        arith::CMPI | index::CMP => {
            let predicate = Predicate::of(op, if op.is(arith::CMPI) { field::predicate } else { field::pred });
            let is_equal =
                a.value().zip(b.value()).map(|(x, y)| Range::constant(a.width, x) == Range::constant(a.width, y));
            let may_meet = a.orders(b, true)[1] || a.orders(b, false)[1];
            let possible = match predicate.is_equality() {
                true => [is_equal != Some(true), may_meet && is_equal != Some(false), false],
                false => a.orders(b, predicate.signed),
            };
            let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter().zip(possible);
            let answers = orders.filter(|(_, is_possible)| *is_possible).map(|(order, _)| predicate.admits(order));
            answers.map(|holds| Range::constant(1, holds.into())).reduce(Range::union)?
        }
        _ => return None,
    })
}

fn between(low: i128, high: i128) -> Range {
    Range::of(64, false, Some([low, high]))
}

fn affine_range(expr: AffineExpr, dims: usize, operands: &[Range]) -> Range {
    let (kind, a, b) = match expr.kind() {
        AffineExprKind::Constant(value) => return Range::constant(64, value.into()),
        AffineExprKind::Dim(at) => return operands[at],
        AffineExprKind::Symbol(at) => return operands[dims + at],
        AffineExprKind::Binary(kind, a, b) => (kind, affine_range(a, dims, operands), affine_range(b, dims, operands)),
    };
    // A divisor must be positive.
    let ([low, high], [least, most]) = (a.signed, b.signed.map(|bound| bound.max(1)));
    match kind {
        AffineOp::Add => a.wrapping(b, [false, true], |x, y| x + y),
        AffineOp::Mul => a.wrapping(b, [false, true], i128::saturating_mul),
        AffineOp::FloorDiv => a.quotient(between(least, most), true, floor_quotient),
        AffineOp::CeilDiv => a.quotient(between(least, most), true, ceiling_quotient),
        AffineOp::Mod if least == most && low.div_euclid(most) == high.div_euclid(most) => {
            between(low.rem_euclid(most), high.rem_euclid(most))
        }
        AffineOp::Mod if low >= 0 && high < least => a,
        AffineOp::Mod => between(0, most - 1),
    }
}

fn other(op: Op, width: u32, of: Lookup) -> Fact {
    if let Some(constant) = op.constant().filter(|_| matches!(op.dialect(), "arith" | "index")) {
        let own =
            |lane: Attr| Some(Range::constant(width, lane.as_i64().or(lane.as_u64().map(|it| it as i64))?.into()));
        let Some(lanes) = constant.as_dense().filter(|it| !it.is_splat()) else {
            return own(constant.scalar_or_splat()?);
        };
        return lanes.values().map(own).reduce(|all, lane| Some(all?.union(lane?)))?;
    }
    match op.kind() {
        vector::BROADCAST | vector::EXTRACT | vector::SHAPE_CAST | vector::TRANSPOSE => of(op.operand(0)),
        vector::INSERT => Some(of(op.operand(0))?.union(of(op.operand(1))?)),
        vector::STEP => {
            Some(op.result(0).ty()).filter(|ty| !ty.is_scalable()).map(|ty| between(0, i128::from(ty.dims()[0]) - 1))
        }
        affine::APPLY => {
            let (map, operands) =
                (op.attr(field::map)?.as_affine_map()?, op.operands().map(of).collect::<Option<Vec<_>>>()?);
            Some(affine_range(map.results[0], map.dims, &operands))
        }
        memref::DIM | tensor::DIM => {
            let [low, high] = of(op.operand(1))?.signed;
            let sizes = (0..).zip(op.operand(0).ty().shape()?).filter(|(dim, _)| (low..=high).contains(dim));
            let size = |(_, &size): (_, &i64)| {
                if size == DYNAMIC { between(0, i64::MAX.into()) } else { between(size.into(), size.into()) }
            };
            sizes.map(size).reduce(Range::union)
        }
        _ if op.dialect() == "nvvm" => {
            let range = op.attr(field::range)?;
            let [low, end] = [field::lower, field::upper].map(|name| range.param(name).attr()?.as_i64());
            Some(Range::of(width, true, Some([low?.into(), i128::from(end?) - 1])))
        }
        _ => None,
    }
}

/// Of a loop's counter, or a launch's ids and sizes.
fn argument(op: Op, position: usize, of: Lookup) -> Fact {
    let constant = |number: Option<i64>| Some(number.map_or(Range::full(64), |it| Range::constant(64, it.into())));
    let [lower, upper, step] = match op.kind() {
        gpu::LAUNCH if position < 12 => {
            let sizes = if position % 6 < 3 { grid_size(op) } else { block_size(op) };
            let size = of(sizes.at(position % 3)).filter(|it| it.width == 64)?.intersection(between(1, MOST_IDS));
            return Some(if position < 6 { between(0, size.unsigned[1] - 1) } else { size });
        }
        scf::FOR => [0, 1, 2].map(|at| of(op.operand(at))),
        scf::PARALLEL => {
            [field::lowerBound, field::upperBound, field::step].map(|name| of(op.group(name).get(position)?))
        }
        scf::FORALL => FORALL_BOUNDS.map(|[values, numbers]| match *op.mixed(values, numbers).get(position)? {
            Mixed::Static(number) => constant(Some(number)),
            Mixed::Dynamic(value) => of(op.ir.value(value)),
        }),
        affine::FOR => {
            let [lower, upper] = constant_bounds(op);
            [lower, upper, Some(1)].map(constant)
        }
        _ => return None,
    };
    let is_signed = !op.flag(field::unsignedCmp);
    let bounds = [lower?.bounds(is_signed)[0], upper?.bounds(is_signed)[1] - 1];
    Some(Range::of(lower?.width, is_signed, (step?.bounds(is_signed)[1] > 0).then_some(bounds)))
}

/// The size along the op's dimension that the launch or the function around it states.
fn known_size(op: Op, is_block: bool) -> Option<i128> {
    let axis = op.case::<Dimension>(field::dimension)?.value() as usize;
    let launched = op.enclosing(gpu::LAUNCH).map(|it| if is_block { block_size(it) } else { grid_size(it) });
    let names: [FieldName; 2] = match is_block {
        true => [field::known_block_size, field::gpu::known_block_size],
        false => [field::known_grid_size, field::gpu::known_grid_size],
    };
    let function = op.ancestors().find(|it| it.has(Trait::Function));
    let stated = || names.iter().find_map(|&name| function?.ints(name).get(axis).map(|&size| i64::from(size as u32)));
    launched.map_or_else(stated, |sizes| sizes.at(axis).constant_int()).map(i128::from)
}

fn gpu_id(op: Op, of: Lookup) -> Fact {
    let bound = op.int(field::upper_bound).map(i128::from);
    let size = |is_block| known_size(op, is_block);
    let (is_id, most) = match op.kind() {
        gpu::SUBGROUP_BROADCAST => return of(op.operand(0)),
        gpu::BLOCK_DIM | gpu::GRID_DIM if let Some(size) = size(op.is(gpu::BLOCK_DIM)) => {
            return Some(between(size, size));
        }
        gpu::THREAD_ID | gpu::BLOCK_ID => (true, size(op.is(gpu::THREAD_ID)).unwrap_or(MOST_IDS)),
        gpu::GLOBAL_ID => (true, size(true).unwrap_or(MOST_IDS) * size(false).unwrap_or(MOST_IDS)),
        gpu::BLOCK_DIM | gpu::GRID_DIM | gpu::CLUSTER_DIM | gpu::NUM_SUBGROUPS => (false, MOST_IDS),
        gpu::CLUSTER_ID | gpu::SUBGROUP_ID => (true, MOST_IDS),
        gpu::CLUSTER_DIM_BLOCKS | gpu::CLUSTER_BLOCK_ID => (op.is(gpu::CLUSTER_BLOCK_ID), MOST_CLUSTER_BLOCKS),
        gpu::LANE_ID | gpu::SUBGROUP_SIZE => (op.is(gpu::LANE_ID), MOST_LANES),
        _ => return None,
    };
    Some(between((!is_id).into(), bound.unwrap_or(most) - i128::from(is_id)))
}
