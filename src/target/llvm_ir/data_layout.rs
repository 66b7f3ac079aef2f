//! Turns a module's `#dlti.dl_spec` into LLVM's data layout string.

use super::writer::Shape;
use crate::ir::{Attr, FloatKind, Op, Result, Type};
use crate::spec::attrs::dlti::{DL_SPEC, FUNCTION_POINTER_ALIGNMENT};
use crate::spec::field;
use crate::spec::prelude::*;

/// The keys whose value is a number that is left out when 0, with their letters.
const NUMBERS: [(&str, char); 4] = [
    ("dlti.program_memory_space", 'P'),
    ("dlti.global_memory_space", 'G'),
    ("dlti.alloca_memory_space", 'A'),
    ("dlti.stack_alignment", 'S'),
];

pub fn from_dlti(module: Op) -> Result<String> {
    let spec = module.discardable_attrs().iter().map(|attribute| attribute.value).find(|value| value.is(DL_SPEC));
    let entries = spec.map_or(&[][..], |spec| spec.param(field::entries).attrs());
    let entries = || {
        entries.iter().filter_map(|entry| Some((entry.param(field::key).attr()?, entry.param(field::value).attr()?)))
    };
    let by_name = entries().filter_map(|(key, value)| Some(named_entry(key.as_str()?, value)));
    let by_type =
        entries().filter_map(|(key, value)| Some(type_entry(key.as_type().filter(|ty| !ty.is_index())?, value)));
    let mut specs: Vec<String> =
        by_name.chain(by_type).collect::<Result<_, _>>().map_err(|message| module.plain_error(message))?;
    specs.retain(|spec| !spec.is_empty());
    Ok(specs.join("-"))
}

fn named_entry(key: &str, value: Attr) -> Result<String, String> {
    let unless_zero =
        |prefix: &dyn std::fmt::Display, number| if number == 0 { String::new() } else { format!("{prefix}{number}") };
    let spec = match key {
        "dlti.endianness" => value.as_str().map(|order| if order == "little" { "e" } else { "E" }.to_owned()),
        "dlti.mangling_mode" => value.as_str().map(|mode| format!("m:{mode}")),
        "dlti.legal_int_widths" => value.as_ints().map(|widths| format!("n{}", joined(widths))),
        "dlti.function_pointer_alignment" => value.is(FUNCTION_POINTER_ALIGNMENT).then(|| {
            let prefix = if value.param(field::function_dependent).int() == Some(1) { "Fn" } else { "Fi" };
            unless_zero(&prefix, value.param(field::alignment).int().unwrap_or(0) as u64)
        }),
        _ => {
            let (_, letter) = NUMBERS
                .iter()
                .find(|(name, _)| *name == key)
                .ok_or(format!("unsupported data layout key \"{key}\""))?;
            value.as_u64().map(|number| unless_zero(letter, number))
        }
    };
    spec.ok_or_else(|| format!("unsupported value for the data layout key \"{key}\""))
}

fn type_entry(ty: Type, value: Attr) -> Result<String, String> {
    let bits: Vec<i64> =
        value.as_dense().iter().flat_map(|dense| dense.values().take(4)).filter_map(Attr::as_i64).collect();
    let in_bytes = |bits: i64| bits / 8 * 8;
    let aligned = |letter, width, abi: i64, preferred: Option<&i64>| match preferred.map(|&bits| in_bytes(bits)) {
        Some(preferred) if preferred != in_bytes(abi) => format!("{letter}{width}:{}:{preferred}", in_bytes(abi)),
        _ => format!("{letter}{width}:{}", in_bytes(abi)),
    };
    match (Shape::of(ty), &bits[..]) {
        _ if ty.is_integer() && !ty.is_signless() => {
            Err(format!("unsupported data layout for non-signless integer '{ty}'"))
        }
        (Shape::Integer(width), [abi, rest @ ..]) => Ok(aligned('i', width, *abi, rest.last())),
        (Shape::Float(kind), [abi, rest @ ..]) if kind != FloatKind::BF16 => {
            Ok(aligned('f', kind.width(), *abi, rest.last()))
        }
        (Shape::Pointer(space), &[size, abi, preferred, ref index @ ..]) => Ok(format!(
            "p{space}:{}",
            joined(&[size, in_bytes(abi), in_bytes(preferred), *index.first().unwrap_or(&size)])
        )),
        _ => Err(format!("unsupported type in data layout: '{ty}'")),
    }
}

fn joined(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(":")
}
