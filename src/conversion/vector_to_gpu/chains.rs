//! Finds the chains of ops that hand matrices to each other, and converts those that can be converted as a whole: a
//! matrix that is spread over a subgroup is of no use to any other op.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Ir, Op, OpId, Type, Value, ValueId, Values};
use crate::rewrite::Rewriter;
use crate::spec::ops::scf::{FOR, For, YIELD};
use crate::spec::ops::vector::CONTRACT;

/// Which operand of a product a matrix is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Left,
    Right,
    Sum,
}

impl Role {
    /// `None` if the op is no contraction, or the value none of its factors.
    pub fn as_factor(value: Value, op: Op) -> Option<Role> {
        let side = [Role::Left, Role::Right].into_iter().zip(op.operands()).find(|&(_, factor)| factor == value);
        side.filter(|_| op.is(CONTRACT)).map(|(role, _)| role)
    }
}

/// What becomes of an op.
pub enum Outcome {
    /// A value gets a spread counterpart of this type.
    Gives(ValueId, Type),
    Writes,
    /// A loop or its terminator, which passes counterparts on.
    Carries,
}

/// A family of matrix ops.
pub trait Matrices {
    /// Whether the ops of a chain that have their operands are converted although others do not.
    const CONVERTS_PARTS: bool;

    /// Whether a chain is sought from this op.
    fn starts_chain(&self, op: Op) -> bool;

    /// Whether an op other than a loop may be part of a chain.
    fn admits(&self, op: Op) -> bool;

    /// `operands` has the types of the counterparts of its vector operands. `None` rules out the chain.
    fn plan(&mut self, op: Op, operands: &[Type]) -> Option<Outcome>;

    /// Makes the counterpart that was planned, which has the type `ty` unless the op writes.
    fn emit(&self, rewriter: &mut Rewriter, op: OpId, operands: &[ValueId], ty: Option<Type>) -> Option<ValueId>;
}

fn vectors(values: Values) -> impl Iterator<Item = Value> + Clone {
    values.filter(|value| value.ty().is_vector())
}

/// It makes a vector of none, and can serve several chains and other users too.
fn is_source(op: Op) -> bool {
    vectors(op.operands()).next().is_none()
}

fn carried(op: Op) -> Values {
    op.region(0).arguments().slice(1..)
}

fn neighbours<'a>(op: Op<'a>, visit: &mut impl FnMut(Op<'a>)) {
    if op.is(YIELD) {
        op.parent().into_iter().for_each(&mut *visit);
    }
    for operand in vectors(op.operands()) {
        let owner = || operand.argument_of()?.parent_op().filter(|owner| vectors(owner.results()).next().is_some());
        operand.defining_op().or_else(owner).into_iter().for_each(&mut *visit);
    }
    if op.is(FOR) {
        vectors(carried(op))
            .flat_map(Value::users)
            .chain(op.body().and_then(|body| body.last_op()))
            .for_each(&mut *visit);
    }
    vectors(op.results()).flat_map(Value::users).for_each(visit);
}

fn chain_of<'a>(start: Op<'a>, seen: &mut FxHashSet<OpId>) -> Vec<Op<'a>> {
    let (mut chain, mut members, mut next) = (vec![start], FxHashSet::from_iter([start.id]), 0);
    while let Some(&op) = chain.get(next) {
        next += 1;
        if !is_source(op) {
            seen.insert(op.id);
            neighbours(op, &mut |other| chain.extend(members.insert(other.id).then_some(other)));
        }
    }
    chain
}

/// The ops to convert, each with what it gives. `None` if the chain has to stay.
fn plan<M: Matrices>(chain: &[Op], matrices: &mut M) -> Option<Vec<(OpId, Outcome)>> {
    chain.iter().all(|&op| op.is(FOR) || op.is(YIELD) || matrices.admits(op)).then_some(())?;
    let (mut types, mut steps) = (FxHashMap::<ValueId, Type>::default(), Vec::new());
    let (mut is_partial, mut carries) = (false, false);
    for &op in chain {
        let outcome = match op.kind() {
            FOR => {
                for ((init, argument), result) in For(op).init_args().zip(carried(op)).zip(op.results()) {
                    let Some(&ty) = types.get(&init.id) else { continue };
                    types.extend([(argument.id, ty), (result.id, ty)]);
                    carries = true;
                }
                Outcome::Carries
            }
            YIELD => {
                let mut pairs = op.operands().zip(op.parent().filter(|parent| parent.is(FOR))?.results());
                pairs.all(|(sent, result)| types.get(&sent.id) == types.get(&result.id)).then_some(Outcome::Carries)?
            }
            // An earlier op has taken care of it.
            _ if op.results().first().is_some_and(|result| types.contains_key(&result.id)) => continue,
            _ => {
                let operands: Option<Vec<_>> = vectors(op.operands()).map(|it| types.get(&it.id).copied()).collect();
                is_partial |= operands.is_none();
                let Some(operands) = operands else { continue };
                matrices.plan(op, &operands)?
            }
        };
        if let Outcome::Gives(value, ty) = outcome {
            types.insert(value, ty);
        }
        steps.push((op.id, outcome));
    }
    // A loop stops updating the vectors that have counterparts, so nothing may be left that needs them.
    (!is_partial || M::CONVERTS_PARTS && !carries).then_some(steps)
}

