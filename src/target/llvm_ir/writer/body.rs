//! The blocks and instructions of the function being built.

use std::mem::take;
use std::ops::Range;

use super::metadata::Attachment;
use super::text::{Marker, Piece};
use super::{Bare, Compound, GlobalId, Joined, Module, Node, Shape, Value, ValueKind};
use crate::ir::Type;

/// A block. Blocks are printed in the order in which they are made, and may be filled in any order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label {
    index: usize,
    local: u32,
}

/// A place in the sequence of instructions as they are built.
#[derive(Clone, Copy)]
pub struct Mark(usize);

struct Instruction {
    text: Range<usize>,
    result: Option<u32>,
    location: Option<Node>,
    /// A debug record, which takes no attachments.
    is_record: bool,
}

struct Block {
    local: u32,
    name: Option<&'static str>,
    instructions: Range<usize>,
    predecessors: Vec<Label>,
    tags: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Body {
    text: String,
    instructions: Vec<Instruction>,
    /// Each with the index of its instruction.
    attachments: Vec<(usize, Attachment)>,
    blocks: Vec<Block>,
    current: Option<Label>,
    locals: u32,
    location: Option<Node>,
}

impl Module {
    /// Starts a function's body and gives its parameters.
    pub fn begin_body(&mut self, parameters: impl Iterator<Item = Type>) -> Vec<Value> {
        self.body = Body::default();
        parameters.map(|ty| Value { ty, kind: ValueKind::Local(self.new_local()) }).collect()
    }

    fn new_local(&mut self) -> u32 {
        self.body.locals += 1;
        self.body.locals - 1
    }

    pub fn add_block(&mut self, name: Option<&'static str>) -> Label {
        let local = self.new_local();
        self.body.blocks.push(Block { local, name, instructions: 0..0, predecessors: Vec::new(), tags: Vec::new() });
        Label { index: self.body.blocks.len() - 1, local }
    }

    /// Each block is entered once, and then takes the instructions that follow.
    pub fn enter_block(&mut self, label: Label) {
        let start = self.body.instructions.len();
        self.body.blocks[label.index].instructions = start..start;
        self.body.current = Some(label);
    }

    /// Records a branch from the current block.
    pub fn add_edge(&mut self, to: Label) {
        self.body.blocks[to.index].predecessors.extend(self.body.current);
    }

    /// Makes the current block the one that a block address with this tag means.
    pub fn tag_block(&mut self, tag: u32) {
        self.body.current.iter().for_each(|label| self.body.blocks[label.index].tags.push(tag));
    }

    pub fn has_dangling_block_address(&self) -> bool {
        self.compounds.values.iter().any(|compound| {
            matches!(**compound, Compound::BlockAddress { function, tag } if !self.tagged_blocks.contains_key(&(function, tag)))
        })
    }

    pub fn location(&self) -> Option<Node> {
        self.body.location
    }

    /// Sets the debug location of the instructions that follow.
    pub fn set_location(&mut self, location: Option<Node>) {
        self.body.location = location;
    }

    fn store_text(&mut self, piece: impl Piece) -> Range<usize> {
        let mut text = take(&mut self.body.text);
        let start = text.len();
        piece.write(self, &mut text);
        self.body.text = text;
        start..self.body.text.len()
    }

    fn push(&mut self, instruction: Instruction) {
        self.body.instructions.push(instruction);
        self.body.current.iter().for_each(|label| self.body.blocks[label.index].instructions.end += 1);
    }

    /// Appends an instruction as it is written after `=`, without folding. `ty` may be void.
    pub fn emit(&mut self, ty: Type, instruction: impl Piece) -> Value {
        let local = self.new_local();
        let result = (!matches!(Shape::of(ty), Shape::Simple("void"))).then_some(local);
        let text = self.store_text(instruction);
        self.push(Instruction { text, result, location: self.body.location, is_record: false });
        Value { ty, kind: ValueKind::Local(local) }
    }

    /// Appends an instruction that has no result.
    pub fn emit_void(&mut self, instruction: impl Piece) {
        let text = self.store_text(instruction);
        self.push(Instruction { text, result: None, location: self.body.location, is_record: false });
    }

    pub fn emit_debug_record(&mut self, record: impl Piece) {
        let text = self.store_text(("  ", record));
        self.push(Instruction { text, result: None, location: None, is_record: true });
    }

