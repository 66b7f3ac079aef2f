//! `gpuir._native`: the public Rust API for Python. `gpuir/_native.pyi` declares and documents what is here.

mod builder;
mod calls;
mod errors;
mod ir;
mod kernels;
mod module;
mod passes;
mod running;
mod shared;
mod values;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        builder::Builder,
        calls::{after_fork, before_fork},
        ir::{Block, Operation, Region, Value},
        module::{Dialects, Module},
        passes::{register_pass, register_patterns},
        running::{Binary, compare, compile, simulate},
        values::{Attribute, Type},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn set_worker_program(path: std::path::PathBuf) {
        gpuir::set_worker_program(path);
    }
}
