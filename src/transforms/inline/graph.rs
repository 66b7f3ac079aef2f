//! The functions that have bodies, who calls whom, and how often each is referred to.

use rustc_hash::FxHashMap;

use crate::ir::{Op, OpId};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::transforms::symbol_uses::{is_discardable, is_hidden, ops_in_scope, references_of};
use crate::verify::SymbolTables;

/// The position of a function in the graph.
pub type Node = usize;

#[derive(Default)]
pub struct CallGraph {
    pub functions: Vec<Function>,
    nodes: FxHashMap<OpId, Node>,
    tables: SymbolTables,
}

pub struct Function {
    pub op: OpId,
    /// The functions inside it, then those that it called before any inlining.
    pub edges: Vec<Node>,
    pub has_children: bool,
    /// How many references there are to it, if it may be erased once there are none.
    pub uses: Option<usize>,
    /// One entry for each reference that it holds to such a function.
    refers_to: FxHashMap<Node, usize>,
}

impl CallGraph {
    pub fn new(root: Op) -> CallGraph {
        let mut graph = CallGraph::default();
        for op in root.preorder().filter(|op| op.has(Trait::Function) && op.body().is_some()) {
            let node = graph.functions.len();
            if let Some(parent) = graph.around(op) {
                graph.functions[parent].edges.push(node);
                graph.functions[parent].has_children = true;
            }
            let sees_all_uses =
                root.parent().is_none() || op.ancestors().take_while(|&table| root.contains(table)).any(is_hidden);
            let uses = is_discardable(op, sees_all_uses).then_some(0);
            let refers_to = FxHashMap::default();
            graph.functions.push(Function { op: op.id, edges: Vec::new(), has_children: false, uses, refers_to });
            graph.nodes.insert(op.id, node);
        }
        for op in root.preorder() {
            if op.as_call().is_some()
                && let (Some(caller), Some(callee)) = (graph.around(op), graph.callee(op))
            {
                graph.functions[caller].edges.push(callee);
            }
            // What anything but a function refers to stays for good.
            if op != root
                && op.parent().is_some_and(|parent| parent.has(Trait::SymbolTable))
                && !graph.nodes.contains_key(&op.id)
            {
                graph.referenced_in(op).into_iter().for_each(|node| graph.functions[node].uses = None);
            }
        }
        (0..graph.functions.len()).for_each(|node| graph.recount(root.ir.op(graph.functions[node].op), node));
        graph
    }

    fn around(&self, op: Op) -> Option<Node> {
        op.ancestors().find_map(|parent| self.nodes.get(&parent.id).copied())
    }

    pub fn callee(&mut self, call: Op) -> Option<Node> {
        self.nodes.get(&self.tables.lookup(call, call.as_call()?.callee?)?.id).copied()
    }

    /// The functions that an op and its contents refer to, once for each reference.
    pub fn referenced_in(&mut self, user: Op) -> Vec<Node> {
        let mut nodes = Vec::new();
        let Some(table) = user.ancestors().find(|op| op.has(Trait::SymbolTable)) else { return nodes };
        for op in ops_in_scope(user) {
            references_of(op, &mut |reference| {
                nodes.extend(self.tables.lookup_in(table, reference).and_then(|symbol| self.nodes.get(&symbol.id)));
            });
        }
        nodes
    }

    pub fn add_references(&mut self, holder: Node, nodes: &[Node]) {
        for &node in nodes {
            *self.functions[holder].refers_to.entry(node).or_default() += 1;
            self.functions[node].uses = self.functions[node].uses.map(|uses| uses + 1);
        }
    }

    pub fn remove_reference(&mut self, holder: Node, node: Node) {
        if let Some(count @ 1..) = self.functions[holder].refers_to.get_mut(&node) {
            *count -= 1;
            self.functions[node].uses = self.functions[node].uses.map(|uses| uses - 1);
        }
    }

    pub fn forget_references(&mut self, holder: Node) {
        for (node, count) in std::mem::take(&mut self.functions[holder].refers_to) {
            self.functions[node].uses = self.functions[node].uses.map(|uses| uses - count);
        }
    }

    /// Counts a function's references anew, after its body has changed.
    pub fn recount(&mut self, function: Op, node: Node) {
        self.forget_references(node);
        let nodes = self.referenced_in(function);
        self.add_references(node, &nodes);
    }

    /// The sets of functions that reach each other, each after those that it calls. This is Tarjan's algorithm.
    pub fn cycles(&self) -> Vec<Vec<Node>> {
        const DONE: usize = usize::MAX;
        let (mut cycles, mut stack) = (Vec::new(), Vec::new());
        // A function's height on the stack, while it is there.
        let mut heights = vec![None; self.functions.len()];
        // The functions being visited, each with its next edge and the lowest height that it reaches.
        let mut path: Vec<(Node, usize, usize)> = Vec::new();
        let mut roots = 0..self.functions.len();
        loop {
            let next = match path.last_mut() {
                Some((node, edge, _)) => self.functions[*node].edges.get(std::mem::replace(edge, *edge + 1)).copied(),
                None => match roots.next() {
                    None => return cycles,
                    root => root,
                },
            };
            let reached = match next.map(|node| (node, heights[node])) {
                Some((_, Some(height))) => height,
                Some((node, None)) => {
                    heights[node] = Some(stack.len());
                    path.push((node, 0, stack.len()));
                    stack.push(node);
                    continue;
                }
                None => {
                    let Some((node, _, lowest)) = path.pop() else { continue };
                    if heights[node] == Some(lowest) {
                        stack[lowest..].iter().for_each(|&member| heights[member] = Some(DONE));
                        cycles.push(stack.drain(lowest..).rev().collect());
                    }
                    lowest
                }
            };
            if let Some((.., lowest)) = path.last_mut() {
                *lowest = reached.min(*lowest);
            }
        }
    }
}
