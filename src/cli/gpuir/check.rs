//! `gpuir check`: reports every error and lint of many files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgAction, ArgMatches, Command};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{paths, targets};
use crate::cli::flags::SPLIT_MARKER;
use crate::cli::reporter::Style;
use crate::cli::split::split;
use crate::cli::{Outcome, Stop, files, flags, write_stderr};
use crate::ir::{Diagnostic, Ir, Loc, Settings, Severity, Source, Span};
use crate::passes::program::{Program, backend_for};
use crate::project::{Choices, Project};
use crate::report::severity_name;
use crate::spec::FileError;
use crate::target::TargetChanges;
use crate::verify::verify;
use crate::{bytecode, ide, lint, parallel};

pub fn command() -> Command {
    Command::new("check")
        .about("Report every error and lint in files and folders")
        .args([
            paths::argument(),
            targets::flag("Also check the device code for this chip or target ID; may be repeated")
                .action(ArgAction::Append)
                .value_delimiter(','),
            super::format_flag(),
        ])
        .args(super::reading_flags())
}

struct Finding {
    source: Arc<Source>,
    diagnostic: Diagnostic,
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let chips: Vec<String> = flags.get_many("target").into_iter().flatten().cloned().collect();
    chips.iter().try_for_each(|chip| backend_for(chip).map(drop)).map_err(Stop::Error)?;
    let paths = paths::expand(flags)?;
    let (inputs, mut findings) = with_settings(&paths, &flags::choices(flags)?);
    let checked = parallel::map(super::threads(flags), &inputs, |&(path, settings)| check_file(path, settings, &chips));
    findings.extend(checked.into_iter().flatten());

    let count = |severity| findings.iter().filter(|finding| finding.diagnostic.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let mut written = Ok(());
    if super::wants_json(flags) {
        let list: Vec<_> =
            findings.iter().map(|finding| diagnostic_json(&finding.diagnostic, &finding.source)).collect();
        let report = json!({"files": inputs.len(), "errors": errors, "warnings": warnings, "diagnostics": list});
        written = super::write_json(&report);
    } else if !findings.is_empty() {
        let style = Style::new(flags);
        for Finding { source, diagnostic } in &findings {
            match diagnostic.loc {
                Loc::Unknown => {
                    write_stderr(&format!("{}: {}\n", severity_name(diagnostic.severity), diagnostic.message))
                }
                _ => style.show(diagnostic, source),
            }
        }
        let [files, errors, warnings] = [(inputs.len(), "file"), (errors, "error"), (warnings, "warning")]
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        write_stderr(&format!("checked {files}: {errors}, {warnings}\n"));
    }
    match written {
        Ok(()) | Err(Stop::Done) if errors > 0 => Err(Stop::Failed),
        written => written,
    }
}

/// The inputs whose settings could be read, and each fault in the settings of the others, once.
fn with_settings<'p>(paths: &'p [PathBuf], given: &Choices) -> (Vec<(&'p PathBuf, Settings)>, Vec<Finding>) {
    let (mut by_folder, mut faults) = (FxHashMap::default(), Vec::<Finding>::new());
    let mut load = |input| match Project::of(input, given) {
        Ok(project) => Some(project.settings),
        Err(FileError { source, diagnostic }) => {
            if !faults.iter().any(|known| known.source.name() == source.name()) {
                faults.push(Finding { source, diagnostic });
            }
            None
        }
    };
    let inputs = paths.iter().filter_map(|path| {
        let input = files::named(Some(path));
        Some((path, (*by_folder.entry(input.and_then(Path::parent)).or_insert_with(|| load(input)))?))
    });
    (inputs.collect(), faults)
}

fn check_file(path: &PathBuf, settings: Settings, chips: &[String]) -> Vec<Finding> {
    let (source, diagnostics) = match files::read_input(Some(path)) {
        Ok(source) => {
            let source = Arc::new(source);
            let mut diagnostics =
                if source.is_bytecode() { check_bytecode(&source, settings) } else { ide::diagnose(&source, settings) };
            diagnostics.extend(check_for_chips(&source, settings, chips));
            (source, diagnostics)
        }
        Err(Stop::Error(message)) => {
            (Source::new(&*path.to_string_lossy(), Vec::new()).into(), vec![Diagnostic::error(Loc::Unknown, message)])
        }
        Err(_) => return Vec::new(),
    };
    diagnostics.into_iter().map(|diagnostic| Finding { source: source.clone(), diagnostic }).collect()
}

/// What outlining for the chips adds to the findings, in each valid chunk.
fn check_for_chips(source: &Arc<Source>, settings: Settings, chips: &[String]) -> Vec<Diagnostic> {
    let check = |chunk: Span| {
        let (mut ir, mut found) = (Ir::new(source.clone(), settings), Vec::new());
        let root = bytecode::read_any(&mut ir, chunk, true).ok().filter(|&root| verify(ir.op(root)).is_ok())?;
        let mut known: FxHashSet<_> = lint::check(ir.op(root)).iter().map(|it| (it.loc, it.message.clone())).collect();
        match Program::unchecked(ir, root, chips, &TargetChanges::default(), &mut found) {
            Ok(program) => found.extend(lint::check_with_targets(program.ir.op(program.root))),
            Err(error) => found.extend(error.into_list()),
        }
        found.retain(|it| known.insert((it.loc, it.message.clone())));
        Some(found)
    };
    let chunks = match source.is_bytecode() {
        _ if chips.is_empty() => Vec::new(),
        true => vec![Span::default()],
        false => split(source.text(), SPLIT_MARKER).0,
    };
    chunks.into_iter().filter_map(check).flatten().collect()
}

/// Reading bytecode cannot go on after an error.
fn check_bytecode(source: &Arc<Source>, settings: Settings) -> Vec<Diagnostic> {
    let mut ir = Ir::new(source.clone(), settings);
    let root = bytecode::read_any(&mut ir, Span::default(), true).and_then(|root| verify(ir.op(root)).map(|()| root));
    let found =
        root.map_or_else(|error| vec![error], |root| [ir.reading_warnings.clone(), lint::check(ir.op(root))].concat());
    found.into_iter().flat_map(Diagnostic::into_list).collect()
}

pub fn diagnostic_json(diagnostic: &Diagnostic, source: &Source) -> Value {
    let span = if let Loc::Source(span) = diagnostic.loc { Some(span) } else { None };
    let start = span.map(|span| source.line_and_column(span.start)).unzip();
    let end = span.map(|span| source.line_and_column(span.end)).unzip();
    json!({
        "file": source.name().to_string(),
        "line": start.0,
        "column": start.1,
        "end_line": end.0,
        "end_column": end.1,
        "severity": severity_name(diagnostic.severity),
        "message": diagnostic.message,
        "help": diagnostic.help,
        "pass": diagnostic.pass,
        "notes": diagnostic.notes.iter().map(|note| diagnostic_json(note, source)).collect::<Vec<_>>(),
    })
}
