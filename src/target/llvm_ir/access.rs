//! Loads, stores and atomics, and the metadata that says what an access may alias.

use super::writer::{Metadata, Node, Piece, Quoted};
use super::{Translator, alignment, array, attribute, flag, result_type, string};
use crate::ir::{Attr, Diagnostic, NamedAttr, Op, Result, Severity};
use crate::spec::attrs::llvm::{ALIAS_SCOPE, MMRA_TAG, TBAA_ROOT, TBAA_TAG};
use crate::spec::ops::llvm::{ATOMICRMW, CMPXCHG, LOAD, STORE};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// Attaches `llvm.mmra`.
pub fn amend(t: &mut Translator, op: Op, attribute: NamedAttr) -> Result {
    if attribute.name != "llvm.mmra" {
        return Ok(());
    }
    let single = attribute.value.is(MMRA_TAG).then_some(std::slice::from_ref(&attribute.value));
    let tags = single.or(attribute.value.as_array());
    let tags = tags.ok_or_else(|| op.error("llvm.mmra is something other than an MMRA tag or an array of them"))?;
    if !tags.iter().all(|tag| tag.is(MMRA_TAG)) {
        return Err(op.error("MMRA annotations array contains value that isn't an MMRA tag"));
    }
    let nodes: Vec<Node> = tags
        .iter()
        .map(|&tag| t.out.tuple(&[field::prefix, field::suffix].map(|part| text(tag, part).unwrap_or("".into()))))
        .collect();
    if let Some(node) = t.one_or_list(&nodes) {
        t.attach_to_op("mmra", node);
    }
    Ok(())
}

fn text(attr: Attr, param: FieldName) -> Option<Metadata> {
    attr.param(param).text().map(Metadata::String)
}

/// ` syncscope("agent") acquire`, unless the access is not atomic.
fn ordering(op: Op, field: FieldName) -> Option<impl Piece + use<>> {
    let order = op.enum_case(field).filter(|&order| order != "not_atomic")?;
    let scope = string(op, field::syncscope).filter(|scope| !scope.bytes().is_empty());
    Some((scope.map(|scope| (" syncscope(", Quoted(scope.bytes()), ")")), " ", order))
}

