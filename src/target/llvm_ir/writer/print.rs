//! Prints a finished module, and numbers its metadata, attribute groups and structs in the order that LLVM does.

use rustc_hash::FxHashSet;

use super::attributes::Group;
use super::text::{Identifier, Marker, Piece};
use super::{Bare, Compound, Global, GlobalKind, Joined, Module, Node, Quoted, Shape, types};
use crate::ir::Type;

/// Numbers ids in the order in which they are first seen.
#[derive(Default)]
struct Slots {
    by_id: Vec<Option<u32>>,
    ids: Vec<u32>,
}

impl Slots {
    /// The number, and whether it is new.
    fn number(&mut self, id: u32) -> (u32, bool) {
        self.by_id.resize(self.by_id.len().max(id as usize + 1), None);
        let is_new = self.by_id[id as usize].is_none();
        let number = *self.by_id[id as usize].get_or_insert(self.ids.len() as u32);
        self.ids.extend(is_new.then_some(id));
        (number, is_new)
    }
}

pub(super) struct Printer<'m> {
    module: &'m Module,
    nodes: Slots,
    groups: Slots,
    unnamed_structs: Slots,
    seen_types: FxHashSet<Type>,
    structs: Vec<Type>,
}

impl Module {
    pub fn print(mut self) -> String {
        self.finish_structors();
        let mut globals: Vec<&Global> = self.globals.all.iter().collect();
        globals.sort_by_key(|global| global.position);
        let of_kind = |kind| globals.iter().copied().filter(move |global| global.kind == kind);
        let mut printer = Printer::new(&self);
        let mut out = String::new();

        printer.comdats(of_kind(GlobalKind::Function).chain(of_kind(GlobalKind::Variable)), &mut out);
        for kind in [GlobalKind::Variable, GlobalKind::Alias, GlobalKind::IFunc] {
            out.extend(of_kind(kind).next().map(|_| '\n'));
            of_kind(kind).for_each(|global| printer.variable(global, &mut out));
        }
        self.metadata.named.iter().flat_map(|(_, nodes)| nodes).for_each(|&node| _ = printer.number_node(node));
        for group in of_kind(GlobalKind::Function).filter_map(|function| Group(&function.attributes).number(&self)) {
            printer.groups.number(group);
        }
        of_kind(GlobalKind::Function).for_each(|function| printer.function(function, &mut out));
        printer.trailer(&mut out);
        out.insert_str(0, &printer.header());
        out
    }
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m Module) -> Self {
        let [nodes, groups, unnamed_structs] = <[Slots; 3]>::default();
        Self { module, nodes, groups, unnamed_structs, seen_types: FxHashSet::default(), structs: Vec::new() }
    }

    pub fn resolved(&mut self, text: &str) -> String {
        let mut out = String::new();
        self.resolve(text, &mut out);
        out
    }

    fn write(&mut self, piece: impl Piece, out: &mut String) {
        self.resolve(&self.module.text(piece), out);
    }

    fn resolve(&mut self, text: &str, out: &mut String) {
        let module = self.module;
        Marker::replace(text, out, |marker, id, out| match marker {
            Marker::Local => out.push_str("<badref>"),
            Marker::Node => ("!", self.number_node(Node(id))).write(module, out),
            Marker::AttributeGroup => ("#", self.groups.number(id).0).write(module, out),
            Marker::Struct => self.struct_name(id, out),
            Marker::BlockAddress => {
                if let Compound::BlockAddress { function, tag } = **module.compounds.get(id) {
                    ("blockaddress(", function, ", %", module.tagged_blocks.get(&(function, tag)), ")")
                        .write(module, out);
                }
            }
        });
    }

    /// A node is numbered before its operands.
    fn number_node(&mut self, root: Node) -> u32 {
        let mut pending: smallvec::SmallVec<[Node; 8]> = smallvec::smallvec![root];
        while let Some(node) = pending.pop() {
            if self.nodes.number(node.0).1 {
                pending.extend(self.module.metadata.nodes[node.0 as usize].operands.iter().rev().copied());
            }
        }
        self.nodes.number(root.0).0
    }

    fn struct_name(&mut self, id: u32, out: &mut String) {
        let ty = self.module.types.identified(id);
        let mut pending = Vec::from_iter(self.seen_types.insert(ty).then_some(ty));
        while let Some(ty) = pending.pop() {
            self.structs.extend(matches!(Shape::of(ty), Shape::Struct { identity: Some(_) }).then_some(ty));
            pending.extend(self.module.parts(ty).into_iter().rev().filter(|&part| self.seen_types.insert(part)));
        }
        match types::struct_name(ty) {
            Some(name) => ("%", Identifier(name)).write(self.module, out),
            None => ("%", self.unnamed_structs.number(id).0).write(self.module, out),
        }
    }

    fn header(&mut self) -> String {
        let module = self.module;
        let mut out = String::from("; ModuleID = 'LLVMDialectModule'\nsource_filename = \"LLVMDialectModule\"\n");
        for (what, text) in [("datalayout", module.layout.text), ("triple", module.triple)] {
            text.map(|text| ("target ", what, " = ", Quoted(text.bytes()), "\n")).write(module, &mut out);
        }
        if let Some(assembly) = module.assembly.strip_suffix(b"\n") {
            out.push('\n');
            assembly
                .split(|&byte| byte == b'\n')
                .for_each(|line| ("module asm ", Quoted(line), "\n").write(module, &mut out));
        }
        let mut structs = self.structs.clone();
        structs.sort_by_key(|&ty| types::struct_name(ty).is_some());
        out.extend(structs.first().map(|_| '\n'));
        structs.into_iter().for_each(|ty| self.write((ty, " = type ", types::StructBody(ty), "\n"), &mut out));
        out
    }

    fn comdats(&self, users: impl Iterator<Item = &'m Global>, out: &mut String) {
        let mut seen = FxHashSet::default();
        for comdat in users.filter_map(|global| global.comdat).filter(|&comdat| seen.insert(comdat)) {
            ("\n$", Identifier(comdat.name), " = comdat ", comdat.selection, "\n").write(self.module, out);
        }
    }

    /// A variable, alias or ifunc.
    fn variable(&mut self, global: &Global, out: &mut String) {
        let is_declaration =
            global.kind == GlobalKind::Variable && global.operand.is_none() && global.linkage == "external";
        let storage = (global.is_thread_local.then_some(" thread_local"), word(global.unnamed_addr));
        let start = ("@", Identifier(global.name), " =", is_declaration.then_some(" external"), linkage(global));
        if global.kind != GlobalKind::Variable {
            let is_alias = global.kind == GlobalKind::Alias;
            let keyword = (is_alias.then_some((storage, " alias ")), (!is_alias).then_some(" ifunc "));
            // The type of a constant expression is left out here.
            let is_expression = global.operand.is_some_and(|target| self.module.is_expression(target));
            let target = global.operand.map(|target| ((!is_expression).then_some((target.ty, " ")), Bare(target)));
            return self.write((start, keyword, global.ty, ", ", target, "\n"), out);
        }
        let qualifiers = (
            (global.address_space != 0).then_some((" addrspace(", global.address_space, ")")),
            global.is_externally_initialized.then_some(" externally_initialized"),
            if global.is_constant { " constant " } else { " global " },
        );
        let attachments = (!global.attachments.is_empty()).then_some((", ", Joined(&global.attachments)));
        let contents = (global.ty, global.operand.map(|value| (" ", Bare(value))));
        self.write(
            (
                start,
                storage,
                qualifiers,
                contents,
                placement(global, ", "),
                attachments,
                Group(&global.attributes),
                "\n",
            ),
            out,
        );
    }

    fn function(&mut self, function: &Global, out: &mut String) {
        let Shape::Function { result, parameters, is_variadic } = Shape::of(function.ty) else { return };
        let is_defined = function.body.is_some();
        let commented = Some(function.attributes.without_strings()).filter(|attributes| !attributes.is_empty());
        let attachments: String =
            function.attachments.iter().map(|attachment| self.module.text((" ", attachment))).collect();
        let keyword = if is_defined { ("define", None) } else { ("declare", Some(&attachments)) };
        let comment = commented.map(|attributes| ("; Function Attrs:", attributes, "\n"));
        let start = (keyword, linkage(function), word(function.calling_convention), &function.result_attributes);
        self.write(("\n", comment, start, " ", result, " @", Identifier(function.name)), out);

        let declared = parameters.iter().zip(&function.parameter_attributes).enumerate();
        let declared = declared.map(|(index, (ty, attributes))| (ty, attributes, is_defined.then_some((" %", index))));
        let ellipsis = is_variadic.then_some(if parameters.is_empty() { "..." } else { ", ..." });
        self.write(("(", Joined(declared), ellipsis, ")", word(function.unnamed_addr)), out);

        let shows_space = function.address_space != 0 || self.module.layout.program_address_space != 0;
        let space = shows_space.then_some((" addrspace(", function.address_space, ")"));
        let collector = function.garbage_collector.map(|name| (" gc ", Quoted(name.bytes())));
        let personality = function.operand.map(|personality| (" personality ", personality));
        self.write((space, Group(&function.attributes), placement(function, " "), collector, personality), out);
        if let Some(body) = &function.body {
            self.write((attachments, " {\n"), out);
            self.resolve(body, out);
            out.push('}');
        }
        out.push('\n');
    }

    fn trailer(&mut self, out: &mut String) {
        let module = self.module;
        out.extend(self.groups.ids.first().map(|_| '\n'));
        for (number, id) in self.groups.ids.clone().into_iter().enumerate() {
            let attributes = module.attribute_groups.borrow().get(id).clone();
            self.write(("attributes #", number, " = {", attributes.as_str(), " }\n"), out);
        }
        out.extend(module.metadata.named.first().map(|_| '\n'));
        for (name, nodes) in &module.metadata.named {
            self.write(("!", name, " = !{", Joined(nodes), "}\n"), out);
        }
        out.extend(self.nodes.ids.first().map(|_| '\n'));
        for (number, id) in self.nodes.ids.clone().into_iter().enumerate() {
            let node = &module.metadata.nodes[id as usize];
            self.write(("!", number, " = ", node.is_distinct.then_some("distinct "), &*node.text, "\n"), out);
        }
    }
}

fn word(word: Option<&'static str>) -> impl Piece {
    word.map(|word| (" ", word))
}

fn linkage(global: &Global) -> impl Piece {
    let is_implied = global.has_local_linkage() || global.visibility.is_some() && global.linkage != "extern_weak";
    let linkage = Some(global.linkage).filter(|&linkage| linkage != "external");
    (word(linkage), (global.is_dso_local && !is_implied).then_some(" dso_local"), word(global.visibility))
}

fn placement(global: &Global, separator: &'static str) -> impl Piece {
    let section = global
        .section
        .filter(|name| !name.bytes().is_empty())
        .map(|name| (separator, "section ", Quoted(name.bytes())));
    let own_name = global.name;
    let comdat = global
        .comdat
        .map(|it| (separator, "comdat", (it.name != own_name).then_some(("($", Identifier(it.name), ")"))));
    (section, comdat, global.alignment.map(|bytes| (separator, "align ", bytes)))
}
