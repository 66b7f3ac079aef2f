//! Debug info: what ties its nodes and locations to the module, its variables and its instructions.

mod location;
mod nodes;
mod schema;

use rustc_hash::FxHashMap;

use super::Translator;
use super::writer::{GlobalId, Metadata, Node};
use crate::ir::{Attr, Loc, Location, Op};
use crate::spec::attrs::llvm::{DI_COMMON_BLOCK, DI_COMPILE_UNIT, DI_MODULE, DI_SUBPROGRAM};
use crate::spec::field;
use crate::spec::ops::llvm::{INTR_DBG_DECLARE, INTR_DBG_LABEL};
use crate::spec::prelude::*;

#[derive(Default)]
pub struct State {
    /// The recursive nodes being built, by their `recId`.
    open: Vec<(Attr, Node)>,
    /// The scope around each lexical block.
    parents: FxHashMap<Node, Node>,
    places: FxHashMap<Node, location::Place>,
    located: FxHashMap<(Attr, Option<Node>, Option<Node>), Option<Node>>,
    /// The variables that each compile unit lists.
    unit_variables: FxHashMap<Attr, Vec<Metadata>>,
}

impl Translator<'_> {
    pub(super) fn subprogram_of(&mut self, function: Op) -> Option<Node> {
        self.debug_node(subprogram(function)?)
    }

    pub(super) fn describe_variable(&mut self, variable: GlobalId, expression: Attr) {
        let Some(node) = self.debug_node(expression) else { return };
        self.out.attach_to_global(variable, "dbg", node);
        if let Some(unit) = unit_of(expression) {
            self.debug.unit_variables.entry(unit).or_default().push(node.into());
        }
    }

    pub(super) fn list_variables_in_units(&mut self) {
        for unit in self.debug.unit_variables.keys().copied().collect::<Vec<_>>() {
            if let Some(node) = self.debug_node(unit) {
                self.fill_debug_node(unit, Some(node));
            }
        }
    }

    /// LLVM keeps no record that lacks a location.
    pub(super) fn convert_debug_record(&mut self, op: Op) {
        let Some(location) = self.out.location() else { return };
        if op.is(INTR_DBG_LABEL) {
            let label = op.attr(field::label).and_then(|label| self.debug_node(label));
            return self.out.emit_debug_record(("#dbg_label(", label, ", ", location, ")"));
        }
        let variable = op.attr(field::varInfo).and_then(|variable| self.debug_node(variable));
        let (value, expression) = (self.value(op.operand(0)), nodes::expression(op.attr(field::locationExpr)));
        let start = if op.is(INTR_DBG_DECLARE) { "#dbg_declare(" } else { "#dbg_value(" };
        self.out.emit_debug_record((start, value, ", ", variable, ", ", expression, ", ", location, ")"));
    }

    pub(super) fn add_debug_flags(&mut self) {
        const WARNING: i64 = 2;
        let parts: Vec<&str> = self.out.triple.map_or("", |triple| triple.as_str()).split('-').collect();
        let is_msvc = matches!(parts[..], [_, _, system, environment, ..] if system.starts_with("win") && environment.starts_with("msvc"));
        for (key, value) in [("Debug Info Version", 3)].into_iter().chain(is_msvc.then_some(("CodeView", 1))) {
            if !self.out.has_flag(key) {
                let value = self.out.i32_metadata(value);
                self.out.add_flag(WARNING, key.into(), value);
            }
        }
    }
}

/// The `#llvm.di_subprogram` in a function's location.
pub fn subprogram(function: Op) -> Option<Attr> {
    let Loc::Attr(location) = function.loc() else { return None };
    find_scope(location, |scope| scope.is(DI_SUBPROGRAM))
}

/// The first metadata of a fused location, outermost first, that `is_wanted`.
fn find_scope(root: Attr, is_wanted: fn(Attr) -> bool) -> Option<Attr> {
    let (mut pending, mut seen) = (vec![root], rustc_hash::FxHashSet::default());
    while let Some(location) = pending.pop() {
        match location.as_location().filter(|_| seen.insert(location)) {
            Some(Location::Fused { metadata: Some(scope), .. }) if is_wanted(scope) => return Some(scope),
            Some(Location::Fused { locations, .. }) => pending.extend(locations.iter().rev()),
            Some(Location::CallSite { callee, caller }) => pending.extend([caller, callee]),
            Some(Location::Named { child, .. }) => pending.push(child),
            _ => {}
        }
    }
    None
}

fn unit_of(expression: Attr) -> Option<Attr> {
    let scope = expression.param(field::var).attr()?.param(field::scope).attr()?;
    let unit = match scope.as_dialect()?.0 {
        DI_MODULE => scope.param(field::scope).attr()?,
        DI_COMMON_BLOCK => scope.param(field::scope).attr()?.param(field::compileUnit).attr()?,
        DI_SUBPROGRAM => scope.param(field::compileUnit).attr()?,
        _ => scope,
    };
    unit.is(DI_COMPILE_UNIT).then_some(unit)
}
