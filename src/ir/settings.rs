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
}
