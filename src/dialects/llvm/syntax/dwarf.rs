//! DWARF's named constants, which debug attributes hold as text, and the operations of a location expression.

use crate::ir::{Param, Result};
use crate::syntax::{Delimiter, Lists, ParamSyntax, Parser, Printer, Token};

const TAGS: &str = "null array_type class_type entry_point enumeration_type formal_parameter imported_declaration label \
    lexical_block member pointer_type reference_type compile_unit string_type structure_type subroutine_type typedef \
    union_type unspecified_parameters variant common_block common_inclusion inheritance inlined_subroutine module \
    ptr_to_member_type set_type subrange_type with_stmt access_declaration base_type catch_block const_type constant \
    enumerator file_type friend namelist namelist_item packed_type subprogram template_type_parameter \
    template_value_parameter thrown_type try_block variant_part variable volatile_type dwarf_procedure restrict_type \
    interface_type namespace imported_module unspecified_type partial_unit imported_unit condition shared_type \
    type_unit rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type atomic_type call_site \
    call_site_parameter skeleton_unit immutable_type MIPS_loop format_label function_template class_template GNU_BINCL \
    GNU_EINCL GNU_template_template_param GNU_template_parameter_pack GNU_formal_parameter_pack GNU_call_site \
    GNU_call_site_parameter APPLE_property SUN_function_template SUN_class_template SUN_struct_template \
    SUN_union_template SUN_indirect_inheritance SUN_codeflags SUN_memop_info SUN_omp_child_func SUN_rtti_descriptor \
    SUN_dtor_info SUN_dtor SUN_f90_interface SUN_fortran_vax_structure SUN_hi LLVM_ptrauth_type LLVM_annotation \
    ALTIUM_circ_type ALTIUM_mwa_circ_type ALTIUM_rev_carry_type ALTIUM_rom GHS_namespace GHS_using_namespace \
    GHS_using_declaration GHS_template_templ_param UPC_shared_type UPC_strict_type UPC_relaxed PGI_kanji_type \
    PGI_interface_block BORLAND_property BORLAND_Delphi_string BORLAND_Delphi_dynamic_array BORLAND_Delphi_set \
    BORLAND_Delphi_variant";

/// Numbered from 1, and the vendor's from 0x81.
const ENCODINGS: &str = "address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float \
    packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII";
const VENDOR_ENCODINGS: &str =
    "HP_complex_float HP_float128 HP_complex_float128 HP_floathpintel HP_imaginary_float90 HP_imaginary_float128";

const LANGUAGES: &str = "C C89 C99 C11 C17 C_plus_plus C_plus_plus_03 C_plus_plus_11 C_plus_plus_14 C_plus_plus_17 \
    C_plus_plus_20 C_sharp ObjC ObjC_plus_plus UPC OpenCL OpenCL_CPP CPP_for_OpenCL HIP SYCL Metal GLSL GLSL_ES HLSL \
    RenderScript GOOGLE_RenderScript Ada83 Ada95 Ada2005 Ada2012 Cobol74 Cobol85 Fortran77 Fortran90 Fortran95 \
    Fortran03 Fortran08 Fortran18 Pascal83 BORLAND_Delphi Modula2 Modula3 Java PLI D Python Go Haskell OCaml Rust \
    Swift Julia Dylan BLISS Kotlin Zig Crystal Mojo Ruby Move Hylo Assembly Mips_Assembler";

const CALLING_CONVENTIONS: &str = "normal program nocall pass_by_reference pass_by_value GNU_renesas_sh \
    GNU_borland_fastcall_i386 BORLAND_safecall BORLAND_stdcall BORLAND_pascal BORLAND_msfastcall BORLAND_msreturn \
    BORLAND_thiscall BORLAND_fastcall LLVM_vectorcall LLVM_Win64 LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP \
    LLVM_IntelOclBicc LLVM_SpirFunction LLVM_DeviceKernel LLVM_Swift LLVM_PreserveMost LLVM_PreserveAll \
    LLVM_X86RegCall LLVM_M68kRTD LLVM_PreserveNone LLVM_RISCVVectorCall LLVM_SwiftTail LLVM_RISCVVLSCall GDB_IBM_OpenCL";

