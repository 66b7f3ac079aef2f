//! The switches that change what counts as valid IR.

/// Whose rules apply where gpuir deliberately differs from MLIR.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Compat {
    /// gpuir's own: a ROCDL target's ABI is "400", the default, or "500".
    #[default]
    Native,
    /// MLIR 22's: ABI "600" is allowed too, and is the default.
    Mlir22,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Settings {
    pub compat: Compat,
    pub allow_unregistered_dialects: bool,
    pub dialects: DialectSet,
}

/// The built-in dialects together with those of some users' files; `spec::load` makes one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct DialectSet(pub u32);

impl DialectSet {
    pub const BUILT_IN: DialectSet = DialectSet(0);
}
