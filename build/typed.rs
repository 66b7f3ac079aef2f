//! Writes the Rust through which code names what the definitions declare: field names, enums, and a view of each op.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::fields::{Declarations, Field, fields, items};
use crate::kinds::constant_name;
use crate::notation::Declaration;

/// `WorkitemIdX` for `workitem.id.x`. Digits that would run together keep a `_` between them.
fn type_name(name: &str) -> String {
    name.split(['.', '_', '-', ':']).filter(|word| !word.is_empty()).fold(String::new(), |text, word| {
        let is_digit = |character: char| character.is_ascii_digit();
        let needs_gap = word.starts_with(is_digit) && (text.is_empty() || text.ends_with(is_digit));
        text + if needs_gap { "_" } else { "" } + &word.to_upper_camel_case()
    })
}

fn constants<'a>(names: impl IntoIterator<Item = &'a str>, prefix: &str) -> String {
    let constant = |name| format!("pub const r#{name}: FieldName = FieldName::new(\"{prefix}{name}\");\n");
    names.into_iter().map(constant).collect()
}

/// A constant for each name, and a module for each dialect's discardable attributes.
pub fn field_names(all: &[Declaration]) -> String {
    let (dialects, others): (Vec<_>, Vec<_>) = all.iter().partition(|found| found.keyword == "dialect");
    let mut names: BTreeSet<_> = others.into_iter().flat_map(fields).map(|field| field.name).collect();
    let mut modules = String::new();
    for dialect in dialects {
        let listed = |keyword| items(dialect, &[keyword]).into_iter().map(|(_, name)| name);
        names.extend(listed("unprefixed"));
        let constants = constants(listed("discardable"), &format!("{}.", dialect.name));
        if !constants.is_empty() {
            modules += &format!("pub mod {} {{\nuse super::FieldName;\n{constants}}}\n", dialect.name);
        }
    }
    constants(names, "") + &modules
}

pub fn enums(all: &[Declaration]) -> String {
    let declared = |found: &Declaration| {
        let is_set = !items(found, &["flags"]).is_empty();
        let (mut cases, mut next) = (String::new(), "0".to_owned());
        for (_, case) in items(found, &["cases"]) {
            let (name, value) = case.split_once(" = ").map_or((case, next), |(name, value)| (name, value.into()));
            let name = name.trim_matches('"');
            let word = if name.is_empty() { "unstated" } else { name };
            let variant = if is_set { constant_name(word) } else { type_name(word) };
            cases += &format!("{variant} {name:?} {value}, ");
            next = format!("{value} + 1");
        }
        format!("{}!({} {cases});\n", if is_set { "bit_set" } else { "choice" }, found.name)
    };
    all.iter().filter(|found| found.keyword == "enum").map(declared).collect()
}

/// The parameter with which a builder takes a field, and the call that hands it to the state.
fn builder_part(field: &Field, ty: &str) -> Option<(String, String)> {
    let (name, variable) = (field.name, format!("r#{}", field.name.to_snake_case()));
    let (ty, call) = match (field.clause, field.repeat) {
        ("operands", "*") => ("&[ValueId]", format!(".group({variable})")),
        ("operands", "?") => ("Option<ValueId>", format!(".optional({variable})")),
        ("operands", _) => ("ValueId", format!(".operand({variable})")),
        ("attrs", "") if !field.has_default && !field.constraint.starts_with("unit") => {
            (ty, format!(".with(field::r#{name}, {variable})"))
        }
        _ => return None,
    };
    Some((format!(", {variable}: {}", ty.replace("'static ", "")), call))
}

fn view(all: &Declarations, op: &Declaration) -> String {
    let (mut methods, mut parameters, mut calls) = (String::new(), String::new(), String::new());
    for field in fields(op) {
        if field.repeat == "*" && matches!(field.clause, "regions" | "successors") {
            continue;
        }
        let (name, method, ty) = (field.name, field.name.to_snake_case(), all.read_type(&field, &op.dialect));
        methods += &format!("#[inline] pub fn r#{method}(self) -> {ty} {{ self.0.get(field::r#{name}) }}\n");
        let (parameter, call) = builder_part(&field, &ty).unwrap_or_default();
        parameters += &parameter;
        calls += &call;
    }
    let (name, kind) = (type_name(&op.name), constant_name(&op.name));
    let builder =
        format!("#[inline] pub fn build(at: Loc{parameters}) -> OpState {{ OpState::new({kind}, at){calls} }}");
    format!(
        "#[derive(Clone, Copy)] pub struct {name}<'a>(pub Op<'a>);\nimpl<'a> {name}<'a> {{\n{methods}{builder}\n}}\n"
    )
}

/// By dialect.
pub fn views(all: &[Declaration]) -> BTreeMap<&str, String> {
    let mut dialects = BTreeMap::<&str, String>::new();
    for op in all.iter().filter(|found| found.keyword == "op") {
        *dialects.entry(&op.dialect).or_default() += &view(&Declarations(all), op);
    }
    dialects
}
