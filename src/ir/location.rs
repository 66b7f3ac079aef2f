//! Where an op or a diagnostic comes from. A parsed position stays a byte range until something needs an attribute.

use super::{Attr, AttrKind, Name};
use crate::lease::keep_slice;

/// A range of bytes in a [`Source`](super::Source).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn at(offset: usize) -> Span {
        Span::new(offset, offset)
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Loc {
    Unknown,
    Source(Span),
    /// A file, line and column from bytecode. Most ops have their own, which would be slow to intern.
    Point(Name, u32, u16),
    /// A location attribute.
    Attr(Attr),
}

impl From<Span> for Loc {
    fn from(span: Span) -> Loc {
        Loc::Source(span)
    }
}

impl From<Attr> for Loc {
    fn from(attr: Attr) -> Loc {
        if attr.as_location() == Some(Location::Unknown) { Loc::Unknown } else { Loc::Attr(attr) }
    }
}

/// The contents of a location attribute. Each `Attr` but the metadata is a location too.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Location<'a> {
    Unknown,
    /// `"file":line:column to end_line:end_column`. A point ends where it starts.
    File {
        file: Name,
        line: u32,
        column: u32,
        end_line: u32,
        end_column: u32,
    },
    Named {
        name: Name,
        child: Attr,
    },
    CallSite {
        callee: Attr,
        caller: Attr,
    },
    Fused {
        locations: &'a [Attr],
        metadata: Option<Attr>,
    },
}

impl Location<'_> {
    pub(super) fn keep(self) -> Location<'static> {
        match self {
            Location::Unknown => Location::Unknown,
            Location::File { file, line, column, end_line, end_column } => {
                Location::File { file, line, column, end_line, end_column }
            }
            Location::Named { name, child } => Location::Named { name, child },
            Location::CallSite { callee, caller } => Location::CallSite { callee, caller },
            Location::Fused { locations, metadata } => Location::Fused { locations: keep_slice(locations), metadata },
        }
    }
}

impl Attr {
    pub fn location(location: Location) -> Attr {
        Attr::new(AttrKind::Location(location))
    }

    pub fn file_location(file: Name, line: u32, column: u32) -> Attr {
        Attr::location(Location::File { file, line, column, end_line: line, end_column: column })
    }

    /// Drops unknown and repeated parts, and flattens parts that are fused with the same metadata.
    pub fn fused_location(parts: &[Attr], metadata: Option<Attr>) -> Attr {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut locations = Vec::new();
        for part in parts {
            let flattened = match part.as_location() {
                Some(Location::Fused { locations, metadata: inner }) if inner == metadata => locations,
                Some(Location::Unknown) => &[],
                _ => std::slice::from_ref(part),
            };
            locations.extend(flattened.iter().filter(|&&location| seen.insert(location)));
        }
        let unknown = Attr::location(Location::Unknown);
        match (locations.as_slice(), metadata) {
            ([], None) => unknown,
            (&[only], None) => only,
            ([], Some(_)) => Attr::location(Location::Fused { locations: &[unknown], metadata }),
            (locations, _) => Attr::location(Location::Fused { locations, metadata }),
        }
    }

    /// For an op that a rewrite makes of several. Along a chain of rewrites each op would list all before it, so only
    /// the first parts are kept.
    pub fn merged_location(parts: &[Attr]) -> Attr {
        const MOST_PARTS: usize = 64;
        let flattened = parts.iter().flat_map(|part| match part.as_location() {
            Some(Location::Fused { locations, metadata: None }) => locations,
            _ => std::slice::from_ref(part),
        });
        Attr::fused_location(&flattened.take(MOST_PARTS).copied().collect::<Vec<_>>(), None)
    }

    pub fn as_location(self) -> Option<Location<'static>> {
        if let AttrKind::Location(location) = self.kind() { Some(location) } else { None }
    }
}
