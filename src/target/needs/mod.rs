//! What an op needs of a chip and of the PTX version.

mod amd;
mod nvidia;

use rustc_hash::FxHashMap;

use super::chips::{Family, Resolved};
use super::name_pattern::matches_start;
use crate::ir::{Attr, Name, Op};
use crate::spec::ops::llvm;

/// The chips that have an op.
#[derive(Clone, Copy)]
pub enum Chips {
    /// Those with one of clang's features.
    With(&'static str),
    /// NVIDIA's from this `sm_` number on.
    Since(u32),
    Where(fn(&Resolved) -> bool),
}

impl Chips {
    pub fn contain(self, target: &Resolved) -> bool {
        match self {
            Self::With(feature) => target.has(feature),
            Self::Since(sm) => sm_number(target) >= sm,
            Self::Where(holds) => holds(target),
        }
    }
}

fn sm_number(target: &Resolved) -> u32 {
    target.chip.version[0] * 10 + target.chip.version[1]
}

#[derive(Clone, Copy)]
pub struct Need {
    pub chips: Chips,
    /// The first PTX version that has it, 78 for 7.8. 0 for any, and for AMD.
    pub ptx: u32,
}

/// Name patterns, separated by spaces, with the chips and the PTX version. The first row that matches counts.
type Row = (&'static str, Chips, u32);

/// The start of the names of one vendor's ops or intrinsics, and the rows for what follows it.
const TABLES: [(&str, Family, &[Row]); 6] = [
    ("rocdl.", Family::Amdgcn, amd::INSTRUCTIONS),
    ("llvm.amdgcn.", Family::Amdgcn, amd::INSTRUCTIONS),
    ("amdgpu.", Family::Amdgcn, amd::AMDGPU),
    ("nvvm.", Family::Nvptx, nvidia::INSTRUCTIONS),
    ("llvm.nvvm.", Family::Nvptx, nvidia::INSTRUCTIONS),
    ("nvgpu.", Family::Nvptx, nvidia::NVGPU),
];

/// The op's name, or that of the intrinsic that it calls.
pub fn instruction_name(op: Op) -> &'static str {
    let called = match op.kind() {
        llvm::CALL_INTRINSIC => op.string("intrin"),
        llvm::CALL => op.attr("callee").and_then(Attr::as_flat_symbol_ref),
        _ => None,
    };
    called.map(Name::as_str).filter(|name| name.starts_with("llvm.")).unwrap_or(op.name())
}

/// The only family that has the op or intrinsic of this name.
pub fn family_of(name: &str) -> Option<Family> {
    TABLES.iter().find(|(start, ..)| name.starts_with(start)).map(|&(_, family, _)| family)
}

/// Looks up the needs of many ops for one family.
pub struct Needs {
    family: Family,
    by_name: FxHashMap<&'static str, Option<(Chips, u32)>>,
}

impl Needs {
    pub fn new(family: Family) -> Self {
        Self { family, by_name: FxHashMap::default() }
    }

    /// What all ops of its name need, then what only some of their forms do.
    pub fn of(&mut self, op: Op) -> impl Iterator<Item = Need> + use<> {
        let name = instruction_name(op);
        let form = if self.family == Family::Nvptx { nvidia::of_form(op) } else { amd::of_form(op) };
        self.named(name).into_iter().chain(form.map(|(chips, ptx)| Need { chips, ptx }))
    }

    pub fn named(&mut self, name: &'static str) -> Option<Need> {
        let mut tables = TABLES.iter().filter(|(_, family, _)| *family == self.family);
        let (rest, rows) = tables.find_map(|&(start, _, rows)| Some((name.strip_prefix(start)?, rows)))?;
        let (chips, ptx) = (*self.by_name.entry(name).or_insert_with(|| find_row(rows, rest)))?;
        Some(Need { chips, ptx })
    }
}

fn find_row(rows: &[Row], name: &str) -> Option<(Chips, u32)> {
    let fits = |patterns: &str| patterns.split_ascii_whitespace().any(|pattern| matches_start(pattern, name));
    rows.iter().find(|(patterns, ..)| fits(patterns)).map(|&(_, chips, ptx)| (chips, ptx))
}

/// The oldest PTX version that has all the ops in `module`, or 0. The oldest, so that old drivers too can load it.
pub fn oldest_ptx(module: Op) -> u32 {
    let mut needs = Needs::new(Family::Nvptx);
    let of_op = |op: Op| match op.is(llvm::INLINE_ASM) {
        true => nvidia::of_assembly(op.string("asm_string").map_or("", Name::as_str)),
        false => needs.of(op).map(|need| need.ptx).max().unwrap_or(0),
    };
    module.preorder().map(of_op).max().unwrap_or(0)
}
