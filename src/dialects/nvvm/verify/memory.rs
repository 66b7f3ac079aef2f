//! Prefetches, copies, and loads and stores of matrices.

use crate::dialects::llvm::types::{address_space, structure};
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::space::{CLUSTER, CONSTANT, GENERIC, GLOBAL, SHARED};
use crate::ir::{Op, Result, Type};
use crate::spec::cases::{
    CacheEvictionPriority, LdStMatrixEltType, LoadCacheModifier, MMALayout, PrefetchCacheLevel, TMALoadMode,
    TMAStoreMode,
};
use crate::spec::field;
use crate::spec::ops::nvvm::{CpAsyncBulkTensorSharedClusterGlobal, CpAsyncSharedGlobal, Prefetch, Stmatrix};
use crate::spec::prelude::*;

const NO_MULTICAST: &str = "Multicast is not supported with shared::cta mode.";

pub fn maps_to_its_space(op: Op) -> bool {
    matches!(op.space(field::a).zip(address_space(op.result(0).ty())), Some((GENERIC, GENERIC) | (SHARED, CLUSTER)))
}

pub fn bulk_store(op: Op) -> Result {
    match op.number(field::initVal).cast_unsigned() {
        0 => Ok(()),
        value => Err(op.error(format!("only 0 is supported for initVal, got {value}"))),
    }
}

pub fn prefetch(op: Op) -> Result {
    let prefetch = Prefetch(op);
    let (level, priority) = (prefetch.cache_level(), prefetch.evict_priority());
    let space = op.space(field::addr).unwrap_or(GENERIC);
    let (uniform, evicts) = (prefetch.uniform(), priority.is_some());
    if prefetch.tensormap() {
        return op.refuse(&[
            (level.is_some(), "cannot specify both tensormap and cache level"),
            (!matches!(space, GENERIC | CONSTANT), "prefetch tensormap requires a generic or constant pointer"),
            (evicts, "prefetch tensormap does not support eviction priority"),
            (
                prefetch.in_param_space() && space != GENERIC,
                "in_param_space can only be specified for a generic pointer",
            ),
        ]);
    }
    op.refuse(&[
        (level.is_none(), "requires specification of either cache level or tensormap"),
        (space == CONSTANT, "prefetch to cache level requires a generic, global, or local pointer"),
        (
            uniform && level != Some(PrefetchCacheLevel::L1),
            "unsupported cache level, the only supported uniform cache level is L1",
        ),
        (uniform && space != GENERIC, "prefetch to uniform cache requires a generic pointer"),
        (evicts && level != Some(PrefetchCacheLevel::L2), "cache eviction priority supported only for cache level L2"),
        (evicts && space != GLOBAL, "cache eviction priority requires a global pointer"),
        (
            evicts
                && !matches!(
                    priority,
                    Some(CacheEvictionPriority::EvictNormal) | Some(CacheEvictionPriority::EvictLast)
                ),
            "unsupported cache eviction priority, only evict_last and evict_normal are supported",
        ),
        (op.takes(field::predicate), "predicate supported only on prefetch tensormap"),
    ])
}

pub fn small_copy(op: Op) -> Result {
    let (cache, bytes) = (CpAsyncSharedGlobal(op).modifier(), op.number(field::size));
    op.refuse_plainly(&[
        (
            !matches!(cache, LoadCacheModifier::Ca | LoadCacheModifier::Cg),
            "Only CG and CA cache modifiers are supported.",
        ),
        (!matches!(bytes, 4 | 8 | 16), "expected byte size to be either 4, 8 or 16."),
        (cache == LoadCacheModifier::Cg && bytes != 16, "CG cache modifier is only support for 16 bytes copy."),
    ])
}

pub fn bulk_load(op: Op) -> Result {
    op.refuse_plainly(&[(op.space(field::dstMem) == Some(SHARED) && op.takes(field::multicastMask), NO_MULTICAST)])
}

/// The number of coordinates, once it is known to suit the mode.
fn box_rank(op: Op) -> Result<usize> {
    let (rank, mode) = (op.group(field::coordinates).len(), op.case_name(field::mode));
    op.refuse_plainly(&[
        (mode == "tile_scatter4" && rank != 5, "Scatter4 mode expects 5 coordinates"),
        (!(1..=5).contains(&rank), "expects coordinates between 1 to 5 dimension"),
        (mode == "tile_gather4" && rank != 5, "Gather4 mode expects 5 coordinates"),
    ])?;
    if mode.starts_with("im2col") && rank < 3 {
        return Err(op.plain_error(format!("to use {mode} mode, the tensor has to be at least 3-dimensional")));
    }
    Ok(rank)
}

