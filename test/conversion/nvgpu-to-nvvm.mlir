// RUN: gpuir-opt %S/../dialects/nvgpu.mlir --convert-nvgpu-to-nvvm | FileCheck %s --check-prefix=ALL
// RUN: gpuir-opt %s --convert-nvgpu-to-nvvm | FileCheck %s

// ALL: memref.global "private" @__mbarrier : memref<2xi64, 3> {alignment = 8 : i64}
// ALL-LABEL: @warp(
// ALL: nvvm.ldmatrix %7 {eltType = #nvvm.ld_st_matrix_elt_type<b16>, layout = #nvvm.mma_layout<row>, num = 2 : i32
// ALL: nvvm.mma.sync A[%25, %26]
// ALL: "mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {$0,$1,$2,$3},{$4,$5},{$6,$7},{$8,$9,$10,$11},$12,0x1;"
// ALL: nvvm.rcp.approx.ftz.f
// ALL-LABEL: @small_copy(
// ALL: nvvm.cp.async.shared.global %4, %7, 16, cache =
// ALL-SAME: cg, %12
// ALL: nvvm.cp.async.commit.group
// ALL: nvvm.cp.async.wait.group 1
// ALL-LABEL: @tensor_copy(
// ALL: %16 = llvm.call @mgpuTensorMapEncodeTiledMemref(%4, %5, %3, %12, %13, %14, %15, %7)
// ALL: nvvm.fence.proxy.acquire <sys> %16, %17
// ALL: nvvm.mbarrier.arrive.expect_tx %27, %28, predicate = %arg3
// ALL: nvvm.cp.async.bulk.tensor.shared.cluster.global %30, %16, %32, box[%33, %34] multicast_mask = %arg4
// ALL: nvvm.mbarrier.test.wait %47, %41
// ALL-LABEL: @warpgroup(
// ALL: %38 = nvvm.wgmma.mma_async %27, %0, %37, <m = 64, n = 8, k = 16>
// ALL: nvvm.wgmma.mma_async %40, %42, %38, <m = 64, n = 8, k = 16>
// ALL: memref.store %70, %arg3[%66, %67]

// CHECK-LABEL: @tokens_in_a_loop
func.func @tokens_in_a_loop(%n: index) {
  %first = nvgpu.device_async_create_group {}
  // CHECK: scf.for
  // CHECK-SAME: -> (i32)
  %last = scf.for %i = %n to %n step %n iter_args(%token = %first) -> !nvgpu.device.async.token {
    %next = nvgpu.device_async_create_group %token
    scf.yield %next : !nvgpu.device.async.token
  }
  // CHECK: nvvm.cp.async.wait.group 0
  nvgpu.device_async_wait %last
  return
}

// CHECK-LABEL: @matrix_in_a_loop
func.func @matrix_in_a_loop(%n: index, %start: !gpu.mma_matrix<16x16xf32, "COp">) {
  // CHECK-NEXT: scf.for
  // CHECK-SAME: -> (!gpu.mma_matrix<16x16xf32, "COp">)
  %0 = scf.for %i = %n to %n step %n iter_args(%sum = %start) -> !gpu.mma_matrix<16x16xf32, "COp"> {
    scf.yield %sum : !gpu.mma_matrix<16x16xf32, "COp">
  }
  return
}

// CHECK-LABEL: @bf16
func.func @bf16(%a: vector<2x2xbf16>, %b: vector<1x2xbf16>, %c: vector<2x2xf32>) {
  // CHECK: nvvm.mma.sync
  // CHECK-SAME: multiplicandAPtxType = #nvvm.mma_type<bf16>
  // CHECK-SAME: (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]} : (vector<2x2xbf16>, vector<1x2xbf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// The second band starts at row 64, however many columns there are.
// CHECK-LABEL: @two_bands
// CHECK: llvm.mlir.constant(64 : i32)
func.func @two_bands(%sums: !nvgpu.warpgroup.accumulator<fragmented = vector<128x8xf32>>, %out: memref<128x8xf32, 3>) {
  nvgpu.warpgroup.mma.store %sums, %out : <fragmented = vector<128x8xf32>> to memref<128x8xf32, 3>
  return
}
