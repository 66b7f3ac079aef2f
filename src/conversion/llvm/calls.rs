//! The calling convention: how arguments and results cross a call, and calls to functions that a lowering declares.

use easy_ext::ext;

use super::{Descriptor, Lowering};
use crate::dialects::llvm::types;
use crate::ir::{Attr, BlockId, OpId, OpState, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

pub struct Signature {
    /// An `!llvm.func`.
    pub ty: Type,
    /// The parameters that each original argument has become.
    pub arguments: Vec<Vec<Type>>,
}

pub fn is_any_memref(ty: Type) -> bool {
    ty.is_memref() || ty.is_unranked_memref()
}

impl Lowering {
    /// The type in which a value is returned. `bare` asks for memrefs as single pointers.
    pub fn returned_type(&self, ty: Type, bare: bool) -> Option<Type> {
        if bare && is_any_memref(ty) { self.bare_pointer(ty) } else { self.convert(ty) }
    }

    /// `void` for no results, and a struct for several.
    pub fn packed_results(&self, results: &[Type], bare: bool) -> Option<Type> {
        let members: Vec<_> = results.iter().map(|&ty| self.returned_type(ty, bare)).collect::<Option<_>>()?;
        Some(match members[..] {
            [] => types::void(),
            [only] => only,
            _ => types::structure(&members),
        })
    }

    pub fn signature(&self, function: Type, variadic: bool, bare: bool) -> Option<Signature> {
        let (inputs, results) = function.as_function()?;
        let parameters = |&ty: &Type| match is_any_memref(ty) && !bare {
            true => self.descriptor_fields(ty),
            false => self.returned_type(ty, bare).map(|ty| vec![ty]),
        };
        let arguments: Vec<_> = inputs.iter().map(parameters).collect::<Option<_>>()?;
        let ty = types::function(self.packed_results(results, bare)?, &arguments.concat(), variadic);
        Some(Signature { ty, arguments })
    }

    /// The arguments of a call, from the original operands and the converted ones.
    pub fn call_arguments(
        &self,
        rewriter: &mut Rewriter,
        originals: &[ValueId],
        converted: &[ValueId],
        bare: bool,
    ) -> Vec<ValueId> {
        let mut arguments = Vec::new();
        for (&original, &value) in originals.iter().zip(converted) {
            match rewriter.ty(original) {
                ty if ty.is_memref() && bare => arguments.push(Descriptor(value).aligned(rewriter)),
                ty if is_any_memref(ty) => arguments.extend(Descriptor(value).unpack(rewriter, ty)),
                _ => arguments.push(value),
            }
        }
        arguments
    }

    /// The block that takes this one's place, with each argument in its converted type.
    pub fn convert_block(&self, rewriter: &mut Rewriter, block: BlockId) -> Option<BlockId> {
        let types = self.convert_all(rewriter.ir.block(block).arguments().types())?;
        Some(rewriter.convert_signature(block, &types.into_iter().map(|ty| vec![ty]).collect::<Vec<_>>(), &[]))
    }
}

#[ext(BuildCalls)]
pub impl Rewriter<'_> {
    /// The state of a direct call to a function of an `!llvm.func` type.
    fn llvm_call_state(&self, callee: Attr, ty: Type, arguments: &[ValueId]) -> OpState {
        let function = types::as_function(ty);
        let variadic = function.filter(|function| function.variadic).map(|_| Attr::of_type(ty));
        let state =
            self.build(llvm::CALL).group(arguments).attr(field::callee, callee).attr(field::var_callee_type, variadic);
        state.attr(field::op_bundle_sizes, Attr::i32_array(&[])).results(function.and_then(types::Function::value))
    }

    /// Calls an `llvm.func`, and gives the result if there is one.
    fn llvm_call(&mut self, function: OpId, arguments: &[ValueId]) -> Option<ValueId> {
        let function = self.op(function);
        let (callee, ty) = (Attr::symbol_ref(function.symbol_name()?), llvm::Func(function).function_type());
        let call = self.create(self.llvm_call_state(callee, ty, arguments));
        Some(self.op(call).results().first()?.id)
    }

    /// The `llvm.func` of this name in a module, declared at the place if it is not there. Fails the pass if the name
    /// belongs to something else.
    fn llvm_function(&mut self, module: OpId, place: Place, name: &str, ty: Type) -> Option<OpId> {
        let Some(found) = self.symbol_named(module, name.into()).map(|op| self.op(op)) else {
            let state = self
                .build(llvm::FUNC)
                .attr(field::sym_name, Attr::string(name))
                .attr(field::function_type, Attr::of_type(ty));
            return Some(self.at(place, |rewriter| rewriter.create(state)));
        };
        match found.type_attr(field::function_type) {
            Some(own) if own == ty && found.is(llvm::FUNC) => Some(found.id),
            Some(own) if found.is(llvm::FUNC) => self.fail(found.plain_error(format!(
                "redefinition of function '{name}' of different type '{ty}' is prohibited: it is '{own}'"
            ))),
            _ => {
                self.fail(found.plain_error(format!("redefinition of symbol named '{name}', which the lowering needs")))
            }
        }
    }
}
