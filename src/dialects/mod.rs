//! What the definitions in `grammar/` cannot say: hand-written syntax, verifiers, folds and patterns.

pub mod builtin;
