//! Safe wrappers around `shim.cpp`, which reaches the parts of LLVM that have no C interface.
//!
//! Every call passes live LLVM objects, and slices and vectors that the shim does not keep: that is what makes the
//! `unsafe` blocks sound. [`Diagnostics`] is the exception and gives its own reason.

use std::cell::RefCell;
use std::ffi::c_void;
use std::marker::PhantomData;

use inkwell::context::Context;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::module::Module;
use inkwell::targets::{InitializationConfig, Target, TargetMachine};

use crate::protocol::{IntrinsicDeclaration, IntrinsicUse};

#[repr(C)]
struct Bytes<'a>(*const u8, usize, PhantomData<&'a [u8]>);

impl<'a> Bytes<'a> {
    fn new(bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self(bytes.as_ref().as_ptr(), bytes.as_ref().len(), PhantomData)
    }
}

/// Collects the byte strings that the shim hands back.
#[derive(Default)]
struct Sink(RefCell<Vec<Vec<u8>>>);

impl Sink {
    fn handle(&self) -> *const c_void {
        (self as *const Self).cast()
    }

    fn take_strings(&self) -> Vec<String> {
        self.0.take().iter().map(|bytes| String::from_utf8_lossy(bytes).trim_end().to_owned()).collect()
    }

    /// Fails with the contents, if there are any.
    fn check(&self) -> Result<(), String> {
        let errors = self.take_strings();
        if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
    }
}

/// # Safety
/// `sink` is the handle of a live [`Sink`].
#[unsafe(no_mangle)]
unsafe extern "C" fn gpuir_push(sink: *const c_void, bytes: Bytes) {
    let bytes = if bytes.1 == 0 { &[] } else { unsafe { std::slice::from_raw_parts(bytes.0, bytes.1) } };
    unsafe { &*sink.cast::<Sink>() }.0.borrow_mut().push(bytes.to_vec());
}

type Out = *const c_void;

unsafe extern "C" {
    fn gpuir_set_options(options: *const Bytes, count: usize, errors: Out);
    fn gpuir_answer_reflection(module: LLVMModuleRef, name: Bytes, value: u32);
    fn gpuir_allow_approximations(module: LLVMModuleRef);
    fn gpuir_link_text(module: LLVMModuleRef, text: Bytes, errors: Out);
    fn gpuir_initialize_host();
    fn gpuir_use_init_array(machine: LLVMTargetMachineRef);
    fn gpuir_declare(name: Bytes, signature: Bytes, full_name: Out, types: Out, attributes: Out, errors: Out);
    fn gpuir_capture_diagnostics(context: LLVMContextRef, errors: Out, warnings: Out);
    fn gpuir_parse(context: LLVMContextRef, text: Bytes, errors: Out) -> LLVMModuleRef;
    fn gpuir_order_uses_as_built(module: LLVMModuleRef);
    fn gpuir_link_library(module: LLVMModuleRef, path: Bytes, errors: Out);
    fn gpuir_link_device_library(module: LLVMModuleRef, path: Bytes, errors: Out);
    fn gpuir_optimize(module: LLVMModuleRef, machine: LLVMTargetMachineRef, level: u32);
    fn gpuir_assemble(assembly: Bytes, machine: LLVMTargetMachineRef, object: Out, errors: Out);
    fn gpuir_link_shared_object(input: Bytes, output: Bytes, errors: Out);
}

pub fn initialize() {
    let parts = InitializationConfig { disassembler: false, ..Default::default() };
    Target::initialize_amd_gpu(&parts);
    Target::initialize_nvptx(&parts);
    // Upgrading debug info runs the verifier and aborts if it fails; the worker verifies and reports instead.
    set_options(&["-disable-auto-upgrade-debug-info".into()]).expect("LLVM has this option");
}

/// Sets LLVM's options for the rest of the process's life.
pub fn set_options(options: &[String]) -> Result<(), String> {
    let (options, errors): (Vec<_>, _) = (options.iter().map(Bytes::new).collect(), Sink::default());
    if !options.is_empty() {
        unsafe { gpuir_set_options(options.as_ptr(), options.len(), errors.handle()) };
    }
    errors.check()
}

pub fn answer_reflection(module: &Module, name: &str, value: u32) {
    unsafe { gpuir_answer_reflection(module.as_mut_ptr(), Bytes::new(name), value) }
}

