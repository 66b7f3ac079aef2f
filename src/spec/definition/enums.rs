//! Enums and bit sets: their cases, and the way between a value and its spelling.

use std::borrow::Cow;

use super::clause::{parse_items, parse_term};
use super::index::{Declaration, ENUMS, Located, Scope};
use super::{Fault, List, Term};

#[derive(Debug)]
pub struct EnumDef {
    pub summary: &'static str,
    /// The name in parse errors.
    pub class: &'static str,
    pub width: u32,
    /// Set for a bit set.
    pub separator: Option<&'static str>,
    pub groups_first: bool,
    pub cases: List<(&'static str, i64)>,
}

impl EnumDef {
    /// The enum as a built-in dialect's file sees it.
    pub fn named(dialect: &'static str, name: &str) -> Option<&'static EnumDef> {
        EnumDef::find(&Scope::new(dialect, crate::ir::DialectSet::BUILT_IN), name)
    }

    pub(super) fn find(scope: &Scope, name: &str) -> Option<&'static EnumDef> {
        ENUMS.find_from(scope, name).map(|index| ENUMS.get(index))
    }

    pub(super) fn compile(_: usize, declaration: &Declaration, _: &Scope) -> Result<EnumDef, Located> {
        let (summary, class) = (declaration.summary(), declaration.name);
        let mut def =
            EnumDef { summary, class, width: 32, separator: None, groups_first: false, cases: List::default() };
        declaration.each_clause(|keyword, text| {
            match (keyword, text) {
                ("class", _) => def.class = parse_term(text)?.expect_name()?,
                ("flags", _) => def.separator = Some(parse_term(text)?.expect_name()?),
                ("width", "8" | "16" | "32" | "64") => def.width = parse_term(text)?.expect_int()? as u32,
                ("traits", "groups_first") => def.groups_first = true,
                ("cases", _) => {
                    for case in parse_items(text)? {
                        let next = def.cases.last().map_or(0, |&(_, value)| value.wrapping_add(1));
                        let value = case.value.as_ref().map_or(Ok(next), Term::expect_int)?;
                        def.cases.to_mut().push((case.head.expect_name()?, value));
                    }
                }
                _ => return Err(format!("unknown clause `{keyword} {text}`")),
            }
            Ok(())
        })?;
        Ok(def)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.cases.iter().map(|&(name, _)| name)
    }

    /// The case with exactly this value.
    pub fn case(&self, value: i64) -> Option<&'static str> {
        self.cases.iter().find(|&&(_, known)| known == value).map(|&(name, _)| name)
    }

    /// The value of a case or, for a bit set, of several with separators between them.
    pub fn value(&self, text: &str) -> Option<i64> {
        let of_case = |name: &str| self.cases.iter().find(|&&(known, _)| known == name).map(|&(_, value)| value);
        match self.separator {
            None => of_case(text),
            Some(separator) => {
                text.split(separator.trim()).try_fold(0, |bits, name| Some(bits | of_case(name.trim())?))
            }
        }
    }

    pub fn admits(&self, value: i64) -> bool {
        match self.separator {
            None => self.case(value).is_some(),
            Some(_) => value & !self.cases.iter().fold(0, |all, &(_, bits)| all | bits) == 0,
        }
    }

    /// Empty for a value that is no case.
    pub fn spell(&self, value: i64) -> Cow<'static, str> {
        let Some(separator) = self.separator.filter(|_| value.count_ones() > 1) else {
            return self.case(value).unwrap_or_default().into();
        };
        let groups = self.cases.iter().rev().filter(|(_, bits)| self.groups_first && bits.count_ones() > 1);
        let singles = self.cases.iter().filter(|(_, bits)| bits.count_ones() == 1);
        let (mut left, mut names) = (value, Vec::new());
        for &(name, bits) in groups.chain(singles) {
            if left & bits == bits {
                left &= !bits;
                names.push(name);
            }
        }
        names.join(separator).into()
    }

    /// A default: a number, a case, or cases joined by `|`.
    pub(super) fn constant(&self, term: &Term) -> Result<i64, Fault> {
        match term {
            Term::Int(value) => Ok(*value),
            Term::Either(left, right) => Ok(self.constant(left)? | self.constant(right)?),
            _ => self.value(term.expect_name()?).ok_or_else(|| format!("{term} is no case of {}", self.class)),
        }
    }
}
