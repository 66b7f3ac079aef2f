//! Types, attributes, and Python's plain values as literals.

use gpuir::{Editor, Error, Literal};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString, PyTuple};

use crate::errors::exception;

#[pyclass(module = "gpuir", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Hash)]
pub struct Type(pub gpuir::Type);

#[pyclass(module = "gpuir", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Hash)]
pub struct Attribute(pub gpuir::Attribute);

/// Wherever a type is taken, its text is too.
#[derive(FromPyObject)]
pub enum TypeLike {
    #[pyo3(annotation = "Type")]
    Made(Type),
    #[pyo3(annotation = "str")]
    Text(String),
}

impl TypeLike {
    pub fn within(&self, editor: &Editor) -> Result<gpuir::Type, Error> {
        match self {
            TypeLike::Made(ty) => Ok(ty.0.clone()),
            TypeLike::Text(text) => editor.parse_type(text),
        }
    }

    pub fn all_within(all: &[TypeLike], editor: &Editor) -> Result<Vec<gpuir::Type>, Error> {
        all.iter().map(|ty| ty.within(editor)).collect()
    }

    pub fn alone(&self) -> PyResult<gpuir::Type> {
        match self {
            TypeLike::Made(ty) => Ok(ty.0.clone()),
            TypeLike::Text(text) => gpuir::Type::parse(text).map_err(exception),
        }
    }
}

pub fn literal(value: &Bound<PyAny>) -> PyResult<Literal> {
    nested_literal(value, 0)
}

fn nested_literal(value: &Bound<PyAny>, depth: u32) -> PyResult<Literal> {
    /// This runs on Python's stack, and a list can hold itself.
    const MOST_LEVELS: u32 = 64;
    let inner = |value: &Bound<PyAny>| nested_literal(value, depth + 1);
    Ok(if depth > MOST_LEVELS {
        return Err(PyValueError::new_err(format!("a value may be nested {MOST_LEVELS} levels deep")));
    } else if let Ok(truth) = value.cast::<PyBool>() {
        truth.is_true().into()
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_str()?.into()
    } else if let Ok(ty) = value.cast::<Type>() {
        ty.get().0.clone().into()
    } else if let Ok(attribute) = value.cast::<Attribute>() {
        attribute.get().0.clone().into()
    } else if let Ok(entries) = value.cast::<PyDict>() {
        let entries = entries.copy()?.into_iter().map(|(name, value)| Ok((name.extract()?, inner(&value)?)));
        Literal::Dictionary(entries.collect::<PyResult<_>>()?)
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        Literal::List(value.try_iter()?.map(|item| inner(&item?)).collect::<PyResult<_>>()?)
    } else if value.hasattr("tolist")? {
        inner(&value.call_method0("tolist")?)?
    } else if value.hasattr("__index__")? {
        Literal::Int(value.extract()?)
    } else if value.hasattr("__float__")? {
        Literal::Float(value.extract()?)
    } else {
        return Err(PyTypeError::new_err(format!("a {} stands for no attribute", value.get_type().name()?)));
    })
}

pub fn plain(py: Python<'_>, literal: Literal) -> PyResult<Bound<'_, PyAny>> {
    match literal {
        Literal::Bool(truth) => truth.into_bound_py_any(py),
        Literal::Int(number) => number.into_bound_py_any(py),
        Literal::Float(number) => number.into_bound_py_any(py),
        Literal::Text(text) => text.into_bound_py_any(py),
        Literal::Type(ty) => Type(ty).into_bound_py_any(py),
        Literal::Attribute(attribute) => Attribute(attribute).into_bound_py_any(py),
        Literal::List(items) => {
            items.into_iter().map(|it| plain(py, it)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Literal::Dictionary(entries) => {
            let all = PyDict::new(py);
            entries.into_iter().try_for_each(|(name, value)| all.set_item(name, plain(py, value)?))?;
            Ok(all.into_any())
        }
        other => Err(PyTypeError::new_err(format!("{other:?} has no form in Python"))),
    }
}

pub fn optional(py: Python<'_>, literal: Option<Literal>) -> PyResult<Option<Bound<'_, PyAny>>> {
    literal.map(|literal| plain(py, literal)).transpose()
}

fn made(ty: Result<gpuir::Type, Error>) -> PyResult<Type> {
    ty.map(Type).map_err(exception)
}

#[pymethods]
impl Type {
    #[new]
    fn new(text: &str) -> PyResult<Type> {
        made(gpuir::Type::parse(text))
    }

    #[staticmethod]
    fn vector(shape: Vec<usize>, element: TypeLike) -> PyResult<Type> {
        made(gpuir::Type::vector(&shape, &element.alone()?))
    }

    #[staticmethod]
    fn tensor(shape: Vec<Option<usize>>, element: TypeLike) -> PyResult<Type> {
        made(gpuir::Type::tensor(&shape, &element.alone()?))
    }

    #[staticmethod]
    fn memref(shape: Vec<Option<usize>>, element: TypeLike) -> PyResult<Type> {
        made(gpuir::Type::memref(&shape, &element.alone()?))
    }

    #[staticmethod]
    fn function(inputs: Vec<TypeLike>, results: Vec<TypeLike>) -> PyResult<Type> {
        let [inputs, results] =
            [inputs, results].map(|all| all.iter().map(TypeLike::alone).collect::<PyResult<Vec<_>>>());
        made(gpuir::Type::function(&inputs?, &results?))
    }

    fn with_element(&self, element: TypeLike) -> PyResult<Type> {
        made(self.0.with_element(&element.alone()?))
    }

    #[getter]
    fn kind(&self) -> String {
        self.0.kind()
    }

    #[getter]
    fn width(&self) -> Option<u32> {
        self.0.width()
    }

    #[getter]
    fn element(&self) -> Option<Type> {
        self.0.element().map(Type)
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.0.shape().map(|shape| PyTuple::new(py, shape)).transpose()
    }

    #[getter]
    fn signature(&self) -> Option<(Vec<Type>, Vec<Type>)> {
        let (inputs, results) = self.0.signature()?;
        Some((inputs.into_iter().map(Type).collect(), results.into_iter().map(Type).collect()))
    }

    fn parameter<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        optional(py, self.0.parameter(name))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

#[pymethods]
impl Attribute {
    #[new]
    fn new(text: &str) -> PyResult<Attribute> {
        gpuir::Attribute::parse(text).map(Attribute).map_err(exception)
    }

    #[staticmethod]
    #[pyo3(signature = (value, r#type=None))]
    fn of(value: &Bound<PyAny>, r#type: Option<TypeLike>) -> PyResult<Attribute> {
        let attribute = match r#type {
            Some(ty) => gpuir::Attribute::typed(literal(value)?, &ty.alone()?),
            None => gpuir::Attribute::new(literal(value)?),
        };
        attribute.map(Attribute).map_err(exception)
    }

    #[staticmethod]
    fn dense(r#type: TypeLike, data: &[u8]) -> PyResult<Attribute> {
        gpuir::Attribute::dense(&r#type.alone()?, data).map(Attribute).map_err(exception)
    }

    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.0.value())
    }

    #[getter(r#type)]
    fn ty(&self) -> Option<Type> {
        self.0.ty().map(Type)
    }

    #[getter]
    fn data(&self) -> Option<Vec<u8>> {
        self.0.bytes()
    }

    fn parameter<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        optional(py, self.0.parameter(name))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}
