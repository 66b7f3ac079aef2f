//! Writes the Rust that indexes the declarations: sorted tables, a constant for each kind, and the hook tables.

use std::collections::{BTreeMap, BTreeSet};

use crate::notation::{Declaration, first_place};

/// The roles that `src/hooks.rs` gives a type.
const ROLES: &str = "verify verify_regions verify_symbols parse print infer names argument_names effects_of \
    speculatable_if fold custom holds derive type_is attr_is verify_params parse_params print_params param \
    materialize verify_attribute verify_argument verify_result moves_if hosts_if \
    unread buffer_type sizes_of to_buffers";

/// `WORKITEM_ID_X` for `workitem.id.x`, and `FRAME_POINTER` for `framePointer`.
pub fn constant_name(name: &str) -> String {
    let mut constant = String::new();
    let mut previous = None::<char>;
    for character in name.chars() {
        let starts_word = character.is_ascii_uppercase() && previous.is_some_and(|last| last.is_ascii_lowercase());
        if starts_word || (previous.is_none() && character.is_ascii_digit()) {
            constant.push('_');
        }
        constant.push(if character.is_ascii_alphanumeric() { character.to_ascii_uppercase() } else { '_' });
        previous = Some(character);
    }
    constant
}

fn sorted<'a>(all: &'a [Declaration], keywords: &[&str]) -> Result<Vec<&'a Declaration>, String> {
    let mut chosen: Vec<_> = all.iter().filter(|declaration| keywords.contains(&&*declaration.keyword)).collect();
    chosen.sort_by_cached_key(|declaration| (declaration.full_name(), declaration.dialect.clone()));
    match chosen
        .windows(2)
        .find(|pair| pair[0].dialect == pair[1].dialect && pair[0].full_name() == pair[1].full_name())
    {
        Some(pair) => Err(format!("grammar/{}.ops:{}: it is declared twice", pair[1].dialect, pair[1].line)),
        None => Ok(chosen),
    }
}

/// An open hash table of the declarations' positions, counted from 1, in which those of one name come in their order.
fn places(declarations: &[&Declaration]) -> Vec<usize> {
    let mut places = vec![0; (2 * declarations.len()).next_power_of_two()];
    for (declaration, position) in declarations.iter().zip(1..) {
        let mut place = first_place(&declaration.full_name(), places.len());
        while places[place] != 0 {
            place = (place + 1) % places.len();
        }
        places[place] = position;
    }
    places
}

fn table(name: &str, declarations: &[&Declaration]) -> String {
    let rows = declarations.iter().map(|declaration| {
        let text = declaration.text();
        let (name, dialect) = (declaration.full_name(), &declaration.dialect);
        format!("Declaration {{ name: {name:?}, dialect: {dialect:?}, text: {text:?} }},\n")
    });
    let (rows, places) = (rows.collect::<String>(), places(declarations));
    format!("static BUILT_IN_{name}: BuiltIn = BuiltIn {{ declarations: &[\n{rows}], places: &{places:?} }};\n")
}

/// A module for each dialect, which `dialects` may have begun.
fn constants<'a>(
    keyword: &str,
    kind: &str,
    declarations: &[&'a Declaration],
    mut dialects: BTreeMap<&'a str, String>,
) -> String {
    for (number, declaration) in declarations.iter().enumerate().filter(|(_, found)| found.keyword == keyword) {
        let line = format!("pub const {}: {kind} = {kind}({number});\n", constant_name(&declaration.name));
        dialects.entry(&declaration.dialect).or_default().push_str(&line);
    }
    let modules = dialects.iter().map(|(name, lines)| {
        format!("pub mod {name} {{\nuse super::super::generated::*;\nuse crate::spec::prelude::*;\n{lines}}}\n")
    });
    format!(
        "#[allow(dead_code, unused_imports, non_camel_case_types, clippy::too_many_arguments, clippy::wrong_self_convention)]\npub mod {keyword}s {{\n{}}}\n",
        modules.collect::<String>()
    )
}

pub fn tables(all: &[Declaration]) -> Result<String, String> {
    let (ops, parametric) = (sorted(all, &["op"])?, sorted(all, &["attr", "type"])?);
    let parts = [
        table("OPS", &ops),
        table("PARAMETRIC", &parametric),
        table("CONSTRAINTS", &sorted(all, &["constraint"])?),
        table("ENUMS", &sorted(all, &["enum"])?),
        table("DIALECTS", &sorted(all, &["dialect"])?),
        constants("op", "OpKind", &ops, crate::typed::views(all)),
        constants("attr", "DialectKind", &parametric, BTreeMap::new()),
        constants("type", "DialectKind", &parametric, BTreeMap::new()),
    ];
    Ok(parts.concat())
}

/// Each `role @path` of a line.
fn hooks_in(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let outside_name = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    line.match_indices(" @").filter_map(move |(at, _)| {
        let role = line[..at].rsplit(outside_name).next()?;
        let path = line[at + 2..].split(|character| outside_name(character) && character != ':').next()?;
        Some((role, path))
    })
}

pub fn hooks(all: &[Declaration]) -> String {
    let lines = all
        .iter()
        .flat_map(|declaration| declaration.clauses.iter().map(|(_, text)| text).chain([&declaration.summary]));
    let used: BTreeSet<_> = lines.flat_map(|line| hooks_in(line)).collect();
    let tables = ROLES.split_whitespace().map(|role| {
        let paths = used.iter().filter(|&&(other, _)| other == role).map(|(_, path)| path);
        let rows: String = paths.map(|path| format!("({path:?}, crate::dialects::{path}),\n")).collect();
        let ty: String = role.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        format!("pub static {}: Table<{ty}> = Table(&[\n{rows}]);\n", role.to_uppercase())
    });
    tables.collect()
}
