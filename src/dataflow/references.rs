//! Finds the references to symbols that an op holds in its attributes.

use rustc_hash::FxHashSet;

use crate::ir::{Attr, AttrKind, Op, Param};

/// The references in an op's own attributes, at any depth.
pub fn references_of(op: Op, visit: &mut impl FnMut(Attr)) {
    // Aliases can share one attribute exponentially often.
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    let discardable = op.discardable_attrs().iter().map(|entry| entry.value);
    for attr in op.properties().iter().flatten().copied().chain(discardable) {
        let mut next = Some(attr);
        while let Some(attr) = next {
            match attr.kind() {
                AttrKind::SymbolRef(_) => visit(attr),
                AttrKind::Array(items) => pending.extend(items),
                AttrKind::Dictionary(entries) => pending.extend(entries.iter().map(|entry| entry.value)),
                AttrKind::Dialect(_, params) => pending.extend(params.iter().filter_map(|&param| match param {
                    Param::Attr(inner) | Param::Attrs(inner) => Some(inner),
                    _ => None,
                })),
                AttrKind::Distinct { referenced, .. } => pending.push(referenced),
                _ => {}
            }
            next = std::iter::from_fn(|| pending.pop()).find(|&inner| seen.insert(inner));
        }
    }
}
