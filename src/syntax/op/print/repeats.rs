//! Writing an op that repeats an earlier one in all but its operands, as most ops do.

use smallvec::SmallVec;

use super::OpPrinter;
use crate::ir::{BySignature, Op, Signature, Value, ValueId};

const LONGEST_TEXT: usize = 512;

/// What follows an op's name.
#[derive(Default)]
struct Model {
    /// Without the operands.
    text: Box<str>,
    /// Where in the text an operand goes, and which.
    operands: SmallVec<[(u16, u16); 4]>,
}

#[derive(Default)]
pub(super) struct Repeats {
    models: BySignature<Model>,
    signature: Signature,
    /// While an op is watched: each value that it has shown, with the start and the end of its name in the output.
    shown: Option<Vec<(ValueId, usize, usize)>>,
}

impl Repeats {
    #[inline]
    pub fn note(&mut self, value: Value, start: usize, end: usize) {
        self.shown.iter_mut().for_each(|shown| shown.push((value.id, start, end)));
    }
}

impl OpPrinter {
    /// Writes what `print` would for the op, from an earlier op's text if there is one.
    #[inline]
    pub(super) fn repeated_or(&mut self, op: Op, print: impl FnOnce(&mut Self)) {
        if !self.is_drafting() || !op.successor_ids().is_empty() || !self.repeats.signature.take_from(op) {
            return print(self);
        }
        if let Some(model) = self.repeats.models.get(&self.repeats.signature) {
            let mut copied = 0;
            for &(offset, index) in &model.operands {
                self.printer.text(&model.text[std::mem::replace(&mut copied, offset.into())..offset.into()]);
                self.names.write_operand(&mut self.printer, op.operand(index.into()));
            }
            return self.printer.text(&model.text[copied..]);
        }
        let (start, open_pieces) = (self.out.len(), self.open_pieces());
        self.repeats.shown = Some(Vec::new());
        print(self);
        let shown = self.repeats.shown.take().filter(|_| self.open_pieces() == open_pieces);
        if let Some(model) = shown.and_then(|shown| self.model_of(op, start, &shown)) {
            self.repeats.models.insert(&self.repeats.signature, model);
        }
    }

    /// `None` where it is unclear which operand a name stands for, or where the text depends on the indentation.
    fn model_of(&self, op: Op, start: usize, shown: &[(ValueId, usize, usize)]) -> Option<Model> {
        if self.out.len() - start > LONGEST_TEXT || self.out[start..].contains('\n') {
            return None;
        }
        let (mut text, mut operands, mut copied) = (String::new(), SmallVec::new(), start);
        for &(value, from, to) in shown {
            let mut places = (0..).zip(op.operands()).filter(|(_, operand)| operand.id == value);
            let (Some((index, _)), None) = (places.next(), places.next()) else { return None };
            text.push_str(&self.out[std::mem::replace(&mut copied, to)..from]);
            operands.push((text.len() as u16, index));
        }
        Some(Model { text: (text + &self.out[copied..]).into(), operands })
    }
}
