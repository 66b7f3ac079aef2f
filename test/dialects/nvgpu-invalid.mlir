// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @transposed_words(%s: memref<8x8xf32, 3>, %i: index) {
  // expected-error @below {{nvgpu.ldmatrix transpose works only at 16b granularity}}
  %0 = nvgpu.ldmatrix %s[%i, %i] {transpose = true, numTiles = 1 : i32} : memref<8x8xf32, 3> -> vector<1x1xf32>
  return
}

// -----

func.func @fragment_of_another_shape(%a: vector<1x4xf16>, %b: vector<1x2xf16>, %c: vector<2x2xf16>) {
  // expected-error @below {{expected matrix A to be shaped (2 x 2)}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]} : (vector<1x4xf16>, vector<1x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @twelve_bytes(%g: memref<8xf32>, %s: memref<8xf32, 3>, %i: index) {
  // expected-error @below {{Requested copy elements is 3 with width 32. But copy elements could be one of 1, 2, 4.}}
  %0 = nvgpu.device_async_copy %g[%i], %s[%i], 3 : memref<8xf32> to memref<8xf32, 3>
  return
}

// -----

func.func @row_longer_than_swizzle(%g: memref<*xf32>, %i: index) {
  // expected-error @below {{the tensormap descriptor must have last dimension of 64 bytes but it is 128 bytes}}
  %0 = nvgpu.tma.create.descriptor %g box[%i, %i] : memref<*xf32> -> <tensor = memref<8x32xf32, 3>, swizzle = swizzle_64b, l2promo = none, oob = zero, interleave = none>
  return
}

// -----

func.func @partial_warpgroup() {
  // expected-error @below {{has type 'vector<32x8xf32>'. It does not fit into warp-group level (wgmma) matrix multiplication instruction (or not supported yet)}}
  %0 = nvgpu.warpgroup.mma.init.accumulator -> <fragmented = vector<32x8xf32>>
  return
}

// -----

func.func @exact_reciprocal(%v: vector<4xf32>) {
  // expected-error @below {{has a limitation. #nvgpu<rcp_rounding_mode rn> or non-ftz is not supported yet.}}
  %0 = nvgpu.rcp %v {rounding = rn} : vector<4xf32>
  return
}
