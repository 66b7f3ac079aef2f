//! What lanes do together: ids, exchanging values, and barriers.

use super::{Binary, Coded, Coder, Regs, Relation};
use crate::simulate::machine::barriers::Meeting;
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::context::Context;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{BOOL, Datum, I32, I64, Reg};

impl Coder<'_> {
    /// A number that depends only on where a thread is.
    pub fn locate(&mut self, number: impl Fn(&Context, usize) -> u64 + 'static) -> Coded<Reg> {
        self.device()?;
        Ok(self.per_lane(&[], I64, move |cx, lane, _| Ok(number(cx, lane))))
    }

    pub fn lane(&mut self) -> Coded<Reg> {
        self.locate(|_, lane| lane as u64)
    }

    /// Waits for lanes that were only held up on their way here.
    pub fn converge(&mut self) -> Coded<()> {
        self.device()?;
        self.effect(|cx| Ok(Flow::Wait(if cx.behind == 0 { 0 } else { cx.mask })));
        Ok(())
    }

    /// Waits for all of the members that have not exited.
    pub fn gather(&mut self, members: Reg) -> Coded<()> {
        self.device()?;
        self.effect(move |cx| {
            cx.need(members)?;
            let wanted = cx.lanes().map(|lane| (lane, cx.regs.row(members)[lane].get()));
            let wanted =
                wanted.filter(|(lane, members)| members >> lane & 1 == 1).fold(0, |all, (_, members)| all | members);
            Ok(if wanted & cx.wave.live & !cx.mask == 0 { Flow::Next } else { Flow::Gather })
        });
        Ok(())
    }

    /// A bit for each active lane in which the predicate holds.
    pub fn ballot(&mut self, predicate: Reg) -> Reg {
        let result = self.fresh(I64);
        self.effect(move |cx| {
            let mut votes = Datum::default();
            for (lane, vote) in cx.lanes().map(|lane| (lane, cx.regs.get(predicate, lane))) {
                votes.origin = if votes.unknown == 0 { vote.origin } else { votes.origin };
                (votes.bits, votes.unknown) = (votes.bits | vote.bits << lane, votes.unknown | vote.unknown << lane);
            }
            cx.lanes().for_each(|lane| cx.regs.set(result, lane, votes));
            Ok(Flow::Next)
        });
        result
    }

    pub fn active_lanes(&mut self) -> Reg {
        self.per_lane(&[], I64, |cx, _, _| Ok(cx.mask))
    }

    pub fn first_active_lane(&mut self) -> Reg {
        self.per_lane(&[], I64, |cx, _, _| Ok(cx.first_lane() as u64))
    }

    pub fn has_lane(&mut self, lanes: Reg, lane: Reg) -> Reg {
        self.formula([lanes, lane], BOOL, |[lanes, lane]| if lane < 64 { lanes >> lane & 1 } else { 0 })
    }

    /// The values in another lane. They are undefined if that one is not active.
    pub fn read_lane(&mut self, values: &[Reg], source: Reg) -> Regs {
        let results = self.fresh_like(values);
        let moves: Vec<_> = results.iter().copied().zip(values.iter().copied()).collect();
        self.effect(move |cx| {
            for lane in cx.lanes() {
                let source = cx.regs.get(source, lane);
                let is_active = source.bits < 64 && cx.mask >> source.bits & 1 == 1;
                for &(to, from) in &moves {
                    let datum = match is_active {
                        _ if source.unknown != 0 => Datum::undefined(source.origin),
                        true => cx.regs.get(from, source.bits as usize),
                        false => Datum::undefined(cx.origin(Kind::InactiveLane, lane)),
                    };
                    cx.regs.set(to, lane, datum);
                }
            }
            Ok(Flow::Next)
        });
        results
    }

    /// Combines the values of each lane's `members` that are active, from the lowest.
    pub fn reduce_lanes(&mut self, operation: Binary, values: &[Reg], members: Reg) -> Coded {
        let (active, members) = (self.active_lanes(), self.resize(members, I64, false));
        let members = self.and(members, active);
        let first = self.formula([members], I64, |[members]| members.trailing_zeros().into());
        let (starts, range) = (self.read_lane(values, first), [1, self.wave_size(), 1].map(|it| self.index(it)));
        self.count(range, false, &starts, |coder, lane, sums| {
            let (is_member, is_later) = (coder.has_lane(members, lane), coder.relate(Relation::Ugt, lane, first));
            let (counts, others) = (coder.and(is_member, is_later), coder.read_lane(values, lane));
            let combined = coder.combine_all(operation, sums, &others);
            Ok(coder.select_all(counts, &combined, sums))
        })
    }

    /// Orders the accesses of the active lanes.
    pub fn sync_wave(&mut self) -> Coded {
        self.converge()?;
        self.effect(|cx| {
            cx.sync_lanes(cx.mask);
            cx.spend(0).map(|()| Flow::Next)
        });
        Ok(Vec::new())
    }

    /// For an op that the whole wave does as one.
    pub fn whole_wave(&mut self) -> Coded {
        self.converge()?;
        self.effect(|cx| match (cx.mask.count_ones(), cx.cluster.shape.wave_size) {
            (active, size) if active < size => Err(cx.fault(
                Kind::InactiveLane,
                cx.first_lane(),
                format!("needs all {size} lanes, but {active} run it"),
            )),
            _ => Ok(Flow::Next),
        });
        self.sync_wave()
    }

    pub fn fence(&mut self, acquires: bool, releases: bool) -> Coded {
        self.effect(move |cx| {
            cx.fence(acquires, releases);
            Ok(Flow::Next)
        });
        Ok(Vec::new())
    }

    /// The barrier of the whole block, which all must reach through one op.
    pub fn barrier(&mut self) -> Coded {
        let (id, vote) = (self.index(0), self.truth(false));
        self.numbered_barrier(id, None, vote, true).map(|_| Vec::new())
    }

    /// Gives how many threads have voted yes, and how many have come.
    pub fn numbered_barrier(&mut self, id: Reg, threads: Option<Reg>, vote: Reg, is_aligned: bool) -> Coded<[Reg; 2]> {
        self.device()?;
        let (phase, results) = (self.fresh(I64), [self.fresh(I32), self.fresh(I32)]);
        let meeting = move |cx: &Context| {
            let threads = threads.map(|threads| cx.word(threads, cx.first_lane())).transpose()?;
            cx.word(id, cx.first_lane()).map(|id| Meeting::Block { id, threads: threads.map(|it| it as u32) })
        };
        self.effect(move |cx| {
            cx.need(vote)?;
            let votes = cx.lanes().filter(|&lane| cx.regs.row(vote)[lane].get() != 0).count() as u32;
            let number = cx.arrive(meeting(cx)?, cx.mask, votes, [false, is_aligned])?;
            cx.lanes().for_each(|lane| cx.regs.row(phase)[lane].set(number));
            Ok(Flow::Next)
        });
        self.effect(move |cx| {
            let (meeting, mut waiting) = (meeting(cx)?, 0);
            let barrier = cx.barrier(meeting);
            let (now, counts) = (barrier.phase, [barrier.votes[1], barrier.expected]);
            for lane in cx.lanes() {
                let own = cx.regs.row(phase)[lane].get();
                if own >= now || threads.is_some() && !cx.has_passed(meeting, lane, own) {
                    waiting |= 1 << lane;
                }
                results.iter().zip(counts).for_each(|(&result, count)| cx.regs.row(result)[lane].set(count.into()));
            }
            Ok(Flow::Wait(waiting))
        });
        Ok(results)
    }

    /// Arrives, and goes on.
    pub fn signal(&mut self, inputs: &[Reg], meeting: fn(&[u64]) -> Meeting) -> Coded {
        self.device()?;
        self.act(inputs, move |cx, lane, words| {
            cx.wave.threads[lane].signalled = cx.arrive(meeting(words), 1 << lane, 0, [true, false])?;
            Ok(())
        })
    }

    /// Waits for the phase at which the thread has last arrived.
    pub fn await_signals(&mut self, meeting: Meeting) -> Coded {
        self.device()?;
        self.effect(move |cx| {
            let waiting = cx.lanes().filter(|&lane| !cx.has_passed(meeting, lane, cx.wave.threads[lane].signalled));
            Ok(Flow::Wait(waiting.fold(0, |lanes, lane| lanes | 1 << lane)))
        });
        Ok(Vec::new())
    }
}
