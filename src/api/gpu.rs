//! GPU modules with their targets, and the objects compiled from them.

use std::fmt;

use super::{Module, Operation};
use crate::dialects::nvvm::target::NvvmTarget;
use crate::dialects::rocdl::target::RocdlTarget;
use crate::dialects::target::TargetError;
use crate::ir::{Attr, Compat, Name, Op, OpId};
use crate::spec::prelude::*;
use crate::spec::{attrs, field};
use crate::target::serialize::ObjectFormat;

/// A target of any vendor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GpuTarget {
    /// `#rocdl.target`, for AMD.
    Rocdl(RocdlTarget),
    /// `#nvvm.target`, for NVIDIA.
    Nvvm(NvvmTarget),
}

impl From<RocdlTarget> for GpuTarget {
    fn from(target: RocdlTarget) -> Self {
        GpuTarget::Rocdl(target)
    }
}

impl From<NvvmTarget> for GpuTarget {
    fn from(target: NvvmTarget) -> Self {
        GpuTarget::Nvvm(target)
    }
}

impl GpuTarget {
    /// The chip, such as `gfx90a` or `sm_90`.
    pub fn chip(&self) -> &str {
        match self {
            GpuTarget::Rocdl(target) => target.chip(),
            GpuTarget::Nvvm(target) => target.chip(),
        }
    }

    fn from_attr(attr: Attr, compat: Compat) -> Option<GpuTarget> {
        match attr.as_dialect()?.0 {
            attrs::rocdl::TARGET => RocdlTarget::from_attr(attr, compat).ok().map(GpuTarget::Rocdl),
            attrs::nvvm::TARGET => NvvmTarget::from_attr(attr).ok().map(GpuTarget::Nvvm),
            _ => None,
        }
    }

    fn into_attr(self, compat: Compat) -> Result<Attr, TargetError> {
        match self {
            // It may have been read from a module with other rules.
            GpuTarget::Rocdl(target) => {
                let abi = target.abi().to_string();
                Ok(target.with_abi_under(&abi, compat)?.to_attr(compat))
            }
            GpuTarget::Nvvm(target) => Ok(target.to_attr()),
        }
    }
}

/// A `gpu.module`.
#[derive(Clone, Copy)]
pub struct GpuModule<'m>(pub(super) Operation<'m>);

impl<'m> GpuModule<'m> {
    /// Its symbol, without `@`.
    pub fn name(self) -> &'m str {
        self.operation().symbol_name().unwrap_or_default()
    }

    /// The op itself.
    pub fn operation(self) -> Operation<'m> {
        self.0
    }

    /// What it is to be compiled for, in order.
    pub fn targets(self) -> Vec<GpuTarget> {
        let compat = self.0.op.ir.settings.compat;
        self.0.op.array(field::targets).iter().filter_map(|&target| GpuTarget::from_attr(target, compat)).collect()
    }

    /// Whether one of its targets equals this one in every field.
    pub fn has_target(self, target: &GpuTarget) -> bool {
        self.targets().contains(target)
    }
}

impl fmt::Debug for GpuModule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("GpuModule").field("name", &self.name()).field("targets", &self.targets()).finish()
    }
}

/// A `gpu.module` whose targets can be changed.
pub struct GpuModuleMut<'m> {
    pub(super) module: &'m mut Module,
    pub(super) op: OpId,
}

impl GpuModuleMut<'_> {
    /// The same module, for reading.
    pub fn get(&self) -> GpuModule<'_> {
        GpuModule(self.module.root().beside(self.module.ir.op(self.op)))
    }

    /// Replaces all its targets; with none, it has no target array. On an error nothing changes.
    pub fn set_targets(&mut self, targets: impl IntoIterator<Item = GpuTarget>) -> Result<(), TargetError> {
        let targets: Vec<_> = targets.into_iter().collect();
        let Module { ir, lease, .. } = self.module;
        lease.run(|| {
            let targets = targets.into_iter().map(|target| target.into_attr(ir.settings.compat));
            let targets: Vec<Attr> = targets.collect::<Result<_, _>>()?;
            ir.set_attr(self.op, field::targets, (!targets.is_empty()).then(|| Attr::array(&targets)));
            Ok(())
        })?;
        // A target can rule out some of the module's ops.
        self.module.is_verified = false;
        Ok(())
    }
}

impl fmt::Debug for GpuModuleMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// What a GPU module was compiled to for one target: a `#gpu.object` of a `gpu.binary`.
#[derive(Clone, Copy)]
pub struct Object<'m> {
    binary: Op<'m>,
    attr: Attr,
}

impl<'m> Object<'m> {
    pub(super) fn all_in(binary: Op<'m>) -> impl Iterator<Item = Object<'m>> {
        binary
            .array(field::objects)
            .iter()
            .filter(|attr| attr.is(attrs::gpu::OBJECT))
            .map(move |&attr| Object { binary, attr })
    }

    /// The symbol of its binary, which is that of the module that was compiled.
    pub fn binary_name(self) -> &'m str {
        self.binary.symbol_name().map_or("", Name::as_str)
    }

    /// What it was compiled for, unless that is a target of an unknown dialect.
    pub fn target(self) -> Option<GpuTarget> {
        GpuTarget::from_attr(self.attr.param(field::target).attr()?, self.binary.ir.settings.compat)
    }

    /// What [`Object::bytes`] holds.
    pub fn format(self) -> ObjectFormat {
        ObjectFormat::of_object(self.attr)
    }

    /// The bitcode, assembly or binary.
    pub fn bytes(self) -> &'m [u8] {
        self.attr.param(field::object).attr().and_then(Attr::as_string).map_or(&[], Name::bytes)
    }

    /// The names in its kernel table. Not every format has one.
    pub fn kernel_names(self) -> impl Iterator<Item = &'m str> {
        let kernels =
            self.attr.param(field::kernels).attr().map_or(&[][..], |table| table.param(field::kernel_table).attrs());
        kernels
            .iter()
            .filter_map(|kernel| kernel.param(field::name).attr()?.as_string())
            .map(|name| -> &'m str { name.as_str() })
    }
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Object");
        fields
            .field("binary_name", &self.binary_name())
            .field("target", &self.target())
            .field("format", &self.format());
        fields.finish_non_exhaustive()
    }
}
