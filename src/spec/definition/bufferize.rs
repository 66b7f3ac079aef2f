//! The `bufferize` clause: what an op does to the buffers of its tensors, and what it becomes on them.

use super::clause::parse_terms;
use super::index::{Declaration, Located, OPS, Scope};
use super::{Fault, Field, List, OpDef, Repeat, Term, Trait};
use crate::hooks;
use crate::ir::OpKind;
use crate::lease::keep;

/// Where the buffers of an op's results come from.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Role {
    /// It has no tensor result.
    #[default]
    Accesses,
    /// A new buffer, in the memory space of the operand if one is named.
    Allocates,
    /// The operand, which is a buffer already.
    Wraps,
    /// Each result is the next version of an operand, in its buffer.
    Updates,
    /// The operand's buffer, with the same subscripts.
    Casts,
    /// All of the operand's buffer, with other subscripts.
    Reshapes,
    /// A part of the operand's buffer.
    Slices,
    /// The buffer of one of the operands.
    Picks,
    /// What one of its regions yields, which runs at most once.
    Selects,
    /// A loop that starts from the operands, and passes them on as its `flow` says.
    Carries,
    Calls,
    Function,
    Yields,
    Returns,
    Branches,
}

const ROLES: &[(&str, Role)] = &[
    ("allocates", Role::Allocates),
    ("wraps", Role::Wraps),
    ("updates", Role::Updates),
    ("casts", Role::Casts),
    ("reshapes", Role::Reshapes),
    ("slices", Role::Slices),
    ("picks", Role::Picks),
    ("selects", Role::Selects),
    ("carries", Role::Carries),
    ("calls", Role::Calls),
    ("function", Role::Function),
    ("yields", Role::Yields),
    ("returns", Role::Returns),
    ("branches", Role::Branches),
];

/// How to find the dynamic sizes of a result without reading it.
#[derive(Clone, Copy)]
pub enum Sizes {
    Given(Field),
    Like(Field),
    Hook(hooks::SizesOf),
}

/// Some groups of operands.
#[derive(Default)]
pub struct Operands(pub List<Field>);

impl Operands {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Default)]
pub struct Bufferize {
    pub role: Role,
    /// The operands that the role names.
    pub sources: Operands,
    pub reads: Operands,
    pub writes: Operands,
    /// These may not be replaced by a copy.
    pub pins: Operands,
    pub read_only: bool,
    /// The slot of an attribute that takes back `writes` and `read_only`.
    pub unless: Option<usize>,
    /// The result has no contents, unless the op reads a tensor.
    pub undefined: bool,
    /// The first operand is copied into the second, or into a slice of it.
    pub inserts: bool,
    /// Each element is read before that at the same place is written.
    pub elementwise: bool,
    /// The result is the operand's buffer itself, so the op stays.
    pub exposes: bool,
    /// The last arguments of the body are the updated operands. The hook tells whether it runs on several threads.
    pub shares: Option<hooks::Holds>,
    pub unread: Option<hooks::Unread>,
    pub sizes: Option<Sizes>,
    pub buffer_type: Option<hooks::BufferType>,
    pub becomes: Option<OpKind>,
    pub to_buffers: Option<hooks::ToBuffers>,
}

impl OpDef {
    /// Each by its name or its position.
    fn operand_groups(&self, terms: &[Term]) -> Result<Vec<Field>, Fault> {
        let group = |term: &Term| match term.int().and_then(|position| usize::try_from(position).ok()) {
            Some(position) if position < self.operands.len() => Ok(Field::Operands(position)),
            _ => match self.expect_field(term.expect_name()?)? {
                group @ (Field::Operands(_) | Field::AllOperands) => Ok(group),
                _ => Err(format!("{term} is no group of operands")),
            },
        };
        terms.iter().map(group).collect()
    }

