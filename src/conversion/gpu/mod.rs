//! What the lowerings of device code to rocdl and to nvvm share.

mod all_reduce;
mod build;
pub mod function;
pub mod index;
pub mod library;
pub mod lowered_for;
mod module;
pub mod portable;
pub mod printf;
pub mod rewrites;
pub mod shuffle;
pub mod small_floats;
pub mod workgroup;

pub use module::lower_module;

use easy_ext::ext;

use crate::ir::{Attr, Name, Op, OpId, OpState, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::Linkage;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::verify::Symbolic;

/// How a vendor marks kernels and places their memory.
#[derive(Default, Clone, Copy)]
pub struct Device {
    pub private_space: u32,
    pub workgroup_space: u32,
    pub kernel_attr: FieldName<'static>,
    pub block_size_attr: FieldName<'static>,
    pub cluster_size_attr: Option<FieldName<'static>>,
    /// What MLIR gives it, in bytes; 0 leaves it open.
    pub dynamic_shared_alignment: i64,
}

/// The module around an op, and the start of its body.
pub fn module_start(op: Op) -> Option<(OpId, Place)> {
    let module = op.nearest_symbol_table()?;
    Some((module.id, Place::Start(module.body()?.id)))
}

#[ext(BuildGlobals)]
pub impl Rewriter<'_> {
    /// An alignment of 0 is left out.
    fn internal_global(&self, name: Name, ty: Type, space: u32, alignment: i64) -> OpState {
        let state = self
            .build(llvm::MLIR_GLOBAL)
            .attr(field::sym_name, Attr::string(name))
            .with(field::linkage, Linkage::Internal);
        let state = state.attr(field::global_type, Attr::of_type(ty)).attr(field::addr_space, Attr::i32(space.into()));
        state.attr(field::alignment, (alignment != 0).then(|| Attr::i64(alignment)))
    }

    fn address_of_global(&mut self, global: OpId) -> Option<ValueId> {
        let (name, space) = (self.op(global).symbol_name()?, llvm::MlirGlobal(self.op(global)).addr_space());
        let state = self.build(llvm::MLIR_ADDRESSOF).attr(field::global_name, Attr::symbol_ref(name));
        Some(self.emit(state.result(crate::dialects::llvm::types::ptr(space as u32))))
    }
}