pub fn convert(ir: &mut Ir, root: OpId, matrices: &mut impl Matrices) {
    let order: FxHashMap<OpId, usize> = ir.op(root).preorder().map(|op| op.id).zip(0..).collect();
    let (mut seen, mut steps) = (FxHashSet::default(), Vec::new());
    for op in ir.op(root).preorder() {
        if !is_source(op) && !seen.contains(&op.id) && matrices.starts_chain(op) {
            let mut chain = chain_of(op, &mut seen);
            chain.sort_by_key(|op| order.get(&op.id));
            let is_inside = chain.iter().all(|op| op.id != root && order.contains_key(&op.id));
            steps.extend(is_inside.then(|| plan(&chain, matrices)).flatten().into_iter().flatten());
        }
    }
    steps.sort_by_key(|(op, _)| order[op]);
    steps.dedup_by_key(|(op, _)| *op);
    let mut counterparts = Counterparts::default();
    for (op, outcome) in steps {
        let rewriter = &mut Rewriter::new(ir, op);
        let operands = counterparts.of(rewriter.op(op).operands());
        match (rewriter.op(op).kind(), outcome) {
            (FOR, _) => counterparts.carry(rewriter, op),
            (YIELD, _) => counterparts.send(rewriter, op),
            (_, Outcome::Gives(value, ty)) => {
                counterparts.0.extend(matrices.emit(rewriter, op, &operands, Some(ty)).map(|new| (value, new)));
            }
            (_, Outcome::Writes) => {
                matrices.emit(rewriter, op, &operands, None);
                rewriter.erase(op);
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct Counterparts(FxHashMap<ValueId, ValueId>);

impl Counterparts {
    fn of(&self, values: Values) -> Vec<ValueId> {
        values.filter_map(|value| self.0.get(&value.id).copied()).collect()
    }

    /// Lets a loop carry the counterparts of its values after them.
    fn carry(&mut self, rewriter: &mut Rewriter, id: OpId) {
        let op = rewriter.op(id);
        let Some(body) = op.body().map(|body| body.id) else { return };
        let (inits, count, region) = (For(op).init_args(), op.results().len(), op.region(0).id);
        let added: Vec<_> = inits.enumerate().filter_map(|(index, it)| Some((index, *self.0.get(&it.id)?))).collect();
        let mut state = rewriter.ir.state_of(id);
        state.operands.extend(added.iter().map(|&(_, init)| init));
        state.result_types.extend(added.iter().map(|&(_, init)| rewriter.ty(init)));
        state.attributes.clear();
        state.regions.clear();
        let new = rewriter.create(state);
        rewriter.inline_region(region, rewriter.op(new).region(0).id, None);
        let results = rewriter.op(new).results().id_list();
        for (&(index, init), &result) in added.iter().zip(&results[count..]) {
            let argument = rewriter.ir.add_argument(body, rewriter.ty(init), rewriter.value(init).loc());
            self.0.extend([(results[index], result), (rewriter.ir.block(body).argument(index + 1).id, argument)]);
        }
        rewriter.replace(id, &results[..count]);
    }

    /// Yields the counterparts, and in place of their vectors the first values, so that the old ops fall out of use.
    fn send(&self, rewriter: &mut Rewriter, id: OpId) {
        let op = rewriter.op(id);
        let Some(inits) = op.parent().map(|parent| For(parent).init_args()) else { return };
        let kept = op.operands().zip(inits).map(|(sent, init)| if self.0.contains_key(&sent.id) { init } else { sent });
        let operands: Vec<_> = kept.map(|value| value.id).chain(self.of(op.operands())).collect();
        rewriter.ir.set_operands(id, &operands);
    }
}
