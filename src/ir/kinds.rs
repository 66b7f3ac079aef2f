//! The numbers by which the IR refers to definitions. Only `spec` knows what they stand for.

/// Which op this is. The constants are in `spec::ops`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct OpKind(pub u32);

/// An `attr` or `type` definition. The constants are in `spec::attrs` and `spec::types`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct DialectKind(pub u32);

/// The built-in dialects together with those of some users' files; `spec::load` makes one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct DialectSet(pub u32);

impl DialectSet {
    pub const BUILT_IN: DialectSet = DialectSet(0);
}
