//! Ops, values, blocks and regions: each is an id and what it belongs to.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use gpuir::{BlockId, OpId, Position, ValueId};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::shared::Shared;
use crate::values::{Attribute, Type, TypeLike, literal, optional, plain};

macro_rules! handles {
    ($($name:ident by $id:ty),*) => {$(
        #[pyclass(module = "gpuir", frozen, eq, hash, mapping, from_py_object)]
        #[derive(Clone)]
        pub struct $name {
            pub shared: Shared,
            pub id: $id,
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Eq for $name {}

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }
    )*};
}

handles!(Operation by OpId, Value by ValueId, Block by BlockId, Region by (OpId, usize));

pub fn ids(values: &[Value]) -> Vec<ValueId> {
    values.iter().map(|value| value.id).collect()
}

impl Shared {
    pub fn op(&self, op: gpuir::Operation) -> Operation {
        Operation { shared: self.clone(), id: op.id() }
    }

    fn value(&self, value: gpuir::Value) -> Value {
        Value { shared: self.clone(), id: value.id() }
    }

    fn block(&self, block: gpuir::Block) -> Block {
        Block { shared: self.clone(), id: block.id() }
    }

    fn region(&self, region: gpuir::Region) -> Region {
        Region { shared: self.clone(), id: (region.parent().id(), region.index()) }
    }
}

#[pymethods]
impl Operation {
    #[getter]
    fn name(&self) -> PyResult<String> {
        self.shared.read(self.id, |op| op.name().into())
    }

    #[getter]
    fn symbol_name(&self) -> PyResult<Option<String>> {
        self.shared.read(self.id, |op| op.symbol_name().map(String::from))
    }

    #[getter]
    fn attributes(&self) -> PyResult<BTreeMap<String, Attribute>> {
        self.shared.read(self.id, |op| op.attrs().map(|(name, value)| (name.into(), Attribute(value))).collect())
    }

    #[getter]
    fn operands(&self) -> PyResult<Vec<Value>> {
        self.shared.read(self.id, |op| op.operands().map(|it| self.shared.value(it)).collect())
    }

    #[getter]
    fn results(&self) -> PyResult<Vec<Value>> {
        self.shared.read(self.id, |op| op.results().map(|it| self.shared.value(it)).collect())
    }

    #[getter]
    fn result(&self) -> PyResult<Value> {
        self.shared.try_read(self.id, |op| match op.results().len() {
            1 => op.result(0).map(|it| self.shared.value(it)),
            count => Err(op.error(format!("has {count} results, not one"))),
        })
    }

    fn group(&self, name: &str) -> PyResult<Vec<Value>> {
        self.shared.try_read(self.id, |op| Ok(op.group(name)?.map(|it| self.shared.value(it)).collect()))
    }

    #[getter]
    fn regions(&self) -> PyResult<Vec<Region>> {
        self.shared.read(self.id, |op| op.regions().map(|it| self.shared.region(it)).collect())
    }

    #[getter]
    fn body(&self) -> PyResult<Block> {
        self.shared
            .try_read(self.id, |op| op.body().map(|it| self.shared.block(it)).ok_or_else(|| op.error("has no body")))
    }

    #[getter]
    fn successors(&self) -> PyResult<Vec<Block>> {
        self.shared.read(self.id, |op| op.successors().map(|it| self.shared.block(it)).collect())
    }

    #[getter]
    fn position(&self) -> PyResult<Option<(String, u32, u32)>> {
        self.shared.read(self.id, |op| op.position().map(|it| (it.file, it.line, it.column)))
    }

    #[getter]
    fn block(&self) -> PyResult<Option<Block>> {
        self.shared.read(self.id, |op| op.block().map(|it| self.shared.block(it)))
    }

    #[getter]
    fn parent(&self) -> PyResult<Option<Operation>> {
        self.shared.read(self.id, |op| op.parent().map(|it| self.shared.op(it)))
    }

    #[pyo3(signature = (name=None))]
    pub fn walk(&self, name: Option<&str>) -> PyResult<Vec<Operation>> {
        let is_wanted = |op: &gpuir::Operation| name.is_none_or(|name| op.name() == name);
        self.shared.read(self.id, |op| op.walk().filter(is_wanted).map(|it| self.shared.op(it)).collect())
    }

    fn error(&self, py: Python, message: &str) -> PyResult<Py<PyAny>> {
        let error = self.shared.read(self.id, |op| op.error(message))?;
        Ok(crate::errors::exception(error).into_value(py).into_any())
    }

    fn set_operand(&self, index: usize, value: Value) -> PyResult<()> {
        self.shared.edit(|editor| editor.set_operand(self.id, index, value.id))
    }

    fn set_group(&self, name: &str, values: Vec<Value>) -> PyResult<()> {
        self.shared.edit(|editor| editor.set_group(self.id, name, &ids(&values)))
    }

    fn set_successor(&self, index: usize, block: Block) -> PyResult<()> {
        self.shared.edit(|editor| editor.set_successor(self.id, index, block.id))
    }

    fn set_position(&self, file: &str, line: u32, column: u32) -> PyResult<()> {
        self.shared.edit(|editor| editor.set_position(self.id, &Position::new(file, line, column)))
    }

