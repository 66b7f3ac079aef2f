//! The order in which the parts of a module are translated, which decides the order of the output.

use super::writer::{DataLayout, Metadata};
use super::{Translator, data_layout};
use crate::ir::{Attr, Name, Op, Result};
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{FieldName, Trait, field};

impl Translator<'_> {
    pub(super) fn convert_module(&mut self) -> Result {
        let module = self.module;
        if module.regions().len() != 1 || !module.has(Trait::SymbolTable) || !module.has(Trait::Isolated) {
            return Err(module.error("can not be translated to an LLVMIR module"));
        }
        self.convert_target()?;
        self.convert(module)?;
        let of_kind = |kind| module.children().filter(move |op| op.is(kind));
        self.check_comdats()?;
        of_kind(llvm::FUNC).try_for_each(|function| self.declare_function(function))?;
        self.convert_globals()?;
        self.convert_identification();
        module.children().filter(|&op| !is_converted_apart(op)).try_for_each(|op| self.convert(op))?;
        of_kind(llvm::FUNC).try_for_each(|function| self.define_function(function))?;
        self.check_block_addresses()?;
        self.add_debug_flags();
        Ok(())
    }

    fn module_string(&self, name: FieldName) -> Option<Name> {
        self.module.attr(name)?.as_string()
    }

    fn convert_target(&mut self) -> Result {
        let layout = match self.module_string(field::llvm::data_layout) {
            Some(text) => text,
            None => Name::new(data_layout::from_dlti(self.module)?),
        };
        self.out.layout = DataLayout::parse(layout);
        self.out.triple = self.module_string(field::llvm::target_triple).filter(|triple| !triple.bytes().is_empty());

        let Some(assembly) = self.module.discardable_attr("llvm.module_asm") else { return Ok(()) };
        let expected = |what| self.module.plain_error(format!("expected {what} a module level asm"));
        for line in assembly.as_array().ok_or_else(|| expected("an array attribute for"))? {
            let line = line.as_string().ok_or_else(|| expected("a string attribute for each entry of"))?;
            self.out.assembly.extend(line.bytes());
            if self.out.assembly.last().is_some_and(|&last| last != b'\n') {
                self.out.assembly.push(b'\n');
            }
        }
        Ok(())
    }

    fn convert_identification(&mut self) {
        for name in [field::llvm::ident, field::llvm::commandline] {
            if let Some(text) = self.module_string(name) {
                self.list_strings(name.text(), [text].into_iter());
            }
        }
        if let Some(libraries) = self.module.discardable_attr("llvm.dependent_libraries").and_then(Attr::as_array) {
            self.list_strings("llvm.dependent-libraries", libraries.iter().filter_map(|library| library.as_string()));
        }
    }

    fn list_strings(&mut self, list: &'static str, texts: impl Iterator<Item = Name>) {
        let nodes: Vec<_> = texts.map(|text| self.out.tuple(&[Metadata::String(text)])).collect();
        self.out.named_metadata(list).extend(nodes);
    }
}

fn is_converted_apart(op: Op) -> bool {
    use llvm::{COMDAT, FUNC, MLIR_ALIAS, MLIR_GLOBAL, MLIR_GLOBAL_CTORS, MLIR_GLOBAL_DTORS, MLIR_IFUNC};
    matches!(op.kind(), FUNC | MLIR_GLOBAL | MLIR_ALIAS | MLIR_IFUNC | MLIR_GLOBAL_CTORS | MLIR_GLOBAL_DTORS | COMDAT)
        || op.has(Trait::Terminator)
}
