// RUN: gpuir-opt %s --split-input-file --affine-expand-index-ops --verify-results | FileCheck %s

// CHECK: module {
// CHECK-LABEL: func.func @transpose(
// CHECK-SAME: %[[ARG0:.*]]: index) -> index {
// CHECK-NEXT: %[[C3:.*]] = arith.constant 3 : index
// CHECK-NEXT: %[[C5:.*]] = arith.constant 5 : index
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[FLOORDIVSI:.*]] = arith.floordivsi %[[ARG0]], %[[C5]] : index
// CHECK-NEXT: %[[REMSI:.*]] = arith.remsi %[[ARG0]], %[[C5]] : index
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[REMSI]], %[[C0]] : index
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[REMSI]], %[[C5]] overflow<nsw> : index
// CHECK-NEXT: %[[SELECT:.*]] = arith.select %[[CMPI]], %[[ADDI]], %[[REMSI]] : index
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[SELECT]], %[[C3]] overflow<nsw> : index
// CHECK-NEXT: %[[ADDI_1:.*]] = arith.addi %[[MULI]], %[[FLOORDIVSI]] overflow<nsw> : index
// CHECK-NEXT: return %[[ADDI_1]] : index
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @transpose(%i: index) -> index {
  %parts:2 = affine.delinearize_index %i into (3, 5) : index, index
  %joined = affine.linearize_index [%parts#1, %parts#0] by (5, 3) : index
  return %joined : index
}

// -----

// The ops stay, since an arith op cannot give an affine subscript.
// CHECK: module {
// CHECK-LABEL: func.func @subscript(
// CHECK-SAME: %[[ARG0:.*]]: memref<6xindex>, %[[ARG1:.*]]: index) {
// CHECK-NEXT: affine.for %[[ARG2:.*]] = 0 to 2 {
// CHECK-NEXT: %[[LINEARIZE_INDEX:.*]] = affine.linearize_index [%[[ARG2]], %[[ARG2]]] by (2, 3) : index
// CHECK-NEXT: affine.store %[[ARG2]], %[[ARG0]][%[[LINEARIZE_INDEX]]] : memref<6xindex>
// CHECK-NEXT: %[[DELINEARIZE_INDEX:.*]]:2 = affine.delinearize_index %[[ARG1]] into (6) : index, index
// CHECK-NEXT: affine.store %[[ARG2]], %[[ARG0]][%[[DELINEARIZE_INDEX]]#1] : memref<6xindex>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @subscript(%m: memref<6xindex>, %n: index) {
  affine.for %i = 0 to 2 {
    %at = affine.linearize_index [%i, %i] by (2, 3) : index
    affine.store %i, %m[%at] : memref<6xindex>
    %parts:2 = affine.delinearize_index %n into (6) : index, index
    affine.store %i, %m[%parts#1] : memref<6xindex>
  }
  return
}
