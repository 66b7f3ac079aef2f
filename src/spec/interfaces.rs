//! What passes ask of an op, whatever its dialect: whether it loops, calls, views memory, or passes values through its
//! regions. Each answer comes from a clause of the definition.

use easy_ext::ext;

use super::definition::Port;
use super::prelude::*;
use super::{Field, Trait};
use crate::ir::{Attr, Op, Region, Value, Values};

/// Values that become others, one for one.
#[derive(Clone, Copy)]
pub struct Flow<'a> {
    /// The op itself, or a terminator.
    pub sender: Op<'a>,
    pub first_operand: usize,
    /// `None` for the results.
    pub region: Option<Region<'a>>,
    pub from: Values<'a>,
    /// Results of the op, or arguments of a region.
    pub to: Values<'a>,
}

#[derive(Clone, Copy)]
pub struct CallSite<'a> {
    /// Absent for a call through a pointer.
    pub callee: Option<Attr>,
    pub arguments: Values<'a>,
}

/// The last region of a definition may stand for several.
fn regions_of(op: Op<'_>, field: Field) -> impl Iterator<Item = Region<'_>> + Clone {
    let (first, count) = match field {
        Field::Region(index) => (index, if op.def().regions[index].variadic { usize::MAX } else { 1 }),
        _ => (0, 0),
    };
    op.regions().skip(first).take(count)
}

fn skipping(values: Values, count: usize) -> Values {
    values.slice(count.min(values.len())..)
}

#[ext(Interfaces)]
pub impl<'a> Op<'a> {
    fn is_loop(self) -> bool {
        !self.def().interfaces.loops.is_empty()
    }

    fn repeated_regions(self) -> impl Iterator<Item = Region<'a>> {
        self.def().interfaces.loops.iter().flat_map(move |&field| regions_of(self, field))
    }

    /// Whether the definition says how values pass through the regions, which then run in the op's own thread.
    fn branches_to_regions(self) -> bool {
        self.def().has_flows()
    }

    fn flows(self) -> Vec<Flow<'a>> {
        let mut flows = Vec::new();
        for &[Port(target, unfilled), Port(source, unsent)] in self.def().interfaces.flows.iter() {
            let exits = regions_of(self, source).flat_map(Region::blocks).filter_map(|block| block.last_op());
            let exits = exits.filter(|last| last.has(Trait::Terminator) && last.successor_ids().is_empty());
            let own = matches!(source, Field::Operands(_)).then(|| (self, self.range_of(source)));
            for (sender, range) in exits.map(|last| (last, 0..last.operands().len())).chain(own) {
                let (first_operand, from) = (range.start + unsent, skipping(sender.operands().slice(range), unsent));
                let results = matches!(target, Field::Results(_)).then(|| (None, self.values_of(target)));
                let targets = regions_of(self, target).map(|region| (Some(region), region.arguments())).chain(results);
                flows.extend(targets.map(|(region, to)| Flow {
                    sender,
                    first_operand,
                    region,
                    from,
                    to: skipping(to, unfilled),
                }));
            }
        }
        flows
    }

    fn as_call(self) -> Option<CallSite<'a>> {
        let (callee, arguments) = self.def().interfaces.call?;
        Some(CallSite { callee: self.properties()[callee], arguments: self.values_of(arguments) })
    }

    /// The memory into which the first result looks.
    fn viewed(self) -> Option<Value<'a>> {
        self.values_of(self.def().interfaces.viewed?).first()
    }
}

#[ext(Origins)]
pub impl<'a> Value<'a> {
    /// The values that control flow may pass in as this one. `None` if there may be others, as for an op's own result.
    fn origins(self) -> Option<Vec<Value<'a>>> {
        if let Some(block) = self.argument_of().filter(|block| !block.is_entry()) {
            return block
                .branches()
                .map(|(branch, index)| branch.successor_operands(index).get(self.position()))
                .collect();
        }
        let owner = self.defining_op().or_else(|| self.argument_of()?.parent_op())?;
        let sent = |flow: Flow<'a>| Some(flow.from.get(flow.to.ids().iter().position(|&id| id == self.id)?));
        owner.flows().into_iter().filter_map(sent).collect::<Option<Vec<_>>>().filter(|origins| !origins.is_empty())
    }
}
