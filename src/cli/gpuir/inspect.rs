//! `gpuir inspect`: lists, extracts and disassembles the objects in IR or in a compiled file.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Command, ValueHint, value_parser};
use serde_json::{Value, json};

use super::input::{self, Input, Product, Shown};
use super::listing::{Entry, FileNames};
use super::table::SourceFiles;
use crate::cli::flags::{Flags, switch, with_value};
use crate::cli::{Outcome, Stop, files, write_stderr};
use crate::ir::{Name, Op};
use crate::spec::ops::gpu::Binary;
use crate::spec::prelude::*;
use crate::spec::{attrs, ops};
use crate::target::code_object::{CodeObject, CodeObjectKind, disassemble};
use crate::target::nvidia;

pub fn command() -> Command {
    Command::new("inspect")
        .about("List the objects and kernels in IR that holds gpu.binary, or in a compiled file")
        .args([
            input::argument("MLIR text or bytecode, an HSA code object, a cubin or a fat binary; - for standard input"),
            with_value("extract", "DIR", "Write each object to DIR/MODULE.CHIP.FORMAT")
                .value_parser(value_parser!(PathBuf))
                .value_hint(ValueHint::DirPath),
            switch("disassemble", "Show the instructions, with the source's lines if the object has line tables"),
            with_value("toolkit", "DIR", "The only CUDA folder in which to look for nvdisasm")
                .value_parser(value_parser!(PathBuf))
                .value_hint(ValueHint::DirPath),
            super::format_flag(),
        ])
        .args(super::reading_flags())
}

pub fn run(flags: &ArgMatches, shown: &Shown) -> Outcome {
    let mut input = Input::read(flags, shown)?;
    let (source, name) = (input.source.clone(), input.source.name().to_owned());
    let mut entries = if CodeObject::is_announced_by(source.text()) {
        let contents =
            CodeObject::read(source.text()).map_err(|why| Stop::Error(format!("cannot read '{name}': {why}")))?;
        // So that a file that `compile` wrote is listed under its module.
        let suffix = format!(".{}", contents.chip.as_deref().unwrap_or_default());
        let module = input.stem().strip_suffix(suffix.as_bytes()).unwrap_or(input.stem());
        vec![Entry::of_file(Name::new(module), source.text(), contents)]
    } else {
        let (ir, root) = input.parse()?;
        ir.op(root).preorder().filter(|op| op.is(ops::gpu::BINARY)).flat_map(entries_of).collect()
    };
    if entries.is_empty() {
        write_stderr(&format!("warning: '{name}' holds no gpu.binary; `gpuir compile` makes objects\n"));
    }
    if let Some(folder) = flags.get_one::<PathBuf>("extract") {
        let (mut names, mut products) = (FileNames::default(), Vec::new());
        for entry in &mut entries {
            let file = folder.join(names.claim(entry.module.bytes(), &entry.chip, entry.format));
            products.push(Product::new(file.clone(), entry.bytes));
            entry.file = Some(file);
        }
        input.write(&products)?;
    }
    for entry in &mut entries {
        if let Some(Ok(contents)) = &mut entry.contents
            && let Err(why) = contents.find_spill_lines(entry.bytes)
        {
            write_stderr(&format!("warning: cannot find where {} spills: {why}\n", entry.title()));
        }
    }
    let (mut outcome, mut sources) = (Ok(()), SourceFiles::new(None));
    for entry in entries.iter_mut().filter(|_| flags.is_on("disassemble")) {
        match disassembly(entry, flags.get_one("toolkit").map(PathBuf::as_path), &mut sources) {
            Ok(Err(why)) => write_stderr(&format!("warning: cannot disassemble {}: {why}\n", entry.title())),
            Ok(Ok(code)) => entry.disassembly = Some(code),
            Err(why) => {
                write_stderr(&format!("error: cannot disassemble {}: {why}\n", entry.title()));
                outcome = Err(Stop::Failed);
            }
        }
    }
    let written = match super::wants_json(flags) {
        true => super::write_json(&json!({ "objects": entries.iter().map(Entry::json).collect::<Value>() })),
        false => {
            files::write_stdout(entries.iter().map(|entry| entry.text(&mut sources)).collect::<String>().as_bytes())
        }
    };
    outcome.and(written)
}

fn entries_of<'a>(binary: Op) -> Vec<Entry<'a>> {
    let objects = Binary(binary).objects().iter().filter(|object| object.is(attrs::gpu::OBJECT));
    objects.filter_map(|&object| Some(Entry::of_attr(binary.symbol_name()?, object))).collect()
}

/// The instructions, or why this object's cannot be shown.
fn disassembly(
    entry: &Entry,
    toolkit: Option<&Path>,
    files: &mut SourceFiles,
) -> Result<Result<String, String>, String> {
    let rows = match &entry.contents {
        Some(Ok(object)) if object.kind == CodeObjectKind::Hsaco => disassemble::amd(object, entry.bytes)?,
        Some(Ok(_)) => match nvidia::find_tool("nvdisasm", toolkit) {
            Ok(program) => disassemble::nvidia(&program, entry.bytes)?,
            Err(missing) => return Ok(Err(format!("that needs {missing}"))),
        },
        Some(Err(why)) if entry.format == "hsaco" => return Err(why.clone()),
        None if entry.format != "bc" => {
            let is_hidden = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
            return Ok(Ok(String::from_utf8_lossy(entry.bytes).replace(is_hidden, "")));
        }
        _ => return Ok(Err("it is no machine code".into())),
    };
    let (mut text, mut shown) = (String::new(), None);
    for row in &rows {
        if let Some(source) = row.source.as_ref().filter(|&source| shown != Some(source)) {
            let line =
                format!("; {}  {}", files.place(&source.file, source.line), files.text(&source.file, source.line));
            _ = writeln!(text, "{}", line.trim_end());
        }
        shown = row.source.as_ref();
        _ = writeln!(text, "{}", row.text);
    }
    Ok(Ok(text))
}
