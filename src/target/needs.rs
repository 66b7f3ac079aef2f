//! What an op needs of a chip and of the PTX version.

use rustc_hash::FxHashMap;

use super::chips::{Family, Resolved, ptx_text};
use super::name_pattern::matches_start;
use super::{BACKENDS, Backend};
use crate::ir::{Attr, Diagnostic, Name, Op, Result, joined};
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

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

pub(super) fn sm_number(target: &Resolved) -> u32 {
    target.chip.version[0] * 10 + target.chip.version[1]
}

#[derive(Clone, Copy)]
pub struct Need {
    pub chips: Chips,
    /// The first PTX version that has it, 78 for 7.8. 0 for any, and for AMD.
    pub ptx: u32,
}

/// Name patterns, separated by spaces, with the chips and the PTX version. The first row that matches counts.
pub type Row = (&'static str, Chips, u32);

/// The start of the names of one vendor's ops or intrinsics, and the rows for what follows it.
pub type Table = (&'static str, &'static [Row]);

/// The op's name, or that of the intrinsic that it calls.
pub fn instruction_name(op: Op) -> &'static str {
    let called = match op.kind() {
        llvm::CALL_INTRINSIC => op.string(field::intrin),
        llvm::CALL => llvm::Call(op).callee().and_then(Attr::as_flat_symbol_ref),
        _ => None,
    };
    called.map(Name::as_str).filter(|name| name.starts_with("llvm.")).unwrap_or(op.name())
}

/// The only family that has the op or intrinsic of this name.
pub fn family_of(name: &str) -> Option<&'static Family> {
    let has = |backend: &&&dyn Backend| backend.needs().iter().any(|(start, _)| name.starts_with(start));
    BACKENDS.iter().find(has).map(|backend| backend.family())
}

/// Looks up the needs of many ops for one family.
pub struct Needs {
    backend: &'static dyn Backend,
    by_name: FxHashMap<&'static str, Option<(Chips, u32)>>,
}

impl Needs {
    pub fn new(backend: &'static dyn Backend) -> Self {
        Self { backend, by_name: FxHashMap::default() }
    }

    /// What all ops of its name need, then what only some of their forms do.
    pub fn of(&mut self, op: Op) -> impl Iterator<Item = Need> + use<> {
        let name = instruction_name(op);
        let form = self.backend.needs_of_form(op);
        self.named(name).into_iter().chain(form.map(|(chips, ptx)| Need { chips, ptx }))
    }

    pub fn named(&mut self, name: &'static str) -> Option<Need> {
        let (rest, rows) =
            self.backend.needs().iter().find_map(|&(start, rows)| Some((name.strip_prefix(start)?, rows)))?;
        let (chips, ptx) = (*self.by_name.entry(name).or_insert_with(|| find_row(rows, rest)))?;
        Some(Need { chips, ptx })
    }
}

pub(super) fn find_row(rows: &[Row], name: &str) -> Option<(Chips, u32)> {
    let fits = |patterns: &str| patterns.split_ascii_whitespace().any(|pattern| matches_start(pattern, name));
    rows.iter().find(|(patterns, ..)| fits(patterns)).map(|&(_, chips, ptx)| (chips, ptx))
}

/// Names the intrinsic where the op is only a call of it.
pub fn about(op: Op, message: String) -> Diagnostic {
    match instruction_name(op) {
        name if name == op.name() => op.error(message),
        name => op.plain_error(format!("the intrinsic '{name}' {message}")),
    }
}

pub fn check_need(op: Op, need: Need, target: &Resolved) -> Result {
    if !need.chips.contain(target) {
        let error = about(op, format!("is not supported on {}", target.chip.name));
        return Err(error.with_help(format!("it needs {}", describe(need.chips, target.chip.family))));
    }
    // Whether an allocation stays dynamic is the optimizer's choice.
    match target.ptx.filter(|&given| given < need.ptx && !op.is(llvm::ALLOCA)) {
        Some(given) => {
            let message = format!("needs PTX version {}, but the target has {}", ptx_text(need.ptx), ptx_text(given));
            Err(about(op, message).with_help(format!("write +ptx{}, or leave the version out", need.ptx)))
        }
        None => Ok(()),
    }
}

fn describe(chips: Chips, family: &Family) -> String {
    const MOST_LISTED: usize = 12;
    if let Chips::Since(sm) = chips {
        return format!("sm_{sm} or later");
    }
    let all = family.chips.iter().filter(|chip| !chip.is_generic()).map(|chip| chip.name);
    let names: Vec<_> = all.filter(|name| Resolved::new(name, "").is_ok_and(|it| chips.contain(&it))).collect();
    match names.as_slice() {
        [only] => (*only).to_owned(),
        [first, .., last] if names.len() > MOST_LISTED => format!("another chip, such as {first} or {last}"),
        _ => format!("one of {}", joined(names, ", ")),
    }
}
