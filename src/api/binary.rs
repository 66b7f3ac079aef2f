//! A compiled GPU module that needs no IR any more, and launching its kernels.

use std::fmt;

use rustc_hash::FxHashMap;

use super::argument::{self, Access};
use super::guard::guarded;
use super::{Argument, Array, Error, ErrorKind, Launch, Type};
use crate::ir::{self, Op};
use crate::lease::Lease;
use crate::lint::launch_sizes::{Promises, Sizes};
use crate::passes::build::{Unit, gpu_modules};
use crate::spec::prelude::*;
use crate::target::backend_for_chip;
use crate::target::binary::chip_of;
use crate::target::chips::Chip;
use crate::target::code_object::Kernel;
use crate::target::driver::{self, Driver, Modules};
use crate::target::serialize::ObjectFormat;
use crate::target::signature;

/// One GPU module, compiled for one chip.
///
/// A driver gets it at the first launch on each device. Dropping it then waits for those devices, and unloads it.
pub struct Binary {
    module: String,
    chip: String,
    format: ObjectFormat,
    bytes: Vec<u8>,
    kernels: Vec<Kernel>,
    signatures: Vec<Signature>,
    loaded: Modules,
}

struct Signature {
    name: String,
    parameters: Vec<Type>,
    /// How many scalars a launch passes for each.
    scalars: Vec<usize>,
    /// The sizes of a block, the grid and a cluster that the kernel counts on.
    sizes: [Option<[u32; 3]>; 3],
}

/// Where a launch is queued. The default is the default stream of the calling thread's device.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stream {
    /// A `CUstream` or a `hipStream_t`.
    pub handle: usize,
    /// The stream's device. On CUDA its primary context is used. With none, the current context or device is.
    pub device: Option<u32>,
    /// Other streams, whose work so far the kernel must wait for.
    pub after: Vec<usize>,
}

impl Binary {
    /// `root` holds the module that was compiled.
    pub(super) fn new(unit: Unit, root: Op) -> Result<Binary, Error> {
        let module = gpu_modules(root).filter(|module| module.symbol_name() == Some(unit.module));
        let written: FxHashMap<_, _> = module.flat_map(Op::children).map(|op| (op.symbol_name(), op)).collect();
        let signatures = unit.signatures.iter().map(|it| Signature::new(it, written[&Some(it.kernel)]));
        let mut signatures = signatures.collect::<Result<Vec<_>, Error>>()?;
        signatures.sort_by(|a, b| a.name.cmp(&b.name));
        let contents = unit.contents().and_then(Result::ok);
        let (format, bytes) = (unit.serialized.format, unit.serialized.object);
        let named = |it: &Signature| Kernel { name: it.name.clone().into_bytes(), ..Kernel::default() };
        let kernels = contents.map(|contents| contents.kernels).filter(|kernels| !kernels.is_empty());
        let kernels = kernels.unwrap_or_else(|| signatures.iter().map(named).collect());
        let (module, chip, loaded) = (unit.module.to_string(), chip_of(unit.target).into(), Modules::default());
        Ok(Binary { module, chip, format, bytes, kernels, signatures, loaded })
    }

    /// The symbol of the GPU module.
    pub fn module_name(&self) -> &str {
        &self.module
    }

    /// The chip or target ID.
    pub fn chip(&self) -> &str {
        &self.chip
    }

    /// What [`Binary::bytes`] holds. AMD has no fat binaries, and gives [`ObjectFormat::Binary`] for one.
    pub fn format(&self) -> ObjectFormat {
        self.format
    }

