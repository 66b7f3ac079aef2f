// RUN: gpuir-opt %s --canonicalize | FileCheck %s

func.func @bounds(%m: memref<2x4xf32>, %v: f32) -> (f32, f32, f32) {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %last = amdgpu.raw_buffer_load %m[%one, %three] : memref<2x4xf32>, i32, i32 -> f32
  %past = amdgpu.raw_buffer_load {indexOffset = 1 : i32} %m[%one, %three] : memref<2x4xf32>, i32, i32 -> f32
  %unchecked = amdgpu.raw_buffer_load {boundsCheck = false} %m[%three, %one] : memref<2x4xf32>, i32, i32 -> f32
  amdgpu.raw_buffer_atomic_fadd %v -> %m[%one, %one] sgprOffset %three : f32 -> memref<2x4xf32>, i32, i32
  return %last, %past, %unchecked : f32, f32, f32
}

func.func @lds(%g: memref<8xf32>, %l: memref<8xf32, 3>, %i: index) {
  %cast = memref.cast %g : memref<8xf32> to memref<?xf32>
  amdgpu.gather_to_lds %cast[%i], %l[%i] : f32, memref<?xf32>, memref<8xf32, 3>
  amdgpu.memory_counter_wait load(4) ds(1)
  amdgpu.memory_counter_wait load(2) store(3)
  amdgpu.lds_barrier
  amdgpu.lds_barrier
  return
}

func.func @descriptor(%base: !amdgpu.tdm_base<f32>, %n: index) -> !amdgpu.tdm_descriptor {
  %eight = arith.constant 8 : index
  %0 = amdgpu.make_dma_descriptor %base globalSize [%n, %eight] globalStride [%eight, 1] sharedSize [2, %eight] : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  return %0 : !amdgpu.tdm_descriptor
}

func.func @scales(%all: vector<2x3xf8E8M0FNU>, %word: vector<4xf8E8M0FNU>, %a: vector<32xf4E2M1FN>, %c: vector<4xf32>) -> vector<4xf32> {
  %early = vector.extract %all[0, 1] : f8E8M0FNU from vector<2x3xf8E8M0FNU>
  %late = vector.extract %all[1, 2] : f8E8M0FNU from vector<2x3xf8E8M0FNU>
  %sa = vector.insert %early, %word[0] : f8E8M0FNU into vector<4xf8E8M0FNU>
  %sb = vector.insert %late, %word[0] : f8E8M0FNU into vector<4xf8E8M0FNU>
  %0 = amdgpu.scaled_mfma 16x16x128 (%sa[0] * %a) * (%sb[0] * %a) + %c : vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK: module {
// CHECK: func.func @bounds(%arg0: memref<2x4xf32>, %arg1: f32) -> (f32, f32, f32) {
// CHECK: %cst = arith.constant 0.000000e+00 : f32
// CHECK: %c1_i32 = arith.constant 1 : i32
// CHECK: %c3_i32 = arith.constant 3 : i32
// CHECK: %0 = amdgpu.raw_buffer_load %arg0[%c1_i32, %c3_i32] : memref<2x4xf32>, i32, i32 -> f32
// CHECK: %1 = amdgpu.raw_buffer_load {boundsCheck = false} %arg0[%c3_i32, %c1_i32] : memref<2x4xf32>, i32, i32 -> f32
// CHECK: return %0, %cst, %1 : f32, f32, f32
// CHECK: }
// CHECK: func.func @lds(%arg0: memref<8xf32>, %arg1: memref<8xf32, 3>, %arg2: index) {
// CHECK: amdgpu.gather_to_lds %arg0[%arg2], %arg1[%arg2] : f32, memref<8xf32>, memref<8xf32, 3>
// CHECK: amdgpu.memory_counter_wait load(2) store(3) ds(1)
// CHECK: amdgpu.lds_barrier
// CHECK: return
// CHECK: }
// CHECK: func.func @descriptor(%arg0: !amdgpu.tdm_base<f32>, %arg1: index) -> !amdgpu.tdm_descriptor {
// CHECK: %0 = amdgpu.make_dma_descriptor %arg0 globalSize [%arg1, 8] globalStride [8, 1] sharedSize [2, 8] : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
// CHECK: return %0 : !amdgpu.tdm_descriptor
// CHECK: }
// CHECK: func.func @scales(%arg0: vector<2x3xf8E8M0FNU>, %arg1: vector<4xf8E8M0FNU>, %arg2: vector<32xf4E2M1FN>, %arg3: vector<4xf32>) -> vector<4xf32> {
// CHECK: %0 = vector.shape_cast %arg0 : vector<2x3xf8E8M0FNU> to vector<6xf8E8M0FNU>
// CHECK: %1 = vector.extract_strided_slice %0 {offsets = [0], sizes = [4], strides = [1]} : vector<6xf8E8M0FNU> to vector<4xf8E8M0FNU>
// CHECK: %2 = vector.shape_cast %arg0 : vector<2x3xf8E8M0FNU> to vector<6xf8E8M0FNU>
// CHECK: %3 = vector.extract_strided_slice %2 {offsets = [2], sizes = [4], strides = [1]} : vector<6xf8E8M0FNU> to vector<4xf8E8M0FNU>
// CHECK: %4 = amdgpu.scaled_mfma 16x16x128 (%1[1] * %arg2) * (%3[3] * %arg2) + %arg3 : vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, vector<4xf32>
// CHECK: return %4 : vector<4xf32>
// CHECK: }
// CHECK: }
