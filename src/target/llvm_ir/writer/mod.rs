//! Builds an LLVM module and prints it exactly as LLVM would, with no LLVM linked.
//!
//! Types are the llvm dialect's own. Instructions become text as they are built; what LLVM numbers only when printing
//! (values, metadata, attribute groups) stands in that text as a marker until [`Module::print`].

mod attributes;
mod body;
mod call;
mod fold;
mod globals;
mod instructions;
mod intrinsics;
mod layout;
mod metadata;
mod print;
mod text;
mod types;
mod value;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::attributes::Attributes;
pub use self::body::{Label, Mark};
pub use self::call::{CallSite, InlineAsm};
pub use self::fold::{BinaryOp, CastOp, GepFlags};
pub use self::globals::{Comdat, Global, GlobalId, GlobalKind, Structors};
pub use self::instructions::FastMath;
pub use self::layout::DataLayout;
pub use self::metadata::{Metadata, Node};
pub use self::text::{Bare, Escaped, Joined, Piece, Quoted};
pub use self::types::{Shape, function, pointer, struct_of, void};
pub use self::value::{Compound, Value, ValueKind};
use crate::ir::{Name, Type};

#[derive(Default)]
pub struct Module {
    pub layout: DataLayout,
    pub triple: Option<Name>,
    pub assembly: Vec<u8>,
    globals: globals::Globals,
    compounds: Uniqued<Compound>,
    attribute_groups: RefCell<Uniqued<String>>,
    metadata: metadata::Table,
    types: types::Table,
    /// The function being built.
    body: body::Body,
    /// The number that each block with a tag gets in its function.
    tagged_blocks: FxHashMap<(GlobalId, u32), u32>,
}

/// Numbers equal values alike.
struct Uniqued<T> {
    values: Vec<Rc<T>>,
    numbers: FxHashMap<Rc<T>, u32>,
}

impl<T> Default for Uniqued<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Eq + std::hash::Hash> Uniqued<T> {
    fn number(&mut self, value: T) -> u32 {
        if let Some(&number) = self.numbers.get(&value) {
            return number;
        }
        let (value, number) = (Rc::new(value), self.values.len() as u32);
        self.values.push(value.clone());
        self.numbers.insert(value, number);
        number
    }

    fn get(&self, number: u32) -> &Rc<T> {
        &self.values[number as usize]
    }
}

impl Module {
    /// The text of a type, for a message.
    pub fn describe(&self, ty: Type) -> String {
        print::Printer::new(self).resolved(&self.text(ty))
    }
}
