//! How the arguments that a kernel was written with become the parameters that a launch passes.

use std::fmt::{self, Write};

use serde_json::{Value, json};

use super::occupancy::Launch;
use crate::ir::{Name, Type};

/// The constant in which an object keeps its kernels' signatures, since neither vendor's format has a place for them.
pub const SYMBOL: &str = "__gpuir_kernels";

pub struct Signature {
    pub kernel: Name,
    pub arguments: Vec<WrittenArgument>,
    pub launch: Launch,
}

pub struct WrittenArgument {
    /// Without its `%`.
    pub name: Option<String>,
    pub ty: Type,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    /// `None` for an argument that is passed as it is.
    pub field: Option<Field>,
    /// Of the bytes that are passed: for a `byval` pointer, what it points to.
    pub ty: Type,
}

/// A part of a memref's descriptor.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Allocated,
    Aligned,
    Offset,
    Size(usize),
    Stride(usize),
    Rank,
    Descriptor,
}

impl Field {
    /// What an argument of this type is passed as.
    pub fn all_of(ty: Type, is_bare: bool) -> Vec<Option<Field>> {
        let fields = match ty.is_memref() {
            true if is_bare => vec![Field::Aligned],
            true => {
                let dims = [Field::Size, Field::Stride].into_iter().flat_map(|field| (0..ty.rank()).map(field));
                [Field::Allocated, Field::Aligned, Field::Offset].into_iter().chain(dims).collect()
            }
            false if ty.is_unranked_memref() => vec![Field::Rank, Field::Descriptor],
            false => return vec![None],
        };
        fields.into_iter().map(Some).collect()
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Field::Allocated => f.write_str("allocated"),
            Field::Aligned => f.write_str("aligned"),
            Field::Offset => f.write_str("offset"),
            Field::Size(dim) => write!(f, "sizes[{dim}]"),
            Field::Stride(dim) => write!(f, "strides[{dim}]"),
            Field::Rank => f.write_str("rank"),
            Field::Descriptor => f.write_str("descriptor"),
        }
    }
}

/// The LLVM IR that defines [`SYMBOL`]. It holds JSON: for each kernel `[threads, dynamic shared memory, arguments]`,
/// where an argument is `[name, type, parameters]` and a parameter `[field, type]`.
pub fn definition(signatures: &[Signature]) -> String {
    let parameter = |it: &Parameter| json!([it.field.map(|field| field.to_string()), it.ty.to_string()]);
    let argument = |it: &WrittenArgument| {
        json!([it.name, it.ty.to_string(), it.parameters.iter().map(parameter).collect::<Value>()])
    };
    let kernels = signatures.iter().map(|Signature { kernel, arguments, launch }| {
        let arguments: Value = arguments.iter().map(argument).collect();
        (String::from_utf8_lossy(kernel.bytes()), json!([launch.threads, launch.dynamic_shared_memory, arguments]))
    });
    let contents = kernels.collect::<Value>().to_string();
    // It is weak so that several relocatable objects can be linked.
    let mut text = format!("\n@{SYMBOL} = weak addrspace(1) constant [{} x i8] c\"", contents.len());
    contents.bytes().for_each(|byte| _ = write!(text, "\\{byte:02X}"));
    text + "\"\n"
}
