// RUN: gpuir-opt %s --split-input-file --fold-memref-alias-ops --verify-results | FileCheck %s

// CHECK: #map = affine_map<(d0) -> (d0 * 2 + 1)>
// CHECK-NEXT: #map1 = affine_map<(d0, d1) -> (d0)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func @elements(
// CHECK-SAME: %[[ARG0:.*]]: memref<4x6xi32>) {
// CHECK-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 3 {
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply #map(%[[ARG1]])
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[ARG0]][%[[C2]], %[[APPLY]]] : memref<4x6xi32>
// CHECK-NEXT: %[[DELINEARIZE_INDEX:.*]]:2 = affine.delinearize_index %[[ARG1]] into (4, 6) : index, index
// CHECK-NEXT: memref.store %[[LOAD]], %[[ARG0]][%[[DELINEARIZE_INDEX]]#0, %[[DELINEARIZE_INDEX]]#1] : memref<4x6xi32>
// CHECK-NEXT: %[[LINEARIZE_INDEX:.*]] = affine.linearize_index disjoint [%[[C1]], %[[ARG1]]] by (2, 3) : index
// CHECK-NEXT: memref.store %[[LOAD]], %[[ARG0]][%[[C1]], %[[LINEARIZE_INDEX]]] : memref<4x6xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @elements(%m: memref<4x6xi32>) {
  %odd = memref.subview %m[2, 1] [1, 3] [1, 2] : memref<4x6xi32> to memref<3xi32, strided<[2], offset: 13>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  %split = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xi32> into memref<4x2x3xi32>
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to 3 {
    %v = memref.load %odd[%i] : memref<3xi32, strided<[2], offset: 13>>
    memref.store %v, %flat[%i] : memref<24xi32>
    memref.store %v, %split[%c1, %c1, %i] : memref<4x2x3xi32>
  }
  return
}

// CHECK-LABEL: func.func @column(
// CHECK-SAME: %[[ARG0:.*]]: memref<4x6xi32>, %[[ARG1:.*]]: i32) -> vector<2xi32> {
// CHECK-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[C3:.*]] = arith.constant 3 : index
// CHECK-NEXT: %[[TRANSFER_READ:.*]] = vector.transfer_read %[[ARG0]][%[[C2]], %[[C3]]], %[[ARG1]] {in_bounds = [true], permutation_map = #map1} : memref<4x6xi32>, vector<2xi32>
// CHECK-NEXT: return %[[TRANSFER_READ]] : vector<2xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @column(%m: memref<4x6xi32>, %pad: i32) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %corner = memref.subview %m[1, 2] [3, 4] [1, 1] : memref<4x6xi32> to memref<3x4xi32, strided<[6, 1], offset: 8>>
  %column = memref.subview %corner[1, 1] [2, 1] [1, 1] : memref<3x4xi32, strided<[6, 1], offset: 8>> to memref<2xi32, strided<[6], offset: 15>>
  %v = vector.transfer_read %column[%c0], %pad {in_bounds = [true]} : memref<2xi32, strided<[6], offset: 15>>, vector<2xi32>
  return %v : vector<2xi32>
}

// -----

// MLIR folds each of these views, and so reads other rows, past a row, or elements in place of padding.
// CHECK: #map = affine_map<()[s0] -> (s0 + 4)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func @every_other_row(
// CHECK-SAME: %[[ARG0:.*]]: memref<4x2xi32>) -> vector<2x2xi32> {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[SUBVIEW:.*]] = memref.subview %[[ARG0]][0, 0] [2, 2] [2, 1] : memref<4x2xi32> to memref<2x2xi32, strided<[4, 1]>>
// CHECK-NEXT: %[[LOAD:.*]] = vector.load %[[SUBVIEW]][%[[C0]], %[[C0]]] : memref<2x2xi32, strided<[4, 1]>>, vector<2x2xi32>
// CHECK-NEXT: return %[[LOAD]] : vector<2x2xi32>
// CHECK-NEXT: }
func.func @every_other_row(%m: memref<4x2xi32>) -> vector<2x2xi32> {
  %c0 = arith.constant 0 : index
  %even = memref.subview %m[0, 0] [2, 2] [2, 1] : memref<4x2xi32> to memref<2x2xi32, strided<[4, 1]>>
  %v = vector.load %even[%c0, %c0] : memref<2x2xi32, strided<[4, 1]>>, vector<2x2xi32>
  return %v : vector<2x2xi32>
}

