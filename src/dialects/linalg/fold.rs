//! Folds of the linalg ops.

use super::{Structured, relayout};
use crate::ir::Attr;
use crate::rewrite::{Folded, Folder};
use crate::spec::field;
use crate::spec::prelude::*;

/// A loop that runs once stays at 0.
pub fn index(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let sizes = Structured::of(op.parent()?)?.loop_sizes()?;
    (sizes.get(op.int(field::dim)? as usize) == Some(&1)).then(|| Attr::index(0).into())
}

pub fn transpose(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let keeps_order = (0..).zip(op.ints(field::permutation)).all(|(place, &dim)| place == dim);
    (keeps_order && op.results().first()?.ty() == op.operand(0).ty()).then(|| op.operand(0).into())
}

/// A splat stays one in any layout, unless it is padded with another value.
pub fn relayout(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let (element, ty) = (folder.constant(0)?.as_dense()?.splat()?, op.result(0).ty());
    let is_uniform = !relayout::is_padded(op) || folder.constant(2) == Some(element);
    let fits = ty.has_static_shape() && ty.element() == element.ty();
    (is_uniform && fits).then(|| Attr::splat(ty, element).into())
}
