//! `#rocdl.target` as a typed value.

use crate::dialects::target::{Target, TargetError};
use crate::ir::{Attr, Compat, Param, Settings};
use crate::spec::ParamDef;
use crate::spec::attrs::rocdl::TARGET;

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
        self.with_abi_under(abi, Compat::Native)
    }

    pub(crate) fn with_abi_under(mut self, abi: &str, compat: Compat) -> Result<Self, TargetError> {
        self.vendor.abi = match (abi, compat == Compat::Mlir22) {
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

    /// Takes a `#rocdl.target`.
    pub(crate) fn from_attr(attr: Attr, compat: Compat) -> Result<Self, TargetError> {
        let abi = attr.param("abi").text().map_or(default_abi(compat), |abi| abi.as_str());
        Self::default().with_params_of(attr)?.with_abi_under(abi, compat)
    }

    pub(crate) fn to_attr(&self, compat: Compat) -> Attr {
        let (mut params, abi) = (self.params(None), self.abi().to_string());
        params.extend((abi != default_abi(compat)).then(|| ("abi", Param::Text(abi.as_str().into()))));
        Attr::with_params(TARGET, &params)
    }
}

pub(crate) fn default_abi(compat: Compat) -> &'static str {
    if compat == Compat::Mlir22 { "600" } else { "400" }
}

/// Drops a default `abi`, so that printing need not know which that is.
pub fn verify(params: &mut [Param], settings: Settings) -> Result<(), String> {
    RocdlTarget::from_attr(Attr::dialect(TARGET, params), settings.compat).map_err(|error| error.to_string())?;
    let abi = ParamDef::of(TARGET).position("abi").and_then(|position| params.get_mut(position));
    if let Some(abi) = abi.filter(|abi| abi.text().is_some_and(|abi| abi == default_abi(settings.compat))) {
        *abi = Param::Absent;
    }
    Ok(())
}
