//! Writes the Rust that indexes the declarations: sorted tables with what each compiles to, and a constant for each kind.

use std::collections::BTreeMap;

use crate::bake::{Bake, Statics};
use crate::ir::DialectSet;
use crate::notation::{Declaration, first_place};
use crate::spec::definition::constraint::{Constraint, Subject};
use crate::spec::definition::index::{self, Scope, Table};
use crate::spec::definition::set::{self, Member};

const SET: DialectSet = DialectSet(1);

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

/// The order of each table, which gives the kinds their numbers.
fn order(declaration: &Declaration) -> (String, String) {
    (declaration.full_name(), declaration.dialect.clone())
}

fn sorted<'a>(all: &'a [Declaration], keywords: &[&str]) -> Vec<&'a Declaration> {
    let mut chosen: Vec<_> = all.iter().filter(|declaration| keywords.contains(&&*declaration.keyword)).collect();
    chosen.sort_by_cached_key(|declaration| order(declaration));
    chosen
}

/// Fills the compiler's tables. Each file has the name of its dialect.
fn compile(all: &[Declaration]) -> Result<(), String> {
    let mut numbered: Vec<_> = all.iter().enumerate().collect();
    numbered.sort_by_cached_key(|(_, declaration)| (order(declaration), declaration.keyword.clone()));
    let is_same = |a: &Declaration, b: &Declaration| a.keyword == b.keyword && order(a) == order(b);
    if let Some([_, (_, again)]) = numbered.array_windows().find(|[(_, a), (_, b)]| is_same(a, b)) {
        return Err(format!("grammar/{}.ops:{}: it is declared twice", again.dialect, again.line));
    }
    let register = |(number, declaration): (usize, &Declaration)| Member::register(SET, number, declaration.clone());
    let mut members: Vec<_> = numbered.into_iter().map(register).collect();
    members.sort_by_key(|member| member.source);
    set::compile(SET, &members)
        .map_err(|(number, (line, message))| format!("grammar/{}.ops:{line}: {message}", all[number].dialect))
}

/// An open hash table of the declarations' positions, counted from 1, in which those of one name come in their order.
fn places(declarations: &[&index::Declaration]) -> Vec<usize> {
    let mut places = vec![0; (2 * declarations.len()).next_power_of_two()];
    for (declaration, position) in declarations.iter().zip(1..) {
        let mut place = first_place(declaration.name, places.len());
        while places[place] != 0 {
            place = (place + 1) % places.len();
        }
        places[place] = position;
    }
    places
}

fn table<T: Bake + Send + Sync>(statics: &mut Statics, name: &str, table: &'static Table<T>) {
    let count = table.declarations(SET).count();
    let declarations: Vec<_> = (0..count).map(|index| table.declaration(index)).collect();
    let compiled: Vec<_> = (0..count).map(|index| statics.constant(table.get(index))).collect();
    let rows: Vec<_> = declarations.iter().map(|&declaration| declaration.bake(statics)).collect();
    let (rows, places, compiled) = (rows.join(",\n"), places(&declarations), compiled.join(", "));
    let fields = format!("declarations: &[{rows}], places: &{places:?}, compiled: &[{compiled}]");
    statics.public::<index::BuiltIn<T>>(name, &format!("BuiltIn {{ {fields} }}"));
}

/// Users' files may name these, and cannot compile those that have hooks.
fn compile_constraints<T: Subject>() {
    for index in 0..T::table().declarations(SET).count() {
        let declaration = T::table().declaration(index);
        T::table().fill(index, Constraint::declared(&Scope::new(declaration.dialect, SET), declaration).ok());
    }
}

pub fn tables(all: &[Declaration]) -> Result<String, String> {
    compile(all)?;
    compile_constraints::<crate::ir::Type>();
    compile_constraints::<crate::ir::Attr>();
    let mut statics = Statics::default();
    macro_rules! write_each {
        ($($name:ident: $compiled:ty;)*) => {$(
            table(&mut statics, stringify!($name), &index::$name);
        )*};
    }
    index::with_sorts!(write_each);
    Ok(statics.text)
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

pub fn kinds(all: &[Declaration]) -> String {
    let (ops, parametric) = (sorted(all, &["op"]), sorted(all, &["attr", "type"]));
    let parts = [
        constants("op", "OpKind", &ops, crate::typed::views(all)),
        constants("attr", "DialectKind", &parametric, BTreeMap::new()),
        constants("type", "DialectKind", &parametric, BTreeMap::new()),
    ];
    parts.concat()
}