    pub(super) fn compile_bufferize(
        &self,
        declaration: &Declaration,
        scope: &Scope,
    ) -> Result<Option<&'static Bufferize>, Located> {
        let mut clause = None::<Bufferize>;
        declaration.each_clause(|keyword, text| {
            let terms = if keyword == "bufferize" { parse_terms(text)? } else { Vec::new() };
            terms.iter().try_for_each(|term| self.add_bufferize(clause.get_or_insert_default(), scope, term))
        })?;
        Ok(clause.map(|clause| self.check_bufferize(&clause).map(|()| keep(clause))).transpose()?)
    }

    fn add_bufferize(&self, clause: &mut Bufferize, scope: &Scope, term: &Term) -> Result<(), Fault> {
        let groups = || self.operand_groups(term.arguments());
        let group = || groups()?.pop().ok_or_else(|| format!("{term} needs an operand"));
        match *term {
            Term::Hook("unread", path, _) => clause.unread = Some(hooks::named(path)?),
            Term::Hook("buffer_type", path, _) => clause.buffer_type = Some(hooks::named(path)?),
            Term::Hook("sizes_of", path, _) => clause.sizes = Some(Sizes::Hook(hooks::named(path)?)),
            Term::Hook("to_buffers", path, _) => clause.to_buffers = Some(hooks::named(path)?),
            _ => match (term.expect_name()?, term.arguments()) {
                ("reads", _) => clause.reads.0.to_mut().extend(groups()?),
                ("writes", _) => clause.writes.0.to_mut().extend(groups()?),
                ("pins", _) => clause.pins.0.to_mut().extend(groups()?),
                ("sized_by", [_]) => clause.sizes = Some(Sizes::Given(group()?)),
                ("sized_like", [_]) => clause.sizes = Some(Sizes::Like(group()?)),
                ("read_only", []) => clause.read_only = true,
                ("undefined", []) => clause.undefined = true,
                ("inserts", []) => clause.inserts = true,
                ("elementwise", []) => clause.elementwise = true,
                ("exposes", []) => clause.exposes = true,
                ("shares", [Term::Hook("holds", path, _)]) => clause.shares = Some(hooks::named(path)?),
                ("unless", [flag]) => match self.expect_field(flag.expect_name()?)? {
                    Field::Attr(slot) => clause.unless = Some(slot),
                    _ => return Err(format!("{flag} is no attribute")),
                },
                ("becomes", [name]) => {
                    let index = OPS.find(scope.set, name.expect_name()?);
                    clause.becomes = Some(OpKind(index.ok_or_else(|| format!("there is no op {name}"))? as u32));
                }
                (word, _) => {
                    let role = ROLES.iter().find(|row| row.0 == word);
                    clause.role = role.ok_or_else(|| format!("{term} says nothing about bufferization"))?.1;
                    clause.sources = Operands(groups()?.into());
                }
            },
        }
        Ok(())
    }

    /// What the passes assume of each role.
    fn check_bufferize(&self, clause: &Bufferize) -> Result<(), Fault> {
        let (holds, need) = match clause.role {
            Role::Slices | Role::Reshapes => (clause.buffer_type.is_some(), "a `buffer_type` hook"),
            Role::Allocates | Role::Picks => (clause.to_buffers.is_some(), "a `to_buffers` hook"),
            Role::Wraps | Role::Casts | Role::Updates => (!clause.sources.is_empty(), "an operand"),
            Role::Carries => (self.has_flows() && !clause.sources.is_empty(), "an operand and a `flow` clause"),
            Role::Calls => (self.call_arguments().is_some(), "a `call` clause"),
            Role::Function => (self.has(Trait::Function), "the trait function"),
            Role::Yields | Role::Returns | Role::Branches => (self.has(Trait::Terminator), "the trait terminator"),
            Role::Accesses | Role::Selects => (true, ""),
        };
        let has_two =
            self.operands.len() >= 2 && self.operands[..2].iter().all(|group| group.repeat != Repeat::Optional);
        match () {
            _ if !holds => Err(format!("its way to bufferize needs {need}")),
            _ if clause.inserts && !has_two => Err("`inserts` needs a source and a destination".into()),
            _ => Ok(()),
        }
    }
}
