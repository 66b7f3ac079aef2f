//! A memref's layout as an offset and one stride for each dimension, any of which may be [`DYNAMIC`].

use easy_ext::ext;
use smallvec::{SmallVec, smallvec};

use crate::ir::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Attr, AttrKind, DYNAMIC, Type};

pub type Strides = SmallVec<[i64; 6]>;

/// A product that is dynamic if a factor is, unless the other is zero.
pub fn dynamic_mul(lhs: i64, rhs: i64) -> i64 {
    match (lhs, rhs) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => lhs.wrapping_mul(rhs),
    }
}

pub fn dynamic_add(lhs: i64, rhs: i64) -> i64 {
    if lhs == DYNAMIC || rhs == DYNAMIC { DYNAMIC } else { lhs.wrapping_add(rhs) }
}

/// The strides of the identity layout. As in MLIR, those outside an empty dimension are dynamic.
pub fn row_major_strides(shape: &[i64]) -> Strides {
    let mut strides: Strides = smallvec![1; shape.len()];
    for dim in (1..shape.len()).rev() {
        strides[dim - 1] = if shape[dim] > 0 { dynamic_mul(strides[dim], shape[dim]) } else { DYNAMIC };
    }
    strides
}

/// Adds `expr * factor` to the coefficients of the dimensions and the offset. `None` where it is not linear.
fn add_terms(expr: AffineExpr, factor: AffineExpr, strides: &mut [AffineExpr], offset: &mut AffineExpr) -> Option<()> {
    match expr.kind() {
        AffineExprKind::Dim(dim) => *strides.get_mut(dim)? = *strides.get(dim)? + factor,
        AffineExprKind::Constant(_) | AffineExprKind::Symbol(_) => *offset = *offset + expr * factor,
        AffineExprKind::Binary(AffineOp::Add, lhs, rhs) => {
            add_terms(lhs, factor, strides, offset)?;
            add_terms(rhs, factor, strides, offset)?;
        }
        AffineExprKind::Binary(AffineOp::Mul, lhs, rhs) => {
            let (scale, term) = if lhs.is_symbolic() { (lhs, rhs) } else { (rhs, lhs) };
            add_terms(term, factor * scale, strides, offset)?;
        }
        AffineExprKind::Binary(..) => return None,
    }
    Some(())
}

fn strides_of_map(map: AffineMap) -> Option<(Strides, i64)> {
    let &[address] = map.results else { return None };
    let (mut strides, mut offset) = (vec![AffineExpr::constant(0); map.dims], AffineExpr::constant(0));
    add_terms(address.simplified(), AffineExpr::constant(1), &mut strides, &mut offset)?;
    let number = |expr: AffineExpr| expr.simplified().as_constant().unwrap_or(DYNAMIC);
    Some((strides.into_iter().map(number).collect(), number(offset)))
}

/// `offset + d0 * strides[0] + ...`, with the next symbol for each dynamic number.
fn linear_map(offset: i64, strides: &[i64]) -> AffineMap<'static> {
    let mut symbols = 0;
    let mut term = |number: i64| {
        symbols += usize::from(number == DYNAMIC);
        if number == DYNAMIC { AffineExpr::symbol(symbols - 1) } else { number.into() }
    };
    let start = term(offset);
    let address =
        strides.iter().enumerate().fold(start, |sum, (dim, &stride)| sum + AffineExpr::dim(dim) * term(stride));
    AffineMap::new(strides.len(), symbols, [address])
}

/// The address under the identity layout. Its symbols are numbered from the innermost dimension.
fn row_major_address(shape: &[i64]) -> AffineExpr {
    let mut symbols = (0..).map(AffineExpr::symbol);
    let terms = row_major_strides(shape).into_iter().enumerate().rev().map(|(dim, stride)| {
        let symbol = (stride == DYNAMIC).then(|| symbols.next()).flatten();
        AffineExpr::dim(dim) * symbol.unwrap_or(stride.into())
    });
    terms.fold(AffineExpr::constant(0), |sum, term| sum + term).simplified()
}

pub fn is_strided(ty: Type) -> bool {
    ty.is_memref() && (ty.layout().is_none() || ty.strides_and_offset().is_some())
}

#[ext(Strided)]
pub impl Type {
    /// `None` unless this is a ranked memref whose layout is linear in the indices.
    fn strides_and_offset(self) -> Option<(Strides, i64)> {
        match self.layout().map(Attr::kind) {
            None => self.is_memref().then(|| (row_major_strides(self.dims()), 0)),
            Some(AttrKind::Strided { offset, strides }) => Some((strides.into(), offset)),
            Some(AttrKind::AffineMap(map)) => strides_of_map(map),
            Some(_) => None,
        }
    }

    /// Whether this is a strided memref whose innermost stride, if it has one, is 1.
    fn has_unit_inner_stride(self) -> bool {
        self.strides_and_offset().is_some_and(|(strides, _)| strides.last().is_none_or(|&stride| stride == 1))
    }

    /// A memref's layout as an affine map.
    fn layout_map(self) -> AffineMap<'static> {
        match self.layout().map(Attr::kind) {
            Some(AttrKind::Strided { offset, strides }) => linear_map(offset, strides),
            Some(AttrKind::AffineMap(map)) => map,
            _ => AffineMap::identity(self.rank()),
        }
    }

    /// Whether a memref's layout is absent, or is a strided one that spells the identity map: `strided<[1]>`.
    fn has_identity_layout(self) -> bool {
        matches!(self.layout().map(Attr::kind), None | Some(AttrKind::Strided { offset: 0, strides: [1] }))
    }

    /// A memref of the same elements and memory space.
    fn with_shape_and_layout(self, shape: &[i64], layout: Option<Attr>) -> Type {
        Type::memref(shape, self.element_or_self(), layout, self.memory_space())
    }

    /// The same memref with its layout as a simplified map, or with none where it is the identity in effect.
    fn with_canonical_layout(self) -> Type {
        let (map, shape) = (self.layout_map(), self.dims());
        let &[address] = map.results else { return self };
        if map.is_identity() || (shape.is_empty() && map.symbols > 0) {
            return self;
        }
        let address = address.simplified();
        match address == row_major_address(shape) {
            true => self.with_shape_and_layout(shape, None),
            false if shape.is_empty() => self,
            false => self.with_shape_and_layout(shape, Some(map.with_results([address]).to_attr())),
        }
    }
}
