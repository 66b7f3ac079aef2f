//! Pairs each kernel as it was written with its lowered form and its launches.

use rustc_hash::FxHashMap;

use crate::dialects::common::function::argument_attrs;
use crate::dialects::llvm::types;
use crate::ir::{Loc, Location, Op, Type, Value};
use crate::lint::is_any_kernel;
use crate::lint::launch_sizes::{KernelLaunches, Promises, Sizes};
use crate::spec::field;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::target::occupancy::Launch;
use crate::target::signature::{Field, Parameter, Signature, WrittenArgument};

/// Of the kernels of a `gpu.module`.
pub fn of_module(written: Op, lowered: Op, launches: &KernelLaunches) -> Vec<Signature> {
    let lowered: FxHashMap<_, _> = lowered.children().filter_map(|op| Some((op.symbol_name()?, op))).collect();
    let signature = |kernel: Op| {
        let (name, launches) = (kernel.symbol_name()?, launches.of(kernel));
        let arguments = arguments(kernel, *lowered.get(&name)?, launches.first().copied())?;
        Some(Signature { kernel: name, arguments, launch: largest_launch(kernel, launches) })
    };
    written.children().filter(|&op| is_any_kernel(op) && op.body().is_some()).filter_map(signature).collect()
}

fn inputs(function: Op) -> Option<&'static [Type]> {
    let ty = function.type_attr(field::function_type)?;
    types::as_function(ty).map(|it| it.params).or_else(|| Some(ty.as_function()?.0))
}

fn arguments(kernel: Op, lowered: Op, launch: Option<Op>) -> Option<Vec<WrittenArgument>> {
    let (written, passed) = (inputs(kernel)?, inputs(lowered)?);
    let spread = |is_bare| written.iter().map(|&ty| Field::all_of(ty, is_bare)).collect::<Vec<_>>();
    let fields =
        [false, true].map(spread).into_iter().find(|it| it.iter().map(Vec::len).sum::<usize>() == passed.len())?;
    let mut passed = passed.iter().enumerate().map(|(position, &ty)| {
        let mut attributes = argument_attrs(lowered, position).iter();
        let by_value = attributes.find(|it| it.name == "llvm.byval" || it.name == "llvm.byref");
        by_value.and_then(|it| it.value.as_type()).unwrap_or(ty)
    });
    // The arguments of an outlined kernel have their names only in the host's code.
    let operands = launch.map(|it| gpu::LaunchFunc(it).kernel_operands()).filter(|it| it.len() == written.len());
    let argument = |(index, (&ty, fields)): (usize, (&Type, Vec<Option<Field>>))| WrittenArgument {
        name: kernel.region(0).arguments().get(index).and_then(name_of).or_else(|| name_of(operands?.at(index))),
        ty,
        parameters: fields.into_iter().zip(&mut passed).map(|(field, ty)| Parameter { field, ty }).collect(),
    };
    Some(written.iter().zip(fields).enumerate().map(argument).collect())
}

/// The name that a value has in the text, or that its location gives it.
fn name_of(value: Value) -> Option<String> {
    const LONGEST: usize = 200;
    let name_at_start = |text: &[u8]| {
        let rest = text.trim_ascii_start().strip_prefix(b"%")?.iter().take(LONGEST);
        Some(
            rest.take_while(|it| it.is_ascii_alphanumeric() || b"_$.-".contains(it))
                .map(|&it| char::from(it))
                .collect(),
        )
    };
    let start = match value.loc() {
        Loc::Source(span) => span.start as usize,
        Loc::Attr(location) if let Location::Named { name, .. } = location.as_location()? => {
            return Some(String::from_utf8_lossy(name.bytes()).chars().take(LONGEST).collect());
        }
        _ => return None,
    };
    let (before, after) = value.ir.source.text().split_at_checked(start)?;
    let Some(op) = value.defining_op() else { return name_at_start(after) };
    // An op's place is that of its own name, after those of its results.
    let before = before[before.len().saturating_sub(LONGEST)..].trim_ascii_end().strip_suffix(b"=")?;
    let mut names = before.rsplit(|&byte| byte == b'\n').next()?.split(|&byte| byte == b',');
    (names.clone().count() == op.results().len()).then(|| name_at_start(names.nth(value.position())?))?
}

fn largest_launch(kernel: Op, launches: &[Op]) -> Launch {
    let count = |sizes: [Option<i128>; 3]| {
        sizes.into_iter().try_fold(1, |count: u32, size| count.checked_mul(size?.try_into().ok()?))
    };
    let promised = Promises::of(kernel).sizes()[0].and_then(|sizes| count(sizes.map(|size| Some(size.into()))));
    let sizes = launches.iter().map(|&launch| Sizes::of(launch)).map(|it| (count(it.block), it.dynamic_bytes));
    let (threads, bytes) = sizes.max().unwrap_or_default();
    let dynamic_shared_memory = bytes.and_then(|bytes| bytes.try_into().ok()).unwrap_or(0);
    Launch { threads: promised.or(threads), most_threads: None, dynamic_shared_memory }
}
