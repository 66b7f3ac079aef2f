//! A C header that holds a module's object, and a typed function to launch each of its kernels.

use std::fmt::Write;
use std::hash::BuildHasher;

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::signature::{Field, Signature, WrittenArgument};
use crate::dialects::common::strided::Strided;
use crate::dialects::llvm::types;
use crate::ir::{DYNAMIC, FloatKind, Type};

/// What all such headers share.
const COMMON: &str = "\
#ifndef GPUIR_LAUNCH_DEFINED
#define GPUIR_LAUNCH_DEFINED
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A null stream is the driver's default one. A launch returns before the kernel has ended.
typedef struct {
  uint32_t grid[3], block[3], dynamic_shared_memory;
  void *stream;
} gpuir_launch;

#ifdef __cplusplus
extern \"C\" {
#endif
void *mgpuModuleLoad(const void *image, size_t bytes);
void mgpuModuleUnload(void *module);
void *mgpuModuleGetFunction(void *module, const char *name);
void mgpuLaunchKernel(void *function, intptr_t grid_x, intptr_t grid_y, intptr_t grid_z, intptr_t block_x,
                      intptr_t block_y, intptr_t block_z, int32_t shared, void *stream, void **params, void **extra,
                      size_t param_count);
void *mgpuStreamCreate(void);
void mgpuStreamSynchronize(void *stream);
void mgpuStreamDestroy(void *stream);
void *mgpuMemAlloc(uint64_t bytes, void *stream, uint8_t is_host_shared);
void mgpuMemFree(void *address, void *stream);
void mgpuMemcpy(void *to, const void *from, size_t bytes, void *stream);
#ifdef __cplusplus
}
#endif

static inline void gpuir_launch_kernel(void *handle, const char *name, gpuir_launch launch, void **parameters,
                                       size_t count) {
  mgpuLaunchKernel(mgpuModuleGetFunction(handle, name), launch.grid[0], launch.grid[1], launch.grid[2],
                   launch.block[0], launch.block[1], launch.block[2], (int32_t)launch.dynamic_shared_memory,
                   launch.stream, parameters, NULL, count);
}
#endif
";

/// `driver` is the runtime's name for it. The headers of one module for several chips share their launch functions.
pub fn text(module: &[u8], chip: &str, driver: &str, object: &[u8], signatures: &[Signature]) -> String {
    let (prefix, mut names) = (identifier(module), Identifiers::default());
    let launches: String = signatures.iter().map(|signature| launch_function(signature, &prefix, &mut names)).collect();
    let (module, load) = (comment(module), format!("load_{prefix}_{}", identifier(chip.replace('+', "on").as_bytes())));
    let mut text = format!(
        "// The kernels of @{module} for {}, written by gpuir. Link with the output of `gpuir runtime {driver}`.\n\n\
         #pragma once\n\n{COMMON}\n\
         #ifndef GPUIR_LAUNCHES_{1:016X}\n#define GPUIR_LAUNCHES_{1:016X}\n{launches}#endif\n\n\
         // Gives the handle for the functions above, until mgpuModuleUnload.\n\
         static inline void *{load}(void) {{\n  static const uint64_t image[] = {{",
        comment(chip.as_bytes()),
        FxBuildHasher.hash_one(&launches),
    );
    for (index, bytes) in object.chunks(8).enumerate() {
        let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        _ = write!(text, "{}{word:#x},", if index % 5 == 0 { "\n    " } else { " " });
    }
    text + &format!("\n  }};\n  return mgpuModuleLoad(image, {});\n}}\n", object.len())
}

/// A launch function, while its arguments are added.
#[derive(Default)]
struct Function {
    names: Identifiers,
    declarations: Vec<String>,
    /// The values of the descriptors' numbers.
    fields: Vec<String>,
    /// Where the driver finds each parameter.
    addresses: Vec<String>,
}

fn launch_function(signature: &Signature, prefix: &str, names: &mut Identifiers) -> String {
    let (mut function, kernel) = (Function::default(), signature.kernel.bytes());
    let threads = signature.launch.threads.map(|threads| format!(", for blocks of {threads} threads"));
    let mut text = format!("\n// @{}{}\n", comment(kernel), threads.unwrap_or_default());
    for (index, argument) in signature.arguments.iter().enumerate() {
        // With the prefix, no name is a keyword or a macro.
        let name =
            argument.name.as_ref().map_or(format!("arg{index}"), |it| format!("arg_{}", identifier(it.as_bytes())));
        let name = function.names.claim(name);
        _ = writeln!(text, "//   {name}: {}", comment(argument.ty.to_string().as_bytes()));
        function.add(argument, &name);
    }
    let name = names.claim(format!("launch_{prefix}_{}", identifier(kernel)));
    _ = write!(text, "static inline void {name}(void *handle, gpuir_launch launch");
    text.extend(function.declarations.iter().map(|declaration| format!(",\n    {declaration}")));
    text += ") {\n";
    if !function.fields.is_empty() {
        _ = writeln!(text, "  int64_t fields[] = {{{}}};", function.fields.join(", "));
    }
    let addresses: String = function.addresses.iter().map(|address| format!("{address}, ")).collect();
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let literal: String =
        kernel.iter().map(|&it| if is_plain(it) { char::from(it).into() } else { format!("\\{it:03o}") }).collect();
    let count = function.addresses.len();
    text + &format!(
        "  void *parameters[] = {{{addresses}NULL}};\n  \
         gpuir_launch_kernel(handle, \"{literal}\", launch, parameters, {count});\n}}\n"
    )
}

