//! Python's functions as passes and patterns.

use std::sync::Arc;

use gpuir::{Error, OpId, Pass, PassContext, Pattern};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::calls::call_back;
use crate::errors::exception;
use crate::ir::Operation;
use crate::shared::Shared;

/// Each is a name and a default.
type Options = Vec<(String, String)>;

fn call(function: &Py<PyAny>, options: &Options, pass: &mut PassContext, op: OpId) -> Result<(), Error> {
    let given = options.iter().map(|(name, _)| Ok((name, pass.option::<String>(name)?)));
    let given = given.collect::<Result<Vec<_>, Error>>()?;
    call_back(|py| {
        let keywords = given.into_py_dict(py)?;
        Shared::lend(py, pass, |shared| function.call(py, (Operation { shared, id: op },), Some(&keywords)).map(drop))
    })
}

fn register(pass: Pass, on: Option<String>, options: &Options) -> PyResult<()> {
    let pass = options.iter().fold(pass, |pass, (name, default)| pass.option(name, default, ""));
    on.into_iter().fold(pass, Pass::on).register().map_err(exception)
}

#[pyfunction]
pub fn register_pass(name: String, function: Py<PyAny>, on: Option<String>, options: Options) -> PyResult<()> {
    let own = options.clone();
    let pass = Pass::new(name, move |pass| {
        let root = pass.root().id();
        call(&function, &own, pass, root)
    });
    register(pass, on, &options)
}

#[pyfunction]
pub fn register_patterns(
    name: String,
    patterns: Vec<(String, Py<PyAny>)>,
    on: Option<String>,
    options: Options,
) -> PyResult<()> {
    let options = Arc::new(options);
    let patterns = patterns.into_iter().map(|(op, function)| {
        let own = options.clone();
        Pattern::new(op, move |pass, op| call(&function, &own, pass, op))
    });
    register(Pass::of_patterns(name, patterns), on, &options)
}
