// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

#file = #llvm.di_file<"a.c" in "/src">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = true, emissionKind = Full>
#program = #llvm.di_subprogram<compileUnit = #unit, scope = #file, name = "f", subprogramFlags = "Definition|Optimized">
#variable = #llvm.di_local_variable<scope = #program, name = "n", type = #int, flags = Artificial>
#root = #llvm.tbaa_root<id = "root">
#scalar = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<base_type = #scalar, access_type = #scalar, offset = 0>
#loop = #llvm.loop_annotation<unroll = <count = 4 : i32>, mustProgress = true>
llvm.comdat @groups {
  llvm.comdat_selector @one any
}
llvm.mlir.global private unnamed_addr constant @text("hi\00")
llvm.mlir.global weak hidden thread_local @counter(0 : i32) comdat(@groups::@one) {alignment = 4} : i32
llvm.mlir.global internal @pointer() : !llvm.ptr {
  %0 = llvm.mlir.addressof @counter : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.alias internal @other : i32 {
  %0 = llvm.mlir.addressof @counter : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.global_ctors ctors = [@start], priorities = [7 : i32], data = [#llvm.zero]
llvm.module_flags [#llvm.mlir.module_flag<max, "level", 2 : i32>]
llvm.func @printf(!llvm.ptr {llvm.nocapture}, ...) -> i32
llvm.func @types(!llvm.struct<"node", packed (i8, !llvm.array<2 x struct<()>>)>, !llvm.ptr<3>, !llvm.target<"spirv.Image", i32, 1>)
llvm.func internal fastcc @start() attributes {no_inline} {
  llvm.return
}
llvm.func @arithmetic(%a: i32, %x: vector<2xf32>) -> i1 {
  %0 = llvm.add %a, %a overflow<nuw, nsw> : i32
  %1 = llvm.udiv exact %0, %a : i32
  %2 = llvm.zext nneg %1 : i32 to i64
  %3 = llvm.fcmp "olt" %x, %x {fastmathFlags = #llvm.fastmath<fast>} : vector<2xf32>
  %4 = llvm.intr.fma(%x, %x, %x) : (vector<2xf32>, vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  %5 = llvm.shufflevector %x, %4 [0, 3, -1] : vector<2xf32>
  %6 = llvm.icmp "ule" %0, %a : i32
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed)]> = %a : i32
  llvm.return %6 : i1
}
llvm.func @memory(%n: i64, %a: i32) {
  %0 = llvm.alloca %n x !llvm.struct<(i32, array<4 x f32>)> {alignment = 8} : (i64) -> !llvm.ptr
  %1 = llvm.getelementptr inbounds|nuw %0[%n, 1, %a] : (!llvm.ptr, i64, i32) -> !llvm.ptr, !llvm.struct<(i32, array<4 x f32>)>
  %2 = llvm.load volatile %1 atomic syncscope("agent") acquire {alignment = 4} : !llvm.ptr -> i32
  llvm.store %2, %0 {tbaa = [#tag]} : i32, !llvm.ptr
  %3 = llvm.cmpxchg weak %0, %a, %2 acq_rel monotonic : !llvm.ptr, i32
  %4 = llvm.extractvalue %3[0] : !llvm.struct<(i32, i1)>
  %5 = llvm.atomicrmw _xor %0, %4 seq_cst : !llvm.ptr, i32
  llvm.return
}
llvm.func @control(%a: i32, %c: i1, %p: !llvm.ptr) attributes {personality = @printf} {
  %0 = llvm.call tail @printf(%p, %a) vararg(!llvm.func<i32 (ptr, ...)>) ["cold"(%a : i32)] : (!llvm.ptr {llvm.noundef}, i32) -> i32
  llvm.switch %0 : i32, ^bb1 [ -1: ^bb2(%a : i32), 4: ^bb1 ]
^bb1:
  llvm.invoke %p(%a) to ^bb2(%a : i32) unwind ^bb3 : !llvm.ptr, (i32) -> ()
^bb2(%1: i32):
  llvm.cond_br %c weights([1, 9]), ^bb1, ^bb2(%1 : i32) {loop_annotation = #loop}
^bb3:
  %2 = llvm.landingpad cleanup : i32
  llvm.resume %2 : i32
}

// CHECK: #di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
// CHECK-NEXT: #di_file = #llvm.di_file<"a.c" in "/src">
// CHECK-NEXT: #loop_unroll = #llvm.loop_unroll<count = 4 : i32>
// CHECK-NEXT: #tbaa_root = #llvm.tbaa_root<id = "root">
// CHECK-NEXT: #di_compile_unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #di_file, isOptimized = true, emissionKind = Full>
// CHECK-NEXT: #loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll, mustProgress = true>
// CHECK-NEXT: #di_subprogram = #llvm.di_subprogram<compileUnit = #di_compile_unit, scope = #di_file, name = "f", subprogramFlags = "Definition|Optimized">
// CHECK-NEXT: #tbaa_type_desc = #llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root, 0>}>
// CHECK-NEXT: #di_local_variable = #llvm.di_local_variable<scope = #di_subprogram, name = "n", type = #di_basic_type, flags = Artificial>
// CHECK-NEXT: #tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
// CHECK-NEXT: module {
// CHECK-NEXT: llvm.comdat @groups {
// CHECK-NEXT: llvm.comdat_selector @one any
// CHECK-NEXT: }
// CHECK-NEXT: llvm.mlir.global private unnamed_addr constant @text("hi\00") {addr_space = 0 : i32}
// CHECK-NEXT: llvm.mlir.global weak hidden thread_local @counter(0 : i32) comdat(@groups::@one) {addr_space = 0 : i32, alignment = 4 : i64} : i32
// CHECK-NEXT: llvm.mlir.global internal @pointer() {addr_space = 0 : i32} : !llvm.ptr {
// CHECK-NEXT: %0 = llvm.mlir.addressof @counter : !llvm.ptr
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
// CHECK-NEXT: }
// CHECK-NEXT: llvm.mlir.alias internal @other : i32 {
// CHECK-NEXT: %0 = llvm.mlir.addressof @counter : !llvm.ptr
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
// CHECK-NEXT: }
// CHECK-NEXT: llvm.mlir.global_ctors ctors = [@start], priorities = [7 : i32], data = [#llvm.zero]
// CHECK-NEXT: llvm.module_flags [#llvm.mlir.module_flag<max, "level", 2 : i32>]
// CHECK-NEXT: llvm.func @printf(!llvm.ptr {llvm.nocapture}, ...) -> i32
// CHECK-NEXT: llvm.func @types(!llvm.struct<"node", packed (i8, array<2 x struct<()>>)>, !llvm.ptr<3>, !llvm.target<"spirv.Image", i32, 1>)
// CHECK-NEXT: llvm.func internal fastcc @start() attributes {no_inline} {
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @arithmetic(%arg0: i32, %arg1: vector<2xf32>) -> i1 {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: %1 = llvm.udiv exact %0, %arg0 : i32
// CHECK-NEXT: %2 = llvm.zext nneg %1 : i32 to i64
// CHECK-NEXT: %3 = llvm.fcmp "olt" %arg1, %arg1 {fastmathFlags = #llvm.fastmath<fast>} : vector<2xf32>
// CHECK-NEXT: %4 = llvm.intr.fma(%arg1, %arg1, %arg1) : (vector<2xf32>, vector<2xf32>, vector<2xf32>) -> vector<2xf32>
// CHECK-NEXT: %5 = llvm.shufflevector %arg1, %4 [0, 3, -1] : vector<2xf32>
// CHECK-NEXT: %6 = llvm.icmp "ule" %0, %arg0 : i32
// CHECK-NEXT: llvm.intr.dbg.value #di_local_variable #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed)]> = %arg0 : i32
// CHECK-NEXT: llvm.return %6 : i1
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @memory(%arg0: i64, %arg1: i32) {
// CHECK-NEXT: %0 = llvm.alloca %arg0 x !llvm.struct<(i32, array<4 x f32>)> {alignment = 8 : i64} : (i64) -> !llvm.ptr
// CHECK-NEXT: %1 = llvm.getelementptr inbounds|nuw %0[%arg0, 1, %arg1] : (!llvm.ptr, i64, i32) -> !llvm.ptr, !llvm.struct<(i32, array<4 x f32>)>
// CHECK-NEXT: %2 = llvm.load volatile %1 atomic syncscope("agent") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
// CHECK-NEXT: llvm.store %2, %0 {tbaa = [#tbaa_tag]} : i32, !llvm.ptr
// CHECK-NEXT: %3 = llvm.cmpxchg weak %0, %arg1, %2 acq_rel monotonic : !llvm.ptr, i32
// CHECK-NEXT: %4 = llvm.extractvalue %3[0] : !llvm.struct<(i32, i1)>
// CHECK-NEXT: %5 = llvm.atomicrmw _xor %0, %4 seq_cst : !llvm.ptr, i32
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @control(%arg0: i32, %arg1: i1, %arg2: !llvm.ptr) attributes {personality = @printf} {
// CHECK-NEXT: %0 = llvm.call tail @printf(%arg2, %arg0) vararg(!llvm.func<i32 (ptr, ...)>) ["cold"(%arg0 : i32)] : (!llvm.ptr {llvm.noundef}, i32) -> i32
// CHECK-NEXT: llvm.switch %0 : i32, ^bb1 [
// CHECK-NEXT: -1: ^bb2(%arg0 : i32),
// CHECK-NEXT: 4: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.invoke %arg2(%arg0) to ^bb2(%arg0 : i32) unwind ^bb3 : !llvm.ptr, (i32) -> ()
// CHECK-NEXT: ^bb2(%1: i32):
// CHECK-NEXT: llvm.cond_br %arg1 weights([1, 9]), ^bb1, ^bb2(%1 : i32) {loop_annotation = #loop_annotation}
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: %2 = llvm.landingpad cleanup : i32
// CHECK-NEXT: llvm.resume %2 : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
