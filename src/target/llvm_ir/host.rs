//! The host's side of a kernel: embeds a `gpu.binary`, and turns `gpu.launch_func` into calls of the `mgpu` runtime.

use super::writer::{CastOp, GepFlags, GlobalId, GlobalKind, Structors, Value, function, pointer, void};
use super::{Dialect, Translator, array, failed};
use crate::dialects::gpu::object::selected;
use crate::ir::{Attr, Name, Op, Result, Type};
use crate::spec::cases::CompilationTarget;
use crate::spec::field;
use crate::spec::ops::gpu::{BINARY, LAUNCH_FUNC, LaunchFunc, MODULE};
use crate::spec::prelude::*;

pub const TRANSLATION: Dialect = Dialect { convert, ..Dialect::PLAIN };

/// When modules are loaded and unloaded among the program's constructors and destructors.
const PRIORITY: i64 = 123;

fn convert(t: &mut Translator, op: Op) -> Result {
    match op.kind() {
        MODULE => Ok(()),
        BINARY => t.embed(op),
        LAUNCH_FUNC => t.launch(op),
        _ => Err(op.plain_error(format!("unsupported GPU operation: {}", op.name()))),
    }
}

pub fn selected_object(binary: Op) -> Result<Attr> {
    let object = selected(binary, array(binary, field::objects));
    object.ok_or_else(|| binary.plain_error("the requested target object couldn't be found"))
}

fn joined(parts: &[&[u8]]) -> Name {
    Name::new(parts.join(&b'_'))
}

