// RUN: gpuir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s

func.func @buffers(%m: memref<4x8xf16>, %i: i32, %v: vector<4xf16>, %stride: i14) {
  amdgpu.raw_buffer_store {indexOffset = 2 : i32} %v -> %m[%i, %i] : vector<4xf16> -> memref<4x8xf16>, i32, i32
  %0 = amdgpu.fat_raw_buffer_cast %m cacheSwizzleStride(%stride) : memref<4x8xf16> to memref<4x8xf16, #amdgpu.address_space<fat_raw_buffer>>
  return
}

func.func @lds(%g: memref<8xi8>, %l: memref<8xi8, #gpu.address_space<workgroup>>, %i: index) {
  amdgpu.gather_to_lds %g[%i], %l[%i] : vector<4xi32>, memref<8xi8>, memref<8xi8, #gpu.address_space<workgroup>>
  amdgpu.memory_counter_wait load(20) ds(0)
  amdgpu.lds_barrier
  %0 = amdgpu.transpose_load %l[%i] : memref<8xi8, #gpu.address_space<workgroup>> -> vector<16xi6>
  return
}

func.func @lanes(%h: f16, %d: f64) {
  %0 = amdgpu.dpp %h %h quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32]) : f16
  %1 = amdgpu.swizzle_bitmode %d 31 0 4 : f64
  %2 = amdgpu.permlane_swap %h 16 : f16
  return
}

func.func @small_floats(%b: vector<4xf8E5M2>, %f: f32, %pair: vector<2xf16>) {
  %0 = amdgpu.ext_packed_fp8 %b[1] : vector<4xf8E5M2> to vector<2xf32>
  %1 = amdgpu.packed_trunc_2xfp8 %f, undef into %b[word 1] : f32 to vector<4xf8E5M2> into vector<4xf8E5M2>
  %2 = amdgpu.packed_scaled_trunc %pair into undef[3], %f : vector<2xf16> to vector<8xf4E2M1FN>
  return
}

func.func @matrices(%h: vector<4xbf16>, %n: vector<32xf4E2M1FN>, %c: vector<4xf32>) {
  %0 = amdgpu.mfma 16x16x16 %h * %h + %c blgp = bcast_second_32 : vector<4xbf16>, vector<4xbf16>, vector<4xf32>
  %1 = amdgpu.mfma 16x16x128 %n * %n + %c blgp = none : vector<32xf4E2M1FN>, vector<32xf4E2M1FN>, vector<4xf32>
  return
}

