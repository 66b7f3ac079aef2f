//! The ops that read a thread's place in its grid, as reads of 32-bit registers.

use std::cmp::Ordering;

use crate::conversion::llvm::{Lowering, Match};
use crate::ir::{Attr, OpKind, Param, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{Trait, attrs, field};

/// Which of a function's known sizes bounds an op.
#[derive(Clone, Copy)]
pub enum Level {
    Block,
    Grid,
    Cluster,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// From 0 to below the bound.
    Id,
    /// From 1 up to the bound.
    Dim,
}

/// `#llvm.constant_range<i32, lower, upper>`.
pub fn range(lower: i64, upper: i64) -> Attr {
    Attr::dialect(attrs::llvm::CONSTANT_RANGE, &[lower, upper].map(|bound| Param::Attr(Attr::i32(bound))))
}

/// Replaces an op that has a `dimension` with the register of that dimension.
pub fn lower(rewriter: &mut Rewriter, matched: &Match, registers: [OpKind; 3], level: Level, role: Role) -> Matched {
    let op = rewriter.op(matched.op);
    let dimension = op.enum_value(field::dimension)? as usize;
    let known = || {
        let name = [field::gpu::known_block_size, field::gpu::known_grid_size, field::gpu::known_cluster_size]
            .get(level as usize)?;
        let function = op.ancestors().find(|op| op.has(Trait::Function))?;
        function.attr(*name)?.as_ints()?.get(dimension).copied()
    };
    let bounds = op.int(field::upper_bound).or_else(known).map(|bound| match role {
        Role::Id => range(0, bound),
        Role::Dim => range(1, (bound as i32).saturating_add(1).into()),
    });
    let register =
        rewriter.emit(rewriter.build(*registers.get(dimension)?).attr(field::range, bounds).result(Type::I32));
    let value = to_index(rewriter, matched.cx, register);
    rewriter.replace(matched.op, &[value])
}

/// Extends or truncates an integer to the width of `index`.
pub fn to_index(rewriter: &mut Rewriter, cx: &Lowering, value: ValueId) -> ValueId {
    match cx.index.width().cmp(&rewriter.ty(value).width()) {
        Ordering::Greater => rewriter.apply_as(llvm::SEXT, &[value], cx.index),
        Ordering::Less => rewriter.apply_as(llvm::TRUNC, &[value], cx.index),
        Ordering::Equal => value,
    }
}
