//! Turns functions into the machine's code. The meanings of ops are written with the methods of [`Coder`].
//!
//! A value is a list of scalar registers: a vector's elements, a struct's members, a memref's descriptor. So whatever only
//! rearranges them, an `unrealized_conversion_cast` included, costs nothing at run time.

mod constants;
mod control;
mod floats;
mod ids;
mod integers;
mod lanes;
pub mod layout;
mod lifetimes;
mod link;
mod memory;
mod profile;
mod scalar;
mod tensors;

use smallvec::SmallVec;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::ids::Id;
pub use self::integers::{Binary, Relation};
pub use self::link::{Linked, Setting, stated_device};
pub use self::memory::MemRef;
pub use self::scalar::Spread;
use super::machine::code::{Action, Flow, Function, Instruction};
use super::machine::context::Context;
use super::machine::fault::{Checked, Kind, Site};
use super::machine::grid::Device;
use super::machine::registers::{BOOL, Datum, I64, Reg, Scalar};
use crate::ir::{BlockId, Op, OpId, OpKind, Type, Value, ValueId, Values};
use crate::spec::ops::{arith, llvm, vector};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

pub type Regs = Vec<Reg>;
/// The error says, after the op's name, why it cannot be simulated.
pub type Coded<T = Regs> = Result<T, String>;

/// Emits an op's code, and gives the registers of all its results.
pub type Code = for<'a> fn(&mut Coder<'a>, Op<'a>) -> Coded;
/// The same for a function that the program only declares. It takes the name, the arguments and the result types.
pub type Builtin = fn(&mut Coder, &str, &[Reg], &[Scalar]) -> Coded;

#[derive(Clone, Copy)]
pub struct Meanings {
    pub of_op: fn(Op) -> Option<Code>,
    pub of_function: fn(&str) -> Option<Builtin>,
}

/// For the instructions and registers of a whole program.
pub const MOST_CODE: usize = 1 << 25;

/// The function that is being made.
#[derive(Default)]
struct Draft {
    function: Function,
    device: Option<Device>,
    site: Site,
    values: FxHashMap<ValueId, Regs>,
    constants: FxHashMap<(u128, bool), u32>,
    constant_in: FxHashMap<u32, u128>,
    /// Where each label stands. Jumps hold labels until the function is finished.
    labels: Vec<usize>,
    /// The label that a branch from the present block takes to each block.
    targets: FxHashMap<BlockId, usize>,
    /// For each open allocation scope, whether something was allocated in it.
    scopes: Vec<bool>,
    /// Plain loads that only fetch the first guess of a compare-and-swap loop.
    guesses: FxHashSet<OpId>,
    lifetimes: lifetimes::Lifetimes,
    /// Whether a tensor stands for one of its elements.
    is_on_elements: bool,
}

pub struct Coder<'a> {
    draft: Draft,
    program: link::Program<'a>,
    codes: FxHashMap<OpKind, Option<Code>>,
    size: usize,
    /// The mask of the `vector.mask` around the present op.
    pub mask: Option<Regs>,
    /// Those of the linalg op around the present op.
    pub counters: Regs,
    /// Whether the accesses of kernels are counted.
    pub is_profiled: bool,
}

pub fn fixed<const N: usize>(regs: &[Reg]) -> Coded<[Reg; N]> {
    regs.try_into().map_err(|_| format!("has {} scalars where the simulator expects {N}", regs.len()))
}

impl<'a> Coder<'a> {
    pub fn device(&self) -> Coded<Device> {
        self.draft.device.ok_or_else(|| "runs only in a kernel".into())
    }

    pub fn is_host(&self) -> bool {
        self.draft.device.is_none()
    }

    pub fn wave_size(&self) -> usize {
        self.draft.device.map_or(1, |device| device.wave_size as usize)
    }

    pub fn site(&self) -> Site {
        self.draft.site
    }

    /// Refuses before so many more instructions are made.
    pub fn afford(&self, count: usize) -> Coded<()> {
        match self.size.saturating_add(count) > MOST_CODE {
            true => Err(format!("makes the program longer than {MOST_CODE} steps of the simulator")),
            false => Ok(()),
        }
    }

    pub fn fresh(&mut self, ty: Scalar) -> Reg {
        let slot = self.draft.function.slots;
        self.draft.function.slots += 1 + u32::from(ty.is_wide());
        Reg { slot, ty }
    }

    pub fn fresh_like(&mut self, regs: &[Reg]) -> Regs {
        regs.iter().map(|reg| self.fresh(reg.ty)).collect()
    }

