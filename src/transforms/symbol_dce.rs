//! Erases the symbols that nothing live refers to and that nothing outside could.

use rustc_hash::FxHashSet;

use super::symbol_uses::{is_discardable, is_hidden, is_symbol, ops_in_scope, references_of};
use crate::ir::{Ir, Op, OpId, Result};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::verify::SymbolTables;

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let root = ir.op(root);
    if !root.has(Trait::SymbolTable) {
        return Err(root.error(" was scheduled to run under SymbolDCE, but does not define a symbol table"));
    }
    let mut liveness = Liveness::default();
    liveness.visit_table(root, root.parent().is_none() || is_hidden(root))?;
    let symbols = root.preorder().filter(|op| op.has(Trait::SymbolTable)).flat_map(Op::children);
    let dead = symbols.filter(|&op| is_symbol(op) && !liveness.live.contains(&op.id));
    for op in dead.map(|op| op.id).collect::<Vec<_>>() {
        ir.erase(op);
    }
    Ok(())
}

#[derive(Default)]
struct Liveness {
    live: FxHashSet<OpId>,
    tables: SymbolTables,
}

impl Liveness {
    fn visit_table(&mut self, table: Op, hidden: bool) -> Result {
        let mut pending: Vec<Op> =
            table.children().filter(|&op| !is_discardable(op, hidden) && self.live.insert(op.id)).collect();
        let mut references = Vec::new();
        while let Some(user) = pending.pop() {
            for op in ops_in_scope(user) {
                if op.has(Trait::SymbolTable) {
                    self.visit_table(op, hidden || is_hidden(op))?;
                } else if op.regions().len() == 1 && op.ir.settings.dialects.dialect(op.dialect()).is_none() {
                    return Err(user.plain_error(
                        "operation contains potentially unknown symbol table, meaning that we can't reliable compute \
                         symbol uses",
                    ));
                }
                references_of(op, &mut |reference| references.push(reference));
            }
            let Some(scope) = user.parent() else { continue };
            for reference in references.drain(..) {
                let Some(symbol) = self.tables.lookup_in(scope, reference) else { continue };
                let path = symbol.self_and_ancestors().take_while(|op| op.id != scope.id);
                pending.extend(path.filter(|op| self.live.insert(op.id)));
            }
        }
        Ok(())
    }
}