    fn replace(&self, values: Vec<Value>) -> PyResult<()> {
        self.shared.edit(|editor| editor.replace(self.id, &ids(&values)))
    }

    fn erase(&self) -> PyResult<()> {
        self.shared.edit(|editor| editor.erase(self.id))
    }

    fn split_block(&self) -> PyResult<Block> {
        Ok(Block { shared: self.shared.clone(), id: self.shared.edit(|editor| editor.split_block(self.id))? })
    }

    fn __contains__(&self, name: &str) -> PyResult<bool> {
        self.shared.read(self.id, |op| op.attr(name).is_some())
    }

    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.shared.read(self.id, |op| op.get(name))?.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?)
    }

    fn __setitem__(&self, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let value = literal(value)?;
        self.shared.edit(|editor| editor.set(self.id, name, value))
    }

    fn __delitem__(&self, name: &str) -> PyResult<()> {
        self.shared.edit(|editor| editor.unset(self.id, name))
    }

    fn __str__(&self) -> PyResult<String> {
        self.shared.read(self.id, |op| op.to_string())
    }

    fn __repr__(&self) -> String {
        format!("<Operation {}>", self.name().unwrap_or("that is gone".into()))
    }
}

#[pymethods]
impl Value {
    #[getter(r#type)]
    fn ty(&self) -> PyResult<Type> {
        self.shared.read(self.id, |value| Type(value.ty()))
    }

    #[getter]
    fn defining_op(&self) -> PyResult<Option<Operation>> {
        self.shared.read(self.id, |value| value.defining_op().map(|it| self.shared.op(it)))
    }

    #[getter]
    fn argument_of(&self) -> PyResult<Option<Block>> {
        self.shared.read(self.id, |value| value.argument_of().map(|it| self.shared.block(it)))
    }

    #[getter]
    fn index(&self) -> PyResult<usize> {
        self.shared.read(self.id, |value| value.index())
    }

    #[getter]
    fn uses(&self) -> PyResult<Vec<(Operation, usize)>> {
        self.shared.read(self.id, |value| value.uses().map(|(op, index)| (self.shared.op(op), index)).collect())
    }

    #[getter]
    fn constant<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        optional(py, self.shared.read(self.id, |value| value.constant())?)
    }

    fn set_type(&self, r#type: TypeLike) -> PyResult<()> {
        self.shared.edit(|editor| editor.set_type(self.id, &r#type.within(editor)?))
    }

    fn replace_uses(&self, new: Value) -> PyResult<()> {
        self.shared.edit(|editor| editor.replace_uses(self.id, new.id))
    }

    fn __repr__(&self) -> String {
        format!("<Value {}>", self.ty().map_or("that is gone".into(), |ty| format!("of {}", ty.0)))
    }
}

#[pymethods]
impl Block {
    #[getter]
    fn arguments(&self) -> PyResult<Vec<Value>> {
        self.shared.read(self.id, |block| block.arguments().map(|it| self.shared.value(it)).collect())
    }

    #[getter]
    fn operations(&self) -> PyResult<Vec<Operation>> {
        self.shared.read(self.id, |block| block.operations().map(|it| self.shared.op(it)).collect())
    }

    #[getter]
    fn region(&self) -> PyResult<Region> {
        self.shared.read(self.id, |block| self.shared.region(block.region()))
    }

    #[getter]
    fn predecessors(&self) -> PyResult<Vec<Block>> {
        self.shared.read(self.id, |block| block.predecessors().map(|it| self.shared.block(it)).collect())
    }

    fn add_argument(&self, r#type: TypeLike) -> PyResult<Value> {
        let id = self.shared.edit(|editor| editor.add_argument(self.id, &r#type.within(editor)?))?;
        Ok(Value { shared: self.shared.clone(), id })
    }

    fn erase_argument(&self, index: usize) -> PyResult<()> {
        self.shared.edit(|editor| {
            let argument = editor.get(self.id)?.arguments().nth(index).map(|argument| argument.id());
            editor.erase_argument(argument.ok_or_else(|| format!("the block has no argument #{index}"))?)
        })
    }

    fn move_to(&self, region: Region) -> PyResult<()> {
        self.shared.edit(|editor| editor.move_block(self.id, region.id.0, region.id.1))
    }

    fn erase(&self) -> PyResult<()> {
        self.shared.edit(|editor| editor.erase_block(self.id))
    }
}

#[pymethods]
impl Region {
    #[getter]
    fn parent(&self) -> PyResult<Operation> {
        self.shared.read(self.id.0, |op| self.shared.op(op))
    }

    #[getter]
    fn blocks(&self) -> PyResult<Vec<Block>> {
        self.shared.read(self.id.0, |op| {
            op.regions().nth(self.id.1).into_iter().flat_map(|it| it.blocks()).map(|it| self.shared.block(it)).collect()
        })
    }

    #[pyo3(signature = (arguments=Vec::new()))]
    fn add_block(&self, arguments: Vec<TypeLike>) -> PyResult<Block> {
        let (op, index) = self.id;
        let (id, _) =
            self.shared.edit(|editor| editor.add_block(op, index, &TypeLike::all_within(&arguments, editor)?))?;
        Ok(Block { shared: self.shared.clone(), id })
    }
}
