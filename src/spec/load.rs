//! Users' own dialects: files in the notation of the built-in ones, read and checked whole at run time.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{
    ATTR_CONSTRAINTS, Compile, DIALECTS, Declaration, ENUMS, Located, OPS, PARAMETRIC, Scope, TYPE_CONSTRAINTS, Table,
};
use super::{Constraint, DialectDef, EnumDef, ParamDef, clause, notation, op_compiler};
use crate::ir::{Attr, Diagnostic, DialectKind, DialectSet, Source, Span, Type};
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

struct Loaded<'a> {
    source: &'a Arc<Source>,
    written: notation::Declaration,
    index: usize,
}

impl Loaded<'_> {
    fn error(&self, Located { clause, message }: Located) -> FileError {
        let line =
            clause.and_then(|clause| self.written.clauses.get(clause)).map_or(self.written.line, |clause| clause.0);
        FileError::on_line(self.source, line, format!("in '{}': {message}", self.written.full_name()))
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
    let (mut all, mut names) = (Vec::new(), FxHashSet::default());
    for source in files {
        for written in read(source)? {
            let is_new = names.insert((written.keyword.clone(), written.dialect.clone(), written.name.clone()));
            let loaded = Loaded { source, index: register(set, &written), written };
            check_declaration(&loaded.written, is_new).map_err(|fault| loaded.error(fault))?;
            all.push(loaded);
        }
    }
    // Each sort uses only those before it.
    compile_all(&all, &["dialect"], &DIALECTS, DialectDef::compile)?;
    compile_all(&all, &["enum"], &ENUMS, EnumDef::compile)?;
    for loaded in all.iter().filter(|loaded| loaded.written.keyword == "constraint") {
        check_constraint(TYPE_CONSTRAINTS.declaration(loaded.index), set)
            .map_err(|fault| loaded.error(fault.into()))?;
    }
    compile_all(&all, &["attr", "type"], &PARAMETRIC, ParamDef::compile)?;
    compile_all(&all, &["op"], &OPS, op_compiler::compile)?;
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

fn register(set: DialectSet, written: &notation::Declaration) -> usize {
    let [name, dialect, text] =
        [written.full_name(), written.dialect.clone(), written.text()].map(|text| lease::keep_str(&text));
    let declaration = || Declaration { name, dialect, text };
    match written.keyword.as_str() {
        "dialect" => DIALECTS.add(set, declaration()),
        "enum" => ENUMS.add(set, declaration()),
        "op" => OPS.add(set, declaration()),
        "constraint" => {
            ATTR_CONSTRAINTS.add(set, declaration());
            TYPE_CONSTRAINTS.add(set, declaration())
        }
        _ => PARAMETRIC.add(set, declaration()),
    }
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
        _ if clause::names_a_hook(&written.summary) => HOOKS,
        _ => "",
    };
    if !fault.is_empty() {
        return Err(fault.to_owned().into());
    }
    const HOOKS: &str = "only a built-in dialect can name a Rust hook";
    written.clauses.iter().enumerate().try_for_each(|(clause, (_, text))| {
        let message = match text.split(' ').next() {
            Some(keyword @ ("intrinsic" | "data")) => {
                format!("only a built-in dialect can have the clause '{keyword}'")
            }
            _ if clause::names_a_hook(text) => HOOKS.into(),
            _ => return Ok(()),
        };
        Err(Located { clause: Some(clause), message })
    })
}

fn check_constraint(declaration: &Declaration, set: DialectSet) -> Result<(), String> {
    let (expression, scope) = (clause::parse_term(declaration.header())?, || Scope::new(declaration.dialect, set));
    let on_types = Constraint::<Type>::compile(&scope(), &expression).map(drop);
    on_types.or_else(|fault| Constraint::<Attr>::compile(&scope(), &expression).map(drop).map_err(|_| fault))
}

fn compile_all<T: Send + Sync>(
    all: &[Loaded],
    keywords: &[&str],
    table: &Table<T>,
    compile: Compile<T>,
) -> Result<(), FileError> {
    let mut chosen = all.iter().filter(|loaded| keywords.contains(&loaded.written.keyword.as_str()));
    chosen.try_for_each(|loaded| table.try_get(loaded.index, compile).map(drop).map_err(|fault| loaded.error(fault)))
}
