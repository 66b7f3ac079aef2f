// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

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
