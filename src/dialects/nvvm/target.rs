//! `#nvvm.target` as a typed value.

use crate::dialects::target::{Target, TargetError, string_array};
use crate::ir::{Attr, NamedAttr, Param, Settings};
use crate::spec::attrs::nvvm::TARGET;
use crate::spec::field;
use crate::spec::prelude::*;

/// The entry of `flags` that holds arguments for `ptxas`.
pub const PTXAS_OPTIONS_FLAG: &str = "ptxas-cmd-options";

/// A target for an NVIDIA GPU.
pub type NvvmTarget = Target<Nvvm>;

/// The part of an [`NvvmTarget`] that other targets lack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nvvm {
    ptxas_options: Vec<String>,
    /// The verifier lets ops pass that the chip lacks.
    is_unchecked: bool,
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

    /// Takes an `#nvvm.target`.
    pub(crate) fn from_attr(attr: Attr) -> Result<Self, TargetError> {
        let mut target = Self::default().with_params_of(attr)?;
        target.vendor.is_unchecked = attr.param(field::verifyTarget).int() == Some(0);
        if let Some(options) = attr.param(field::flags).attr().and_then(|flags| flags.get(PTXAS_OPTIONS_FLAG)) {
            let options = options.as_array().unwrap_or(std::slice::from_ref(&options));
            target.vendor.ptxas_options =
                options.iter().filter_map(|option| option.as_str()).map(String::from).collect();
        }
        Ok(target)
    }

    pub(crate) fn to_attr(&self) -> Attr {
        let options = Some(self.ptxas_options()).filter(|options| !options.is_empty());
        let mut params = self.params(options.map(|options| NamedAttr::new(PTXAS_OPTIONS_FLAG, string_array(options))));
        params.push((field::verifyTarget, Param::Int((!self.vendor.is_unchecked).into())));
        Attr::with_params(TARGET, &params)
    }
}

pub fn verify(params: &mut [Param], _: Settings) -> Result<(), String> {
    NvvmTarget::from_attr(Attr::dialect(TARGET, params)).map(drop).map_err(|error| error.to_string())
}