// CHECK: func.func @buffers(%arg0: memref<4x8xf16>, %arg1: i32, %arg2: vector<4xf16>, %arg3: i14) {
// CHECK: %1 = llvm.mlir.constant(2 : i32) : i32
// CHECK: %2 = llvm.bitcast %arg2 : vector<4xf16> to vector<2xi32>
// CHECK: %4 = llvm.mlir.constant(64 : i64) : i64
// CHECK: %5 = llvm.mlir.constant(0 : i16) : i16
// CHECK: %6 = llvm.mlir.constant(159744 : i32) : i32
// CHECK: %7 = rocdl.make.buffer.rsrc %3, %5, %4, %6 : !llvm.ptr to <8>
// CHECK: %8 = llvm.mlir.constant(8 : i32) : i32
// CHECK: %9 = llvm.mul %arg1, %8 : i32
// CHECK: %11 = llvm.mlir.constant(2 : i32) : i32
// CHECK: %13 = llvm.mul %12, %1 : i32
// CHECK: %14 = llvm.mlir.constant(0 : i32) : i32
// CHECK: %15 = llvm.mul %14, %1 : i32
// CHECK: %16 = llvm.mlir.constant(0 : i32) : i32
// CHECK: rocdl.raw.ptr.buffer.store %2, %7, %13, %15, %16 : vector<2xi32>
// CHECK: %17 = llvm.mlir.constant(64 : i64) : i64
// CHECK: %22 = llvm.zext %arg3 : i14 to i16
// CHECK: %23 = llvm.mlir.constant(16384 : i16) : i16
// CHECK: %25 = llvm.mlir.constant(159744 : i32) : i32
// CHECK: %26 = rocdl.make.buffer.rsrc %18, %24, %17, %25 : !llvm.ptr to <7>
// CHECK: func.func @lds(%arg0: memref<8xi8>, %arg1: memref<8xi8, #gpu.address_space<workgroup>>, %arg2: index) {
// CHECK: rocdl.load.to.lds %4, %6, 16, 0, 0 : !llvm.ptr
// CHECK: rocdl.s.waitcnt 16500
// CHECK: llvm.fence syncscope("workgroup") release {llvm.mmra = #mmra_tag}
// CHECK: rocdl.s.barrier
// CHECK: llvm.fence syncscope("workgroup") acquire {llvm.mmra = #mmra_tag}
// CHECK: %9 = rocdl.ds.read.tr6.b96 %8 : <3> -> vector<3xi32>
// CHECK: %10 = llvm.bitcast %9 : vector<3xi32> to vector<16xi6>
// CHECK: func.func @lanes(%arg0: f16, %arg1: f64) {
// CHECK: %0 = llvm.bitcast %arg0 : f16 to i16
// CHECK: %2 = llvm.mlir.constant(0 : i32) : i32
// CHECK: %4 = llvm.bitcast %3 : vector<2xi16> to i32
// CHECK: %5 = llvm.bitcast %arg0 : f16 to i16
// CHECK: %7 = llvm.mlir.constant(0 : i32) : i32
// CHECK: %9 = llvm.bitcast %8 : vector<2xi16> to i32
// CHECK: %10 = rocdl.update.dpp %9, %4 with 177, 15, 15, false : i32
// CHECK: %11 = llvm.trunc %10 : i32 to i16
// CHECK: %12 = llvm.bitcast %11 : i16 to f16
// CHECK: %13 = llvm.bitcast %arg1 : f64 to vector<2xi32>
// CHECK: %14 = llvm.mlir.constant(0 : i32) : i32
// CHECK: %16 = llvm.mlir.constant(1 : i32) : i32
// CHECK: %18 = llvm.mlir.constant(4127 : i32) : i32
// CHECK: %19 = rocdl.ds_swizzle %15, %18 : (i32, i32) -> i32
// CHECK: %20 = rocdl.ds_swizzle %17, %18 : (i32, i32) -> i32
// CHECK: %22 = llvm.mlir.constant(0 : i32) : i32
// CHECK: %24 = llvm.mlir.constant(1 : i32) : i32
// CHECK: %26 = llvm.bitcast %25 : vector<2xi32> to f64
// CHECK: %27 = llvm.bitcast %arg0 : f16 to i16
// CHECK: %28 = llvm.zext %27 : i16 to i32
// CHECK: %29 = rocdl.permlane16.swap %28, %28, false, false : (i32, i32) -> <(i32, i32)>
// CHECK: %33 = llvm.select %32, %31, %30 : i1, i32
// CHECK: %34 = llvm.trunc %33 : i32 to i16
// CHECK: %35 = llvm.bitcast %34 : i16 to f16
// CHECK: func.func @small_floats(%arg0: vector<4xf8E5M2>, %arg1: f32, %arg2: vector<2xf16>) {
// CHECK: %1 = llvm.bitcast %0 : vector<4xi8> to i32
// CHECK: %2 = rocdl.cvt.pk.f32.bf8 %1[true] : vector<2xf32>
// CHECK: %4 = llvm.bitcast %0 : vector<4xi8> to i32
// CHECK: %5 = rocdl.cvt.pk.bf8.f32 %arg1, %3 -> %4[true] : i32
// CHECK: %6 = llvm.bitcast %5 : i32 to vector<4xi8>
// CHECK: %8 = rocdl.cvt.scalef32.pk.fp4.f16 %arg2, %arg1 -> %7[3] : i32
// CHECK: %9 = llvm.bitcast %8 : i32 to vector<8xi4>
// CHECK: func.func @matrices(%arg0: vector<4xbf16>, %arg1: vector<32xf4E2M1FN>, %arg2: vector<4xf32>) {
// CHECK: %1 = llvm.bitcast %arg0 : vector<4xbf16> to vector<4xi16>
// CHECK: %2 = llvm.bitcast %arg0 : vector<4xbf16> to vector<4xi16>
// CHECK: %3 = llvm.mlir.constant(0 : i32) : i32
// CHECK: %4 = llvm.mlir.constant(0 : i32) : i32
// CHECK: %5 = llvm.mlir.constant(2 : i32) : i32
// CHECK: %6 = rocdl.mfma.f32.16x16x16bf16.1k %1, %2, %arg2, %3, %4, %5 : (vector<4xi16>, vector<4xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
// CHECK: %7 = llvm.bitcast %0 : vector<32xi4> to vector<4xi32>
// CHECK: %8 = llvm.bitcast %0 : vector<32xi4> to vector<4xi32>
// CHECK: %9 = llvm.mlir.constant(0 : i32) : i32
// CHECK: %10 = llvm.mlir.constant(4 : i32) : i32
// CHECK: %11 = llvm.mlir.constant(4 : i32) : i32
// CHECK: %12 = rocdl.mfma.scale.f32.16x16x128.f8f6f4 %7, %8, %arg2, %10, %11, %9, %9, %9, %9 : (vector<4xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32, i32, i32, i32) -> vector<4xf32>
