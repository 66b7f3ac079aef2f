// RUN: gpuir-opt %s --split-input-file --affine-loop-invariant-code-motion --verify-results | FileCheck %s

// The load leaves the inner loop, and the store of the flag leaves both.
// CHECK: module {
// CHECK-LABEL: func.func @scale(
// CHECK-SAME: %[[ARG0:.*]]: memref<4xi32> {llvm.noalias}, %[[ARG1:.*]]: memref<4x4xi32> {llvm.noalias}, %[[ARG2:.*]]: memref<i32>) {
// CHECK-NEXT: %[[C1_I32:.*]] = arith.constant 1 : i32
// CHECK-NEXT: affine.store %[[C1_I32]], %[[ARG2]][] : memref<i32>
// CHECK-NEXT: affine.for %[[ARG3:.*]] = 0 to 4 {
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][%[[ARG3]]] : memref<4xi32>
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[LOAD]], %[[LOAD]] : i32
// CHECK-NEXT: affine.for %[[ARG4:.*]] = 0 to 4 {
// CHECK-NEXT: affine.store %[[ADDI]], %[[ARG1]][%[[ARG3]], %[[ARG4]]] : memref<4x4xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @scale(%in: memref<4xi32> {llvm.noalias}, %out: memref<4x4xi32> {llvm.noalias}, %flag: memref<i32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %one = arith.constant 1 : i32
      affine.store %one, %flag[] : memref<i32>
      %v = affine.load %in[%i] : memref<4xi32>
      %twice = arith.addi %v, %v : i32
      affine.store %twice, %out[%i, %j] : memref<4x4xi32>
    }
  }
  return
}

// -----

// MLIR moves something out of each of these loops. The first never runs, and the second may not.
// CHECK: module {
// CHECK-LABEL: func.func @not_entered(
// CHECK-SAME: %[[ARG0:.*]]: memref<i32>, %[[ARG1:.*]]: i32, %[[ARG2:.*]]: i1) {
// CHECK-NEXT: affine.for %[[ARG3:.*]] = 4 to 4 {
// CHECK-NEXT: affine.store %[[ARG1]], %[[ARG0]][] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: %[[INDEX_CASTUI:.*]] = arith.index_castui %[[ARG2]] : i1 to index
// CHECK-NEXT: %[[EXTUI:.*]] = arith.extui %[[ARG2]] : i1 to i32
// CHECK-NEXT: affine.for %[[ARG3_1:.*]] = 0 to %[[INDEX_CASTUI]] {
// CHECK-NEXT: %[[DIVUI:.*]] = arith.divui %[[ARG1]], %[[EXTUI]] : i32
// CHECK-NEXT: affine.store %[[DIVUI]], %[[ARG0]][] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @not_entered(%m: memref<i32>, %x: i32, %is_on: i1) {
  affine.for %i = 4 to 4 {
    affine.store %x, %m[] : memref<i32>
  }
  %n = arith.index_castui %is_on : i1 to index
  %divisor = arith.extui %is_on : i1 to i32
  affine.for %i = 0 to %n {
    %quotient = arith.divui %x, %divisor : i32
    affine.store %quotient, %m[] : memref<i32>
  }
  return
}

// CHECK-LABEL: func.func @through_view(
// CHECK-SAME: %[[ARG0:.*]]: memref<4xi32>) {
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[ARG0]] : memref<4xi32> to memref<?xi32>
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 4 {
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][0] : memref<4xi32>
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[LOAD]], %[[LOAD]] : i32
// CHECK-NEXT: affine.store %[[ADDI]], %[[CAST]][%[[ARG1]]] : memref<?xi32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @through_view(%m: memref<4xi32>) {
  %view = memref.cast %m : memref<4xi32> to memref<?xi32>
  affine.for %i = 0 to 4 {
    %v = affine.load %m[0] : memref<4xi32>
    %twice = arith.addi %v, %v : i32
    affine.store %twice, %view[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: func.func @add(
// CHECK-SAME: %[[ARG0:.*]]: memref<i32>, %[[ARG1:.*]]: i32) {
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][] : memref<i32>
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[LOAD]], %[[ARG1]] : i32
// CHECK-NEXT: affine.store %[[ADDI]], %[[ARG0]][] : memref<i32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @add(%m: memref<i32>, %x: i32) {
  %v = affine.load %m[] : memref<i32>
  %sum = arith.addi %v, %x : i32
  affine.store %sum, %m[] : memref<i32>
  return
}

// CHECK-LABEL: func.func @through_call(
// CHECK-SAME: %[[ARG0:.*]]: memref<i32>) {
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 4 {
// CHECK-NEXT: %[[LOAD:.*]] = affine.load %[[ARG0]][] : memref<i32>
// CHECK-NEXT: func.call @add(%[[ARG0]], %[[LOAD]]) : (memref<i32>, i32) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @through_call(%m: memref<i32>) {
  affine.for %i = 0 to 4 {
    %v = affine.load %m[] : memref<i32>
    func.call @add(%m, %v) : (memref<i32>, i32) -> ()
  }
  return
}

// The region uses the counter.
// CHECK-LABEL: func.func @captures(
// CHECK-SAME: %[[ARG0:.*]]: memref<4xindex>) {
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 4 {
// CHECK-NEXT: %[[EXECUTE_REGION:.*]] = scf.execute_region -> index {
// CHECK-NEXT: scf.yield %[[ARG1]] : index
// CHECK-NEXT: }
// CHECK-NEXT: affine.store %[[EXECUTE_REGION]], %[[ARG0]][%[[ARG1]]] : memref<4xindex>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @captures(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %v = scf.execute_region -> index {
      scf.yield %i : index
    }
    affine.store %v, %m[%i] : memref<4xindex>
  }
  return
}