    pub fn constant(&mut self, ty: Scalar, bits: u128) -> Reg {
        let bits = bits & ty.ones();
        if let Some(&slot) = self.draft.constants.get(&(bits, ty.is_wide())) {
            return Reg { slot, ty };
        }
        let reg = self.fresh(ty);
        let words = [(reg.slot, bits as u64), (reg.slot + 1, (bits >> 64) as u64)];
        self.draft.function.constants.extend(words.into_iter().filter(|&(_, word)| word != 0));
        self.draft.constants.insert((bits, ty.is_wide()), reg.slot);
        self.draft.constant_in.insert(reg.slot, bits);
        reg
    }

    pub fn int(&mut self, ty: Scalar, number: i64) -> Reg {
        self.constant(ty, i128::from(number) as u128)
    }

    pub fn index(&mut self, number: impl TryInto<i64>) -> Reg {
        self.int(I64, number.try_into().unwrap_or(-1))
    }

    pub fn truth(&mut self, holds: bool) -> Reg {
        self.constant(BOOL, holds.into())
    }

    pub fn value_of(&self, reg: Reg) -> Option<u128> {
        self.draft.constant_in.get(&reg.slot).copied()
    }

    pub fn poison(&mut self, ty: Scalar) -> Reg {
        let reg = self.fresh(ty);
        self.draft.function.poisons.push((reg.slot, self.draft.site));
        reg
    }

    pub fn poisons(&mut self, types: &[Scalar]) -> Regs {
        let mut made = FxHashMap::default();
        types.iter().map(|&ty| *made.entry(ty).or_insert_with(|| self.poison(ty))).collect()
    }

    pub fn scalars(&self, ty: Type) -> Coded<Vec<Scalar>> {
        let is_element = self.draft.is_on_elements && ty.is_tensor();
        layout::scalars(if is_element { ty.element_or_self() } else { ty }, self.wave_size())
    }

    pub fn scalars_of(&self, values: Values) -> Coded<Vec<Scalar>> {
        Ok(values.types().map(|ty| self.scalars(ty)).collect::<Coded<Vec<_>>>()?.concat())
    }

    /// Empty for a value of a type that cannot be simulated, whose definition has ended the run.
    pub fn get(&self, value: Value) -> Regs {
        self.draft.values.get(&value.id).cloned().unwrap_or_default()
    }

    pub fn all(&self, values: Values) -> Regs {
        values.flat_map(|value| self.get(value)).collect()
    }

    /// Of a value whose type is a scalar.
    pub fn one(&self, value: Value) -> Reg {
        self.draft.values.get(&value.id).and_then(|regs| regs.first().copied()).unwrap_or(Reg { slot: 0, ty: BOOL })
    }

    pub fn operands<const N: usize>(&self, op: Op) -> Coded<[Reg; N]> {
        fixed(&self.all(op.operands()))
    }

    /// Gives the values their registers, made to fit their types.
    pub fn bind(&mut self, values: Values, regs: &[Reg]) -> Coded<()> {
        let mut rest = regs;
        for value in values {
            let types = self.scalars(value.ty())?;
            let own = rest.split_off(..types.len()).ok_or_else(|| format!("cannot make a {}", value.ty()))?;
            let own = own.iter().zip(types).map(|(&reg, ty)| self.adapt(reg, ty)).collect::<Regs>();
            self.size += own.len() / 8;
            self.draft.values.insert(value.id, own);
        }
        if rest.is_empty() { Ok(()) } else { Err("has results of a form that the simulator does not know".into()) }
    }

    fn emit(&mut self, action: Action) {
        self.size += 1;
        self.draft.function.code.push(Instruction { site: self.draft.site, action });
    }

    pub fn effect(&mut self, effect: impl Fn(&mut Context) -> Checked<Flow> + 'static) {
        self.emit(Action::Run(Box::new(effect)));
    }

    /// Runs for each lane in turn, on inputs that must be defined.
    pub fn per_lane(
        &mut self,
        inputs: &[Reg],
        result: Scalar,
        work: impl Fn(&mut Context, usize, &[u64]) -> Checked<u64> + 'static,
    ) -> Reg {
        type Work = Box<dyn Fn(&mut Context, usize, &[u64]) -> Checked<u64>>;
        fn instruction(coder: &mut Coder, inputs: Regs, result: Reg, work: Work) {
            coder.effect(move |cx| {
                let mut words = SmallVec::<[u64; 8]>::new();
                inputs.iter().try_for_each(|&input| cx.need(input))?;
                for lane in cx.lanes() {
                    words.clear();
                    words.extend(inputs.iter().map(|&input| cx.regs.row(input)[lane].get()));
                    let word = work(cx, lane, &words)?;
                    cx.regs.set(result, lane, Datum::known(word));
                }
                Ok(Flow::Next)
            });
        }
        let result = self.fresh(result);
        instruction(self, inputs.to_vec(), result, Box::new(work));
        result
    }

