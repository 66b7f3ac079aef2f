// RUN: gpuir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 | FileCheck %s

func.func @waits() {
  amdgpu.memory_counter_wait load(1) tensor(0)
  amdgpu.lds_barrier
  return
}

func.func @matrices(%b: vector<32xi8>, %c: vector<8xi32>) {
  %0 = amdgpu.wmma 16x16x64 %b * %b + %c {unsignedB, clamp} : vector<32xi8>, vector<32xi8>, vector<8xi32>
  return
}

func.func @tile(%g: memref<64xf32>, %l: memref<64xf32, 3>, %i: index, %w: i32) {
  %base = amdgpu.make_dma_base %g[%i], %l[%i] : memref<64xf32>, memref<64xf32, 3> -> !amdgpu.tdm_base<f32>
  %tile = amdgpu.make_dma_descriptor %base globalSize [%i, 8] globalStride [8, 1] sharedSize [2, 4] padShared(%w every %w) : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  amdgpu.tensor_load_to_lds %tile : !amdgpu.tdm_descriptor
  return
}

// CHECK: func.func @waits() {
// CHECK: rocdl.s.wait.loadcnt 1
// CHECK: rocdl.s.wait.tensorcnt 0
// CHECK: rocdl.s.barrier.signal id = -1
// CHECK: rocdl.s.barrier.wait id = -1
// CHECK: func.func @matrices(%arg0: vector<32xi8>, %arg1: vector<8xi32>) {
// CHECK: %0 = llvm.bitcast %arg0 : vector<32xi8> to vector<8xi32>
// CHECK: %1 = llvm.bitcast %arg0 : vector<32xi8> to vector<8xi32>
// CHECK: %2 = rocdl.wmma.i32.16x16x64.iu8 %0, %1, %arg1 {clamp = true, signA = true} : (vector<8xi32>, vector<8xi32>, vector<8xi32>) -> vector<8xi32>
// CHECK: func.func @tile(%arg0: memref<64xf32>, %arg1: memref<64xf32, 3>, %arg2: index, %arg3: i32) {
// CHECK: %18 = llvm.and %16, %17 : i32
// CHECK: %20 = llvm.shl %5, %19 : i32
// CHECK: %21 = llvm.or disjoint %18, %20 : i32
// CHECK: %36 = llvm.shl %29, %35 : i32
// CHECK: %38 = llvm.shl %28, %37 : i32
// CHECK: %39 = llvm.or disjoint %36, %38 : i32
// CHECK: %43 = llvm.shl %41, %42 : i32
// CHECK: %44 = llvm.or disjoint %39, %43 : i32
// CHECK: %47 = llvm.shl %45, %46 : i32
// CHECK: %48 = llvm.or disjoint %44, %47 : i32
// CHECK: %51 = llvm.shl %49, %50 : i32
// CHECK: %56 = llvm.shl %54, %55 : i32
// CHECK: %57 = llvm.or disjoint %53, %56 : i32
// CHECK: %62 = llvm.shl %60, %61 : i32
// CHECK: %63 = llvm.or disjoint %59, %62 : i32
// CHECK: %67 = llvm.and %66, %65 : i64
// CHECK: rocdl.tensor.load.to.lds %26, %80, %81, %82 cachepolicy 0 : vector<4xi32>, vector<8xi32>
