//! One form of a function, linked once with the code that calls or launches it, and run on input after input.

use std::cell::RefCell;
use std::rc::Rc;

use super::callables::Callable;
use super::inputs::{Argument, Buffer, Input};
use super::signature::Signature;
use crate::ir::{Diagnostic, Op};
use crate::simulate::coder::{Coder, Linked, Setting};
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::context::World;
use crate::simulate::machine::fault::{Kind, Site};
use crate::simulate::machine::grid::Device;
use crate::simulate::machine::memory::{Memory, Owner};
use crate::simulate::machine::registers::{Datum, I64};
use crate::simulate::machine::schedule;
use crate::simulate::meaning::{enqueue_kernel, wait};
use crate::simulate::program::Program;
use crate::simulate::report::Report;

const DYNAMIC_SHARED_BYTES: u64 = 16 << 10;
const MOST_OUTPUT_BYTES: usize = 1 << 28;
/// Those of the grid, a block and a cluster, and the dynamic shared memory.
const LAUNCH_WORDS: usize = 10;

pub struct Harness<'a> {
    root: Op<'a>,
    linked: Linked<'a>,
    signature: &'a Signature,
    side: usize,
    /// For each argument, that of its buffer and that of an unranked memref's descriptor. Both forms have the same.
    addresses: Vec<[u64; 2]>,
    results: Rc<RefCell<Vec<Datum>>>,
}

/// All that a run has left.
pub struct Outcome<'a> {
    pub world: World,
    pub fault: Option<(Kind, Diagnostic)>,
    pub results: Vec<Datum>,
    pub addresses: &'a [[u64; 2]],
    pub globals: &'a [(Op<'a>, u64)],
}

impl<'a> Harness<'a> {
    pub fn new(
        program: &'a Program,
        callable: &Callable<'a>,
        signature: &'a Signature,
        side: usize,
        device: Option<Device>,
    ) -> Harness<'a> {
        let (mut memory, results) = (Memory::default(), Rc::new(RefCell::new(Vec::new())));
        let mut reserve = || memory.allocate(0, Owner::Both, Site(0)).map_or(0, |allocation| allocation.base);
        let addresses = signature.arguments.items.iter().map(|_| [reserve(), reserve()]).collect();
        let (own, function, kept) = (&signature.arguments.scalars[side], callable.function, results.clone());
        let parameters = [own, &[I64; LAUNCH_WORDS][..]].concat();
        // Passes may take for granted what the first form's ops promise.
        let setting = Setting { is_strict: side == 0, ..program.setting(device, false) };
        let linked = Coder::new(setting, memory).link(function, &parameters, |c, parameters| {
            let (arguments, sizes) = parameters.split_at(own.len());
            if callable.is_kernel {
                let kernel = c.kernel_in(callable.holder, function)?;
                let token = enqueue_kernel(c, kernel, arguments.to_vec(), sizes, false);
                return wait(c, token);
            }
            let callee = c.function_address(function);
            let values = c.call(callee, arguments.to_vec(), &signature.results.scalars[side]);
            c.effect(move |cx| {
                kept.replace(values.iter().map(|&value| cx.regs.get(value, 0)).collect());
                Ok(Flow::Next)
            });
            Ok(Vec::new())
        });
        Harness { root: program.root, linked, signature, side, addresses, results }
    }

    /// Those that it can reach.
    pub fn ops(&self) -> impl Iterator<Item = Op<'a>> {
        self.linked.sites.iter().copied()
    }

    pub fn run(&self, input: &Input, most_steps: u64) -> Outcome<'_> {
        let (mut memory, mut words) = (self.linked.memory.clone(), Vec::new());
        let list = &self.signature.arguments;
        for ((item, argument), &[address, spare]) in list.items.iter().zip(&input.arguments).zip(&self.addresses) {
            let buffer = match argument {
                Argument::Buffer(buffer) => buffer.as_taken(item, self.side),
                Argument::Scalars(scalars) => {
                    words.extend(scalars.iter().map(|&(_, bits)| bits));
                    continue;
                }
            };
            let Buffer { bytes, view, .. } = &*buffer;
            memory.refill(address, bytes);
            let aligned = address.wrapping_add(view.aligned);
            let numbers = [view.offset].into_iter().chain(view.sizes.iter().chain(&view.strides).copied());
            let descriptor = [address, aligned].into_iter().chain(numbers.map(|number| number as u64));
            match item.memref() {
                Some(ty) if ty.is_unranked_memref() => {
                    memory.refill(spare, &descriptor.flat_map(u64::to_le_bytes).collect::<Vec<_>>());
                    words.extend([view.sizes.len() as u128, spare.into()]);
                }
                Some(_) if !list.is_bare[self.side] => words.extend(descriptor.map(u128::from)),
                _ => words.push(aligned.into()),
            }
        }
        words.extend(input.launch.unwrap_or_default().into_iter().flatten().map(u128::from));
        words.push(DYNAMIC_SHARED_BYTES.into());
        let arguments: Vec<_> = words.into_iter().map(Datum::known).collect();
        let (Linked { functions, start, sites, globals, .. }, mut world) =
            (&self.linked, World::new(memory, most_steps));
        let outcome =
            schedule::run(functions, *start, &arguments, &mut world, |it| it.output.len() < MOST_OUTPUT_BYTES);
        let fault = outcome.err().map(|it| (it.kind, Report::of(&it, sites, &world.order, self.root.ir).diagnostic));
        Outcome { world, fault, results: self.results.take(), addresses: &self.addresses, globals }
    }
}
