//! All that an instruction can reach: its lanes, their block and cluster, and the whole machine.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::descriptor::Descriptor;
use super::fault::{Checked, Details, Fault, Kind, Site};
use super::grid::{Device, Shape};
use super::memory::{Allocation, Memory, Owner};
use super::order::{Moment, Order, Team, View};
use super::registers::{Datum, Lanes, Origin, Reg, Registers};
use super::traffic::Traffic;

/// Linux's default, and the most that NVIDIA's chips give a thread.
const MOST_HOST_STACK_BYTES: u64 = 8 << 20;
const MOST_DEVICE_STACK_BYTES: u64 = 512 << 10;

/// What the host has queued.
pub enum Work {
    Kernel {
        function: usize,
        device: Device,
        arguments: Vec<Datum>,
        next_cluster: u32,
    },
    /// Runs as one thread of the device.
    Step(Box<dyn FnOnce(&mut Context) -> Checked>),
}

pub struct Queued {
    pub job: usize,
    pub site: Site,
    pub work: Work,
    /// How many of its clusters are running.
    pub resident: u32,
}

pub struct World {
    pub memory: Memory,
    pub order: Order,
    /// The jobs that have not finished, in order.
    pub queue: VecDeque<Queued>,
    /// The last job of each stream or event.
    pub streams: Vec<Option<usize>>,
    /// Descriptors and buffer resources by their contents, so that making one in a loop takes no more memory.
    pub records: FxHashMap<Vec<u64>, u64>,
    /// The last buffer that was made of each constant tensor and each that the run was given.
    pub input_buffers: FxHashMap<u64, Descriptor>,
    /// Of `printf` calls that are still being put together.
    pub messages: FxHashMap<u64, Vec<u64>>,
    pub output: Vec<u8>,
    pub error_output: Vec<u8>,
    /// Grows whenever a spinning thread might see something new.
    pub version: u64,
    pub steps: u64,
    pub most_steps: u64,
    pub status: u64,
    /// Set for a profile.
    pub traffic: Option<Box<Traffic>>,
}

impl World {
    pub fn new(memory: Memory, most_steps: u64) -> World {
        let (queue, streams, records, input_buffers, messages, output, error_output) = Default::default();
        let (order, [version, steps, status]) = (Order::new(), [0; 3]);
        World {
            memory,
            order,
            queue,
            streams,
            records,
            input_buffers,
            messages,
            output,
            error_output,
            version,
            steps,
            most_steps,
            status,
            traffic: None,
        }
    }
}

/// A barrier of a block or a cluster, or an mbarrier.
#[derive(Default)]
pub struct Barrier {
    pub phase: u64,
    pub arrived: u32,
    pub expected: u32,
    /// Bytes that an mbarrier still waits for.
    pub pending_bytes: i64,
    /// Where the first thread of this phase arrived.
    pub opener: (Site, u32),
    pub completed_at: u32,
    /// The predicates that held, in this phase and in the last.
    pub votes: [u32; 2],
}

pub struct Block {
    pub team: Team,
    pub id: [u32; 3],
    pub exited: u32,
    /// The address of each of the cluster's workgroup buffers in this block, once it is used.
    pub buffers: Vec<Option<u64>>,
    pub scratch: FxHashMap<Site, u64>,
}

pub struct Cluster {
    pub launch: Site,
    pub shape: Shape,
    pub device: Option<Device>,
    pub blocks: Vec<Block>,
    /// What declares each workgroup buffer, and its size.
    pub buffers: Vec<(Site, u64)>,
    pub barriers: FxHashMap<u64, Barrier>,
}

#[derive(Default)]
pub struct Thread {
    /// Each allocation with the depth of its call and of its scope.
    pub stack: Vec<([usize; 2], u64)>,
    pub stack_bytes: u64,
    pub fence: Option<Moment>,
    /// What relaxed atomics have read, and when, for the next fence to acquire.
    pub observed: Vec<(u64, u32)>,
    /// When each group of asynchronous copies was closed; of plain and of bulk ones.
    pub copy_groups: [VecDeque<u32>; 2],
    /// The lanes that have come to the same `bar.warp.sync` so far; 0 once they may go on.
    pub meeting: u64,
    /// The phase of the barrier at which it has last arrived without waiting.
    pub signalled: u64,
    /// The storage of the tensors that it was the last to let go of.
    pub unheld: Vec<u64>,
}

pub struct WaveState {
    /// Its block's place in the cluster.
    pub rank: usize,
    pub job: Option<usize>,
    pub floor: u32,
    pub team: Team,
    /// The lanes that have not exited.
    pub live: u64,
    pub threads: Vec<Thread>,
    pub idle_polls: u32,
}

pub struct Context<'a> {
    pub regs: &'a mut Registers,
    pub mask: u64,
    /// Lanes that wait at an earlier instruction, and so may still come to this one.
    pub behind: u64,
    pub site: Site,
    pub call_depth: usize,
    pub wave: &'a mut WaveState,
    pub cluster: &'a mut Cluster,
    pub world: &'a mut World,
}

