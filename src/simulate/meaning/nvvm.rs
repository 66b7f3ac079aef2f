//! NVIDIA's ids, barriers, fences and exchanges between lanes.

use super::amd_lanes::id_named;
use super::{Functions, Meaning, named, nothing, on};
use crate::ir::Op;
use crate::simulate::coder::{Binary, Coded, Coder, Id, Relation};
use crate::simulate::machine::access::RANK_SHIFT;
use crate::simulate::machine::barriers::Meeting;
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::context::Context;
use crate::simulate::machine::registers::{BOOL, I32, I64, Reg, signed};
use crate::spec::cases::{
    BarrierReduction, DotAccumulateType, MatchSyncKind, PermuteMode, ReduxKind, ShflKind, VoteSyncKind,
};
use crate::spec::field;
use crate::spec::ops::nvvm::*;
use crate::spec::prelude::*;

const REGISTER: &str = "nvvm.read.ptx.sreg.";
const IDS: [(&str, Id); 8] = [
    ("tid.", Id::Thread),
    ("ntid.", Id::BlockSize),
    ("ctaid.", Id::Block),
    ("nctaid.", Id::GridSize),
    ("clusterid.", Id::Cluster),
    ("nclusterid.", Id::Clusters),
    ("cluster.ctaid.", Id::BlockInCluster),
    ("cluster.nctaid.", Id::ClusterSize),
];

type Register = fn(&Context, usize) -> u64;

/// The clocks count the simulator's steps.
const REGISTERS: [(&str, Register); 15] = [
    ("laneid", |_, lane| lane as u64),
    ("warpsize", |_, _| 32),
    ("warpid", |cx, _| ((cx.thread(0) - cx.block().team.first) / 32).into()),
    ("cluster.ctarank", |cx, _| cx.wave.rank as u64),
    ("cluster.nctarank", |cx, _| cx.cluster.blocks.len() as u64),
    ("lanemask.eq", |_, lane| 1 << lane),
    ("lanemask.le", |_, lane| !(!1 << lane)),
    ("lanemask.lt", |_, lane| !(!0 << lane)),
    ("lanemask.ge", |_, lane| !0 << lane),
    ("lanemask.gt", |_, lane| !1 << lane),
    ("dynamic.smem.size", |cx, _| cx.cluster.shape.dynamic_shared_bytes),
    ("clock", |cx, _| cx.world.steps),
    ("clock64", |cx, _| cx.world.steps),
    ("globaltimer", |cx, _| cx.world.steps),
    ("globaltimer.lo", |cx, _| cx.world.steps),
];

fn register(name: &str) -> Option<Register> {
    REGISTERS.iter().find(|(known, _)| name.strip_prefix(REGISTER) == Some(known)).map(|&(_, read)| read)
}

fn id(name: &str) -> Option<(Id, usize)> {
    id_named(&IDS, name.strip_prefix(REGISTER)?)
}

