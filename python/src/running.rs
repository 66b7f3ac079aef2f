//! Compiling, simulating, comparing and launching. The package's Python code supplies defaults and describes arrays.

use std::path::PathBuf;

use gpuir::{Argument, Array, CompareOptions, CompileOptions, Error, ObjectFormat, SimulateOptions, Stream};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::calls::long;
use crate::errors::{diagnostic, exception, warn};
use crate::kernels;
use crate::module::Module;
use crate::values::{Type, plain};

const FORMATS: [(&str, ObjectFormat); 4] = [
    ("bin", ObjectFormat::Binary),
    ("fatbin", ObjectFormat::Fatbin),
    ("isa", ObjectFormat::Assembly),
    ("llvm", ObjectFormat::Offload),
];

/// `gpuir._arrays.Array`.
#[derive(FromPyObject)]
pub struct Described {
    address: usize,
    element: Type,
    shape: Vec<usize>,
    strides: Vec<isize>,
    is_writable: bool,
    is_on_device: bool,
}

#[derive(FromPyObject)]
pub enum Given {
    Int(i128),
    Float(f64),
    Array(Described),
}

/// `gpuir._arrays.Launch`.
#[derive(FromPyObject)]
pub struct Launch([u32; 3], [u32; 3], Option<[u32; 3]>, u32);

impl Launch {
    fn sizes(self) -> gpuir::Launch {
        let mut launch = gpuir::Launch::new(self.0, self.1);
        (launch.cluster, launch.shared_memory) = (self.2, self.3);
        launch
    }
}

/// The caller holds the arrays until the call that is given these has ended.
fn arguments(all: Vec<Given>) -> Result<Vec<Argument<'static>>, Error> {
    let array = |it: Described| match it.is_on_device {
        true => Array::on_device(it.address, it.element.0, &it.shape, &it.strides),
        // SAFETY: this is what the array's own interface says of its memory.
        false => unsafe {
            let first = std::ptr::with_exposed_provenance_mut(it.address);
            Array::from_raw(first, it.element.0, &it.shape, &it.strides, it.is_writable)
        },
    };
    let argument = |given| match given {
        Given::Int(number) => Ok(Argument::Int(number)),
        Given::Float(number) => Ok(Argument::Float(number)),
        Given::Array(described) => array(described).map(Argument::Array),
    };
    all.into_iter().map(argument).collect()
}

#[pyclass(module = "gpuir._native", frozen)]
pub struct Binary(gpuir::Binary);

#[pymethods]
impl Binary {
    #[getter]
    fn module(&self) -> &str {
        self.0.module_name()
    }

    #[getter]
    fn target(&self) -> &str {
        self.0.chip()
    }

    #[getter]
    fn format(&self) -> &str {
        FORMATS.iter().find(|(_, format)| *format == self.0.format()).map_or("", |(name, _)| name)
    }

    #[getter]
    fn data(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The fields of each `gpuir.Kernel`.
    fn kernels<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        self.0.kernels().iter().map(|kernel| kernels::row(py, &self.0, kernel)).collect()
    }

    fn launch(
        &self,
        py: Python,
        kernel: &str,
        given: Vec<Given>,
        launch: Launch,
        queue: (usize, Option<u32>, Vec<usize>),
    ) -> PyResult<()> {
        let mut stream = Stream::default();
        (stream.handle, stream.device, stream.after) = queue;
        // SAFETY: as with any library that launches kernels, the stream and the arrays' lives are the user's to get right.
        long(py, || unsafe { self.0.launch(kernel, arguments(given)?, &launch.sizes(), &stream) })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Compiling {
    targets: Vec<String>,
    format: String,
    opt_level: Option<u8>,
    features: String,
    abi: Option<String>,
    link: Vec<PathBuf>,
    toolkit: Option<PathBuf>,
    bare_pointers: bool,
    line_tables: bool,
    ptxas_options: Vec<String>,
    llvm_options: Vec<String>,
    cache: Option<PathBuf>,
}

#[pyfunction]
pub fn compile(py: Python, module: &Module, given: Compiling) -> PyResult<Vec<Binary>> {
    let (mut options, format) = (CompileOptions::new(&[]), FORMATS.iter().find(|(name, _)| *name == given.format));
    options.format = format.ok_or_else(|| PyValueError::new_err("format must be bin, fatbin, isa or llvm"))?.1;
    (options.targets, options.opt_level, options.features) = (given.targets, given.opt_level, given.features);
    (options.abi, options.link, options.toolkit) = (given.abi, given.link, given.toolkit);
    (options.bare_pointers, options.line_tables, options.cache) = (given.bare_pointers, given.line_tables, given.cache);
    (options.ptxas_options, options.llvm_options) = (given.ptxas_options, given.llvm_options);
    let compilation = long(py, || module.0.module(|module| module.compile(&options)))?;
    warn(py, &compilation.warnings, 2).map(|()| compilation.binaries.into_iter().map(Binary).collect())
}

/// `print` is given the output, after a fault too.
#[pyfunction]
pub fn simulate<'py>(
    print: &Bound<'py, PyAny>,
    module: &Module,
    function: &str,
    given: Vec<Given>,
    launch: Option<Launch>,
    target: Option<String>,
    max_steps: Option<u64>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, mut options, mut output) = (print.py(), SimulateOptions::default(), Vec::new());
    (options.launch, options.target, options.max_steps) = (launch.map(Launch::sizes), target, max_steps);
    let given = arguments(given).map_err(exception)?;
    let outcome = long(py, || module.0.module(|module| module.simulate(function, given, &options, &mut output)));
    print.call1((PyBytes::new(py, &output),))?;
    let simulation = outcome?;
    warn(py, &simulation.warnings, 2)?;
    simulation.results.into_iter().map(|result| plain(py, result)).collect()
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Comparing {
    target: Option<String>,
    seed: u64,
    inputs: Option<u32>,
    size: Option<u32>,
    grid: Option<[u32; 3]>,
    block: Option<[u32; 3]>,
    max_steps: Option<u64>,
}

#[pyfunction]
pub fn compare<'py>(
    py: Python<'py>,
    before: &Module,
    after: &Module,
    given: Comparing,
) -> PyResult<(Option<Bound<'py, PyAny>>, usize, u32)> {
    let mut options = CompareOptions::default();
    (options.target, options.seed, options.inputs, options.size) = (given.target, given.seed, given.inputs, given.size);
    (options.grid, options.block, options.max_steps) = (given.grid, given.block, given.max_steps);
    let found = long(py, || before.0.module(|before| after.0.module(|after| before.compare(after, &options))))?;
    warn(py, &found.warnings, 2)?;
    Ok((found.difference.map(|it| diagnostic(py, &it)).transpose()?, found.functions, found.inputs))
}
