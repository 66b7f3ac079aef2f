//! Passes that keep a program in its dialects.

pub mod canonicalize;
pub mod host;
