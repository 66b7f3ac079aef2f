//! Replaces ops on tensors with ops on their buffers, one at a time and inner ones first.

use super::facts::{block_arguments, legs, tensors_of};
use super::layouts::Layouts;
use super::options::Options;
use crate::dialects::bufferization::buffers::{self, Buffers, place_after};
use crate::dialects::common::function::types_of;
use crate::ir::{Op, OpId, OpState, Place, Result, Type, ValueId, Values};
use crate::rewrite::Rewriter;
use crate::spec::bufferize::{Bufferize, Role};
use crate::spec::ops::bufferization::{TO_BUFFER, TO_TENSOR};
use crate::spec::prelude::*;
use crate::verify::SymbolTables;

fn has_tensors(op: Op) -> bool {
    op.operands().chain(op.results()).any(|value| value.ty().is_tensor()) || block_arguments(op).next().is_some()
}

fn is_conversion(op: Op) -> bool {
    op.is(TO_BUFFER) || op.is(TO_TENSOR)
}

pub struct Rewrite<'a, 'ir> {
    pub rewriter: &'a mut Rewriter<'ir>,
    pub buffers: &'a mut Buffers,
    pub options: &'a Options,
}

impl Rewrite<'_, '_> {
    /// Bufferizes an op and all inside it.
    pub fn run(&mut self, root: OpId) -> Result {
        let options = self.options;
        let is_work = |op: &Op| options.allows(*op) && has_tensors(*op) && !is_conversion(*op);
        Layouts::new(options, self.buffers).visit(self.rewriter.op(root))?;
        let mut work: Vec<_> = self.rewriter.op(root).postorder().filter(is_work).map(|op| op.id).collect();
        let mut conversions: Vec<_> =
            self.rewriter.op(root).postorder().filter(|op| op.is(TO_BUFFER)).map(|op| op.id).collect();
        let mut next = 0;
        while let Some(&id) = work.get(next) {
            next += 1;
            let (op, bound) = (self.rewriter.op(id), self.rewriter.ir.op_bound());
            let Some(clause) = options.clause(op).filter(|_| !op.is_erased() && has_tensors(op)) else { continue };
            self.rewriter.go_to(id);
            self.rewrite(id, clause)?;
            // An op may become simpler ops on tensors.
            for new in self.rewriter.ir.ops_since(bound).filter(|op| !op.is_erased()) {
                conversions.extend(new.is(TO_BUFFER).then_some(new.id));
                if is_work(&new) {
                    Layouts::new(options, self.buffers).visit(new)?;
                    work.push(new.id);
                }
            }
        }
        conversions.into_iter().for_each(|id| _ = self.skip_round_trip(id));
        if !self.rewriter.op(root).is_erased() {
            let unused = self.rewriter.op(root).postorder().filter(|op| op.is(TO_TENSOR) && op.is_unused());
            unused.map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|id| _ = self.rewriter.erase(id));
        }
        let is_left = |op: &Op| !op.is_erased() && has_tensors(*op) && !(op.is_unused() && op.is_effect_free());
        let left = work.iter().map(|&id| self.rewriter.op(id)).find(is_left).filter(|_| !options.unknown_ops);
        left.map_or(Ok(()), |op| Err(op.plain_error("op was not bufferized")))
    }

    /// The buffer of a tensor that stands for a buffer is that one.
    fn skip_round_trip(&mut self, id: OpId) -> Option<()> {
        let op = Some(self.rewriter.op(id)).filter(|op| !op.is_erased() && op.block().is_some())?;
        let buffer = op.operand(0).defined_by(TO_TENSOR)?.operand(0);
        let (buffer, loc, ty) = (buffer.id, buffer.loc(), op.result(0).ty());
        self.rewriter.go_to(id);
        self.rewriter.loc = loc;
        let buffer = self.buffers.convert(self.rewriter, buffer, ty)?;
        self.rewriter.replace(id, &[buffer])
    }

    fn rewrite(&mut self, id: OpId, clause: &'static Bufferize) -> Result {
        if let Some(hook) = clause.to_buffers {
            return hook(self.rewriter, self.buffers, id);
        }
        match clause.role {
            Role::Branches => return Ok(()),
            Role::Yields => return self.yields(id),
            Role::Returns => return self.returns(id),
            Role::Function => return self.blocks(id),
            Role::Calls => self.call(id)?,
            Role::Carries => self.carries(id)?,
            Role::Selects => self.blocks(id)?,
            _ => return self.plain(id, clause),
        }
        if clause.becomes.is_some() {
            self.rewriter.ir.set_discardable_attrs(id, &[]);
        }
        let results: Vec<_> = tensors_of(self.rewriter.op(id).results()).map(|result| result.id).collect();
        results.into_iter().try_for_each(|result| self.retype(result, Place::After(id)))
    }

    /// The same op, or the one that it `becomes`, on buffers.
    fn plain(&mut self, id: OpId, clause: &Bufferize) -> Result {
        let op = self.rewriter.op(id);
        let is_view = matches!(clause.role, Role::Casts | Role::Reshapes | Role::Slices);
        if clause.exposes || (!is_view && clause.role != Role::Updates && tensors_of(op.results()).next().is_some()) {
            return Ok(());
        }
        let sources: Vec<_> = clause.sources.positions(op).filter(|&at| op.operand(at).ty().is_tensor()).collect();
        let mut state = match clause.becomes {
            Some(kind) => OpState::new(kind, op.loc()).attrs(op.inherent_attrs()),
            None => OpState { result_types: Default::default(), ..self.rewriter.ir.state_of(id) },
        };
        let is_updated: Vec<_> = op.results().types().map(|ty| ty.is_tensor() && !is_view).collect();
        for result in op.results().filter(|result| !is_updated[result.position()]) {
            state.result_types.push(if result.ty().is_tensor() { self.buffers.type_of(result)? } else { result.ty() });
        }
        let operands = self.buffers.operands(self.rewriter, id)?;
        let mut updated = sources.into_iter().map(|position| operands[position]);
        let is_idle =
            |source: &ValueId| clause.role == Role::Casts && state.result_types[..] == [self.rewriter.ty(*source)];
        if let Some(source) = updated.clone().next().filter(is_idle) {
            return buffers::replace(self.rewriter, id, &[source]);
        }
        state.operands = operands[..].into();
        let new = self.rewriter.create_with_regions(state, id);
        let mut results = self.rewriter.op(new).results().id_list().into_iter();
        let values: Option<Vec<_>> =
            is_updated.into_iter().map(|is| if is { updated.next() } else { results.next() }).collect();
        let values = values.ok_or_else(|| self.rewriter.op(id).error("has more results than it updates tensors"))?;
        buffers::replace(self.rewriter, id, &values)
    }

    /// Makes a result or a block argument a buffer. Its users get a tensor, made at `place`.
    fn retype(&mut self, value: ValueId, place: Place) -> Result {
        let (tensor, buffer) = (self.rewriter.ty(value), self.buffers.type_of(self.rewriter.value(value))?);
        let stand_in = self.rewriter.ir.new_placeholder(tensor);
        self.rewriter.ir.replace_all_uses(value, stand_in);
        self.rewriter.ir.set_type(value, buffer);
        let tensor = self.rewriter.at(place, |rewriter| buffers::to_tensor(rewriter, value, tensor));
        self.rewriter.ir.replace_all_uses(stand_in, tensor);
        Ok(())
    }

    /// Gives an operand a buffer, under the type that its receiver has.
    fn hand_over(&mut self, id: OpId, position: usize, buffer: ValueId, ty: Type) -> Result {
        let from = self.rewriter.ty(buffer);
        let buffer = self.buffers.convert(self.rewriter, buffer, ty);
        let buffer =
            buffer.ok_or_else(|| self.rewriter.op(id).error(format_args!("cannot pass '{from}' as '{ty}'")))?;
        self.rewriter.ir.set_operand(id, position, buffer);
        Ok(())
    }

    /// The tensors among some operands, each with the type of the buffer of the value that receives it.
    fn receivers(&self, first: usize, receivers: Values) -> Result<Vec<(usize, Type)>> {
        let tensors = (first..).zip(receivers).filter(|(_, receiver)| receiver.ty().is_tensor());
        tensors.map(|(position, receiver)| Ok((position, self.buffers.type_of(receiver)?))).collect()
    }

    fn hand_over_all(&mut self, id: OpId, receivers: Vec<(usize, Type)>) -> Result {
        receivers.into_iter().try_for_each(|(position, ty)| {
            let buffer = self.buffers.operand(self.rewriter, id, position)?;
            self.hand_over(id, position, buffer, ty)
        })
    }

    fn yields(&mut self, id: OpId) -> Result {
        let op = self.rewriter.op(id);
        let Some(parent) = op.parent() else { return Ok(()) };
        let receivers = match self.options.role(parent) {
            Some(Role::Selects) => Some((0, parent.results())),
            Some(Role::Carries) => {
                parent.flows().iter().find(|flow| flow.sender == op).map(|flow| (flow.first_operand, flow.to))
            }
            _ => None,
        };
        let Some((first, receivers)) = receivers else { return Ok(()) };
        let receivers = self.receivers(first, receivers)?;
        self.rewriter.ir.set_discardable_attrs(id, &[]);
        self.hand_over_all(id, receivers)
    }

    fn carries(&mut self, id: OpId) -> Result {
        let op = self.rewriter.op(id);
        let entry = op.flows().into_iter().find(|flow| flow.sender == op && flow.region.is_some());
        let receivers = entry.map_or(Ok(Vec::new()), |flow| self.receivers(flow.first_operand, flow.to))?;
        let arguments = legs(op)
            .into_iter()
            .flat_map(|leg| tensors_of(leg.arguments))
            .filter_map(|it| Some((it.id, place_after(it)?)));
        let arguments: Vec<_> = arguments.collect();
        self.hand_over_all(id, receivers)?;
        arguments.into_iter().rev().try_for_each(|(argument, place)| self.retype(argument, place))
    }

    /// The signature of a function is in buffers before any body is.
    fn call(&mut self, id: OpId) -> Result {
        let op = self.rewriter.op(id);
        let callee =
            op.as_call().and_then(|call| Some((SymbolTables::default().lookup(op, call.callee?)?, call.arguments)));
        let (callee, arguments) = callee.ok_or_else(|| op.error("has no callee that could be bufferized"))?;
        let [inputs, _] = types_of(callee);
        let passed = (op.operands().len() - arguments.len()..).zip(inputs).zip(arguments);
        let receivers =
            passed.filter(|(_, argument)| argument.ty().is_tensor()).map(|(receiver, _)| receiver).collect();
        self.hand_over_all(id, receivers)
    }

    fn returns(&mut self, id: OpId) -> Result {
        let [_, results] = self.rewriter.op(id).parent().map(types_of).unwrap_or_default();
        for ((position, value), ty) in self.rewriter.op(id).operands().id_list().into_iter().enumerate().zip(results) {
            if self.rewriter.ty(value).is_tensor() && !ty.is_tensor() {
                let buffer = self.rewriter.apply_as(TO_BUFFER, &[value], ty);
                self.rewriter.ir.set_operand(id, position, buffer);
            }
        }
        Ok(())
    }

    /// The arguments of an op's blocks, and what branches pass to them.
    fn blocks(&mut self, id: OpId) -> Result {
        let blocks = self.rewriter.op(id).regions().flat_map(|region| region.blocks());
        for block in blocks.map(|block| block.id).collect::<Vec<_>>() {
            let view = self.rewriter.ir.block(block);
            let (arguments, receivers) = (view.arguments().id_list(), self.receivers(0, view.arguments())?);
            let branches: Vec<_> =
                view.branches().map(|(branch, index)| (branch.id, branch.successor_range(index))).collect();
            receivers.iter().try_for_each(|&(position, _)| self.retype(arguments[position], Place::Start(block)))?;
            for (branch, passed) in branches {
                receivers.iter().try_for_each(|&(position, ty)| {
                    self.branch(branch, passed.clone().and_then(|mut it| it.nth(position)), ty)
                })?;
            }
        }
        Ok(())
    }

    fn branch(&mut self, id: OpId, position: Option<usize>, ty: Type) -> Result {
        let op = self.rewriter.op(id);
        let is_known = op.def().bufferize.as_ref().is_some_and(|clause| clause.role == Role::Branches);
        let position = position.filter(|_| is_known).ok_or_else(|| op.plain_error("op was not bufferized"))?;
        let (tensor, is_wrapped) = (op.operand(position).id, op.operand(position).defined_by(TO_TENSOR).is_some());
        let buffer = self.buffers.get(self.rewriter, tensor)?;
        let place = place_after(self.rewriter.value(if is_wrapped { tensor } else { buffer }));
        self.rewriter.set_place(place.unwrap_or(Place::Before(id)));
        self.rewriter.loc = self.rewriter.value(tensor).loc();
        self.hand_over(id, position, buffer, ty)
    }
}
