//! The report on objects and their kernels that `compile` and `inspect` share, and the names of objects' files.

use crate::target::backend_of_target;
use std::fmt::Write;
use std::hash::BuildHasher;
use std::path::PathBuf;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use super::kernel_report::{self, visible};
use super::table::SourceFiles;
use crate::dialects::llvm::types;
use crate::ir::{Attr, Name};
use crate::passes::build::Unit;
use crate::spec::field;
use crate::spec::prelude::*;
use crate::target::binary::chip_of;
use crate::target::code_object::{CodeObject, CodeObjectKind, Kernel};
use crate::target::serialize::ObjectFormat;

/// What an object's bytes say of themselves; `None` for assembly and bitcode.
type Contents = Option<Result<CodeObject, String>>;

pub struct Entry<'a> {
    pub module: Name,
    pub chip: String,
    /// Also the extension of its file.
    pub format: &'static str,
    pub bytes: &'a [u8],
    pub contents: Contents,
    /// The kernel table in the IR, for when the bytes do not tell.
    declared: Vec<Kernel>,
    pub file: Option<PathBuf>,
    pub disassembly: Option<String>,
}

fn format_of(kind: CodeObjectKind) -> &'static str {
    match kind {
        CodeObjectKind::Hsaco => "hsaco",
        CodeObjectKind::Cubin => "cubin",
        CodeObjectKind::Fatbin => "fatbin",
    }
}

impl<'a> Entry<'a> {
    /// For a `#gpu.object`.
    pub fn of_attr(module: Name, object: Attr) -> Entry<'a> {
        let is_executable = ObjectFormat::of_object(object).is_executable();
        Entry::with_contents(module, object, |bytes| is_executable.then(|| CodeObject::read(bytes)))
    }

    pub fn of_unit(unit: &Unit) -> Entry<'a> {
        Entry::with_contents(unit.module, unit.object, |_| unit.contents())
    }

    fn with_contents(module: Name, object: Attr, read: impl FnOnce(&[u8]) -> Contents) -> Entry<'a> {
        let target = object.param(field::target).attr().unwrap_or(Attr::UNIT);
        let bytes = object.param(field::object).text().map_or(&[][..], Name::bytes);
        let stated = ObjectFormat::of_object(object);
        let mut contents = read(bytes);
        let format = match (&contents, backend_of_target(target), stated) {
            (Some(Ok(contents)), ..) => format_of(contents.kind),
            (_, Some(backend), _) => backend.extension(stated),
            (_, None, ObjectFormat::Offload) => "bc",
            (_, None, ObjectFormat::Assembly) => "s",
            (_, None, _) => "bin",
        };
        let table =
            object.param(field::kernels).attr().map_or(&[][..], |table| table.param(field::kernel_table).attrs());
        if let Some(Ok(contents)) = &mut contents {
            add_declared_types(&mut contents.kernels, table);
        }
        let declared = table.iter().map(|kernel| {
            let count = |key: &str| kernel.param(field::metadata).attr()?.get(key)?.as_i64()?.try_into().ok();
            Kernel::from_amd_counts(kernel.param(field::name).text().map_or(&[][..], Name::bytes), count)
        });
        let (chip, declared) = (chip_of(target).to_owned(), declared.collect());
        Entry { module, chip, format, bytes, contents, declared, file: None, disassembly: None }
    }

    pub fn of_file(module: Name, bytes: &'a [u8], contents: CodeObject) -> Entry<'a> {
        let (chip, format) = (contents.chip.clone().unwrap_or_else(|| "unknown".into()), format_of(contents.kind));
        let (contents, declared) = (Some(Ok(contents)), Vec::new());
        Entry { module, chip, format, bytes, contents, declared, file: None, disassembly: None }
    }

    fn kernels(&self) -> &[Kernel] {
        match &self.contents {
            Some(Ok(contents)) if !contents.kernels.is_empty() => &contents.kernels,
            _ => &self.declared,
        }
    }

    fn problem(&self) -> Option<&String> {
        self.contents.as_ref()?.as_ref().err()
    }

    pub fn title(&self) -> String {
        format!("@{} for {}", visible(self.module.bytes()), visible(self.chip.as_bytes()))
    }

    pub fn text(&self, files: &mut SourceFiles) -> String {
        let mut text = format!("{}: {}, {} bytes", self.title(), self.format, self.bytes.len());
        text.extend(self.file.as_ref().map(|file| format!(", in {}", file.display())));
        text.push('\n');
        text.extend(self.problem().map(|problem| format!("  cannot be read: {problem}\n")));
        text += &kernel_report::text(self.kernels(), files);
        text.extend(self.disassembly.as_ref().map(|code| format!("\n{code}\n")));
        text
    }

    pub fn json(&self) -> Value {
        let kernels = self.kernels().iter().map(kernel_report::json);
        json!({
            "module": String::from_utf8_lossy(self.module.bytes()),
            "chip": self.chip,
            "format": self.format,
            "size": self.bytes.len(),
            "file": self.file.as_ref().map(|file| file.to_string_lossy()),
            "kernels": kernels.collect::<Value>(),
            "problem": self.problem(),
            "disassembly": self.disassembly,
        })
    }
}

/// For kernels whose object does not say where their arguments come from.
fn add_declared_types(kernels: &mut [Kernel], table: &[Attr]) {
    let declared = |entry: &Attr| {
        let function = types::as_function(entry.param(field::function_type).ty()?)?;
        Some((entry.param(field::name).text()?.bytes(), function.params))
    };
    let declared: FxHashMap<_, _> = table.iter().filter_map(declared).collect();
    for kernel in kernels {
        let types = declared.get(&kernel.name[..]).filter(|types| types.len() == kernel.arguments.len());
        for (argument, ty) in kernel.arguments.iter_mut().zip(types.copied().unwrap_or_default()) {
            argument.ty.get_or_insert_with(|| ty.to_string());
        }
    }
}

/// Gives out names for files in one folder, no two alike and none with a way out of it.
#[derive(Default)]
pub struct FileNames(FxHashMap<String, usize>);

impl FileNames {
    /// `STEM.CHIP.EXTENSION`, without the parts that are empty. A name that is taken gets `~2` and so on.
    pub fn claim(&mut self, stem: &[u8], chip: &str, extension: &str) -> String {
        let mut name = escaped(if stem.is_empty() { b"_" } else { stem });
        name.extend((!chip.is_empty()).then(|| format!(".{}", escaped(chip.as_bytes()))));
        let uses = self.0.entry(format!("{name}.{extension}")).or_default();
        *uses += 1;
        name.extend((*uses > 1).then(|| format!("~{uses}")));
        name.extend((!extension.is_empty()).then(|| format!(".{extension}")));
        name
    }
}

/// Percent-encodes all but plain characters. Two parts stay within the 255 bytes that a file's name may have.
fn escaped(part: &[u8]) -> String {
    const LONGEST: usize = 116;
    let mut text = String::new();
    for (index, &byte) in part.iter().enumerate() {
        match byte.is_ascii_alphanumeric() || byte == b'_' || index > 0 && b".:+-$".contains(&byte) {
            true => text.push(byte.into()),
            false => _ = write!(text, "%{byte:02X}"),
        }
    }
    if text.len() > LONGEST {
        let hash = format!("-{:016x}", FxBuildHasher.hash_one(part));
        text.replace_range(LONGEST - hash.len().., &hash);
    }
    text
}
