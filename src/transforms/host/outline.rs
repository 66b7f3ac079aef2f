//! `gpu-kernel-outlining`: moves the body of each `gpu.launch` into a kernel in a `gpu.module`.

use rustc_hash::FxHashMap;

use super::{captured_values, ops_of_kind};
use crate::dialects::gpu::{DIMENSIONS, attribution, launch};
use crate::ir::{Attr, AttrKind, Ir, Mapping, Name, Op, OpId, OpKind, Place, Result, Type, ValueId, Values};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::spec::{Field, Trait, field};

/// What stands for the body's leading arguments, three for each.
const INDEX_OPS: [OpKind; 6] =
    [gpu::BLOCK_ID, gpu::THREAD_ID, gpu::GRID_DIM, gpu::BLOCK_DIM, gpu::CLUSTER_ID, gpu::CLUSTER_DIM];

/// The symbols of a module, and the number that makes the next clashing name unique.
struct Symbols {
    module: OpId,
    by_name: FxHashMap<Name, OpId>,
    next_suffix: usize,
}

impl Symbols {
    fn of(module: Op) -> Symbols {
        let by_name = module.children().filter_map(|op| Some((op.symbol_name()?, op.id))).collect();
        Symbols { module: module.id, by_name, next_suffix: 0 }
    }

    /// Puts a symbol before an op or at the end. Returns the name that it ends up with.
    fn insert(&mut self, ir: &mut Ir, op: OpId, wanted: Name, before: Option<OpId>) -> Name {
        let mut name = wanted;
        while self.by_name.contains_key(&name) {
            name = Name::new([wanted.bytes(), format!("_{}", self.next_suffix).as_bytes()].concat());
            self.next_suffix += 1;
        }
        self.by_name.insert(name, op);
        ir.set_attr(op, field::sym_name, Attr::string(name));
        let end = ir.op(self.module).body().map(|body| Place::End(body.id));
        before.map(Place::Before).or(end).inspect(|&place| ir.insert(op, place));
        name
    }
}

/// `layout` becomes the `dlti.dl_spec` of each module that gets a kernel.
pub fn run(ir: &mut Ir, root: OpId, layout: Option<Attr>) -> Result {
    let mut host = Symbols::of(ir.op(root));
    let functions: Vec<_> = ir.op(root).children().filter(|op| op.symbol_name().is_some()).map(|op| op.id).collect();
    for function in functions {
        let next = ir.op(function).next().map(|op| op.id);
        for launch in ops_of_kind(ir, function, gpu::LAUNCH) {
            let view = ir.op(launch);
            let (Some(owner), Some(_)) = (view.ancestors().find_map(Op::symbol_name), view.body()) else {
                return Err(view.error("has no body to outline"));
            };
            let given = |name| view.attr(name).and_then(Attr::as_flat_symbol_ref);
            let name = given(field::function).unwrap_or_else(|| Name::new([owner.bytes(), b"_kernel"].concat()));
            let (module_name, captured) = (given(field::module), captured_values(view.region(0)));
            let rewriter = &mut Rewriter::new(ir, launch);
            let kernel = make_kernel(rewriter, launch, &captured);

            let existing = module_name.and_then(|name| Some((name, *host.by_name.get(&name)?)));
            let (module_name, module) =
                existing.filter(|&(_, op)| rewriter.op(op).is(gpu::MODULE)).unwrap_or_else(|| {
                    let body = rewriter.ir.new_region();
                    rewriter.ir.append_block(body);
                    let module = rewriter.ir.create(rewriter.build(gpu::MODULE).region(body));
                    (host.insert(rewriter.ir, module, module_name.unwrap_or(name), next), module)
                });
            layout.inspect(|&layout| rewriter.ir.set_attr(module, field::dlti::dl_spec, layout));
            let mut device = Symbols::of(rewriter.op(module));
            let name = device.insert(rewriter.ir, kernel, name, None);
            copy_dependencies(rewriter.ir, kernel, &host, &mut device);
            rewriter.go_to(launch);
            call_kernel(rewriter, launch, Attr::new(AttrKind::SymbolRef(&[module_name, name])), &captured);
            ir.set_attr(root, launch::CONTAINER, Attr::UNIT);
        }
    }
    Ok(())
}

fn known_sizes(sizes: Values) -> Option<Attr> {
    let size = |value: crate::ir::Value| Some(i64::from(u32::try_from(value.constant_int()?).ok()? as i32));
    Some(Attr::i32_array(&sizes.map(size).collect::<Option<Vec<_>>>()?))
}

