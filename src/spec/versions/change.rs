//! One difference between MLIR 22 and another version, and how it is put into words.

use crate::ir::{Diagnostic, Rewrite};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Op,
    /// Named with its sigil.
    AttrOrType,
    Dialect,
    Pass,
    /// The rest belong to the ops or passes that are their `owners`.
    Property,
    Option,
    /// A piece of an op's custom syntax, which this regular expression finds in its line.
    Clause(&'static str),
}

/// The number is the first release that is known to be without it.
#[derive(Clone, Copy)]
pub enum Fate {
    /// With the new name, in which `{}` stands for the choice that the old name made.
    Renamed(u8, &'static str),
    Removed(u8),
    Added,
}

#[derive(Clone, Copy)]
pub struct Change {
    pub sort: Sort,
    /// Separated by spaces, as the owners are. Each may hold one choice: `a.{b,c}`. A clause has a description instead.
    pub names: &'static str,
    /// One that ends in `*` stands for all that start so. None stands for all.
    pub owners: &'static str,
    pub fate: Fate,
    pub advice: &'static str,
    /// Regular expressions for a line, each with what replaces its match. The first that matches is offered.
    pub edits: &'static [(&'static str, &'static str)],
}

/// Each name of a list, with its choice.
pub fn expand(names: &'static str) -> impl Iterator<Item = (String, &'static str)> {
    names.split_whitespace().flat_map(|name| {
        let (start, rest) = name.split_once('{').unwrap_or((name, "}"));
        let (choices, end) = rest.split_once('}').unwrap_or_default();
        choices.split(',').map(move |choice| (format!("{start}{choice}{end}"), choice))
    })
}

/// The choice with which a list holds the name.
pub fn choice_for(names: &'static str, wanted: &str) -> Option<&'static str> {
    let may_hold = |name: &&str| wanted.starts_with(name.split('{').next().unwrap_or_default());
    names
        .split_whitespace()
        .filter(may_hold)
        .flat_map(expand)
        .find(|(name, _)| name == wanted)
        .map(|(_, choice)| choice)
}

impl Change {
    pub const fn new(sort: Sort, names: &'static str, fate: Fate) -> Change {
        Change { sort, names, owners: "", fate, advice: "", edits: &[] }
    }

    pub const fn of(self, owners: &'static str) -> Change {
        Change { owners, ..self }
    }

    pub const fn advise(self, advice: &'static str) -> Change {
        Change { advice, ..self }
    }

    pub const fn edit(self, edits: &'static [(&'static str, &'static str)]) -> Change {
        Change { edits, ..self }
    }

    pub fn belongs_to(&self, owner: &str) -> bool {
        let mut prefixes = self.owners.split(' ').filter_map(|owners| owners.strip_suffix('*'));
        self.owners.is_empty()
            || prefixes.any(|start| owner.starts_with(start))
            || choice_for(self.owners, owner).is_some()
    }

    /// Adds the help and the edits. `name` is one of its names.
    pub fn explain(&self, mut error: Diagnostic, name: &str) -> Diagnostic {
        let what = match self.sort {
            Sort::Op | Sort::AttrOrType => format!("'{name}'"),
            Sort::Dialect => format!("the dialect '{name}'"),
            Sort::Pass => format!("the pass '{name}'"),
            Sort::Property => format!("the attribute '{name}'"),
            Sort::Option => format!("the option '{name}'"),
            Sort::Clause(_) => name.into(),
        };
        error.rewrites =
            self.edits.iter().map(|&(old, new)| Rewrite { pattern: old.into(), template: new.into() }).collect();
        let fact = match self.fate {
            Fate::Renamed(version, new) => {
                let new = new.replace("{}", choice_for(self.names, name).unwrap_or_default());
                error.rewrites.push(renaming(name, &new));
                format!("MLIR {version} has renamed {what}; use '{new}'")
            }
            Fate::Removed(version) => format!("MLIR {version} has removed {what}"),
            Fate::Added => format!("{what} was added after MLIR 22"),
        };
        error.with_help(if self.advice.is_empty() { fact } else { format!("{fact}; {}", self.advice) })
    }
}

/// An attribute or a type may be written `#dialect<name ...>`, so only the last part of its name is replaced.
fn renaming(old: &str, new: &str) -> Rewrite {
    let written =
        |name: &str| name.split_once('.').filter(|_| name.starts_with(['#', '!'])).map_or(name, |it| it.1).to_owned();
    Rewrite { pattern: format!(r"(?-u:\b){}(?-u:\b)", regex::escape(&written(old))), template: written(new) }
}
