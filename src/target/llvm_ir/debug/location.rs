//! Turns locations into `DILocation`s.

use std::iter::successors;

use crate::ir::{Attr, Loc, Location};
use crate::spec::attrs::llvm::{DI_LEXICAL_BLOCK, DI_LEXICAL_BLOCK_FILE, DI_SUBPROGRAM};
use crate::target::llvm_ir::Translator;
use crate::target::llvm_ir::writer::{Metadata, Node};

#[derive(Clone, Copy)]
pub struct Place {
    line: u32,
    column: u32,
    scope: Node,
    inlined_at: Option<Node>,
}

fn local_scope(location: Attr) -> Option<Attr> {
    let Location::Fused { metadata, .. } = location.as_location()? else { return None };
    metadata.filter(|scope| [DI_SUBPROGRAM, DI_LEXICAL_BLOCK, DI_LEXICAL_BLOCK_FILE].iter().any(|&kind| scope.is(kind)))
}

impl Translator<'_> {
    /// Sets the location of the instructions that follow.
    pub fn locate(&mut self, loc: Loc, scope: Option<Node>) {
        let is_hopeless = scope.is_none() && !matches!(loc, Loc::Attr(_));
        let node =
            if is_hopeless { None } else { self.location_node(loc.to_attr(&self.module.ir.source), scope, None) };
        self.out.set_location(node);
    }

    /// A location that carries its own scope.
    pub fn scoped_location(&mut self, location: Attr) -> Option<Node> {
        local_scope(location).and_then(|_| self.location_node(location, None, None))
    }

    fn location_node(&mut self, location: Attr, scope: Option<Node>, inlined_at: Option<Node>) -> Option<Node> {
        let key = (location, scope, inlined_at);
        self.debug.located.get(&key).copied().unwrap_or_else(|| {
            let node = self.new_location_node(location, scope, inlined_at);
            self.debug.located.insert(key, node);
            node
        })
    }

    fn new_location_node(&mut self, location: Attr, scope: Option<Node>, inlined_at: Option<Node>) -> Option<Node> {
        match location.as_location()? {
            Location::Unknown => None,
            Location::File { line, column, .. } => {
                Some(self.place_node(Place { line, column, scope: scope?, inlined_at }))
            }
            Location::Named { child, .. } => self.location_node(child, scope, inlined_at),
            Location::CallSite { callee, caller } => {
                let caller = self.location_node(caller, scope, inlined_at).or(inlined_at)?;
                self.location_node(callee, None, Some(caller)).or(Some(caller))
            }
            Location::Fused { locations, .. } => {
                let scope = local_scope(location).and_then(|own| self.debug_node(own)).or(scope);
                let parts: Vec<Option<Node>> =
                    locations.iter().map(|&part| self.location_node(part, scope, inlined_at)).collect();
                parts.into_iter().reduce(|merged, next| Some(self.merge(merged?, next?)))?
            }
        }
    }

    fn place_node(&mut self, mut place: Place) -> Node {
        // LLVM has 16 bits for a column.
        place.column = u16::try_from(place.column).map_or(0, u32::from);
        let Place { line, column, scope, inlined_at } = place;
        let (column, caller) =
            ((column != 0).then_some((", column: ", column)), inlined_at.map(|at| (", inlinedAt: ", at)));
        let operands = [scope.into(), inlined_at.map_or(Metadata::Null, Metadata::Node)];
        let node = self.out.node(("!DILocation(line: ", line, column, ", scope: ", scope, caller, ")"), &operands);
        self.debug.places.insert(node, place);
        node
    }

    /// A scope and those around it, out to its subprogram.
    fn scopes(&self, scope: Node) -> impl Iterator<Item = Node> {
        successors(Some(scope), |scope| self.debug.parents.get(scope).copied())
    }

    /// What two locations have in common, from the innermost call that they share inwards.
    fn merge(&mut self, first: Node, second: Node) -> Node {
        if first == second {
            return first;
        }
        let frames =
            |node| successors(Some(self.debug.places[&node]), |place| Some(self.debug.places[&place.inlined_at?]));
        let [ours, theirs]: [Vec<Place>; 2] = [first, second].map(|node| frames(node).collect());
        let call = |place: &Place| (self.scopes(place.scope).last(), place.inlined_at);
        let shared = theirs
            .iter()
            .enumerate()
            .find_map(|(at, frame)| Some((ours.iter().position(|own| call(own) == call(frame))?, at)));
        let Some((our_start, their_start)) = shared else {
            return self.place_node(Place { line: 0, column: 0, scope: ours[0].scope, inlined_at: None });
        };
        let mut merged = ours[our_start].inlined_at;
        for (our, their) in ours[..=our_start].iter().rev().zip(theirs[..=their_start].iter().rev()) {
            let Some(scope) = self.scopes(their.scope).find(|&scope| self.scopes(our.scope).any(|own| own == scope))
            else {
                break;
            };
            let line = if our.line == their.line { our.line } else { 0 };
            let column = if (our.line, our.column) == (their.line, their.column) { our.column } else { 0 };
            merged = Some(self.place_node(Place { line, column, scope, inlined_at: merged }));
        }
        merged.unwrap_or(first)
    }
}
