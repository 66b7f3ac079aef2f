//! Passes that keep a program in its dialects.

pub mod arith_expand;
pub mod canonicalize;
pub mod cse;
pub mod expand_strided_metadata;
pub mod hoist;
pub mod host;
pub mod inline;
pub mod strip_debuginfo;
pub mod symbol_dce;
pub mod symbol_uses;
