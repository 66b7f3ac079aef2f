//! How far each line is indented.
//!
//! Ops, labels, closing brackets and the entries of a list that starts on a new line have one right place. A line that
//! continues an op is often lined up by hand, so it keeps its distance from the line that it continues.

use super::scan::Pieces;
use crate::syntax::Token::*;

const STEP: usize = 2;
/// For a continuation that was not indented at all.
const CONTINUATION: usize = 4;
const TAB: usize = 4;
/// Keeps the size of the output in proportion to the input's, however deep the nesting.
const DEEPEST: usize = 512;

pub struct Indent {
    pub of_code: usize,
    /// Of the comment lines above it.
    pub of_comments: usize,
}

/// A line's indentation before and after formatting.
#[derive(Clone, Copy, Default)]
struct Line {
    old: usize,
    new: usize,
}

impl Line {
    fn continued_at(self, old: usize) -> usize {
        self.new + if old > self.old { old - self.old } else { CONTINUATION }
    }
}

struct OpenBracket {
    /// The line that its contents are placed from.
    base: Line,
    /// The first line of the op that it belongs to.
    op: Line,
}

pub struct Indenter<'p> {
    pieces: &'p Pieces<'p>,
    open: Vec<OpenBracket>,
    line: Line,
    op: Line,
    /// The index of the first piece after the last block label.
    block_start: usize,
}

impl<'p> Indenter<'p> {
    pub fn new(pieces: &'p Pieces<'p>) -> Indenter<'p> {
        Indenter { pieces, open: Vec::new(), line: Line::default(), op: Line::default(), block_start: 0 }
    }

    /// Places the line that starts with the piece at an index, after the given white space.
    pub fn start_line(&mut self, index: usize, space: &[u8]) -> Indent {
        let pieces = self.pieces;
        let old = space.iter().map(|&byte| if byte == b'\t' { TAB } else { 1 }).sum();
        let base = self.open.last().map(|bracket| bracket.base);
        let (outer, inner) = base.map_or((0, 0), |base| (base.new, base.new + STEP));
        let (among_ops, opens_region) = (pieces.is_among_ops(index), pieces.list[index].opens_region);
        let is_outdented = pieces.closes(index) || pieces.is_label(index);
        let starts_op = !is_outdented && among_ops && self.starts_op(index);
        let new = match () {
            () if is_outdented => outer,
            () if starts_op || self.starts_entry(index) => inner,
            () if among_ops && opens_region => self.op.new,
            () if among_ops => self.op.continued_at(old),
            () => base.unwrap_or_default().continued_at(old),
        };
        self.line = Line { old, new: new.min(DEEPEST) };
        if starts_op || opens_region {
            self.op = self.line;
        }
        if pieces.is_label(index) {
            self.block_start = pieces.partner(index + 1).unwrap_or(index) + 2;
        }
        Indent { of_code: self.line.new, of_comments: if is_outdented { inner } else { new }.min(DEEPEST) }
    }

    /// To be called for every piece, in order.
    pub fn pass(&mut self, index: usize) {
        if self.pieces.opens(index) {
            let base = if self.pieces.list[index].opens_region { self.op } else { self.line };
            self.open.push(OpenBracket { base, op: self.op });
        } else if self.pieces.closes(index) {
            self.op = self.open.pop().map_or(self.op, |bracket| bracket.op);
        }
    }

    /// A guess, since only an op's definition knows where it ends.
    fn starts_op(&self, index: usize) -> bool {
        let pieces = self.pieces;
        let is_among_results = |at: &usize| matches!(pieces.token(*at), Percent | Comma | Colon | Integer);
        match (pieces.token(index.wrapping_sub(1)), pieces.token(index)) {
            _ if index == self.block_start => true,
            (LBrace, _) | (_, MetadataStart) => true,
            (Equal | Comma | Colon | Arrow, _) => false,
            (_, Percent) => {
                let after = (index..).find(|at| !is_among_results(at) || self.follows_result(index, *at));
                after.is_some_and(|at| pieces.token(at) == Equal)
            }
            (_, Hash | Bang) => pieces.token(index + 1) == Equal,
            (_, String) => pieces.token(index + 1) == LParen,
            _ => pieces.is_leading_word(index),
        }
    }

    /// Whether a value stands after another with no comma between them, so that it must belong to the next op.
    fn follows_result(&self, first: usize, at: usize) -> bool {
        at > first && self.pieces.token(at) == Percent && self.pieces.token(at - 1) != Comma
    }

    /// Whether it starts an entry of a `[...]` or `{...}` whose first entry is on a line of its own.
    fn starts_entry(&self, index: usize) -> bool {
        let pieces = self.pieces;
        pieces.parent(index).is_some_and(|bracket| {
            matches!(pieces.token(bracket), LSquare | LBrace | MetadataStart)
                && !pieces.is_among_ops(index)
                && (index == bracket + 1 || pieces.token(index - 1) == Comma)
                && pieces.starts_line(bracket + 1)
        })
    }
}
