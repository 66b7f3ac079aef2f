// RUN: gpuir-opt %s --split-input-file --scf-parallel-loop-fusion --verify-results | FileCheck %s

// The first three loops become one. The last needs a result of theirs.
// CHECK: module {
// CHECK-LABEL: func.func @chain(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xindex>) -> (index, index) {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CHECK-NEXT: %[[PARALLEL:.*]]:2 = scf.parallel (%[[ARG1:.*]]) = (%[[C0]]) to (%[[C4]]) step (%[[C1]]) init (%[[C0]], %[[C1]]) -> (index, index) {
// CHECK-NEXT: memref.store %[[ARG1]], %[[ARG0]][%[[ARG1]]] : memref<8xindex>
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[ARG0]][%[[ARG1]]] : memref<8xindex>
// CHECK-NEXT: %[[LOAD_1:.*]] = memref.load %[[ARG0]][%[[ARG1]]] : memref<8xindex>
// CHECK-NEXT: scf.reduce(%[[LOAD]], %[[LOAD_1]] : index, index) {
// CHECK-NEXT: ^bb0(%[[ARG2:.*]]: index, %[[ARG3:.*]]: index):
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG2]], %[[ARG3]] : index
// CHECK-NEXT: scf.reduce.return %[[ADDI]] : index
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0(%[[ARG2_1:.*]]: index, %[[ARG3_1:.*]]: index):
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[ARG2_1]], %[[ARG3_1]] : index
// CHECK-NEXT: scf.reduce.return %[[MULI]] : index
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %[[PARALLEL_1:.*]] = scf.parallel (%[[ARG1_1:.*]]) = (%[[C0]]) to (%[[C4]]) step (%[[C1]]) init (%[[PARALLEL]]#0) -> index {
// CHECK-NEXT: %[[LOAD_2:.*]] = memref.load %[[ARG0]][%[[ARG1_1]]] : memref<8xindex>
// CHECK-NEXT: scf.reduce(%[[LOAD_2]] : index) {
// CHECK-NEXT: ^bb0(%[[ARG2_2:.*]]: index, %[[ARG3_2:.*]]: index):
// CHECK-NEXT: %[[ADDI_1:.*]] = arith.addi %[[ARG2_2]], %[[ARG3_2]] : index
// CHECK-NEXT: scf.reduce.return %[[ADDI_1]] : index
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %[[PARALLEL]]#1, %[[PARALLEL_1]] : index, index
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @chain(%a: memref<8xindex>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    memref.store %i, %a[%i] : memref<8xindex>
  }
  %sum = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%c0) -> index {
    %v = memref.load %a[%i] : memref<8xindex>
    scf.reduce(%v : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.addi %x, %y : index
      scf.reduce.return %z : index
    }
  }
  %product = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%c1) -> index {
    %v = memref.load %a[%i] : memref<8xindex>
    scf.reduce(%v : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.muli %x, %y : index
      scf.reduce.return %z : index
    }
  }
  %again = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%sum) -> index {
    %v = memref.load %a[%i] : memref<8xindex>
    scf.reduce(%v : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.addi %x, %y : index
      scf.reduce.return %z : index
    }
  }
  return %product, %again : index, index
}

// -----

// MLIR joins each of these pairs. Here a later store overwrites the neighbour's.
// CHECK: module {
// CHECK-LABEL: func.func @overwrites(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xindex>) {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CHECK-NEXT: scf.parallel (%[[ARG1:.*]]) = (%[[C0]]) to (%[[C4]]) step (%[[C1]]) {
// CHECK-NEXT: memref.store %[[C0]], %[[ARG0]][%[[ARG1]]] : memref<8xindex>
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: scf.parallel (%[[ARG1_1:.*]]) = (%[[C0]]) to (%[[C4]]) step (%[[C1]]) {
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG1_1]], %[[C1]] : index
// CHECK-NEXT: memref.store %[[C1]], %[[ARG0]][%[[ADDI]]] : memref<8xindex>
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @overwrites(%a: memref<8xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    memref.store %c0, %a[%i] : memref<8xindex>
  }
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %next = arith.addi %i, %c1 : index
    memref.store %c1, %a[%next] : memref<8xindex>
  }
  return
}

