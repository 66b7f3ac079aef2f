//! The function that decides, for lists of addresses, which buffers to free and which of the retained are owned.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::scf::control::{for_loop, when};
use crate::ir::{Attr, DYNAMIC, MlirFault, Name, OpId, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::CmpIPredicate::{Eq, Ne};
use crate::spec::field;
use crate::spec::ops::{arith, func, memref};
use crate::spec::prelude::*;

pub fn list_of(length: i64, element: Type) -> Type {
    Type::memref(&[length], element, None, None)
}

pub fn load(rewriter: &mut Rewriter, list: ValueId, position: ValueId) -> ValueId {
    rewriter.emit(memref::Load::build(rewriter.loc, list, &[position]).result(rewriter.ty(list).element_or_self()))
}

pub fn store(rewriter: &mut Rewriter, value: ValueId, list: ValueId, position: ValueId) {
    rewriter.create(memref::Store::build(rewriter.loc, value, list, &[position]));
}

/// At the end of a module. It takes the addresses to free, the retained ones and the conditions, and fills two lists of
/// flags.
pub fn define(rewriter: &mut Rewriter, module: OpId) -> Option<Name> {
    let body = rewriter.op(module).body()?;
    let place = body.terminator().map_or(Place::End(body.id), |last| Place::Before(last.id));
    let (name, loc) = (rewriter.unused_name(module, "dealloc_helper"), rewriter.op(module).loc());
    let inputs = [Type::INDEX, Type::INDEX, Type::I1, Type::I1, Type::I1].map(|element| list_of(DYNAMIC, element));
    rewriter.at(place, |rewriter| {
        rewriter.loc = loc;
        let state = rewriter.build(func::FUNC).attr(field::sym_name, Attr::string(name));
        let state = state.attr(field::function_type, Attr::of_type(Type::function(&inputs, &[])));
        let function = rewriter.create(state.attr(field::sym_visibility, Attr::string("private")));
        let block = rewriter.create_block(rewriter.op(function).region_ids()[0], None, &inputs);
        fill(rewriter, std::array::from_fn(|position| rewriter.ir.block(block).argument(position).id));
        rewriter.create(rewriter.build(func::RETURN).group(&[]));
    });
    Some(name)
}

fn fill(rewriter: &mut Rewriter, [listed, retained, conditions, to_free, owned]: [ValueId; 5]) {
    let [zero, one] = [0, 1].map(|value| rewriter.index_constant(value));
    let [yes, no] = [true, false].map(|value| rewriter.arith_constant(Attr::bool(value)));
    let [all_listed, all_retained] =
        [listed, retained].map(|list| [zero, rewriter.apply_as(memref::DIM, &[list, zero], Type::INDEX), one]);
    for_loop(rewriter, all_retained, None, |rewriter, position, _| {
        store(rewriter, no, owned, position);
        None
    });
    for_loop(rewriter, all_listed, None, |rewriter, entry, _| {
        let [address, condition] = [listed, conditions].map(|list| load(rewriter, list, entry));
        let is_unretained = for_loop(rewriter, all_retained, Some(yes), |rewriter, position, so_far| {
            let other = load(rewriter, retained, position);
            let is_same = rewriter.cmpi(Eq, other, address);
            when(rewriter, is_same, |rewriter| {
                let flag = load(rewriter, owned, position);
                let flag = rewriter.apply(arith::ORI, &[flag, condition]);
                store(rewriter, flag, owned, position);
            });
            let differs = rewriter.cmpi(Ne, other, address);
            Some(rewriter.apply(arith::ANDI, &[so_far?, differs]))
        });
        let is_first = for_loop(rewriter, [zero, entry, one], is_unretained, |rewriter, earlier, so_far| {
            let other = load(rewriter, listed, earlier);
            let mut leaves_it = rewriter.cmpi(Ne, other, address);
            if !rewriter.ir.settings.keeps(MlirFault::RepeatedBuffers) {
                let frees = load(rewriter, conditions, earlier);
                leaves_it = rewriter.apply(arith::SELECT, &[frees, leaves_it, yes]);
            }
            Some(rewriter.apply(arith::ANDI, &[so_far?, leaves_it]))
        })?;
        let flag = rewriter.apply(arith::ANDI, &[is_first, condition]);
        store(rewriter, flag, to_free, entry);
        None
    });
}
