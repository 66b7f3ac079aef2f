//! The clauses `loop`, `call`, `views` and `flow`.

use super::term::Item;
use super::{Fault, Field, List, OpDef, Term};

#[derive(Default)]
pub struct Clauses {
    pub loops: List<Field>,
    /// The slot of the callee, and the group of arguments.
    pub call: Option<(usize, Field)>,
    pub viewed: Option<Field>,
    /// Each target with one source.
    pub flows: List<[Port; 2]>,
}

/// A group of operands or results, or a region, without so many of its first values.
#[derive(Clone, Copy)]
pub struct Port(pub Field, pub usize);

impl OpDef {
    pub(super) fn add_interface(&mut self, keyword: &str, item: &Item) -> Result<(), Fault> {
        let field = self.expect_field(item.head.expect_name()?)?;
        match (keyword, field, item.head.arguments()) {
            ("loop", Field::Region(_), []) => self.interfaces.loops.to_mut().push(field),
            ("loop", ..) => return Err("a loop names the regions that it repeats".into()),
            ("views", Field::Operands(_), []) => self.interfaces.viewed = Some(field),
            ("views", ..) => return Err("a view names the operand that its first result looks into".into()),
            ("call", Field::Attr(slot), [arguments])
                if let arguments @ Field::Operands(_) = self.expect_field(arguments.expect_name()?)? =>
            {
                self.interfaces.call = Some((slot, arguments));
            }
            ("call", ..) => return Err("a call names an attribute and operands: `call callee(arguments)`".into()),
            _ => self.add_flows(self.port(&item.head)?, item.value.as_ref().ok_or("a flow needs `= source`")?)?,
        }
        Ok(())
    }

    pub fn call_arguments(&self) -> Option<Field> {
        Some(self.interfaces.call?.1)
    }

    pub fn has_flows(&self) -> bool {
        !self.interfaces.flows.is_empty()
    }

    fn port(&self, term: &Term) -> Result<Port, Fault> {
        let skipped = term.arguments().first().map_or(Ok(0), Term::expect_int)?;
        let skipped = usize::try_from(skipped).map_err(|_| "a count cannot be negative")?;
        Ok(Port(self.expect_field(term.expect_name()?)?, skipped))
    }

    fn add_flows(&mut self, target: Port, sources: &Term) -> Result<(), Fault> {
        if let Term::Either(first, second) = sources {
            return self.add_flows(target, first).and_then(|()| self.add_flows(target, second));
        }
        let source = self.port(sources)?;
        if !matches!(
            (target.0, source.0),
            (Field::Region(_) | Field::Results(_), Field::Region(_) | Field::Operands(_))
        ) {
            return Err("values flow from operands or a region, to results or a region".into());
        }
        self.interfaces.flows.to_mut().push([target, source]);
        Ok(())
    }
}
