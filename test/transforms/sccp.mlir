// RUN: gpuir-opt %s --split-input-file --sccp --verify-results | FileCheck %s

// The arm that would change the value is never taken, since the value never changes.
// CHECK: module {
// CHECK-LABEL: func.func @optimistic(
// CHECK-SAME: %[[ARG0:.*]]: index) -> i32 {
// CHECK-NEXT: %[[C1_I32:.*]] = arith.constant 1 : i32
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: return %[[C1_I32]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @optimistic(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %0 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %one) -> i32 {
    %is_other = arith.cmpi ne, %x, %one : i32
    %next = scf.if %is_other -> i32 {
      %more = arith.addi %x, %one : i32
      scf.yield %more : i32
    } else {
      scf.yield %x : i32
    }
    scf.yield %next : i32
  }
  return %0 : i32
}

// -----

// CHECK: module {
// CHECK-LABEL: func.func private @twice(
// CHECK-SAME: %[[ARG0:.*]]: i32) -> i32 {
// CHECK-NEXT: %[[C4_I32:.*]] = arith.constant 4 : i32
// CHECK-NEXT: %[[C8_I32:.*]] = arith.constant 8 : i32
// CHECK-NEXT: return %[[C8_I32]] : i32
// CHECK-NEXT: }
func.func private @twice(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}
// Others may call this one, with any value.
// CHECK-LABEL: func.func @open(
// CHECK-SAME: %[[ARG0:.*]]: i32) -> i32 {
// CHECK-NEXT: return %[[ARG0]] : i32
// CHECK-NEXT: }
func.func @open(%x: i32) -> i32 {
  return %x : i32
}
// CHECK-LABEL: func.func @caller(
// CHECK-SAME: %[[ARG0:.*]]: i1) -> (i32, i32) {
// CHECK-NEXT: %[[C8_I32:.*]] = arith.constant 8 : i32
// CHECK-NEXT: %[[C4_I32:.*]] = arith.constant 4 : i32
// CHECK-NEXT: cf.cond_br %[[ARG0]], ^bb1(%[[C4_I32]] : i32), ^bb1(%[[C4_I32]] : i32)
// CHECK-NEXT: ^bb1(%[[VALUE:.*]]: i32):  // 2 preds: ^bb0, ^bb0
// CHECK-NEXT: %[[CALL:.*]] = call @twice(%[[C4_I32]]) : (i32) -> i32
// CHECK-NEXT: %[[CALL_1:.*]] = call @open(%[[C4_I32]]) : (i32) -> i32
// CHECK-NEXT: return %[[C8_I32]], %[[CALL_1]] : i32, i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @caller(%c: i1) -> (i32, i32) {
  %four = arith.constant 4 : i32
  cf.cond_br %c, ^join(%four : i32), ^join(%four : i32)
^join(%x: i32):
  %0 = call @twice(%x) : (i32) -> i32
  %1 = call @open(%x) : (i32) -> i32
  return %0, %1 : i32, i32
}
