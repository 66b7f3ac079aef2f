//! The dialects' attributes that have a binary form: a code, and then the parameters in the order of the definition.

use crate::dialects::llvm::syntax::dwarf::{self, Constants};
use crate::ir::{DialectKind, Param};
use crate::spec::attrs::llvm;
use crate::spec::{FieldName, ParamDef, ParamField, ParamKind, field};

/// For each dialect, its attributes by code.
const RECORDS: [(&str, &[DialectKind]); 1] = [(
    "llvm",
    &[
        llvm::DI_BASIC_TYPE,
        llvm::DI_COMPILE_UNIT,
        llvm::DI_COMPOSITE_TYPE,
        llvm::DI_DERIVED_TYPE,
        llvm::DI_EXPRESSION_ELEM,
        llvm::DI_EXPRESSION,
        llvm::DI_FILE,
        llvm::DI_GLOBAL_VARIABLE,
        llvm::DI_GLOBAL_VARIABLE_EXPRESSION,
        llvm::DI_IMPORTED_ENTITY,
        llvm::DI_LABEL,
        llvm::DI_LEXICAL_BLOCK,
        llvm::DI_LEXICAL_BLOCK_FILE,
        llvm::DI_LOCAL_VARIABLE,
        llvm::DI_NAMESPACE,
        llvm::DI_SUBPROGRAM,
        llvm::DI_SUBRANGE,
        llvm::DI_SUBROUTINE_TYPE,
        llvm::LOOP_ANNOTATION,
    ],
)];

/// The parameters whose form does not follow from their kind: of one attribute, or of all.
const EXCEPTIONS: [(Option<DialectKind>, FieldName, Part); 9] = [
    (Some(llvm::DI_BASIC_TYPE), field::name, Part::String),
    (Some(llvm::DI_FILE), field::name, Part::String),
    (Some(llvm::DI_FILE), field::directory, Part::String),
    (Some(llvm::DI_COMPILE_UNIT), field::splitDebugFilename, Part::Lost),
    (None, field::tag, Part::Constant(&dwarf::TAGS)),
    (None, field::encoding, Part::Constant(&dwarf::ENCODINGS)),
    (None, field::sourceLanguage, Part::Constant(&dwarf::LANGUAGES)),
    (None, field::callingConvention, Part::Constant(&dwarf::CALLING_CONVENTIONS)),
    (None, field::opcode, Part::Constant(&dwarf::OPERATIONS)),
];

/// How a parameter is stored.
#[derive(Clone, Copy)]
pub enum Part {
    Attr,
    OptionalAttr,
    /// A string attribute, as an index into the strings.
    String,
    Bool,
    Number,
    OptionalNumber,
    /// The number of a name, and 0 for none.
    Constant(&'static Constants),
    /// Each list starts with whether it has items.
    Attrs,
    Numbers,
    /// The binary form has no place for it.
    Lost,
}

fn of_dialect(dialect: &str) -> &'static [DialectKind] {
    RECORDS.iter().find(|(name, _)| *name == dialect).map_or(&[], |(_, kinds)| kinds)
}

pub fn by_code(dialect: &str, code: u64) -> Option<&'static ParamDef> {
    of_dialect(dialect).get(code as usize).map(|&kind| ParamDef::of(kind))
}

pub fn code_of(def: &ParamDef) -> Option<usize> {
    of_dialect(def.dialect).iter().position(|&kind| kind == def.kind)
}

pub fn part(def: &ParamDef, field: &ParamField) -> Part {
    let exception =
        EXCEPTIONS.iter().find(|(kind, name, _)| kind.is_none_or(|kind| kind == def.kind) && name.text() == field.name);
    let may_be_absent = field.optional && field.default.get() == Param::Absent;
    match (exception, &field.kind) {
        (Some(&(.., part)), _) => part,
        (_, ParamKind::Attr(_)) if may_be_absent => Part::OptionalAttr,
        (_, ParamKind::Attr(_)) => Part::Attr,
        (_, ParamKind::Bool) => Part::Bool,
        (_, ParamKind::List(item)) if matches!(**item, ParamKind::Attr(_)) => Part::Attrs,
        (_, ParamKind::List(_)) => Part::Numbers,
        _ if may_be_absent => Part::OptionalNumber,
        _ => Part::Number,
    }
}
