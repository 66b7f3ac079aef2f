// RUN: gpuir-opt %s --split-input-file --affine-parallelize --verify-results | FileCheck %s
// RUN: gpuir-opt %s --split-input-file --affine-parallelize='parallel-reductions max-nested=1' --verify-results | FileCheck %s --check-prefix=OUTER

// A row needs the one before. Even elements never meet odd ones.
// CHECK: module {
// OUTER: module {
// CHECK-LABEL: func.func @rows(
// CHECK-SAME: %[[ARG0:.*]]: memref<4x8xi32>) {
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 1 to 4 {
// CHECK-NEXT: affine.parallel (%[[ARG2:.*]]) = (0) to (8) {
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][%[[ARG1]] - 1, -%[[ARG2]] + 7] : memref<4x8xi32>
// CHECK-NEXT: affine.store %[[LOAD]], %[[ARG0]][%[[ARG1]], %[[ARG2]]] : memref<4x8xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: affine.parallel (%[[ARG1_1:.*]]) = (0) to (4) {
// CHECK-NEXT: affine.parallel (%[[ARG2_1:.*]]) = (0) to (8) step (2) {
// CHECK-NEXT: %[[LOAD_1:.*]] = affine.load %[[ARG0]][%[[ARG1_1]], -%[[ARG2_1]] + 7] : memref<4x8xi32>
// CHECK-NEXT: affine.store %[[LOAD_1]], %[[ARG0]][%[[ARG1_1]], %[[ARG2_1]]] : memref<4x8xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// OUTER-LABEL: func.func @rows(
// OUTER-SAME: %[[ARG0:.*]]: memref<4x8xi32>) {
// OUTER-NEXT: affine.for %[[ARG1:.*]] = 1 to 4 {
// OUTER-NEXT: affine.parallel (%[[ARG2:.*]]) = (0) to (8) {
// OUTER-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][%[[ARG1]] - 1, -%[[ARG2]] + 7] : memref<4x8xi32>
// OUTER-NEXT: affine.store %[[LOAD]], %[[ARG0]][%[[ARG1]], %[[ARG2]]] : memref<4x8xi32>
// OUTER-NEXT: }
// OUTER-NEXT: }
// OUTER-NEXT: affine.parallel (%[[ARG1_1:.*]]) = (0) to (4) {
// OUTER-NEXT: affine.for %[[ARG2_1:.*]] = 0 to 8 step 2 {
// OUTER-NEXT: %[[LOAD_1:.*]] = affine.load %[[ARG0]][%[[ARG1_1]], -%[[ARG2_1]] + 7] : memref<4x8xi32>
// OUTER-NEXT: affine.store %[[LOAD_1]], %[[ARG0]][%[[ARG1_1]], %[[ARG2_1]]] : memref<4x8xi32>
// OUTER-NEXT: }
// OUTER-NEXT: }
// OUTER-NEXT: return
// OUTER-NEXT: }
func.func @rows(%m: memref<4x8xi32>) {
  affine.for %i = 1 to 4 {
    affine.for %j = 0 to 8 {
      %v = affine.load %m[%i - 1, 7 - %j] : memref<4x8xi32>
      affine.store %v, %m[%i, %j] : memref<4x8xi32>
    }
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 step 2 {
      %v = affine.load %m[%i, 7 - %j] : memref<4x8xi32>
      affine.store %v, %m[%i, %j] : memref<4x8xi32>
    }
  }
  return
}

// CHECK-LABEL: func.func @sum(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xi32>, %[[ARG1:.*]]: i32) -> i32 {
// CHECK-NEXT: %[[FOR:.*]] = affine.for %[[ARG2:.*]] = 0 to 8 iter_args(%[[ARG3:.*]] = %[[ARG1]]) -> (i32) {
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][%[[ARG2]]] : memref<8xi32>
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[LOAD]], %[[ARG3]] : i32
// CHECK-NEXT: affine.yield %[[ADDI]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %[[FOR]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
// OUTER-LABEL: func.func @sum(
// OUTER-SAME: %[[ARG0:.*]]: memref<8xi32>, %[[ARG1:.*]]: i32) -> i32 {
// OUTER-NEXT: %[[PARALLEL:.*]] = affine.parallel (%[[ARG2:.*]]) = (0) to (8) reduce ("addi") -> (i32) {
// OUTER-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][%[[ARG2]]] : memref<8xi32>
// OUTER-NEXT: affine.yield %[[LOAD]] : i32
// OUTER-NEXT: }
// OUTER-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG1]], %[[PARALLEL]] : i32
// OUTER-NEXT: return %[[ADDI]] : i32
// OUTER-NEXT: }
// OUTER-NEXT: }
func.func @sum(%m: memref<8xi32>, %start: i32) -> i32 {
  %sum = affine.for %i = 0 to 8 iter_args(%so_far = %start) -> i32 {
    %v = affine.load %m[%i] : memref<8xi32>
    %next = arith.addi %v, %so_far : i32
    affine.yield %next : i32
  }
  return %sum : i32
}

