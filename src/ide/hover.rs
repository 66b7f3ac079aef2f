//! What the text under the pointer is, in Markdown.

use super::chunk::Chunk;
use super::markdown::{code, fenced};
use super::names::{Definition, Sort};
use super::{line_around, target, touches};
use crate::ide::markdown::code_block;
use crate::ir::{Span, Value};
use crate::spec::OpDef;
use crate::spec::prelude::*;
use crate::syntax::{Token, token_at};

impl Chunk {
    pub fn hover(&self, offset: u32) -> Option<(Span, String)> {
        if let Some(mention) = self.mention_at(offset) {
            return Some((mention.span, self.describe(&self.names().definitions[mention.definition], mention.span)));
        }
        let op = self.outline.ops.iter().find(|op| touches(op.name, offset));
        match op.and_then(|op| Some((op.name, op.kind?.def()))) {
            Some((name, def)) => Some((name, describe_op(def))),
            None => target::describe(self, target::last_before(self.text(), offset as usize)?.0)
                .filter(|(span, _)| touches(*span, offset)),
        }
    }

    fn describe(&self, definition: &Definition, mention: Span) -> String {
        let line = line_around(self.text(), definition.span.start as usize);
        let quoted =
            code_block(self.spelling(if definition.sort == Sort::Alias { definition.extent } else { line }).trim());
        match definition.sort {
            Sort::Value => self.describe_value(definition, mention) + &quoted,
            Sort::Alias => {
                let equal = token_at(self.text(), definition.span.end as usize).1;
                let facts = target::describe(self, token_at(self.text(), equal.end as usize).1.start as usize);
                quoted + &facts.map_or(String::new(), |(_, facts)| facts)
            }
            Sort::Block | Sort::Symbol => quoted,
        }
    }

    fn describe_value(&self, definition: &Definition, mention: Span) -> String {
        let named = self.outline.values.iter().filter(|value| value.name == definition.span);
        let mut values: Vec<Value> = named.filter_map(|value| Some(self.ir.value(value.id?))).collect();
        let mut name = self.spelling(mention).into_owned();
        if let (Token::Hash, number) = token_at(self.text(), mention.end as usize)
            && let Some(&value) = self.spelling(number)[1..].parse().ok().and_then(|number: usize| values.get(number))
        {
            (name, values) = (name + &self.spelling(number), vec![value]);
        }
        let Some(first) = values.first() else { return String::new() };
        let types = crate::ir::joined(values.iter().map(|value| value.ty()), ", ");
        let (role, owner) = match first.defining_op() {
            Some(op) => ("Result", Some(op)),
            None => ("Argument", first.block().and_then(|block| block.parent_op())),
        };
        let owner = owner.and_then(|owner| self.outline.ops.iter().find(|op| op.id == owner.id)?.kind);
        let place = if role == "Result" { "of" } else { "of a block in" };
        let origin = owner.map_or(String::new(), |kind| format!(" {place} {}", code(kind.def().name)));
        format!("{}{role} #{}{origin}:\n", code_block(&format!("{name} : {types}")), first.position())
    }
}

fn describe_op(def: &OpDef) -> String {
    let mut out = format!("{}\n\n{}\n\n", code(def.name), escape(def.summary()));
    let joined =
        |wanted| def.clauses().filter(|&(keyword, _)| keyword == wanted).map(|(_, text)| text).collect::<Vec<_>>();
    if let Some(syntax) = joined("syntax").last() {
        out += &fenced("text", &format!("{} {syntax}", def.name));
    }
    for (keyword, title) in
        [("operands", "Operands"), ("results", "Results"), ("attrs", "Attributes"), ("regions", "Regions")]
    {
        let fields = joined(keyword);
        if !fields.is_empty() {
            out += &format!("- {title}: {}\n", code(&fields.join(", ")));
        }
    }
    out
}

fn escape(text: &str) -> String {
    text.chars().flat_map(|it| "\\`*_[]<>&!#|~".contains(it).then_some('\\').into_iter().chain([it])).collect()
}
