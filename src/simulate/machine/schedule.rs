//! Decides who runs. Work starts as soon as it is queued, one cluster of blocks at a time; further clusters, and then
//! the host, get their turn only while those before them cannot finish. So the order is always the same.

use super::code::Function;
use super::context::{Barrier, Block, Cluster, Context, Queued, Thread, WaveState, Work, World};
use super::fault::{Checked, Details, Fault, Kind, Site};
use super::grid::{Device, Shape};
use super::order::{HOST, Team};
use super::registers::{Datum, Registers, first_lanes};
use super::wave::{Turn, Wave};
use crate::interrupt;

/// More than any chip holds at once.
pub const MOST_RESIDENT_THREADS: u64 = 1 << 19;

struct Running {
    job: Option<usize>,
    cluster: Cluster,
    waves: Vec<Wave>,
}

impl Running {
    /// `number` counts the job's clusters.
    fn new(world: &World, job: Option<usize>, site: Site, device: Option<Device>, number: u32) -> Running {
        let found = job.map(|job| &world.order.jobs[job]);
        let (shape, first, floor) = found.map_or((Shape::SINGLE, HOST, 0), |it| (it.shape, it.threads.start, it.floor));
        let (count, mut blocks, mut waves) = (shape.block_threads(), Vec::new(), Vec::new());
        for (rank, number) in (number * shape.cluster_blocks()..).take(shape.cluster_blocks() as usize).enumerate() {
            let team = Team { first: first + number * count, count, synced: 0 };
            blocks.push(Block {
                team,
                id: shape.block_id(number),
                exited: 0,
                buffers: Vec::new(),
                scratch: Default::default(),
            });
            waves.extend((0..count).step_by(shape.wave_size as usize).map(|start| {
                let team = Team { first: team.first + start, count: shape.wave_size.min(count - start), synced: 0 };
                let (live, threads) = (first_lanes(team.count as usize), (0..team.count).map(|_| Thread::default()));
                Wave::new(WaveState { rank, job, floor, team, live, threads: threads.collect(), idle_polls: 0 })
            }));
        }
        let cluster =
            Cluster { launch: site, shape, device, blocks, buffers: Vec::new(), barriers: Default::default() };
        Running { job, cluster, waves }
    }

    fn start(
        mut self,
        functions: &[Function],
        function: usize,
        arguments: &[Datum],
        world: &mut World,
    ) -> Checked<Self> {
        self.waves.iter_mut().try_for_each(|wave| wave.start(functions, function, arguments, world))?;
        Ok(self)
    }

    fn is_done(&self) -> bool {
        self.waves.iter().all(Wave::is_done)
    }

    fn threads(&self) -> u64 {
        // Each wave takes the room of a whole one.
        self.waves.len() as u64 * u64::from(self.cluster.shape.wave_size)
    }

    /// Runs until all have exited, or some depend on what lies outside the cluster. Says whether that can still help.
    fn run(&mut self, functions: &[Function], world: &mut World) -> Checked<bool> {
        let version = world.version;
        loop {
            if interrupt::is_requested() {
                return Err(Details::new(Kind::Limit, self.cluster.launch, HOST, "is interrupted"));
            }
            let mut most = Turn::Idle;
            for wave in &mut self.waves {
                let turn = wave.run(functions, &mut self.cluster, world)?;
                most = if turn > most { turn } else { most };
            }
            match most {
                _ if self.is_done() => return Ok(true),
                Turn::Advanced if self.job.is_some() => {}
                Turn::Idle if self.job.is_some() => return Err(self.blockage(functions)),
                Turn::Idle | Turn::Stuck => return Ok(world.version != version),
                Turn::Advanced | Turn::Busy => return Ok(true),
            }
        }
    }

    /// Why no thread of the cluster can go on.
    fn blockage(&self, functions: &[Function]) -> Fault {
        let mut positions = self.waves.iter().flat_map(|wave| wave.positions(functions));
        // Unlike an mbarrier's, these keys are no addresses.
        let open = self.cluster.barriers.iter().filter(|&(key, it)| key >> 63 == 1 && it.arrived > 0);
        let Some(&Barrier { arrived, expected, opener: (site, thread), .. }) =
            open.map(|(_, it)| it).min_by_key(|it| it.opener.1)
        else {
            return deadlock(positions);
        };
        let exited: u32 = self.cluster.blocks.iter().filter(|it| it.team.has(thread)).map(|it| it.exited).sum();
        let others = if arrived + exited >= expected { "have exited" } else { "never come" };
        let text = format!("is reached by {arrived} of {expected} threads, and the others {others}");
        let note = |fault: Fault, (site, thread)| fault.with_note(site, Some(thread), "waits too");
        positions
            .find(|&(other, _)| other != site)
            .into_iter()
            .fold(Details::new(Kind::Barrier, site, thread, text), note)
    }

