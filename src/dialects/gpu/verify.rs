//! Verifiers of the gpu dialect's own attributes on any op, and of its memory ops.

use super::{address_space_of, launch};
use crate::dialects::common::strided::Strided;
use crate::ir::{Attr, DYNAMIC, NamedAttr, Op, Result, Type};
use crate::spec::Trait;
use crate::spec::cases::AddressSpace;
use crate::spec::ops::gpu::{Alloc, Memcpy};
use crate::spec::prelude::*;
use crate::verify::compatible_shape;

pub fn dialect_attribute(op: Op, NamedAttr { name, value }: NamedAttr) -> Result {
    match name.as_str() {
        "gpu.known_block_size" | "gpu.known_grid_size" | "gpu.known_cluster_size" => {
            match value.as_ints_of(Type::I32) {
                Some([_, _, _]) => Ok(()),
                Some(_) => Err(op.error(format_args!("{name} must contain exactly 3 elements"))),
                None => Err(op.error(format_args!("{name} must be a dense i32 array"))),
            }
        }
        "gpu.container_module" if value == Attr::UNIT => launch::verify_container(op),
        _ => Ok(()),
    }
}

pub fn dynamic_shared_memory(op: Op) -> Result {
    let ty = op.result(0).ty();
    if !op.ancestors().any(|outer| outer.has(Trait::SymbolTable)) {
        Err(op.error("must be inside an op with symbol table"))
    } else if address_space_of(ty) != Some(AddressSpace::Workgroup) {
        Err(op.error("address space must be address_space<workgroup>"))
    } else if ty.has_static_shape() {
        Err(op.error("result memref type must be memref<?xi8, #gpu.address_space<workgroup>>"))
    } else {
        Ok(())
    }
}

pub fn alloc(op: Op) -> Result {
    let alloc = Alloc(op);
    let ty = alloc.memref().ty();
    let (given, expected) = (alloc.dynamic_sizes().len(), ty.dims().iter().filter(|&&size| size == DYNAMIC).count());
    if given != expected {
        return Err(op.error(format_args!("incorrect number of dynamic sizes, has {given}, expected {expected}")));
    }
    if alloc.symbol_operands().len() != ty.layout_map().symbols {
        return Err(op.error("symbol operand count does not equal memref symbol count"));
    }
    Ok(())
}

pub fn memcpy(op: Op) -> Result {
    let (destination, source) = (Memcpy(op).dst().ty(), Memcpy(op).src().ty());
    if destination.element() != source.element() {
        Err(op.error("arguments have incompatible element type"))
    } else if !compatible_shape(destination, source) {
        Err(op.error("arguments have incompatible shape"))
    } else {
        Ok(())
    }
}
