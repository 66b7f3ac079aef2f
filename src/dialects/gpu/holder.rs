//! What a `gpu.module` and the `gpu.binary` made of it both tell.

use crate::ir::{Attr, Name, Op, Type};
use crate::spec::ops::gpu;
use crate::verify::SymbolTables;

pub fn targets_of(holder: Op) -> impl Iterator<Item = Attr> {
    let compiled = holder.array("objects").iter().filter_map(|object| object.param("target").attr());
    holder.array("targets").iter().copied().chain(compiled)
}

/// A binary need not list its kernels.
pub fn kernel_type(holder: Op, name: Name, symbols: &mut SymbolTables) -> Option<Type> {
    if holder.is(gpu::MODULE) {
        return symbols.lookup_name(holder, name)?.type_attr("function_type");
    }
    let tables = holder.array("objects").iter().filter_map(|object| object.param("kernels").attr());
    let mut kernels = tables.flat_map(|table| table.param("kernel_table").attrs());
    kernels.find(|kernel| kernel.param("name").text() == Some(name))?.param("function_type").ty()
}
