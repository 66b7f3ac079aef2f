// RUN: gpuir-opt %s --pass-pipeline='builtin.module(gpu.module(convert-to-llvm{dynamic=true}),convert-to-llvm)' | FileCheck %s

func.func @host(%m: memref<f32>, %c: i1) -> f32 {
  cf.cond_br %c, ^bb1, ^bb1
^bb1:
  %0 = memref.load %m[] : memref<f32>
  %1 = math.sqrt %0 : f32
  %2 = arith.addf %0, %1 : f32
  return %2 : f32
}
gpu.module @device [#nvvm.target] {
  gpu.func @kernel(%x: f32) kernel {
    %0 = gpu.thread_id x
    %1 = math.exp %x : f32
    gpu.return
  }
}

// CHECK: llvm.func @host(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i1) -> f32 {
// CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: %1 = llvm.insertvalue %arg0, %0[0] : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: %2 = llvm.insertvalue %arg1, %1[1] : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: %3 = llvm.insertvalue %arg2, %2[2] : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: llvm.cond_br %arg3, ^bb1, ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %4 = llvm.extractvalue %3[1] : !llvm.struct<(ptr, ptr, i64)>
// CHECK-NEXT: %5 = llvm.load %4 : !llvm.ptr -> f32
// CHECK-NEXT: %6 = llvm.intr.sqrt(%5) : (f32) -> f32
// CHECK-NEXT: %7 = llvm.fadd %5, %6 : f32
// CHECK-NEXT: llvm.return %7 : f32
// CHECK-NEXT: }
// CHECK-NEXT: gpu.module @device [#nvvm.target] {
// CHECK-NEXT: llvm.func @__nv_expf(f32) -> f32
// CHECK-NEXT: llvm.func @kernel(%arg0: f32) attributes {gpu.kernel, nvvm.kernel} {
// CHECK-NEXT: %0 = nvvm.read.ptx.sreg.tid.x : i32
// CHECK-NEXT: %1 = llvm.sext %0 : i32 to i64
// CHECK-NEXT: %2 = llvm.call @__nv_expf(%arg0) : (f32) -> f32
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: }