pub fn loaded_box(op: Op) -> Result {
    let rank = box_rank(op)?;
    let wanted = match op.get::<TMALoadMode>(field::mode) {
        TMALoadMode::Im2col => rank - 2,
        TMALoadMode::Im2colW | TMALoadMode::Im2colW128 => 2,
        _ => 0,
    };
    match op.group(field::im2colOffsets).len() {
        given if given == wanted => Ok(()),
        given => Err(op.plain_error(format!(" im2col offsets expected {wanted} (provided {given})"))),
    }
}

pub fn tensor_load(op: Op) -> Result {
    let (local, space) = (CpAsyncBulkTensorSharedClusterGlobal(op).is_cta_only(), op.space(field::dstMem));
    if op.takes(field::predicate) {
        op.refuse_plainly(&[
            (local, "Predicate is supported only for shared::cluster mode."),
            (
                !matches!(op.get::<TMALoadMode>(field::mode), TMALoadMode::Tile | TMALoadMode::Im2col),
                "Predicate is supported only for Tile and Im2col modes.",
            ),
        ])?;
    } else {
        op.refuse_plainly(&[
            (local && space != Some(SHARED), "Shared::cta destination requires address-space 3."),
            (!local && space != Some(CLUSTER), "Shared::cluster destination requires address-space 7."),
            (local && op.takes(field::multicastMask), NO_MULTICAST),
            (local && op.attr(field::group).is_some(), "CTAGroup is not supported with shared::cta mode."),
        ])?;
    }
    loaded_box(op)
}

pub fn tensor_store(op: Op) -> Result {
    let inline = op.takes(field::predicate);
    op.refuse_plainly(&[
        (
            inline && op.get::<TMAStoreMode>(field::mode) != TMAStoreMode::Tile,
            "Inline-ptx lowering supported only for Tile mode.",
        ),
        (inline && op.takes(field::l2CacheHint), "Inline-ptx lowering unsupported with L2 cache-hint."),
    ])?;
    box_rank(op).map(drop)
}

pub fn tensor_reduce(op: Op) -> Result {
    op.refuse_plainly(&[(
        op.get::<TMAStoreMode>(field::mode) == TMAStoreMode::TileScatter4,
        "Scatter mode unsupported for CpAsyncBulkTensorReduceOp",
    )])?;
    box_rank(op).map(drop)
}

pub fn load_matrix(op: Op) -> Result {
    let [m, n] = op.matrix_shape();
    let (count, layout, element) =
        (op.number(field::num), op.get::<MMALayout>(field::layout), op.get::<LdStMatrixEltType>(field::eltType));
    let padded = element.name().starts_with("b8x16");
    // What a shape allows: up to four matrices or two, a layout, and the element types.
    let (up_to_four, only_layout, element_fits, elements) = match (m, n) {
        (8, 8) => (true, layout, element == LdStMatrixEltType::B16, "b16"),
        (8, 16) => (true, MMALayout::Row, padded, "b8x16.b4x16_p64 or b8x16.b6x16_p32"),
        (16, 16) => (
            false,
            MMALayout::Col,
            padded || element == LdStMatrixEltType::B8,
            "b8, b8x16.b4x16_p64 or b8x16.b6x16_p32",
        ),
        _ => return Err(op.error("expected shape to be 8x8, 8x16 or 16x16")),
    };
    let expected =
        |what: &str, wanted: &str| Err(op.error(format!("expected {what} to be {wanted} for {m}x{n} matrix")));
    if !(matches!(count, 1 | 2) || up_to_four && count == 4) {
        return expected("num attribute", if up_to_four { "1, 2 or 4" } else { "1 or 2" });
    } else if layout != only_layout {
        return expected("layout", only_layout.name());
    } else if !element_fits {
        return expected("element type", elements);
    }
    match (count * m / 8, op.result(0).ty()) {
        (1, ty) => op.refuse(&[(ty != Type::I32, "expected destination type is i32")]),
        (words, ty) if ty == structure(&[Type::I32; 4][..words as usize]) => Ok(()),
        (words, _) => {
            Err(op.error(format!("expected destination type is a structure of {words} elements of type i32")))
        }
    }
}

pub fn store_matrix(op: Op) -> Result {
    let (shape, element) = (op.matrix_shape(), op.get::<LdStMatrixEltType>(field::eltType));
    op.refuse(&[
        (!matches!(Stmatrix(op).sources().len(), 1 | 2 | 4), "expected num attribute to be 1, 2 or 4"),
        (shape == [8, 8] && element != LdStMatrixEltType::B16, "expected element type to be B16 for 8x8 matrix"),
        (shape == [16, 8] && element != LdStMatrixEltType::B8, "expected element type to be B8 for 16x8 matrix"),
        (
            shape == [16, 8] && op.get::<MMALayout>(field::layout) != MMALayout::Col,
            "expected layout to be col for 16x8 matrix",
        ),
        (!matches!(shape, [8 | 16, 8]), "expected shape to be 8x8 or 16x8"),
    ])
}
