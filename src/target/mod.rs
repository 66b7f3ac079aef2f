//! The way out of MLIR: translation to LLVM IR, and compiling that for a GPU.
//!
//! All that differs between vendors is behind [`Backend`]. Each vendor has a folder here, and an entry in [`BACKENDS`].

pub mod amd;
pub mod binary;
mod cache;
pub mod chips;
pub mod code_object;
mod culprit;
pub mod driver;
pub mod header;
pub mod host;
pub mod libraries;
pub mod line_tables;
pub mod llvm_ir;
mod name_pattern;
pub mod needs;
pub mod nvidia;
pub mod occupancy;
pub mod scratch;
mod search;
pub mod serialize;
pub mod signature;
pub mod steps;
pub mod worker;

use self::chips::{Chip, Family, Fault, MemorySystem, Resolved, feature_list};
use self::libraries::Library;
use self::needs::{Chips, Needs, Table};
use self::occupancy::{Demand, Room};
use self::serialize::{ObjectFormat, SerializeOptions, Serialized};
use crate::conversion::gpu::portable::Subgroup;
use crate::dialects::target::{Target, TargetError};
use crate::ir::{Attr, Compat, Diagnostic, DialectKind, Op, Result};
use crate::spec::cases::CConv;
use crate::spec::{FieldName, ParamDef};

pub static BACKENDS: [&dyn Backend; 2] = [&amd::Amd, &nvidia::Nvidia];

pub trait Backend: Sync {
    // Targets.

    fn family(&self) -> &'static Family;

    /// Chips that can be described but not compiled for.
    fn retired_family(&self) -> Option<&'static Family> {
        None
    }

    fn target_kind(&self) -> DialectKind;

    /// Such as `#rocdl.target`.
    fn target_name(&self) -> String {
        let def = ParamDef::of(self.target_kind());
        format!("#{}.{}", def.dialect, def.mnemonic)
    }

    fn new_target(&self, chip: &str, compat: Compat) -> Result<Attr, TargetError>;

    fn adjust(&self, target: Attr, changes: &TargetChanges, compat: Compat) -> Result<Attr, TargetError>;

    fn resolve(&self, target: Attr, compat: Compat) -> Result<Resolved, Fault>;

    /// What an editor shows of a target beyond what all targets have.
    fn describe(&self, _target: Attr, _: Compat) -> Option<(&'static str, String)> {
        None
    }

    /// `None` for a chip whose figures are not known.
    fn room(&self, chip: &Chip, demand: Demand) -> Option<Room>;

    fn memory_system(&self, chip: &Chip) -> MemorySystem;

    // Lowering.

    /// The address space of a kernel's private buffers.
    fn private_space(&self) -> u32;

    /// The name and options of the pipeline that lowers device code for a target.
    fn pipeline(&self, target: Attr) -> (&'static str, Vec<(&'static str, &'static str)>);

    fn subgroup(&self, target: &Resolved) -> Subgroup;

    // Checks.

    /// The attribute and the calling convention, either of which makes a function a kernel.
    fn kernel_marks(&self) -> (FieldName<'static>, CConv);

    fn needs(&self) -> &'static [Table];

    /// What only some forms of an op need.
    fn needs_of_form(&self, op: Op) -> Option<(Chips, u32)>;

    /// What [`Backend::needs`] cannot say about an op.
    fn check_op(&self, _: Op, _: &Resolved, _: &mut Needs) -> Result {
        Ok(())
    }

    /// Finds code that was lowered for another chip.
    fn check_lowered(&self, _module: Op, _: &Resolved, _found: &mut Vec<Diagnostic>) {}

    // Serializing.

    fn libraries(&self) -> &'static [Library];

    /// The functions that may stay undefined in an object: the driver has them, or LLVM itself adds the calls.
    fn bound_later(&self) -> &'static [&'static str];

    /// Whether `opts=` is for a tool of the vendor's, and not for LLVM.
    fn has_own_assembler(&self) -> bool;

    fn serialize(
        &self,
        module: Op,
        target: Attr,
        llvm_ir: &str,
        options: &SerializeOptions,
    ) -> Result<Serialized, String>;

    /// Of a file that holds an object.
    fn extension(&self, format: ObjectFormat) -> &'static str;

    // Running.

    /// What `gpuir runtime` calls the driver.
    fn driver(&self) -> &'static str;

    /// How the name of MLIR's library with the `mgpu` functions starts.
    fn mlir_runtime(&self) -> &'static str;

    /// The C source of the `mgpu` functions.
    fn runtime(&self) -> String;
}

pub fn backend_of_target(target: Attr) -> Option<&'static dyn Backend> {
    BACKENDS.into_iter().find(|backend| target.is(backend.target_kind()))
}

pub fn backend_for_target(target: Attr) -> Result<&'static dyn Backend, String> {
    backend_of_target(target).ok_or_else(|| format!("cannot compile for the target {target}"))
}

pub fn backend_for_chip(chip: &Chip) -> Result<&'static dyn Backend, String> {
    let found = BACKENDS.into_iter().find(|backend| backend.family() == chip.family);
    found.ok_or_else(|| format!("'{}' is of the {} family, which has no code objects", chip.name, chip.family.name))
}

/// Settings to lay over each target of a build.
#[derive(Clone, Default, Debug, Hash)]
pub struct TargetChanges {
    pub opt_level: Option<u8>,
    /// A feature that only other families have is left to their targets.
    pub features: String,
    pub abi: Option<String>,
    pub link_files: Vec<String>,
}

impl TargetChanges {
    /// The changes that every kind of target takes.
    pub(super) fn apply<V>(&self, target: Target<V>, own: &Family) -> Result<Target<V>, TargetError> {
        let has = |family: &Family, feature: &str| family.feature_names().any(|name| feature.get(1..) == Some(name));
        let is_foreign = |feature| !has(own, feature) && BACKENDS.iter().any(|other| has(other.family(), feature));
        let added = feature_list(&self.features).filter(|feature| !is_foreign(feature));
        let features = feature_list(target.features()).chain(added).collect::<Vec<_>>().join(",");
        let level = self.opt_level.unwrap_or(target.opt_level());
        let target = target.with_features(&features).with_opt_level(level.into())?;
        Ok(self.link_files.iter().fold(target, |target, file| target.with_link_file(file)))
    }
}

impl From<TargetError> for Fault {
    fn from(error: TargetError) -> Fault {
        Fault::new("", error.to_string())
    }
}
