//! What the parts of a builtin type or constant must satisfy, whether it is read from text or from bytecode.

use crate::ir::{Attr, AttrKind, Type, TypeKind, joined};
use crate::spec::prelude::*;

/// The error is MLIR's message.
type Checked<T = ()> = Result<T, String>;

fn require(holds: bool, otherwise: &str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

pub fn complex_part(part: Type) -> Checked {
    require(part.is_integer() || part.is_float() || part.has_trait("float"), "invalid element type for complex")
}

pub fn vector(shape: &[i64], element: Type) -> Checked {
    let is_allowed = element.is_integer_or_index() || element.is_float() || element.has_trait("vector_element");
    require(is_allowed, "failed to verify 'elementType': VectorElementTypeInterface instance")?;
    if shape.iter().any(|&size| size <= 0) {
        return Err(format!("vector types must have positive constant sizes but got {}", joined(shape, ", ")));
    }
    Ok(())
}

pub fn tensor_element(element: Type) -> Checked {
    use TypeKind::*;
    let is_allowed = matches!(
        element.kind(),
        Integer(..) | Index | Float(_) | Complex(_) | Vector { .. } | Dialect(..) | Opaque { .. }
    );
    require(is_allowed, "invalid tensor element type")
}

pub fn memref_element(element: Type) -> Checked {
    use TypeKind::*;
    let is_builtin = matches!(
        element.kind(),
        Integer(..) | Index | Float(_) | Complex(_) | Vector { .. } | MemRef { .. } | UnrankedMemRef { .. }
    );
    require(is_builtin || element.has_trait("memref_element"), "invalid memref element type")
}

pub fn is_layout(attr: Attr) -> bool {
    matches!(attr.kind(), AttrKind::AffineMap(_) | AttrKind::Strided { .. })
}

pub fn memref(rank: usize, layout: Option<Attr>, space: Option<Attr>) -> Checked {
    use AttrKind::{AffineMap, Dialect, Dictionary, Integer, Strided, String};
    Err(match (layout.map(Attr::kind), space.map(Attr::kind)) {
        (Some(AffineMap(map)), _) if map.dims != rank => {
            format!("memref layout mismatch between rank and affine map: {rank} != {}", map.dims)
        }
        (Some(Strided { strides, .. }), _) if strides.len() != rank => {
            "expected the number of strides to match the rank".into()
        }
        (_, None | Some(Integer(..) | String(..) | Dictionary(_) | Dialect(..))) => return Ok(()),
        _ => "unsupported memory space Attribute".into(),
    })
}

/// Whether a dense constant holds such elements as bytes, and not as strings.
pub fn is_numeric(element: Type) -> bool {
    let part = if let TypeKind::Complex(part) = element.kind() { part } else { element };
    part.is_integer_or_index() || part.is_float()
}

/// Takes dense constants, the indices of `i64`.
pub fn sparse(ty: Type, indices: Attr, values: Attr) -> Checked<Attr> {
    let [index_shape, value_shape] = [indices, values].map(|attr| attr.ty().map_or(&[][..], Type::dims));
    let rank = ty.rank() as i64;
    require(value_shape.len() == 1, "expected 1-d tensor for sparse element values")?;
    if index_shape != [value_shape[0], rank] && (rank != 1 || index_shape != value_shape) {
        let [stated, indices, values] = [ty.dims(), index_shape, value_shape].map(|shape| joined(shape, ", "));
        return Err(format!(
            "expected shape ([{stated}]); inferred shape of indices literal ([{indices}]); \
             inferred shape of values literal ([{values}])"
        ));
    }
    let flat: Vec<_> = indices.as_dense().into_iter().flat_map(|all| all.values()).flat_map(Attr::as_i64).collect();
    let is_outside = |index: &[i64]| index.iter().zip(ty.dims()).any(|(at, &size)| !(0..size).contains(at));
    if let Some((number, index)) = flat.chunks(ty.rank().max(1)).enumerate().find(|(_, index)| is_outside(index)) {
        let index = joined(index, ", ");
        return Err(format!(
            "sparse index #{number} is not contained within the value shape, with index=[{index}], and type='{ty}'"
        ));
    }
    Ok(Attr::new(AttrKind::Sparse { ty, indices, values }))
}