pub fn allow_approximations(module: &Module) {
    unsafe { gpuir_allow_approximations(module.as_mut_ptr()) }
}

/// As [`link_library`], for LLVM IR in memory.
pub fn link_text(module: &Module, text: &str) -> Result<(), String> {
    let errors = Sink::default();
    unsafe { gpuir_link_text(module.as_mut_ptr(), Bytes::new(text), errors.handle()) };
    errors.check()
}

/// Adds the back end for this machine's processor. It may be called again.
pub fn initialize_host() {
    unsafe { gpuir_initialize_host() }
}

pub fn use_init_array(machine: &TargetMachine) {
    unsafe { gpuir_use_init_array(machine.as_mut_ptr()) }
}

pub fn declare(intrinsic: &IntrinsicUse) -> Result<IntrinsicDeclaration, String> {
    let [full_name, types, attributes, errors] = <[Sink; 4]>::default();
    let (name, signature) = (Bytes::new(&intrinsic.name), Bytes::new(&intrinsic.signature));
    unsafe { gpuir_declare(name, signature, full_name.handle(), types.handle(), attributes.handle(), errors.handle()) };
    errors.check()?;
    let name = full_name.take_strings().concat();
    Ok(IntrinsicDeclaration { name, types: types.take_strings(), attributes: attributes.take_strings() })
}

/// What LLVM reports through a context. The context points to the boxed sinks until this is dropped.
pub struct Diagnostics<'c> {
    context: &'c Context,
    errors: Box<Sink>,
    warnings: Box<Sink>,
}

impl<'c> Diagnostics<'c> {
    pub fn capture(context: &'c Context) -> Self {
        let captured = Self { context, errors: Box::default(), warnings: Box::default() };
        unsafe { gpuir_capture_diagnostics(context.raw(), captured.errors.handle(), captured.warnings.handle()) };
        captured
    }

    /// Fails with the errors reported so far, if there are any.
    pub fn check(&self) -> Result<(), String> {
        self.errors.check()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.take_strings()
    }
}

impl Drop for Diagnostics<'_> {
    fn drop(&mut self) {
        unsafe { gpuir_capture_diagnostics(self.context.raw(), std::ptr::null(), std::ptr::null()) }
    }
}

/// inkwell's own function never frees the text.
pub fn parse<'c>(context: &'c Context, text: &str) -> Result<Module<'c>, String> {
    let errors = Sink::default();
    let module = unsafe { gpuir_parse(context.raw(), Bytes::new(text), errors.handle()) };
    // SAFETY: with no error, it is a new module of this context.
    errors.check().map(|()| unsafe { Module::new(module) })
}

pub fn order_uses_as_built(module: &Module) {
    unsafe { gpuir_order_uses_as_built(module.as_mut_ptr()) }
}

/// Links what `module` needs of a bitcode or LLVM IR file, and makes that internal.
pub fn link_library(module: &Module, path: &str) -> Result<(), String> {
    let errors = Sink::default();
    unsafe { gpuir_link_library(module.as_mut_ptr(), Bytes::new(path), errors.handle()) };
    errors.check()
}

/// As [`link_library`], for a file that later jobs will want too.
pub fn link_device_library(module: &Module, path: &str) -> Result<(), String> {
    let errors = Sink::default();
    unsafe { gpuir_link_device_library(module.as_mut_ptr(), Bytes::new(path), errors.handle()) };
    errors.check()
}

pub fn optimize(module: &Module, machine: &TargetMachine, level: u32) {
    unsafe { gpuir_optimize(module.as_mut_ptr(), machine.as_mut_ptr(), level) }
}

pub fn assemble(assembly: &[u8], machine: &TargetMachine) -> Result<Vec<u8>, String> {
    let [object, errors] = <[Sink; 2]>::default();
    unsafe { gpuir_assemble(Bytes::new(assembly), machine.as_mut_ptr(), object.handle(), errors.handle()) };
    errors.check()?;
    Ok(object.0.take().concat())
}

pub fn link_shared_object(input: &str, output: &str) -> Result<(), String> {
    let errors = Sink::default();
    unsafe { gpuir_link_shared_object(Bytes::new(input), Bytes::new(output), errors.handle()) };
    errors.check()
}
