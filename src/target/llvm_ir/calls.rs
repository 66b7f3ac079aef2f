//! `llvm.call`, `llvm.invoke`, `llvm.inline_asm` and `llvm.call_intrinsic`.

use super::instructions::fast_math;
use super::writer::{self, Attributes, CallSite, GlobalId, InlineAsm, Shape, Value};
use super::{Translator, array, attribute, attributes, failed, ints, result_type, string};
use crate::ir::{Attr, Name, Op, Result, Type};
use crate::spec::cases::AsmDialect;
use crate::spec::field;
use crate::spec::ops::llvm::INVOKE;
use crate::spec::prelude::*;
use crate::target::worker::Pool;
use crate::target::worker::protocol::{IntrinsicDeclaration, IntrinsicUse};

impl Translator<'_> {
    /// What the op's fields say of a call. `positions` gives the argument for each entry of `arg_attrs`.
    pub(super) fn call_site(&mut self, op: Op, positions: impl Iterator<Item = usize>) -> Result<CallSite> {
        let mut site = CallSite { math: fast_math(op), ..CallSite::default() };
        for (&dictionary, position) in array(op, field::arg_attrs).iter().zip(positions) {
            *site.argument_attributes(position) = self.parameter_attributes(op, dictionary)?;
        }
        if let Some(&dictionary) = array(op, field::res_attrs).first() {
            site.result_attributes = self.parameter_attributes(op, dictionary)?;
        }
        if let tags @ [_, ..] = array(op, field::op_bundle_tags) {
            let mut operands = op.group(field::op_bundle_operands).map(|operand| self.value(operand));
            let bundles = tags.iter().filter_map(|tag| tag.as_string()).zip(ints(op, field::op_bundle_sizes));
            site.bundles = bundles.map(|(tag, &size)| (tag, operands.by_ref().take(size as usize).collect())).collect();
        }
        Ok(site)
    }

    pub(super) fn convert_call(&mut self, op: Op) -> Result {
        let mut arguments = self.group(op, field::callee_operands);
        let (callee, signature) = match attribute(op, field::callee) {
            Some(name) => {
                let callee = self.referenced(op, Some(name))?;
                (self.out.address(callee), Some(self.out[callee].ty))
            }
            None if arguments.is_empty() => return Err(failed(op)),
            None => (arguments.remove(0), None),
        };
        let is_variadic = |&ty: &Type| matches!(Shape::of(ty), Shape::Function { is_variadic: true, .. });
        let site = CallSite {
            tail: op.enum_case(field::TailCallKind).filter(|&kind| kind != "none"),
            calling_convention: attributes::calling_convention(op),
            attributes: attributes::of_call(op),
            variadic_type: signature
                .filter(is_variadic)
                .or(attribute(op, field::var_callee_type).and_then(Attr::as_type)),
            destinations: op.is(INVOKE).then(|| (self.label(op.successor(0)), self.label(op.successor(1)))),
            ..self.call_site(op, 0..arguments.len())?
        };
        let value = self.out.call(result_type(op), callee, &arguments, &site);
        self.attach_branch_weights(op);
        self.attach_access_metadata(op);
        self.define(op, value);
        Ok(())
    }

    pub(super) fn convert_inline_asm(&mut self, op: Op) {
        let bytes = |name| string(op, name).map_or(&[][..], Name::bytes);
        let asm = InlineAsm {
            code: bytes(field::asm_string),
            constraints: bytes(field::constraints),
            has_side_effects: attribute(op, field::has_side_effects).is_some(),
            aligns_stack: attribute(op, field::is_align_stack).is_some(),
            is_intel: op.case::<AsmDialect>(field::asm_dialect) == Some(AsmDialect::Intel),
        };
        let mut site = CallSite {
            tail: op.enum_case(field::tail_call_kind).filter(|&kind| kind != "none"),
            ..CallSite::default()
        };
        // MLIR counts these from the result, which is not there to skip where the asm has none.
        let skipped = usize::from(op.results().is_empty());
        for (index, dictionary) in array(op, field::operand_attrs).iter().skip(skipped).enumerate() {
            if let Some(ty) = dictionary.get("elementtype").and_then(Attr::as_type) {
                site.argument_attributes(index).add(self.out.text(("elementtype(", ty, ")")));
            }
        }
        let value = self.out.call_inline_asm(result_type(op), &asm, &self.operands(op), &site);
        self.define(op, value);
    }

    pub(super) fn convert_named_intrinsic(&mut self, op: Op) -> Result {
        let (name, arguments) = (string(op, field::intrin).ok_or_else(|| failed(op))?, self.group(op, field::args));
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty).collect();
        let key = (name, writer::function(result_type(op), &types, false));
        let function = match self.named_intrinsics.get(&key) {
            Some(&function) => function,
            None => self.declare_named_intrinsic(op, name, &types).map_err(|message| op.plain_error(message))?,
        };
        self.named_intrinsics.insert(key, function);
        let mut site = self.call_site(op, 0..arguments.len())?;
        site.variadic_type = Some(self.out[function].ty).filter(|&ty| ty != key.1);
        let value = self.out.call(result_type(op), self.out.address(function), &arguments, &site);
        self.define(op, value);
        Ok(())
    }

    /// Asks LLVM, since only it knows all its intrinsics.
    fn declare_named_intrinsic(&mut self, op: Op, name: Name, arguments: &[Type]) -> Result<GlobalId, String> {
        let result = result_type(op);
        let signature = self.out.describe(writer::function(result, arguments, false));
        let declaration =
            Pool::shared().declare(IntrinsicUse { name: name.to_string(), signature: signature.clone() })?;
        let IntrinsicDeclaration { name: full_name, types, attributes } = declaration;
        let Some((returned, parameters)) = types.split_first() else {
            return Err(format!(
                "call intrinsic signature {signature} to overloaded intrinsic \"{name}\" does not match any of the overloads"
            ));
        };
        let is_variadic = parameters.last().is_some_and(|last| last == "...");
        let (given, wanted) = (arguments.len(), parameters.len() - usize::from(is_variadic));
        if self.out.describe(result) != *returned {
            return Err(format!(
                "intrinsic call returns {} but \"{name}\" actually returns {returned}",
                self.out.describe(result)
            ));
        }
        if is_variadic && given < wanted {
            return Err(format!(
                "intrinsic call has {given} operands but variadic \"{name}\" expects at least {wanted}"
            ));
        }
        if !is_variadic && given != wanted {
            return Err(format!("intrinsic call has {given} operands but \"{name}\" expects {wanted}"));
        }
        for (index, (&ty, expected)) in arguments[..wanted].iter().zip(parameters).enumerate() {
            let actual = self.out.describe(ty);
            if actual != *expected {
                return Err(format!(
                    "intrinsic call operand #{index} has type {actual} but \"{name}\" expects {expected}"
                ));
            }
        }

        let id = self
            .out
            .declare_function(full_name.as_str().into(), writer::function(result, &arguments[..wanted], is_variadic));
        let function = &mut self.out[id];
        let places = [&mut function.attributes, &mut function.result_attributes].into_iter();
        places
            .chain(&mut function.parameter_attributes)
            .zip(&attributes)
            .for_each(|(place, list)| place.extend(Attributes::parse(list)));
        Ok(id)
    }

    /// Calls a function of the runtime, and declares it if it is new.
    pub(super) fn call_runtime(&mut self, result: Type, name: &str, arguments: &[Value]) -> Value {
        self.out.call_named(result, name.into(), arguments, &CallSite::default())
    }
}
