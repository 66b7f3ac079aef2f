//! Says for how many threads each AMD kernel must be built. HIP refuses a larger launch, and a kernel that says nothing
//! is built for 256.

use rustc_hash::FxHashMap;

use crate::dialects::gpu::launch::block_size;
use crate::ir::{Attr, Ir, MlirFault, Name, Op, OpId};
use crate::rewrite::ConstantValue;
use crate::spec::ops::gpu;
use crate::spec::ops::llvm::Func;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::target::chips::MOST_THREADS;

const LIMIT: FieldName = field::rocdl::max_flat_work_group_size;
const UNSTATED_THREADS: i64 = 256;

/// The most threads with which a program launches each kernel, by its module and its name.
pub struct BlockLimits(FxHashMap<(Name, Name), i64>);

impl BlockLimits {
    pub fn of(program: Op) -> BlockLimits {
        let mut limits = FxHashMap::default();
        for launch in program.preorder().filter(|op| op.is(gpu::LAUNCH_FUNC)) {
            let Some(&[module, .., kernel]) = launch.attr(field::kernel).and_then(Attr::as_symbol_ref) else {
                continue;
            };
            let threads = block_size(launch).try_fold(1i64, |threads, size| threads.checked_mul(size.constant_int()?));
            let most = limits.entry((module, kernel)).or_default();
            *most = threads.unwrap_or(i64::MAX).max(*most);
        }
        BlockLimits(limits)
    }

    /// A kernel that is launched elsewhere, or with sizes that are not constant, may get as many as the chip has.
    pub fn state(&self, ir: &mut Ir, module: OpId) {
        let is_open = |kernel: &Op| {
            kernel.flag(field::rocdl::kernel)
                && [LIMIT, field::rocdl::flat_work_group_size, field::rocdl::reqd_work_group_size]
                    .iter()
                    .all(|name| kernel.attr(*name).is_none())
                && !Func(*kernel).passthrough().iter().any(|entry| {
                    entry.as_array().and_then(|pair| pair.first()?.as_str()) == Some("amdgpu-flat-work-group-size")
                })
        };
        let module = ir.op(module);
        let launched = |kernel: Op| self.0.get(&(module.symbol_name()?, kernel.symbol_name()?)).copied();
        let limits = module
            .children()
            .filter(is_open)
            .map(|kernel| (kernel.id, launched(kernel).unwrap_or(i64::MAX).min(MOST_THREADS.into())));
        let raised: Vec<_> = limits
            .filter(|&(_, threads)| threads > UNSTATED_THREADS && !ir.settings.keeps(MlirFault::UnstatedTarget))
            .collect();
        raised.into_iter().for_each(|(kernel, threads)| ir.set_attr(kernel, LIMIT, Attr::i64(threads)));
    }
}
