//! Compiles the host's side of a program to an object file.

use std::iter;

use inkwell::OptimizationLevel;
use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::targets::{CodeModel, FileType, RelocMode, Target, TargetMachine};
use inkwell::types::BasicMetadataTypeEnum::{IntType, PointerType};
use inkwell::values::{AnyValueEnum, BasicValue, FunctionValue, InstructionOpcode, InstructionValue};

use crate::compile::parse;
use crate::shim::{self, Diagnostics};

const OPT_LEVEL: u32 = 2;

/// The code is position-independent and for the baseline processor, so it can go in a library or to another machine.
pub fn compile(llvm_ir: &str) -> Result<Vec<u8>, String> {
    shim::initialize_host();
    let context = Context::create();
    let diagnostics = Diagnostics::capture(&context);
    let triple = TargetMachine::get_default_triple();
    let machine = Target::from_triple(&triple)
        .map_err(|error| error.to_string())?
        .create_target_machine(&triple, "", "", OptimizationLevel::Default, RelocMode::PIC, CodeModel::Default)
        .ok_or("LLVM cannot compile for this machine's processor")?;
    shim::use_init_array(&machine);
    let module = parse(&context, llvm_ir)?;
    module.set_triple(&triple);
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    adapt_main(&module)?;
    hoist_launch_arguments(&module);

    shim::optimize(&module, &machine, OPT_LEVEL);
    let object = machine.write_to_memory_buffer(&module, FileType::Object);
    diagnostics.check()?;
    Ok(object.map_err(|error| error.to_string())?.as_slice().to_vec())
}

/// C calls `main` and takes an `int` from it, while a program in MLIR usually returns nothing.
fn adapt_main(module: &Module) -> Result<(), String> {
    let Some(main) = module.get_function("main").filter(|main| main.count_basic_blocks() > 0) else { return Ok(()) };
    // The runner has a start of its own.
    if module.get_global("gpuir_entry").is_some() {
        return Ok(());
    }
    let int = module.get_context().i32_type();
    if !matches!(main.get_type().get_param_types()[..], [] | [IntType(_), PointerType(_)]) {
        return Err("'main' must take no arguments, or C's argument count and pointer".into());
    }
    match main.get_type().get_return_type() {
        Some(result) if result == int.into() => Ok(()),
        Some(_) => Err("'main' must return nothing, or its exit status as an i32".into()),
        None => return_zero_after(module, main).map_err(|error| error.to_string()),
    }
}

fn return_zero_after<'c>(module: &Module<'c>, main: FunctionValue<'c>) -> Result<(), BuilderError> {
    let context = module.get_context();
    main.as_global_value().set_name("main.body");
    main.set_linkage(Linkage::Internal);
    let entry =
        module.add_function("main", context.i32_type().fn_type(&main.get_type().get_param_types(), false), None);
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(entry, ""));
    builder.build_call(main, &entry.get_param_iter().map(Into::into).collect::<Vec<_>>(), "")?;
    builder.build_return(Some(&context.i32_type().const_zero())).map(drop)
}

/// The translation, like MLIR's, allocates a record of the arguments and then an array of pointers into it wherever a
/// launch stands, so a loop of launches would overflow the stack. A launch keeps neither, so one pair serves each.
fn hoist_launch_arguments(module: &Module) {
    let builder = module.get_context().create_builder();
    for (name, position) in [("mgpuLaunchKernel", 9), ("mgpuLaunchClusterKernel", 12)] {
        let first_use = module.get_function(name).and_then(|launch| launch.as_global_value().get_first_use());
        for used in iter::successors(first_use, |used| used.get_next_use()) {
            let AnyValueEnum::InstructionValue(call) = used.get_user() else { continue };
            let Some((entry, allocas)) = launch_allocas(call, position) else { continue };
            builder.position_before(&entry);
            for alloca in allocas {
                alloca.remove_from_basic_block();
                builder.insert_instruction(&alloca, None);
            }
        }
    }
}

/// The last instruction of the entry block, and the two allocations of a launch in another block.
fn launch_allocas(call: InstructionValue, position: u32) -> Option<(InstructionValue, [InstructionValue; 2])> {
    let array = call.get_operand(position)?.value()?.as_instruction_value()?;
    let allocas = [array.get_previous_instruction()?, array];
    let is_fixed = |alloca: &InstructionValue| {
        let count = alloca.get_operand(0).and_then(|count| count.value());
        alloca.get_opcode() == InstructionOpcode::Alloca && count.is_some_and(|count| count.into_int_value().is_const())
    };
    let block = array.get_parent()?;
    let entry = block.get_parent()?.get_first_basic_block().filter(|&entry| entry != block)?;
    allocas.iter().all(is_fixed).then_some((entry.get_terminator()?, allocas))
}
