//! The host's side of streams, events and tokens.
//!
//! A token is a job's number plus one, or 0 for nothing. A stream or an event is a place that holds the last job.

use super::code::Flow;
use super::context::{Context, Queued, Work};
use super::fault::{Checked, Kind};
use super::grid::Shape;
use super::order::{HOST, Job};

const STREAM: u64 = 1 << 63;

impl Context<'_> {
    pub fn new_stream(&mut self) -> Checked<u64> {
        self.spend(size_of::<Option<usize>>() as u64)?;
        self.world.streams.push(None);
        Ok(STREAM | (self.world.streams.len() as u64 - 1))
    }

    /// Of a token, a stream or an event.
    pub fn last_job(&self, handle: u64) -> Checked<Option<usize>> {
        let found = match handle & STREAM {
            0 => Some((handle as usize).checked_sub(1)).filter(|_| handle as usize <= self.world.order.jobs.len()),
            _ => self.world.streams.get((handle - STREAM) as usize).copied(),
        };
        found.ok_or_else(|| self.fault(Kind::Undefined, 0, "takes something that is no token, stream or event"))
    }

    pub fn set_last_job(&mut self, handle: u64, job: Option<usize>) {
        if let Some(last) = self.world.streams.get_mut(handle.wrapping_sub(STREAM) as usize) {
            *last = job;
        }
    }

    /// Queues work after what the handles stand for, and on the first of them if that is a stream. Gives a token.
    pub fn enqueue(&mut self, after: &[u64], shape: Shape, work: Work) -> Checked<u64> {
        let refuse = |kind, text: String| Err(self.fault(kind, self.first_lane(), text));
        if !self.is_host() {
            return refuse(Kind::Unsupported, "runs only on the host".into());
        }
        if u128::from(self.world.order.next_thread()) + shape.threads() >= HOST.into() {
            return refuse(Kind::Limit, format!("makes more than {} threads in one run", HOST - 2));
        }
        self.spend(size_of::<Job>() as u64)?;
        let jobs = after.iter().filter_map(|&handle| self.last_job(handle).transpose()).collect::<Checked<_>>()?;
        let job = self.world.order.add_job(shape, matches!(work, Work::Kernel { .. }), jobs);
        self.world.queue.push_back(Queued { job, site: self.site, work, resident: 0 });
        after.iter().take(1).for_each(|&stream| self.set_last_job(stream, Some(job)));
        Ok(job as u64 + 1)
    }

    pub fn enqueue_step(
        &mut self,
        after: &[u64],
        step: impl FnOnce(&mut Context) -> Checked + 'static,
    ) -> Checked<u64> {
        self.enqueue(after, Shape::SINGLE, Work::Step(Box::new(step)))
    }

    pub fn wait_for(&mut self, handle: u64) -> Checked<Flow> {
        match self.last_job(handle)? {
            Some(job) if self.world.queue.binary_search_by_key(&job, |it| it.job).is_ok() => return Ok(Flow::Wait(1)),
            Some(job) => self.world.order.settle(job),
            None => {}
        }
        Ok(Flow::Next)
    }
}
