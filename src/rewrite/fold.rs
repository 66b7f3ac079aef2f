//! Folding: an op's result as a constant or as a value that already exists, found without making any op.

use easy_ext::ext;
use smallvec::SmallVec;

use super::{Chains, Rewriter};
use crate::ir::{Attr, Ir, Op, OpId, OpState, Type, Value, ValueId};
use crate::spec::prelude::*;
use crate::spec::{DialectDef, FieldName, Trait};

/// `None` where nothing folds.
pub type Folded = Option<Fold>;

#[derive(Clone, PartialEq, Debug)]
pub enum Fold {
    /// The op's own operands or attributes were changed, through [`Folder::ir`].
    InPlace,
    Value(ValueId),
    Constant(Attr),
    /// A value or a constant for each of several results.
    Each(Vec<Fold>),
}

impl From<Attr> for Fold {
    fn from(constant: Attr) -> Fold {
        Fold::Constant(constant)
    }
}

impl From<ValueId> for Fold {
    fn from(value: ValueId) -> Fold {
        Fold::Value(value)
    }
}

impl From<Value<'_>> for Fold {
    fn from(value: Value) -> Fold {
        Fold::Value(value.id)
    }
}

/// What the folds of one pass keep between them.
#[derive(Default)]
pub struct Memo {
    pub chains: Chains,
    copied_bytes: usize,
}

impl Memo {
    /// Whether to copy a constant for a change to a part of it. Each copy is kept, so the large ones are limited.
    pub fn may_copy(&mut self, bytes: usize) -> bool {
        const MOST_UNCOUNTED: usize = 2048;
        const MOST_IN_ALL: usize = 128 << 20;
        if bytes > MOST_UNCOUNTED {
            self.copied_bytes = self.copied_bytes.saturating_add(bytes);
        }
        bytes <= MOST_UNCOUNTED || self.copied_bytes <= MOST_IN_ALL
    }
}

/// What a `fold` hook is given.
pub struct Folder<'a> {
    pub ir: &'a mut Ir,
    pub memo: &'a mut Memo,
    pub id: OpId,
    constants: SmallVec<[Option<Attr>; 4]>,
}

impl Folder<'_> {
    pub fn op(&self) -> Op<'_> {
        self.ir.op(self.id)
    }

    /// The value of an operand that is a constant.
    pub fn constant(&self, operand: usize) -> Option<Attr> {
        self.constants[operand]
    }

    /// One entry for each operand.
    pub fn constants(&self) -> &[Option<Attr>] {
        &self.constants
    }

    /// The same for a group of operands.
    pub fn constants_of(&self, group: FieldName) -> &[Option<Attr>] {
        &self.constants[self.op().group_range(group)]
    }
}

#[ext(ConstantOp)]
pub impl Op<'_> {
    #[inline]
    fn can_fold(self) -> bool {
        let def = self.def();
        (def.fold.is_some() || def.has(Trait::Commutative) || def.has(Trait::Idempotent)) && !def.has(Trait::Constant)
    }

    /// The value of an op with the trait `constant`: its first inherent attribute, or the attribute that
    /// `data constant_value(#dialect.name)` names. With `data is_zero`, a builtin type has its own zero.
    #[inline]
    fn constant(self) -> Option<Attr> {
        if self.has(Trait::Constant) { self.constant_value() } else { None }
    }

    #[inline(never)]
    fn constant_value(self) -> Option<Attr> {
        match self.def().data("constant_value") {
            Some(_)
                if self.def().data("is_zero").is_some()
                    && let Some(zero) = builtin_zero(self.result(0).ty()) =>
            {
                Some(zero)
            }
            Some([crate::spec::Term::Reference(name, _)]) => {
                Some(Attr::with_params(crate::spec::ParamDef::named(name)?.kind, &[]))
            }
            _ => *self.properties().first()?,
        }
    }
}

fn builtin_zero(ty: Type) -> Option<Attr> {
    match ty {
        _ if ty.is_integer_or_index() => Some(Attr::int(ty, 0)),
        _ if ty.is_float() => Some(Attr::float_bits(ty, 0)),
        _ if ty.is_vector() => Some(Attr::splat(ty, builtin_zero(ty.element()?)?)),
        _ => None,
    }
}

#[ext(ConstantValue)]
pub impl Value<'_> {
    #[inline]
    fn constant(self) -> Option<Attr> {
        self.defining_op()?.constant()
    }

    /// The value of a scalar integer or index constant, sign-extended.
    fn constant_int(self) -> Option<i64> {
        self.constant()?.as_i64()
    }
}

/// Runs the op's hook and then, unless that replaced the op, what its traits imply. A constant does not fold.
#[inline]
pub(super) fn fold(ir: &mut Ir, memo: &mut Memo, id: OpId) -> Folded {
    if ir.op(id).can_fold() { run_folds(ir, memo, id) } else { None }
}

