//! Calls one function, or launches one kernel, on data that the library's caller supplies.

use std::cell::RefCell;
use std::rc::Rc;

use super::coder::{Coded, Coder};
use super::machine::context::World;
use super::machine::fault::Site;
use super::machine::grid::Device;
use super::machine::memory::{Allocation, Memory, Owner};
use super::machine::schedule;
use super::meaning::{enqueue_kernel, wait};
use super::program::Program;
use super::report::Report;
use crate::ir::{Diagnostic, Op};
use crate::spec::prelude::*;

/// The caller's buffers, which host and device both reach.
#[derive(Default)]
pub struct Buffers {
    memory: Memory,
    addresses: Vec<u64>,
}

#[derive(Clone, Copy)]
pub struct LaunchSizes {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub cluster: Option<[u32; 3]>,
    pub shared_bytes: u32,
}

pub struct Call<'a> {
    pub function: Op<'a>,
    /// One for each scalar of the function's parameters.
    pub arguments: &'a [u128],
    /// For a kernel.
    pub launch: Option<LaunchSizes>,
    pub device: Option<Device>,
    pub max_steps: u64,
}

impl Buffers {
    /// Gives the address. The bytes are uninitialized until they are written.
    pub fn allocate(&mut self, bytes: u64, is_constant: bool) -> Coded<u64> {
        let allocation = self.memory.allocate(bytes, Owner::Both, Site(0))?;
        allocation.is_constant = is_constant;
        self.addresses.push(allocation.base);
        Ok(allocation.base)
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        let allocation = self.memory.at(address);
        let start = (address - allocation.base) as usize;
        allocation.data[start..][..bytes.len()].copy_from_slice(bytes);
        allocation.known[start..][..bytes.len()].fill(0xFF);
    }

    pub fn read(&mut self, address: u64, count: usize) -> &[u8] {
        let allocation = self.memory.at(address);
        &allocation.data[(address - allocation.base) as usize..][..count]
    }

    /// Gives the scalars that the function returns. `print` is handed both of the program's streams.
    pub fn run(
        &mut self,
        root: Op,
        call: &Call,
        mut print: impl FnMut(&[u8]),
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<u64>, Report> {
        let (program, results) = (Program::new(root)?, Rc::new(RefCell::new(Vec::new())));
        let (function, kept) = (root.ir.op(call.function.id), results.clone());
        let coder = Coder::new(program.setting(call.device, false), std::mem::take(&mut self.memory));
        let linked = coder.link(function, &[], |c, _| {
            let (parameters, results) = c.signature(function)?;
            let arguments = parameters.iter().zip(call.arguments).map(|(&ty, &bits)| c.constant(ty, bits)).collect();
            let Some(LaunchSizes { grid, block, cluster, shared_bytes }) = call.launch else {
                let callee = c.function_address(function);
                let values = c.call(callee, arguments, &results);
                return c.act(&values, move |_, _, words| {
                    kept.replace(words.to_vec());
                    Ok(())
                });
            };
            let sizes = [grid, block, cluster.unwrap_or([1; 3])].into_iter().flatten().chain([shared_bytes]);
            let sizes: Vec<_> = sizes.map(|size| c.index(size)).collect();
            let kernel = c.kernel_in(function.parent().unwrap_or(root), function)?;
            let token = enqueue_kernel(c, kernel, arguments, &sizes, cluster.is_some());
            wait(c, token)
        });
        let mut world = World::new(linked.memory, call.max_steps);
        let mut flush = |world: &mut World| {
            [&mut world.output, &mut world.error_output].map(std::mem::take).iter().for_each(|text| print(text));
            true
        };
        let outcome = schedule::run(&linked.functions, linked.start, &[], &mut world, &mut flush);
        flush(&mut world);
        outcome.map_err(|fault| Report::of(&fault, &linked.sites, &world.order, root.ir))?;
        self.memory = world.memory;
        for allocation in self.addresses.iter().filter_map(|&address| self.memory.around(address)) {
            if allocation.freed.is_some() {
                return Err(function.error("frees an array of its caller").into());
            }
            let origin = first_undefined(allocation).map(|site| linked.sites[site.0 as usize]);
            warnings.extend(origin.map(|op| op.error("gives an undefined value that ends in an array").into_warning()));
        }
        Ok(results.take())
    }
}

/// Where the first undefined byte that was stored comes from.
fn first_undefined(allocation: &Allocation) -> Option<Site> {
    let left = allocation.origins.iter().filter(|&(&offset, _)| allocation.known[offset as usize] != 0xFF);
    left.min_by_key(|&(&offset, _)| offset).map(|(_, origin)| origin.site)
}
