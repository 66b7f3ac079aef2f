//! Running a kernel or a function in the simulator, on the caller's data.

use std::io::Write;

use super::argument::{self, Access, dense_strides};
use super::staging::Staging;
use super::{Argument, Array, Diagnostic, Error, ErrorKind, Launch, Literal, Module};
use crate::dialects::common::function::types_of;
use crate::ir::{self, Attr, Loc, Op, joined};
use crate::lint::is_any_kernel;
use crate::simulate::call::{Buffers, Call, LaunchSizes};
use crate::simulate::compare::likely_device;
use crate::simulate::{DEFAULT_MAX_STEPS, Device};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::target::chips::Resolved;

/// How to simulate. Start from [`SimulateOptions::default`] and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SimulateOptions {
    /// A kernel needs one, and a function of the host takes none.
    pub launch: Option<Launch>,
    /// The chip. The default is the first that the module names, or else one that suits its dialects.
    pub target: Option<String>,
    /// A run that takes more instructions of waves and the host is a fault. The default is 2,000,000,000.
    pub max_steps: Option<u64>,
}

/// What a simulated run gives, besides its changes to the arrays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// The numbers that a function returns.
    pub results: Vec<Literal>,
    /// Such as that an undefined value was stored.
    pub warnings: Vec<Diagnostic>,
}

pub(super) fn device(chip: Option<&str>) -> Result<Option<Device>, Error> {
    chip.map(|chip| Resolved::new(chip, "").map(Device::from).map_err(|why| why.to_string().into())).transpose()
}

fn path_of(function: Op) -> String {
    let mut names: Vec<_> = function.self_and_ancestors().filter_map(|op| op.symbol_name()).collect();
    names.reverse();
    joined(names, "::")
}

fn find<'a>(root: Op<'a>, name: &str) -> ir::Result<Op<'a>> {
    let functions = || root.preorder().filter(|op| op.has(Trait::Function) && op.body().is_some());
    let is_whole = |&op: &Op| path_of(op) == name;
    let is_end = |&op: &Op| path_of(op).ends_with(&format!("::{name}"));
    let found: Vec<_> = functions().find(is_whole).map_or_else(|| functions().filter(is_end).collect(), |op| vec![op]);
    match found[..] {
        [only] => Ok(only),
        [] => {
            let names = functions().filter_map(|op| op.symbol_name()).map(ir::Name::as_str);
            Err(root.plain_error(format!("there is no function @{name} to run")).suggesting(name, names))
        }
        _ => Err(root.plain_error(format!("'{name}' may be any of {}", joined(found.into_iter().map(path_of), ", ")))),
    }
}

fn returned(ty: ir::Type, bits: u64) -> Literal {
    Literal::of(if ty.is_float() { Attr::float_bits(ty, bits.into()) } else { Attr::int(ty, bits) }, &None)
}

impl Module {
    /// Runs a kernel or a function of the host with all checks of docs/simulator.md, and changes the arrays in place.
    /// What it prints goes to `output`. After a fault, the arrays are as they were.
    ///
    /// `function` is a name such as `scale`, or `kernels::scale` where that is ambiguous. An array must have the element
    /// type and the shape of its parameter. If it lacks the strides, a contiguous copy stands in for it.
    pub fn simulate<'a>(
        &self,
        function: &str,
        arguments: impl IntoIterator<Item = Argument<'a>>,
        options: &SimulateOptions,
        output: &mut dyn Write,
    ) -> Result<Simulation, Error> {
        let arguments: Vec<_> = arguments.into_iter().collect();
        self.examine(|| {
            let op = find(self.op(), function).map_err(|error| self.located(error))?;
            let refusal = |why: String| self.located(op.plain_error(why));
            let ([_, results], parameters) = (types_of(op), argument::parameters(op));
            check_call(op, &results, options).map_err(|why| refusal(format!("@{function} {why}")))?;
            let arguments = argument::fitted(arguments, &parameters);
            argument::words(function, &parameters, &arguments, |_, array, ty| check_array(array, ty))
                .map_err(refusal)?;

            let mut buffers = Buffers::default();
            let staging = Staging::new(&arguments, &parameters, &mut buffers).map_err(refusal)?;
            let place = |index, array: &Array, ty| staging.words(index, ty).ok_or_else(|| array.wrong_strides());
            let call = Call {
                function: op,
                arguments: &argument::words(function, &parameters, &arguments, place).map_err(refusal)?,
                launch: options.launch.map(|Launch { grid, block, cluster, shared_memory }| LaunchSizes {
                    grid,
                    block,
                    cluster,
                    shared_bytes: shared_memory,
                }),
                device: device(options.target.as_deref())?
                    .or_else(|| likely_device(&[op.parent().unwrap_or(op), self.op()])),
                max_steps: options.max_steps.unwrap_or(DEFAULT_MAX_STEPS),
            };
            let (mut warnings, mut written) = (Vec::new(), Ok(()));
            let print =
                |text: &[u8]| written = std::mem::replace(&mut written, Ok(())).and_then(|()| output.write_all(text));
            let bits = buffers.run(self.op(), &call, print, &mut warnings).map_err(|report| {
                self.located(report.diagnostic).of_kind(report.kind.map_or(ErrorKind::Failed, ErrorKind::Fault))
            })?;
            let unwritten = |why| ir::Diagnostic::error(Loc::Unknown, format!("cannot write the output: {why}"));
            written.map_err(|why| self.located(unwritten(why)))?;
            staging.copy_back(&mut buffers).map_err(refusal)?;
            Ok(Simulation {
                results: results.into_iter().zip(bits).map(|(ty, bits)| returned(ty, bits)).collect(),
                warnings: Diagnostic::list(warnings, &self.ir.source),
            })
        })
    }
}

fn check_call(function: Op, results: &[ir::Type], options: &SimulateOptions) -> Result<(), String> {
    let is_number = |ty: &&ir::Type| (ty.is_integer_or_index() || ty.is_float()) && ty.storage_width() <= u64::BITS;
    match (is_any_kernel(function), options.launch, results.iter().find(|ty| !is_number(ty))) {
        (true, None, _) => Err("is a kernel, and needs a grid and a block".into()),
        (false, Some(_), _) => Err("is no kernel, and takes no grid or block".into()),
        (.., Some(ty)) => Err(format!("returns a {ty}, but only numbers of up to 64 bits can be returned")),
        _ => Ok(()),
    }
}

/// Whether the array can be staged. It gives no scalars yet.
fn check_array(array: &Array, parameter: ir::Type) -> Result<Vec<u128>, String> {
    let fits = |strides: &[isize]| array.words(parameter, 0, strides).is_some();
    match () {
        _ if array.access == Access::Device => Err("it is on a device".into()),
        _ if fits(&array.strides) || fits(&dense_strides(&array.shape)) => Ok(Vec::new()),
        _ => Err(array.wrong_strides()),
    }
}
