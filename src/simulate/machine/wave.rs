//! Runs one wave. Its lanes part at branches and calls, and join again when they stand at the same instruction.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::code::{Action, Flow, Function, function_index};
use super::context::{Cluster, Context, WaveState, World};
use super::fault::{Checked, Details, Kind, Site};
use super::registers::{Datum, Lanes, Registers};

pub const MOST_CALL_DEPTH: usize = 100_000;
/// After so many steps, or so many polls that changed nothing, others get a turn.
const TURN_STEPS: u64 = 1 << 20;
const TURN_POLLS: u32 = 256;
/// Bounds the memory for telling that a spinning wave goes in circles.
const MOST_STATES: usize = 1024;

struct Frame {
    function: usize,
    regs: Registers,
    depth: usize,
    /// The caller's frame and the place of its call.
    caller: Option<(usize, usize)>,
    /// The lanes that have not returned.
    inside: u64,
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum State {
    Ready,
    Waiting,
    Gathering,
    Spinning,
}

/// Lanes at one instruction.
#[derive(Clone, Copy, Hash)]
struct Group {
    frame: usize,
    depth: usize,
    at: usize,
    mask: u64,
    state: State,
}

/// How a turn has ended.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Turn {
    /// All lanes were blocked or had exited already.
    Idle,
    /// Lanes have run, until they were blocked or exited.
    Advanced,
    /// Lanes spin, and will do so until memory changes.
    Stuck,
    /// Lanes could have run on.
    Busy,
}

pub struct Wave {
    pub state: WaveState,
    frames: Vec<Option<Frame>>,
    groups: Vec<Group>,
    /// The states at the end of the turns since memory had this version.
    history: (u64, FxHashSet<u64>),
}

/// Why a group has stopped.
enum Stop {
    /// It has come to other lanes, or has parted.
    Regroup,
    Park(State),
    EndTurn,
    Call,
    Return,
    Exit,
}

fn lanes_that_hold(row: &[Cell<u64>]) -> u64 {
    // Most branches are uniform, which is quicker to tell.
    match row.iter().map(|word| word.get() & 1).sum::<u64>() {
        0 => 0,
        count if count == row.len() as u64 => u64::MAX,
        _ => row.iter().enumerate().fold(0, |taken, (lane, word)| taken | (word.get() & 1) << lane),
    }
}

impl Wave {
    pub fn new(state: WaveState) -> Wave {
        Wave { state, frames: Vec::new(), groups: Vec::new(), history: Default::default() }
    }

    pub fn start(
        &mut self,
        functions: &[Function],
        function: usize,
        arguments: &[Datum],
        world: &mut World,
    ) -> Checked {
        let frame = self.enter(functions, function, None, self.state.live, world)?;
        for (&parameter, &argument) in functions[function].parameters.iter().zip(arguments) {
            frame.regs.set_all(parameter, frame.inside, argument);
        }
        Ok(())
    }

    pub fn is_done(&self) -> bool {
        self.groups.is_empty()
    }

    /// The op at which each group of lanes stands, and the first of their threads.
    pub fn positions(&self, functions: &[Function]) -> impl Iterator<Item = (Site, u32)> {
        self.groups.iter().filter_map(|group| {
            let code = &functions[self.frames[group.frame].as_ref()?.function].code;
            let at = group.at - usize::from(group.state == State::Spinning);
            Some((code[at].site, self.state.team.first + group.mask.trailing_zeros()))
        })
    }

    fn enter(
        &mut self,
        functions: &[Function],
        function: usize,
        caller: Option<Group>,
        mask: u64,
        world: &mut World,
    ) -> Checked<&mut Frame> {
        let (callee, depth) = (&functions[function], caller.map_or(0, |group| group.depth + 1));
        let mut fits = world.memory.spend(Registers::bytes_for(callee.slots, callee.lanes));
        if depth > MOST_CALL_DEPTH {
            fits = Err(format!("is more than {MOST_CALL_DEPTH} calls deep"));
        }
        let thread = self.state.team.first + mask.trailing_zeros();
        fits.map_err(|why| Details::new(Kind::Limit, callee.code[0].site, thread, why))?;
        let regs = Registers::new(callee.slots, callee.lanes, &callee.constants, &callee.poisons);
        self.groups.push(Group { frame: self.frames.len(), depth, at: 0, mask, state: State::Ready });
        let caller = caller.map(|group| (group.frame, group.at));
        self.frames.push(None);
        let last = self.frames.len() - 1;
        Ok(self.frames[last].insert(Frame { function, regs, depth, caller, inside: mask }))
    }

