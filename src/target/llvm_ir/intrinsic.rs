//! Ops that are one call of an intrinsic: those with an `intrinsic` clause, and a few that the clause cannot describe.

use super::writer::{CallSite, Metadata, Value};
use super::{Translator, alignment, attribute, failed, result_type};
use crate::ir::{Op, Result, Type};
use crate::spec::ops::llvm::*;
use crate::spec::prelude::*;
use crate::spec::{Field, FieldName, Term, field};

/// A call that is ready to be made.
struct Call {
    name: &'static str,
    overloads: Vec<Type>,
    arguments: Vec<Value>,
    site: CallSite,
}

impl Translator<'_> {
    /// A plain call.
    pub(super) fn intrinsic(&mut self, result: Type, name: &str, overloads: &[Type], arguments: &[Value]) -> Value {
        self.out.call_intrinsic(result, name, overloads, arguments, &CallSite::default())
    }

    /// Makes the call that an op is: with the op's result, flags, range and metadata.
    pub(super) fn call_for(&mut self, op: Op, name: &str, overloads: &[Type], arguments: &[Value]) -> Result {
        let site = self.call_site(op, 0..arguments.len())?;
        self.finish_call(op, result_type(op), name, overloads, arguments, site);
        Ok(())
    }

    fn finish_call(
        &mut self,
        op: Op,
        result: Type,
        name: &str,
        overloads: &[Type],
        arguments: &[Value],
        mut site: CallSite,
    ) {
        if let Some(range) = attribute(op, field::range) {
            self.add_range(range, &mut site.result_attributes);
        }
        let value = self.out.call_intrinsic(result, name, overloads, arguments, &site);
        self.attach_access_metadata(op);
        self.define(op, value);
    }

    /// Follows the op's `intrinsic` clause.
    pub(super) fn convert_declared(&mut self, op: Op) -> Result {
        self.convert_declared_as(op, result_type(op))
    }

    /// The same, for an intrinsic whose result has this type.
    pub(super) fn convert_declared_as(&mut self, op: Op, result: Type) -> Result {
        let call = self.declared_call(op)?;
        self.finish_call(op, result, call.name, &call.overloads, &call.arguments, call.site);
        Ok(())
    }

    fn declared_call(&mut self, op: Op) -> Result<Call> {
        let intrinsic = op.def().intrinsic.as_ref().ok_or_else(|| failed(op))?;
        let (mut arguments, mut of_operands) = (Vec::new(), Vec::new());
        for term in intrinsic.arguments.unwrap_or(&[Term::Word("operands")]) {
            match term.name().and_then(|name| op.def().field(FieldName::new(name))).ok_or_else(|| failed(op))? {
                Field::Attr(slot) => {
                    let value = op.def().attrs[slot].or_default(op.properties()[slot]).ok_or_else(|| failed(op))?;
                    arguments.push(self.constant(op, value.ty().ok_or_else(|| failed(op))?, value)?);
                }
                group => {
                    of_operands.extend((arguments.len()..).take(op.values_of(group).len()));
                    arguments.extend(op.values_of(group).map(|operand| self.value(operand)));
                }
            }
        }
        let overloads = intrinsic.overloads.iter().map(|term| {
            let missing =
                || op.error(format!("lacks the operand or result that completes the name of '{}'", intrinsic.name));
            self.overload(op, term).ok_or_else(missing)
        });
        let overloads = overloads.collect::<Result<_>>()?;
        Ok(Call { name: intrinsic.name, overloads, arguments, site: self.call_site(op, of_operands.into_iter())? })
    }

    fn overload(&self, op: Op, term: &Term) -> Option<Type> {
        let index = term.arguments().first().and_then(Term::int);
        match (op.def().field(FieldName::new(term.name()?))?, index) {
            (Field::Attr(slot), _) => op.properties()[slot]?.ty(),
            (result @ Field::Results(_), Some(member)) => {
                self.out.member_type(op.values_of(result).first()?.ty(), member as u64)
            }
            (group, _) => Some(op.values_of(group).get(index.unwrap_or(0) as usize)?.ty()),
        }
    }

    /// An `llvm.intr` op.
    pub(super) fn convert_intrinsic(&mut self, op: Op) -> Result {
        let call = match op.kind() {
            INTR_DBG_DECLARE | INTR_DBG_VALUE | INTR_DBG_LABEL => {
                self.convert_debug_record(op);
                return Ok(());
            }
            INTR_MASKED_LOAD => self.masked_call(op, "llvm.masked.load")?,
            INTR_MASKED_GATHER => self.masked_call(op, "llvm.masked.gather")?,
            INTR_MASKED_STORE => self.masked_call(op, "llvm.masked.store")?,
            INTR_MASKED_SCATTER => self.masked_call(op, "llvm.masked.scatter")?,
            INTR_MATRIX_COLUMN_MAJOR_LOAD | INTR_MATRIX_COLUMN_MAJOR_STORE => {
                let mut call = self.declared_call(op)?;
                let alignment = self.out.abi_alignment(call.overloads[0].element_or_self());
                call.site.argument_attributes(op.group_range(field::data).start).add_numbered("align", alignment);
                call
            }
            INTR_EXPERIMENTAL_NOALIAS_SCOPE_DECL => {
                let arguments = vec![Metadata::from(self.alias_scopes(op.attr(field::scope).as_slice())).into()];
                Call {
                    name: "llvm.experimental.noalias.scope.decl",
                    overloads: Vec::new(),
                    arguments,
                    site: CallSite::default(),
                }
            }
            INTR_EXPERIMENTAL_CONSTRAINED_UITOFP => self.constrained_call(op, "llvm.experimental.constrained.uitofp"),
            INTR_EXPERIMENTAL_CONSTRAINED_SITOFP => self.constrained_call(op, "llvm.experimental.constrained.sitofp"),
            INTR_EXPERIMENTAL_CONSTRAINED_FPTRUNC => self.constrained_call(op, "llvm.experimental.constrained.fptrunc"),
            INTR_EXPERIMENTAL_CONSTRAINED_FPEXT => self.constrained_call(op, "llvm.experimental.constrained.fpext"),
            _ => self.declared_call(op)?,
        };
        self.finish_call(op, result_type(op), call.name, &call.overloads, &call.arguments, call.site);
        Ok(())
    }

    fn masked_call(&self, op: Op, name: &'static str) -> Result<Call> {
        let mut arguments = self.operands(op);
        let (data, address) = match op.results().first() {
            Some(result) => {
                arguments.resize(3, Value::poison(result.ty()));
                (result.ty(), 0)
            }
            None => (arguments[0].ty, 1),
        };
        let mut site = CallSite::default();
        site.argument_attributes(address).add_numbered("align", alignment(op)?.unwrap_or(0));
        Ok(Call { name, overloads: vec![data, arguments[address].ty], arguments, site })
    }

    fn constrained_call(&self, op: Op, name: &'static str) -> Call {
        let mut arguments = self.operands(op);
        for (field, prefix) in [(field::roundingmode, "round"), (field::fpExceptionBehavior, "fpexcept")] {
            let mode = op.enum_case(field).map(|case| format!("{prefix}.{case}"));
            arguments.extend(mode.map(|mode| Value::from(Metadata::from(mode.as_str()))));
        }
        let mut site = CallSite::default();
        site.attributes.add("strictfp");
        Call { name, overloads: vec![result_type(op), arguments[0].ty], arguments, site }
    }
}
