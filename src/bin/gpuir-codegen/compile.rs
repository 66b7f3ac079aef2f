//! The steps from LLVM IR text to an object. They and their settings are MLIR's, so the code is too.

use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::rc::Rc;
use std::thread;

use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{FlagBehavior, Linkage, Module};
use inkwell::targets::{CodeModel, FileType, RelocMode, Target, TargetMachine, TargetTriple};
use inkwell::types::AnyTypeEnum;
use inkwell::values::{BasicValue, InstructionOpcode, InstructionValue, UnnamedAddress};
use inkwell::{GlobalVisibility, OptimizationLevel};

use crate::protocol::{Compiled, Emit, Job, Machine, Setting};
use crate::shim::{self, Diagnostics};

pub fn compile(job: &Job) -> Result<Compiled, String> {
    shim::set_options(&job.llvm_options)?;
    let context = Context::create();
    let diagnostics = Diagnostics::capture(&context);
    let machine = cached_machine(&job.machine)?;
    let module = parse(&context, &job.llvm_ir)?;
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    for flag in job.module_flags.iter().filter(|flag| module.get_flag(&flag.name).is_none()) {
        let value = context.i32_type().const_int(flag.value.into(), false);
        module.add_basic_value_flag(&flag.name, FlagBehavior::Error, value);
    }

    // The libraries' own arithmetic depends on being exact.
    if job.has_fast_math {
        shim::allow_approximations(&module);
    }
    let linked = link(&module, job);
    diagnostics.check()?;
    linked?;
    job.constants.iter().for_each(|constant| define_constant(&module, constant));
    if !job.wave_feature.is_empty() {
        spread_wave_feature(&module, &job.wave_feature);
    }

    job.reflections.iter().for_each(|answer| shim::answer_reflection(&module, &answer.name, answer.value));
    if job.flushes_denormals {
        let flushing = context.create_string_attribute("denormal-fp-math-f32", "preserve-sign,preserve-sign");
        module
            .get_functions()
            .filter(|function| function.count_basic_blocks() > 0)
            .for_each(|function| function.add_attribute(AttributeLoc::Function, flushing));
    }
    shim::optimize(&module, &machine, job.machine.opt_level);
    if job.has_static_stack {
        check_static_stack(&module)?;
    }
    let undefined = undefined_functions(&module).collect();
    let object = emit(&module, &machine, job.emit);
    // LLVM reports success after errors such as too much shared memory.
    diagnostics.check()?;
    let object = if job.emit == Emit::CodeObject { link_code_object(&object?, &machine)? } else { object? };
    Ok(Compiled { object, warnings: diagnostics.warnings(), undefined })
}

/// A machine keeps the tables of its subtargets, which take as long to build as a small kernel takes to compile.
fn cached_machine(wanted: &Machine) -> Result<Rc<TargetMachine>, String> {
    thread_local!(static MACHINES: RefCell<Vec<(Machine, Rc<TargetMachine>)>> = const { RefCell::new(Vec::new()) });
    MACHINES.with_borrow_mut(|known| {
        if let Some((_, machine)) = known.iter().find(|(description, _)| description == wanted) {
            return Ok(machine.clone());
        }
        let machine = Rc::new(target_machine(wanted)?);
        known.push((wanted.clone(), machine.clone()));
        Ok(machine)
    })
}

fn target_machine(machine: &Machine) -> Result<TargetMachine, String> {
    use OptimizationLevel as Level;
    let level = match machine.opt_level {
        0 => Level::None,
        1 => Level::Less,
        2 => Level::Default,
        _ => Level::Aggressive,
    };
    let triple = TargetTriple::create(&machine.triple);
    let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
    let created = target
        .create_target_machine(&triple, &machine.chip, &machine.features, level, RelocMode::Default, CodeModel::Default)
        .ok_or_else(|| format!("Failed to create target machine for triple '{}'", machine.triple))?;
    created.set_asm_verbosity(false);
    Ok(created)
}

pub fn parse<'c>(context: &'c Context, llvm_ir: &str) -> Result<Module<'c>, String> {
    let invalid = |reason: String| format!("invalid LLVM IR: {reason}");
    let module = shim::parse(context, llvm_ir).map_err(invalid)?;
    module.verify().map_err(|error| invalid(error.to_string_lossy().into()))?;
    shim::order_uses_as_built(&module);
    Ok(module)
}

