// RUN: gpuir-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @compose
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 * 4 + 7)>()[%arg0]
// CHECK-NEXT: return %0, %arg0
func.func @compose(%a: index) -> (index, index) {
  %three = arith.constant 3 : index
  %0 = affine.apply affine_map<(i) -> (i * 2 + 2)>(%a)
  %1 = affine.apply affine_map<(i, j)[n] -> (i + j + n)>(%0, %0)[%three]
  %2 = affine.apply affine_map<(i) -> (i floordiv 2 - 1)>(%0)
  return %1, %2 : index, index
}

// CHECK-LABEL: func @constants
// CHECK-DAG: %c-3 = arith.constant -3 : index
// CHECK-DAG: %c1 = arith.constant 1 : index
// CHECK-DAG: %0 = ub.poison : index
// CHECK: return %c-3, %c1, %0
func.func @constants() -> (index, index, index) {
  %c = arith.constant -7 : index
  %0 = affine.apply affine_map<(i) -> (i floordiv 3)>(%c)
  %1 = affine.max affine_map<(i) -> (i, i mod 4)>(%c)
  %2 = affine.apply affine_map<()[n] -> (4 mod n)>()[%c]
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: func @extrema
// CHECK-NEXT: affine.min affine_map<()[s0, s1] -> (8, s1 + 1, s0)>()[%arg0, %arg1]
func.func @extrema(%a: index, %b: index) -> index {
  %0 = affine.min affine_map<(i) -> (i, 8)>(%a)
  %1 = affine.min affine_map<(i, j) -> (j + 1, i, 8)>(%0, %b)
  return %1 : index
}

// CHECK-LABEL: func @counters
// CHECK-NEXT: affine.for %arg2 = 0 to 16 step 4 {
// CHECK-NEXT: affine.for %arg3 = 0 to 4 {
// CHECK-NEXT: affine.store %arg1, %arg0[%arg2 floordiv 4, %arg3] : memref<4x4xf32>
func.func @counters(%m: memref<4x4xf32>, %x: f32) {
  %n = arith.constant 16 : index
  %unsized = memref.cast %m : memref<4x4xf32> to memref<?x?xf32>
  affine.for %i = 0 to %n step 4 {
    affine.for %j = 0 to min affine_map<(i) -> (4, 20 - i)>(%i) {
      affine.if affine_set<() : (0 == 0)>() {
        affine.store %x, %unsized[(%i + %j) floordiv 4, (%i + %j) mod 4] : memref<?x?xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @idle_loop
// CHECK-NEXT: return %arg1, %arg0
func.func @idle_loop(%a: f32, %b: f32) -> (f32, f32) {
  %0:2 = affine.for %i = 0 to 1 iter_args(%x = %a, %y = %b) -> (f32, f32) {
    affine.yield %y, %x : f32, f32
  }
  return %0#0, %0#1 : f32, f32
}

// CHECK-LABEL: func @split_and_join
// CHECK-NEXT: %0 = affine.linearize_index [%arg0, %arg1] by (32, 2) : index
// CHECK-NEXT: %1:2 = affine.delinearize_index %arg1 into (2, 3) : index, index
// CHECK-NEXT: return %0, %arg0, %1#0, %1#1
func.func @split_and_join(%a: index, %b: index) -> (index, index, index, index) {
  %eight = arith.constant 8 : index
  %0:3 = affine.delinearize_index %a into (4, 1, %eight) : index, index, index
  %1 = affine.linearize_index [%0#0, %0#2, %b] by (4, 8, 2) : index
  %2 = affine.linearize_index disjoint [%a, %b] by (5, 6) : index
  %3:3 = affine.delinearize_index %2 into (5, 2, 3) : index, index, index
  return %1, %3#0, %3#1, %3#2 : index, index, index, index
}
