//! Comparing two forms of a program in the simulator.

use super::simulate::device;
use super::{Diagnostic, Error, Module};
use crate::ir::{self, Severity};
use crate::passes::results::nothing_to_run;
use crate::simulate::Program;
use crate::simulate::compare::{Choices, Difference, Options, compare};

/// How to compare; the fields are the flags of `gpuir compare`. Start from [`CompareOptions::default`] and set them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    /// The chip. The default is one that the modules name.
    pub target: Option<String>,
    /// Chooses the inputs.
    pub seed: u64,
    /// How many inputs each function gets at most. The default is 100.
    pub inputs: Option<u32>,
    /// Each dynamic size of a memref, and the elements behind a pointer. By default several are tried.
    pub size: Option<u32>,
    /// The blocks of a kernel's launch. By default several are tried.
    pub grid: Option<[u32; 3]>,
    /// The threads of each block. By default several are tried.
    pub block: Option<[u32; 3]>,
    /// An input that takes more instructions of waves and the host is skipped.
    pub max_steps: Option<u64>,
}

/// What [`Module::compare`] has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The first function whose results differ, with the input as notes.
    pub difference: Option<Diagnostic>,
    /// How many functions ran.
    pub functions: usize,
    /// On how many inputs in all.
    pub inputs: u32,
    /// Why each other function did not run.
    pub warnings: Vec<Diagnostic>,
}

impl Module {
    /// Runs the kernels and public functions of this module and of `after` on the same generated inputs. It is an error
    /// if none can run.
    pub fn compare(&self, after: &Module, options: &CompareOptions) -> Result<Comparison, Error> {
        after.verify()?;
        self.examine(|| {
            let [first, second] = [self, after].map(|it| Program::new(it.op()).map_err(|error| it.located(error)));
            let (default, &CompareOptions { seed, grid, block, .. }) = (Options::default(), options);
            let options = Options {
                device: device(options.target.as_deref())?,
                seed,
                inputs: options.inputs.unwrap_or(default.inputs),
                max_steps: options.max_steps,
                choices: Choices { size: options.size.map(i64::from), grid, block },
            };
            let verdict = compare(&first?, &second?, &options);
            if verdict.functions == 0 {
                return Err(self.located(nothing_to_run(self.op(), &verdict)));
            }
            let difference = verdict.difference.map(|Difference { function, mut place, input, what, fault }| {
                let loc = place.loc;
                place.message = format!("the results of {function} differ: {what}");
                place
                    .notes
                    .extend(input.iter().map(|it| ir::Diagnostic::new(Severity::Note, loc, format!("with {it}"))));
                let fault = fault.into_iter().map(|it| (it.loc.to_attr(&after.ir.source), it.message.clone()));
                Diagnostic::of(&fault.fold(place, |place, (loc, text)| place.with_note(loc, text)), &self.ir.source)
            });
            let warnings = verdict.left_out.into_iter();
            let warnings = warnings
                .map(|(side, why)| Diagnostic::of(&why.into_warning(), &[self, after][side as usize].ir.source));
            Ok(Comparison {
                difference,
                functions: verdict.functions,
                inputs: verdict.inputs,
                warnings: warnings.collect(),
            })
        })
    }
}
