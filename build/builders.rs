//! Writes the library's public builders: a function for each op, and the enums that they take.

use std::collections::BTreeMap;

use heck::ToSnakeCase;

use crate::fields::{Declarations, Field, fields, items};
use crate::kinds::constant_name;
use crate::notation::Declaration;

/// The type of the parameter for a field, and the call that hands `variable` to the new op.
fn part(all: &Declarations, field: &Field, dialect: &str, variable: &str) -> Option<(String, String)> {
    let (ty, call) = match (field.clause, field.repeat) {
        ("operands", "*") => ("&[ValueId]", format!(".group({variable}.iter().copied())")),
        ("operands", "?") => ("Option<ValueId>", format!(".group({variable})")),
        ("operands", _) => ("ValueId", format!(".operand({variable})")),
        ("successors", "*") => ("&[BlockId]", format!(".successors({variable}.iter().copied())")),
        ("successors", _) => ("BlockId", format!(".successors([{variable}])")),
        ("attrs", "") if !field.has_default && !field.constraint.starts_with("unit") => {
            let ty = match all.read_type(field, dialect).as_str() {
                "Name" => "&str".into(),
                "Type" => "&Type".into(),
                "&'static [i64]" => "&[i64]".into(),
                "Attr" | "&'static [Attr]" => "impl Into<Literal>".into(),
                other => other.to_owned(),
            };
            return Some((ty, format!(".attr({:?}, {variable})", field.name)));
        }
        _ => return None,
    };
    Some((ty.into(), call))
}

fn function(all: &Declarations, op: &Declaration) -> String {
    let (mut parameters, mut calls) = (String::new(), String::new());
    for field in fields(op) {
        let variable = format!("r#{}", field.name.to_snake_case());
        if let Some((ty, call)) = part(all, &field, &op.dialect, &variable) {
            parameters += &format!("{variable}: {ty}, ");
            calls += &call;
        }
    }
    let (name, full_name) = (constant_name(&op.name).to_lowercase(), op.full_name());
    let doc = format!("`{full_name}`: {}", op.summary.trim_matches('"'));
    format!(
        "#[doc = {doc:?}] #[inline] pub fn r#{name}({parameters}) -> NewOp {{ NewOp::new({full_name:?}){calls} }}\n"
    )
}

pub fn all(all: &[Declaration]) -> String {
    let mut dialects = BTreeMap::<&str, String>::new();
    for op in all.iter().filter(|found| found.keyword == "op") {
        *dialects.entry(&op.dialect).or_default() += &function(&Declarations(all), op);
    }
    let modules = dialects.iter().map(|(name, functions)| {
        format!("#[doc = \"The {name} dialect.\"] pub mod {name} {{\nuse super::*;\n{functions}}}\n")
    });
    let (mut exports, mut conversions) = (String::new(), String::new());
    for found in all.iter().filter(|found| found.keyword == "enum") {
        let (name, plain) = (&found.name, if items(found, &["flags"]).is_empty() { "name()" } else { "0" });
        exports += &format!("pub use crate::spec::cases::{name};\n");
        conversions += &format!(
            "impl From<cases::{name}> for Literal {{ fn from(it: cases::{name}) -> Self {{ it.{plain}.into() }} }}\n"
        );
    }
    let cases = format!("#[doc = \"The enums and bit sets of attributes.\"] pub mod cases {{\n{exports}}}\n");
    modules.chain([cases, conversions]).collect()
}
