// REQUIRES: codegen
// RUN: split-file %s %t
// RUN: gpuir-opt %t/host.mlir --gpu-lower-to-rocdl-pipeline='chip=gfx90a binary-format=isa' | FileCheck %s
// RUN: gpuir-opt %t/host.mlir --gpu-lower-to-rocdl-pipeline='chip=gfx1100 index-bitwidth=32' \
// RUN:   | gpuir-translate --mlir-to-llvmir | FileCheck %s --check-prefix=HOST
// RUN: gpuir-opt %t/host.mlir --gpu-kernel-outlining --gpu-expand-portable-ops | FileCheck %s --check-prefix=MESSAGE
// RUN: not gpuir-opt %t/stuck.mlir --gpu-lower-to-rocdl-pipeline=chip=gfx90a 2>&1 | FileCheck %s --check-prefix=STUCK
// RUN: not gpuir-opt %t/cluster.mlir --gpu-lower-to-rocdl-pipeline=chip=gfx1100 2>&1 | FileCheck %s --check-prefix=CLUSTER

//--- host.mlir
// CHECK: llvm.call @mgpuMemAlloc
// CHECK: gpu.launch_func
// CHECK: llvm.call @mgpuMemcpy
// CHECK: gpu.binary @main_kernel
// CHECK-SAME: s_trap
// MESSAGE: gpu.printf "assertion failed: 100%% positive\0A"
// HOST: call void @mgpuLaunchKernel(
func.func @main(%result: memref<64xf32>, %start: f32) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %device = gpu.alloc() : memref<64xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %zero = arith.constant 0.0 : f32
    %row = vector.transfer_read %device[%tx], %zero : memref<64xf32>, vector<4xf32>
    %own = vector.reduction <add>, %row, %start : vector<4xf32> into f32
    %sum = gpu.subgroup_reduce add %own : (f32) -> f32
    %positive = arith.cmpf ogt, %sum, %zero : f32
    cf.assert %positive, "100% positive"
    memref.store %sum, %device[%tx] : memref<64xf32>
    gpu.terminator
  }
  gpu.memcpy %result, %device : memref<64xf32>, memref<64xf32>
  gpu.dealloc %device : memref<64xf32>
  return
}

//--- stuck.mlir
// STUCK: stuck.mlir:3:8: error: 'math.ipowi' op has no lowering
func.func @host(%x: i32) -> i32 {
  %0 = math.ipowi %x, %x : i32
  return %0 : i32
}

//--- cluster.mlir
// CLUSTER: error: 'gpu.subgroup_reduce' op has clusters that do not fit a subgroup of 32 lanes
gpu.module @device {
  gpu.func @wide(%x: i32) -> i32 {
    %0 = gpu.subgroup_reduce add %x cluster(size = 64) : (i32) -> i32
    gpu.return %0 : i32
  }
}
