//! Removing the casts between unconverted types that cancel out or that nothing needs.

use rustc_hash::FxHashSet;

use crate::ir::{Ir, Op, OpId};
use crate::spec::ops;

/// The cast whose results are exactly this one's operands.
fn input_cast<'a>(cast: &Op<'a>) -> Option<Op<'a>> {
    let inner = cast.operands().first()?.defined_by(ops::builtin::UNREALIZED_CONVERSION_CAST)?;
    (inner.results().ids() == cast.operands().ids()).then_some(inner)
}

/// Returns the casts that remain, in the order given.
pub fn reconcile_casts(ir: &mut Ir, casts: &[OpId]) -> Vec<OpId> {
    for &id in casts.iter().rev() {
        let (cast, mut seen) = (ir.op(id), FxHashSet::default());
        let mut chain = std::iter::successors(Some(cast), input_cast).take_while(|link| seen.insert(link.id));
        if let Some(start) = chain.find(|link| link.operands().types().eq(cast.results().types())) {
            for (old, new) in cast.results().id_list().into_iter().zip(start.operands().id_list()) {
                ir.replace_all_uses(old, new);
            }
        }
    }

    let mut dead: FxHashSet<OpId> = casts.iter().copied().collect();
    let is_needed = |&cast: &OpId| ir.op(cast).users().any(|user| !dead.contains(&user.id));
    let mut needed: Vec<OpId> = casts.iter().copied().filter(is_needed).collect();
    while let Some(cast) = needed.pop() {
        if dead.remove(&cast) {
            needed.extend(ir.op(cast).operands().filter_map(|value| Some(value.defining_op()?.id)));
        }
    }
    let (erased, kept): (Vec<_>, _) = casts.iter().partition(|cast| dead.contains(cast));
    erased.into_iter().for_each(|cast| ir.erase(cast));
    kept
}
