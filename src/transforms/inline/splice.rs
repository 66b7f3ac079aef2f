//! Puts a function's body in the place of one call.

use super::legality::{is_return, is_straight};
use super::{calls_in, llvm};
use crate::ir::{Attr, BlockId, Ir, Loc, Location, Mapping, OpId, Place, Region, RegionId, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops;
use crate::spec::prelude::*;

/// Returns the calls that came with the body. With `take`, the body is moved and not copied.
pub fn inline_call(ir: &mut Ir, call: OpId, callee: OpId, take: bool) -> Vec<OpId> {
    let (is_llvm, straight) = (ir.op(call).is(ops::llvm::CALL), is_straight(ir.op(callee)));
    let (source, body) = (ir.op(callee).region(0).id, ir.new_region());
    let parameters = ir.region(source).arguments().id_list();
    let rewriter = &mut Rewriter::new(ir, call);
    // What is made for the arguments stands after the call, and the body after that.
    rewriter.set_place(Place::After(call));
    let arguments = rewriter.op(call).as_call().map_or(Vec::new(), |site| site.arguments.ids().to_vec());
    let passed = is_llvm.then(|| llvm::pass_arguments(rewriter, call, callee, &arguments));
    let arguments = passed.as_ref().map_or(&arguments, |passed| &passed.values);

    let ir = &mut *rewriter.ir;
    if take {
        ir.move_blocks(source, body, None);
        parameters.iter().zip(arguments).for_each(|(&parameter, &argument)| ir.replace_all_uses(parameter, argument));
    } else {
        let values = parameters.iter().copied().zip(arguments.iter().copied()).collect();
        ir.clone_region(source, body, None, &mut Mapping { values, ..Mapping::default() });
    }
    add_call_site(ir, body, ir.op(call).loc());
    if let Some(passed) = passed {
        llvm::adjust_body(rewriter, call, body, passed);
    }

    let calls = calls_in(rewriter.ir.region(body));
    let blocks: Vec<BlockId> = rewriter.ir.region(body).blocks().map(|block| block.id).collect();
    let results = match straight {
        true => take_returned(rewriter.ir, blocks[0]),
        false => branch_around(rewriter, call, &blocks),
    };
    let end = if straight { rewriter.place() } else { Place::End(rewriter.ir.resolve_place(Place::Before(call)).0) };
    rewriter.inline_block(blocks[0], end, &[]);
    rewriter.replace(call, &results);
    calls
}

fn take_returned(ir: &mut Ir, block: BlockId) -> Vec<ValueId> {
    let Some(last) = ir.block(block).last_op() else { return Vec::new() };
    let (last, values) = (last.id, last.operands().ids().to_vec());
    ir.erase(last);
    values
}

/// Splits the call's block, puts the blocks in between, and makes each return a branch to the second half.
fn branch_around(rewriter: &mut Rewriter, call: OpId, blocks: &[BlockId]) -> Vec<ValueId> {
    let rest = rewriter.split_block(rewriter.place());
    let (types, loc) = (rewriter.op(call).results().type_list(), rewriter.op(call).loc());
    let results = types.into_iter().map(|ty| rewriter.ir.add_argument(rest, ty, loc)).collect();
    let region = rewriter.ir.block(rest).region().expect("the call is in a region").id;
    for &block in blocks {
        rewriter.move_block(block, region, Some(rest));
        let Some(last) = rewriter.ir.block(block).last_op().filter(|&last| is_return(last)) else { continue };
        let kind = last.def().inlined_as.unwrap_or(ops::cf::BR);
        let (last, values) = (last.id, last.operands().id_list());
        rewriter.go_to(last);
        rewriter.replace_with(last, rewriter.build(kind).group(&values).successor(rest));
    }
    results
}

/// Records in each location of the body that it was called from `caller`.
fn add_call_site(ir: &mut Ir, body: RegionId, caller: Loc) {
    if caller == Loc::Unknown {
        return;
    }
    let (source, body) = (ir.source.clone(), ir.region(body));
    let caller = caller.to_attr(&source);
    let called = |loc: Loc| Loc::from(called_from(loc.to_attr(&source), caller));
    let ops = body.ops().flat_map(|op| op.preorder());
    let blocks = body.blocks().chain(ops.clone().flat_map(|op| op.regions()).flat_map(Region::blocks));
    let arguments: Vec<_> =
        blocks.flat_map(|block| block.arguments()).map(|value| (value.id, called(value.loc()))).collect();
    ops.map(|op| (op.id, called(op.loc()))).collect::<Vec<_>>().into_iter().for_each(|(op, loc)| ir.set_loc(op, loc));
    arguments.into_iter().for_each(|(argument, loc)| ir.set_argument_loc(argument, loc));
}

/// Adds a caller at the outer end of a location's call stack.
fn called_from(mut location: Attr, caller: Attr) -> Attr {
    let mut frames = Vec::new();
    while let Some(Location::CallSite { callee, caller }) = location.as_location() {
        frames.push(callee);
        location = caller;
    }
    frames.push(location);
    frames.into_iter().rfold(caller, |caller, callee| Attr::location(Location::CallSite { callee, caller }))
}
