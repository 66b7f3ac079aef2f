// RUN: gpuir-opt %s --convert-func-to-llvm=index-bitwidth=32 | FileCheck %s

func.func private @external(memref<f32>, i32 {llvm.noundef}) -> memref<f32> attributes {llvm.emit_c_interface, llvm.readnone}
func.func @pair(%n: index) -> (index, index) attributes {llvm.emit_c_interface, llvm.linkage = #llvm.linkage<weak>} {
  %0:2 = call @pair(%n) : (index) -> (index, index)
  return %0#1, %0#0 : index, index
}
func.func @unranked(%u: memref<*xf32>) -> memref<*xf32> {
  return %u : memref<*xf32>
}
func.func @bare(%m: memref<f32>) -> memref<f32> attributes {llvm.bareptr} {
  return %m : memref<f32>
}
func.func @by_value(%n: index {llvm.byval = index}) -> index {
  %f = func.constant @pair : (index) -> (index, index)
  %0:2 = func.call_indirect %f(%n) : (index) -> (index, index)
  return %0#0 : index
}

// CHECK: llvm.func @malloc(i32) -> !llvm.ptr
// CHECK-NEXT: llvm.func private @external(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i32, %arg3: i32 {llvm.noundef}) -> !llvm.struct<(ptr, ptr, i32)> attributes {llvm.emit_c_interface, memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>, sym_visibility = "private"} {
// CHECK-NEXT: %0 = llvm.mlir.constant(1 : index) : i32
// CHECK-NEXT: %1 = llvm.alloca %0 x !llvm.struct<(ptr, ptr, i32)> : (i32) -> !llvm.ptr
// CHECK-NEXT: %2 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: %3 = llvm.insertvalue %arg0, %2[0] : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: %4 = llvm.insertvalue %arg1, %3[1] : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: %5 = llvm.insertvalue %arg2, %4[2] : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: %6 = llvm.mlir.constant(1 : index) : i32
// CHECK-NEXT: %7 = llvm.alloca %6 x !llvm.struct<(ptr, ptr, i32)> : (i32) -> !llvm.ptr
// CHECK-NEXT: llvm.store %5, %7 : !llvm.struct<(ptr, ptr, i32)>, !llvm.ptr
// CHECK-NEXT: llvm.call @_mlir_ciface_external(%1, %7, %arg3) : (!llvm.ptr, !llvm.ptr, i32) -> ()
// CHECK-NEXT: %8 = llvm.load %1 : !llvm.ptr -> !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: llvm.return %8 : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @_mlir_ciface_external(!llvm.ptr, !llvm.ptr, i32 {llvm.noundef}) attributes {llvm.emit_c_interface, sym_visibility = "private"}
// CHECK-NEXT: llvm.func weak @pair(%arg0: i32) -> !llvm.struct<(i32, i32)> attributes {llvm.emit_c_interface} {
// CHECK-NEXT: %0 = llvm.call @pair(%arg0) : (i32) -> !llvm.struct<(i32, i32)>
// CHECK-NEXT: %1 = llvm.extractvalue %0[0] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: %2 = llvm.extractvalue %0[1] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: %3 = llvm.mlir.poison : !llvm.struct<(i32, i32)>
// CHECK-NEXT: %4 = llvm.insertvalue %2, %3[0] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: %5 = llvm.insertvalue %1, %4[1] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: llvm.return %5 : !llvm.struct<(i32, i32)>
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @_mlir_ciface_pair(%arg0: !llvm.ptr, %arg1: i32) attributes {llvm.emit_c_interface} {
// CHECK-NEXT: %0 = llvm.call @pair(%arg1) : (i32) -> !llvm.struct<(i32, i32)>
// CHECK-NEXT: llvm.store %0, %arg0 : !llvm.struct<(i32, i32)>, !llvm.ptr
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @unranked(%arg0: i32, %arg1: !llvm.ptr) -> !llvm.struct<(i32, ptr)> {
// CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: %1 = llvm.insertvalue %arg0, %0[0] : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: %2 = llvm.insertvalue %arg1, %1[1] : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: %3 = llvm.mlir.constant(1 : index) : i32
// CHECK-NEXT: %4 = llvm.mlir.constant(2 : index) : i32
// CHECK-NEXT: %5 = llvm.mlir.constant(4 : index) : i32
// CHECK-NEXT: %6 = llvm.mlir.constant(8 : index) : i32
// CHECK-NEXT: %7 = llvm.mul %4, %6 : i32
// CHECK-NEXT: %8 = llvm.extractvalue %2[0] : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: %9 = llvm.mul %4, %8 : i32
// CHECK-NEXT: %10 = llvm.add %9, %3 : i32
// CHECK-NEXT: %11 = llvm.mul %10, %5 : i32
// CHECK-NEXT: %12 = llvm.add %7, %11 : i32
// CHECK-NEXT: %13 = llvm.call @malloc(%12) : (i32) -> !llvm.ptr
// CHECK-NEXT: %14 = llvm.extractvalue %2[1] : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: "llvm.intr.memcpy"(%13, %14, %12) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
// CHECK-NEXT: %15 = llvm.mlir.poison : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: %16 = llvm.extractvalue %2[0] : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: %17 = llvm.insertvalue %16, %15[0] : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: %18 = llvm.insertvalue %13, %17[1] : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: llvm.return %18 : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @bare(%arg0: !llvm.ptr) -> !llvm.ptr attributes {llvm.bareptr} {
// CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: %1 = llvm.insertvalue %arg0, %0[0] : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: %2 = llvm.insertvalue %arg0, %1[1] : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: %3 = llvm.mlir.constant(0 : index) : i32
// CHECK-NEXT: %4 = llvm.insertvalue %3, %2[2] : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: %5 = llvm.extractvalue %4[0] : !llvm.struct<(ptr, ptr, i32)>
// CHECK-NEXT: llvm.return %5 : !llvm.ptr
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @by_value(%arg0: !llvm.ptr {llvm.byval = i32}) -> i32 {
// CHECK-NEXT: %0 = llvm.load %arg0 : !llvm.ptr -> i32
// CHECK-NEXT: %1 = llvm.mlir.addressof @pair : !llvm.ptr
// CHECK-NEXT: %2 = llvm.call %1(%0) : !llvm.ptr, (i32) -> !llvm.struct<(i32, i32)>
// CHECK-NEXT: %3 = llvm.extractvalue %2[0] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: %4 = llvm.extractvalue %2[1] : !llvm.struct<(i32, i32)>
// CHECK-NEXT: llvm.return %3 : i32
// CHECK-NEXT: }
