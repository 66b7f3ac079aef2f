//! The report on objects and their kernels that `compile` and `inspect` share, and the names of objects' files.

use crate::target::backend_of_target;
use std::fmt::Write;
use std::hash::BuildHasher;
use std::path::PathBuf;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use crate::ir::{Attr, Name};
use crate::spec::field;
use crate::spec::prelude::*;
use crate::target::binary::chip_of;
use crate::target::code_object::{CodeObject, CodeObjectKind, Kernel};
use crate::target::serialize::ObjectFormat;

/// A heading, a key in JSON, and the value.
type Column = (&'static str, &'static str, fn(&Kernel) -> Option<u32>);

const COLUMNS: [Column; 6] = [
    ("registers", "registers", |kernel| kernel.registers),
    ("scalar registers", "scalar_registers", |kernel| kernel.scalar_registers),
    ("shared memory", "shared_memory", |kernel| kernel.shared_memory),
    ("scratch", "scratch", |kernel| kernel.scratch),
    ("spills", "spills", |kernel| kernel.spills),
    ("wave size", "wave_size", |kernel| kernel.wave_size),
];

pub struct Entry<'a> {
    pub module: Name,
    pub chip: String,
    /// Also the extension of its file.
    pub format: &'static str,
    pub bytes: &'a [u8],
    /// What the bytes say of themselves; `None` for assembly and bitcode.
    pub contents: Option<Result<CodeObject, String>>,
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
        let target = object.param(field::target).attr().unwrap_or(Attr::UNIT);
        let bytes = object.param(field::object).text().map_or(&[][..], Name::bytes);
        let stated = ObjectFormat::of_object(object);
        let contents = stated.is_executable().then(|| CodeObject::read(bytes));
        let format = match (&contents, backend_of_target(target), stated) {
            (Some(Ok(contents)), ..) => format_of(contents.kind),
            (_, Some(backend), _) => backend.extension(stated),
            (_, None, ObjectFormat::Offload) => "bc",
            (_, None, ObjectFormat::Assembly) => "s",
            (_, None, _) => "bin",
        };
        let table =
            object.param(field::kernels).attr().map_or(&[][..], |table| table.param(field::kernel_table).attrs());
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

    pub fn text(&self) -> String {
        let mut text = format!("{}: {}, {} bytes", self.title(), self.format, self.bytes.len());
        text.extend(self.file.as_ref().map(|file| format!(", in {}", file.display())));
        text.push('\n');
        text.extend(self.problem().map(|problem| format!("  cannot be read: {problem}\n")));
        let names: Vec<String> = self.kernels().iter().map(|kernel| visible(&kernel.name)).collect();
        // One very long name is not to push all rows aside.
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or_default().clamp("kernel".len(), 60);
        let mut write_row = |name: &str, cells: [String; COLUMNS.len()]| {
            _ = write!(text, "  {name:width$}");
            for ((heading, ..), cell) in COLUMNS.iter().zip(cells) {
                _ = write!(text, "  {cell:>0$}", heading.len());
            }
            text.push('\n');
        };
        if !names.is_empty() {
            write_row("kernel", COLUMNS.map(|(heading, ..)| heading.to_owned()));
        }
        for (name, kernel) in names.iter().zip(self.kernels()) {
            write_row(name, COLUMNS.map(|(.., value)| value(kernel).map_or("-".into(), |value| value.to_string())));
        }
        text.extend(self.disassembly.as_ref().map(|code| format!("\n{code}\n")));
        text
    }

    pub fn json(&self) -> Value {
        let kernels = self.kernels().iter().map(|kernel| {
            let mut fields: Value = COLUMNS.iter().map(|&(_, key, value)| (key, value(kernel))).collect();
            fields["name"] = String::from_utf8_lossy(&kernel.name).into();
            fields
        });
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

/// A name from the input, without what would steer a terminal.
fn visible(name: &[u8]) -> String {
    String::from_utf8_lossy(name).escape_debug().to_string()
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
