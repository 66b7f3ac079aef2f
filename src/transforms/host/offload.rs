//! `gpu-offload-parallel-loops`: moves a parallel loop to the device if it is mapped, or if all its memory is there.

use super::map_loops::{self, MAPPING};
use super::reach::{Program, Reach, is_memory};
use super::{captured_values, loops_to_launch};
use crate::ir::{Ir, Mapping, Op, OpId, Place, Result, Type};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::{func, gpu, memref, scf};
use crate::spec::prelude::*;

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let is_outermost = |op: &Op| {
        op.is(scf::PARALLEL) && op.ancestors().all(|outer| !matches!(outer.kind(), scf::PARALLEL | gpu::LAUNCH))
    };
    let loops = ir.op(root).children().filter(|op| op.is(func::FUNC)).flat_map(Op::preorder).filter(is_outermost);
    let (mut program, mut chosen) = (None, Vec::new());
    for op in loops {
        let program = program.get_or_insert_with(|| Program::new(ir.op(root)));
        chosen.extend(belongs_on_device(program, op)?.then_some(op.id));
    }
    for op in chosen {
        if !ir.op(op).results().is_empty() {
            run_in_one_thread(&mut Rewriter::new(ir, op), op)?;
            continue;
        }
        map_loops::run(ir, op, false);
        loops_to_launch::convert(ir, op)?;
    }
    Ok(())
}

fn belongs_on_device<'a>(program: &Program<'a>, op: Op<'a>) -> Result<bool> {
    let buffers: Vec<_> = captured_values(op.region(0))
        .into_iter()
        .map(|value| op.ir.value(value))
        .filter(|&value| is_memory(value))
        .collect();
    let reach = buffers.iter().fold(Reach::default(), |reach, &buffer| reach.or(program.reach(buffer, op)));
    let is_mapped = op.attr(MAPPING).is_some();
    if !is_mapped && (buffers.is_empty() || reach.may_be_host_only || program.needs_host(op)) {
        let error = op.error("uses memory that only the device can reach, and also memory or calls that need the host");
        return if reach.may_be_device_only {
            Err(error.with_help("copy or register its buffers, or give it a 'mapping' to run it on the device"))
        } else {
            Ok(false)
        };
    }
    // One thread of the device is slower than the host.
    Ok(op.results().is_empty() || reach.may_be_device_only || (is_mapped && reach.may_be_host_only))
}

/// Blocks cannot share a reduction. One thread runs the loop, and leaves each result where the host can read it.
fn run_in_one_thread(rewriter: &mut Rewriter, op: OpId) -> Result {
    let types = rewriter.op(op).results().type_list();
    if let Some(ty) = types.iter().find(|ty| !(ty.is_integer_or_index() || ty.is_float() || ty.is_vector())) {
        return Err(rewriter.op(op).error(format!("must run on the device, which cannot hand back a '{ty}'")));
    }
    let allocate = |&ty: &Type| {
        rewriter.emit(rewriter.build(gpu::ALLOC).flag(field::hostShared, true).result(Type::memref(
            &[],
            ty,
            None,
            None,
        )))
    };
    let slots: Vec<_> = types.iter().map(allocate).collect();
    let (launch, _) = loops_to_launch::open_launch(rewriter);
    let copy = loops_to_launch::copy_unmapped(rewriter, op, &mut Mapping::default());
    for (index, &slot) in slots.iter().enumerate() {
        rewriter.create(rewriter.build(memref::STORE).operands(&[rewriter.op(copy).result(index).id, slot]));
    }
    rewriter.set_place(Place::After(launch));
    let results: Vec<_> = slots.iter().map(|&slot| rewriter.apply(memref::LOAD, &[slot])).collect();
    slots.into_iter().for_each(|slot| _ = rewriter.create(rewriter.build(gpu::DEALLOC).group(&[]).operand(slot)));
    rewriter.replace(op, &results);
    Ok(())
}
