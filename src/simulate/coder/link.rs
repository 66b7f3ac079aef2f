//! Finds and compiles all that an entry function reaches: functions, kernels and globals.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::write_constant;
use super::{Coded, Coder, Draft, Meanings, Regs, layout};
use crate::dialects::common::function::argument_attrs;
use crate::dialects::gpu::{attribution, object};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Ir, Name, Op, OpId, Type, Value, Values};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::code::{Action, Flow, Function, function_address};
use crate::simulate::machine::fault::{Kind, Site};
use crate::simulate::machine::grid::Device;
use crate::simulate::machine::memory::{Memory, Owner};
use crate::simulate::machine::registers::{I32, I64, Reg, Scalar};
use crate::spec::ops::{gpu, llvm};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::target::backend_of_target;
use crate::target::binary::chip_of;
use crate::target::chips::Chip;
use crate::verify::SymbolTables;

pub struct Setting<'a> {
    pub meanings: Meanings,
    /// For device code that has no target for its chip.
    pub device: Option<Device>,
    /// The module that each `gpu.binary` carries.
    pub carried: FxHashMap<OpId, Op<'a>>,
    /// Whether a failed `__assertfail` only ends its thread, as under a driver.
    pub goes_on_after_assertion: bool,
    /// Whether to refuse what has no meaning but mostly does no harm: a view that reaches beyond its source, and a step
    /// that is not positive in a parallel loop of no trips.
    pub is_strict: bool,
}

pub struct Linked<'a> {
    pub functions: Vec<Function>,
    pub start: usize,
    pub memory: Memory,
    pub sites: Vec<Op<'a>>,
    /// Each global that the code names, with its address.
    pub globals: Vec<(Op<'a>, u64)>,
}

enum Body<'a> {
    Function,
    /// Of a `gpu.launch`, with the values that it takes from outside.
    Launch(Vec<Value<'a>>),
    /// Of a global at this address.
    Initializer(u64),
}