/// A nameless `gpu.func` that is in no block. It takes the ops of the launch.
fn make_kernel(rewriter: &mut Rewriter, launch: OpId, captured: &[ValueId]) -> OpId {
    let view = rewriter.op(launch);
    let (body, index_count) = (view.region(0).id, attribution::index_argument_count(view));
    let old_arguments = view.region(0).arguments().id_list();
    let (indices, buffers) = old_arguments.split_at(index_count);
    let inputs = rewriter.ir.values(captured).type_list();
    let state = (rewriter.build(gpu::FUNC).flag(field::gpu::kernel, true))
        .attr(field::function_type, Attr::of_type(Type::function(&inputs, &[])))
        .attr(attribution::COUNT, Attr::i64(attribution::workgroup(view).len() as i64))
        .attr(field::known_block_size, known_sizes(launch::block_size(view)))
        .attr(field::known_grid_size, known_sizes(launch::grid_size(view)))
        .attr(field::known_cluster_size, launch::cluster_size(view).and_then(known_sizes));
    let kernel = rewriter.ir.create(state);

    let (region, mut mapping) = (rewriter.op(kernel).region(0).id, Mapping::default());
    let passed = [captured, buffers].concat();
    let entry = rewriter.create_block(region, None, &rewriter.ir.values(&passed).type_list());
    mapping.values.extend(passed.into_iter().zip(rewriter.ir.block(entry).arguments().id_list()));
    let queries = INDEX_OPS.into_iter().flat_map(|kind| DIMENSIONS.map(|dimension| (kind, dimension)));
    for (&argument, (kind, dimension)) in indices.iter().zip(queries) {
        mapping.values.insert(argument, rewriter.emit(rewriter.build(kind).with(field::dimension, dimension)));
    }
    rewriter.clone_region(body, region, None, &mut mapping);
    if let Some(copy) = rewriter.ir.block(entry).next().map(|block| block.id) {
        rewriter.inline_block(copy, Place::End(entry), &[]);
    }
    let exits = rewriter.ir.region(region).ops().filter(|op| op.is(gpu::TERMINATOR));
    for exit in exits.map(|op| op.id).collect::<Vec<_>>() {
        rewriter.go_to(exit);
        rewriter.replace_with(exit, rewriter.build(gpu::RETURN));
    }
    kernel
}

fn referenced_names(attr: Attr, names: &mut Vec<Name>) {
    match attr.kind() {
        AttrKind::SymbolRef(path) => names.extend(path.last()),
        AttrKind::Array(items) => items.iter().for_each(|&item| referenced_names(item, names)),
        AttrKind::Dictionary(entries) => entries.iter().for_each(|entry| referenced_names(entry.value, names)),
        _ => {}
    }
}

/// Copies the host's symbols that the kernel refers to, directly or not.
fn copy_dependencies(ir: &mut Ir, kernel: OpId, host: &Symbols, device: &mut Symbols) {
    let mut pending = vec![kernel];
    while let Some(symbol) = pending.pop() {
        let (mut names, mut scopes) = (Vec::new(), vec![ir.op(symbol)]);
        ir.op(symbol).all_attrs().iter().for_each(|entry| referenced_names(entry.value, &mut names));
        while let Some(scope) = scopes.pop() {
            for op in scope.children() {
                op.all_attrs().iter().for_each(|entry| referenced_names(entry.value, &mut names));
                scopes.extend((!op.has(Trait::SymbolTable)).then_some(op));
            }
        }
        for name in names {
            if let Some(&original) = host.by_name.get(&name).filter(|_| !device.by_name.contains_key(&name)) {
                let copy = ir.clone_op(original, &mut Mapping::default());
                device.insert(ir, copy, name, None);
                pending.push(copy);
            }
        }
    }
}

fn call_kernel(rewriter: &mut Rewriter, launch: OpId, kernel: Attr, arguments: &[ValueId]) {
    // Both ops start with the same operand groups.
    let view = rewriter.op(launch);
    let groups = (0..view.def().operands.len()).map(|group| view.values_of(Field::Operands(group)).ids());
    let state = groups.fold(rewriter.build(gpu::LAUNCH_FUNC), |state, group| state.group(group));
    let state = state.group(arguments).attr(field::kernel, kernel).results(view.results().types());
    rewriter.replace_with(launch, state);
}