    /// Takes lanes out of a frame, which goes with the last of them.
    fn leave(&mut self, functions: &[Function], index: usize, mask: u64, world: &mut World) {
        let Some(frame) = &mut self.frames[index] else { return };
        frame.inside &= !mask;
        if frame.inside == 0 {
            let function = &functions[frame.function];
            world.memory.used_bytes -= Registers::bytes_for(function.slots, function.lanes);
            self.frames[index] = None;
        }
        while self.frames.pop_if(|frame| frame.is_none()).is_some() {}
    }

    /// The ready lanes in the deepest call and at the earliest instruction, with all others that stand there.
    fn next_group(&mut self) -> Option<Group> {
        let ready = self.groups.iter().filter(|group| group.state == State::Ready);
        let mut next = *ready.min_by_key(|group| (!group.depth, group.frame, group.at))?;
        self.groups.retain(|other| {
            let joins = (other.frame, other.at) == (next.frame, next.at);
            next.mask |= if joins { other.mask } else { 0 };
            !joins
        });
        Some(next)
    }

    pub fn run(&mut self, functions: &[Function], cluster: &mut Cluster, world: &mut World) -> Checked<Turn> {
        self.groups.iter_mut().for_each(|group| group.state = State::Ready);
        self.state.idle_polls = 0;
        let (first_step, mut has_advanced) = (world.steps, false);
        while let Some(mut group) = self.next_group() {
            let (start, steps) = (group, world.steps);
            let stop = self.run_group(&mut group, functions, first_step + TURN_STEPS, cluster, world)?;
            has_advanced |= world.steps > steps || group.mask != start.mask;
            match stop {
                Stop::Regroup => self.groups.push(group),
                Stop::Park(state) => self.groups.push(Group { state, ..group }),
                Stop::EndTurn => {
                    self.groups.push(group);
                    return Ok(Turn::Busy);
                }
                Stop::Call => self.call(group, functions, world)?,
                Stop::Return => self.give_back(group, functions, cluster, world),
                Stop::Exit => self.exit(group, functions, cluster, world),
            }
        }
        if self.groups.iter().all(|group| group.state != State::Spinning) {
            return Ok(if has_advanced { Turn::Advanced } else { Turn::Idle });
        }
        Ok(if self.has_been_here(world.version) { Turn::Stuck } else { Turn::Busy })
    }

    fn has_been_here(&mut self, version: u64) -> bool {
        if self.history.0 != version || self.history.1.len() > MOST_STATES {
            self.history = (version, FxHashSet::default());
            return false;
        }
        let mut hasher = FxHasher::default();
        self.groups.hash(&mut hasher);
        self.frames.iter().flatten().flat_map(|frame| frame.regs.words()).for_each(|word| hasher.write_u64(word));
        !self.history.1.insert(hasher.finish())
    }