/// A function's op, and the chip and wave size that it is compiled for.
type Instance = (Site, Option<(&'static str, u32)>);

pub(super) struct Program<'a> {
    pub setting: Setting<'a>,
    memory: Memory,
    sites: Vec<Op<'a>>,
    site_numbers: FxHashMap<(*const Ir, OpId, usize), Site>,
    symbols: FxHashMap<*const Ir, SymbolTables>,
    numbers: FxHashMap<Instance, usize>,
    wanted: Vec<(Op<'a>, Option<Device>, Body<'a>)>,
    /// By the op, and whether it is the host's copy.
    globals: FxHashMap<(Site, bool), u64>,
    initializers: Vec<usize>,
}

/// The target of a module or a binary for the chip that is asked for, or else the one that it selects.
pub fn stated_device(holder: Op, asked: Option<Device>) -> Coded<Option<Device>> {
    let entries = holder.array(if holder.is(gpu::BINARY) { field::objects } else { field::targets });
    let target_of = |entry: Attr| if holder.is(gpu::BINARY) { entry.param(field::target).attr() } else { Some(entry) };
    let target = match asked {
        Some(asked) => entries
            .iter()
            .filter_map(|&it| target_of(it))
            .find(|&target| Chip::named(chip_of(target)).is_some_and(|chip| chip.name == asked.chip.name)),
        None => object::selected(holder, entries).and_then(target_of),
    };
    let Some((target, backend)) = target.and_then(|target| Some((target, backend_of_target(target)?))) else {
        return Ok(None);
    };
    Ok(Some(backend.resolve(target, holder.ir.settings.compat).map_err(|fault| fault.to_string())?.into()))
}

fn by_value(function: Op, position: usize) -> Option<Type> {
    argument_attrs(function, position).iter().find(|entry| entry.name == "llvm.byval")?.value.as_type()
}

impl<'a> Program<'a> {
    pub fn site_of(&mut self, op: Op<'a>) -> Site {
        self.site_of_part(op, 0)
    }

    pub fn site_of_part(&mut self, op: Op<'a>, part: usize) -> Site {
        *self.site_numbers.entry((op.ir, op.id, part)).or_insert_with(|| {
            self.sites.push(op);
            Site(self.sites.len() as u32 - 1)
        })
    }

    fn want(&mut self, op: Op<'a>, device: Option<Device>, body: Body<'a>) -> usize {
        let key = (self.site_of(op), device.map(|device| (device.chip.name, device.wave_size)));
        *self.numbers.entry(key).or_insert_with(|| {
            self.wanted.push((op, device, body));
            self.wanted.len() - 1
        })
    }
}

impl<'a> Coder<'a> {
    /// `memory` holds what was allocated before.
    pub fn new(setting: Setting<'a>, memory: Memory) -> Coder<'a> {
        let (sites, site_numbers, symbols, numbers, wanted, globals, initializers) = Default::default();
        let program = Program { setting, memory, sites, site_numbers, symbols, numbers, wanted, globals, initializers };
        Coder {
            draft: Draft::default(),
            program,
            codes: FxHashMap::default(),
            size: 0,
            mask: None,
            counters: Vec::new(),
            is_profiled: false,
        }
    }

    /// Makes a program that runs the host code of `start` between the constructors and the destructors of `entry`'s
    /// module. That code is given the program's arguments, which have these types.
    pub fn link(
        mut self,
        entry: Op<'a>,
        parameters: &[Scalar],
        start: impl FnOnce(&mut Self, &[Reg]) -> Coded,
    ) -> Linked<'a> {
        let structors = |kind, name| {
            let lists = entry.parent().into_iter().flat_map(Op::children).filter(move |op| op.is(kind));
            let mut all: Vec<_> = lists.flat_map(|op| op.array(field::priorities).iter().zip(op.array(name))).collect();
            all.sort_by_key(|(priority, _)| priority.as_i64());
            all.into_iter().map(|(_, &function)| function)
        };
        let mut callees = |references: &mut dyn Iterator<Item = Attr>| -> Vec<usize> {
            let found: Vec<_> = references.filter_map(|reference| self.lookup(entry, reference).ok()).collect();
            found.into_iter().map(|function| self.program.want(function, None, Body::Function)).collect()
        };
        let before = callees(&mut structors(llvm::MLIR_GLOBAL_CTORS, field::ctors));
        let after = callees(&mut structors(llvm::MLIR_GLOBAL_DTORS, field::dtors).rev());
        let first = self.function(entry, None, |coder| {
            let arguments = coder.parameters(parameters.to_vec());
            start(coder, &arguments)
        });

        let mut functions = Vec::new();
        while let Some((op, device, body)) = self.program.wanted.get_mut(functions.len()) {
            let (op, device, body) = (*op, *device, std::mem::replace(body, Body::Function));
            functions.push(self.function(op, device, |coder| coder.scoped(|coder| coder.body(op, body))));
        }
        let number = functions.len();
        functions.push(first);
        functions.push(self.function(entry, None, |coder| {
            let arguments = coder.parameters(parameters.to_vec());
            let initializers = std::mem::take(&mut coder.program.initializers);
            for function in [initializers, before, vec![number], after].concat() {
                coder.call_numbered(function, if function == number { arguments.clone() } else { Vec::new() }, &[]);
            }
            Ok(Vec::new())
        }));
        let Program { memory, sites, globals, .. } = self.program;
        let mut globals: Vec<_> = globals.into_iter().map(|((site, _), at)| (sites[site.0 as usize], at)).collect();
        globals.sort_by_key(|&(_, address)| address);
        Linked { start: number + 1, functions, memory, sites, globals }
    }

    fn function(&mut self, op: Op<'a>, device: Option<Device>, body: impl FnOnce(&mut Self) -> Coded) -> Function {
        self.draft = Draft { device, site: self.program.site_of(op), ..Draft::default() };
        // The first slot stands for values that could not be made.
        self.truth(false);
        let results = body(self).unwrap_or_else(|why| {
            self.draft.function.code.clear();
            self.fail(Kind::Unsupported, why).unwrap_or_default()
        });
        self.end_function();
        self.emit(Action::Return(results));
        let (lanes, Draft { mut function, labels, .. }) = (self.wave_size(), std::mem::take(&mut self.draft));
        for instruction in &mut function.code {
            match &mut instruction.action {
                Action::Jump(target) => *target = labels[*target],
                Action::Branch(_, targets) => *targets = targets.map(|label| labels[label]),
                _ => {}
            }
        }
        Function { lanes, ..function }
    }

    fn parameters(&mut self, types: Vec<Scalar>) -> Regs {
        self.draft.function.parameters = types.into_iter().map(|ty| self.fresh(ty)).collect();
        self.draft.function.parameters.clone()
    }

    fn body(&mut self, op: Op<'a>, body: Body<'a>) -> Coded {
        self.find_guesses(op);
        let mut arguments = match body {
            Body::Initializer(address) => {
                let (value, address) = (self.region(op.region(0), &[])?, self.constant(I64, address.into()));
                return self.store_value(
                    address,
                    op.type_attr(field::global_type).unwrap_or(Type::NONE),
                    &value,
                    None,
                    Manner::PLAIN,
                );
            }
            Body::Launch(captured) => {
                let ids: Vec<_> = captured.iter().map(|value| value.id).collect();
                let parameters = self.parameters(self.scalars_of(op.ir.values(&ids))?);
                self.bind(op.ir.values(&ids), &parameters)?;
                self.launch_ids(op)?
            }
            Body::Function => {
                let (parameters, results) = self.signature(op)?;
                let parameters = self.parameters(parameters);
                if op.region(0).is_empty() {
                    return self.builtin(op.symbol_name().map_or("", Name::as_str), &parameters, &results);
                }
                self.own_copies(op, parameters)?
            }
        };
        if op.is(gpu::FUNC) || op.is(gpu::LAUNCH) {
            let shared = attribution::workgroup(op).len();
            for (part, buffer) in attribution::workgroup(op).chain(attribution::private(op)).enumerate() {
                let place = |coder: &mut Self, bytes| match part < shared {
                    true => coder.workgroup_buffer(op, part + 1, bytes),
                    false => coder.allocate_stack(bytes),
                };
                arguments.extend(self.new_memref(buffer.ty(), &[], place)?.regs());
            }
        }
        self.region(op.region(0), &arguments)
    }

    /// A function gets a copy of what a `byval` pointer points to.
    fn own_copies(&mut self, function: Op, mut parameters: Regs) -> Coded {
        let mut slot = 0;
        for argument in function.region(0).arguments().take(parameters.len()) {
            if let Some(ty) = by_value(function, argument.position()) {
                let bytes = self.index(layout::extent(ty)?.size);
                let copy = self.allocate_stack(bytes);
                let words = [copy, std::mem::replace(&mut parameters[slot], copy), bytes];
                self.act(&words, |cx, lane, x| cx.copy(lane, [x[0], x[1], x[2]], Manner::PLAIN))?;
            }
            slot += self.scalars(argument.ty())?.len();
        }
        Ok(parameters)
    }

    /// A launch passes the value itself for a `byval` pointer.
    pub fn kernel_arguments(&mut self, kernel: Op, operands: Values) -> Coded {
        let mut all = Vec::new();
        for (position, operand) in operands.enumerate() {
            let mut regs = self.get(operand);
            if let Some(ty) = by_value(kernel, position).filter(|&ty| ty == operand.ty()) {
                let bytes = self.index(layout::extent(ty)?.size);
                let address = self.allocate_heap(bytes, Owner::Both);
                self.store_value(address, ty, &regs, None, Manner::PLAIN)?;
                regs = vec![address];
            }
            all.extend(regs);
        }
        Ok(all)
    }

    /// The scalars that a function takes and gives.
    pub fn signature(&self, function: Op) -> Coded<(Vec<Scalar>, Vec<Scalar>)> {
        let ty = function.type_attr(field::function_type).filter(|_| function.has(Trait::Function));
        let lowered = ty.and_then(types::as_function).map(|it| (it.params, vec![it.result]));
        let (inputs, results) =
            lowered.or(ty.and_then(Type::as_function).map(|(a, b)| (a, b.to_vec()))).ok_or("names no function")?;
        let flat = |types: &[Type]| {
            Ok::<_, String>(types.iter().map(|&ty| self.scalars(ty)).collect::<Coded<Vec<_>>>()?.concat())
        };
        Ok((flat(inputs)?, flat(&results)?))
    }

    pub fn c_arguments(&mut self, arguments: &[Vec<u8>]) -> Coded {
        let site = self.site();
        let mut place = |bytes: &[u8]| {
            let allocation = self.program.memory.allocate(bytes.len() as u64, Owner::Host, site)?;
            allocation.initialize(bytes);
            Ok::<_, String>(allocation.base)
        };
        let texts = arguments.iter().map(|text| place(&[text, &[0][..]].concat())).collect::<Coded<Vec<_>>>()?;
        let list = place(&texts.iter().chain([&0]).flat_map(|address| address.to_le_bytes()).collect::<Vec<_>>())?;
        Ok(vec![self.int(I32, texts.len() as i64), self.constant(I64, list.into())])
    }

    pub fn is_strict(&self) -> bool {
        self.program.setting.is_strict
    }

    pub fn goes_on_after_assertion(&self) -> bool {
        self.program.setting.goes_on_after_assertion
    }

    pub fn lookup(&mut self, from: Op<'a>, reference: Attr) -> Coded<Op<'a>> {
        let found = self.program.symbols.entry(from.ir).or_default().lookup(from, reference);
        found.ok_or_else(|| format!("cannot find {reference}"))
    }

    pub fn function_address(&mut self, function: Op<'a>) -> Reg {
        let number = self.program.want(function, self.draft.device, Body::Function);
        self.constant(I64, function_address(number).into())
    }

    pub fn call(&mut self, callee: Reg, arguments: Regs, results: &[Scalar]) -> Regs {
        let results: Regs = results.iter().map(|&ty| self.fresh(ty)).collect();
        self.emit(Action::Call { callee, arguments, results: results.clone() });
        results
    }

    fn call_numbered(&mut self, function: usize, arguments: Regs, results: &[Scalar]) -> Regs {
        let callee = self.constant(I64, function_address(function).into());
        self.call(callee, arguments, results)
    }

    /// The chip that runs a module or a binary: the one that was asked for, or else the one that it selects.
    fn device_of(&self, holder: Op) -> Coded<Device> {
        let asked = self.program.setting.device;
        stated_device(holder, asked)?.or(asked).ok_or_else(|| "has no target; name a chip with --target".into())
    }

    /// The function that a `gpu.launch_func` starts: its op, its number and its chip.
    pub fn kernel(&mut self, launch: Op<'a>) -> Coded<(Op<'a>, usize, Device)> {
        let path = launch.attr(field::kernel).and_then(Attr::as_symbol_ref).unwrap_or_default();
        let &[container, .., name] = path else { return Err("names no kernel".into()) };
        let holder = self.lookup(launch, Attr::symbol_ref(container))?;
        let module =
            if holder.is(gpu::BINARY) { self.program.setting.carried.get(&holder.id).copied() } else { Some(holder) };
        let module = module.ok_or("launches a binary that carries no IR; compile it with GPUIR_SIMULATE=1")?;
        let kernel = self.program.symbols.entry(module.ir).or_default().lookup_name(module, name);
        self.kernel_in(holder, kernel.ok_or_else(|| format!("cannot find the kernel '{name}'"))?)
    }

    /// The same for a kernel of a module or a binary.
    pub fn kernel_in(&mut self, holder: Op, kernel: Op<'a>) -> Coded<(Op<'a>, usize, Device)> {
        let device = self.device_of(holder)?;
        Ok((kernel, self.program.want(kernel, Some(device), Body::Function), device))
    }

    /// The same for the body of a `gpu.launch`, with its arguments.
    pub fn inline_kernel(&mut self, launch: Op<'a>) -> Coded<(Regs, usize, Device)> {
        let (body, mut seen) = (launch.region(0), FxHashSet::default());
        let used = body.preorder().flat_map(Op::operands);
        let captured: Vec<_> = used.filter(|&value| !body.defines(value) && seen.insert(value.id)).collect();
        let (arguments, device) =
            (captured.iter().flat_map(|&value| self.get(value)).collect(), self.device_of(launch)?);
        Ok((arguments, self.program.want(launch, Some(device), Body::Launch(captured)), device))
    }

    /// The address of a global of so many bytes, whose contents `value` gives if it has any.
    pub fn global(&mut self, global: Op<'a>, bytes: u64, value: Option<Attr>, ty: Type) -> Coded<Reg> {
        let key = (self.program.site_of(global), self.is_host());
        if let Some(&address) = self.program.globals.get(&key) {
            return Ok(self.constant(I64, address.into()));
        }
        let has_initializer = global.regions().any(|region| !region.is_empty());
        // Initializers run on the host.
        let owner = if key.1 { Owner::Host } else { Owner::Both };
        let allocation = self.program.memory.allocate(bytes, owner, key.0)?;
        // Static memory starts as zeros, but `uninitialized` promises nothing.
        if value != Some(Attr::UNIT) {
            allocation.initialize(&[]);
            value.map_or(Ok(()), |value| write_constant(global.ir, value, ty, &mut allocation.data))?;
        }
        allocation.is_constant = global.flag(field::constant) && !has_initializer;
        let address = allocation.base;
        self.program.globals.insert(key, address);
        if has_initializer {
            let initializer = self.program.want(global, None, Body::Initializer(address));
            self.program.initializers.push(initializer);
        }
        Ok(self.constant(I64, address.into()))
    }

    /// The address of so many constant bytes, which `value` fills with elements of the type.
    pub(super) fn constant_bytes(&mut self, ir: &Ir, bytes: u64, value: Attr, element: Type) -> Coded<Reg> {
        let allocation = self.program.memory.allocate(bytes, Owner::Both, self.draft.site)?;
        allocation.initialize(&[]);
        allocation.is_constant = true;
        write_constant(ir, value, element, &mut allocation.data)?;
        let address = allocation.base;
        Ok(self.constant(I64, address.into()))
    }

    /// Sets the exit status.
    pub fn set_status(&mut self, status: Reg) -> Coded {
        self.act(&[status], |cx, _, status| {
            cx.world.status = status[0];
            Ok(())
        })
    }

    /// The same, and ends the thread.
    pub fn exit(&mut self, status: Reg) -> Coded {
        self.set_status(status)?;
        self.effect(|_| Ok(Flow::Exit));
        Ok(Vec::new())
    }
}
