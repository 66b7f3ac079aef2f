//! A cursor that outlasts the editor's.

use std::collections::HashMap;

use gpuir::{Editor, Error, NewOp, OpId, Place, Position};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::ir::{Block, Operation, Value, ids};
use crate::shared::Shared;
use crate::values::{Attribute, Type, TypeLike, literal};

#[pyclass(module = "gpuir")]
pub struct Builder {
    shared: Shared,
    place: Place,
    #[pyo3(get, set)]
    position: Option<(String, u32, u32)>,
}

#[derive(FromPyObject)]
enum Group {
    #[pyo3(annotation = "Value")]
    One(Value),
    #[pyo3(annotation = "Sequence[Value]")]
    Many(Vec<Value>),
}

impl Builder {
    fn new(shared: Shared, place: Place) -> Builder {
        Builder { shared, place, position: None }
    }

    /// `put` gives the op that it has put at the cursor.
    fn put(&mut self, put: impl FnOnce(&mut Editor, Place) -> Result<OpId, Error>) -> PyResult<Operation> {
        let id = self.shared.edit(|editor| {
            editor.go_to(self.place)?;
            if let Some((file, line, column)) = &self.position {
                editor.come_from(&Position::new(file, *line, *column))?;
            }
            put(editor, self.place)
        })?;
        if let Place::After(_) | Place::Start(_) = self.place {
            self.place = Place::After(id);
        }
        Ok(Operation { shared: self.shared.clone(), id })
    }
}

#[pymethods]
impl Builder {
    #[staticmethod]
    fn before(op: Operation) -> Builder {
        Builder::new(op.shared, Place::Before(op.id))
    }

    #[staticmethod]
    fn after(op: Operation) -> Builder {
        Builder::new(op.shared, Place::After(op.id))
    }

    #[staticmethod]
    fn at_start(block: Block) -> Builder {
        Builder::new(block.shared, Place::Start(block.id))
    }

    #[staticmethod]
    fn at_end(block: Block) -> Builder {
        Builder::new(block.shared, Place::End(block.id))
    }

    #[pyo3(signature = (name, /, *operands, results=Vec::new(), successors=Vec::new(), regions=0, **attributes))]
    fn create(
        &mut self,
        name: &str,
        operands: Vec<Option<Group>>,
        results: Vec<TypeLike>,
        successors: Vec<Block>,
        regions: usize,
        attributes: Option<&Bound<PyDict>>,
    ) -> PyResult<Operation> {
        let mut op = NewOp::new(name).regions(regions).successors(successors.iter().map(|block| block.id));
        for group in operands {
            op = match group {
                Some(Group::One(value)) => op.operand(value.id),
                Some(Group::Many(values)) => op.group(ids(&values)),
                None => op.group([]),
            };
        }
        for (name, value) in attributes.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
            op = op.attr(name.extract::<String>()?, literal(&value)?);
        }
        self.put(|editor, _| editor.create(op.results(TypeLike::all_within(&results, editor)?)))
    }

    #[pyo3(signature = (op, substitutes=HashMap::new()))]
    #[allow(clippy::mutable_key_type, reason = "a value is hashed by its id alone")]
    fn copy(&mut self, op: Operation, substitutes: HashMap<Value, Value>) -> PyResult<Operation> {
        let substitutes: Vec<_> = substitutes.iter().map(|(old, new)| (old.id, new.id)).collect();
        self.put(|editor, _| editor.copy(op.id, &substitutes))
    }

    #[pyo3(name = "move")]
    fn move_op(&mut self, op: Operation) -> PyResult<()> {
        self.put(|editor, place| editor.move_op(op.id, place).map(|()| op.id)).map(drop)
    }

    fn parse_type(&self, text: &str) -> PyResult<Type> {
        self.shared.edit(|editor| editor.parse_type(text)).map(Type)
    }

    fn parse_attribute(&self, text: &str) -> PyResult<Attribute> {
        self.shared.edit(|editor| editor.parse_attribute(text)).map(Attribute)
    }
}
