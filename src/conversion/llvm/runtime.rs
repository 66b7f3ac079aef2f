//! Calls to the C library and to MLIR's runtime, which lowered code declares for itself.

use easy_ext::ext;

use super::{Index, Lowering};
use crate::conversion::llvm::{BuildCalls, BuildLlvm};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Name, OpId, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::Linkage;
use crate::spec::prelude::*;
use crate::spec::{Trait, field, ops::llvm};

#[ext(CallRuntime)]
pub impl Rewriter<'_> {
    /// The module around an op, and the place at its start.
    fn module_start(&self, op: OpId) -> Option<(OpId, Place)> {
        let module = self.op(op).ancestors().find(|parent| parent.has(Trait::SymbolTable))?;
        Some((module.id, Place::Start(module.body()?.id)))
    }

    /// A function in the module around `user`, declared at its start if it is not there.
    fn runtime_function(&mut self, user: OpId, name: &str, result: Type, params: &[Type]) -> Option<OpId> {
        let (module, start) = self.module_start(user)?;
        self.at(start, |rewriter| {
            rewriter.loc = rewriter.op(module).loc();
            rewriter.llvm_function(module, start, name, types::function(result, params, false))
        })
    }

    fn llvm_memcpy(&mut self, target: ValueId, source: ValueId, bytes: ValueId) {
        let state = self.build(llvm::INTR_MEMCPY).operands(&[target, source, bytes]);
        self.create(state.attr(field::isVolatile, Attr::bool(false)));
    }

    /// Puts a value in a new stack slot, and gives the slot.
    fn llvm_spill(&mut self, cx: &Lowering, value: ValueId) -> ValueId {
        self.llvm_spill_counted_in(cx.index, value)
    }

    /// The same, with the type in which the one slot is counted.
    fn llvm_spill_counted_in(&mut self, count: Type, value: ValueId) -> ValueId {
        let one = self.llvm_index(count, 1);
        let slot = self.llvm_alloca(self.ty(value), one);
        self.llvm_store(value, slot);
        slot
    }

    /// Passes a text, kept in a new global whose name starts with `prefix`, to a function such as `puts`.
    fn llvm_print_text(&mut self, cx: &Lowering, user: OpId, prefix: &str, text: &[u8], function: &str) -> Option<()> {
        let (module, start) = self.module_start(user)?;
        let mut name = Name::new(prefix);
        while self.symbol_named(module, name).is_some() {
            name = Name::new(format!("{prefix}_{}", cx.texts.replace(cx.texts.get() + 1)));
        }
        let bytes = [text, &[0]].concat();
        let (ty, shape) = (types::array(Type::I8, bytes.len() as u64), Type::tensor(&[bytes.len() as i64], Type::I8));
        let global = self
            .build(llvm::MLIR_GLOBAL)
            .attr(field::sym_name, Attr::string(name))
            .with(field::linkage, Linkage::Private);
        let global = global.flag(field::constant, true).attr(field::global_type, Attr::of_type(ty));
        self.at(start, |rewriter| rewriter.create(global.attr(field::value, Attr::dense_from_bytes(shape, &bytes))));

        let address = self.build(llvm::MLIR_ADDRESSOF).attr(field::global_name, Attr::symbol_ref(name));
        let address = self.emit(address.result(types::ptr(0)));
        let first = self.llvm_gep(address, ty, &[Index::Constant(0)]);
        let function = self.runtime_function(user, function, types::void(), &[types::ptr(0)])?;
        self.llvm_call(function, &[first]);
        Some(())
    }
}
