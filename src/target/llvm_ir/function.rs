//! Function declarations, and bodies with their blocks and phis.

use rustc_hash::FxHashSet;

use super::writer::{GlobalId, Label, Metadata, Shape, Value, pointer};
use super::{Dialect, Translator, array, attribute, attributes, ints, string, type_attr};
use crate::ir::{Attr, Block, BlockId, Ir, Op, OpId, OpState, Place, Region, Result};
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

/// A phi has one value for each predecessor, so a second edge from one block with arguments gets a block of its own.
pub fn separate_repeated_successors(ir: &mut Ir, module: OpId) {
    let functions = ir.op(module).children().filter(|op| op.is(llvm::FUNC));
    let branches = functions.flat_map(Op::regions).flat_map(Region::blocks).filter_map(Block::last_op);
    let mut repeated = Vec::new();
    for branch in branches.filter(|branch| branch.successor_ids().len() > 1) {
        let targets = branch.successor_ids();
        let mut first_edges = rustc_hash::FxHashMap::default();
        let start = repeated.len();
        for (index, &target) in
            targets.iter().enumerate().filter(|&(_, &target)| !ir.block(target).arguments().is_empty())
        {
            let first = *first_edges.entry(target).or_insert(index);
            repeated.extend((first != index).then_some((first, index, branch.id)));
        }
        repeated[start..].sort_by_key(|&(first, ..)| first);
    }
    for (_, index, branch) in repeated {
        let op = ir.op(branch);
        let (target, loc) = (op.successor(index), op.loc());
        let Some(region) = op.parent_region().map(|region| region.id) else { continue };
        let (arguments, target): (Vec<_>, _) = (target.arguments().map(|it| (it.ty(), it.loc())).collect(), target.id);
        let block = ir.append_block(region);
        ir.set_successor(branch, index, block);
        let arguments: Vec<_> = arguments.into_iter().map(|(ty, loc)| ir.add_argument(block, ty, loc)).collect();
        let jump = ir.create(OpState::new(llvm::BR, loc).group(&arguments).successor(target));
        ir.insert(jump, Place::End(block));
    }
}