    fn finish(self, world: &mut World) {
        world.memory.sweep(self.waves.iter().flat_map(|wave| &wave.state.threads).flat_map(|it| &it.unheld).copied());
        let stacks = self.waves.iter().flat_map(|wave| &wave.state.threads).flat_map(|thread| &thread.stack);
        let buffers =
            self.cluster.blocks.iter().flat_map(|block| block.buffers.iter().flatten().chain(block.scratch.values()));
        stacks
            .map(|(_, address)| address)
            .chain(buffers)
            .for_each(|&address| world.memory.release(address, self.cluster.launch));
    }
}

fn deadlock(mut positions: impl Iterator<Item = (Site, u32)>) -> Fault {
    const MOST_NOTES: usize = 3;
    let (site, thread) = positions.next().unwrap_or((Site(0), HOST));
    let mut fault = Details::new(Kind::Deadlock, site, thread, "waits for something that no thread will do");
    for (other, thread) in positions.filter(|&(other, _)| other != site) {
        if fault.notes.len() < MOST_NOTES && fault.notes.iter().all(|note| note.site != other) {
            fault = fault.with_note(other, Some(thread), "waits too");
        }
    }
    fault
}

/// Starts the next piece of the first job that may run. Says whether there was one.
fn admit(functions: &[Function], world: &mut World, running: &mut Vec<Running>) -> Checked<bool> {
    let has_room = running.iter().map(Running::threads).sum::<u64>() < MOST_RESIDENT_THREADS;
    let is_finished = |job: &usize| world.queue.binary_search_by_key(job, |it| it.job).is_err();
    let clusters = |job: usize| world.order.jobs[job].shape.clusters().iter().product::<u32>();
    let may_start = |queued: &Queued| {
        let has_more = match queued.work {
            Work::Kernel { next_cluster, .. } => next_cluster < clusters(queued.job) && has_room,
            Work::Step(_) => true,
        };
        has_more && world.order.jobs[queued.job].after.iter().all(is_finished)
    };
    let Some(position) = world.queue.iter().position(may_start) else { return Ok(false) };
    let Some(mut queued) = world.queue.remove(position) else { return Ok(false) };
    let (job, site) = (Some(queued.job), queued.site);
    match queued.work {
        Work::Kernel { function, device, ref arguments, ref mut next_cluster } => {
            // A kernel with no loop never looks at the limit itself.
            if world.steps > world.most_steps {
                return Err(Details::new(
                    Kind::Limit,
                    site,
                    HOST,
                    format!("is still running after {} steps", world.most_steps),
                ));
            }
            let cluster = Running::new(world, job, site, Some(device), *next_cluster);
            running.push(cluster.start(functions, function, arguments, world)?);
            *next_cluster += 1;
            queued.resident += 1;
            world.queue.insert(position, queued);
        }
        Work::Step(step) => {
            let Running { mut cluster, mut waves, .. } = Running::new(world, job, site, None, 0);
            let (regs, wave, cluster) = (&mut Registers::new(0, 1, &[], &[]), &mut waves[0].state, &mut cluster);
            step(&mut Context { regs, mask: 1, behind: 0, site, call_depth: 0, wave, cluster, world })?;
        }
    }
    Ok(true)
}

fn retire(finished: Running, world: &mut World) {
    if let Some(job) = finished.job
        && let Ok(position) = world.queue.binary_search_by_key(&job, |it| it.job)
    {
        let (clusters, queued) =
            (finished.cluster.shape.clusters().iter().product::<u32>(), &mut world.queue[position]);
        queued.resident -= 1;
        if queued.resident == 0 && matches!(queued.work, Work::Kernel { next_cluster, .. } if next_cluster == clusters)
        {
            world.queue.remove(position);
        }
    }
    finished.finish(world);
}

/// Runs a function of the host, and all that it queues. `flush` passes on the output so far, and may end the run.
pub fn run(
    functions: &[Function],
    start: usize,
    arguments: &[Datum],
    world: &mut World,
    mut flush: impl FnMut(&mut World) -> bool,
) -> Checked {
    let mut host = Running::new(world, None, Site(0), None, 0).start(functions, start, arguments, world)?;
    let mut running: Vec<Running> = Vec::new();
    while flush(world) {
        let mut is_alive = false;
        for cluster in &mut running {
            is_alive |= cluster.run(functions, world)?;
        }
        let before = running.len();
        running.extract_if(.., |cluster| cluster.is_done()).for_each(|cluster| retire(cluster, world));
        if running.len() < before && !running.is_empty() || admit(functions, world, &mut running)? {
            continue;
        }
        if host.is_done() && world.queue.is_empty() {
            break;
        }
        is_alive |= !host.is_done() && host.run(functions, world)?;
        if !is_alive {
            let waves = running.iter().chain([&host]).flat_map(|it| &it.waves);
            return Err(deadlock(waves.flat_map(|wave| wave.positions(functions))));
        }
    }
    Ok(())
}
