// RUN: gpuir-translate --mlir-to-llvmir %s | diff %S/Inputs/debug-info.ll -

#file = #llvm.di_file<"heat.f90" in "/src \"q\"">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_Fortran95, file = #file, producer = "demo", isOptimized = true, emissionKind = Full, nameTableKind = None, splitDebugFilename = "heat.dwo">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#void = #llvm.di_basic_type<tag = DW_TAG_unspecified_type, name = "void">
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, sizeInBits = 64, alignInBits = 64, offsetInBits = 8, dwarfAddressSpace = 0, extraData = #int>
#cell = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "cell", file = #file, line = 3, scope = #file, flags = "Public|TypePassByValue", sizeInBits = 128, elements = #next>
#length = #llvm.di_local_variable<scope = #llvm.di_subprogram<scope = #file, name = "outer", file = #file, subprogramFlags = Optimized>, name = "n", type = #int, flags = Artificial>
#row = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, dataLocation = <[DW_OP_push_object_address, DW_OP_deref]>, rank = <[DW_OP_constu(2)]>, allocated = <[DW_OP_lit0]>, associated = <[DW_OP_dup]>, elements = #llvm.di_subrange<count = 0 : i64, lowerBound = -1 : i32>, #llvm.di_subrange<upperBound = #length, stride = #llvm.di_expression<[DW_OP_plus_uconst(8)]>>, #llvm.di_generic_subrange<count = #llvm.di_expression<[DW_OP_consts(4)]>, lowerBound = #length, stride = #llvm.di_expression<[DW_OP_deref]>>>
#text = #llvm.di_string_type<tag = DW_TAG_string_type, name = "text", sizeInBits = 80, alignInBits = 8, stringLength = #length, stringLengthExp = <[DW_OP_deref]>, stringLocationExp = <[DW_OP_deref]>, encoding = DW_ATE_ASCII>
#empty = #llvm.di_composite_type<tag = DW_TAG_union_type, name = "", flags = FwdDecl>
#module = #llvm.di_module<file = #file, scope = #unit, name = "grid", configMacros = "-DX", includePath = "/inc", apinotes = "notes", line = 1, isDecl = true>
#space = #llvm.di_namespace<name = "inner", scope = #module, exportSymbols = true>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #cell, #row, #text, #void, #empty>
#step_self = #llvm.di_subprogram<recId = distinct[2]<>, isRecSelf = true>
#step = #llvm.di_subprogram<recId = distinct[2]<>, id = distinct[3]<>, compileUnit = #unit, scope = #space, name = "step", linkageName = "step_", file = #file, line = 10, scopeLine = 11, subprogramFlags = "LocalToUnit|Definition|Optimized", type = #signature, retainedNodes = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #step_self, entity = #module, file = #file, line = 12, name = "g">>
#helper = #llvm.di_subprogram<id = distinct[4]<>, compileUnit = #unit, scope = #file, name = "helper", file = #file, subprogramFlags = Definition, type = #llvm.di_subroutine_type<>, annotations = #llvm.di_annotation<name = "key", value = "value">>
#block = #llvm.di_lexical_block<scope = #step, file = #file, line = 13, column = 2>
#other = #llvm.di_lexical_block_file<scope = #step, file = #file, discriminator = 0>
#x = #llvm.di_local_variable<scope = #block, name = "x", file = #file, line = 14, arg = 1, alignInBits = 32, type = #int>
#label = #llvm.di_label<scope = #block, name = "again", file = #file, line = 15>
#total = #llvm.di_global_variable<scope = #module, name = "total", linkageName = "total_", file = #file, line = 2, type = #int, isLocalToUnit = true, isDefined = true, alignInBits = 32>
#shared = #llvm.di_global_variable<scope = #llvm.di_common_block<scope = #helper, name = "common", file = #file, line = 4>, name = "shared", file = #file, line = 0, type = #int>

llvm.mlir.global @total(0 : i32) {dbg_exprs = [#llvm.di_global_variable_expression<var = #total, expr = <>>, #llvm.di_global_variable_expression<var = #shared, expr = <[DW_OP_LLVM_convert(16, DW_ATE_signed)]>>]} : i32

llvm.func @declared() loc(fused<#llvm.di_subprogram<scope = #file, name = "declared", file = #file, subprogramFlags = Virtual>>["heat.f90":1:1])

llvm.func @step(%x: i32, %p: !llvm.ptr) {
  llvm.intr.dbg.value #x #llvm.di_expression<[DW_OP_LLVM_fragment(8, 8), DW_OP_LLVM_fragment(4, 16)]> = %x : i32 loc(fused<#block>["heat.f90":14:3])
  llvm.intr.dbg.declare #x = %p : !llvm.ptr loc(fused<#block>["heat.f90":14:0])
  llvm.intr.dbg.label #label loc(fused<#block>["heat.f90":15:1])
  llvm.intr.dbg.value #x = %x : i32 loc(unknown)
  %inlined = llvm.add %x, %x : i32 loc(callsite(fused<#helper>["heat.f90":30:1] at "heat.f90":16:5))
  %no_scope = llvm.add %x, %x : i32 loc(callsite("heat.f90":30:1 at "name"("heat.f90":17:5)))
  %same_line = llvm.add %x, %x : i32 loc(fused[fused<#block>["heat.f90":18:1], fused<#block>["heat.f90":18:9]])
  %two_lines = llvm.add %x, %x : i32 loc(fused[fused<#block>["heat.f90":18:1], fused<#other>["heat.f90":19:1]])
  %two_calls = llvm.add %x, %x : i32 loc(fused[callsite(fused<#helper>["heat.f90":30:1] at "heat.f90":16:5), callsite(fused<#helper>["heat.f90":30:1] at "heat.f90":20:5)])
  llvm.br ^next(%x : i32) {loop_annotation = #llvm.loop_annotation<mustProgress = true, startLoc = loc(fused<#step>["heat.f90":21:1])>} loc("heat.f90":21:70000)
^next(%y: i32 loc("heat.f90":22:1)):
  llvm.return loc(unknown)
} loc(fused<#step>["heat.f90":10:1])
