//! Variables, aliases and functions.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::metadata::Attachment;
use super::text::{Identifier, Piece};
use super::{Attributes, Module, Node, Shape, Value, ValueKind, pointer, struct_of, types};
use crate::ir::{Name, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GlobalId(u32);

/// As LLVM spells it.
pub type Linkage = &'static str;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Comdat {
    pub name: Name,
    pub selection: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GlobalKind {
    Variable,
    Alias,
    IFunc,
    Function,
}

pub struct Global {
    pub(super) kind: GlobalKind,
    pub(super) name: Name,
    /// The type of the contents, or the function type.
    pub ty: Type,
    pub address_space: u32,
    pub linkage: Linkage,
    pub is_dso_local: bool,
    pub visibility: Option<&'static str>,
    pub is_thread_local: bool,
    pub unnamed_addr: Option<&'static str>,
    pub is_constant: bool,
    pub is_externally_initialized: bool,
    /// A variable's initializer, an alias's target, an ifunc's resolver or a function's personality.
    pub operand: Option<Value>,
    pub section: Option<Name>,
    pub comdat: Option<Comdat>,
    pub alignment: Option<u64>,
    pub attributes: Attributes,
    pub calling_convention: Option<&'static str>,
    pub garbage_collector: Option<Name>,
    pub result_attributes: Attributes,
    /// One set for each of a function's parameters.
    pub parameter_attributes: Vec<Attributes>,
    pub(super) attachments: Vec<Attachment>,
    pub(super) body: Option<String>,
    /// Where it is printed among those of its kind.
    pub(super) position: u32,
}

/// One of the lists of functions that run before and after the program.
#[derive(Clone, Copy)]
pub enum Structors {
    Constructors,
    Destructors,
}

#[derive(Default)]
pub(super) struct Globals {
    pub all: Vec<Global>,
    by_name: FxHashMap<Name, GlobalId>,
    positions: u32,
    renamed: u32,
    structors: [Option<(GlobalId, Vec<Value>)>; 2],
}

impl Index<GlobalId> for Module {
    type Output = Global;

    fn index(&self, id: GlobalId) -> &Global {
        &self.globals.all[id.0 as usize]
    }
}

impl IndexMut<GlobalId> for Module {
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals.all[id.0 as usize]
    }
}

impl Global {
    pub(super) fn has_local_linkage(&self) -> bool {
        matches!(self.linkage, "private" | "internal")
    }
}

impl Module {
    /// Adds an external declaration. A name that is taken gets a number.
    pub fn add_global(&mut self, kind: GlobalKind, wanted: Name, ty: Type) -> GlobalId {
        let mut name = wanted;
        while self.globals.by_name.contains_key(&name) {
            self.globals.renamed += 1;
            name = Name::new([wanted.bytes(), format!(".{}", self.globals.renamed).as_bytes()].concat());
        }
        let parameters = if let Shape::Function { parameters, .. } = Shape::of(ty) { parameters.len() } else { 0 };
        let global = Global {
            kind,
            name,
            ty,
            address_space: match kind {
                GlobalKind::Function => self.layout.program_address_space,
                _ => self.layout.globals_address_space,
            },
            linkage: "external",
            is_dso_local: false,
            visibility: None,
            is_thread_local: false,
            unnamed_addr: None,
            is_constant: false,
            is_externally_initialized: false,
            operand: None,
            section: None,
            comdat: None,
            alignment: None,
            attributes: Attributes::default(),
            calling_convention: None,
            garbage_collector: None,
            result_attributes: Attributes::default(),
            parameter_attributes: vec![Attributes::default(); parameters],
            attachments: Vec::new(),
            body: None,
            position: self.next_position(),
        };
        let id = GlobalId(self.globals.all.len() as u32);
        self.globals.all.push(global);
        self.globals.by_name.insert(name, id);
        id
    }

    fn next_position(&mut self) -> u32 {
        self.globals.positions += 1;
        self.globals.positions
    }

    pub fn global_named(&self, name: Name) -> Option<GlobalId> {
        self.globals.by_name.get(&name).copied()
    }

    /// The global of this name, or else a new function declaration.
    pub fn declare_function(&mut self, name: Name, ty: Type) -> GlobalId {
        self.global_named(name).unwrap_or_else(|| {
            let function = self.add_global(GlobalKind::Function, name, ty);
            self.add_intrinsic_attributes(function);
            function
        })
    }

    /// A variable that holds `value`.
    pub fn define_variable(&mut self, name: Name, linkage: Linkage, value: Value) -> GlobalId {
        let variable = self.add_global(GlobalKind::Variable, name, value.ty);
        (self[variable].linkage, self[variable].operand) = (linkage, Some(value));
        variable
    }

    pub fn address(&self, global: GlobalId) -> Value {
        Value { ty: pointer(self[global].address_space), kind: ValueKind::Global(global) }
    }

    pub fn attach_to_global(&mut self, global: GlobalId, kind: &'static str, node: Node) {
        let attachment = self.attachment(kind, node);
        let attachments = &mut self[global].attachments;
        attachments.insert(attachments.partition_point(|earlier| earlier.rank <= attachment.rank), attachment);
    }

    /// Appends functions with their priorities. LLVM makes the list anew for that, which moves it to the end.
    pub fn append_structors(&mut self, list: Structors, functions: &[(i64, Value)]) {
        let (variable, mut entries) = self.globals.structors[list as usize].take().unwrap_or_else(|| {
            let name = ["llvm.global_ctors", "llvm.global_dtors"][list as usize];
            (self.add_global(GlobalKind::Variable, name.into(), Type::I8), Vec::new())
        });
        for &(priority, function) in functions {
            let fields = vec![Value::i32(priority), function, Value::null(pointer(0))];
            entries.push(self.aggregate(struct_of(&[Type::I32, function.ty, pointer(0)]), fields));
        }
        self[variable].position = self.next_position();
        self.globals.structors[list as usize] = Some((variable, entries));
    }

    pub(super) fn finish_structors(&mut self) {
        for (variable, entries) in std::mem::take(&mut self.globals.structors).into_iter().flatten() {
            let entry =
                entries.first().map_or_else(|| struct_of(&[Type::I32, pointer(0), pointer(0)]), |entry| entry.ty);
            let list = self.aggregate(types::array(entry, entries.len() as u64), entries);
            let variable = &mut self[variable];
            (variable.ty, variable.linkage, variable.operand) = (list.ty, "appending", Some(list));
        }
    }
}

impl Piece for GlobalId {
    fn write(&self, module: &Module, out: &mut String) {
        ("@", Identifier(module[*self].name)).write(module, out);
    }
}
