// RUN: gpuir-opt %s --split-input-file --scf-parallel-loop-tiling=parallel-loop-tile-sizes=4 --verify-results | FileCheck %s --check-prefix=CLIPPED
// RUN: gpuir-opt %s --split-input-file --scf-parallel-loop-tiling='parallel-loop-tile-sizes=4 no-min-max-bounds' --verify-results | FileCheck %s --check-prefix=GUARD

// The first dimension has a partial tile, and the second has tiles of 1.
// CLIPPED: #map = affine_map<(d0, d1, d2) -> (d0, d1 - d2)>
// CLIPPED-NEXT: module {
// GUARD: module {
// CLIPPED-LABEL: func.func @partial(
// CLIPPED-SAME: %[[ARG0:.*]]: memref<6x6xindex>) {
// CLIPPED-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CLIPPED-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CLIPPED-NEXT: %[[C6:.*]] = arith.constant 6 : index
// CLIPPED-NEXT: %[[C0_0:.*]] = arith.constant 0 : index
// CLIPPED-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CLIPPED-NEXT: %[[C1_1:.*]] = arith.constant 1 : index
// CLIPPED-NEXT: %[[MULI:.*]] = arith.muli %[[C1]], %[[C4]] : index
// CLIPPED-NEXT: %[[MULI_1:.*]] = arith.muli %[[C1]], %[[C1_1]] : index
// CLIPPED-NEXT: scf.parallel (%[[ARG1:.*]], %[[ARG2:.*]]) = (%[[C0]], %[[C0]]) to (%[[C6]], %[[C6]]) step (%[[MULI]], %[[MULI_1]]) {
// CLIPPED-NEXT: %[[MIN:.*]] = affine.min #map(%[[MULI]], %[[C6]], %[[ARG1]])
// CLIPPED-NEXT: scf.parallel (%[[ARG3:.*]], %[[ARG4:.*]]) = (%[[C0_0]], %[[C0_0]]) to (%[[MIN]], %[[MULI_1]]) step (%[[C1]], %[[C1]]) {
// CLIPPED-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG3]], %[[ARG1]] : index
// CLIPPED-NEXT: %[[ADDI_1:.*]] = arith.addi %[[ARG4]], %[[ARG2]] : index
// CLIPPED-NEXT: memref.store %[[ADDI]], %[[ARG0]][%[[ADDI]], %[[ADDI_1]]] : memref<6x6xindex>
// CLIPPED-NEXT: scf.reduce
// CLIPPED-NEXT: }
// CLIPPED-NEXT: scf.reduce
// CLIPPED-NEXT: }
// CLIPPED-NEXT: return
// CLIPPED-NEXT: }
// CLIPPED-NEXT: }
// GUARD-LABEL: func.func @partial(
// GUARD-SAME: %[[ARG0:.*]]: memref<6x6xindex>) {
// GUARD-NEXT: %[[C0:.*]] = arith.constant 0 : index
// GUARD-NEXT: %[[C1:.*]] = arith.constant 1 : index
// GUARD-NEXT: %[[C6:.*]] = arith.constant 6 : index
// GUARD-NEXT: %[[C0_0:.*]] = arith.constant 0 : index
// GUARD-NEXT: %[[C4:.*]] = arith.constant 4 : index
// GUARD-NEXT: %[[C1_1:.*]] = arith.constant 1 : index
// GUARD-NEXT: %[[MULI:.*]] = arith.muli %[[C1]], %[[C4]] : index
// GUARD-NEXT: %[[MULI_1:.*]] = arith.muli %[[C1]], %[[C1_1]] : index
// GUARD-NEXT: scf.parallel (%[[ARG1:.*]], %[[ARG2:.*]]) = (%[[C0]], %[[C0]]) to (%[[C6]], %[[C6]]) step (%[[MULI]], %[[MULI_1]]) {
// GUARD-NEXT: scf.parallel (%[[ARG3:.*]], %[[ARG4:.*]]) = (%[[C0_0]], %[[C0_0]]) to (%[[MULI]], %[[MULI_1]]) step (%[[C1]], %[[C1]]) {
// GUARD-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG3]], %[[ARG1]] : index
// GUARD-NEXT: %[[ADDI_1:.*]] = arith.addi %[[ARG4]], %[[ARG2]] : index
// GUARD-NEXT: %[[TRUE:.*]] = arith.constant true
// GUARD-NEXT: %[[MULI_2:.*]] = arith.muli %[[ARG3]], %[[C1]] : index
// GUARD-NEXT: %[[ADDI_2:.*]] = arith.addi %[[MULI_2]], %[[ARG1]] : index
// GUARD-NEXT: %[[CMPI:.*]] = arith.cmpi ult, %[[ADDI_2]], %[[C6]] : index
// GUARD-NEXT: %[[ANDI:.*]] = arith.andi %[[TRUE]], %[[CMPI]] : i1
// GUARD-NEXT: %[[MULI_3:.*]] = arith.muli %[[ARG4]], %[[C1]] : index
// GUARD-NEXT: %[[ADDI_3:.*]] = arith.addi %[[MULI_3]], %[[ARG2]] : index
// GUARD-NEXT: %[[CMPI_1:.*]] = arith.cmpi ult, %[[ADDI_3]], %[[C6]] : index
// GUARD-NEXT: %[[ANDI_1:.*]] = arith.andi %[[ANDI]], %[[CMPI_1]] : i1
// GUARD-NEXT: scf.if %[[ANDI_1]] {
// GUARD-NEXT: memref.store %[[ADDI]], %[[ARG0]][%[[ADDI]], %[[ADDI_1]]] : memref<6x6xindex>
// GUARD-NEXT: }
// GUARD-NEXT: scf.reduce
// GUARD-NEXT: }
// GUARD-NEXT: scf.reduce
// GUARD-NEXT: }
// GUARD-NEXT: return
// GUARD-NEXT: }
// GUARD-NEXT: }
func.func @partial(%m: memref<6x6xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c6, %c6) step (%c1, %c1) {
    memref.store %i, %m[%i, %j] : memref<6x6xindex>
  }
  return
}

