//! Lists of indices in which each entry is a number or an operand, such as `[0, %i, 4]`.
//!
//! An op stores one as a dense array, with [`DYNAMIC`] in the place of each value of an operand group.

use easy_ext::ext;

use crate::ir::{Attr, DYNAMIC, Ir, Op, OpState, Result, ValueId, Values};
use crate::rewrite::ConstantValue;
use crate::spec::FieldName;
use crate::spec::prelude::*;
use crate::syntax::{Delimiter, Directive, Lists, OpParser, OpPrinter, OperandRef, Token};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mixed {
    Static(i64),
    Dynamic(ValueId),
}

impl From<i64> for Mixed {
    fn from(number: i64) -> Mixed {
        Mixed::Static(number)
    }
}

impl From<ValueId> for Mixed {
    fn from(value: ValueId) -> Mixed {
        Mixed::Dynamic(value)
    }
}

impl Mixed {
    /// The number, or [`DYNAMIC`].
    pub fn stored(self) -> i64 {
        if let Mixed::Static(number) = self { number } else { DYNAMIC }
    }

    pub fn value(self) -> Option<ValueId> {
        if let Mixed::Dynamic(value) = self { Some(value) } else { None }
    }

    /// The number, also of an operand that is a constant.
    pub fn constant(self, ir: &Ir) -> Option<i64> {
        match self {
            Mixed::Static(number) => Some(number),
            Mixed::Dynamic(value) => ir.value(value).constant_int(),
        }
    }

    /// The number in place of a constant operand, unless it would read as [`DYNAMIC`].
    pub fn folded(self, ir: &Ir) -> Mixed {
        self.constant(ir).filter(|&number| number != DYNAMIC).map_or(self, Mixed::Static)
    }
}

/// Puts the values in the places that `numbers` leaves dynamic.
pub fn merge(numbers: &[i64], values: Values) -> Vec<Mixed> {
    let mut values = values.map(|value| Mixed::Dynamic(value.id));
    numbers.iter().filter_map(|&number| if number == DYNAMIC { values.next() } else { Some(number.into()) }).collect()
}

pub fn stored(list: &[Mixed]) -> Vec<i64> {
    list.iter().map(|entry| entry.stored()).collect()
}

pub fn values(list: &[Mixed]) -> Vec<ValueId> {
    list.iter().filter_map(|entry| entry.value()).collect()
}

pub fn dynamic_count(numbers: &[i64]) -> usize {
    numbers.iter().filter(|&&number| number == DYNAMIC).count()
}

#[ext(MixedLists)]
pub impl Op<'_> {
    /// The list that an operand group and a dense array hold together.
    fn mixed(self, group: FieldName, attr: FieldName) -> Vec<Mixed> {
        merge(self.ints(attr), self.group(group))
    }
}

#[ext(WithMixedLists)]
pub impl OpState {
    /// Adds a list's values as the next operand group, and its numbers as `attr`.
    fn mixed(self, attr: FieldName, list: &[Mixed]) -> OpState {
        self.group(&values(list)).attr(attr, Attr::i64_array(&stored(list)))
    }
}

/// Gives the dense array, and appends the operands.
pub fn parse_list(parser: &mut OpParser, delimiter: Delimiter, operands: &mut Vec<OperandRef>) -> Result<Attr> {
    let (mut numbers, mut reported) = (Vec::new(), false);
    let summary = |parser: &OpParser| parser.error_at_name("expected SSA value or integer");
    let parsed = parser.list_in(delimiter, " in dynamic index list", |parser| {
        let operand = parser.optional_operand()?;
        operands.extend(operand);
        // MLIR reads the brackets that mark a scalable size in every such list, and ignores them.
        let is_bracketed = parser.eat(Token::LSquare);
        numbers.push(if operand.is_some() { DYNAMIC } else { parser.integer()? });
        reported = is_bracketed && !parser.eat(Token::RSquare);
        if reported { Err(summary(parser)) } else { Ok(()) }
    });
    parsed.map_err(|error| if reported { error } else { error.then(summary(parser)) })?;
    Ok(Attr::i64_array(&numbers))
}

/// The entries, without brackets.
pub fn print_entries(printer: &mut OpPrinter, numbers: &[i64], mut values: Values) {
    printer.commas(numbers, |printer, &number| match (number == DYNAMIC).then(|| values.next()).flatten() {
        Some(value) => printer.operand(value),
        None => printer.int(number),
    });
}

/// `[0, %i]`; takes the operand group and the dense array.
pub const INDEX_LIST: Directive = Directive {
    parse: |parser, bindings| {
        let numbers = parse_list(parser, Delimiter::Square, bindings.operands(0))?;
        bindings.set_attr(1, numbers);
        Ok(())
    },
    print: |printer, shown| {
        printer.text("[");
        print_entries(printer, shown.attr(1).and_then(Attr::as_ints).unwrap_or_default(), shown.values(0));
        printer.text("]");
    },
};