    fn run_group(
        &mut self,
        group: &mut Group,
        functions: &[Function],
        turn_end: u64,
        cluster: &mut Cluster,
        world: &mut World,
    ) -> Checked<Stop> {
        let (mut limit, mut behind) = (usize::MAX, 0);
        for other in &self.groups {
            let is_ahead = other.frame == group.frame && other.at > group.at;
            limit = if is_ahead { limit.min(other.at) } else { limit };
            let is_behind = other.depth > group.depth || other.frame == group.frame && !is_ahead;
            behind |= if is_behind && other.state != State::Gathering { other.mask } else { 0 };
        }
        let Some(frame) = &mut self.frames[group.frame] else { return Ok(Stop::Exit) };
        let (code, regs, mask) = (&functions[frame.function].code, &mut frame.regs, group.mask);
        let (wave, call_depth) = (&mut self.state, group.depth);
        let mut cx = Context { regs, mask, behind, site: Site(0), call_depth, wave, cluster, world };
        while group.at < limit {
            let instruction = &code[group.at];
            cx.site = instruction.site;
            // The commonest case is told apart by two tests, which are easier to predict than two tables.
            let flow = if let Action::Run(effect) = &instruction.action { Some(effect(&mut cx)?) } else { None };
            if flow == Some(Flow::Next) {
                cx.world.steps += 1;
                group.at += 1;
                continue;
            }
            std::hint::cold_path();
            let target = match &instruction.action {
                Action::Run(_) if let Some(Flow::Wait(waiting @ 1..)) = flow => {
                    let passed = Group { at: group.at + 1, mask: mask & !waiting, ..*group };
                    self.groups.extend((passed.mask != 0).then_some(passed));
                    group.mask = waiting;
                    return Ok(Stop::Park(State::Waiting));
                }
                Action::Run(_) if flow == Some(Flow::Gather) => return Ok(Stop::Park(State::Gathering)),
                Action::Run(_) => {
                    cx.world.steps += 1;
                    group.at += 1;
                    cx.wave.idle_polls += u32::from(matches!(flow, Some(Flow::Polled | Flow::Yield)));
                    match flow {
                        Some(Flow::Exit) => return Ok(Stop::Exit),
                        Some(Flow::Yield) => return Ok(Stop::EndTurn),
                        Some(Flow::Polled) if cx.wave.idle_polls >= TURN_POLLS => {
                            return Ok(Stop::Park(State::Spinning));
                        }
                        _ => continue,
                    }
                }
                &Action::Jump(target) => target,
                &Action::Branch(condition, [if_true, if_false]) => {
                    cx.need(condition)?;
                    let taken = lanes_that_hold(cx.regs.row(condition)) & mask;
                    if let Some(traffic) = cx.world.traffic.as_mut().filter(|_| cx.wave.job.is_some()) {
                        traffic.count_branch(cx.site, taken != 0 && taken != mask);
                    }
                    if taken != 0 && taken != mask {
                        cx.world.steps += 1;
                        self.groups.push(Group { at: if_false, mask: mask & !taken, ..*group });
                        (group.at, group.mask) = (if_true, taken);
                        return Ok(Stop::Regroup);
                    }
                    if taken == 0 { if_false } else { if_true }
                }
                Action::Call { callee, .. } => {
                    cx.count_step()?;
                    let address = cx.word(*callee, cx.first_lane())?;
                    let lanes = cx.regs.row(*callee).len();
                    if functions.get(function_index(address)).is_none_or(|callee| callee.lanes != lanes) {
                        return Err(cx.fault(
                            Kind::Undefined,
                            cx.first_lane(),
                            "calls something that is no function here",
                        ));
                    }
                    return Ok(Stop::Call);
                }
                Action::Return(_) => {
                    cx.world.steps += 1;
                    return Ok(Stop::Return);
                }
            };
            cx.count_step()?;
            let goes_back = target <= group.at;
            group.at = target;
            if cx.world.steps > turn_end {
                return Ok(Stop::EndTurn);
            }
            if goes_back && !self.groups.is_empty() {
                break;
            }
        }
        Ok(Stop::Regroup)
    }

    /// Lanes that name another callee than the first does stay for a call of their own.
    fn call(&mut self, group: Group, functions: &[Function], world: &mut World) -> Checked {
        let Some(caller) = self.frames[group.frame].take() else { return Ok(()) };
        if let Action::Call { callee, arguments, .. } = &functions[caller.function].code[group.at].action {
            let addresses = caller.regs.row(*callee);
            let address = addresses[group.mask.trailing_zeros() as usize].get();
            let same = Lanes(group.mask).filter(|&lane| addresses[lane].get() == address);
            let (mask, function) = (same.fold(0, |mask, lane| mask | 1 << lane), function_index(address));
            self.groups.extend((mask != group.mask).then_some(Group { mask: group.mask & !mask, ..group }));
            let frame = self.enter(functions, function, Some(group), mask, world)?;
            for (&parameter, &argument) in functions[function].parameters.iter().zip(arguments) {
                frame.regs.copy_from(parameter, &caller.regs, argument, mask);
            }
        }
        self.frames[group.frame] = Some(caller);
        Ok(())
    }

    fn give_back(&mut self, group: Group, functions: &[Function], cluster: &mut Cluster, world: &mut World) {
        let Some((index, at)) = self.frames[group.frame].as_ref().and_then(|frame| frame.caller) else {
            return self.exit(group, functions, cluster, world);
        };
        if let Ok([Some(caller), Some(callee)]) = self.frames.get_disjoint_mut([index, group.frame])
            && let Action::Call { results, .. } = &functions[caller.function].code[at].action
            && let Action::Return(values) = &functions[callee.function].code[group.at].action
        {
            results
                .iter()
                .zip(values)
                .for_each(|(&to, &from)| caller.regs.copy_from(to, &callee.regs, from, group.mask));
            self.groups.push(Group { frame: index, depth: caller.depth, at: at + 1, ..group });
        }
        self.leave(functions, group.frame, group.mask, world);
    }

    fn exit(&mut self, group: Group, functions: &[Function], cluster: &mut Cluster, world: &mut World) {
        let mut next = Some(group.frame);
        while let Some(index) = next {
            next = self.frames[index].as_ref().and_then(|frame| Some(frame.caller?.0));
            self.leave(functions, index, group.mask, world);
        }
        self.state.live &= !group.mask;
        cluster.blocks[self.state.rank].exited += group.mask.count_ones();
    }
}
