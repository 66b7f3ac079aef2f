// RUN: gpuir-opt %s --loop-invariant-subset-hoisting | FileCheck %s

// The two later parts overlap, so only the first leaves the loop.
// CHECK: module {
// CHECK-LABEL: func.func @parts(
// CHECK-SAME: %[[ARG0:.*]]: tensor<16xf32>, %[[ARG1:.*]]: index, %[[ARG2:.*]]: f32) -> tensor<16xf32> {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[C8:.*]] = arith.constant 8 : index
// CHECK-NEXT: %[[C10:.*]] = arith.constant 10 : index
// CHECK-NEXT: %[[TRANSFER_READ:.*]] = vector.transfer_read %[[ARG0]][%[[C0]]], %[[ARG2]] {in_bounds = [true]} : tensor<16xf32>, vector<4xf32>
// CHECK-NEXT: %[[FOR:.*]]:2 = scf.for %[[ARG3:.*]] = %[[C0]] to %[[ARG1]] step %[[C1]] iter_args(%[[ARG4:.*]] = %[[ARG0]], %[[ARG5:.*]] = %[[TRANSFER_READ]]) -> (tensor<16xf32>, vector<4xf32>) {
// CHECK-NEXT: %[[TRANSFER_READ_1:.*]] = vector.transfer_read %[[ARG4]][%[[C8]]], %[[ARG2]] {in_bounds = [true]} : tensor<16xf32>, vector<4xf32>
// CHECK-NEXT: %[[TRANSFER_READ_2:.*]] = vector.transfer_read %[[ARG4]][%[[C10]]], %[[ARG2]] {in_bounds = [true]} : tensor<16xf32>, vector<4xf32>
// CHECK-NEXT: %[[ADDF:.*]] = arith.addf %[[ARG5]], %[[TRANSFER_READ_2]] : vector<4xf32>
// CHECK-NEXT: %[[MULF:.*]] = arith.mulf %[[TRANSFER_READ_1]], %[[TRANSFER_READ_2]] : vector<4xf32>
// CHECK-NEXT: %[[TRANSFER_WRITE:.*]] = vector.transfer_write %[[MULF]], %[[ARG4]][%[[C8]]] {in_bounds = [true]} : vector<4xf32>, tensor<16xf32>
// CHECK-NEXT: scf.yield %[[TRANSFER_WRITE]], %[[ADDF]] : tensor<16xf32>, vector<4xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %[[TRANSFER_WRITE_1:.*]] = vector.transfer_write %[[FOR]]#1, %[[FOR]]#0[%[[C0]]] {in_bounds = [true]} : vector<4xf32>, tensor<16xf32>
// CHECK-NEXT: return %[[TRANSFER_WRITE_1]] : tensor<16xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @parts(%t: tensor<16xf32>, %n: index, %pad: f32) -> tensor<16xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c10 = arith.constant 10 : index
  %0 = scf.for %i = %c0 to %n step %c1 iter_args(%u = %t) -> tensor<16xf32> {
    %a = vector.transfer_read %u[%c0], %pad {in_bounds = [true]} : tensor<16xf32>, vector<4xf32>
    %b = vector.transfer_read %u[%c8], %pad {in_bounds = [true]} : tensor<16xf32>, vector<4xf32>
    %c = vector.transfer_read %u[%c10], %pad {in_bounds = [true]} : tensor<16xf32>, vector<4xf32>
    %sum = arith.addf %a, %c : vector<4xf32>
    %product = arith.mulf %b, %c : vector<4xf32>
    %v = vector.transfer_write %sum, %u[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<16xf32>
    %w = vector.transfer_write %product, %v[%c8] {in_bounds = [true]} : vector<4xf32>, tensor<16xf32>
    scf.yield %w : tensor<16xf32>
  }
  return %0 : tensor<16xf32>
}
