//! Compiling the declarations of some files into one set of dialects.

use super::index::{
    ATTR_CONSTRAINTS, Compile, DIALECTS, Declaration, ENUMS, Located, OPS, PARAMETRIC, Scope, TYPE_CONSTRAINTS, Table,
};
use super::{Constraint, DialectDef, EnumDef, ParamDef, notation, op_compiler};
use crate::ir::{Attr, DialectSet, Type};
use crate::lease::keep_str;

/// A declaration that has its place in the table of its sort.
pub struct Member {
    /// A number by which the caller knows where it is from.
    pub source: usize,
    pub written: notation::Declaration,
    index: usize,
}

/// The source of a member, and what is wrong there.
pub type Error = (usize, notation::Error);

impl Member {
    pub fn register(set: DialectSet, source: usize, written: notation::Declaration) -> Member {
        let [name, dialect, text] =
            [written.full_name(), written.dialect.clone(), written.text()].map(|text| keep_str(&text));
        let declaration = || Declaration { name, dialect, text };
        let index = match written.keyword.as_str() {
            "dialect" => DIALECTS.add(set, declaration()),
            "enum" => ENUMS.add(set, declaration()),
            "op" => OPS.add(set, declaration()),
            "constraint" => {
                ATTR_CONSTRAINTS.add(set, declaration());
                TYPE_CONSTRAINTS.add(set, declaration())
            }
            _ => PARAMETRIC.add(set, declaration()),
        };
        Member { source, written, index }
    }

    pub fn error(&self, Located { clause, message }: Located) -> Error {
        let line =
            clause.and_then(|clause| self.written.clauses.get(clause)).map_or(self.written.line, |clause| clause.0);
        (self.source, (line, format!("in '{}': {message}", self.written.full_name())))
    }
}

pub fn compile(set: DialectSet, members: &[Member]) -> Result<(), Error> {
    // Each sort uses only those before it.
    compile_sort(members, &["dialect"], &DIALECTS, DialectDef::compile)?;
    compile_sort(members, &["enum"], &ENUMS, EnumDef::compile)?;
    for member in members.iter().filter(|member| member.written.keyword == "constraint") {
        let declaration = TYPE_CONSTRAINTS.declaration(member.index);
        let scope = || Scope::new(declaration.dialect, set);
        let on_types = Constraint::<Type>::declared(&scope(), declaration).map(drop);
        on_types
            .or_else(|fault| Constraint::<Attr>::declared(&scope(), declaration).map(drop).map_err(|_| fault))
            .map_err(|fault| member.error(fault.into()))?;
    }
    compile_sort(members, &["attr", "type"], &PARAMETRIC, ParamDef::compile)?;
    compile_sort(members, &["op"], &OPS, op_compiler::compile)
}

fn compile_sort<T: Send + Sync>(
    members: &[Member],
    keywords: &[&str],
    table: &Table<T>,
    compile: Compile<T>,
) -> Result<(), Error> {
    let mut chosen = members.iter().filter(|member| keywords.contains(&member.written.keyword.as_str()));
    chosen.try_for_each(|member| table.compile(member.index, compile).map_err(|fault| member.error(fault)))
}
