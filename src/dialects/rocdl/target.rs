//! `#rocdl.target` as a typed value.

use crate::dialects::target::{Target, TargetError};

/// A target for an AMD GPU.
pub type RocdlTarget = Target<Rocdl>;

/// The part of a [`RocdlTarget`] that other targets lack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rocdl {
    abi: u32,
}

impl Default for RocdlTarget {
    fn default() -> Self {
        Self::with_defaults("amdgcn-amd-amdhsa", "gfx900", Rocdl { abi: 400 })
    }
}

impl RocdlTarget {
    /// A target for `chip`, such as `"gfx90a"`, with defaults for the rest.
    pub fn new(chip: &str) -> Result<Self, TargetError> {
        Self::default().with_chip(chip)
    }

    /// Sets the version of the code object's ABI: `"400"` or `"500"`.
    pub fn with_abi(self, abi: &str) -> Result<Self, TargetError> {
        self.with_abi_under(abi, false)
    }

    pub(crate) fn with_abi_under(mut self, abi: &str, is_mlir_22_compatible: bool) -> Result<Self, TargetError> {
        self.vendor.abi = match (abi, is_mlir_22_compatible) {
            ("400", _) => 400,
            ("500", _) => 500,
            ("600", true) => 600,
            ("600", false) => return Err(TargetError::AbiNeedsCompat),
            (_, true) => return Err(TargetError::AbiInCompat),
            (_, false) => return Err(TargetError::Abi),
        };
        Ok(self)
    }

    /// The version of the code object's ABI, such as 400.
    pub fn abi(&self) -> u32 {
        self.vendor.abi
    }
}
