//! Whether a launch fits its kernel. The verifier compares only a `gpu.func` with a launch directly in a function.

use rustc_hash::FxHashMap;

use super::kernels::is_any_kernel;
use super::launch_sizes::{Promises, Sizes};
use super::shared_memory::Declared;
use crate::dialects::gpu::object::selected;
use crate::dialects::gpu::targets_of;
use crate::dialects::llvm::types;
use crate::ir::{Attr, Diagnostic, MlirFault, Name, Op, OpId, Result, Type, Value};
use crate::rewrite::ConstantValue;
use crate::spec::field;
use crate::spec::ops::{builtin, gpu, llvm};
use crate::spec::prelude::*;
use crate::target::binary::chip_of;
use crate::target::chips::Chip;
use crate::verify::SymbolTables;

/// A kernel's function type and the attributes of its parameters.
type Signature = (Option<Type>, Option<Attr>);

#[derive(Default)]
pub struct Launches {
    symbols: SymbolTables,
    /// The kernels of each module or binary; `None` for a binary that does not list them.
    kernels: FxHashMap<OpId, Option<FxHashMap<Name, Signature>>>,
}

impl Launches {
    pub fn check(&mut self, launch: Op) -> Result {
        let path = launch.attr(field::kernel).and_then(Attr::as_symbol_ref);
        let (Some(&[container, name]), Some(module)) = (path, launch.enclosing(builtin::MODULE)) else { return Ok(()) };
        let Some(holder) = self.symbols.lookup_name(module, container) else {
            let error = launch.error(format!("kernel container '{container}' is undefined"));
            let names = module.children().filter_map(Op::symbol_name).map(Name::as_str);
            return Err(error.suggesting(container.as_str(), names));
        };
        let kernel = holder.is(gpu::MODULE).then(|| self.symbols.lookup_name(holder, name)).flatten();
        let sizes = Sizes::of(launch);
        for chip in targets_of(holder).filter_map(|target| Chip::named(chip_of(target))) {
            let declared = || kernel.map_or(0, |kernel| Declared::new(holder).used_by(kernel));
            sizes.check_chip(chip, declared).map_err(|why| launch.error(why))?;
        }
        if let Some(kernel) = kernel {
            let broken = |why| launch.error(why).with_note(kernel.loc(), "see the kernel definition here");
            Promises::of(kernel).check(&sizes).map_err(broken)?;
        }
        let Some(kernels) = self.kernels.entry(holder.id).or_insert_with(|| kernels_of(holder)) else { return Ok(()) };
        let Some(&signature) = kernels.get(&name) else {
            let error = launch.error(format!("launches '{name}', but '{container}' has no such kernel"));
            return Err(error.suggesting(name.as_str(), kernels.keys().map(|name| name.as_str())));
        };
        check_arguments(launch, signature).map_err(|error| match kernel {
            Some(kernel) => error.with_note(kernel.loc(), "see the kernel definition here"),
            None => error,
        })
    }
}

fn kernels_of(holder: Op) -> Option<FxHashMap<Name, Signature>> {
    if holder.is(gpu::MODULE) {
        // An unregistered op may be a kernel for all that is known.
        let kernels = holder.children().filter(|&op| is_any_kernel(op) || !op.def().is_registered());
        let entry = |op: Op| Some((op.symbol_name()?, (op.type_attr(field::function_type), op.attr(field::arg_attrs))));
        return Some(kernels.filter_map(entry).collect());
    }
    let table = selected(holder, gpu::Binary(holder).objects())?
        .param(field::kernels)
        .attr()?
        .param(field::kernel_table)
        .attrs();
    let entry = |it: &Attr| {
        Some((it.param(field::name).text()?, (it.param(field::function_type).ty(), it.param(field::arg_attrs).attr())))
    };
    (!table.is_empty()).then(|| table.iter().filter_map(entry).collect())
}

fn check_arguments(launch: Op, (function_type, attributes): Signature) -> Result<(), Diagnostic> {
    let Some(function_type) = function_type else { return Ok(()) };
    let lowered = types::as_function(function_type).map(|function| function.params);
    let Some(parameters) = lowered.or_else(|| Some(function_type.as_function()?.0)) else { return Ok(()) };
    // Each parameter with the index of the operand that fills it and, if that is known yet, its type.
    let fill = |is_bare: bool| -> Vec<(usize, Option<Type>)> {
        let operands = gpu::LaunchFunc(launch).kernel_operands().types().enumerate();
        let parts = |(index, ty): (usize, Type)| match lowered {
            Some(_) if ty.is_memref() && is_bare => vec![(index, Some(types::ptr(0)))],
            Some(_) if ty.is_memref() => vec![(index, None); 3 + 2 * ty.rank()],
            Some(_) if ty.is_unranked_memref() => vec![(index, None); 2],
            Some(_) => vec![(index, Some(ty).filter(|&ty| types::is_compatible(ty)))],
            None => vec![(index, Some(ty))],
        };
        operands.flat_map(parts).collect()
    };
    let Some(given) = [false, true].map(fill).into_iter().find(|given| given.len() == parameters.len()) else {
        return Err(launch.error(format!(
            "got {} kernel operands but expected {}",
            fill(false).len(),
            parameters.len()
        )));
    };
    for (position, (&parameter, (index, ty))) in parameters.iter().zip(given).enumerate() {
        let by_value = attributes.and_then(|all| {
            let own = all.as_array()?.get(position)?;
            own.get("llvm.byval").or_else(|| own.get("llvm.byref"))
        });
        let is_cut_safely = |ty| {
            (ty, parameter) == (Type::I64, Type::I32) && may_be_cut(gpu::LaunchFunc(launch).kernel_operands().at(index))
        };
        if let Some(ty) = ty.filter(|&ty| by_value.is_none() && !can_pass(ty, parameter) && !is_cut_safely(ty)) {
            return Err(
                launch.error(format!("passes '{ty}' as argument {index}, where the kernel takes '{parameter}'"))
            );
        }
    }
    Ok(())
}

/// The driver copies the first bytes of each argument. That is right for a number that fits, and for a field of a
/// memref's descriptor where the device's `index` is narrower than the host's.
fn may_be_cut(argument: Value) -> bool {
    let is_field = argument
        .defined_by(llvm::EXTRACTVALUE)
        .and_then(|field| types::members(field.operand(0).ty())?.first().copied())
        .is_some_and(types::is_ptr);
    is_field
        || argument.constant_int().is_some_and(|number| i32::try_from(number).is_ok())
        || argument.ir.settings.keeps(MlirFault::HostCalls)
}

/// An address may have either form.
fn can_pass(given: Type, parameter: Type) -> bool {
    let is_address = |ty| types::is_ptr(ty) || ty == Type::I64;
    let members = types::members(given).zip(types::members(parameter));
    given == parameter
        || is_address(given) && is_address(parameter)
        || members.is_some_and(|(given, wanted)| given.len() == wanted.len())
}