// -----

// Each of these loops must stay as it is.
// CHECK: #set = affine_set<(d0) : (d0 == 0)>
// CHECK-NEXT: module {
// OUTER: #set = affine_set<(d0) : (d0 == 0)>
// OUTER-NEXT: module {
// CHECK-LABEL: func.func @vectors(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xi32>, %[[ARG1:.*]]: vector<2xi32>) {
// CHECK-NEXT: affine.for %[[ARG2:.*]] = 0 to 4 {
// CHECK-NEXT: affine.vector_store %[[ARG1]], %[[ARG0]][%[[ARG2]]] : memref<8xi32>, vector<2xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// OUTER-LABEL: func.func @vectors(
// OUTER-SAME: %[[ARG0:.*]]: memref<8xi32>, %[[ARG1:.*]]: vector<2xi32>) {
// OUTER-NEXT: affine.for %[[ARG2:.*]] = 0 to 4 {
// OUTER-NEXT: affine.vector_store %[[ARG1]], %[[ARG0]][%[[ARG2]]] : memref<8xi32>, vector<2xi32>
// OUTER-NEXT: }
// OUTER-NEXT: return
// OUTER-NEXT: }
func.func @vectors(%m: memref<8xi32>, %v: vector<2xi32>) {
  affine.for %i = 0 to 4 {
    affine.vector_store %v, %m[%i] : memref<8xi32>, vector<2xi32>
  }
  return
}

// CHECK-LABEL: func.func @shifted_view(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xi32>) {
// CHECK-NEXT: %[[SUBVIEW:.*]] = memref.subview %[[ARG0]][1] [7] [1] : memref<8xi32> to memref<7xi32, strided<[1], offset: 1>>
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 7 {
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][%[[ARG1]]] : memref<8xi32>
// CHECK-NEXT: affine.store %[[LOAD]], %[[SUBVIEW]][%[[ARG1]]] : memref<7xi32, strided<[1], offset: 1>>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// OUTER-LABEL: func.func @shifted_view(
// OUTER-SAME: %[[ARG0:.*]]: memref<8xi32>) {
// OUTER-NEXT: %[[SUBVIEW:.*]] = memref.subview %[[ARG0]][1] [7] [1] : memref<8xi32> to memref<7xi32, strided<[1], offset: 1>>
// OUTER-NEXT: affine.for %[[ARG1:.*]] = 0 to 7 {
// OUTER-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][%[[ARG1]]] : memref<8xi32>
// OUTER-NEXT: affine.store %[[LOAD]], %[[SUBVIEW]][%[[ARG1]]] : memref<7xi32, strided<[1], offset: 1>>
// OUTER-NEXT: }
// OUTER-NEXT: return
// OUTER-NEXT: }
func.func @shifted_view(%m: memref<8xi32>) {
  %rest = memref.subview %m[1] [7] [1] : memref<8xi32> to memref<7xi32, strided<[1], offset: 1>>
  affine.for %i = 0 to 7 {
    %v = affine.load %m[%i] : memref<8xi32>
    affine.store %v, %rest[%i] : memref<7xi32, strided<[1], offset: 1>>
  }
  return
}

