// RUN: gpuir-opt %s --verify-roundtrip | FileCheck %s
// CHECK: workgroup(%{{.*}} : memref<4xf32, 3>)
func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
      workgroup(%buffer : memref<4xf32, 3>) {
    gpu.terminator
  }
  return
}