/// Besides `lit`, `reg` and `breg`, each with a number below 32.
const OPERATIONS: &str = "addr deref const1u const1s const2u const2s const4u const4s const8u const8s constu consts dup \
    drop over pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor bra eq ge gt \
    le lt ne skip regx fbreg bregx piece deref_size xderef_size nop push_object_address call2 call4 call_ref \
    form_tls_address call_frame_cfa bit_piece implicit_value stack_value implicit_pointer addrx constx entry_value \
    const_type regval_type deref_type xderef_type convert reinterpret GNU_push_tls_address GNU_implicit_pointer \
    GNU_entry_value GNU_addr_index GNU_const_index HP_is_value HP_fltconst4 HP_fltconst8 HP_mod_range HP_unmod_range \
    HP_tls INTEL_bit_piece WASM_location WASM_location_int APPLE_uninit PGI_omp_thread_num LLVM_user LLVM_fragment \
    LLVM_convert LLVM_tag_offset LLVM_entry_value LLVM_implicit_pointer LLVM_arg LLVM_extract_bits_sext \
    LLVM_extract_bits_zext";

fn is_among(names: &str, prefix: &str, word: &str) -> bool {
    word.strip_prefix(prefix).is_some_and(|name| names.split(' ').any(|known| known == name))
}

fn encodings() -> impl Iterator<Item = (&'static str, u64)> {
    ENCODINGS.split(' ').zip(1..).chain(VENDOR_ENCODINGS.split(' ').zip(0x81..))
}

fn encoding_number(word: &str) -> Option<u64> {
    encodings().find(|&(name, _)| word.strip_prefix("DW_ATE_") == Some(name)).map(|(_, number)| number)
}

/// What follows `DW_ATE_` in the name of an encoding.
pub fn encoding_name(number: u64) -> Option<&'static str> {
    encodings().find(|&(_, known)| known == number).map(|(name, _)| name)
}

fn is_operation(word: &str) -> bool {
    let is_numbered = |prefix| word.strip_prefix(prefix).is_some_and(|digits| (0..32).any(|n| n.to_string() == digits));
    is_among(OPERATIONS, "DW_OP_", word) || ["DW_OP_lit", "DW_OP_reg", "DW_OP_breg"].into_iter().any(is_numbered)
}

fn parse_name(parser: &mut Parser, what: &str, is_known: fn(&str) -> bool) -> Result<Param> {
    let start = parser.span();
    match parser.keyword()? {
        "DW_TAG_null" if is_known("DW_TAG_null") => Ok(Param::Absent),
        word if is_known(word) => Ok(Param::Text(word.into())),
        word => Err(parser.error_at(start, format!("invalid debug info debug info {what} name: {word}"))),
    }
}

fn print_name(printer: &mut Printer, name: Param) {
    printer.text(name.text().map_or("", |name| name.as_str()));
}

pub const TAG: ParamSyntax = ParamSyntax {
    parse: |parser| parse_name(parser, "tag", |word| is_among(TAGS, "DW_TAG_", word)),
    print: print_name,
};

pub const ENCODING: ParamSyntax = ParamSyntax {
    parse: |parser| parse_name(parser, "encoding", |word| encoding_number(word).is_some()),
    print: print_name,
};

pub const LANGUAGE: ParamSyntax = ParamSyntax {
    parse: |parser| parse_name(parser, "language", |word| is_among(LANGUAGES, "DW_LANG_", word)),
    print: print_name,
};

pub const CALLING_CONVENTION: ParamSyntax = ParamSyntax {
    parse: |parser| parse_name(parser, "calling convention", |word| is_among(CALLING_CONVENTIONS, "DW_CC_", word)),
    print: print_name,
};

/// The operation whose arguments, after the first, are encodings.
const CONVERT: &str = "DW_OP_LLVM_convert";

pub fn parse_operation(parser: &mut Parser) -> Result<Vec<Param>> {
    let opcode = parse_name(parser, "operation encoding", is_operation)?;
    let mut arguments = Vec::new();
    if parser.eat(Token::LParen) {
        parser.list(Delimiter::None, |parser| {
            let takes_encoding = !arguments.is_empty() && opcode == Param::Text(CONVERT.into());
            let value = match if takes_encoding { parser.optional_keyword() } else { None } {
                Some(word) => encoding_number(word)
                    .ok_or_else(|| parser.error(format!("encountered unknown attribute encoding \"{word}\"")))?,
                None => parser.integer().map_err(|error| error.then(parser.error("expected integer operand")))?,
            };
            arguments.push(value as i64);
            Ok(())
        })?;
        parser.expect(Token::RParen)?;
    }
    Ok(vec![opcode, Param::from_ints(&arguments)])
}

pub fn print_operation(printer: &mut Printer, params: &[Param]) {
    print_name(printer, params[0]);
    let arguments = params[1].ints();
    for (index, &argument) in arguments.iter().enumerate() {
        printer.text(if index == 0 { "(" } else { ", " });
        match encoding_name(argument as u64).filter(|_| index > 0 && params[0] == Param::Text(CONVERT.into())) {
            Some(name) => printer.display(format_args!("DW_ATE_{name}")),
            None => printer.display(argument as u64),
        }
    }
    printer.text(if arguments.is_empty() { "" } else { ")" });
}