// A vector reaches what another iteration stores.
// CHECK-LABEL: func.func @wide(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xindex>) -> index {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CHECK-NEXT: scf.parallel (%[[ARG1:.*]]) = (%[[C0]]) to (%[[C4]]) step (%[[C1]]) {
// CHECK-NEXT: memref.store %[[ARG1]], %[[ARG0]][%[[ARG1]]] : memref<8xindex>
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: %[[PARALLEL:.*]] = scf.parallel (%[[ARG1_1:.*]]) = (%[[C0]]) to (%[[C4]]) step (%[[C1]]) init (%[[C0]]) -> index {
// CHECK-NEXT: %[[LOAD:.*]] = vector.load %[[ARG0]][%[[ARG1_1]]] : memref<8xindex>, vector<2xindex>
// CHECK-NEXT: %[[EXTRACT:.*]] = vector.extract %[[LOAD]][1] : index from vector<2xindex>
// CHECK-NEXT: scf.reduce(%[[EXTRACT]] : index) {
// CHECK-NEXT: ^bb0(%[[ARG2:.*]]: index, %[[ARG3:.*]]: index):
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG2]], %[[ARG3]] : index
// CHECK-NEXT: scf.reduce.return %[[ADDI]] : index
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %[[PARALLEL]] : index
// CHECK-NEXT: }
func.func @wide(%a: memref<8xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    memref.store %i, %a[%i] : memref<8xindex>
  }
  %sum = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%c0) -> index {
    %pair = vector.load %a[%i] : memref<8xindex>, vector<2xindex>
    %v = vector.extract %pair[1] : index from vector<2xindex>
    scf.reduce(%v : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.addi %x, %y : index
      scf.reduce.return %z : index
    }
  }
  return %sum : index
}

// So does a call.
// CHECK-LABEL: func.func @last(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xindex>) -> index {
// CHECK-NEXT: %[[C3:.*]] = arith.constant 3 : index
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[ARG0]][%[[C3]]] : memref<8xindex>
// CHECK-NEXT: return %[[LOAD]] : index
// CHECK-NEXT: }
func.func @last(%a: memref<8xindex>) -> index {
  %c3 = arith.constant 3 : index
  %v = memref.load %a[%c3] : memref<8xindex>
  return %v : index
}

// CHECK-LABEL: func.func @calls(
// CHECK-SAME: %[[ARG0:.*]]: memref<8xindex>) -> index {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CHECK-NEXT: scf.parallel (%[[ARG1:.*]]) = (%[[C0]]) to (%[[C4]]) step (%[[C1]]) {
// CHECK-NEXT: memref.store %[[ARG1]], %[[ARG0]][%[[ARG1]]] : memref<8xindex>
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: %[[PARALLEL:.*]] = scf.parallel (%[[ARG1_1:.*]]) = (%[[C0]]) to (%[[C4]]) step (%[[C1]]) init (%[[C0]]) -> index {
// CHECK-NEXT: %[[CALL:.*]] = func.call @last(%[[ARG0]]) : (memref<8xindex>) -> index
// CHECK-NEXT: scf.reduce(%[[CALL]] : index) {
// CHECK-NEXT: ^bb0(%[[ARG2:.*]]: index, %[[ARG3:.*]]: index):
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG2]], %[[ARG3]] : index
// CHECK-NEXT: scf.reduce.return %[[ADDI]] : index
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %[[PARALLEL]] : index
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @calls(%a: memref<8xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    memref.store %i, %a[%i] : memref<8xindex>
  }
  %sum = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%c0) -> index {
    %v = func.call @last(%a) : (memref<8xindex>) -> index
    scf.reduce(%v : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.addi %x, %y : index
      scf.reduce.return %z : index
    }
  }
  return %sum : index
}
