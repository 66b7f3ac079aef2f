//! Reads a named op's loops and indexing maps from the data of its definition.

use crate::ir::{AffineExpr, AffineMap, Attr};
use crate::spec::{OpDef, Term};

/// The maps that the definition gives, if any, under these strides and dilations.
pub fn maps(def: &OpDef, strides: Option<Attr>, dilations: Option<Attr>) -> Option<Vec<AffineMap<'static>>> {
    let loops: Vec<_> = def.data("loops")?.first()?.name()?.split_whitespace().collect();
    let dim = |name: &str| loops.iter().position(|&known| known == name).map(AffineExpr::dim);
    let step = |steps: Option<Attr>, window: usize| {
        let steps = steps.and_then(Attr::as_dense).filter(|steps| window < steps.count());
        steps.and_then(|steps| steps.get(window).as_i64()).unwrap_or(1)
    };
    let map = |subscripts: &Term| {
        let mut windows = 0..;
        let results = subscripts.name()?.split_whitespace().map(|subscript| match subscript.split_once('+') {
            Some((place, offset)) => {
                let window = windows.next()?;
                Some(dim(place)? * step(strides, window) + dim(offset)? * step(dilations, window))
            }
            None => dim(subscript),
        });
        Some(AffineMap::new(loops.len(), 0, results.collect::<Option<Vec<_>>>()?))
    };
    def.data("maps")?.iter().map(map).collect()
}

pub fn to_attr(maps: &[AffineMap]) -> Attr {
    Attr::array(&maps.iter().map(|map| map.to_attr()).collect::<Vec<_>>())
}
