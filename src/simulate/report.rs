//! A fault of the machine, in the terms of the source.

use std::sync::Arc;

use super::machine::fault::{Details, Event};
use super::machine::order::{ASYNC, Order};
use crate::ir::{Attr, Diagnostic, Ir, Loc, Op, Source, joined};
use crate::report::Position;
use crate::spec::prelude::*;

/// A fault, or the reason why nothing could run.
pub struct Report {
    pub diagnostic: Diagnostic,
    pub kind: Option<&'static str>,
    /// The ids of the block and of the thread.
    pub place: Option<[[u32; 3]; 2]>,
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Report {
        Report { diagnostic, kind: None, place: None }
    }
}

impl Report {
    pub(super) fn of(fault: &Details, sites: &[Op], order: &Order, main: &Ir) -> Report {
        let job = |thread: u32| order.job_of(thread).map(|job| &order.jobs[job]);
        let place = |thread: u32| {
            job(thread).filter(|job| job.is_kernel).map(|job| job.shape.place((thread & !ASYNC) - job.threads.start))
        };
        let describe = |Event { site, thread, text }: &Event| {
            let op = sites[site.0 as usize];
            let loc = if Arc::ptr_eq(&op.ir.source, &main.source) { op.loc() } else { carried_place(op, &main.source) };
            let actor = thread.and_then(place).map(|ids| ids.map(|id| joined(id, ", ")));
            let actor = actor.map(|[block, thread]| format!("in thread ({thread}) of block ({block}) "));
            (loc, format!("'{}' op {}{text}", op.name(), actor.unwrap_or_default()))
        };
        let ((loc, text), kind) = (describe(&fault.event), fault.kind.name());
        let mut diagnostic = Diagnostic::error(loc, format!("{text} [{kind}]"));
        for (loc, text) in fault.notes.iter().map(describe) {
            diagnostic = diagnostic.with_note(loc, text);
        }
        Report { diagnostic, kind: Some(kind), place: fault.event.thread.and_then(place) }
    }
}

/// A carried op has its place in what was compiled. If both are standard input, that is not the text at hand.
fn carried_place(op: Op, main: &Source) -> Loc {
    match Position::of(op.loc(), &op.ir.source) {
        Some(Position { file, line, column }) if file == main.name() => {
            Attr::file_location("<compiled input>".into(), line, column).into()
        }
        _ => op.loc().to_attr(&op.ir.source).into(),
    }
}
