#file = #llvm.di_file<"kernel.cu" in "/src">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 0>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, flags = Vector,
  elements = #llvm.di_subrange<count = 4 : i64>>
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_HIP, file = #file, isOptimized = true,
  emissionKind = Full>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "f", file = #file,
  line = 3, subprogramFlags = "Definition|Optimized",
  type = #llvm.di_subroutine_type<callingConvention = DW_CC_LLVM_DeviceKernel, types = #llvm.di_null_type, #pointer>>
#block = #llvm.di_lexical_block<scope = #function, file = #file, line = 4, column = 2>
#global = #llvm.di_global_variable<scope = #llvm.di_namespace<name = "n", exportSymbols = true>, file = #file, line = 1,
  type = #array, isDefined = true>

module attributes {
  own.numbers = [true, -3 : i8, 200 : ui8, -70000 : i32, -1 : index, -5 : si65, 18446744073709551616 : i200, 0 : i0,
    1.5 : f4E2M1FN, -2.0 : bf16, 0.25 : tf32, 1.0e300, -3.0 : f80, 0.5 : f128],
  own.names = [unit, "plain", "\00\FF" : i32, @a, @a::@b::@c, {b = 1, a}, distinct[2]<"payload">],
  own.arrays = [array<i1: true, false>, array<i16: -1, 2>, array<ui32: 4294967295>, array<i128: -1>, array<f32: 1.5>,
    array<i64>],
  own.elements = [dense<true> : vector<9xi1>, dense<[true, false, true]> : vector<3xi1>, dense<[-1, 2]> : vector<2xi3>,
    dense<7> : tensor<4000000000x4xi32>, dense<(1.0, 2.0)> : tensor<2xcomplex<f16>>, dense<> : tensor<0xf32>,
    dense<["a", "b"]> : tensor<2x!llvm.ptr>, dense<"a"> : tensor<2x!llvm.ptr>,
    sparse<[[0, 1], [1, 2]], [5, 6]> : tensor<2x3xi32>, dense_resource<weights> : tensor<2xi32>,
    dense_resource<absent> : tensor<2xi32>],
  own.types = [none, (i1, f8E5M2) -> tuple<si7, index>, vector<2x[4]xf16>, tensor<?x2xf64, "encoded">, tensor<*xi8>,
    memref<f32>, memref<?x4xf32, strided<[?, 1], offset: 2>, #gpu.address_space<workgroup>>, memref<*xf32>,
    memref<*xf32, 3>, !llvm.struct<"pair", (i32, ptr<1>)>],
  own.text = [affine_map<(d0)[s0] -> (d0 + s0)>, affine_set<(d0) : (d0 >= 0)>, #nvvm.target<chip = "sm_90">],
  own.debug = [#llvm.di_local_variable<scope = #block, name = "x", arg = 1, type = #int>,
    #llvm.di_label<scope = #llvm.di_lexical_block_file<scope = #block, discriminator = 2>, name = "out">,
    #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #function, entity = #file>,
    #llvm.di_global_variable_expression<var = #global, expr = <[DW_OP_deref, DW_OP_LLVM_fragment(0, 32)]>>,
    #llvm.loop_annotation<mustProgress = true, unroll = <count = 4 : i32>>]
} {
  func.func private @declared(i32) loc(fused<#function>["kernel.cu":3:1])

  // The loop uses %zero after its body does, and ^late is read before ^early defines what it uses.
  func.func @f(%n: index loc("n"), %m: memref<?xindex> loc(unknown), %c: i1) -> index {
    %zero = arith.constant 0 : index loc(callsite("inner"("a.py":1:2 to :9) at "b.py":3:4 to 5:6))
    %0 = arith.addi %zero, %zero : index loc(fused["a.py":1:1, "b.py":2:2])
    %1 = arith.addi %0, %zero : index
    %2 = arith.addi %zero, %zero : index
    %3 = arith.addi %2, %zero : index
    %sum:2 = scf.for %i = %zero to %n step %n iter_args(%a = %1, %b = %3) -> (index, index) {
      memref.store %zero, %m[%zero] : memref<?xindex>
      scf.yield %b, %a : index, index
    }
    cf.cond_br %c, ^early(%sum#0 : index), ^early(%sum#1 : index)
  ^late:
    %twice = arith.muli %value, %value : index
    return %twice : index
  ^early(%value: index):
    %buffer = memref.alloca(%value) {alignment = 16, own.mark} : memref<?xf32>
    cf.br ^late
  }
}

{-#
  dialect_resources: {builtin: {weights: "0x100000000100000002000000"}},
  external_resources: {tool: {flag: true, text: "words", blob: "0x04000000AABB"}}
#-}