// CHECK-LABEL: func.func @one_address(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xindex>) {
// CHECK-NEXT: %[[REINTERPRET_CAST:.*]] = memref.reinterpret_cast %[[ARG0]] to offset: [0], sizes: [4], strides: [0] : memref<8xindex> to memref<4xindex, strided<[0]>>
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 4 {
// CHECK-NEXT: affine.store %[[ARG1]], %[[REINTERPRET_CAST]][%[[ARG1]]] : memref<4xindex, strided<[0]>>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// OUTER-LABEL: func.func @one_address(
// OUTER-SAME: %[[ARG0:.*]]: memref<8xindex>) {
// OUTER-NEXT: %[[REINTERPRET_CAST:.*]] = memref.reinterpret_cast %[[ARG0]] to offset: [0], sizes: [4], strides: [0] : memref<8xindex> to memref<4xindex, strided<[0]>>
// OUTER-NEXT: affine.for %[[ARG1:.*]] = 0 to 4 {
// OUTER-NEXT: affine.store %[[ARG1]], %[[REINTERPRET_CAST]][%[[ARG1]]] : memref<4xindex, strided<[0]>>
// OUTER-NEXT: }
// OUTER-NEXT: return
// OUTER-NEXT: }
func.func @one_address(%m: memref<8xindex>) {
  %same = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [0] : memref<8xindex> to memref<4xindex, strided<[0]>>
  affine.for %i = 0 to 4 {
    affine.store %i, %same[%i] : memref<4xindex, strided<[0]>>
  }
  return
}

// CHECK-LABEL: func.func @otherwise(
// CHECK-SAME: %[[ARG0:.*]]: memref<index>) {
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 4 {
// CHECK-NEXT: affine.if #set(%[[ARG1]]) {
// CHECK-NEXT: } else {
// CHECK-NEXT: affine.store %[[ARG1]], %[[ARG0]][] : memref<index>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// OUTER-LABEL: func.func @otherwise(
// OUTER-SAME: %[[ARG0:.*]]: memref<index>) {
// OUTER-NEXT: affine.for %[[ARG1:.*]] = 0 to 4 {
// OUTER-NEXT: affine.if #set(%[[ARG1]]) {
// OUTER-NEXT: } else {
// OUTER-NEXT: affine.store %[[ARG1]], %[[ARG0]][] : memref<index>
// OUTER-NEXT: }
// OUTER-NEXT: }
// OUTER-NEXT: return
// OUTER-NEXT: }
func.func @otherwise(%m: memref<index>) {
  affine.for %i = 0 to 4 {
    affine.if affine_set<(d0) : (d0 == 0)>(%i) {
    } else {
      affine.store %i, %m[] : memref<index>
    }
  }
  return
}

// CHECK-LABEL: func.func @swapped(
// CHECK-SAME: %[[ARG0:.*]]: i32, %[[ARG1:.*]]: i32) -> (i32, i32) {
// CHECK-NEXT: %[[FOR:.*]]:2 = affine.for %[[ARG2:.*]] = 0 to 3 iter_args(%[[ARG3:.*]] = %[[ARG0]], %[[ARG4:.*]] = %[[ARG1]]) -> (i32, i32) {
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG3]], %[[ARG0]] : i32
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[ARG4]], %[[ARG1]] : i32
// CHECK-NEXT: affine.yield %[[MULI]], %[[ADDI]] : i32, i32
// CHECK-NEXT: }
// CHECK-NEXT: return %[[FOR]]#0, %[[FOR]]#1 : i32, i32
// CHECK-NEXT: }
// CHECK-NEXT: }
// OUTER-LABEL: func.func @swapped(
// OUTER-SAME: %[[ARG0:.*]]: i32, %[[ARG1:.*]]: i32) -> (i32, i32) {
// OUTER-NEXT: %[[FOR:.*]]:2 = affine.for %[[ARG2:.*]] = 0 to 3 iter_args(%[[ARG3:.*]] = %[[ARG0]], %[[ARG4:.*]] = %[[ARG1]]) -> (i32, i32) {
// OUTER-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG3]], %[[ARG0]] : i32
// OUTER-NEXT: %[[MULI:.*]] = arith.muli %[[ARG4]], %[[ARG1]] : i32
// OUTER-NEXT: affine.yield %[[MULI]], %[[ADDI]] : i32, i32
// OUTER-NEXT: }
// OUTER-NEXT: return %[[FOR]]#0, %[[FOR]]#1 : i32, i32
// OUTER-NEXT: }
// OUTER-NEXT: }
func.func @swapped(%a: i32, %b: i32) -> (i32, i32) {
  %r:2 = affine.for %i = 0 to 3 iter_args(%x = %a, %y = %b) -> (i32, i32) {
    %sum = arith.addi %x, %a : i32
    %product = arith.muli %y, %b : i32
    affine.yield %product, %sum : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
