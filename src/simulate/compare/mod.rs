//! Runs two forms of a program on the same inputs, and looks for a difference. The second may be more defined than the
//! first, but not less.

mod callables;
mod harness;
mod inputs;
mod observation;
mod signature;
mod sizes;
mod tolerance;

use std::fmt;

use fastrand::Rng;

use self::callables::Callable;
use self::harness::Harness;
pub use self::inputs::Choices;
use self::inputs::Inputs;
use self::signature::Signature;
use self::tolerance::Tolerance;
use super::coder::stated_device;
use super::machine::fault::Kind;
use super::machine::grid::Device;
use super::program::Program;
use crate::ir::{Diagnostic, Op};
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::target::chips::Resolved;

/// For the first input of a function. The later ones, with their edge values, get a multiple of what others took.
const FIRST_STEPS: u64 = 20_000_000;
const FEWEST_STEPS: u64 = 50_000;
const STEP_RATIO: u64 = 20;
/// What lowering may multiply the steps by.
const LOWERING_RATIO: u64 = 100;
/// A function gets no more inputs once it has taken so many steps.
const STEPS_FOR_ALL_INPUTS: u64 = 20_000_000;

#[derive(Clone, Copy)]
pub struct Options {
    pub device: Option<Device>,
    pub seed: u64,
    /// For each function.
    pub inputs: u32,
    pub max_steps: Option<u64>,
    pub choices: Choices,
}

impl Default for Options {
    fn default() -> Options {
        Options { device: None, seed: 0, inputs: 100, max_steps: None, choices: Choices::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

pub struct Difference {
    pub function: String,
    /// Where the first form defines it.
    pub place: Diagnostic,
    /// A line for each argument, and one for a launch.
    pub input: Vec<String>,
    pub what: String,
    /// In the second form.
    pub fault: Option<Diagnostic>,
}

#[derive(Default)]
pub struct Verdict {
    pub difference: Option<Difference>,
    /// Those that ran on at least one input.
    pub functions: usize,
    pub inputs: u32,
    /// Those on which the first form is undefined, or runs too long.
    pub skipped_inputs: u32,
    /// Why each of the other functions did not run.
    pub left_out: Vec<(Side, Diagnostic)>,
    /// The widest that was allowed.
    pub tolerance: Option<f64>,
}

/// How much was tried.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counted = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        write!(f, "{} on {}", counted(self.functions, "function"), counted(self.inputs as usize, "input"))?;
        if self.skipped_inputs > 0 {
            write!(f, "; {} more skipped as undefined or too long", self.skipped_inputs)?;
        }
        if !self.left_out.is_empty() {
            write!(f, "; {} not run", counted(self.left_out.len(), "function"))?;
        }
        self.tolerance.filter(|&it| it > 0.0).map_or(Ok(()), |it| write!(f, "; inexact floats within {it:.1e}"))
    }
}

/// Both forms need the same wave size, though only one may have a target.
pub fn likely_device(roots: &[Op]) -> Option<Device> {
    let ops = || roots.iter().flat_map(|root| root.preorder());
    let mut holders = ops().filter(|op| matches!(op.kind(), gpu::MODULE | gpu::BINARY));
    holders.find_map(|holder| stated_device(holder, None).ok()?).or_else(|| {
        let is_amd = ops().any(|op| matches!(op.dialect(), "rocdl" | "amdgpu"));
        Some(Resolved::new(if is_amd { "gfx942" } else { "sm_90" }, "").ok()?.into())
    })
}

pub fn compare(before: &Program, after: &Program, options: &Options) -> Verdict {
    let options = Options { device: options.device.or_else(|| likely_device(&[after.root, before.root])), ..*options };
    let mut verdict = Verdict::default();
    for pair in callables::pairs(before, after, &mut verdict.left_out) {
        let tried = verdict.inputs;
        let outcome = compare_one([before, after], &pair, &options, &mut verdict);
        verdict.functions += usize::from(verdict.inputs > tried);
        match outcome {
            _ if verdict.difference.is_some() => break,
            Err((side, why)) if verdict.inputs == tried => {
                let function = pair[side as usize].place(format!("{} was not compared", pair[0].path));
                verdict.left_out.push((side, function.with_note(why.loc, why.message.clone())));
            }
            _ => {}
        }
    }
    verdict
}

/// The error is why some input gave no answer.
fn compare_one(
    programs: [&Program; 2],
    pair: &[Callable; 2],
    options: &Options,
    verdict: &mut Verdict,
) -> Result<(), (Side, Diagnostic)> {
    let refusal = |why: String| (Side::Before, pair[0].place(why));
    let signature = Signature::shared_by(pair).map_err(refusal)?;
    let [before, after] =
        [0, 1].map(|side| Harness::new(programs[side], &pair[side], &signature, side, options.device));
    let tolerance = Tolerance::of(before.ops());
    let inputs = Inputs::new(&signature, pair, before.ops(), tolerance.needs_moderate_floats, options.choices);
    let (mut random, mut excuse) = (Rng::with_seed(options.seed), Ok(()));
    let (mut steps_left, mut longest) = (STEPS_FOR_ALL_INPUTS, 0);
    for number in 0..if inputs.vary() { options.inputs } else { 1 } {
        let input = inputs.make(number, &mut random).map_err(refusal)?;
        let most_steps = options.max_steps.unwrap_or(match number {
            _ if pair[0].is_main => super::DEFAULT_MAX_STEPS,
            0 => FIRST_STEPS,
            _ => FEWEST_STEPS.max(STEP_RATIO * longest),
        });
        let first = before.run(&input, most_steps);
        steps_left = steps_left.saturating_sub(first.world.steps + input.bytes() / 2);
        if let Some((_, fault)) = first.fault {
            verdict.skipped_inputs += 1;
            excuse = excuse.and(Err((Side::Before, fault)));
        } else {
            longest = longest.max(first.world.steps);
            let second = after.run(&input, LOWERING_RATIO * (first.world.steps + FEWEST_STEPS));
            let (what, fault) = match &second.fault {
                Some((Kind::Unsupported, fault)) => {
                    excuse = Err((Side::After, fault.clone()));
                    continue;
                }
                Some((_, fault)) => (Some("it ends with a fault that it did not have".into()), Some(fault.clone())),
                None => (observation::first_difference([&first, &second], &signature, &input, &tolerance), None),
            };
            verdict.inputs += 1;
            verdict.tolerance = tolerance.relative.into_iter().chain(verdict.tolerance).reduce(f64::max);
            if let Some(what) = what {
                let (function, place) = (pair[0].path.clone(), pair[0].place(String::new()));
                verdict.difference = Some(Difference { function, place, input: input.describe(), what, fault });
                break;
            }
        }
        if steps_left == 0 {
            break;
        }
    }
    excuse
}
