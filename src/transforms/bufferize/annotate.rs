//! `test-analysis-only`: writes the decisions, and on request the conflicts and alias sets, into attributes.

use super::analysis::{Analysis, Obstacle};
use super::facts::{Summary, TensorId, block_arguments, tensors_of};
use crate::dialects::common::function::{argument_attrs, attrs_of_each, types_of};
use crate::ir::{Attr, Ir, Name, NamedAttr, Op, OpId, Value, Values};
use crate::spec::field;
use crate::spec::prelude::*;
use crate::syntax::operand_namer;

#[derive(Default)]
pub struct Notes {
    attrs: Vec<(OpId, NamedAttr)>,
    overwrites: usize,
    read_only: usize,
}

fn array(items: impl IntoIterator<Item = Attr>) -> Attr {
    Attr::array(&items.into_iter().collect::<Vec<_>>())
}

impl Notes {
    fn note(&mut self, op: Op, name: &str, value: Attr) {
        self.attrs.push((op.id, NamedAttr::new(name, value)));
    }

    fn note_tensor(&mut self, analysis: &Analysis, tensor: TensorId, label: String) {
        let value = analysis.facts.tensors[tensor].value;
        let sort = if value.defining_op().is_some() { "result" } else { "bbArg" };
        if let Some(owner) = value.defining_op().or_else(|| value.argument_of()?.parent_op()) {
            self.note(owner, &format!("{label}: {sort} {}]", value.position()), Attr::UNIT);
        }
    }

    pub fn add(&mut self, analysis: &Analysis, summary: Option<&Summary>) {
        let facts = &analysis.facts;
        for &op in facts.order.ops.iter().filter(|&&op| !facts.accesses_of(op).is_empty()) {
            let word =
                |at| facts.access_at(op, at).map_or("none", |id| if analysis.in_place[id] { "true" } else { "false" });
            self.note(op, "__inplace_operands_attr__", array((0..op.operands().len()).map(word).map(Attr::string)));
        }
        analysis.obstacles.iter().for_each(|obstacle| self.add_obstacle(analysis, obstacle));
        for &root in &analysis.roots {
            summary.inspect(|summary| self.add_summary(analysis, root, summary));
            if analysis.options.dump_alias_sets {
                self.add_alias_sets(analysis, root);
            }
        }
    }

    fn add_obstacle(&mut self, analysis: &Analysis, obstacle: &Obstacle) {
        match *obstacle {
            Obstacle::Threads => {}
            Obstacle::ReadOnly(ref tensors) => {
                for &tensor in tensors {
                    self.note_tensor(analysis, tensor, format!("W_{}[NOT-WRITABLE", self.read_only));
                    self.read_only += 1;
                }
            }
            Obstacle::Overwrite { read, write, definition } => {
                let number = self.overwrites;
                self.overwrites += 1;
                for (id, word) in [(write, "CONFL-WRITE"), (read, "READ")] {
                    let access = &analysis.facts.accesses[id];
                    self.note(access.op, &format!("C_{number}[{word}: {}]", access.position), Attr::UNIT);
                }
                definition.inspect(|&tensor| self.note_tensor(analysis, tensor, format!("C_{number}[DEF")));
            }
        }
    }

    fn add_summary<'a>(&mut self, analysis: &Analysis<'a>, function: Op<'a>, summary: &Summary) {
        const ACCESS: &str = "bufferization.access";
        let [inputs, _] = types_of(function);
        let attrs = |(position, &(reads, writes)): (usize, &(bool, bool))| {
            let word = ["none", "read", "write", "read-write"][usize::from(reads) + 2 * usize::from(writes)];
            let others = argument_attrs(function, position).iter().copied().filter(|entry| entry.name != ACCESS);
            others.chain(inputs[position].is_tensor().then(|| NamedAttr::new(ACCESS, Attr::string(word)))).collect()
        };
        let lists: Vec<Vec<_>> = summary.accesses.iter().enumerate().map(attrs).collect();
        attrs_of_each(lists.iter().map(Vec::as_slice))
            .inspect(|&attrs| self.note(function, field::arg_attrs.text(), attrs));
        for end in analysis.returns(function) {
            let arguments = analysis.returned_arguments(function, end);
            if arguments.iter().any(Option::is_some) {
                let number = |argument: Option<usize>| Attr::i64(argument.map_or(-1, |position| position as i64));
                self.note(end, "__equivalent_func_args__", array(arguments.into_iter().map(number)));
            }
        }
    }

    fn add_alias_sets(&mut self, analysis: &Analysis, root: Op) {
        let (name, facts) = (operand_namer(root), &analysis.facts);
        let set = |value: Value| {
            let members = facts.id(value).into_iter().flat_map(|id| analysis.sets.members(id));
            array(members.map(|member| Attr::string(Name::new(name(facts.tensors[member].value)))))
        };
        let sets = |values: Values| array(tensors_of(values).map(set));
        for op in root.preorder() {
            if tensors_of(op.results()).next().is_some() {
                self.note(op, "__opresult_alias_set_attr__", sets(op.results()));
            }
            if block_arguments(op).next().is_some() {
                let regions = op.regions().map(|region| array(region.blocks().map(|block| sets(block.arguments()))));
                self.note(op, "__bbarg_alias_set_attr__", array(regions));
            }
        }
    }

    pub fn write(self, ir: &mut Ir) {
        self.attrs.into_iter().for_each(|(op, entry)| ir.set_attr(op, entry.name.into(), entry.value));
    }
}
