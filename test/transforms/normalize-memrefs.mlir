// RUN: gpuir-opt %s --split-input-file --normalize-memrefs --verify-results | FileCheck %s

!padded = memref<3x4xindex, strided<[5, 1]>>

// The layout goes from the allocation, from both signatures and from the call.
// CHECK: #map = affine_map<() -> (12)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func private @fill(
// CHECK-SAME: %[[ARG0:.*]]: memref<14xindex>) -> memref<14xindex> {
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 3 {
// CHECK-NEXT: affine.for %[[ARG2:.*]] = 0 to 4 {
// CHECK-NEXT: affine.store %[[ARG2]], %[[ARG0]][%[[ARG1]] * 5 + %[[ARG2]]] : memref<14xindex>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %[[ARG0]] : memref<14xindex>
// CHECK-NEXT: }
func.func private @fill(%m: !padded) -> !padded {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 4 {
      affine.store %j, %m[%i, %j] : !padded
    }
  }
  return %m : !padded
}

// CHECK-LABEL: func.func @main(
// CHECK-SAME: ) -> index {
// CHECK-NEXT: %[[ALLOC:.*]] = memref.alloc() : memref<14xindex>
// CHECK-NEXT: %[[CALL:.*]] = call @fill(%[[ALLOC]]) : (memref<14xindex>) -> memref<14xindex>
// CHECK-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply #map()
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[CALL]][%[[APPLY]]] : memref<14xindex>
// CHECK-NEXT: memref.dealloc %[[ALLOC]] : memref<14xindex>
// CHECK-NEXT: return %[[LOAD]] : index
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @main() -> index {
  %m = memref.alloc() : !padded
  %filled = call @fill(%m) : (!padded) -> !padded
  %c2 = arith.constant 2 : index
  %v = memref.load %filled[%c2, %c2] : !padded
  memref.dealloc %m : !padded
  return %v : index
}

// -----

// MLIR changes each of these, which gives another size, a negative index, and other lanes.
// CHECK: #map = affine_map<(d0, d1) -> (d1, d0)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func @size(
// CHECK-SAME: ) -> index {
// CHECK-NEXT: %[[ALLOCA:.*]] = memref.alloca() : memref<4xf32, strided<[2]>>
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[DIM:.*]] = memref.dim %[[ALLOCA]], %[[C0]] : memref<4xf32, strided<[2]>>
// CHECK-NEXT: return %[[DIM]] : index
// CHECK-NEXT: }
func.func @size() -> index {
  %m = memref.alloca() : memref<4xf32, strided<[2]>>
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<4xf32, strided<[2]>>
  return %size : index
}

// CHECK-LABEL: func.func @backwards(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xi32>) -> i32 {
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[C3:.*]] = arith.constant 3 : index
// CHECK-NEXT: %[[REINTERPRET_CAST:.*]] = memref.reinterpret_cast %[[ARG0]] to offset: [0], sizes: [2, 4], strides: [-4, 1] : memref<8xi32> to memref<2x4xi32, strided<[-4, 1]>>
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[REINTERPRET_CAST]][0, 1] : memref<2x4xi32, strided<[-4, 1]>>
// CHECK-NEXT: return %[[LOAD]] : i32
// CHECK-NEXT: }
func.func @backwards(%all: memref<8xi32>) -> i32 {
  %m = memref.reinterpret_cast %all to offset: [0], sizes: [2, 4], strides: [-4, 1] : memref<8xi32> to memref<2x4xi32, strided<[-4, 1]>>
  %v = affine.load %m[0, 1] : memref<2x4xi32, strided<[-4, 1]>>
  return %v : i32
}

// CHECK-LABEL: func.func private @lanes(
// CHECK-SAME: %[[ARG0:.*]]: memref<4x4xi32, #map>) -> vector<2xi32> {
// CHECK-NEXT: %[[VECTOR_LOAD:.*]] = affine.vector_load %[[ARG0]][0, 0] : memref<4x4xi32, #map>, vector<2xi32>
// CHECK-NEXT: return %[[VECTOR_LOAD]] : vector<2xi32>
// CHECK-NEXT: }
func.func private @lanes(%m: memref<4x4xi32, affine_map<(i, j) -> (j, i)>>) -> vector<2xi32> {
  %v = affine.vector_load %m[0, 0] : memref<4x4xi32, affine_map<(i, j) -> (j, i)>>, vector<2xi32>
  return %v : vector<2xi32>
}

// A subview keeps its type, and so does the function that takes it.
// CHECK-LABEL: func.func private @second(
// CHECK-SAME: %[[ARG0:.*]]: memref<4xi32, strided<[2]>>) -> i32 {
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][1] : memref<4xi32, strided<[2]>>
// CHECK-NEXT: return %[[LOAD]] : i32
// CHECK-NEXT: }
func.func private @second(%m: memref<4xi32, strided<[2]>>) -> i32 {
  %v = affine.load %m[1] : memref<4xi32, strided<[2]>>
  return %v : i32
}

// CHECK-LABEL: func.func @passes_view(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xi32>) -> i32 {
// CHECK-NEXT: %[[SUBVIEW:.*]] = memref.subview %[[ARG0]][0] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2]>>
// CHECK-NEXT: %[[CALL:.*]] = call @second(%[[SUBVIEW]]) : (memref<4xi32, strided<[2]>>) -> i32
// CHECK-NEXT: return %[[CALL]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @passes_view(%all: memref<8xi32>) -> i32 {
  %even = memref.subview %all[0] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2]>>
  %v = call @second(%even) : (memref<4xi32, strided<[2]>>) -> i32
  return %v : i32
}
