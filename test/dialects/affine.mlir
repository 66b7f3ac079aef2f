// RUN: gpuir-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @maps
func.func @maps(%a: index, %n: index) {
  // CHECK-NEXT: affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%arg0)[%arg1]
  %0 = affine.apply affine_map<(i)[n] -> (n + 2 * i)>(%a)[%n]
  // CHECK-NEXT: affine.min affine_map<(d0) -> (d0, 8)>(%arg0) {note}
  %1 = affine.min affine_map<(i) -> (i, 8)>(%a) {note}
  // CHECK-NEXT: affine.max affine_map<()[s0] -> (s0, 0)>()[%arg1]
  %2 = affine.max affine_map<()[n] -> (n, 0)>()[%n]
  // CHECK-NEXT: affine.delinearize_index %arg0 into (4, %arg1) : index, index, index
  %3:3 = affine.delinearize_index %a into (4, %n) : index, index, index
  // CHECK-NEXT: affine.linearize_index disjoint [%3#1, %3#2] by (4, %arg1) : index
  %4 = affine.linearize_index disjoint [%3#1, %3#2] by (4, %n) : index
  // CHECK-NEXT: affine.linearize_index [%arg0, %arg0] by (8) : index
  %5 = affine.linearize_index [%a, %a] by (8) : index
  return
}

// CHECK-LABEL: func @control
func.func @control(%n: index, %x: f32) {
  // CHECK-NEXT: affine.for %arg2 = -1 to %arg0 step 2 iter_args(%arg3 = %arg1) -> (f32) {
  %0 = affine.for %i = -1 to %n step 2 iter_args(%sum = %x) -> f32 {
    // CHECK-NEXT: affine.for %arg4 = max affine_map<(d0) -> (d0, 0)>(%arg2) to 9 {
    // CHECK-NEXT: }
    affine.for %j = max affine_map<(i) -> (i, 0)>(%i) to affine_map<() -> (9)>() {
      affine.yield
    }
    // CHECK-NEXT: affine.if affine_set<(d0) : (d0 - 4 >= 0)>(%arg2) -> f32 {
    %1 = affine.if affine_set<(i) : (i >= 4)>(%i) -> f32 {
      affine.yield %x : f32
    // CHECK: } else {
    } else {
      affine.yield %sum : f32
    }
    affine.yield %1 : f32
  }
  // CHECK: affine.parallel (%arg2, %arg3) = (0, max(%arg0, 1)) to (symbol(%arg0) + 1, 8) step (1, 2) reduce ("addf") -> (f32) {
  %2 = affine.parallel (%i, %j) = (0, max(%n, 1)) to (symbol(%n) + 1, 8) step (1, 2) reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  return
}

// CHECK-LABEL: func @memory
func.func @memory(%m: memref<8x8xf32>, %tag: memref<1xi32>, %i: index, %n: index) {
  // CHECK-NEXT: affine.load %arg0[%arg2 + 1, -%arg2 + symbol(%arg3)] : memref<8x8xf32>
  // CHECK-NEXT: affine.store %0, %arg0[0, %arg2 mod 4] : memref<8x8xf32>
  %0 = affine.load %m[1 + %i, symbol(%n) - %i] : memref<8x8xf32>
  affine.store %0, %m[0, %i mod 4] : memref<8x8xf32>
  // CHECK-NEXT: affine.vector_load %arg0[%arg2, 0] : memref<8x8xf32>, vector<4xf32>
  // CHECK-NEXT: affine.vector_store %1, %arg0[%arg2, 4] : memref<8x8xf32>, vector<4xf32>
  %1 = affine.vector_load %m[%i, 0] : memref<8x8xf32>, vector<4xf32>
  affine.vector_store %1, %m[%i, 4] : memref<8x8xf32>, vector<4xf32>
  // CHECK-NEXT: affine.prefetch %arg0[%arg2, 0], write, locality<2>, data : memref<8x8xf32>
  affine.prefetch %m[%i, 0], write, locality<2>, data : memref<8x8xf32>
  // CHECK-NEXT: affine.dma_start %arg0[%arg2, 0], %arg0[0, 0], %arg1[0], %arg3, %arg2, %arg2 : memref<8x8xf32>,
  // CHECK-NEXT: affine.dma_wait %arg1[0], %arg3 : memref<1xi32>
  affine.dma_start %m[%i, 0], %m[0, 0], %tag[0], %n, %i, %i : memref<8x8xf32>, memref<8x8xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
