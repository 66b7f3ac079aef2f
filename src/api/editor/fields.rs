//! Changing an op's operands, attributes, successors, types and position in place. A change to what is there already is
//! none, so that it does not keep patterns from coming to an end.

use super::Editor;
use crate::api::coerce::for_op;
use crate::api::{BlockId, Error, Literal, OpId, Position, Type, ValueId};
use crate::ir::{self, Attr};
use crate::spec::prelude::*;
use crate::spec::{Field, FieldName, Repeat, Trait};

impl Editor<'_> {
    /// Sets an inherent attribute, or else a discardable one.
    pub fn set(&mut self, op: OpId, name: &str, value: impl Into<Literal>) -> Result<(), Error> {
        let value = value.into();
        self.change(|editor| {
            let op = editor.ir.op(editor.op(op)?);
            let constant = op.results().types().next().filter(|_| op.has(Trait::Constant));
            let value = for_op((op.def(), name), &value, constant, editor.ir.settings.dialects)?;
            editor.store(op.id, name, value);
            Ok(())
        })
    }

    /// Removes an attribute that is not required, or gives it its default.
    pub fn unset(&mut self, op: OpId, name: &str) -> Result<(), Error> {
        self.change(|editor| {
            let op = editor.view(editor.op(op)?);
            let (def, slot) = (op.op.def(), op.op.def().slot(FieldName::new(name)));
            let default = slot.map(|slot| &def.attrs[slot]).filter(|it| it.filled_in).and_then(|it| it.default());
            if slot.is_some_and(|slot| def.attrs[slot].required || def.segment_count(slot).is_some()) {
                return Err(op.error(format!("requires attribute '{name}'")));
            }
            editor.store(op.op.id, name, default);
            Ok(())
        })
    }

    fn store(&mut self, op: ir::OpId, name: &str, value: Option<Attr>) {
        if self.ir.op(op).attr(FieldName::new(name)) != value {
            self.ir.set_attr(op, FieldName::new(name), value);
            self.touch([op]);
        }
    }

    /// Gives one operand another value.
    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) -> Result<(), Error> {
        let (op, value) = (self.inner_op(op)?, self.inner_value(value)?);
        if self.view(op).operand(index)?.value.id != value {
            self.touch_definitions([op]);
            self.ir.set_operand(op, index, value);
            self.touch([op]);
        }
        Ok(())
    }

    /// Replaces the operands that the op's definition calls `name`, whose number may change.
    pub fn set_group(&mut self, op: OpId, name: &str, values: &[ValueId]) -> Result<(), Error> {
        self.change(|editor| {
            let (view, values) = (editor.view(editor.inner_op(op)?), editor.values(values)?);
            let (op, def) = (view.op, view.op.def());
            let Some(field @ Field::Operands(index)) = def.field(FieldName::new(name)) else {
                return Err(view.error(format!("has no operands called '{name}'")));
            };
            let fits = match def.operands[index].repeat {
                Repeat::One => values.len() == 1,
                Repeat::Optional => values.len() <= 1,
                Repeat::Variadic => true,
            };
            if !fits || op.range_of(field).end > op.operands().len() {
                return Err(view.error(format!("cannot take {} values for '{name}'", values.len())));
            }
            let (id, differs) = (op.id, *op.values_of(field).ids() != values[..]);
            if differs {
                editor.touch_definitions([id]);
                editor.ir.set_group(id, FieldName::new(name), &values);
                editor.touch([id]);
            }
            Ok(())
        })
    }

    /// Makes a branch go to another block.
    pub fn set_successor(&mut self, op: OpId, index: usize, block: BlockId) -> Result<(), Error> {
        let (op, block) = (self.inner_op(op)?, self.block(block)?);
        let old = self.ir.op(op).successor_ids().get(index).copied();
        if old.ok_or_else(|| self.view(op).error(format!("has no successor #{index}")))? != block {
            self.ir.set_successor(op, index, block);
            self.touch([op]);
        }
        Ok(())
    }

    /// Changes the type of a result or of a block's argument.
    pub fn set_type(&mut self, value: ValueId, ty: &Type) -> Result<(), Error> {
        self.change(|editor| {
            let (value, ty) = (editor.ir.value(editor.inner_value(value)?), editor.ty(ty)?);
            let affected: Vec<_> = value.users().chain(value.defining_op()).map(|op| op.id).collect();
            if value.ty() != ty {
                let id = value.id;
                editor.ir.set_type(id, ty);
                editor.touch(affected);
            }
            Ok(())
        })
    }

    /// Says where an op comes from.
    pub fn set_position(&mut self, op: OpId, position: &Position) -> Result<(), Error> {
        self.change(|editor| {
            let (op, loc) = (editor.op(op)?, position.to_loc());
            if editor.ir.op(op).loc() != loc {
                editor.ir.set_loc(op, loc);
            }
            Ok(())
        })
    }
}
