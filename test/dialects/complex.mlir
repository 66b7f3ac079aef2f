// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK: module {
// CHECK-LABEL: func.func @arithmetic(
// CHECK-SAME: %[[ARG0:.*]]: complex<f32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: i32) attributes {unit = #complex.number<:f32 0.000000e+00, 1.000000e+00> : complex<f32>} {
// CHECK-NEXT: %[[CST:.*]] = complex.constant [1.500000e+00 : f32, -2.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %[[CREATE:.*]] = complex.create %[[ARG1]], %[[ARG1]] : complex<f32>
// CHECK-NEXT: %[[BITCAST:.*]] = complex.bitcast %[[ARG0]] : complex<f32> to i64
// CHECK-NEXT: %[[POWI:.*]] = complex.powi %[[ARG0]], %[[ARG2]] fastmath<nnan> : complex<f32>, i32
// CHECK-NEXT: %[[RE:.*]] = complex.re %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[IM:.*]] = complex.im %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[ABS:.*]] = complex.abs %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[ANGLE:.*]] = complex.angle %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[NEG:.*]] = complex.neg %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[CONJ:.*]] = complex.conj %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[EXP:.*]] = complex.exp %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[EXPM1:.*]] = complex.expm1 %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[LOG:.*]] = complex.log %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[LOG1P:.*]] = complex.log1p %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[SQRT:.*]] = complex.sqrt %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[RSQRT:.*]] = complex.rsqrt %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[SIGN:.*]] = complex.sign %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[SIN:.*]] = complex.sin %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[COS:.*]] = complex.cos %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[TAN:.*]] = complex.tan %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[TANH:.*]] = complex.tanh %[[ARG0]] : complex<f32>
// CHECK-NEXT: %[[ADD:.*]] = complex.add %[[ARG0]], %[[CREATE]] : complex<f32>
// CHECK-NEXT: %[[SUB:.*]] = complex.sub %[[ARG0]], %[[CREATE]] : complex<f32>
// CHECK-NEXT: %[[MUL:.*]] = complex.mul %[[ARG0]], %[[CREATE]] : complex<f32>
// CHECK-NEXT: %[[DIV:.*]] = complex.div %[[ARG0]], %[[CREATE]] : complex<f32>
// CHECK-NEXT: %[[POW:.*]] = complex.pow %[[ARG0]], %[[CREATE]] : complex<f32>
// CHECK-NEXT: %[[ATAN2:.*]] = complex.atan2 %[[ARG0]], %[[CREATE]] : complex<f32>
// CHECK-NEXT: %[[EQ:.*]] = complex.eq %[[ARG0]], %[[CREATE]] : complex<f32>
// CHECK-NEXT: %[[NEQ:.*]] = complex.neq %[[ARG0]], %[[CREATE]] : complex<f32>
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @arithmetic(%z: complex<f32>, %x: f32, %n: i32) attributes {unit = #complex.number<:f32 0.0, 1.0>} {
  %c = complex.constant [1.5 : f32, -2.0 : f32] : complex<f32>
  %w = complex.create %x, %x : complex<f32>
  %bits = complex.bitcast %z : complex<f32> to i64
  %power = complex.powi %z, %n fastmath<nnan> : complex<f32>, i32
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %abs = complex.abs %z : complex<f32>
  %angle = complex.angle %z : complex<f32>
  %neg = complex.neg %z : complex<f32>
  %conj = complex.conj %z : complex<f32>
  %exp = complex.exp %z : complex<f32>
  %expm1 = complex.expm1 %z : complex<f32>
  %log = complex.log %z : complex<f32>
  %log1p = complex.log1p %z : complex<f32>
  %sqrt = complex.sqrt %z : complex<f32>
  %rsqrt = complex.rsqrt %z : complex<f32>
  %sign = complex.sign %z : complex<f32>
  %sin = complex.sin %z : complex<f32>
  %cos = complex.cos %z : complex<f32>
  %tan = complex.tan %z : complex<f32>
  %tanh = complex.tanh %z : complex<f32>
  %add = complex.add %z, %w : complex<f32>
  %sub = complex.sub %z, %w : complex<f32>
  %mul = complex.mul %z, %w : complex<f32>
  %div = complex.div %z, %w : complex<f32>
  %pow = complex.pow %z, %w : complex<f32>
  %atan2 = complex.atan2 %z, %w : complex<f32>
  %eq = complex.eq %z, %w : complex<f32>
  %neq = complex.neq %z, %w : complex<f32>
  return
}