impl Translator<'_> {
    fn embed(&mut self, op: Op) -> Result {
        let (object, name) = (selected_object(op)?, op.symbol_name().ok_or_else(|| failed(op))?.bytes());
        let bytes = object.param(field::object).text().map_or(&[][..], Name::bytes);
        let property = |key| object.param(field::properties).attr()?.get(key);
        // The driver compiles assembly itself, and takes it as a C string.
        let is_assembly = object.param_case(field::format) == Some(CompilationTarget::Assembly);
        let contents = self.out.byte_string(&[bytes, if is_assembly { b"\0" } else { b"" }].concat());
        let image = self.out.define_variable(joined(&[name, b"binary"]), "internal", contents);
        (self.out[image].is_constant, self.out[image].alignment) = (true, Some(8));
        self.out[image].section = property("section").and_then(Attr::as_string);
        let handle = self.out.define_variable(joined(&[name, b"module"]), "internal", Value::null(pointer(0)));
        self.globals.insert(op.id, handle);
        let (image, handle) = (self.out.address(image), self.out.address(handle));

        self.define_structor(joined(&[name, b"load"]), Structors::Constructors, |t| {
            let (loader, detail) = match is_assembly {
                true => ("mgpuModuleLoadJIT", Value::i32(property("O").and_then(Attr::as_i64).unwrap_or(0))),
                false => ("mgpuModuleLoad", Value::i64(bytes.len() as i64)),
            };
            let module = t.call_runtime(pointer(0), loader, &[image, detail]);
            t.out.store(module, handle);
        });
        self.define_structor(joined(&[name, b"unload"]), Structors::Destructors, |t| {
            let module = t.out.load(pointer(0), handle);
            t.call_runtime(void(), "mgpuModuleUnload", &[module]);
        });
        self.op_start = self.out.mark();
        Ok(())
    }

    fn define_structor(&mut self, name: Name, list: Structors, build: impl FnOnce(&mut Self)) {
        let id = self.out.add_global(GlobalKind::Function, name, function(void(), &[], false));
        (self.out[id].linkage, self.out[id].section) = ("internal", Some(".text.startup".into()));
        self.out.begin_body(std::iter::empty());
        let entry = self.out.add_block(Some("entry"));
        self.out.enter_block(entry);
        build(self);
        self.out.emit_void("ret void");
        self.out.finish_body(id);
        self.out.append_structors(list, &[(PRIORITY, self.out.address(id))]);
    }

    fn launch(&mut self, op: Op) -> Result {
        let Some(&[module_name, .., kernel_name]) = op.attr(field::kernel).and_then(Attr::as_symbol_ref) else {
            return Err(failed(op));
        };
        let handle =
            self.symbol(module_name).filter(|binary| binary.is(BINARY)).and_then(|binary| self.globals.get(&binary.id));
        let handle = *handle.ok_or_else(|| {
            op.plain_error(format!("Couldn't find the binary holding the kernel: {module_name}"))
                .with_help("run --gpu-module-to-binary first")
        })?;
        if !op.results().is_empty() || !LaunchFunc(op).async_dependencies().is_empty() {
            return Err(op.error("still has async tokens").with_help("run --gpu-to-llvm first"));
        }
        let word = self.out.layout.pointer_sized(0);
        let mut sizes = Vec::new();
        for level in [
            [field::clusterSizeX, field::clusterSizeY, field::clusterSizeZ],
            [field::gridSizeX, field::gridSizeY, field::gridSizeZ],
            [field::blockSizeX, field::blockSizeY, field::blockSizeZ],
        ] {
            for axis in level {
                let Some(size) = self.optional_operand(op, axis) else { continue };
                let cast = if size.ty.width() < word.width() { CastOp::ZExt } else { CastOp::Trunc };
                sizes.push(self.out.cast(cast, "", size, word));
            }
        }
        let shared_bytes = self.optional_operand(op, field::dynamicSharedMemorySize).unwrap_or(Value::i32(0));
        let arguments = self.group(op, field::kernelOperands);
        let addresses = self.argument_addresses(&arguments, word);

        let module = self.out.load(pointer(0), self.out.address(handle));
        let name = self.kernel_name(module_name, kernel_name);
        let kernel = self.call_runtime(pointer(0), "mgpuModuleGetFunction", &[module, self.out.address(name)]);
        let given_stream = self.optional_operand(op, field::asyncObject);
        let stream = given_stream.unwrap_or_else(|| self.call_runtime(pointer(0), "mgpuStreamCreate", &[]));
        let mut call = [&[kernel][..], &sizes, &[shared_bytes, stream, addresses, Value::null(pointer(0))]].concat();
        if self.optional_operand(op, field::clusterSizeX).is_some() {
            self.call_runtime(void(), "mgpuLaunchClusterKernel", &call);
        } else {
            call.push(Value::i64(arguments.len() as i64));
            self.call_runtime(void(), "mgpuLaunchKernel", &call);
        }
        if given_stream.is_none() {
            self.call_runtime(void(), "mgpuStreamSynchronize", &[stream]);
            self.call_runtime(void(), "mgpuStreamDestroy", &[stream]);
        }
        Ok(())
    }

    /// Copies the arguments to the stack, and gives an array of pointers to the copies.
    fn argument_addresses(&mut self, arguments: &[Value], word: Type) -> Value {
        let record = self.out.unnamed_struct(&arguments.iter().map(|argument| argument.ty).collect::<Vec<_>>());
        let copies = self.out.alloca("", record, Value::i32(1), None, 0);
        let addresses = self.out.alloca(
            "",
            pointer(0),
            Value::int(word, arguments.len()),
            None,
            self.out.layout.alloca_address_space,
        );
        for (&argument, index) in arguments.iter().zip(0..) {
            let copy = self.out.gep(GepFlags::ALL, record, copies, &[Value::i32(0), Value::i32(index)]);
            self.out.store(argument, copy);
            let slot = self.out.gep(GepFlags::NONE, pointer(0), addresses, &[Value::i32(index)]);
            self.out.store(copy, slot);
        }
        addresses
    }

    fn kernel_name(&mut self, module: Name, kernel: Name) -> GlobalId {
        let name = joined(&[module.bytes(), kernel.bytes(), b"name"]);
        let text = self.out.byte_string(&[kernel.bytes(), b"\0"].concat());
        // Two kernels, or one and the user's own global, may come to the same name.
        self.out.global_named(name).filter(|&known| self.out[known].operand == Some(text)).unwrap_or_else(|| {
            let id = self.out.define_variable(name, "private", text);
            let variable = &mut self.out[id];
            (variable.is_constant, variable.unnamed_addr, variable.alignment) = (true, Some("unnamed_addr"), Some(1));
            id
        })
    }
}
