//! Users' own dialects: files in the notation of the built-in ones, read and checked whole at run time.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::DialectDef;
use super::definition::index::{Located, PARAMETRIC};
use super::definition::set::{self, Member};
use super::definition::{names_a_hook, notation};
use crate::hooks::ONLY_BUILT_IN;
use crate::ir::{Diagnostic, DialectKind, DialectSet, Source, Span};
use crate::lease;
use crate::lease::{Lease, WeakLease};

/// An error in a file other than the input.
#[derive(Clone)]
pub struct FileError {
    pub source: Arc<Source>,
    pub diagnostic: Diagnostic,
}

impl FileError {
    /// At the text of a line, counted from 1.
    fn on_line(source: &Arc<Source>, line: usize, message: String) -> FileError {
        let start = source.line_starts().get(line.saturating_sub(1)).map_or(0, |&start| start as usize);
        let text = source.text()[start..].split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii_end();
        let span = Span::new(start + text.len() - text.trim_ascii_start().len(), start + text.len());
        FileError { source: source.clone(), diagnostic: Diagnostic::error(span, message) }
    }
}

type Sets = FxHashMap<Vec<Vec<u8>>, (DialectSet, WeakLease)>;

fn known() -> MutexGuard<'static, Sets> {
    static KNOWN: LazyLock<Mutex<Sets>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets the current lease keep the set that defines a type or an attribute, and gives that set.
pub fn retain_definition(kind: DialectKind) -> DialectSet {
    let set = PARAMETRIC.set_of(kind.0 as usize);
    if set != DialectSet::BUILT_IN {
        let own = known().values().find(|(other, _)| *other == set).and_then(|(_, own)| own.upgrade());
        own.into_iter().for_each(Lease::share);
    }
    set
}

/// The built-in dialects and those of some files. The same texts give the same set, which the current lease keeps.
pub fn load(files: &[Arc<Source>]) -> Result<DialectSet, FileError> {
    if files.is_empty() {
        return Ok(DialectSet::BUILT_IN);
    }
    let texts: Vec<_> = files.iter().map(|file| file.text().to_vec()).collect();
    // Two threads that load the same texts must get one set.
    static LOADING: Mutex<()> = Mutex::new(());
    let _turn = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
    let found = known().get(&texts).and_then(|(set, own)| Some((*set, own.upgrade()?)));
    let (set, own) = match found {
        Some(found) => found,
        None => {
            let own = Lease::new();
            let set = own.run(|| load_new(files))?;
            known().insert(texts, (set, own.downgrade()));
            own.run(|| lease::at_end(move || known().retain(|_, (other, _)| *other != set)));
            (set, own)
        }
    };
    own.share();
    Ok(set)
}

fn load_new(files: &[Arc<Source>]) -> Result<DialectSet, FileError> {
    static NEXT_SET: AtomicU32 = AtomicU32::new(1);
    let set = DialectSet(NEXT_SET.fetch_add(1, Ordering::Relaxed));
    let in_file = |(file, (line, message)): set::Error| FileError::on_line(&files[file], line, message);
    let (mut members, mut names) = (Vec::new(), FxHashSet::default());
    for (file, source) in files.iter().enumerate() {
        for written in read(source)? {
            let is_new = names.insert((written.keyword.clone(), written.dialect.clone(), written.name.clone()));
            let member = Member::register(set, file, written);
            check_declaration(&member.written, is_new).map_err(|fault| in_file(member.error(fault)))?;
            members.push(member);
        }
    }
    set::compile(set, &members).map_err(in_file)?;
    Ok(set)
}

fn read(source: &Arc<Source>) -> Result<Vec<notation::Declaration>, FileError> {
    let at_line = |(line, message)| FileError::on_line(source, line, message);
    let text = str::from_utf8(source.text()).map_err(|error| {
        at_line((source.line_and_column(error.valid_up_to() as u32).0 as usize, "a dialect file must be UTF-8".into()))
    })?;
    let shared = notation::read(include_str!("../../grammar/builtin.ops")).map_err(at_line)?;
    let own = notation::read(text).map_err(at_line)?;
    notation::expand(&own, &shared.iter().chain(&own).collect::<Vec<_>>()).map_err(at_line)
}

/// What only a built-in dialect may do, since Rust code stands behind it.
fn check_declaration(written: &notation::Declaration, is_new: bool) -> Result<(), Located> {
    let is_dialect = written.keyword == "dialect";
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || (byte == b'.' && !is_dialect);
    let starts_well = written.name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    let fault = match () {
        _ if !is_new => "it is declared twice",
        _ if !starts_well || !written.name.bytes().all(is_name_byte) => "a name is made of letters, digits and '_'",
        _ if is_dialect && DialectDef::named(&written.name).is_some_and(|def| !def.is_replaceable) => {
            "this dialect is built in"
        }
        _ if names_a_hook(&written.summary) => ONLY_BUILT_IN,
        _ => "",
    };
    if !fault.is_empty() {
        return Err(fault.to_owned().into());
    }
    written.clauses.iter().enumerate().try_for_each(|(clause, (_, text))| {
        let message = match text.split(' ').next() {
            Some(keyword @ ("intrinsic" | "data")) => {
                format!("only a built-in dialect can have the clause '{keyword}'")
            }
            // The compiler passes over some terms, and would not refuse a hook in those.
            _ if names_a_hook(text) => ONLY_BUILT_IN.into(),
            _ => return Ok(()),
        };
        Err(Located { clause: Some(clause), message })
    })
}