    /// The code object, assembly or bitcode.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Sorted by name, each with its resources, arguments and occupancy. For assembly and bitcode, only the names are known.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    fn signature(&self, kernel: &str) -> Result<&Signature, Error> {
        let found = self.signatures.binary_search_by(|it| it.name.as_str().cmp(kernel));
        found
            .map(|index| &self.signatures[index])
            .map_err(|_| format!("@{} has no kernel @{kernel}", self.module).into())
    }

    /// The types that a kernel takes, as they were before lowering.
    pub fn parameters(&self, kernel: &str) -> Result<&[Type], Error> {
        self.signature(kernel).map(|signature| &signature.parameters[..])
    }

    /// Queues a kernel and returns at once. The sizes are checked against the chip, and the arrays, which must be
    /// [on the device](Array::on_device), against the element types, shapes and strides of the parameters. What was
    /// current on the thread is so again afterwards.
    ///
    /// The driver is found as in docs/running.md. It takes a code object, a cubin, a fat binary or PTX.
    ///
    /// # Safety
    /// The streams must be that driver's, and the arrays must stay allocated until the kernel has ended. The kernel can
    /// write to any memory that the device reaches.
    pub unsafe fn launch<'a>(
        &self,
        kernel: &str,
        arguments: impl IntoIterator<Item = Argument<'a>>,
        launch: &Launch,
        stream: &Stream,
    ) -> Result<(), Error> {
        let arguments: Vec<_> = arguments.into_iter().collect();
        guarded(Some(&Lease::new()), || {
            let (signature, chip) = (self.signature(kernel)?, Chip::named(&self.chip).ok_or("the chip is unknown")?);
            let backend = backend_for_chip(chip)?;
            if !(self.format.is_executable() || self.format == ObjectFormat::Assembly && backend.has_own_assembler()) {
                return Err("a driver cannot load this format; compile to a binary".into());
            }
            let row = self.kernels.binary_search_by(|it| it.name[..].cmp(kernel.as_bytes())).ok();
            let static_bytes = row.and_then(|row| self.kernels[row].shared_memory).unwrap_or(0);
            signature.check(launch, chip, static_bytes).map_err(|why| format!("the launch of @{kernel} {why}"))?;
            let parameters: Vec<_> = signature.parameters.iter().map(|it| it.ty).collect();
            let arguments = argument::fitted(arguments, &parameters);
            let place = |index, array: &Array, ty| signature.words(index, array, ty);
            let mut words = argument::words(kernel, &parameters, &arguments, place)?;
            let launch = driver::Launch {
                image: &self.bytes,
                kernel,
                grid: launch.grid,
                block: launch.block,
                cluster: launch.cluster,
                shared_bytes: launch.shared_memory,
                arguments: &mut words,
                device: stream.device,
                stream: stream.handle,
                after: &stream.after,
            };
            // SAFETY: the arguments have been checked against the kernel, and the caller vouches for the rest.
            let launched = Driver::of(backend).and_then(|driver| unsafe { driver.launch(&self.loaded, launch) });
            launched.map_err(|why| Error::new(why).of_kind(ErrorKind::Driver))
        })
    }
}

impl Signature {
    fn new(lowered: &signature::Signature, kernel: Op) -> Result<Signature, Error> {
        let parameters = argument::parameters(kernel).into_iter().map(|ty| Type::make(|| Ok(ty)));
        Ok(Signature {
            name: lowered.kernel.to_string(),
            parameters: parameters.collect::<Result<_, _>>()?,
            scalars: lowered.arguments.iter().map(|argument| argument.parameters.len()).collect(),
            sizes: Promises::of(kernel).sizes(),
        })
    }

    fn words(&self, index: usize, array: &Array, parameter: ir::Type) -> Result<Vec<u128>, String> {
        if array.access != Access::Device {
            return Err("it is not on a device".into());
        }
        // A misaligned access would end the caller's whole context.
        if !array.address.is_multiple_of(array.alignment()) && !array.shape.contains(&0) {
            return Err("its address is misaligned".into());
        }
        let mut words =
            array.words(parameter, array.address as u64, &array.strides).ok_or_else(|| array.wrong_strides())?;
        // A bare pointer is the start of a descriptor.
        words.truncate(self.scalars[index]);
        Ok(words)
    }

    fn check(&self, launch: &Launch, chip: &Chip, static_bytes: u32) -> Result<(), String> {
        let known = |sizes: [u32; 3]| sizes.map(|size| Some(size.into()));
        let Launch { grid, block, cluster, shared_memory } = *launch;
        let dynamic_bytes = Some(shared_memory.into());
        Sizes { grid: known(grid), block: known(block), cluster: cluster.map(known), dynamic_bytes }
            .check_chip(chip, || static_bytes.into())?;
        let given = [("block", Some(block)), ("grid", Some(grid)), ("cluster", cluster)];
        given.into_iter().zip(self.sizes).try_for_each(|((noun, given), stated)| match given.zip(stated) {
            Some((given, stated)) if given != stated => {
                Err(format!("has the {noun} {given:?}, but the kernel states {stated:?}"))
            }
            _ => Ok(()),
        })
    }
}

impl fmt::Debug for Binary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Binary");
        fields.field("module", &self.module).field("chip", &self.chip).field("format", &self.format);
        fields.finish_non_exhaustive()
    }
}
