//! Where the parts of the IR stand in the text, as a recovering parse notes it for an editor.

use crate::ir::{OpId, OpKind, RegionId, Span, ValueId};

#[derive(Default)]
pub struct Outline {
    /// Each comes after the ops inside it.
    pub ops: Vec<OpText>,
    /// In the order of their opening braces. The first is the whole text.
    pub regions: Vec<RegionText>,
    pub values: Vec<ValueText>,
    /// The label of each block, and the index of its region.
    pub labels: Vec<(Span, usize)>,
    /// Those of aliases and resources.
    pub definitions: Vec<Span>,
}

#[derive(Clone, Copy)]
pub struct OpText {
    pub id: OpId,
    /// What the name stands for, even if the IR has a stand-in.
    pub kind: Option<OpKind>,
    /// From the first result to the location.
    pub span: Span,
    pub name: Span,
}

#[derive(Clone, Copy)]
pub struct RegionText {
    pub id: RegionId,
    /// With the braces.
    pub span: Span,
}

/// The definition of a value's name. `%pair:2` is two of these.
#[derive(Clone, Copy)]
pub struct ValueText {
    pub name: Span,
    /// `None` if the name stands in an op that could not be read.
    pub id: Option<ValueId>,
    pub scope: Scope,
}

/// Where a name can be used.
#[derive(Clone, Copy)]
pub enum Scope {
    /// By its index in the outline.
    Region(usize),
    Text(Span),
}

impl Outline {
    pub fn extent(&self, scope: Scope) -> Span {
        match scope {
            Scope::Region(index) => self.regions[index].span,
            Scope::Text(span) => span,
        }
    }
}
