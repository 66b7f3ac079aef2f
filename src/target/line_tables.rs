//! Gives the functions of a lowered module the debug scopes that turn their locations into line tables.

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};

use super::{Backend, llvm_ir};
use crate::ir::{Attr, Ir, Loc, Name, Op, OpId, Param, Region, ValueId};
use crate::report::Position;
use crate::spec::attrs::llvm::{DI_COMPILE_UNIT, DI_FILE, DI_LEXICAL_BLOCK_FILE, DI_SUBPROGRAM, DI_SUBROUTINE_TYPE};
use crate::spec::cases::{Case, DIEmissionKind};
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

/// `Definition | Optimized`.
const SUBPROGRAM_FLAGS: i64 = 8 | 16;
/// PTX has no escapes in the name of a file, and no letters beyond ASCII.
const NOT_IN_PTX: &AsciiSet = &CONTROLS.add(b'"').add(b'\\').add(b'%');

/// A function that has debug info of its own keeps that.
pub fn add(ir: &mut Ir, module: OpId, backend: &dyn Backend) {
    let (source, is_ptx) = (ir.source.clone(), backend.has_own_assembler());
    let text = |bytes: &[u8]| {
        let encoded = is_ptx.then(|| Name::new(percent_encode(bytes, NOT_IN_PTX).to_string()));
        Param::Attr(Attr::string(encoded.unwrap_or_else(|| Name::new(bytes))))
    };
    let folder = text(std::env::current_dir().unwrap_or_default().as_os_str().as_encoded_bytes());
    let file = |name: Name| {
        Param::Attr(Attr::with_params(DI_FILE, &[(field::name, text(name.bytes())), (field::directory, folder)]))
    };
    let new_id = || (field::id, Param::Attr(Attr::distinct(Attr::UNIT)));
    // With more than directives, ptxas would make unoptimized code for a debugger.
    let kind = if is_ptx { DIEmissionKind::DebugDirectivesOnly } else { DIEmissionKind::LineTablesOnly };
    let unit = [
        new_id(),
        (field::sourceLanguage, Param::Text("DW_LANG_C".into())),
        (field::file, file(source.name().into())),
        (field::producer, text(b"gpuir")),
        (field::isOptimized, Param::Int(1)),
        (field::emissionKind, Param::Int(kind.value())),
    ];
    let unit = Attr::with_params(DI_COMPILE_UNIT, &unit);

    let lacks_scope = |op: &Op| op.is(llvm::FUNC) && op.body().is_some() && llvm_ir::subprogram(*op).is_none();
    for function in ir.op(module).children().filter(lacks_scope).map(|op| op.id).collect::<Vec<_>>() {
        let function = ir.op(function);
        let nowhere = Position { file: source.name().into(), line: 0, column: 0 };
        let start = Position::of(function.loc(), &source).unwrap_or(nowhere);
        let scope = [
            new_id(),
            (field::compileUnit, Param::Attr(unit)),
            (field::scope, file(start.file)),
            (field::name, text(function.symbol_name().map_or(&[], Name::bytes))),
            (field::file, file(start.file)),
            (field::line, Param::Int(start.line.into())),
            (field::scopeLine, Param::Int(start.line.into())),
            (field::subprogramFlags, Param::Int(SUBPROGRAM_FLAGS)),
            (field::r#type, Param::Attr(Attr::with_params(DI_SUBROUTINE_TYPE, &[]))),
        ];
        let scope = Attr::with_params(DI_SUBPROGRAM, &scope);
        // LLVM wants a location on every call, so what has none gets the line 0.
        let scoped = |loc: Loc| {
            let at = Position::of(loc, &source).unwrap_or(Position { file: start.file, ..nowhere });
            let inner = [
                (field::scope, Param::Attr(scope)),
                (field::file, file(at.file)),
                (field::discriminator, Param::Int(0)),
            ];
            let own = if at.file == start.file { scope } else { Attr::with_params(DI_LEXICAL_BLOCK_FILE, &inner) };
            Loc::from(Attr::fused_location(&[Attr::file_location(at.file, at.line, at.column)], Some(own)))
        };
        let ops: Vec<(OpId, Loc)> = function.preorder().map(|op| (op.id, scoped(op.loc()))).collect();
        let arguments = function.regions().flat_map(Region::blocks).flat_map(|block| block.arguments());
        let arguments: Vec<(ValueId, Loc)> = arguments.map(|value| (value.id, scoped(value.loc()))).collect();
        ops.into_iter().for_each(|(op, loc)| ir.set_loc(op, loc));
        arguments.into_iter().for_each(|(value, loc)| ir.set_argument_loc(value, loc));
    }
}