    /// The same, with no result.
    pub fn act(&mut self, inputs: &[Reg], work: impl Fn(&mut Context, usize, &[u64]) -> Checked + 'static) -> Coded {
        self.per_lane(inputs, BOOL, move |cx, lane, words| work(cx, lane, words).map(|()| 0));
        Ok(Vec::new())
    }

    pub fn fail(&mut self, kind: Kind, text: impl Into<String>) -> Coded {
        let text = text.into();
        self.effect(move |cx| Err(cx.fault(kind, cx.first_lane(), &text)));
        Ok(Vec::new())
    }

    /// Ends the run unless the condition holds.
    pub fn demand(&mut self, condition: Reg, kind: Kind, text: impl Into<String>) {
        if self.value_of(condition) == Some(1) {
            return;
        }
        let text = text.into();
        self.effect(move |cx| {
            cx.need(condition)?;
            match cx.lanes().find(|&lane| cx.regs.row(condition)[lane].get() == 0) {
                Some(lane) => Err(cx.fault(kind, lane, &text)),
                None => Ok(Flow::Next),
            }
        });
    }

    /// Applies `work` to the elements of the operands, of which a scalar stands for all. It gets the result's type.
    pub fn elementwise(&mut self, op: Op, mut work: impl FnMut(&mut Self, &[Reg], Scalar) -> Coded<Reg>) -> Coded {
        let (operands, types): (Vec<_>, _) =
            (op.operands().map(|it| self.get(it)).collect(), self.scalars_of(op.results())?);
        let elements =
            |index: usize| operands.iter().filter_map(|it| it.get(index % it.len().max(1)).copied()).collect();
        types.into_iter().enumerate().map(|(index, ty)| work(self, &elements(index) as &Regs, ty)).collect()
    }

    pub fn is_guess(&self, load: Op) -> bool {
        self.draft.guesses.contains(&load.id)
    }

    /// An op that cannot be simulated ends the run if it is reached.
    pub fn op(&mut self, op: Op<'a>) {
        let (outer, start) = (self.draft.site, self.draft.function.code.len());
        self.draft.site = self.program.site_of(op);
        if let Err(why) = self.try_op(op) {
            self.draft.function.code.truncate(start);
            _ = self.fail(if self.afford(0).is_ok() { Kind::Unsupported } else { Kind::Limit }, why);
            if let Ok(types) = self.afford(0).and_then(|()| self.scalars_of(op.results())) {
                let poisons = self.poisons(&types);
                _ = self.bind(op.results(), &poisons);
            }
        }
        self.draft.site = outer;
    }

    fn try_op(&mut self, op: Op<'a>) -> Coded<()> {
        let find = self.program.setting.meanings.of_op;
        let code = self.codes.entry(op.kind()).or_insert_with(|| find(op)).ok_or("has no meaning in the simulator")?;
        self.afford(0)?;
        if let Some(operand) = op.operands().find(|operand| !self.draft.values.contains_key(&operand.id)) {
            self.scalars(operand.ty())?;
            return Err("uses a value that is not defined before it".into());
        }
        self.scalars_of(op.results())?;
        if op.has(Trait::Terminator) {
            self.hand_over(op);
        }
        let results = if tensors::maps_tensors(op) { self.map_tensors(op, code) } else { code(self, op) }?;
        self.bind(op.results(), &results)?;
        self.end_operands(op);
        self.hold(op.results());
        Ok(())
    }

    /// Calls a function of the runtime or of a device library.
    pub fn builtin(&mut self, name: &str, arguments: &[Reg], results: &[Scalar]) -> Coded {
        let code = (self.program.setting.meanings.of_function)(name);
        code.ok_or_else(|| format!("needs '{name}', which is neither defined nor built in"))?(
            self, name, arguments, results,
        )
    }

    fn find_guesses(&mut self, function: Op) {
        let mut pending: Vec<Value> = function
            .preorder()
            .filter(|op| op.def().field(field::cmp).is_some())
            .map(|swap| swap.operand_named(field::cmp))
            .collect();
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            match value.defining_op() {
                _ if !seen.insert(value.id) => {}
                Some(cast)
                    if matches!(cast.kind(), llvm::BITCAST | arith::BITCAST | vector::BITCAST | vector::EXTRACT) =>
                {
                    pending.push(cast.operand(0));
                }
                op => {
                    self.draft.guesses.extend(op.map(|op| op.id));
                    pending.extend(value.origins().unwrap_or_default());
                }
            }
        }
    }
}
