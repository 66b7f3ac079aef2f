//! Branches, loops and regions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Coded, Coder, Regs, Relation, Spread};
use crate::ir::{Block, BlockId, Op, Region};
use crate::simulate::machine::code::{Action, Flow};
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{BOOL, Reg, Scalar};
use crate::spec::Trait;
use crate::spec::prelude::*;

#[derive(Clone, Copy)]
pub struct Label(usize);

/// A piece of a region's code.
enum Piece<'a> {
    Block(Block<'a>),
    /// The end of the loop that this block heads, where its lanes meet before they go round.
    Latch(Block<'a>),
}

/// The reachable blocks, each loop's together and otherwise each before its successors.
fn arrange(entry: Block) -> Vec<Piece> {
    let (mut order, mut seen, mut stack) = (Vec::new(), FxHashSet::from_iter([entry.id]), vec![(entry, 0)]);
    while let Some((block, done)) = stack.pop() {
        let Some(&next) = block.successor_ids().iter().rev().nth(done) else {
            order.push(block);
            continue;
        };
        stack.push((block, done + 1));
        stack.extend(seen.insert(next).then(|| (entry.ir.block(next), 0)));
    }
    order.reverse();
    let numbers: FxHashMap<BlockId, usize> = order.iter().enumerate().map(|(number, it)| (it.id, number)).collect();
    // A piece sorts by the heads of the loops around it, and then by its own number.
    let (mut keys, mut pieces) = (vec![Vec::new(); order.len()], Vec::new());
    for (head, &block) in order.iter().enumerate() {
        let later = |block: Block| -> Vec<usize> {
            block.predecessors().filter_map(|it| numbers.get(&it.id).copied()).filter(|&it| it >= head).collect()
        };
        let (mut pending, mut inside) = (later(block), FxHashSet::from_iter([head]));
        let is_head = !pending.is_empty();
        while let Some(number) = pending.pop() {
            if inside.insert(number) {
                keys[number].push(head);
                pending.extend(later(order[number]));
            }
        }
        let key = [&keys[head][..], &[head]].concat();
        pieces.extend(is_head.then(|| ([&key[..], &[usize::MAX]].concat(), Piece::Latch(block))));
        pieces.push((key, Piece::Block(block)));
    }
    pieces.sort_by(|a, b| a.0.cmp(&b.0));
    pieces.into_iter().map(|(_, piece)| piece).collect()
}

/// Takes the counters and the carried values.
type LoopBody<'b, 'a> = dyn FnMut(&mut Coder<'a>, &[Reg], &[Reg]) -> Coded + 'b;

impl<'a> Coder<'a> {
    pub fn label(&mut self) -> Label {
        self.draft.labels.push(0);
        Label(self.draft.labels.len() - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.draft.labels[label.0] = self.draft.function.code.len();
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Action::Jump(label.0));
    }

    /// Goes on if the condition holds, and to the label otherwise.
    pub fn skip_unless(&mut self, condition: Reg, label: Label) {
        let next = self.label();
        self.emit(Action::Branch(condition, [next.0, label.0]));
        self.place(next);
    }

    pub fn when(&mut self, condition: Reg, body: impl FnOnce(&mut Self) -> Coded) -> Coded {
        match self.value_of(condition) {
            Some(0) => {}
            Some(_) => _ = body(self)?,
            None => {
                let end = self.label();
                self.skip_unless(condition, end);
                body(self)?;
                self.place(end);
            }
        }
        Ok(Vec::new())
    }

    /// What `body` gives where the condition holds, and `otherwise` elsewhere.
    pub fn guarded(&mut self, condition: Reg, otherwise: &[Reg], body: impl FnOnce(&mut Self) -> Coded) -> Coded {
        if self.value_of(condition) == Some(1) {
            return body(self);
        }
        let results = self.variables(otherwise);
        self.when(condition, |coder| body(coder).inspect(|values| coder.assign(&results, values)))?;
        Ok(results)
    }

    /// Runs the first arm whose condition holds, or else the arm after them.
    pub fn choose(
        &mut self,
        conditions: &[Reg],
        types: &[Scalar],
        mut arm: impl FnMut(&mut Self, usize) -> Coded,
    ) -> Coded {
        let (results, end): (Regs, _) = (types.iter().map(|&ty| self.fresh(ty)).collect(), self.label());
        for (index, &condition) in conditions.iter().enumerate() {
            let next = self.label();
            self.skip_unless(condition, next);
            arm(self, index).inspect(|values| self.assign(&results, values))?;
            self.jump(end);
            self.place(next);
        }
        arm(self, conditions.len()).inspect(|values| self.assign(&results, values))?;
        self.place(end);
        Ok(results)
    }

    /// A loop from a lower bound to below an upper one, whose body maps the carried values to the next.
    pub fn count(
        &mut self,
        [lower, upper, step]: [Reg; 3],
        is_signed: bool,
        starts: &[Reg],
        body: impl FnOnce(&mut Self, Reg, &[Reg]) -> Coded,
    ) -> Coded {
        let ([top, end], ones) = ([self.label(), self.label()], lower.ty.ones());
        let variables = self.variables(&[&[lower], starts].concat());
        let enters = self.relate(if is_signed { Relation::Slt } else { Relation::Ult }, lower, upper);
        self.skip_unless(enters, end);
        let advances = self.relate_to(if is_signed { Relation::Sgt } else { Relation::Ne }, step, 0);
        self.demand(advances, Kind::Undefined, "has a step that is not positive");
        self.place(top);
        let (counter, values) = (variables[0], body(self, variables[0], &variables[1..])?);
        // Comparing the next value instead would go wrong where that wraps.
        let goes_on = match self.value_of(upper).zip(self.value_of(step)).filter(|_| !counter.ty.is_wide()) {
            Some((upper, step)) => {
                let [upper, step, ones] = [upper, step, ones].map(|number| number as u64);
                self.inline([counter], BOOL, Spread::All, move |[at]| {
                    Some((upper.wrapping_sub(at as u64) & ones > step).into())
                })
            }
            None => self.inline([counter, upper, step], BOOL, Spread::All, move |[counter, upper, step]| {
                Some((upper.wrapping_sub(counter) & ones > step).into())
            }),
        };
        self.assign(&variables[1..], &values);
        self.write_formula([counter, step], counter, Spread::All, |[counter, step]| Some(counter.wrapping_add(step)));
        self.emit(Action::Branch(goes_on, [top.0, end.0]));
        self.place(end);
        Ok(variables[1..].to_vec())
    }

    /// Nested loops, the first outermost.
    pub fn nest(
        &mut self,
        ranges: &[[Reg; 3]],
        counters: &[Reg],
        starts: &[Reg],
        body: &mut LoopBody<'_, 'a>,
    ) -> Coded {
        const MOST_LOOPS: usize = 4096;
        match ranges.split_first() {
            _ if ranges.len() > MOST_LOOPS => Err(format!("has more than {MOST_LOOPS} dimensions")),
            None => body(self, counters, starts),
            Some((&range, inner)) => self.count(range, true, starts, |coder, counter, carried| {
                coder.nest(inner, &[counters, &[counter]].concat(), carried, body)
            }),
        }
    }

    /// Runs `body` for each position below the sizes.
    pub fn each_index(&mut self, sizes: &[Reg], mut body: impl FnMut(&mut Self, &[Reg]) -> Coded) -> Coded {
        let (zero, one) = (self.index(0), self.index(1));
        let ranges: Vec<_> = sizes.iter().map(|&size| [zero, size, one]).collect();
        self.nest(&ranges, &[], &[], &mut |coder, indices, _| body(coder, indices).map(|_| Vec::new()))
    }

    /// Runs `body` for one lane at a time.
    pub fn serially(&mut self, body: impl FnOnce(&mut Self) -> Coded) -> Coded {
        if self.is_host() {
            return body(self);
        }
        let ([top, again, end], is_first) = ([(); 3].map(|()| self.label()), self.fresh(BOOL));
        self.place(top);
        self.effect(move |cx| {
            cx.lanes().for_each(|lane| cx.regs.row(is_first)[lane].set((lane == cx.first_lane()).into()));
            Ok(Flow::Next)
        });
        self.skip_unless(is_first, again);
        let results = body(self)?;
        self.jump(end);
        self.place(again);
        self.jump(top);
        self.place(end);
        Ok(results)
    }

    /// Goes to a successor of the op.
    pub fn branch(&mut self, op: Op, successor: usize) -> Coded {
        let (target, values) = (op.successor(successor), self.all(op.successor_operands(successor)));
        self.assign(&self.all(target.arguments()), &values);
        let label = *self.draft.targets.get(&target.id).ok_or("branches out of its region")?;
        self.jump(Label(label));
        Ok(Vec::new())
    }

    /// Runs a region on arguments, and gives the operands of the terminator that leaves it.
    pub fn region(&mut self, region: Region<'a>, arguments: &[Reg]) -> Coded {
        let Some(entry) = region.entry() else { return Ok(Vec::new()) };
        self.bind(entry.arguments(), arguments)?;
        let is_scope =
            self.draft.scopes.is_empty() || region.parent_op().is_some_and(|op| op.has(Trait::AllocationScope));
        let code = |c: &mut Self| if region.has_one_block() { Ok(c.block(entry)) } else { c.blocks(region, entry) };
        if is_scope { self.scoped(code) } else { code(self) }
    }

    /// Frees at its end what the code allocates on the stack.
    pub(super) fn scoped(&mut self, code: impl FnOnce(&mut Self) -> Coded) -> Coded {
        self.draft.scopes.push(false);
        let (depth, results) = (self.draft.scopes.len(), code(self));
        if self.draft.scopes.pop() == Some(true) {
            self.act(&[], move |cx, lane, _| {
                let depths = [cx.call_depth, depth];
                cx.unwind(lane, |_, own| own >= depths);
                Ok(())
            })?;
        }
        results
    }

    fn block(&mut self, block: Block<'a>) -> Regs {
        self.hold(block.arguments());
        block.ops().for_each(|op| self.op(op));
        let terminator = block.last_op().filter(|op| op.has(Trait::Terminator));
        terminator.map(|op| self.all(op.operands())).unwrap_or_default()
    }

    fn blocks(&mut self, region: Region<'a>, entry: Block<'a>) -> Coded {
        let (mut results, end, mut heads, mut latches) =
            (Vec::new(), self.label(), FxHashMap::default(), FxHashMap::default());
        let pieces = arrange(entry);
        for block in region.blocks().skip(1) {
            let variables: Regs = self.scalars_of(block.arguments())?.into_iter().map(|ty| self.fresh(ty)).collect();
            self.bind(block.arguments(), &variables)?;
        }
        for piece in &pieces {
            let label = self.label();
            match piece {
                Piece::Block(block) => {
                    _ = (heads.insert(block.id, label), self.draft.targets.insert(block.id, label.0))
                }
                Piece::Latch(block) => _ = latches.insert(block.id, label),
            }
        }
        for piece in pieces {
            match piece {
                Piece::Block(block) => {
                    self.place(heads[&block.id]);
                    self.draft.targets.extend(latches.get(&block.id).map(|latch| (block.id, latch.0)));
                    let values = self.block(block);
                    if block.successor_ids().is_empty() {
                        if results.is_empty() {
                            results = self.fresh_like(&values);
                        }
                        self.assign(&results, &values);
                        self.jump(end);
                    }
                }
                Piece::Latch(block) => {
                    self.place(latches[&block.id]);
                    // An endless loop is found here.
                    let branch = block.branches().next().map_or(self.draft.site, |(op, _)| self.program.site_of(op));
                    let outer = std::mem::replace(&mut self.draft.site, branch);
                    self.jump(heads[&block.id]);
                    self.draft.site = outer;
                }
            }
        }
        self.place(end);
        Ok(results)
    }
}
