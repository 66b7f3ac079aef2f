//! The library's diagnostics as the classes of `gpuir/_errors.py`.

use gpuir::{Diagnostic, Error, ErrorKind};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("gpuir._errors")?.getattr(name)
}

pub fn diagnostic<'py>(py: Python<'py>, it: &Diagnostic) -> PyResult<Bound<'py, PyAny>> {
    let (severity, place) = (format!("{:?}", it.severity()).to_lowercase(), it.position());
    let (file, line, column) = (place.map(|it| &it.file), place.map(|it| it.line), place.map(|it| it.column));
    let notes = diagnostics(py, it.notes())?;
    class(py, "Diagnostic")?.call1((severity, it.message(), file, line, column, notes, it.to_string()))
}

fn diagnostics<'py>(py: Python<'py>, all: &[Diagnostic]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    all.iter().map(|it| diagnostic(py, it)).collect()
}

/// `depth` is 1 for a function that the user calls, and 2 for one behind a function of the package.
pub fn warn(py: Python, warnings: &[Diagnostic], depth: u32) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| {
        let warning = class(py, "DiagnosticWarning")?.call1((diagnostic(py, warning)?,))?;
        py.import("warnings")?.call_method1("warn", (warning, py.None(), depth)).map(drop)
    })
}

pub fn exception(error: Error) -> PyErr {
    Python::attach(|py| {
        let all = diagnostics(py, error.diagnostics())?;
        Ok(PyErr::from_value(match error.kind() {
            ErrorKind::Interrupted => return Ok(PyKeyboardInterrupt::new_err(())),
            ErrorKind::Fault(kind) => class(py, "Fault")?.call1((all, kind))?,
            ErrorKind::Driver => class(py, "DriverError")?.call1((all,))?,
            _ => class(py, "Error")?.call1((all,))?,
        }))
    })
    .unwrap_or_else(|other| other)
}