// CHECK-LABEL: func.func @across_rows(
// CHECK-SAME: %[[ARG0:.*]]: memref<2x4xi32>) -> vector<4xi32> {
// CHECK-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[COLLAPSE_SHAPE:.*]] = memref.collapse_shape %[[ARG0]] {{\[\[}}0, 1]] : memref<2x4xi32> into memref<8xi32>
// CHECK-NEXT: %[[LOAD:.*]] = vector.load %[[COLLAPSE_SHAPE]][%[[C2]]] : memref<8xi32>, vector<4xi32>
// CHECK-NEXT: return %[[LOAD]] : vector<4xi32>
// CHECK-NEXT: }
func.func @across_rows(%m: memref<2x4xi32>) -> vector<4xi32> {
  %c2 = arith.constant 2 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x4xi32> into memref<8xi32>
  %v = vector.load %flat[%c2] : memref<8xi32>, vector<4xi32>
  return %v : vector<4xi32>
}

// CHECK-LABEL: func.func @padding(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xi32>, %[[ARG1:.*]]: i32) -> vector<4xi32> {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[EXPAND_SHAPE:.*]] = memref.expand_shape %[[ARG0]] {{\[\[}}0, 1]] output_shape [4, 2] : memref<8xi32> into memref<4x2xi32>
// CHECK-NEXT: %[[TRANSFER_READ:.*]] = vector.transfer_read %[[EXPAND_SHAPE]][%[[C0]], %[[C0]]], %[[ARG1]] : memref<4x2xi32>, vector<4xi32>
// CHECK-NEXT: return %[[TRANSFER_READ]] : vector<4xi32>
// CHECK-NEXT: }
func.func @padding(%m: memref<8xi32>, %pad: i32) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %rows = memref.expand_shape %m [[0, 1]] output_shape [4, 2] : memref<8xi32> into memref<4x2xi32>
  %v = vector.transfer_read %rows[%c0, %c0], %pad : memref<4x2xi32>, vector<4xi32>
  return %v : vector<4xi32>
}

// The new index cannot go inside the mask's region.
// CHECK-LABEL: func.func @masked(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xi32>, %[[ARG1:.*]]: i32, %[[ARG2:.*]]: vector<2xi1>, %[[ARG3:.*]]: i1) -> vector<2xi32> {
// CHECK-NEXT: %[[INDEX_CASTUI:.*]] = arith.index_castui %[[ARG3]] : i1 to index
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply #map()[%[[INDEX_CASTUI]]]
// CHECK-NEXT: %[[MASK:.*]] = vector.mask %[[ARG2]] { vector.transfer_read %[[ARG0]][%[[APPLY]]], %[[ARG1]] {in_bounds = [true]} : memref<8xi32>, vector<2xi32> } : vector<2xi1> -> vector<2xi32>
// CHECK-NEXT: return %[[MASK]] : vector<2xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @masked(%m: memref<8xi32>, %pad: i32, %mask: vector<2xi1>, %is_second: i1) -> vector<2xi32> {
  %i = arith.index_castui %is_second : i1 to index
  %tail = memref.subview %m[4] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 4>>
  %v = vector.mask %mask {
    vector.transfer_read %tail[%i], %pad {in_bounds = [true]} : memref<4xi32, strided<[1], offset: 4>>, vector<2xi32>
  } : vector<2xi1> -> vector<2xi32>
  return %v : vector<2xi32>
}
