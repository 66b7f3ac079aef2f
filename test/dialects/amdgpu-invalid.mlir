// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<8xf32, 3>, %w: i32) {
  // expected-error @below {{'amdgpu.raw_buffer_load' op Buffer ops must operate on a memref in global memory}}
  %0 = amdgpu.raw_buffer_load %m[%w] : memref<8xf32, 3>, i32 -> f32
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @below {{'amdgpu.fat_raw_buffer_cast' op expected result type to be 'memref<8xf32,}}
  %0 = amdgpu.fat_raw_buffer_cast %m : memref<8xf32> to memref<8xf32, 7>
  return
}

// -----

func.func @f(%g: memref<8xf32>, %l: memref<8xf32, 3>, %i: index) {
  // expected-error @below {{'amdgpu.gather_to_lds' op Transfering type size must be 8, 16, 32, 96 or 128 bits}}
  amdgpu.gather_to_lds %g[%i], %l[%i] : vector<2xf32>, memref<8xf32>, memref<8xf32, 3>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'amdgpu.dpp' op Attribute value must be between 1 and 15}}
  %0 = amdgpu.dpp %x %x row_shl(16 : i32) : f32
  return
}

// -----

func.func @f(%h: vector<4xf16>, %s: vector<4xf32>) {
  // expected-error @below {{'amdgpu.mfma' op expected 16 result values for this operation but got 4}}
  %0 = amdgpu.mfma 32x32x8 %h * %h + %s blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  return
}

// -----

func.func @f(%h: vector<8xf16>, %s: vector<8xi32>) {
  // expected-error @below {{'amdgpu.wmma' op expected int sources with int destination}}
  %0 = amdgpu.wmma 16x16x16 %h * %h + %s : vector<8xf16>, vector<8xf16>, vector<8xi32>
  return
}

// -----

func.func @f(%b: !amdgpu.tdm_base<f32>) {
  // expected-error @below {{'amdgpu.make_dma_descriptor' op strides for the innermost dimension must be 1.}}
  %0 = amdgpu.make_dma_descriptor %b globalSize [4] globalStride [2] sharedSize [4] : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  return
}

// -----

// expected-error @below {{index type must be i16 or i32 but index type is 'i64'.}}
!base = !amdgpu.tdm_gather_base<f32, i64>
