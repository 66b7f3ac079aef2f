// RUN: gpuir-opt %s --canonicalize | FileCheck %s

// CHECK: module {
// CHECK-LABEL: func.func @parts(
// CHECK-SAME: %[[ARG0:.*]]: complex<f32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: f32) -> (complex<f32>, f32, f32, f32) {
// CHECK-NEXT: %[[CST:.*]] = arith.constant 4.000000e+00 : f32
// CHECK-NEXT: %[[NEGF:.*]] = arith.negf %[[ARG1]] : f32
// CHECK-NEXT: return %[[ARG0]], %[[ARG2]], %[[NEGF]], %[[CST]] : complex<f32>, f32, f32, f32
// CHECK-NEXT: }
func.func @parts(%z: complex<f32>, %x: f32, %y: f32) -> (complex<f32>, f32, f32, f32) {
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %same = complex.create %re, %im : complex<f32>
  %w = complex.create %x, %y : complex<f32>
  %0 = complex.im %w : complex<f32>
  %negated = complex.neg %w : complex<f32>
  %1 = complex.re %negated : complex<f32>
  %c = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  %2 = complex.im %c : complex<f32>
  return %same, %0, %1, %2 : complex<f32>, f32, f32, f32
}

// CHECK-LABEL: func.func @exact(
// CHECK-SAME: %[[ARG0:.*]]: complex<f32>, %[[ARG1:.*]]: i64) -> (complex<f32>, f64) {
// CHECK-NEXT: %[[BITCAST:.*]] = arith.bitcast %[[ARG1]] : i64 to f64
// CHECK-NEXT: return %[[ARG0]], %[[BITCAST]] : complex<f32>, f64
// CHECK-NEXT: }
func.func @exact(%z: complex<f32>, %bits: i64) -> (complex<f32>, f64) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.conj %z : complex<f32>
  %1 = complex.conj %0 : complex<f32>
  %2 = complex.sub %1, %zero : complex<f32>
  %3 = complex.bitcast %bits : i64 to complex<f32>
  %4 = complex.bitcast %3 : complex<f32> to f64
  return %2, %4 : complex<f32>, f64
}

// CHECK-LABEL: func.func @with_flags(
// CHECK-SAME: %[[ARG0:.*]]: complex<f32>, %[[ARG1:.*]]: complex<f32>) -> complex<f32> {
// CHECK-NEXT: return %[[ARG0]] : complex<f32>
// CHECK-NEXT: }
func.func @with_flags(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.sub %z, %w : complex<f32>
  %1 = complex.add %0, %w fastmath<fast> : complex<f32>
  %2 = complex.add %1, %zero fastmath<nsz> : complex<f32>
  %3 = complex.mul %2, %one fastmath<nnan,ninf,nsz> : complex<f32>
  %4 = complex.log %3 : complex<f32>
  %5 = complex.exp %4 fastmath<fast> : complex<f32>
  return %5 : complex<f32>
}

// Each of these could change a value.
// CHECK-LABEL: func.func @without_flags(
// CHECK-SAME: %[[ARG0:.*]]: complex<f32>, %[[ARG1:.*]]: complex<f32>) -> complex<f32> {
// CHECK-NEXT: %[[CST:.*]] = complex.constant [0.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %[[CST_0:.*]] = complex.constant [1.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %[[SUB:.*]] = complex.sub %[[ARG0]], %[[ARG1]] : complex<f32>
// CHECK-NEXT: %[[ADD:.*]] = complex.add %[[SUB]], %[[ARG1]] : complex<f32>
// CHECK-NEXT: %[[ADD_1:.*]] = complex.add %[[ADD]], %[[CST]] : complex<f32>
// CHECK-NEXT: %[[MUL:.*]] = complex.mul %[[ADD_1]], %[[CST_0]] : complex<f32>
// CHECK-NEXT: %[[EXP:.*]] = complex.exp %[[MUL]] : complex<f32>
// CHECK-NEXT: %[[LOG:.*]] = complex.log %[[EXP]] : complex<f32>
// CHECK-NEXT: return %[[LOG]] : complex<f32>
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @without_flags(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.sub %z, %w : complex<f32>
  %1 = complex.add %0, %w : complex<f32>
  %2 = complex.add %1, %zero : complex<f32>
  %3 = complex.mul %2, %one : complex<f32>
  %4 = complex.exp %3 : complex<f32>
  %5 = complex.log %4 : complex<f32>
  return %5 : complex<f32>
}