pub static OPS: &[Meaning] = &[
    named(|name| id(name).is_some(), |c, op| id(op.name()).iter().map(|&(id, axis)| c.id(id, axis)).collect()),
    named(
        |name| register(name).is_some(),
        |c, op| register(op.name()).into_iter().map(|read| c.locate(read)).collect(),
    ),
    on(&[NANOSLEEP, PMEVENT, SETMAXREGISTER, GRIDDEPCONTROL, PREFETCH], nothing),
    on(
        &[FENCE_PROXY, FENCE_PROXY_ACQUIRE, FENCE_PROXY_RELEASE, FENCE_PROXY_SYNC_RESTRICT, FENCE_MBARRIER_INIT],
        nothing,
    ),
    on(&[MEMORY_BARRIER, FENCE_SC_CLUSTER, FENCE_SYNC_RESTRICT], |c, _| c.fence(true, true)),
    on(&[EXIT], |c, _| {
        c.device()?;
        c.effect(|_| Ok(Flow::Exit));
        Ok(Vec::new())
    }),
    on(&[BARRIER0], |c, _| c.barrier()),
    on(&[BARRIER], barrier),
    on(&[BARRIER_ARRIVE], |c, op| {
        let id = op.optional(field::barrierId).map(|id| c.one(id)).unwrap_or_else(|| c.index(0));
        arrive(c, id, c.one(op.operand_named(field::numberOfThreads)))
    }),
    on(&[CLUSTER_ARRIVE, CLUSTER_ARRIVE_RELAXED], |c, _| c.signal(&[], |_| Meeting::Cluster)),
    on(&[CLUSTER_WAIT], |c, _| c.await_signals(Meeting::Cluster)),
    on(&[BAR_WARP_SYNC], |c, op| {
        c.device()?;
        c.act(&c.all(op.operands()), |cx, lane, members| {
            cx.come_to_lanes(lane, members[0]);
            Ok(())
        })?;
        c.effect(|cx| cx.spend(0).map(|()| cx.wait_for_lanes()));
        Ok(Vec::new())
    }),
    on(&[MAPA], |c, op| {
        let [address, rank] = c.operands(op)?;
        Ok(vec![in_block(c, address, rank)])
    }),
    on(&[SHFL_SYNC], shuffle),
    on(&[VOTE_SYNC], |c, op| {
        let [members, predicate] = c.operands(op)?;
        c.gather(members)?;
        let [yes, active] = [c.ballot(predicate), c.active_lanes()].map(|lanes| c.and(lanes, members));
        let (any, all) = (c.relate_to(Relation::Ne, yes, 0), c.relate(Relation::Eq, yes, active));
        Ok(vec![match op.get(field::kind) {
            VoteSyncKind::Ballot => yes,
            VoteSyncKind::Any => any,
            VoteSyncKind::All => all,
            VoteSyncKind::Uni => c.relate(Relation::Eq, any, all),
        }])
    }),
    on(&[MATCH_SYNC], |c, op| {
        let [members, value] = c.operands(op)?;
        c.gather(members)?;
        let alike = c.per_lane(&[members, value], I32, move |cx, _, x| {
            Ok(cx
                .lanes()
                .filter(|&other| cx.regs.row(value)[other].get() == x[1])
                .fold(0, |all, other| all | 1 << other)
                & x[0])
        });
        if op.get::<MatchSyncKind>(field::kind) == MatchSyncKind::Any {
            return Ok(vec![alike]);
        }
        let (active, none) = (c.active_lanes(), c.int(I32, 0));
        let active = c.and(members, active);
        let is_all = c.relate(Relation::Eq, alike, active);
        Ok(vec![c.select(is_all, members, none), is_all])
    }),
    on(&[ELECT_SYNC], |c, op| {
        let members = op.optional(field::membermask).map(|it| c.one(it)).unwrap_or_else(|| c.int(I32, -1));
        c.gather(members)?;
        Ok(vec![
            c.per_lane(&[members], BOOL, |cx, lane, x| Ok(((x[0] & cx.mask).trailing_zeros() as usize == lane).into())),
        ])
    }),
    on(&[REDUX_SYNC], reduce),
    on(&[PRMT], permute),
    on(&[DOT_ACCUMULATE_4WAY, DOT_ACCUMULATE_2WAY], |c, op| {
        let [a, b] = [(0, field::a_type), (1, field::b_type)].map(|(at, name)| {
            let is_signed = op.get::<DotAccumulateType>(name) == DotAccumulateType::Signed;
            c.get(op.operand(at)).into_iter().map(|value| c.resize(value, I32, is_signed)).collect::<Vec<_>>()
        });
        Ok(vec![c.dot(c.one(op.operand(2)), &a, &b[if op.flag(field::b_hi) { 2 } else { 0 }..])])
    }),
];

pub static FUNCTIONS: Functions =
    &[("llvm.nvvm.activemask", |c, _, _, _| c.converge().map(|()| vec![c.active_lanes()]))];

/// The same address of workgroup memory in another block of the cluster.
pub fn in_block(c: &mut Coder, address: Reg, rank: Reg) -> Reg {
    c.formula([address, rank], I64, |[address, rank]| {
        (address % (1 << RANK_SHIFT)) | ((rank.min(30) + 1) << RANK_SHIFT)
    })
}

pub fn arrive(c: &mut Coder, id: Reg, threads: Reg) -> Coded {
    c.signal(&[id, threads], |x| Meeting::Block { id: x[0], threads: Some(x[1] as u32) })
}

