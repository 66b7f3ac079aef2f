//! Metadata: uniqued and distinct nodes, named lists, module flags and the kinds of attachments.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::text::{Marker, Piece};
use super::{Joined, Module, Quoted, Value, ValueKind, types};
use crate::ir::Name;

/// The fixed kinds of attachment that translation can make, in the order in which they are printed. Others follow, in
/// the order of their first use.
const FIXED_KINDS: [&str; 15] = [
    "dbg",
    "tbaa",
    "prof",
    "fpmath",
    "range",
    "invariant.load",
    "alias.scope",
    "noalias",
    "nontemporal",
    "dereferenceable",
    "dereferenceable_or_null",
    "invariant.group",
    "llvm.loop",
    "llvm.access.group",
    "mmra",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(pub(super) u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    String(Name),
    /// Text that is written in place, such as a constant or a `DIExpression`.
    Inline(u32),
    Node(Node),
}

impl From<Node> for Metadata {
    fn from(node: Node) -> Self {
        Metadata::Node(node)
    }
}

impl From<&str> for Metadata {
    fn from(text: &str) -> Self {
        Metadata::String(text.into())
    }
}

impl From<Metadata> for Value {
    fn from(metadata: Metadata) -> Self {
        Value { ty: types::metadata(), kind: ValueKind::Metadata(metadata) }
    }
}

#[derive(Default)]
pub(super) struct NodeData {
    pub is_distinct: bool,
    pub text: Rc<str>,
    /// In LLVM's order, which decides their numbers and need not be that of the text.
    pub operands: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Table {
    pub nodes: Vec<NodeData>,
    uniqued: FxHashMap<Rc<str>, Node>,
    inline: super::Uniqued<String>,
    pub named: Vec<(&'static str, Vec<Node>)>,
    flag_keys: Vec<Name>,
    other_kinds: Vec<&'static str>,
}

/// A node under a kind. They sort into the order in which they are printed.
#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub rank: usize,
    kind: &'static str,
    pub node: Node,
}

impl Module {
    pub fn inline_metadata(&mut self, piece: impl Piece) -> Metadata {
        let text = self.text(piece);
        Metadata::Inline(self.metadata.inline.number(text))
    }

    pub fn i32_metadata(&mut self, value: i64) -> Metadata {
        self.inline_metadata(Value::i32(value))
    }

    pub fn i64_metadata(&mut self, value: i64) -> Metadata {
        self.inline_metadata(Value::i64(value))
    }

    /// `!{...}`
    pub fn tuple(&mut self, items: &[Metadata]) -> Node {
        self.node(("!{", Joined(items), "}"), items)
    }

    /// The one node with this text.
    pub fn node(&mut self, text: impl Piece, operands: &[Metadata]) -> Node {
        let text = self.text(text);
        self.metadata.uniqued.get(text.as_str()).copied().unwrap_or_else(|| {
            let node = self.reserve_node();
            self.fill_node(node, false, text, operands);
            node
        })
    }

    /// A node to be filled later, so that it can be among its own operands.
    pub fn reserve_node(&mut self) -> Node {
        self.metadata.nodes.push(NodeData::default());
        Node(self.metadata.nodes.len() as u32 - 1)
    }

    pub fn fill_node(&mut self, node: Node, is_distinct: bool, text: impl Piece, operands: &[Metadata]) {
        let text: Rc<str> = self.text(text).into();
        if !is_distinct {
            self.metadata.uniqued.entry(text.clone()).or_insert(node);
        }
        let nodes =
            operands.iter().filter_map(|&operand| if let Metadata::Node(node) = operand { Some(node) } else { None });
        self.metadata.nodes[node.0 as usize] = NodeData { is_distinct, text, operands: nodes.collect() };
    }

    /// `distinct !{...}`; `items` is given the node itself.
    pub fn distinct_tuple(&mut self, items: impl FnOnce(Node) -> Vec<Metadata>) -> Node {
        let node = self.reserve_node();
        let items = items(node);
        self.fill_node(node, true, ("!{", Joined(&items), "}"), &items);
        node
    }

    /// The list of this name, which is made if it is new.
    pub fn named_metadata(&mut self, name: &'static str) -> &mut Vec<Node> {
        let named = &mut self.metadata.named;
        let index = named.iter().position(|(own, _)| *own == name).unwrap_or_else(|| {
            named.push((name, Vec::new()));
            named.len() - 1
        });
        &mut named[index].1
    }

    pub fn add_flag(&mut self, behavior: i64, key: Name, value: Metadata) {
        let behavior = self.i32_metadata(behavior);
        let flag = self.tuple(&[behavior, Metadata::String(key), value]);
        self.metadata.flag_keys.push(key);
        self.named_metadata("llvm.module.flags").push(flag);
    }

    pub fn has_flag(&self, key: &str) -> bool {
        self.metadata.flag_keys.iter().any(|own| *own == key)
    }

    pub(super) fn attachment(&mut self, kind: &'static str, node: Node) -> Attachment {
        let others = &mut self.metadata.other_kinds;
        let rank = FIXED_KINDS.iter().chain(others.iter()).position(|&known| known == kind).unwrap_or_else(|| {
            others.push(kind);
            FIXED_KINDS.len() + others.len() - 1
        });
        Attachment { rank, kind, node }
    }
}

impl Piece for Node {
    fn write(&self, _: &Module, out: &mut String) {
        Marker::Node.write(self.0, out);
    }
}

impl Piece for Metadata {
    fn write(&self, module: &Module, out: &mut String) {
        match *self {
            Metadata::Null => out.push_str("null"),
            Metadata::String(text) => ("!", Quoted(text.bytes())).write(module, out),
            Metadata::Inline(number) => out.push_str(module.metadata.inline.get(number)),
            Metadata::Node(node) => node.write(module, out),
        }
    }
}

impl Piece for Attachment {
    fn write(&self, module: &Module, out: &mut String) {
        ("!", self.kind, " ", self.node).write(module, out);
    }
}
