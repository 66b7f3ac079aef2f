//! Interned strings. MLIR's strings are bytes, so a name need not be UTF-8.

use std::cmp::Ordering;
use std::fmt;
use std::sync::OnceLock;

use super::intern::{by_address, interner};
use super::{AttrKind, Type};
use crate::lease::{keep, keep_str};

#[derive(Clone, Copy)]
pub struct Name(&'static Stored);
by_address!(Name);

struct Stored {
    content: Content,
    as_attr: OnceLock<AttrKind<'static>>,
}

enum Content {
    Text(&'static str),
    /// With the nearest text.
    Bytes(&'static (Vec<u8>, OnceLock<String>)),
}

impl Stored {
    fn bytes(&self) -> &[u8] {
        match self.content {
            Content::Text(text) => text.as_bytes(),
            Content::Bytes((bytes, _)) => bytes,
        }
    }
}

impl Name {
    pub fn new(bytes: impl AsRef<[u8]>) -> Name {
        interner!(NAMES of Stored);
        let bytes = bytes.as_ref();
        let content = || match str::from_utf8(bytes) {
            Ok(text) => Content::Text(keep_str(text)),
            Err(_) => Content::Bytes(keep((bytes.into(), OnceLock::new()))),
        };
        let store = || Stored { content: content(), as_attr: OnceLock::new() };
        Name(NAMES.intern(bytes, |stored| stored.bytes() == bytes, store))
    }

    pub fn bytes(self) -> &'static [u8] {
        self.0.bytes()
    }

    /// The text, with U+FFFD for bytes that are not UTF-8. Output that must keep every byte uses [`Name::bytes`].
    pub fn as_str(self) -> &'static str {
        match self.0.content {
            Content::Text(text) => text,
            Content::Bytes((bytes, lossy)) => lossy.get_or_init(|| String::from_utf8_lossy(bytes).into_owned()),
        }
    }

    /// The untyped string attribute. Each symbol has a new one, which would otherwise be interned a second time.
    pub(super) fn as_attr(self) -> &'static AttrKind<'static> {
        self.0.as_attr.get_or_init(|| AttrKind::String(self, Type::NONE))
    }

    /// The `gpu` of `gpu.kernel`.
    pub fn dialect(self) -> Option<&'static str> {
        self.as_str().split_once('.').map(|(dialect, _)| dialect).filter(|dialect| !dialect.is_empty())
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        // The ends tell most names of one length apart, without a call.
        let (own, other) = (self.bytes(), other.as_bytes());
        own.len() == other.len() && own.first() == other.first() && own.last() == other.last() && own == other
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        let (own, other) = (self.bytes(), other.bytes());
        own.first().cmp(&other.first()).then_with(|| own.cmp(other))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
