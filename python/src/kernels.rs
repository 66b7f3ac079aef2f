//! An object's table of kernels, in the classes of `gpuir/_table.py`.

use gpuir::{Binary, Kernel, KernelArgument, Occupancy, SpillLine};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::values::Type;

/// A dict of these fields of a struct, and of more entries.
macro_rules! fields {
    ($py:expr, $it:ident: $($field:ident),*; $($name:ident = $value:expr),*) => {{
        let all = PyDict::new($py);
        $(all.set_item(stringify!($field), $it.$field)?;)*
        $(all.set_item(stringify!($name), $value)?;)*
        all
    }};
}

fn instance<'py>(class: &str, fields: Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    fields.py().import("gpuir._table")?.call_method(class, (), Some(&fields))
}

fn argument<'py>(py: Python<'py>, it: &KernelArgument) -> PyResult<Bound<'py, PyAny>> {
    let source = it.source.as_ref();
    let all = fields!(py, it: offset, size;
        index = source.map(|source| source.index),
        name = source.and_then(|source| source.name.as_ref()),
        field = source.and_then(|source| source.field.as_ref())
    );
    all.set_item("type", &it.ty)?;
    instance("KernelArgument", all)
}

fn occupancy(py: Python<'_>, it: Occupancy) -> PyResult<Bound<'_, PyAny>> {
    let all = fields!(py, it: waves, max_waves, unit, blocks, block_size, is_block_size_known, dynamic_shared_memory;
        fraction = it.fraction(),
        limited_by = it.limited_by.map(|limit| limit.name())
    );
    instance("Occupancy", all)
}

fn spill_line<'py>(py: Python<'py>, it: &SpillLine) -> PyResult<Bound<'py, PyAny>> {
    instance("SpillLine", fields!(py, it: stores; file = it.source.file.as_os_str(), line = it.source.line))
}

/// The fields of a `gpuir.Kernel`.
pub fn row<'py>(py: Python<'py>, binary: &Binary, it: &Kernel) -> PyResult<Bound<'py, PyDict>> {
    let name = String::from_utf8_lossy(&it.name);
    Ok(fields!(py, it: registers, scalar_registers, shared_memory, scratch, spills, wave_size;
        parameters = binary.parameters(&name).unwrap_or_default().iter().cloned().map(Type).collect::<Vec<_>>(),
        name = name,
        arguments = it.arguments.iter().map(|it| argument(py, it)).collect::<PyResult<Vec<_>>>()?,
        occupancy = it.occupancy.map(|it| occupancy(py, it)).transpose()?,
        spill_lines = it.spill_lines.iter().map(|it| spill_line(py, it)).collect::<PyResult<Vec<_>>>()?
    ))
}
