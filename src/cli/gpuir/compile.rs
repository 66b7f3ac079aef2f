//! `gpuir compile`: builds a program for its targets, writes the files, and reports what each kernel uses.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{ArgAction, ArgMatches, Command, ValueHint, value_parser};
use serde_json::{Value, json};

use super::compilation::{self, Compilation};
use super::input::{Product, Shown};
use super::listing::{Entry, FileNames};
use super::table::SourceFiles;
use super::{depfile, input, targets};
use crate::cli::flags::{Flags, switch, with_value};
use crate::cli::{Outcome, Stop, files};
use crate::passes::program::HostObject;
use crate::passes::program::Start;
use crate::syntax::{PrintOptions, print_op};
use crate::target::serialize::ObjectFormat;

const FORMS: [(&str, &str); 8] = [
    ("bin", "MODULE.CHIP.hsaco or .cubin"),
    ("fatbin", "MODULE.CHIP.hsaco, or .fatbin with a cubin and the PTX for later chips"),
    ("isa", "MODULE.CHIP.s or .ptx"),
    ("llvm", "MODULE.CHIP.bc, optimized bitcode"),
    ("header", "MODULE.CHIP.h, a C header with the object and a function to launch each kernel"),
    ("mlir", "STEM.binary.mlir, with gpu.binary and the llvm dialect"),
    ("host-object", "STEM.CHIP.o, the host's code with the kernels in it"),
    ("exe", "STEM.CHIP, an executable that needs only the driver"),
];

pub fn command() -> Command {
    let path = |name, value_name, help| with_value(name, value_name, help).value_parser(value_parser!(PathBuf));
    Command::new("compile")
        .about("Compile a program at any level for one or more chips")
        .args([
            input::argument("MLIR text or bytecode; - for standard input"),
            targets::flag("A chip or target ID; may be repeated [default: each module's own targets]")
                .action(ArgAction::Append)
                .value_delimiter(','),
            path("output", "DIR", "The folder to write to [default: the working directory]")
                .short('o')
                .value_hint(ValueHint::DirPath),
            with_value("emit", "FORM", "What to write")
                .value_parser(FORMS.map(|(name, help)| PossibleValue::new(name).help(help)))
                .default_value("bin"),
            path("depfile", "FILE", "Write a Make rule that lists every file read").value_hint(ValueHint::FilePath),
            switch("quiet", "Print no report").short('q'),
            super::format_flag(),
        ])
        .args(compilation::flags())
}

pub fn run(flags: &ArgMatches, shown: &Shown) -> Outcome {
    let form = flags.text("emit").unwrap_or_default();
    let folder = flags.get_one::<PathBuf>("output").map_or(Path::new(""), PathBuf::as_path);
    if folder == "-" {
        return Err(Stop::Error("-o takes a folder: there is a file for each module and chip".into()));
    }
    let compilation = Compilation::open(flags, shown)?;
    let input = &compilation.input;
    let units = compilation.units(match form {
        "isa" => ObjectFormat::Assembly,
        "llvm" => ObjectFormat::Offload,
        "fatbin" | "header" | "host-object" | "exe" => ObjectFormat::Fatbin,
        _ => ObjectFormat::Binary,
    })?;
    let mut entries: Vec<Entry> = units.iter().map(Entry::of_unit).collect();

    // Nothing is written until everything has been made.
    let (mut names, mut products) = (FileNames::default(), Vec::new());
    match form {
        "mlir" => {
            let (ir, root) = compilation.lowered(&units)?;
            let text = print_op(ir.op(root), PrintOptions::default()) + "\n";
            let path = folder.join(names.claim(input.stem(), "", "binary.mlir"));
            products.push(Product::new(path, text.into_bytes()));
        }
        "host-object" | "exe" => {
            for object in compilation.host_objects(&units, if form == "exe" { Start::Main } else { Start::Nowhere })? {
                let (extension, bytes) = if form == "exe" { ("", executable(&object)?) } else { ("o", object.bytes) };
                products.push(Product {
                    path: folder.join(names.claim(input.stem(), &object.chip, extension)),
                    bytes: bytes.into(),
                    is_program: form == "exe",
                });
            }
        }
        _ if units.is_empty() => {
            let (name, note) = (input.source.name(), "`gpuir inspect --extract` writes the objects of a gpu.binary");
            return Err(Stop::Error(format!("'{name}' has no gpu.module or kernel launch to compile\nnote: {note}")));
        }
        _ => {
            for (entry, unit) in entries.iter_mut().zip(&units) {
                let (extension, bytes) = match form {
                    "header" => ("h", Cow::from(unit.header().map_err(Stop::Error)?.into_bytes())),
                    _ => (entry.format, entry.bytes.into()),
                };
                let path = folder.join(names.claim(entry.module.bytes(), &entry.chip, extension));
                entry.file = Some(path.clone());
                products.push(Product::new(path, bytes));
            }
        }
    }
    let paths: Vec<PathBuf> = products.iter().map(|product| product.path.clone()).collect();
    if let Some(file) = flags.get_one::<PathBuf>("depfile") {
        let read = input.files_read.iter().chain(units.iter().flat_map(|unit| &unit.serialized.files_read));
        let rule = depfile::rule(&paths, &read.cloned().collect::<Vec<_>>()).map_err(Stop::Error)?;
        products.push(Product::new(file.clone(), rule));
    }
    input.write(&products)?;
    report(flags, &entries, &paths, SourceFiles::new(Some(&input.source)))
}

fn executable(object: &HostObject) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::copy(&mut object.link().map_err(Stop::Error)?, &mut bytes)
        .map_err(|why| Stop::Error(format!("cannot read the linked program: {}", files::explain(&why))))?;
    Ok(bytes)
}

fn report(flags: &ArgMatches, entries: &[Entry], paths: &[PathBuf], mut sources: SourceFiles) -> Outcome {
    if flags.is_on("quiet") {
        return Ok(());
    }
    if super::wants_json(flags) {
        let files: Value = paths.iter().map(|path| path.to_string_lossy()).collect();
        return super::write_json(
            &json!({ "files": files, "objects": entries.iter().map(Entry::json).collect::<Value>() }),
        );
    }
    let mut text: String = entries.iter().map(|entry| entry.text(&mut sources)).collect();
    if entries.iter().all(|entry| entry.file.is_none()) {
        text.extend(paths.iter().map(|path| format!("Wrote {}\n", path.display())));
    }
    files::write_stdout(text.as_bytes())
}