impl Translator<'_> {
    pub(super) fn declare_function(&mut self, op: Op) -> Result {
        let name = op.symbol_name().filter(|name| !name.bytes().is_empty()).ok_or_else(|| op.error("needs a name"))?;
        let function = self.out.declare_function(name, type_attr(op, field::function_type));
        self.describe_global(op, function)?;
        self.out[function].calling_convention = attributes::calling_convention(op);
        self.out[function].garbage_collector = string(op, field::garbageCollector);
        self.out[function].attributes.extend(attributes::of_function(op)?);
        self.attach_kernel_hints(op, function);
        if let Some(count) = attribute(op, field::function_entry_count).and_then(Attr::as_i64) {
            let count = self.out.i64_metadata(count);
            let node = self.out.tuple(&["function_entry_count".into(), count]);
            self.out.attach_to_global(function, "prof", node);
        }
        if let Some(&dictionary) = array(op, field::res_attrs).first() {
            let attributes = self.parameter_attributes(op, dictionary)?;
            self.out[function].result_attributes.extend(attributes);
        }
        let parameters = self.out[function].parameter_attributes.len();
        for (index, &dictionary) in array(op, field::arg_attrs).iter().enumerate().take(parameters) {
            for &attribute in dictionary.as_dictionary().unwrap_or_default() {
                if let Some(dialect) = attribute.name.dialect().and_then(Dialect::named) {
                    (dialect.amend_parameter)(self, op, index, attribute)?;
                }
            }
            let attributes = self.parameter_attributes(op, dictionary)?;
            self.out[function].parameter_attributes[index].extend(attributes);
        }
        if let Some(subprogram) = self.subprogram_of(op) {
            self.out.attach_to_global(function, "dbg", subprogram);
        }
        self.check_types(op)
    }

    fn attach_kernel_hints(&mut self, op: Op, function: GlobalId) {
        let mut hints: Vec<(&str, Vec<Value>)> = Vec::new();
        if let Some(hint) = attribute(op, field::vec_type_hint) {
            let ty = hint.param(field::hint).attr().and_then(Attr::as_type).map(Value::undef);
            let is_signed = Value::i32(hint.param(field::is_signed).int().unwrap_or(0));
            hints.push(("vec_type_hint", ty.into_iter().chain([is_signed]).collect()));
        }
        for name in [field::work_group_size_hint, field::reqd_work_group_size]
            .into_iter()
            .filter(|name| attribute(op, *name).is_some())
        {
            hints.push((name.text(), ints(op, name).iter().map(|&size| Value::i32(size)).collect()));
        }
        let name = field::intel_reqd_sub_group_size;
        hints.extend(attribute(op, name).and_then(Attr::as_i64).map(|size| (name.text(), vec![Value::i32(size)])));
        for (kind, values) in hints {
            let items: Vec<Metadata> = values.into_iter().map(|value| self.out.inline_metadata(value)).collect();
            let node = self.out.tuple(&items);
            self.out.attach_to_global(function, kind, node);
        }
    }

    pub(super) fn define_function(&mut self, op: Op) -> Result {
        if let Some(entry) = op.body() {
            let function = self.global_of(op);
            if let Some(personality) = attribute(op, field::personality) {
                self.out[function].operand = Some(self.constant(op, pointer(0), personality)?);
            }
            self.out[function].section = string(op, field::section);
            self.out[function].attributes.extend(attributes::of_definition(op));
            self.convert_body(op, entry)?;
            self.out.finish_body(function);
        }
        self.op_start = self.out.mark();
        self.amend(op)
    }

    fn convert_body(&mut self, function: Op, entry: Block) -> Result {
        let region = function.region(0);
        let scope = self.subprogram_of(function);
        self.values.clear();
        self.labels.clear();
        let parameters = self.out.begin_body(entry.arguments().types());
        self.values.extend(entry.arguments().ids().iter().copied().zip(parameters));
        for block in region.blocks() {
            self.labels.insert(block.id, self.out.add_block(None));
        }

        let mut phis = Vec::new();
        for block in definitions_first(region) {
            self.out.enter_block(self.label(block));
            for argument in block.arguments().filter(|_| !block.is_entry()) {
                if matches!(Shape::of(argument.ty()), Shape::Foreign) {
                    let at = block.first_op().unwrap_or(function);
                    return Err(at.plain_error("block argument does not have an LLVM type"));
                }
                self.locate(argument.loc(), scope);
                phis.push((self.out.mark(), block, argument));
                self.values.insert(argument.id, self.out.emit(argument.ty(), ""));
            }
            for op in block.ops() {
                self.locate(op.loc(), scope);
                self.convert(op)?;
            }
            block.successor_ids().iter().for_each(|successor| self.out.add_edge(self.labels[successor]));
        }
        for (mark, block, argument) in phis {
            let incoming = block.branches().filter_map(|(branch, edge)| {
                Some((
                    self.value(branch.successor_operands(edge).get(argument.position())?),
                    self.label(branch.block()?),
                ))
            });
            let incoming: Vec<_> = incoming.collect();
            self.out.complete_phi(mark, argument.ty(), &incoming);
        }
        Ok(())
    }

    pub(super) fn label(&self, block: Block) -> Label {
        self.labels[&block.id]
    }

    pub(super) fn check_block_addresses(&self) -> Result {
        match self.out.has_dangling_block_address() {
            true => Err(self.module.plain_error("a block address names a tag that no translated block has")),
            false => Ok(()),
        }
    }
}

/// Reverse post-order from the entry, then from each block that is still unreached.
fn definitions_first(region: Region) -> Vec<Block> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::<BlockId>::default();
    for root in region.blocks() {
        let start = order.len();
        let mut path = Vec::from_iter(seen.insert(root.id).then(|| (root, root.successor_ids().iter())));
        while let Some((block, successors)) = path.last_mut() {
            match successors.find(|&&successor| seen.insert(successor)).map(|&id| region.ir.block(id)) {
                Some(next) => path.push((next, next.successor_ids().iter())),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order[start..].reverse();
    }
    order
}
