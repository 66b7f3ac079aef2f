// RUN: gpuir-opt %s --remove-dead-values --verify-results | FileCheck %s

// CHECK: module {
// CHECK-LABEL: func.func private @callee(
// CHECK-SAME: %[[ARG0:.*]]: i32 {test.kept}) -> i32 {
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG0]], %[[ARG0]] : i32
// CHECK-NEXT: return %[[ADDI]] : i32
// CHECK-NEXT: }
func.func private @callee(%unused: f32, %x: i32 {test.kept}) -> (i32, i32) {
  %0 = arith.muli %x, %x : i32
  %1 = arith.addi %x, %x : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: func.func @caller(
// CHECK-SAME: %[[ARG0:.*]]: f32, %[[ARG1:.*]]: i32, %[[ARG2:.*]]: i1, %[[ARG3:.*]]: memref<i32>) -> i32 {
// CHECK-NEXT: %[[CALL:.*]] = call @callee(%[[ARG1]]) : (i32) -> i32
// CHECK-NEXT: %[[SELECT:.*]] = arith.select %[[ARG2]], %[[CALL]], %[[ARG1]] : i32
// CHECK-NEXT: scf.if %[[ARG2]] {
// CHECK-NEXT: memref.store %[[ARG1]], %[[ARG3]][] : memref<i32>
// CHECK-NEXT: %[[POISON:.*]] = ub.poison : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: %[[POISON_1:.*]] = ub.poison : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %[[SELECT]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @caller(%f: f32, %x: i32, %c: i1, %m: memref<i32>) -> i32 {
  %g = arith.negf %f : f32
  %0:2 = call @callee(%g, %x) : (f32, i32) -> (i32, i32)
  %1:2 = scf.if %c -> (i32, i32) {
    memref.store %x, %m[] : memref<i32>
    scf.yield %0#0, %0#1 : i32, i32
  } else {
    scf.yield %x, %x : i32, i32
  }
  cf.br ^end(%g, %1#1 : f32, i32)
^end(%dead: f32, %result: i32):
  return %result : i32
}
