//! Works out the memref type of each tensor's buffer. Where buffers of two layouts meet, the strides become dynamic.

use rustc_hash::FxHashMap;

use super::facts::{legs, tensors_of};
use super::options::Options;
use super::order::blocks_in_order;
use crate::dialects::bufferization::buffers::{Buffers, any_strides, contiguous, with_layout};
use crate::dialects::common::function::types_of;
use crate::ir::{Attr, Op, OpId, Region, Result, Type, Value, ValueId, Values};
use crate::spec::bufferize::{Bufferize, Role};
use crate::spec::field;
use crate::spec::prelude::*;
use crate::syntax::well_formed;
use crate::verify::SymbolTables;

pub struct Layouts<'a> {
    options: &'a Options,
    buffers: &'a mut Buffers,
    symbols: SymbolTables,
    /// For a tensor, the op that allocates it without stating a type. MLIR learns such a layout too late for the
    /// earlier regions of a conditional.
    unstated: FxHashMap<ValueId, OpId>,
}

impl<'a> Layouts<'a> {
    pub fn new(options: &'a Options, buffers: &'a mut Buffers) -> Layouts<'a> {
        Layouts { options, buffers, symbols: SymbolTables::default(), unstated: FxHashMap::default() }
    }

    /// `None` where the memory space is not known. That is an error only if the buffer is needed.
    fn type_of(&self, value: Value) -> Option<Type> {
        self.buffers.type_of(value).ok()
    }

    fn set(&mut self, value: Value, ty: Option<Type>) {
        match ty {
            Some(ty) => self.buffers.types.insert(value.id, ty),
            None => self.buffers.types.remove(&value.id),
        };
    }

    /// Lets a value hold buffers of one more type, and tells whether that changed a type that it had.
    fn admit(&mut self, op: Op, value: Value, ty: Option<Type>) -> Result<bool> {
        let Some(ty) = ty.filter(|_| value.ty().is_tensor()) else { return Ok(false) };
        let known = *self.buffers.types.entry(value.id).or_insert(ty);
        if known.memory_space() != ty.memory_space() {
            return Err(op.plain_error(match self.options.role(op) {
                Some(Role::Carries) => "init_arg and yielded value bufferize to inconsistent memory spaces",
                Some(Role::Picks) => "inconsistent memory space on true/false operands",
                Some(Role::Selects) => "inconsistent memory space on then/else branches",
                _ => "incoming operands of block argument have inconsistent memory spaces",
            }));
        }
        let common = if known == ty { ty } else { any_strides(value.ty(), ty.memory_space()) };
        self.set(value, Some(common));
        Ok(common != known)
    }

    fn pass(&mut self, op: Op, from: Values, to: Values) -> Result<bool> {
        let mut has_changed = false;
        for (from, to) in from.zip(to).filter(|(from, _)| from.ty().is_tensor()) {
            has_changed |= self.admit(op, to, self.type_of(from))?;
        }
        Ok(has_changed)
    }

    /// An op and all inside it.
    pub fn visit(&mut self, op: Op) -> Result {
        let Some(clause) = self.options.clause(op) else {
            return op.children().try_for_each(|child| self.visit(child));
        };
        match clause.role {
            Role::Carries => return self.visit_loop(op),
            Role::Function => {
                let [inputs, _] = types_of(op);
                let arguments = op.body().into_iter().flat_map(|body| body.arguments()).zip(inputs);
                arguments.filter(|(value, _)| value.ty().is_tensor()).for_each(|(value, ty)| self.set(value, Some(ty)));
            }
            _ => self.find_results(op, clause)?,
        }
        op.regions().try_for_each(|region| self.visit_region(op, region))?;
        if clause.role == Role::Selects { self.join_regions(op) } else { Ok(()) }
    }

    fn visit_region(&mut self, op: Op, region: Region) -> Result {
        let blocks = blocks_in_order(region);
        loop {
            let mut has_changed = false;
            for block in &blocks {
                // The arguments of a block that nothing reaches keep the type that is assumed here.
                for argument in tensors_of(block.arguments()) {
                    self.set(argument, self.type_of(argument));
                }
                block.ops().try_for_each(|op| self.visit(op))?;
                let Some(end) = block.last_op() else { continue };
                for (index, next) in end.successors().enumerate() {
                    has_changed |= self.pass(op, end.successor_operands(index), next.arguments())?;
                }
            }
            if !has_changed {
                return Ok(());
            }
        }
    }

    /// Types only become more dynamic, so this ends.
    fn visit_loop(&mut self, op: Op) -> Result {
        let flows = op.flows();
        let inward = || flows.iter().filter(|flow| flow.region.is_some());
        for flow in inward().filter(|flow| flow.sender == op) {
            self.pass(op, flow.from, flow.to)?;
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for region in op.regions() {
                self.visit_region(op, region)?;
                for flow in inward().filter(|flow| flow.sender.parent_region() == Some(region)) {
                    has_changed |= self.pass(op, flow.from, flow.to)?;
                }
            }
        }
        // What leaves the loop is what would enter its last region.
        let arguments = legs(op).pop().into_iter().flat_map(|leg| leg.arguments);
        for (result, argument) in op.results().zip(arguments).filter(|(result, _)| result.ty().is_tensor()) {
            self.set(result, self.type_of(argument));
        }
        Ok(())
    }

    fn join_regions(&mut self, op: Op) -> Result {
        for (index, region) in op.regions().enumerate() {
            let ends = region.blocks().filter_map(|block| block.last_op());
            for end in ends.filter(|&end| self.options.role(end) == Some(Role::Yields)) {
                for (yielded, result) in end.operands().zip(op.results()).filter(|(value, _)| value.ty().is_tensor()) {
                    let maker = self.unstated.get(&yielded.id).and_then(|&maker| op.ir.op(maker).parent_region());
                    let is_late =
                        index > 0 && !self.buffers.unknown_is_contiguous && maker.is_some_and(|at| region.contains(at));
                    let ty = self.type_of(yielded);
                    self.admit(op, result, ty.map(|ty| if is_late { any_strides(ty, ty.memory_space()) } else { ty }))?;
                }
            }
        }
        Ok(())
    }

    fn space_of_new(&self, op: Op, clause: &Bufferize, result: Value) -> Result<Option<Option<Attr>>> {
        let source = clause.sources.positions(op).next().map(|position| op.operand(position));
        let like = source.or_else(|| Some(op.ir.value(*self.buffers.placed_like.get(&result.id)?)));
        let space = match (op.def().slot(field::memory_space).and(op.attr(field::memory_space)), like) {
            (Some(stated), _) => Some(Some(stated)),
            (None, Some(like)) => self.type_of(like).map(Type::memory_space),
            (None, None) => self.buffers.default_space(result.ty(), op.loc()).ok(),
        };
        well_formed::memref(0, None, space.flatten()).map_err(|message| op.plain_error(message))?;
        Ok(space)
    }

    fn find_results(&mut self, op: Op, clause: &Bufferize) -> Result {
        let mut sources = clause.sources.positions(op).map(|at| op.operand(at)).filter(|value| value.ty().is_tensor());
        let callee = op.as_call().and_then(|call| self.symbols.lookup(op, call.callee?)).map(types_of);
        let shared = op.body().filter(|_| clause.shares.is_some()).map(|body| body.arguments());
        for result in tensors_of(op.results()) {
            self.set(result, None);
            let source = sources.next();
            let from = source.and_then(|source| self.type_of(source));
            let ty = match clause.role {
                Role::Allocates => self.space_of_new(op, clause, result)?.map(|space| contiguous(result.ty(), space)),
                Role::Wraps => clause.sources.positions(op).next().map(|position| op.operand(position).ty()),
                Role::Updates | Role::Picks => from,
                Role::Casts => from.map(|from| match from.is_memref() {
                    true => with_layout(result.ty(), from.layout(), from.memory_space()),
                    false => any_strides(result.ty(), from.memory_space()),
                }),
                Role::Reshapes | Role::Slices => {
                    let view = |from| clause.buffer_type.and_then(|hook| hook(op, from));
                    from.map(|from| view(from).ok_or_else(|| op.error("needs a buffer with a strided layout")))
                        .transpose()?
                }
                Role::Calls => callee.as_ref().and_then(|[_, results]| results.get(result.position()).copied()),
                _ => None,
            };
            self.set(result, ty);
            if clause.role == Role::Picks {
                sources.try_for_each(|other| self.admit(op, result, self.type_of(other)).map(drop))?;
            }
            if let Some(arguments) = shared {
                self.set(arguments.at(arguments.len() - op.results().len() + result.position()), ty);
            }
            let is_unstated = clause.role == Role::Allocates && clause.sources.is_empty();
            let inherited =
                source.filter(|_| clause.role != Role::Allocates).and_then(|it| self.unstated.get(&it.id).copied());
            self.unstated.extend(is_unstated.then_some(op.id).or(inherited).map(|maker| (result.id, maker)));
        }
        Ok(())
    }
}
