//! What the GPU targets of all vendors have in common, and the rules for it.

use std::collections::BTreeSet;
use std::fmt;

use crate::ir::{Attr, NamedAttr, Param};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// What to compile a `gpu.module` for: a [`RocdlTarget`](crate::RocdlTarget) or an [`NvvmTarget`](crate::NvvmTarget).
///
/// Each way to make or change one checks its argument, so a target is always valid. Whether LLVM knows the chip and
/// the features is found out when compiling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target<Vendor> {
    opt_level: u8,
    triple: String,
    chip: String,
    features: String,
    flags: BTreeSet<String>,
    link_files: Vec<String>,
    pub(super) vendor: Vendor,
}

/// The rule that a target would break.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetError {
    /// The optimization level is not 0 to 3.
    OptLevel,
    /// The triple is empty.
    EmptyTriple,
    /// The chip is empty.
    EmptyChip,
    /// The ABI version is not 400 or 500.
    Abi,
    /// The ABI version is 600, without compatibility with MLIR 22.
    AbiNeedsCompat,
    /// The ABI version is not 400, 500 or 600, with compatibility with MLIR 22.
    AbiInCompat,
    /// A link file is not a string.
    LinkFile,
}

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::OptLevel => "The optimization level must be a number between 0 and 3.",
            Self::EmptyTriple => "The target triple cannot be empty.",
            Self::EmptyChip => "The target chip cannot be empty.",
            Self::Abi => "Invalid ABI version, it must be either `400` or `500`.",
            Self::AbiNeedsCompat => {
                "Invalid ABI version, it must be either `400` or `500`. `600` needs --compat=mlir-22."
            }
            Self::AbiInCompat => "Invalid ABI version, it must be `400`, `500` or `600`.",
            Self::LinkFile => "All the elements in the `link` array must be strings.",
        })
    }
}

impl std::error::Error for TargetError {}

impl<Vendor> Target<Vendor> {
    pub(super) fn with_defaults(triple: &str, chip: &str, vendor: Vendor) -> Self {
        let (triple, chip) = (triple.to_owned(), chip.to_owned());
        Self {
            opt_level: 2,
            triple,
            chip,
            features: String::new(),
            flags: BTreeSet::new(),
            link_files: Vec::new(),
            vendor,
        }
    }

    /// Sets the optimization level, from 0 to 3.
    pub fn with_opt_level(self, level: i64) -> Result<Self, TargetError> {
        let opt_level = u8::try_from(level).ok().filter(|&level| level <= 3).ok_or(TargetError::OptLevel)?;
        Ok(Self { opt_level, ..self })
    }

    /// Sets the LLVM target triple.
    pub fn with_triple(self, triple: &str) -> Result<Self, TargetError> {
        if triple.is_empty() { Err(TargetError::EmptyTriple) } else { Ok(Self { triple: triple.into(), ..self }) }
    }

    /// Sets the chip.
    pub fn with_chip(self, chip: &str) -> Result<Self, TargetError> {
        if chip.is_empty() { Err(TargetError::EmptyChip) } else { Ok(Self { chip: chip.into(), ..self }) }
    }

    /// Sets the LLVM features, such as `"+xnack,-sramecc"` or `"+ptx80"`.
    pub fn with_features(self, features: &str) -> Self {
        Self { features: features.into(), ..self }
    }

    /// Adds a flag, such as `"fast"`.
    pub fn with_flag(mut self, flag: &str) -> Self {
        self.flags.insert(flag.into());
        self
    }

    /// Adds a bitcode file from which to link what the module calls.
    pub fn with_link_file(mut self, path: &str) -> Self {
        self.link_files.push(path.into());
        self
    }

    /// The optimization level.
    pub fn opt_level(&self) -> u8 {
        self.opt_level
    }

    /// The LLVM target triple.
    pub fn triple(&self) -> &str {
        &self.triple
    }

    /// The chip.
    pub fn chip(&self) -> &str {
        &self.chip
    }

    /// The LLVM features, separated by commas.
    pub fn features(&self) -> &str {
        &self.features
    }

    /// The flags, sorted.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().map(String::as_str)
    }

    /// Whether the flag is set.
    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.contains(flag)
    }

    /// The files to link.
    pub fn link_files(&self) -> &[String] {
        &self.link_files
    }
}

/// The way to and from attributes.
impl<Vendor> Target<Vendor> {
    /// Takes the parameters that all targets have.
    pub(super) fn with_params_of(self, attr: Attr) -> Result<Self, TargetError> {
        let text = |name| attr.param(name).text().map_or("", |text| text.as_str());
        let target = self.with_opt_level(attr.param(field::O).int().unwrap_or_default())?;
        let target =
            target.with_triple(text(field::triple))?.with_chip(text(field::chip))?.with_features(text(field::features));
        let flags = attr.param(field::flags).attr().and_then(Attr::as_dictionary).unwrap_or_default();
        let target = flags.iter().fold(target, |target, flag| target.with_flag(flag.name.as_str()));
        let mut files = attr.param(field::link).attr().and_then(Attr::as_array).unwrap_or_default().iter();
        files.try_fold(target, |target, file| Ok(target.with_link_file(file.as_str().ok_or(TargetError::LinkFile)?)))
    }

    /// The parameters that all targets have. `valued` is a flag that is more than a name.
    pub(super) fn params(&self, valued: Option<NamedAttr>) -> Vec<(FieldName<'static>, Param)> {
        let plain = self.flags().filter(|&flag| valued.is_none_or(|valued| valued.name != flag));
        let flags: Vec<NamedAttr> = plain.map(|flag| NamedAttr::new(flag, Attr::UNIT)).chain(valued).collect();
        let mut params = vec![(field::O, Param::Int(self.opt_level.into()))];
        let texts = [(field::triple, self.triple()), (field::chip, self.chip()), (field::features, self.features())];
        params.extend(texts.map(|(name, text)| (name, Param::Text(text.into()))));
        params.extend((!flags.is_empty()).then(|| (field::flags, Param::Attr(Attr::dictionary(&flags)))));
        params
            .extend((!self.link_files.is_empty()).then(|| (field::link, Param::Attr(string_array(&self.link_files)))));
        params
    }
}

pub(super) fn string_array(texts: &[String]) -> Attr {
    Attr::array(&texts.iter().map(|text| Attr::string(text.as_str())).collect::<Vec<_>>())
}
