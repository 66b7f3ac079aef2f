// Any level may be compared with any other.
// RUN: gpuir-opt %s --convert-scf-to-cf --convert-gpu-to-nvvm --convert-to-llvm --reconcile-unrealized-casts -o %t.llvm
// RUN: gpuir compare %s %t.llvm | FileCheck %s --check-prefix=SAME
// RUN: gpuir compare %t.llvm %t.llvm | FileCheck %s --check-prefix=SAME
// RUN: gpuir-opt %s --convert-gpu-to-rocdl='chipset=gfx90a use-bare-ptr-memref-call-conv' | gpuir compare %s - | FileCheck %s --check-prefix=SAME
// SAME: The same results: 7 functions on {{[0-9]+}} inputs; {{[0-9]+}} more skipped as undefined or too long; inexact floats within 1.5e-5

// RUN: sed 's/arith.maxsi/arith.maxui/' %s | not gpuir compare %s - | FileCheck %s --check-prefix=RESULT
// RESULT: The results of @larger differ: result 0 was {{-?[0-9]+}}, and is now -
// RESULT-NEXT: with argument 0:
// RESULT-NEXT: with argument 1:
func.func @larger(%a: i32, %b: i32) -> i32 {
  %0 = arith.maxsi %a, %b : i32
  return %0 : i32
}

// Only an edge value shows that this is not always true.
// RUN: sed 's/return %%grows :/return %%true :/' %s | not gpuir compare %s - | FileCheck %s --check-prefix=EDGE
// EDGE: The results of @grows differ: result 0 was false, and is now true
// EDGE-NEXT: with argument 0: 9223372036854775807
func.func @grows(%a: i64) -> i1 {
  %one = arith.constant 1 : i64
  %true = arith.constant true
  %next = arith.addi %a, %one : i64
  %grows = arith.cmpi sgt, %next, %a : i64
  return %grows : i1
}

// A form may be more defined than the first, but not less.
// RUN: sed 's/divui %%a, %%safe/divui %%a, %%b/' %s > %t.unsafe
// RUN: not gpuir compare %s %t.unsafe 2>&1 | FileCheck %s --check-prefix=FAULT
// RUN: gpuir compare %t.unsafe %s
// FAULT: The results of @quotient differ: it ends with a fault that it did not have
// FAULT: with argument 1: 0
// FAULT: .unsafe:{{.*}} error: 'arith.divui' op divides by zero
func.func @quotient(%a: i8, %b: i8) -> i8 {
  %one = arith.constant 1 : i8
  %safe = arith.maxui %b, %one : i8
  %0 = arith.divui %a, %safe : i8
  return %0 : i8
}

// RUN: sed 's/%%i = %%c0/%%i = %%c1/' %s | gpuir-opt --convert-scf-to-cf --convert-to-llvm \
// RUN:   | not gpuir compare %s - --size 3 | FileCheck %s --check-prefix=MEMORY
// MEMORY: The results of @fill differ: element {{[0-9]+}} in the memory of argument 0 was
// MEMORY-NEXT: with argument 0: sizes [3], strides
func.func @fill(%m: memref<?xf32, strided<[?], offset: ?>>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %m, %c0 : memref<?xf32, strided<[?], offset: ?>>
  scf.for %i = %c0 to %size step %c1 {
    memref.store %x, %m[%i] : memref<?xf32, strided<[?], offset: ?>>
  }
  return
}

// Floats are exact unless an op says otherwise.
// RUN: sed 's/1.000001 : f32/1.0 : f32/' %s | gpuir compare %s -
// RUN: sed 's/1.000001 : f32/1.001 : f32/' %s | not gpuir compare %s - | FileCheck %s --check-prefix=FAST
// RUN: sed 's/2.000001 : f32/2.0 : f32/' %s | not gpuir compare %s - | FileCheck %s --check-prefix=EXACT
// FAST: The results of @fast differ
// EXACT: The results of @exact differ
func.func @fast(%x: f32) -> f32 {
  %factor = arith.constant 1.000001 : f32
  %0 = arith.mulf %x, %factor fastmath<afn> : f32
  return %0 : f32
}
func.func @exact(%x: f32) -> f32 {
  %factor = arith.constant 2.000001 : f32
  %0 = arith.mulf %x, %factor : f32
  return %0 : f32
}

// RUN: sed 's/^ *gpu.barrier//' %s | not gpuir compare %s - --block 64 --grid 1 2>&1 | FileCheck %s --check-prefix=KERNEL
// KERNEL: The results of @kernels::@spread differ: it ends with a fault
// KERNEL-NEXT: with grid [1, 1, 1], block [64, 1, 1]
// KERNEL: [race]
gpu.module @kernels {
  gpu.func @spread(%m: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %thread = gpu.thread_id x
    %first = memref.load %m[%c0] : memref<64xi32>
    gpu.barrier
    %next = arith.addi %first, %first : i32
    memref.store %next, %m[%thread] : memref<64xi32>
    gpu.return
  }
}

// RUN: echo 'func.func private @f()' > %t.empty
// RUN: not gpuir compare %t.empty %t.empty 2>&1 | FileCheck %s --check-prefix=NOTHING
// RUN: not gpuir compare %s %t.empty 2>&1 | FileCheck %s --check-prefix=NOTHING
// RUN: not gpuir-opt %t.empty --cse --verify-results 2>&1 | FileCheck %s --check-prefix=NOTHING
// NOTHING: error: there is nothing to run
