//! Writes a constant for the kind of each op, attribute and type: its position in the table of its sort.

use std::collections::BTreeMap;

use crate::index::order;
use crate::notation::Declaration;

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

fn sorted<'a>(all: &'a [Declaration], keywords: &[&str]) -> Vec<&'a Declaration> {
    let mut chosen: Vec<_> = all.iter().filter(|declaration| keywords.contains(&&*declaration.keyword)).collect();
    chosen.sort_by_cached_key(|declaration| order(declaration));
    chosen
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

pub fn all(all: &[Declaration]) -> String {
    let (ops, parametric) = (sorted(all, &["op"]), sorted(all, &["attr", "type"]));
    let parts = [
        constants("op", "OpKind", &ops, crate::typed::views(all)),
        constants("attr", "DialectKind", &parametric, BTreeMap::new()),
        constants("type", "DialectKind", &parametric, BTreeMap::new()),
    ];
    parts.concat()
}
