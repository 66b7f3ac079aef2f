//! The pieces that hand-written and declared syntax are printed with.

use super::OpPrinter;
use crate::ir::{Attr, Block, NamedAttr, Op, Type, Value, Values};
use crate::spec::prelude::*;
use crate::spec::{Constraint, FieldName, Form};

/// Whether the text can stand without quotes.
pub fn is_keyword(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte))
}

impl OpPrinter {
    pub fn commas<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut OpPrinter, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            print(self, item);
        }
    }

    /// A list between `open` and `close`, or nothing at all if it is empty.
    pub fn bracketed<T>(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = T>,
        close: &str,
        print: impl FnMut(&mut OpPrinter, T),
    ) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.text(open);
            self.commas(items, print);
            self.text(close);
        }
    }

    pub fn operands<'a>(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        self.commas(values, OpPrinter::operand);
    }

    /// `%name: type {attributes}` and a location.
    pub fn argument(&mut self, argument: Value, attributes: &[NamedAttr]) {
        self.operand(argument);
        self.text(": ");
        self.ty(argument.ty());
        // An argument's attributes use the aliases that exist, and give rise to none.
        if !attributes.is_empty() {
            self.mute(true);
            self.dictionary(attributes.iter().copied());
            self.mute(false);
        }
        self.argument_location(argument);
    }

    /// ` loc(...)`, if locations are printed.
    pub fn argument_location(&mut self, argument: Value) {
        if self.options.debug_info {
            self.text(" ");
            self.location_without_alias(argument.loc().to_attr(&argument.ir.source));
        }
    }

    /// `^block` or `^block(%a, %b : i32, f32)`.
    pub fn successor_with_operands(&mut self, block: Block, operands: Values) {
        self.successor(block);
        self.bracketed("(", operands, " : ", OpPrinter::operand);
        self.bracketed("", operands.types(), ")", |printer, ty| printer.ty(ty));
    }

    /// ` {...}`, or nothing.
    pub fn dictionary(&mut self, entries: impl IntoIterator<Item = NamedAttr>) {
        self.bracketed(" {", entries, "}", |printer, entry| printer.named_attr(entry));
    }

    /// ` {...}` with the op's attributes, inherent ones too, but for those named.
    pub fn attr_dict(&mut self, op: Op, elided: &[FieldName]) {
        self.attrs_but(op, elided, " {");
    }

    /// The same after ` attributes`.
    pub fn attr_dict_with_keyword(&mut self, op: Op, elided: &[FieldName]) {
        self.attrs_but(op, elided, " attributes {");
    }

    fn attrs_but(&mut self, op: Op, elided: &[FieldName], opening: &str) {
        let all = op.all_attrs();
        let entries = all.iter().filter(|entry| !elided.iter().any(|&name| entry.name == name));
        self.bracketed(opening, entries, "}", |printer, &entry| printer.named_attr(entry));
    }

    /// ` -> type` or ` -> (types)`.
    pub fn arrow_types(&mut self, types: impl IntoIterator<Item = Type>) {
        let types: smallvec::SmallVec<[Type; 4]> = types.into_iter().collect();
        let is_bare = matches!(types[..], [only] if only.as_function().is_none());
        self.text(if is_bare { " -> " } else { " -> (" });
        self.commas(types, |printer, ty| printer.ty(ty));
        self.text(if is_bare { "" } else { ")" });
    }

    /// Nothing for no types.
    pub fn optional_arrow_types(&mut self, types: impl IntoIterator<Item = Type>) {
        let mut types = types.into_iter().peekable();
        if types.peek().is_some() {
            self.arrow_types(types);
        }
    }

    pub fn functional_type(&mut self, inputs: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) {
        self.text("(");
        self.commas(inputs, |printer, ty| printer.ty(ty));
        self.text(")");
        self.arrow_types(results);
    }

    /// One of the op's inherent attributes, as a declared syntax would write it.
    pub fn field_attr(&mut self, op: Op, name: FieldName) {
        if let Some((slot, value)) = op.def().slot(name).zip(op.attr_or_default(name)) {
            self.constrained_attr(value, &op.def().attrs[slot].constraint, false);
        }
    }

    pub(super) fn constrained_attr(&mut self, value: Attr, constraint: &Constraint<Attr>, qualified: bool) {
        match (constraint.form(), value.as_string(), value.as_ints()) {
            (Form::Enum(def), ..) => {
                let bits = value.enum_value().unwrap_or_default();
                let text = def.spell(bits);
                let quote = if is_keyword(&text) { "" } else { "\"" };
                self.texts([quote, &text, quote]);
            }
            (Form::SymbolName, Some(name), _) => self.symbol_name(name),
            (Form::DenseArray(element), _, Some(values)) if !qualified => {
                self.text("[");
                self.commas(values, |printer, &value| match element == Type::I1 {
                    true => printer.text(if value == 0 { "false" } else { "true" }),
                    false => printer.int(value),
                });
                self.text("]");
            }
            (Form::Dialect(_), ..) if !qualified => self.stripped_attr(value),
            _ if constraint.builds().is_some() => self.attr_without_type(value),
            _ => self.attr(value),
        }
    }
}
