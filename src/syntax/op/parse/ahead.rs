//! Reading a large file on several threads.
//!
//! Before the first op is read, each thread guesses from the indentation where a function or module starts, and reads
//! on from there for as long as the ops stand alone. The parser proper takes such a run over if it arrives at the same
//! place with no names in scope. A wrong guess or an error only ends a run, so the result is that of one thread.

use std::cmp::Reverse;
use std::mem::take;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::OpParser;
use super::scope::Scopes;
use crate::ir::{BlockId, Diagnostic, Ir};
use crate::parallel;
use crate::syntax::parser::NamedTypes;
use crate::syntax::{Parser, Token};

/// A shorter run is read before another thread has started.
const SHORTEST_RUN: usize = 32 << 10;
/// The ops of so much text are still in the cache when they are handed over.
const USUAL_RUN: usize = 64 << 10;
/// With several, a thread that is held up reads fewer.
const RUNS_PER_THREAD: usize = 4;

/// How often a thread goes on after an op that it must leave to the parser proper. Each time it copies the aliases.
const MOST_RESTARTS: usize = 4;

pub(super) struct Run {
    start: usize,
    /// Right after the last token read.
    end: usize,
    block: BlockId,
    named_types: NamedTypes,
    has_deferred_locations: bool,
    warnings: Vec<Diagnostic>,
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

/// Where the runs start and the last one ends, and their indentation. There must be at least one for each thread.
fn boundaries(text: &[u8], start: usize, runs: usize, threads: usize) -> Option<(Vec<usize>, usize)> {
    let length = (text.len() - start) / runs;
    [0, 2, 4].into_iter().find_map(|indentation| {
        let within = |run: usize| next_start(&text[..start + (run + 1) * length], start + run * length, indentation);
        let first = if indentation == 0 { Some(start) } else { within(0) };
        let found: Vec<_> = first.into_iter().chain((1..runs).filter_map(within)).chain([text.len()]).collect();
        (found.len() > (runs / 4).clamp(threads, RUNS_PER_THREAD * threads)).then_some((found, indentation))
    })
}

impl<'s> OpParser<'s> {
    fn read_runs(&mut self, outer: &Parser<'s>, range: Range<usize>, indentation: usize) -> Vec<Run> {
        let mut runs = vec![self.read_run(outer, range.clone())];
        while runs.len() <= MOST_RESTARTS
            && let reached = self.previous_end().max(runs[runs.len() - 1].end).saturating_sub(indentation + 2)
            && let Some(next) = next_start(&outer.text[..range.end], reached.min(range.end), indentation)
            && next > runs[runs.len() - 1].start
        {
            runs.push(self.read_run(outer, next..range.end));
        }
        runs
    }

    /// Reads on from the start of the range, with what earlier runs have left in the caches.
    fn read_run(&mut self, outer: &Parser<'s>, range: Range<usize>) -> Run {
        let (start, block) = (range.start, self.ir.new_block());
        let caches = take(&mut self.parser.values);
        (self.parser, self.scopes) = (Parser::new(outer.text, start, self.settings), Scopes::new());
        self.parser.values = outer.values.definitions_with(caches);
        (self.block, self.default_dialect, self.has_deferred_locations) = (block, "builtin", false);
        let (mut end, mut last, mut warnings) = (start, None, Vec::new());
        while (self.span().start as usize) < range.end && (self.at(Token::Word) || self.at(Token::String)) {
            let (is_faulty, own_warnings) = (self.operation().is_err(), take(&mut self.ir.reading_warnings));
            if is_faulty || !self.scopes.is_empty() || self.values.has_more_distinct(&outer.values) {
                // What they hold may mean something else to the parser proper.
                self.parser.values = Default::default();
                break;
            }
            warnings.extend(own_warnings);
            (end, last) = (self.previous_end(), self.ir.block(block).last_op().map(|op| op.id));
        }
        if let Some(refused) = self.ir.block(block).last_op().map(|op| op.id).filter(|&op| Some(op) != last) {
            self.ir.erase(refused);
        }
        let (named_types, has_deferred_locations) = (take(&mut self.parser.named_types), self.has_deferred_locations);
        Run { start, end, block, named_types, has_deferred_locations, warnings }
    }

    pub(super) fn read_ahead(&mut self) {
        let (text, start) = (self.parser.text, self.span().start as usize);
        let most = (text.len() - start) / SHORTEST_RUN;
        let threads = if most < 2 { return } else { parallel::count(self.ir.threads).min(most) };
        let runs = most.min((RUNS_PER_THREAD * threads).max((text.len() - start) / USUAL_RUN));
        let Some((boundaries, indentation)) = (threads > 1).then(|| boundaries(text, start, runs, threads)).flatten()
        else {
            return;
        };
        self.ir.reserve_for_text(text.len() - start);
        let (outer, block, empty) = (&self.parser, self.block, self.ir.empty_like());
        let whole = Mutex::new((&mut *self.ir, &mut self.runs));
        let hand_over = |mut whole: MutexGuard<(&mut Ir, &mut Vec<Run>)>, own: &mut Ir, runs: &mut Vec<Run>| {
            let (_, renamed) = whole.0.absorb(own);
            let runs = runs.drain(..).filter(|run| run.end > run.start);
            whole.1.extend(runs.map(|run| Run { block: renamed(run.block), ..run }));
        };
        parallel::share(empty.threads, &boundaries.windows(2).collect::<Vec<_>>(), |claims| {
            let (mut own, mut runs) = (empty.empty_like(), Vec::new());
            own.reserve_for_text(2 * USUAL_RUN);
            let mut parser = OpParser::new(&mut own, text, start, block);
            for (_, ends) in claims {
                runs.extend(parser.read_runs(outer, ends[0]..ends[1], indentation));
                // Reading on is better than waiting for another thread.
                whole.try_lock().into_iter().for_each(|whole| hand_over(whole, parser.ir, &mut runs));
            }
            hand_over(whole.lock().unwrap_or_else(PoisonError::into_inner), parser.ir, &mut runs);
        });
        self.runs.sort_unstable_by_key(|run| Reverse(run.start));
    }

    /// A run has put off each location whose alias it did not know. Once there is a new alias, one thread would not.
    pub(super) fn drop_runs_that_defer(&mut self) {
        self.runs.retain(|run| !run.has_deferred_locations);
    }

    /// Whether a run starts here, and has been taken over.
    #[inline]
    pub(super) fn takes_run(&mut self) -> bool {
        let here = self.span().start as usize;
        self.runs.last().is_some_and(|run| run.start <= here) && self.takes_run_at(here)
    }

    #[cold]
    fn takes_run_at(&mut self, here: usize) -> bool {
        // Those that were guessed to start inside an op have been passed.
        self.runs.truncate(self.runs.partition_point(|run| run.start >= here));
        let Some(run) = self.runs.pop_if(|run| run.start == here) else { return false };
        let bodies = &self.named_types.bodies;
        let agrees =
            run.named_types.bodies.iter().all(|(name, body)| bodies.get(name).is_none_or(|known| known == body));
        if self.default_dialect != "builtin" || !self.scopes.has_no_values() || !agrees {
            return false;
        }
        if let Some(first) = self.ir.block(run.block).first_op() {
            self.ir.move_tail(first.id, self.block);
        }
        self.named_types.bodies.extend(run.named_types.bodies);
        self.has_deferred_locations |= run.has_deferred_locations;
        self.ir.reading_warnings.extend(run.warnings);
        self.resume_at(run.end);
        true
    }
}
