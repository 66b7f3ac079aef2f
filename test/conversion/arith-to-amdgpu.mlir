// RUN: gpuir-opt %s --convert-arith-to-amdgpu=chipset=gfx950 --verify-results | FileCheck %s
// RUN: gpuir-opt %s --convert-arith-to-amdgpu="chipset=gfx1200 saturate-fp8-truncf allow-packed-f16-round-to-zero" | FileCheck %s --check-prefix=OPTIONS
// RUN: gpuir-opt %s --convert-arith-to-amdgpu=chipset=gfx942 | FileCheck %s --check-prefix=OTHER
// OTHER-NOT: amdgpu.

// CHECK-LABEL: @extend(
// CHECK: amdgpu.ext_packed_fp8 %arg0[0] : vector<3xf8E4M3FN> to vector<2xf32>
// CHECK: amdgpu.ext_packed_fp8 %arg0[2] : vector<3xf8E4M3FN> to f32
func.func @extend(%x: vector<3xf8E4M3FN>) -> vector<3xf16> {
  %0 = arith.extf %x : vector<3xf8E4M3FN> to vector<3xf16>
  return %0 : vector<3xf16>
}

// CHECK-LABEL: @truncate(
// CHECK: into undef[word 0]
// CHECK: [word 1]
// CHECK: undef into undef[word 0]
// CHECK: vector.insert %{{.*}} [] : f8E5M2 into vector<f8E5M2>
// OPTIONS-LABEL: @truncate(
// OPTIONS: arith.constant dense<5.734400e+04> : vector<2x3xf32>
// OPTIONS: arith.minimumf
func.func @truncate(%x: vector<2x3xf32>, %y: vector<f32>) -> (vector<2x3xf8E5M2>, vector<f8E5M2>) {
  %0 = arith.truncf %x : vector<2x3xf32> to vector<2x3xf8E5M2>
  %1 = arith.truncf %y : vector<f32> to vector<f8E5M2>
  return %0, %1 : vector<2x3xf8E5M2>, vector<f8E5M2>
}

// Both numbers become the tie 1.125 in f32.
// CHECK-LABEL: @rounds_once(
// CHECK: arith.ori
func.func @rounds_once(%c: i1) -> f8E5M2 {
  %above = arith.constant 1.125000000001 : f64
  %below = arith.constant 1.124999999999 : f64
  %x = arith.select %c, %above, %below : f64
  %0 = arith.truncf %x : f64 to f8E5M2
  return %0 : f8E5M2
}

// OPTIONS-LABEL: @halves(
// OPTIONS: rocdl.cvt.pkrtz
// OPTIONS: arith.truncf %arg1 upward
func.func @halves(%x: vector<2x1xf32>, %y: f32) -> (vector<2x1xf16>, f16) {
  %0 = arith.truncf %x : vector<2x1xf32> to vector<2x1xf16>
  %1 = arith.truncf %y upward : f32 to f16
  return %0, %1 : vector<2x1xf16>, f16
}

// CHECK-LABEL: @scale_of_row(
// CHECK-COUNT-2: amdgpu.packed_scaled_trunc {{.*}} : vector<2xf32> to vector<8xf4E2M1FN>
func.func @scale_of_row(%x: vector<2x2xf32>, %scales: vector<2x1xf8E8M0FNU>) -> vector<2x2xf4E2M1FN> {
  %0 = vector.broadcast %scales : vector<2x1xf8E8M0FNU> to vector<2x2xf8E8M0FNU>
  %1 = arith.scaling_truncf %x, %0 : vector<2x2xf32>, vector<2x2xf8E8M0FNU> to vector<2x2xf4E2M1FN>
  return %1 : vector<2x2xf4E2M1FN>
}

// A broadcast repeats the scales down the columns.
// CHECK-LABEL: @scale_of_column(
// CHECK: vector.extract_strided_slice %arg0 {offsets = [0, 1], sizes = [2, 1]
func.func @scale_of_column(%x: vector<2x2xf8E5M2>, %scales: vector<2xf8E8M0FNU>) -> vector<2x2xf32> {
  %0 = vector.broadcast %scales : vector<2xf8E8M0FNU> to vector<2x2xf8E8M0FNU>
  %1 = arith.scaling_extf %x, %0 : vector<2x2xf8E5M2>, vector<2x2xf8E8M0FNU> to vector<2x2xf32>
  return %1 : vector<2x2xf32>
}

// The scale is rounded to a power of two first.
// CHECK-LABEL: @scale_with_fraction(
// CHECK: arith.truncf %{{.*}} : f16 to f8E8M0FNU
func.func @scale_with_fraction(%x: f4E2M1FN, %c: i1) -> f32 {
  %low = arith.constant 1.25 : f16
  %high = arith.constant 1.75 : f16
  %scale = arith.select %c, %low, %high : f16
  %0 = arith.scaling_extf %x, %scale : f4E2M1FN, f16 to f32
  return %0 : f32
}

// A scale may be too large or too small for the `f16` in which the op applies it.
// CHECK-LABEL: @half_scaled
// CHECK: arith.divf
// CHECK: amdgpu.packed_scaled_trunc
// CHECK: amdgpu.scaled_ext_packed
// CHECK: arith.mulf
func.func @half_scaled(%x: vector<4xf16>, %y: f8E5M2, %scales: vector<4xf8E8M0FNU>, %scale: f8E8M0FNU) -> (vector<4xf8E5M2>, f16) {
  %0 = arith.scaling_truncf %x, %scales : vector<4xf16>, vector<4xf8E8M0FNU> to vector<4xf8E5M2>
  %1 = arith.scaling_extf %y, %scale : f8E5M2, f8E8M0FNU to f16
  return %0, %1 : vector<4xf8E5M2>, f16
}
