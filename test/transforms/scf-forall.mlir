// RUN: gpuir-opt %s --scf-forall-to-parallel --verify-results | FileCheck %s --check-prefix=PARALLEL
// RUN: gpuir-opt %s --scf-forall-to-for --verify-results | FileCheck %s --check-prefix=FOR

// PARALLEL: module {
// FOR: module {
// PARALLEL-LABEL: func.func @fill(
// PARALLEL-SAME: %[[ARG0:.*]]: memref<4x6xindex>) {
// PARALLEL-NEXT: %[[C6:.*]] = arith.constant 6 : index
// PARALLEL-NEXT: %[[C1:.*]] = arith.constant 1 : index
// PARALLEL-NEXT: %[[C0:.*]] = arith.constant 0 : index
// PARALLEL-NEXT: %[[C4:.*]] = arith.constant 4 : index
// PARALLEL-NEXT: %[[C1_0:.*]] = arith.constant 1 : index
// PARALLEL-NEXT: %[[C2:.*]] = arith.constant 2 : index
// PARALLEL-NEXT: scf.parallel (%[[ARG1:.*]], %[[ARG2:.*]]) = (%[[C1]], %[[C0]]) to (%[[C4]], %[[C6]]) step (%[[C1_0]], %[[C2]]) {
// PARALLEL-NEXT: %[[C0_1:.*]] = arith.constant 0 : index
// PARALLEL-NEXT: %[[C2_2:.*]] = arith.constant 2 : index
// PARALLEL-NEXT: %[[C1_3:.*]] = arith.constant 1 : index
// PARALLEL-NEXT: scf.parallel (%[[ARG3:.*]]) = (%[[C0_1]]) to (%[[C2_2]]) step (%[[C1_3]]) {
// PARALLEL-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG2]], %[[ARG3]] : index
// PARALLEL-NEXT: memref.store %[[ARG1]], %[[ARG0]][%[[ARG1]], %[[ADDI]]] : memref<4x6xindex>
// PARALLEL-NEXT: scf.reduce
// PARALLEL-NEXT: }
// PARALLEL-NEXT: scf.reduce
// PARALLEL-NEXT: } {mapping = [#gpu.block<y>, #gpu.block<x>]}
// PARALLEL-NEXT: return
// PARALLEL-NEXT: }
// PARALLEL-NEXT: }
// FOR-LABEL: func.func @fill(
// FOR-SAME: %[[ARG0:.*]]: memref<4x6xindex>) {
// FOR-NEXT: %[[C6:.*]] = arith.constant 6 : index
// FOR-NEXT: %[[C1:.*]] = arith.constant 1 : index
// FOR-NEXT: %[[C0:.*]] = arith.constant 0 : index
// FOR-NEXT: %[[C4:.*]] = arith.constant 4 : index
// FOR-NEXT: %[[C1_0:.*]] = arith.constant 1 : index
// FOR-NEXT: %[[C2:.*]] = arith.constant 2 : index
// FOR-NEXT: scf.for %[[ARG1:.*]] = %[[C1]] to %[[C4]] step %[[C1_0]] {
// FOR-NEXT: scf.for %[[ARG2:.*]] = %[[C0]] to %[[C6]] step %[[C2]] {
// FOR-NEXT: %[[C0_1:.*]] = arith.constant 0 : index
// FOR-NEXT: %[[C2_2:.*]] = arith.constant 2 : index
// FOR-NEXT: %[[C1_3:.*]] = arith.constant 1 : index
// FOR-NEXT: scf.for %[[ARG3:.*]] = %[[C0_1]] to %[[C2_2]] step %[[C1_3]] {
// FOR-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG2]], %[[ARG3]] : index
// FOR-NEXT: memref.store %[[ARG1]], %[[ARG0]][%[[ARG1]], %[[ADDI]]] : memref<4x6xindex>
// FOR-NEXT: }
// FOR-NEXT: }
// FOR-NEXT: }
// FOR-NEXT: return
// FOR-NEXT: }
// FOR-NEXT: }
func.func @fill(%m: memref<4x6xindex>) {
  %six = arith.constant 6 : index
  scf.forall (%i, %j) = (1, 0) to (4, %six) step (1, 2) {
    scf.forall (%k) in (2) {
      %column = arith.addi %j, %k : index
      memref.store %i, %m[%i, %column] : memref<4x6xindex>
    }
  } {mapping = [#gpu.block<y>, #gpu.block<x>]}
  return
}