fn barrier(c: &mut Coder, op: Op) -> Coded {
    let [id, threads, vote] = [field::barrierId, field::numberOfThreads, field::reductionPredicate]
        .map(|it| op.optional(it).map(|it| c.one(it)));
    let zero = c.index(0);
    let [yes, all] = c.numbered_barrier(id.unwrap_or(zero), threads, vote.unwrap_or(zero), false)?;
    let holds = match op.case(field::reductionOp) {
        None => return Ok(Vec::new()),
        Some(BarrierReduction::Popc) => yes,
        Some(BarrierReduction::And) => c.relate(Relation::Eq, yes, all),
        Some(BarrierReduction::Or) => c.relate_to(Relation::Ne, yes, 0),
    };
    Ok(vec![holds])
}

/// A lane whose source lies beyond the clamp keeps its own value.
fn shuffle(c: &mut Coder, op: Op) -> Coded {
    let ([members, value, offset, clamp], lane, kind) = (c.operands(op)?, c.lane()?, op.get(field::kind));
    let route = move |[lane, offset, clamp]: [u128; 3]| {
        let [lane, offset, segment, clamp] = [lane, offset, clamp >> 8, clamp].map(|bits| signed(bits & 31, 0));
        let (first, bound) = (lane & segment, lane & segment | clamp & !segment);
        let source = match kind {
            ShflKind::Up => return (lane - offset >= bound).then_some((lane - offset) as u128),
            ShflKind::Down => lane + offset,
            ShflKind::Bfly => lane ^ offset,
            ShflKind::Idx => first | offset & !segment,
        };
        (source <= bound).then_some(source as u128)
    };
    c.gather(members)?;
    let source = c.formula([lane, offset, clamp, members], I64, move |[lane, offset, clamp, members]| {
        route([lane, offset, clamp]).map_or(lane, |source| if members >> source & 1 == 1 { source } else { 64 })
    });
    let is_valid = (c.scalars_of(op.results())?.len() > 1)
        .then(|| c.formula([lane, offset, clamp], BOOL, move |x| route(x).is_some().into()));
    Ok(c.read_lane(&[value], source).into_iter().chain(is_valid).collect())
}

fn reduce(c: &mut Coder, op: Op) -> Coded {
    let [value, members] = c.operands(op)?;
    let value = if op.flag(field::abs) { c.exactly([value], |[a]| a.abs()) } else { value };
    let operation = match (op.get(field::kind), op.flag(field::nan)) {
        (ReduxKind::Add, _) => Binary::Add,
        (ReduxKind::And, _) => Binary::And,
        (ReduxKind::Or, _) => Binary::Or,
        (ReduxKind::Xor, _) => Binary::Xor,
        (ReduxKind::Max, _) => Binary::MaxS,
        (ReduxKind::Min, _) => Binary::MinS,
        (ReduxKind::Umax, _) => Binary::MaxU,
        (ReduxKind::Umin, _) => Binary::MinU,
        (ReduxKind::Fmax, true) => Binary::Maximum,
        (ReduxKind::Fmin, true) => Binary::Minimum,
        (ReduxKind::Fmax, false) => Binary::MaxNum,
        (ReduxKind::Fmin, false) => Binary::MinNum,
    };
    c.gather(members)?;
    c.reduce_lanes(operation, &[value], members)
}

/// By default each four bits of the selector pick a byte, or with their highest bit its sign.
fn permute(c: &mut Coder, op: Op) -> Coded {
    let (mode, high) = (op.get(field::mode), op.optional(field::hi).map(|high| c.one(high)));
    let [low, selector] = [field::lo, field::selector].map(|name| c.one(op.operand_named(name)));
    Ok(vec![c.formula([low, high.unwrap_or(low), selector], I32, move |[low, high, selector]| {
        let choice = |at: u128| match mode {
            PermuteMode::Default => selector >> (4 * at),
            PermuteMode::F4e => selector % 4 + at,
            PermuteMode::B4e => (8 + selector % 4 - at) % 8,
            PermuteMode::Rc8 => selector % 4,
            PermuteMode::Ecl => at.max(selector % 4),
            PermuteMode::Ecr => at.min(selector % 4),
            PermuteMode::Rc16 => selector % 2 * 2 + at % 2,
        };
        let byte = |choice: u128| (high << 32 | low) >> (choice % 8 * 8) & 0xFF;
        let chosen = (0..4).map(choice).map(|it| if it & 8 == 0 { byte(it) } else { byte(it) / 128 * 0xFF });
        chosen.rev().fold(0, |word, byte| word << 8 | byte)
    })])
}
