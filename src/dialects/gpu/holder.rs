//! What a `gpu.module` and the `gpu.binary` made of it both tell.

use crate::ir::{Attr, Name, Op, Type};
use crate::spec::field;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::verify::SymbolTables;

pub fn targets_of(holder: Op) -> impl Iterator<Item = Attr> {
    let compiled = holder.array(field::objects).iter().filter_map(|object| object.param(field::target).attr());
    holder.array(field::targets).iter().copied().chain(compiled)
}

/// A binary need not list its kernels.
pub fn kernel_type(holder: Op, name: Name, symbols: &mut SymbolTables) -> Option<Type> {
    if holder.is(gpu::MODULE) {
        return symbols.lookup_name(holder, name)?.type_attr(field::function_type);
    }
    let tables = gpu::Binary(holder).objects().iter().filter_map(|object| object.param(field::kernels).attr());
    let mut kernels = tables.flat_map(|table| table.param(field::kernel_table).attrs());
    kernels.find(|kernel| kernel.param(field::name).text() == Some(name))?.param(field::function_type).ty()
}
