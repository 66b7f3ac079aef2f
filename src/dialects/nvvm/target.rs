//! `#nvvm.target` as a typed value.

use crate::dialects::target::{Target, TargetError};

/// The entry of `flags` that holds arguments for `ptxas`.
pub const PTXAS_OPTIONS_FLAG: &str = "ptxas-cmd-options";

/// A target for an NVIDIA GPU.
pub type NvvmTarget = Target<Nvvm>;

/// The part of an [`NvvmTarget`] that other targets lack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nvvm {
    ptxas_options: Vec<String>,
}

impl Default for NvvmTarget {
    fn default() -> Self {
        Self::with_defaults("nvptx64-nvidia-cuda", "sm_50", Nvvm::default())
    }
}

impl NvvmTarget {
    /// A target for `chip`, such as `"sm_90"`, with defaults for the rest.
    pub fn new(chip: &str) -> Result<Self, TargetError> {
        Self::default().with_chip(chip)
    }

    /// Adds an argument for `ptxas`.
    pub fn with_ptxas_option(mut self, option: &str) -> Self {
        self.vendor.ptxas_options.push(option.into());
        self
    }

    /// The arguments for `ptxas`.
    pub fn ptxas_options(&self) -> &[String] {
        &self.vendor.ptxas_options
    }
}