    pub fn mark(&self) -> Mark {
        Mark(self.body.instructions.len())
    }

    /// Gives the text to the phi that was emitted at `mark`, once its incoming values exist.
    pub fn complete_phi(&mut self, mark: Mark, ty: Type, incoming: &[(Value, Label)]) {
        let incoming = incoming.iter().map(|&(value, block)| ("[ ", Bare(value), ", ", block, " ]"));
        self.body.instructions[mark.0].text = self.store_text(("phi ", ty, " ", Joined(incoming)));
    }

    /// Attaches metadata to each instruction that was built after `mark`.
    pub fn attach_since(&mut self, mark: Mark, kind: &'static str, node: Node) {
        let attachment = self.attachment(kind, node);
        let Body { instructions, attachments, .. } = &mut self.body;
        attachments
            .extend((mark.0..instructions.len()).filter(|&at| !instructions[at].is_record).map(|at| (at, attachment)));
    }

    /// Attaches metadata to the last instruction.
    pub fn attach(&mut self, kind: &'static str, node: Node) {
        self.attach_since(Mark(self.body.instructions.len().saturating_sub(1)), kind, node);
    }

    /// Numbers the values, and makes the text the body of `function`.
    pub fn finish_body(&mut self, function: GlobalId) {
        let mut body = take(&mut self.body);
        let numbers = body.number_locals(self[function].parameter_attributes.len());
        body.attachments.sort_by_key(|&(instruction, attachment)| (instruction, attachment.rank));
        let mut out = String::with_capacity(body.text.len() * 3 / 2);
        for (index, block) in body.blocks.iter().enumerate() {
            let number = numbers[block.local as usize];
            self.tagged_blocks.extend(block.tags.iter().map(|&tag| ((function, tag), number)));
            match block.name {
                Some(name) => (name, ":\n").write(self, &mut out),
                None if index > 0 => self.write_label(block, &numbers, &mut out),
                None => {}
            }
            block.instructions.clone().for_each(|index| self.write_instruction(&body, index, &numbers, &mut out));
        }
        self[function].body = Some(out);
    }

    fn write_label(&self, block: &Block, numbers: &[u32], out: &mut String) {
        const COMMENT_COLUMN: usize = 50;
        out.push('\n');
        let start = out.len();
        (numbers[block.local as usize], ":").write(self, out);
        out.extend(std::iter::repeat_n(' ', start + COMMENT_COLUMN - out.len()));
        let predecessors = block.predecessors.iter().rev().map(|label| ("%", numbers[label.local as usize]));
        let lead = if block.predecessors.is_empty() { "; No predecessors!" } else { "; preds = " };
        (lead, Joined(predecessors), "\n").write(self, out);
    }

    fn write_instruction(&self, body: &Body, index: usize, numbers: &[u32], out: &mut String) {
        let instruction = &body.instructions[index];
        ("  ", instruction.result.map(|local| ("%", numbers[local as usize], " = "))).write(self, out);
        Marker::replace(&body.text[instruction.text.clone()], out, |marker, id, out| match marker {
            // A value of another function is left as LLVM leaves it.
            Marker::Local => match numbers.get(id as usize) {
                Some(number) => ("%", number).write(self, out),
                None => out.push_str("<badref>"),
            },
            _ => marker.write(id, out),
        });
        instruction.location.map(|location| (", !dbg ", location)).write(self, out);
        let later = &body.attachments[body.attachments.partition_point(|&(own, _)| own < index)..];
        later
            .iter()
            .take_while(|&&(own, _)| own == index)
            .for_each(|(_, attachment)| (", ", attachment).write(self, out));
        out.push('\n');
    }
}

impl Body {
    fn number_locals(&self, parameters: usize) -> Vec<u32> {
        let in_blocks = self.blocks.iter().flat_map(|block| {
            let results =
                self.instructions[block.instructions.clone()].iter().filter_map(|instruction| instruction.result);
            block.name.is_none().then_some(block.local).into_iter().chain(results)
        });
        let mut numbers = vec![0; self.locals as usize];
        (0..parameters as u32).chain(in_blocks).zip(0..).for_each(|(local, number)| numbers[local as usize] = number);
        numbers
    }
}

impl Piece for Label {
    fn write(&self, _: &Module, out: &mut String) {
        Marker::Local.write(self.local, out);
    }
}