impl Translator<'_> {
    pub(super) fn convert_access(&mut self, op: Op) -> Result {
        let (ty, operands, alignment) = (result_type(op), self.operands(op), alignment(op)?);
        let (volatile, order) = (flag(op, field::volatile_, " volatile"), ordering(op, field::ordering));
        let atomic = order.as_ref().map(|_| " atomic");
        let aligned = |default| (", align ", alignment.unwrap_or(default));
        let natural = |ty| aligned(self.out.stored_size(ty).next_power_of_two());
        let value = match (op.kind(), &operands[..]) {
            (LOAD, &[address]) => self.out.emit(
                ty,
                ("load", atomic, volatile, " ", ty, ", ", address, order, aligned(self.out.abi_alignment(ty))),
            ),
            (STORE, &[value, address]) => {
                let aligned = aligned(self.out.abi_alignment(value.ty));
                self.out.emit(ty, ("store", atomic, volatile, " ", value, ", ", address, order, aligned))
            }
            (ATOMICRMW, &[address, value]) => {
                let (operation, aligned) =
                    (op.enum_case(field::bin_op).map(|name| name.trim_start_matches('_')), natural(value.ty));
                self.out.emit(ty, ("atomicrmw", volatile, " ", operation, " ", address, ", ", value, order, aligned))
            }
            (CMPXCHG, &[address, expected, new]) => {
                let orders = (ordering(op, field::success_ordering), " ", op.enum_case(field::failure_ordering));
                let (weak, aligned) = (flag(op, field::weak, " weak"), natural(new.ty));
                self.out.emit(ty, ("cmpxchg", weak, volatile, " ", address, ", ", expected, ", ", new, orders, aligned))
            }
            _ => self.out.emit(ty, ("fence", order)),
        };
        for (name, kind) in [(field::invariant, "invariant.load"), (field::invariantGroup, "invariant.group")] {
            if attribute(op, name).is_some() {
                let empty = self.out.tuple(&[]);
                self.out.attach(kind, empty);
            }
        }
        self.attach_dereferenceable(op);
        self.attach_access_metadata(op);
        self.define(op, value);
        Ok(())
    }

    pub(super) fn attach_dereferenceable(&mut self, op: Op) {
        let Some(promise) = attribute(op, field::dereferenceable) else { return };
        let bytes = self.out.i64_metadata(promise.param(field::bytes).int().unwrap_or(0));
        let node = self.out.tuple(&[bytes]);
        let may_be_null = promise.param(field::mayBeNull).int() == Some(1);
        self.attach_to_op(if may_be_null { "dereferenceable_or_null" } else { "dereferenceable" }, node);
    }

    /// Attaches to the last instruction whichever of these attributes the op has.
    pub(super) fn attach_access_metadata(&mut self, op: Op) {
        if attribute(op, field::nontemporal).is_some() {
            let one = self.out.i32_metadata(1);
            let node = self.out.tuple(&[one]);
            self.out.attach("nontemporal", node);
        }
        let groups: Vec<Node> = array(op, field::access_groups).iter().map(|&group| self.access_group(group)).collect();
        if let Some(node) = self.one_or_list(&groups) {
            self.out.attach("llvm.access.group", node);
        }
        for (name, kind) in [(field::alias_scopes, "alias.scope"), (field::noalias_scopes, "noalias")] {
            if let scopes @ [_, ..] = array(op, name) {
                let node = self.alias_scopes(scopes);
                self.out.attach(kind, node);
            }
        }
        match array(op, field::tbaa) {
            [] => {}
            &[tag] => {
                let node = self.tbaa_node(tag);
                self.out.attach("tbaa", node);
            }
            _ => {
                let message =
                    "TBAA access tags were not translated, because LLVM IR only supports a single tag per instruction";
                self.warnings.push(Diagnostic::new(Severity::Warning, op.loc(), message));
            }
        }
    }

    fn one_or_list(&mut self, nodes: &[Node]) -> Option<Node> {
        match nodes {
            [] | [_] => nodes.first().copied(),
            _ => Some(self.out.tuple(&nodes.iter().map(|&node| node.into()).collect::<Vec<_>>())),
        }
    }

    /// The node of `attr`, which `make` gives the first time.
    pub(super) fn node_of(&mut self, attr: Attr, make: impl FnOnce(&mut Self) -> Node) -> Node {
        self.nodes.get(&attr).copied().unwrap_or_else(|| {
            let node = make(self);
            self.nodes.insert(attr, node);
            node
        })
    }

    pub(super) fn access_group(&mut self, group: Attr) -> Node {
        self.node_of(group, |t| t.out.distinct_tuple(|_| Vec::new()))
    }

    pub(super) fn alias_scopes(&mut self, scopes: &[Attr]) -> Node {
        let scopes: Vec<Metadata> = scopes.iter().map(|&scope| self.scope_or_domain(scope).into()).collect();
        self.out.tuple(&scopes)
    }

    fn scope_or_domain(&mut self, attr: Attr) -> Node {
        self.node_of(attr, |t| {
            let domain = attr.is(ALIAS_SCOPE).then(|| attr.param(field::domain).attr()).flatten();
            let domain = domain.map(|domain| t.scope_or_domain(domain).into());
            t.identified(text(attr, field::id), domain.into_iter().chain(text(attr, field::description)))
        })
    }

    /// A tuple that starts with its name, or else with itself.
    pub(super) fn identified(&mut self, name: Option<Metadata>, rest: impl IntoIterator<Item = Metadata>) -> Node {
        let items = |first: Metadata| [first].into_iter().chain(rest).collect::<Vec<_>>();
        match name {
            Some(name) => self.out.tuple(&items(name)),
            None => self.out.distinct_tuple(|node| items(node.into())),
        }
    }

    fn tbaa_node(&mut self, attr: Attr) -> Node {
        self.node_of(attr, |t| {
            if attr.is(TBAA_ROOT) {
                return t.identified(text(attr, field::id), None);
            }
            let child = |t: &mut Self, of: Attr, name| {
                of.param(name).attr().map_or(Metadata::Null, |it| t.tbaa_node(it).into())
            };
            let offset = |t: &mut Self, of: Attr| t.out.i64_metadata(of.param(field::offset).int().unwrap_or(0));
            let mut items = Vec::new();
            if attr.is(TBAA_TAG) {
                items.extend([child(t, attr, field::base_type), child(t, attr, field::access_type), offset(t, attr)]);
                items.extend((attr.param(field::constant).int() == Some(1)).then(|| t.out.i64_metadata(1)));
            } else {
                items.push(text(attr, field::id).unwrap_or("".into()));
                items.extend(
                    attr.param(field::members)
                        .attrs()
                        .iter()
                        .flat_map(|&it| [child(t, it, field::typeDesc), offset(t, it)]),
                );
            }
            t.out.tuple(&items)
        })
    }
}
