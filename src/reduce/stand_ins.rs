//! What takes the place of a value whose definition goes.

use rustc_hash::FxHashSet;

use crate::dialects::arith::build::materialize;
use crate::dialects::common::function::set_types;
use crate::ir::{Attr, Ir, Name, Op, OpId, Place, Type, ValueId};
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};
use crate::transforms::symbol_uses::references_of;

/// The names that some op refers to.
pub fn referenced_names(root: Op) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    root.preorder().for_each(|op| references_of(op, &mut |it| names.extend(it.as_symbol_ref().unwrap_or_default())));
    names
}

/// Whether the op is a function whose type nothing depends on.
pub fn has_free_type(function: Op, referenced: &FxHashSet<Name>) -> bool {
    let is_free = |name: Name| name != "main" && !referenced.contains(&name);
    let has_buffers = || function.is(gpu::FUNC) && function.region(0).arguments().len() != parameter_count(function);
    function.has(Trait::Function)
        && function.body().is_some()
        && function.symbol_name().is_some_and(is_free)
        && !has_buffers()
}

fn parameter_count(function: Op) -> usize {
    function.type_attr(field::function_type).and_then(Type::as_function).map_or(0, |(inputs, _)| inputs.len())
}

/// Makes a function's type that of its arguments and of its first return.
pub fn retype(ir: &mut Ir, function: OpId) {
    let body = ir.op(function).region(0);
    let (inputs, exit) = (body.arguments().type_list(), body.ops().find(|op| op.has(Trait::ReturnLike)));
    let results = exit.map(|exit| exit.operands().type_list()).unwrap_or_default();
    set_types(ir, function, &inputs, &results);
    [field::arg_attrs, field::res_attrs].into_iter().for_each(|name| ir.set_attr(function, name, None));
}

/// A value of the type that is there before `op`: an operand of it, an argument of its function, or a constant.
pub fn stand_in(ir: &mut Ir, op: OpId, ty: Type, referenced: &FxHashSet<Name>) -> Option<ValueId> {
    let view = ir.op(op);
    if let Some(operand) = view.operands().find(|operand| operand.ty() == ty) {
        return Some(operand.id);
    }
    let function = view.ancestors().find(|op| op.has(Trait::Isolated))?;
    if has_free_type(function, referenced) {
        let (function, entry, loc) = (function.id, function.body()?.id, view.loc());
        let argument = ir.add_argument(entry, ty, loc);
        retype(ir, function);
        return Some(argument);
    }
    let element = ty.element_or_self();
    let one = match element {
        _ if element.is_float() => Attr::float(element, 1.0),
        _ if element.is_integer_or_index() => Attr::int(element, 1),
        _ => return None,
    };
    let value = if ty == element { one } else { (ty.is_vector()).then(|| Attr::splat(ty, one))? };
    let constant = ir.create(materialize(value, ty, view.loc())?);
    ir.insert(constant, Place::Before(op));
    Some(ir.op(constant).result(0).id)
}
