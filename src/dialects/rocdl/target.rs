//! `#rocdl.target` as a typed value.

use crate::dialects::target::{Target, TargetError};
use crate::ir::{Attr, Compat, Param, Settings};
use crate::spec::attrs::rocdl::TARGET;
use crate::spec::prelude::*;
use crate::spec::{ParamDef, field};

/// A target for an AMD GPU.
pub type RocdlTarget = Target<Rocdl>;

/// The part of a [`RocdlTarget`] that other targets lack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rocdl {
    /// `None` stands for the default, which for a generic chip is another.
    stated_abi: Option<u32>,
    default_abi: u32,
}

impl Default for RocdlTarget {
    fn default() -> Self {
        Self::default_under(Compat::Native)
    }
}

impl RocdlTarget {
    pub(crate) fn default_under(compat: Compat) -> Self {
        let default_abi = if compat == Compat::Mlir22 { 600 } else { 400 };
        Self::with_defaults("amdgcn-amd-amdhsa", "gfx900", Rocdl { stated_abi: None, default_abi })
    }

    /// A target for `chip`, such as `"gfx90a"`, with defaults for the rest.
    pub fn new(chip: &str) -> Result<Self, TargetError> {
        Self::default().with_chip(chip)
    }

    /// Sets the version of the code object's ABI: `"400"` or `"500"`.
    pub fn with_abi(self, abi: &str) -> Result<Self, TargetError> {
        self.with_abi_under(abi, Compat::Native)
    }

    pub(crate) fn with_abi_under(mut self, abi: &str, compat: Compat) -> Result<Self, TargetError> {
        let abi = match (abi, compat == Compat::Mlir22) {
            ("400", _) => 400,
            ("500", _) => 500,
            ("600", true) => 600,
            ("600", false) => return Err(TargetError::AbiNeedsCompat),
            (_, true) => return Err(TargetError::AbiInCompat),
            (_, false) => return Err(TargetError::Abi),
        };
        self.vendor.stated_abi =
            Some(abi).filter(|&abi| abi != self.vendor.default_abi || needs_abi_600(self.chip()) && abi != 600);
        Ok(self)
    }

    /// The version of the code object's ABI, such as 400.
    pub fn abi(&self) -> u32 {
        self.vendor.stated_abi.unwrap_or(self.vendor.default_abi)
    }

    pub(crate) fn stated_abi(&self) -> Option<u32> {
        self.vendor.stated_abi
    }

    /// Takes a `#rocdl.target`.
    pub(crate) fn from_attr(attr: Attr, compat: Compat) -> Result<Self, TargetError> {
        let target = Self::default_under(compat).with_params_of(attr)?;
        match attr.param(field::abi).text() {
            Some(abi) => target.with_abi_under(abi.as_str(), compat),
            None => Ok(target),
        }
    }

    pub(crate) fn to_attr(&self, compat: Compat) -> Attr {
        let (mut params, abi) = (self.params(None), self.abi().to_string());
        let is_shown = self.vendor.stated_abi.is_some() || self.abi() != Self::default_under(compat).abi();
        params.extend(is_shown.then(|| (field::abi, Param::Text(abi.as_str().into()))));
        Attr::with_params(TARGET, &params)
    }
}

/// A generic chip, which stands for a whole generation, exists only from version 6 of the code object on.
fn needs_abi_600(chip: &str) -> bool {
    chip.split(':').next().is_some_and(|name| name.ends_with("-generic"))
}

/// Drops a default `abi`, so that printing need not know which that is.
pub fn verify(params: &mut [Param], settings: Settings) -> Result<(), String> {
    let target =
        RocdlTarget::from_attr(Attr::dialect(TARGET, params), settings.compat).map_err(|error| error.to_string())?;
    let abi = ParamDef::of(TARGET).position(field::abi).and_then(|position| params.get_mut(position));
    if let Some(abi) = abi.filter(|_| target.stated_abi().is_none()) {
        *abi = Param::Absent;
    }
    Ok(())
}
