// RUN: gpuir-opt %s --affine-parallelize --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,SAFE
// RUN: gpuir-opt %s --affine-parallelize --match-mlir-text | FileCheck %s --check-prefixes=CHECK,MLIR

// CHECK-LABEL: @may_overlap
// SAFE-NEXT: affine.for
// MLIR-NEXT: affine.parallel
func.func @may_overlap(%from: memref<8xi32>, %to: memref<8xi32>) {
  // expected-warning @below {{this loop stays sequential, because its memrefs may overlap}}
  affine.for %i = 0 to 8 {
    %v = affine.load %from[%i] : memref<8xi32>
    affine.store %v, %to[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: @marked
// CHECK-NEXT: affine.parallel
func.func @marked(%from: memref<8xi32>, %to: memref<8xi32> {llvm.noalias}) {
  affine.for %i = 0 to 8 {
    %v = affine.load %from[%i] : memref<8xi32>
    affine.store %v, %to[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: @promised
// CHECK-NEXT: memref.distinct_objects
// CHECK-NEXT: affine.parallel
func.func @promised(%a: memref<8xi32>, %b: memref<8xi32>) {
  %from, %to = memref.distinct_objects %a, %b : memref<8xi32>, memref<8xi32>
  affine.for %i = 0 to 8 {
    %v = affine.load %from[%i] : memref<8xi32>
    affine.store %v, %to[%i] : memref<8xi32>
  }
  return
}
