//! What a `dialect` declaration says.

use std::sync::OnceLock;

use super::Fault;
use super::index::{self, DIALECTS, Declaration};
use super::term::hook;
use crate::hooks;

#[derive(Default)]
pub struct DialectDef {
    pub name: &'static str,
    pub allows_unknown_ops: bool,
    pub materialize: Option<hooks::Materialize>,
    pub verify_attribute: Option<hooks::VerifyAttribute>,
    pub verify_argument: Option<hooks::VerifyArgument>,
    pub verify_result: Option<hooks::VerifyResult>,
}

impl DialectDef {
    pub fn named(name: &str) -> Option<&'static DialectDef> {
        static DEFS: [OnceLock<DialectDef>; DIALECTS.len()] = [const { OnceLock::new() }; DIALECTS.len()];
        let index = index::find(&DIALECTS, name)?;
        Some(DEFS[index].get_or_init(|| DIALECTS[index].compiled(DialectDef::compile(&DIALECTS[index]))))
    }

    /// Sorted.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        DIALECTS.iter().map(|declaration| declaration.name)
    }

    fn compile(declaration: &Declaration) -> Result<DialectDef, Fault> {
        let mut def = DialectDef { name: declaration.name, ..DialectDef::default() };
        for (keyword, text) in declaration.clauses() {
            match (keyword, text) {
                ("traits", "unknown_ops") => def.allows_unknown_ops = true,
                ("materialize", _) => def.materialize = Some(hook(&hooks::MATERIALIZE, text)?),
                ("verify_attribute", _) => def.verify_attribute = Some(hook(&hooks::VERIFY_ATTRIBUTE, text)?),
                ("verify_argument", _) => def.verify_argument = Some(hook(&hooks::VERIFY_ARGUMENT, text)?),
                ("verify_result", _) => def.verify_result = Some(hook(&hooks::VERIFY_RESULT, text)?),
                _ => return Err(format!("unknown clause `{keyword} {text}`")),
            }
        }
        Ok(def)
    }
}
