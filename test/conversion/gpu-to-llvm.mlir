// RUN: gpuir-opt %s --gpu-to-llvm | FileCheck %s
// RUN: gpuir-opt %s --gpu-to-llvm=lower-synchronous-ops | FileCheck %s --check-prefix=SYNC

module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#nvvm.target, "">]

  // CHECK-LABEL: llvm.func @queued
  // CHECK: %[[STREAM:[0-9]+]] = llvm.call @mgpuStreamCreate()
  // CHECK: llvm.call @mgpuMemAlloc(%{{[0-9]+}}, %[[STREAM]], %{{[0-9]+}})
  // CHECK: llvm.call @mgpuMemcpy(
  // CHECK: llvm.call @mgpuMemset16(
  // CHECK: gpu.launch_func <%[[STREAM]] : !llvm.ptr> @kernels::@fill
  // CHECK-NEXT: %[[EVENT:[0-9]+]] = llvm.call @mgpuEventCreate()
  // CHECK-NEXT: llvm.call @mgpuEventRecord(%[[EVENT]], %[[STREAM]])
  // CHECK-NEXT: %[[SECOND:[0-9]+]] = llvm.call @mgpuStreamCreate()
  // CHECK-NEXT: llvm.call @mgpuStreamWaitEvent(%[[SECOND]], %[[EVENT]])
  // CHECK: llvm.call @mgpuMemFree(%{{[0-9]+}}, %[[SECOND]])
  // CHECK-NEXT: llvm.call @mgpuStreamSynchronize(%[[SECOND]])
  func.func @queued(%host: memref<?xf16>, %n: index, %x: f16) {
    %t0 = gpu.wait async
    %device, %t1 = gpu.alloc async [%t0] (%n) : memref<?xf16>
    %t2 = gpu.memcpy async [%t1] %device, %host : memref<?xf16>, memref<?xf16>
    %t3 = gpu.memset async [%t2] %device, %x : memref<?xf16>, f16
    %t4 = gpu.launch_func async [%t3] @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%device : memref<?xf16>)
    %t5 = gpu.wait async [%t4]
    %t6 = gpu.dealloc async [%t5] %device : memref<?xf16>
    gpu.wait [%t6]
    return
  }

  // CHECK-LABEL: llvm.func @synchronous
  // CHECK: gpu.alloc
  // SYNC-LABEL: llvm.func @synchronous
  // SYNC: llvm.call @mgpuMemAlloc(
  // SYNC: llvm.call @mgpuStreamSynchronize(
  // SYNC: llvm.call @mgpuMemFree(
  func.func @synchronous() {
    %device = gpu.alloc () : memref<4xi32>
    gpu.dealloc %device : memref<4xi32>
    return
  }

  // CHECK-LABEL: llvm.func @sparse
  // CHECK: llvm.call @mgpuCreateCsr(
  // CHECK: llvm.call @mgpuCreateDnVec(
  // CHECK: llvm.call @mgpuSpMVBufferSize(
  // CHECK: llvm.call @mgpuSpMV(
  // CHECK: llvm.call @mgpuSpMatGetSize(
  // CHECK: llvm.call @mgpuCusparseLtCreate2To4SpMat(
  // CHECK: llvm.call @mgpuCreateCuSparseLtDnMat(
  // CHECK: llvm.call @mgpuCuSparseLtSpMMBufferSize(
  // CHECK: llvm.call @mgpuCuSparseLtSpMM(
  // CHECK: llvm.call @mgpuDestroyCuSparseLtDnMat(
  // CHECK: llvm.call @mgpuDestroyDnVec(
  func.func @sparse(%n: index, %indices: memref<?xi32>, %values: memref<?xf16>) {
    %t0 = gpu.wait async
    %a, %t1 = gpu.create_csr async [%t0] %n, %n, %n, %indices, %indices, %values
        : memref<?xi32>, memref<?xi32>, memref<?xf16>
    %x, %t2 = gpu.create_dn_tensor async [%t1] %values, %n : index into memref<?xf16>
    %size, %t3 = gpu.spmv_buffer_size async [%t2] %a, %x, %x into f32
    %t4 = gpu.spmv async [%t3] %a{TRANSPOSE}, %x, %x, %values : memref<?xf16> into f32
    %rows, %columns, %stored, %t5 = gpu.spmat_get_size async [%t4] %a
    %s, %t6 = gpu.create_2to4_spmat async [%t5] {PRUNE_ONLY} %rows, %columns, %values : memref<?xf16>
    %d, %t7 = gpu.create_dn_tensor async [%t6] %values, %n, %n : index, index into memref<?xf16>
    %sizes:3, %t8 = gpu.spmm_buffer_size async [%t7] %s, %d, %d : index, index, index into f16
    %t9 = gpu.spmm async [%t8] %s, %d, %d, %values, %values, %values
        : memref<?xf16>, memref<?xf16>, memref<?xf16> into f16
    %t10 = gpu.destroy_dn_tensor async [%t9] %d
    %t11 = gpu.destroy_dn_tensor async [%t10] %x
    gpu.wait [%t11]
    return
  }
}
