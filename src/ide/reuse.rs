//! Checking only the function that was edited.
//!
//! A change within one function's body cannot put an error into the body of another. So the bodies that had none are
//! passed over, and the chunk is read whole only when a request needs it.

use super::chunk::Chunk;
use crate::ir::{Settings, Source, Span};
use crate::spec::Trait;
use crate::spec::prelude::*;

const LAUNCH: &str = "gpu.launch_func";
const BARRIERS: [&str; 2] = ["gpu.barrier", "gpu.all_reduce"];

impl Chunk {
    /// The chunk for a new text of this one.
    pub fn edited(&self, source: Source, settings: Settings) -> Chunk {
        let Some((edited, sound)) = self.plan(source.text()).filter(|_| settings == self.ir.settings) else {
            return Chunk::new(source.into(), settings, &[]);
        };
        let chunk = Chunk::new(source.into(), settings, &sound);
        let has_kept_its_extent = chunk.outline.regions.iter().any(|region| region.span == edited);
        if has_kept_its_extent { chunk } else { Chunk::new(chunk.ir.source.clone(), settings, &[]) }
    }

    /// Where the edited body and the bodies to pass over should stand in the new text.
    fn plan(&self, new: &[u8]) -> Option<(Span, Vec<Span>)> {
        let (old, regions) = (self.text(), &self.outline.regions[1..]);
        let start = common_length(old.chunks(BLOCK), new.chunks(BLOCK), |old, new| {
            old.iter().zip(new).position(|(a, b)| a != b)
        });
        let unchanged_end = common_length(old[start..].rchunks(BLOCK), new[start..].rchunks(BLOCK), |old, new| {
            old.iter().rev().zip(new.iter().rev()).position(|(a, b)| a != b)
        });
        let (start, end) = (start as u32, (old.len() - unchanged_end) as u32);
        let moved = |offset: u32| if offset > end { (offset as usize + new.len() - old.len()) as u32 } else { offset };

        let functions =
            self.outline.ops.iter().filter(|op| op.kind.is_some_and(|kind| kind.def().has(Trait::Function)));
        let bodies = functions.filter_map(|op| {
            let body = regions.get(regions.partition_point(|region| region.span.start < op.span.start))?.span;
            (body.end <= op.span.end).then_some((op.span, body))
        });
        let bodies: Vec<(Span, Span)> = bodies.collect();
        let &(_, edited) = bodies.iter().find(|(_, body)| body.start < start && end < body.end)?;
        // An error outside the functions may depend on any of them, and a nested one is part of another's body.
        let are_apart = bodies.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start);
        let function_at = |offset: u32| {
            let index = bodies.partition_point(|(op, _)| op.end <= offset);
            bodies.get(index).filter(|(op, _)| op.start <= offset).map(|_| index)
        };
        if !are_apart || self.has_announced_errors {
            return None;
        }
        let mut is_sound = vec![true; bodies.len()];
        for finding in &self.findings {
            is_sound[function_at(finding.span.start)?] = false;
        }
        let stand_ins = self.outline.ops.iter().filter(|op| self.ir.op(op.id).is_stand_in());
        stand_ins.filter_map(|op| function_at(op.span.start)).for_each(|index| is_sound[index] = false);

        let place = |body: Span| Span {
            start: if body.start < start { body.start } else { moved(body.start) },
            end: moved(body.end),
        };
        // Which threads reach a barrier depends on the kernel's launches, so the two are read together.
        let holds = |text: &[u8], words: &[&str]| words.iter().any(|word| memchr::memmem::find(text, word.as_bytes()).is_some());
        let text_of = |index: usize| &new[place(bodies[index].1).range()];
        let read = (0..bodies.len()).filter(|&index| !is_sound[index] || bodies[index].1 == edited);
        let has_launched = holds(&old[edited.range()], &[LAUNCH]) || holds(&new[place(edited).range()], &[LAUNCH]);
        if has_launched || read.map(text_of).any(|text| holds(text, &BARRIERS)) {
            for (index, is_sound) in is_sound.iter_mut().enumerate() {
                *is_sound &= !(holds(text_of(index), &[LAUNCH]) || has_launched && holds(text_of(index), &BARRIERS));
            }
        }
        let sound = bodies.iter().zip(is_sound).filter(|&(&(_, body), is_sound)| is_sound && body != edited);
        Some((place(edited), sound.map(|(&(_, body), _)| place(body)).collect()))
    }
}

/// Texts are compared in blocks of this size first, which is many times quicker than byte by byte.
const BLOCK: usize = 256;

/// How many bytes agree, given a way to find the first difference within two blocks.
fn common_length<'t>(
    old: impl Iterator<Item = &'t [u8]>,
    new: impl Iterator<Item = &'t [u8]>,
    difference: impl Fn(&[u8], &[u8]) -> Option<usize>,
) -> usize {
    let mut length = 0;
    for (old, new) in old.zip(new) {
        if old != new {
            return length + difference(old, new).unwrap_or(old.len().min(new.len()));
        }
        length += old.len();
    }
    length
}
