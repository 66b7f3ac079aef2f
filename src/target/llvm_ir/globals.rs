//! Variables, aliases, ifuncs, comdats, and the lists of constructors and destructors.

use rustc_hash::FxHashSet;

use super::writer::{Comdat, GlobalId, GlobalKind, Shape, Structors, Value};
use super::{Translator, alignment, array, attribute, attributes, string, type_attr, unsigned};
use crate::ir::{Attr, Block, Diagnostic, Op, Result};
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::verify::SymbolTables;

impl Translator<'_> {
    pub(super) fn convert_globals(&mut self) -> Result {
        let module = self.module;
        let of_kind = |kind| module.children().filter(move |op| op.is(kind));
        of_kind(llvm::MLIR_GLOBAL).try_for_each(|op| self.declare_variable(op))?;
        of_kind(llvm::MLIR_ALIAS).try_for_each(|op| self.declare_alias(op))?;
        of_kind(llvm::MLIR_IFUNC).try_for_each(|op| self.declare_ifunc(op))?;
        of_kind(llvm::MLIR_GLOBAL).try_for_each(|op| self.initialize(op, "global"))?;
        module.children().try_for_each(|op| self.list_structors(op))?;
        of_kind(llvm::MLIR_GLOBAL).try_for_each(|op| self.amend(op))?;
        self.list_variables_in_units();
        of_kind(llvm::MLIR_ALIAS).try_for_each(|op| self.initialize(op, "alias").and_then(|()| self.amend(op)))?;
        for op in of_kind(llvm::MLIR_IFUNC) {
            let (ifunc, resolver) = (self.global_of(op), self.referenced(op, attribute(op, field::resolver))?);
            self.out[ifunc].operand = Some(self.out.address(resolver));
        }
        Ok(())
    }

    /// Applies what all kinds of global have.
    pub(super) fn describe_global(&mut self, op: Op, global: GlobalId) -> Result {
        self.globals.insert(op.id, global);
        self.out.note_type(self.out[global].ty);
        let comdat = attribute(op, field::comdat).map(|reference| self.comdat(op, reference)).transpose()?;
        let global = &mut self.out[global];
        global.linkage = op.enum_case(field::linkage).unwrap_or("external");
        global.is_dso_local = attribute(op, field::dso_local).is_some() && !op.is(llvm::MLIR_ALIAS);
        global.is_thread_local = attribute(op, field::thread_local_).is_some();
        global.visibility = op.enum_case(field::visibility_).filter(|_| unsigned(op, field::visibility_) != 0);
        global.unnamed_addr = op.enum_case(field::unnamed_addr).filter(|_| unsigned(op, field::unnamed_addr) != 0);
        global.alignment = alignment(op)?;
        global.comdat = comdat;
        self.check_types(op)
    }

    fn add_global(&mut self, op: Op, kind: GlobalKind, type_field: FieldName) -> Result<GlobalId> {
        let name = op.symbol_name().filter(|name| !name.bytes().is_empty()).ok_or_else(|| op.error("needs a name"))?;
        let global = self.out.add_global(kind, name, type_attr(op, type_field));
        self.describe_global(op, global).map(|()| global)
    }

    fn declare_variable(&mut self, op: Op) -> Result {
        let id = self.add_global(op, GlobalKind::Variable, field::global_type)?;
        let value = attribute(op, field::value).map(|value| self.constant(op, self.out[id].ty, value)).transpose()?;
        let variable = &mut self.out[id];
        variable.ty = value.map_or(variable.ty, |value| value.ty);
        variable.operand = match variable.linkage {
            "extern_weak" => None,
            "external" => value,
            _ => value.or(Some(Value::undef(variable.ty))),
        };
        variable.address_space = unsigned(op, field::addr_space) as u32;
        variable.is_constant = attribute(op, field::constant).is_some();
        variable.is_externally_initialized = attribute(op, field::externally_initialized).is_some();
        variable.section = string(op, field::section);
        variable.attributes = attributes::passed_through(op, field::target_specific_attrs)?;
        array(op, field::dbg_exprs).iter().for_each(|&expression| self.describe_variable(id, expression));
        Ok(())
    }

    fn declare_alias(&mut self, op: Op) -> Result {
        let alias = self.add_global(op, GlobalKind::Alias, field::alias_type)?;
        let target = op.body().and_then(Block::last_op).and_then(|last| last.operands().first());
        if let Some(Shape::Pointer(space)) = target.map(|target| Shape::of(target.ty())) {
            self.out[alias].address_space = space;
        }
        Ok(())
    }

    fn declare_ifunc(&mut self, op: Op) -> Result {
        let ifunc = self.add_global(op, GlobalKind::IFunc, field::i_func_type)?;
        self.out[ifunc].address_space = unsigned(op, field::address_space) as u32;
        Ok(())
    }

    /// Evaluates the op's region, if it has one.
    fn initialize(&mut self, op: Op, what: &str) -> Result {
        let Some(last) = op.body().and_then(Block::last_op) else { return Ok(()) };
        self.values.clear();
        for step in op.children().take_while(|&step| step != last) {
            let failed =
                |error: Diagnostic| error.then(step.plain_error(format!("fail to convert {what} initializer")));
            self.convert(step).map_err(failed)?;
            if !step.results().first().is_some_and(|result| self.value(result).is_constant()) {
                return Err(step.plain_error("unemittable constant value"));
            }
        }
        let value = last.operands().first().ok_or_else(|| last.error("must give the initializer's value"))?;
        let (global, value) = (self.global_of(op), self.value(value));
        self.out.note_type(value.ty);
        if self.out[global].linkage != "extern_weak" {
            self.out[global].operand = Some(value);
        }
        self.check_types(op)
    }

    fn list_structors(&mut self, op: Op) -> Result {
        let (list, field) = match op.kind() {
            llvm::MLIR_GLOBAL_CTORS => (Structors::Constructors, field::ctors),
            llvm::MLIR_GLOBAL_DTORS => (Structors::Destructors, field::dtors),
            _ => return Ok(()),
        };
        let entries = array(op, field).iter().zip(array(op, field::priorities)).map(|(&function, priority)| {
            Ok((priority.as_i64().unwrap_or(0), self.out.address(self.referenced(op, Some(function))?)))
        });
        let entries: Vec<_> = entries.collect::<Result<_>>()?;
        self.out.append_structors(list, &entries);
        Ok(())
    }

    /// LLVM has one name space for what MLIR spreads over several `llvm.comdat` ops.
    pub(super) fn check_comdats(&self) -> Result {
        let mut names = FxHashSet::default();
        let mut selectors = self.module.children().filter(|op| op.is(llvm::COMDAT)).flat_map(Op::children);
        selectors.find(|selector| !names.insert(selector.symbol_name())).map_or(Ok(()), |repeated| {
            Err(repeated.plain_error("comdat selection symbols must be unique even in different comdat regions"))
        })
    }

    fn comdat(&self, user: Op, reference: Attr) -> Result<Comdat> {
        let find = || {
            let &[group, name] = reference.as_symbol_ref()? else { return None };
            let selector = SymbolTables::default().lookup_name(self.symbol(group)?, name)?;
            Some(Comdat { name, selection: selector.enum_case(field::comdat)? })
        };
        find().ok_or_else(|| user.error("refers to a comdat selector that this module lacks"))
    }
}
