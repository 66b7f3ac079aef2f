//! A list of passes with their options, and of pipelines for the ops inside.

use std::fmt;

use super::pass::{Body, Run};
use super::{Options, Pass};
use crate::ir::joined;
use crate::simulate::Device;
use crate::target::chips::Resolved;

#[derive(Clone)]
pub struct Pipeline {
    /// The op on which it runs; with none, every op that suits all its passes.
    pub(super) anchor: Option<String>,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone)]
pub(super) enum Step {
    Pass(&'static Pass, Run, Options),
    Nested(Pipeline),
}

impl Step {
    /// At any depth.
    pub(super) fn passes(&self) -> Vec<(&'static Pass, &Options)> {
        match self {
            Step::Pass(pass, _, options) => vec![(pass, options)],
            Step::Nested(nested) => nested.passes().collect(),
        }
    }
}

/// The name that stands for no anchor.
pub(super) const ANY: &str = "any";

impl Pipeline {
    pub fn new(anchor: &str) -> Pipeline {
        Pipeline { anchor: (anchor != ANY).then(|| anchor.to_owned()), steps: Vec::new() }
    }

    pub fn anchor_name(&self) -> &str {
        self.anchor.as_deref().unwrap_or(ANY)
    }

    /// Whether it may run on an op of this name.
    pub fn is_anchored_at(&self, name: &str) -> bool {
        self.anchor.as_deref().is_none_or(|anchor| anchor == name)
    }

    /// Whether one of its passes, at any depth, has this name.
    pub fn contains(&self, name: &str) -> bool {
        self.passes().any(|(pass, _)| pass.name == name)
    }

    /// At any depth.
    pub fn passes(&self) -> impl Iterator<Item = (&'static Pass, &Options)> {
        self.steps.iter().flat_map(Step::passes)
    }

    /// A pipeline for each pass, nested as the pass is. Running them in turn gives the same as running this.
    pub fn singles(&self) -> Vec<Pipeline> {
        let single = |step| Pipeline { anchor: self.anchor.clone(), steps: vec![step] };
        let steps = |step: &Step| match step {
            Step::Pass(..) => vec![step.clone()],
            Step::Nested(nested) => nested.singles().into_iter().map(Step::Nested).collect(),
        };
        self.steps.iter().flat_map(steps).map(single).collect()
    }

    /// Adds the steps of a pipeline for the same op.
    pub fn append(&mut self, other: &Pipeline) {
        self.steps.extend(other.steps.iter().cloned());
    }

    /// The device for which its options compile, if they name one.
    pub fn device(&self) -> Option<Device> {
        let named = |(_, options): (_, &Options)| {
            let chip = options.given_text("chip").or(options.given_text("chipset"))?;
            Resolved::new(chip, options.given_text("features").unwrap_or_default()).ok()
        };
        let is_amd = || self.passes().any(|(pass, _)| pass.name.contains("rocdl"));
        self.passes()
            .find_map(named)
            .or_else(|| Resolved::new("gfx90a", "").ok().filter(|_| is_amd()))
            .map(Device::from)
    }

    /// On one line. Unless `is_complete`, it has only the options that differ from their defaults.
    pub fn text(&self, is_complete: bool) -> String {
        let step = |step: &Step| match step {
            Step::Pass(pass, _, options) if is_complete => {
                [pass.name, &options.text_of(|must| must != Some(false))].concat()
            }
            Step::Pass(pass, _, options) => [pass.name, &options.text_of(|must| must == Some(true))].concat(),
            Step::Nested(nested) => nested.text(is_complete),
        };
        format!("{}({})", self.anchor_name(), joined(self.steps.iter().map(step), ","))
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Appends a pass by name, nested under its own anchor where that differs. A list is given item by item.
    pub fn add(&mut self, name: &str, options: &[(&str, &str)]) -> Result<(), String> {
        let pass = super::find(name).ok_or_else(|| unknown_pass(name))?;
        let mut values = Options::new(pass.options);
        options.iter().try_for_each(|(option, value)| values.set(option, value))?;
        self.push(pass, values)
    }

    /// Takes out passes by name, apart from those in nested pipelines.
    pub fn remove(&mut self, is_chosen: impl Fn(&str) -> bool) {
        self.steps.retain(|step| !matches!(step, Step::Pass(pass, ..) if is_chosen(pass.name)));
    }

    /// Appends a pipeline for the ops of one name that stand directly inside, and returns it to be filled.
    pub fn nest(&mut self, anchor: &str) -> &mut Pipeline {
        self.steps.push(Step::Nested(Pipeline::new(anchor)));
        let Some(Step::Nested(nested)) = self.steps.last_mut() else { unreachable!() };
        nested
    }

    pub(super) fn push(&mut self, pass: &'static Pass, options: Options) -> Result<(), String> {
        let pipeline = match self.missing_nest(pass) {
            Some(anchor) => self.nest(anchor),
            None => self,
        };
        match pass.body {
            Body::Run(run) => pipeline.steps.push(Step::Pass(pass, run, options)),
            Body::Expand(expand) => expand(&mut super::pass::Expansion { options: &options, pipeline })?,
        }
        Ok(())
    }

    /// The pass's anchor, if this pipeline runs on some other op.
    pub(super) fn missing_nest(&self, pass: &Pass) -> Option<&'static str> {
        pass.anchor.filter(|needed| !self.is_anchored_at(needed))
    }

    /// The text of `--dump-pass-pipeline`.
    pub fn dump(&self) -> String {
        format!("Pass Manager with {} passes:\n{self}\n\n", self.steps.len())
    }

    fn write(&self, f: &mut fmt::Formatter, indent: usize) -> fmt::Result {
        writeln!(f, "{}(", self.anchor_name())?;
        for (index, step) in self.steps.iter().enumerate() {
            write!(f, "{}{:width$}", if index == 0 { "" } else { ",\n" }, "", width = indent + 2)?;
            match step {
                Step::Pass(pass, _, options) => write!(f, "{}{}", pass.name, options.text_of(|_| true))?,
                Step::Nested(nested) => nested.write(f, indent + 2)?,
            }
        }
        write!(f, "\n{:indent$})", "")
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, 0)
    }
}

pub(super) fn unknown_pass(name: &str) -> String {
    format!("'{name}' does not refer to a registered pass or pass pipeline")
}