impl Context<'_> {
    pub fn lanes(&self) -> Lanes {
        Lanes(self.mask)
    }

    pub fn first_lane(&self) -> usize {
        self.mask.trailing_zeros() as usize
    }

    pub fn thread(&self, lane: usize) -> u32 {
        self.wave.team.first + lane as u32
    }

    pub fn block(&self) -> &Block {
        &self.cluster.blocks[self.wave.rank]
    }

    pub fn is_host(&self) -> bool {
        self.wave.job.is_none()
    }

    pub fn view(&self) -> View {
        let floor = if self.is_host() { self.world.order.host_floor() } else { self.wave.floor };
        View { job: self.wave.job, floor, block: self.block().team, wave: self.wave.team }
    }

    pub fn moment(&self, lane: usize) -> Moment {
        Moment { thread: self.thread(lane), times: [0, self.world.order.now], view: self.view() }
    }

    pub fn fault(&self, kind: Kind, lane: usize, text: impl Into<String>) -> Fault {
        Details::new(kind, self.site, self.thread(lane), text)
    }

    pub fn origin(&self, kind: Kind, lane: usize) -> Origin {
        Origin { kind, site: self.site, thread: Some(self.thread(lane)), allocated: None }
    }

    /// The fault of depending on undefined bits.
    #[cold]
    pub fn misuse(&self, lane: usize, origin: Origin) -> Fault {
        let (used, made) = match origin.kind {
            Kind::Uninitialized => ("an uninitialized value", "reads memory that was never written"),
            Kind::InactiveLane => ("a value from an inactive lane", "reads from a lane that does not run it"),
            _ => ("a poison value", "gives the poison"),
        };
        let fault = self.fault(origin.kind, lane, format!("uses {used}")).with_note(origin.site, origin.thread, made);
        origin.allocated.into_iter().fold(fault, |fault, site| fault.with_note(site, None, "allocates that memory"))
    }

    /// Makes sure that a register is defined in all active lanes.
    #[inline]
    pub fn need(&self, reg: Reg) -> Checked {
        match Lanes(self.regs.unknown_lanes(reg) & self.mask).next() {
            None => Ok(()),
            Some(lane) => Err(self.misuse(lane, self.regs.get(reg, lane).origin)),
        }
    }

    pub fn used(&self, lane: usize, datum: Datum) -> Checked<u128> {
        if datum.unknown == 0 { Ok(datum.bits) } else { Err(self.misuse(lane, datum.origin)) }
    }

    pub fn word(&self, reg: Reg, lane: usize) -> Checked<u64> {
        Ok(self.used(lane, self.regs.get(reg, lane))? as u64)
    }

    pub fn allocate(&mut self, lane: usize, size: u64, owner: Owner) -> Checked<&mut Allocation> {
        let (site, thread) = (self.site, self.thread(lane));
        self.world.memory.allocate(size, owner, site).map_err(|why| Details::new(Kind::Limit, site, thread, why))
    }

    /// Every loop has a jump or a call, so only those need look at the limit.
    #[inline]
    pub fn count_step(&mut self) -> Checked {
        self.world.steps += 1;
        let text = match self.world.most_steps {
            most if self.world.steps > most => format!("is still running after {most} steps"),
            _ if self.world.order.now == u32::MAX => format!("synchronizes more than {} times", u32::MAX),
            _ => return Ok(()),
        };
        Err(self.fault(Kind::Limit, self.first_lane(), text))
    }

    /// Counts memory that the checks take.
    pub fn spend(&mut self, bytes: u64) -> Checked {
        let logged = self.world.order.logged_bytes;
        let outcome = self.world.memory.spend(bytes + logged);
        self.world.memory.used_bytes -= logged;
        outcome.map_err(|why| self.fault(Kind::Limit, self.first_lane(), why))
    }

    /// Makes sure that there is room for so many bytes for a moment.
    pub fn hold(&mut self, bytes: u64) -> Checked {
        self.spend(bytes)?;
        self.world.memory.used_bytes -= bytes;
        Ok(())
    }

    pub fn push_on_stack(&mut self, lane: usize, bytes: u64, scope_depth: usize, owner: Owner) -> Checked<u64> {
        let most = if owner == Owner::Host { MOST_HOST_STACK_BYTES } else { MOST_DEVICE_STACK_BYTES };
        let total = self.wave.threads[lane].stack_bytes.saturating_add(bytes);
        if total > most {
            return Err(self.fault(Kind::Limit, lane, format!("overflows the thread's stack of {most} bytes")));
        }
        let address = self.allocate(lane, bytes, owner)?.base;
        self.wave.threads[lane].stack.push(([self.call_depth, scope_depth], address));
        self.wave.threads[lane].stack_bytes = total;
        Ok(address)
    }

    /// Frees a lane's stack allocations from the last, while `is_dead` holds for their position and depths.
    pub fn unwind(&mut self, lane: usize, is_dead: impl Fn(usize, [usize; 2]) -> bool) {
        let Thread { stack, stack_bytes, .. } = &mut self.wave.threads[lane];
        while let Some(&(_, address)) = stack.last().filter(|(depths, _)| is_dead(stack.len() - 1, *depths)) {
            stack.pop();
            *stack_bytes -= self.world.memory.at(address).size;
            self.world.memory.release(address, self.site);
        }
    }
}
