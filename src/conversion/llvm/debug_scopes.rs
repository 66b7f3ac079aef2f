//! `ensure-debug-info-scope-on-llvm-func`: gives each function the scope without which its lines are not emitted.

use crate::ir::{Attr, DialectKind, Ir, Location, Name, Op, OpId, Param};
use crate::report::Position;
use crate::spec::attrs::llvm::{DI_COMPILE_UNIT, DI_FILE, DI_LEXICAL_BLOCK_FILE, DI_SUBPROGRAM, DI_SUBROUTINE_TYPE};
use crate::spec::cases::{Case, DIEmissionKind, DISubprogramFlags};
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

fn file(path: Name) -> Attr {
    let (folder, name) = path
        .as_str()
        .rsplit_once('/')
        .map_or(("", path.as_str()), |(it, name)| (if it.is_empty() { "/" } else { it }, name));
    Attr::with_params(DI_FILE, &[text(field::name, name), text(field::directory, folder)])
}

fn text(name: FieldName<'static>, value: &str) -> (FieldName<'static>, Param) {
    (name, Param::Attr(Attr::string(value)))
}

/// The metadata of a location that is fused with some, if it is of this kind.
fn metadata(op: Op, kind: DialectKind) -> Option<Attr> {
    let Location::Fused { metadata, .. } = op.loc().to_attr(&op.ir.source).as_location()? else { return None };
    metadata.filter(|attr| attr.is(kind))
}

/// The location, within a scope for its own file.
fn in_file(ir: &Ir, loc: Attr, scope: Attr) -> Attr {
    let Some(position) = Position::of(loc.into(), &ir.source) else { return loc };
    let (callee, caller) = match loc.as_location() {
        Some(Location::CallSite { callee, caller }) => (callee, Some(caller)),
        _ => (loc, None),
    };
    let parts = [
        (field::scope, Param::Attr(scope)),
        (field::file, Param::Attr(file(position.file))),
        (field::discriminator, Param::Int(0)),
    ];
    let block = Attr::with_params(DI_LEXICAL_BLOCK_FILE, &parts);
    let is_nested = matches!(callee.as_location(), Some(Location::CallSite { .. }));
    let inner = if is_nested { in_file(ir, callee, block) } else { Attr::fused_location(&[callee], Some(block)) };
    caller.map_or(inner, |caller| Attr::location(Location::CallSite { callee: inner, caller }))
}

pub fn run(ir: &mut Ir, module: OpId, emission: DIEmissionKind) {
    let place = |op: Op| Position::of(op.loc(), &op.ir.source);
    let unit = metadata(ir.op(module), DI_COMPILE_UNIT).unwrap_or_else(|| {
        let parts = [
            (field::id, Param::Attr(Attr::distinct(Attr::UNIT))),
            (field::sourceLanguage, Param::Text("DW_LANG_C".into())),
            (field::file, Param::Attr(file(place(ir.op(module)).map_or("<unknown>".into(), |it| it.file)))),
            text(field::producer, "MLIR"),
            (field::isOptimized, Param::Int(1)),
            (field::emissionKind, Param::Int(emission.value())),
        ];
        Attr::with_params(DI_COMPILE_UNIT, &parts)
    });
    let ty = Attr::with_params(DI_SUBROUTINE_TYPE, &[(field::callingConvention, Param::Text("DW_CC_normal".into()))]);
    let bare = ir.op(module).preorder().filter(|&op| op.is(llvm::FUNC) && metadata(op, DI_SUBPROGRAM).is_none());
    for id in bare.map(|op| op.id).collect::<Vec<_>>() {
        let (function, position) = (ir.op(id), place(ir.op(id)));
        let own_file = position.map_or(unit.param(field::file), |it| Param::Attr(file(it.file)));
        let (name, line) =
            (function.symbol_name().map_or("", Name::as_str), Param::Int(position.map_or(1, |it| it.line.into())));
        let mut flags = DISubprogramFlags::OPTIMIZED;
        let mut parts =
            vec![(field::scope, own_file), (field::file, own_file), (field::line, line), (field::scopeLine, line)];
        if function.body().is_some() {
            flags = flags | DISubprogramFlags::DEFINITION;
            parts.extend([
                (field::id, Param::Attr(Attr::distinct(Attr::UNIT))),
                (field::compileUnit, Param::Attr(unit)),
            ]);
        }
        parts.extend([text(field::name, name), text(field::linkageName, name)]);
        parts.extend([(field::subprogramFlags, Param::Int(flags.0)), (field::r#type, Param::Attr(ty))]);
        let scope = Attr::with_params(DI_SUBPROGRAM, &parts);
        let is_foreign = |op: &Op| {
            let is_call = matches!(op.loc().to_attr(&ir.source).as_location(), Some(Location::CallSite { .. }));
            is_call || place(*op).zip(position).is_some_and(|(own, outer)| own.file != outer.file)
        };
        let foreign = function.preorder().skip(1).filter(is_foreign);
        let mut changes: Vec<_> = foreign.map(|op| (op.id, in_file(ir, op.loc().to_attr(&ir.source), scope))).collect();
        changes.push((
            id,
            Attr::location(Location::Fused { locations: &[function.loc().to_attr(&ir.source)], metadata: Some(scope) }),
        ));
        changes.into_iter().for_each(|(op, loc)| ir.set_loc(op, loc.into()));
    }
}