/// Links the user's files, then the device libraries, which may call into each other.
fn link(module: &Module, job: &Job) -> Result<(), String> {
    job.link_files.iter().try_for_each(|path| shim::link_library(module, path))?;
    if !job.mended_functions.is_empty() && job.device_libraries.iter().any(|library| library.path.is_ok()) {
        shim::link_text(module, &job.mended_functions)?;
    }
    for _round in 0..job.device_libraries.len() {
        let undefined_before: Vec<String> = undefined_functions(module).collect();
        for library in &job.device_libraries {
            if let Some(name) = undefined_functions(module).find(|name| library.provides(name)) {
                let path = library.path.as_ref().map_err(|missing| format!("'{name}' needs {missing}"))?;
                shim::link_device_library(module, path)?;
            }
        }
        if undefined_functions(module).eq(undefined_before) {
            break;
        }
    }
    Ok(())
}

fn undefined_functions(module: &Module) -> impl Iterator<Item = String> {
    module.get_functions().filter_map(|function| {
        let global = function.as_global_value();
        let is_missing = global.is_declaration()
            && global.get_linkage() == Linkage::External
            && function.get_intrinsic_id() == 0
            && global.get_first_use().is_some();
        is_missing.then(|| global.get_name().to_string_lossy().into_owned())
    })
}

fn check_static_stack(module: &Module) -> Result<(), String> {
    let is_dynamic = |instruction: InstructionValue| {
        let count = || instruction.get_operand(0)?.value();
        instruction.get_opcode() == InstructionOpcode::Alloca
            && count().is_some_and(|count| !count.into_int_value().is_const())
    };
    let found = module
        .get_functions()
        .find(|function| function.get_basic_block_iter().any(|block| block.get_instructions().any(is_dynamic)));
    found.map_or(Ok(()), |function| {
        let name = function.get_name().to_string_lossy();
        Err(format!(
            "function '{name}' has an alloca of run-time size, for which ABI 400 cannot ask for a stack; use ABI 500"
        ))
    })
}

fn define_constant(module: &Module, constant: &Setting) {
    let Some(global) = module.get_global(&constant.name).filter(|global| global.is_declaration()) else { return };
    let AnyTypeEnum::IntType(integer) = global.get_value_type() else { return };
    global.set_initializer(&integer.const_int(constant.value.into(), false));
    global.set_constant(true);
    global.set_linkage(Linkage::LinkOnceODR);
    global.set_visibility(GlobalVisibility::Protected);
    global.set_unnamed_address(UnnamedAddress::Local);
    global.set_alignment(integer.get_bit_width().div_ceil(8).next_power_of_two());
}

fn spread_wave_feature(module: &Module, feature: &str) {
    const KEY: &str = "target-features";
    for function in module.get_functions() {
        let Some(attribute) = function.get_string_attribute(AttributeLoc::Function, KEY) else { continue };
        let features = attribute.get_string_value().to_string_lossy();
        if !features.contains("+wavefrontsize") {
            let attribute = module.get_context().create_string_attribute(KEY, &format!("{features},{feature}"));
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

fn emit(module: &Module, machine: &TargetMachine, emit: Emit) -> Result<Vec<u8>, String> {
    let buffer = match emit {
        Emit::Bitcode => module.write_bitcode_to_memory(),
        Emit::Assembly | Emit::CodeObject => {
            machine.write_to_memory_buffer(module, FileType::Assembly).map_err(|error| error.to_string())?
        }
    };
    Ok(buffer.as_slice().to_vec())
}

/// lld works on paths. These name an unlinked file and a pipe, so nothing is left if the worker dies.
fn link_code_object(assembly: &[u8], machine: &TargetMachine) -> Result<Vec<u8>, String> {
    let relocatable = shim::assemble(assembly, machine)?;
    let failed = |error: io::Error| format!("cannot exchange files with lld: {error}");
    let mut input = tempfile::tempfile().map_err(failed)?;
    input.write_all(&relocatable).map_err(failed)?;
    let (mut from_lld, output) = io::pipe().map_err(failed)?;
    let reader = thread::spawn(move || {
        let mut code_object = Vec::new();
        from_lld.read_to_end(&mut code_object).map(|_| code_object)
    });
    let [input_path, output_path] = [input.as_raw_fd(), output.as_raw_fd()].map(|fd| format!("/dev/fd/{fd}"));
    shim::link_shared_object(&input_path, &output_path)?;
    drop(output);
    reader.join().expect("reading a pipe does not panic").map_err(failed)
}
