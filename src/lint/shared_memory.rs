//! Kernels that ask for more shared memory than the chip has, or in a way that it has not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kernels::is_any_kernel;
use crate::dialects::gpu::{address_space_of, attribution};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Diagnostic, MlirFault, Name, Op, Type};
use crate::spec::cases::AddressSpace;
use crate::spec::field;
use crate::spec::ops::{func, gpu, llvm, memref};
use crate::spec::prelude::*;
use crate::target::chips::Chip;

const SHARED_SPACE: i64 = 3;

/// The bytes that each symbol of a module declares.
pub struct Declared<'a>(FxHashMap<Name, (Op<'a>, u64)>);

impl<'a> Declared<'a> {
    pub fn new(module: Op<'a>) -> Self {
        let mut sizes = Sizes::default();
        Declared(module.children().filter_map(|op| Some((op.symbol_name()?, (op, sizes.declared_by(op))))).collect())
    }

    /// With what the functions that it calls declare.
    pub fn used_by(&self, kernel: Op) -> u64 {
        let mut waiting = Vec::from_iter(kernel.symbol_name());
        let (mut seen, mut bytes): (FxHashSet<Name>, u64) = (waiting.iter().copied().collect(), 0);
        while let Some(name) = waiting.pop() {
            let Some(&(symbol, own)) = self.0.get(&name) else { continue };
            bytes = bytes.saturating_add(own);
            waiting.extend(symbol.preorder().filter_map(used_symbol).filter(|&used| seen.insert(used)));
        }
        bytes
    }
}

/// LLVM accepts a stack slot or heap memory as shared memory, and makes code that overlaps other buffers.
pub fn check_allocations(module: Op, found: &mut Vec<Diagnostic>) {
    const PRIVATE_SPACE: u32 = 5;
    if module.ir.settings.keeps(MlirFault::WorkgroupMemory) {
        return;
    }
    let space = |op: Op| types::address_space(op.result(0).ty());
    let is_from_heap = |op: Op| {
        op.operand(0).defined_by(llvm::CALL).and_then(|call| call.attr(field::callee))
            == Some(Attr::symbol_ref("malloc"))
    };
    let misplaced = module.preorder().filter(|&op| match op.kind() {
        llvm::ALLOCA => space(op) == Some(SHARED_SPACE as u32),
        llvm::ADDRSPACECAST => {
            [Some(SHARED_SPACE as u32), Some(PRIVATE_SPACE)].contains(&space(op)) && is_from_heap(op)
        }
        _ => false,
    });
    found.extend(misplaced.map(|op| {
        let error = op.plain_error("memory of this address space cannot be allocated this way");
        error.with_help("declare it as a workgroup or private buffer of the kernel, or as a global")
    }));
}

pub fn check(module: Op, chip: &Chip, found: &mut Vec<Diagnostic>) {
    let declared = Declared::new(module);
    if sum(declared.0.values().map(|&(_, bytes)| bytes)) <= chip.shared_memory {
        return;
    }
    for kernel in module.children().filter(|&op| is_any_kernel(op)) {
        let bytes = declared.used_by(kernel);
        if bytes > chip.shared_memory {
            let (name, limit) = (chip.name, chip.shared_memory);
            let error = kernel.error(format!(
                "uses too much shared memory: {bytes} bytes of workgroup-local memory exceeds the limit of {limit} on {name}"
            ));
            let help = "a kernel gets more only as dynamic shared memory";
            found.push(if chip.block_shared_memory > limit { error.with_help(help) } else { error });
        }
    }
}

fn used_symbol(op: Op) -> Option<Name> {
    let field = match op.kind() {
        llvm::CALL | func::CALL => field::callee,
        llvm::MLIR_ADDRESSOF if !op.is_unused() => field::global_name,
        memref::GET_GLOBAL if !op.is_unused() => field::name,
        _ => return None,
    };
    op.attr(field)?.as_flat_symbol_ref()
}

fn sum(bytes: impl Iterator<Item = u64>) -> u64 {
    bytes.fold(0, u64::saturating_add)
}

/// Sizes in bytes, without padding, so never too large.
#[derive(Default)]
struct Sizes(FxHashMap<Type, u64>);

impl Sizes {
    fn declared_by(&mut self, op: Op) -> u64 {
        let is_shared = |ty: &Type| {
            address_space_of(*ty) == Some(AddressSpace::Workgroup)
                || ty.memory_space().and_then(Attr::as_i64) == Some(SHARED_SPACE)
        };
        let ty = match op.kind() {
            gpu::FUNC => {
                return sum(attribution::workgroup(op).filter(|it| !it.is_unused()).map(|it| self.of(it.ty())));
            }
            llvm::MLIR_GLOBAL if op.int(field::addr_space) == Some(SHARED_SPACE) => op.type_attr(field::global_type),
            memref::GLOBAL => op.type_attr(field::r#type).filter(is_shared),
            _ => None,
        };
        ty.map_or(0, |ty| self.of(ty))
    }

    fn of(&mut self, ty: Type) -> u64 {
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let shaped = || Some((ty.element()?, u64::try_from(ty.element_count()?).ok()?));
        let bytes = match (types::as_array(ty).or_else(shaped), types::members(ty)) {
            (Some((element, count)), _) if ty.is_vector() => {
                count.saturating_mul(element.width().unwrap_or(32).into()) / 8
            }
            (Some((element, count)), _) => count.saturating_mul(self.of(element)),
            (_, Some(members)) => sum(members.iter().map(|&member| self.of(member))),
            _ if types::is_ptr(ty) || ty.is_index() => 4,
            _ => ty.width().unwrap_or(0).div_ceil(8).into(),
        };
        self.0.insert(ty, bytes);
        bytes
    }
}
