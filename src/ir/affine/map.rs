//! Building, composing and inverting affine maps. A map that is returned is interned, so it can be kept.

use super::{AffineExpr, AffineMap};
use crate::ir::Attr;

type Map = AffineMap<'static>;

/// Constructors.
impl Map {
    pub fn new(dims: usize, symbols: usize, results: impl IntoIterator<Item = AffineExpr>) -> Map {
        let results: Vec<_> = results.into_iter().collect();
        let interned = Attr::affine_map(AffineMap { dims, symbols, results: &results }).as_affine_map();
        interned.unwrap_or(AffineMap { dims, symbols, results: &[] })
    }

    /// The map that picks these of its dimensions.
    pub fn of_dims(dims: usize, positions: impl IntoIterator<Item = usize>) -> Map {
        Map::new(dims, 0, positions.into_iter().map(AffineExpr::dim))
    }

    pub fn identity(dims: usize) -> Map {
        Map::of_dims(dims, 0..dims)
    }

    /// The map that keeps its last `results` dimensions.
    pub fn minor_identity(dims: usize, results: usize) -> Map {
        Map::of_dims(dims, dims.saturating_sub(results)..dims)
    }

    pub fn constant(value: i64) -> Map {
        Map::new(0, 0, [AffineExpr::constant(value)])
    }
}

/// Questions.
impl AffineMap<'_> {
    pub fn to_attr(self) -> Attr {
        Attr::affine_map(self)
    }

    pub fn single_constant(self) -> Option<i64> {
        if let [only] = self.results { only.as_constant() } else { None }
    }

    pub fn constants(self) -> Option<Vec<i64>> {
        self.results.iter().map(|result| result.as_constant()).collect()
    }

    /// Whether a dimension or symbol occurs in any result.
    pub fn uses(self, input: AffineExpr) -> bool {
        self.results.iter().any(|result| result.contains(input))
    }

    /// Which result is exactly this dimension.
    pub fn result_position(self, dim: usize) -> Option<usize> {
        self.results.iter().position(|result| result.as_dim() == Some(dim))
    }

    pub fn is_minor_identity(self) -> bool {
        self.is_minor_identity_with_broadcasting() && self.results.iter().all(|result| result.as_dim().is_some())
    }

    /// As [`AffineMap::is_minor_identity`], where any result may be 0 instead.
    pub fn is_minor_identity_with_broadcasting(self) -> bool {
        let mut pairs = self.results.iter().rev().zip((0..self.dims).rev());
        self.symbols == 0
            && self.results.len() <= self.dims
            && pairs.all(|(result, dim)| result.as_dim() == Some(dim) || result.as_constant() == Some(0))
    }

    /// Whether the results are distinct dimensions or, if `allow_zeros`, 0.
    pub fn is_projected_permutation(self, allow_zeros: bool) -> bool {
        let mut seen = vec![false; self.dims];
        self.symbols == 0
            && self.results.len() <= self.dims
            && self.results.iter().all(|result| match result.as_dim().and_then(|dim| seen.get_mut(dim)) {
                Some(seen) => !std::mem::replace(seen, true),
                None => allow_zeros && result.as_constant() == Some(0),
            })
    }

    pub fn is_permutation(self) -> bool {
        self.dims == self.results.len() && self.is_projected_permutation(false)
    }

    /// Where each result would stand in a minor identity with broadcasting, if some order makes it one.
    pub fn permutation_of_minor_identity(self) -> Option<Vec<usize>> {
        let count = self.results.len();
        let (dropped, leading) = (self.inputs().saturating_sub(count), count.saturating_sub(self.inputs()));
        let places = self.results.iter().map(|result| match result.as_constant() {
            Some(0) => Some(None),
            _ => Some(Some(result.as_dim()?.checked_sub(dropped)? + leading)),
        });
        let places: Vec<Option<usize>> = places.collect::<Option<_>>()?;
        let mut free = (0..).filter(|&place| !places.contains(&Some(place)));
        places.iter().map(|place| place.or_else(|| free.next())).collect()
    }
}

/// Derived maps.
impl AffineMap<'_> {
    pub fn with_results(self, results: impl IntoIterator<Item = AffineExpr>) -> Map {
        Map::new(self.dims, self.symbols, results)
    }

    /// `self(inner(x))`. The symbols of `self` come first.
    pub fn compose(self, inner: AffineMap) -> Map {
        let inputs: Vec<_> = inner.results.iter().map(|result| result.shifted(0, self.symbols)).collect();
        let results = self.results.iter().map(|result| result.replace_inputs(&inputs, &[]));
        Map::new(inner.dims, self.symbols + inner.symbols, results)
    }

    /// Maps each dimension's first result back to it; `None` where a dimension is no result.
    pub fn inverse_permutation(self) -> Option<Map> {
        let positions: Vec<_> = (0..self.dims).map(|dim| self.result_position(dim)).collect::<Option<_>>()?;
        Some(Map::of_dims(self.results.len(), positions))
    }

    /// Renumbers the dimensions that occur, and drops the others.
    pub fn without_unused_dims(self) -> Map {
        let mut count = 0;
        let renumbered = (0..self.dims).map(|dim| {
            let next = AffineExpr::dim(count);
            count += usize::from(self.uses(AffineExpr::dim(dim)));
            next
        });
        let renumbered: Vec<_> = renumbered.collect();
        Map::new(count, self.symbols, self.results.iter().map(|result| result.replace_inputs(&renumbered, &[])))
    }
}
