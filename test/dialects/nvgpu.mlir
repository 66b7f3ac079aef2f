// The file is its own expected output, directly and by way of the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: gpuir-opt %s | diff - %t
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | diff - %t
module {
  func.func @warp(%arg0: memref<16x64xf16, 3>, %arg1: index, %arg2: vector<2x2xf32>, %arg3: vector<2xi16>) -> vector<2x2xf32> {
    %0 = nvgpu.ldmatrix %arg0[%arg1, %arg1] {numTiles = 2 : i32, transpose = false} : memref<16x64xf16, 3> -> vector<2x2xf16>
    %1 = nvgpu.ldmatrix %arg0[%arg1, %arg1] {numTiles = 1 : i32, transpose = true} : memref<16x64xf16, 3> -> vector<1x2xf16>
    %2 = nvgpu.mma.sync(%0, %1, %arg2) {mmaShape = [16, 8, 8]} : (vector<2x2xf16>, vector<1x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
    %3 = nvgpu.mma.sp.sync(%0, %0, %2) metadata(%arg3) {mmaShape = [16, 8, 16], sparsitySelector = 1 : i32} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
    %4 = nvgpu.rcp %3{rounding =  approx, ftz} : vector<2x2xf32>
    return %4 : vector<2x2xf32>
  }
  func.func @small_copy(%arg0: memref<64xf32>, %arg1: memref<64xf32, 3>, %arg2: index) {
    %0 = nvgpu.device_async_copy %arg0[%arg2], %arg1[%arg2], 4, %arg2 {bypassL1} : memref<64xf32> to memref<64xf32, 3>
    %1 = nvgpu.device_async_create_group %0
    nvgpu.device_async_wait %1 {numGroups = 1 : i32}
    return
  }
  func.func @tensor_copy(%arg0: memref<*xf16>, %arg1: memref<16x64xf16, 3>, %arg2: index, %arg3: i1, %arg4: i16) {
    %0 = nvgpu.tma.create.descriptor %arg0 box[%arg2, %arg2] : memref<*xf16> -> <tensor = memref<16x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>
    nvgpu.tma.fence.descriptor %0 : <tensor = memref<16x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>
    nvgpu.tma.prefetch.descriptor %0, predicate = %arg3 : <tensor = memref<16x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>
    %1 = nvgpu.mbarrier.create -> <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>
    %2 = nvgpu.mbarrier.get %1[%arg2] : <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2> -> i32
    nvgpu.mbarrier.init %1[%arg2], %arg2 : <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>
    nvgpu.mbarrier.arrive.expect_tx %1[%arg2], %arg2, predicate = %arg3 : <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>
    nvgpu.tma.async.load %0[%arg2, %arg2], %1[%arg2] to %arg1 multicast_mask = %arg4 : <tensor = memref<16x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>, <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2> -> memref<16x64xf16, 3>
    nvgpu.mbarrier.try_wait.parity %1[%arg2], %arg3, %arg2 : <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>
    %3 = nvgpu.mbarrier.arrive %1[%arg2] : <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2> -> !nvgpu.mbarrier.token
    %4 = nvgpu.mbarrier.arrive.nocomplete %1[%arg2], %arg2 : <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2> -> !nvgpu.mbarrier.token
    %5 = nvgpu.mbarrier.test.wait %1[%arg2], %3 : <memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>, !nvgpu.mbarrier.token
    nvgpu.tma.async.store %arg1 to %0[%arg2, %arg2] : memref<16x64xf16, 3> -> <tensor = memref<16x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>
    return
  }
  func.func @warpgroup(%arg0: memref<64x32xf16, 3>, %arg1: !nvgpu.tensormap.descriptor<tensor = memref<16x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>, %arg2: !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>, %arg3: memref<64x8xf32, 3>) {
    %0 = nvgpu.warpgroup.generate.descriptor %arg0, %arg1 : memref<64x32xf16, 3>, <tensor = memref<16x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none> -> <tensor = memref<64x32xf16, 3>>
    %1 = nvgpu.warpgroup.mma.init.accumulator -> <fragmented = vector<64x8xf32>>
    %2 = nvgpu.warpgroup.mma %0, %arg2, %1 {transposeB} : <tensor = memref<64x32xf16, 3>>, <tensor = memref<32x8xf16, 3>>, <fragmented = vector<64x8xf32>> -> <fragmented = vector<64x8xf32>>
    nvgpu.warpgroup.mma.store %2, %arg3 : <fragmented = vector<64x8xf32>> to memref<64x8xf32, 3>
    return
  }
}

