//! The fields of each kind of debug-info node, in the order in which LLVM prints them.

use crate::ir::DialectKind;
use crate::spec::attrs::llvm::*;
use crate::spec::{FieldName, field};

/// How a parameter is printed. Unless said otherwise, one that is absent, empty, zero or false is left out.
#[derive(Clone, Copy)]
pub enum Form {
    Text,
    AlwaysText,
    Number,
    AlwaysNumber,
    Bool,
    AlwaysBool,
    /// A DWARF constant, and the one that is left out.
    Dwarf(&'static str),
    /// An enum, by its value; an empty spelling is left out.
    Choice(&'static [&'static str]),
    Flags,
    SubprogramFlags,
    /// Says 0 for a virtual function.
    VirtualIndex,
    /// A node or an expression, and its place among the operands, which decides how nodes are numbered.
    Child(u8),
    /// The same, but `null` when absent.
    AlwaysChild(u8),
    /// The same, or an integer.
    Bound(u8),
    /// The same, but an expression that is one signed constant prints as that.
    GenericBound(u8),
    List(u8),
    AlwaysList(u8),
    /// The variables of a compile unit.
    Variables(u8),
    Fixed(&'static str),
}

use Form::*;

/// The label in LLVM, the parameter in MLIR, and the form.
pub type Field = (&'static str, FieldName<'static>, Form);

const NO_PARAMETER: FieldName = FieldName::new("");
const TAG: Field = ("tag", field::tag, Dwarf(""));
const NAME: Field = ("name", field::name, Text);
const LINKAGE_NAME: Field = ("linkageName", field::linkageName, Text);
const LINE: Field = ("line", field::line, Number);
const SIZE: Field = ("size", field::sizeInBits, Number);
const ALIGN: Field = ("align", field::alignInBits, Number);
const ENCODING: Field = ("encoding", field::encoding, Dwarf(""));
const FLAGS: Field = ("flags", field::flags, Flags);
/// Scopes have their file first among the operands; variables have it after their scope.
const FILE_FIRST: Field = ("file", field::file, Child(0));
const FILE_LATER: Field = ("file", field::file, Child(3));
const SCOPE: Field = ("scope", field::scope, AlwaysChild(1));

#[rustfmt::skip]
pub fn of(kind: DialectKind) -> Option<(&'static str, &'static [Field])> {
    Some(match kind {
        DI_FILE => ("DIFile", &[("filename", field::name, AlwaysText), ("directory", field::directory, AlwaysText)]),
        DI_COMPILE_UNIT => ("DICompileUnit", &[
            ("language", field::sourceLanguage, Dwarf("")), FILE_FIRST, ("producer", field::producer, Text),
            ("isOptimized", field::isOptimized, AlwaysBool), ("runtimeVersion", NO_PARAMETER, Fixed("0")),
            ("splitDebugFilename", field::splitDebugFilename, Text),
            ("emissionKind", field::emissionKind, Choice(&["NoDebug", "FullDebug", "LineTablesOnly", "DebugDirectivesOnly"])),
            ("globals", NO_PARAMETER, Variables(1)), ("nameTableKind", field::nameTableKind, Choice(&["", "GNU", "None", "Apple"])),
        ]),
        DI_BASIC_TYPE => ("DIBasicType", &[("tag", field::tag, Dwarf("DW_TAG_base_type")), NAME, SIZE, ENCODING]),
        DI_STRING_TYPE => ("DIStringType", &[
            ("tag", field::tag, Dwarf("DW_TAG_string_type")), NAME, ("stringLength", field::stringLength, Child(0)),
            ("stringLengthExpression", field::stringLengthExp, Child(1)),
            ("stringLocationExpression", field::stringLocationExp, Child(2)), SIZE, ALIGN, ENCODING,
        ]),
        DI_DERIVED_TYPE => ("DIDerivedType", &[
            TAG, NAME, ("baseType", field::baseType, AlwaysChild(0)), SIZE, ALIGN, ("offset", field::offsetInBits, Number),
            ("extraData", field::extraData, Child(1)), ("dwarfAddressSpace", field::dwarfAddressSpace, AlwaysNumber),
        ]),
        DI_COMPOSITE_TYPE => ("DICompositeType", &[
            TAG, NAME, ("scope", field::scope, Child(1)), FILE_FIRST, LINE, ("baseType", field::baseType, Child(2)), SIZE, ALIGN,
            FLAGS, ("elements", field::elements, List(3)), ("dataLocation", field::dataLocation, Child(4)),
            ("associated", field::associated, Child(5)), ("allocated", field::allocated, Child(6)), ("rank", field::rank, Child(7)),
        ]),
        DI_SUBROUTINE_TYPE => ("DISubroutineType", &[
            ("cc", field::callingConvention, Dwarf("")), ("types", field::types, AlwaysList(0)),
        ]),
        DI_SUBRANGE => ("DISubrange", &[
            ("count", field::count, Bound(0)), ("lowerBound", field::lowerBound, Bound(1)),
            ("upperBound", field::upperBound, Bound(2)), ("stride", field::stride, Bound(3)),
        ]),
        DI_GENERIC_SUBRANGE => ("DIGenericSubrange", &[
            ("count", field::count, GenericBound(0)), ("lowerBound", field::lowerBound, GenericBound(1)),
            ("upperBound", field::upperBound, GenericBound(2)), ("stride", field::stride, GenericBound(3)),
        ]),
        DI_SUBPROGRAM => ("DISubprogram", &[
            NAME, LINKAGE_NAME, SCOPE, FILE_FIRST, LINE, ("type", field::r#type, Child(2)), ("scopeLine", field::scopeLine, Number),
            ("virtualIndex", field::subprogramFlags, VirtualIndex), ("spFlags", field::subprogramFlags, SubprogramFlags),
            ("unit", field::compileUnit, Child(3)), ("retainedNodes", field::retainedNodes, List(4)),
            ("annotations", field::annotations, List(5)),
        ]),
        DI_LEXICAL_BLOCK => ("DILexicalBlock", &[SCOPE, FILE_FIRST, LINE, ("column", field::column, Number)]),
        DI_LEXICAL_BLOCK_FILE => ("DILexicalBlockFile", &[
            SCOPE, FILE_FIRST, ("discriminator", field::discriminator, AlwaysNumber),
        ]),
        DI_NAMESPACE => ("DINamespace", &[NAME, SCOPE, ("exportSymbols", field::exportSymbols, Bool)]),
        DI_MODULE => ("DIModule", &[
            SCOPE, NAME, ("configMacros", field::configMacros, Text), ("includePath", field::includePath, Text),
            ("apinotes", field::apinotes, Text), FILE_FIRST, LINE, ("isDecl", field::isDecl, Bool),
        ]),
        DI_COMMON_BLOCK => ("DICommonBlock", &[SCOPE, ("declaration", field::decl, AlwaysChild(2)), NAME, FILE_LATER, LINE]),
        DI_LOCAL_VARIABLE => ("DILocalVariable", &[
            NAME, ("arg", field::arg, Number), SCOPE, FILE_LATER, LINE, ("type", field::r#type, Child(4)), FLAGS, ALIGN,
        ]),
        DI_GLOBAL_VARIABLE => ("DIGlobalVariable", &[
            NAME, LINKAGE_NAME, SCOPE, FILE_LATER, LINE, ("type", field::r#type, Child(4)),
            ("isLocal", field::isLocalToUnit, AlwaysBool), ("isDefinition", field::isDefined, AlwaysBool), ALIGN,
        ]),
        DI_GLOBAL_VARIABLE_EXPRESSION => ("DIGlobalVariableExpression", &[
            ("var", field::var, Child(0)), ("expr", field::expr, AlwaysChild(1)),
        ]),
        DI_LABEL => ("DILabel", &[SCOPE, NAME, FILE_LATER, LINE]),
        DI_IMPORTED_ENTITY => ("DIImportedEntity", &[
            TAG, NAME, SCOPE, ("entity", field::entity, Child(2)), FILE_LATER, LINE, ("elements", field::elements, List(4)),
        ]),
        _ => return None,
    })
}

/// Each flag's mask and value, in the order in which LLVM prints them.
pub fn type_flags() -> impl Iterator<Item = (i64, i64, &'static str)> {
    const BITS: &str = "FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete \
        ObjectPointer Vector StaticMember LValueReference RValueReference ExportSymbols - - IntroducedVirtual BitField \
        NoReturn - TypePassByValue TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian \
        AllCallsDescribed";
    let access = ["Private", "Protected", "Public"].into_iter().zip(1..).map(|(name, value)| (3, value, name));
    let inheritance = ["SingleInheritance", "MultipleInheritance", "VirtualInheritance"].into_iter().zip(1..);
    let inheritance = inheritance.map(|(name, value)| (3 << 16, value << 16, name));
    access.chain(inheritance).chain([(36, 36, "IndirectVirtualBase")]).chain(single_bits(BITS, 2))
}

pub fn subprogram_flags() -> impl Iterator<Item = (i64, i64, &'static str)> {
    const BITS: &str = "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram \
        Deleted - ObjCDirect";
    single_bits(BITS, 0)
}

fn single_bits(names: &'static str, first: u32) -> impl Iterator<Item = (i64, i64, &'static str)> {
    names.split(' ').zip(first..).filter(|&(name, _)| name != "-").map(|(name, bit)| (1 << bit, 1 << bit, name))
}
