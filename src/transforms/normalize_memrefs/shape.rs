//! The memref with the identity layout that holds all that a layout map can address.

use crate::dialects::common::strided::Strided;
use crate::ir::{AffineExpr, AffineMap, AffineOp, DYNAMIC, Type};
use crate::transforms::dependence::linear::{Form, System, Variable};

pub struct Normalized {
    pub ty: Type,
    /// From old indices to new ones.
    pub layout: AffineMap<'static>,
    /// Each dynamic size, from the old sizes.
    pub dynamic_sizes: Vec<AffineExpr>,
    /// No new index is negative, or needs the value of a symbol.
    pub is_addressable: bool,
}

impl Normalized {
    /// `None` where there is nothing to do, or no bound is known.
    pub fn of(ty: Type) -> Option<Normalized> {
        let shape = Some(ty).filter(|ty| ty.is_memref() && ty.rank() > 0 && !ty.has_identity_layout())?.dims();
        let layout = Some(ty.layout_map()).filter(|map| map.results.iter().all(|result| result.is_pure()))?;
        let tiles = tiles(layout);
        if shape.contains(&0) || (shape.contains(&DYNAMIC) && tiles.is_empty()) {
            return None;
        }
        let variables = (0..layout.inputs()).map(Variable::Named);
        let (inputs, mut domain) = (variables.clone().map(Form::from).collect::<Vec<_>>(), System::default());
        for (index, &size) in inputs.iter().zip(shape) {
            domain.order(&0.into(), 0, index);
            if size != DYNAMIC {
                domain.order(index, 1, &size.into());
            }
        }
        let mut is_addressable = !(0..layout.symbols).any(|symbol| layout.uses(AffineExpr::symbol(symbol)));
        let (mut sizes, mut dynamic_sizes) = (Vec::new(), Vec::new());
        for &result in layout.results {
            if result.any(&|node| node.as_dim().is_some_and(|dim| shape[dim] == DYNAMIC)) {
                dynamic_sizes.push(dynamic_size(result, &tiles)?);
                sizes.push(DYNAMIC);
                continue;
            }
            let mut system = domain.clone();
            let index = system.flatten(result, layout.dims, &inputs)?;
            let [least, greatest] = system.bounds(&index, variables.clone());
            is_addressable &= least >= Some(0);
            sizes.push(greatest.filter(|&greatest| greatest >= 0)?.checked_add(1)?);
        }
        let layout = AffineMap { symbols: 0, ..layout };
        Some(Normalized { ty: ty.with_shape_and_layout(&sizes, None), layout, dynamic_sizes, is_addressable })
    }
}

/// Each `e` and `n` where `e floordiv n` and `e mod n` are results. Empty if such an `e` occurs in any other way.
fn tiles(layout: AffineMap) -> Vec<(AffineExpr, i64)> {
    let mut tiles = Vec::new();
    for (position, result) in layout.results.iter().enumerate() {
        let Some(tile) = result.with_constant(AffineOp::FloorDiv) else { continue };
        let others = layout.results.iter().enumerate().filter(|&(other, it)| other != position && it.contains(tile.0));
        match others.map(|(_, other)| other.with_constant(AffineOp::Mod)).collect::<Vec<_>>()[..] {
            [] => {}
            [remainder] if remainder == Some(tile) => tiles.push(tile),
            _ => return Vec::new(),
        }
    }
    tiles
}

/// Only of a dimension, or of one half of a tiled dimension.
fn dynamic_size(result: AffineExpr, tiles: &[(AffineExpr, i64)]) -> Option<AffineExpr> {
    let half =
        |op| result.with_constant(op).filter(|tile| tile.0.as_dim().is_some() && tile.1 > 0 && tiles.contains(tile));
    let count = half(AffineOp::FloorDiv).map(|(dim, size)| dim.ceil_div(size));
    count.or(half(AffineOp::Mod).map(|(_, size)| size.into())).or(result.as_dim().map(|_| result))
}