/// What the op would fold to if its operands were these constants. The op stays as it is.
pub fn fold_assuming(ir: &mut Ir, id: OpId, constants: &[Option<Attr>]) -> Folded {
    let (hook, before) = (ir.op(id).def().fold, ir.state_of(id));
    let memo = &mut Memo::default();
    let folded = hook.and_then(|hook| hook(&mut Folder { ir, memo, id, constants: constants.into() }));
    let folded = folded.or_else(|| fold_traits(ir, id));
    if ir.op(id).operands().ids() != &before.operands[..] {
        ir.set_operands(id, &before.operands);
    }
    before.properties.iter().enumerate().for_each(|(slot, &value)| ir.set_property(id, slot, value));
    folded.filter(|fold| !matches!(fold, Fold::Value(value) if ir.op(id).results().ids() == [*value]))
}

#[inline(never)]
fn run_folds(ir: &mut Ir, memo: &mut Memo, id: OpId) -> Folded {
    let by_hook = ir.op(id).def().fold.and_then(|hook| {
        let mut constants = SmallVec::new();
        ir.op(id).operands().for_each(|value| constants.push(value.constant()));
        hook(&mut Folder { ir, memo, id, constants })
    });
    match by_hook {
        Some(Fold::Value(value)) if ir.op(id).results().ids() == [value] => fold_traits(ir, id).or(Some(Fold::InPlace)),
        None | Some(Fold::InPlace) => fold_traits(ir, id).or(by_hook),
        replaced => replaced,
    }
}

fn fold_traits(ir: &mut Ir, id: OpId) -> Folded {
    let op = ir.op(id);
    let is_constant = |value: Value| value.defining_op().is_some_and(|op| op.has(Trait::Constant));
    if op.has(Trait::Commutative) && !op.operands().map(is_constant).is_sorted() {
        let mut operands = op.operands().id_list();
        operands.sort_by_key(|&value| is_constant(ir.value(value)));
        ir.set_operands(id, &operands);
        return Some(Fold::InPlace);
    }
    let repeats = match *op.operands().ids() {
        _ if !op.has(Trait::Idempotent) => false,
        [only] => ir.value(only).defined_by(op.kind()).is_some(),
        [first, second] => first == second,
        _ => false,
    };
    repeats.then(|| op.operand(0).into())
}

impl Rewriter<'_> {
    /// A constant op, as a dialect would make it for a fold.
    pub fn materialize(&mut self, dialect: &str, value: Attr, ty: Type) -> Option<ValueId> {
        let state = DialectDef::named(dialect)?.materialize?(value, ty, self.loc)?;
        Some(self.emit(state))
    }

    /// The values that stand for a folded op's results. Constants are made only if all of them can be.
    pub(super) fn realize(&mut self, op: OpId, fold: Fold) -> Option<Vec<ValueId>> {
        let op = self.op(op);
        let parts = if let Fold::Each(parts) = fold { parts } else { vec![fold] };
        let plan = |(part, result): (Fold, Value)| match part {
            Fold::Value(value) => Some(Ok(value)),
            Fold::Constant(value) => {
                DialectDef::named(op.dialect())?.materialize?(value, result.ty(), op.loc()).map(Err)
            }
            _ => None,
        };
        let plans: Vec<_> = parts.into_iter().zip(op.results()).map(plan).collect::<Option<_>>()?;
        Some(plans.into_iter().map(|plan| plan.unwrap_or_else(|state| self.emit(state))).collect())
    }

    /// Folds in place for as long as that works, and gives the last outcome.
    pub(super) fn fold_fully(&mut self, op: OpId) -> Folded {
        // Ops in a graph region can use each other's results, and then fold in place forever.
        const MOST_ROUNDS: usize = 64;
        // Only under a driver are all changes noted.
        if self.worklist.is_none() && self.deferred.is_none() {
            self.memo.chains = Chains::default();
        }
        let mut outcome = fold(self.ir, &mut self.memo, op)?;
        for _ in 0..MOST_ROUNDS {
            let Some(next) = (outcome == Fold::InPlace).then(|| fold(self.ir, &mut self.memo, op)).flatten() else {
                break;
            };
            outcome = next;
        }
        Some(outcome)
    }

    /// The results of a new op, or what they fold to.
    pub fn create_folded(&mut self, state: OpState) -> Vec<ValueId> {
        let op = self.ir.create(state);
        self.ir.insert(op, self.place());
        match self.fold_fully(op).and_then(|fold| self.realize(op, fold)) {
            Some(values) => {
                self.ir.erase(op);
                values
            }
            None => {
                self.inserted(op);
                self.op(op).results().ids().to_vec()
            }
        }
    }

    /// [`Rewriter::create_folded`] for an op with one result.
    pub fn emit_folded(&mut self, state: OpState) -> ValueId {
        self.create_folded(state)[0]
    }
}
