//! Reading a large file on several threads.
//!
//! Before the first op is read, each thread guesses from the indentation where a function or module starts, and reads
//! on from there for as long as the ops stand alone. The parser proper takes such a run over if it arrives at the same
//! place with no names in scope. A wrong guess or an error only ends a run, so the result is that of one thread.

use super::OpParser;
use crate::ir::{BlockId, Ir, Place};
use crate::parallel;
use crate::syntax::parser::NamedTypes;
use crate::syntax::{Parser, Token};

/// A shorter run is read before another thread has started.
const SHORTEST_RUN: usize = 32 << 10;

pub(super) struct Run {
    start: usize,
    /// Right after the last token read.
    end: usize,
    block: BlockId,
    named_types: NamedTypes,
    has_deferred_locations: bool,
}

/// The first line from `from` on that has this indentation, and follows a closing brace that has it too.
fn next_start(text: &[u8], from: usize, indentation: usize) -> Option<usize> {
    let closing = [b"\n", &b"    "[..indentation], b"}"].concat();
    memchr::memmem::find_iter(&text[from..], &closing).find_map(|found| {
        let line = from + found + 1;
        let next = line + memchr::memchr(b'\n', &text[line..])?;
        let (token, span) = crate::syntax::lexer::token_at(text, next);
        matches!(token, Token::Word | Token::String).then_some(span.start as usize)
    })
}

/// Where the runs start, and where the last one ends.
fn boundaries(text: &[u8], start: usize, runs: usize) -> Option<Vec<usize>> {
    let length = (text.len() - start) / runs;
    [0, 2, 4].into_iter().find_map(|indentation| {
        let within = |run: usize| next_start(&text[..start + (run + 1) * length], start + run * length, indentation);
        let later = (1..runs).map(within).collect::<Option<Vec<_>>>()?;
        let first = if indentation == 0 { start } else { within(0)? };
        Some([vec![first], later, vec![text.len()]].concat())
    })
}

fn read_run(outer: &Parser, ir: &mut Ir, start: usize, limit: usize) -> Run {
    let block = ir.new_block();
    let mut parser = OpParser::new(ir, outer.text, start, block);
    parser.parser.values = outer.values.definitions();
    let (mut end, mut last) = (start, None);
    while (parser.span().start as usize) < limit && (parser.at(Token::Word) || parser.at(Token::String)) {
        if parser.operation().is_err() || !parser.scopes.is_empty() || parser.values.has_more_distinct(&outer.values) {
            break;
        }
        (end, last) = (parser.previous_end(), parser.ir.block(block).last_op().map(|op| op.id));
    }
    if let Some(refused) = parser.ir.block(block).last_op().map(|op| op.id).filter(|&op| Some(op) != last) {
        parser.ir.erase(refused);
    }
    Run {
        start,
        end,
        block,
        named_types: parser.parser.named_types,
        has_deferred_locations: parser.has_deferred_locations,
    }
}

impl OpParser<'_> {
    pub(super) fn read_ahead(&mut self) {
        let (text, start) = (self.parser.text, self.span().start as usize);
        let most = (text.len() - start) / SHORTEST_RUN;
        let runs = if most < 2 { return } else { parallel::count(self.ir.threads).min(most) };
        let Some(boundaries) = (runs > 1).then(|| boundaries(text, start, runs)).flatten() else { return };
        let (outer, shared) = (&self.parser, &*self.ir);
        let read = parallel::map(shared.threads, &boundaries.windows(2).collect::<Vec<_>>(), |range| {
            let mut ir = shared.fork();
            let run = read_run(outer, &mut ir, range[0], range[1]);
            (ir, run)
        });
        // The first copy still knows the IR by the same ids, so it can take its place.
        for (position, (ir, mut run)) in read.into_iter().enumerate() {
            match position {
                0 => *self.ir = ir,
                _ => run.block = self.ir.append(ir, run.block),
            }
            self.runs.extend((run.end > run.start).then_some(run));
        }
        self.runs.reverse();
    }

    /// Whether a run starts here, and has been taken over.
    #[inline]
    pub(super) fn takes_run(&mut self) -> bool {
        let here = self.span().start as usize;
        let Some(run) = self.runs.pop_if(|run| run.start <= here) else { return false };
        let bodies = &self.named_types.bodies;
        let agrees =
            run.named_types.bodies.iter().all(|(name, body)| bodies.get(name).is_none_or(|known| known == body));
        if run.start != here || self.default_dialect != "builtin" || !self.scopes.has_no_values() || !agrees {
            return false;
        }
        while let Some(op) = self.ir.block(run.block).first_op() {
            self.ir.insert(op.id, Place::End(self.block));
        }
        self.named_types.bodies.extend(run.named_types.bodies);
        self.has_deferred_locations |= run.has_deferred_locations;
        self.resume_at(run.end);
        true
    }
}