impl Function {
    fn add(&mut self, argument: &WrittenArgument, name: &str) {
        if argument.ty.is_memref() {
            return self.add_memref(argument, name);
        }
        for parameter in &argument.parameters {
            let name = parameter.field.map_or(name.into(), |field| self.names.claim(format!("{name}_{field}")));
            let ty = if argument.ty.is_integer() { argument.ty } else { parameter.ty };
            // C has no type for the rest, which are passed by the address of their bytes.
            let (declaration, address) = match scalar_type(ty).or(bits_type(argument.ty)) {
                Some(scalar) => (format!("{scalar} {name}"), format!("&{name}")),
                None if types::is_ptr(ty) => (format!("void *{name}"), format!("&{name}")),
                None => (format!("const void *{name}"), format!("(void *){name}")),
            };
            self.declarations.push(declaration);
            self.addresses.push(address);
        }
    }

    /// Only what the type leaves open is asked for.
    fn add_memref(&mut self, argument: &WrittenArgument, name: &str) {
        let ty = argument.ty;
        self.declarations.push(format!("{} *{name}", scalar_type(ty.element_or_self()).unwrap_or("void")));
        let (strides, offset) = ty.strides_and_offset().unwrap_or_else(|| (vec![DYNAMIC; ty.rank()].into(), DYNAMIC));
        let mut sizes = Vec::new();
        for field in argument.parameters.iter().filter_map(|parameter| parameter.field) {
            let mut number = |stated: i64, suffix: String| match stated {
                DYNAMIC => {
                    let name = self.names.claim(format!("{name}_{suffix}"));
                    self.declarations.push(format!("int64_t {name}"));
                    name
                }
                stated => stated.to_string(),
            };
            let value = match field {
                Field::Offset => number(offset, "offset".into()),
                Field::Size(dim) => {
                    sizes.push(number(ty.dims()[dim], format!("size{dim}")));
                    sizes[dim].clone()
                }
                Field::Stride(dim) if strides[dim] == DYNAMIC && ty.has_identity_layout() => {
                    format!("(int64_t){}", sizes[dim + 1..].join(" * "))
                }
                Field::Stride(dim) => number(strides[dim], format!("stride{dim}")),
                _ => {
                    self.addresses.push(format!("&{name}"));
                    continue;
                }
            };
            self.addresses.push(format!("&fields[{}]", self.fields.len()));
            self.fields.push(value);
        }
    }
}

fn scalar_type(ty: Type) -> Option<&'static str> {
    let by_sign = |signed, unsigned| if ty.is_unsigned() { unsigned } else { signed };
    Some(match (ty.as_float(), ty.width().filter(|_| ty.is_integer())) {
        (Some(FloatKind::F32), _) => "float",
        (Some(FloatKind::F64), _) => "double",
        (_, Some(1)) => "bool",
        (_, Some(8)) => by_sign("int8_t", "uint8_t"),
        (_, Some(16)) => by_sign("int16_t", "uint16_t"),
        (_, Some(32)) => by_sign("int32_t", "uint32_t"),
        (_, Some(64)) => by_sign("int64_t", "uint64_t"),
        _ if ty.is_index() => "int64_t",
        _ => return None,
    })
}

/// For the bits of a 16-bit float.
fn bits_type(ty: Type) -> Option<&'static str> {
    (ty.is_float() && ty.width() == Some(16)).then_some("uint16_t")
}

fn identifier(name: &[u8]) -> String {
    name.iter().map(|&byte| if byte.is_ascii_alphanumeric() { byte.into() } else { '_' }).collect()
}

/// Without what could end the line or join the next one to it.
fn comment(text: &[u8]) -> String {
    const UNSAFE: &AsciiSet = &CONTROLS.add(b'\\').add(b'/');
    percent_encode(text, UNSAFE).to_string()
}

#[derive(Default)]
struct Identifiers(FxHashSet<String>);

impl Identifiers {
    fn claim(&mut self, mut name: String) -> String {
        while self.0.contains(&name) {
            name = format!("{name}_{}", self.0.len());
        }
        self.0.insert(name.clone());
        name
    }
}
