//! Modules, and the dialects that they are read with.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use gpuir::{Compat, ParseOptions, PrintOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::calls::long;
use crate::errors::{exception, warn};
use crate::ir::Operation;
use crate::shared::Shared;

#[pyclass(module = "gpuir", frozen)]
pub struct Module(pub Shared);

#[pyclass(module = "gpuir", frozen, from_py_object)]
#[derive(Clone)]
pub struct Dialects(gpuir::Dialects);

#[derive(FromPyObject)]
enum Source {
    #[pyo3(annotation = "str")]
    Text(PyBackedStr),
    #[pyo3(annotation = "bytes")]
    Bytes(PyBackedBytes),
}

#[pymethods]
impl Dialects {
    #[staticmethod]
    #[pyo3(signature = (*paths))]
    fn load(paths: Vec<PathBuf>) -> PyResult<Dialects> {
        gpuir::Dialects::load(paths).map(Dialects).map_err(exception)
    }

    #[staticmethod]
    fn parse(text: &str) -> PyResult<Dialects> {
        gpuir::Dialects::parse(text).map(Dialects).map_err(exception)
    }
}

#[pymethods]
impl Module {
    #[staticmethod]
    #[pyo3(signature = (source, *, name=None, dialects=None, allow_unregistered_dialects=false, compat=None, verify=true, threads=None))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn parse(
        py: Python,
        source: Source,
        name: Option<String>,
        dialects: Option<Dialects>,
        allow_unregistered_dialects: bool,
        compat: Option<&str>,
        verify: bool,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Module> {
        let mut options = ParseOptions::default();
        options.name = name.unwrap_or(options.name);
        options.dialects = dialects.map(|dialects| dialects.0).unwrap_or_default();
        (options.allow_unregistered_dialects, options.verify, options.threads) =
            (allow_unregistered_dialects, verify, threads);
        options.compat = match compat {
            None => Compat::Native,
            Some("mlir-22") => Compat::Mlir22,
            Some(_) => return Err(PyValueError::new_err("compat must be None or 'mlir-22'")),
        };
        let bytes: &[u8] = match &source {
            Source::Text(text) => text.as_bytes(),
            Source::Bytes(bytes) => bytes,
        };
        long(py, || gpuir::Module::parse_with(bytes, &options)).map(|module| Module(Shared::new(module)))
    }

    #[getter]
    fn root(&self) -> PyResult<Operation> {
        self.0.module(|module| Ok(self.0.op(module.root()))).map_err(exception)
    }

    #[pyo3(signature = (name=None))]
    fn walk(&self, name: Option<&str>) -> PyResult<Vec<Operation>> {
        self.root()?.walk(name)
    }

    fn run(&self, py: Python, pipeline: &str) -> PyResult<()> {
        warn(py, &long(py, || self.0.module_mut(|module| module.run(pipeline)))?, 1)
    }

    fn verify(&self, py: Python) -> PyResult<()> {
        long(py, || self.0.module(gpuir::Module::verify))
    }

    fn copy(&self, py: Python) -> PyResult<Module> {
        long(py, || self.0.module(|module| Ok(Module(Shared::new(module.clone())))))
    }

    #[pyo3(signature = (*, generic=false, locations=false))]
    fn text(&self, py: Python, generic: bool, locations: bool) -> PyResult<String> {
        let mut options = PrintOptions::default();
        (options.generic, options.locations) = (generic, locations);
        long(py, || self.0.module(|module| Ok(module.print(&options))))
    }

    #[pyo3(signature = (version=None))]
    fn bytecode(&self, py: Python, version: Option<u64>) -> PyResult<Vec<u8>> {
        long(py, || {
            self.0.module(|it| version.map_or_else(|| it.to_bytecode(), |version| it.to_bytecode_version(version)))
        })
    }

    fn __str__(&self, py: Python) -> PyResult<String> {
        self.text(py, false, false)
    }
}
