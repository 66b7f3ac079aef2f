// RUN: gpuir-opt %s --gpu-eliminate-barriers --verify-results | FileCheck %s --implicit-check-not=gpu.barrier
// RUN: gpuir-opt %s --gpu-eliminate-barriers --match-mlir-text | FileCheck %s --check-prefix=MLIR

// CHECK-LABEL: @straight(
// CHECK: memref.store
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: memref.load
func.func @straight(%x: i32, %a: memref<4xi32> {llvm.noalias}, %b: memref<4xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    gpu.barrier
    memref.store %x, %a[%t] : memref<4xi32>
    gpu.barrier
    gpu.barrier
    %y = memref.load %a[%c0] : memref<4xi32>
    gpu.barrier
    memref.store %y, %b[%t] : memref<4xi32>
    gpu.barrier
    gpu.terminator
  }
  return
}

// The second barrier keeps a load ahead of the next iteration's store.
// CHECK-LABEL: @loop(
// CHECK-COUNT-2: gpu.barrier
func.func @loop(%x: i32, %a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %sum = scf.for %i = %c0 to %c4 step %c1 iter_args(%acc = %x) -> i32 {
      memref.store %acc, %a[%t] : memref<4xi32>
      gpu.barrier
      %y = memref.load %a[%i] : memref<4xi32>
      gpu.barrier
      scf.yield %y : i32
    }
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @selected(
// CHECK: gpu.barrier
func.func @selected(%x: i32, %c: i1, %out: memref<4xi32>) {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %either = arith.select %c, %a, %b : memref<4xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    memref.store %x, %a[%t] : memref<4xi32>
    memref.store %x, %b[%t] : memref<4xi32>
    gpu.barrier
    %y = memref.load %either[%c0] : memref<4xi32>
    memref.store %y, %out[%t] : memref<4xi32>
    gpu.terminator
  }
  return
}

// A caller may count on it.
// CHECK-LABEL: @synchronize(
// CHECK-NEXT: gpu.barrier
// MLIR-LABEL: @synchronize(
// MLIR-NEXT: return
func.func private @synchronize() {
  gpu.barrier
  gpu.barrier
  return
}