// -----

// MLIR's guard skips iterations of a loop with a larger step or a negative start.
// CLIPPED: #map = affine_map<(d0, d1, d2) -> (d0, d1 - d2)>
// CLIPPED-NEXT: module {
// GUARD: module {
// CLIPPED-LABEL: func.func @stepped(
// CLIPPED-SAME: %[[ARG0:.*]]: memref<16xindex>) {
// CLIPPED-NEXT: %[[C_3:.*]] = arith.constant -3 : index
// CLIPPED-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CLIPPED-NEXT: %[[C8:.*]] = arith.constant 8 : index
// CLIPPED-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CLIPPED-NEXT: %[[C4:.*]] = arith.constant 4 : index
// CLIPPED-NEXT: %[[MULI:.*]] = arith.muli %[[C2]], %[[C4]] : index
// CLIPPED-NEXT: scf.parallel (%[[ARG1:.*]]) = (%[[C_3]]) to (%[[C8]]) step (%[[MULI]]) {
// CLIPPED-NEXT: %[[MIN:.*]] = affine.min #map(%[[MULI]], %[[C8]], %[[ARG1]])
// CLIPPED-NEXT: scf.parallel (%[[ARG2:.*]]) = (%[[C0]]) to (%[[MIN]]) step (%[[C2]]) {
// CLIPPED-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG2]], %[[ARG1]] : index
// CLIPPED-NEXT: %[[SUBI:.*]] = arith.subi %[[ADDI]], %[[C_3]] : index
// CLIPPED-NEXT: memref.store %[[ADDI]], %[[ARG0]][%[[SUBI]]] : memref<16xindex>
// CLIPPED-NEXT: scf.reduce
// CLIPPED-NEXT: }
// CLIPPED-NEXT: scf.reduce
// CLIPPED-NEXT: }
// CLIPPED-NEXT: return
// CLIPPED-NEXT: }
// CLIPPED-NEXT: }
// GUARD-LABEL: func.func @stepped(
// GUARD-SAME: %[[ARG0:.*]]: memref<16xindex>) {
// GUARD-NEXT: %[[C_3:.*]] = arith.constant -3 : index
// GUARD-NEXT: %[[C2:.*]] = arith.constant 2 : index
// GUARD-NEXT: %[[C8:.*]] = arith.constant 8 : index
// GUARD-NEXT: %[[C0:.*]] = arith.constant 0 : index
// GUARD-NEXT: %[[C4:.*]] = arith.constant 4 : index
// GUARD-NEXT: %[[MULI:.*]] = arith.muli %[[C2]], %[[C4]] : index
// GUARD-NEXT: scf.parallel (%[[ARG1:.*]]) = (%[[C_3]]) to (%[[C8]]) step (%[[MULI]]) {
// GUARD-NEXT: scf.parallel (%[[ARG2:.*]]) = (%[[C0]]) to (%[[MULI]]) step (%[[C2]]) {
// GUARD-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG2]], %[[ARG1]] : index
// GUARD-NEXT: %[[TRUE:.*]] = arith.constant true
// GUARD-NEXT: %[[SUBI:.*]] = arith.subi %[[C8]], %[[ARG1]] : index
// GUARD-NEXT: %[[CMPI:.*]] = arith.cmpi ult, %[[ARG2]], %[[SUBI]] : index
// GUARD-NEXT: %[[ANDI:.*]] = arith.andi %[[TRUE]], %[[CMPI]] : i1
// GUARD-NEXT: scf.if %[[ANDI]] {
// GUARD-NEXT: %[[SUBI_1:.*]] = arith.subi %[[ADDI]], %[[C_3]] : index
// GUARD-NEXT: memref.store %[[ADDI]], %[[ARG0]][%[[SUBI_1]]] : memref<16xindex>
// GUARD-NEXT: }
// GUARD-NEXT: scf.reduce
// GUARD-NEXT: }
// GUARD-NEXT: scf.reduce
// GUARD-NEXT: }
// GUARD-NEXT: return
// GUARD-NEXT: }
// GUARD-NEXT: }
func.func @stepped(%m: memref<16xindex>) {
  %start = arith.constant -3 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i) = (%start) to (%c8) step (%c2) {
    %at = arith.subi %i, %start : index
    memref.store %i, %m[%at] : memref<16xindex>
  }
  return
}
