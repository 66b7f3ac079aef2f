//! What a `dialect` declaration says, and finding definitions by name in a set of dialects.

use easy_ext::ext;

use super::clause::{hook, parse_terms};
use super::index::{DIALECTS, Declaration, Located, OPS, PARAMETRIC, Scope};
use super::{OpDef, ParamDef};
use crate::hooks;
use crate::ir::{DialectKind, DialectSet, OpKind};

#[derive(Default)]
pub struct DialectDef {
    pub name: &'static str,
    pub allows_unknown_ops: bool,
    /// Version 1 of dialect files left its name free, so a file's declarations may take the place of its own.
    pub is_replaceable: bool,
    /// Inlining may move its ops: all of them, or those that the hook allows.
    pub is_movable: bool,
    pub moves_if: Option<hooks::MovesIf>,
    /// Likewise, inlining may put an op in a region of one.
    pub hosts_inlining: bool,
    pub hosts_if: Option<hooks::HostsIf>,
    pub materialize: Option<hooks::Materialize>,
    pub verify_attribute: Option<hooks::VerifyAttribute>,
    pub verify_argument: Option<hooks::VerifyArgument>,
    pub verify_result: Option<hooks::VerifyResult>,
}

impl DialectDef {
    /// Only a built-in one.
    pub fn named(name: &str) -> Option<&'static DialectDef> {
        DialectSet::BUILT_IN.dialect(name)
    }

    pub(super) fn compile(_: usize, declaration: &Declaration, _: &Scope) -> Result<DialectDef, Located> {
        let mut def = DialectDef { name: declaration.name, ..DialectDef::default() };
        declaration.each_clause(|keyword, text| {
            match (keyword, text) {
                ("traits", _) => {
                    for word in parse_terms(text)? {
                        match word.expect_name()? {
                            "unknown_ops" => def.allows_unknown_ops = true,
                            "replaceable" => def.is_replaceable = true,
                            "movable" => def.is_movable = true,
                            "hosts_inlining" => def.hosts_inlining = true,
                            other => return Err(format!("unknown trait '{other}'")),
                        }
                    }
                }
                ("moves_if", _) => def.moves_if = Some(hook(text)?),
                ("hosts_if", _) => def.hosts_if = Some(hook(text)?),
                // The build makes constants of these.
                ("discardable" | "unprefixed", _) => {}
                ("materialize", _) => def.materialize = Some(hook(text)?),
                ("verify_attribute", _) => def.verify_attribute = Some(hook(text)?),
                ("verify_argument", _) => def.verify_argument = Some(hook(text)?),
                ("verify_result", _) => def.verify_result = Some(hook(text)?),
                _ => return Err(format!("unknown clause `{keyword} {text}`")),
            }
            Ok(())
        })?;
        Ok(def)
    }
}

#[ext(FindDefinitions)]
pub impl DialectSet {
    fn dialect(self, name: &str) -> Option<&'static DialectDef> {
        DIALECTS.find(self, name).map(|index| DIALECTS.get(index))
    }

    fn op(self, name: &str) -> Option<&'static OpDef> {
        OPS.find(self, name).map(|index| OpDef::of(OpKind(index as u32)))
    }

    /// Takes the name with its sigil: `#gpu.dim` or `!llvm.ptr`.
    fn attr_or_type(self, name: &str) -> Option<&'static ParamDef> {
        PARAMETRIC.find(self, name).map(|index| ParamDef::of(DialectKind(index as u32)))
    }

    fn dialect_names(self) -> impl Iterator<Item = &'static str> + Clone {
        DIALECTS.declarations(self).map(|declaration| declaration.name)
    }

    fn op_names(self) -> impl Iterator<Item = &'static str> + Clone {
        OPS.declarations(self).map(|declaration| declaration.name)
    }

    fn op_summaries(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        OPS.declarations(self).map(|declaration| (declaration.name, declaration.summary()))
    }

    /// With their sigils.
    fn attr_and_type_names(self) -> impl Iterator<Item = &'static str> + Clone {
        PARAMETRIC.declarations(self).map(|declaration| declaration.name)
    }
}
