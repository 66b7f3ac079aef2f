//! What the lowerings of device code to rocdl and to nvvm share.

mod all_reduce;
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

use crate::ir::{Attr, Name, Op, OpId, OpState, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::llvm;

/// How a vendor marks kernels and places their memory.
#[derive(Default, Clone, Copy)]
pub struct Device {
    pub private_space: u32,
    pub workgroup_space: u32,
    pub kernel_attr: &'static str,
    pub block_size_attr: &'static str,
    pub cluster_size_attr: Option<&'static str>,
    /// What MLIR gives it, in bytes; 0 leaves it open.
    pub dynamic_shared_alignment: i64,
}

/// The module around an op, and the start of its body.
pub fn module_start(op: Op) -> Option<(OpId, Place)> {
    let module = op.nearest_symbol_table()?;
    Some((module.id, Place::Start(module.body()?.id)))
}

impl Rewriter<'_> {
    /// An alignment of 0 is left out.
    fn internal_global(&self, name: Name, ty: Type, space: u32, alignment: i64) -> OpState {
        let state = self.build(llvm::MLIR_GLOBAL).attr("sym_name", Attr::string(name)).case("linkage", "internal");
        let state = state.attr("global_type", Attr::of_type(ty)).attr("addr_space", Attr::i32(space.into()));
        state.attr("alignment", (alignment != 0).then(|| Attr::i64(alignment)))
    }

    fn address_of_global(&mut self, global: OpId) -> Option<ValueId> {
        let (name, space) = (self.op(global).symbol_name()?, self.op(global).int("addr_space")?);
        let state = self.build(llvm::MLIR_ADDRESSOF).attr("global_name", Attr::symbol_ref(name));
        Some(self.emit(state.result(crate::dialects::llvm::types::ptr(space as u32))))
    }
}
